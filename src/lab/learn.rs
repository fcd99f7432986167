//! What a run that learns needs before its first game: its players, and the size of its network.

use super::prepare::{checked_player, start_player, with_opponents};
use crate::config::{Settings, Setup};
use crate::error::{bad, require};
use crate::learn::MOST_WEIGHTS;
use crate::learn::schedule::first_units;
use anyhow::{Context, Result};

/// What a budget in pairs is taken to last. The threads play no part there, so one seed gives one run.
const SECONDS_A_PAIR: f64 = 0.004;

pub fn add_players(setup: &mut Setup) -> Result<()> {
    let settings = &setup.settings;
    require!(
        settings.game.network_shape().is_some(),
        "{} has no built-in players, or gives them no `inputs`, so nothing can learn it",
        settings.game
    );
    let (mut start, _) = start_player(setup)?;
    let settings = &setup.settings;
    require!(start.as_built_in().is_some(), "learning starts from a built-in player, not from {}", start.name);
    // Their weights are trained with the network.
    setup.criteria.iter().try_for_each(|given| start.add_criterion(given)).map_err(|cause| bad!("{cause}"))?;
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
    Ok(())
}

/// About how much work the budget buys.
pub fn thread_seconds(settings: &Settings) -> f64 {
    match settings.budget.max_pairs {
        0 => settings.budget.time.0.as_secs_f64() * settings.threads as f64,
        pairs => pairs as f64 * SECONDS_A_PAIR,
    }
}
