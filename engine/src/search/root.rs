//! Choosing a move: repetitions, iterative deepening and the rule for ties.
//!
//! Each depth costs several times the last, so the shallow ones are nearly free. They supply a move
//! whenever the limit falls, and the order that makes the next depth cheap.

use super::batch::{NodeBatch, pack, unpack};
use super::best::{Best, handicapped};
use super::horizon::CAPTURE_PLIES;
use super::{Algorithm, Bounds, INFINITY, MAX_DEPTH, Past, Searchable, Searcher, is_decisive};
use crate::eval::{POINT, Score};
use crate::moves::{BATCH, Move};

/// How far back a repetition is penalised, in plies.
const MEMORY: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub best: Move,
    pub value: Score,
    /// The last depth that was finished.
    pub depth: u32,
    pub nodes: u64,
}

impl<G: Searchable> Searcher<G> {
    /// The best of the `allowed` moves, or of all if none is given. None if there is no move.
    pub fn choose(&mut self, root: &G::Node, past: Past, allowed: &[Move], bounds: &Bounds) -> Option<Choice> {
        self.begin(root, past, bounds);
        let mut batch = self.expand(root);
        if !allowed.is_empty() {
            for index in (0..batch.len).rev() {
                if !allowed.contains(&batch.moves[index]) {
                    batch.remove(index);
                }
            }
        }
        let drawing = self.weigh_repetitions(&mut batch);
        let searched = (batch.len > 0).then(|| self.deepen(&mut batch, bounds));
        let nodes = self.counter.nodes;
        let choice = match searched {
            Some((best, depth)) if drawing.is_none() || best.value >= 0 => {
                // The handicap steers the choice, and is no part of what the position is worth.
                let value = handicapped(best.value, -self.handicaps[best.index]);
                Some(Choice { best: batch.moves[best.index], value, depth, nodes })
            }
            _ => drawing.map(|best| Choice { best, value: 0, depth: searched.map_or(1, |(_, depth)| depth), nodes }),
        };
        self.spare.push(batch);
        choice
    }

    pub(super) fn begin(&mut self, root: &G::Node, past: Past, bounds: &Bounds) {
        self.counter.start(bounds);
        self.repetitions.follow(past, G::hash(root));
        if self.algorithm == Algorithm::Selective {
            self.measure_spread(root);
        }
    }

    /// Sets the handicaps, takes out the moves that draw, and returns one of those.
    fn weigh_repetitions(&mut self, batch: &mut NodeBatch<G::Node>) -> Option<Move> {
        let mut drawing = None;
        self.handicaps[..batch.len].fill(0);
        for index in (0..batch.len).rev() {
            let key = G::hash(&batch.nodes[index]);
            if !self.repetitions.may_have_stood(key, 1) {
                continue;
            }
            let seen = self.repetitions.lately(key, MEMORY) as Score;
            self.handicaps[index] = self.knobs.repetition * POINT * seen * seen;
            if self.repetitions.is_draw(key, 1) {
                self.handicaps.copy_within(index + 1..batch.len, index);
                drawing = Some(batch.remove(index));
            }
        }
        drawing
    }

    fn deepen(&mut self, batch: &mut NodeBatch<G::Node>, bounds: &Bounds) -> (Best, u32) {
        let goal = bounds.depth.unwrap_or(MAX_DEPTH);
        let is_fixed = self.algorithm == Algorithm::Plain && bounds.nodes.is_none() && !bounds.is_timed;
        if is_fixed && goal == 1 {
            return (self.best_by_one_ply(batch), 1);
        }
        if is_fixed && goal == 2 {
            return (self.best_child::<true>(batch, -INFINITY, INFINITY, 0), 2);
        }
        let mut order = self.order_by_one_ply(batch);
        let mut best = Best { value: batch.estimates[order[0]], index: order[0] };
        let mut finished = 1;
        if self.algorithm == Algorithm::Selective {
            // It wants the static scores back, which settling has replaced.
            self.score(batch, 0, batch.len, 1);
        }
        // Towards a fixed depth, shallower searches only find a good first move.
        for depth in (2..=goal).filter(|depth| !is_fixed || (goal - depth).is_multiple_of(2)) {
            if self.counter.stopped || (is_decisive(best.value) && !is_fixed) {
                break;
            }
            best = match self.algorithm {
                Algorithm::Selective => self.selective_root(batch, &mut order, depth as i32, best),
                Algorithm::Plain => self.plain_root(batch, &mut order, depth as i32, best),
            };
            if !self.counter.stopped {
                finished = depth;
            }
        }
        (best, finished)
    }

    /// The first of `order_by_one_ply`, at half the cost. A capture in reply can only make a move
    /// worse than it looks, so only those that look better than the best so far are settled.
    fn best_by_one_ply(&mut self, batch: &mut NodeBatch<G::Node>) -> Best {
        let count = batch.len;
        self.score(batch, 0, count, 1);
        // Ranks are packed so that the greatest is the best move, and the first among equals.
        let mut best = pack(-INFINITY, 0);
        let mut best_looking = best;
        for index in 0..count {
            let leaf = batch.leaves[index];
            let rank = pack(handicapped(-leaf.score(), self.handicaps[index]), BATCH - index);
            batch.ranks[index] = rank;
            best_looking = best_looking.max(rank);
            best = best.max(if leaf.is_unsettled() { Score::MIN } else { rank });
        }
        let mut open = self.batch();
        for round in [best_looking..=best_looking, Score::MIN..=best_looking - 1] {
            if best == best_looking {
                break;
            }
            open.len = 0;
            for index in (0..count).filter(|&index| batch.ranks[index] > best && round.contains(&batch.ranks[index])) {
                open.leaves[open.len] = batch.leaves[index];
                open.push(batch.nodes[index].clone(), index);
            }
            self.settle(&mut open, -INFINITY, 1 - unpack(best).0, 1, CAPTURE_PLIES);
            for (leaf, &index) in open.leaves[..open.len].iter().zip(&open.origins) {
                let index = usize::from(index);
                best = best.max(pack(handicapped(-leaf.score(), self.handicaps[index]), BATCH - index));
            }
        }
        self.spare.push(open);
        let (value, place) = unpack(best);
        Best { value, index: BATCH - place }
    }

    /// The moves, best first. Their values are left in the batch.
    pub(super) fn order_by_one_ply(&mut self, batch: &mut NodeBatch<G::Node>) -> Vec<usize> {
        self.score_and_settle(batch, -INFINITY, INFINITY, 1);
        for index in 0..batch.len {
            batch.estimates[index] = handicapped(-batch.leaves[index].score(), self.handicaps[index]);
        }
        let mut order: Vec<usize> = (0..batch.len).collect();
        order.sort_unstable_by_key(|&index| (-batch.estimates[index], index));
        order
    }

    /// The best move at `depth`, or `last` if the search stops before it knows better.
    fn plain_root(&mut self, batch: &mut NodeBatch<G::Node>, order: &mut [usize], depth: i32, last: Best) -> Best {
        if depth == 2 {
            let found = self.best_child::<true>(batch, -INFINITY, INFINITY, 0);
            return if self.counter.stopped { last } else { found };
        }
        last.put_first(order);
        let mut best = Best::NONE;
        for &index in &*order {
            let threshold = best.threshold(index, self.handicaps[index]);
            let value = -self.plain(&batch.nodes[index], depth - 1, -INFINITY, -threshold, 1);
            if self.counter.stopped {
                break;
            }
            if value > threshold {
                best = Best { value: handicapped(value, self.handicaps[index]), index };
            }
        }
        if best.value > -INFINITY { best } else { last }
    }
}
