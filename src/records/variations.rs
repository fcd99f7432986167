//! The side lines of a game's text, played on the board.

use crate::games::{Move, Notation, Position};
use crate::pgn::TreeMove;
use crate::text::excerpt;

/// Each variation is held from the game's start, so a hostile file could ask for any amount of memory.
const MOST_PLIES: usize = 5_000_000;

/// A line from the game's start to the end of a variation.
pub struct ReadVariation {
    pub moves: Vec<Move>,
    /// The line of the file at which it stops short, and why.
    pub fault: Option<(usize, String)>,
}

pub fn play_variations(tree: &[TreeMove], start: &Position, notation: Notation) -> Vec<ReadVariation> {
    // For each move of the tree that can be played: the move, and the position after it.
    let mut played: Vec<Option<(Move, Position)>> = Vec::with_capacity(tree.len());
    let mut has_sequel = vec![false; tree.len()];
    for parent in tree.iter().filter_map(|each| each.parent) {
        has_sequel[parent] = true;
    }
    let mut variations = Vec::new();
    let mut plies = 0;
    for (index, each) in tree.iter().enumerate() {
        let before = match each.parent {
            Some(parent) => played[parent].as_ref().map(|(_, position)| position),
            None => Some(start),
        };
        let can_be_reached = before.is_some();
        let step = before.and_then(|before| {
            let next = before.parse_move(each.word, notation)?;
            Some((next, before.play(next)))
        });
        let is_legal = step.is_some();
        played.push(step);
        if each.is_main_line || !can_be_reached || (is_legal && has_sequel[index]) {
            continue;
        }
        let ancestors = std::iter::successors(Some(index), |&at| tree[at].parent);
        let mut moves: Vec<Move> = ancestors.filter_map(|at| played[at].as_ref().map(|(next, _)| *next)).collect();
        moves.reverse();
        plies += moves.len();
        if plies > MOST_PLIES {
            let fault = (each.line, format!("its variations have more than the limit of {MOST_PLIES} plies"));
            return vec![ReadVariation { moves: Vec::new(), fault: Some(fault) }];
        }
        let cause = format!("ply {}: \"{}\", in a variation, is not a legal move", moves.len() + 1, excerpt(each.word));
        variations.push(ReadVariation { moves, fault: (!is_legal).then_some((each.line, cause)) });
    }
    variations
}
