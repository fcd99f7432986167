//! The commands that start a run.

use super::Printer;
use super::flags::{RunFlags, SprtFlags, positive};
use crate::config::{Layers, RunKind, Target};
use crate::error::{bad, require};
use crate::lab::{self, Ended, Origin};
use crate::report::{Summary, summary_text};
use crate::store::{RunFolder, Snapshot};
use crate::text::{shell_word, variant_name};
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};

/// What `kaah --all` changes in the preset of `study`.
const WHOLE_LIBRARY: &str = "budget.time = '30m'\nstudy.library = true";

#[derive(Args)]
pub struct Tune {
    /// A TOML file, or a preset: quick, overnight, labo-v4, tablut [default: quick]
    config: Option<String>,
    /// The player to start from [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// Tune only these weights, search numbers or engine options
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Fishtest's or OpenBench's parameter lines
    #[arg(long, value_name = "FILE", alias = "params")]
    parameters: Option<String>,
    /// Tune within what this program loads, and as it searches
    #[arg(long, value_enum, ignore_case = true, value_name = "PROGRAM")]
    target: Option<Target>,
    /// Play a run of any kind again exactly, with what it decided by the clock
    #[arg(long, value_name = "RUN")]
    repeat: Option<PathBuf>,
    #[command(flatten)]
    flags: RunFlags,
    #[command(flatten)]
    sprt: SprtFlags,
}

#[derive(Args)]
pub struct Learn {
    /// A TOML file with settings, laid over the preset learn
    config: Option<String>,
    /// The player to start from: weights, a network, or nothing [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    #[command(flatten)]
    flags: RunFlags,
    #[command(flatten)]
    sprt: SprtFlags,
}

#[derive(Args)]
pub struct Discover {
    /// A TOML file with settings, laid over the preset discover
    config: Option<String>,
    /// The player to start from [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// The player whose choices the criteria imitate [default: a network that the run learns]
    #[arg(long, value_name = "PLAYER")]
    teacher: Option<String>,
    /// The most criteria that a candidate may have [default: 12]
    #[arg(long, value_name = "N", value_parser = positive())]
    max_criteria: Option<u64>,
    #[command(flatten)]
    flags: RunFlags,
    #[command(flatten)]
    sprt: SprtFlags,
}

#[derive(Args)]
pub struct Contestants {
    /// The player whose Elo is reported
    a: String,
    /// Its opponent
    b: String,
    /// A TOML file or a preset with settings and [engines.NAME] tables
    #[arg(long)]
    config: Option<String>,
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    players: Contestants,
    #[command(flatten)]
    sprt: SprtFlags,
    #[command(flatten)]
    flags: RunFlags,
}

#[derive(Args)]
pub struct Match {
    #[command(flatten)]
    players: Contestants,
    /// Pairs to play; each is two games with colours swapped
    #[arg(long, value_name = "N", value_parser = positive())]
    pairs: Option<u64>,
    #[command(flatten)]
    flags: RunFlags,
}

#[derive(Args)]
pub struct Rate {
    /// Two or more
    #[arg(value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Play only the first player against each other one
    #[arg(long)]
    gauntlet: bool,
    /// The player whose rating is zero [default: the last]
    #[arg(long, value_name = "PLAYER")]
    anchor: Option<String>,
    /// Pairs for each two players who meet [default: 200, or an equal part of the budget]
    #[arg(long, value_name = "N", value_parser = positive())]
    pairs: Option<u64>,
    /// A TOML file or a preset with settings and [engines.NAME] tables
    #[arg(long)]
    config: Option<String>,
    #[command(flatten)]
    flags: RunFlags,
}

#[derive(Args)]
pub struct Kaah {
    /// Study each of KAAH's 35 further criteria on top of best16, and find the best set
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    options: PresetOptions,
}

#[derive(Args)]
pub struct Study {
    /// Criteria or built-in terms [default: those of --criteria]
    #[arg(value_name = "CRITERION", value_delimiter = ',')]
    names: Vec<String>,
    #[command(flatten)]
    options: PresetOptions,
}

#[derive(Args)]
struct PresetOptions {
    /// The player on top of which the criteria are studied [default: best16, or origin for plain kaah]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// A TOML file with settings
    #[arg(long)]
    config: Option<String>,
    #[command(flatten)]
    flags: RunFlags,
    #[command(flatten)]
    sprt: SprtFlags,
}

fn layers(config: Option<&str>, flags: &RunFlags) -> Result<Layers> {
    let mut layers = Layers::default();
    config.iter().try_for_each(|config| layers.config(config))?;
    flags.add_to(&mut layers)?;
    Ok(layers)
}

impl Tune {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let config = self.config.as_deref();
        if let Some(name) = config.filter(|name| !Path::new(name).is_file()) {
            for command in ["kaah", "study", "learn", "discover"] {
                require!(!name.eq_ignore_ascii_case(command), "{command} is a command of its own: pentalab {command}");
            }
            if let Ok(run) = RunFolder::existing(Path::new(name))
                && crate::config::preset_text(name).is_none()
            {
                return Err(bad!("{name} is a run, not a config; go on with `{}`", run.command("resume")));
            }
        }
        let mut layers = Layers::default();
        match config {
            Some(config) => layers.config(config)?,
            None if self.repeat.is_none() => layers.preset("quick")?,
            None => {}
        }
        self.flags.add_to(&mut layers)?;
        layers.optional("weights", self.weights);
        layers.optional("tune.only", Some(self.only).filter(|names| !names.is_empty()));
        layers.optional("tune.target", self.target.map(|target| variant_name(&target)));
        layers.optional("tune.parameters", self.parameters);
        self.sprt.add_to(&mut layers);
        let Some(original) = self.repeat else { return start(printer, RunKind::Tune, layers, &[], &self.flags) };
        require!(
            layers.is_empty(),
            "--repeat takes its settings from the run; only --out, --threads and --cluster may go with it"
        );
        let original = RunFolder::existing(&original)?;
        conclude(printer, &lab::repeat(&original, origin(&self.flags), self.flags.place.session()?)?)
    }
}

impl Learn {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let Learn { config, weights, flags, sprt } = self;
        let mut layers = Layers::default();
        layers.preset("learn")?;
        PresetOptions { weights, config, flags, sprt }.start(printer, RunKind::Learn, layers)
    }
}

impl Discover {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let Discover { config, weights, teacher, max_criteria, flags, sprt } = self;
        let mut layers = Layers::default();
        layers.preset("discover")?;
        layers.optional("discover.teacher", teacher);
        layers.optional("discover.max_criteria", max_criteria.map(|most| most as i64));
        PresetOptions { weights, config, flags, sprt }.start(printer, RunKind::Discover, layers)
    }
}

impl Test {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = layers(self.players.config.as_deref(), &self.flags)?;
        self.sprt.add_to(&mut layers);
        start(printer, RunKind::Test, layers, &[self.players.a, self.players.b], &self.flags)
    }
}

impl Match {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = layers(self.players.config.as_deref(), &self.flags)?;
        layers.optional(
            "budget.max_pairs",
            self.pairs.map(|pairs| pairs.min(self.flags.budget.max_pairs.unwrap_or(pairs)) as i64),
        );
        start(printer, RunKind::Match, layers, &[self.players.a, self.players.b], &self.flags)
    }
}

impl Rate {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = layers(self.config.as_deref(), &self.flags)?;
        layers.optional("rate.gauntlet", self.gauntlet.then_some(true));
        layers.optional("rate.anchor", self.anchor);
        layers.optional("rate.pairs", self.pairs.map(|pairs| pairs as i64));
        start(printer, RunKind::Rate, layers, &self.players, &self.flags)
    }
}

impl PresetOptions {
    /// `layers` holds the command's preset.
    fn start(self, printer: Printer, kind: RunKind, mut layers: Layers) -> Result<()> {
        self.config.iter().try_for_each(|config| layers.config(config))?;
        self.flags.add_to(&mut layers)?;
        layers.optional("weights", self.weights);
        self.sprt.add_to(&mut layers);
        start(printer, kind, layers, &[], &self.flags)
    }
}

impl Kaah {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = Layers::default();
        if self.all {
            layers.preset("study")?;
            layers.add_text("kaah", WHOLE_LIBRARY)?;
        } else {
            layers.preset("kaah")?;
        }
        let game = self.options.flags.game.unwrap_or_default();
        require!(game.catalogue().takes_criteria(), "{game} has no KAAH criteria; use `study` for its own terms");
        self.options.start(printer, RunKind::Study, layers)
    }
}

impl Study {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = Layers::default();
        layers.preset("study")?;
        layers.optional("study.names", Some(self.names).filter(|names| !names.is_empty()));
        self.options.start(printer, RunKind::Study, layers)
    }
}

fn start(printer: Printer, kind: RunKind, mut layers: Layers, contestants: &[String], flags: &RunFlags) -> Result<()> {
    flags.out.as_deref().map(RunFolder::require_vacant).transpose()?;
    flags.place.start_log()?;
    layers.optional("threads", flags.place.threads.map(|threads| threads as i64));
    let keys = layers.flagged();
    let settings = layers.resolve(kind)?;
    let flagged = flags.place.with_flagged(keys, settings.limit);
    let setup = lab::prepare(kind, settings, contestants)?;
    flagged.check(&setup)?;
    conclude(printer, &lab::start(setup, origin(flags), flags.place.session()?)?)
}

fn origin(flags: &RunFlags) -> Origin {
    let words = std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
    Origin {
        out: flags.out.clone(),
        command: words.fold(crate::text::program().to_owned(), |line, word| format!("{line} {word}")),
    }
}

pub(super) fn print_summary(printer: Printer, folder: &RunFolder, snapshot: &Snapshot) -> Result<()> {
    printer.print(summary_text(folder, snapshot), Summary::of(folder, snapshot))
}

/// A run that stopped early matters more than a closed pipe.
pub(super) fn conclude(printer: Printer, ended: &Ended) -> Result<()> {
    let printed = print_summary(printer, &ended.folder, &ended.snapshot);
    ended.require_finished().and(printed)
}
