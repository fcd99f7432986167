//! Compiles numbers. They stay sums for as long as they can, as a whole sum is one operation.

use super::compile::{Compiler, Steps, seen_by};
use super::program::{Conjunction, Operation, Register, Sum, given};
use crate::abalone::criteria::tree::{Cells, Fact, Number, Operator, PerCell, Shape, Spot};
use crate::hex::cell::{CellSet, DIRECTIONS};
use std::cmp::Reverse;

impl Compiler {
    pub fn number(&mut self, number: &Number, steps: Steps) -> Sum {
        match number {
            Number::Constant(value) => Sum::constant(*value),
            Number::Fact(fact, whose) => Sum::of(seen_by(*whose, self.fact(*fact))),
            Number::Count(cells) => Sum::size(self.cells(cells, steps)),
            Number::Sum(numbers, cells) => self.sum_over(numbers, cells, steps),
            Number::Shape(shape) => self.shape(shape, steps),
            Number::EachDirection(inner) => {
                let each = DIRECTIONS.map(|step| self.number(inner, &[steps, &[step]].concat()));
                each.into_iter().fold(Sum::default(), |total, part| total.plus(1, part))
            }
            Number::Binary(operator, both) => {
                let [left, right] = both.each_ref().map(|operand| self.number(operand, steps));
                self.binary(*operator, left, right)
            }
            Number::Abs(inner) => {
                let inner = self.number(inner, steps);
                let inner = self.register(inner);
                Sum::of(inner).plus(-2, Sum::of(self.emit(Operation::NegativePart(inner))))
            }
            Number::Choice(parts) => {
                let [condition, one, other] = parts.each_ref().map(|part| self.number(part, steps));
                let holds = self.unary(Operation::IsNotZero, condition);
                let other = self.repeatable(other);
                let change = self.binary(Operator::Multiply, holds, one.plus(-1, other.clone()));
                other.plus(1, change)
            }
            Number::Table(entries, index) => {
                let last = entries.len() - 1;
                let index = self.number(index, steps);
                let index = self.binary(Operator::Min, index, Sum::constant(last as i64));
                let index = self.binary(Operator::Max, index, Sum::constant(0));
                let table = Box::new(std::array::from_fn(|place| entries[place.min(last)] as i32));
                self.unary(|index| Operation::Entry(index, table), index)
            }
        }
    }

    pub fn register(&mut self, sum: Sum) -> Register {
        match sum.numbers[..] {
            [(only, 1)] if sum == Sum::of(only) => only,
            _ => self.emit(Operation::Sum(sum)),
        }
    }

    /// The same number, in a form that costs next to nothing to use twice.
    fn repeatable(&mut self, sum: Sum) -> Sum {
        if sum == Sum::constant(sum.constant) { sum } else { Sum::of(self.register(sum)) }
    }

    fn unary(&mut self, operation: impl FnOnce(Register) -> Operation, operand: Sum) -> Sum {
        let operand = self.register(operand);
        Sum::of(self.emit(operation(operand)))
    }

    fn binary(&mut self, operator: Operator, left: Sum, right: Sum) -> Sum {
        let not = |condition: Sum| Sum::constant(1).plus(-1, condition);
        match operator {
            Operator::Add => left.plus(1, right),
            Operator::Subtract => left.plus(-1, right),
            Operator::Multiply if left == Sum::constant(left.constant) => Sum::default().plus(left.constant, right),
            Operator::Multiply if right == Sum::constant(right.constant) => Sum::default().plus(right.constant, left),
            Operator::Multiply => {
                let right = self.register(right);
                self.unary(|left| Operation::Product(left, right), left)
            }
            Operator::Min => {
                let right = self.repeatable(right);
                self.unary(Operation::NegativePart, left.plus(-1, right.clone())).plus(1, right)
            }
            Operator::Max => {
                let right = self.repeatable(right);
                right.clone().plus(-1, self.unary(Operation::NegativePart, right.plus(-1, left)))
            }
            Operator::Unequal => self.unary(Operation::IsNotZero, left.plus(-1, right)),
            Operator::Less => self.unary(Operation::IsNegative, left.plus(-1, right)),
            Operator::Equal => not(self.binary(Operator::Unequal, left, right)),
            Operator::AtLeast => not(self.binary(Operator::Less, left, right)),
            Operator::Greater => self.binary(Operator::Less, right, left),
            Operator::AtMost => self.binary(Operator::AtLeast, right, left),
            Operator::Both => {
                let product = self.binary(Operator::Multiply, left, right);
                self.unary(Operation::IsNotZero, product)
            }
            Operator::Either => {
                let [left, right] = [left, right].map(|operand| self.unary(Operation::IsNotZero, operand));
                self.unary(Operation::IsNotZero, left.plus(1, right))
            }
        }
    }

    fn fact(&mut self, fact: Fact) -> Register {
        match fact {
            Fact::Lost => Register::pair(given::LOST),
            Fact::Groups => self.emit(Operation::Groups),
            Fact::LargestGroup => Register::pair(self.emit(Operation::Groups).0[0] + 2),
            Fact::Territory => self.emit(Operation::Territory),
            _ => self.emit(Operation::LookAhead(fact)),
        }
    }

    /// Any function of a few binary digits is a sum of multiples of their products. A plain sum
    /// needs only the single digits.
    fn sum_over(&mut self, numbers: &PerCell, cells: &Cells, steps: Steps) -> Sum {
        let digits = self.digits(&numbers.tally, steps);
        let cells = self.reusable(cells, steps);
        let mut factors: Vec<i64> = Vec::new();
        let mut total = Sum::default();
        for value in 0..digits.values() {
            let from_fewer_digits: i64 =
                (0..value).filter(|fewer| fewer & !value == 0).map(|fewer| factors[fewer]).sum();
            factors.push(numbers.values[value] - from_fewer_digits);
            total = total.plus(factors[value], Sum::size(digits.matching(value, value).and(&cells)));
        }
        total
    }

    /// It is counted at one of the side's own marbles if it has one, which makes it cheaper to score.
    fn shape(&mut self, shape: &Shape, steps: Steps) -> Sum {
        let sets: Vec<Conjunction> = shape.sets.iter().map(|set| self.reusable(set, steps)).collect();
        // What is asked of the anchor needs no rotation, so the marble of which most is asked is the best.
        let asked = |index: usize| {
            let rest = sets[shape.spots[index].set?].beyond_own()?;
            Some((rest.lookups.len(), Reverse(shape.reach_from(index)), Reverse(index)))
        };
        let best = (0..shape.spots.len()).filter_map(asked).max().map(|(_, _, Reverse(index))| index);
        let anchor = best.or(shape.first_inside()).unwrap_or_default();
        let anchors = |spot: &Spot| match spot.set {
            Some(set) => sets[set].seen_from(spot.offset),
            None => Conjunction::fixed(!CellSet::ALL.seen_from(spot.offset)),
        };
        shape.orientations(anchor).iter().fold(Sum::default(), |total, spots| {
            let fitting =
                spots.iter().fold(Conjunction::fixed(shape.headed(spots)), |cells, spot| cells.and(&anchors(spot)));
            total.plus(1, Sum::size(fitting))
        })
    }
}
