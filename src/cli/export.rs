//! A run's games for other programs.

use super::Printer;
use super::games::{GameSelection, NotationFlag};
use super::out::OutFlags;
use crate::error::require;
use crate::eval::Evaluation;
use crate::games::GameKind;
use crate::player::Player;
use crate::player::criteria::find;
use crate::records::{PgnStyle, Transcript, position_table, to_pgn};
use crate::store::{Snapshot, Store};
use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};
use std::collections::{HashMap, HashSet};
use std::io::Write;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ExportFormat {
    /// APGN or PGN, with the lab's names for players and endings; for chess, as standard
    #[value(alias = "pgn", alias = "apgn")]
    Games,
    /// The same with the PGN standard's Termination, and the engines' own names
    Standard,
    /// CSV, with a row for each move
    Positions,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    selection: GameSelection,
    #[arg(long, value_enum, ignore_case = true, default_value = "games")]
    format: ExportFormat,
    /// Give each position's terms and the run's criteria too
    #[arg(long)]
    terms: bool,
    /// Give each move's score, depth and time, as far as they were kept
    #[arg(long)]
    comments: bool,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    out: OutFlags,
}

impl Export {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        printer.refuse_json("export")?;
        require!(!self.terms || self.format == ExportFormat::Positions, "--terms goes with --format positions");
        require!(
            !self.comments || self.format != ExportFormat::Positions,
            "--comments goes with games, not with positions"
        );
        let run = self.selection.open()?;
        self.out.write(|output| self.write(&run, output))
    }

    fn write(&self, run: &(Store, Snapshot), output: &mut dyn Write) -> Result<()> {
        let header = &run.1.header;
        let game = header.setup.settings.game;
        let notation = self.notation.for_game(game)?;
        if self.format != ExportFormat::Positions {
            let style = PgnStyle {
                is_standard: self.format == ExportFormat::Standard || game == GameKind::CHESS,
                has_comments: self.comments,
                shared_names: shared_names(&run.1),
                ..PgnStyle::plain(notation)
            };
            return self.selection.write(run, output, ["", ""], |pair, game, _| {
                to_pgn(&Transcript::of(pair, game, &header.created), &style)
                    .map_err(|fault| anyhow!("game {} is damaged: {fault}", pair.game_id(game)))
            });
        }
        require!(!self.terms || game.has_built_in_players(), "{game} has no terms; leave out --terms");
        let counted = self.terms.then(|| every_term(&run.1));
        let (columns, rows_of) = position_table(game, counted.as_ref(), notation)?;
        self.selection
            .write(run, output, [&columns, ""], |pair, game, _| rows_of(&Transcript::of(pair, game, &header.created)))
    }
}

/// The names that the engines of more than one player give themselves.
fn shared_names(snapshot: &Snapshot) -> HashSet<String> {
    let mut first_players = HashMap::new();
    let players = snapshot.phases.iter().flat_map(|phase| &phase.matchup.players);
    let named = players.filter_map(|player| Some((&player.as_external()?.own_name, &player.name)));
    let shared = named.filter(|&(own_name, player)| *first_players.entry(own_name).or_insert(player) != player);
    shared.map(|(own_name, _)| own_name.clone()).collect()
}

/// The game's terms, and every criterion that the run was given, studied or played with.
fn every_term(snapshot: &Snapshot) -> Evaluation {
    let setup = &snapshot.header.setup;
    let game = setup.settings.game;
    let played = snapshot.phases.iter().flat_map(|phase| &phase.matchup.players);
    let carried = setup.all_players().chain(played).flat_map(Player::criteria);
    let studied = setup.studied.iter().filter_map(|studied| find(game, &setup.criteria, &studied.name));
    let mut evaluation = game.catalogue().default_evaluation();
    let criteria = &mut evaluation.weights_mut().criteria;
    for criterion in carried.chain(&setup.criteria).chain(studied) {
        if criteria.iter().all(|(known, _)| known != criterion) {
            criteria.push((criterion.clone(), 0.0));
        }
    }
    evaluation
}
