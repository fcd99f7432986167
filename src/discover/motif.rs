//! A criterion in the making: an anchor, what holds of it, and what lies around it.

use crate::hex::geometry::mirror_step;
use serde::{Deserialize, Serialize};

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

/// What the count is multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Factor {
    One,
    Lost,
    Made,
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
}

pub const ALL_RINGS: (u16, u16) = (0, 4);

impl Measure {
    pub fn most(self) -> u16 {
        match self {
            Measure::Allies | Measure::Enemies | Measure::Gaps => 6,
            Measure::Pushers | Measure::Pushable | Measure::Ejectable => 3,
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

impl Motif {
    /// Any cell with that content.
    pub fn of(anchor: Content) -> Motif {
        Motif { anchor, rings: ALL_RINGS, conditions: Vec::new(), spots: Vec::new(), factor: Factor::One }
    }

    /// The one form of all its turned and mirrored ones. It is the flattest, so a line is a row.
    pub fn canonical(mut self) -> Motif {
        let image = |symmetry: usize| {
            let turn = |&(offset, content): &(Offset, Content)| (mirror_step(offset, symmetry), content);
            let mut spots: Vec<(Offset, Content)> = self.spots.iter().map(turn).collect();
            spots.sort();
            let height: i32 = spots.iter().map(|((rows, _), _)| rows.abs()).sum();
            let to_the_left: i32 = spots.iter().map(|((_, diagonals), _)| -diagonals).sum();
            (height, to_the_left, spots)
        };
        self.spots = (0..12).map(image).min().map(|(_, _, spots)| spots).unwrap_or_default();
        self.conditions.sort();
        self
    }

    pub fn is_line(&self) -> bool {
        self.spots.iter().all(|((rows, _), _)| *rows == 0)
    }

    /// Its text in the language.
    pub fn source(&self, name: &str) -> String {
        let count = if self.spots.is_empty() { format!("count({})", self.anchor_cells()) } else { self.shape() };
        let factor = match self.factor {
            Factor::One => "",
            Factor::Lost => " * lost",
            Factor::Made => " * made",
        };
        format!("criterion {name} \"{}\" {{\n  return {count}{factor}\n}}", self.sentence())
    }

    fn anchor_cells(&self) -> String {
        let mut parts = vec![if self.anchor == Content::Own { "own" } else { "empty" }.to_owned()];
        parts.extend(match self.rings {
            ALL_RINGS => None,
            (4, 4) => Some("edge".into()),
            (0, 3) => Some("~edge".into()),
            (inner, outer) if inner == outer => Some(format!("ring{inner}")),
            (inner, outer) => {
                let rings: Vec<String> = (inner..=outer).map(|ring| format!("ring{ring}")).collect();
                Some(format!("({})", rings.join(" | ")))
            }
        });
        parts.extend(self.conditions.iter().map(|condition| condition.source(self.anchor)));
        parts.join(" & ")
    }

    fn shape(&self) -> String {
        let is_plain = self.rings == ALL_RINGS && self.conditions.is_empty();
        let mut legend = Vec::new();
        legend.extend((!is_plain).then(|| format!("m: {}", self.anchor_cells())));
        for (content, cells) in [(Content::NotOwn, "~own"), (Content::NotEnemy, "~enemy")] {
            if self.spots.iter().any(|(_, held)| *held == content) {
                legend.push(format!("{}: {cells}", content.letter()));
            }
        }
        let legend = if legend.is_empty() { String::new() } else { format!(", {{ {} }}", legend.join(", ")) };
        match &self.picture(if is_plain { self.anchor.letter() } else { 'm' })[..] {
            [row] => format!("shape(\"{row}\"{legend})"),
            rows => format!("shape(`\n    {}\n  `{legend})", rows.join("\n    ")),
        }
    }

    /// Rows of letters, laid out as the board is. A `?` fills each cell on the way from the anchor to a spot.
    fn picture(&self, anchor: char) -> Vec<String> {
        let mut letters: Vec<(Offset, char)> = Vec::new();
        for &(spot, _) in &self.spots {
            let reach = distance(spot);
            let all = (-reach..=reach).flat_map(|rows| (-reach..=reach).map(move |diagonals| (rows, diagonals)));
            let is_between = |cell: &Offset| distance(*cell) + distance((spot.0 - cell.0, spot.1 - cell.1)) == reach;
            letters.extend(all.filter(is_between).map(|cell| (cell, '?')));
        }
        letters.push(((0, 0), anchor));
        letters.extend(self.spots.iter().map(|&(offset, content)| (offset, content.letter())));

        let column = |(rows, diagonals): Offset| 2 * diagonals - rows;
        let offsets = || letters.iter().map(|(offset, _)| *offset);
        let left = offsets().map(column).min().unwrap_or_default();
        let top = offsets().map(|(rows, _)| rows).max().unwrap_or_default();
        let mut lines: Vec<Vec<char>> = Vec::new();
        for &(offset, letter) in &letters {
            let line = (top - offset.0) as usize;
            let place = (column(offset) - left) as usize;
            lines.resize(lines.len().max(line + 1), Vec::new());
            let line = &mut lines[line];
            line.resize(line.len().max(place + 1), ' ');
            line[place] = letter;
        }
        lines.into_iter().map(String::from_iter).collect()
    }
}
