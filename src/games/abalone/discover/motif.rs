//! A criterion in the making: an anchor, what holds of it, and what lies around it.

use crate::criteria::tree::Heading;
use crate::hex::geometry::{SYMMETRIES, mirror_step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In rows and diagonals from the anchor.
pub type Offset = (i32, i32);

/// What a cell must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    Own,
    Enemy,
    Empty,
    NotOwn,
    NotEnemy,
    Outside,
}

/// A number that the language knows for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Allies,
    Enemies,
    Gaps,
    Pushers,
    TwoOnOne,
    ThreeOnTwo,
    Pushable,
    Ejectable,
    Trapped,
}

/// A measure of the anchor, and the least and the most that it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Condition {
    pub measure: Measure,
    pub least: u16,
    pub most: u16,
}

/// What the count is multiplied by, or the stage of the game in which alone it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Factor {
    One,
    Lost,
    Made,
    Ahead,
    Behind,
    Early,
    Late,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Motif {
    /// `Own` or `Empty`.
    pub anchor: Content,
    /// The innermost and the outermost ring on which the anchor may lie.
    pub rings: (u16, u16),
    pub conditions: Vec<Condition>,
    pub spots: Vec<(Offset, Content)>,
    pub factor: Factor,
    /// Of a line, read from left to right.
    #[serde(default)]
    pub heading: Option<Heading>,
}

pub const ALL_RINGS: (u16, u16) = (0, 4);

/// A part of the board that players speak of.
pub struct Region {
    pub rings: (u16, u16),
    pub cells: &'static str,
    pub place: &'static str,
    pub adjective: &'static str,
}

pub const REGIONS: [Region; 7] = [
    Region { rings: (0, 1), cells: "core", place: "in the core", adjective: "core" },
    Region { rings: (0, 2), cells: "middle", place: "in the middle", adjective: "central" },
    Region { rings: (0, 3), cells: "~edge", place: "not on the edge", adjective: "inner" },
    Region { rings: (2, 4), cells: "~core", place: "outside the core", adjective: "outer" },
    Region { rings: (3, 3), cells: "ring3", place: "one step from the edge", adjective: "near-edge" },
    Region { rings: (3, 4), cells: "rim", place: "on the rim", adjective: "rim" },
    Region { rings: (4, 4), cells: "edge", place: "on the edge", adjective: "edge" },
];

impl Measure {
    pub fn most(self) -> u16 {
        match self {
            Measure::Allies | Measure::Enemies | Measure::Gaps => 6,
            Measure::Pushers | Measure::TwoOnOne | Measure::ThreeOnTwo | Measure::Pushable | Measure::Ejectable => 3,
            Measure::Trapped => 1,
        }
    }

    fn source(self, anchor: Content) -> &'static str {
        match self {
            Measure::Allies if anchor == Content::Own => "allies",
            Measure::Allies => "neighbours(own)",
            Measure::Enemies => "neighbours(enemy)",
            Measure::Gaps => "neighbours(empty)",
            Measure::Pushers => "pushers",
            Measure::TwoOnOne => "pushers(2, 1)",
            Measure::ThreeOnTwo => "pushers(3, 2)",
            Measure::Pushable => "pushable",
            Measure::Ejectable => "ejectable",
            Measure::Trapped => "trapped",
        }
    }
}

impl Condition {
    /// A condition has one value, or is open at one end.
    fn source(self, anchor: Content) -> String {
        let name = self.measure.source(anchor);
        match (self.least, self.most) {
            (0, 0) if self.measure == Measure::Trapped => format!("~{name}"),
            (1, most) if most == self.measure.most() => name.into(),
            (least, most) if least == most => format!("{name} == {least}"),
            (0, most) => format!("{name} <= {most}"),
            (least, _) => format!("{name} >= {least}"),
        }
    }
}

impl Content {
    fn letter(self) -> char {
        match self {
            Content::Own => 'o',
            Content::Enemy => 'x',
            Content::Empty => '.',
            Content::NotOwn => 'n',
            Content::NotEnemy => 's',
            Content::Outside => '#',
        }
    }
}

pub fn distance((rows, diagonals): Offset) -> i32 {
    rows.abs().max(diagonals.abs()).max((rows - diagonals).abs())
}

/// In half cells to the right of the anchor, as a picture has it.
pub fn column((rows, diagonals): Offset) -> i32 {
    2 * diagonals - rows
}

/// The cells on any shortest way from one to another, with both.
pub fn between(from: Offset, to: Offset) -> impl Iterator<Item = Offset> {
    let steps = |one: Offset, other: Offset| distance((other.0 - one.0, other.1 - one.1));
    let reach = steps(from, to);
    let around =
        (-reach..=reach).flat_map(move |rows| (-reach..=reach).map(move |more| (from.0 + rows, from.1 + more)));
    around.filter(move |&cell| steps(from, cell) + steps(cell, to) == reach)
}

/// Each cell's line and column in a picture, in the order of reading.
pub fn laid_out<T: Copy>(cells: &[(Offset, T)]) -> Vec<((usize, usize), T)> {
    let left = cells.iter().map(|&(offset, _)| column(offset)).min().unwrap_or_default();
    let top = cells.iter().map(|&((rows, _), _)| rows).max().unwrap_or_default();
    let placed = |&(offset, held): &(Offset, T)| (((top - offset.0) as usize, (column(offset) - left) as usize), held);
    let mut all: Vec<_> = cells.iter().map(placed).collect();
    all.sort_by_key(|&(place, _)| place);
    all
}

fn height(spots: &[(Offset, Content)]) -> i32 {
    spots.iter().map(|((rows, _), _)| rows.abs()).sum()
}

/// Least if enemies are to the right, and allies to the left.
fn backwardness(spots: &[(Offset, Content)]) -> i32 {
    let weight = |content| match content {
        Content::Enemy => -8,
        Content::Own => 2,
        _ => -1,
    };
    spots.iter().map(|&(offset, content)| weight(content) * column(offset).signum()).sum()
}

impl Motif {
    /// Any cell with that content.
    pub fn of(anchor: Content) -> Motif {
        let (conditions, spots) = Default::default();
        Motif { anchor, rings: ALL_RINGS, conditions, spots, factor: Factor::One, heading: None }
    }

    /// The one form of all its turned and mirrored ones. It is the flattest, so a line is a row, and it
    /// looks to the right: enemies are ahead, and allies behind.
    pub fn canonical(mut self) -> Motif {
        let images = (0..SYMMETRIES).map(|symmetry| self.image(symmetry));
        let ranked = images.map(|(spots, heading)| (height(&spots), backwardness(&spots), spots, heading));
        (_, _, self.spots, self.heading) = ranked.min().unwrap_or_default();
        self.conditions.sort();
        self
    }

    /// Its spots, in order, and its heading under a symmetry.
    fn image(&self, symmetry: usize) -> (Vec<(Offset, Content)>, Option<Heading>) {
        let mut spots: Vec<_> =
            self.spots.iter().map(|&(offset, held)| (mirror_step(offset, symmetry), held)).collect();
        spots.sort();
        let is_reversed = mirror_step((0, 1), symmetry) == (0, -1);
        (spots, if is_reversed { self.heading.map(Heading::reversed) } else { self.heading })
    }

    pub fn is_line(&self) -> bool {
        self.spots.iter().all(|((rows, _), _)| *rows == 0)
    }

    /// None for the whole board.
    pub fn region(&self) -> Option<&'static Region> {
        REGIONS.iter().find(|region| region.rings == self.rings)
    }

    /// Its text in the language.
    pub fn source(&self, name: &str) -> String {
        let count = if self.spots.is_empty() { format!("count({})", self.anchor_cells()) } else { self.shape() };
        let value = match self.factor {
            Factor::One => count,
            Factor::Lost => format!("{count} * lost"),
            Factor::Made => format!("{count} * made"),
            Factor::Ahead => format!("{count} * (lead > 0)"),
            Factor::Behind => format!("{count} * (lead < 0)"),
            Factor::Early => format!("{count} * (made + lost == 0)"),
            Factor::Late => format!("{count} * (made + lost >= 4)"),
        };
        format!("criterion {name} \"{}\" {{\n  return {value}\n}}", self.sentence())
    }

    fn anchor_cells(&self) -> String {
        let mut parts = vec![if self.anchor == Content::Own { "own" } else { "empty" }.to_owned()];
        parts.extend(self.region().map(|region| region.cells.into()));
        parts.extend(self.conditions.iter().map(|condition| condition.source(self.anchor)));
        parts.join(" & ")
    }

    /// The anchor always has a letter of its own, so that the shape counts once for each marble that the sentence fits.
    fn shape(&self) -> String {
        let mut legend = vec![format!("m: {}", self.anchor_cells())];
        for (content, cells) in [(Content::NotOwn, "~own"), (Content::NotEnemy, "~enemy")] {
            if self.spots.iter().any(|(_, held)| *held == content) {
                legend.push(format!("{}: {cells}", content.letter()));
            }
        }
        let heading = self.heading.map(|heading| format!(", {}", heading.word())).unwrap_or_default();
        let extras = format!("{{ {} }}{heading}", legend.join(", "));
        match &self.picture()[..] {
            [row] => format!("shape(\"{row}\", {extras})"),
            rows => format!("shape(`\n    {}\n  `, {extras})", rows.join("\n    ")),
        }
    }

    /// Rows of letters, laid out as the board is. A `?` fills each cell on the way from the anchor to a spot.
    fn picture(&self) -> Vec<String> {
        let skipped = self.spots.iter().flat_map(|&(spot, _)| between((0, 0), spot)).map(|cell| (cell, '?'));
        let spots = self.spots.iter().map(|&(offset, content)| (offset, content.letter()));
        let letters: BTreeMap<Offset, char> = skipped.chain(spots).chain([((0, 0), 'm')]).collect();
        let mut lines: Vec<String> = Vec::new();
        for ((line, place), letter) in laid_out(&Vec::from_iter(letters)) {
            lines.resize(line + 1, String::new());
            lines[line] = format!("{:place$}{letter}", lines[line]);
        }
        lines
    }
}
