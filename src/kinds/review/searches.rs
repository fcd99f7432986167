//! What a review searches: first every position, and then the lines that follow each mistake and its better move.
//!
//! A move's score is that of the position after it. The reviewer's own choice is scored by the same
//! search one ply on, so neither gains from whose turn the search ends on.

use super::subject::Subject;
use crate::arena::{Analysis, Appraisal, Ask, Opening, Query};
use crate::config::Setup;
use crate::games::Move;
use crate::plan::{Context, Phase, Program};
use crate::run::LocalWork;
use crate::store::{ScoredBatch, Snapshot, Store};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// Few, so that the threads finish even one game together.
const POSITIONS_A_BATCH: usize = 2;
/// How far a mistake and its better move are played on: four turns of each side.
const LINE_PLIES: usize = 8;
/// What a move must take off its side's expected score to get each mark.
const MARKS: [(f64, Mark); 2] = [(0.1, Mark::Mistake), (0.2, Mark::Blunder)];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Mistake,
    Blunder,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passes {}

impl Program for Passes {
    fn new(_setup: &Setup) -> Passes {
        Passes {}
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        if let Some(closed) = closed {
            return (closed.epoch == 0).then(|| Phase::scoring(context.setup, "the lines after the mistakes"));
        }
        let mut phase = Phase::scoring(context.setup, "every position");
        let batches = Subject::of(context.setup).ok().map(|subject| position_batches(&subject).len() as u64);
        phase.allowance.pairs = batches;
        Some(phase)
    }

    fn waits_for_budget(&self) -> bool {
        true
    }
}

/// A query's label is the index of its game.
fn position_batches(subject: &Subject) -> Vec<Vec<Query>> {
    let mut batches = Vec::new();
    for (label, (_, game)) in (0..).zip(&subject.games) {
        let mut queries = Vec::new();
        for ply in 0..=game.moves.len() {
            let played = game.moves.get(ply).copied();
            let searches = if played.is_some() { 2 } else { 1 };
            queries.push(Query { ply, then: None, ask: Ask::Line { searches, unless: played }, label });
        }
        batches.extend(queries.chunks(POSITIONS_A_BATCH).map(<[Query]>::to_vec));
    }
    batches
}

/// How a move compares with the reviewer's. Scores are in points, for the side that moved.
pub struct Comparison {
    pub best: Move,
    pub score: f64,
    pub best_score: f64,
    /// In the expected score, from 0 to 1.
    pub loss: f64,
    pub mark: Option<Mark>,
}

pub struct Searches {
    pub subject: Subject,
    /// By the game's index, the plies before the position, and the move that follows them, if one does.
    found: HashMap<(usize, usize, Option<Move>), Vec<Appraisal>>,
    /// The epoch of the present pass, and its batches.
    pass: Option<(u64, Vec<Vec<Query>>)>,
    latest_game: u32,
}

impl Searches {
    pub fn open(store: &Store, snapshot: &Snapshot) -> Result<Searches> {
        let subject = Subject::of(&snapshot.header.setup)?;
        let mut searches = Searches { subject, found: HashMap::new(), pass: None, latest_game: 0 };
        for batch in store.scored(snapshot.plan.batches)? {
            searches.take_scored(&batch);
        }
        Ok(searches)
    }

    /// For the move after so many plies. A run's opening plies were not chosen by its players, and get no marks.
    pub fn compare(&self, game: usize, ply: usize) -> Option<Comparison> {
        let transcript = &self.subject.games[game].1;
        let before = self.found.get(&(game, ply, None))?;
        let after = self.found.get(&(game, ply + 1, None))?.first()?;
        let after_best = before.get(1).unwrap_or(after);
        let expected = |points: f64| 1.0 / (1.0 + libm::exp(points / transcript.game.info().points_per_logit));
        let loss = (expected(after_best.points) - expected(after.points)).max(0.0);
        let mark = MARKS.iter().rfind(|(least, _)| loss >= *least && ply >= transcript.opening_plies);
        Some(Comparison {
            best: before.first()?.best.unwrap_or(transcript.moves[ply]),
            score: 0.0 - after.points,
            best_score: 0.0 - after_best.points,
            loss,
            mark: mark.map(|&(_, mark)| mark),
        })
    }

    /// A mistake or its better move, and how the reviewer would go on for both sides.
    pub fn line(&self, game: usize, ply: usize, first: Move) -> Option<Vec<Move>> {
        let sequel = self.found.get(&(game, ply, Some(first)))?;
        Some([first].into_iter().chain(sequel.iter().map_while(|found| found.best)).collect())
    }

    fn line_batches(&self) -> Vec<Vec<Query>> {
        let ask = Ask::Line { searches: LINE_PLIES - 1, unless: None };
        let mut batches = Vec::new();
        for (game, (_, transcript)) in self.subject.games.iter().enumerate() {
            for (ply, &played) in transcript.moves.iter().enumerate() {
                if let Some(Comparison { best, mark: Some(_), .. }) = self.compare(game, ply) {
                    batches.extend(
                        [played, best].map(|first| vec![Query { ply, then: Some(first), ask, label: game as u32 }]),
                    );
                }
            }
        }
        batches
    }
}

impl LocalWork for Searches {
    fn take_scored(&mut self, batch: &ScoredBatch) {
        for (query, analysis) in &batch.answers {
            if let Analysis::Line(line) = analysis {
                self.found.insert((query.label as usize, query.ply, query.then), line.clone());
                self.latest_game = query.label;
            }
        }
    }

    fn batch(&mut self, phase: &Phase, number: u64) -> Option<(Opening, Vec<Query>)> {
        if self.pass.as_ref().is_none_or(|(epoch, _)| *epoch != phase.epoch) {
            let batches = if phase.epoch == 0 { position_batches(&self.subject) } else { self.line_batches() };
            self.pass = Some((phase.epoch, batches));
        }
        let queries = self.pass.as_ref()?.1.get(number as usize)?.clone();
        let game = &self.subject.games[queries[0].label as usize].1;
        Some((Opening { start: game.start.as_str().into(), moves: game.moves.clone() }, queries))
    }

    fn status(&self) -> Option<String> {
        Some(format!("game {} of {}", self.latest_game + 1, self.subject.games.len()))
    }
}
