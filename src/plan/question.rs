//! What a phase finds out, in a run that has many of one role. A name is that of a criterion.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    // Of a study of criteria, in the order in which they come.
    /// Tunes the base.
    WarmUp,
    /// Tunes the base with all the criteria, and then without any for as long.
    TuneAll,
    TuneBase,
    /// Those two against each other.
    Fair,
    /// Tunes the criterion's weight, with the others making up for what it repeats of them.
    Weigh(String),
    /// That player against the base.
    Screen(String),
    /// Tunes all weights of a finalist, and those of the base for as long.
    Retune(String),
    RetuneBase,
    /// The retuned finalist against the retuned base.
    Confirm(String),
    /// The retuned finalist against itself without the criterion.
    Control(String),
    /// As `Confirm`, at equal time.
    Time(String),
    /// The base under a higher limit against itself, for what speed is worth.
    Doubling,
    /// Tunes the criteria that held up, together.
    TuneSet,
    Check,
    /// The champion against the start, at the run's limit and at equal time.
    Measure,
    TimeChampion,

    /// Of a run that tunes, learns or discovers: the champion against the one of this generation, which
    /// reigned at half of the budget.
    Outlook(u64),

    /// Of a discovery: tunes a player with so many of the champion's new criteria, and measures it.
    TuneFewer(usize),
    MeasureFewer(usize),
    MeasureTeacher,
    TeacherAgainstChampion,

    /// Of a tournament: the indices of the two players.
    Pairing([usize; 2]),
}

impl Question {
    /// Its answer is a result of the study, so it must not meet the openings that tuning used.
    pub fn needs_unseen_openings(&self) -> bool {
        use Question::*;
        matches!(self, Fair | Confirm(_) | Control(_) | Time(_) | TimeChampion | Outlook(_))
            || matches!(self, MeasureFewer(_) | MeasureTeacher | TeacherAgainstChampion)
    }

    /// A study that is given more time, or a discovery in doubt, asks it again, of the same players, and pools the answers.
    pub fn is_pooled(&self) -> bool {
        use Question::*;
        matches!(self, Fair | Confirm(_) | Control(_) | Time(_))
    }
}
