//! Tablut's rules on a grid of letters, slow and obvious, to test the bitboards against.

use super::Tablut;
use super::position::{Position, encode};
use super::squares::STRIDE;
use crate::game::Game;
use crate::moves::Move;

type Cell = (i32, i32);

const GROUND: [&str; 9] = [
    "...111...",
    "....1....",
    ".........",
    "2.......3",
    "22..T..33",
    "2.......3",
    ".........",
    "....4....",
    "...444...",
];
const WAYS: [Cell; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

fn step((row, column): Cell, way: Cell) -> Cell {
    (row + way.0, column + way.1)
}

fn index((row, column): Cell) -> Option<usize> {
    ((0..9).contains(&row) && (0..9).contains(&column)).then_some((9 * row + column) as usize)
}

/// A camp's digit, T for the castle, and a space off the board.
fn ground(cell: Cell) -> char {
    index(cell).map_or(' ', |index| GROUND[index / 9].as_bytes()[index % 9].into())
}

fn piece(grid: &[char], cell: Cell) -> char {
    index(cell).map_or(' ', |index| grid[index])
}

fn is_taken(grid: &[char], victim: Cell, way: Cell, by_black: bool) -> bool {
    let anvil = step(victim, way);
    let is_hostile = ground(anvil) == 'T' || ground(anvil).is_ascii_digit();
    let neighbours = WAYS.map(|way| step(victim, way));
    let is_at_castle = ground(victim) == 'T' || neighbours.iter().any(|&cell| ground(cell) == 'T');
    match (piece(grid, victim), by_black) {
        ('k', true) if is_at_castle => neighbours.iter().all(|&cell| piece(grid, cell) == 'b' || ground(cell) == 'T'),
        ('w' | 'k', true) => piece(grid, anvil) == 'b' || is_hostile,
        ('b', false) => "wk".contains(piece(grid, anvil)) || (is_hostile && ground(victim) == '.'),
        _ => false,
    }
}

/// Each move in the order of their codes, the letters after it, and whether it takes the king.
pub fn successors(position: &Position) -> Vec<(Move, String, bool)> {
    let grid: Vec<char> = Tablut::pieces(position).chars().collect();
    let own = if position.black_moves { "b" } else { "wk" };
    let square = |(row, column): Cell| row as usize * STRIDE + column as usize;
    let mut found = Vec::new();
    for from in (0..81).map(|index| (index / 9, index % 9)).filter(|&cell| own.contains(piece(&grid, cell))) {
        for way in WAYS {
            let is_free = |&to: &Cell| piece(&grid, to) == '.' && (ground(to) == '.' || ground(to) == ground(from));
            for to in std::iter::successors(Some(step(from, way)), |&to| Some(step(to, way))).take_while(is_free) {
                let mut next = grid.clone();
                next.swap(index(from).unwrap(), index(to).unwrap());
                let taken = WAYS.into_iter().filter(|&way| is_taken(&next, step(to, way), way, position.black_moves));
                let (kings, pawns): (Vec<Cell>, Vec<Cell>) =
                    taken.map(|way| step(to, way)).partition(|&victim| piece(&grid, victim) == 'k');
                for victim in pawns {
                    next[index(victim).unwrap()] = '.';
                }
                found.push((encode(square(from), square(to)), next.into_iter().collect(), !kings.is_empty()));
            }
        }
    }
    found.sort();
    found
}
