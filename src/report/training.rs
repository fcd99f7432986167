//! What a run that learns shows of its training.

use super::chart;
use crate::learn::{Point, TrainingLog};
use crate::store::Snapshot;
use crate::text::row;
use serde::Serialize;
use serde_json::Value;

pub const CSV_COLUMNS: &str = "run_pairs,seconds,games,positions,loss,draw_share,positions_per_second";

/// The loss and the draws are those of the last round.
#[derive(Serialize)]
pub struct TrainingSummary {
    units: usize,
    positions: u64,
    positions_per_second: f64,
    loss: Option<f64>,
    draw_share: Option<f64>,
}

impl TrainingSummary {
    pub fn of(snapshot: &Snapshot) -> Option<TrainingSummary> {
        let setup = &snapshot.header.setup;
        let history = &snapshot.training;
        setup.trains().then(|| TrainingSummary {
            units: units(snapshot),
            positions: history.positions(),
            positions_per_second: history.positions_per_second(),
            loss: history.points.last().map(|last| last.loss),
            draw_share: history.points.last().map(Point::draw_share),
        })
    }
}

/// The present size of the network in training.
pub fn units(snapshot: &Snapshot) -> usize {
    let last = snapshot.training.points.last();
    last.map_or(0, |point| point.units).max(snapshot.header.setup.settings.learn.units)
}

/// None before the first round.
pub fn training_line(history: &TrainingLog) -> Option<String> {
    let last = history.points.last()?;
    let positions = match history.positions() {
        few @ ..1_000_000 => few.to_string(),
        many => format!("{:.1} million", many as f64 / 1e6),
    };
    Some(format!(
        "{positions} positions, {:.0} a second; loss {:.5}, {:.0}% draws",
        history.positions_per_second(),
        last.loss,
        100.0 * last.draw_share()
    ))
}

pub fn csv_rows(history: &TrainingLog) -> impl Iterator<Item = Vec<String>> {
    history.with_rates().map(|(point, rate)| {
        let seconds = format!("{:.1}", point.run_seconds);
        let loss = format!("{:.6}", point.loss);
        let draws = format!("{:.4}", point.draw_share());
        row![point.run_pairs, seconds, point.games, point.positions, loss, draws, format!("{rate:.0}")]
    })
}

pub fn charts(history: &TrainingLog) -> Vec<Value> {
    if history.points.is_empty() {
        return Vec::new();
    }
    let chart = |title: &str, value: fn(&Point, f64) -> f64| {
        chart::line(title, history.with_rates().map(|(point, rate)| (point.run_pairs, value(point, rate))))
    };
    vec![
        chart("Loss, in thousandths", |point, _| 1000.0 * point.loss),
        chart("Draws in training, %", |point, _| 100.0 * point.draw_share()),
        chart("Positions a second", |_, rate| rate),
    ]
}
