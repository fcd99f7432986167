//! Settings: their layers, their checks, and the resolved setup that a run stores.

mod classic;
mod layers;
mod parameters;
mod settings;
mod setup;
mod target;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use layers::{Layers, PRESETS, preset_text};
pub use parameters::Parameter;
#[cfg(test)]
pub use parameters::parse_lines;
pub use settings::{Budget, MAX_LAG, MAX_THREADS, Method, RunKind, Schedule, Settings, Span, Target};
pub use setup::Setup;
