//! The self-contained HTML page: a run's report, or one game's replay.

use super::adjudication::adjudication_line;
use super::live::Live;
use super::outlook::Outlook;
use super::phases::{elo_of, outcomes};
use super::selection::{self, endings, overturned};
use super::summary::{add_keys, champion_rows, sides_line, state_line, transfer_rows};
use super::warnings::warnings;
use super::{chart, describe, progress, render, training};
use crate::config::Setup;
use crate::criteria::{Criterion, file_text};
use crate::event::EventKind;
use crate::games::{Ending, GameKind, Square};
use crate::plan::Phase;
use crate::player::criteria::find;
use crate::player::{Player, abalassembly};
use crate::records::Replay;
use crate::store::{Existing, PAGE_FILE, RunFolder, Snapshot, Store, write_text};
use crate::text::{excerpt_of, row, shell_path, variant_name};
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

// These keep the page under 5 MB however long the run.
const MOST_TESTS: usize = 60;
const MOST_MATCHES: usize = 200;
const MOST_PATHS: usize = 100;
const MOST_EVENT_LETTERS: usize = 1000;

/// JSON that is safe inside a script element. It is far too large to pass through the templates' own values.
pub(super) fn script_data(data: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}

/// What `board.js` needs to draw a game's positions.
#[derive(Serialize)]
pub(super) struct Geometry {
    squares: Vec<Square>,
    hexagonal: bool,
    glyphs: BTreeMap<char, char>,
    sides: [&'static str; 2],
}

impl Geometry {
    pub fn of(game: GameKind) -> Geometry {
        let info = game.info();
        let glyphs = info.glyphs.iter().copied().collect();
        Geometry { squares: game.squares(), hexagonal: info.hexagonal, glyphs, sides: info.sides }
    }
}

fn board(game: GameKind, games: &[Replay], command: Option<String>) -> Result<String> {
    script_data(&Board { geometry: Geometry::of(game), command, games })
}

/// What `replay.js` draws.
#[derive(Serialize)]
struct Board<'a> {
    #[serde(flatten)]
    geometry: Geometry,
    /// In a report, what shows any other game once its number follows.
    command: Option<String>,
    games: &'a [Replay],
}

/// The page opens on the first game.
pub fn replay_page(game: GameKind, replays: &[Replay], live: Option<Live>) -> Result<String> {
    let title = replays.first().map(|replay| &replay.title);
    render("page.html", &json!({"title": title, "board": board(game, replays, None)?, "live": live}))
}

/// Whether `replay_page` wrote this text. A run's report has a board too.
fn is_replay_page(text: &str) -> bool {
    text.contains("<section id=\"replay\"") && !text.contains("Repeat this run</h2>")
}

pub fn write_replay_page(path: &Path, page: &str) -> Result<()> {
    replace_page(path, page, is_replay_page)
}

/// It replaces only a page of the same kind. Any other file is the user's, or a run's.
pub fn replace_page(path: &Path, page: &str, is_same_kind: fn(&str) -> bool) -> Result<()> {
    let is_earlier_page = std::fs::read_to_string(path).is_ok_and(|old| is_same_kind(&old));
    write_text(path, if is_earlier_page { Existing::Replace } else { Existing::Keep }, page)
}

#[derive(Serialize)]
pub struct WrittenPage<'a> {
    pub page: &'a str,
}

/// The champion in each format, as `weights` prints it.
fn exports(champion: &Player, game: GameKind) -> Vec<Value> {
    let texts = [("toml", "TOML", champion.to_toml(game).ok()), ("json", "JSON", champion.to_json(game).ok())];
    texts
        .into_iter()
        .filter_map(|(format, name, text)| Some(json!({"format": format, "name": name, "text": text?})))
        .collect()
}

/// The criteria that the run plays with or studies.
fn definitions(setup: &Setup) -> Vec<Value> {
    let studied = setup.studied.iter().filter_map(|studied| find(setup.settings.game, &setup.criteria, &studied.name));
    let mut all: Vec<&Criterion> = Vec::new();
    for criterion in setup.players.iter().flat_map(Player::criteria).chain(studied) {
        if !all.contains(&criterion) {
            all.push(criterion);
        }
    }
    all.iter().map(|&each| json!({"name": each.name, "sentence": each.sentence, "file": file_text([each])})).collect()
}

/// A text in parts, of which every second is a command. A backtick in the run's path sets none apart.
pub fn prose(folder: &RunFolder, text: &str) -> Vec<String> {
    let path = shell_path(&folder.path());
    text.replace(&path, "\0").split('`').map(|part| part.replace('\0', &path)).collect()
}

fn last<T>(mut items: Vec<T>, most: usize) -> Vec<T> {
    items.split_off(items.len().saturating_sub(most))
}

/// Returns the page.
pub fn write_page(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<String> {
    let page = snapshot.header.setup.kind.page(&folder.absolute()?, store, snapshot)?;
    folder.publish(PAGE_FILE, |file| Ok(file.write_all(page.as_bytes())?))?;
    Ok(page)
}

pub fn report_page(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<String> {
    let setup = &snapshot.header.setup;
    let games: u64 = outcomes(snapshot).iter().sum();
    let contests = snapshot.phases.iter().filter(|phase| phase.counts() && phase.role.is_contest());
    let (tests, matches): (Vec<&Phase>, Vec<&Phase>) = contests.partition(|phase| phase.sprt.is_some());
    let left_out = snapshot.folded.contests as usize
        + tests.len().saturating_sub(MOST_TESTS)
        + matches.len().saturating_sub(MOST_MATCHES);
    let test = |phase: &Phase| json!({"line": describe(setup, phase), "penta": phase.tally.penta.to_string(), "chart": chart::llr_path(phase)});
    let match_row = |phase: &Phase| {
        row![
            crate::text::variant_name(&phase.role),
            phase.label,
            elo_of(setup, phase),
            phase.pairs(),
            phase.tally.penta
        ]
    };
    let ending_row = |(ending, (count, _)): (Ending, (u64, u64))| {
        row![variant_name(&ending), ending.meaning(), count, format!("{:.1}%", 100.0 * count as f64 / games as f64)]
    };
    let drawn_paths = if snapshot.path.is_empty() { 0 } else { MOST_PATHS };
    let paths = setup
        .tuned_names()
        .take(drawn_paths)
        .enumerate()
        .map(|(index, name)| chart::weight_path(snapshot, index, name));
    let champion = snapshot.plan.champion();
    let export_warning = champion.and_then(|champion| abalassembly::warning(champion, setup.settings.game));
    let curves = || [chart::WIDE, chart::NARROW].map(|size| chart::elo_curve(snapshot, size));
    let outlook = Outlook::of(folder, snapshot);
    let mut run = json!({
        "answer": setup.kind.answer(snapshot),
        "outlook": outlook.as_ref().map(Outlook::sentences),
        "next_step": outlook.as_ref().and_then(Outlook::next_step),
        "state": state_line(snapshot),
        "now": progress::for_page(snapshot),
        "kept_games": games,
        "played_games": 2 * snapshot.plan.all_pairs,
        "sides": sides_line(snapshot),
        "adjudication": prose(folder, &adjudication_line(folder, snapshot)),
        "overturned": overturned(snapshot).next().map(|_| folder.command("games") + " --overturned"),
        "warnings": warnings(folder, snapshot).iter().map(|text| prose(folder, text)).collect::<Vec<_>>(),
        "curves": champion.map(|_| curves()),
        "transfer": transfer_rows(snapshot),
        "studied_headings": [],
        "criteria": definitions(setup),
        "training": training::training_line(&snapshot.training),
        "training_charts": training::charts(&snapshot.training),
        "paths": paths.collect::<Vec<_>>(),
        "tests": last(tests, MOST_TESTS).into_iter().map(test).collect::<Vec<_>>(),
        "matches": last(matches, MOST_MATCHES).into_iter().map(match_row).collect::<Vec<_>>(),
        "left_out": left_out,
        "endings": endings(snapshot).into_iter().map(ending_row).collect::<Vec<_>>(),
        "threads": snapshot.state.pool.threads,
        "workers": snapshot.state.pool.workers.iter().map(|(name, rate)| row![name, format!("{rate:.1}")]).collect::<Vec<_>>(),
        "replaced": snapshot.event_counts.get(&EventKind::Watchdog).unwrap_or(&0),
        "events": snapshot.events.iter().map(|event| row![event.pairs, event.kind, excerpt_of(&event.text, MOST_EVENT_LETTERS)]).collect::<Vec<_>>(),
        "champion": champion_rows(snapshot),
        "exports": champion.map(|champion| exports(champion, setup.settings.game)),
        "unchanged": (snapshot.adoptions() == 0).then(|| &setup.players[0].name),
        "export_warning": export_warning.map(|text| prose(folder, &text)),
        "ways_home": super::play::ways_home(folder, snapshot),
        "weights": folder.command("weights"),
        "replay": folder.command("replay"),
        "games": folder.command("games"),
        "repeat": folder.command("tune --repeat"),
        "command": snapshot.header.command,
        "created": snapshot.header.created,
    });
    add_keys(&mut run, setup.kind.page_parts(folder, snapshot));
    let title = format!("pentalab:  {}", folder.path().file_name().unwrap_or_default().to_string_lossy());
    let replays = selection::replays(store, snapshot)?;
    let command = Some(folder.command("replay"));
    let board = board(setup.settings.game, &replays, command)?;
    render(
        "page.html",
        &json!({"title": title, "run": run, "board": board, "has_games": !replays.is_empty(), "live": Live::of(snapshot)}),
    )
}
