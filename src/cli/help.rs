//! What `--help` shows: only the commands and flags that can matter here.

use super::commands::Cli;
use crate::games::GameKind;
use crate::text::program;
use clap::{Command, CommandFactory};

/// They need the language of criteria, which only Abalone has.
const CRITERIA_COMMANDS: [&str; 3] = ["discover", "kaah", "criteria"];
/// They play only built-in players.
const BUILT_IN_COMMANDS: [&str; 4] = ["discover", "learn", "kaah", "study"];
const ENGINE_FLAGS: [&str; 4] = ["tc", "time_margin", "engine_log", "allow_other_builds"];

pub fn command() -> Command {
    let mut command = Cli::command();
    for name in BUILT_IN_COMMANDS {
        let hide = |command: Command, flag: &str| command.mut_arg(flag, |flag| flag.hide(true));
        command = command.mut_subcommand(name, |command| ENGINE_FLAGS.into_iter().fold(command, hide));
    }
    match GameKind::all() {
        [own] => for_own_game(command, *own),
        _ => command,
    }
}

/// The examples are all about the built-in games.
fn for_own_game(command: Command, game: GameKind) -> Command {
    let about = format!(
        "A self-play tuning lab for {game}.\n\nA PLAYER is origin, a weights or network file, a run folder or uci:PATH, with optional \
         changes: origin,{}=20. A POSITION is {} or the game's position text.",
        game.catalogue().terms[0].name,
        game.info().layouts[0]
    );
    let fit = |command: Command| {
        let is_hidden =
            command.is_hide_set() || CRITERIA_COMMANDS.contains(&command.get_name()) || command.get_name() == "play";
        command.after_help(None).hide(is_hidden)
    };
    command.bin_name(program()).about(about).long_about(None).mut_subcommands(fit)
}
