//! The TOML, CSV and SVG files beside the store.

use super::ratings::{RatedPlayer, Standings};
use super::{chart, discovery, handover, render, study, training};
use crate::config::{CRITERIA_FILE, RunKind, Setup};
use crate::criteria::{Criterion, file_text};
use crate::plan::{Phase, Role};
use crate::player::Player;
use crate::player::criteria::find;
use crate::stats::KnownElo;
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::{csv_text, inert_cell, row, variant_name, with_end_mark};
use anyhow::Result;
use std::fs::File;
use std::io::Write;

const NETWORK_FILE: &str = "champion.network";
const COUNT_COLUMNS: &str = "pairs,p0,p1,p2,p3,p4";
const ELO_COLUMNS: &str = "elo,elo_low,elo_high,elo_margin";

/// What the games do not tell is left empty.
fn elo_cells(elo: impl Into<KnownElo>) -> Vec<String> {
    let KnownElo { elo, elo_low, elo_high, elo_margin, .. } = elo.into();
    [elo, elo_low, elo_high, elo_margin]
        .map(|value| value.map(|value| format!("{value:.2}")).unwrap_or_default())
        .into()
}

fn count_cells(phase: &Phase) -> Vec<String> {
    [row![phase.pairs()], phase.tally.penta.0.map(|count| count.to_string()).into(), elo_cells(phase.elo())].concat()
}

fn csv(columns: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    csv_text(std::iter::once(columns).chain(rows)).map(String::into_bytes)
}

fn named(columns: &str) -> Vec<String> {
    columns.split(',').map(String::from).collect()
}

/// A match that was not played leaves its cells empty.
fn study_csv(snapshot: &Snapshot) -> Result<Vec<u8>> {
    let match_columns = |prefix: &str| {
        named(&format!("pairs,{ELO_COLUMNS}")).iter().map(|column| format!("{prefix}{column}")).collect()
    };
    let match_cells = |measured: Option<study::Measured>| match measured.filter(|measured| measured.pairs > 0) {
        Some(measured) => [row![measured.pairs], elo_cells(measured.elo)].concat(),
        None => vec![String::new(); 5],
    };
    let cells = |finding: study::Finding| {
        let weight = finding.weight.map(|weight| weight.to_string()).unwrap_or_default();
        let repeats = inert_cell(&finding.repeats.unwrap_or_default());
        let speed_cost = finding.speed_cost.map(|cost| format!("{cost:.3}")).unwrap_or_default();
        let facts = row![
            inert_cell(&finding.name),
            variant_name(&finding.effect),
            weight,
            finding.finalist,
            speed_cost,
            repeats
        ];
        let matches = [Some(finding.equal_depth), finding.control, finding.equal_time].map(match_cells).concat();
        let player = finding.players.map(|players| players.player).unwrap_or_default();
        let margin = finding.speed_cost_margin.map(|margin| format!("{margin:.3}")).unwrap_or_default();
        [facts, matches, row![player, margin]].concat()
    };
    let facts = named("name,finding,weight,finalist,speed_cost,repeats");
    let columns = [
        facts,
        match_columns(""),
        match_columns("control_"),
        match_columns("timed_"),
        named("player,speed_cost_margin"),
    ]
    .concat();
    csv(columns, study::findings(snapshot).into_iter().map(cells))
}

fn ratings_csv(standings: &Standings) -> Result<Vec<u8>> {
    let cells = |rated: &RatedPlayer| {
        let facts = row![
            inert_cell(&rated.player),
            rated.pairs,
            rated.score.map(|score| format!("{score:.4}")).unwrap_or_default()
        ];
        [facts, elo_cells(rated.rating), row![variant_name(&rated.rating.bound)]].concat()
    };
    csv(named(&format!("player,pairs,score,{ELO_COLUMNS},bound")), standings.ratings.iter().map(cells))
}

fn discovered_csv(snapshot: &Snapshot) -> Result<Vec<u8>> {
    let cells = |found: discovery::Discovered| {
        let facts = row![inert_cell(found.name), variant_name(&found.origin), found.weight, found.pairs];
        [facts, elo_cells(found.elo), row![inert_cell(found.sentence), format!("{:.4}", found.marbles)]].concat()
    };
    let columns = named(&format!("name,origin,weight,pairs,{ELO_COLUMNS},sentence,marbles"));
    csv(columns, discovery::discovered(snapshot).into_iter().map(cells))
}

fn weights_csv(snapshot: &Snapshot) -> Result<Vec<u8>> {
    let columns = [named("step,run_pairs"), snapshot.header.setup.tuned_names().map(inert_cell).collect()].concat();
    let rows = snapshot.path.iter().map(|point| {
        [row![point.step, point.pairs], point.values.iter().map(|value| value.0.to_string()).collect()].concat()
    });
    csv(columns, rows)
}

/// The champions' matches of one role, each under what `name_of` calls it.
fn curve_csv(snapshot: &Snapshot, role: Role, heading: &str, name_of: fn(&Phase) -> &str) -> Result<Vec<u8>> {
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

fn criteria_file<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> Vec<u8> {
    with_end_mark(&file_text(criteria), "//").into()
}

/// Each small file that this run has, by name.
fn files(snapshot: &Snapshot) -> Vec<(&'static str, Result<Vec<u8>>)> {
    let setup = &snapshot.header.setup;
    let game = setup.settings.game;
    let mut settings = setup.settings.clone();
    settings.budget = snapshot.plan.meter.budget;
    settings.spsa.lag = snapshot.plan.lag;
    let config = Setup { settings, ..setup.clone() }.config_toml();
    let mut files = vec![("config.toml", config.map(|text| with_end_mark(&text, "#").into()))];
    if !setup.settings.criteria.is_empty() {
        files.push((CRITERIA_FILE, Ok(criteria_file(&setup.criteria))));
    }
    if let Some(champion) = snapshot.plan.champion() {
        files.push(("champion.toml", champion.to_toml(game).map(Vec::from)));
        files.extend(champion.to_network_file(game).map(|file| (NETWORK_FILE, Ok(file))));
        files.push(("elo.csv", curve_csv(snapshot, Role::Measure, "opponent", |phase| &phase.matchup.players[1].name)));
        let chart = serde_json::json!({"chart": chart::elo_curve(snapshot, chart::WIDE), "standalone": true});
        files.push(("elo.svg", render("chart.svg", &chart).map(Vec::from)));
        if setup.settings.tune.transfer_pairs > 0 {
            files.push(("transfer.csv", curve_csv(snapshot, Role::Transfer, "condition", |phase| &phase.label)));
        }
    }
    if setup.kind == RunKind::Study {
        files.push(("study.csv", study_csv(snapshot)));
    } else if setup.kind == RunKind::Discover {
        let criteria = snapshot.plan.champion().into_iter().flat_map(Player::criteria);
        let own = criteria.filter(|criterion| find(game, &[], &criterion.name).is_none());
        files.push(("discovered.criteria", Ok(criteria_file(own))));
        files.push(("discovered.csv", discovered_csv(snapshot)));
        let network = handover::teacher(snapshot).and_then(|teacher| teacher.to_network_file(game));
        files.extend(network.map(|file| (handover::TEACHER_FILE, Ok(file))));
    } else if !setup.parameters.is_empty() {
        files.push(("weights.csv", weights_csv(snapshot)));
    }
    files.extend(Standings::of(snapshot).map(|standings| ("ratings.csv", ratings_csv(&standings))));
    if setup.trains() {
        files.push(("training.csv", csv(named(training::CSV_COLUMNS), training::csv_rows(&snapshot.training))));
    }
    files
}

/// Writes all that can be written, and returns the failures.
pub fn write_tables(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Vec<anyhow::Error> {
    let publish =
        |(name, contents): (&str, Result<Vec<u8>>)| folder.publish(name, |file| Ok(file.write_all(&contents?)?));
    let files = files(snapshot);
    // Without a network the run has never written one, and a file of that name is the user's.
    let has_network = snapshot.plan.champion().is_some_and(|champion| champion.network().is_some());
    if has_network && files.iter().all(|(name, _)| *name != NETWORK_FILE) {
        folder.withdraw(NETWORK_FILE);
    }
    let mut failures: Vec<anyhow::Error> = files.into_iter().map(publish).filter_map(Result::err).collect();
    let findings = study::findings(snapshot);
    let sizes = handover::sizes(snapshot);
    if snapshot.plan.discovery().is_some() {
        handover::outdated_files(&sizes).for_each(|file| folder.withdraw(&file));
    }
    // The last is the champion.
    let smaller = sizes.iter().rev().skip(1).map(|size| (size.file.as_str(), size.player));
    for (name, player) in findings.iter().flat_map(study::Finding::player_files).chain(smaller) {
        let text = player.to_toml(snapshot.header.setup.settings.game);
        failures.extend(publish((name, text.map(Vec::from))).err());
    }
    failures.extend(folder.publish("tests.csv", |file| write_tests(file, store, snapshot)).err());
    failures
}
