//! A criterion's shape alone, and the words that a reader needs to count it.

use super::Picture;
use crate::abalone::Abalone;
use crate::criteria::Criterion;
use crate::criteria::tree::{Cells, Number, Operator, Shape, Spot, Whose};
use crate::discover::motif::{Offset, between, laid_out};
use crate::games::Game;
use crate::hex::cell::Cell;
use serde::Serialize;

/// The letters of a picture that need no legend.
const PLAIN_SETS: usize = 3;

/// Each with a word by which a criterion's text shows that it is needed.
const GLOSSARY: [(&str, &str); 14] = [
    ("core", "The core is the centre e5 and its six neighbours."),
    ("middle", "The middle is the 19 cells within two steps of the centre e5."),
    ("rim", "The rim is the two outer rings: the cells three or four steps from the centre e5."),
    ("edge", "The edge is the outermost ring, four steps from the centre e5."),
    ("ring3", "One step from the edge is three steps from the centre e5."),
    ("inward", "Inward: the right end of the shape is fewer steps from the centre e5 than its left end."),
    ("outward", "Outward: the right end of the shape is more steps from the centre e5 than its left end."),
    (
        "pushers",
        "A marble leads a push if it is the front one of two or three in line that could push now, whoever is to move.",
    ),
    ("pushable", "A marble can be pushed if some push that the enemy has now would move it, whoever is to move."),
    (
        "ejectable",
        "A marble can be ejected if some push that the enemy has now would take it off the board, whoever is to move.",
    ),
    (
        "trapped",
        "A marble is trapped if it is three or four steps from the centre, and no in-line move takes it nearer.",
    ),
    ("flank", "On the flank is two steps away and not in line: one step along the line, and one more diagonally."),
    ("touches", "A marble touches its six neighbours, and fewer on the edge."),
    ("gap", "A gap is an empty cell of the board."),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symbol {
    /// The marble or cell that the sentence is about.
    Subject,
    OtherSubject,
    Own,
    Enemy,
    Empty,
    NotOwn,
    NotEnemy,
    Outside,
    Anything,
}

impl Symbol {
    /// As boards are drawn in text, where the reader is Black.
    pub fn letters(self) -> &'static str {
        self.row().0
    }

    pub fn meaning(self) -> &'static str {
        self.row().1
    }

    fn row(self) -> (&'static str, &'static str) {
        match self {
            Symbol::Subject => ("(b)", "the marble that the sentence is about"),
            Symbol::OtherSubject => ("(?)", "a cell as the sentence says"),
            Symbol::Own => (" b ", "a marble of yours"),
            Symbol::Enemy => (" w ", "an enemy"),
            Symbol::Empty => (" . ", "a gap"),
            Symbol::NotOwn => ("./w", "a gap or an enemy, but not the drop"),
            Symbol::NotEnemy => ("./b", "a gap or a marble of yours, but not the drop"),
            Symbol::Outside => (" # ", "the drop, off the board"),
            Symbol::Anything => (" ? ", "anything"),
        }
    }

    fn of(shape: &Shape, spot: &Spot) -> Symbol {
        let Some(set) = spot.set else { return Symbol::Outside };
        match &shape.sets[set] {
            Cells::Marbles(Whose::Own) if set < PLAIN_SETS => Symbol::Own,
            Cells::Marbles(Whose::Enemy) => Symbol::Enemy,
            Cells::Empty => Symbol::Empty,
            Cells::Not(inner) if matches!(**inner, Cells::Marbles(Whose::Own)) => Symbol::NotOwn,
            Cells::Not(inner) if matches!(**inner, Cells::Marbles(Whose::Enemy)) => Symbol::NotEnemy,
            cells if holds_own(cells) => Symbol::Subject,
            _ => Symbol::OtherSubject,
        }
    }
}

fn holds_own(cells: &Cells) -> bool {
    matches!(cells, Cells::Marbles(Whose::Own)) || matches!(cells, Cells::And(both) if both.iter().any(holds_own))
}

/// The shape that is counted, perhaps only at some stage of the game.
fn shape_of(count: &Number) -> Option<&Shape> {
    match count {
        Number::Shape(shape) => Some(shape),
        Number::Binary(Operator::Multiply, both) => both.iter().find_map(shape_of),
        _ => None,
    }
}

pub struct Diagram {
    /// Each with its line and its column, in half cells.
    pub cells: Vec<((usize, usize), Symbol)>,
    /// Otherwise it is just one of the ways in which the criterion counts.
    is_exact: bool,
}

impl Diagram {
    /// A criterion that is no single shape is drawn from its `barest` board.
    pub fn of(criterion: &Criterion, barest: Option<&Picture>) -> Option<Diagram> {
        let Some(shape) = shape_of(&criterion.count) else { return Diagram::cut_from(barest?) };
        let drawn: Vec<(Offset, Symbol)> =
            shape.spots.iter().map(|spot| (spot.offset, Symbol::of(shape, spot))).collect();
        let (origin, _) = *drawn.iter().find(|(_, symbol)| *symbol == Symbol::Subject).unwrap_or(&drawn[0]);
        let mut cells = drawn.clone();
        for skipped in drawn.iter().flat_map(|&(offset, _)| between(origin, offset)) {
            if cells.iter().all(|&(offset, _)| offset != skipped) {
                cells.push((skipped, Symbol::Anything));
            }
        }
        Some(Diagram { cells: laid_out(&cells), is_exact: true })
    }

    fn cut_from(barest: &Picture) -> Option<Diagram> {
        let squares = Abalone::squares();
        let mut cells = Vec::new();
        for (square, piece) in squares.iter().zip(barest.pieces.chars()) {
            let symbol = match piece {
                'b' => Symbol::Own,
                'w' => Symbol::Enemy,
                _ => Symbol::Empty,
            };
            if barest.marked.contains(&square.name) {
                let name = square.name.as_bytes();
                cells.push((Cell::parse(name[0], name[1])?.coordinates(), symbol));
            }
        }
        (!cells.is_empty()).then(|| Diagram { cells: laid_out(&cells), is_exact: false })
    }

    pub fn text(&self) -> String {
        let mut lines = vec![String::new(); self.cells.iter().map(|((line, _), _)| line + 1).max().unwrap_or(0)];
        for &((line, column), symbol) in &self.cells {
            lines[line] = format!("{:1$}{2}", lines[line], 2 * column, symbol.letters());
        }
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    /// Each once.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut symbols: Vec<Symbol> = self.cells.iter().map(|&(_, symbol)| symbol).collect();
        symbols.sort_by_key(|&symbol| symbol as usize);
        symbols.dedup();
        symbols
    }

    /// How to count, and what the criterion's words mean.
    pub fn notes(&self, criterion: &Criterion) -> Vec<&'static str> {
        let rule = if self.is_exact {
            "The shape is drawn facing right, and may face any way. Count each set of cells that fits it, turned or \
             mirrored, for each marble that the sentence is about: one marble may count several times."
        } else if matches!(criterion.count, Number::Count(_)) {
            "Each marble or cell that fits counts once. This is one way in which it can look."
        } else {
            "This is one way in which it can count."
        };
        let words: Vec<&str> = criterion.source.split(|letter: char| !letter.is_alphanumeric()).collect();
        let needed = GLOSSARY.iter().filter(|(word, _)| words.contains(word)).map(|&(_, meaning)| meaning);
        std::iter::once(rule).chain(needed).collect()
    }
}
