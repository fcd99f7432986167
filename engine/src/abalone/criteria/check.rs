//! From syntax to a tree: resolves names, checks types and bounds every number.

use super::shape::read_picture;
use super::syntax::{Declaration, Form, Setting, Syntax, Token};
use super::tree::{Cells, Heading, MAX_TABLE, Number, Operator, PerCell, PushKind, Shape, Spot, Tally, Whose};
use super::value::{Bounded, Value, each_cell, look_up, operate};
use super::{Definition, Fault, Sides, words};
use crate::hex::cell::CELLS;
use crate::text::{one_line, parse_number, unknown};

/// Of a criterion with its constants written out. Inside `eachDirection`, an operation counts six times.
const MAX_OPERATIONS: usize = 3000;
const MAX_DEPTH: usize = 100;
const MAX_STEPS: i64 = 8;
const MAX_GUESS: f64 = 10_000.0;

/// How each function is called.
const FUNCTIONS: [(&str, &str); 13] = [
    ("count", "count(cells)"),
    ("sum", "sum(a number for each cell, cells)"),
    ("neighbours", "neighbours(cells)"),
    ("step", "step(cells, direction) or step(cells, direction, steps)"),
    ("eachDirection", "eachDirection(d => …)"),
    (
        "shape",
        "shape(\"o o x\"), perhaps with cells to lie within, inward or outward, and a legend such as { n: ~own }",
    ),
    ("forEnemy", "forEnemy(value)"),
    ("min", "min(number, number)"),
    ("max", "max(number, number)"),
    ("abs", "abs(number)"),
    ("pushes", "pushes(2, 1), pushes(3, 1) or pushes(3, 2)"),
    ("pushers", "pushers(2, 1), pushers(3, 1) or pushers(3, 2)"),
    ("answeredPushes", "answeredPushes(2, 1), answeredPushes(3, 1) or answeredPushes(3, 2)"),
];

/// Gives a plain error its place.
trait Placed<T> {
    fn at(self, at: usize) -> Result<T, Fault>;
}

impl<T> Placed<T> for Result<T, String> {
    fn at(self, at: usize) -> Result<T, Fault> {
        self.map_err(|cause| Fault::new(at, cause))
    }
}

pub fn definition(declaration: &Declaration, source: &str) -> Result<Definition, Fault> {
    let Declaration { name, sentence, constants, count, .. } = declaration;
    let mut checker = Checker { operations: 0 };
    let scope = Scope { constants, directions: &[], whose: Whose::Own, depth: 0 };
    for (index, (name, value)) in constants.iter().enumerate() {
        if constants[..index].iter().any(|(earlier, _)| earlier.text.eq_ignore_ascii_case(name.text)) {
            return Err(Fault::new(name.at, format!("{} is defined twice", name.text)));
        }
        checker.value(value, Scope { constants: &constants[..index], ..scope })?;
    }
    let (dividend, divisor) = match &count.form {
        Form::Binary("/", operands) => (&operands[0], checker.constant(&operands[1], scope)?),
        _ => (count, 1),
    };
    if divisor <= 0 {
        return Err(Fault::new(count.at, "expected to divide by a number above 0"));
    }
    let counted = checker.number(dividend, scope)?;
    if let Some(value) = counted.as_constant() {
        return Err(Fault::new(count.at, format!("this is constant: it is {value} on every board")));
    }
    let (sides, guess) = settings(&declaration.options)?;
    let unescaped = sentence.text.replace("\\\"", "\"").replace("\\'", "'");
    Ok(Definition {
        name: name.text.into(),
        sentence: one_line(unescaped.trim()),
        source: source.into(),
        sides,
        guess,
        magnitude: counted.most.max(-counted.least),
        count: counted.number,
        divisor,
    })
}

fn settings(options: &[(usize, Setting)]) -> Result<(Sides, Option<f64>), Fault> {
    let mut sides = None;
    let mut guess = None;
    for (at, setting) in options {
        let was_given = match setting {
            Setting::Term(given) => sides.replace(*given).is_some(),
            Setting::Weight(text) => guess.replace(parse_number(&text.replace('–', "-")).at(*at)?).is_some(),
        };
        if was_given {
            return Err(Fault::new(*at, "this is given twice"));
        }
        if guess.is_some_and(|weight| weight.abs() > MAX_GUESS) {
            return Err(Fault::new(*at, format!("expected a first guess within ±{MAX_GUESS}")));
        }
    }
    Ok((sides.unwrap_or(Sides::Difference), guess))
}

/// What names mean at one place.
#[derive(Clone, Copy)]
struct Scope<'s, 'a> {
    constants: &'s [(Token<'a>, Syntax<'a>)],
    /// The variables of the enclosing `eachDirection`s, outermost first. A hidden one has no name.
    directions: &'s [&'a str],
    whose: Whose,
    depth: usize,
}

struct Checker {
    operations: usize,
}

impl Checker {
    fn cells(&mut self, syntax: &Syntax, scope: Scope) -> Result<Cells, Fault> {
        self.value(syntax, scope)?.into_cells().at(syntax.at)
    }

    fn number(&mut self, syntax: &Syntax, scope: Scope) -> Result<Bounded, Fault> {
        self.value(syntax, scope)?.into_number().at(syntax.at)
    }

    fn constant(&mut self, syntax: &Syntax, scope: Scope) -> Result<i64, Fault> {
        self.value(syntax, scope)?.into_constant().at(syntax.at)
    }

    fn spend(&mut self, operations: usize, scope: Scope, at: usize) -> Result<(), Fault> {
        self.operations += operations * 6usize.pow(scope.directions.len() as u32);
        if self.operations > MAX_OPERATIONS || scope.depth > MAX_DEPTH {
            let limit = format!("{MAX_OPERATIONS} operations in a criterion, {MAX_DEPTH} deep");
            return Err(Fault::new(at, format!("with its constants written out, this passes the limit of {limit}")));
        }
        Ok(())
    }

    fn value(&mut self, syntax: &Syntax, scope: Scope) -> Result<Value, Fault> {
        let at = syntax.at;
        let scope = Scope { depth: scope.depth + 1, ..scope };
        self.spend(1, scope, at)?;
        let zero = || Bounded::constant(0).map(Value::Number).at(at);
        match &syntax.form {
            Form::Digits(digits) => whole_number(digits).map(Value::Number).at(at),
            Form::Name(name) => self.name(name, scope, at),
            Form::Call(name, arguments) => self.call(name, arguments, scope, at),
            Form::Table(entries) if (1..=MAX_TABLE).contains(&entries.len()) => {
                entries.iter().map(|entry| self.constant(entry, scope)).collect::<Result<_, _>>().map(Value::Table)
            }
            Form::Table(_) => Err(Fault::new(at, format!("expected 1 to {MAX_TABLE} entries in a table"))),
            Form::Index(parts) => {
                let entries = self.value(&parts[0], scope)?.into_table().at(at)?;
                look_up(entries, self.value(&parts[1], scope)?).at(parts[1].at)
            }
            Form::Unary("~", inner) => Ok(Value::Cells(Cells::Not(Box::new(self.cells(inner, scope)?)))),
            Form::Unary("-", inner) => operate(Operator::Subtract, zero()?, self.value(inner, scope)?).at(at),
            Form::Unary(_, inner) => match self.value(inner, scope)? {
                Value::Cells(_) => Err(Fault::new(at, "! is for numbers; the other cells are ~cells")),
                value => operate(Operator::Equal, value, zero()?).at(at),
            },
            Form::Binary(sign, operands) => self.binary(sign, operands, scope, at),
            Form::Choice(parts) => self.choice(parts, scope, at),
            Form::Text(_) | Form::Legend(_) => Err(Fault::new(at, "this belongs in a shape(…)")),
            Form::Arrow(..) => Err(Fault::new(at, "this belongs in eachDirection(…)")),
        }
    }

    /// A constant is checked again at each use, as `forEnemy` changes what it means.
    fn name(&mut self, name: &str, scope: Scope, at: usize) -> Result<Value, Fault> {
        if let Some(direction) = scope.directions.iter().rposition(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(Value::Direction(direction));
        }
        if let Some(index) = scope.constants.iter().position(|(known, _)| known.text.eq_ignore_ascii_case(name)) {
            let hidden = vec![""; scope.directions.len()];
            let own_scope = Scope { constants: &scope.constants[..index], directions: &hidden, ..scope };
            return self.value(&scope.constants[index].1, own_scope);
        }
        words::meaning(&name.to_ascii_lowercase(), scope.whose, None).ok_or_else(|| match usage_of(name) {
            Some(usage) => Fault::new(at, format!("expected {usage}")),
            None => {
                let constants = scope.constants.iter().map(|(known, _)| known.text);
                let known = words::NAMES.into_iter().chain(constants).chain(scope.directions.iter().copied());
                Fault::new(at, unknown("name", name, known.filter(|known| !known.is_empty())))
            }
        })
    }

    fn binary(&mut self, sign: &str, [left, right]: &[Syntax; 2], scope: Scope, at: usize) -> Result<Value, Fault> {
        if let Some(&(_, operator)) = Operator::SIGNS.iter().find(|(known, _)| *known == sign) {
            return operate(operator, self.value(left, scope)?, self.value(right, scope)?).at(at);
        }
        let join = match sign {
            "&" => Cells::And,
            "|" => Cells::Or,
            "^" => Cells::Xor,
            _ => return Err(Fault::new(at, "only the whole count can be divided, as in return (…) / 2")),
        };
        Ok(Value::Cells(join(Box::new([self.cells(left, scope)?, self.cells(right, scope)?]))))
    }

    fn choice(&mut self, [condition, one, other]: &[Syntax; 3], scope: Scope, at: usize) -> Result<Value, Fault> {
        let condition = self.number(condition, scope)?;
        let one = self.number(one, scope)?;
        let other = self.number(other, scope)?;
        let extremes = [one.least, one.most, other.least, other.most];
        Ok(Value::Number(match condition.as_constant() {
            Some(0) => other,
            Some(_) => one,
            None => Bounded::new(Number::Choice(Box::new([condition.number, one.number, other.number])), &extremes)
                .at(at)?,
        }))
    }

    fn call(&mut self, name: &str, arguments: &[Syntax], scope: Scope, at: usize) -> Result<Value, Fault> {
        let bounded = |number: Number, extremes: &[i64]| Bounded::new(number, extremes).map(Value::Number).at(at);
        let misuse = || match usage_of(name) {
            Some(usage) => Fault::new(at, format!("expected {usage}")),
            None => Fault::new(at, unknown("function", name, FUNCTIONS.map(|(known, _)| known))),
        };
        let lower = name.to_ascii_lowercase();
        match (lower.as_str(), arguments) {
            ("count", [cells]) => match self.cells(cells, scope)? {
                Cells::Fixed(fixed) => Bounded::constant(fixed.count().into()).map(Value::Number).at(at),
                cells => bounded(Number::Count(cells), &[0, CELLS as i64]),
            },
            ("sum", [numbers, cells]) => {
                let numbers = self.value(numbers, scope)?.into_per_cell().at(numbers.at)?;
                let extremes: Vec<i64> = numbers.values.iter().map(|value| value * CELLS as i64).chain([0]).collect();
                bounded(Number::Sum(numbers, self.cells(cells, scope)?), &extremes)
            }
            ("neighbours" | "neighbors", [cells]) => {
                Ok(Value::PerCell(PerCell::of(Tally::Neighbours(self.cells(cells, scope)?))))
            }
            ("step", [cells, direction, rest @ ..]) if rest.len() <= 1 => {
                let cells = self.cells(cells, scope)?;
                let direction = self.value(direction, scope)?.into_direction().at(direction.at)?;
                let steps = rest.first().map_or(Ok(1), |steps| self.constant(steps, scope))?;
                if steps.abs() > MAX_STEPS {
                    return Err(Fault::new(at, format!("expected -{MAX_STEPS} to {MAX_STEPS} steps")));
                }
                Ok(Value::Cells(Cells::Step(Box::new(cells), direction, steps as i32)))
            }
            ("eachdirection", [Syntax { form: Form::Arrow(variable, body), .. }]) => {
                let directions = [scope.directions, &[variable]].concat();
                match self.value(body, Scope { directions: &directions, ..scope })? {
                    Value::Number(Bounded { number, least, most }) => {
                        bounded(Number::EachDirection(Box::new(number)), &[6 * least, 6 * most])
                    }
                    cells => Ok(Value::PerCell(PerCell::of(Tally::EachDirection(cells.into_cells().at(body.at)?)))),
                }
            }
            ("shape", [Syntax { form: Form::Text(picture), .. }, rest @ ..]) => {
                let shape = self.shape(*picture, rest, scope)?;
                match shape.placements() {
                    0 => Err(Fault::new(picture.at, "this shape fits nowhere on the board")),
                    placements => bounded(Number::Shape(shape), &[0, placements.into()]),
                }
            }
            ("forenemy", [inner]) => self.value(inner, Scope { whose: scope.whose.other(), ..scope }),
            ("min" | "max", [left, right]) => {
                let operator = if lower == "min" { Operator::Min } else { Operator::Max };
                operate(operator, self.value(left, scope)?, self.value(right, scope)?).at(at)
            }
            ("abs", [inner]) => match self.value(inner, scope)? {
                Value::PerCell(numbers) => each_cell(numbers, i64::abs).at(at),
                value => {
                    let Bounded { number, least, most } = value.into_number().at(inner.at)?;
                    bounded(Number::Abs(Box::new(number)), &[least, most, 0.clamp(least, most)].map(i64::abs))
                }
            },
            ("pushes" | "pushers" | "answeredpushes", [pushers, moved]) => {
                let marbles = [self.constant(pushers, scope)?, self.constant(moved, scope)?];
                let kind = PushKind::ALL.into_iter().find(|kind| kind.marbles() == marbles);
                kind.and_then(|kind| words::meaning(&lower, scope.whose, Some(kind))).ok_or_else(misuse)
            }
            _ => Err(misuse()),
        }
    }

    /// `extras` are a legend, a heading, and cells that the shape must lie within.
    fn shape(&mut self, picture: Token, extras: &[Syntax], scope: Scope) -> Result<Shape, Fault> {
        let spent_before = self.operations;
        let mut letters = vec!['o', 'x', '.'];
        let mut sets = vec![Cells::Marbles(scope.whose), Cells::Marbles(scope.whose.other()), Cells::Empty];
        let mut region = None;
        let mut heading = None;
        for extra in extras {
            if let Some(given) = heading_of(extra, scope) {
                if heading.replace(given).is_some() {
                    return Err(Fault::new(extra.at, "expected one of inward and outward"));
                }
                continue;
            }
            let Form::Legend(entries) = &extra.form else {
                if region.replace(self.cells(extra, scope)?).is_some() {
                    return Err(Fault::new(extra.at, "expected one set of cells to lie within; join them by &"));
                }
                continue;
            };
            for (key, cells) in entries {
                let letter = key.text.to_ascii_lowercase().parse().ok().filter(|letter| !letters.contains(letter));
                letters.push(letter.ok_or_else(|| Fault::new(key.at, "expected one new letter; o and x are taken"))?);
                sets.push(self.cells(cells, scope)?);
            }
        }
        let mut spots = Vec::new();
        for symbol in read_picture(picture)? {
            let set = letters.iter().position(|&letter| letter == symbol.letter);
            if set.is_none() && symbol.letter != '#' {
                let known = "o (own), x (enemy), . (empty), # (outside), ? (anything) or a letter of the legend";
                return Err(Fault::new(symbol.at, format!("expected {known}, found \"{}\"", symbol.letter)));
            }
            spots.push(Spot { offset: symbol.offset, set });
        }
        let is_row = spots.len() > 1 && spots.iter().all(|spot| spot.offset.0 == spots[0].offset.0);
        if heading.is_some() && !is_row {
            return Err(Fault::new(picture.at, "only a row of two or more cells can lead inward or outward"));
        }
        // Each spot is looked at in up to 12 orientations, and each set gets a copy of the region.
        let copies = (self.operations - spent_before) * sets.len();
        self.spend(12 * spots.len() + copies, scope, picture.at)?;
        if let Some(region) = region {
            sets = sets.into_iter().map(|set| Cells::And(Box::new([set, region.clone()]))).collect();
        }
        Ok(Shape { spots, sets, heading })
    }
}

/// A constant of that name keeps its own meaning.
fn heading_of(extra: &Syntax, scope: Scope) -> Option<Heading> {
    let Form::Name(name) = &extra.form else { return None };
    let is_constant = scope.constants.iter().any(|(known, _)| known.text.eq_ignore_ascii_case(name));
    if is_constant { None } else { Heading::named(name) }
}

fn usage_of(function: &str) -> Option<&'static str> {
    FUNCTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(function)).map(|&(_, usage)| usage)
}

fn whole_number(digits: &str) -> Result<Bounded, String> {
    if digits.contains('.') {
        return Err("expected a whole number; the weight sets the scale, and the whole count can be divided".into());
    }
    Bounded::constant(digits.parse().map_err(|_| "this overflows: it has too many digits")?)
}
