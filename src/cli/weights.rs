//! Printing a player for another program, or as a page to play it on.

use super::Printer;
use super::flags::CriteriaFlag;
use super::out::OutFlags;
use crate::browser;
use crate::games::GameKind;
use crate::lab::{game_of_run, roster};
use crate::player::{Player, Roster, abalassembly, run_named};
use crate::report::{WrittenPage, replace_page};
use crate::report::{is_play_page, play_page};
use crate::text::note;
use anyhow::Result;
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum WeightsFormat {
    /// A weights file
    Toml,
    /// A flat object of weights
    Json,
    /// The `setoption` lines that give an external engine these values
    Options,
    /// JavaScript that scores a position, for your own search
    Js,
    /// One JavaScript file with the rules, the search and the player
    Engine,
    /// The same as an ES module, for `import` and bundlers
    Module,
    /// The TypeScript declarations of those two
    Types,
    /// The engine as a script that replaces Abalassembly's opponent
    Abalassembly,
    /// The 16 weights, as lines to paste into the console of Abalassembly's page
    AbalassemblyWeights,
}

/// A player, and what it takes to read its name.
#[derive(Args)]
struct NamedPlayer {
    /// A preset, a weights file or a run, with any changes
    player: String,
    /// The game [default: a run's own, or the first of these]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

impl NamedPlayer {
    fn read(&self, how: impl FnOnce(&Roster, &str) -> Result<Player>) -> Result<(Player, GameKind)> {
        let of_run = || game_of_run(run_named(&self.player)?.0);
        let game = self.game.or_else(of_run).unwrap_or_default();
        let criteria = self.criteria.read(game)?;
        Ok((how(&roster(game, &Default::default(), &criteria), &self.player)?, game))
    }
}

#[derive(Args)]
pub struct Weights {
    #[arg(long, value_enum, ignore_case = true, default_value = "toml")]
    format: WeightsFormat,
    #[command(flatten)]
    named: NamedPlayer,
    #[command(flatten)]
    out: OutFlags,
}

impl Weights {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        if ![WeightsFormat::Toml, WeightsFormat::Json].contains(&self.format) {
            printer.refuse_json("this format")?;
        }
        let (player, game) = self.named.read(|roster, name| match self.format {
            WeightsFormat::Js => roster.scorer(name, "--format js"),
            _ => roster.player(name),
        })?;
        let gives_only_weights = [WeightsFormat::Toml, WeightsFormat::Json, WeightsFormat::AbalassemblyWeights];
        if gives_only_weights.contains(&self.format)
            && let Some(warning) = abalassembly::warning(&player, game)
        {
            match self.format {
                WeightsFormat::AbalassemblyWeights => note!("warning: {warning}"),
                _ => note!("note: ignore this unless your program is Abalassembly. {warning}"),
            }
        }
        let text = match self.format {
            WeightsFormat::Js => browser::evaluate_file(&player, game)?,
            WeightsFormat::Engine => browser::engine_file(&player, game)?,
            WeightsFormat::Options => options_text(&player)?,
            WeightsFormat::Types => browser::ENGINE_TYPES.into(),
            WeightsFormat::Module => browser::module_file(&player, game)?,
            WeightsFormat::Abalassembly => browser::abalassembly_file(&player, game)?,
            WeightsFormat::AbalassemblyWeights => browser::abalassembly_weights(&player, game)?,
            WeightsFormat::Toml if !printer.json => player.to_toml(game)?,
            WeightsFormat::Toml | WeightsFormat::Json => player.to_json(game)?,
        };
        self.out.write(|output| Ok(writeln!(output, "{}", text.trim_end_matches('\n'))?))
    }
}

fn options_text(player: &Player) -> Result<String> {
    let mut lines = Vec::new();
    for (name, value) in player.as_options()? {
        lines.push(format!("setoption name {name} value {value}"));
    }
    Ok(lines.join("\n"))
}

#[derive(Args)]
pub struct Play {
    /// The page to write. An earlier such page is replaced, and no other file
    #[arg(long, value_name = "FILE", default_value = "play.html")]
    out: PathBuf,
    #[command(flatten)]
    named: NamedPlayer,
}

impl Play {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        self.named.game.map_or(Ok(()), browser::require_playable)?;
        let (player, game) = self.named.read(|roster, name| roster.player(name))?;
        replace_page(&self.out, &play_page(&player, game)?, is_play_page)?;
        printer.print(self.out.display(), WrittenPage { page: &self.out.to_string_lossy() })
    }
}
