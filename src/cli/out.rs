//! Where a command's file goes: to standard output, or to `--out`.

use crate::error::require;
use crate::store::{Existing, RunFolder, write_whole};
use crate::text::note;
use anyhow::Result;
use clap::Args;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct OutFlags {
    /// The file to write, whole or not at all [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace that file if it exists. An engine that the lab exported is replaced even without this
    #[arg(long, requires = "out")]
    replace: bool,
}

impl OutFlags {
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let Some(path) = self.out.as_ref().filter(|path| path.as_os_str() != "-") else {
            return write(&mut std::io::stdout().lock());
        };
        RunFolder::refuse_own_file(path)?;
        let may_replace = self.replace || is_exported_script(path);
        require!(
            may_replace || !path.is_file(),
            "{} exists already; add --replace, or choose another name",
            path.display()
        );
        write_whole(path, if may_replace { Existing::Replace } else { Existing::Keep }, |file| write(file))?;
        note!("wrote {}", path.display());
        Ok(())
    }
}

/// Any other file may hold the user's own work.
fn is_exported_script(path: &Path) -> bool {
    let mut start = Vec::new();
    // Opening a pipe could wait for ever.
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_ok();
    is_read && crate::browser::is_exported(&String::from_utf8_lossy(&start))
}
