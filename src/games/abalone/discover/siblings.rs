//! The positions that a fit looks at, in groups that a search would choose among.
//!
//! What decides a move is how scores differ within such a group. So every column is centred within
//! each group, and no term gains anything by merely telling good positions from bad ones.

use super::Search;
use super::native::{plain_searcher, search_afresh};
use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::abalone::node::Node;
use crate::eval::{Evaluation, POINT, Score};
use crate::games::{AnySearcher, Game, Move, Played, Side, erase};
use crate::search::{Bounds, plies_to_end};
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

pub const GROUP: usize = 8;
const FAVOURITES: usize = 4;
const MOST_CAPTURES: usize = 2;
/// Only the most even positions are kept. Where one side is far ahead, little depends on the choice.
const OPEN_SHARE: f64 = 0.7;

type Leaf = (Node, [f32; 2]);

pub struct Siblings {
    /// `GROUP` for each position, with the side that chooses among them to move.
    pub nodes: Vec<Node>,
    /// The teacher's and the student's, in points.
    pub scores: Vec<[f32; 2]>,
}

/// A player that looks a ply or two ahead.
struct Shallow(Box<dyn AnySearcher>);

impl Shallow {
    fn new(evaluation: &Evaluation) -> Shallow {
        Shallow(plain_searcher(evaluation))
    }

    /// None once the game is over.
    fn search(&mut self, position: &Position, plies: u32) -> Option<(Move, Score)> {
        search_afresh(&mut *self.0, position, &Bounds::to_depth(plies))
    }

    fn best(&mut self, position: &Position) -> Option<(Move, Score)> {
        self.search(position, 1)
    }

    /// None if the search sees the end of the game.
    fn value(&mut self, position: &Position, plies: u32) -> Option<Score> {
        self.search(position, plies).map(|(_, value)| value).filter(|&value| plies_to_end(value).is_none())
    }

    fn appraise(&self, position: &Position, side: Side) -> Score {
        self.0.appraise(&erase::<Abalone>(*position), side)
    }

    /// The position after the best reply, and after any captures that follow it, each with a reply too.
    fn answered(&mut self, position: &Position) -> Option<Position> {
        let mut position = Abalone::play(position, self.best(position)?.0);
        for _ in 0..MOST_CAPTURES {
            let next = Abalone::play(&position, self.best(&position)?.0);
            if Abalone::losses(&next) == Abalone::losses(&position) {
                break;
            }
            position = Abalone::play(&next, self.best(&next)?.0);
        }
        Some(position)
    }

    /// The moves of a position, those that look best first.
    fn ranked(&self, position: &Position) -> Vec<Move> {
        let mut moves = Abalone::legal_moves(position);
        moves.sort_by_cached_key(|&next| -self.appraise(&Abalone::play(position, next), position.turn));
        moves
    }
}

/// What one thread makes groups with.
struct Grouper {
    student: Shallow,
    teacher: Shallow,
    /// A network's score depends much on who is to move, which no criterion knows, and the mean of one
    /// and two plies evens that out. Weighted terms are taken as they are, so that they can be found again exactly.
    looks_ahead: bool,
}

impl Grouper {
    /// The student's and the teacher's favourites, and then others at random.
    fn moves(&self, position: &Position, rng: &mut ChaCha8Rng) -> Vec<Move> {
        let [by_student, by_teacher] = [&self.student, &self.teacher].map(|player| player.ranked(position));
        let favourites = by_student.iter().zip(&by_teacher).flat_map(|(&one, &other)| [one, other]).collect();
        let others: Vec<Move> = by_student.sample(rng, GROUP).copied().collect();
        let mut moves = Vec::new();
        for (choices, most) in [(favourites, FAVOURITES), (others, GROUP)] {
            for next in choices {
                if moves.len() < most && !moves.contains(&next) {
                    moves.push(next);
                }
            }
        }
        moves
    }

    /// A leaf of a search that begins with this move, and its scores. None if the game ends about there.
    fn leaf(&mut self, position: &Position, first: Move) -> Option<Leaf> {
        let answered = self.teacher.answered(&Abalone::play(position, first))?;
        let next = Abalone::play(&answered, self.teacher.best(&answered)?.0);
        let leaf = self.teacher.answered(&next)?;
        let node = Abalone::node(&leaf);
        let one_ply = self.teacher.value(&leaf, 1)?;
        let score = if self.looks_ahead {
            one_ply.midpoint(self.teacher.value(&leaf, 2)?)
        } else {
            self.teacher.appraise(&leaf, leaf.turn)
        };
        let own = self.student.appraise(&leaf, leaf.turn);
        Some((node, [score, own].map(|score| score as f32 / POINT as f32)))
    }

    fn group(&mut self, position: &Position, rng: &mut ChaCha8Rng) -> Option<[Leaf; GROUP]> {
        let leaves = self.moves(position, rng).into_iter().map(|first| self.leaf(position, first));
        leaves.collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

impl Siblings {
    /// The groups come in a random order, so the first ones are a fair sample.
    pub fn of(positions: &[Position], search: &Search) -> Siblings {
        let Search { student, teacher, rng, .. } = search;
        let looks_ahead = teacher.network().is_some();
        let grouper = || Grouper { student: Shallow::new(student), teacher: Shallow::new(teacher), looks_ahead };
        let group = |grouper: &mut Grouper, (index, position): (usize, &Position)| {
            let mut own = rng.clone();
            own.set_stream(1 + index as u64);
            grouper.group(position, &mut own)
        };
        let groups: Vec<Option<_>> = positions.par_iter().enumerate().map_init(grouper, group).collect();
        let mut groups: Vec<[Leaf; GROUP]> = groups.into_iter().flatten().collect();
        let lead = |group: &[Leaf]| group.iter().map(|(_, [score, _])| score).sum::<f32>().abs();
        groups.sort_by(|one, other| lead(one).total_cmp(&lead(other)));
        groups.truncate((groups.len() as f64 * OPEN_SHARE) as usize);
        groups.shuffle(&mut rng.clone());
        let (nodes, scores) = groups.into_iter().flatten().unzip();
        Siblings { nodes, scores }
    }
}
