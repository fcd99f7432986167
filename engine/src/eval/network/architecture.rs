//! The architectures that a network can have.
//!
//! To add one, give it a variant in each enum here, and a version in `file`. The compiler then names the other places.

use super::InputWords;
use super::oriented::{LineScores, orient};
use super::shaped::{ShapeLayers, ShapeTables};
use crate::hex::outline::{LINES, PATTERNS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Architecture {
    /// One hidden layer over the board as it stands. It suits any game.
    Plain,
    /// For the hexagonal board: the same layer over the turned board, and a score for each line. See `oriented`.
    Oriented,
    /// The same, and beside it a layer over each marble's surroundings. See `shaped`.
    Shaped,
    /// For other boards: the plain layer, and beside it one over each piece's surroundings.
    PlainShaped,
}

impl Architecture {
    pub fn with_shapes(self) -> Architecture {
        match self {
            Architecture::Plain | Architecture::PlainShaped => Architecture::PlainShaped,
            Architecture::Oriented | Architecture::Shaped => Architecture::Shaped,
        }
    }

    pub fn has_shapes(self) -> bool {
        self == self.with_shapes()
    }

    /// How many patterns of a line it scores.
    pub fn patterns(self) -> usize {
        match self {
            Architecture::Plain | Architecture::PlainShaped => 0,
            Architecture::Oriented | Architecture::Shaped => PATTERNS,
        }
    }

    /// Changes a game's inputs into what the hidden layer sees. Returns each line's pattern, if it scores them.
    pub fn prepare(self, inputs: &mut InputWords) -> Option<[u16; LINES]> {
        match self {
            Architecture::Plain | Architecture::PlainShaped => None,
            Architecture::Oriented | Architecture::Shaped => Some(orient(inputs)),
        }
    }

    /// What it adds to the time of a search in Abalone, where the terms alone take 1.
    pub(super) fn modelled_time(self, units: usize) -> f64 {
        const BASE_TIME: f64 = 0.5;
        const UNIT_TIME: f64 = 0.002;
        const LINES_TIME: f64 = 0.3;
        const SHAPES_TIME: f64 = 1.7;
        let layer = BASE_TIME + UNIT_TIME * units as f64;
        match self {
            Architecture::Plain => layer,
            Architecture::Oriented => layer + LINES_TIME,
            Architecture::Shaped => layer + LINES_TIME + SHAPES_TIME,
            Architecture::PlainShaped => layer + SHAPES_TIME,
        }
    }
}

/// The hidden layer and the heads. Each list of weights has a row of units for each input or head.
#[derive(Clone, Default)]
pub struct Layers {
    pub biases: Vec<i16>,
    pub inputs: Vec<i16>,
    pub heads: Vec<i16>,
    /// In the units of `Score`.
    pub head_biases: Vec<i32>,
}

/// A network's numbers, as files and training give them.
#[derive(Clone)]
pub enum Parameters {
    Plain(Layers),
    /// With the points of each pattern of a line.
    Oriented(Layers, Vec<i16>),
    Shaped(Layers, Vec<i16>, ShapeLayers),
    PlainShaped(Layers, ShapeLayers),
}

impl Parameters {
    pub fn layers(&self) -> &Layers {
        match self {
            Parameters::Plain(layers)
            | Parameters::Oriented(layers, _)
            | Parameters::Shaped(layers, ..)
            | Parameters::PlainShaped(layers, _) => layers,
        }
    }
}

/// What an architecture has beside its layers, laid out for play.
pub(super) enum Parts {
    Plain,
    Oriented(LineScores),
    Shaped(LineScores, Box<ShapeTables>),
    PlainShaped(Box<ShapeTables>),
}

impl Parts {
    /// None if some have the wrong size.
    pub fn of(parameters: &Parameters) -> Option<Parts> {
        let tables = |shapes| ShapeTables::new(shapes, parameters.layers().head_biases.len()).map(Box::new);
        match parameters {
            Parameters::Plain(_) => Some(Parts::Plain),
            Parameters::Oriented(_, patterns) => LineScores::new(patterns).map(Parts::Oriented),
            Parameters::Shaped(_, patterns, shapes) => Some(Parts::Shaped(LineScores::new(patterns)?, tables(shapes)?)),
            Parameters::PlainShaped(_, shapes) => tables(shapes).map(Parts::PlainShaped),
        }
    }

    pub fn architecture(&self) -> Architecture {
        match self {
            Parts::Plain => Architecture::Plain,
            Parts::Oriented(_) => Architecture::Oriented,
            Parts::Shaped(..) => Architecture::Shaped,
            Parts::PlainShaped(_) => Architecture::PlainShaped,
        }
    }

    pub fn lines(&self) -> Option<&LineScores> {
        match self {
            Parts::Plain | Parts::PlainShaped(_) => None,
            Parts::Oriented(lines) | Parts::Shaped(lines, _) => Some(lines),
        }
    }

    pub fn shapes(&self) -> Option<&ShapeTables> {
        match self {
            Parts::Plain | Parts::Oriented(_) => None,
            Parts::Shaped(_, shapes) | Parts::PlainShaped(shapes) => Some(shapes),
        }
    }

    pub fn parameters(&self, layers: Layers) -> Parameters {
        match self {
            Parts::Plain => Parameters::Plain(layers),
            Parts::Oriented(lines) => Parameters::Oriented(layers, lines.by_pattern.clone()),
            Parts::Shaped(lines, shapes) => Parameters::Shaped(layers, lines.by_pattern.clone(), shapes.layers.clone()),
            Parts::PlainShaped(shapes) => Parameters::PlainShaped(layers, shapes.layers.clone()),
        }
    }
}
