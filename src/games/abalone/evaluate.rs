//! Weights folded into factors of the raw counts, and the sum over a batch of boards.

use super::board::Board;
use super::geometry::{BOARD, CELLS};
use super::lanes::Lanes;
use super::terms::{can_eject, formation, spread, tactics};
use crate::games::{Leaf, POINT, to_fixed};

/// What a marble on the board, and an ejection, are each worth.
pub const MATERIAL: i64 = 1000;

#[derive(Clone, Default)]
pub struct Factors {
    rings: [i64; 5],
    corner: i64,
    link: i64,
    isolated: i64,
    endangered: i64,
    fortified: i64,
    /// By the number of marbles, as the term is a mean over their pairs.
    spread: [i32; 16],
    /// By the number of marbles lost: for the mover, and for the waiting side.
    losses: [[i32; 16]; 2],
    push: i64,
    ejection: i64,
    fork: i64,
    trapped: i64,
    has_spread: bool,
    has_tactics: bool,
}

impl Factors {
    /// The factors for when the other player moves, and for when the searching player does.
    pub fn of(weights: &[f64]) -> [Factors; 2] {
        let fixed: [i64; 16] = std::array::from_fn(|index| to_fixed(weights[index]));
        let [center, cohesion, edge, mob, iso, dng, chain, fortress, ..] = fixed;
        let [.., gain, loss, cases, compac, sumito, menace, fourch, piege] = fixed;
        // Empty neighbours are all neighbours less allies and enemies, and both sides touch
        // the same number of enemies.
        let marble = MATERIAL * POINT + 6 * mob;
        let by_losses = |weight: i64| {
            std::array::from_fn(|lost| {
                let lost = lost.min(6) as i64;
                (MATERIAL * POINT * lost + weight * (lost * (lost - 1) / 2)) as i32
            })
        };
        let factors = |mover_loss: i64, waiter_loss: i64| Factors {
            rings: [
                marble + 4 * center,
                marble + 3 * center,
                marble + 2 * center,
                marble + center - 5 * cases,
                marble - edge - 2 * mob - 10 * cases,
            ],
            corner: -mob - 2 * cases,
            link: 2 * cohesion + chain - 2 * mob,
            isolated: -iso,
            endangered: -dng,
            fortified: fortress,
            spread: std::array::from_fn(|marbles| match marbles {
                0 | 1 => 0,
                _ => (-compac as f64 / (marbles * (marbles - 1)) as f64).round() as i32,
            }),
            losses: [by_losses(mover_loss), by_losses(waiter_loss)],
            push: sumito,
            ejection: menace,
            fork: fourch,
            trapped: -piege,
            has_spread: compac != 0,
            has_tactics: [sumito, menace, fourch, piege] != [0; 4],
        };
        [factors(gain, loss), factors(loss, gain)]
    }

    #[inline(always)]
    fn formation<L: Lanes>(&self, own: L) -> L {
        let counts = formation(own);
        let mut sum = counts.corners.times(self.corner).add(counts.links.times(self.link));
        for ring in 0..5 {
            sum = sum.add(counts.rings[ring].times(self.rings[ring]));
        }
        sum = sum.add(counts.isolated.times(self.isolated)).add(counts.endangered.times(self.endangered));
        sum = sum.add(counts.fortified.times(self.fortified));
        if self.has_spread {
            let marbles = own.count();
            sum = sum.add(spread(own, marbles).product(marbles.look_up(&self.spread)));
        }
        sum
    }

    /// The score, and the number of ejections that `own` can make.
    #[inline(always)]
    fn tactics<L: Lanes>(&self, own: L, enemy: L) -> (L, L) {
        let counts = tactics(own, enemy);
        let forks = counts.pushes.sub(counts.pushes.at_most_one());
        let sum = counts.pushes.times(self.push).add(counts.ejections.times(self.ejection));
        (sum.add(forks.times(self.fork)).add(counts.trapped.times(self.trapped)), counts.ejections)
    }

    #[inline(always)]
    pub fn evaluate<L: Lanes>(&self, boards: &[Board], count: usize, leaves: &mut [Leaf]) {
        let padded = count.next_multiple_of(L::WIDTH);
        // In most batches one side's marbles stand still, so their score is kept.
        let mut kept = [(L::splat(u64::MAX), L::splat(0)); 2];
        let outputs = leaves[..padded].chunks_exact_mut(L::WIDTH);
        for (boards, leaves) in boards[..padded].chunks_exact(L::WIDTH).zip(outputs) {
            let (mover, waiter) = L::load(boards);
            let (own, enemy) = (mover.mask(BOARD), waiter.mask(BOARD));
            if !own.equals(kept[0].0) {
                kept[0] = (own, self.formation(own));
            }
            if !enemy.equals(kept[1].0) {
                kept[1] = (enemy, self.formation(enemy));
            }
            let suffered = mover.shift_right(CELLS as u32);
            let made = waiter.shift_right(CELLS as u32);
            let losses = made.look_up(&self.losses[1]).times(1).sub(suffered.look_up(&self.losses[0]).times(1));
            let mut score = kept[0].1.sub(kept[1].1).add(losses);
            let ejections = if self.has_tactics {
                let (gained, ejections) = self.tactics(own, enemy);
                score = score.add(gained).sub(self.tactics(enemy, own).0);
                ejections
            } else {
                can_eject(own, enemy)
            };
            let is_lost = suffered.add(L::splat(2)).shift_right(3);
            score = score.sub(is_lost.shift_left(Leaf::LOST_SHIFT));
            score.shift_left(1).or(ejections.or(is_lost).at_most_one()).store(leaves);
        }
    }
}

/// The unweighted terms for the mover, in the order of `TERMS`.
pub fn unweighted(board: &Board) -> Vec<f64> {
    let side = |word: u64, other: u64| {
        let own = word & BOARD;
        let (shape, threats) = (formation(own), tactics(own, other & BOARD));
        let [rings @ .., corners, links] = [
            shape.rings[0],
            shape.rings[1],
            shape.rings[2],
            shape.rings[3],
            shape.rings[4],
            shape.corners,
            shape.links,
        ]
        .map(|count| count as f64);
        let marbles = f64::from(own.count_ones());
        [
            4.0 * rings[0] + 3.0 * rings[1] + 2.0 * rings[2] + rings[3],
            2.0 * links,
            -rings[4],
            6.0 * marbles - 2.0 * rings[4] - corners - 2.0 * links,
            -(shape.isolated as f64),
            -(shape.endangered as f64),
            links,
            shape.fortified as f64,
            0.0,
            0.0,
            -5.0 * rings[3] - 10.0 * rings[4] - 2.0 * corners,
            -(spread(own, own.count()) as f64) / (marbles * (marbles - 1.0)).max(1.0),
            threats.pushes as f64,
            threats.ejections as f64,
            threats.pushes.saturating_sub(1) as f64,
            -(threats.trapped as f64),
        ]
    };
    let pairs_lost = |word: u64| (0..word >> CELLS).sum::<u64>() as f64;
    let (own, enemy) = (side(board.mover, board.waiter), side(board.waiter, board.mover));
    let mut terms: Vec<f64> = own.iter().zip(enemy).map(|(own, enemy)| own - enemy + 0.0).collect();
    terms[8] = pairs_lost(board.waiter);
    terms[9] = 0.0 - pairs_lost(board.mover);
    terms
}
