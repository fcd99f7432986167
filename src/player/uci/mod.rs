//! External engines that speak UCI.

mod content;
mod exchange;
mod history;
mod limit_check;
mod mover;
mod options;
mod output;
mod process;

pub use content::file_digest;
pub use exchange::start_log;
pub use mover::{EngineSlot, UciMover};
pub use options::{OptionKind, Profile};
pub use process::QUIT_GRACE;

use super::External;
use crate::error::{bad, require};
use crate::eval::{POINT, Score};
use crate::system::{ENGINE_FOLDERS, program_file};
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

/// The longest run of words at the start that names a file, or else the first word; and the rest.
fn split_off_file(line: &str) -> (&str, &str) {
    let mut ends = line.match_indices(char::is_whitespace).map(|(index, _)| index).chain([line.len()]);
    let end = ends.clone().rfind(|&end| program_file(Path::new(&line[..end])).is_some()).or(ends.next());
    let (first, rest) = line.split_at(end.unwrap_or(0));
    (first.trim_end(), rest.trim_start())
}

impl External {
    /// A program and then its arguments, split at spaces that are not within a file's name. No shell reads any of it.
    pub fn from_command_line(line: &str) -> External {
        let (command, mut rest) = split_off_file(line);
        let mut args = Vec::new();
        while !rest.is_empty() {
            let argument;
            (argument, rest) = split_off_file(rest);
            args.push(argument.into());
        }
        External { command: command.into(), args, ..External::default() }
    }

    /// Makes the command and its folder absolute paths, so that a run can be resumed from anywhere.
    pub fn locate(&mut self) -> Result<()> {
        if !self.dir.is_empty() {
            require!(Path::new(&self.dir).is_dir(), "the engine's working folder \"{}\" does not exist", self.dir);
            self.dir = std::path::absolute(&self.dir)?.to_string_lossy().into_owned();
        }
        let command = Path::new(&self.command);
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&path).chain(ENGINE_FOLDERS.map(PathBuf::from));
        let in_folders = || which::which_in_global(command, std::env::join_paths(folders).ok()).ok()?.next();
        // The engine's own folder comes first. A file wins even if it cannot be run, so that the error says why.
        let found = program_file(&Path::new(&self.dir).join(command)).or_else(|| program_file(command));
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
