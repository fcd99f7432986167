//! Chess clocks, in the notation of cutechess and fastchess.

use crate::games::Side;
use crate::text::{Decimals, parse_number};
use pentalab_engine::protocol::share_of_a_move;
use serde::{Deserialize, Serialize};
use std::time::Duration;

const MOST_SECONDS: f64 = 1e6;

/// A clock, written `MOVES/TIME+INCREMENT` in seconds. Only the time is needed, and it may be `MINUTES:SECONDS`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    /// The moves until more time is added. Zero if none will be.
    pub moves: u32,
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    pub fn is_set(&self) -> bool {
        !self.base.is_zero() || !self.increment.is_zero()
    }

    /// The clock before the first move, which has its increment like any other.
    fn started(self) -> TimeControl {
        TimeControl { base: self.base + self.increment, ..self }
    }

    /// What the built-in search spends, with this much left on its clock.
    pub fn share_of_a_move(&self) -> Duration {
        share_of_a_move(self.base, self.increment, self.moves)
    }

    /// The value of PGN's `TimeControl` tag.
    pub fn pgn_text(self) -> String {
        if self.is_set() { String::from(self).trim_end_matches("+0").into() } else { "-".into() }
    }
}

/// Seconds, perhaps after minutes and hours.
fn parse_time(text: &str) -> Option<Duration> {
    let parts: Vec<&str> = text.trim().trim_end_matches('s').split(':').collect();
    let mut seconds = 0.0;
    for (index, part) in parts.iter().enumerate() {
        let most = if index == 0 { MOST_SECONDS } else { 60.0 };
        seconds = 60.0 * seconds + parse_number(part).ok().filter(|number| (0.0..=most).contains(number))?;
    }
    (parts.len() <= 3 && seconds <= MOST_SECONDS).then(|| Duration::from_millis((seconds * 1000.0).round() as u64))
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<TimeControl, String> {
        // Other runners write `inf` for a player without a clock.
        if ["", "inf", "infinite"].contains(&text.trim().to_lowercase().as_str()) {
            return Ok(TimeControl::default());
        }
        let (moves, times) = text.split_once('/').unwrap_or(("0", &text));
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let decimals = Decimals::of([base, increment]);
        decimals.check(base)?;
        decimals.check(increment)?;
        let read = || {
            let moves = moves.trim().parse().ok()?;
            Some(TimeControl { moves, base: parse_time(base)?, increment: parse_time(increment)? })
        };
        let expected = || format!("expected a clock such as 10+0.1, 1:00+1 or 40/10, found \"{text}\"");
        read().filter(TimeControl::is_set).ok_or_else(expected)
    }
}

impl From<TimeControl> for String {
    fn from(clock: TimeControl) -> String {
        let [base, increment] = [clock.base, clock.increment].map(|time| time.as_millis() as f64 / 1000.0);
        match clock.moves {
            _ if !clock.is_set() => String::new(),
            0 => format!("{base}+{increment}"),
            moves => format!("{moves}/{base}+{increment}"),
        }
    }
}

/// Both sides' clocks during a game.
#[derive(Clone, Copy)]
pub struct Clocks {
    controls: [TimeControl; 2],
    remaining: [TimeControl; 2],
    /// By how much a move may overstep its clock.
    pub margin: Duration,
}

impl Clocks {
    pub fn new(controls: [TimeControl; 2], margin: Duration) -> Clocks {
        Clocks { controls, remaining: controls.map(TimeControl::started), margin }
    }

    pub fn of(&self, side: Side) -> TimeControl {
        self.remaining[side as usize]
    }

    /// Whether a move that takes this long is in time.
    pub fn allows(&self, side: Side, spent: Duration) -> bool {
        !self.of(side).is_set() || spent < self.of(side).base + self.margin
    }

    /// Charges a move, and tells whether the side made it in time.
    pub fn charge(&mut self, side: Side, spent: Duration) -> bool {
        let in_time = self.allows(side, spent);
        let control = self.controls[side as usize];
        let clock = &mut self.remaining[side as usize];
        if !clock.is_set() {
            return true;
        }
        // A clock of zero would read as no clock, and so as no limit.
        clock.base = (clock.base.saturating_sub(spent) + clock.increment).max(Duration::from_nanos(1));
        if clock.moves == 1 {
            clock.moves = control.moves;
            clock.base += control.base;
        } else {
            clock.moves = clock.moves.saturating_sub(1);
        }
        in_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(text: &str) -> Result<TimeControl, String> {
        TimeControl::try_from(text.to_owned())
    }

    #[test]
    fn clocks_read_as_other_runners_write_them() {
        for (written, plain, tag) in [
            ("10+0.1", "10+0.1", "10+0.1"),
            ("40/10", "40/10+0", "40/10"),
            ("40/10+0,1", "40/10+0.1", "40/10+0.1"),
            ("1:00+1", "60+1", "60+1"),
            ("40/1:30:00+30", "40/5400+30", "40/5400+30"),
            ("0/2:30.5", "150.5+0", "150.5"),
            ("0+0.1", "0+0.1", "0+0.1"),
            ("8s+0.08s", "8+0.08", "8+0.08"),
        ] {
            let read = clock(written).unwrap();
            assert_eq!((String::from(read).as_str(), read.pgn_text().as_str()), (plain, tag));
            assert_eq!(clock(plain), Ok(read));
        }
        for bad in ["0", "0+0", "40/", "/10", "1:75", "1:2:3:4", "-1/10", "4.5/10", "40/10/5", "inf+1", "1,200+1"] {
            assert!(clock(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_repeating_clock_keeps_what_is_left_and_a_margin_forgives_a_little() {
        let mut clocks = Clocks::new([clock("2/1+0.1").unwrap(); 2], Duration::from_millis(50));
        let mut play = |milliseconds| {
            let in_time = clocks.charge(Side::First, Duration::from_millis(milliseconds));
            (in_time, clocks.of(Side::First).moves, clocks.of(Side::First).base.as_millis())
        };
        let seen = [400, 300, 1640, 160].map(&mut play);
        assert_eq!(seen, [(true, 1, 800), (true, 2, 1600), (true, 1, 100), (false, 2, 1100)]);
    }
}
