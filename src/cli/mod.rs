//! The command line.

mod analyze;
mod bench;
mod book;
mod commands;
mod completions;
mod criteria;
mod engine;
mod export;
mod fit;
mod flags;
mod games;
mod help;
mod out;
mod position;
mod replay;
mod resume;
mod setting_flags;
mod start;
mod statistics;
mod verify;
mod weights;

pub use flags::{all_cores, parse_threads};
#[cfg(test)]
pub use help::{command, command_groups};

use crate::error::BadInput;
use crate::games::{GameKind, check_laws};
use crate::text::note;
use anyhow::{Context, Result};
use clap::FromArgMatches;
use std::io::Write;
use std::process::ExitCode;

/// Names a slower code path to use, for comparisons.
const CODE_PATH_VARIABLE: &str = "PENTALAB_CODE_PATH";
/// What the main thread has on Linux and macOS. On Windows it has an eighth of that.
const STACK_BYTES: usize = 8 << 20;

/// Runs the command that the process was started with. A program with a game of its own plays no other.
pub fn main(own_game: Option<GameKind>) -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run_and_report(own_game));
    thread.expect("a process can start one thread").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn run_and_report(own_game: Option<GameKind>) -> ExitCode {
    if let Ok(path) = std::env::var(CODE_PATH_VARIABLE) {
        crate::lanes::prefer(path);
    }
    let Err(error) = own_game.map_or(Ok(()), take_up).and_then(|()| run_command()) else { return ExitCode::SUCCESS };
    let is_closed_pipe =
        error.downcast_ref::<std::io::Error>().is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe);
    if is_closed_pipe {
        return ExitCode::SUCCESS;
    }
    for line in format!("error: {error:#}").lines() {
        note!("{}", crate::text::one_line(line));
    }
    ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
}

fn take_up(game: GameKind) -> Result<()> {
    game.offer_alone();
    let path = std::path::PathBuf::from(std::env::args_os().next().unwrap_or_default());
    if let Some(name) = path.file_stem() {
        crate::text::name_program(name.to_string_lossy().into());
    }
    check_laws(*game).with_context(|| format!("the game {game} cannot be played"))
}

fn run_command() -> Result<()> {
    let matches = help::command().get_matches();
    let printer = Printer { json: matches.get_flag("json") };
    for (kind, command) in start::run_commands() {
        if let Some(own) = command.name.split(' ').try_fold(&matches, |matches, word| matches.subcommand_matches(word))
        {
            return start::start(printer, kind, &command, own);
        }
    }
    commands::Cli::from_arg_matches(&matches)?.command.run(printer)
}

/// Writes a command's result to standard output, which may be closed.
#[derive(Clone, Copy)]
pub struct Printer {
    json: bool,
}

impl Printer {
    pub fn print(self, text: impl std::fmt::Display, json: impl serde::Serialize) -> Result<()> {
        let output = if self.json { serde_json::to_string_pretty(&json)? } else { text.to_string() };
        Ok(writeln!(std::io::stdout(), "{}", output.trim_end_matches('\n'))?)
    }

    /// For a command whose output has a format of its own.
    fn refuse_json(self, command: &str) -> Result<()> {
        crate::error::require!(!self.json, "{command} has no JSON form; leave out --json");
        Ok(())
    }
}
