//! Settings: their layers, their checks, and the resolved setup that a run stores.

mod classic;
mod layers;
pub mod parameters;
mod scope;
mod settings;
mod setup;
pub mod target;
#[cfg(test)]
mod tests;

pub use layers::{Layers, PRESETS, preset_text};
pub use parameters::Parameter;
#[cfg(test)]
pub use parameters::parse_lines;
pub use scope::Scope;
pub use settings::{Budget, MAX_LAG, MAX_THREADS, Method, RunKind, Schedule, Settings, Span, Target};
pub use setup::{CRITERIA_FILE, SURVEY_EPOCH, Setup, Studied};
