//! A plot with a row for each Elo figure. Its places are percentages, so it fits any width with its text unscaled.

use super::axis::Axis;
use super::effect::Effect;
use crate::stats::{Elo, KnownElo};
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Good,
    Bad,
    Plain,
}

/// A missing end is open.
pub struct Bar {
    pub name: String,
    pub figure: String,
    pub value: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub tone: Tone,
}

impl Bar {
    /// None if the games are too few.
    pub fn of(name: &str, elo: Elo, effect: Effect) -> Option<Bar> {
        if elo.too_few_games {
            return None;
        }
        let tone = match effect {
            Effect::Hurts | Effect::DoesNotHelp => Tone::Bad,
            Effect::Helps => Tone::Good,
            _ => Tone::Plain,
        };
        let KnownElo { elo_low: low, elo_high: high, .. } = elo.into();
        Some(Bar { name: name.into(), figure: elo.to_string(), value: elo.elo, low, high, tone })
    }
}

pub fn forest(bars: &[Bar]) -> Option<Value> {
    if bars.is_empty() {
        return None;
    }
    let x = Axis::from_zero(bars.iter().flat_map(|bar| [bar.low, bar.high]).flatten(), (7.0, 93.0));
    let rows = bars.iter().map(|Bar { name, figure, value, low, high, tone }| {
        let dot = (low.is_some() && high.is_some()).then(|| x.at(*value));
        let [low, high] = [low.map_or(0.0, |low| x.at(low)), high.map_or(100.0, |high| x.at(high))];
        json!({"name": name, "figure": figure, "tone": tone, "dot": dot, "low": low, "high": high})
    });
    Some(json!({"rows": rows.collect::<Vec<_>>(), "ticks": x.ticks(14.0), "zero": x.at(0.0)}))
}
