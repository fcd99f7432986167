//! A run's games for other programs.

use super::Printer;
use super::games::{NotationFlag, Selection};
use crate::config::Setup;
use crate::error::require;
use crate::eval::Evaluation;
use crate::games::with_game;
use crate::player::Player;
use crate::records::{Transcript, position_table, to_pgn};
use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// APGN or PGN
    #[value(alias = "pgn", alias = "apgn")]
    Games,
    /// CSV, with a row for each move
    Positions,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, value_enum, ignore_case = true, default_value = "games")]
    format: Format,
    /// Give each position's terms and the run's criteria too
    #[arg(long)]
    terms: bool,
    #[command(flatten)]
    notation: NotationFlag,
}

impl Export {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        printer.refuse_json("export")?;
        require!(!self.terms || self.format == Format::Positions, "--terms goes with --format positions");
        let run = self.selection.open()?;
        let header = &run.1.header;
        let game = header.setup.settings.game;
        let notation = self.notation.for_game(game)?;
        if self.format == Format::Games {
            return self.selection.write(&run, ["", ""], |pair, game, _| {
                to_pgn(&Transcript::of(pair, game, &header.created), notation)
                    .map_err(|fault| anyhow!("game {} is damaged: {fault}", pair.game_id(game)))
            });
        }
        require!(!self.terms || game.has_built_in_players(), "{game} has no terms; leave out --terms");
        let counted = self.terms.then(|| every_term(&header.setup));
        let (columns, rows_of) = with_game!(game, G => position_table::<G>(counted.as_ref(), notation))?;
        self.selection
            .write(&run, [&columns, ""], |pair, game, _| rows_of(&Transcript::of(pair, game, &header.created)))
    }
}

/// The game's terms and the run's criteria. Of two criteria with one name, the first is taken.
fn every_term(setup: &Setup) -> Evaluation {
    let mut evaluation = setup.settings.game.catalogue().default_evaluation();
    let weights = evaluation.weights_mut();
    for criterion in setup.players.iter().flat_map(Player::criteria).chain(&setup.criteria) {
        if weights.get(&criterion.name).is_none() {
            weights.criteria.push((criterion.clone(), 0.0));
        }
    }
    evaluation
}
