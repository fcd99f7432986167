//! The captures past the horizon. Values are exact inside the window, and bounds outside.
//!
//! A static score is wrong by a whole piece while a capture is pending. So the mover of such a leaf may
//! take, or stand pat, as it has quiet moves that keep about the score that it has.
//! In Tablut the king's escape counts as a capture, and a leaf in which Black cannot stop it is lost.

use super::batch::NodeBatch;
use super::picks::Picks;
use super::{INFINITY, Searchable, Searcher, lost_value};
use crate::eval::{Leaf, Score};
use crate::moves::{BATCH, SLACK};

/// How many captures in a row are played past the horizon.
pub(super) const CAPTURE_PLIES: u32 = 4;

impl<G: Searchable> Searcher<G> {
    pub(super) fn quiescence(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        let leaf = self.leaf_of(node, ply);
        self.settled_value(node, leaf, alpha, beta, ply)
    }

    /// The same for a node that is already scored.
    #[inline]
    pub(super) fn settled_value(&mut self, node: &G::Node, leaf: Leaf, alpha: Score, beta: Score, ply: usize) -> Score {
        if !leaf.is_unsettled() || leaf.score() >= beta {
            return leaf.score();
        }
        let mut batch = self.batch();
        batch.push(node.clone(), 0);
        batch.leaves[0] = leaf;
        self.settle(&mut batch, alpha, beta, ply, CAPTURE_PLIES);
        let value = batch.leaves[0].score();
        self.spare.push(batch);
        value
    }

    /// Leaves each node's value in its leaf.
    pub(super) fn score_and_settle(&mut self, batch: &mut NodeBatch<G::Node>, alpha: Score, beta: Score, ply: usize) {
        self.score(batch, 0, batch.len, ply);
        self.settle(batch, alpha, beta, ply, CAPTURE_PLIES);
    }

    /// Lets the mover of each scored node stand pat or capture, one ply for all nodes at a time.
    pub(super) fn settle(
        &mut self,
        batch: &mut NodeBatch<G::Node>,
        alpha: Score,
        beta: Score,
        ply: usize,
        plies_left: u32,
    ) {
        let waiting = Picks::of(&batch.leaves[..batch.len], |leaf| leaf.is_unsettled() & (leaf.score() < beta));
        if waiting.is_empty() {
            return;
        }
        let mut listed = self.batch();
        let mut next = self.batch();
        waiting.each(|index| {
            if batch.leaves[index].is_lost() {
                batch.leaves[index] = Leaf::new(lost_value::<G>(&batch.nodes[index], ply), false);
            } else if plies_left > 0 {
                G::captures(&batch.nodes[index], &mut listed.moves);
                if next.len + listed.moves.len() > BATCH - SLACK {
                    self.back_up(batch, &mut next, alpha, beta, ply, plies_left);
                }
                for &capture in listed.moves.iter() {
                    next.moves.slots[next.len] = capture;
                    next.origins[next.len] = index as u16;
                    next.len += 1;
                }
            }
        });
        if next.len > 0 {
            self.back_up(batch, &mut next, alpha, beta, ply, plies_left);
        }
        self.spare.push(next);
        self.spare.push(listed);
    }

    /// Plays and settles the captures in `next`, credits them to their parents and empties it.
    fn back_up(
        &mut self,
        parents: &mut NodeBatch<G::Node>,
        next: &mut NodeBatch<G::Node>,
        alpha: Score,
        beta: Score,
        ply: usize,
        plies_left: u32,
    ) {
        // In a loop of their own, so that the waits for memory overlap.
        let captures = next.moves.slots[..next.len].iter().zip(&next.origins);
        for (node, (&capture, &parent)) in next.nodes.iter_mut().zip(captures) {
            *node = G::child(&parents.nodes[usize::from(parent)], capture);
        }
        self.score_new_positions(next, 0, next.len, ply + 1);
        if next.credit::<false>(parents) {
            // A recapture can only make a capture worse than it looks.
            for (leaf, &parent) in next.leaves[..next.len].iter_mut().zip(&next.origins) {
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

impl<Node> NodeBatch<Node> {
    /// Raises each parent to the values of its captures: all, or only the settled ones.
    /// Tells whether any was left out.
    #[inline(always)]
    fn credit<const ALL: bool>(&self, parents: &mut NodeBatch<Node>) -> bool {
        let mut any_left = false;
        for (leaf, &parent) in self.leaves[..self.len].iter().zip(&self.origins) {
            let parent = &mut parents.leaves[usize::from(parent)];
            let waits = !ALL && leaf.is_unsettled();
            *parent = Leaf::new(parent.score().max(if waits { -INFINITY } else { -leaf.score() }), false);
            any_left |= waits;
        }
        any_left
    }
}
