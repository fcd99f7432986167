//! How a run's games ended early, how often those verdicts held, and what they saved.

use crate::arena::{Adjudication, EndingRules};
use crate::classic;
use crate::config::Scope;
use crate::games::GameKind;
use crate::plan::{AuditCounts, Tally, VerdictCounts, VerdictKind};
use crate::stats::wilson_interval;
use crate::store::{RunFolder, Snapshot};
use serde::Serialize;

#[derive(Serialize)]
pub struct AdjudicationReport {
    rule: Adjudication,
    /// Games that were played to the end as a check.
    audited_games: u64,
    #[serde(flatten)]
    all: Verdicts,
    wins: Verdicts,
    draws: Verdicts,
    /// Estimated from the audited games. Null under a rule that audits none.
    plies_saved: Option<f64>,
    /// As a share of what full games would have taken.
    plies_saved_share: Option<f64>,
    tightened: u64,
}

#[derive(Serialize)]
struct Verdicts {
    adjudicated: u64,
    audited: u64,
    held: u64,
    overturned: u64,
    held_rate: Option<f64>,
    held_low: f64,
    held_high: f64,
}

impl Verdicts {
    fn of(tallies: &[&Tally], kinds: &[VerdictKind]) -> Verdicts {
        let mut total = VerdictCounts::default();
        for tally in tallies {
            for &kind in kinds {
                total.add(&tally.audit.of(kind));
            }
        }
        let VerdictCounts { adjudicated, audited, held, .. } = total;
        let (held_low, held_high) = wilson_interval(held, audited);
        let held_rate = (audited > 0).then(|| held as f64 / audited as f64);
        Verdicts { adjudicated, audited, held, overturned: audited - held, held_rate, held_low, held_high }
    }

    fn text(&self, kind: VerdictKind) -> String {
        match self.held_rate {
            Some(rate) => format!("{} of {} {} held ({:.1}%)", self.held, self.audited, kind.plural(), 100.0 * rate),
            None => format!("no {} were checked", kind.plural()),
        }
    }
}

fn counted(snapshot: &Snapshot) -> Vec<&Tally> {
    let unfolded = snapshot.phases.iter().filter(|phase| phase.counts()).map(|phase| &phase.tally);
    unfolded.chain([&snapshot.folded.tally]).collect()
}

/// Openings included. None before any game has been counted.
pub fn mean_plies(snapshot: &Snapshot) -> Option<f64> {
    let tallies = counted(snapshot);
    let games: u64 = tallies.iter().map(|tally| tally.games_with_plies).sum();
    (games > 0).then(|| tallies.iter().map(|tally| tally.plies).sum::<u64>() as f64 / games as f64)
}

impl AdjudicationReport {
    pub fn of(snapshot: &Snapshot) -> AdjudicationReport {
        let tallies = counted(snapshot);
        let rule = snapshot.header.setup.settings.ending.adjudicate;
        let audits = || tallies.iter().map(|tally| &tally.audit);
        let saved: f64 = audits().map(|audit: &AuditCounts| audit.wins.plies_saved() + audit.draws.plies_saved()).sum();
        let played: u64 = tallies.iter().map(|tally| tally.plies).sum();
        let saved = snapshot.header.setup.settings.ending.is_real_game().then_some(saved.round() + 0.0);
        let mut all = Verdicts::of(&tallies, &VerdictKind::BOTH);
        // A rule that audits nothing counts only its endings.
        let endings = tallies.iter().flat_map(|tally| &tally.endings);
        all.adjudicated = endings.filter(|(ending, _)| ending.is_adjudication()).map(|(_, (count, _))| count).sum();
        AdjudicationReport {
            rule,
            audited_games: audits().map(|audit| audit.audited_games).sum(),
            all,
            wins: Verdicts::of(&tallies, &[VerdictKind::Win]),
            draws: Verdicts::of(&tallies, &[VerdictKind::Draw]),
            plies_saved: saved,
            plies_saved_share: saved.map(|saved| saved / (saved + played as f64).max(1.0)),
            tightened: audits().map(|audit| audit.tightened).sum(),
        }
    }
}

/// The same in words.
pub fn adjudication_line(folder: &RunFolder, snapshot: &Snapshot) -> String {
    in_words(folder, snapshot, &AdjudicationReport::of(snapshot), true)
}

/// A champion is measured in full games, so its audit is told only if it found fault with the rule.
pub fn adjudication_summary(folder: &RunFolder, snapshot: &Snapshot) -> String {
    let report = AdjudicationReport::of(snapshot);
    in_words(folder, snapshot, &report, !snapshot.header.setup.uses(Scope::Campaigns) || report.tightened > 0)
}

fn in_words(folder: &RunFolder, snapshot: &Snapshot, report: &AdjudicationReport, tells_audit: bool) -> String {
    let length = mean_plies(snapshot).map_or(String::new(), |plies| format!("{plies:.0} plies a game; "));
    let ended = report.all.adjudicated;
    let account = match report.rule {
        Adjudication::None => "every game was played to its end".into(),
        Adjudication::Classic => classic::unaudited(folder, ended),
        Adjudication::Consensus if ended + report.all.audited == 0 => "consensus has ended no game early".into(),
        Adjudication::Consensus if !tells_audit => format!("consensus ended {ended} games early"),
        Adjudication::Consensus if report.audited_games == 0 => {
            format!("consensus ended {ended} games early, and none has been audited yet")
        }
        Adjudication::Consensus => format!(
            "consensus ended {ended} games early, which saved about {:.0}% of the plies. In {} audited games, {} and {}",
            100.0 * report.plies_saved_share.unwrap_or_default(),
            report.audited_games,
            report.wins.text(VerdictKind::Win),
            report.draws.text(VerdictKind::Draw),
        ),
    };
    length + &account
}

/// A clause for a figure whose games were not full games, and otherwise nothing.
pub fn caveat(game: GameKind, rules: &EndingRules) -> String {
    if !rules.is_real_game() {
        format!(", {}", classic::CAVEAT)
    } else if rules.plies < game.info().full_game_plies {
        format!(", in games drawn at {} plies, which are not full games", rules.plies)
    } else {
        String::new()
    }
}
