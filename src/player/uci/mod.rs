//! External engines that speak UCI.

mod content;
mod exchange;
mod guard;
mod history;
mod limit_check;
mod mover;
mod options;
mod output;
mod process;

pub use content::file_digest;
pub use exchange::start_log;
pub use guard::stand_guard;
pub use mover::{EngineSlot, UciMover};
pub use options::{OptionKind, Profile};
pub use process::QUIT_GRACE;

use super::External;
use crate::error::{bad, require};
use crate::eval::{POINT, Score};
use anyhow::Result;
use std::path::{Path, PathBuf};

/// What a reported mate counts for, in points.
pub const MATE_POINTS: i64 = 1_000_000;

fn points(score: i64) -> Score {
    score.clamp(-MATE_POINTS, MATE_POINTS) * POINT
}

/// Reads text as an engine's output, declarations included, and counts the messages.
#[cfg(test)]
pub fn messages_in(text: &str) -> usize {
    let (sender, receiver) = crossbeam_channel::unbounded();
    output::read_output(text.as_bytes(), &sender, &Default::default(), &Default::default());
    for line in text.lines() {
        Profile::default().declare(line);
    }
    receiver.len()
}

impl External {
    /// A program and then its arguments, split at spaces. The program is the longest run of
    /// words that names a file. No shell reads any of it.
    pub fn from_command_line(line: &str) -> External {
        let ends = line.match_indices(' ').map(|(index, _)| index).chain([line.len()]);
        let end = ends.clone().rfind(|&end| Path::new(&line[..end]).is_file()).or(ends.clone().next()).unwrap_or(0);
        let args = line[end..].split_whitespace().map(String::from).collect();
        External { command: line[..end].into(), args, ..External::default() }
    }

    /// Makes the command and its folder absolute paths, so that a run can be resumed from anywhere.
    pub fn locate(&mut self) -> Result<()> {
        if !self.dir.is_empty() {
            require!(Path::new(&self.dir).is_dir(), "the engine's working folder \"{}\" does not exist", self.dir);
            self.dir = std::path::absolute(&self.dir)?.to_string_lossy().into_owned();
        }
        let command = Path::new(&self.command);
        let path = std::env::var_os("PATH").unwrap_or_default();
        // Debian installs engines outside the usual PATH.
        let folders = std::env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
        let in_folders = || which::which_in_global(command, std::env::join_paths(folders).ok()).ok()?.next();
        // The engine's own folder comes first. A file wins even if it cannot be run, so that the error says why.
        let found = [Path::new(&self.dir).join(command), command.to_owned()].into_iter().find(|path| path.is_file());
        let found = found.or_else(in_folders);
        let found =
            found.ok_or_else(|| bad!("no program \"{}\" was found; expected an engine's path", self.command))?;
        self.command = std::path::absolute(found)?.to_string_lossy().into_owned();
        let is_one_line = |text: &String| !text.contains(char::is_control);
        require!(
            self.options.iter().all(|(name, value)| is_one_line(name) && is_one_line(value)),
            "an option holds a line break or another control character"
        );
        Ok(())
    }
}
