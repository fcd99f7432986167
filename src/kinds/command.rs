//! A command that starts a run. The flags of the settings that act in it are added to its own.

use crate::config::Layers;
use crate::report::Summary;
use crate::store::RunFolder;
use anyhow::Result;
use clap::{Arg, ArgMatches};
use std::path::PathBuf;

/// The id of the argument that names a config. A command without one gets `--config`.
pub const CONFIG: &str = "config";

pub struct RunCommand {
    /// One word, or two for a command within another.
    pub name: &'static str,
    pub about: &'static str,
    pub examples: &'static [&'static str],
    pub args: Vec<Arg>,
    pub has_preset: bool,
    /// Lays what goes under the user's config and flags.
    pub presets: fn(&mut Request) -> Result<()>,
    /// Takes its own arguments, once those are laid.
    pub read: fn(&mut Request) -> Result<()>,
    /// Follows a run that has finished.
    pub finish: fn(&ArgMatches, &RunFolder, &mut Summary) -> Result<()>,
}

impl RunCommand {
    pub fn new(name: &'static str, about: &'static str, examples: &'static [&'static str]) -> RunCommand {
        RunCommand {
            name,
            about,
            examples,
            args: Vec::new(),
            has_preset: false,
            presets: |_| Ok(()),
            read: |_| Ok(()),
            finish: |_, _, _| Ok(()),
        }
    }
}

/// What a command line asks for.
pub struct Request<'a> {
    pub matches: &'a ArgMatches,
    pub layers: Layers,
    /// Those that it compares.
    pub players: Vec<String>,
    /// The run to play again, in place of a new one.
    pub repeats: Option<PathBuf>,
}

impl<'a> Request<'a> {
    pub fn text(&self, id: &str) -> Option<&'a str> {
        self.matches.get_one::<String>(id).map(String::as_str)
    }

    pub fn texts(&self, id: &str) -> Vec<String> {
        self.matches.get_many(id).into_iter().flatten().cloned().collect()
    }

    /// Unless the user names a player, the game's strongest searches.
    pub fn prefer_strongest(&mut self) -> Result<()> {
        let game = self.layers.game()?.unwrap_or_default();
        match game.catalogue().strongest() {
            Some(name) if !self.layers.gives("weights") => {
                self.layers.own_text("strongest", &format!("weights = '{name}'"))
            }
            _ => Ok(()),
        }
    }
}

/// For a command that takes its config without a flag.
pub fn config_argument(help: &'static str) -> Arg {
    Arg::new(CONFIG).value_name("CONFIG").help(help)
}
