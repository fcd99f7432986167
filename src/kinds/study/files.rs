//! A study's table, and the players that its findings are about.

use super::summary::{Finding, Measured, findings};
use crate::report::DerivedFile;
use crate::report::tables::{ELO_COLUMNS, csv, elo_cells, named};
use crate::store::Snapshot;
use crate::text::{inert_cell, row, variant_name};

pub const TABLE_FILE: &str = "study.csv";

pub fn all(snapshot: &Snapshot) -> Vec<DerivedFile> {
    let findings = findings(snapshot);
    let mut files = vec![DerivedFile::new(TABLE_FILE, csv(columns(), findings.iter().map(cells)))];
    for (name, player) in findings.iter().flat_map(Finding::player_files) {
        files.push(DerivedFile::new(name, player.to_toml(snapshot.header.setup.settings.game)));
    }
    files
}

fn columns() -> Vec<String> {
    let mut columns = named("name,finding,weight,finalist,speed_cost,repeats");
    for prefix in ["", "control_", "timed_"] {
        for column in named(&format!("pairs,{ELO_COLUMNS}")) {
            columns.push(format!("{prefix}{column}"));
        }
    }
    columns.extend(named("player,speed_cost_margin,break_even_cost"));
    columns
}

/// A match that was not played leaves its cells empty.
fn match_cells(measured: Option<&Measured>) -> Vec<String> {
    match measured {
        Some(measured) if measured.pairs > 0 => [row![measured.pairs], elo_cells(measured.elo)].concat(),
        _ => vec![String::new(); 5],
    }
}

fn share_cell(share: Option<f64>) -> String {
    share.map(|share| format!("{share:.3}")).unwrap_or_default()
}

fn cells(finding: &Finding) -> Vec<String> {
    let weight = finding.weight.map(|weight| weight.to_string()).unwrap_or_default();
    let repeats = inert_cell(finding.repeats.as_deref().unwrap_or_default());
    let effect = variant_name(&finding.effect);
    let mut cells =
        row![inert_cell(&finding.name), effect, weight, finding.finalist, share_cell(finding.speed_cost), repeats];
    for measured in [Some(&finding.equal_depth), finding.control.as_ref(), finding.equal_time.as_ref()] {
        cells.extend(match_cells(measured));
    }
    let player = finding.players.as_ref().map_or("", |players| &players.player);
    cells.extend(row![player, share_cell(finding.speed_cost_margin), share_cell(finding.break_even_cost)]);
    cells
}
