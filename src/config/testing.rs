//! Setups for other modules' tests.

use super::{Layers, RunKind, Setup};
use crate::player::Roster;

/// Seed 1 unless changed. A match or test is kaah against origin.
pub fn setup(kind: RunKind, preset: &str, changes: &[&str]) -> Setup {
    let mut layers = Layers::default();
    layers.config(preset).unwrap();
    ["seed=1"].iter().chain(changes).for_each(|change| layers.assignment(change).unwrap());
    let settings = layers.resolve(kind).unwrap();
    let roster = Roster { game: settings.game, engines: &Default::default(), champion_of: |_| unreachable!() };
    Setup::resolve(kind, settings, &["kaah".into(), "origin".into()], &roster, Vec::new()).unwrap()
}
