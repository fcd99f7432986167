//! The names that the language knows without a call.

use super::tree::{Cells, Fact, Number, Operator, PerCell, PushKind, Tally, Whose};
use super::value::{Bounded, Value};
use crate::hex::cell::{CELLS, Cell, CellSet};
use crate::hex::geometry::{CORNERS, RINGS, images_of};
use crate::hex::{LOSING_COUNT, MAX_MARBLES};

/// A marble can push along three lines.
const MOST_PUSHES: i64 = 3 * MAX_MARBLES as i64;

#[rustfmt::skip]
pub const NAMES: [&str; 31] = [
    "own", "enemy", "empty", "board", "edge", "corners", "ring0", "ring1", "ring2", "ring3", "ring4", "core", "middle",
    "rim", "trapped", "exposed", "allies", "pushers", "pushable", "ejectable", "made", "lost", "lead", "pushes",
    "answeredPushes", "idlePushes", "splittingPushes", "groups", "largestGroup", "territory", "e5",
];

/// What `name`, in small letters, means for one side. `kind` narrows the names that are about pushes.
pub fn meaning(name: &str, whose: Whose, kind: Option<PushKind>) -> Option<Value> {
    let up_to = |number: Number, most: i64| Bounded { number, least: 0, most };
    let fact = |fact: Fact, most: i64| Value::Number(up_to(Number::Fact(fact, whose), most));
    let lost = |whose: Whose| up_to(Number::Fact(Fact::Lost, whose), LOSING_COUNT.into());
    let fixed = |cells: CellSet| Value::Cells(Cells::Fixed(cells));
    let tally = |tally: Tally| Value::PerCell(PerCell::of(tally));
    Some(match name {
        "own" => Value::Cells(Cells::Marbles(whose)),
        "enemy" => Value::Cells(Cells::Marbles(whose.other())),
        "empty" => Value::Cells(Cells::Empty),
        "board" => fixed(CellSet::ALL),
        "corners" => fixed(CORNERS),
        "ring0" => fixed(RINGS[0]),
        "ring1" => fixed(RINGS[1]),
        "ring2" => fixed(RINGS[2]),
        "ring3" => fixed(RINGS[3]),
        "ring4" | "edge" => fixed(RINGS[4]),
        "core" => fixed(RINGS[0] | RINGS[1]),
        "middle" => fixed(RINGS[0] | RINGS[1] | RINGS[2]),
        "rim" => fixed(RINGS[3] | RINGS[4]),
        "trapped" => Value::Cells(Cells::Trapped),
        "exposed" => Value::Cells(Cells::Exposed),
        "allies" => tally(Tally::Allies),
        "pushers" => tally(Tally::Pushers(kind)),
        "pushable" => tally(Tally::Pushable),
        "ejectable" => tally(Tally::Ejectable),
        "made" => Value::Number(lost(whose.other())),
        "lost" => Value::Number(lost(whose)),
        "lead" => Value::Number(lost(whose.other()).combine(Operator::Subtract, lost(whose)).ok()?),
        "pushes" => {
            Value::Number(up_to(Number::Sum(PerCell::of(Tally::Pushers(kind)), Cells::Marbles(whose)), MOST_PUSHES))
        }
        "answeredpushes" => fact(Fact::AnsweredPushes(kind), MOST_PUSHES),
        "idlepushes" => fact(Fact::IdlePushes, MOST_PUSHES),
        "splittingpushes" => fact(Fact::SplittingPushes, MOST_PUSHES),
        "groups" => fact(Fact::Groups, MAX_MARBLES.into()),
        "largestgroup" => fact(Fact::LargestGroup, MAX_MARBLES.into()),
        "territory" => fact(Fact::Territory, 12 * CELLS as i64),
        _ => {
            let &[letter, digit] = name.as_bytes() else { return None };
            fixed(images_of(Cell::parse(letter, digit)?))
        }
    })
}
