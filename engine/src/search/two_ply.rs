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
use super::{INFINITY, Searchable, Searcher, loss_at};
use crate::eval::Score;
use crate::moves::{BATCH, Move};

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

/// What closing the hopeless children showed.
struct Sifting {
    /// The highest bound among those closed.
    closed_bound: Score,
    /// Whether any open child has a bound yet.
    has_bounds: bool,
    /// The place in `open` of the child with the highest bound.
    promising: usize,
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
        batch.open_all();
        // The root's moves that draw have been taken out.
        let mut best = if ROOT { Best::NONE } else { self.close_draws(batch, alpha, ply) };
        let mut replies = Replies::from_killers(self.killers[ply + 1]);
        while batch.open_len > 0 && best.value < beta && !self.counter.stopped {
            // What a child must exceed. At the root an equal one may still win the tie.
            let floor = alpha.max(best.value - Score::from(ROOT));
            let has_floor = floor > -INFINITY;

            if let Some(reply) = replies.next.take().filter(|_| self.knobs.killers != 0) {
                self.try_reply(batch, reply, floor, beta, ply);
            }

            let sifting = self.close_hopeless::<ROOT>(batch, &best, floor);
            if !ROOT {
                // If every child is refuted, this is the bound that the node returns.
                best.value = best.value.max(sifting.closed_bound);
            }
            if has_floor || !sifting.has_bounds {
                replies.next = replies.spare.take();
            }
            if batch.open_len == 0 || replies.next.is_some() {
                continue;
            }

            // With neither bounds nor a floor nothing has been closed, so places are still indices.
            let place = if sifting.has_bounds || has_floor { sifting.promising } else { self.best_looking(batch, ply) };
            let index = batch.take_open(place);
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
    fn close_draws(&self, batch: &mut NodeBatch<G::Node>, alpha: Score, ply: usize) -> Best {
        if alpha >= 0 && (self.repetitions.can_draw_at(ply + 1) || self.repetitions.can_draw_at(ply + 2)) {
            return Best { value: 0, index: 0 };
        }
        let mut best = Best::NONE;
        if self.repetitions.can_draw_at(ply + 1) {
            for place in (0..batch.len).rev() {
                if self.is_draw(&batch.nodes[place], ply + 1) {
                    best = Best { value: 0, index: batch.take_open(place) };
                }
            }
        }
        best
    }

    /// Whether a child stays is a coin toss to the processor, so this loop has no branch on it.
    #[inline(always)]
    fn close_hopeless<const ROOT: bool>(&self, batch: &mut NodeBatch<G::Node>, best: &Best, floor: Score) -> Sifting {
        let mut kept = 0;
        let mut closed_bound = -INFINITY;
        let mut highest = Score::MIN;
        for place in 0..batch.open_len {
            let index = usize::from(batch.open[place]);
            let bound = batch.bounds[index];
            let handicap = if ROOT { self.handicaps[index] } else { 0 };
            let stays = bound > if ROOT { best.threshold(index, handicap) } else { floor };
            // A child that no reply has touched says nothing for itself.
            let promise = if bound == INFINITY { -INFINITY } else { bound - handicap };
            batch.open[kept] = index as u16;
            // Among equals the first goes first, as at the root it then closes the others.
            highest = highest.max(if stays { pack(pack(promise, BATCH - index), kept) } else { Score::MIN });
            closed_bound = closed_bound.max(if stays { -INFINITY } else { bound });
            kept += usize::from(stays);
        }
        batch.open_len = kept;
        let (rank, promising) = unpack(highest);
        let (promise, _) = unpack(rank);
        Sifting { closed_bound, has_bounds: promise > -INFINITY, promising }
    }

    /// The child with the best static score, for want of a better guide.
    fn best_looking(&mut self, batch: &mut NodeBatch<G::Node>, ply: usize) -> usize {
        self.score(batch, 0, batch.len, ply + 1);
        (0..batch.len).min_by_key(|&index| batch.leaves[index].score()).unwrap_or(0)
    }

    /// Lowers the bound of each open child that allows `reply`.
    fn try_reply(&mut self, batch: &mut NodeBatch<G::Node>, reply: Move, alpha: Score, beta: Score, ply: usize) {
        let mut replies = self.batch();
        let mut count = 0;
        for &index in &batch.open[..batch.open_len] {
            let child = &batch.nodes[usize::from(index)];
            let bound = batch.bounds[usize::from(index)];
            replies.origins[count] = index;
            count += usize::from((bound > alpha) & G::allows(child, reply));
        }
        for (node, &index) in replies.nodes.iter_mut().zip(&replies.origins[..count]) {
            *node = G::child(&batch.nodes[usize::from(index)], reply);
        }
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
        for (leaf, &index) in replies.leaves[..replies.len].iter().zip(&replies.origins) {
            let bound = &mut batch.bounds[usize::from(index)];
            *bound = leaf.score().min(*bound);
        }
        self.spare.push(replies);
    }
}

impl<Node> NodeBatch<Node> {
    fn open_all(&mut self) {
        self.open_len = self.len;
        self.bounds[..self.len].fill(INFINITY);
        (0..).zip(&mut self.open[..self.len]).for_each(|(index, open)| *open = index);
    }

    /// Closes the child at a place in `open`, and gives its index.
    fn take_open(&mut self, place: usize) -> usize {
        let index = self.open[place];
        self.open_len -= 1;
        self.open[place] = self.open[self.open_len];
        index.into()
    }
}
