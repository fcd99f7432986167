//! The `fit` command.

use super::Printer;
use super::flags::{CriteriaFlag, built_in_player};
use crate::criteria::Criterion;
use crate::error::bad;
use crate::games::GameKind;
use crate::lab::{GameSample, fit};
use crate::player::Player;
use crate::player::criteria::{find, offered};
use crate::store::{Existing, write_text};
use crate::text::{ByName, columns, row, shell_path, shell_word, short_number, unknown};
use anyhow::Result;
use clap::Args;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Fit {
    /// A run folder, or an APGN file
    games: PathBuf,
    /// The player to start from [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// Fit only these weights or criteria [default: the player's, and those of --criteria]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    /// Write the fitted player to a new weights file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Chooses the games that are held out
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The game of a file [default: by its tags]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
}

#[derive(Serialize)]
struct FitReport<'a> {
    champion: ByName<f64>,
    games: usize,
    held_out_games: usize,
    positions: usize,
    loss: f64,
    start_loss: f64,
    test_command: &'a str,
}

impl Fit {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let sample = GameSample::read(&self.games, self.game, self.seed)?;
        let game = sample.game;
        let given = self.criteria.read(game)?;
        let (mut start, _) = built_in_player(game, &given, self.weights.as_deref())?;
        let names = self.names(game, &given, &mut start)?;
        let fitted = fit(&sample, &start, &names, self.seed)?;
        let weight = |player: &Player, name: &str| player.value(name).unwrap_or_default();

        let given_name = self.weights.as_deref().unwrap_or(&start.name);
        let candidate = match &self.out {
            Some(path) => {
                write_text(path, Existing::Keep, &fitted.player.to_toml(game)?)?;
                shell_path(&Path::new(".").join(path))
            }
            None => {
                let changes = names.iter().map(|name| format!(",{name}={}", weight(&fitted.player, name)));
                shell_word(&(given_name.to_owned() + &changes.collect::<String>()))
            }
        };
        let mut command = format!("{} test {candidate} {}", crate::text::program(), shell_word(given_name));
        for file in &self.criteria.files {
            command += &format!(" --criteria {}", shell_path(Path::new(file)));
        }
        if game != GameKind::default() {
            command += &format!(" --game {game}");
        }

        let report = FitReport {
            champion: ByName(fitted.player.values([])),
            games: sample.games.kept.len(),
            held_out_games: fitted.held_out_games,
            positions: fitted.positions,
            loss: fitted.loss,
            start_loss: fitted.start_loss,
            test_command: &command,
        };
        let mut rows = vec![row!["weight", "start", "fitted"]];
        for name in &names {
            rows.push(row![name, short_number(weight(&start, name)), short_number(weight(&fitted.player, name))]);
        }
        let FitReport { games, held_out_games, positions, loss, start_loss, .. } = report;
        let text = format!(
            "On {held_out_games} held-out games the loss is {loss:.4}, against {start_loss:.4} for the start; a coin toss has 0.6931.\n\n\
             {}\n{positions} positions from {games} of {} finished games.\n\
             A fit is not an Elo gain. To find out whether it is one:\n{command}",
            columns(&rows),
            sample.games.seen
        );
        printer.print(text, report)
    }

    /// The weights to fit, as their owners spell them. The start gets the criteria among them.
    fn names(&self, game: GameKind, given: &[Criterion], start: &mut Player) -> Result<Vec<String>> {
        let named = self.only.iter().filter_map(|name| find(game, given, name.trim()));
        let added: Vec<&Criterion> = if self.only.is_empty() { given.iter().collect() } else { named.collect() };
        for criterion in added {
            start.add_criterion(criterion).map_err(|cause| bad!("{cause}"))?;
        }
        let mut names: Vec<String> = start.values([]).into_iter().map(|(name, _)| name).collect();
        let is_meant = |name: &str, asked: &str| name.eq_ignore_ascii_case(asked.trim());
        if let Some(asked) = self.only.iter().find(|asked| !names.iter().any(|name| is_meant(name, asked))) {
            let known = names.iter().chain(offered(game, given).map(|criterion| &criterion.name));
            return Err(bad!("--only: {}", unknown("weight", asked, known.map(String::as_str))));
        }
        names.retain(|name| self.only.is_empty() || self.only.iter().any(|asked| is_meant(name, asked)));
        Ok(names)
    }
}
