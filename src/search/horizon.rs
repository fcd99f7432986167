//! The captures past the horizon. Values are exact inside the window, and bounds outside.

use super::{Frame, INFINITY, Searcher, loss_at};
use crate::games::{BATCH, Leaf, Score, Searchable};

/// How many captures in a row are played past the horizon.
pub(super) const CAPTURE_PLIES: u32 = 4;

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
