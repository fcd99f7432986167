//! A game's earlier positions spelt out, for an engine that avoids repetitions and knows no notation.

use crate::games::{History, Position};
use serde_json::{Map, Value, json};

/// Those since a piece last left the board, oldest first. No other can come again.
pub fn history_line(game: &History) -> String {
    let mut earlier: Vec<Position> = Vec::new();
    let mut position = game.start.clone();
    for &played in &game.moves {
        let next = position.play(played);
        if next.losses() == position.losses() {
            earlier.push(position);
        } else {
            earlier.clear();
        }
        position = next;
    }

    let rules = game.start.game();
    let squares = rules.squares();
    let mut spelt = Vec::new();
    for position in earlier {
        let mut cells = Map::new();
        for (square, piece) in squares.iter().zip(position.pieces().chars()) {
            if piece != '.' {
                cells.insert(square.name.clone(), piece.to_string().into());
            }
        }
        let turn = rules.info().sides[position.turn() as usize].to_lowercase();
        spelt.push(json!({"position": position.text(), "turn": turn, "cells": cells}));
    }
    format!("history {}\n", Value::Array(spelt))
}
