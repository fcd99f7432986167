//! The last ply and the captures after it. Values are exact inside the window, and bounds outside.

use super::{Frame, INFINITY, Searcher, loss_at};
use crate::games::{BATCH, Leaf, Score, Searchable};

/// How many captures in a row are played past the horizon.
pub(super) const CAPTURE_PLIES: u32 = 4;

/// Children are scored this many at a time, so that a refutation saves the rest.
const SLICE: usize = 16;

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
    fn settle(&mut self, frame: &mut Frame<G::Node>, alpha: Score, beta: Score, ply: usize, plies_left: u32) {
        if !frame.leaves[..frame.len].iter().fold(false, |any, leaf| any | leaf.is_unsettled()) {
            return;
        }
        let mut next = self.frame();
        for index in 0..frame.len {
            let (leaf, node) = (frame.leaves[index], frame.nodes[index]);
            if !leaf.is_unsettled() || leaf.score() >= beta {
                continue;
            }
            if G::is_lost(&node) {
                frame.leaves[index] = Leaf::new(loss_at(ply), false);
            } else if plies_left > 0 {
                G::captures(&node, &mut next.moves);
                if next.len + next.moves.len() > BATCH - 8 {
                    self.back_up(frame, &mut next, alpha, beta, ply, plies_left);
                }
                for capture in 0..next.moves.len() {
                    next.push(G::child(&node, next.moves[capture]), index);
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
        for (leaf, &parent) in next.leaves[..next.len].iter_mut().zip(&next.links) {
            let beats_standing_pat = -leaf.score() > parents.leaves[usize::from(parent)].score();
            *leaf = Leaf::new(leaf.score(), leaf.is_unsettled() & beats_standing_pat);
        }
        self.settle(next, -beta, -alpha, ply + 1, plies_left - 1);
        for (leaf, &parent) in next.leaves[..next.len].iter().zip(&next.links) {
            let parent = &mut parents.leaves[usize::from(parent)];
            *parent = Leaf::new(parent.score().max(-leaf.score()), false);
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
        let (mut best, mut best_index) = (loss_at(ply), 0);
        let (mut first, mut any_unsettled) = (0, false);
        while first < frame.len && best < beta {
            let count = if beta < INFINITY { SLICE.min(frame.len - first) } else { frame.len };
            self.score(&mut frame, first, count, ply + 1);
            // The index rides in the low bits, which keeps this loop free of branches.
            let mut least = Score::MAX;
            for (index, leaf) in frame.leaves[first..first + count].iter().enumerate() {
                any_unsettled |= leaf.is_unsettled();
                least = least.min((leaf.score() << 9 | index as Score) + (Score::from(leaf.is_unsettled()) << 60));
            }
            if -(least >> 9) > best {
                (best, best_index) = (-(least >> 9), first + (least & 511) as usize);
            }
            first += count;
        }
        if any_unsettled && best < beta {
            // A capture in reply can only make a child worse than it looks.
            let mut open = self.frame();
            for (index, leaf) in frame.leaves[..frame.len].iter().enumerate() {
                if leaf.is_unsettled() && -leaf.score() > best {
                    open.leaves[open.len] = *leaf;
                    open.push(frame.nodes[index], index);
                }
            }
            self.settle(&mut open, -beta, -alpha.max(best), ply + 1, CAPTURE_PLIES);
            for (leaf, &index) in open.leaves[..open.len].iter().zip(&open.links) {
                if -leaf.score() > best {
                    (best, best_index) = (-leaf.score(), usize::from(index));
                }
            }
            self.spare.push(open);
        }
        if best > alpha && frame.len > 0 {
            self.remember(frame.moves[best_index], ply);
        }
        self.spare.push(frame);
        best
    }
}
