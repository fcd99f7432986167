//! The fast case: the 16 built-in terms in one pass. Their weights are folded into factors of the
//! raw counts, which several terms share.

use super::armies::{Armies, Army};
use super::contacts::{Contacts, contacts};
use crate::abalone::node::{CENTRALITY, MARBLES, Node, ON_CORNERS, ON_RING_3, ON_RING_4};
use crate::eval::{Leaf, POINT, to_fixed};
use crate::lanes::{Kernel, Lanes};

/// What a marble on the board, and an ejection, are each worth.
pub const MATERIAL: i64 = 1000;

#[derive(Clone, Default)]
pub struct Factors {
    marble: i64,
    centrality: i64,
    ring_3: i64,
    ring_4: i64,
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
    has_costly_terms: bool,
}

impl Factors {
    /// The factors for when the other player moves, and for when the searching player does.
    /// The weights are in the order of `TERMS`.
    pub fn of(weights: [f64; 16]) -> [Factors; 2] {
        let fixed = weights.map(to_fixed);
        let [center, cohesion, edge, mob, iso, dng, chain, fortress, ..] = fixed;
        let [.., gain, loss, cases, compac, sumito, menace, fourch, piege] = fixed;
        let by_losses = |weight: i64| {
            std::array::from_fn(|lost| {
                let lost = lost.min(6) as i64;
                (MATERIAL * POINT * lost + weight * (lost * (lost - 1) / 2)) as i32
            })
        };
        let factors = |mover_loss: i64, waiter_loss: i64| Factors {
            // Empty neighbours are all neighbours less allies and enemies, and both sides touch
            // the same number of enemies.
            marble: MATERIAL * POINT + 6 * mob,
            centrality: center,
            ring_3: -5 * cases,
            ring_4: -edge - 2 * mob - 10 * cases,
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
            has_costly_terms: [compac, sumito, menace, fourch, piege] != [0; 5],
        };
        [factors(gain, loss), factors(loss, gain)]
    }

    #[inline(always)]
    fn cheap_terms<L: Lanes>(&self, armies: &Armies<L>, contacts: &Contacts<L>) -> L {
        let made = armies.enemy.lost.look_up(&self.losses[1]).times(1);
        made.sub(armies.own.lost.look_up(&self.losses[0]).times(1))
            .add(armies.tally(MARBLES).times(self.marble))
            .add(armies.tally(CENTRALITY).times(self.centrality))
            .add(armies.tally(ON_RING_3).times(self.ring_3))
            .add(armies.tally(ON_RING_4).times(self.ring_4))
            .add(armies.tally(ON_CORNERS).times(self.corner))
            .add(armies.sum(contacts.links).times(self.link))
            .add(armies.count(contacts.isolated).times(self.isolated))
            .add(armies.count(contacts.endangered).times(self.endangered))
            .add(armies.count(contacts.fortified).times(self.fortified))
    }

    #[inline(always)]
    fn costly_terms<L: Lanes>(&self, armies: &Armies<L>, contacts: &Contacts<L>) -> L {
        let own = &armies.own;
        let enemy = &armies.enemy;
        own.spread()
            .product(own.size.look_up(&self.spread))
            .sub(enemy.spread().product(enemy.size.look_up(&self.spread)))
            // Every push but a side's first is a fork.
            .add(armies.sum(contacts.pushes).times(self.push + self.fork))
            .sub(armies.presence(contacts.pushes.any()).times(self.fork))
            .add(armies.sum(contacts.ejections).times(self.ejection))
            .add(armies.count(contacts.trapped).times(self.trapped))
    }

    #[inline(always)]
    pub fn leaves<L: Lanes, const COSTLY: bool>(&self, armies: &Armies<L>, contacts: &Contacts<L>) -> L {
        let mut score = self.cheap_terms(armies, contacts);
        if COSTLY {
            score = score.add(self.costly_terms(armies, contacts));
        }
        let is_lost = armies.own.lost.add(L::splat(2)).shift_right(3);
        let is_unsettled = contacts.ejections.any().and(armies.own.marbles).or(is_lost).at_most_one();
        score.sub(is_lost.shift_left(Leaf::LOST_SHIFT)).shift_left(1).or(is_unsettled)
    }

    #[inline(always)]
    fn leaves_of<L: Lanes, const COSTLY: bool>(&self, nodes: &[Node]) -> L {
        let armies = Armies::<L>::of(nodes);
        self.leaves::<L, COSTLY>(&armies, &contacts(armies.own.marbles, armies.enemy.marbles))
    }
}

/// The nodes and their leaves are both padded to a multiple of `MOST_LANES`.
impl Kernel<(&[Node], usize), &mut [Leaf]> for &Factors {
    #[inline(always)]
    fn run<L: Lanes>(self, (nodes, count): (&[Node], usize), leaves: &mut [Leaf]) {
        let padded = count.next_multiple_of(L::WIDTH);
        let batches = nodes[..padded].chunks_exact(L::WIDTH).zip(leaves[..padded].chunks_exact_mut(L::WIDTH));
        if self.has_costly_terms {
            for (nodes, leaves) in batches {
                store(self.leaves_of::<L, true>(nodes), leaves);
            }
        } else {
            for (nodes, leaves) in batches {
                store(self.leaves_of::<L, false>(nodes), leaves);
            }
        }
    }
}

#[inline(always)]
pub fn store<L: Lanes>(lanes: L, leaves: &mut [Leaf]) {
    leaves[..L::WIDTH].copy_from_slice(&lanes.words().map(|word| Leaf(word as i64))[..L::WIDTH]);
}

/// The unweighted terms for the mover, in the order of `TERMS`.
pub fn unweighted(node: &Node) -> Vec<f64> {
    let armies = Armies::<u64>::of(&[*node]);
    let contacts = contacts(armies.own.marbles, armies.enemy.marbles);
    let signed = |difference: u64| difference as i64 as f64;
    let [marbles, centrality, ring_3, ring_4, corners] =
        [MARBLES, CENTRALITY, ON_RING_3, ON_RING_4, ON_CORNERS].map(|field| signed(armies.tally(field)));
    let [links, pushes, ejections] =
        [contacts.links, contacts.pushes, contacts.ejections].map(|numbers| signed(armies.sum(numbers)));
    let count = |marbles: u64| signed(armies.count(marbles));
    let pairs_lost = |army: &Army<u64>| (0..army.lost).sum::<u64>() as f64;
    let mean_distance =
        |army: &Army<u64>| army.spread() as f64 / (army.size * army.size.saturating_sub(1)).max(1) as f64;
    let terms = [
        centrality,
        2.0 * links,
        -ring_4,
        6.0 * marbles - 2.0 * ring_4 - corners - 2.0 * links,
        -count(contacts.isolated),
        -count(contacts.endangered),
        links,
        count(contacts.fortified),
        pairs_lost(&armies.enemy),
        -pairs_lost(&armies.own),
        -5.0 * ring_3 - 10.0 * ring_4 - 2.0 * corners,
        mean_distance(&armies.enemy) - mean_distance(&armies.own),
        pushes,
        ejections,
        pushes - signed(armies.presence(contacts.pushes.any())),
        -count(contacts.trapped),
    ];
    // Adding zero turns −0 into 0.
    terms.iter().map(|term| term + 0.0).collect()
}
