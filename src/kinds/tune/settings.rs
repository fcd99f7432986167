//! The settings of `tune`.

use crate::arena::EndingRules;
use crate::classic;
use crate::config::{MANY, Method, Scope, Settings, Target, empty_list, section, without_ladder, without_spsa};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct TuneSettings as "tune." in Scope::Own("tune");
    /// How candidates are found
    method: Method = "spsa", one_of(Method::value_variants());
    /// Keep within what this program loads, search as it does, and start from its weights
    #[serde(default)]
    target: Target = "none", scope(Scope::OtherPrograms), flag("target", "PROGRAM"), one_of(Target::value_variants());
    /// Tune only these weights, search numbers or engine options. Otherwise all weights are tuned, with the
    /// start's criteria and yours
    only: Vec<String> = empty_list(), flag("only", "NAME");
    /// Or those of a file with Fishtest's or OpenBench's parameter lines
    parameters: String = "", flag("parameters", "FILE"), alias("params"), path();
    /// The player to whose scores an external engine's options are fitted first, or `none`. By default it is the
    /// game's strongest
    #[serde(default)]
    teacher: String = "", scope(Scope::OtherPrograms), flag("teacher", "PLAYER"), path(), players(), idle(without_spsa);
    /// False leaves the eight KAAH terms and all criteria out of "all weights"
    criteria: bool = true, idle(are_named);
    /// Checks in a round. One waits until nine times its measurements' pairs have been tuned since the last
    checks: u64 = 4, within(1.0, 1000.0), idle(without_spsa), idle(are_checks_spaced);
    /// Checks after every so many iterations instead
    check_every: u64 = 0, idle(without_spsa);
    /// Rounds of SPSA, each from the champion. There are fewer if one would get under 5,000 pairs, and more if
    /// budget is left over
    rounds: u64 = 1, within(1.0, 1000.0), idle(without_spsa);
    /// After a check whose estimate is less than two gaps above `elo0`, halves the gap between the bounds, down to
    /// 2 Elo, and quadruples `test.max_pairs`
    tighten: bool = false;
    /// The pairs of each closing match against the start
    transfer_pairs: u64 = 0, within(0.0, MANY);
    /// Layouts to add to the run's own for those matches
    transfer_layouts: Vec<String> = empty_list(), idle(without_transfer);
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct LadderSettings as "ladder." in Scope::Own("tune");
    /// Mutants in each generation
    mutants: usize = 3, within(1.0, 100.0), idle(without_ladder);
    /// The pairs of a mutant's screening match
    screen_pairs: u64 = 3, within(1.0, MANY), idle(without_ladder);
    /// Its `ending.plies`, under the classic rule
    screen_plies: u32 = 60, within(1.0, EndingRules::MAX_PLIES.into()), idle(without_ladder), idle(classic::unless_chosen);
    /// Its `ending.margin`
    screen_margin: f64 = 400.0, within(0.0, 1e9), idle(without_ladder), idle(classic::unless_chosen);
}

fn are_named(Settings { tune, .. }: &Settings) -> Option<&'static str> {
    (!tune.only.is_empty() || !tune.parameters.is_empty()).then_some("the parameters are named")
}

fn are_checks_spaced(settings: &Settings) -> Option<&'static str> {
    (settings.tune.check_every > 0).then_some("tune.check_every is set")
}

fn without_transfer(settings: &Settings) -> Option<&'static str> {
    (settings.tune.transfer_pairs == 0).then_some("tune.transfer_pairs is 0")
}
