//! `tune`: a campaign whose candidates come from SPSA or the ladder.

mod settings;

pub use settings::{LadderSettings, TuneSettings};

use super::command::config_argument;
use super::{CONFIG, Kind, Request, RunCommand};
use crate::config::{Method, Parameter, Scope, Settings, Setup, Target, preset_text};
use crate::error::{bad, require};
use crate::event::EventKind;
use crate::lab::{Need, add_parameters, named_start, with_opponents};
use crate::plan::teaching::FIT_TEST_PAIRS;
use crate::plan::{Phase, Role, Stop};
use crate::report::tables::{csv, named};
use crate::report::warning::Warning;
use crate::report::{DerivedFile, campaign_answer};
use crate::run::LocalWork;
use crate::stats::Verdict;
use crate::store::{RunFolder, Snapshot, Store};
use crate::teaching;
use crate::text::{inert_cell, row};
use anyhow::Result;
use clap::{Arg, value_parser};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// With fewer, games alone move weights only a small part of the way.
const LEAST_TUNING_PAIRS: u64 = 1000;
const WEIGHTS_FILE: &str = "weights.csv";
/// Weights have stopped gaining once so many checks in a row have adopted less than this together.
const PLATEAU_CHECKS: usize = 3;
const PLATEAU_ELO: f64 = 20.0;

pub struct Tune;

fn presets(request: &mut Request) -> Result<()> {
    request.repeats = request.matches.get_one::<PathBuf>("repeat").cloned();
    match request.text(CONFIG) {
        Some(name) if !Path::new(name).is_file() => refuse_other_things(name),
        None if request.repeats.is_none() => request.layers.preset("quick"),
        _ => Ok(()),
    }
}

/// What people give in place of a config.
fn refuse_other_things(name: &str) -> Result<()> {
    for command in ["kaah", "study", "learn", "discover"] {
        require!(!name.eq_ignore_ascii_case(command), "{command} is a command of its own: pentalab {command}");
    }
    if let Ok(run) = RunFolder::existing(Path::new(name))
        && preset_text(name).is_none()
    {
        return Err(bad!("{name} is a run, not a config; go on with `{}`", run.command("resume")));
    }
    Ok(())
}

impl Kind for Tune {
    fn scopes(&self) -> &'static [Scope] {
        use Scope::*;
        &[Player, Limits, Games, Tests, Spsa, Parameters, OtherPrograms, Campaigns]
    }

    fn commands(&self) -> Vec<RunCommand> {
        let about = "Tune weights or engine options, adopting only what passes a GSPRT";
        let examples = &[
            "tune",
            "tune overnight --for 6h --out results/night",
            "tune --game chess960 --weights uci:stockfish,MultiPV=8 --only MultiPV --nodes 1000",
        ];
        let repeat = Arg::new("repeat").long("repeat").value_name("RUN").value_parser(value_parser!(PathBuf));
        let args = vec![
            config_argument("A TOML file, or a preset such as overnight [default: quick]"),
            repeat.help("Play a run of any kind again exactly, with what it decided by the clock"),
        ];
        vec![RunCommand { args, has_preset: true, presets, ..RunCommand::new("tune", about, examples) }]
    }

    fn prepare(&self, setup: &mut Setup, _players: &[String]) -> Result<()> {
        require!(
            matches!(setup.settings.tune.method, Method::Spsa | Method::Ladder),
            "tune.method: expected spsa or ladder; each other method is a command of its own"
        );
        let (named, profile) = named_start(setup)?;
        let start = add_parameters(setup, &setup.settings.clone(), &named, profile.as_ref())?;
        setup.teacher = teaching::teacher_for(setup, &start)?;
        setup.players = with_opponents(setup, start)?;
        Ok(())
    }

    fn local_work(&self, setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        teaching::local_work(setup, store, snapshot)
    }

    fn need(&self, setup: &Setup) -> Need {
        let fit = Need::new("the test of a fit", FIT_TEST_PAIRS);
        if setup.teacher.is_some() {
            return fit;
        }
        let mut need = Need::new("tuning by games alone", LEAST_TUNING_PAIRS);
        let can_be_fitted = setup.trial.as_ref().is_some_and(|trial| trial.can_be_fitted);
        if can_be_fitted && setup.settings.tune.method == Method::Spsa {
            let game = setup.settings.game;
            let teacher = game.catalogue().strongest().or(game.is_chess().then_some("uci:stockfish"));
            need.cheaper = teacher.map(|teacher| (["--teacher".into(), teacher.into()], fit.pairs));
        }
        need
    }

    fn json(&self, snapshot: &Snapshot) -> Value {
        json!({"teacher": teaching::json(snapshot)})
    }

    fn plays_engines(&self) -> bool {
        true
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        campaign_answer(snapshot, "Tuning")
    }

    fn warnings(&self, snapshot: &Snapshot) -> Vec<Warning> {
        let mut warnings = fitted_to_limits(snapshot);
        if could_discover(&snapshot.header.setup) && has_plateau(snapshot) {
            warnings.push(Warning::Plateau { checks: PLATEAU_CHECKS, elo: PLATEAU_ELO });
        }
        warnings
    }

    fn file_names(&self) -> &'static [&'static str] {
        &[WEIGHTS_FILE]
    }

    fn files(&self, _folder: &RunFolder, _store: &Store, snapshot: &Snapshot) -> Vec<DerivedFile> {
        let mut columns = named("step,run_pairs");
        columns.extend(snapshot.header.setup.tuned_names().map(inert_cell));
        let mut rows = Vec::new();
        for point in &snapshot.path {
            let mut cells = row![point.step, point.pairs];
            cells.extend(point.values.iter().map(|value| value.0.to_string()));
            rows.push(cells);
        }
        vec![DerivedFile::new(WEIGHTS_FILE, csv(columns, rows))]
    }
}

/// SPSA notes by itself that it has reached a limit, and a target's limits cannot be widened.
fn fitted_to_limits(snapshot: &Snapshot) -> Vec<Warning> {
    let setup = &snapshot.header.setup;
    let is_noted = snapshot.event_counts.contains_key(&EventKind::Limit);
    let mut warnings = Vec::new();
    if setup.teacher.is_none() || is_noted || setup.settings.tune.target != Target::None {
        return warnings;
    }
    for Parameter { name, limits: (least, most), .. } in &setup.parameters {
        let Some(value) = snapshot.plan.champion().and_then(|champion| champion.value(name)) else { continue };
        if [*least, *most].contains(&value) && setup.players[0].value(name) != Some(value) {
            warnings.push(Warning::AtLimit { name: name.clone(), value });
        }
    }
    warnings
}

/// The run tunes all of Abalone's weights for the lab's own engine, so more time would go further in `discover`.
fn could_discover(setup: &Setup) -> bool {
    let Settings { game, tune, .. } = &setup.settings;
    let has_plain_terms = setup.players[0].as_built_in().is_some_and(|own| own.evaluation.network().is_none());
    let tunes_all = tune.method == Method::Spsa && tune.only.is_empty() && tune.parameters.is_empty();
    tunes_all && game.catalogue().takes_criteria() && has_plain_terms && tune.target == Target::None
}

fn has_plateau(snapshot: &Snapshot) -> bool {
    let checks: Vec<&Phase> = snapshot.counted(Role::Check).filter(|check| check.stop == Some(Stop::Done)).collect();
    let Some(latest) = checks.last_chunk::<PLATEAU_CHECKS>() else { return false };
    let mut gained = 0.0;
    for check in latest {
        if check.verdict() == Some(Verdict::Accepted) {
            gained += check.elo().elo;
        } else if !check.elo().is_below(PLATEAU_ELO) {
            return false;
        }
    }
    gained < PLATEAU_ELO
}
