//! Writes APGN and PGN.

use super::Transcript;
use crate::games::{Game, History, Notation, Side, with_game};
use crate::text::one_line;
use std::fmt::Write;

const WIDTH: usize = 79;

/// Fails on an illegal move, which only a damaged store can hold.
pub fn to_pgn(transcript: &Transcript, notation: Notation) -> Result<String, String> {
    with_game!(transcript.game, G => write::<G>(transcript, notation))
}

fn tags<G: Game>(transcript: &Transcript, start: &G::Position, notation: Notation) -> Vec<(String, String)> {
    let [first, second] = transcript.players.clone();
    let [before_result, after_result] = G::write_tags(start, notation);
    let mut tags = G::header(transcript.event.clone(), transcript.date.clone(), first, second);
    tags.extend(before_result.into_iter().chain([("Result", transcript.result_text().into())]).chain(after_result));
    tags.extend([("Termination", transcript.termination.clone()), ("Plies", transcript.moves.len().to_string())]);
    let mut tags: Vec<(String, String)> = tags.into_iter().map(|(name, value)| (name.into(), value)).collect();
    if let Some(lab) = &transcript.lab {
        tags.extend(
            [
                ("GameId", lab.id.to_string()),
                ("OpeningPlies", lab.opening_plies.to_string()),
                ("Limit", lab.limit.clone()),
            ]
            .map(|(name, value)| (name.into(), value)),
        );
        tags.extend(
            G::INFO.sides.iter().zip(&lab.probes).map(|(side, probe)| (format!("{side}Values"), probe.clone())),
        );
    }
    tags
}

fn write<G: Game>(transcript: &Transcript, notation: Notation) -> Result<String, String> {
    let mut game = History::<G>::new(G::parse_position(&transcript.start)?);
    let mut text = String::with_capacity(1024);
    for (name, value) in tags::<G>(transcript, &game.start, notation).iter().filter(|(_, value)| !value.is_empty()) {
        let _ = writeln!(text, "[{name} \"{}\"]", one_line(value).replace('\\', "\\\\").replace('"', "\\\""));
    }
    text.push('\n');
    let mut line_start = text.len();
    let mut add = |word: &str| {
        // A line that opened with one of these would be read as a tag or a remark.
        if text.len() - line_start + word.len() >= WIDTH && !word.starts_with(['[', '%', ';']) {
            text.push('\n');
            line_start = text.len();
        } else if text.len() > line_start {
            text.push(' ');
        }
        text += word;
    };
    let mut number = G::move_number(&game.start);
    for &next in &transcript.moves {
        let side = game.turn();
        let before = game.position.clone();
        game.try_play(&[next])?;
        let spelt = G::format_move(&before, next, notation);
        match side {
            Side::First => add(&format!("{number}. {spelt}")),
            Side::Second if game.moves.len() == 1 => add(&format!("{number}... {spelt}")),
            Side::Second => add(&spelt),
        }
        number += side as u32;
    }
    if let Some(lab) = transcript.lab.as_ref().filter(|lab| lab.ending.is_adjudication() || lab.ending.is_forfeit()) {
        format!("{{{}}}", one_line(&lab.verdict).replace('{', "(").replace('}', ")")).split(' ').for_each(&mut add);
    }
    add(transcript.result_text());
    Ok(text + "\n\n")
}
