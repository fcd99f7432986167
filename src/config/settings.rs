//! The settings of a run. Those of one part of the lab, or of one kind of run, are declared there.

use super::{MANY, Scope, Setting, empty_list, section};
use crate::arena::{EndingRules, FaultPolicy, OpeningRules};
use crate::games::GameKind;
use crate::kinds::{BookSettings, DiscoverSettings, LadderSettings, LearnSettings, RateSettings};
use crate::kinds::{MOST_POSITIONS, ReviewSettings, StudySettings, TuneSettings};
use crate::player::{External, Limit};
use crate::stats::Sprt;
use crate::text::refuse_ambiguous;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

pub const MAX_THREADS: usize = 1024;
pub const MAX_LAG: u64 = 16_384;
const USUAL_LAGS: std::ops::RangeInclusive<u64> = 32..=1024;
const PAIRS_FOR_EACH_IN_FLIGHT: u64 = 200;
const YEAR_SECONDS: f64 = 366.0 * 86_400.0;

pub static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(Settings::declared);

/// The setting that a dotted key is, or lies within.
pub fn setting(key: &str) -> Option<&'static Setting> {
    let section = key.split('.').next().unwrap_or(key);
    SETTINGS.iter().find(|setting| setting.key == key || (setting.key == section && setting.default.is_table()))
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Settings as "" in Scope::Every;
    /// The game, by default the first of these
    game: GameKind = "", flag("game", "GAME"), one_of(GameKind::all());
    /// Fixes every random choice. Without it a new one is drawn, shown and stored
    seed: u64 = 0, flag("seed", "N");
    /// Worker threads (`--threads`), by default one for each core. They never change the games of a budget in pairs
    threads: usize = 1, within(1.0, MAX_THREADS as f64);
    /// The player to start from, or to search with
    weights: String = "", scope(Scope::Player), flag("weights", "PLAYER"), alias("player"), path(), players();
    /// A file of your own criteria, which are then weights like any other; may be repeated
    #[serde(default)]
    criteria: Vec<String> = empty_list(), flag("criteria", "FILE"), path();
    /// `NAME = [min, max]`, or a table of `min`, `max` and `hard`. `hard = true` fixes both bounds, given or
    /// default; `"min"` or `"max"` fixes one
    ranges: BTreeMap<String, Range> = toml::Table::new(), scope(Scope::Parameters);
    /// `[engines.NAME]` has the `command`, `args`, `dir`, `unlisted` and `options` of an external engine
    engines: BTreeMap<String, External> = toml::Table::new();
    sections {
        budget: Budget,
        limit: Limit,
        opening: OpeningRules,
        ending: EndingRules,
        test: Sprt,
        measure: MeasureSettings,
        tune: TuneSettings,
        spsa: SpsaSettings,
        ladder: LadderSettings,
        study: StudySettings,
        #[serde(default)] learn: LearnSettings,
        #[serde(default)] discover: DiscoverSettings,
        #[serde(default)] rate: RateSettings,
        #[serde(default)] book: BookSettings,
        #[serde(default)] review: ReviewSettings,
        faults: FaultsSettings,
        cluster: ClusterSettings,
    }
}

section! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct Budget as "budget." in Scope::Every;
    /// All the run's pairs, checks and measurements included
    max_pairs: u64 = 0, scope(Scope::Games), flag("max-pairs", "N"), up_to(MANY);
    /// All the positions that a grown book may search
    max_positions: u64 = 0, scope(Scope::Own("book")), flag("max-positions", "N"), up_to(MOST_POSITIONS as f64);
    /// The run's whole time, such as 90s or 8h. Time stopped, asleep or waiting for a cluster does not count
    time: Span = "", flag("for", "TIME"), up_to(YEAR_SECONDS);
    /// A budget for SPSA that leaves checks uncounted
    iterations: u64 = 0, scope(Scope::Own("tune")), up_to(MANY), idle(without_spsa);
    /// The same for the ladder
    generations: u64 = 0, scope(Scope::Own("tune")), up_to(MANY), idle(without_ladder);
}

impl Budget {
    /// A run has pairs or positions to count, and never both. Zero means no limit.
    pub fn most_jobs(&self) -> u64 {
        self.max_pairs.max(self.max_positions)
    }
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct MeasureSettings as "measure." in Scope::Campaigns;
    /// The pairs that each new champion plays against each opponent
    pairs: u64 = 200, within(1.0, MANY);
    /// Those opponents. The start is added if it is not among them
    opponents: Vec<String> = empty_list(), players();
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct SpsaSettings as "spsa." in Scope::Spsa;
    /// `auto` is `fishtest` with a parameter file, which gives its gains, and otherwise `adaptive`
    schedule: Schedule = "auto", one_of(Schedule::value_variants()), idle(without_spsa);
    /// Iterations in flight, best twice the threads or more. With 0 it is from 32 to 1,024: the largest power of two
    /// within a 200th of the pairs (32 in a study), or with only `--for` four times the threads. A resume may change it
    lag: u64 = 0, within(0.0, MAX_LAG as f64), idle(without_spsa);
    /// A factor on the schedule's probes
    probe: f64 = 1.0, within(0.01, 100.0), idle(without_spsa);
    /// A factor on its steps
    step: f64 = 1.0, within(0.01, 100.0), idle(without_spsa);
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct FaultsSettings as "faults." in Scope::Games;
    /// What becomes of a game in which an external engine fails
    policy: FaultPolicy = "forfeit", one_of(FaultPolicy::value_variants());
    /// How long an external engine may be silent beyond its limit
    timeout: Span = "10s", scope(Scope::Limits), within(0.1, 1e6);
    /// A worker whose heartbeat stops this long is replaced
    watchdog: Span = "30s", scope(Scope::Every), within(0.5, 1e6);
    /// With a larger share of its games forfeited by external engines, a test gives no verdict
    share: f64 = 0.05, within(0.0, 1.0);
    /// Milliseconds by which an external engine may overstep its clock
    #[serde(default)]
    time_margin: u32 = 0, flag("time-margin", "MS"), alias("timemargin");
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct ClusterSettings as "cluster." in Scope::Every;
    /// The share of a cluster's jobs that is searched again
    recheck: f64 = 0.01, within(0.0, 1.0);
}

pub fn without_spsa(settings: &Settings) -> Option<&'static str> {
    (settings.tune.method == Method::Ladder).then_some("the method is the ladder")
}

pub fn without_ladder(settings: &Settings) -> Option<&'static str> {
    (settings.tune.method != Method::Ladder).then_some("the method is not the ladder")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Spsa,
    Ladder,
    /// Those of the commands of these names, and of no other run.
    #[value(skip)]
    Learn,
    #[value(skip)]
    Discover,
}

/// The program that the champion is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// No limits but the lab's own
    #[default]
    None,
    /// No negative weight, and the plain search
    Abalassembly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    Auto,
    Adaptive,
    Fishtest,
    Original,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub hard: Hard,
}

/// Which bounds of a range the tuner may not pass: `true` for both, `false`, `"min"` or `"max"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected true, false, \"min\" or \"max\"")]
pub enum Hard {
    Both(bool),
    Only(Bound),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Min,
    Max,
}

impl Default for Hard {
    fn default() -> Hard {
        Hard::Both(false)
    }
}

impl Hard {
    pub fn holds(self, bound: Bound) -> bool {
        self == Hard::Both(true) || self == Hard::Only(bound)
    }
}

/// A length of time, written as `90s` or `8h`. The empty text is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Span(pub Duration);

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(text: String) -> Result<Span, String> {
        if text.is_empty() {
            return Ok(Span::default());
        }
        for number in text.split(|symbol: char| !symbol.is_ascii_digit() && symbol != ',') {
            refuse_ambiguous(number)?;
        }
        let span = humantime::parse_duration(&text.to_lowercase().replace(',', ".")).ok();
        let span = span.filter(|span| (1..=366 * 86_400_000).contains(&span.as_millis()));
        span.map(Span).ok_or_else(|| format!("expected a time such as 90s, 15m or 8h, up to a year; found \"{text}\""))
    }
}

impl From<Span> for String {
    fn from(span: Span) -> String {
        if span.0.is_zero() { String::new() } else { humantime::format_duration(span.0).to_string() }
    }
}

impl Settings {
    /// A long lag keeps more threads busy, and costs a short run its first steps. A budget in pairs
    /// alone decides, so that one seed gives one run on any machine. A timed run differs by machine anyway.
    pub fn lag_for_budget(&self, is_one_tuning: bool) -> u64 {
        let Budget { max_pairs, iterations, time, .. } = self.budget;
        let wanted = match [max_pairs, iterations].into_iter().filter(|&count| count > 0).min() {
            // A study spends its pairs on many short tunings.
            Some(_) if !is_one_tuning => 0,
            Some(pairs) => 1 << (pairs / PAIRS_FOR_EACH_IN_FLIGHT).max(1).ilog2(),
            None if time.0.is_zero() => 0,
            None => 4 * self.threads as u64,
        };
        wanted.clamp(*USUAL_LAGS.start(), *USUAL_LAGS.end())
    }

    pub fn has_one_sided_bounds(&self) -> bool {
        self.tune.target != Target::None || self.ranges.values().any(|range| matches!(range.hard, Hard::Only(_)))
    }

    /// What no one value can be checked for by itself. A fault comes with its key.
    pub fn validate(&self) -> Result<(), (&'static str, String)> {
        use crate::eval::network::SIZES;
        if self.learn.units != 0 && !SIZES.contains(&self.learn.units) {
            return Err(("learn.units", format!("is {}; expected one of {SIZES:?}, or 0", self.learn.units)));
        }
        if self.opening.layouts.is_empty() {
            return Err(("opening.layouts", "is empty; expected at least one layout".into()));
        }
        self.limit.validate().map_err(|cause| ("limit", cause))?;
        self.test.validate().map_err(|cause| ("test", cause))
    }
}
