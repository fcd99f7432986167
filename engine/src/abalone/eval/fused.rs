//! The fast case: the 16 built-in terms in one pass. Their weights are folded into factors of the
//! raw counts, which several terms share.

use super::armies::{Armies, Army};
use super::contacts::{Contacts, TwoBits, contacts};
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

/// All that the terms need beyond a node's own sums. `Contacts` says what each is.
struct Findings<L> {
    links: TwoBits<L>,
    isolated: L,
    endangered: L,
    fortified: L,
    pushes: TwoBits<L>,
    ejections: TwoBits<L>,
    trapped: L,
    /// For the mover, and for the waiting side.
    full_spreads: [L; 2],
}

impl<L: Lanes> Findings<L> {
    #[inline(always)]
    fn of(armies: &Armies<L>, contacts: &Contacts<L>) -> Self {
        let &Contacts { links, isolated, endangered, fortified, pushes, ejections, trapped, .. } = contacts;
        let full_spreads = [armies.own.spread_if_full(), armies.enemy.spread_if_full()];
        Findings { links, isolated, endangered, fortified, pushes, ejections, trapped, full_spreads }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Findings<u64> {
        let word = |lanes: L| lanes.words()[lane];
        let two_bits = |bits: TwoBits<L>| TwoBits { ones: word(bits.ones), twos: word(bits.twos) };
        Findings {
            links: two_bits(self.links),
            isolated: word(self.isolated),
            endangered: word(self.endangered),
            fortified: word(self.fortified),
            pushes: two_bits(self.pushes),
            ejections: two_bits(self.ejections),
            trapped: word(self.trapped),
            full_spreads: [word(self.full_spreads[0]), word(self.full_spreads[1])],
        }
    }
}

impl Factors {
    /// The factors for when the other player moves, and for when the searching player does.
    /// The weights are in the order of `TERMS`.
    pub fn of(weights: [f64; 16]) -> [Factors; 2] {
        let fixed = weights.map(to_fixed);
        let [.., gain, loss, _, _, _, _, _, _] = fixed;
        [Factors::for_mover(fixed, gain, loss), Factors::for_mover(fixed, loss, gain)]
    }

    fn for_mover(fixed: [i64; 16], mover_loss: i64, waiter_loss: i64) -> Factors {
        let [center, cohesion, edge, mob, iso, dng, chain, fortress, ..] = fixed;
        let [.., cases, compac, sumito, menace, fourch, piege] = fixed;
        let by_losses = |weight: i64| {
            std::array::from_fn(|lost| {
                let lost = lost.min(6) as i64;
                (MATERIAL * POINT * lost + weight * (lost * (lost - 1) / 2)) as i32
            })
        };
        Factors {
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
        }
    }

    #[inline(always)]
    fn cheap_terms<L: Lanes>(&self, armies: &Armies<L>, found: &Findings<L>) -> L {
        let made = armies.enemy.lost.look_up(&self.losses[1]).times(1);
        made.sub(armies.own.lost.look_up(&self.losses[0]).times(1))
            .add(armies.tally(MARBLES).times(self.marble))
            .add(armies.tally(CENTRALITY).times(self.centrality))
            .add(armies.tally(ON_RING_3).times(self.ring_3))
            .add(armies.tally(ON_RING_4).times(self.ring_4))
            .add(armies.tally(ON_CORNERS).times(self.corner))
            .add(armies.sum(found.links).times(self.link))
            .add(armies.count(found.isolated).times(self.isolated))
            .add(armies.count(found.endangered).times(self.endangered))
            .add(armies.count(found.fortified).times(self.fortified))
    }

    #[inline(always)]
    fn costly_terms<L: Lanes>(&self, armies: &Armies<L>, found: &Findings<L>) -> L {
        let own = &armies.own;
        let enemy = &armies.enemy;
        own.spread(found.full_spreads[0])
            .product(own.size.look_up(&self.spread))
            .sub(enemy.spread(found.full_spreads[1]).product(enemy.size.look_up(&self.spread)))
            // Every push but a side's first is a fork.
            .add(armies.sum(found.pushes).times(self.push + self.fork))
            .sub(armies.presence(found.pushes.any()).times(self.fork))
            .add(armies.sum(found.ejections).times(self.ejection))
            .add(armies.count(found.trapped).times(self.trapped))
    }

    #[inline(always)]
    fn leaves<L: Lanes, const COSTLY: bool>(&self, armies: &Armies<L>, found: &Findings<L>) -> L {
        let mut score = self.cheap_terms(armies, found);
        if COSTLY {
            score = score.add(self.costly_terms(armies, found));
        }
        let is_lost = armies.own.lost.add(L::splat(2)).shift_right(3);
        let is_unsettled = found.ejections.any().and(armies.own.marbles).or(is_lost).at_most_one();
        score.sub(is_lost.shift_left(Leaf::LOST_SHIFT)).shift_left(1).or(is_unsettled)
    }

    #[inline(always)]
    pub fn store_leaves<L: Lanes, const COSTLY: bool>(
        &self,
        nodes: &[Node],
        armies: &Armies<L>,
        contacts: &Contacts<L>,
        leaves: &mut [Leaf],
    ) {
        let found = Findings::of(armies, contacts);
        if L::IS_GOOD_AT_NUMBERS {
            let words = self.leaves::<L, COSTLY>(armies, &found).words();
            leaves[..L::WIDTH].copy_from_slice(&words.map(|word| Leaf(word as i64))[..L::WIDTH]);
        } else {
            for lane in 0..L::WIDTH {
                leaves[lane] = Leaf(self.leaves::<u64, COSTLY>(&Armies::of(&nodes[lane..]), &found.lane(lane)) as i64);
            }
        }
    }

    #[inline(always)]
    fn score<L: Lanes, const COSTLY: bool>(&self, nodes: &[Node], leaves: &mut [Leaf]) {
        let armies = Armies::<L>::of(nodes);
        self.store_leaves::<L, COSTLY>(nodes, &armies, &contacts(armies.own.marbles, armies.enemy.marbles), leaves);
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
                self.score::<L, true>(nodes, leaves);
            }
        } else {
            for (nodes, leaves) in batches {
                self.score::<L, false>(nodes, leaves);
            }
        }
    }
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
    let mean_distance = |army: &Army<u64>| {
        army.spread(army.spread_if_full()) as f64 / (army.size * army.size.saturating_sub(1)).max(1) as f64
    };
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
