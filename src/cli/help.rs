//! All the commands, and what `--help` shows of them: only what can matter here.

use super::commands::Cli;
use super::start::{parser, run_commands};
use crate::games::GameKind;
use crate::text::program;
use clap::{Args, Command};

/// They need the language of criteria or a browser, which a program's own game does not have.
const BUILT_IN_COMMANDS: [&str; 4] = ["discover", "kaah", "criteria", "play"];
const BUILT_IN_FLAGS: [&str; 4] = ["criteria", "game", "notation", "target"];

/// The three things that people come for, and then the rest. A command that is not named goes into the last group.
const GROUPS: [(&str, &[&str]); 8] = [
    ("Tune an engine overnight", &["tune", "status", "resume", "weights"]),
    ("Find out whether criteria help", &["kaah", "study", "criteria"]),
    ("Replay adjudicated games", &["games", "replay", "audit"]),
    ("Compare players", &["match", "test", "rate", "measure"]),
    ("Make a player stronger in other ways", &["learn", "discover", "fit", "book"]),
    ("Play and analyse", &["play", "analyze", "review", "eval"]),
    ("Look after runs", &["runs", "report", "export", "verify", "init", "worker"]),
    ("Use the other tools", &[]),
];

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
    if let [own] = GameKind::all() {
        command = for_own_game(command, *own);
    }
    let mut groups = String::new();
    for (heading, members) in command_groups(&command) {
        groups += &format!("\n{heading}:\n");
        for each in members {
            groups += &format!("  {:<13}{}\n", each.get_name(), each.get_about().cloned().unwrap_or_default());
        }
    }
    command.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n{groups}\nOptions:\n{{options}}{{after-help}}"
    ))
}

pub fn command_groups(command: &Command) -> Vec<(&'static str, Vec<&Command>)> {
    let mut shown: Vec<&Command> = command.get_subcommands().filter(|each| !each.is_hide_set()).collect();
    let mut groups = Vec::new();
    for (heading, names) in GROUPS {
        let place = |each: &Command| names.iter().position(|name| *name == each.get_name());
        let mut members: Vec<&Command> =
            shown.extract_if(.., |each| names.is_empty() || place(each).is_some()).collect();
        members.sort_by_key(|each| place(each));
        groups.push((heading, members));
    }
    groups
}

fn for_own_game(command: Command, game: GameKind) -> Command {
    let about = format!("A self-play tuning lab for {game}.");
    let words = format!(
        "A PLAYER is origin, a weights or network file, a run folder or uci:PATH, with optional \
         changes: origin,{}=20. A POSITION is {} or the game's position text.",
        game.catalogue().terms[0].name,
        game.info().layouts[0]
    );
    command.bin_name(program()).about(about).after_help(words).mut_subcommands(without_built_in_games)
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
