//! The last ply before the horizon. Values are exact inside the window, and bounds outside.

use super::batch::{NodeBatch, pack, unpack};
use super::best::Best;
use super::horizon::CAPTURE_PLIES;
use super::picks::Picks;
use super::{INFINITY, Searchable, Searcher, end_value, loss_at};
use crate::eval::{Leaf, Score};
use crate::moves::SLACK;
use std::ops::Range;

/// Children are made and scored this many at a time, so that a refutation saves the rest.
const SLICE: usize = 16;

/// How many unsettled children are settled ahead of the rest.
const SCOUTS: usize = 4;

/// Added to a packed score, so that an unsettled child is never the least.
const OUT_OF_THE_RUNNING: Score = 1 << 60;

impl<G: Searchable> Searcher<G> {
    pub(super) fn one_ply_after_killer(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        self.refutation_by_killer(node, beta, ply).unwrap_or_else(|| self.one_ply(node, alpha, beta, ply))
    }

    /// A value of at least `beta`, if the killer has one.
    #[inline]
    pub(super) fn refutation_by_killer(&mut self, node: &G::Node, beta: Score, ply: usize) -> Option<Score> {
        let killer = self.killer(node, ply).filter(|_| beta < INFINITY)?;
        Some(-self.quiescence(&G::child(node, killer), -beta, 1 - beta, ply + 1)).filter(|&value| value >= beta)
    }

    /// The best move becomes the killer of its ply.
    pub(super) fn one_ply(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        let mut batch = self.batch();
        let parent = node.clone();
        G::moves(&parent, &mut batch.moves);
        batch.len = batch.moves.len();
        let value = if batch.len == 0 { end_value::<G>(node, ply) } else { loss_at(ply) };
        let mut best = Best { value, index: 0 };
        let mut end = batch.len;
        let mut any_unsettled = false;
        // Abalone lists its pushes last, and they refute most often.
        while end > 0 && best.value < beta {
            let first = if beta < INFINITY { end.saturating_sub(SLICE) } else { 0 };
            G::children(&parent, &batch.moves[first..end], &mut batch.nodes[first..]);
            self.score_slice(&mut batch, first, end, ply + 1);
            any_unsettled |= batch.take_settled(first..end, &mut best);
            end = first;
        }
        if any_unsettled && best.value < beta {
            self.settle_children(&mut batch, &mut best, alpha, beta, ply);
        }
        if best.value > alpha && batch.len > 0 {
            self.remember(batch.moves[best.index], ply);
        }
        self.spare.push(batch);
        best.value
    }

    /// A vector's spare lanes spoil the leaves after a short slice, and those are already scored.
    #[inline(always)]
    fn score_slice(&mut self, batch: &mut NodeBatch<G::Node>, first: usize, end: usize, ply: usize) {
        let after: [Leaf; SLACK] = std::array::from_fn(|lane| batch.leaves[end + lane]);
        self.score(batch, first, end - first, ply);
        batch.leaves[end..end + SLACK].copy_from_slice(&after);
    }

    /// Raises `best` by the unsettled children. A capture in reply can only make a child worse than
    /// it looks, so a few that look best go first, and often leave nothing to do for the rest.
    pub(super) fn settle_children(
        &mut self,
        batch: &mut NodeBatch<G::Node>,
        best: &mut Best,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) {
        let hopeful = Picks::of(&batch.leaves[..batch.len], |leaf| leaf.is_unsettled() & (-leaf.score() > best.value));
        let mut count = 0;
        hopeful.each(|index| {
            batch.ranks[count] = pack(batch.leaves[index].score(), index);
            count += 1;
        });
        let ranks = &mut batch.ranks[..count];
        for slot in SCOUTS..count {
            let scout = ranks[slot % SCOUTS];
            let other = ranks[slot];
            (ranks[slot % SCOUTS], ranks[slot]) = (scout.min(other), scout.max(other));
        }
        let mut open = self.batch();
        for round in <[_; 2]>::from(ranks.split_at(SCOUTS.min(count))) {
            open.len = 0;
            let ranked = round.iter().map(|&rank| unpack(rank));
            for (_, index) in ranked.filter(|&(score, _)| -score > best.value && best.value < beta) {
                open.leaves[open.len] = batch.leaves[index];
                open.push(batch.nodes[index].clone(), index);
            }
            self.settle(&mut open, -beta, -alpha.max(best.value), ply + 1, CAPTURE_PLIES);
            for (leaf, &index) in open.leaves[..open.len].iter().zip(&open.origins) {
                if -leaf.score() > best.value {
                    *best = Best { value: -leaf.score(), index: usize::from(index) };
                }
            }
        }
        self.spare.push(open);
    }
}

impl<Node> NodeBatch<Node> {
    /// Raises `best` by the settled ones of some scored children. Tells whether any is unsettled.
    #[inline(always)]
    pub(super) fn take_settled(&self, children: Range<usize>, best: &mut Best) -> bool {
        let mut least = Score::MAX;
        let mut any_unsettled = false;
        for (index, leaf) in children.clone().zip(&self.leaves[children]) {
            any_unsettled |= leaf.is_unsettled();
            least = least.min(pack(leaf.score(), index) + Score::from(leaf.is_unsettled()) * OUT_OF_THE_RUNNING);
        }
        let (score, index) = unpack(least);
        if -score > best.value {
            *best = Best { value: -score, index };
        }
        any_unsettled
    }
}
