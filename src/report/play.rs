//! The page on which a person plays a player, and how a run points to it.

use super::render;
use crate::browser::{engine_file, script_literal};
use crate::criteria::library;
use crate::games::GameKind;
use crate::player::{Limit, Player};
use crate::store::{RunFolder, Snapshot};
use anyhow::Result;
use serde_json::json;

/// For the parts of a score that are not written in the language of criteria.
const OTHER_SENTENCES: [(&str, &str); 17] = [
    ("material", "Pieces on the board, and pieces taken"),
    ("network", "What the network has learned about where the pieces stand"),
    ("compac", "How close together the marbles are"),
    ("pawnsEaten", "Black pawns taken"),
    ("pawnsLost", "White pawns taken"),
    ("kingCouldEscape", "Open lines from the king to an escape"),
    ("kingEatablePosition", "Black moves that would take the king"),
    ("eatablePosition", "Pawns that one move can take"),
    ("nearObstacle", "Pawns beside a camp or the castle"),
    ("blackBlockingEscapes", "Black pawns that guard the corners nearest the king"),
    ("kingPos", "The king's distance from the castle, while those corners are guarded"),
    ("kingInCentralPosition", "The king on e3, e7, c5 or g5"),
    ("blockKingCentralPosition", "Black pawns that block the king's way out from there"),
    ("surroundKingFortress", "Black pawns beside the king on the castle"),
    ("currentBlackBlockingEscape", "Black pawns that guard any corner"),
    ("currentBlackNearKing", "Black pawns beside the king off the castle"),
    ("defendKing", "White pawns on the central cross, near the king"),
];

pub fn play_page(player: &Player, game: GameKind) -> Result<String> {
    let engine = engine_file(player, game)?;
    let described = library::TERMS.iter().filter(|_| game == GameKind::ABALONE).chain(player.criteria());
    let described = described.map(|each| json!({"name": each.name, "sentence": each.sentence, "source": each.source}));
    let others = OTHER_SENTENCES.map(|(name, sentence)| json!({"name": name, "sentence": sentence, "source": null}));
    let terms: Vec<_> = others.into_iter().chain(described).collect();
    let about = json!({"id": player.id(Limit::default()), "terms": terms});
    render(
        "page.html",
        &json!({"title": format!("Play {}", player.name), "engine": engine, "player": script_literal(&about)}),
    )
}

/// Whether `play_page` wrote this text.
pub fn is_play_page(text: &str) -> bool {
    text.contains("<section id=\"play\"") && text.contains("var pentalabEngine")
}

/// The commands that give a page to play a run's champion, and the champion as an engine.
pub fn ways_home(folder: &RunFolder, snapshot: &Snapshot) -> Option<[String; 2]> {
    snapshot.plan.champion()?.as_built_in().filter(|_| snapshot.header.setup.settings.game.runs_in_browsers())?;
    Some([folder.command("play") + " --out play.html", folder.command("weights") + " --format engine > engine.js"])
}
