//! Whether a run was still gaining, and what to do next.
//!
//! A champion that is adopted after half of the budget plays the one that reigned then. The run is `gaining` if that match
//! shows 10 Elo or more, and `flat` if it, or a late check that adopted nothing, rules out 20.

use super::phases::describe;
use crate::config::Span;
use crate::plan::{Phase, Question, Role, SMALL_GAIN};
use crate::stats::{Elo, Penta, Verdict};
use crate::store::{RunFolder, Snapshot, Status};
use crate::text::count_of;
use serde::Serialize;
use std::time::Duration;

/// A proven gain of less Elo than this is not worth another run.
const LEAST_GAIN: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    Gaining,
    Flat,
    Unknown,
}

impl Trend {
    /// From the champion's match against the one of half the budget.
    fn of(elo: &Elo) -> Trend {
        match elo {
            Elo { too_few_games: true, .. } => Trend::Unknown,
            _ if elo.elo_low > 0.0 && elo.elo >= LEAST_GAIN => Trend::Gaining,
            _ if elo.is_below(SMALL_GAIN) && elo.elo < LEAST_GAIN => Trend::Flat,
            _ => Trend::Unknown,
        }
    }
}

#[derive(Serialize)]
pub struct Outlook {
    verdict: Trend,
    /// The champion at half the budget.
    against: Option<String>,
    pairs: u64,
    #[serde(flatten)]
    elo: Elo,
    /// The grounds for the verdict.
    reason: String,
    /// The check that is under way, or that the budget cut short.
    candidate: Option<String>,
    /// None while the run is live.
    command: Option<String>,
    /// The command takes the champion home.
    #[serde(skip)]
    is_done: bool,
}

/// The verdict and its grounds, with the match that was played for it.
fn weigh(snapshot: &Snapshot) -> Option<(Trend, String, Penta)> {
    let campaign = snapshot.plan.campaign()?;
    let meter = &snapshot.plan.meter;
    let unplayed = |trend: Trend, reason: &str| Some((trend, reason.into(), Penta::default()));
    if !snapshot.header.setup.settings.ending.is_real_game() {
        return unplayed(Trend::Unknown, &format!("its games are {}", crate::classic::CAVEAT));
    }
    let Some(earlier) = campaign.lineage.at_halfway(meter) else {
        return unplayed(Trend::Unknown, "it has no champion from halfway through the run to compare with");
    };
    if earlier.generation == campaign.generation {
        if let Some((trend, reason)) = snapshot.header.setup.kind.outlook_when_unchanged(snapshot) {
            return unplayed(trend, reason);
        }
        if campaign.lineage.has_failed_late(meter) {
            let reason = format!(
                "no new champion came in the second half of the run, and the last candidate gains less than {SMALL_GAIN} Elo"
            );
            return unplayed(Trend::Flat, &reason);
        }
        return unplayed(Trend::Unknown, &why_unchanged(snapshot.counted(Role::Check).next_back()));
    }
    let question = Some(Question::Outlook(earlier.generation));
    let is_wanted = |phase: &&Phase| phase.generation == campaign.generation && phase.question == question;
    let Some(played) = snapshot.counted(Role::Match).rfind(is_wanted) else {
        return unplayed(Trend::Unknown, "the champion has not played the one from halfway through the run");
    };
    let elo = played.elo();
    let pairs = count_of(played.pairs(), "pair");
    let reason = format!(
        "the champion measures {} over {pairs} against {}, the best halfway through the run",
        elo.phrase(),
        earlier.player.name
    );
    let (trend, doubt) = match Trend::of(&elo) {
        Trend::Gaining if earlier.generation == 0 => {
            (Trend::Unknown, ", but that is the start, so the gain may have come early")
        }
        Trend::Gaining if campaign.lineage.has_failed() => {
            (Trend::Unknown, ", but the last candidate added little or nothing")
        }
        trend => (trend, ""),
    };
    Some((trend, reason + doubt, played.tally.penta))
}

pub fn is_flat(snapshot: &Snapshot) -> bool {
    matches!(weigh(snapshot), Some((Trend::Flat, ..)))
}

/// Why a run that is not known to be flat still has the champion of half its budget.
fn why_unchanged(last_check: Option<&Phase>) -> String {
    let fell_short = |check: &&Phase| {
        check.verdict() == Some(Verdict::Rejected) && check.elo().elo >= SMALL_GAIN && !check.elo().too_few_games
    };
    match last_check.filter(fell_short).and_then(|check| Some((check.elo(), check.sprt?))) {
        Some((elo, sprt)) => {
            format!("the last candidate measured {}, and its test asked for over {:.0}", elo.phrase(), sprt.elo0)
        }
        None => {
            "no new champion came in the second half of the run, but too few games were played to rule one out".into()
        }
    }
}

fn unsettled_check(snapshot: &Snapshot) -> Option<&Phase> {
    match (&snapshot.plan.open, &snapshot.plan.cut_check) {
        (Some(open), _) if open.role == Role::Check => Some(open),
        (_, Some((cut, _))) if snapshot.state.status == Status::Finished => Some(cut),
        _ => None,
    }
}

/// The command that doubles the budget.
pub fn go_on(folder: &RunFolder, snapshot: &Snapshot) -> String {
    let meter = &snapshot.plan.meter;
    let budget = if meter.is_timed() {
        let seconds = (2.0 * meter.budget.time.0.as_secs_f64().max(snapshot.state.seconds.floor())).ceil();
        format!("--for {}", String::from(Span(Duration::from_secs_f64(seconds))).replace(' ', ""))
    } else {
        format!("--max-pairs {}", 2 * meter.budget.max_pairs.max(meter.pairs).max(1))
    };
    format!("{} {budget}", folder.command("resume"))
}

fn take_home(folder: &RunFolder, snapshot: &Snapshot) -> String {
    super::play::ways_home(folder, snapshot).map_or(folder.command("weights"), |[_, engine]| engine)
}

impl Outlook {
    /// None unless the run is of `tune`, `learn` or `discover`.
    pub fn of(folder: &RunFolder, snapshot: &Snapshot) -> Option<Outlook> {
        let (verdict, reason, penta) = weigh(snapshot)?;
        let earlier = snapshot.plan.campaign()?.lineage.at_halfway(&snapshot.plan.meter);
        let is_done = snapshot.state.status == Status::Finished && verdict == Trend::Flat;
        let command = match snapshot.state.status {
            Status::Running => None,
            Status::Interrupted | Status::Paused => Some(folder.command("resume")),
            Status::Finished if is_done => Some(take_home(folder, snapshot)),
            Status::Finished => Some(go_on(folder, snapshot)),
        };
        Some(Outlook {
            verdict,
            against: earlier.map(|earlier| earlier.player.name.clone()),
            pairs: penta.pairs(),
            elo: Elo::of(&penta),
            reason,
            candidate: unsettled_check(snapshot).map(|check| describe(&snapshot.header.setup, check)),
            command,
            is_done,
        })
    }

    pub fn sentences(&self) -> Vec<String> {
        let verdict = match self.verdict {
            Trend::Gaining => "Still gaining",
            Trend::Flat => "No longer gaining",
            Trend::Unknown => "Whether it is gaining is not known",
        };
        let candidate = self.candidate.iter().map(|check| format!("A candidate's test has not ended: {check}."));
        std::iter::once(format!("{verdict}: {}.", self.reason)).chain(candidate).collect()
    }

    /// What the command is for, and the command.
    pub fn next_step(&self) -> Option<[&str; 2]> {
        Some([if self.is_done { "To take it home" } else { "To go on" }, self.command.as_ref()?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_needs_a_match_that_shows_it() {
        for (counts, trend) in [
            ([0, 0, 0, 0, 5], Trend::Unknown),
            ([5, 15, 20, 18, 6], Trend::Unknown),
            ([5, 15, 40, 60, 30], Trend::Gaining),
            ([100, 200, 400, 200, 100], Trend::Flat),
            ([90, 190, 400, 210, 110], Trend::Unknown),
            ([45, 95, 200, 105, 55], Trend::Unknown),
            ([9_000, 20_000, 40_000, 20_000, 10_000], Trend::Flat),
        ] {
            assert_eq!(Trend::of(&Elo::of(&Penta(counts))), trend, "{counts:?}");
        }
    }
}
