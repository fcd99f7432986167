//! What the lab has for Abalone alone. Its rules and its language of criteria are in the engine.

pub mod discover;
