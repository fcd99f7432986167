//! What a study says of one comparison.

use crate::stats::Elo;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    #[serde(rename = "too few games")]
    TooFewGames,
    #[serde(rename = "no clear effect")]
    Unclear,
    Hurts,
    Helps,
    /// It loses at the best weight that was found, though at zero it could do no harm.
    #[serde(rename = "does not help")]
    DoesNotHelp,
    /// The criterion is a sum of the base's terms.
    #[serde(rename = "adds nothing")]
    AddsNothing,
}

impl Effect {
    pub fn of(elo: &Elo) -> Effect {
        if elo.too_few_games {
            Effect::TooFewGames
        } else if elo.elo_low > 0.0 {
            Effect::Helps
        } else if elo.elo_high < 0.0 {
            Effect::Hurts
        } else {
            Effect::Unclear
        }
    }
}
