//! The settings of `discover`.

use crate::config::{MANY, Scope, section};
use crate::criteria::MAX_CRITERIA;
use serde::{Deserialize, Serialize};

section! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct DiscoverSettings as "discover." in Scope::Own("discover");
    /// The built-in player whose choices the criteria imitate. Otherwise it is a network that the run learns
    teacher: String = "", flag("teacher", "PLAYER"), path(), players();
    /// The most criteria that a candidate may have
    max_criteria: usize = 12, flag("max-criteria", "N"), within(1.0, MAX_CRITERIA as f64);
    /// The rounds that are planned. With 0, the budget chooses
    rounds: u64 = 0, within(0.0, 20.0);
    /// The percent of the fit's error that a criterion must save for each percent of time that it adds
    time_price: f64 = 0.13, within(0.0, 10.0);
    /// The same for each unit of its length
    #[serde(default)]
    length_price: f64 = 0.3, within(0.0, 10.0);
    /// The most pairs of a criterion's first match against its twin. One in doubt gets up to four times as many
    worth_pairs: u64 = 2000, within(10.0, MANY);
    /// Milliseconds a move in the two closing matches, of up to 100 pairs: the champion against the first of
    /// `measure.opponents`, and the teacher against the champion. With 0 the first is left out, and the second is at
    /// the run's limit
    movetime: u32 = 5, within(0.0, 1e6);
}
