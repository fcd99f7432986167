//! `learn`: a campaign whose candidates are networks, trained by self-play.

mod settings;

pub use settings::LearnSettings;

use super::command::config_argument;
use super::{Kind, RunCommand};
use crate::config::{Method, Scope, Settings, Setup};
use crate::error::{bad, require};
use crate::lab::{checked_player, start_player, with_opponents};
use crate::learn::MOST_WEIGHTS;
use crate::learn::schedule::first_units;
use crate::report::campaign_answer;
use crate::report::outlook::Trend;
use crate::run::{LocalWork, Training};
use crate::store::{Snapshot, Store};
use anyhow::{Context, Result};

/// What a budget in pairs is taken to last. The threads play no part there, so one seed gives one run.
const SECONDS_A_PAIR: f64 = 0.004;

pub struct Learn;

impl Kind for Learn {
    fn scopes(&self) -> &'static [Scope] {
        use Scope::*;
        &[Player, Limits, Games, Tests, Campaigns, Training]
    }

    fn commands(&self) -> Vec<RunCommand> {
        let about = "Learn a network by self-play, adopting only what passes a GSPRT";
        let examples = &[
            "learn",
            "learn --for 1h --out results/network",
            "learn --weights learned --for 1h",
            "learn --game tablut",
        ];
        vec![RunCommand {
            args: vec![config_argument("A TOML file with settings, laid over the preset learn")],
            has_preset: true,
            presets: |request| request.layers.preset("learn"),
            ..RunCommand::new("learn", about, examples)
        }]
    }

    fn prepare(&self, setup: &mut Setup, _players: &[String]) -> Result<()> {
        add_players(setup)
    }

    fn method(&self) -> Option<Method> {
        Some(Method::Learn)
    }

    fn local_work(&self, setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        Ok(vec![Box::new(Training::open(setup, setup.players[0].evaluation()?, store, snapshot)?)])
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        campaign_answer(snapshot, "Learning")
    }

    /// A first network gains hundreds of Elo, once it has had the time.
    fn outlook_when_unchanged(&self, snapshot: &Snapshot) -> Option<(Trend, &'static str)> {
        let has_network = snapshot.plan.champion()?.network().is_some();
        (!has_network).then_some((Trend::Unknown, "it was too short for a first network to pass its test"))
    }
}

fn add_players(setup: &mut Setup) -> Result<()> {
    let settings = &setup.settings;
    require!(
        settings.game.network_shape().is_some(),
        "{} has no built-in players, or gives them no `inputs` of one to five 64-bit words, so nothing can learn it",
        settings.game
    );
    let (mut start, _) = start_player(setup)?;
    let settings = &setup.settings;
    start.require_built_in()?;
    // Their weights are trained with the network.
    for given in &setup.criteria {
        start.add_criterion(given).map_err(|cause| bad!("{cause}"))?;
    }
    let weights = start.evaluation()?.weights().names().count();
    require!(weights <= MOST_WEIGHTS, "learning takes at most {MOST_WEIGHTS} terms and criteria, not {weights}");
    let least_units = start.network().map_or(0, |network| network.units());
    let units = if settings.learn.units == 0 {
        first_units(thread_seconds(settings)).max(least_units)
    } else {
        settings.learn.units
    };
    require!(
        units >= least_units,
        "learn.units is {units}, and {} has {least_units}; a network can grow, but not shrink",
        start.name
    );
    let style = |name: &String| Ok(checked_player(setup, name).context("learn.styles")?.0);
    setup.styles = settings.learn.styles.iter().map(style).collect::<Result<_>>()?;
    setup.players = with_opponents(setup, start)?;
    setup.settings.learn.units = units;
    setup.adds_shapes = true;
    Ok(())
}

/// About how much work the budget buys.
pub fn thread_seconds(settings: &Settings) -> f64 {
    match settings.budget.max_pairs {
        0 => settings.budget.time.0.as_secs_f64() * settings.threads as f64,
        pairs => pairs as f64 * SECONDS_A_PAIR,
    }
}
