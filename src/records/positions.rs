//! A run's games as CSV, with a row for each move.

use super::Transcript;
use crate::eval::{Evaluation, POINT};
use crate::games::{GameKind, History, Notation, Position, Side};
use crate::text::{csv_text, inert_cell};
use anyhow::{Result, anyhow};
use std::fmt::{Display, Write};

const COLUMNS: [&str; 8] = ["game", "ply", "position", "side", "move", "score", "score_kind", "result"];

/// Gives a game's rows.
pub type RowWriter = Box<dyn Fn(&Transcript) -> Result<String>>;

/// The header, and what writes the rows. The terms of `counted` get a column each, whatever their weights.
pub fn position_table(game: GameKind, counted: Option<&Evaluation>, notation: Notation) -> Result<(String, RowWriter)> {
    let mut header: Vec<String> = COLUMNS.map(String::from).into();
    for name in counted.iter().flat_map(|evaluation| evaluation.weights().names()) {
        // Two players may have different criteria of one name.
        let numbered = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name} ({number})")));
        let free = numbered.map(|name| inert_cell(&name)).find(|name| !header.contains(name));
        header.extend(free);
    }
    let header = csv_text(vec![header])?;
    let terms_of = counted.map(|counted| game.term_counter(counted));
    let terms =
        move |position: &Position, side: Side| terms_of.as_ref().map_or(Vec::new(), |count| count(position, side));
    Ok((header, Box::new(move |transcript| rows(transcript, notation, &terms))))
}

/// Writes CSV a cell at a time. A run has millions of cells, so they share one buffer.
struct CellWriter {
    csv: csv::Writer<Vec<u8>>,
    cell: String,
}

impl CellWriter {
    fn add(&mut self, value: impl Display) -> Result<()> {
        self.cell.clear();
        write!(self.cell, "{value}")?;
        Ok(self.csv.write_field(&self.cell)?)
    }

    /// Most terms are whole, and an integer gives the same text several times as fast.
    fn add_number(&mut self, number: f64) -> Result<()> {
        let whole = number as i32;
        if f64::from(whole).to_bits() == number.to_bits() { self.add(whole) } else { self.add(number) }
    }

    fn end_row(&mut self) -> Result<()> {
        Ok(self.csv.write_record(None::<&str>)?)
    }
}

/// The score, the result and the terms are the mover's. The opening is left out, as no player chose it.
fn rows(
    transcript: &Transcript,
    notation: Notation,
    terms_of: &impl Fn(&Position, Side) -> Vec<f64>,
) -> Result<String> {
    let (Some(lab), Some(outcome)) = (&transcript.lab, transcript.outcome) else { return Ok(String::new()) };
    let damaged = |fault: String| anyhow!("game {} is damaged: {fault}", lab.id);
    let judges = lab
        .evaluations
        .each_ref()
        .map(|evaluation| evaluation.as_ref().map(|evaluation| transcript.game.judge(evaluation)));
    let mut game = History::new(transcript.game.parse_position(&transcript.start).map_err(damaged)?);
    let (opening, moves) = transcript.moves.split_at(transcript.opening_plies);
    game.try_play(opening).map_err(damaged)?;
    let side_names = transcript.game.info().sides.map(str::to_lowercase);
    let mut cells = CellWriter { csv: csv::Writer::from_writer(Vec::new()), cell: String::new() };
    for (played, &next) in moves.iter().enumerate() {
        let position = game.position.clone();
        let side = game.turn();
        game.try_play(&[next]).map_err(damaged)?;
        let (score, kind) = match (lab.scores.get(played).copied().flatten(), &judges[side as usize]) {
            (Some(points), _) => ((i64::from(points) * side.sign()).to_string(), "search"),
            (None, Some(judge)) => (format!("{:.2}", judge(&position, side) as f64 / POINT as f64), "static"),
            (None, None) => Default::default(),
        };
        cells.add(lab.id)?;
        cells.add(game.moves.len())?;
        cells.add(position.text())?;
        cells.add(&side_names[side as usize])?;
        cells.add(position.format_move(next, notation))?;
        cells.add(score)?;
        cells.add(kind)?;
        cells.add_number(outcome.half_points(side) as f64 / 2.0)?;
        for term in terms_of(&position, side) {
            cells.add_number(term)?;
        }
        cells.end_row()?;
    }
    Ok(String::from_utf8(cells.csv.into_inner()?)?)
}
