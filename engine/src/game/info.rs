//! What a game tells the rest of the lab as plain data.

use serde::Serialize;

/// Facts about a game. Begin with [`GameInfo::new`], and change the fields that differ: a later release may add more.
///
/// ```
/// # use pentalab_engine::game::GameInfo;
/// const INFO: GameInfo = GameInfo { move_bits: 7, ..GameInfo::new("othello", ["Black", "White"]) };
/// ```
pub struct GameInfo {
    /// In small letters. Runs and networks are stored under it.
    pub name: &'static str,
    /// The names of the first and the second side, with different initials.
    pub sides: [&'static str; 2],
    /// The names that `Game::layout` knows.
    pub layouts: &'static [&'static str],
    /// TOML laid over the lab's default settings.
    pub defaults: &'static str,
    /// Which occurrence of a position the rules call a draw. Without one, the lab draws at the third.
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
    /// The board is drawn as holes in a hexagon.
    pub hexagonal: bool,
    /// Piece letters and the characters that show them; the other letters are drawn as discs.
    pub glyphs: &'static [(char, char)],
}

impl GameInfo {
    /// A game with one start and no symmetries, whose moves take any 16-bit codes.
    pub const fn new(name: &'static str, sides: [&'static str; 2]) -> GameInfo {
        GameInfo {
            name,
            sides,
            layouts: &["start"],
            defaults: "",
            drawing_repetition: None,
            full_game_plies: 400,
            points_per_logit: 400.0,
            has_lead: false,
            symmetries: 1,
            move_bits: 16,
            hexagonal: false,
            glyphs: &[],
        }
    }
}

/// A cell of the drawn board. `x` counts half cells, so that hexagonal rows can be staggered.
///
/// ```
/// # use pentalab_engine::game::Square;
/// assert_eq!(Square::grid(8, 8)[9].name, "b2");
/// ```
#[derive(Clone, Serialize)]
pub struct Square {
    pub name: String,
    pub x: usize,
    pub y: usize,
    pub shade: Shade,
}

impl Square {
    /// A board of up to 26 columns, row by row from the top. `a1` is at the top left and the rows' numbers
    /// rise downwards, as in Othello. For `a1` at the bottom left, as in chess, change each square's `name`.
    pub fn grid(columns: usize, rows: usize) -> Vec<Square> {
        let mut squares = Vec::new();
        for y in 0..rows {
            for (x, letter) in ('a'..='z').take(columns).enumerate() {
                squares.push(Square { name: format!("{letter}{}", y + 1), x: 2 * x, y, shade: Shade::Plain });
            }
        }
        squares
    }
}

/// How a square is coloured.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shade {
    Plain,
    Dark,
    Goal,
    Special,
}
