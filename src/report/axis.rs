//! One axis of a chart.

use crate::text::short_number;
use serde_json::{Value, json};

/// Maps values to places.
pub struct Axis {
    pub values: (f64, f64),
    places: (f64, f64),
}

impl Axis {
    /// It holds the values and zero.
    pub fn from_zero(values: impl Iterator<Item = f64>, places: (f64, f64)) -> Axis {
        let (least, most) = values.fold((0.0, 0.0), |(least, most), value| (value.min(least), value.max(most)));
        let (padded_least, padded_most) = Axis::around([least, most].into_iter(), places).values;
        Axis { values: (if least < 0.0 { padded_least } else { 0.0 }, padded_most), places }
    }

    /// It holds just the values.
    pub fn around(values: impl Iterator<Item = f64>, places: (f64, f64)) -> Axis {
        let ends = values.map(|value| (value, value)).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let (least, most) = ends.unwrap_or_default();
        let padding = if most > least { (most - least) * 0.04 } else { 1.0 };
        Axis { values: (least - padding, most + padding), places }
    }

    pub fn at(&self, value: f64) -> f64 {
        let share = (value - self.values.0) / (self.values.1 - self.values.0);
        ((self.places.0 + share * (self.places.1 - self.places.0)) * 10.0).round() / 10.0
    }

    /// Round values, at least `spacing` apart.
    pub fn ticks(&self, spacing: f64) -> Value {
        let rough = (self.values.1 - self.values.0) * spacing / (self.places.1 - self.places.0).abs();
        let unit = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * unit >= rough).unwrap_or(10.0) * unit;
        let multiples = (self.values.0 / step).ceil() as i64..=(self.values.1 / step).floor() as i64;
        let values = multiples.map(|multiple| multiple as f64 * step);
        values.map(|value| json!({"at": self.at(value), "label": label(value, step)})).collect()
    }
}

fn label(value: f64, step: f64) -> String {
    match value {
        0.0 => "0".into(),
        _ if step >= 500_000.0 => short_number(value / 1e6) + "M",
        _ if step >= 5000.0 => short_number(value / 1000.0) + "k",
        _ => short_number(value),
    }
}
