//! Shell completions and manual pages, from the same declarations as `--help`.

use super::{Printer, help};
use crate::text::program;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use clap_complete::Shell;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Completions {
    #[arg(required_unless_present = "into", conflicts_with = "into")]
    shell: Option<Shell>,
    /// Write those of every shell to FOLDER/completions, and the manual pages to FOLDER/man
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

impl Completions {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        printer.refuse_json("completions")?;
        if let Some(folder) = &self.into {
            return write_all(folder).with_context(|| format!("cannot write in {}", folder.display()));
        }
        let mut script = Vec::new();
        let shell = self.shell.context("expected a shell")?;
        clap_complete::generate(shell, &mut help::command(), program(), &mut script);
        printer.print(String::from_utf8_lossy(&script), ())
    }
}

fn write_all(folder: &Path) -> std::io::Result<()> {
    let completions = folder.join("completions");
    std::fs::create_dir_all(&completions)?;
    for &shell in Shell::value_variants() {
        clap_complete::generate_to(shell, &mut help::command(), program(), &completions)?;
    }
    let pages = folder.join("man");
    std::fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(help::command(), pages)
}
