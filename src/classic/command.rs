//! The `audit` command.

use super::PLAY_ON_PLIES;
use super::audit::{AuditRequest, RuleAudit, audit};
use crate::arena::EndingRules;
use crate::cli::{Printer, all_cores, parse_threads};
use crate::store::RunFolder;
use crate::text::variant_name;
use crate::text::{columns, row};
use anyhow::Result;
use clap::{Args, value_parser};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Args)]
pub struct Audit {
    run: PathBuf,
    /// Games to sample for each rule
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// Give up on a classic game after this many more plies
    #[arg(long, value_name = "N", default_value_t = PLAY_ON_PLIES, value_parser = value_parser!(u32).range(1..=i64::from(EndingRules::MAX_PLIES)))]
    plies: u32,
    /// Chooses the sample [default: the run's seed]
    #[arg(long)]
    seed: Option<u64>,
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    threads: Option<usize>,
}

#[derive(Serialize)]
struct Audits<'a> {
    rules: &'a [RuleAudit],
}

impl Audit {
    pub fn run(self, printer: Printer) -> Result<()> {
        let threads = self.threads.unwrap_or_else(all_cores);
        let request = AuditRequest { games: self.games, plies: self.plies, seed: self.seed, threads };
        let audits = audit(&RunFolder::existing(&self.run)?, &request)?;
        let cells = |audit: &RuleAudit| {
            let rate = audit.held_rate.map_or("unknown".into(), |rate| {
                format!("{:.1}% ({:.1} to {:.1})", 100.0 * rate, 100.0 * audit.held_low, 100.0 * audit.held_high)
            });
            row![
                variant_name(&audit.rule),
                audit.games,
                audit.sampled,
                audit.held,
                audit.overturned,
                audit.unfinished,
                rate,
                format!("{:.0}", audit.plies_saved)
            ]
        };
        let heading =
            row!["rule", "games", "sampled", "held", "overturned", "unfinished", "held (95%)", "plies saved a game"];
        let table = columns(&[vec![heading], audits.iter().map(cells).collect()].concat());
        printer.print(
            if audits.is_empty() { "The run has no adjudicated game." } else { &table },
            Audits { rules: &audits },
        )
    }
}
