//! Settings: their layers, their checks, and the resolved setup that a run stores.

mod assignment;
mod ending;
mod flagged;
mod layers;
mod parameter_file;
pub mod parameters;
mod scope;
mod settings;
mod setup;
pub mod target;
#[cfg(test)]
mod tests;

pub use flagged::Flagged;
pub use layers::{Layers, PRESETS, preset_text};
#[cfg(test)]
pub use parameter_file::parse as parse_parameters;
pub use parameters::Parameter;
pub use scope::Scope;
pub use settings::{Budget, MAX_LAG, MAX_THREADS, Method, RunKind, Schedule, Settings, Span, Target};
pub use setup::{CRITERIA_FILE, SURVEY_EPOCH, Setup, Studied};
