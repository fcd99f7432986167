//! Results as game files spell them.

use crate::game::{AnyGame, Outcome};

/// APGN gives Black's score first, and rating programs take the first score for White's. This tag
/// marks a game that is written for them.
pub const WHITE_FIRST_TAG: (&str, &str) = ("ResultOrder", "White-Black");
const DASHES: [char; 6] = ['-', '‑', '–', '—', '−', ':'];

/// Whether the game's own results give Black's score first.
pub fn has_black_first(game: &dyn AnyGame) -> bool {
    game.info().sides[1] == "White"
}

/// The half points with which `text` opens, and what follows them.
fn leading_score(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || "½/.,".contains(symbol));
    let score = text[..text.len() - rest.len()].trim_end_matches(['.', ',']);
    let half_points = match score {
        "0" | "0.0" | "0,0" => 0,
        "1/2" | "½" | "0.5" | "0,5" | ".5" => 1,
        "1" | "1.0" | "1,0" => 2,
        _ => return None,
    };
    Some((half_points, &text[score.len()..]))
}

/// The two scores with which `text` opens, if they make a whole point, and what follows them.
pub fn leading_result(text: &str) -> Option<(Outcome, &str)> {
    let (first, rest) = leading_score(text)?;
    let (second, rest) = leading_score(rest.trim_start().strip_prefix(DASHES)?.trim_start())?;
    let goes_on = rest.starts_with(|symbol: char| symbol.is_alphanumeric() || symbol == '-');
    (first + second == 2 && !goes_on).then_some((Outcome::ALL[first], rest))
}

/// Some(None) for `*`.
pub fn parse_result(text: &str) -> Option<Option<Outcome>> {
    match text {
        "*" => Some(None),
        "1/2" | "½" => Some(Some(Outcome::Draw)),
        _ => leading_result(text).filter(|(_, rest)| rest.is_empty()).map(|(outcome, _)| Some(outcome)),
    }
}
