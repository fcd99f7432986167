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

fn is_date(field: &str) -> bool {
    field.split(['-', '.', '/']).filter(|part| part.parse::<u32>().is_ok()).count() == 3
}

/// In a history, a line `# date · layout · result · black vs white` stands above each game's moves, and
/// may lack the date and the players. If `before` ends with such a line, this gives the game its tags.
pub fn read_heading(before: &str, game: &mut GameText) {
    let last_line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    let Some(heading) = last_line.trim_start().strip_prefix('#') else { return };
    let fields: Vec<&str> = heading.split('·').map(str::trim).collect();
    let date = Some(fields[0]).filter(|first| is_date(first));
    let [layout, result, players @ ..] = &fields[usize::from(date.is_some())..] else { return };
    match result_and_reason(result) {
        Some((outcome, reason)) => {
            game.tags.extend([("Result", outcome.text().into()), ("Termination", reason.into())]);
        }
        // It is a heading all the same, and its result will be refused.
        None if date.is_some() => game.tags.push(("Result", (*result).into())),
        None => return,
    }
    game.tags.extend([("Variant", (*layout).into()), ("Notation", "Aba-Pro".into())]);
    game.tags.extend(date.map(|date| ("Date", date.replace('-', "."))));
    if let Some((black, white)) = players.join(" · ").split_once(" vs ") {
        game.tags.extend([("Black", black.into()), ("White", white.into())]);
    }
}
