//! How deeply a move is searched, and in how wide a window.
//!
//! - **pvs.** With good ordering the first move is usually best. Proving that another is no better
//!   takes a window of zero width, which cuts far more. Only a surprise is searched again in full.
//! - **reductions.** A move is unlikely to be best if it comes late in the order, if its static score is
//!   far below the best so far, or if it lowers its mover's score. It then gets a shallower search first,
//!   down to none but for captures. The effort saved buys depth for the likely moves.

use super::selective::Sweep;
use super::{Searchable, Searcher, is_decisive};
use crate::eval::{Leaf, Score};
use crate::moves::BATCH;
use std::sync::LazyLock;

/// Natural logarithms times 256, from `libm` so that they are the same on every system.
static LOGARITHMS: LazyLock<[i64; BATCH]> =
    LazyLock::new(|| std::array::from_fn(|n| (256.0 * libm::log(n.max(1) as f64)) as i64));

impl<G: Searchable> Searcher<G> {
    /// The value of a node's next move. Later moves get a cheaper search first, and the full one only
    /// if they look better than the best so far.
    #[inline]
    pub(super) fn search_move(&mut self, child: &G::Node, leaf: Leaf, sweep: &Sweep) -> Score {
        let &Sweep { beta, ply, .. } = sweep;
        let alpha = sweep.alpha.max(sweep.best);
        let full = sweep.depth - 1;
        if sweep.searched > 0 {
            let scout = if self.knobs.pvs != 0 { alpha + 1 } else { beta };
            let reduction = if self.knobs.reductions != 0 { self.reduction(-leaf.score(), alpha, sweep) } else { 0 };
            for (depth, is_cheaper) in [(full - reduction, reduction > 0), (full, scout < beta)] {
                if is_cheaper {
                    let value = -self.selective(child, leaf, depth, -scout, -alpha, ply + 1);
                    if value <= alpha {
                        return value;
                    }
                }
            }
        }
        -self.selective(child, leaf, full, -beta, -alpha, ply + 1)
    }

    /// In plies, for a move after which its mover's static score is `reached`.
    #[inline(always)]
    fn reduction(&self, reached: Score, alpha: Score, sweep: &Sweep) -> i32 {
        let knobs = &self.knobs;
        let short_of = |score: Score| (score - reached).max(-self.spread).min(3 * self.spread);
        let lateness = (knobs.reduction_scale * LOGARITHMS[sweep.depth as usize] * LOGARITHMS[sweep.searched]) >> 16;
        let deficit = if is_decisive(alpha) { 0 } else { knobs.reduction_deficit * short_of(alpha) };
        let slip = knobs.reduction_slip * short_of(sweep.static_score);
        let mut hundredths = knobs.reduction_base + lateness + (deficit + slip) / self.spread;
        if sweep.is_principal() {
            hundredths -= knobs.principal_relief;
        }
        if sweep.ply == 0 {
            hundredths -= knobs.root_relief;
        }
        (hundredths.max(0) / 100) as i32
    }
}
