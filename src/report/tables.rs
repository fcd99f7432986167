//! The TOML, CSV and SVG files beside the store.

use super::{chart, render, training};
use crate::config::{CRITERIA_FILE, Scope, Setup};
use crate::criteria::{Criterion, file_text};
use crate::plan::{Phase, Role};
use crate::stats::KnownElo;
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::{csv_text, inert_cell, row, variant_name, with_end_mark};
use anyhow::Result;
use std::fs::File;
use std::io::Write;

const NETWORK_FILE: &str = "champion.network";
const COUNT_COLUMNS: &str = "pairs,p0,p1,p2,p3,p4";
pub const ELO_COLUMNS: &str = "elo,elo_low,elo_high,elo_margin";

/// What the games do not tell is left empty.
pub fn elo_cells(elo: impl Into<KnownElo>) -> Vec<String> {
    let KnownElo { elo, elo_low, elo_high, elo_margin, .. } = elo.into();
    [elo, elo_low, elo_high, elo_margin]
        .map(|value| value.map(|value| format!("{value:.2}")).unwrap_or_default())
        .into()
}

fn count_cells(phase: &Phase) -> Vec<String> {
    [row![phase.pairs()], phase.tally.penta.0.map(|count| count.to_string()).into(), elo_cells(phase.elo())].concat()
}

pub fn csv(columns: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> Result<String> {
    csv_text(std::iter::once(columns).chain(rows))
}

pub fn named(columns: &str) -> Vec<String> {
    columns.split(',').map(String::from).collect()
}

/// A file in a run's folder, or why it cannot be made.
pub struct DerivedFile {
    name: String,
    contents: Result<Vec<u8>>,
}

impl DerivedFile {
    pub fn new(name: &str, contents: Result<impl Into<Vec<u8>>>) -> DerivedFile {
        DerivedFile { name: name.into(), contents: contents.map(Into::into) }
    }
}

/// The champions' matches of one role, each under what `name_of` calls it.
fn curve_csv(snapshot: &Snapshot, role: Role, heading: &str, name_of: fn(&Phase) -> &str) -> Result<String> {
    let point = |phase: &Phase| {
        [row![phase.began_at, phase.generation, inert_cell(name_of(phase))], count_cells(phase)].concat()
    };
    csv(
        named(&format!("run_pairs,generation,{heading},{COUNT_COLUMNS},{ELO_COLUMNS}")),
        snapshot.counted(role).map(point),
    )
}

/// It has a row for each phase, folded or not, so it is never held in memory.
fn write_tests(file: &mut File, store: &Store, snapshot: &Snapshot) -> Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    writer.write_record(named(&format!(
        "phase,role,run_pairs,a,b,{COUNT_COLUMNS},{ELO_COLUMNS},model,elo0,elo1,llr,lower,upper,verdict,too_many_forfeits"
    )))?;
    store.each_phase(snapshot, |phase| {
        if !phase.counts() || !phase.role.is_contest() {
            return Ok(());
        }
        let [a, b] = phase.matchup.players.each_ref().map(|player| inert_cell(&player.name));
        let test = phase.sprt.map_or(vec![String::new(); 7], |sprt| {
            let [llr, lower, upper] =
                [phase.tally.llr, sprt.bounds().0, sprt.bounds().1].map(|value| format!("{value:.4}"));
            row![variant_name(&sprt.model), sprt.elo0, sprt.elo1, llr, lower, upper, variant_name(&phase.verdict())]
        });
        let facts = row![phase.epoch, variant_name(&phase.role), phase.began_at, a, b];
        Ok(writer.write_record([facts, count_cells(phase), test, row![phase.tally.is_spoilt]].concat())?)
    })?;
    Ok(writer.flush()?)
}

pub fn criteria_file<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> String {
    with_end_mark(&file_text(criteria), "//")
}

/// The small files that runs of several kinds have.
fn common_files(folder: &RunFolder, snapshot: &Snapshot) -> Vec<DerivedFile> {
    let setup = &snapshot.header.setup;
    let game = setup.settings.game;
    let mut settings = setup.settings.clone();
    settings.budget = snapshot.plan.meter.budget;
    settings.spsa.lag = snapshot.plan.lag;
    let config = Setup { settings, ..setup.clone() }.config_toml();
    let mut files = vec![DerivedFile::new("config.toml", config.map(|text| with_end_mark(&text, "#")))];
    if !setup.settings.criteria.is_empty() {
        files.push(DerivedFile::new(CRITERIA_FILE, Ok(criteria_file(&setup.criteria))));
    }
    if setup.trains() {
        files.push(DerivedFile::new(
            "training.csv",
            csv(named(training::CSV_COLUMNS), training::csv_rows(&snapshot.training)),
        ));
    }
    let Some(champion) = snapshot.plan.champion() else { return files };
    files.push(DerivedFile::new("champion.toml", champion.to_toml(game)));
    match champion.to_network_file(game) {
        Some(file) => files.push(DerivedFile::new(NETWORK_FILE, Ok(file))),
        None if champion.network().is_some() => folder.withdraw(NETWORK_FILE),
        // The run has never written one, and a file of that name is the user's.
        None => {}
    }
    files.push(DerivedFile::new(
        "elo.csv",
        curve_csv(snapshot, Role::Measure, "opponent", |phase| &phase.matchup.players[1].name),
    ));
    let chart = serde_json::json!({"chart": chart::elo_curve(snapshot, chart::WIDE), "standalone": true});
    files.push(DerivedFile::new("elo.svg", render("chart.svg", &chart)));
    if setup.settings.tune.transfer_pairs > 0 {
        files.push(DerivedFile::new(
            "transfer.csv",
            curve_csv(snapshot, Role::Transfer, "condition", |phase| &phase.label),
        ));
    }
    files
}

/// Writes all that can be written, and returns the failures.
pub fn write_tables(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Vec<anyhow::Error> {
    let setup = &snapshot.header.setup;
    let mut files = common_files(folder, snapshot);
    files.extend(setup.kind.files(folder, store, snapshot));
    let mut failures = Vec::new();
    for DerivedFile { name, contents } in files {
        failures.extend(folder.publish(&name, |file| Ok(file.write_all(&contents?)?)).err());
    }
    if setup.uses(Scope::Games) {
        failures.extend(folder.publish("tests.csv", |file| write_tests(file, store, snapshot)).err());
    }
    failures
}
