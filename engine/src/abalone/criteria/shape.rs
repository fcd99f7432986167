//! Shapes: reading their pictures, and turning them into each orientation.

use super::Fault;
use super::syntax::Token;
use super::tree::{Heading, Shape, Spot};
use crate::hex::cell::{Cell, CellSet};
use crate::hex::geometry::mirror_step;

const MAX_CELLS: usize = 12;
/// From the outside to the far end of the longest line.
const MAX_DISTANCE: i32 = 9;
const CENTRE: (i32, i32) = (4, 4);

/// Stands for any cell or none, and only keeps the others apart.
const SPACER: char = '?';

/// A letter of a picture.
pub struct Symbol {
    pub at: usize,
    pub letter: char,
    /// In rows and diagonals.
    pub offset: (i32, i32),
}

/// One line is a row, whatever its spaces. Several are drawn as the board is.
pub fn read_picture(picture: Token) -> Result<Vec<Symbol>, Fault> {
    let is_row = !picture.text.trim().contains('\n');
    let mut symbols = Vec::new();
    let mut first_parity = None;
    let mut line = 0;
    let mut column = 0;
    for (index, letter) in picture.text.char_indices() {
        let at = picture.at + index;
        match letter {
            '\n' => {
                line += 1;
                column = 0;
            }
            _ if letter.is_whitespace() => column += i32::from(!is_row),
            _ if !is_row && line == 0 => return Err(Fault::new(at, "start a picture of several rows on a new line")),
            _ => {
                let slant = column - line;
                if *first_parity.get_or_insert(slant & 1) != slant & 1 {
                    let advice =
                        "leave one space between the cells of a row, and shift each row by one, as on the board";
                    return Err(Fault::new(at, format!("this falls between two cells; {advice}")));
                }
                symbols.push(Symbol { at, letter: letter.to_ascii_lowercase(), offset: (-line, slant >> 1) });
                column += if is_row { 2 } else { 1 };
            }
        }
    }
    symbols.retain(|symbol| symbol.letter != SPACER);
    let is_far = |one: &Symbol| symbols.iter().any(|other| length(between(one.offset, other.offset)) > MAX_DISTANCE);
    if symbols.len() > MAX_CELLS || symbols.iter().any(is_far) {
        return Err(Fault::new(
            picture.at,
            format!("this passes the limit of {MAX_CELLS} cells in a shape, at most {MAX_DISTANCE} steps apart"),
        ));
    }
    Ok(symbols)
}

fn between(from: (i32, i32), to: (i32, i32)) -> (i32, i32) {
    (to.0 - from.0, to.1 - from.1)
}

fn length((rows, diagonals): (i32, i32)) -> i32 {
    rows.abs().max(diagonals.abs()).max((rows - diagonals).abs())
}

fn measured_from(origin: (i32, i32), spots: &[Spot]) -> Vec<Spot> {
    spots.iter().map(|spot| Spot { offset: between(origin, spot.offset), ..*spot }).collect()
}

impl Heading {
    pub fn named(word: &str) -> Option<Heading> {
        [Heading::Inward, Heading::Outward].into_iter().find(|heading| heading.word().eq_ignore_ascii_case(word))
    }

    pub fn word(self) -> &'static str {
        if self == Heading::Inward { "inward" } else { "outward" }
    }

    pub fn reversed(self) -> Heading {
        if self == Heading::Inward { Heading::Outward } else { Heading::Inward }
    }
}

impl Shape {
    /// The distinct images of the spots, each measured from the one whose index is `anchor`.
    pub fn orientations(&self, anchor: usize) -> Vec<Vec<Spot>> {
        let mut seen = Vec::new();
        let mut orientations = Vec::new();
        for symmetry in 0..12 {
            let turn = |spot: &Spot| Spot { offset: mirror_step(spot.offset, symmetry), ..*spot };
            let image: Vec<Spot> = self.spots.iter().map(turn).collect();
            let mut sorted = image.clone();
            // A heading tells the two ends of a row apart, even if they look alike.
            if self.heading.is_none() {
                sorted.sort();
            }
            let pattern = measured_from(sorted[0].offset, &sorted);
            if !seen.contains(&pattern) {
                seen.push(pattern);
                orientations.push(measured_from(image[anchor].offset, &image));
            }
        }
        orientations
    }

    /// The anchors at which one of its orientations has the right heading.
    pub fn headed(&self, orientation: &[Spot]) -> CellSet {
        let (Some(heading), [first, .., last]) = (self.heading, orientation) else { return CellSet::ALL };
        let is_headed = |cell: &Cell| {
            let centre = between(cell.coordinates(), CENTRE);
            let [from, to] = [first, last].map(|spot| length(between(centre, spot.offset)));
            if heading == Heading::Inward { to < from } else { to > from }
        };
        CellSet::ALL.cells().filter(is_headed).fold(CellSet::EMPTY, CellSet::with)
    }

    /// The steps from one spot to the farthest other one on the board.
    pub fn reach_from(&self, index: usize) -> i32 {
        let inside = self.spots.iter().filter(|spot| spot.set.is_some());
        inside.map(|spot| length(between(self.spots[index].offset, spot.offset))).max().unwrap_or(0)
    }

    /// The index of a spot on the board.
    pub fn first_inside(&self) -> Option<usize> {
        self.spots.iter().position(|spot| spot.set.is_some())
    }

    /// In how many ways it can lie on the board, whatever the marbles.
    pub fn placements(&self) -> u32 {
        let fitting = |spots: &Vec<Spot>| {
            let anchors = |spot: &Spot| {
                let inside = CellSet::ALL.seen_from(spot.offset);
                if spot.set.is_some() { inside } else { !inside }
            };
            spots.iter().map(anchors).fold(self.headed(spots), CellSet::intersection).count()
        };
        self.first_inside().map_or(0, |anchor| self.orientations(anchor).iter().map(fitting).sum())
    }
}
