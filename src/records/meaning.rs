//! What the terms of a score mean, and how two positions differ in them.

use super::Explainer;
use crate::criteria::{Criterion, library};
use crate::eval::Evaluation;
use crate::games::{CriteriaCounter, GameKind, Position, Side};
use crate::text::short_number;
use serde::Serialize;

/// For the parts of a score that are not written in the language of criteria.
const OTHER_SENTENCES: [(&str, &str); 17] = [
    ("material", "Pieces on the board, and pieces taken"),
    ("network", "What the network has learned about where the pieces stand"),
    ("compac", "How close together the marbles are"),
    ("pawnsEaten", "Black pawns taken"),
    ("pawnsLost", "White pawns taken"),
    ("kingCouldEscape", "Open lines from the king to an escape"),
    ("kingEatablePosition", "Black moves that would take the king"),
    ("eatablePosition", "Pawns that one move can take"),
    ("nearObstacle", "Pawns beside a camp or the castle"),
    ("blackBlockingEscapes", "Black pawns that guard the corners nearest the king"),
    ("kingPos", "The king's distance from the castle, while those corners are guarded"),
    ("kingInCentralPosition", "The king on e3, e7, c5 or g5"),
    ("blockKingCentralPosition", "Black pawns that block the king's way out from there"),
    ("surroundKingFortress", "Black pawns beside the king on the castle"),
    ("currentBlackBlockingEscape", "Black pawns that guard any corner"),
    ("currentBlackNearKing", "Black pawns beside the king off the castle"),
    ("defendKing", "White pawns on the central cross, near the king"),
];

#[derive(Serialize)]
pub struct Meaning<'a> {
    pub name: &'a str,
    pub sentence: &'a str,
    source: Option<&'a str>,
}

/// The game's own terms as criteria, where the language can say them.
fn written_terms<'a>(game: GameKind) -> impl Iterator<Item = &'a Criterion> {
    library::TERMS.iter().filter(move |_| game == GameKind::ABALONE)
}

/// Of the built-in games' terms, and of these criteria.
pub fn meanings<'a>(game: GameKind, criteria: impl Iterator<Item = &'a Criterion>) -> Vec<Meaning<'a>> {
    let written =
        |each: &'a Criterion| Meaning { name: &each.name, sentence: &each.sentence, source: Some(&each.source) };
    let others = OTHER_SENTENCES.map(|(name, sentence)| Meaning { name, sentence, source: None });
    others.into_iter().chain(written_terms(game).chain(criteria).map(written)).collect()
}

/// How a term in one position differs from the same in another.
#[derive(Clone, Serialize)]
pub struct Difference {
    pub name: String,
    pub points: f64,
    /// Empty for a term of a user's own game.
    pub sentence: String,
    /// For a criterion: in the one position and the other, each as the side's own count and its enemy's.
    counts: Option<[[f64; 2]; 2]>,
}

impl Difference {
    pub fn brief(&self) -> String {
        format!("{} {:+.1}", self.name, self.points)
    }

    /// As `center -120: Each marble's steps from the edge (Black 20 in place of 22)`. `sides` begins with its own.
    pub fn in_words(&self, sides: [&str; 2]) -> String {
        let mut text = format!("{} {:+.0}", self.name, self.points);
        if !self.sentence.is_empty() {
            text += &format!(": {}", self.sentence);
        }
        let Some([counts, usual]) = self.counts else { return text };
        let mut changed = Vec::new();
        for side in 0..2 {
            if counts[side] != usual[side] {
                let [count, usual] = [counts[side], usual[side]].map(short_number);
                changed.push(format!("{} {count} in place of {usual}", sides[side]));
            }
        }
        format!("{text} ({})", changed.join(", "))
    }
}

/// Tells positions apart by terms that a person can read.
pub struct Describer {
    /// The preset whose terms it has, unless they are those of the player that it was made for.
    pub lender: Option<&'static str>,
    game: GameKind,
    explainer: Explainer,
    criteria: Vec<Criterion>,
    counter: CriteriaCounter,
}

impl Describer {
    /// A network's score or an external engine's cannot be read, so a preset speaks for those. None if the game has none.
    pub fn of(game: GameKind, own: Option<&Evaluation>) -> Option<Describer> {
        let catalogue = game.catalogue();
        let (lender, evaluation) = match own.filter(|own| own.network().is_none()) {
            Some(own) => (None, own.clone()),
            None => {
                let name = catalogue.most_readable()?;
                (Some(name), catalogue.preset(name).or_else(|| catalogue.further_preset(name))?)
            }
        };
        let criteria: Vec<Criterion> = written_terms(game).chain(evaluation.weights().definitions()).cloned().collect();
        let counter = game.criteria_counter(&criteria);
        Some(Describer { lender, game, explainer: Explainer::new(*game, &evaluation), criteria, counter })
    }

    /// The terms in which `position` differs from `other` for `side`, the largest first.
    pub fn differences(&self, position: &Position, other: &Position, side: Side) -> Vec<Difference> {
        let meanings = meanings(self.game, self.criteria.iter());
        let counts = [position, other].map(|each| (self.counter)(each, side));
        let [parts, usual_parts] = [position, other].map(|each| self.explainer.parts(each, side));
        let mut all = Vec::new();
        for ((name, points), (_, usual)) in parts.into_iter().zip(usual_parts) {
            let sentence = meanings.iter().rfind(|meaning| meaning.name == name).map(|meaning| meaning.sentence.into());
            let index = self.criteria.iter().position(|criterion| criterion.name == name);
            let counts = index.map(|index| [counts[0][index], counts[1][index]]);
            all.push(Difference { name, points: points - usual, sentence: sentence.unwrap_or_default(), counts });
        }
        all.retain(|difference| difference.points.abs() >= 0.05);
        all.sort_by(|one, other| other.points.abs().total_cmp(&one.points.abs()));
        all
    }
}
