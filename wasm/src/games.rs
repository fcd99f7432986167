//! Games as people paste and save them.

use pentalab_engine::abalone::Abalone;
use pentalab_engine::game::{AnyGame, Game, History, Notation};
use pentalab_engine::pgn::{Starts, Writer, find_games, game_text, is_untagged};
use pentalab_engine::text::excerpt;
use serde::Serialize;

#[derive(Serialize)]
pub struct ReadGame {
    position: String,
    moves: Vec<String>,
}

/// A layout, a position, or one game.
pub fn read(rules: &'static dyn AnyGame, text: &str) -> Result<ReadGame, String> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let not_a_position = match rules.position_named(text) {
        Ok(position) => return Ok(ReadGame { position: position.text(), moves: Vec::new() }),
        Err(cause) => cause,
    };
    let mut game = match &find_games(text).0[..] {
        [] => return Err(not_a_position),
        [only] => game_text(text, only).map_err(|(line, cause)| format!("line {line}: {cause}"))?,
        several => return Err(format!("the text holds {} games; expected one", several.len())),
    };
    if let Some(cause) = &game.fault {
        return Err(format!("line {}: {cause}", game.last_line));
    }
    if rules.info().name == Abalone::INFO.name && is_untagged(&game) {
        Starts::ranked(std::slice::from_ref(&game)).add_tags(&mut game);
    }
    let (start, notation) = rules.read_tags(&|name| game.tag(name))?;
    let mut position = start.clone();
    let mut moves = Vec::new();
    for (line, word) in &game.moves {
        let illegal = || format!("line {line}, ply {}: \"{}\" is not a legal move", moves.len() + 1, excerpt(word));
        let next = position.parse_move(word, notation).ok_or_else(illegal)?;
        moves.push(position.format_move(next, Notation::Protocol));
        position = position.play(next);
    }
    Ok(ReadGame { position: start.text(), moves })
}

pub fn write(game: &History, [first, second]: [String; 2], date: String) -> String {
    let result = game.result().map_or("*", |(outcome, _)| outcome.text());
    let [before_result, after_result] = game.start.write_tags(Notation::Standard);
    let header = game.start.game().header("pentalab play".into(), date, first, second);
    let tags = [header, before_result, vec![("Result", result.into())], after_result].concat();
    let mut writer = Writer::new(tags, game.start.clone(), Notation::Standard);
    for &next in &game.moves {
        writer.play(next);
    }
    writer.finish(result)
}
