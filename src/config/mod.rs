//! Settings: their declarations, their layers, and the resolved setup that a run stores.

mod assignment;
mod flagged;
mod keys;
mod layers;
#[cfg(test)]
mod manual;
mod parameter_file;
pub mod parameters;
mod resolve;
mod setting;
mod settings;
mod setup;
pub mod target;
#[cfg(test)]
mod tests;

pub use assignment::Assignment;
pub use flagged::Flagged;
pub use layers::{Layers, PRESETS, preset_text};
#[cfg(test)]
pub use parameter_file::parse as parse_parameters;
pub use parameters::Parameter;
pub(crate) use setting::section;
pub use setting::{MANY, Scope, Setting, empty_list};
pub use settings::{Budget, MAX_LAG, MAX_THREADS, Method, SETTINGS, Schedule, Settings, Span, Target};
pub use settings::{setting, without_ladder, without_spsa};
pub use setup::{CRITERIA_FILE, Pace, SURVEY_EPOCH, Setup, Studied, Trial};
