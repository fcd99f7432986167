//! The last ply before the horizon. Values are exact inside the window, and bounds outside.

use super::horizon::CAPTURE_PLIES;
use super::two_ply::Best;
use super::{Frame, INFINITY, Searcher, loss_at};
use crate::games::{Leaf, Score, Searchable};

/// Children are scored this many at a time, so that a refutation saves the rest.
const SLICE: usize = 16;

/// How many unsettled children are settled ahead of the rest.
const SCOUTS: usize = 4;

impl<G: Searchable> Searcher<G> {
    pub(super) fn one_ply_after_killer(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        if beta < INFINITY
            && let Some(killer) = self.killer(node, ply)
        {
            let value = -self.quiescence(&G::child(node, killer), -beta, 1 - beta, ply + 1);
            if value >= beta {
                return value;
            }
        }
        self.one_ply(node, alpha, beta, ply)
    }

    /// The best move becomes the killer of its ply.
    pub(super) fn one_ply(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        let mut frame = self.expand(node);
        let mut best = Best { value: loss_at(ply), index: 0 };
        let (mut end, mut any_unsettled) = (frame.len, false);
        // Abalone lists its pushes last, and they refute most often.
        while end > 0 && best.value < beta {
            let first = if beta < INFINITY { end.saturating_sub(SLICE) } else { 0 };
            self.score(&mut frame, first, end - first, ply + 1);
            let mut least = Score::MAX;
            for (index, leaf) in frame.leaves[first..end].iter().enumerate() {
                any_unsettled |= leaf.is_unsettled();
                least = least.min(rank(*leaf, first + index) + (Score::from(leaf.is_unsettled()) << 60));
            }
            if -(least >> 9) > best.value {
                best = Best { value: -(least >> 9), index: (least & 511) as usize };
            }
            end = first;
        }
        if any_unsettled && best.value < beta {
            self.settle_children(&mut frame, &mut best, alpha, beta, ply);
        }
        if best.value > alpha && frame.len > 0 {
            self.remember(frame.moves[best.index], ply);
        }
        self.spare.push(frame);
        best.value
    }

    /// Raises `best` by the unsettled children. A capture in reply can only make a child worse than
    /// it looks, so a few that look best go first, and often leave nothing to do for the rest.
    fn settle_children(&mut self, frame: &mut Frame<G::Node>, best: &mut Best, alpha: Score, beta: Score, ply: usize) {
        let mut count = 0;
        for (index, &leaf) in frame.leaves[..frame.len].iter().enumerate() {
            frame.values[count] = rank(leaf, index);
            count += usize::from(leaf.is_unsettled() & (-leaf.score() > best.value));
        }
        let ranks = &mut frame.values[..count];
        for slot in SCOUTS..count {
            let (scout, other) = (ranks[slot % SCOUTS], ranks[slot]);
            (ranks[slot % SCOUTS], ranks[slot]) = (scout.min(other), scout.max(other));
        }
        let mut open = self.frame();
        for round in <[_; 2]>::from(ranks.split_at(SCOUTS.min(count))) {
            open.len = 0;
            for &rank in round.iter().filter(|&&rank| -(rank >> 9) > best.value && best.value < beta) {
                let index = (rank & 511) as usize;
                open.leaves[open.len] = frame.leaves[index];
                open.push(frame.nodes[index], index);
            }
            self.settle(&mut open, -beta, -alpha.max(best.value), ply + 1, CAPTURE_PLIES);
            for (leaf, &index) in open.leaves[..open.len].iter().zip(&open.links) {
                if -leaf.score() > best.value {
                    *best = Best { value: -leaf.score(), index: usize::from(index) };
                }
            }
        }
        self.spare.push(open);
    }
}

/// Orders leaves by score. The index rides in the low bits, which keeps loops free of branches.
fn rank(leaf: Leaf, index: usize) -> Score {
    leaf.score() << 9 | index as Score
}
