//! A part of one game, in which a player shows its pace, and whether it keeps to positions and limits.

use crate::arena::{Effort, Seat, mover, real_games};
use crate::config::{Pace, SURVEY_EPOCH, Setup};
use crate::eval::Score;
use crate::games::{Ending, FULL_GAME_REPETITION, History};
use crate::player::{Clocks, Fault, Heartbeat, Limit, Mover, Player};
use crate::system::Moment;
use anyhow::{Context, Result};
use crossbeam_channel::RecvTimeoutError;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const MOST_PLIES: u64 = 40;
/// Under a clock or a move time the pace is known, so a few moves are enough.
const MOST_TIMED_PLIES: u64 = 8;
/// No move is begun after the first of these, and a search is given up at the second.
const USUAL_TIME: Duration = Duration::from_secs(3);
const LONGEST_TIME: Duration = Duration::from_secs(9);
/// So many equal scores in a row say that they mean nothing.
const TELLING_SCORES: usize = 6;
/// Of a game's plies, those before the trial's.
const EARLY_SHARE: f64 = 0.15;
const SAMPLE_GAMES: u64 = 8;
/// Two players take so much longer than one against itself, which soon repeats.
const UNLIKE_PLAYERS: f64 = 1.5;
/// For a game that has no built-in player to show its length.
const USUAL_PLIES: f64 = 130.0;

pub struct TrialGame {
    limit: Limit,
    effort: Effort,
    scores: Vec<Option<Score>>,
    fault: Option<Fault>,
    is_from_usual_start: bool,
}

/// One of the openings that the run could deal.
pub fn opening(setup: &Setup, number: u64) -> Result<History> {
    let dealt = setup.dealer(SURVEY_EPOCH)?.deal(number);
    dealt.and_then(|(opening, _)| opening.replay(setup.settings.game)).context("no opening is playable")
}

/// Does `work`, which is cancelled if it takes longer.
pub fn within<T>(time: Duration, work: impl FnOnce(&Heartbeat) -> T) -> T {
    let heartbeat = Heartbeat::default();
    let (is_working, has_ended) = crossbeam_channel::bounded::<()>(0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            if has_ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                heartbeat.cancel.store(true, Relaxed);
            }
        });
        let result = work(&heartbeat);
        drop(is_working);
        result
    })
}

/// An opening and, where a built-in player can go on from it, some more moves. Later positions take longer to search.
fn middle_game(setup: &Setup) -> Result<History> {
    let mut game = opening(setup, 0)?;
    let own = Player::built_in("sample", setup.settings.game.catalogue().default_evaluation());
    let mut seat = Seat::default();
    let Ok(mut mover) = mover(&setup.matchup(own.clone(), own.clone()), &mut seat, &own, Limit::to_depth(2)) else {
        return Ok(game);
    };
    for _ in 0..(EARLY_SHARE * plies_a_game(setup)) as usize {
        let Ok(reply) = mover.search(&game, &Heartbeat::default()) else { break };
        let mut next = game.clone();
        next.play(reply.best);
        if next.result().is_some() || next.occurrences() > 1 {
            break;
        }
        game = next;
    }
    Ok(game)
}

fn is_only_timed(limit: Limit) -> bool {
    limit.depth == 0 && limit.nodes == 0
}

fn plies_a_game(setup: &Setup) -> f64 {
    let game = setup.settings.game;
    let mut plies = USUAL_PLIES;
    if game.has_built_in_players() {
        let sample = real_games(game, &game.catalogue().default_evaluation(), 0..SAMPLE_GAMES);
        plies = UNLIKE_PLAYERS * sample.iter().map(Vec::len).sum::<usize>() as f64 / SAMPLE_GAMES as f64;
    }
    plies.min(setup.settings.ending.plies.into()).max(1.0)
}

impl TrialGame {
    pub fn play(setup: &Setup, player: &Player, limit: Limit) -> Result<TrialGame> {
        let game = middle_game(setup)?;
        let is_from_usual_start = game.start.text() == setup.settings.game.start().text();
        let mut trial =
            TrialGame { limit, effort: Effort::default(), scores: Vec::new(), fault: None, is_from_usual_start };
        let mut quick = limit;
        while is_only_timed(limit)
            && let Some(cheaper) = quick.cheaper()
        {
            quick = cheaper;
        }
        let matchup = setup.matchup(player.clone(), player.clone());
        let mut seat = Seat::default();
        let played = mover(&matchup, &mut seat, player, quick).and_then(|mut mover| {
            // It may load for long, which is no part of its pace.
            mover.new_game(&Heartbeat::default())?;
            within(LONGEST_TIME, |heartbeat| trial.play_moves(&mut *mover, game, quick, heartbeat))
        });
        trial.fault = played.err();
        Ok(trial)
    }

    fn play_moves(
        &mut self,
        mover: &mut dyn Mover,
        mut game: History,
        limit: Limit,
        heartbeat: &Heartbeat,
    ) -> Result<(), Fault> {
        let clocks = Clocks::new([limit.tc; 2], Duration::ZERO);
        let most_plies = if is_only_timed(limit) { MOST_TIMED_PLIES } else { MOST_PLIES };
        let began = Moment::now();
        while self.effort.moves < most_plies && began.elapsed() < USUAL_TIME {
            if game.result().is_some() || game.occurrences() >= FULL_GAME_REPETITION {
                break;
            }
            let asked_at = Moment::now();
            let reply = mover.think(&game, &clocks, heartbeat)?;
            self.effort.add(&Effort::of(&reply, asked_at.elapsed()));
            self.scores.push(reply.score);
            game.play(reply.best);
        }
        Ok(())
    }

    pub fn pace(&self, setup: &Setup) -> Pace {
        let Limit { movetime, tc, .. } = self.limit;
        let plies = plies_a_game(setup);
        let is_given_up = matches!(self.fault, Some(Fault::Cancelled));
        let seconds_a_move = if !is_only_timed(self.limit) {
            let spent = if is_given_up { LONGEST_TIME } else { Duration::from_micros(self.effort.microseconds) };
            spent.as_secs_f64() / (self.effort.moves + u64::from(is_given_up)).max(1) as f64
        } else if movetime > 0 {
            f64::from(movetime) / 1000.0
        } else {
            let moves = if tc.moves > 0 { tc.moves.into() } else { plies / 2.0 };
            tc.base.as_secs_f64() / moves + tc.increment.as_secs_f64()
        };
        Pace { limit: self.limit, seconds: 2.0 * plies * seconds_a_move, is_slower: is_given_up }
    }

    pub fn doubts(&self, setup: &Setup, player: &Player) -> Vec<String> {
        let name = &player.name;
        let mut doubts = Vec::new();
        if player.as_external().is_none() {
            return doubts;
        }
        match &self.fault {
            None | Some(Fault::Cancelled) => {}
            Some(fault @ Fault::Forfeit(Ending::Illegal, _)) if !self.is_from_usual_start => doubts.push(format!(
                "{name} may ignore `position fen`, which only the layout {} does not need: in a trial game it {fault}",
                setup.settings.game.info().layouts[0]
            )),
            Some(fault) => doubts.push(format!("{name} failed in a trial game: {fault}")),
        }
        if let Some(overrun) = self.effort.means().and_then(|means| means.overrun(self.limit)) {
            doubts.push(format!("in a trial game at {}, {name} {overrun}", self.limit));
        }
        if self.scores.len() >= TELLING_SCORES && self.scores.iter().all(|score| *score == self.scores[0]) {
            let scores = if self.scores[0].is_none() { "no scores" } else { "no scores that differ" };
            doubts.push(format!("in a trial game, {name} gave {scores}; without them, its games cannot end early"));
        }
        doubts
    }
}
