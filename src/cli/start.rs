//! The commands that start a run.

use super::Printer;
use super::flags::{ClusterFlags, RunFlags, SprtFlags, positive};
use crate::book::load_openings;
use crate::config::{Layers, RunKind, Setup, Target};
use crate::error::{bad, require};
use crate::plan::Plan;
use crate::player::Roster;
use crate::report::{summary_json, summary_text};
use crate::run::{Runner, full_signature, stop_flag};
use crate::store::{Header, RunFolder, RunState, Snapshot, Status};
use crate::text::{note, shell_word, variant_name};
use anyhow::{Context, Result, bail};
use clap::Args;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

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
pub struct Kaah {
    /// The weights on top of which the criteria are studied [default: origin]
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

fn layers(configs: &[Option<&str>], flags: &RunFlags) -> Result<Layers> {
    let mut layers = Layers::default();
    configs.iter().flatten().try_for_each(|config| layers.config(config))?;
    flags.add_to(&mut layers)?;
    Ok(layers)
}

impl Tune {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let config = self.config.as_deref().or(self.repeat.is_none().then_some("quick"));
        if let Some(name) = config.filter(|name| !Path::new(name).is_file()) {
            require!(!name.eq_ignore_ascii_case("kaah"), "kaah is a command of its own: pentalab kaah");
            if let Ok(run) = RunFolder::existing(Path::new(name))
                && crate::config::preset_text(name).is_none()
            {
                return Err(bad!("{name} is a run, not a config; go on with `{}`", run.command("resume")));
            }
        }
        let mut layers = layers(&[config], &self.flags)?;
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
        let (store, snapshot) = RunFolder::existing(&original)?.read()?;
        let setup = Setup { openings: store.openings()?.into(), ..snapshot.header.setup };
        if full_signature(&setup) != snapshot.state.signature {
            note!("warning: the engine has changed since that run, so the games will differ");
        }
        let script = store.decisions()?.into();
        // An open reader would keep the original from being written.
        drop(store);
        launch(printer, setup, RunState { script, ..RunState::default() }, &self.flags)
    }
}

impl Test {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = layers(&[self.players.config.as_deref()], &self.flags)?;
        self.sprt.add_to(&mut layers);
        start(printer, RunKind::Test, layers, &[self.players.a, self.players.b], &self.flags)
    }
}

impl Match {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = layers(&[self.players.config.as_deref()], &self.flags)?;
        layers.optional(
            "budget.max_pairs",
            self.pairs.map(|pairs| pairs.min(self.flags.budget.max_pairs.unwrap_or(pairs)) as i64),
        );
        start(printer, RunKind::Match, layers, &[self.players.a, self.players.b], &self.flags)
    }
}

impl Kaah {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = layers(&[Some("kaah"), self.config.as_deref()], &self.flags)?;
        layers.optional("weights", self.weights);
        self.sprt.add_to(&mut layers);
        start(printer, RunKind::Kaah, layers, &[], &self.flags)
    }
}

fn start(printer: Printer, kind: RunKind, mut layers: Layers, contestants: &[String], flags: &RunFlags) -> Result<()> {
    flags.out.as_deref().map(RunFolder::vacant).transpose()?;
    layers.optional("threads", flags.place.threads.map(|threads| threads as i64));
    let settings = layers.resolve(kind)?;
    let openings = load_openings(settings.game, &settings.opening)?;
    let roster = Roster { game: settings.game, engines: &settings.engines, champion_of: RunFolder::champion_of };
    launch(printer, Setup::resolve(kind, settings.clone(), contestants, &roster, openings)?, RunState::default(), flags)
}

fn launch(printer: Printer, setup: Setup, state: RunState, flags: &RunFlags) -> Result<()> {
    flags.place.access()?;
    setup.cautions()?.iter().for_each(|caution| note!("warning: {caution}"));
    let stop = stop_flag()?;
    let created = humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string();
    let folder = match &flags.out {
        Some(path) => RunFolder::vacant(path)?,
        None => new_folder(setup.kind, &created)?,
    };
    let words = std::env::args_os().skip(1).map(|word| shell_word(&word.to_string_lossy()));
    let command = words.fold("pentalab".to_owned(), |line, word| format!("{line} {word}"));
    let header = Header {
        id: format!("{:016x}", rand::random::<u64>()),
        created,
        version: env!("CARGO_PKG_VERSION").into(),
        command,
        setup,
    };
    let (plan, state) = (Plan::new(&header.setup), RunState { signature: full_signature(&header.setup), ..state });
    let (store, _lock) = folder.create(&header, &plan, &state)?;
    note!("run {}, seed {}", folder.path().display(), header.setup.settings.seed);
    let runner = Runner::open(store, Some(folder.clone()))?;
    let ended = play(runner, &folder, &flags.place, &stop, false)?;
    conclude(printer, &folder, ended)
}

/// Creating the folder claims its name, so runs that start together get one each.
fn new_folder(kind: RunKind, created: &str) -> Result<RunFolder> {
    let stem = format!("{}-{}", variant_name(&kind), created.replace(['-', ':', 'Z'], "").replace('T', "-"));
    std::fs::create_dir_all("results").context("cannot create the folder results; name another place with --out")?;
    for attempt in 1.. {
        let path = Path::new("results").join(if attempt == 1 { stem.clone() } else { format!("{stem}-{attempt}") });
        match std::fs::create_dir(&path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
            created => {
                return created
                    .with_context(|| format!("cannot create {}", path.display()))
                    .and_then(|()| RunFolder::vacant(&path));
            }
        }
    }
    unreachable!("the attempts have no end")
}

/// Returns the run as it stands, and the cause if it paused.
pub(super) fn play(
    runner: Runner,
    folder: &RunFolder,
    place: &ClusterFlags,
    stop: &AtomicBool,
    requests_only: bool,
) -> Result<(Snapshot, Option<String>)> {
    let pool = place.pool(&runner.setup, &runner.id)?;
    runner
        .run(pool, stop, requests_only)
        .map_err(|error| anyhow::anyhow!("{error:#}\nOnce that is mended, go on with: {}", folder.command("resume")))
}

pub(super) fn print_summary(printer: Printer, folder: &RunFolder, snapshot: &Snapshot) -> Result<()> {
    printer.print(summary_text(folder, snapshot), summary_json(folder, snapshot))
}

pub(super) fn conclude(
    printer: Printer,
    folder: &RunFolder,
    (snapshot, pause): (Snapshot, Option<String>),
) -> Result<()> {
    let (printed, resume) = (print_summary(printer, folder, &snapshot), folder.command("resume"));
    match (pause, &snapshot.state.failed_job) {
        (Some(cause), Some(_)) => bail!(
            "the run is paused after {cause}\nReproduce the game with: {} --failed\nGo on with: {resume}",
            folder.command("replay")
        ),
        (Some(cause), None) => bail!("the run is paused: {cause}\nGo on with: {resume}"),
        _ if snapshot.state.status == Status::Interrupted => {
            bail!("stopped before the end; what was played is stored. Go on with: {resume}")
        }
        _ => printed,
    }
}
