//! What a game tells the rest of the lab as plain data.

use serde::Serialize;

pub struct GameInfo {
    pub name: &'static str,
    /// The names of the first and the second side.
    pub sides: [&'static str; 2],
    pub layouts: &'static [&'static str],
    /// TOML laid over the lab's default settings.
    pub defaults: &'static str,
    /// Which occurrence of a position the rules call a draw.
    pub drawing_repetition: Option<usize>,
    /// A full game is drawn this many plies after its opening.
    pub full_game_plies: u32,
    /// About how many points of a usual evaluation are one unit of the log-odds of winning.
    pub points_per_logit: f64,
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
