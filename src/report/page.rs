//! The self-contained HTML page: a run's report, or one game's replay.

use super::adjudication::adjudication_line;
use super::summary::{answer, champion_rows, outcomes, sides_line, state_line, transfer_rows};
use super::warnings::warnings;
use super::{chart, describe, discovery, kaah, render, study, training};
use crate::config::Setup;
use crate::criteria::Criterion;
use crate::event::EventKind;
use crate::games::{Ending, Game, GameKind, Notation, with_game};
use crate::plan::Phase;
use crate::player::criteria::find;
use crate::player::{Player, champion_toml};
use crate::records::{Replay, Transcript};
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::{excerpt, row};
use anyhow::Result;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

// These keep the page under 5 MB however long the run.
const MOST_TESTS: usize = 60;
const MOST_MATCHES: usize = 200;
const MOST_PATHS: usize = 100;
const MOST_FRAMES: usize = 6000;

fn board(game: GameKind, replays: &[Replay]) -> Value {
    let info = game.info();
    let glyphs: BTreeMap<char, char> = info.glyphs.iter().copied().collect();
    json!({"squares": with_game!(game, G => G::squares()), "hexagonal": info.hexagonal, "glyphs": glyphs, "sides": info.sides, "games": replays})
}

pub fn replay_page(game: GameKind, replay: Replay) -> Result<String> {
    render("page.html", &json!({"title": replay.title.clone(), "board": board(game, &[replay])}))
}

/// For each way of ending, the number of games and the last of them.
fn endings(snapshot: &Snapshot) -> BTreeMap<Ending, (u64, u64)> {
    let mut all: BTreeMap<Ending, (u64, u64)> = BTreeMap::new();
    for (&ending, &(count, last)) in snapshot.phases.iter().flat_map(|phase| &phase.tally.endings) {
        let total = all.entry(ending).or_default();
        *total = (total.0 + count, total.1.max(last));
    }
    all
}

fn last_overturned(snapshot: &Snapshot) -> Option<u64> {
    snapshot.phases.iter().filter_map(|phase| phase.tally.audit.last_overturned).max()
}

/// The last game of each ending, and the last overturned one. Very long games share the room, and show only their ends.
fn sample(store: &Store, snapshot: &Snapshot) -> Result<Vec<Replay>> {
    let mut chosen: Vec<(String, u64)> =
        endings(snapshot).iter().map(|(ending, &(_, id))| (ending.name(), id)).collect();
    chosen.extend(last_overturned(snapshot).map(|id| ("overturned".into(), id)));
    let mut replays = Vec::new();
    for (label, id) in &chosen {
        let (pair, game) = store.game(snapshot, *id)?;
        let replay = Replay::of(&Transcript::of(&pair, game, &snapshot.header.created), None, Notation::Standard);
        let mut replay = replay.map_err(|fault| anyhow::anyhow!("game {id} is damaged: {fault}"))?;
        replay.title = format!("{label}: {}", replay.title);
        replay.first_ply = replay.frames.len().saturating_sub(MOST_FRAMES / chosen.len());
        replay.frames.drain(..replay.first_ply);
        replays.push(replay);
    }
    Ok(replays)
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
    all.iter().map(|each| json!({"name": each.name, "sentence": each.sentence, "source": each.source})).collect()
}

fn last<T>(mut items: Vec<T>, most: usize) -> Vec<T> {
    items.split_off(items.len().saturating_sub(most))
}

pub fn write_page(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<PathBuf> {
    let setup = &snapshot.header.setup;
    let games: u64 = outcomes(snapshot).iter().sum();
    let contests = snapshot.phases.iter().filter(|phase| phase.counts() && phase.role.is_contest());
    let (tests, matches): (Vec<&Phase>, Vec<&Phase>) = contests.partition(|phase| phase.sprt.is_some());
    let left_out = tests.len().saturating_sub(MOST_TESTS) + matches.len().saturating_sub(MOST_MATCHES);
    let test = |phase: &Phase| json!({"line": describe(phase), "penta": phase.tally.penta.to_string(), "chart": chart::llr_path(phase)});
    let match_row = |phase: &Phase| {
        row![crate::text::variant_name(&phase.role), phase.label, phase.elo(), phase.pairs(), phase.tally.penta]
    };
    let ending_row = |(ending, (count, _)): (Ending, (u64, u64))| {
        row![ending.name(), ending.meaning(), count, format!("{:.1}%", 100.0 * count as f64 / games as f64)]
    };
    let drawn_paths = if snapshot.path.is_empty() { 0 } else { MOST_PATHS };
    let paths = setup
        .tuned_names()
        .take(drawn_paths)
        .enumerate()
        .map(|(index, name)| chart::weight_path(snapshot, index, name));
    let findings = kaah::findings(snapshot);
    let studied = study::findings(snapshot);
    let forest = findings.iter().map(|each| (each.comparison.as_str(), each.elo, each.effect));
    let forest = forest.chain(studied.iter().map(|each| (each.name.as_str(), each.equal_depth.elo, each.effect)));
    let champion = snapshot.plan.champion();
    let champion_text = |champion: &Player| match champion.network() {
        Some(_) => {
            format!("# These weights go with a network. To take it home:\n{} --format js", folder.command("weights"))
        }
        None => champion_toml(champion, setup.settings.game),
    };
    let run = json!({
        "answer": answer(snapshot),
        "state": state_line(snapshot),
        "sides": sides_line(snapshot),
        "adjudication": adjudication_line(snapshot),
        "overturned": last_overturned(snapshot).map(|_| folder.command("games") + " --overturned"),
        "warnings": warnings(folder, snapshot),
        "curve": champion.filter(|_| studied.is_empty()).map(|_| chart::elo_curve(snapshot)),
        "transfer": transfer_rows(snapshot),
        "forest": chart::forest(forest.collect()),
        "findings": findings.iter().map(kaah::Finding::cells).collect::<Vec<_>>(),
        "studied": studied.iter().map(study::Finding::cells).collect::<Vec<_>>(),
        "studied_headings": study::HEADINGS,
        "discovered": discovery::cards(snapshot),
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
        "events": snapshot.events.iter().map(|event| row![event.pairs, event.kind, excerpt(&event.text)]).collect::<Vec<_>>(),
        "champion": champion_rows(snapshot),
        "champion_file": champion.map(champion_text),
        "repeat": folder.command("tune --repeat"),
        "command": snapshot.header.command,
        "created": snapshot.header.created,
    });
    let title = format!("pentalab: {}", folder.path().file_name().unwrap_or_default().to_string_lossy());
    let board =
        (games > 0).then(|| sample(store, snapshot)).transpose()?.map(|replays| board(setup.settings.game, &replays));
    folder.publish("report.html", render("page.html", &json!({"title": title, "run": run, "board": board}))?)
}
