//! Line charts as coordinates for the SVG template, which takes its colours from the page.

use super::axis::Axis;
use super::measurements::pooled;
use crate::plan::{PathPoint, Phase, Role};
use crate::stats::Elo;
use crate::stats::KnownElo;
use crate::stats::Verdict;
use crate::store::Snapshot;
use crate::text::short_number;
use indexmap::IndexMap;
use serde_json::{Value, json};

/// Widths and heights. A small chart is legible on a phone as it is, and a wide one is not.
pub const WIDE: (f64, f64) = (640.0, 300.0);
pub const NARROW: (f64, f64) = (330.0, 260.0);
const SMALL: (f64, f64) = (300.0, 160.0);
const COLOURS: [&str; 4] = ["#3b82d6", "#dd7a1e", "#2fa372", "#b05cc4"];
const MOST_POINTS: usize = 120;
const MOST_ADOPTIONS: usize = 100;
const LEFT: f64 = 48.0;
const BOTTOM: f64 = 34.0;
const TOP: f64 = 24.0;

/// A line with a band around it. Each point is x, y, and the band's low and high end.
struct Series {
    name: String,
    points: Vec<[f64; 4]>,
    /// What each point says when it is pointed at. If empty, its value.
    readings: Vec<String>,
}

struct Chart<'a> {
    title: &'a str,
    x_label: &'a str,
    size: (f64, f64),
    series: Vec<Series>,
    /// Each point but the last is a measurement, and is drawn with its interval.
    has_marks: bool,
    /// With this, the y axis holds just the lines, and a gauge beside it shows where they lie in this range.
    range: Option<(f64, f64)>,
    /// Values of x.
    adoptions: Vec<f64>,
}

impl<'a> Chart<'a> {
    fn small(title: &'a str, points: Vec<[f64; 4]>) -> Chart<'a> {
        let series = vec![Series { name: String::new(), points, readings: Vec::new() }];
        Chart {
            title,
            x_label: "pairs of the run",
            size: SMALL,
            series,
            has_marks: false,
            range: None,
            adoptions: Vec::new(),
        }
    }

    fn drawn(&self) -> Value {
        let (width, height) = self.size;
        let points = || self.series.iter().flat_map(|series| &series.points);
        let right = width - if self.range.is_some() { 52.0 } else { 16.0 };
        let x = Axis::from_zero(points().map(|point| point[0]).chain(self.adoptions.iter().copied()), (LEFT, right));
        let heights = points().flat_map(|point| [point[1], point[2], point[3]]);
        let places = (height - BOTTOM, TOP);
        let y = if self.range.is_some() { Axis::around(heights, places) } else { Axis::from_zero(heights, places) };
        let gauge = self.range.map(|(least, most)| {
            let whole = Axis::around([least, most, y.values.0, y.values.1].into_iter(), places);
            let end = |value: f64| json!({"at": whole.at(value), "label": short_number(value)});
            json!({"least": end(least), "most": end(most), "shown": [whole.at(y.values.0), whole.at(y.values.1)]})
        });
        let series =
            self.series.iter().zip(COLOURS.iter().cycle()).map(|(series, colour)| self.line(series, colour, &x, &y));
        json!({
            "title": self.title, "x_label": self.x_label, "width": width, "height": height, "right": right,
            "has_marks": self.has_marks,
            "zero": (y.values.0..=y.values.1).contains(&0.0).then(|| y.at(0.0)),
            "x_ticks": x.ticks(50.0), "y_ticks": y.ticks(20.0), "series": series.collect::<Vec<_>>(), "gauge": gauge,
            "adoptions": self.adoptions.iter().map(|&pairs| format!("M{} {TOP}V{}", x.at(pairs), places.0)).collect::<String>(),
        })
    }

    fn line(&self, series: &Series, colour: &str, x: &Axis, y: &Axis) -> Value {
        let step = series.points.len().div_ceil(MOST_POINTS).max(1);
        let places = (0..series.points.len()).step_by(step).chain(series.points.len().checked_sub(1));
        let kept: Vec<&[f64; 4]> = places.clone().map(|place| &series.points[place]).collect();
        let trace = |column: usize| -> Vec<String> {
            kept.iter().map(|point| format!("{},{} ", x.at(point[0]), y.at(point[column]))).collect()
        };
        let mut band = Vec::new();
        if kept.iter().any(|point| point[2] != point[3]) {
            band = trace(2);
            band.extend(trace(3).into_iter().rev());
        }
        let mut marks = Vec::new();
        if self.has_marks {
            for &[pairs, value, low, high] in series.points.iter().rev().skip(1) {
                marks.push([x.at(pairs), y.at(value), y.at(low), y.at(high)]);
            }
        }
        let value = |[x, y, ..]: [f64; 4]| format!("{} at {x}", short_number(y));
        let reading = |place: usize| series.readings.get(place).cloned().unwrap_or_else(|| value(series.points[place]));
        let readings = places.map(reading).collect::<Value>().to_string();
        json!({"name": series.name, "colour": colour, "line": trace(1).concat(), "band": band.concat(), "marks": marks, "readings": readings})
    }
}

struct CurvePoint {
    generation: u64,
    began_at: u64,
    opponent: String,
    elo: Elo,
}

/// A line for each opponent, but for those that two later champions have not played.
fn elo_series(points: &[CurvePoint], present_pairs: u64) -> Vec<Series> {
    let mut by_opponent: IndexMap<&str, Vec<&CurvePoint>> = IndexMap::new();
    for point in points {
        by_opponent.entry(&point.opponent).or_default().push(point);
    }
    let mut series = Vec::new();
    for (opponent, own) in by_opponent {
        let last = own[own.len() - 1];
        if points.iter().any(|point| point.generation >= last.generation + 2) {
            continue;
        }
        // A champion stands until the next, and its band runs on for so long.
        let next = points.iter().find(|point| point.generation > last.generation);
        let end = next.map_or(present_pairs, |next| next.began_at);
        let mut line = Series { name: format!("against {opponent}"), points: Vec::new(), readings: Vec::new() };
        for (point, pairs) in own.iter().map(|&point| (point, point.began_at)).chain([(last, end)]) {
            let CurvePoint { elo, began_at, .. } = *point;
            line.points.push([pairs as f64, KnownElo::from(elo).elo.unwrap_or(elo.elo), elo.elo_low, elo.elo_high]);
            line.readings.push(format!("{} {}, for the champion after {began_at} pairs", elo.phrase(), line.name));
        }
        series.push(line);
    }
    series
}

/// Each point pools one champion's measurements against one opponent.
pub fn elo_curve(snapshot: &Snapshot, size: (f64, f64)) -> Value {
    let mut points = Vec::new();
    for measured in pooled(snapshot).iter().filter(|measured| !measured.elo().too_few_games) {
        let Phase { generation, began_at, .. } = *measured.phase;
        points.push(CurvePoint { generation, began_at, opponent: measured.opponent(snapshot), elo: measured.elo() });
    }
    let series = elo_series(&points, snapshot.plan.played_pairs());
    let title =
        if series.is_empty() { "No champion has been measured yet" } else { "Elo of the champion, with its 95% band" };
    Chart { size, series, has_marks: true, ..Chart::small(title, Vec::new()) }.drawn()
}

/// The run's pairs at each of the latest adoptions.
fn adoptions(snapshot: &Snapshot) -> Vec<f64> {
    let passed = snapshot.counted(Role::Check).rev().filter(|check| check.verdict() == Some(Verdict::Accepted));
    passed.take(MOST_ADOPTIONS).map(|check| (check.began_at + check.pairs()) as f64).collect()
}

pub fn weight_path(snapshot: &Snapshot, index: usize, name: &str) -> Value {
    let point = |point: &PathPoint| {
        let value = f64::from(point.values.get(index)?.0);
        Some([point.pairs as f64, value, value, value])
    };
    let latest = snapshot.path.last().and_then(|last| last.values.get(index));
    let range = latest.map(|&(_, least, most)| (least.into(), most.into()));
    let points = snapshot.path.iter().filter_map(point).collect();
    Chart { range, adoptions: adoptions(snapshot), ..Chart::small(name, points) }.drawn()
}

/// One value over the run's pairs.
pub fn line(title: &str, values: impl Iterator<Item = (u64, f64)>) -> Value {
    Chart::small(title, values.map(|(pairs, value)| [pairs as f64, value, value, value]).collect()).drawn()
}

/// The band lies between the test's bounds.
pub fn llr_path(phase: &Phase) -> Option<Value> {
    let (lower, upper) = phase.sprt?.bounds();
    let trace = phase.tally.trace.iter().map(|&(pairs, llr)| (pairs, f64::from(llr)));
    let points = [(0, 0.0)].into_iter().chain(trace).chain([(phase.pairs(), phase.tally.llr)]);
    let points = points.map(|(pairs, llr)| [pairs as f64, llr, lower, upper]).collect();
    Some(Chart { x_label: "pairs of this test", ..Chart::small("LLR between its bounds", points) }.drawn())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Penta;

    #[test]
    fn a_line_speaks_only_of_the_champions_that_were_measured() {
        let elo = Elo::of(&Penta([1, 5, 10, 8, 3]));
        let point = |(generation, opponent): (u64, &str)| CurvePoint {
            generation,
            began_at: 100 * generation,
            opponent: opponent.into(),
            elo,
        };
        let points = [(1, "weak"), (1, "fair"), (2, "fair"), (2, "strong"), (3, "strong")].map(point);
        let series = elo_series(&points, 900);
        let ends: Vec<_> = series.iter().map(|line| (line.name.as_str(), line.points.last().unwrap()[0])).collect();
        assert_eq!(ends, [("against fair", 300.0), ("against strong", 900.0)]);
    }
}
