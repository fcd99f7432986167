//! The language by its definitions, slow and obvious, to test the compiled form against.

use super::Criterion;
use super::tree::{Cells, Fact, Heading, Number, PerCell, PushKind, Shape, Tally, Whose};
use crate::abalone::board::Board;
use crate::abalone::oracle::{Coordinates, Oracle, Shift, along, distance, ring};
use crate::hex::cell::{CellSet, DIRECTIONS};
use crate::hex::geometry::mirror_step;
use std::collections::{BTreeMap, BTreeSet};

type CoordinateSet = BTreeSet<Coordinates>;

fn places(cells: CellSet) -> CoordinateSet {
    cells.cells().map(|cell| cell.coordinates()).collect()
}

fn board_where(test: impl Fn(Coordinates) -> bool) -> CoordinateSet {
    places(CellSet::ALL).into_iter().filter(|&place| test(place)).collect()
}

/// One for each front marble and direction, with as many pushers as there are.
fn pushes(side: &Oracle) -> Vec<Shift> {
    let is_longest =
        |shift: &Shift| shift.group.len() == 3 || !side.own.contains(&along(shift.group[0], shift.step, -1));
    side.shifts().into_iter().filter(|shift| !shift.pushed.is_empty() && is_longest(shift)).collect()
}

fn ejects(push: &Shift) -> bool {
    push.pushed.iter().any(|&marble| ring(along(marble, push.step, 1)) > 4)
}

fn is_of_kind(push: &Shift, kind: Option<PushKind>) -> bool {
    kind.is_none_or(|kind| kind.marbles() == [push.group.len() as i64, push.pushed.len() as i64])
}

fn after(side: &Oracle, push: &Shift) -> Oracle {
    let moved = |marbles: &CoordinateSet, movers: &[Coordinates]| {
        let landed = marbles.iter().map(|&marble| along(marble, push.step, movers.contains(&marble).into()));
        landed.filter(|&marble| ring(marble) <= 4).collect()
    };
    Oracle { own: moved(&side.own, &push.group), enemy: moved(&side.enemy, &push.pushed), ..side.clone() }
}

fn group_sizes(marbles: &CoordinateSet) -> Vec<usize> {
    let mut groups: Vec<Vec<Coordinates>> = Vec::new();
    for &marble in marbles {
        let touches = |group: &Vec<Coordinates>| group.iter().any(|&other| distance(marble, other) == 1);
        let (joined, apart): (Vec<_>, Vec<_>) = groups.into_iter().partition(touches);
        groups = apart;
        groups.push([joined.concat(), vec![marble]].concat());
    }
    groups.iter().map(Vec::len).collect()
}

fn steps_to_reach(side: &Oracle) -> BTreeMap<Coordinates, i64> {
    let row = |marbles: &CoordinateSet, from: Coordinates, step: Coordinates, sign: i32| {
        (1..).take_while(|&count| marbles.contains(&along(from, step, sign * count))).count() as i32
    };
    let mut reached: BTreeMap<Coordinates, i64> = side.own.iter().map(|&marble| (marble, 0)).collect();
    for steps in 1..=4 {
        for (from, _) in reached.clone().into_iter().filter(|&(_, at)| at == steps - 1) {
            for step in DIRECTIONS {
                let ahead = row(&side.enemy, from, step, 1);
                let gives_way = !side.own.contains(&along(from, step, ahead + 1))
                    && ahead < 3.min(1 + row(&side.own, from, step, -1));
                if side.is_empty(along(from, step, 1)) || (ahead > 0 && gives_way) {
                    reached.entry(along(from, step, 1)).or_insert(steps);
                }
            }
        }
    }
    reached
}

/// One side's view of a board.
struct Interpreter {
    own: Oracle,
    enemy: Oracle,
    /// Both sides' pushes, each with its pusher.
    pushes: Vec<(Shift, Whose)>,
}

impl Interpreter {
    fn side(&self, whose: Whose) -> &Oracle {
        if whose == Whose::Own { &self.own } else { &self.enemy }
    }

    fn count_pushes(&self, test: impl Fn(&Shift, Whose) -> bool) -> usize {
        self.pushes.iter().filter(|(push, whose)| test(push, *whose)).count()
    }

    fn cells(&self, cells: &Cells, directions: &[Coordinates]) -> CoordinateSet {
        let of = |cells: &Cells| self.cells(cells, directions);
        match cells {
            Cells::Fixed(fixed) => places(*fixed),
            Cells::Marbles(whose) => self.side(*whose).own.clone(),
            Cells::Empty => board_where(|place| self.own.is_empty(place)),
            Cells::Trapped => {
                let shifts = [self.own.shifts(), self.enemy.shifts()];
                let retreats = |marble: Coordinates, shift: &Shift| {
                    shift.in_line && shift.group.contains(&marble) && ring(along(marble, shift.step, 1)) < ring(marble)
                };
                let is_free = |marble: Coordinates| shifts.iter().flatten().any(|shift| retreats(marble, shift));
                board_where(|place| !self.own.is_empty(place) && ring(place) >= 3 && !is_free(place))
            }
            Cells::Exposed => board_where(|place| {
                self.count_pushes(|push, whose| {
                    let landed = along(place, push.step, 1);
                    let near =
                        || after(self.side(whose), push).enemy.into_iter().filter(|&ally| distance(ally, landed) <= 2);
                    push.pushed.contains(&place) && (ring(landed) == 4 || (ring(landed) < 4 && near().count() == 1))
                }) > 0
            }),
            Cells::Not(inner) => &places(CellSet::ALL) - &of(inner),
            Cells::And(both) => &of(&both[0]) & &of(&both[1]),
            Cells::Or(both) => &of(&both[0]) | &of(&both[1]),
            Cells::Xor(both) => &of(&both[0]) ^ &of(&both[1]),
            Cells::Step(inner, direction, steps) => {
                let inner = of(inner);
                board_where(|place| inner.contains(&along(place, directions[*direction], -steps)))
            }
            Cells::Where(numbers) => self
                .per_cell(numbers, directions)
                .into_iter()
                .filter(|entry| entry.1 != 0)
                .map(|entry| entry.0)
                .collect(),
        }
    }

    fn per_cell(&self, numbers: &PerCell, directions: &[Coordinates]) -> BTreeMap<Coordinates, i64> {
        let around =
            |place: Coordinates, set: &CoordinateSet| set.iter().filter(|&&other| distance(place, other) == 1).count();
        let sets: Vec<CoordinateSet> = match &numbers.tally {
            Tally::Neighbours(cells) => vec![self.cells(cells, directions)],
            Tally::EachDirection(cells) => {
                DIRECTIONS.map(|step| self.cells(cells, &[directions, &[step]].concat())).into()
            }
            _ => vec![self.own.own.clone(), self.own.enemy.clone()],
        };
        let tally = |place: Coordinates| match &numbers.tally {
            Tally::Neighbours(_) => around(place, &sets[0]),
            Tally::EachDirection(_) => sets.iter().filter(|set| set.contains(&place)).count(),
            Tally::Allies => sets.iter().find(|side| side.contains(&place)).map_or(0, |side| around(place, side)),
            Tally::Pushers(kind) => {
                self.count_pushes(|push, _| is_of_kind(push, *kind) && push.group.last() == Some(&place))
            }
            Tally::Pushable => self.count_pushes(|push, _| push.pushed.contains(&place)),
            Tally::Ejectable => self.count_pushes(|push, _| ejects(push) && push.pushed.last() == Some(&place)),
        };
        places(CellSet::ALL).into_iter().map(|place| (place, numbers.values[tally(place)])).collect()
    }

    fn fact(&self, fact: Fact, whose: Whose) -> i64 {
        let side = self.side(whose);
        let quiet_pushes = |test: &dyn Fn(&Shift, Oracle) -> bool| {
            self.count_pushes(|push, pusher| pusher == whose && !ejects(push) && test(push, after(side, push))) as i64
        };
        match fact {
            Fact::Lost => side.suffered.into(),
            Fact::Groups => group_sizes(&side.own).len() as i64,
            Fact::LargestGroup => group_sizes(&side.own).into_iter().max().unwrap_or(0) as i64,
            Fact::AnsweredPushes(kind) => quiet_pushes(&|push, after| {
                let moved: Vec<Coordinates> =
                    pushes(&after.swapped()).into_iter().flat_map(|answer| answer.pushed).collect();
                is_of_kind(push, kind) && push.group.iter().any(|&pusher| moved.contains(&along(pusher, push.step, 1)))
            }),
            Fact::IdlePushes => quiet_pushes(&|push, after| {
                let ahead = |count: i32| along(push.pushed[0], push.step, count);
                let follows_up = |next: &Shift| {
                    next.pushed[0] == ahead(1) && next.step != push.step && along(next.step, push.step, 1) != (0, 0)
                };
                is_of_kind(push, Some(PushKind::TwoOnOne))
                    && [2, 3].iter().all(|&count| side.enemy.contains(&ahead(count)))
                    && !pushes(&after).iter().any(follows_up)
            }),
            Fact::SplittingPushes => {
                quiet_pushes(&|_, after| group_sizes(&after.enemy).len() > group_sizes(&side.enemy).len())
            }
            Fact::Territory => {
                let theirs = steps_to_reach(self.side(whose.other()));
                let is_owned = |(place, steps): &(Coordinates, i64)| {
                    side.is_empty(*place) && theirs.get(place).is_none_or(|other| steps < other)
                };
                steps_to_reach(side).into_iter().filter(is_owned).map(|(_, steps)| 12 / steps).sum()
            }
        }
    }

    fn shape(&self, shape: &Shape, directions: &[Coordinates]) -> i64 {
        let sets: Vec<CoordinateSet> = shape.sets.iter().map(|set| self.cells(set, directions)).collect();
        let anchor = shape.spots.iter().find(|spot| spot.set.is_some()).unwrap().offset;
        let mut found = BTreeSet::new();
        for origin in places(CellSet::ALL) {
            for symmetry in 0..12 {
                let laid = shape
                    .spots
                    .iter()
                    .map(|spot| (along(origin, mirror_step(along(spot.offset, anchor, -1), symmetry), 1), spot.set));
                let rings: Vec<_> = laid.clone().map(|(place, _)| ring(place)).collect();
                let is_headed = match shape.heading {
                    None => true,
                    Some(Heading::Inward) => rings.last() < rings.first(),
                    Some(Heading::Outward) => rings.last() > rings.first(),
                };
                if is_headed
                    && laid.clone().all(|(place, set)| set.map_or(ring(place) > 4, |set| sets[set].contains(&place)))
                {
                    found.insert(laid.collect::<BTreeSet<_>>());
                }
            }
        }
        found.len() as i64
    }

    fn number(&self, number: &Number, directions: &[Coordinates]) -> i64 {
        let of = |number: &Number| self.number(number, directions);
        match number {
            Number::Constant(value) => *value,
            Number::Fact(fact, whose) => self.fact(*fact, *whose),
            Number::Count(cells) => self.cells(cells, directions).len() as i64,
            Number::Sum(numbers, cells) => {
                let numbers = self.per_cell(numbers, directions);
                self.cells(cells, directions).iter().map(|place| numbers[place]).sum()
            }
            Number::Shape(shape) => self.shape(shape, directions),
            Number::EachDirection(inner) => {
                DIRECTIONS.iter().map(|&step| self.number(inner, &[directions, &[step]].concat())).sum()
            }
            Number::Binary(operator, both) => operator.apply(of(&both[0]), of(&both[1])),
            Number::Abs(inner) => of(inner).abs(),
            Number::Choice(parts) => of(&parts[if of(&parts[0]) != 0 { 1 } else { 2 }]),
            Number::Table(entries, index) => entries[of(index).clamp(0, entries.len() as i64 - 1) as usize],
        }
    }
}

/// Each criterion's count for the mover and for the waiting side.
pub fn counts(criteria: &[Criterion], board: &Board) -> Vec<[f64; 2]> {
    let views = [*board, board.swapped()].map(|board| {
        let own = Oracle::of(&board);
        let enemy = own.swapped();
        let own_pushes = pushes(&own).into_iter().map(|push| (push, Whose::Own));
        let all = own_pushes.chain(pushes(&enemy).into_iter().map(|push| (push, Whose::Enemy))).collect();
        Interpreter { own, enemy, pushes: all }
    });
    let count = |criterion: &Criterion, view: &Interpreter| {
        view.number(&criterion.count, &[]) as f64 / criterion.divisor as f64
    };
    criteria.iter().map(|criterion| views.each_ref().map(|view| count(criterion, view))).collect()
}
