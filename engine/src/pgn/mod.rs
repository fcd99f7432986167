//! The text of APGN and PGN, which both the lab and the page for playing read and write.

mod game_text;
mod heading;
mod read;
mod result_text;
mod tokens;
mod untagged;
mod variations;
mod write;

pub use game_text::GameText;
pub use read::{Span, find_games, game_text};
pub use result_text::{WHITE_FIRST_TAG, has_black_first, parse_result};
pub use untagged::{Starts, is_untagged};
pub use variations::{TreeMove, move_tree};
pub use write::Writer;
