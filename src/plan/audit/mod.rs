//! A phase's audit of its own verdicts. Some of its pairs are played to the end, and they decide
//! when the others may stop early.
//!
//! The rule for a job must not depend on how many jobs are in flight. So a review, made after a
//! fixed count of results, governs only jobs from a fixed number on, and no later job is offered
//! until that review is made.

mod evidence;
mod fit;
#[cfg(test)]
mod tests;

use super::audit_counts::{AuditCounts, MOST_WRONG_DRAWS, VerdictCounts, VerdictKind, shows_that_draws_hold};
use super::{Output, Phase, Role};
use crate::arena::{Adjudication, Consensus, Oversight, PairResult, Stream, stream};
use crate::event::EventKind;
use crate::stats::wilson_interval;
use evidence::{Evidence, Tightening};
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

const FIRST_REVIEW: u64 = 32;
/// The jobs that may be in flight beyond the next review, at least and at most.
const LEAD: (u64, u64) = (64, 32_768);
/// Job n is audited with a chance of at least this over n, since evidence is scarce at first.
const EARLY_AUDITS: f64 = 64.0;
/// A customary rule of resigning comes into force after so many of its verdicts have been checked.
const LEAST_RESIGNATIONS: u64 = 20;
/// The draws that a rule has given are judged by themselves once there are so many.
const LEAST_JUDGED_DRAWS: u64 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Auditor {
    /// None if the rule is the customary one, which learns nothing.
    pub evidence: Option<Evidence>,
    /// The rules of the jobs that may still be made, each with its first job.
    pub rules: VecDeque<(u64, Option<Arc<Consensus>>)>,
    pub next_review: u64,
    /// No rule is known yet for jobs from here on.
    pub horizon: u64,
    pub most_lead: u64,
    /// By `VerdictKind`: a tightening has been noted, which is done once in a phase.
    pub has_noted: [bool; 2],
    /// By `VerdictKind`: the rule has failed, and stays off for the rest of the phase.
    #[serde(default)]
    pub is_off: [bool; 2],
}

impl Auditor {
    /// None unless the phase ends games by consensus.
    pub fn of(phase: &Phase, lag: u64) -> Option<Auditor> {
        let rules = &phase.matchup.ending;
        if rules.adjudicate != Adjudication::Consensus || matches!(phase.role, Role::Scoring | Role::Teaching) {
            return None;
        }
        // SPSA's players change, so their rule must stay fresh. It has no more than its lag in flight anyway.
        let most_lead = if phase.role == Role::Tuning { lag.max(LEAD.0) } else { LEAD.1 };
        let first_lead = if phase.role == Role::Tuning { most_lead } else { LEAD.0 };
        Some(Auditor {
            evidence: (!rules.has_thresholds()).then(Evidence::default),
            rules: [(0, None)].into(),
            next_review: FIRST_REVIEW,
            horizon: FIRST_REVIEW + first_lead,
            most_lead,
            has_noted: [false; 2],
            is_off: [false; 2],
        })
    }

    pub fn horizon(&self) -> u64 {
        self.horizon
    }

    /// For a job below the horizon.
    pub fn oversight(&self, seed: u64, phase: &Phase, number: u64) -> Oversight {
        let consensus = self.rules.iter().rfind(|(first, _)| *first <= number).and_then(|(_, rule)| rule.clone());
        let early_share = EARLY_AUDITS / (number + 1) as f64;
        let draw: f64 = stream(seed, phase.epoch, number, Stream::Audit).random();
        let is_audited = consensus.is_none() || draw < phase.matchup.ending.audit.max(early_share);
        if is_audited && self.evidence.is_none() {
            // A customary rule proves itself by the verdicts that audited games note.
            let on_trial = Consensus::Customary { resigns: true, draws: true };
            return Oversight { is_audited, consensus: Some(Arc::new(on_trial)) };
        }
        Oversight { is_audited, consensus }
    }

    /// Takes the result that `phase` has just counted.
    pub fn learn(&mut self, phase: &mut Phase, result: &PairResult, outbox: &mut Vec<Output>) {
        if let Some(evidence) = &mut self.evidence {
            for (game, record) in result.games.iter().enumerate() {
                evidence.learn(game, record, phase.matchup.ending.plies);
            }
        }
        if phase.pairs() < self.next_review {
            return;
        }
        let mut tightened = self.switch_off_failed(&phase.tally.audit);
        let rule = match &mut self.evidence {
            Some(evidence) => {
                let (rule, more) = evidence.review(self.is_off);
                tightened.extend(more);
                rule
            }
            None => self.customary_rule(&phase.tally.audit),
        };
        for Tightening { kind, is_off } in tightened {
            phase.tally.audit.tightened += 1;
            self.is_off[kind as usize] = is_off;
            // The evidence is about all that the rule might have said, so it can tighten one that never erred.
            let VerdictCounts { held, audited, .. } = phase.tally.audit.of(kind);
            if held < audited && (is_off || !self.has_noted[kind as usize]) {
                self.has_noted[kind as usize] = true;
                let text = format!(
                    "{}: games that were played on to their end overturned {} of {audited} {}, so that rule is {} after the first {} of those players' pairs",
                    phase.label,
                    audited - held,
                    kind.plural(),
                    if is_off { "switched off" } else { "tightened" },
                    self.horizon
                );
                outbox.push(Output::Note { kind: EventKind::Adjudication, text });
            }
        }
        self.rules.push_back((self.horizon, rule.map(Arc::new)));
        while self.rules.get(1).is_some_and(|(first, _)| *first <= phase.pairs()) {
            self.rules.pop_front();
        }
        let lead = (phase.pairs() / 4).max(self.horizon - self.next_review).min(self.most_lead);
        self.next_review += lead / 2;
        self.horizon = self.next_review + lead;
    }

    /// Which kinds of verdict the latest rule gives, by `VerdictKind`.
    fn in_force(&self) -> [bool; 2] {
        match self.rules.back().and_then(|(_, rule)| rule.as_deref()) {
            Some(&Consensus::Customary { resigns, draws }) => [resigns, draws],
            Some(&Consensus::Learned { win, dead, .. }) => [win.is_some(), dead.is_some()],
            None => [false; 2],
        }
    }

    /// Judges the rules in force by the verdicts that they have really given.
    fn switch_off_failed(&mut self, counts: &AuditCounts) -> Vec<Tightening> {
        let mut failed = Vec::new();
        for kind in VerdictKind::BOTH {
            let VerdictCounts { held, audited, .. } = counts.of(kind);
            let has_failed = match kind {
                // A learned rule of wins has stricter levels to go to.
                VerdictKind::Win => {
                    self.evidence.is_none() && wilson_interval(held, audited).1 < 1.0 - kind.allowed_errors()
                }
                // It goes a standard deviation early, as audited games that are under way may add errors.
                VerdictKind::Draw => {
                    let errors = (audited - held) as f64;
                    audited >= LEAST_JUDGED_DRAWS && errors + errors.sqrt() > MOST_WRONG_DRAWS * audited as f64
                }
            };
            if has_failed && self.in_force()[kind as usize] {
                self.is_off[kind as usize] = true;
                failed.push(Tightening { kind, is_off: true });
            }
        }
        failed
    }

    /// Each part of a customary rule comes into force once its verdicts have held in audited games.
    fn customary_rule(&self, counts: &AuditCounts) -> Option<Consensus> {
        let [resigns, draws] = VerdictKind::BOTH.map(|kind| {
            let VerdictCounts { held, audited, .. } = counts.of(kind);
            let errors = (audited - held) as f64;
            let is_proven = match kind {
                VerdictKind::Win => audited >= LEAST_RESIGNATIONS && errors <= kind.allowed_errors() * audited as f64,
                VerdictKind::Draw => shows_that_draws_hold(audited as f64, errors),
            };
            !self.is_off[kind as usize] && (is_proven || self.in_force()[kind as usize])
        });
        (resigns || draws).then_some(Consensus::Customary { resigns, draws })
    }
}
