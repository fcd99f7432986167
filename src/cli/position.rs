//! Commands on one position: its terms and its move counts.

use super::Printer;
use super::flags::{GameFlag, built_in_player};
use crate::arena::starts_of;
use crate::error::{bad, require};
use crate::games::{Game, perft, with_game};
use crate::player::Playable;
use crate::records::{Explainer, draw_board};
use crate::text::{columns, row, short_number};
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use serde_json::{Value, json};

#[derive(Args)]
pub struct Eval {
    /// A layout's name or the game's position text
    position: String,
    /// The player whose weights to use [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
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

pub fn position_named<G: Game>(text: &str) -> Result<G::Position> {
    let mut starts = starts_of::<G>(text).map_err(|cause| bad!("{cause}"))?;
    require!(starts.len() == 1, "\"{text}\" stands for {} positions; name one", starts.len());
    Ok(starts.remove(0))
}

impl Eval {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let (_, own) = built_in_player(self.game.game, self.weights.as_deref())?;
        with_game!(self.game.game, G => eval::<G>(printer, &position_named::<G>(&self.position)?, &own.weights))
    }
}

fn eval<G: Playable>(printer: Printer, position: &G::Position, weights: &[f64]) -> Result<()> {
    let side = G::turn(position);
    let ((terms, material), parts) = (G::breakdown(position, side), Explainer::<G>::new(weights).parts(position, side));
    let score: f64 = parts.iter().map(|part| part.1).sum();
    let mut rows = vec![row!["term", "value", "weight", "points"], row!["material", "", "", material]];
    for ((term, weight), (name, points)) in terms.iter().zip(weights).zip(&parts[1..]) {
        rows.push(row![name, short_number(*term), short_number(*weight), format!("{points:.2}")]);
    }
    let board = draw_board(&G::squares(), &G::pieces(position), &[]);
    let text = format!("{board}\n{}\nscore {score:.2} for {}, who moves", columns(&rows), G::INFO.sides[side as usize]);
    let terms: Value = G::INFO.term_names().zip(terms).collect();
    printer.print(
        text,
        json!({"score": score, "terms": terms, "material": material, "points": parts.into_iter().collect::<Value>()}),
    )
}

impl Perft {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let nodes: u64 = with_game!(self.game.game, G => {
            let position = position_named::<G>(&self.position)?;
            match self.depth {
                0 => 1,
                depth => G::legal_moves(&position).par_iter().map(|&next| perft::<G>(&G::play(&position, next), depth - 1)).sum(),
            }
        });
        printer.print(nodes, json!({"nodes": nodes}))
    }
}
