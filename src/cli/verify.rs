//! The `verify` command.

use super::Printer;
use crate::games::GameKind;
use crate::lab;
use crate::store::RunFolder;
use anyhow::{Result, bail};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Verify {
    /// A run folder, or an APGN or PGN file
    source: PathBuf,
    /// The game of a file [default: by its tags]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
}

impl Verify {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let found = match self.source.is_dir() {
            true => lab::verify_run(&RunFolder::existing(&self.source)?, self.game)?,
            false => lab::verify_file(&self.source, self.game)?,
        };
        printer.print(format!("{} games, {} plies, {} faults", found.games, found.plies, found.faults), &found)?;
        if found.faults > 0 {
            bail!("{} does not verify:\n{}", self.source.display(), found.first_faults.join("\n"));
        }
        Ok(())
    }
}
