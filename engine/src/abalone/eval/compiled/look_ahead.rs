//! The notions that play each push. One push is played on every board at a time, and sibling
//! boards mostly have the same ones.

use super::flood::{beside, groups};
use crate::abalone::criteria::tree::{Fact, PushKind};
use crate::abalone::movegen::pushers;
use crate::hex::cell::CellSet;
use crate::hex::geometry::{RINGS, opposite, reach, rotation};
use crate::hex::lanes::HexLanes;
use crate::hex::lanes::{each_direction, look};
use crate::lanes::Lanes;

/// By direction, the front marbles that push one marble, and two.
#[inline(always)]
fn fronts<L: Lanes>(own: L, enemy: L) -> [(L, L); 6] {
    let mut fronts = [(own, own); 6];
    each_direction!(D => fronts[D] = pushers::<L, D>(own, enemy));
    fronts
}

/// The marbles that pushes would move first, along each of the three lines, and those behind them.
#[inline(always)]
fn victims<L: Lanes>(own: L, enemy: L) -> ([L; 3], L) {
    let fronts = fronts(own, enemy);
    let mut firsts = [L::splat(0); 3];
    let mut seconds = L::splat(0);
    each_direction!(D => {
        let (one, two) = fronts[D];
        firsts[D % 3] = firsts[D % 3].or(look!(one.or(two), D, -1));
        seconds = seconds.or(look!(two, D, -2));
    });
    (firsts, seconds)
}

/// The cells moved one step. Those that leave the board are gone.
#[inline(always)]
fn moved<L: Lanes>(cells: L, direction: usize) -> L {
    cells.within(reach(direction, 1)).rotate(rotation(direction, -1)).within(CellSet::ALL)
}

/// At most one push on each board, and the board after it.
struct Push<L> {
    front: L,
    first: L,
    second: L,
    pushers_after: L,
    own_after: L,
    enemy_after: L,
}

impl<L: Lanes> Push<L> {
    /// Takes the lowest of each board's `fronts`. `on_two` has those that push two marbles.
    #[inline(always)]
    fn take(fronts: &mut L, on_two: L, direction: usize, [own, enemy]: [L; 2]) -> Push<L> {
        let front = fronts.without(fronts.sub(L::splat(1)));
        *fronts = fronts.without(front);
        let behind = moved(front, opposite(direction));
        let pushers = front.or(behind).or(moved(behind, opposite(direction)).and(own));
        let first = moved(front, direction);
        let second = moved(moved(front.and(on_two), direction), direction);
        let pushers_after = moved(pushers, direction);
        let enemy_after = enemy.without(first.or(second)).or(moved(first.or(second), direction));
        Push { front, first, second, pushers_after, own_after: own.without(pushers).or(pushers_after), enemy_after }
    }
}

/// The fronts of the pushes in a direction that eject nothing and that `fact` may count.
#[inline(always)]
fn eligible<L: Lanes>(fact: Fact, direction: usize, (one, two): (L, L), [own, enemy]: [L; 2]) -> L {
    let one = one.within(reach(direction, 2));
    let two = two.within(reach(direction, 3));
    let has_third = moved(moved(own, direction), direction);
    match fact {
        Fact::AnsweredPushes(Some(PushKind::TwoOnOne)) => one.without(has_third),
        Fact::AnsweredPushes(Some(PushKind::ThreeOnOne)) => one.and(has_third),
        Fact::AnsweredPushes(Some(PushKind::ThreeOnTwo)) => two,
        Fact::IdlePushes => {
            let back = opposite(direction);
            let row_starts = enemy.and(moved(enemy, back));
            one.without(has_third).and(moved(moved(moved(row_starts, back), back), back))
        }
        _ => one.or(two),
    }
}

/// The side's pushes that are as the fact says.
#[inline(always)]
pub fn count<L: Lanes>(fact: Fact, sides: [L; 2]) -> L {
    let [own, enemy] = sides;
    let mut count = L::splat(0);
    let groups_before = if fact == Fact::SplittingPushes { groups(enemy).count } else { count };
    for (direction, &(one, two)) in fronts(own, enemy).iter().enumerate() {
        if one.or(two).is_zero() {
            continue;
        }
        let mut fronts = eligible(fact, direction, (one, two), sides);
        while !fronts.is_zero() {
            let push = Push::take(&mut fronts, two, direction, sides);
            let counts = match fact {
                Fact::SplittingPushes => groups_before.sub(groups(push.enemy_after).count).shift_right(63),
                Fact::IdlePushes => {
                    let (firsts, _) = victims(push.own_after, push.enemy_after);
                    let across = firsts[(direction + 1) % 3].or(firsts[(direction + 2) % 3]);
                    push.front.at_most_one().sub(across.and(moved(push.first, direction)).at_most_one())
                }
                _ => {
                    let (firsts, seconds) = victims(push.enemy_after, push.own_after);
                    firsts[0].or(firsts[1]).or(firsts[2]).or(seconds).and(push.pushers_after).at_most_one()
                }
            };
            count = count.add(counts);
        }
    }
    count
}

/// The enemy marbles that some push takes to the edge, or out of two steps of all their allies.
#[inline(always)]
pub fn exposing<L: Lanes>(sides: [L; 2]) -> L {
    let mut exposed = L::splat(0);
    for (direction, &(one, two)) in fronts(sides[0], sides[1]).iter().enumerate() {
        let mut fronts = one.or(two);
        while !fronts.is_zero() {
            let push = Push::take(&mut fronts, two, direction, sides);
            // Two that are pushed together stay neighbours, unless one falls and leaves the other on the edge.
            let landed = moved(push.first.or(push.second), direction);
            let first_landed = moved(push.first, direction);
            let allies = beside(beside(first_landed)).and(push.enemy_after).without(first_landed);
            let if_alone = allies.at_most_one().sub(L::splat(1));
            let landed_exposed = landed.and(if_alone.or(L::splat(RINGS[4].bits())));
            exposed = exposed.or(moved(landed_exposed, opposite(direction)));
        }
    }
    exposed
}
