//! Plays adjudicated games on to their natural end, to see how often the verdicts hold.

use crate::arena::{Arena, GameRecord, Job, Stream, play_on, stream};
use crate::games::{Ending, Outcome};
use crate::lab::Reservoir;
use crate::stats::wilson_interval;
use crate::store::{GameFilter, RunFolder};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

pub struct AuditRequest {
    /// The sample's size for each rule.
    pub games: u32,
    /// A game whose rule has no full length is given up after this many more.
    pub plies: u32,
    /// None takes the run's.
    pub seed: Option<u64>,
    pub threads: usize,
}

#[derive(Serialize)]
pub struct RuleAudit {
    pub rule: Ending,
    pub games: u64,
    pub sampled: u64,
    pub held: u64,
    pub overturned: u64,
    /// A win that reached no end is neither held nor overturned. A draw that reached none has held.
    pub unfinished: u64,
    pub held_rate: Option<f64>,
    pub held_low: f64,
    pub held_high: f64,
    pub plies_saved: f64,
}

type Sampled = (Job, usize, GameRecord);

pub fn audit(folder: &RunFolder, request: &AuditRequest) -> Result<Vec<RuleAudit>> {
    let (store, snapshot) = folder.read_games()?;
    let mut rng = stream(request.seed.unwrap_or(snapshot.header.setup.settings.seed), 0, 0, Stream::Shuffle);
    let rules = Ending::ALL.iter().copied().filter(|ending| ending.is_adjudication()).collect();
    let filter = GameFilter { endings: Some(rules), ..GameFilter::default() };
    let mut samples: BTreeMap<Ending, Reservoir<Sampled>> = BTreeMap::new();
    store.each_pair(&snapshot, 1, &filter, |pair| {
        for (game, record) in pair.result.games.into_iter().enumerate().filter(|(_, record)| filter.admits(record)) {
            let sample = samples.entry(record.ending).or_insert_with(|| Reservoir::new(request.games as usize));
            sample.offer((pair.job.clone(), game, record), &mut rng);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let threads = rayon::ThreadPoolBuilder::new().num_threads(request.threads).build()?;
    samples
        .iter()
        .map(|(&rule, sample)| threads.install(|| audit_rule(rule, sample.seen, &sample.kept, request.plies)))
        .collect()
}

fn audit_rule(rule: Ending, games: u64, sample: &[Sampled], plies: u32) -> Result<RuleAudit> {
    let played = sample.par_iter().map_init(Arena::default, |arena, (job, game, record)| {
        let sequel = play_on(arena, job, *game, record, plies)?;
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
