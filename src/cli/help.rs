//! All the commands, and what `--help` shows of them: only what can matter here.

use super::commands::Cli;
use super::start::{parser, run_commands};
use crate::games::GameKind;
use crate::text::program;
use clap::{Args, Command};

/// They need the language of criteria or a browser, which a program's own game does not have.
const BUILT_IN_COMMANDS: [&str; 4] = ["discover", "kaah", "criteria", "play"];
const BUILT_IN_FLAGS: [&str; 4] = ["criteria", "game", "notation", "target"];

pub fn command() -> Command {
    let mut command = Command::new("pentalab");
    let mut nested = Vec::new();
    for (kind, run_command) in run_commands() {
        match run_command.name.split_once(' ') {
            Some((parent, _)) => nested.push((parent, parser(kind, &run_command))),
            None => command = command.subcommand(parser(kind, &run_command)),
        }
    }
    command = Cli::augment_args(command);
    for (parent, child) in nested {
        command = command.mut_subcommand(parent, |parent| parent.subcommand(child));
    }
    match GameKind::all() {
        [own] => for_own_game(command, *own),
        _ => command,
    }
}

fn for_own_game(command: Command, game: GameKind) -> Command {
    let about = format!(
        "A self-play tuning lab for {game}.\n\nA PLAYER is origin, a weights or network file, a run folder or uci:PATH, with optional \
         changes: origin,{}=20. A POSITION is {} or the game's position text.",
        game.catalogue().terms[0].name,
        game.info().layouts[0]
    );
    command.bin_name(program()).about(about).long_about(None).mut_subcommands(without_built_in_games)
}

/// The examples are all about those games too.
fn without_built_in_games(command: Command) -> Command {
    let is_hidden = command.is_hide_set() || BUILT_IN_COMMANDS.contains(&command.get_name());
    let is_weights = command.get_name() == "weights";
    let command = command.mut_args(|arg| {
        if is_weights && arg.get_long() == Some("format") {
            return arg.hide_possible_values(true).help("toml, json, or options for `setoption` lines");
        }
        let is_hidden = arg.is_hide_set() || arg.get_long().is_some_and(|long| BUILT_IN_FLAGS.contains(&long));
        arg.hide(is_hidden)
    });
    command.after_help(None).hide(is_hidden).mut_subcommands(without_built_in_games)
}
