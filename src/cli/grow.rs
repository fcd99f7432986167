//! Growing a book, and what the commands for any run do with one.

use super::Printer;
use super::flags::{CriteriaFlag, GameFlag, all_cores, built_in_player, parse_span, parse_threads, positive};
use super::position::position_named;
use crate::book::growth::{Growth, MOST_POSITIONS, Order, Spending};
use crate::config::Span;
use crate::error::require;
use crate::lab::new_folder;
use crate::player::Limit;
use crate::report::{GrowthSummary, write_growth_page};
use crate::run::stop_flag;
use crate::store::RunFolder;
use crate::text::note;
use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use std::path::{Path, PathBuf};
use std::time::Duration;

const USUAL_TIME: Span = Span(Duration::from_secs(600));
const USUAL_NODES: u64 = 400_000;

#[derive(Args)]
pub struct Grow {
    /// A layout's name or the game's position text
    #[arg(value_name = "LAYOUT")]
    start: String,
    /// The run's whole time, such as 90s or 8h [default: 10m, unless --max-positions is given]
    #[arg(long = "for", value_name = "TIME", value_parser = parse_span)]
    time: Option<Span>,
    #[command(flatten)]
    size: SizeFlag,
    /// The run's folder [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The player that searches [default: learned]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// About how many nodes to search in each position [default: 400000]
    #[arg(long, value_parser = positive())]
    nodes: Option<u64>,
    /// Chooses among lines that are about equally likely
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

#[derive(Args)]
pub struct SizeFlag {
    /// All the positions that a grown book may search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_POSITIONS))]
    pub max_positions: Option<u64>,
}

impl Grow {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let game = self.game.game;
        let name = self.weights.as_deref().or(game.catalogue().strongest());
        let (player, own) = built_in_player(game, &self.criteria.read(game)?, name)?;
        require!(own.book.is_none(), "{} follows a book already; name it without book=", player.name);
        let in_nodes = |nodes: u64| Limit { nodes, ..Limit::default() };
        let limit = player.limit_under(self.nodes.map(in_nodes))?.unwrap_or(in_nodes(USUAL_NODES));
        require!(
            limit == in_nodes(limit.nodes),
            "{} has the limit {limit}, and a book grows by nodes alone",
            player.name
        );
        let start = position_named(game, &self.start)?;
        require!(start.result().is_none(), "the game is over in this position, so no book can grow from it");

        let created = humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string();
        let path = self.out.map_or_else(|| new_folder("book", &created), Ok)?;
        let order = Order { game, start: start.text(), player, nodes: limit.nodes, seed: self.seed, created };
        let mut spending = Spending { time: USUAL_TIME, max_positions: MOST_POSITIONS, ..Spending::default() };
        set_budget(&mut spending, self.time, self.size.max_positions);
        let (growth, _lock) = Growth::create(&path, order, spending)?;
        note!("run {}", path.display());
        grow_on(printer, growth, self.threads)
    }
}

/// A new budget replaces the whole of the old one.
fn set_budget(spending: &mut Spending, time: Option<Span>, max_positions: Option<u64>) {
    if time.is_some() || max_positions.is_some() {
        spending.time = time.unwrap_or_default();
        spending.max_positions = max_positions.unwrap_or(MOST_POSITIONS);
    }
}

fn grow_on(printer: Printer, mut growth: Growth, threads: Option<usize>) -> Result<()> {
    let resume = growth.folder.command("resume");
    let grown = growth.grow(threads.unwrap_or_else(all_cores), &stop_flag()?);
    grown.map_err(|error| anyhow::anyhow!("{error:#}\nOnce that is mended, go on with: {resume}"))?;
    write_growth_page(&growth)?;
    let summary = GrowthSummary::of(&growth);
    printer.print(summary.text(), &summary)?;
    ensure!(growth.spending.is_finished, "stopped before the end; what was searched is stored. Go on with: {resume}");
    Ok(())
}

pub fn resume(
    printer: Printer,
    path: &Path,
    time: Option<Span>,
    size: &SizeFlag,
    threads: Option<usize>,
) -> Result<()> {
    let folder = RunFolder::of_growth(path)?;
    let _lock = folder.lock()?;
    let mut growth = Growth::read(folder)?;
    set_budget(&mut growth.spending, time, size.max_positions);
    let Spending { time, seconds, max_positions, .. } = growth.spending;
    if growth.positions() >= max_positions || (!time.0.is_zero() && seconds >= time.0.as_secs_f64()) {
        note!("note: the budget is spent. It counts from the run's start, so give a larger --for or --max-positions");
    }
    grow_on(printer, growth, threads)
}

pub fn status(printer: Printer, path: &Path) -> Result<()> {
    let summary = GrowthSummary::of(&Growth::read(RunFolder::of_growth(path)?)?);
    printer.print(summary.text(), &summary)
}

/// Writes the book and its page again, and returns the page's path.
pub fn report(path: &Path) -> Result<PathBuf> {
    let growth = Growth::read(RunFolder::of_growth(path)?)?;
    growth.publish()?;
    write_growth_page(&growth)
}
