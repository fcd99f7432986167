//! Keeps a pool fed with a plan's jobs, and hands the results back in job order.

use crate::arena::{Dealer, Job, PairResult};
use crate::config::Setup;
use crate::event::EventKind;
use crate::plan::{Output, Phase, Plan};
use crate::pool::{Pool, PoolEvent};
use anyhow::Result;
use std::collections::VecDeque;
use std::time::Duration;

const FAILURES_TO_PAUSE: u32 = 3;

/// A job that the plan has not taken yet.
struct Slot {
    job: Job,
    opening_key: Option<u64>,
    result: Option<PairResult>,
    failures: u32,
}

/// The dealing of one epoch.
struct Dealing {
    epoch: u64,
    dealer: Dealer,
    /// The reorder buffer, oldest first.
    slots: VecDeque<Slot>,
    next_number: u64,
    is_dry: bool,
    /// Timed games differ each time, so their openings may come round again.
    may_repeat: bool,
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
        dealer_for: impl Fn(&Phase) -> Result<Dealer>,
    ) -> Result<()> {
        let Some(phase) = plan.phase() else { return Ok(()) };
        let taken = phase.pairs();
        let dealing = match self.dealing.take().filter(|dealing| dealing.epoch == phase.epoch) {
            Some(dealing) => self.dealing.insert(dealing),
            None => {
                self.pool.cancel();
                let dealer = dealer_for(phase)?;
                let may_repeat = phase.matchup.is_timed();
                self.dealing.insert(Dealing {
                    epoch: phase.epoch,
                    dealer,
                    slots: VecDeque::new(),
                    next_number: taken,
                    is_dry: false,
                    may_repeat,
                })
            }
        };
        let horizon = plan.horizon().min(taken + self.pool.appetite());
        while dealing.next_number < horizon && !dealing.is_dry {
            let Some((opening, opening_key)) = dealing.dealer.deal(dealing.next_number) else {
                dealing.is_dry = !std::mem::take(&mut dealing.may_repeat);
                if !dealing.is_dry {
                    dealing.dealer.allow_repeats();
                    let text = format!(
                        "the distinct openings ran out after {} pairs; these timed games now repeat them",
                        dealing.next_number
                    );
                    plan.outbox.push(Output::Note { kind: EventKind::Warning, text });
                }
                continue;
            };
            let Some(job) = plan.job(setup, dealing.next_number, opening) else { break };
            self.pool.submit(job.clone());
            dealing.slots.push_back(Slot { job, opening_key, result: None, failures: 0 });
            dealing.next_number += 1;
        }
        if dealing.is_dry && dealing.slots.is_empty() {
            plan.exhaust(setup);
        }
        Ok(())
    }

    /// Waits for the pool, files its results and plays failed jobs again.
    pub fn collect(&mut self, patience: Duration, notes: &mut Vec<Output>) -> Result<Option<Pause>> {
        let is_idle = self.dealing.as_ref().is_none_or(|dealing| dealing.slots.is_empty());
        for event in self.pool.poll(if is_idle { Duration::ZERO } else { patience })? {
            match event {
                PoolEvent::Notice { kind, text } => notes.push(Output::Note { kind, text }),
                PoolEvent::Played { epoch, number, result } => {
                    if let Some(slot) = awaited(&mut self.dealing, epoch, number) {
                        slot.result = Some(*result);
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

    /// The next result in order, if it has come and its phase is still in play.
    pub fn next_result(&mut self, plan: &Plan) -> Option<(Job, Option<u64>, PairResult)> {
        let dealing =
            self.dealing.as_mut().filter(|dealing| plan.phase().is_some_and(|phase| phase.epoch == dealing.epoch))?;
        let result = dealing.slots.front_mut()?.result.take()?;
        dealing.slots.pop_front().map(|slot| (slot.job, slot.opening_key, result))
    }
}

/// None for a job of an ended epoch, or one whose result is in already.
fn awaited(dealing: &mut Option<Dealing>, epoch: u64, number: u64) -> Option<&mut Slot> {
    let dealing = dealing.as_mut().filter(|dealing| dealing.epoch == epoch)?;
    let place = number.checked_sub(dealing.slots.front()?.job.number)?;
    dealing.slots.get_mut(usize::try_from(place).ok()?).filter(|slot| slot.result.is_none())
}
