//! A replay for a terminal.

use super::{Replay, points_text};
use crate::games::{GameInfo, Shade, Square};
use crate::text::{columns, one_line, row};
use std::fmt::Write;

/// Of a game that was played on, so many captures are listed: the first and the last.
const MOST_CAPTURES: usize = 12;

impl Replay {
    /// Its title and its players, each on a line.
    pub fn heading(&self, info: &GameInfo) -> String {
        let mut text = format!("{}\n", one_line(&self.title));
        for (side, player) in info.sides.iter().zip(&self.players) {
            let _ = writeln!(text, "{side}: {}", one_line(player));
        }
        text
    }

    fn ply_line(&self, info: &GameInfo, ply: usize) -> String {
        let frame = &self.frames[ply];
        let opening = if ply <= self.opening_plies { " (opening)" } else { "" };
        if ply == 0 {
            "Start".into()
        } else {
            format!("Ply {ply}: {} plays {}{opening}", info.sides[frame.mover], frame.played)
        }
    }

    fn losses_line(&self, info: &GameInfo, ply: usize) -> String {
        let [first, second] = self.frames[ply].losses;
        format!("Lost: {} {first}, {} {second}", info.sides[0], info.sides[1])
    }

    fn board_text(&self, info: &GameInfo, squares: &[Square], ply: usize) -> String {
        let frame = &self.frames[ply];
        let board = draw_board(squares, &frame.pieces, &frame.landed);
        format!("\n{}\n{board}{}\n{}\n", self.ply_line(info, ply), frame.position, self.losses_line(info, ply))
    }

    pub fn to_text(&self, info: &GameInfo, squares: &[Square]) -> String {
        let mut text = self.heading(info);
        for (ply, frame) in self.frames.iter().enumerate() {
            text += &self.board_text(info, squares, ply);
            if frame.evaluations != [None; 2] {
                let [first, second] = frame.evaluations.map(points_text);
                let [one, other] = self.judges.each_ref().map(|judge| one_line(judge));
                let _ = writeln!(text, "On the board, for {}: {first} by {one}, {second} by {other}", info.sides[0]);
            }
            if self.ruling_ply == Some(ply) {
                text += "The rule fired here. The game is audited, so it goes on.\n";
            }
            if !frame.changes.is_empty() {
                let _ = writeln!(text, "Changed most, for {}: {}", info.sides[frame.mover], frame.changes.join(", "));
            }
        }
        if let Some(ruling) = &self.ruling {
            text += &format!("\n{}", ruling.to_text());
        }
        format!("{text}\nResult: {}. {}\n", self.result, one_line(&self.verdict))
    }

    /// For an adjudicated game that was played on: the verdict, the moves that mattered after it, and the end.
    pub fn sequel_text(&self, info: &GameInfo, squares: &[Square]) -> String {
        let Some(ruling) = &self.ruling else { return self.to_text(info, squares) };
        let last = self.frames.len() - 1;
        let mut text = self.heading(info);
        text += &format!("\n{}", ruling.to_text());
        text += &self.board_text(info, squares, ruling.ply);

        let mut plies: Vec<usize> =
            (ruling.ply + 1..=last).filter(|&ply| self.frames[ply].losses != self.frames[ply - 1].losses).collect();
        let left_out = plies.len().saturating_sub(MOST_CAPTURES);
        if left_out > 0 {
            plies.drain(MOST_CAPTURES / 2..MOST_CAPTURES / 2 + left_out);
        }
        let turning_point = self.turning_point.filter(|&ply| ply > ruling.ply);
        plies.extend(turning_point);
        plies.sort();
        plies.dedup();
        let mut rows = Vec::new();
        for ply in plies {
            let remark = if Some(ply) == turning_point { "The winner's lasting lead begins here" } else { "" };
            rows.push(row![self.ply_line(info, ply), self.losses_line(info, ply), remark]);
        }
        text += &match rows.len() {
            0 => "\nNo piece was taken after the verdict.\n".into(),
            _ => format!("\nThe moves that mattered after the verdict:\n{}", columns(&rows)),
        };
        if left_out > 0 {
            let _ = writeln!(text, "{left_out} captures in the middle are left out.");
        }
        text += &self.board_text(info, squares, last);
        let fate = ruling.fate.as_ref().map_or("Played on, the game reached no natural end.", |fate| &fate.sentence);
        format!("{text}\nResult: {}. {fate}\nFor every move, add --html FILE.\n", self.result)
    }
}

/// The board in text, with the pieces that just moved in brackets and each row's ends named.
pub fn draw_board(squares: &[Square], pieces: &str, marked: &[usize]) -> String {
    let width = 2 * squares.iter().map(|square| square.x).max().unwrap_or_default() + 3;
    let mut cells = pieces.chars().enumerate();
    let mut text = String::new();
    for row in squares.chunk_by(|a, b| a.y == b.y) {
        let mut line = String::new();
        for (square, (index, piece)) in row.iter().zip(&mut cells) {
            let symbol = match (piece, square.shade) {
                ('.', Shade::Dark) => ':',
                ('.', Shade::Special) => '+',
                _ => piece,
            };
            let [open, close] = if marked.contains(&index) { ['(', ')'] } else { [' ', ' '] };
            line = format!("{line:0$}{open}{symbol}{close}", 2 * square.x);
        }
        let [first, last] = [&row[0], &row[row.len() - 1]];
        let _ = writeln!(text, "{} {line:width$} {}", first.name, last.name);
    }
    text
}
