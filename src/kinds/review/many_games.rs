//! The review of all the games of a file, which ends with the mistakes that recur.

use super::habits::{Habit, habits};
use super::moves::{ReviewedMove, Reviewer};
use super::subject::plays;
use crate::report::Summary;
use crate::text::{columns, count_of, one_line, row};
use anyhow::Result;
use serde_json::json;

const MOST_HABITS: usize = 8;
const MOST_EXAMPLES: usize = 2;

pub fn summary(reviewer: &Reviewer) -> Result<Summary> {
    let subject = &reviewer.searches.subject;
    let name = subject.name.as_deref();
    let mut text = reviewer.heading() + "\n";
    let mut listed = Vec::new();
    let mut all: Vec<(u64, ReviewedMove)> = Vec::new();
    for (index, (number, game)) in subject.games.iter().enumerate() {
        let review = reviewer.review(index)?;
        let mut mistakes = review.moves;
        mistakes.retain(|reviewed| reviewed.mark.is_some() && plays(game, reviewed.mover, name));
        let result = game.result_text();
        let players = one_line(&game.players.join(" against "));
        text += &format!("Game {number}, {players}, {result}: {}\n", count_of(mistakes.len() as u64, "mistake"));
        match mistakes.iter().max_by(|one, other| one.loss.total_cmp(&other.loss)) {
            Some(worst) => text += &format!("The worst: {}", worst.paragraph(game.game)),
            None => text.push('\n'),
        }
        listed.push(json!({
            "game": number,
            "players": game.players,
            "result": result,
            "turning_point": review.turning_point,
            "mistakes": mistakes,
        }));
        all.extend(mistakes.into_iter().map(|mistake| (*number, mistake)));
    }
    let by = name.map_or("both sides".into(), one_line);
    let whose =
        format!("{} by {by} in {}", count_of(all.len() as u64, "mistake"), count_of(listed.len() as u64, "game"));
    let recurring = habits(all);
    text += &habits_text(&recurring, &whose);
    let json = json!({"explained_by": reviewer.explained_by(), "name": name, "games": listed, "recurring": recurring});
    Ok(Summary { text, json })
}

fn habits_text(habits: &[Habit], whose: &str) -> String {
    if habits.is_empty() {
        return format!("Of {whose}, none recurs.\n");
    }
    let mut rows = vec![row!["times", "the costliest", "in the line that follows, the player"]];
    for Habit { what, sentence, mistakes } in habits.iter().take(MOST_HABITS) {
        let costliest = mistakes.iter().take(MOST_EXAMPLES);
        let examples: Vec<String> = costliest.map(|place| format!("game {} ply {}", place.game, place.ply)).collect();
        let what = match sentence.as_deref() {
            None => what.clone(),
            Some("") => format!("does worse in {what}"),
            Some(sentence) => format!("does worse in {what}: {sentence}"),
        };
        rows.push(row![mistakes.len(), examples.join(", "), what]);
    }
    format!("The mistakes that recur, of {whose}:\n{}", columns(&rows))
}
