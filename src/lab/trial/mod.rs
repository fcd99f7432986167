//! Trying external engines before a run, so that no night is spent on one that cannot work.

mod budget;
mod game;
mod options;

pub use budget::Need;

use crate::config::{Pace, Scope, Setup, Trial};
use crate::event::EventKind;
use crate::plan::teaching::FIT_TEST_PAIRS;
use crate::player::{Limit, Player};
use anyhow::Result;
use game::TrialGame;

/// Notes in the setup what they showed. What goes wrong is a warning, as the games record and judge faults.
pub fn try_engines(setup: &mut Setup) -> Result<()> {
    if !setup.uses(Scope::Games) || setup.all_players().all(|player| player.as_external().is_none()) {
        return Ok(());
    }
    let mut doubts = Vec::new();
    let pace = try_players(setup, &mut doubts)?;
    let mut trial = Trial { pace, test_pace: pace, live_options: Vec::new(), can_be_fitted: false, doubts };
    if setup.players[0].as_external().is_some() && !setup.parameters.is_empty() {
        options::try_options(setup, &mut trial)?;
    }
    if setup.teacher.is_some() && setup.uses(Scope::Campaigns) {
        lower_test_limit(setup, &mut trial)?;
    }
    setup.trial = Some(trial);
    Ok(())
}

fn limit_of(setup: &Setup, player: &Player) -> Limit {
    player.limit.unwrap_or(setup.settings.limit)
}

/// Each plays a short game against itself. Returns the pace of those who play most of the run.
fn try_players(setup: &Setup, doubts: &mut Vec<String>) -> Result<Pace> {
    let main_players = if setup.uses(Scope::Comparing) { setup.players.len() } else { 1 };
    let mut pace = Pace { limit: limit_of(setup, &setup.players[0]), seconds: 0.0, is_slower: false };
    let mut tried: Vec<(&Player, Pace)> = Vec::new();
    for (index, player) in setup.all_players().enumerate() {
        if index >= main_players && player.as_external().is_none() {
            continue;
        }
        let limit = limit_of(setup, player);
        let same = tried.iter().find(|(other, pace)| other.engine == player.engine && pace.limit == limit);
        let own = match same {
            Some(&(_, pace)) => pace,
            None => {
                let game = TrialGame::play(setup, player, limit)?;
                doubts.extend(game.doubts(setup, player));
                game.pace(setup)
            }
        };
        tried.push((player, own));
        if index < main_players {
            pace.seconds += own.seconds / main_players as f64;
            pace.is_slower |= own.is_slower;
        }
    }
    Ok(pace)
}

/// A fit is made at no limit in particular, so a cheaper one can test it. The run's own is kept if the budget allows.
fn lower_test_limit(setup: &Setup, trial: &mut Trial) -> Result<()> {
    let is_too_dear =
        |pace: &Pace| setup.pairs_in_time(pace).is_some_and(|pairs| pace.is_slower || pairs < FIT_TEST_PAIRS as f64);
    while is_too_dear(&trial.test_pace)
        && let Some(cheaper) = trial.test_pace.limit.cheaper()
    {
        trial.test_pace = TrialGame::play(setup, &setup.players[0], cheaper)?.pace(setup);
    }
    let [own, lower] = [trial.pace.limit, trial.test_pace.limit];
    if lower != own {
        trial.doubts.push(format!(
            "the budget buys too few games at {own}, so a fit is tested at {lower}; only a measurement shows what it gains at {own}"
        ));
    }
    Ok(())
}

/// What a new run says before its first game.
pub fn notes(setup: &Setup, command: &[String], has_cluster: bool) -> Vec<(EventKind, String)> {
    let Some(trial) = &setup.trial else { return Vec::new() };
    let mut notes = Vec::new();
    for doubt in &trial.doubts {
        notes.push((EventKind::Warning, doubt.clone()));
    }
    // No engine made a move.
    if trial.pace.seconds == 0.0 {
        return notes;
    }
    notes.push((EventKind::Budget, budget::what_it_buys(setup, &trial.pace)));
    // The workers of a cluster are not known yet.
    if !has_cluster && let Some(text) = budget::why_hopeless(setup, &trial.test_pace, command) {
        notes.push((EventKind::Warning, text));
    }
    notes
}
