//! The commands that start a run. Each kind declares its own, and gets here the flags of the settings that act in it.

use super::Printer;
use super::flags::ClusterFlags;
use super::setting_flags::{flag_of, flagged_values};
use crate::config::{Layers, SETTINGS, Scope, Setting};
use crate::error::require;
use crate::kinds::{self, CONFIG, Request, RunCommand, RunKind};
use crate::lab::{self, Ended, Origin};
use crate::store::{RunFolder, Snapshot};
use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use std::path::PathBuf;

const CLOCK_KEYS: [&str; 2] = ["limit.tc", "faults.time_margin"];

/// What every such command takes beside settings.
#[derive(Args)]
#[command(next_help_heading = "The run")]
struct RunFlags {
    /// The run's folder [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Any setting, such as opening.plies=4; see docs/settings.md
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    place: ClusterFlags,
}

pub fn run_commands() -> impl Iterator<Item = (RunKind, RunCommand)> {
    kinds::ALL.iter().flat_map(|&kind| kind.commands().into_iter().map(move |command| (kind, command)))
}

/// The parser of one command, under the last word of its name.
pub fn parser(kind: RunKind, command: &RunCommand) -> Command {
    let mut parser = Command::new(command.name.rsplit(' ').next().unwrap_or_default()).args(&command.args);
    if command.args.iter().all(|arg| arg.get_id() != CONFIG) {
        let help = "A TOML file or a preset, with settings and [engines.NAME] tables";
        parser = parser.arg(clap::Arg::new(CONFIG).long(CONFIG).value_name("FILE").help(help));
    }
    let mut acting: Vec<&Setting> = SETTINGS.iter().filter(|setting| kind.uses(setting.scope)).collect();
    acting.sort_by_key(|setting| !matches!(setting.scope, Scope::Own(_)));
    for setting in acting {
        let is_hidden = CLOCK_KEYS.contains(&setting.key) && !kind.plays_engines();
        parser = parser.args(flag_of(setting, command.has_preset).map(|flag| flag.hide(is_hidden)));
    }
    let examples: String = command.examples.iter().map(|line| format!("\n  pentalab {line}")).collect();
    RunFlags::augment_args(parser).about(command.about).long_about(None).after_help(format!("Examples:{examples}"))
}

pub fn start(printer: Printer, kind: RunKind, command: &RunCommand, matches: &ArgMatches) -> Result<()> {
    let flags = RunFlags::from_arg_matches(matches)?;
    let mut request = Request { matches, layers: Layers::default(), players: Vec::new(), repeats: None };
    (command.presets)(&mut request)?;
    if let Some(config) = request.text(CONFIG) {
        request.layers.config(config)?;
    }
    for (key, value) in flagged_values(matches) {
        request.layers.flag(key, value);
    }
    for assignment in &flags.set {
        request.layers.assignment(assignment)?;
    }
    (command.read)(&mut request)?;
    let origin = Origin { out: flags.out.clone(), command: command_words() };
    let ended = match &request.repeats {
        Some(original) => {
            require!(
                request.layers.is_empty(),
                "--repeat takes its settings from the run; only --out, --threads and --cluster may go with it"
            );
            lab::repeat(&RunFolder::existing(original)?, origin, flags.place.session()?)?
        }
        None => begin(kind, request, &flags, origin)?,
    };
    if ended.require_finished().is_err() {
        return conclude(printer, &ended);
    }
    let mut summary = ended.snapshot.header.setup.kind.summary(&ended.folder, &ended.snapshot)?;
    (command.finish)(matches, &ended.folder, &mut summary)?;
    printer.print(summary.text, summary.json)
}

fn begin(kind: RunKind, mut request: Request, flags: &RunFlags, mut origin: Origin) -> Result<Ended> {
    if let Some(out) = &flags.out {
        RunFolder::require_vacant(out)?;
    }
    flags.place.start_log()?;
    request.layers.optional("threads", flags.place.threads.map(|threads| threads as i64));
    let settings = request.layers.resolve(kind)?;
    let flagged = flags.place.with_flagged(request.layers.flagged(), settings.limit);
    let setup = lab::with_waiting_page(kind, &mut origin.out, || {
        let setup = lab::prepare(kind, settings, &request.players)?;
        flagged.check(&setup)?;
        Ok(setup)
    })?;
    lab::start(setup, origin, flags.place.session()?)
}

fn command_words() -> Vec<String> {
    let mut words = vec![crate::text::program().to_owned()];
    for word in std::env::args_os().skip(1) {
        words.push(word.to_string_lossy().into());
    }
    words
}

pub(super) fn print_summary(printer: Printer, folder: &RunFolder, snapshot: &Snapshot) -> Result<()> {
    let summary = snapshot.header.setup.kind.summary(folder, snapshot)?;
    printer.print(summary.text, summary.json)
}

/// A run that stopped early matters more than a closed pipe.
pub(super) fn conclude(printer: Printer, ended: &Ended) -> Result<()> {
    let printed = print_summary(printer, &ended.folder, &ended.snapshot);
    ended.require_finished().and(printed)
}
