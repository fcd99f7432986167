//! How much there is to hold in mind of a motif, and which motifs are too much.

use super::motif::{ALL_RINGS, Condition, Content, Factor, Motif, Offset, distance};

const MOST_LENGTH: f64 = 4.5;
const MOST_SPOTS: usize = 3;
const MOST_CONDITIONS: usize = 2;

// A condition, a stage of the game and a cell in touch with the anchor's line are one unit each.
const REGION: f64 = 0.5;
const HEADING: f64 = 0.5;
const MULTIPLIER: f64 = 2.5;
/// More for "exactly three", for "no enemy" or "at most one", for a cell off the line, and for one that touches no other.
const EXACT: f64 = 1.0;
const NEGATED: f64 = 0.5;
const OFF_THE_LINE: f64 = 0.5;
const APART: f64 = 1.0;

fn charged(is_due: bool, length: f64) -> f64 {
    if is_due { length } else { 0.0 }
}

impl Condition {
    fn length(self) -> f64 {
        let is_exact = self.least == self.most && (1..self.measure.most()).contains(&self.least);
        let is_lack = self.least == 0;
        1.0 + charged(is_exact, EXACT) + charged(is_lack, NEGATED)
    }
}

impl Motif {
    /// No chain of its cells leads there from the anchor.
    fn is_apart(&self, spot: Offset) -> bool {
        let leads_there = |&(nearer, _): &(Offset, Content)| {
            let touches = distance((spot.0 - nearer.0, spot.1 - nearer.1)) == 1;
            touches && distance(nearer) < distance(spot) && !self.is_apart(nearer)
        };
        distance(spot) > 1 && !self.spots.iter().any(leads_there)
    }

    pub fn length(&self) -> f64 {
        let of_spot = |&(offset, content): &(Offset, Content)| {
            1.0 + charged(matches!(content, Content::NotOwn | Content::NotEnemy), NEGATED)
                + charged(offset.0 != 0, OFF_THE_LINE)
                + charged(self.is_apart(offset), APART)
        };
        let of_factor = match self.factor {
            Factor::One => 0.0,
            Factor::Lost | Factor::Made => MULTIPLIER,
            Factor::Ahead | Factor::Behind | Factor::Early | Factor::Late => 1.0,
        };
        of_factor
            + charged(self.region().is_some(), REGION)
            + charged(self.heading.is_some(), HEADING)
            + self.conditions.iter().map(|condition| condition.length()).sum::<f64>()
            + self.spots.iter().map(of_spot).sum::<f64>()
    }

    /// Whether one sentence can say all of a canonical motif: it is a line through the anchor, with at most one cell
    /// beside that line and one cell skipped.
    pub fn is_readable(&self) -> bool {
        let offsets = || self.spots.iter().map(|&(offset, _)| offset);
        let aside: Vec<Offset> = offsets().filter(|offset| offset.0 != 0).collect();
        let apart: Vec<Offset> = offsets().filter(|&offset| self.is_apart(offset)).collect();
        let is_near = |spots: &[Offset]| match spots {
            [] => true,
            [only] => distance(*only) <= 2 && only.0.abs() <= 1,
            _ => false,
        };
        // The board's end is told only along the line.
        let outside: Vec<Offset> =
            self.spots.iter().filter(|spot| spot.1 == Content::Outside).map(|spot| spot.0).collect();
        // Players do not see a gap at a distance, or the lack of something off the line.
        let is_seen = |&(offset, content): &(Offset, Content)| match content {
            Content::Own | Content::Enemy | Content::Outside => true,
            Content::Empty => !self.is_apart(offset),
            Content::NotOwn | Content::NotEnemy => offset.0 == 0 && !self.is_apart(offset),
        };
        self.spots.iter().all(is_seen)
            && is_near(&aside)
            && is_near(&apart)
            && matches!(outside[..], [] | [(0, _)])
            && (self.rings == ALL_RINGS || self.region().is_some())
            && (self.heading.is_none() || (self.is_line() && !self.spots.is_empty()))
            && self.spots.len() <= MOST_SPOTS
            && self.conditions.len() <= MOST_CONDITIONS
            && self.length() <= MOST_LENGTH
    }
}
