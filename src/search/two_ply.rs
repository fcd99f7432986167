//! Two plies from the horizon. A reply that refutes one move refutes most of its siblings, so
//! each reply found is tried against all the moves still open, in one batch.

use super::horizon::CAPTURE_PLIES;
use super::{Frame, INFINITY, Searcher, is_decisive, loss_at};
use crate::games::{Move, Score, Searchable};

/// The best child so far. At the root, ties go to the move generated first.
pub(super) struct Best {
    pub value: Score,
    pub index: usize,
}

impl Best {
    pub const NONE: Best = Best { value: -INFINITY, index: 0 };

    /// The value, before its handicap, that a root move must exceed.
    pub fn threshold(&self, index: usize, handicap: Score) -> Score {
        self.value + if is_decisive(self.value) { 0 } else { handicap } - Score::from(index < self.index)
    }
}

pub(super) fn handicapped(value: Score, handicap: Score) -> Score {
    if is_decisive(value) { value } else { value - handicap }
}

impl<G: Searchable> Searcher<G> {
    pub(super) fn two_ply(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        if beta < INFINITY
            && let Some(killer) = self.killer(node, ply)
        {
            let value = -self.search(&G::child(node, killer), 1, -beta, 1 - beta, ply + 1);
            if value >= beta {
                return value;
            }
        }
        let mut frame = self.expand(node);
        let best = self.best_child::<false>(&mut frame, alpha, beta, ply);
        if best.value > alpha && frame.len > 0 {
            self.remember(frame.moves[best.index], ply);
        }
        self.spare.push(frame);
        best.value.max(loss_at(ply))
    }

    /// `frame.values` holds an upper bound for each child, and `frame.links` lists the open ones.
    pub(super) fn best_child<const ROOT: bool>(
        &mut self,
        frame: &mut Frame<G::Node>,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Best {
        if let Some(index) = frame.nodes[..frame.len].iter().position(G::is_lost) {
            return Best { value: -loss_at(ply + 1), index };
        }
        let mut open = frame.len;
        frame.values[..open].fill(INFINITY);
        (0..).zip(&mut frame.links[..open]).for_each(|(index, link)| *link = index);
        let mut best = Best::NONE;
        let mut tried = self.killers[ply + 1];
        let mut reply = Some(tried[0]);
        let mut second_reply = Some(tried[1]).filter(|&second| second != tried[0]);
        while open > 0 && best.value < beta && !self.budget.stopped {
            let floor = alpha.max(best.value - Score::from(ROOT));
            if let Some(reply) = reply.take().filter(|_| self.knobs.killers != 0) {
                self.try_reply(frame, open, reply, floor, beta, ply);
            }
            // Close what cannot be best, and find the most promising of the rest.
            let (mut kept, mut closed, mut promising) = (0, -INFINITY, Score::MIN);
            for slot in 0..open {
                let index = usize::from(frame.links[slot]);
                let (bound, handicap) = (frame.values[index], if ROOT { self.handicaps[index] } else { 0 });
                let stays = bound > if ROOT { best.threshold(index, handicap) } else { floor };
                let promise = if bound == INFINITY { -INFINITY } else { bound - handicap };
                frame.links[kept] = index as u16;
                promising = promising.max(if stays { promise << 9 | kept as Score } else { Score::MIN });
                closed = closed.max(if stays { -INFINITY } else { bound });
                kept += usize::from(stays);
            }
            open = kept;
            if !ROOT {
                best.value = best.value.max(closed);
            }
            let has_guide = promising >> 9 > -INFINITY;
            if floor > -INFINITY || !has_guide {
                reply = second_reply.take();
            }
            if open == 0 || reply.is_some() {
                continue;
            }
            let slot =
                if has_guide || floor > -INFINITY { (promising & 511) as usize } else { self.best_looking(frame, ply) };
            let index = usize::from(frame.links[slot]);
            open -= 1;
            frame.links[slot] = frame.links[open];

            let handicap = if ROOT { self.handicaps[index] } else { 0 };
            let threshold = if ROOT { best.threshold(index, handicap) } else { floor };
            let value = -self.one_ply(&frame.nodes[index], -beta, -threshold, ply + 1);
            if value > if ROOT { threshold } else { best.value } {
                best = Best { value: handicapped(value, handicap), index };
            }
            let found = self.killers[ply + 1][0];
            if !tried.contains(&found) {
                (tried, reply) = ([found, tried[0]], Some(found));
            }
        }
        best
    }

    /// The child with the best static score, for want of a better guide.
    fn best_looking(&mut self, frame: &mut Frame<G::Node>, ply: usize) -> usize {
        self.score(frame, 0, frame.len, ply + 1);
        (0..frame.len).min_by_key(|&index| frame.leaves[index].score()).unwrap_or(0)
    }

    /// Lowers the bound of each open child that allows `reply`.
    fn try_reply(
        &mut self,
        frame: &mut Frame<G::Node>,
        open: usize,
        reply: Move,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) {
        let mut replies = self.frame();
        let mut count = 0;
        for &index in &frame.links[..open] {
            let (child, bound) = (&frame.nodes[usize::from(index)], frame.values[usize::from(index)]);
            replies.links[count] = index;
            count += usize::from((bound > alpha) & G::allows(child, reply));
        }
        for (node, &index) in replies.nodes.iter_mut().zip(&replies.links[..count]) {
            *node = G::child(&frame.nodes[usize::from(index)], reply);
        }
        replies.len = count;
        self.score(&mut replies, 0, count, ply + 2);
        // Some child is likely to reach the best static score, so below that a bound will do.
        let guess = || replies.leaves[..count].iter().map(|leaf| leaf.score()).max().unwrap_or(alpha).min(beta - 1);
        let alpha = if alpha == -INFINITY { guess() } else { alpha };
        self.settle(&mut replies, alpha, beta, ply + 2, CAPTURE_PLIES);
        for (leaf, &index) in replies.leaves[..replies.len].iter().zip(&replies.links) {
            let bound = &mut frame.values[usize::from(index)];
            *bound = leaf.score().min(*bound);
        }
        self.spare.push(replies);
    }
}
