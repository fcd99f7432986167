//! The TOML, CSV and SVG files beside the store.

use super::ratings::{RatedPlayer, Standings};
use super::{chart, discovery, kaah, render, study, training};
use crate::config::{CRITERIA_FILE, RunKind, Setup};
use crate::criteria::file_text;
use crate::plan::{Phase, Role};
use crate::player::criteria::find;
use crate::player::{Player, champion_toml};
use crate::stats::Elo;
use crate::store::{RunFolder, Snapshot};
use crate::text::{inert_cell, row, variant_name};
use anyhow::Result;

const ELO_COLUMNS: &str = "elo,elo_low,elo_high,elo_margin";

fn elo_cells(elo: Elo) -> Vec<String> {
    [elo.elo, elo.elo_low, elo.elo_high, elo.elo_margin].map(|value| format!("{value:.2}")).into()
}

/// Empty if the games are too few.
fn known_elo_cells(elo: Elo) -> Vec<String> {
    if elo.too_few_games { vec![String::new(); 4] } else { elo_cells(elo) }
}

fn count_cells(phase: &Phase) -> Vec<String> {
    [row![phase.pairs()], phase.tally.penta.0.map(|count| count.to_string()).into(), elo_cells(phase.elo())].concat()
}

fn csv(columns: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    std::iter::once(columns).chain(rows).try_for_each(|row| writer.write_record(row))?;
    Ok(writer.into_inner()?)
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
        let speed_cost = format!("{:.3}", finding.speed_cost);
        let facts = row![
            inert_cell(&finding.name),
            variant_name(&finding.effect),
            weight,
            finding.finalist,
            speed_cost,
            repeats
        ];
        [facts, [Some(finding.equal_depth), finding.control, finding.equal_time].map(match_cells).concat()].concat()
    };
    let facts = named("name,finding,weight,finalist,speed_cost,repeats");
    let columns = [facts, match_columns(""), match_columns("control_"), match_columns("timed_")].concat();
    csv(columns, study::findings(snapshot).into_iter().map(cells))
}

fn ratings_csv(standings: &Standings) -> Result<Vec<u8>> {
    let cells = |rated: &RatedPlayer| {
        let facts = row![inert_cell(&rated.player), rated.pairs, format!("{:.4}", rated.score)];
        [facts, known_elo_cells(rated.rating.elo), row![variant_name(&rated.rating.bound)]].concat()
    };
    csv(named(&format!("player,pairs,score,{ELO_COLUMNS},bound")), standings.ratings.iter().map(cells))
}

fn write_discovered(folder: &RunFolder, snapshot: &Snapshot) -> Result<()> {
    let cells = |found: discovery::Discovered| {
        let facts = row![inert_cell(&found.name), variant_name(&found.origin), found.weight, found.pairs];
        [facts, known_elo_cells(found.elo), row![inert_cell(&found.sentence)]].concat()
    };
    let columns = named(&format!("name,origin,weight,pairs,{ELO_COLUMNS},sentence"));
    folder.publish("discovered.csv", csv(columns, discovery::discovered(snapshot).into_iter().map(cells))?)?;
    let game = snapshot.header.setup.settings.game;
    let criteria = snapshot.plan.champion().into_iter().flat_map(Player::criteria);
    let own = criteria.filter(|criterion| find(game, &[], &criterion.name).is_none());
    folder.publish("discovered.criteria", file_text(own)).map(drop)
}

pub fn write_tables(folder: &RunFolder, snapshot: &Snapshot) -> Result<()> {
    let setup = &snapshot.header.setup;
    let counts = format!("pairs,p0,p1,p2,p3,p4,{ELO_COLUMNS}");
    let mut settings = setup.settings.clone();
    settings.budget = snapshot.plan.meter.budget;
    settings.spsa.lag = snapshot.plan.lag;
    folder.publish("config.toml", Setup { settings, ..setup.clone() }.config_toml()?)?;
    if !setup.settings.criteria.is_empty() {
        folder.publish(CRITERIA_FILE, file_text(&setup.criteria))?;
    }

    let test_row = |phase: &Phase| {
        let [a, b] = phase.matchup.players.each_ref().map(|player| inert_cell(&player.name));
        let test = phase.sprt.map_or(vec![String::new(); 7], |sprt| {
            let [llr, lower, upper] =
                [phase.tally.llr, sprt.bounds().0, sprt.bounds().1].map(|value| format!("{value:.4}"));
            row![variant_name(&sprt.model), sprt.elo0, sprt.elo1, llr, lower, upper, variant_name(&phase.verdict())]
        });
        [row![phase.epoch, variant_name(&phase.role), phase.began_at, a, b], count_cells(phase), test].concat()
    };
    let tests = snapshot.phases.iter().filter(|phase| phase.counts() && phase.role.is_contest());
    folder.publish(
        "tests.csv",
        csv(
            named(&format!("phase,role,run_pairs,a,b,{counts},model,elo0,elo1,llr,lower,upper,verdict")),
            tests.map(test_row),
        )?,
    )?;

    if let Some(champion) = snapshot.plan.champion() {
        folder.publish("champion.toml", champion_toml(champion, setup.settings.game))?;
        if let Some(file) = champion.as_built_in().and_then(|own| own.evaluation.to_network_file()) {
            folder.publish("champion.network", file)?;
        }
        let point = |phase: &Phase, name: &str| {
            [row![phase.began_at, phase.generation, inert_cell(name)], count_cells(phase)].concat()
        };
        let curve = snapshot.counted(Role::Measure).map(|phase| point(phase, &phase.matchup.players[1].name));
        folder.publish("elo.csv", csv(named(&format!("run_pairs,generation,opponent,{counts}")), curve)?)?;
        folder.publish(
            "elo.svg",
            render(
                "chart.svg",
                &serde_json::json!({"chart": chart::elo_curve(snapshot, chart::WIDE), "standalone": true}),
            )?,
        )?;
        if setup.settings.tune.transfer_pairs > 0 {
            let transfers = snapshot.counted(Role::Transfer).map(|phase| point(phase, &phase.label));
            folder
                .publish("transfer.csv", csv(named(&format!("run_pairs,generation,condition,{counts}")), transfers)?)?;
        }
    }
    if setup.kind == RunKind::Study {
        folder.publish("study.csv", study_csv(snapshot)?)?;
    } else if setup.kind == RunKind::Discover {
        write_discovered(folder, snapshot)?;
    } else if !setup.parameters.is_empty() {
        let columns = [named("step,run_pairs"), setup.tuned_names().map(inert_cell).collect()].concat();
        let rows = snapshot.path.iter().map(|point| {
            [row![point.step, point.pairs], point.values.iter().map(|value| value.0.to_string()).collect()].concat()
        });
        folder.publish("weights.csv", csv(columns, rows)?)?;
    }
    if let Some(standings) = Standings::of(snapshot) {
        folder.publish("ratings.csv", ratings_csv(&standings)?)?;
    }
    if setup.trains() {
        folder.publish("training.csv", csv(named(training::CSV_COLUMNS), training::csv_rows(&snapshot.training))?)?;
    }
    if setup.kind == RunKind::Kaah {
        let cells = |finding: kaah::Finding| {
            [
                row![finding.comparison, finding.pairs],
                elo_cells(finding.elo),
                row![variant_name(&finding.effect), variant_name(&finding.verdict)],
            ]
            .concat()
        };
        folder.publish(
            "kaah.csv",
            csv(
                named(&format!("comparison,pairs,{ELO_COLUMNS},finding,verdict")),
                kaah::findings(snapshot).into_iter().map(cells),
            )?,
        )?;
    }
    Ok(())
}
