//! The commands that play on in an existing run.

use super::Printer;
use super::flags::{ClusterFlags, CriteriaFlag, positive};
use super::setting_flags::BudgetFlags;
use super::start::conclude;
use crate::arena::Adjudication;
use crate::lab::{self, MeasureRequest, ResumeRequest};
use crate::report::{ListedMatch, describe};
use crate::store::RunFolder;
use crate::text::one_line;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Resume {
    run: PathBuf,
    /// The one setting that may change: spsa.lag=N, from the next phase on
    #[arg(long, value_name = "KEY=VALUE")]
    set: Option<String>,
    /// A run keeps its rule, so this only confirms it
    #[arg(long, value_enum, ignore_case = true, value_name = "RULE")]
    adjudicate: Option<Adjudication>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    place: ClusterFlags,
}

#[derive(Args)]
pub struct Measure {
    run: PathBuf,
    /// Pairs against each opponent [default: the run's measure.pairs]
    #[arg(long, value_name = "N", value_parser = positive())]
    pairs: Option<u64>,
    /// An opponent; may be repeated [default: the run's own]
    #[arg(long, value_name = "PLAYER")]
    against: Vec<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    /// How games end; all but classic play them to the end [default: the run's rule]
    #[arg(long, value_enum, ignore_case = true, value_name = "RULE")]
    adjudicate: Option<Adjudication>,
    #[command(flatten)]
    place: ClusterFlags,
}

impl Resume {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let folder = RunFolder::existing(&self.run)?;
        let request = ResumeRequest { budget: self.budget.given(), set: self.set, adjudicate: self.adjudicate };
        conclude(printer, &lab::resume(folder, &request, self.place.session()?)?)
    }
}

impl Measure {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let folder = RunFolder::existing(&self.run)?;
        let Measure { pairs, against, adjudicate, criteria, .. } = self;
        let request = MeasureRequest { pairs, against, criteria: criteria.files, adjudicate };
        let (snapshot, measured) = lab::measure(&folder, &request, self.place.session()?)?;
        let mut summary = snapshot.header.setup.kind.summary(&folder, &snapshot)?.json;
        summary["measured"] = serde_json::to_value(measured.iter().map(ListedMatch::of).collect::<Vec<_>>())?;
        let lines: String =
            measured.iter().map(|phase| one_line(&describe(&snapshot.header.setup, phase)) + "\n").collect();
        printer.print(lines, summary)
    }
}
