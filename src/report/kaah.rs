//! The findings of a KAAH study.

use super::effect::Effect;
use crate::config::RunKind;
use crate::plan::{Phase, Question, Role};
use crate::stats::{Elo, Verdict, z_for};
use crate::store::Snapshot;
use crate::text::{row, variant_name};
use serde::Serialize;

#[derive(Serialize)]
pub struct Finding {
    #[serde(skip)]
    question: Question,
    pub comparison: String,
    pub pairs: u64,
    /// Always for the side that has the criteria.
    #[serde(flatten)]
    pub elo: Elo,
    #[serde(rename = "finding")]
    pub effect: Effect,
    /// Of the GSPRT on the same question, if there was one.
    pub verdict: Option<Verdict>,
}

impl Finding {
    pub fn cells(&self) -> Vec<String> {
        let verdict = self.verdict.map_or(String::new(), |verdict| format!(" (GSPRT {})", variant_name(&verdict)));
        row![self.comparison, self.elo, self.pairs, format!("{}{verdict}", variant_name(&self.effect))]
    }
}

/// The one-by-one intervals are widened so that all of them hold together with 95% confidence.
pub fn findings(snapshot: &Snapshot) -> Vec<Finding> {
    let comparisons = 2 * snapshot.header.setup.settings.game.catalogue().criteria().count();
    let finding = |phase: &Phase| {
        let question = phase.question.clone()?;
        let (comparison, comparisons) = match &question {
            Question::EqualDepth => (format!("as shipped, at {}", phase.matchup.limit_text([0, 1])), 1),
            Question::EqualTime => (format!("as shipped, at equal time ({})", phase.matchup.limit_text([0, 1])), 1),
            Question::Added(term) => (format!("{term} added to the base"), comparisons),
            Question::Removed(term) => (format!("{term} kept in the full set"), comparisons),
            _ => ("all weights against the base weights, both tuned".into(), 1),
        };
        let elo = Elo::with_z(&phase.tally.penta, z_for(comparisons));
        let verdict =
            snapshot.counted(Role::Test).rfind(|test| test.question == phase.question).and_then(Phase::verdict);
        Some(Finding { question, comparison, pairs: phase.pairs(), effect: Effect::of(&elo), elo, verdict })
    };
    snapshot.counted(Role::Match).filter(|_| snapshot.header.setup.kind == RunKind::Kaah).filter_map(finding).collect()
}

/// The share of its nodes a second that a player loses to the criteria, in the games at equal time.
pub fn speed_cost(snapshot: &Snapshot) -> Option<f64> {
    snapshot.counted(Role::Match).rfind(|phase| phase.question == Some(Question::EqualTime))?.speed_cost()
}

pub fn answer(snapshot: &Snapshot) -> String {
    let findings = findings(snapshot);
    let on = |question: Question| findings.iter().find(|finding| finding.question == question);
    let mut answer = match on(Question::Fair) {
        None => "The study has not reached its deciding match, between two sets tuned with the same budget.".to_owned(),
        Some(fair) if fair.elo.too_few_games => {
            "The deciding match has too few games to tell whether the KAAH criteria help.".into()
        }
        Some(fair) => {
            let opening = match fair.effect {
                Effect::Helps => "Yes, the KAAH criteria help",
                Effect::Hurts => "No, the KAAH criteria hurt",
                _ => "It is not clear that the KAAH criteria help",
            };
            let pairs = |question: Question| {
                snapshot
                    .counted(Role::Tuning)
                    .find(|phase| phase.question.as_ref() == Some(&question))
                    .map_or(0, Phase::pairs)
            };
            let budget = match (pairs(Question::TuneAll), pairs(Question::TuneBase)) {
                (all, base) if all == base => format!("{all} pairs each"),
                (all, base) => format!("{all} and {base} pairs"),
            };
            format!(
                "{opening}: tuned for {budget}, all the weights score {} Elo against the base weights alone (95%).",
                fair.elo
            )
        }
    };
    if let (Some(depth), Some(time), Some(cost)) =
        (on(Question::EqualDepth), on(Question::EqualTime), speed_cost(snapshot))
        && !depth.elo.too_few_games
        && !time.elo.too_few_games
    {
        answer += &format!(
            " As shipped they score {} at equal depth and {} at equal time, where they cost {:.0}% of the speed.",
            depth.elo,
            time.elo,
            100.0 * cost
        );
    }
    for (effect, verb) in [(Effect::Helps, "help"), (Effect::Hurts, "hurt")] {
        let added = findings.iter().filter_map(|finding| match &finding.question {
            Question::Added(term) if finding.effect == effect => Some(term.as_str()),
            _ => None,
        });
        let names: Vec<&str> = added.collect();
        if !names.is_empty() {
            answer += &format!(" Added alone, these {verb}: {}.", names.join(", "));
        }
    }
    answer
}
