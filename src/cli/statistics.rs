//! Statistics without games: of given counts, and by simulation.

use super::Printer;
use super::flags::positive;
use super::setting_flags::SprtFlags;
use crate::config::Layers;
use crate::error::bad;
use crate::plan::simulate;
use crate::stats::{Elo, NormalEstimate, Penta, Sprt, Verdict};
use crate::text::variant_name;
use anyhow::Result;
use clap::{Args, value_parser};
use serde::Serialize;

#[derive(Args)]
pub struct Counts {
    /// Pairs in which the first player scored 0, ½, 1, 1½ and 2
    #[arg(num_args = 5, required = true, value_names = ["P0", "P1", "P2", "P3", "P4"], value_parser = value_parser!(u64).range(..=1_000_000_000_000))]
    counts: Vec<u64>,
    #[command(flatten)]
    sprt: SprtFlags,
}

#[derive(Args)]
pub struct Simulate {
    /// The true Elo difference
    #[arg(long, allow_negative_numbers = true, value_parser = crate::text::parse_number)]
    elo: f64,
    /// The share of drawn games
    #[arg(long, default_value_t = 0.3, value_parser = crate::text::parse_number)]
    draws: f64,
    /// Tests to simulate
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=10_000_000))]
    runs: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// No verdict before this many pairs [default: 6]
    #[arg(long, value_name = "N")]
    min_pairs: Option<u32>,
    /// Undecided at this many pairs [default: never]
    #[arg(long, value_name = "N", value_parser = positive())]
    max_pairs: Option<u64>,
    /// A TOML file or a preset whose [test] to simulate
    #[arg(long)]
    config: Option<String>,
    #[command(flatten)]
    sprt: SprtFlags,
}

fn test_of(flags: &SprtFlags, mut layers: Layers) -> Result<Sprt> {
    flags.add_to(&mut layers);
    Ok(layers.resolve_any()?.test)
}

#[derive(Serialize)]
struct Figures {
    llr: f64,
    lower: f64,
    upper: f64,
    verdict: Verdict,
    pairs: u64,
    #[serde(flatten)]
    elo: Elo,
    los: Option<f64>,
    /// These assume a normal mean, which a few pairs or a near sweep do not have.
    normal_low: Option<f64>,
    normal_high: Option<f64>,
    nelo: Option<f64>,
}

impl Counts {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let sprt = test_of(&self.sprt, Layers::default())?;
        let penta = Penta(self.counts.try_into().map_err(|_| bad!("expected five counts"))?);
        let llr = sprt.llr(&penta);
        let (lower, upper) = sprt.bounds();
        let pairs = penta.pairs();
        let verdict = sprt.verdict(llr, pairs).unwrap_or(Verdict::Undecided);
        let elo = Elo::of(&penta);
        let normal = NormalEstimate::of(&penta);
        let verdict_name = variant_name(&verdict);
        let model = variant_name(&sprt.model);
        let mut text = format!(
            "LLR {llr:.4} in ({lower:.3}, {upper:.3}): {verdict_name} ({model}, [{}, {}], {pairs} pairs)\n",
            sprt.elo0, sprt.elo1
        );
        text += &match elo.is_figure() {
            false => elo.phrase(),
            true => format!(
                "Elo {elo}; 95% likelihood-ratio interval {:+.1} to {:+.1}\n\
                 normal interval, as Fishtest shows it: {:+.1} to {:+.1}; LOS {:.1}%; normalized Elo {:+.1}",
                elo.elo_low,
                elo.elo_high,
                normal.normal_low,
                normal.normal_high,
                100.0 * normal.los,
                normal.nelo,
            ),
        };
        let los = (!elo.too_few_games).then_some(normal.los);
        let [normal_low, normal_high, nelo] =
            [normal.normal_low, normal.normal_high, normal.nelo].map(|figure| elo.is_figure().then_some(figure));
        printer.print(text, Figures { llr, lower, upper, verdict, pairs, elo, los, normal_low, normal_high, nelo })
    }
}

impl Simulate {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let mut layers = Layers::default();
        self.config.map(|config| layers.config(&config)).transpose()?;
        layers.optional("test.min_pairs", self.min_pairs);
        layers.optional("test.max_pairs", self.max_pairs.map(|pairs| pairs as i64));
        let sprt = test_of(&self.sprt, layers)?;
        let found = simulate(&sprt, self.elo, self.draws, self.runs, self.seed)
            .map_err(|cause| bad!("--elo and --draws: {cause}"))?;
        let [accepted, rejected, undecided] =
            [found.accepted, found.rejected, found.undecided].map(|share| 100.0 * share);
        let text = format!(
            "{} tests ({}, [{}, {}]) at a true {:+} Elo:\naccepted {accepted:.1}%, rejected {rejected:.1}%, undecided {undecided:.1}%; {:.0} games on average",
            self.runs,
            variant_name(&sprt.model),
            sprt.elo0,
            sprt.elo1,
            self.elo,
            found.mean_games,
        );
        printer.print(text, found)
    }
}
