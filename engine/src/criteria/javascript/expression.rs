//! A criterion's tree as a JavaScript expression in `own`, `enemy` and the helpers.

use super::CELL_CLASSES;
use crate::criteria::tree::{Cells, Fact, Number, Operator, PerCell, PushKind, Shape, Spot, Tally, Whose};
use crate::hex::cell::CellSet;

fn side(whose: Whose) -> &'static str {
    if whose == Whose::Own { "own" } else { "enemy" }
}

fn kind_argument(kind: Option<PushKind>) -> String {
    kind.map(PushKind::marbles).map_or(String::new(), |[pushers, moved]| format!(", \"{pushers}-{moved}\""))
}

/// `depth` is the number of enclosing `eachDirection`s.
fn cells(tree: &Cells, depth: usize) -> String {
    let joined =
        |both: &[Cells; 2], sign: &str| format!("({} {sign} {})", cells(&both[0], depth), cells(&both[1], depth));
    match tree {
        Cells::Fixed(CellSet::ALL) => "board".into(),
        Cells::Fixed(fixed) => {
            let classes = CELL_CLASSES.iter().filter(|(_, class)| *class & *fixed != CellSet::EMPTY);
            match classes.map(|&(name, _)| name).collect::<Vec<_>>()[..] {
                [only] => only.into(),
                ref names => format!("({})", names.join(" | ")),
            }
        }
        Cells::Marbles(whose) => format!("{}.marbles", side(*whose)),
        Cells::Empty => "empty(own, enemy)".into(),
        Cells::Trapped => "trapped(own, enemy)".into(),
        Cells::Exposed => "exposed(own, enemy)".into(),
        Cells::Not(inner) => format!("not({})", bare(cells(inner, depth))),
        Cells::And(both) => joined(both, "&"),
        Cells::Or(both) => joined(both, "|"),
        Cells::Xor(both) => joined(both, "^"),
        Cells::Step(inner, direction, steps) => {
            format!("move({}, {steps} * step{direction})", bare(cells(inner, depth)))
        }
        Cells::Where(numbers) => format!("where({})", per_cell(numbers, depth)),
    }
}

fn per_cell(numbers: &PerCell, depth: usize) -> String {
    let tally = match &numbers.tally {
        Tally::Neighbours(inner) => format!("neighbours({})", bare(cells(inner, depth))),
        Tally::EachDirection(inner) => {
            format!("tally(DIRECTIONS.map((step{depth}) => {}))", bare(cells(inner, depth + 1)))
        }
        Tally::Allies => "allies(own, enemy)".into(),
        Tally::Pushers(kind) => format!("fronts(own, enemy{})", kind_argument(*kind)),
        Tally::Pushable => "pushable(own, enemy)".into(),
        Tally::Ejectable => "ejectable(own, enemy)".into(),
    };
    if numbers.values == PerCell::UNCHANGED { tally } else { format!("mapped({:?}, {tally})", numbers.values) }
}

fn fact(fact: Fact, whose: Whose) -> String {
    let [own, enemy] = [whose, whose.other()].map(side);
    match fact {
        Fact::Lost => format!("{own}.lost"),
        Fact::Groups => format!("groupSizes({own}).length"),
        Fact::LargestGroup => format!("Math.max(0, ...groupSizes({own}))"),
        Fact::AnsweredPushes(kind) => format!("answeredPushes({own}, {enemy}{})", kind_argument(kind)),
        Fact::IdlePushes => format!("idlePushes({own}, {enemy})"),
        Fact::SplittingPushes => format!("splittingPushes({own}, {enemy})"),
        Fact::Territory => format!("territory({own}, {enemy})"),
    }
}

/// One line for each orientation.
fn shape(shape: &Shape, depth: usize) -> String {
    let spot = |spot: &Spot| match (spot.set.map(|set| cells(&shape.sets[set], depth)), spot.offset) {
        (Some(set), (0, 0)) => set,
        (Some(set), (rows, diagonals)) => format!("at({}, {rows}, {diagonals})", bare(set)),
        (None, (rows, diagonals)) => format!("~at(board, {rows}, {diagonals})"),
    };
    let counted = |spots: &Vec<Spot>| format!("count({})", spots.iter().map(spot).collect::<Vec<_>>().join(" & "));
    let orientations = shape.orientations(shape.first_inside().unwrap_or_default());
    format!("({})", orientations.iter().map(counted).collect::<Vec<_>>().join(" +\n"))
}

pub fn number(tree: &Number, depth: usize) -> String {
    let argument = |tree: &Number| bare(number(tree, depth));
    match tree {
        Number::Constant(value @ 0..) => value.to_string(),
        Number::Constant(value) => format!("({value})"),
        Number::Fact(known, whose) => fact(*known, *whose),
        Number::Count(inner) => format!("count({})", bare(cells(inner, depth))),
        Number::Sum(numbers, over) => format!("sum({}, {})", per_cell(numbers, depth), bare(cells(over, depth))),
        Number::Shape(inner) => shape(inner, depth),
        Number::EachDirection(inner) => format!("eachDirection((step{depth}) => {})", bare(number(inner, depth + 1))),
        Number::Abs(inner) => format!("Math.abs({})", argument(inner)),
        Number::Table(entries, index) => format!("entry({entries:?}, {})", argument(index)),
        Number::Choice(parts) => {
            let [condition, one, other] = parts.each_ref().map(|part| number(part, depth));
            format!("({condition} ? {one} : {other})")
        }
        Number::Binary(operator, both) => {
            let [left, right] = both.each_ref().map(|operand| number(operand, depth));
            let sign = Operator::SIGNS.iter().find(|(_, known)| known == operator).map_or("", |(sign, _)| sign);
            match operator {
                Operator::Min => format!("Math.min({}, {})", bare(left), bare(right)),
                Operator::Max => format!("Math.max({}, {})", bare(left), bare(right)),
                Operator::Add | Operator::Subtract | Operator::Multiply => format!("({left} {sign} {right})"),
                _ => format!("({left} {sign} {right} ? 1 : 0)"),
            }
        }
    }
}

/// Without its outer brackets. An expression from here that opens with one is wholly inside it.
pub fn bare(expression: String) -> String {
    expression.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).map_or(expression.clone(), String::from)
}
