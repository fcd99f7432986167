//! Keeps a pool fed with a plan's jobs, and hands the results back in job order.

use super::LocalWork;
use super::repeats::Repeats;
use crate::arena::{Dealer, Job, JobResult, Opening, Query};
use crate::config::Setup;
use crate::event::EventKind;
use crate::plan::{Output, Phase, Plan, Role};
use crate::pool::{Pool, PoolEvent};
use anyhow::Result;
use std::collections::VecDeque;
use std::time::Duration;

const FAILURES_TO_PAUSE: u32 = 3;

/// A job that the plan has not taken yet.
struct Slot {
    job: Job,
    opening_key: Option<u64>,
    result: Option<JobResult>,
    failures: u32,
}

/// The dealing of one epoch.
struct Dealing {
    epoch: u64,
    /// None in a phase that scores positions.
    dealer: Option<Dealer>,
    /// The reorder buffer, oldest first.
    slots: VecDeque<Slot>,
    /// It runs ahead of the phase's pairs by the repeats that were not counted.
    next_number: u64,
    /// The dealer has no more openings.
    is_dry: bool,
    /// From then on, once all its openings have been played.
    repeats: Option<Repeats>,
}

/// What a job begins with: an opening, its key if it must not come again, and any queries.
type Dealt = (Opening, Option<u64>, Vec<Query>);

impl Dealing {
    fn deal(&mut self, phase: &Phase, local: &mut [Box<dyn LocalWork>]) -> Option<Dealt> {
        if let Some(repeats) = &mut self.repeats {
            return Some((repeats.deal()?, None, Vec::new()));
        }
        if self.is_dry {
            return None;
        }
        if let Some(dealer) = &mut self.dealer {
            let (opening, key) = dealer.deal(self.next_number)?;
            return Some((opening, key, Vec::new()));
        }
        let (line, queries) = local.iter_mut().find_map(|work| work.batch(phase, self.next_number))?;
        Some((line, None, queries))
    }
}

/// Too many failures in a row.
pub struct Pause {
    pub job: Job,
    pub cause: String,
}

pub struct Scheduler {
    pub pool: Box<dyn Pool>,
    dealing: Option<Dealing>,
    failures_in_a_row: u32,
}

impl Scheduler {
    pub fn new(pool: Box<dyn Pool>) -> Scheduler {
        Scheduler { pool, dealing: None, failures_in_a_row: 0 }
    }

    /// Submits what the plan offers.
    pub fn feed(
        &mut self,
        plan: &mut Plan,
        setup: &Setup,
        local: &mut [Box<dyn LocalWork>],
        dealer_for: impl Fn(&Phase) -> Result<Dealer>,
    ) -> Result<()> {
        let Some(phase) = plan.phase() else { return Ok(()) };
        let taken = phase.jobs();
        let dealing = match self.dealing.take().filter(|dealing| dealing.epoch == phase.epoch) {
            Some(dealing) => self.dealing.insert(dealing),
            None => {
                self.pool.cancel();
                let dealer = if phase.role == Role::Scoring { None } else { Some(dealer_for(phase)?) };
                self.dealing.insert(Dealing {
                    epoch: phase.epoch,
                    dealer,
                    slots: VecDeque::new(),
                    next_number: taken,
                    is_dry: false,
                    repeats: None,
                })
            }
        };
        let horizon = plan.horizon().min(taken + self.pool.appetite());
        while taken + (dealing.slots.len() as u64) < horizon {
            let Some((opening, opening_key, queries)) = plan.phase().and_then(|phase| dealing.deal(phase, local))
            else {
                dealing.is_dry = true;
                break;
            };
            let Some(mut job) = plan.job(setup, taken + dealing.slots.len() as u64, opening) else { break };
            job.number = dealing.next_number;
            job.queries.extend(queries);
            self.pool.submit(job.clone());
            dealing.slots.push_back(Slot { job, opening_key, result: None, failures: 0 });
            dealing.next_number += 1;
        }
        if dealing.repeats.as_ref().is_some_and(Repeats::is_spent) {
            plan.exhaust(setup);
        } else if dealing.dealer.is_none() && dealing.is_dry && dealing.slots.is_empty() {
            plan.end_phase(setup);
        }
        Ok(())
    }

    /// The phase in play has used every opening once, and can go on only with `repeat`.
    pub fn has_run_dry(&self, plan: &Plan) -> bool {
        self.dealing.as_ref().is_some_and(|dealing| {
            let is_in_play = plan.phase().is_some_and(|phase| phase.epoch == dealing.epoch);
            is_in_play
                && dealing.dealer.is_some()
                && dealing.is_dry
                && dealing.slots.is_empty()
                && dealing.repeats.is_none()
        })
    }

    pub fn repeat(&mut self, repeats: Repeats) {
        if let Some(dealing) = &mut self.dealing {
            dealing.repeats = Some(repeats);
        }
    }

    /// Waits for the pool, files its results and plays failed jobs again.
    pub fn collect(&mut self, patience: Duration, notes: &mut Vec<Output>) -> Result<Option<Pause>> {
        let is_idle = self.dealing.as_ref().is_none_or(|dealing| dealing.slots.is_empty());
        for event in self.pool.poll(if is_idle { Duration::ZERO } else { patience })? {
            match event {
                PoolEvent::Notice { kind, text } => notes.push(Output::Note { kind, text }),
                PoolEvent::Played { epoch, number, result } => {
                    if let Some(slot) = awaited(&mut self.dealing, epoch, number) {
                        slot.result = Some(result);
                        self.failures_in_a_row = 0;
                    }
                }
                PoolEvent::Failed { epoch, number, kind, cause } => {
                    notes.push(Output::Note { kind, text: format!("job {number} of phase {epoch}: {cause}") });
                    let Some(slot) = awaited(&mut self.dealing, epoch, number) else { continue };
                    slot.failures += 1;
                    self.failures_in_a_row += 1;
                    if slot.failures.max(self.failures_in_a_row) >= FAILURES_TO_PAUSE {
                        return Ok(Some(Pause { job: slot.job.clone(), cause }));
                    }
                    self.pool.submit(slot.job.clone());
                }
            }
        }
        Ok(None)
    }

    /// The next result in order that is no repeat, if it has come and its phase is still in play.
    pub fn next_result(&mut self, plan: &mut Plan) -> Option<(Job, Option<u64>, JobResult)> {
        let dealing =
            self.dealing.as_mut().filter(|dealing| plan.phase().is_some_and(|phase| phase.epoch == dealing.epoch))?;
        loop {
            let result = dealing.slots.front_mut()?.result.take()?;
            let slot = dealing.slots.pop_front()?;
            if let (Some(repeats), JobResult::Pair(pair)) = (&mut dealing.repeats, &result) {
                if repeats.is_spent() || !repeats.admit(&slot.job.opening, pair) {
                    continue;
                }
                if repeats.new_pairs() == 1 {
                    let text =
                        "the distinct openings ran out, so they are played again, and only new games are counted";
                    plan.outbox.push(Output::Note { kind: EventKind::Warning, text: text.into() });
                }
            }
            return Some((slot.job, slot.opening_key, result));
        }
    }
}

/// None for a job of an ended epoch, or one whose result is in already.
fn awaited(dealing: &mut Option<Dealing>, epoch: u64, number: u64) -> Option<&mut Slot> {
    let dealing = dealing.as_mut().filter(|dealing| dealing.epoch == epoch)?;
    let place = number.checked_sub(dealing.slots.front()?.job.number)?;
    dealing.slots.get_mut(usize::try_from(place).ok()?).filter(|slot| slot.result.is_none())
}
