//! Commands on one position: its terms and its move counts.

use super::Printer;
use super::flags::{CriteriaFlag, GameFlag, scoring_player};
use crate::criteria::Criterion;
use crate::error::bad;
use crate::eval::Evaluation;
use crate::games::{GameKind, History, Notation, Position};
use crate::player::criteria::offered;
use crate::records::{Explainer, draw_board};
use crate::text::{ByName, columns, row, short_number};
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Args)]
pub struct Eval {
    /// A layout's name or the game's position text
    position: String,
    /// The player whose weights to use [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    #[command(flatten)]
    game: GameFlag,
}

#[derive(Args)]
pub struct Perft {
    /// A layout's name or the game's position text
    position: String,
    #[arg(value_parser = clap::value_parser!(u32).range(0..=12))]
    depth: u32,
    #[command(flatten)]
    game: GameFlag,
}

#[derive(Serialize)]
struct Breakdown {
    score: f64,
    terms: ByName<f64>,
    material: i64,
    points: ByName<f64>,
    /// Of every criterion that is known, used or not: the own count and the enemy's.
    counts: ByName<[serde_json::Number; 2]>,
}

#[derive(Serialize)]
struct NodeCount {
    nodes: u64,
}

pub fn position_named(game: GameKind, text: &str) -> Result<Position> {
    game.position_named(text).map_err(|cause| bad!("{cause}"))
}

/// The moves may be in any notation, and several may share an argument.
pub fn game_after(start: Position, moves: &[String]) -> Result<History> {
    let mut game = History::new(start);
    for (word, ply) in moves.iter().flat_map(|words| words.split_whitespace()).zip(1..) {
        let notations = [Notation::Standard, Notation::Nacre, Notation::Protocol];
        let next = notations.into_iter().find_map(|notation| game.position.parse_move(word, notation));
        game.play(next.ok_or_else(|| bad!("move {ply}: \"{word}\" is not legal in {}", game.position.text()))?);
    }
    Ok(game)
}

impl Eval {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let game = self.game.game;
        let given = self.criteria.read(game)?;
        let player = scoring_player(game, &given, self.weights.as_deref(), "eval")?;
        let others = offered(game, &given).filter(|criterion| player.value(&criterion.name).is_none());
        let counted: Vec<Criterion> = player.criteria().chain(others).cloned().collect();
        eval(printer, game, &position_named(game, &self.position)?, player.evaluation()?, &counted)
    }
}

/// A whole count is written without a point.
pub fn count_as_json(count: f64) -> serde_json::Number {
    match serde_json::Number::from_f64(count) {
        Some(number) if count.fract() != 0.0 => number,
        _ => (count as i64).into(),
    }
}

fn eval(
    printer: Printer,
    game: GameKind,
    position: &Position,
    evaluation: &Evaluation,
    counted: &[Criterion],
) -> Result<()> {
    let side = position.turn();
    let terms = game.term_counter(evaluation)(position, side);
    let (_, material) = game.breakdown(position, side);
    let counts = game.criteria_counter(counted)(position, side).into_iter().map(|counts| counts.map(count_as_json));
    let counts = ByName(counted.iter().map(|criterion| criterion.name.clone()).zip(counts).collect());
    let parts = Explainer::new(*game, evaluation).parts(position, side);
    let score: f64 = parts.iter().map(|part| part.1).sum();
    let mut rows = vec![row!["term", "value", "weight", "points"], row!["material", "", "", material]];
    for ((term, (_, weight)), (name, points)) in terms.iter().zip(evaluation.weights().iter()).zip(&parts[1..]) {
        rows.push(row![name, short_number(*term), short_number(weight), format!("{points:.2}")]);
    }
    rows.extend(parts[1 + terms.len()..].iter().map(|(name, points)| row![name, "", "", format!("{points:.2}")]));
    let board = draw_board(&game.squares(), &position.pieces(), &[]);
    let text =
        format!("{board}\n{}\nscore {score:.2} for {}, who moves", columns(&rows), game.info().sides[side as usize]);
    let terms = ByName(evaluation.weights().names().map(String::from).zip(terms).collect());
    printer.print(text, Breakdown { score, terms, material, points: ByName(parts), counts })
}

impl Perft {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let position = position_named(self.game.game, &self.position)?;
        let nodes: u64 = match self.depth {
            0 => 1,
            depth => position.legal_moves().par_iter().map(|&next| position.play(next).perft(depth - 1)).sum(),
        };
        printer.print(nodes, NodeCount { nodes })
    }
}
