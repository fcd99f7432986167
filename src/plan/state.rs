//! A plan: its budget, its program, and the phase that is open.

use super::Program;
use super::audit::Auditor;
use super::campaign::{CHECK_SHARE, Campaign};
use super::context::{Context, Output};
use super::meter::{Allowance, Meter};
use super::phase::{Phase, REQUESTED_EPOCHS, Role, Stop, Tally};
use super::teaching::Fit;
use crate::arena::{EndingRules, Job, Opening, PairResult};
use crate::config::{Budget, Setup};
use crate::event::EventKind;
use crate::kinds::AnyProgram;
use crate::learn::{Trained, TrainingStep};
use crate::player::{Player, SearchId};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Whatever steers a plan besides results. Stored, so that a run can be repeated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// The seconds that the run has used.
    Clock(f64),
    Budget(Budget),
    /// Holds from the next phase on.
    Lag(u64),
    /// The engine has changed, so the open test or match starts afresh.
    Restart,
    /// The engine is back that played the phase of this epoch, so that goes on in place of the open one.
    Reinstate(u64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub meter: Meter,
    pub lag: u64,
    /// The results taken in the run's own phases, batches of positions included, and all the pairs that are stored.
    pub own_pairs: u64,
    pub all_pairs: u64,
    /// The batches among the first.
    #[serde(default)]
    pub batches: u64,
    /// The engine's scores that its fits have used.
    #[serde(default)]
    pub scores_asked: u64,
    pub epochs: u64,
    pub requests: u64,
    pub program: AnyProgram,
    pub open: Option<Phase>,
    /// Of the open phase.
    pub auditor: Option<Auditor>,
    /// Earlier attempts at the open phase, by engines that may come back.
    #[serde(default)]
    pub set_aside: Vec<(Phase, Option<Auditor>)>,
    /// The last check, if the budget cut it short. A larger budget goes on with it.
    #[serde(default)]
    pub cut_check: Option<(Phase, Option<Auditor>)>,
    /// Measurements on request, which go before the run's own phase.
    pub requested: VecDeque<Phase>,
    /// The last round's training, while it goes on behind the games of the next.
    pub training_behind: Option<TrainingStep>,
    #[serde(skip)]
    pub outbox: Vec<Output>,
}

impl Plan {
    pub fn new(setup: &Setup) -> Plan {
        let mut plan = Plan {
            meter: Meter { budget: setup.settings.budget, ..Meter::default() },
            lag: setup.settings.spsa.lag,
            own_pairs: 0,
            all_pairs: 0,
            batches: 0,
            scores_asked: 0,
            epochs: 0,
            requests: 0,
            program: AnyProgram::new(setup.kind, setup),
            open: None,
            auditor: None,
            set_aside: Vec::new(),
            cut_check: None,
            requested: VecDeque::new(),
            training_behind: None,
            outbox: Vec::new(),
        };
        plan.open_next(setup, None);
        plan.advance(setup);
        plan
    }

    /// The phase in play. None once the run is finished.
    pub fn phase(&self) -> Option<&Phase> {
        if self.has_requests() || self.meter.is_spent() { self.requested.front() } else { self.open.as_ref() }
    }

    /// Phases that are not closed. A match or test that spent its budget stays open for a larger one.
    pub fn open_phases(&self) -> impl Iterator<Item = &Phase> {
        self.open.iter().chain(&self.requested)
    }

    /// In the run's own phases.
    pub fn played_pairs(&self) -> u64 {
        self.own_pairs - self.batches
    }

    pub fn has_requests(&self) -> bool {
        !self.requested.is_empty()
    }

    pub fn champion(&self) -> Option<&Player> {
        self.program.get().champion()
    }

    /// A measurement on request has none.
    fn auditor_in_play(&self) -> Option<&Auditor> {
        if self.has_requests() { None } else { self.auditor.as_ref() }
    }

    /// Jobs of the phase in play with numbers below this one can be made now.
    pub fn horizon(&mut self) -> u64 {
        let Some(phase) = self.phase() else { return 0 };
        let played = phase.jobs();
        let is_tuning = phase.role == Role::Tuning;
        let allowed = if self.has_requests() || phase.role == Role::Teaching {
            u64::MAX
        } else {
            played.saturating_add(self.meter.pairs_left())
        };
        let ruled = self.auditor_in_play().map_or(u64::MAX, Auditor::horizon);
        let wanted = phase.most_pairs().min(allowed).min(ruled);
        match self.program.get_mut().tuning() {
            Some(tuning) if is_tuning => wanted.min(played + tuning.in_flight()),
            _ => wanted,
        }
    }

    /// `number` lies between the pairs that the phase has taken and the horizon.
    pub fn job(&mut self, setup: &Setup, number: u64, opening: Opening) -> Option<Job> {
        let phase = self.phase()?;
        let ahead = number - phase.jobs();
        let is_tuning = phase.role == Role::Tuning;
        let mut job = Job::new(phase.epoch, number, phase.matchup.clone(), opening);
        if let Some(auditor) = self.auditor_in_play() {
            job.oversight = auditor.oversight(setup.settings.seed, phase, number);
        }
        if phase.role == Role::Teaching {
            self.program.get_mut().teaching()?.ask_for_families(setup, &mut job);
        }
        if is_tuning {
            job.probe = self.program.get_mut().tuning()?.probe(setup, ahead as usize, (job.epoch, number));
        }
        Some(job)
    }

    /// Takes the result of the next job of the phase in play.
    pub fn accept(&mut self, setup: &Setup, job: &Job, result: &PairResult) {
        self.all_pairs += 1;
        if let Some(phase) = self.requested.front_mut() {
            phase.record(setup, job, result, self.all_pairs);
        } else if let Some(phase) = &mut self.open {
            self.own_pairs += 1;
            self.meter.pairs += 1;
            if phase.role == Role::Tuning
                && let Some(tuning) = self.program.get_mut().tuning()
            {
                let mut context = Context { setup, meter: &self.meter, lag: self.lag, outbox: &mut self.outbox };
                tuning.learn(&mut context, result, (phase.epoch, phase.pairs()));
            }
            phase.record(setup, job, result, self.all_pairs);
            if let Some(auditor) = &mut self.auditor {
                auditor.learn(phase, result, &mut self.outbox);
            }
        }
        self.advance(setup);
    }

    /// The same for a batch of positions.
    pub fn accept_scored(&mut self, setup: &Setup, job: &Job) {
        let Some(phase) = &mut self.open else { return };
        self.own_pairs += 1;
        self.batches += 1;
        // A budget in pairs does not pay for teaching.
        self.meter.pairs += u64::from(phase.role == Role::Scoring);
        phase.tally.scored += 1;
        if phase.jobs() >= phase.most_pairs() {
            phase.stop = Some(Stop::Done);
        }
        self.program.get_mut().count_scored(job);
        self.advance(setup);
    }

    /// The open phase, if it has this role and all its games are in.
    pub fn waiting(&self, role: Role) -> Option<&Phase> {
        self.open.as_ref().filter(|phase| phase.role == role && phase.stop.is_some())
    }

    /// The work that the open phase waited for is done, or it has no more positions.
    pub fn end_phase(&mut self, setup: &Setup) {
        if let Some(phase) = &mut self.open {
            phase.stop.get_or_insert(Stop::Done);
        }
        self.close(setup);
        self.advance(setup);
    }

    /// The training that is due, now that a round's games are in. Until `take_trained` has been
    /// called, the plan takes nothing else.
    pub fn training_due(&mut self, setup: &Setup) -> Option<TrainingStep> {
        let epoch = self.waiting(Role::Training)?.epoch;
        Some(self.program.get_mut().learner()?.step(setup, &self.meter, epoch))
    }

    /// `trained` has the result of the training that was behind, if any, and then that of `step` unless it overlaps.
    pub fn take_trained(&mut self, setup: &Setup, step: TrainingStep, trained: &[Trained]) {
        if let Some(learner) = self.program.get_mut().learner() {
            for round in trained {
                learner.take(round);
            }
        }
        self.training_behind = step.overlaps.then_some(step);
        self.end_phase(setup);
    }

    /// Ends a round of teaching.
    pub fn take_fit(&mut self, setup: &Setup, fit: Fit) {
        if let Some(teaching) = self.program.get_mut().teaching() {
            teaching.take(setup, &self.meter, fit);
        }
        self.end_phase(setup);
    }

    /// None if its program is of another type.
    pub fn program_as<P: Program>(&self) -> Option<&P> {
        (self.program.get() as &dyn std::any::Any).downcast_ref()
    }

    pub fn campaign(&self) -> Option<&Campaign> {
        self.program_as()
    }

    /// Whether a larger budget can add to it, once it is finished.
    pub fn can_grow(&self) -> bool {
        self.open.is_some() || !self.program.get().waits_for_budget()
    }

    pub fn decide(&mut self, setup: &Setup, decision: Decision) {
        match decision {
            Decision::Clock(seconds) => {
                self.meter.seconds = seconds;
                self.program.get_mut().hear_clock(setup, &self.meter);
            }
            Decision::Lag(lag) => self.lag = lag,
            Decision::Budget(budget) => self.rebudget(setup, budget),
            Decision::Restart => self.restart(),
            Decision::Reinstate(epoch) => self.reinstate(epoch),
        }
        self.advance(setup);
    }

    /// Work under way keeps its part of what is left, and a tuning run that was closing opens again.
    fn rebudget(&mut self, setup: &Setup, budget: Budget) {
        let old = self.meter;
        self.meter.budget = budget;
        let new = self.meter;
        if let Some(phase) = self.open.as_mut().filter(|phase| phase.allowance.until < f64::MAX) {
            let rest = new.allow(new.carried_over(&old, phase.allowance.until) - new.share());
            phase.allowance.until = rest.until;
            if !matches!(phase.role, Role::Tuning | Role::Teaching)
                && let Some(pairs) = rest.pairs
            {
                phase.allowance = phase.allowance.at_most(phase.pairs() + pairs.max(1));
            }
        }
        if let Some(tuning) = self.program.get_mut().tuning() {
            tuning.rebudget(&old, &new);
        }
        let can_go_on = self.program.get_mut().rebudget(&old, &new);
        if !can_go_on || self.open.is_some() {
            return;
        }
        match self.cut_check.take() {
            Some((check, auditor)) if self.program.get_mut().reopen_check() => {
                let more = new.allow(CHECK_SHARE * (1.0 - new.share()));
                let allowance = Allowance { pairs: more.pairs.map(|pairs| check.pairs() + pairs.max(1)), ..more };
                self.open = Some(Phase { allowance, stop: None, ..check });
                self.auditor = auditor;
            }
            _ => self.open_next(setup, None),
        }
    }

    fn restart(&mut self) {
        self.cut_check = None;
        let Some(phase) = self.open.take_if(|phase| phase.role != Role::Tuning && phase.pairs() > 0) else {
            if let Some(phase) = &mut self.open {
                phase.search = SearchId::present();
            }
            return;
        };
        self.meter.pairs -= phase.pairs();
        if phase.role.is_contest() {
            self.set_aside.push((phase.clone(), self.auditor.take()));
        }
        self.start(Phase { tally: Tally::default(), ..phase.clone() });
        self.abandon(phase, Stop::EngineChanged);
    }

    /// Follows a restart, so the open phase has no games.
    fn reinstate(&mut self, epoch: u64) {
        let Some((phase, auditor)) = self.set_aside.extract_if(.., |(phase, _)| phase.epoch == epoch).next() else {
            return;
        };
        let Some(fresh) = self.open.take() else { return };
        self.meter.pairs += phase.pairs();
        self.auditor = auditor;
        // The budget may have changed meanwhile.
        self.open = Some(Phase { allowance: fresh.allowance, ..phase });
        self.abandon(fresh, Stop::EngineChanged);
    }

    fn abandon(&mut self, phase: Phase, stop: Stop) {
        self.outbox.push(Output::Closed(Box::new(Phase { stop: Some(stop), ..phase })));
    }

    /// What the measurements on request have played stands, and the rest is no longer wanted.
    pub fn drop_requests(&mut self) {
        while let Some(phase) = self.requested.pop_front() {
            self.abandon(phase, Stop::Budget);
        }
    }

    /// Ends the phase in play, whose openings have run out and give no new games.
    pub fn exhaust(&mut self, setup: &Setup) {
        if let Some(phase) = self.requested.front_mut().or(self.open.as_mut()) {
            phase.stop = Some(Stop::Openings);
            let text = format!(
                "{}: the distinct openings ran out after {} pairs. Played again they gave the same games, which are not counted; {}",
                phase.label,
                phase.pairs(),
                setup.more_openings_advice()
            );
            self.outbox.push(Output::Note { kind: EventKind::Warning, text });
        }
        self.advance(setup);
    }

    /// The champion alone, with no phase or game of its run, for measuring beside a live run.
    pub fn detached(&self) -> Plan {
        // Its requests get epochs, and so openings, that the run's own do not.
        let requests = REQUESTED_EPOCHS + self.all_pairs;
        Plan {
            all_pairs: 0,
            open: None,
            set_aside: Vec::new(),
            requested: VecDeque::new(),
            training_behind: None,
            requests,
            ..self.clone()
        }
    }

    /// Measures the champion now, outside the budget.
    pub fn request_measurements(&mut self, setup: &Setup, opponents: &[Player], pairs: u64, ending: EndingRules) {
        for opponent in opponents {
            let epoch = REQUESTED_EPOCHS + self.requests;
            let Some(mut phase) = self.program.get().measurement(setup, opponent, pairs) else { break };
            std::sync::Arc::make_mut(&mut phase.matchup).ending = ending.for_measuring();
            self.requested.push_back(Phase {
                epoch,
                opening_epoch: Some(epoch),
                began_at: self.played_pairs(),
                ..phase
            });
            self.requests += 1;
        }
    }

    /// Closes phases that have ended, and opens those that follow.
    fn advance(&mut self, setup: &Setup) {
        if self.requested.front().is_some_and(|phase| phase.stop.is_some()) {
            self.outbox.extend(self.requested.pop_front().map(|phase| Output::Closed(Box::new(phase))));
        }
        while let Some(phase) = &mut self.open {
            let is_out_of_budget = self.meter.is_spent() && !self.program.get().waits_for_budget();
            let tuning = self.program.get_mut().tuning();
            let is_tuning = phase.role == Role::Tuning;
            let is_drained = is_tuning && tuning.as_ref().is_none_or(|tuning| tuning.in_flight() == 0);
            let is_cut = phase.allowance.is_over(self.meter.clock_share(), phase.pairs())
                || phase.allowance.pairs == Some(0)
                || (is_tuning && tuning.is_some_and(|tuning| tuning.is_out_of_time(&self.meter)))
                || is_out_of_budget;
            phase.stop = phase.stop.or(is_drained.then_some(Stop::Done)).or(is_cut.then_some(Stop::Budget));
            let awaits_work = phase.role == Role::Training
                || (matches!(phase.role, Role::Sample | Role::Teaching) && !is_out_of_budget);
            if phase.stop.is_none() || awaits_work {
                break;
            }
            self.close(setup);
        }
    }

    fn close(&mut self, setup: &Setup) {
        let Some(closed) = self.open.take() else { return };
        self.set_aside.clear();
        if closed.role == Role::Check {
            self.cut_check = closed.is_cut_check().then(|| (closed.clone(), self.auditor.take()));
        }
        self.outbox.push(Output::Closed(Box::new(closed.clone())));
        self.open_next(setup, Some(&closed));
    }

    fn open_next(&mut self, setup: &Setup, closed: Option<&Phase>) {
        let mut context = Context { setup, meter: &self.meter, lag: self.lag, outbox: &mut self.outbox };
        if let Some(phase) = self.program.get_mut().next(&mut context, closed) {
            self.start(phase);
        }
    }

    fn start(&mut self, phase: Phase) {
        self.auditor = Auditor::of(&phase, self.lag);
        let opening_epoch = phase.opening_epoch.or(Some(self.epochs));
        let search = SearchId::present();
        self.open = Some(Phase { epoch: self.epochs, opening_epoch, search, began_at: self.played_pairs(), ..phase });
        self.epochs += 1;
    }
}
