//! A game's present position spelt out, for programs that know no rules or notation.

use super::{History, Notation};
use indexmap::IndexMap;
use serde::Serialize;

/// `docs/browser.md` describes it. Sides are named in small letters.
#[derive(Serialize)]
pub struct Board {
    position: String,
    turn: String,
    /// The letter of each piece, by its cell's name.
    cells: IndexMap<String, char>,
    lost: IndexMap<String, u32>,
    moves: Vec<SpeltMove>,
    result: Option<&'static str>,
    ending: Option<&'static str>,
}

#[derive(Serialize)]
struct SpeltMove {
    #[serde(rename = "move")]
    text: String,
    from: Vec<String>,
    to: Vec<String>,
    takes: Vec<String>,
}

impl Board {
    pub fn of(game: &History, notation: Notation) -> Board {
        let position = &game.position;
        let squares = position.game().squares();
        let sides = position.game().info().sides.map(str::to_ascii_lowercase);
        let names = |cells: Vec<usize>| cells.into_iter().map(|cell| squares[cell].name.clone()).collect();
        let spell = |legal| {
            let [to, takes] = position.marks(legal).map(names);
            SpeltMove { text: position.format_move(legal, notation), from: names(position.origins(legal)), to, takes }
        };
        let pieces = position.pieces();
        let cells = squares.iter().map(|square| square.name.clone()).zip(pieces.chars());
        let result = game.result();
        Board {
            position: position.text(),
            turn: sides[game.turn() as usize].clone(),
            cells: cells.filter(|&(_, piece)| piece != '.').collect(),
            lost: sides.into_iter().zip(position.losses()).collect(),
            moves: game.legal_moves().into_iter().map(spell).collect(),
            result: result.map(|(outcome, _)| outcome.text()),
            ending: result.map(|(_, ending)| ending.meaning()),
        }
    }

    /// As the engine protocol sends it.
    pub fn line(&self) -> String {
        format!("board {}\n", serde_json::to_string(self).expect("a board is plain data"))
    }
}
