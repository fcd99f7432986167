//! A run's answer and state, in words and as JSON.

use super::adjudication::{adjudication_summary, caveat};
use super::json::GamesJson;
use super::measurements::standing;
use super::outlook::Outlook;
use super::phases::{describe, games_per_second, only_phase, outcomes};
use super::progress::counts_line;
use super::warnings::warnings;
use super::{engines, training_line};
use crate::config::Scope;
use crate::plan::Role;
use crate::store::{PAGE_FILE, RunFolder, Snapshot, Status};
use crate::text::{columns, count_of, one_line, row, short_number, variant_name};
use anyhow::Result;
use serde_json::{Value, json};
use std::fmt::Write;

/// What a command prints of a run.
pub struct Summary {
    pub text: String,
    pub json: Value,
}

impl Summary {
    pub fn of_games(folder: &RunFolder, snapshot: &Snapshot) -> Result<Summary> {
        let mut summary = Summary {
            text: summary_text(folder, snapshot),
            json: serde_json::to_value(GamesJson::of(folder, snapshot))?,
        };
        summary.add(snapshot.header.setup.kind.json(snapshot));
        Ok(summary)
    }

    /// What can be said of any run. `detail` follows the game's name.
    pub fn brief(folder: &RunFolder, snapshot: &Snapshot, detail: &str) -> Summary {
        let Snapshot { header, state, .. } = snapshot;
        let (kind, game) = (header.setup.kind, header.setup.settings.game);
        let answer = kind.answer(snapshot);
        let warnings = warnings(folder, snapshot);
        let state_line =
            format!("{}: {kind} of {game} {detail}; {}", variant_name(&state.status), time_text(state.seconds));
        let mut text = format!("{}\n{}\n", one_line(&answer), one_line(&state_line));
        for warning in &warnings {
            let _ = writeln!(text, "note: {}", one_line(warning));
        }
        let json = json!({
            "run": folder.path().to_string_lossy(),
            "kind": kind,
            "state": state.status,
            "answer": answer,
            "game": game,
            "created": header.created,
            "seed": header.setup.settings.seed,
            "seconds": state.seconds,
            "warnings": warnings,
        });
        Summary { text, json }
    }

    pub fn add(&mut self, keys: Value) {
        add_keys(&mut self.json, keys);
    }
}

pub(super) fn add_keys(object: &mut Value, more: Value) {
    if let (Value::Object(own), Value::Object(more)) = (object, more) {
        own.extend(more);
    }
}

/// For a terminal. One without rows is left out.
pub struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: impl IntoIterator<Item = impl Into<String>>, rows: Vec<Vec<String>>) -> Table {
        Table { headings: headings.into_iter().map(Into::into).collect(), rows }
    }
}

/// Says in what games something was found, unless they are the usual ones. The finding ends with a full stop.
pub fn with_caveat(snapshot: &Snapshot, mut finding: String) -> String {
    let settings = &snapshot.header.setup.settings;
    finding.insert_str(finding.len() - 1, &caveat(settings.game, &settings.ending));
    finding
}

/// `doing` is the sentence's subject, such as "Tuning".
pub fn campaign_answer(snapshot: &Snapshot, doing: &str) -> String {
    let start = &snapshot.header.setup.players[0].name;
    let times = match snapshot.adoptions() {
        0 => {
            return with_caveat(
                snapshot,
                format!("No candidate has passed its test, so the champion is still {start}."),
            );
        }
        1 => "once".into(),
        2 => "twice".into(),
        count => count_of(count, "time"),
    };
    with_caveat(snapshot, format!("{doing} from {start} adopted a new champion {times}; {}.", standing(snapshot)))
}

pub(super) fn sides_line(snapshot: &Snapshot) -> String {
    let [second, draws, first] = outcomes(snapshot);
    let sides = snapshot.header.setup.settings.game.info().sides;
    format!("{} won {first}, {} won {second}, {draws} drawn", sides[0], sides[1])
}

fn time_text(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{seconds:.1}s"),
        _ => humantime::format_duration(std::time::Duration::from_secs(seconds as u64)).to_string(),
    }
}

pub(super) fn state_line(snapshot: &Snapshot) -> String {
    let (Snapshot { header, plan, state, .. }, settings) = (snapshot, &snapshot.header.setup.settings);
    let time = time_text(state.seconds);
    let wait = match state.waited {
        ..1.0 => String::new(),
        seconds => format!("; waited {} for the cluster, outside the budget", time_text(seconds)),
    };
    let status = variant_name(&state.status);
    let kind = variant_name(&header.setup.kind);
    let rate = games_per_second(snapshot);
    format!(
        "{status}: {kind} of {}, {}, seed {}; {} games in {time}, {rate:.1} a second{wait}",
        settings.game,
        header.setup.limit_text(),
        settings.seed,
        2 * plan.all_pairs
    )
}

/// Each value's name, at the start and in the champion.
pub(super) fn champion_rows(snapshot: &Snapshot) -> Vec<Vec<String>> {
    let setup = &snapshot.header.setup;
    let is_about_values = setup.uses(Scope::Parameters) && setup.uses(Scope::Campaigns);
    let mut rows = Vec::new();
    if let Some(champion) = snapshot.plan.champion()
        && (is_about_values || snapshot.adoptions() > 0)
    {
        for (name, value) in champion.values(setup.tuned_names()) {
            let start = setup.players[0].value(&name).map_or("-".into(), short_number);
            rows.push(row![name, start, short_number(value)]);
        }
    }
    rows
}

/// For a terminal: each number ends under the end of its heading.
fn right_aligned(rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    rows.into_iter().map(|cells| row![cells[0], format!("{:>8}", cells[1]), format!("{:>8}", cells[2])]).collect()
}

pub(super) fn transfer_rows(snapshot: &Snapshot) -> Vec<Vec<String>> {
    let generation = snapshot.adoptions();
    let latest = snapshot.counted(Role::Transfer).filter(|phase| phase.generation == generation);
    latest.map(|phase| row![phase.label, phase.elo(), phase.pairs()]).collect()
}

fn tables(snapshot: &Snapshot) -> Vec<Table> {
    let mut tables = snapshot.header.setup.kind.tables(snapshot);
    tables.push(Table::new(["weight", "   start", "champion"], right_aligned(champion_rows(snapshot))));
    tables.push(Table::new(["champion against start", "Elo", "pairs"], transfer_rows(snapshot)));
    tables.push(Table::new(
        engines::HEADINGS,
        engines::means(snapshot).iter().map(engines::EngineMeans::cells).collect(),
    ));
    if snapshot.state.status == Status::Running {
        let workers = snapshot.state.pool.workers.iter().map(|(name, rate)| row![name, format!("{rate:.1}")]);
        tables.push(Table::new(["worker", "games a second"], workers.collect()));
    }
    tables
}

fn summary_text(folder: &RunFolder, snapshot: &Snapshot) -> String {
    let kind = snapshot.header.setup.kind;
    let mut text = format!("{}\n", one_line(&kind.answer(snapshot)));
    if let Some(outlook) = Outlook::of(folder, snapshot) {
        let next_step = outlook.next_step().map(|step| step.join(": "));
        text.extend(outlook.sentences().iter().chain(&next_step).map(|line| one_line(line) + "\n"));
    }
    for Table { headings, rows } in tables(snapshot) {
        if !rows.is_empty() {
            text += &format!("\n{}", columns(&[vec![headings], rows].concat()));
        }
    }
    text.push('\n');
    if let Some(remark) = kind.remark(folder, snapshot) {
        let _ = writeln!(text, "{}", one_line(&remark));
    }
    let is_running = snapshot.state.status == Status::Running;
    if let Some(phase) = only_phase(snapshot).or(snapshot.plan.phase()) {
        let line = if phase.role.is_contest() {
            format!("{}; {}", describe(&snapshot.header.setup, phase), counts_line(phase))
        } else {
            format!("{}: {} pairs; pairs scoring 0 to 2: {}", phase.label, phase.pairs(), phase.tally.penta)
        };
        let _ = writeln!(text, "{}", one_line(&line));
    }
    if let Some(line) = training_line(&snapshot.training) {
        let _ = writeln!(text, "a network of {} units has learnt from {line}", super::training::units(snapshot));
    }
    let _ = writeln!(
        text,
        "{}\nby side: {}\n{}",
        state_line(snapshot),
        sides_line(snapshot),
        adjudication_summary(folder, snapshot)
    );
    if is_running && let Some(what) = &snapshot.state.pool.waiting_for {
        let _ = writeln!(text, "waiting for {}", one_line(what));
    }
    for warning in warnings(folder, snapshot) {
        let _ = writeln!(text, "note: {}", one_line(&warning));
    }
    if !is_running && let Some([play, engine]) = super::play::ways_home(folder, snapshot) {
        let _ = writeln!(text, "play the champion: {}\ntake it to your page: {}", one_line(&play), one_line(&engine));
    }
    text + &format!("report: {}\n", folder.path().join(PAGE_FILE).display())
}
