//! What a discovery needs before its first game: its players, its teacher, and how many rounds it has.

use super::learn::thread_seconds;
use super::prepare::{checked_player, start_player, with_opponents};
use crate::config::Setup;
use crate::error::{bad, require};
use crate::learn::schedule::first_units;
use crate::plan::{ROUND_GROWTH, TEACHING_SHARE};
use crate::player::Player;
use anyhow::{Context, Result};

/// A budget of this many thread-seconds is one round, and there is one more each time that it has grown as rounds do.
const ROUND_SECONDS: f64 = 1500.0;
const MOST_ROUNDS: f64 = 6.0;

pub fn add_players(setup: &mut Setup) -> Result<()> {
    let settings = &setup.settings;
    let game = settings.game;
    require!(game.catalogue().takes_criteria(), "the language of criteria is for abalone, not for {game}");
    require!(settings.needs_survey(), "a discovery tunes by the adaptive schedule; leave out spsa.schedule");
    let start = start(setup)?;
    let teacher = Some(&setup.settings.discover.teacher).filter(|name| !name.is_empty());
    setup.teacher = teacher.map(|name| teacher_named(setup, name).context("the teacher")).transpose()?;
    setup.players = with_opponents(setup, start)?;

    let seconds = thread_seconds(&setup.settings);
    if setup.settings.learn.units == 0 {
        setup.settings.learn.units = first_units(TEACHING_SHARE * seconds);
    }
    if setup.settings.discover.rounds == 0 {
        let rounds = 1.0 + libm::log(seconds / ROUND_SECONDS) / libm::log(ROUND_GROWTH);
        setup.settings.discover.rounds = rounds.clamp(1.0, MOST_ROUNDS) as u64;
    }
    Ok(())
}

/// Its scores are imitated, at a depth that the run chooses.
fn teacher_named(setup: &Setup, name: &str) -> Result<Player> {
    let (teacher, _) = checked_player(setup, name)?;
    teacher.require_bare("a discovery imitates only an evaluation. It")?;
    Ok(teacher.trimmed())
}

fn start(setup: &mut Setup) -> Result<Player> {
    let start = start_player(setup)?.0.trimmed();
    require!(start.as_built_in().is_some(), "a discovery needs a built-in player, not {}", start.name);
    require!(
        start.network().is_none(),
        "{} has a network, which nobody can read; give it as --teacher, and start from weights",
        start.name
    );
    // Only to refuse two criteria of one name.
    for given in &setup.criteria {
        start.clone().add_criterion(given).map_err(|cause| bad!("{cause}"))?;
    }
    Ok(start)
}
