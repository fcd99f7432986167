//! Each thing that a report can warn of, and its words.

use crate::event::EventKind;
use crate::stats::Elo;
use crate::store::RunFolder;
use crate::text::{count_of, short_number};

pub enum Warning {
    /// The store was copied without its write-ahead log.
    LacksLog,
    /// The run noted it as it went.
    Noted(String),
    Events {
        kind: EventKind,
        count: u64,
        last: String,
    },
    /// An external engine overran its limit or forfeited too often.
    Engine(String),
    /// Results that the ratings do not explain.
    Misfits {
        results: Vec<String>,
        has_upset: bool,
    },
    CurveFell {
        opponent: String,
        generation: u64,
        from: Elo,
        to: Elo,
    },
    /// So many checks in a row adopted under so much Elo.
    Plateau {
        checks: usize,
        elo: f64,
    },
    ManyDraws {
        percent: u64,
        are_short: bool,
    },
    /// A fitted weight could go no further.
    AtLimit {
        name: String,
        value: f64,
    },
    BudgetEndedTest,
    TestUndecided,
    ShortMatch {
        pairs: u64,
    },
    NothingAdopted,
    ShortMeasurement,
    /// The conditions of the transfer table under which the champion showed no gain.
    NoTransfer(Vec<String>),
}

const MOST_NAMED_MISFITS: usize = 10;

impl Warning {
    /// With the commands that would help. `go_on` is the one that gives the run a larger budget.
    pub fn text(&self, folder: &RunFolder, go_on: &str) -> String {
        match self {
            Warning::LacksLog => {
                "This run was copied while it played, without run.sqlite-wal, so its latest games are \
                missing. Copy both files to have them all."
                    .into()
            }
            Warning::Noted(text) | Warning::Engine(text) => text.clone(),
            Warning::Events { kind, count, last } => {
                let what = match kind {
                    EventKind::Engine => "engine faults",
                    EventKind::Watchdog => "threads that hung or crashed, whose games were played again",
                    EventKind::Cluster => "cluster faults",
                    _ => {
                        let times = count_of(*count, "time");
                        return format!("The audit made the rule for adjudication stricter {times}. The last: {last}");
                    }
                };
                format!("{what}: {count}. The last: {last}")
            }
            Warning::Misfits { results, has_upset } => {
                let meaning = match has_upset {
                    true => "strength here depends on the opponent, and the margins are too narrow",
                    false => "the order holds, but the gaps do not add up as Elo assumes",
                };
                let named = results[..results.len().min(MOST_NAMED_MISFITS)].join("; ");
                format!(
                    "The ratings do not explain {}, so {meaning}: {named}.",
                    count_of(results.len() as u64, "result")
                )
            }
            Warning::CurveFell { opponent, generation, from, to } => format!(
                "The curve against {opponent} has fallen, from {from} for champion {generation} to {to}. The champion may \
                 draw more often now, or be weak against that style."
            ),
            Warning::Plateau { checks, elo } => format!(
                "The weights have stopped gaining: the last {checks} tests of new weights gained under {elo} Elo in all. New criteria \
                 would use the time better: `{}`.",
                folder.command("discover --for 8h --weights")
            ),
            Warning::ManyDraws { percent, are_short } => {
                let longer = if *are_short { "more `--plies` or " } else { "" };
                format!("{percent}% of the games were drawn, so each tells little. Try {longer}another `--layout`.")
            }
            Warning::AtLimit { name, value } => format!(
                "The champion has {name} at {}, which is the end of its range. Widen the range if you can, and tune again.",
                short_number(*value)
            ),
            Warning::BudgetEndedTest => {
                format!("The budget ran out before a verdict. Go on with `{go_on}`.")
            }
            Warning::TestUndecided => {
                "The test reached its most pairs undecided. Allow more with `--set test.max_pairs=N`, or ask about a larger gain with `--elo1`.".into()
            }
            Warning::ShortMatch { pairs } => {
                format!("The match has only {}. Play more with `{go_on}`.", count_of(*pairs, "pair"))
            }
            Warning::NothingAdopted => {
                format!("Nothing was adopted, as no new player proved stronger than the start. Try a larger budget: `{go_on}`.")
            }
            Warning::ShortMeasurement => {
                format!(
                    "The champion's measurement has few pairs. Add more with `{} --pairs 500`.",
                    folder.command("measure")
                )
            }
            Warning::NoTransfer(conditions) => {
                format!("The gain is not proven {}. If that matters, tune there too.", conditions.join(", nor "))
            }
        }
    }
}
