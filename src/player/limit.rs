//! How much a player may think.

use crate::games::Side;
use crate::search::{Bounds, MAX_DEPTH};
use crate::text::{Decimals, parse_number};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A move ends at the first limit that it reaches. Zero means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limit {
    pub depth: u32,
    pub nodes: u64,
    /// In milliseconds.
    pub movetime: u32,
    pub tc: TimeControl,
}

impl Limit {
    pub fn validate(&self) -> Result<(), String> {
        if self.depth > MAX_DEPTH {
            return Err(format!("depth is {}; expected 1 to {MAX_DEPTH}", self.depth));
        }
        if *self == Limit::default() {
            return Err("depth, nodes, movetime and tc are all unset or 0; expected one above 0".into());
        }
        Ok(())
    }

    pub fn is_timed(&self) -> bool {
        self.movetime > 0 || self.tc.is_set()
    }

    /// Two plies deeper, or four times the nodes or time.
    pub fn deeper(&self) -> Limit {
        Limit {
            depth: if self.depth == 0 { 0 } else { MAX_DEPTH.min(self.depth + 2) },
            nodes: self.nodes.saturating_mul(4),
            movetime: self.movetime.saturating_mul(4),
            tc: TimeControl { base: self.tc.base * 4, increment: self.tc.increment * 4 },
        }
    }

    /// For the built-in search, with the mover's clock as it stands.
    pub fn bounds(&self, clock: TimeControl) -> Bounds {
        let from_clock = clock.is_set().then(|| (clock.base / 25 + clock.increment * 3 / 4).min(clock.base / 2));
        let fixed = (self.movetime > 0).then(|| Duration::from_millis(self.movetime.into()));
        Bounds {
            depth: (self.depth > 0).then_some(self.depth),
            nodes: (self.nodes > 0).then_some(self.nodes),
            time: from_clock.into_iter().chain(fixed).min(),
        }
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            (self.depth > 0).then(|| format!("depth {}", self.depth)),
            (self.nodes > 0).then(|| format!("{} nodes", self.nodes)),
            (self.movetime > 0).then(|| format!("{} ms a move", self.movetime)),
            self.tc.is_set().then(|| format!("clock {}", String::from(self.tc))),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// A clock: the time on it, and what each move adds. Written in seconds, as `10+0.1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    pub fn is_set(&self) -> bool {
        *self != TimeControl::default()
    }
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<TimeControl, String> {
        if text.is_empty() {
            return Ok(TimeControl::default());
        }
        let (base, increment) = text.split_once('+').unwrap_or((&text, "0"));
        let decimals = Decimals::of([base, increment]);
        decimals.check(base).and_then(|()| decimals.check(increment))?;
        let seconds = |text: &str, least: f64| {
            let seconds = parse_number(text).ok().filter(|seconds| (least..=1e6).contains(seconds))?;
            Some(Duration::from_millis((seconds * 1000.0).round() as u64))
        };
        let clock = seconds(base, 0.001).zip(seconds(increment, 0.0));
        let clock = clock.map(|(base, increment)| TimeControl { base, increment });
        clock.ok_or_else(|| format!("expected seconds and an increment, such as 10+0.1, found \"{text}\""))
    }
}

impl From<TimeControl> for String {
    fn from(clock: TimeControl) -> String {
        let [base, increment] = [clock.base, clock.increment].map(|time| time.as_millis() as f64 / 1000.0);
        if clock.is_set() { format!("{base}+{increment}") } else { String::new() }
    }
}

/// Both sides' clocks during a game.
#[derive(Clone, Copy, Default)]
pub struct Clocks(pub [TimeControl; 2]);

impl Clocks {
    pub fn of(&self, side: Side) -> TimeControl {
        self.0[side as usize]
    }

    /// Charges a move, and tells whether the side made it in time.
    pub fn charge(&mut self, side: Side, spent: Duration) -> bool {
        let clock = &mut self.0[side as usize];
        if !clock.is_set() {
            return true;
        }
        let in_time = spent < clock.base;
        // A clock of zero would read as no clock, and so as no limit.
        clock.base = (clock.base.saturating_sub(spent) + clock.increment).max(Duration::from_nanos(1));
        in_time
    }
}
