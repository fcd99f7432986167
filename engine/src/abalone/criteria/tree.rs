//! A criterion once it is checked: names are resolved, and each node has one type. Every tree that
//! the checker makes counts alike under the board's 12 symmetries.

use crate::hex::cell::CellSet;

/// A table has at most this many entries, which is what a vector can look up at once.
pub const MAX_TABLE: usize = 16;

/// The side that is counted for, or the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whose {
    Own,
    Enemy,
}

impl Whose {
    pub fn other(self) -> Whose {
        if self == Whose::Own { Whose::Enemy } else { Whose::Own }
    }
}

/// The variable of an `eachDirection`, by how many others enclose it.
pub type Direction = usize;

/// The pushers, and the marbles that they move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PushKind {
    TwoOnOne,
    ThreeOnOne,
    ThreeOnTwo,
}

impl PushKind {
    pub const ALL: [PushKind; 3] = [PushKind::TwoOnOne, PushKind::ThreeOnOne, PushKind::ThreeOnTwo];

    pub fn marbles(self) -> [i64; 2] {
        match self {
            PushKind::TwoOnOne => [2, 1],
            PushKind::ThreeOnOne => [3, 1],
            PushKind::ThreeOnTwo => [3, 2],
        }
    }
}

#[derive(Clone, Debug)]
pub enum Cells {
    Fixed(CellSet),
    Marbles(Whose),
    Empty,
    /// Marbles of either side.
    Trapped,
    Exposed,
    Not(Box<Cells>),
    And(Box<[Cells; 2]>),
    Or(Box<[Cells; 2]>),
    Xor(Box<[Cells; 2]>),
    /// The cells moved so many steps.
    Step(Box<Cells>, Direction, i32),
    /// Where a number for each cell is not zero.
    Where(Box<PerCell>),
}

/// A number from 0 to 6 for each cell. Those about marbles hold for both sides, and are 0 on empty cells.
#[derive(Clone, Debug)]
pub enum Tally {
    Neighbours(Cells),
    EachDirection(Cells),
    Allies,
    Pushers(Option<PushKind>),
    Pushable,
    Ejectable,
}

/// A tally, with each of its seven values replaced.
#[derive(Clone, Debug)]
pub struct PerCell {
    pub tally: Tally,
    pub values: [i64; 7],
}

impl PerCell {
    pub const UNCHANGED: [i64; 7] = [0, 1, 2, 3, 4, 5, 6];

    pub fn of(tally: Tally) -> PerCell {
        PerCell { tally, values: PerCell::UNCHANGED }
    }
}

/// A number that the game knows about one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Lost,
    Groups,
    LargestGroup,
    AnsweredPushes(Option<PushKind>),
    IdlePushes,
    SplittingPushes,
    /// In twelfths.
    Territory,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Both,
    Either,
}

impl Operator {
    pub const SIGNS: [(&str, Operator); 11] = [
        ("+", Operator::Add),
        ("-", Operator::Subtract),
        ("*", Operator::Multiply),
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("&&", Operator::Both),
        ("||", Operator::Either),
    ];

    /// A condition gives 1 or 0.
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
            Operator::Equal => (left == right).into(),
            Operator::Unequal => (left != right).into(),
            Operator::Less => (left < right).into(),
            Operator::AtMost => (left <= right).into(),
            Operator::Greater => (left > right).into(),
            Operator::AtLeast => (left >= right).into(),
            Operator::Both => (left != 0 && right != 0).into(),
            Operator::Either => (left != 0 || right != 0).into(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Number {
    Constant(i64),
    Fact(Fact, Whose),
    Count(Cells),
    Sum(PerCell, Cells),
    Shape(Shape),
    EachDirection(Box<Number>),
    Binary(Operator, Box<[Number; 2]>),
    Abs(Box<Number>),
    /// A condition, and the values where it is not zero and where it is.
    Choice(Box<[Number; 3]>),
    /// An index past either end gives the entry at that end.
    Table(Vec<i64>, Box<Number>),
}

/// One cell of a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// In rows and diagonals.
    pub offset: (i32, i32),
    /// An index into the shape's sets. None is outside the board.
    pub set: Option<usize>,
}

/// Counts the distinct ways to lay its spots on the board.
#[derive(Clone, Debug)]
pub struct Shape {
    pub spots: Vec<Spot>,
    pub sets: Vec<Cells>,
    /// Only a shape of one row has one.
    pub heading: Option<Heading>,
}

/// Whether a row's last spot must lie nearer to the centre than its first, or farther from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Heading {
    Inward,
    Outward,
}
