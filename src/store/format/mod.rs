//! Format 2 of a run, written down apart from the types that the program works with.
//!
//! Every stored key and code is spelt out in this module. A field that is renamed or added fails
//! to compile here, and cannot change the file by accident. Settings are stored under their
//! config keys, which are released too. A new key goes under `optional`; any other change needs a
//! new format, and an upgrade like that in `v1`.

mod discovery;
pub mod game;
mod job;
mod plan;
mod run;
mod stored;
pub mod training;
mod v1;

pub use job::NETWORK_KEY;
pub use stored::{Misread, Stored};
pub use v1::Format1;

/// The JSON documents of a store that differ between formats.
#[derive(Clone, Copy)]
pub enum Document {
    Header,
    Plan,
    State,
    Phase,
}
