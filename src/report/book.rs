//! A book's moves as a table, and as a page on which to walk its tree.

use super::live::Live;
use super::page::{Geometry, script_data};
use super::render;
use crate::book::{Book, BookMove};
use crate::games::{Notation, Position};
use crate::records::points_text;
use crate::text::row;
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BinaryHeap, HashMap};

/// This keeps the page under 5 MB.
const MOST_POSITIONS: usize = 8000;

#[derive(Serialize)]
pub struct ListedMove {
    #[serde(rename = "move")]
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    games: u64,
    wins: u64,
    losses: u64,
    draws: u64,
    unknown: u64,
    win_rate: Option<f64>,
    /// The moves that the position's symmetry makes the same.
    #[serde(rename = "twins")]
    equivalents: Vec<String>,
}

impl ListedMove {
    pub fn of(position: &Position, entry: &BookMove, notation: Notation) -> ListedMove {
        let counts = entry.counts;
        ListedMove {
            name: position.format_move(entry.played, notation),
            score: entry.scored.map(|scored| scored.score),
            depth: entry.scored.map(|scored| scored.depth),
            games: counts.games(),
            wins: counts.wins,
            losses: counts.losses,
            draws: counts.draws,
            unknown: counts.unknown,
            win_rate: counts.win_rate(),
            equivalents: entry.twins.iter().map(|&other| position.format_move(other, notation)).collect(),
        }
    }
}

/// The columns that some moves have something for.
#[derive(Clone, Copy)]
pub struct Columns {
    has_scores: bool,
    has_counts: bool,
    by_colour: bool,
}

impl Columns {
    pub fn of<'a>(book: &Book, mut moves: impl Iterator<Item = &'a ListedMove> + Clone) -> Columns {
        let has_scores = moves.clone().any(|listed| listed.score.is_some());
        Columns { has_scores, has_counts: moves.any(|listed| listed.games > 0), by_colour: book.by_colour }
    }

    fn line(self, name: String, scores: Vec<String>, counts: Vec<String>, equivalents: String) -> Vec<String> {
        let mut cells = vec![name];
        if self.has_scores {
            cells.extend(scores);
        }
        if self.has_counts {
            cells.extend(counts);
        }
        cells.push(equivalents);
        cells
    }

    pub fn headings(self) -> Vec<String> {
        let [won, lost, rate] =
            if self.by_colour { ["Black won", "White won", "Black's rate"] } else { ["won", "lost", "win rate"] };
        self.line(
            "move".into(),
            row!["score", "depth"],
            row!["games", won, lost, "drawn", "unknown", rate],
            "includes".into(),
        )
    }

    pub fn cells(self, listed: &ListedMove) -> Vec<String> {
        let scores = listed.depth.map_or(row!["-", "-"], |depth| row![points_text(listed.score), depth]);
        let rate = listed.win_rate.map_or("-".into(), |rate| format!("{:.1}%", 100.0 * rate));
        let counts = row![listed.games, listed.wins, listed.losses, listed.draws, listed.unknown, rate];
        self.line(listed.name.clone(), scores, counts, listed.equivalents.join(" "))
    }

    pub fn remarks(self) -> Vec<&'static str> {
        let mut remarks = Vec::new();
        if self.has_scores {
            remarks.push("Scores are the engine's, in points for the mover. The depth counts the book's line and the search at its end.");
        }
        if self.has_counts && self.by_colour {
            remarks.push("Counts are the move base's own: wins of Black and of White, not of the mover.");
        } else if self.has_counts {
            remarks.push("Results are the mover's. The win rate leaves out games of unknown result.");
        }
        remarks
    }
}

struct PagePosition {
    position: Position,
    /// None if the page has no room for them.
    moves: Option<Vec<PageMove>>,
}

struct PageMove {
    listed: ListedMove,
    marks: [Vec<usize>; 2],
    /// The index of the position that it leads to.
    target: usize,
}

impl PagePosition {
    fn to_json(&self, columns: Columns) -> Value {
        let position = &self.position;
        let moves: Option<Value> =
            self.moves.as_ref().map(|moves| moves.iter().map(|each| each.to_json(columns)).collect());
        json!({"position": position.text(), "pieces": position.pieces(), "turn": position.turn() as usize, "moves": moves})
    }
}

impl PageMove {
    fn to_json(&self, columns: Columns) -> Value {
        let [landed, removed] = &self.marks;
        json!({"cells": columns.cells(&self.listed), "landed": landed, "removed": removed, "to": self.target})
    }
}

/// Each move's share of a position, by the games or by the engine, whichever gives it more.
fn shares(entries: &[BookMove]) -> Vec<f64> {
    let weights =
        |entry: &BookMove| [entry.counts.games() as f64, entry.scored.map_or(0.0, |scored| scored.likelihood)];
    let totals =
        [0, 1].map(|kind| entries.iter().map(|entry| weights(entry)[kind]).sum::<f64>().max(f64::MIN_POSITIVE));
    entries.iter().map(weights).map(|[games, engine]| (games / totals[0]).max(engine / totals[1])).collect()
}

/// The likeliest positions from a start, which is the first. The page knows no symmetries, so each has its own orientation.
fn likeliest_positions(book: &Book, start: &Position, notation: Notation) -> Result<Vec<PagePosition>> {
    let mut positions = vec![PagePosition { position: start.clone(), moves: None }];
    let mut index_of = HashMap::from([(start.key(), 0)]);
    // The bits of positive numbers sort as the numbers do.
    let mut open = BinaryHeap::from([(1.0_f64.to_bits(), 0)]);
    while let Some((likelihood, index)) = open.pop() {
        let position = positions[index].position.clone();
        let entries = book.probe(&position)?;
        if positions.len() + entries.len() > MOST_POSITIONS && !entries.is_empty() {
            continue;
        }
        let mut moves = Vec::new();
        for (entry, share) in entries.iter().zip(shares(&entries)) {
            let next = position.play(entry.played);
            let target = *index_of.entry(next.key()).or_insert(positions.len());
            if target == positions.len() {
                open.push(((f64::from_bits(likelihood) * share).to_bits(), target));
                positions.push(PagePosition { position: next, moves: None });
            }
            moves.push(PageMove {
                listed: ListedMove::of(&position, entry, notation),
                marks: position.marks(entry.played),
                target,
            });
        }
        positions[index].moves = Some(moves);
    }
    Ok(positions)
}

/// `probe` is the command that looks a position up once its text follows.
pub fn book_page(
    book: &Book,
    start: &Position,
    notation: Notation,
    title: &str,
    probe: &str,
    live: Option<Live>,
) -> Result<String> {
    let positions = likeliest_positions(book, start, notation)?;
    let moves = positions.iter().flat_map(|position| position.moves.iter().flatten());
    let columns = Columns::of(book, moves.map(|each| &each.listed));
    let positions: Value = positions.iter().map(|position| position.to_json(columns)).collect();
    let tree = json!({"geometry": Geometry::of(book.game), "probe": probe, "stops": positions});
    let about = json!({"headings": columns.headings(), "remarks": columns.remarks(), "tree": script_data(&tree)?});
    render("page.html", &json!({"title": title, "book": about, "live": live}))
}

/// Whether `book_page` wrote this text.
pub fn is_book_page(text: &str) -> bool {
    text.contains("<section id=\"book\"")
}
