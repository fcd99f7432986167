//! One side's search. It remembers from move to move exactly as a player in the lab does.

use pentalab_engine::eval::POINT;
use pentalab_engine::game::{AnySearcher, History, Move, Notation};
use pentalab_engine::player::BuiltIn;
use pentalab_engine::search::{Algorithm, Bounds, plies_to_end, table_entries};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    best: String,
    score: f64,
    depth: u32,
    nodes: u64,
    line: Vec<String>,
    plies_to_end: Option<i64>,
}

/// Which search is made, and the entries of its table.
type Kind = (Algorithm, usize);

#[derive(Default)]
pub struct Seat {
    /// There are about a dozen kinds. None is dropped, as that would leave holes in a memory that cannot shrink.
    searchers: Vec<(Kind, Box<dyn AnySearcher>)>,
    /// Of the last search: its kind, its game's start, and the moves up to and including its own.
    played: Option<(Kind, u64, Vec<Move>)>,
}

impl Seat {
    pub fn search(&mut self, player: &BuiltIn, game: &History, bounds: &Bounds) -> Result<Found, String> {
        if let Some((_, ending)) = game.result() {
            return Err(format!("the game is over: {}", ending.meaning()));
        }
        let algorithm = player.algorithm(bounds);
        let kind = (algorithm, table_entries(algorithm, bounds));
        let index = self.searchers.iter().position(|(known, _)| *known == kind).unwrap_or(self.searchers.len());
        if index == self.searchers.len() {
            self.searchers.push((kind, player.searcher(game.position.game(), bounds).ok_or("no built-in search")?));
        }
        let is_next_move = self.is_next_move(kind, game);
        let (_, searcher) = &mut self.searchers[index];
        if !is_next_move {
            searcher.new_game();
        }
        let choice = searcher.choose(&game.position, game.past(), bounds).ok_or("there is no legal move")?;
        self.played = Some((kind, game.keys[0], [&game.moves[..], &[choice.best]].concat()));

        let mut position = game.position.clone();
        let mut line = Vec::new();
        for next in searcher.expected_line(&game.position, &choice, bounds) {
            line.push(position.format_move(next, Notation::Protocol));
            position = position.play(next);
        }
        Ok(Found {
            best: line[0].clone(),
            score: choice.value as f64 / POINT as f64,
            depth: choice.depth,
            nodes: choice.nodes,
            line,
            plies_to_end: plies_to_end(choice.value),
        })
    }

    /// Its last move was played, and has been answered.
    fn is_next_move(&self, kind: Kind, game: &History) -> bool {
        let before_reply = game.moves.split_last().map(|(_, before)| before);
        self.played.as_ref().is_some_and(|(last_kind, start, moves)| {
            (*last_kind, *start) == (kind, game.keys[0]) && before_reply == Some(moves)
        })
    }
}
