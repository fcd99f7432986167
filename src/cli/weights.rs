//! Printing a player for another program.

use super::Printer;
use super::flags::CriteriaFlag;
use crate::error::bad;
use crate::games::GameKind;
use crate::lab::roster;
use crate::player::abalassembly;
use crate::store::RunFolder;
use crate::text::note;
use anyhow::Result;
use clap::{Args, ValueEnum};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A weights file
    Toml,
    /// A flat object, as Abalassembly loads it
    Json,
    /// One JavaScript function that scores an Abalone position
    Js,
}

#[derive(Args)]
pub struct Weights {
    /// A preset, a weights file or a run, with any changes
    player: String,
    #[arg(long, value_enum, ignore_case = true, default_value = "toml")]
    format: Format,
    /// The game [default: a run's own, or the first of these]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

impl Weights {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let of_run = || RunFolder::existing(Path::new(&self.player)).and_then(|run| run.read()).ok();
        let of_run = || of_run().map(|(_, snapshot)| snapshot.header.setup.settings.game);
        let game = self.game.or_else(of_run).unwrap_or_default();
        let criteria = self.criteria.read(game)?;
        let engines = Default::default();
        let roster = roster(game, &engines, &criteria);
        if self.format == Format::Js {
            printer.refuse_json("--format js")?;
            let function = roster.scorer(&self.player, "--format js")?.javascript(game);
            return printer.print(function.ok_or_else(|| bad!("--format js is for built-in abalone players"))?, ());
        }
        let player = roster.player(&self.player)?;
        if let Some(warning) = abalassembly::warning(&player, game) {
            note!("warning: {warning}");
        }
        let is_json = printer.json || self.format == Format::Json;
        Printer { json: false }.print(if is_json { player.to_json(game)? } else { player.to_toml(game)? }, ())
    }
}
