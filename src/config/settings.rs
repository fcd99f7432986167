//! Every setting of a run. `docs/settings.md` says what each one does.

use crate::arena::{Adjudication, EndingRules, FaultPolicy, OpeningRules, classic};
use crate::criteria::MAX_CRITERIA;
use crate::eval::network::SIZES;
use crate::games::GameKind;
use crate::player::{External, Limit};
use crate::stats::Sprt;
use crate::text::refuse_ambiguous;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

pub const MAX_THREADS: usize = 1024;
pub const MAX_LAG: u64 = 16_384;
const USUAL_LAGS: std::ops::RangeInclusive<u64> = 32..=1024;
const PAIRS_FOR_EACH_IN_FLIGHT: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunKind {
    Match,
    Test,
    Tune,
    Study,
    Learn,
    Discover,
    Rate,
}

impl RunKind {
    pub fn tunes(self) -> bool {
        self.is_campaign() || self == RunKind::Study
    }

    /// It offers candidates to the gate until its budget is spent, and draws an Elo curve.
    pub fn is_campaign(self) -> bool {
        matches!(self, RunKind::Tune | RunKind::Learn | RunKind::Discover)
    }

    /// The method of a run that has one of its own.
    pub fn own_method(self) -> Option<Method> {
        match self {
            RunKind::Learn => Some(Method::Learn),
            RunKind::Discover => Some(Method::Discover),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    pub game: GameKind,
    pub seed: u64,
    pub threads: usize,
    pub weights: String,
    #[serde(default)]
    pub criteria: Vec<String>,
    pub budget: Budget,
    pub limit: Limit,
    pub opening: OpeningRules,
    pub ending: EndingRules,
    pub test: Sprt,
    pub measure: MeasureSettings,
    pub tune: TuneSettings,
    pub spsa: SpsaSettings,
    pub ladder: LadderSettings,
    pub study: StudySettings,
    #[serde(default)]
    pub learn: LearnSettings,
    #[serde(default)]
    pub discover: DiscoverSettings,
    #[serde(default)]
    pub rate: RateSettings,
    pub faults: FaultsSettings,
    pub cluster: ClusterSettings,
    pub ranges: BTreeMap<String, Range>,
    pub engines: BTreeMap<String, External>,
}

/// Zero means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    pub max_pairs: u64,
    pub time: Span,
    pub iterations: u64,
    pub generations: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MeasureSettings {
    pub pairs: u64,
    pub opponents: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Spsa,
    Ladder,
    /// Those of the commands of these names, and of no other run.
    Learn,
    Discover,
}

/// The program that the champion is meant for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// No limits but the lab's own
    #[default]
    None,
    /// No negative weight, and the plain search
    Abalassembly,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TuneSettings {
    pub method: Method,
    #[serde(default)]
    pub target: Target,
    pub only: Vec<String>,
    pub parameters: String,
    pub criteria: bool,
    pub checks: u64,
    pub check_every: u64,
    pub rounds: u64,
    pub tighten: bool,
    pub transfer_pairs: u64,
    pub transfer_layouts: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Schedule {
    /// Fishtest's with a parameter file, which gives its gains, and otherwise the adaptive one.
    Auto,
    Adaptive,
    Fishtest,
    Original,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpsaSettings {
    pub schedule: Schedule,
    /// Zero is replaced before the run begins.
    pub lag: u64,
    pub probe: f64,
    pub step: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LadderSettings {
    pub mutants: usize,
    pub screen_pairs: u64,
    pub screen_plies: u32,
    pub screen_margin: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudySettings {
    pub movetime: u32,
    #[serde(default)]
    pub names: Vec<String>,
    #[serde(default)]
    pub library: bool,
    #[serde(default)]
    pub together: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LearnSettings {
    /// Zero is replaced before the run begins.
    pub units: usize,
    pub depth: u32,
    pub rate: f64,
    pub checks: u64,
    pub styles: Vec<String>,
    pub style_pairs: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiscoverSettings {
    /// Empty to learn one.
    pub teacher: String,
    pub max_criteria: usize,
    /// Zero is replaced before the run begins.
    pub rounds: u64,
    pub time_price: f64,
    #[serde(default)]
    pub length_price: f64,
    pub worth_pairs: u64,
    pub movetime: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RateSettings {
    pub gauntlet: bool,
    /// Empty for the last player.
    pub anchor: String,
    /// For each pairing. Zero leaves it to the budget.
    pub pairs: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FaultsSettings {
    pub policy: FaultPolicy,
    pub timeout: Span,
    pub watchdog: Span,
    /// Of a match's games, the most that may be forfeited.
    pub share: f64,
    /// In milliseconds.
    #[serde(default)]
    pub time_margin: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClusterSettings {
    pub recheck: f64,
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
    pub fn lag_for_budget(&self, kind: RunKind) -> u64 {
        let Budget { max_pairs, iterations, time, .. } = self.budget;
        let wanted = match [max_pairs, iterations].into_iter().filter(|&count| count > 0).min() {
            // A study spends its pairs on many short tunings.
            Some(_) if kind == RunKind::Study => 0,
            Some(pairs) => 1 << (pairs / PAIRS_FOR_EACH_IN_FLIGHT).max(1).ilog2(),
            None if time.0.is_zero() => 0,
            None => 4 * self.threads as u64,
        };
        wanted.clamp(*USUAL_LAGS.start(), *USUAL_LAGS.end())
    }

    pub fn has_one_sided_bounds(&self) -> bool {
        self.tune.target != Target::None || self.ranges.values().any(|range| matches!(range.hard, Hard::Only(_)))
    }

    /// Why a key can change nothing, given the game and the other settings.
    pub fn idleness(&self, key: &str) -> Option<&'static str> {
        let Settings { opening, ending, tune, .. } = self;
        let info = self.game.info();
        let is_listed = !opening.file.is_empty() && tune.transfer_pairs == 0;
        Some(match key {
            "ending.audit" if ending.adjudicate != Adjudication::Consensus => "only a consensus is audited",
            _ if classic::OWN_KEYS.contains(&key) && ending.is_real_game() => "another rule ends the games",
            "ending.resign_moves"
            | "ending.resign_score"
            | "ending.draw_moves"
            | "ending.draw_score"
            | "ending.draw_after"
                if ending.adjudicate == Adjudication::None =>
            {
                "no game is adjudicated"
            }
            "opening.cut" if opening.file.is_empty() => "the openings come from no file",
            "opening.extend" if opening.file.is_empty() => {
                "the openings are random already; opening.plies sets their length"
            }
            "ending.lead" | "ending.confirm_lead" if !info.has_lead => "this game is not won by counting",
            "ending.repetition" if info.drawing_repetition.is_some() => "this game has its own rule",
            "ending.resign_score" if ending.resign_moves == 0 => "ending.resign_moves is 0",
            "ending.draw_score" | "ending.draw_after" if ending.draw_moves == 0 => "ending.draw_moves is 0",
            "opening.layouts" | "opening.in_book" if is_listed => "the openings come from a file",
            "opening.balance" if is_listed && opening.extend == 0 => "the openings come from a file",
            "opening.balance" if !self.game.has_built_in_players() => "this game has no evaluation to judge by",
            "learn.units" | "learn.depth" | "learn.rate" if !self.discover.teacher.is_empty() => "the teacher is given",
            "learn.style_pairs" if self.learn.styles.is_empty() => "learn.styles is empty",
            "tune.checks" if tune.check_every > 0 => "tune.check_every is set",
            "tune.transfer_layouts" if tune.transfer_pairs == 0 => "tune.transfer_pairs is 0",
            "tune.criteria" if !tune.only.is_empty() || !tune.parameters.is_empty() => "the parameters are named",
            _ => return None,
        })
    }

    /// What each value must satisfy by itself. A fault comes with its key.
    pub fn validate(&self) -> Result<(), (&'static str, String)> {
        const MANY: f64 = 1e12;
        let plies = f64::from(EndingRules::MAX_PLIES);
        let ranges = [
            ("threads", self.threads as f64, 1.0, MAX_THREADS as f64),
            ("budget.max_pairs", self.budget.max_pairs as f64, 0.0, MANY),
            ("budget.iterations", self.budget.iterations as f64, 0.0, MANY),
            ("limit.nodes", self.limit.nodes as f64, 0.0, MANY),
            ("opening.plies", self.opening.plies.into(), 0.0, 200.0),
            ("opening.extend", self.opening.extend.into(), 0.0, 200.0),
            ("ending.audit", self.ending.audit, 0.01, 1.0),
            ("opening.balance", self.opening.balance, 0.0, 1e9),
            ("ending.plies", self.ending.plies.into(), 1.0, plies),
            ("ending.margin", self.ending.margin, 0.0, 1e9),
            ("ending.resign_score", self.ending.resign_score.into(), 1.0, 1e6),
            ("test.max_pairs", self.test.max_pairs as f64, 0.0, MANY),
            ("measure.pairs", self.measure.pairs as f64, 1.0, MANY),
            ("tune.checks", self.tune.checks as f64, 1.0, 1000.0),
            ("tune.rounds", self.tune.rounds as f64, 1.0, 1000.0),
            ("tune.transfer_pairs", self.tune.transfer_pairs as f64, 0.0, MANY),
            ("spsa.lag", self.spsa.lag as f64, 1.0, MAX_LAG as f64),
            ("spsa.probe", self.spsa.probe, 0.01, 100.0),
            ("spsa.step", self.spsa.step, 0.01, 100.0),
            ("ladder.mutants", self.ladder.mutants as f64, 1.0, 100.0),
            ("ladder.screen_pairs", self.ladder.screen_pairs as f64, 1.0, MANY),
            ("ladder.screen_plies", self.ladder.screen_plies.into(), 1.0, plies),
            ("ladder.screen_margin", self.ladder.screen_margin, 0.0, 1e9),
            ("study.movetime", self.study.movetime.into(), 1.0, 1e6),
            ("learn.depth", self.learn.depth.into(), 0.0, 6.0),
            ("learn.rate", self.learn.rate, 0.01, 10.0),
            ("learn.checks", self.learn.checks as f64, 1.0, 1000.0),
            ("learn.style_pairs", self.learn.style_pairs as f64, 10.0, MANY),
            ("discover.max_criteria", self.discover.max_criteria as f64, 1.0, MAX_CRITERIA as f64),
            ("discover.rounds", self.discover.rounds as f64, 0.0, 20.0),
            ("discover.time_price", self.discover.time_price, 0.0, 10.0),
            ("discover.length_price", self.discover.length_price, 0.0, 10.0),
            ("discover.worth_pairs", self.discover.worth_pairs as f64, 10.0, MANY),
            ("discover.movetime", self.discover.movetime.into(), 0.0, 1e6),
            ("rate.pairs", self.rate.pairs as f64, 0.0, MANY),
            ("faults.timeout", self.faults.timeout.0.as_secs_f64(), 0.1, 1e6),
            ("faults.watchdog", self.faults.watchdog.0.as_secs_f64(), 0.5, 1e6),
            ("faults.share", self.faults.share, 0.0, 1.0),
            ("cluster.recheck", self.cluster.recheck, 0.0, 1.0),
        ];
        for (key, value, min, max) in ranges {
            if !(min..=max).contains(&value) {
                return Err((key, format!("is {value}; expected {min} to {max}")));
            }
        }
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
