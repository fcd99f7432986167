//! The types of the language, the conversions between them, and the bounds of every number.

use super::tree::{Cells, Direction, Number, Operator, PerCell};

/// No number may be able to pass this, so the product of any two fits a vector's multiplication.
const MAX_NUMBER: i64 = 1_000_000;

pub enum Value {
    Cells(Cells),
    PerCell(PerCell),
    Number(Bounded),
    Table(Vec<i64>),
    Direction(Direction),
}

/// A number, and the least and the most that it can be on any board.
pub struct Bounded {
    pub number: Number,
    pub least: i64,
    pub most: i64,
}

fn within_limit(value: i64) -> Result<i64, String> {
    if value.abs() > MAX_NUMBER {
        return Err(format!("this overflows: it can reach {value}, and the limit is ±{MAX_NUMBER}"));
    }
    Ok(value)
}

impl Bounded {
    /// The number lies between the least and the greatest of `extremes`.
    pub fn new(number: Number, extremes: &[i64]) -> Result<Bounded, String> {
        let most = within_limit(extremes.iter().copied().max().unwrap_or_default())?;
        let least = within_limit(extremes.iter().copied().min().unwrap_or_default())?;
        Ok(Bounded { number: if least == most { Number::Constant(least) } else { number }, least, most })
    }

    pub fn constant(value: i64) -> Result<Bounded, String> {
        Bounded::new(Number::Constant(value), &[value])
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    /// Every operator takes its extremes at the ends of its operands, at zero, or where they are equal.
    pub fn combine(self, operator: Operator, other: Bounded) -> Result<Bounded, String> {
        let points = [self.least, self.most, other.least, other.most, 0];
        let lefts = points.map(|point| point.clamp(self.least, self.most));
        let rights = points.map(|point| point.clamp(other.least, other.most));
        let extremes = lefts.map(|left| rights.map(|right| operator.apply(left, right)));
        Bounded::new(Number::Binary(operator, Box::new([self.number, other.number])), extremes.as_flattened())
    }
}

impl Value {
    fn mismatch<T>(&self, expected: &str, advice: &str) -> Result<T, String> {
        let found = match self {
            Value::Cells(_) => "cells",
            Value::PerCell(_) => "a number for each cell",
            Value::Number(_) => "a number",
            Value::Table(_) => "a table",
            Value::Direction(_) => "a direction",
        };
        Err(format!("expected {expected}, found {found}{advice}"))
    }

    /// A number for each cell stands for the cells where it is not zero.
    pub fn into_cells(self) -> Result<Cells, String> {
        match self {
            Value::Cells(cells) => Ok(cells),
            Value::PerCell(numbers) => Ok(Cells::Where(Box::new(numbers))),
            Value::Number(_) => self.mismatch("cells", "; conditions are joined by && and ||, and negated by !"),
            _ => self.mismatch("cells", ""),
        }
    }

    pub fn into_number(self) -> Result<Bounded, String> {
        match self {
            Value::Number(number) => Ok(number),
            Value::Cells(_) => self.mismatch("a number", "; join cells by & and |, and count them by count(…)"),
            Value::PerCell(_) => self.mismatch("a number", "; add those up by sum(…, own)"),
            _ => self.mismatch("a number", ""),
        }
    }

    pub fn into_constant(self) -> Result<i64, String> {
        self.into_number()?.as_constant().ok_or_else(|| "expected a number that does not depend on the board".into())
    }

    pub fn into_per_cell(self) -> Result<PerCell, String> {
        match self {
            Value::PerCell(numbers) => Ok(numbers),
            _ => self.mismatch("a number for each cell", ", such as allies or neighbours(enemy)"),
        }
    }

    pub fn into_direction(self) -> Result<Direction, String> {
        match self {
            Value::Direction(direction) => Ok(direction),
            _ => self.mismatch("a direction", "; eachDirection(d => …) gives one"),
        }
    }

    pub fn into_table(self) -> Result<Vec<i64>, String> {
        match self {
            Value::Table(entries) => Ok(entries),
            _ => self.mismatch("a table", ", such as [0, 1, 3]"),
        }
    }
}

/// Changes the number of each cell alike.
pub fn each_cell(mut numbers: PerCell, change: impl Fn(i64) -> i64) -> Result<Value, String> {
    for value in &mut numbers.values {
        *value = within_limit(change(*value))?;
    }
    Ok(Value::PerCell(numbers))
}

/// An operator on two numbers, or on a number for each cell and a constant.
pub fn operate(operator: Operator, left: Value, right: Value) -> Result<Value, String> {
    let with_constant = |other: Value| {
        other.into_constant().map_err(|_| "a number for each cell goes only with a constant, as in allies >= 2")
    };
    match (left, right) {
        (Value::PerCell(numbers), other) => {
            let constant = with_constant(other)?;
            each_cell(numbers, |value| operator.apply(value, constant))
        }
        (other, Value::PerCell(numbers)) => {
            let constant = with_constant(other)?;
            each_cell(numbers, |value| operator.apply(constant, value))
        }
        (left, right) => left.into_number()?.combine(operator, right.into_number()?).map(Value::Number),
    }
}

pub fn look_up(entries: Vec<i64>, index: Value) -> Result<Value, String> {
    let place = |index: i64| index.clamp(0, entries.len() as i64 - 1) as usize;
    if let Value::PerCell(numbers) = index {
        return each_cell(numbers, |value| entries[place(value)]);
    }
    let index = index.into_number()?;
    let reached = entries[place(index.least)..=place(index.most)].to_vec();
    Bounded::new(Number::Table(entries, Box::new(index.number)), &reached).map(Value::Number)
}
