//! Setups for tests.

use crate::config::{Layers, RunKind, Setup};

/// Seed 1 unless changed. A match or test is kaah against origin.
pub fn setup(kind: RunKind, preset: &str, changes: &[&str]) -> Setup {
    let mut layers = Layers::default();
    layers.config(preset).unwrap();
    ["seed=1"].iter().chain(changes).for_each(|change| layers.assignment(change).unwrap());
    super::prepare(kind, layers.resolve(kind).unwrap(), &["kaah".into(), "origin".into()]).unwrap()
}
