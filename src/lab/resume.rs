//! Going on with a run, perhaps with a larger budget.

use super::session::{Ended, Session, take_up};
use super::verify_run;
use crate::arena::Adjudication;
use crate::config::{Budget, MAX_LAG, RunKind, Scope, Span};
use crate::error::{bad, require};
use crate::event::EventKind;
use crate::plan::Decision;
use crate::run::{Record, Runner};
use crate::store::{RunFolder, Snapshot, Status};
use crate::text::{note, variant_name};
use anyhow::{Result, bail};

#[derive(Default)]
pub struct ResumeRequest {
    /// A new budget, counted from the run's start.
    pub time: Option<Span>,
    pub max_pairs: Option<u64>,
    /// A setting to change, as `KEY=VALUE`.
    pub set: Option<String>,
    /// The rule that the user takes the run to have.
    pub adjudicate: Option<Adjudication>,
}

impl ResumeRequest {
    /// The budget asked for, if it differs from the run's.
    fn new_budget(&self, snapshot: &Snapshot) -> Result<Option<Budget>> {
        let meter = &snapshot.plan.meter;
        let ResumeRequest { time, max_pairs, .. } = self;
        let budget = Budget { max_pairs: max_pairs.unwrap_or(0), time: time.unwrap_or_default(), ..Budget::default() };
        if budget == Budget::default() || budget == meter.budget {
            return Ok(None);
        }
        let seconds = snapshot.state.seconds;
        require!(
            max_pairs.is_none_or(|pairs| pairs > meter.pairs),
            "--max-pairs counts the whole run, which has played {} pairs; give more",
            meter.pairs
        );
        require!(
            time.is_none_or(|time| time.0.as_secs_f64() > seconds),
            "--for counts the whole run, which has used {seconds:.0} s; give more"
        );
        Ok(Some(budget))
    }

    fn new_lag(&self, snapshot: &Snapshot) -> Result<Option<u64>> {
        let Some(assignment) = &self.set else { return Ok(None) };
        let setup = &snapshot.header.setup;
        require!(setup.uses(Scope::Spsa), "--set {assignment}: no setting of this run can change");
        let lag = assignment
            .strip_prefix("spsa.lag=")
            .and_then(|lag| lag.trim().parse().ok())
            .filter(|lag| (1..=MAX_LAG).contains(lag));
        lag.map(Some).ok_or_else(|| bad!("--set {assignment}: a resume can change only spsa.lag, from 1 to {MAX_LAG}"))
    }
}

pub fn resume(folder: RunFolder, request: &ResumeRequest, session: Session) -> Result<Ended> {
    let (_, snapshot) = folder.read()?;
    let rule = snapshot.header.setup.settings.ending.adjudicate;
    require!(
        request.adjudicate.is_none_or(|wanted| wanted == rule),
        "this run ends its games by the rule {}, and a resume cannot change that; start a new run from its champion, or use `{} --adjudicate none`",
        variant_name(&rule),
        folder.command("measure")
    );
    let budget = request.new_budget(&snapshot)?;
    let lag = request.new_lag(&snapshot)?;
    let kind = snapshot.header.setup.kind;
    let can_grow = kind.tunes() || kind == RunKind::Rate || snapshot.plan.open.is_some();
    if snapshot.state.status == Status::Finished && !(budget.is_some() && can_grow) {
        require_whole(&folder)?;
        note!("the run is finished{}", if budget.is_some() { ", and a larger budget cannot add to it" } else { "" });
        // It may have been killed between its last commit and these files.
        drop(folder.tidy());
        drop(folder.read().and_then(|(store, snapshot)| crate::report::write_all(&folder, &store, &snapshot)));
        return Ok(Ended { folder, snapshot, pause: None });
    }
    let signature = session.check_start(&snapshot.header.setup)?;
    let (store, _lock) = folder.write()?;
    session.play(Record::new(store, Some(folder.clone())), folder, move |runner| {
        take_up(runner, signature);
        change(runner, lag, budget);
    })
}

/// Nothing else would look at a finished run's games. Those of a large one take too long to replay.
fn require_whole(folder: &RunFolder) -> Result<()> {
    if !folder.is_small()? {
        return folder.read()?.0.check_integrity();
    }
    match verify_run(folder, None)?.first_faults.first() {
        Some(fault) => bail!("the store of {} is damaged: {fault}. It has been left as it is", folder.path().display()),
        None => Ok(()),
    }
}

fn change(runner: &mut Runner, lag: Option<u64>, budget: Option<Budget>) {
    if let Some(lag) = lag {
        runner.note(EventKind::Setting, format!("spsa.lag is {lag} from the next phase on"));
        runner.decide(Decision::Lag(lag));
    }
    if let Some(budget) = budget {
        runner.state.script.clear();
        if !budget.time.0.is_zero() && !runner.plan.meter.is_timed() {
            runner.decide(Decision::Clock(runner.state.seconds));
        }
        runner.decide(Decision::Budget(budget));
    }
}
