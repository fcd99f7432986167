//! The lines that stand for tags in Abalassembly's history of a user's games.

use super::game_text::GameText;
use crate::game::Outcome;

const RESULTS: [(&str, Outcome); 3] =
    [("Noir gagne", Outcome::FirstWins), ("Blanc gagne", Outcome::SecondWins), ("Nulle", Outcome::Draw)];

/// A result, and the reason that may follow it in brackets.
fn result_and_reason(field: &str) -> Option<(Outcome, &str)> {
    let (label, reason) = field.split_once('(').unwrap_or((field, ""));
    let (_, outcome) = RESULTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(label.trim()))?;
    Some((*outcome, reason.strip_suffix(')').unwrap_or(reason)))
}

/// The day in a field, which may go on with a time.
fn date_in(field: &str) -> Option<&str> {
    let is_date = |word: &&str| word.split(['-', '.', '/']).filter(|part| part.parse::<u32>().is_ok()).count() == 3;
    field.split([' ', ',', 'T']).find(is_date)
}

/// In a history, a line `# date · layout · result · black vs white` stands above each game's moves, and
/// may lack the date and the players. If `before` ends with such a line, this gives the game its tags.
///
/// The form of the date has changed between versions, so the fields are counted from the result.
pub fn read_heading(before: &str, game: &mut GameText) {
    let last_line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    let Some(heading) = last_line.trim_start().strip_prefix('#') else { return };
    let fields: Vec<&str> = heading.split('·').map(str::trim).collect();
    let date = date_in(fields[0]);
    let result_at = fields.iter().position(|field| result_and_reason(field).is_some());
    // With a date it is a heading all the same, and its result will be refused.
    let Some(result_at) = result_at.or(date.map(|_| 2)) else { return };
    let [layout, result, players @ ..] = &fields[result_at.saturating_sub(1)..] else { return };
    match result_and_reason(result) {
        Some((outcome, reason)) => {
            game.tags.extend([("Result", outcome.text().into()), ("Termination", reason.into())]);
        }
        None => game.tags.push(("Result", (*result).into())),
    }
    game.tags.extend([("Variant", (*layout).into()), ("Notation", "Aba-Pro".into())]);
    game.tags.extend(date.map(|date| ("Date", date.replace('-', "."))));
    if let Some((black, white)) = players.join(" · ").split_once(" vs ") {
        game.tags.extend([("Black", black.into()), ("White", white.into())]);
    }
}
