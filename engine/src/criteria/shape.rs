//! Shapes: reading their pictures, and turning them into each orientation.

use super::Fault;
use super::syntax::Token;
use super::tree::{Shape, Spot};
use crate::hex::cell::CellSet;
use crate::hex::geometry::mirror_step;

const MAX_CELLS: usize = 12;
/// From the outside to the far end of the longest line.
const MAX_DISTANCE: i32 = 9;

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

impl Shape {
    /// The distinct images of the spots, each measured from the one whose index is `anchor`.
    pub fn orientations(&self, anchor: usize) -> Vec<Vec<Spot>> {
        let mut seen = Vec::new();
        let mut orientations = Vec::new();
        for symmetry in 0..12 {
            let turn = |spot: &Spot| Spot { offset: mirror_step(spot.offset, symmetry), ..*spot };
            let image: Vec<Spot> = self.spots.iter().map(turn).collect();
            let mut sorted = image.clone();
            sorted.sort();
            let pattern = measured_from(sorted[0].offset, &sorted);
            if !seen.contains(&pattern) {
                seen.push(pattern);
                orientations.push(measured_from(image[anchor].offset, &image));
            }
        }
        orientations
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
            spots.iter().map(anchors).fold(CellSet::ALL, CellSet::intersection).count()
        };
        self.first_inside().map_or(0, |anchor| self.orientations(anchor).iter().map(fitting).sum())
    }
}
