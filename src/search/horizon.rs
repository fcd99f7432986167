//! The last ply and the captures after it. Values are exact inside the window, and bounds outside.

use super::two_ply::Best;
use super::{Frame, INFINITY, Searcher, loss_at};
use crate::games::{BATCH, Leaf, Score, Searchable};

/// How many captures in a row are played past the horizon.
pub(super) const CAPTURE_PLIES: u32 = 4;

/// Children are scored this many at a time, so that a refutation saves the rest.
const SLICE: usize = 16;

/// How many unsettled children are settled ahead of the rest.
const SCOUTS: usize = 4;

impl<G: Searchable> Searcher<G> {
    pub(super) fn quiescence(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        let mut frame = self.frame();
        frame.push(*node, 0);
        self.score_and_settle(&mut frame, alpha, beta, ply);
        let value = frame.leaves[0].score();
        self.spare.push(frame);
        value
    }

    /// Leaves each node's value in its leaf.
    pub(super) fn score_and_settle(&mut self, frame: &mut Frame<G::Node>, alpha: Score, beta: Score, ply: usize) {
        self.score(frame, 0, frame.len, ply);
        self.settle(frame, alpha, beta, ply, CAPTURE_PLIES);
    }

    /// Lets the mover of each scored node stand pat or capture, one ply for all nodes at a time.
    pub(super) fn settle(
        &mut self,
        frame: &mut Frame<G::Node>,
        alpha: Score,
        beta: Score,
        ply: usize,
        plies_left: u32,
    ) {
        let mut count = 0;
        for (index, leaf) in frame.leaves[..frame.len].iter().enumerate() {
            frame.waiting[count] = index as u16;
            count += usize::from(leaf.is_unsettled() & (leaf.score() < beta));
        }
        if count == 0 {
            return;
        }
        let mut next = self.frame();
        for slot in 0..count {
            let index = usize::from(frame.waiting[slot]);
            if G::is_lost(&frame.nodes[index]) {
                frame.leaves[index] = Leaf::new(loss_at(ply), false);
            } else if plies_left > 0 {
                G::captures(&frame.nodes[index], &mut next.moves);
                if next.len + next.moves.len() > BATCH - 8 {
                    self.back_up(frame, &mut next, alpha, beta, ply, plies_left);
                }
                for capture in 0..next.moves.len() {
                    next.push(G::child(&frame.nodes[index], next.moves[capture]), index);
                }
            }
        }
        if next.len > 0 {
            self.back_up(frame, &mut next, alpha, beta, ply, plies_left);
        }
        self.spare.push(next);
    }

    /// Settles the captures in `next`, credits them to their parents and empties it.
    fn back_up(
        &mut self,
        parents: &mut Frame<G::Node>,
        next: &mut Frame<G::Node>,
        alpha: Score,
        beta: Score,
        ply: usize,
        plies_left: u32,
    ) {
        self.score(next, 0, next.len, ply + 1);
        if next.credit::<false>(parents) {
            // A recapture can only make a capture worse than it looks.
            for (leaf, &parent) in next.leaves[..next.len].iter_mut().zip(&next.links) {
                let so_far = parents.leaves[usize::from(parent)].score();
                let matters = leaf.is_unsettled() & (-leaf.score() > so_far) & (so_far < beta);
                *leaf = if matters { *leaf } else { Leaf::new(INFINITY, false) };
            }
            self.settle(next, -beta, -alpha, ply + 1, plies_left - 1);
            next.credit::<true>(parents);
        }
        next.len = 0;
    }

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

impl<Node> Frame<Node> {
    /// Raises each parent to the values of its captures: all, or only the settled ones.
    /// Tells whether any was left out.
    #[inline(always)]
    fn credit<const ALL: bool>(&self, parents: &mut Frame<Node>) -> bool {
        let mut any_left = false;
        for (leaf, &parent) in self.leaves[..self.len].iter().zip(&self.links) {
            let (parent, waits) = (&mut parents.leaves[usize::from(parent)], !ALL && leaf.is_unsettled());
            *parent = Leaf::new(parent.score().max(if waits { -INFINITY } else { -leaf.score() }), false);
            any_left |= waits;
        }
        any_left
    }
}
