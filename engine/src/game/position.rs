//! A position of any game.

use super::{AnyGame, Ending, Game, Move, Notation, Outcome, Side, Tags, any_game, perft, symmetric_key};
use std::any::Any;
use std::sync::Arc;

pub type Position = Arc<dyn AnyPosition>;

/// The methods of `Game` that take a position, which says what each does.
pub trait AnyPosition: Any + Send + Sync {
    fn turn(&self) -> Side;
    fn legal_moves(&self) -> Vec<Move>;
    fn is_legal(&self, candidate: Move) -> bool;
    fn play(&self, legal: Move) -> Position;
    fn result(&self) -> Option<(Outcome, Ending)>;
    fn key(&self) -> u64;
    fn symmetric_key(&self) -> u64;
    fn perft(&self, depth: u32) -> u64;
    fn losses(&self) -> [u32; 2];
    fn lead(&self) -> i64;
    fn can_win(&self, side: Side) -> bool;
    fn mirror(&self, symmetry: usize) -> Position;
    fn text(&self) -> String;
    fn orthodox_text(&self) -> Option<String>;
    fn book_key(&self) -> String;
    fn format_move(&self, legal: Move, notation: Notation) -> String;
    fn parse_move(&self, text: &str, notation: Notation) -> Option<Move>;
    fn write_tags(&self, notation: Notation) -> [Tags; 2];
    fn move_number(&self) -> u32;
    fn inputs(&self) -> Vec<u64>;
    fn pieces(&self) -> String;
    fn marks(&self, legal: Move) -> [Vec<usize>; 2];
    fn origins(&self, legal: Move) -> Vec<usize>;
    fn game(&self) -> &'static dyn AnyGame;
}

struct Of<G: Game>(G::Position);

pub fn erase<G: Game>(position: G::Position) -> Position {
    Arc::new(Of::<G>(position))
}

impl dyn AnyPosition {
    /// The position in its game's own type. It is a fault of the program to name another game.
    pub fn of<G: Game>(&self) -> &G::Position {
        &(self as &dyn Any).downcast_ref::<Of<G>>().expect("a position stays within its game").0
    }
}

impl<G: Game> AnyPosition for Of<G> {
    fn turn(&self) -> Side {
        G::turn(&self.0)
    }

    fn legal_moves(&self) -> Vec<Move> {
        G::legal_moves(&self.0)
    }

    fn is_legal(&self, candidate: Move) -> bool {
        G::is_legal(&self.0, candidate)
    }

    fn play(&self, legal: Move) -> Position {
        erase::<G>(G::play(&self.0, legal))
    }

    fn result(&self) -> Option<(Outcome, Ending)> {
        G::outcome(&self.0).map(|outcome| (outcome, G::ending(&self.0)))
    }

    fn key(&self) -> u64 {
        G::key(&self.0)
    }

    fn symmetric_key(&self) -> u64 {
        symmetric_key::<G>(&self.0)
    }

    fn perft(&self, depth: u32) -> u64 {
        perft::<G>(&self.0, depth)
    }

    fn losses(&self) -> [u32; 2] {
        G::losses(&self.0)
    }

    fn lead(&self) -> i64 {
        G::lead(&self.0)
    }

    fn can_win(&self, side: Side) -> bool {
        G::can_win(&self.0, side)
    }

    fn mirror(&self, symmetry: usize) -> Position {
        erase::<G>(G::mirror(&self.0, symmetry))
    }

    fn text(&self) -> String {
        G::format_position(&self.0)
    }

    fn orthodox_text(&self) -> Option<String> {
        G::orthodox_position(&self.0)
    }

    fn book_key(&self) -> String {
        G::book_key(&self.0)
    }

    fn format_move(&self, legal: Move, notation: Notation) -> String {
        G::spell_move(&self.0, legal, notation)
    }

    fn parse_move(&self, text: &str, notation: Notation) -> Option<Move> {
        G::parse_move(&self.0, text, notation)
    }

    fn write_tags(&self, notation: Notation) -> [Tags; 2] {
        G::write_tags(&self.0, notation)
    }

    fn move_number(&self) -> u32 {
        G::move_number(&self.0)
    }

    fn inputs(&self) -> Vec<u64> {
        G::inputs(&self.0)
    }

    fn pieces(&self) -> String {
        G::pieces(&self.0)
    }

    fn marks(&self, legal: Move) -> [Vec<usize>; 2] {
        G::marks(&self.0, legal)
    }

    fn origins(&self, legal: Move) -> Vec<usize> {
        G::origins(&self.0, legal)
    }

    fn game(&self) -> &'static dyn AnyGame {
        any_game::<G>()
    }
}
