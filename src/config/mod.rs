//! Settings: their layers, their checks, and the resolved setup that a run stores.

mod layers;
mod parameters;
mod settings;
mod setup;
#[cfg(test)]
mod tests;

pub use layers::{Layers, PRESETS, preset_text};
pub use parameters::Parameter;
pub use settings::{Budget, MAX_LAG, MAX_THREADS, Method, RunKind, Schedule, Settings, Span};
pub use setup::Setup;
