//! What a game tells the rest of the lab as plain data.

use serde::Serialize;

pub struct GameInfo {
    pub name: &'static str,
    /// The names of the first and the second side.
    pub sides: [&'static str; 2],
    /// Empty for a game without built-in players.
    pub terms: &'static [Term],
    /// Named weights, in the order of `terms`. The first is the default.
    pub presets: &'static [(&'static str, &'static [f64])],
    /// The ladder's changes to base weights. If empty, each is scaled up and down in turn.
    pub mutations: &'static [(&'static str, Mutation)],
    pub layouts: &'static [&'static str],
    /// TOML laid over the lab's default settings.
    pub defaults: &'static str,
    /// Which occurrence of a position the rules call a draw.
    pub drawing_repetition: Option<usize>,
    /// A full game is drawn this many plies after its opening.
    pub full_game_plies: u32,
    /// It is won by counting, and so defines `Game::lead`.
    pub has_lead: bool,
    /// How many symmetries the board has, the identity included.
    pub symmetries: usize,
    /// Every move's code fits in this many bits.
    pub move_bits: u32,
    pub hexagonal: bool,
    /// Piece letters and the characters that show them; the other letters are drawn as discs.
    pub glyphs: &'static [(char, char)],
}

impl GameInfo {
    pub fn term_names(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.terms.iter().map(|term| term.name)
    }

    pub fn term_index(&self, name: &str) -> Option<usize> {
        self.term_names().position(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn has_built_in_players(&self) -> bool {
        !self.terms.is_empty()
    }
}

/// One linear term of an evaluation.
pub struct Term {
    pub name: &'static str,
    /// A first guess at the weight's range.
    pub range: (f64, f64),
    /// For an optional criterion, the weight at which it is switched on.
    pub criterion: Option<f64>,
    /// The term that counts for the other side what this one counts for the mover.
    pub mirrors: Option<&'static str>,
}

impl Term {
    pub const fn base(name: &'static str, max: f64) -> Term {
        Term { name, range: (0.0, max), criterion: None, mirrors: None }
    }

    pub const fn criterion(name: &'static str, max: f64, on: f64) -> Term {
        Term { name, range: (0.0, max), criterion: Some(on), mirrors: None }
    }

    pub const fn mirroring(self, other: &'static str) -> Term {
        Term { mirrors: Some(other), ..self }
    }
}

#[derive(Clone, Copy)]
pub enum Mutation {
    Add(f64),
    Scale(f64),
}

/// A cell of the drawn board. `x` counts half cells, so that hexagonal rows can be staggered.
#[derive(Clone, Serialize)]
pub struct Square {
    pub name: String,
    pub x: usize,
    pub y: usize,
    pub shade: Shade,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shade {
    Plain,
    Dark,
    Goal,
    Special,
}
