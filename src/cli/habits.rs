//! Reviewing all the games of a file, for the mistakes that recur.

use super::Printer;
use super::review::{Coach, mistake_text};
use crate::error::{bad, require};
use crate::games::Side;
use crate::lab::{Habit, Review, ReviewedMove, habits};
use crate::records::{GameFile, Transcript};
use crate::run::Gauge;
use crate::text::{columns, count_of, note, one_line, row, unknown};
use anyhow::{Context, Result};
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;
use std::path::Path;

const MOST_HABITS: usize = 8;
const MOST_EXAMPLES: usize = 2;
/// For each thread, between two steps of the progress bar.
const GAMES_AT_ONCE: usize = 4;

#[derive(Serialize)]
struct ReviewedGame<'a> {
    game: u64,
    players: &'a [String; 2],
    result: &'static str,
    turning_point: Option<usize>,
    mistakes: Vec<&'a ReviewedMove>,
}

#[derive(Serialize)]
struct ReviewedFile<'a> {
    reviewer: &'a str,
    limit: String,
    explained_by: Option<&'a str>,
    /// Whose mistakes these are. None for everyone's.
    name: Option<&'a str>,
    games: Vec<ReviewedGame<'a>>,
    recurring: Vec<Habit>,
}

fn plays(transcript: &Transcript, side: Side, name: Option<&str>) -> bool {
    name.is_none_or(|name| transcript.players[side as usize].trim().to_lowercase() == name.trim().to_lowercase())
}

fn takes_part(transcript: &Transcript, name: Option<&str>) -> bool {
    Side::BOTH.into_iter().any(|side| plays(transcript, side, name))
}

/// The one player who is in every game, if there is just one.
fn owner(games: &[(u64, Transcript)]) -> Option<String> {
    let is_in_all = |name: &&String| *name != "?" && games.iter().all(|(_, game)| takes_part(game, Some(name)));
    match games[0].1.players.iter().filter(is_in_all).collect::<Vec<_>>()[..] {
        [only] => Some(only.clone()),
        _ => None,
    }
}

fn good_games(source: &Path, file: &GameFile) -> Result<Vec<(u64, Transcript)>> {
    let mut games = Vec::new();
    for (number, transcript) in (1..).zip(file.transcripts()) {
        match transcript {
            Ok(transcript) => games.push((number, transcript)),
            Err(fault) => note!("skipped: {}: {fault}", source.display()),
        }
    }
    require!(!games.is_empty(), "{} holds no good game", source.display());
    Ok(games)
}

fn review_all(games: &[(u64, Transcript)], coach: &Coach) -> Result<Vec<Review>> {
    let mut gauge = Gauge::new();
    let mut reviews = Vec::new();
    for some in games.chunks(GAMES_AT_ONCE * rayon::current_num_threads()) {
        let share = reviews.len() as f64 / games.len() as f64;
        gauge.show(share, format!("{} of {} games", reviews.len(), games.len()), "reviewing", false);
        let review = |(number, game): &(u64, Transcript)| coach.review(game).with_context(|| format!("game {number}"));
        reviews.extend(some.par_iter().map(review).collect::<Result<Vec<_>>>()?);
    }
    Ok(reviews)
}

fn habits_text(habits: &[Habit], whose: &str) -> String {
    if habits.is_empty() {
        return format!("Of {whose}, none recurs.\n");
    }
    let cells = |Habit { what, sentence, mistakes }: &Habit| {
        let examples: Vec<String> =
            mistakes.iter().map(|place| format!("game {} ply {}", place.game, place.ply)).collect();
        let what = match sentence.as_deref() {
            None => what.clone(),
            Some("") => format!("does worse in {what}"),
            Some(sentence) => format!("does worse in {what}: {sentence}"),
        };
        row![mistakes.len(), examples[..MOST_EXAMPLES.min(examples.len())].join(", "), what]
    };
    let rows = [row!["times", "the costliest", "in the line that follows, the player"]];
    let rows: Vec<_> = rows.into_iter().chain(habits.iter().take(MOST_HABITS).map(cells)).collect();
    format!("The mistakes that recur, of {whose}:\n{}", columns(&rows))
}

pub fn review_file(printer: Printer, source: &Path, file: &GameFile, name: Option<&str>, coach: &Coach) -> Result<()> {
    let mut games = good_games(source, file)?;
    let name = name.map(String::from).or_else(|| owner(&games));
    let name = name.as_deref();
    if !games.iter().any(|(_, game)| takes_part(game, name)) {
        let known: IndexSet<&str> = games.iter().flat_map(|(_, game)| &game.players).map(String::as_str).collect();
        return Err(bad!(
            "{}: {}",
            source.display(),
            unknown("name", name.unwrap_or_default(), known.into_iter().take(20))
        ));
    }
    games.retain(|(_, game)| takes_part(game, name));
    let reviews = review_all(&games, coach)?;

    let mut text = coach.line(&reviews[0]) + "\n";
    let mut listed = Vec::new();
    for ((number, game), review) in games.iter().zip(&reviews) {
        let is_wanted = |reviewed: &&ReviewedMove| reviewed.mark.is_some() && plays(game, reviewed.mover, name);
        let mistakes: Vec<&ReviewedMove> = review.moves.iter().filter(is_wanted).collect();
        let result = game.result_text();
        let players = one_line(&game.players.join(" against "));
        text += &format!("Game {number}, {players}, {result}: {}\n", count_of(mistakes.len() as u64, "mistake"));
        let worst = mistakes.iter().max_by(|one, other| one.loss.total_cmp(&other.loss));
        text += &worst
            .and_then(|worst| mistake_text(worst, game.game))
            .map_or("\n".into(), |worst| format!("The worst: {worst}"));
        listed.push(ReviewedGame {
            game: *number,
            players: &game.players,
            result,
            turning_point: review.turning_point,
            mistakes,
        });
    }
    let all: Vec<_> =
        listed.iter().flat_map(|each| each.mistakes.iter().map(|&mistake| (each.game, mistake))).collect();
    let recurring = habits(&all);
    let by = name.map_or("both sides".into(), one_line);
    let whose =
        format!("{} by {by} in {}", count_of(all.len() as u64, "mistake"), count_of(games.len() as u64, "game"));
    text += &habits_text(&recurring, &whose);
    let explained_by = reviews[0].explained_by;
    let limit = coach.limit.to_string();
    printer
        .print(text, ReviewedFile { reviewer: &coach.player.name, limit, explained_by, name, games: listed, recurring })
}
