//! The list of commands that start no run, and the few that are too small for a file of their own.

use super::flags::ClusterFlags;
use super::{
    Printer, analyze, bench, book, completions, criteria, engine, export, fit, games, position, replay, resume, start,
    statistics, verify, weights,
};
use crate::config::{PRESETS, preset_text};
use crate::error::bad;
use crate::report;
use crate::store::{Existing, RunFolder, write_text};
use crate::text::{columns, program, unknown};
use anyhow::Result;
use clap::{Parser, Subcommand};
use serde::Serialize;
use std::path::PathBuf;

const WORDS: &str = "\
A PLAYER is a preset (origin, kaah, texel, best16, kaah-full, discovered, learned), a weights or network file, a run's \
folder or uci:PATH. Changes may follow, as in origin,sumito=20. A POSITION is a layout's name or the game's position text.

Each command has its own --help, with examples.";

/// A self-play lab that makes a board-game engine stronger overnight.
#[derive(Parser)]
#[command(name = "pentalab", version, after_help = WORDS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

macro_rules! examples {
    ($($line:literal),*) => {
        concat!("Examples:", $("\n  pentalab ", $line),*)
    };
}

#[derive(Subcommand)]
pub enum Command {
    /// List the criteria, or show the card of one
    #[command(after_help = examples!("criteria", "criteria anglesDeTriangles", "criteria --weights results/night", "criteria myIdea --criteria ideas.criteria"))]
    Criteria(criteria::Criteria),
    /// Go on with a run, perhaps with a larger budget
    #[command(after_help = examples!("resume results/night", "resume results/night --for 12h --threads 8"))]
    Resume(resume::Resume),
    /// Measure a run's champion now
    #[command(after_help = examples!("measure results/night --pairs 1000 --against kaah"))]
    Measure(resume::Measure),
    /// Show the state of a run
    #[command(after_help = examples!("status results/night --json"))]
    Status { run: PathBuf },
    /// List the runs in a folder, with their answers
    #[command(after_help = examples!("runs", "runs ~/nights --json"))]
    Runs {
        #[arg(default_value = "results")]
        folder: PathBuf,
    },
    /// List a run's games, such as those that were adjudicated
    #[command(after_help = examples!("games results/night --ending consensus --limit 10", "games results/night --overturned", "games results/night --phase check --result draw"))]
    Games(games::Games),
    /// Show a game ply by ply, or play it on from its verdict
    #[command(after_help = examples!("replay results/night 17", "replay results/night 17 --play-on", "replay games.apgn 3 --html game.html"))]
    Replay(replay::ReplayGame),
    /// Write a run's games as APGN or PGN, or its positions as CSV
    #[command(after_help = examples!("export results/night --phase measure --out games.apgn", "export results/night --format positions --terms --out positions.csv"))]
    Export(export::Export),
    /// Fit a player's weights to the results of a game file or run
    #[command(after_help = examples!("fit games.apgn --out fitted.toml", "fit results/night --weights best16 --only compac,sumito32"))]
    Fit(fit::Fit),
    /// Replay every game of a run or a file, and fail on a fault
    #[command(after_help = examples!("verify results/night", "verify games.apgn"))]
    Verify(verify::Verify),
    /// Write report.html in a run's folder
    #[command(after_help = examples!("report results/night"))]
    Report { run: PathBuf },
    /// Play adjudicated games on, to see how often the verdicts hold
    #[command(after_help = examples!("audit results/night --games 500"))]
    Audit(crate::classic::Audit),
    /// Write a player in the form that your own program loads
    #[command(after_help = examples!("weights results/night --format json", "weights texel,compac=90 --out mine.toml", "weights learned --format engine --out engine.js"))]
    Weights(weights::Weights),
    /// Write a page on which a person plays against a player
    #[command(after_help = examples!("play results/night --out play.html", "play origin --game tablut"))]
    Play(weights::Play),
    /// Show a position's terms and score
    #[command(after_help = examples!("eval belgian --weights kaah"))]
    Eval(position::Eval),
    /// Find the best moves of a position, and say why
    #[command(after_help = examples!("analyze belgian a1b2 a5b5", "analyze games.apgn 3 --ply 24", "analyze belgian --weights texel --lines 5 --movetime 2000"))]
    Analyze(analyze::Analyze),
    /// Count the move sequences of a given length
    #[command(after_help = examples!("perft belgian 4", "perft --game tablut start 3"))]
    Perft(position::Perft),
    /// Work out the statistics of five pair counts
    #[command(after_help = examples!("sprt 10 40 100 55 14 --elo0 0 --elo1 5"))]
    Sprt(statistics::Counts),
    /// Simulate the error rates and length of a test
    #[command(after_help = examples!("simulate --elo 5 --draws 0.3 --runs 2000 --elo1 10"))]
    Simulate(statistics::Simulate),
    /// Build, grow or probe an opening book
    #[command(subcommand, after_help = examples!("book build games.apgn --out daisy.book", "book grow belgian --for 10m", "book probe daisy.book belgian a1b2"))]
    Book(book::BookCommand),
    /// Lend this machine to the runs on a NATS server
    #[command(after_help = examples!("worker --cluster nats://127.0.0.1:4222 --threads 8"))]
    Worker {
        #[command(flatten)]
        cluster: ClusterFlags,
        /// A TOML file whose [engines.NAME] tables list the external engines that may be started
        #[arg(long, value_name = "FILE")]
        config: Option<String>,
        /// The name shown in runs' progress [default: host and process id]
        #[arg(long)]
        name: Option<String>,
    },
    /// Speak the engine protocol on standard input and output
    #[command(after_help = examples!("engine --weights texel", "match 'uci:pentalab engine' origin --nodes 5000 --pairs 20"))]
    Engine(engine::Engine),
    /// Time fixed work on this machine
    #[command(after_help = examples!("bench"))]
    Bench(bench::Bench),
    /// Write a commented config to start from
    #[command(after_help = examples!("init", "init night.toml --preset overnight"))]
    Init {
        /// The file to write, or - for standard output
        #[arg(default_value = "pentalab.toml")]
        file: PathBuf,
        /// The preset to start from, such as overnight, study or learn
        #[arg(long, default_value = "quick")]
        preset: String,
    },
    /// Print shell completions, or write them with the manual pages
    #[command(after_help = examples!("completions bash > ~/.local/share/bash-completion/completions/pentalab", "completions --into share"))]
    Completions(completions::Completions),
    /// Ends an engine's process group when the lab is gone. Only the lab starts it
    #[command(hide = true)]
    Guard,
}

impl Command {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        match self {
            Command::Runs { folder } => list_runs(printer, &folder),
            Command::Criteria(command) => command.run(printer),
            Command::Resume(command) => command.run(printer),
            Command::Measure(command) => command.run(printer),
            Command::Games(command) => command.run(printer),
            Command::Replay(command) => command.run(printer),
            Command::Export(command) => command.run(printer),
            Command::Fit(command) => command.run(printer),
            Command::Verify(command) => command.run(printer),
            Command::Audit(command) => command.run(printer),
            Command::Weights(command) => command.run(printer),
            Command::Play(command) => command.run(printer),
            Command::Eval(command) => command.run(printer),
            Command::Analyze(command) => command.run(printer),
            Command::Perft(command) => command.run(printer),
            Command::Sprt(command) => command.run(printer),
            Command::Simulate(command) => command.run(printer),
            Command::Book(command) => command.run(printer),
            Command::Engine(command) => command.run(printer),
            Command::Bench(command) => command.run(printer),
            Command::Status { run } => {
                let folder = RunFolder::existing(&run)?;
                start::print_summary(printer, &folder, &folder.read()?.1)
            }
            Command::Report { run } => {
                let page = write_report(&run)?;
                printer.print(page.display(), WrittenReport { report: &page.to_string_lossy() })
            }
            Command::Worker { cluster, config, name } => {
                printer.refuse_json("worker")?;
                cluster.lend(config.as_deref(), name)
            }
            Command::Init { file, preset } => init(printer, &file, &preset),
            Command::Completions(command) => command.run(printer),
            Command::Guard => {
                crate::system::stand_guard();
                Ok(())
            }
        }
    }
}

#[derive(Serialize)]
struct WrittenReport<'a> {
    report: &'a str,
}

/// Its path, or its text if it was not written.
#[derive(Serialize)]
struct NewConfig<'a> {
    config: &'a str,
}

#[derive(Serialize)]
struct RunList {
    runs: Vec<report::ListedRun>,
}

fn write_report(run: &std::path::Path) -> Result<PathBuf> {
    let folder = RunFolder::existing(run)?;
    let (store, snapshot) = folder.read()?;
    report::write_all(&folder, &store, &snapshot)
}

fn list_runs(printer: Printer, folder: &std::path::Path) -> Result<()> {
    let runs = report::list_runs(folder)?;
    let mut rows = vec![report::RUN_HEADINGS.map(String::from).into()];
    rows.extend(runs.iter().map(report::ListedRun::cells));
    let text = if runs.is_empty() { format!("there is no run in {}", folder.display()) } else { columns(&rows) };
    printer.print(text, RunList { runs })
}

fn init(printer: Printer, file: &std::path::Path, preset: &str) -> Result<()> {
    let text =
        preset_text(preset).ok_or_else(|| bad!("{}", unknown("preset", preset, PRESETS.map(|preset| preset.0))))?;
    if file.as_os_str() == "-" {
        return printer.print(text, NewConfig { config: text });
    }
    write_text(file, Existing::Keep, text)?;
    let command = match preset.to_lowercase().as_str() {
        "kaah" => "kaah --config",
        "study" => "study --config",
        "learn" => "learn",
        "discover" => "discover",
        _ => "tune",
    };
    let name = crate::text::shell_path(file);
    printer.print(
        format!("wrote {name}; edit it, then run: {} {command} {name}", program()),
        NewConfig { config: &file.to_string_lossy() },
    )
}
