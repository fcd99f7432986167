//! A job that has an engine and its teacher score the same positions. They come in *families*: some of the
//! positions that one move leads to, among which a search would choose.

use super::{Job, Seat, Stream, mover, stream};
use crate::eval::{POINT, Score};
use crate::games::{History, Move, Side};
use crate::player::{Fault, Heartbeat, Mover, Player, Reply};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

pub const FAMILY_SIZE: usize = 6;
const LEAST_FAMILY: usize = 3;
const MOST_TRIED_MOVES: usize = 16;
/// More of one game's positions would be too alike.
pub const FAMILIES_A_GAME: usize = 16;
/// Of the moves of the games that the positions come from.
const RANDOM_SHARE: f64 = 0.05;
const MOST_PLIES: usize = 160;
/// In logits. Beyond it a game is decided, and scores mean little.
const OPEN_GAME: f64 = 2.0;

/// Scores are in points, for the side to move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sibling {
    pub teacher: f32,
    pub engine: f32,
    /// For each tuned option, what one more unit of it adds to the engine's score.
    pub terms: Vec<f32>,
}

pub type Family = Vec<Sibling>;

/// A position with the teacher's score.
type Labelled = (History, f32);

struct Lesson<'a> {
    job: &'a Job,
    heartbeat: &'a Heartbeat,
    rng: ChaCha8Rng,
}

fn points(score: Score) -> f32 {
    score as f32 / POINT as f32
}

/// The job's first player is the engine, and the second its teacher. Its probe has a changed value for each option.
pub fn score(
    seats: &mut [Seat; 2],
    job: &Job,
    seed: u64,
    most: usize,
    heartbeat: &Heartbeat,
) -> Result<Vec<Family>, Fault> {
    let mut lesson = Lesson { job, heartbeat, rng: stream(seed, job.epoch, job.number, Stream::Exploration) };
    let [engine_seat, teacher_seat] = seats;
    let [engine, teacher] = &job.matchup.players;
    let mut teacher = lesson.seated(teacher_seat, teacher)?;
    let mut families = Vec::new();
    for taken in (0..most).step_by(FAMILIES_A_GAME) {
        let parents = lesson.play(&mut *teacher, &mut *lesson.seated(engine_seat, engine)?)?;
        for parent in parents.sample(&mut lesson.rng, FAMILIES_A_GAME.min(most - taken)).collect::<Vec<_>>() {
            let children = lesson.children(&mut *teacher, parent)?;
            if children.len() >= LEAST_FAMILY {
                families.push(children);
            }
        }
    }

    let positions: Vec<&History> = families.iter().flatten().map(|(position, _)| position).collect();
    let usual = lesson.engine_scores(engine_seat, engine, &positions)?;
    let mut terms = vec![Vec::new(); positions.len()];
    for (name, &value) in job.matchup.tuned.iter().zip(&job.probe) {
        let mut changed = engine.clone();
        changed.set_value(name, value.into());
        let step = value - engine.value(name).unwrap_or_default() as f32;
        for (index, score) in lesson.engine_scores(engine_seat, &changed, &positions)?.into_iter().enumerate() {
            terms[index].push(score.zip(usual[index]).map(|(score, usual)| (score - usual) / step));
        }
    }
    Ok(gather(&families, usual, terms))
}

/// A position is left out if the engine once gave it no score.
fn gather(families: &[Vec<Labelled>], usual: Vec<Option<f32>>, terms: Vec<Vec<Option<f32>>>) -> Vec<Family> {
    let mut scored = usual.into_iter().zip(terms);
    let mut gathered = Vec::new();
    for children in families {
        let mut family = Vec::new();
        for (&(_, teacher), (engine, terms)) in children.iter().zip(&mut scored) {
            if let (Some(engine), Some(terms)) = (engine, terms.into_iter().collect()) {
                family.push(Sibling { teacher, engine, terms });
            }
        }
        if family.len() >= LEAST_FAMILY {
            gathered.push(family);
        }
    }
    gathered
}

pub fn are_sane(job: &Job, families: &[Family], most: usize) -> bool {
    let is_number = |number: &f32| number.abs() < 1e12;
    let is_sane = |sibling: &Sibling| {
        sibling.terms.len() == job.probe.len()
            && [sibling.teacher, sibling.engine].iter().chain(&sibling.terms).all(is_number)
    };
    let is_whole = |family: &Family| (LEAST_FAMILY..=FAMILY_SIZE).contains(&family.len()) && family.iter().all(is_sane);
    families.len() <= most && families.iter().all(is_whole)
}

impl Lesson<'_> {
    fn seated<'a>(&self, seat: &'a mut Seat, player: &'a Player) -> Result<Box<dyn Mover + 'a>, Fault> {
        let matchup = &self.job.matchup;
        let mut mover = mover(matchup, seat, player, player.limit.unwrap_or(matchup.limit))?;
        mover.new_game(self.heartbeat)?;
        Ok(mover)
    }

    /// The best of some moves by the engine's static score, if it gives one. A search takes a slow engine far longer.
    fn engines_move(&mut self, engine: &mut dyn Mover, game: &History) -> Result<Move, Fault> {
        let mut best: Option<(Score, Move)> = None;
        for &next in game.legal_moves().sample(&mut self.rng, MOST_TRIED_MOVES) {
            let mut child = game.clone();
            child.play(next);
            let Some(score) = engine.appraise(&child, game.turn(), self.heartbeat) else { break };
            if best.is_none_or(|(most, _)| score > most) {
                best = Some((score, next));
            }
        }
        match best {
            Some((_, next)) => Ok(next),
            None => Ok(engine.search(game, self.heartbeat)?.best),
        }
    }

    /// None if the teacher gives none, or takes the game for decided.
    fn open_score(&self, reply: &Reply) -> Option<f32> {
        let bound = OPEN_GAME * self.job.matchup.game.info().points_per_logit;
        reply.score.map(points).filter(|&score| f64::from(score.abs()) < bound)
    }

    /// The open positions of one game. In half of the games the engine has a side, so that its own errors are met.
    fn play(&mut self, teacher: &mut dyn Mover, engine: &mut dyn Mover) -> Result<Vec<History>, Fault> {
        let mut game =
            self.job.opening.replay(self.job.matchup.game).ok_or(Fault::Broken("an illegal opening".into()))?;
        let engine_side = Side::BOTH.get(self.rng.random_range(0..4)).copied();
        let mut parents = Vec::new();
        while game.result().is_none() && parents.len() < MOST_PLIES {
            let reply = teacher.search(&game, self.heartbeat)?;
            if self.open_score(&reply).is_none() {
                break;
            }
            parents.push(game.clone());
            let random = game.legal_moves().choose(&mut self.rng).copied();
            let next = match random {
                Some(random) if self.rng.random::<f64>() < RANDOM_SHARE => random,
                _ if engine_side == Some(game.turn()) => self.engines_move(engine, &game)?,
                _ => reply.best,
            };
            game.play(next);
        }
        Ok(parents)
    }

    /// Those after random moves, and not the best ones: most of what a search must refuse is plainly bad.
    /// A position with a capture pending is left out, as its score is about tactics.
    fn children(&mut self, teacher: &mut dyn Mover, parent: &History) -> Result<Vec<Labelled>, Fault> {
        let mut moves: Vec<Move> = parent.legal_moves();
        moves.shuffle(&mut self.rng);
        let mut children = Vec::new();
        for next in moves.into_iter().take(MOST_TRIED_MOVES) {
            let mut child = parent.clone();
            child.play(next);
            if child.result().is_some() {
                continue;
            }
            let reply = teacher.search(&child, self.heartbeat)?;
            let is_quiet = child.position.play(reply.best).losses() == child.position.losses();
            if is_quiet && let Some(score) = self.open_score(&reply) {
                children.push((child, score));
            }
            if children.len() == FAMILY_SIZE {
                break;
            }
        }
        Ok(children)
    }

    fn engine_scores(
        &self,
        seat: &mut Seat,
        engine: &Player,
        positions: &[&History],
    ) -> Result<Vec<Option<f32>>, Fault> {
        let mut mover = self.seated(seat, engine)?;
        let mut scores = Vec::new();
        for position in positions {
            scores.push(mover.quick_score(position, self.heartbeat)?.map(points));
        }
        Ok(scores)
    }
}
