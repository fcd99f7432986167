//! Going on with a run, perhaps with a larger budget.

use super::session::{Ended, Session, take_up};
use super::verify_run;
use crate::arena::Adjudication;
use crate::config::{Budget, MAX_LAG, Scope};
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
    pub budget: Option<Budget>,
    /// A setting to change, as `KEY=VALUE`.
    pub set: Option<String>,
    /// The rule that the user takes the run to have.
    pub adjudicate: Option<Adjudication>,
}

impl ResumeRequest {
    /// The budget asked for, if it differs from the run's.
    fn new_budget(&self, snapshot: &Snapshot) -> Result<Option<Budget>> {
        let meter = &snapshot.plan.meter;
        let Some(budget) = self.budget.filter(|budget| *budget != meter.budget) else { return Ok(None) };
        let setup = &snapshot.header.setup;
        let (flag, done) =
            if budget.max_pairs > 0 { ("--max-pairs", "played") } else { ("--max-positions", "searched") };
        require!(
            budget.max_pairs == 0 || setup.heeds("budget.max_pairs"),
            "{flag} has no effect, as this run plays no games"
        );
        require!(
            budget.max_positions == 0 || setup.heeds("budget.max_positions"),
            "--max-positions is for a grown book"
        );
        require!(
            budget.most_jobs() == 0 || budget.most_jobs() > meter.pairs,
            "{flag} counts the whole run, which has {done} {} {}; give more",
            meter.pairs,
            flag.trim_start_matches("--max-")
        );
        let seconds = snapshot.state.seconds;
        require!(
            budget.time.0.is_zero() || budget.time.0.as_secs_f64() > seconds,
            "--for counts the whole run, which has used {seconds:.0} s; give more"
        );
        Ok(Some(budget))
    }

    fn new_lag(&self, snapshot: &Snapshot) -> Result<Option<u64>> {
        let Some(assignment) = &self.set else { return Ok(None) };
        let setup = &snapshot.header.setup;
        require!(setup.heeds("spsa.lag"), "--set {assignment}: no setting of this run can change");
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
    if snapshot.state.status == Status::Finished && !(budget.is_some() && snapshot.plan.can_grow()) {
        require_whole(&folder, &snapshot)?;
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
fn require_whole(folder: &RunFolder, snapshot: &Snapshot) -> Result<()> {
    if !folder.is_small()? || !snapshot.header.setup.uses(Scope::Games) {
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
