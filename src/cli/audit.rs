//! Plays adjudicated games on to their natural end, to see how often the verdicts hold.

use super::Printer;
use super::flags::{all_cores, parse_threads};
use crate::arena::{Arena, EndingRules, GameRecord, Job, Stream, stream};
use crate::games::{Ending, Outcome};
use crate::stats::wilson_interval;
use crate::store::{GameFilter, RunFolder};
use crate::text::{columns, row};
use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum, value_parser};
use rand::RngExt;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

pub const PLAY_ON_PLIES: u32 = 1000;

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

pub struct Sequel {
    pub record: GameRecord,
    /// None if the game reached no natural end.
    pub outcome: Option<Outcome>,
}

pub fn play_on(arena: &mut Arena, job: &Job, game: usize, played: &GameRecord, plies: u32) -> Result<Sequel> {
    let record = arena
        .play_on(job, game, &played.moves, &job.matchup.ending.for_playing_on(played.moves.len(), plies))
        .map_err(|fault| anyhow!("cannot play the game on: {fault}"))?;
    Ok(Sequel {
        outcome: (!record.ending.is_adjudication() && !record.ending.is_forfeit()).then_some(record.outcome),
        record,
    })
}

#[derive(Serialize)]
struct RuleAudit {
    rule: Ending,
    games: u64,
    sampled: u64,
    held: u64,
    overturned: u64,
    /// A win that reached no end is neither held nor overturned. A draw that reached none has held.
    unfinished: u64,
    held_rate: Option<f64>,
    held_low: f64,
    held_high: f64,
    plies_saved: f64,
}

type Sampled = (Job, usize, GameRecord);

impl Audit {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let (store, snapshot) = RunFolder::existing(&self.run)?.read()?;
        let mut rng = stream(self.seed.unwrap_or(snapshot.header.setup.settings.seed), 0, 0, Stream::Shuffle);
        let rules = Ending::value_variants().iter().copied().filter(|ending| ending.is_adjudication()).collect();
        let filter = GameFilter { endings: Some(rules), ..GameFilter::default() };
        // For each rule, its games so far and a reservoir sample of them.
        let mut samples: BTreeMap<Ending, (u64, Vec<Sampled>)> = BTreeMap::new();
        store.each_pair(&snapshot, 1, &filter, |pair| {
            for (game, record) in pair.result.games.into_iter().enumerate().filter(|(_, record)| filter.admits(record))
            {
                let (seen, sample) = samples.entry(record.ending).or_default();
                *seen += 1;
                if sample.len() < self.games as usize {
                    sample.push((pair.job.clone(), game, record));
                } else if let Some(place) = sample.get_mut(rng.random_range(0..*seen) as usize) {
                    *place = (pair.job.clone(), game, record);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or_else(all_cores)).build()?;
        let audits =
            samples.iter().map(|(&rule, (games, sample))| threads.install(|| self.audit(rule, *games, sample)));
        let audits: Vec<RuleAudit> = audits.collect::<Result<_>>()?;
        let cells = |audit: &RuleAudit| {
            let rate = audit.held_rate.map_or("unknown".into(), |rate| {
                format!("{:.1}% ({:.1} to {:.1})", 100.0 * rate, 100.0 * audit.held_low, 100.0 * audit.held_high)
            });
            row![
                audit.rule.name(),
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
            serde_json::json!({"rules": audits}),
        )
    }

    fn audit(&self, rule: Ending, games: u64, sample: &[Sampled]) -> Result<RuleAudit> {
        let played = sample.par_iter().map_init(Arena::default, |arena, (job, game, record)| {
            let sequel = play_on(arena, job, *game, record, self.plies)?;
            let held = sequel
                .outcome
                .map(|outcome| outcome == record.outcome)
                .or((record.outcome == Outcome::Draw).then_some(true));
            Ok((held, sequel.record.moves.len()))
        });
        let played: Vec<(Option<bool>, usize)> = played.collect::<Result<_>>()?;
        let [held, overturned, unfinished] =
            [Some(true), Some(false), None].map(|case| played.iter().filter(|game| game.0 == case).count() as u64);
        let (held_low, held_high) = wilson_interval(held, held + overturned);
        Ok(RuleAudit {
            rule,
            games,
            sampled: played.len() as u64,
            held,
            overturned,
            unfinished,
            held_rate: (held + overturned > 0).then(|| held as f64 / (held + overturned) as f64),
            held_low,
            held_high,
            plies_saved: played.iter().map(|game| game.1).sum::<usize>() as f64 / played.len() as f64,
        })
    }
}
