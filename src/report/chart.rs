//! Charts as coordinates for the SVG templates, which take their colours from the page.

use super::effect::Effect;
use super::measurements::pooled;
use crate::plan::Phase;
use crate::stats::Elo;
use crate::store::Snapshot;
use crate::text::short_number;
use serde_json::{Value, json};

const LARGE: (f64, f64) = (640.0, 300.0);
const SMALL: (f64, f64) = (300.0, 150.0);
const COLOURS: [&str; 4] = ["#3b82d6", "#dd7a1e", "#2fa372", "#b05cc4"];
const MOST_POINTS: usize = 120;

/// Maps values to pixels along one axis.
struct Axis {
    values: (f64, f64),
    pixels: (f64, f64),
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>, pixels: (f64, f64)) -> Axis {
        let (least, most) = values.fold((0.0, 0.0), |(least, most), value| (value.min(least), value.max(most)));
        let padding = if most > least { (most - least) * 0.04 } else { 1.0 };
        Axis { values: (if least < 0.0 { least - padding } else { least }, most + padding), pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.0) / (self.values.1 - self.values.0);
        ((self.pixels.0 + share * (self.pixels.1 - self.pixels.0)) * 10.0).round() / 10.0
    }

    /// Round values, at least `spacing` pixels apart.
    fn ticks(&self, spacing: f64) -> Value {
        let rough = (self.values.1 - self.values.0) * spacing / (self.pixels.1 - self.pixels.0).abs();
        let unit = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= rough).unwrap_or(10.0) * unit;
        let label = |value: f64| {
            if step >= 5000.0 && value != 0.0 { short_number(value / 1000.0) + "k" } else { short_number(value) }
        };
        let multiples = (self.values.0 / step).ceil() as i64..=(self.values.1 / step).floor() as i64;
        multiples
            .map(|multiple| multiple as f64 * step)
            .map(|value| json!({"at": self.at(value), "label": label(value)}))
            .collect()
    }
}

/// A line with a band around it. Each point is x, y, and the band's low and high end.
struct Series {
    name: String,
    points: Vec<[f64; 4]>,
}

/// With `has_marks`, each point but the last is a measurement, and is drawn with its interval.
fn chart(title: &str, x_label: &str, (width, height): (f64, f64), series: &[Series], has_marks: bool) -> Value {
    let points = || series.iter().flat_map(|series| &series.points);
    let top = if has_marks { 44.0 } else { 24.0 };
    let x = Axis::over(points().map(|point| point[0]), (48.0, width - 12.0));
    let y = Axis::over(points().flat_map(|point| [point[1], point[2], point[3]]), (height - 32.0, top));
    let drawn = series.iter().zip(COLOURS.iter().cycle()).map(|(series, colour)| {
        let stride = series.points.len().div_ceil(MOST_POINTS).max(1);
        let kept: Vec<&[f64; 4]> = series.points.iter().step_by(stride).chain(series.points.last()).collect();
        let trace = |column: usize| {
            kept.iter().map(|point| format!("{},{} ", x.at(point[0]), y.at(point[column]))).collect::<Vec<_>>()
        };
        let band: String = trace(2).into_iter().chain(trace(3).into_iter().rev()).collect();
        let marks: Vec<_> = series
            .points
            .iter()
            .rev()
            .skip(1)
            .filter(|_| has_marks)
            .map(|point| [x.at(point[0]), y.at(point[1]), y.at(point[2]), y.at(point[3])])
            .collect();
        json!({"name": series.name, "colour": colour, "line": trace(1).concat(), "band": band, "marks": marks})
    });
    json!({
        "title": title, "x_label": x_label, "width": width, "height": height, "zero": y.at(0.0), "has_legend": has_marks,
        "x_ticks": x.ticks(55.0), "y_ticks": y.ticks(20.0), "series": drawn.collect::<Vec<_>>(),
    })
}

/// Each point pools one champion's measurements against one opponent.
pub fn elo_curve(snapshot: &Snapshot) -> Value {
    let mut series: Vec<Series> = Vec::new();
    for measured in pooled(snapshot).iter().filter(|measured| !measured.elo().too_few_games) {
        let name = format!("against {}", measured.opponent(snapshot));
        let elo = measured.elo();
        let point = [measured.phase.began_at as f64, elo.elo, elo.elo_low, elo.elo_high];
        match series.iter_mut().find(|known| known.name == name) {
            Some(known) => known.points.push(point),
            None => series.push(Series { name, points: vec![point] }),
        }
    }
    // A champion stands until the next, so its band runs on to the present.
    for Series { points, .. } in &mut series {
        let [_, elo, low, high] = points[points.len() - 1];
        points.push([snapshot.plan.own_pairs as f64, elo, low, high]);
    }
    let title =
        if series.is_empty() { "No champion has been measured yet" } else { "Elo of the champion, with its 95% band" };
    chart(title, "pairs played", LARGE, &series, true)
}

/// The band is the parameter's range.
pub fn weight_path(snapshot: &Snapshot, index: usize, name: &str) -> Value {
    let point = |point: &crate::plan::PathPoint| {
        point.values.get(index).map(|&(value, min, max)| [point.pairs as f64, value.into(), min.into(), max.into()])
    };
    chart(
        name,
        "pairs played",
        SMALL,
        &[Series { name: name.into(), points: snapshot.path.iter().filter_map(point).collect() }],
        false,
    )
}

/// One value over the run's pairs.
pub fn line(title: &str, values: impl Iterator<Item = (u64, f64)>) -> Value {
    let points = values.map(|(pairs, value)| [pairs as f64, value, value, value]).collect();
    chart(title, "pairs played", SMALL, &[Series { name: title.into(), points }], false)
}

/// The band lies between the test's bounds.
pub fn llr_path(phase: &Phase) -> Option<Value> {
    let (lower, upper) = phase.sprt?.bounds();
    let trace = phase.tally.trace.iter().map(|&(pairs, llr)| (pairs, f64::from(llr)));
    let points = [(0, 0.0)].into_iter().chain(trace).chain([(phase.pairs(), phase.tally.llr)]);
    let series =
        Series { name: "LLR".into(), points: points.map(|(pairs, llr)| [pairs as f64, llr, lower, upper]).collect() };
    Some(chart("LLR between its bounds", "pairs", SMALL, &[series], false))
}

/// A row for each comparison.
pub fn forest(mut findings: Vec<(&str, Elo, Effect)>) -> Option<Value> {
    findings.retain(|(_, elo, _)| !elo.too_few_games);
    let x = Axis::over(findings.iter().flat_map(|(_, elo, _)| [elo.elo_low, elo.elo_high]), (300.0, 690.0));
    let rows = findings.iter().map(|(name, elo, effect)| {
        let colour = match effect {
            Effect::Hurts | Effect::DoesNotHelp => COLOURS[1],
            Effect::Helps => COLOURS[2],
            _ => COLOURS[0],
        };
        json!({"name": name, "colour": colour, "at": x.at(elo.elo), "low": x.at(elo.elo_low), "high": x.at(elo.elo_high)})
    });
    (!findings.is_empty()).then(|| json!({"rows": rows.collect::<Vec<_>>(), "ticks": x.ticks(45.0), "zero": x.at(0.0)}))
}
