//! A book's moves as a table, and as a page on which to walk its tree.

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
    twins: Vec<String>,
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
            twins: entry.twins.iter().map(|&twin| position.format_move(twin, notation)).collect(),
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

    fn line(self, name: String, scores: Vec<String>, counts: Vec<String>, twins: String) -> Vec<String> {
        let parts = [(true, vec![name]), (self.has_scores, scores), (self.has_counts, counts), (true, vec![twins])];
        parts.into_iter().filter(|(is_shown, _)| *is_shown).flat_map(|(_, cells)| cells).collect()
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
        self.line(listed.name.clone(), scores, counts, listed.twins.join(" "))
    }

    pub fn remarks(self) -> Vec<&'static str> {
        let scores = "Scores are the engine's, in points for the mover. The depth counts the book's line and the search at its end.";
        let counts = match self.by_colour {
            true => "Counts are the move base's own: wins of Black and of White, not of the mover.",
            false => "Results are the mover's. The win rate leaves out games of unknown result.",
        };
        self.has_scores.then_some(scores).into_iter().chain(self.has_counts.then_some(counts)).collect()
    }
}

/// A position of the page.
struct Stop {
    position: Position,
    /// None if the page has no room for them.
    moves: Option<Vec<Way>>,
}

/// A move from one stop to another.
struct Way {
    listed: ListedMove,
    marks: [Vec<usize>; 2],
    target: usize,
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
fn stops(book: &Book, start: &Position, notation: Notation) -> Result<Vec<Stop>> {
    let mut stops = vec![Stop { position: start.clone(), moves: None }];
    let mut index_of = HashMap::from([(start.key(), 0)]);
    // The bits of positive numbers sort as the numbers do.
    let mut open = BinaryHeap::from([(1.0_f64.to_bits(), 0)]);
    while let Some((likelihood, index)) = open.pop() {
        let position = stops[index].position.clone();
        let entries = book.probe(&position)?;
        if stops.len() + entries.len() > MOST_POSITIONS && !entries.is_empty() {
            continue;
        }
        let mut moves = Vec::new();
        for (entry, share) in entries.iter().zip(shares(&entries)) {
            let next = position.play(entry.played);
            let target = *index_of.entry(next.key()).or_insert(stops.len());
            if target == stops.len() {
                open.push(((f64::from_bits(likelihood) * share).to_bits(), target));
                stops.push(Stop { position: next, moves: None });
            }
            moves.push(Way {
                listed: ListedMove::of(&position, entry, notation),
                marks: position.marks(entry.played),
                target,
            });
        }
        stops[index].moves = Some(moves);
    }
    Ok(stops)
}

/// `probe` is the command that looks a position up once its text follows.
pub fn book_page(book: &Book, start: &Position, notation: Notation, title: &str, probe: &str) -> Result<String> {
    let stops = stops(book, start, notation)?;
    let columns = Columns::of(book, stops.iter().flat_map(|stop| stop.moves.iter().flatten()).map(|way| &way.listed));
    let way = |Way { listed, marks: [landed, removed], target }: &Way| json!({"cells": columns.cells(listed), "landed": landed, "removed": removed, "to": target});
    let stop = |Stop { position, moves }: &Stop| {
        let moves: Option<Vec<Value>> = moves.as_ref().map(|moves| moves.iter().map(way).collect());
        json!({"position": position.text(), "pieces": position.pieces(), "turn": position.turn() as usize, "moves": moves})
    };
    let tree = json!({"geometry": Geometry::of(book.game), "probe": probe, "stops": stops.iter().map(stop).collect::<Vec<_>>()});
    let about = json!({"headings": columns.headings(), "remarks": columns.remarks(), "tree": script_data(&tree)?});
    render("page.html", &json!({"title": title, "book": about}))
}

/// Whether `book_page` wrote this text.
pub fn is_book_page(text: &str) -> bool {
    text.contains("<section id=\"book\"")
}
