//! The kinds of run. Each is one folder, with a type that is its `Kind`, and one line in the list below.
//! Nothing else asks which kind a run is: it asks the kind what it needs to know.

mod book;
mod command;
mod contest;
pub mod discover;
mod kind;
mod learn;
mod rate;
mod review;
pub mod study;
mod tune;

pub use book::{BookSettings, MOST_POSITIONS};
pub use command::{CONFIG, Request, RunCommand};
pub use discover::DiscoverSettings;
pub use kind::Kind;
pub use learn::LearnSettings;
pub use rate::RateSettings;
pub use review::ReviewSettings;
pub use study::StudySettings;
pub use tune::{LadderSettings, TuneSettings};

use crate::config::{Scope, Setup};
use crate::plan::{Campaign, Program, one_of};
use crate::text::variant_name;
use serde::{Deserialize, Serialize};

/// A line has the name under which a run is stored, its `Kind`, and the `Program` that chooses its phases.
macro_rules! kinds {
    ($($name:ident => $kind:path, $program:ty;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum RunKind {
            $($name,)*
        }

        pub const ALL: &[RunKind] = &[$(RunKind::$name,)*];

        impl std::ops::Deref for RunKind {
            type Target = dyn Kind;

            fn deref(&self) -> &(dyn Kind + 'static) {
                match self {
                    $(RunKind::$name => &$kind,)*
                }
            }
        }

        one_of!(AnyProgram: Program for RunKind { $($name => $program,)* });
    };
}

kinds! {
    Tune => tune::Tune, Campaign;
    Learn => learn::Learn, Campaign;
    Discover => discover::Discover, Campaign;
    Test => contest::TEST, contest::Single;
    Match => contest::MATCH, contest::Single;
    Rate => rate::Rate, rate::Tournament;
    Study => study::Studying, study::Study;
    Book => book::Growing, book::Growth;
    Review => review::Reviewing, review::Passes;
}

impl RunKind {
    pub fn uses(self, scope: Scope) -> bool {
        match scope {
            Scope::Every => true,
            Scope::Own(name) => name == self.to_string(),
            _ => self.scopes().contains(&scope),
        }
    }
}

impl std::fmt::Display for RunKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&variant_name(self))
    }
}

#[cfg(test)]
pub fn kind_named(name: &str) -> RunKind {
    serde_json::from_value(name.into()).unwrap()
}
