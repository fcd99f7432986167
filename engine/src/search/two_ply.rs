//! Two plies from the horizon, where most of a search's time goes.
//!
//! Alpha-beta would visit the children one by one, and try a likely refutation on each. But a reply
//! that refutes one move refutes most of its siblings, and vector code scores many nodes for the
//! price of one. So the loops are turned inside out. Each child has a *bound*, the most that it can
//! be worth, and is *open* while that could still beat the best so far. Then, until none is open:
//!
//! 1. A good reply is played against all the open children at once, which lowers their bounds.
//! 2. The children that can now not be best are closed.
//! 3. The most promising one is searched in full. That raises the best value, and finds the next reply.
//!
//! The result is the exact minimax value inside the window, and a bound outside it.

use super::batch::{NodeBatch, pack, unpack};
use super::best::{Best, handicapped};
use super::horizon::CAPTURE_PLIES;
use super::picks::Picks;
use super::{INFINITY, Searchable, Searcher, loss_at};
use crate::eval::Score;
use crate::moves::{BATCH, Move};
use std::ops::Range;

/// The replies to try against all the open children.
struct Replies {
    next: Option<Move>,
    /// The second killer. It waits until there is a value for it to refute.
    spare: Option<Move>,
    /// The last two found, which are not worth trying again.
    known: [Move; 2],
}

impl Replies {
    fn from_killers(killers: [Move; 2]) -> Replies {
        Replies {
            next: Some(killers[0]),
            spare: Some(killers[1]).filter(|&second| second != killers[0]),
            known: killers,
        }
    }

    fn offer(&mut self, found: Move) {
        if !self.known.contains(&found) {
            self.known = [found, self.known[0]];
            self.next = Some(found);
        }
    }
}

/// The bound of a child that no reply has touched.
const NO_BOUND: Score = INFINITY;

/// A bound and a child's index in one number. The first of two children with equal bounds ranks higher,
/// so one comparison also applies the root's rule for ties.
fn rank(bound: Score, index: usize) -> Score {
    pack(bound, BATCH - index)
}

/// What closing the hopeless children showed.
struct Sifting {
    /// The highest bound among those closed.
    closed_bound: Score,
    /// The open child with the highest bound, if any has one.
    promising: Option<usize>,
}

impl Sifting {
    const NONE: Sifting = Sifting { closed_bound: -INFINITY, promising: None };
}

/// Closes the children that do not rank above `bar`.
#[inline(always)]
fn close_up_to(bar: Score, bounds: &[Score; BATCH], open: &mut Picks) -> Sifting {
    let mut closed = rank(-INFINITY, 0);
    let mut highest = bar;
    *open = open.such_that(|index| {
        let own = bounds[index];
        let stays = own > bar;
        closed = closed.max(if stays { Score::MIN } else { own });
        highest = highest.max(if own < pack(NO_BOUND, 0) { own } else { Score::MIN });
        stays
    });
    Sifting { closed_bound: unpack(closed).0, promising: (highest > bar).then(|| BATCH - unpack(highest).1) }
}

impl<G: Searchable> Searcher<G> {
    pub(super) fn two_ply(&mut self, node: &G::Node, alpha: Score, beta: Score, ply: usize) -> Score {
        if beta < INFINITY
            && let Some(killer) = self.killer(node, ply)
        {
            let value = -self.plain(&G::child(node, killer), 1, -beta, 1 - beta, ply + 1);
            if value >= beta {
                return value;
            }
        }
        let mut batch = self.expand(node);
        let best = self.best_child::<false>(&mut batch, alpha, beta, ply);
        if best.value > alpha && batch.len > 0 {
            self.remember(batch.moves[best.index], ply);
        }
        self.spare.push(batch);
        best.value.max(loss_at(ply))
    }

    /// At the `ROOT`, moves carry handicaps and ties go to the first, so each has its own threshold.
    pub(super) fn best_child<const ROOT: bool>(
        &mut self,
        batch: &mut NodeBatch<G::Node>,
        alpha: Score,
        beta: Score,
        ply: usize,
    ) -> Best {
        let is_lost = |child: &G::Node| G::is_over(child) && G::result_for_mover(child) < 0;
        if let Some(index) = batch.nodes[..batch.len].iter().position(is_lost) {
            return Best { value: -loss_at(ply + 1), index };
        }
        let mut open = Picks::all(batch.len);
        batch.bounds[..batch.len].iter_mut().enumerate().for_each(|(index, bound)| *bound = rank(NO_BOUND, index));
        // The root's moves that draw have been taken out.
        let mut best = if ROOT { Best::NONE } else { self.close_draws(batch, &mut open, alpha, ply) };
        let mut replies = Replies::from_killers(self.killers[ply + 1]);
        let mut has_bounds = false;
        while !open.is_empty() && best.value < beta && !self.counter.stopped {
            // What a child must exceed. At the root an equal one may still win the tie.
            let floor = alpha.max(best.value - Score::from(ROOT));
            let has_floor = floor > -INFINITY;

            if let Some(reply) = replies.next.take().filter(|_| self.knobs.killers != 0) {
                let may_be_best = |index: usize| batch.bounds[index] > rank(floor, 0);
                let allowing = open.such_that(|index| may_be_best(index) & G::allows(&batch.nodes[index], reply));
                if !allowing.is_empty() {
                    self.try_reply::<ROOT>(batch, allowing, reply, floor..beta, ply);
                    has_bounds = true;
                }
            }

            let bar = if ROOT { rank(best.value, best.index) } else { rank(floor, 0) };
            let sifting =
                if has_bounds || has_floor { close_up_to(bar, &batch.bounds, &mut open) } else { Sifting::NONE };
            if !ROOT {
                // If every child is refuted, this is the bound that the node returns.
                best.value = best.value.max(sifting.closed_bound);
            }
            if has_floor || sifting.promising.is_none() {
                replies.next = replies.spare.take();
            }
            let Some(first) = open.first().filter(|_| replies.next.is_none()) else { continue };

            let index = match sifting.promising {
                Some(index) => index,
                None if has_floor => first,
                None => self.best_looking(batch, ply),
            };
            open.remove(index);
            let handicap = if ROOT { self.handicaps[index] } else { 0 };
            let threshold = if ROOT { best.threshold(index, handicap) } else { floor };
            let child = &batch.nodes[index];
            let value = if self.is_draw(child, ply + 1) { 0 } else { -self.one_ply(child, -beta, -threshold, ply + 1) };
            if value > if ROOT { threshold } else { best.value } {
                best = Best { value: handicapped(value, handicap), index };
            }
            replies.offer(self.killers[ply + 1][0]);
        }
        best
    }

    /// Closes the children that draw by repetition, and gives one of them. Where a draw would not exceed
    /// `alpha`, it is cheaper to suppose that one child draws than to look.
    fn close_draws(&self, batch: &NodeBatch<G::Node>, open: &mut Picks, alpha: Score, ply: usize) -> Best {
        if alpha >= 0 && (self.repetitions.can_draw_at(ply + 1) || self.repetitions.can_draw_at(ply + 2)) {
            return Best { value: 0, index: 0 };
        }
        let mut best = Best::NONE;
        if self.repetitions.can_draw_at(ply + 1) {
            for index in (0..batch.len).rev().filter(|&index| self.is_draw(&batch.nodes[index], ply + 1)) {
                open.remove(index);
                best = Best { value: 0, index };
            }
        }
        best
    }

    /// The child with the best static score, for want of a better guide.
    fn best_looking(&mut self, batch: &mut NodeBatch<G::Node>, ply: usize) -> usize {
        self.score(batch, 0, batch.len, ply + 1);
        (0..batch.len).min_by_key(|&index| batch.leaves[index].score()).unwrap_or(0)
    }

    /// Lowers the bounds of some children, which all allow `reply`.
    fn try_reply<const ROOT: bool>(
        &mut self,
        batch: &mut NodeBatch<G::Node>,
        children: Picks,
        reply: Move,
        Range { start: alpha, end: beta }: Range<Score>,
        ply: usize,
    ) {
        let mut replies = self.batch();
        let mut count = 0;
        children.each(|index| {
            replies.nodes[count] = G::child(&batch.nodes[index], reply);
            replies.origins[count] = index as u16;
            count += 1;
        });
        replies.len = count;
        self.score_new_positions(&mut replies, 0, count, ply + 2);
        // From zero up, a reply that draws closes its child rightly whatever its static score.
        if alpha < 0 {
            self.level_draws(&mut replies, 0..count, ply + 2);
        }
        // Some child is likely to reach the best static score, so below that a bound will do.
        let guess = || replies.leaves[..count].iter().map(|leaf| leaf.score()).max().unwrap_or(alpha).min(beta - 1);
        let alpha = if alpha == -INFINITY { guess() } else { alpha };
        self.settle(&mut replies, alpha, beta, ply + 2, CAPTURE_PLIES);
        for (leaf, &index) in replies.leaves[..count].iter().zip(&replies.origins) {
            let index = usize::from(index);
            let bound = if ROOT { handicapped(leaf.score(), self.handicaps[index]) } else { leaf.score() };
            batch.bounds[index] = rank(bound, index).min(batch.bounds[index]);
        }
        self.spare.push(replies);
    }
}
