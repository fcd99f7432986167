//! Setups for tests.

use crate::config::{Layers, Setup};
use crate::kinds::kind_named;

/// Seed 1 unless changed. A match or test is kaah against origin.
pub fn setup(kind: &str, preset: &str, changes: &[&str]) -> Setup {
    let mut layers = Layers::default();
    layers.config(preset).unwrap();
    for change in ["seed=1"].iter().chain(changes) {
        layers.assignment(change).unwrap();
    }
    let kind = kind_named(kind);
    super::prepare(kind, layers.resolve(kind).unwrap(), &["kaah".into(), "origin".into()]).unwrap()
}
