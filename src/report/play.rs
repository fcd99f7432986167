//! The page on which a person plays a player, and how a run points to it.

use super::render;
use crate::browser::{engine_file, script_literal};
use crate::games::GameKind;
use crate::player::Player;
use crate::records::meanings;
use crate::store::{RunFolder, Snapshot};
use anyhow::Result;
use serde_json::json;

/// They share one scope.
const SCRIPT: &str = concat!(
    include_str!("templates/play/taps.js"),
    include_str!("templates/play/gestures.js"),
    include_str!("templates/play/view.js"),
    include_str!("templates/play/levels.js"),
    include_str!("templates/play/kept.js"),
    include_str!("templates/play/advice.js"),
    include_str!("templates/play/review.js"),
    include_str!("templates/play/play.js"),
);

pub fn play_page(player: &Player, game: GameKind) -> Result<String> {
    let engine = engine_file(player, game)?;
    let terms = meanings(game, player.criteria());
    let about = json!({"terms": terms, "pointsPerLogit": game.info().points_per_logit});
    render(
        "page.html",
        &json!({"title": format!("Play {}", player.name), "engine": engine, "player": script_literal(&about), "script": SCRIPT}),
    )
}

/// Whether `play_page` wrote this text.
pub fn is_play_page(text: &str) -> bool {
    text.contains("<section id=\"play\"") && text.contains("var pentalabEngine")
}

/// The commands that give a page to play a run's champion, and the champion as an engine.
pub fn ways_home(folder: &RunFolder, snapshot: &Snapshot) -> Option<[String; 2]> {
    let champion = snapshot.plan.champion()?;
    let has_clock = champion.limit.is_some_and(|limit| limit.tc.is_set());
    if champion.as_built_in().is_none() || has_clock || !snapshot.header.setup.settings.game.runs_in_browsers() {
        return None;
    }
    Some([folder.command("play") + " --out play.html", folder.command("weights") + " --format engine --out engine.js"])
}
