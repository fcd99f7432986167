#![allow(dead_code, unused_imports)]
mod error;
mod games;
mod search;
mod stats;
mod text;
