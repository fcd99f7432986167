//! The commands that play on in an existing run.

use super::Printer;
use super::flags::{BudgetFlags, ClusterFlags, positive};
use super::start::{conclude, play, print_summary};
use crate::arena::Adjudication;
use crate::config::{Budget, Layers, MAX_LAG, RunKind};
use crate::error::{bad, require};
use crate::plan::{Decision, Role};
use crate::player::Roster;
use crate::report::{describe, summary_json};
use crate::run::{Runner, full_signature, stop_flag};
use crate::store::{Header, RunFolder, Snapshot, Status, Store};
use crate::text::{note, variant_name};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Resume {
    run: PathBuf,
    /// The one setting that may change: spsa.lag=N, from the next phase on
    #[arg(long, value_name = "KEY=VALUE")]
    set: Option<String>,
    /// A run keeps its rule, so this only confirms it
    #[arg(long, value_enum, ignore_case = true, value_name = "RULE")]
    adjudicate: Option<Adjudication>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    place: ClusterFlags,
}

#[derive(Args)]
pub struct Measure {
    run: PathBuf,
    /// Pairs against each opponent [default: the run's measure.pairs]
    #[arg(long, value_name = "N", value_parser = positive())]
    pairs: Option<u64>,
    /// An opponent; may be repeated [default: the run's own]
    #[arg(long, value_name = "PLAYER")]
    against: Vec<String>,
    /// How games end; all but classic play them to the end [default: the run's rule]
    #[arg(long, value_enum, ignore_case = true, value_name = "RULE")]
    adjudicate: Option<Adjudication>,
    #[command(flatten)]
    place: ClusterFlags,
}

/// Keeps all that is stored, and starts the open test afresh, if the engine is not the run's.
fn check_signature(runner: &mut Runner) {
    let signature = full_signature(&runner.setup);
    let old = std::mem::replace(&mut runner.state.signature, signature.clone());
    if old != signature {
        runner.note("warning", format!("the engine signature changed from {old} to {signature}; all stored games are kept, and the open test or match started afresh"));
        runner.decide(Decision::Restart);
    }
}

impl Resume {
    /// The budget that the flags give, if it differs from the run's.
    fn new_budget(&self, snapshot: &Snapshot) -> Result<Option<Budget>> {
        let (meter, BudgetFlags { time, max_pairs }) = (&snapshot.plan.meter, &self.budget);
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
        require!(
            setup.kind.uses("spsa.lag", setup.settings.tune.method),
            "--set {assignment}: no setting of this run can change"
        );
        let lag = assignment
            .strip_prefix("spsa.lag=")
            .and_then(|lag| lag.trim().parse().ok())
            .filter(|lag| (1..=MAX_LAG).contains(lag));
        lag.map(Some).ok_or_else(|| bad!("--set {assignment}: a resume can change only spsa.lag, from 1 to {MAX_LAG}"))
    }

    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let (stop, folder) = (stop_flag()?, RunFolder::existing(&self.run)?);
        let (_, snapshot) = folder.read()?;
        let rule = snapshot.header.setup.settings.ending.adjudicate;
        require!(
            self.adjudicate.is_none_or(|wanted| wanted == rule),
            "this run ends its games by the rule {}, and a resume cannot change that; start a new run from its champion, or use `{} --adjudicate none`",
            variant_name(&rule),
            folder.command("measure")
        );
        let (budget, lag) = (self.new_budget(&snapshot)?, self.new_lag(&snapshot)?);
        self.place.access()?;
        let can_grow = snapshot.header.setup.kind == RunKind::Tune || snapshot.plan.open_phases().next().is_some();
        if snapshot.state.status == Status::Finished && !(budget.is_some() && can_grow) {
            note!(
                "the run is finished{}",
                if budget.is_some() { ", and a larger budget cannot add to it" } else { "" }
            );
            // It may have been killed between its last commit and these files.
            drop(folder.read().and_then(|(store, snapshot)| crate::report::write_all(&folder, &store, &snapshot)));
            return print_summary(printer, &folder, &snapshot);
        }
        let (store, _lock) = folder.write()?;
        let mut runner = Runner::open(store, Some(folder.clone()))?;
        check_signature(&mut runner);
        if let Some(lag) = lag {
            runner.note("setting", format!("spsa.lag is {lag} from the next phase on"));
            runner.decide(Decision::Lag(lag));
        }
        if let Some(budget) = budget {
            runner.state.script.clear();
            if !budget.time.0.is_zero() && !runner.plan.meter.is_timed() {
                runner.decide(Decision::Clock(runner.state.seconds));
            }
            runner.decide(Decision::Budget(budget));
        }
        let ended = play(runner, &folder, &self.place, &stop, false)?;
        conclude(printer, &folder, ended)
    }
}

impl Measure {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let (stop, folder) = (stop_flag()?, RunFolder::existing(&self.run)?);
        let (reader, before) = folder.read()?;
        let setup = crate::config::Setup { openings: reader.openings()?.into(), ..before.header.setup.clone() };
        drop(reader);
        require!(
            setup.kind == RunKind::Tune,
            "{} is not a tuning run, so it has no champion to measure",
            self.run.display()
        );
        self.place.access()?;
        let roster =
            Roster { game: setup.settings.game, engines: &setup.settings.engines, champion_of: RunFolder::champion_of };
        // A file or a run may have changed since its name was last used here.
        let mut known: Vec<_> = before.counted(Role::Measure).map(|phase| phase.matchup.players[1].clone()).collect();
        known.extend(setup.players.iter().cloned());
        let named = self.against.iter().map(|name| Ok(setup.checked_player(name, &roster)?.0.apart_from(&known)));
        let named: Vec<_> = named.collect::<Result<_>>()?;
        let mut ending = setup.settings.ending;
        if let Some(rule) = self.adjudicate.filter(|&rule| (rule == Adjudication::Classic) != ending.is_classic()) {
            let mut layers = Layers::default();
            layers.flag("game", setup.settings.game.to_string());
            layers.flag("ending.adjudicate", variant_name(&rule));
            ending = layers.resolve(RunKind::Match)?.ending;
        }
        let opponents = if named.is_empty() { setup.players[1..].to_vec() } else { named };

        let is_live = folder.is_live();
        let (mut runner, _lock) = if is_live {
            note!("the run is live: measuring a snapshot of its champion, which is shown but not stored");
            let header = Header { id: format!("{:016x}", rand::random::<u64>()), setup, ..before.header.clone() };
            (Runner::open(Store::create(None, &header, &before.plan.detached(), &before.state)?, None)?, None)
        } else {
            let (store, lock) = folder.write()?;
            (Runner::open(store, Some(folder.clone()))?, Some(lock))
        };
        check_signature(&mut runner);
        let epochs = runner.plan.request_measurements(
            &runner.setup,
            &opponents,
            self.pairs.unwrap_or(runner.setup.settings.measure.pairs),
            ending,
        );
        let (after, pause) = play(runner, &folder, &self.place, &stop, true)?;
        if let Some(cause) = pause.or(after.plan.has_requests().then(|| "it was interrupted".into())) {
            anyhow::bail!("the measurement did not end: {cause}");
        }
        let measured: Vec<_> = after.phases.iter().filter(|phase| epochs.contains(&phase.epoch)).collect();
        let mut json = summary_json(&folder, if is_live { &before } else { &after });
        json["measured"] = measured.iter().map(|phase| crate::report::listed_json(phase)).collect();
        printer.print(
            measured.iter().map(|phase| crate::text::one_line(&describe(phase)) + "\n").collect::<String>(),
            json,
        )
    }
}
