//! The shortest way from an Abalone board to its score, for a user's own search.

use crate::engine::Engine;
use pentalab_engine::abalone::Abalone;
use pentalab_engine::abalone::board::{Board, MAX_MARBLES, word};
use pentalab_engine::abalone::node::Node;
use pentalab_engine::eval::POINT;
use pentalab_engine::game::Game;
use pentalab_engine::hex::cell::{Cell, CellSet};
use pentalab_engine::search::Searchable;

pub struct Scorer {
    evaluator: <Abalone as Searchable>::Evaluator,
    /// From a1 to i9.
    cells: Vec<Cell>,
}

impl Scorer {
    pub fn of(engine: &Engine) -> Option<Scorer> {
        let cells = (0..9).flat_map(Cell::in_row).collect();
        let is_abalone = engine.rules.info().name == Abalone::INFO.name;
        is_abalone.then(|| Scorer { evaluator: Abalone::evaluator(&engine.player.evaluation), cells })
    }

    /// In points for the first side, which is to move. Each has its marbles, and the number that it has lost.
    /// NaN if a side has none, or too many.
    pub fn score(&self, sides: [(u64, u32); 2]) -> f64 {
        if sides.iter().any(|(listed, _)| !(1..=MAX_MARBLES).contains(&listed.count_ones())) {
            return f64::NAN;
        }
        let [own, enemy] = sides.map(|(listed, lost)| {
            let marbles = CellSet::from_word(listed).cells().map(|bit| self.cells[bit.index()]);
            word(marbles.collect(), lost)
        });
        Abalone::appraise(&self.evaluator, &Node::of(Board::new(own, enemy)), true) as f64 / POINT as f64
    }
}
