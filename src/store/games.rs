//! Reading games back, one pair at a time.

use super::codec::unpack;
use super::format::game::{ending_code, outcome_code, read_game};
use super::read::{count, unreadable};
use super::{Snapshot, Store};
use crate::arena::{GameRecord, Job, Opening, PairResult};
use crate::error::{bad, require};
use crate::games::{Ending, Outcome};
use crate::plan::Phase;
use anyhow::Result;
use rusqlite::Row;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

pub struct StoredPair<'a> {
    pub id: u64,
    pub phase: &'a Phase,
    pub job: Job,
    pub result: PairResult,
}

impl StoredPair<'_> {
    /// The run's number for game 0 or 1 of this pair.
    pub fn game_id(&self, game: usize) -> u64 {
        2 * self.id - 1 + game as u64
    }
}

/// None lets any value through.
#[derive(Default)]
pub struct GameFilter {
    pub epochs: Option<Vec<u64>>,
    pub outcome: Option<Outcome>,
    pub endings: Option<Vec<Ending>>,
    /// Only audited games whose verdict did not hold.
    pub overturned: bool,
}

impl GameFilter {
    pub fn admits(&self, game: &GameRecord) -> bool {
        self.outcome.is_none_or(|outcome| outcome == game.outcome)
            && self.endings.as_ref().is_none_or(|endings| endings.contains(&game.ending))
            && (!self.overturned || game.is_overturned())
    }

    /// Only numbers go into the text.
    fn sql(&self) -> String {
        let any_of = |column: &str, values: Option<Vec<u64>>| match values {
            Some(values) => {
                format!("{column} IN ({})", values.iter().map(u64::to_string).collect::<Vec<_>>().join(","))
            }
            None => "1".into(),
        };
        let game = |table: &str| {
            let outcome =
                any_of(&format!("{table}.outcome"), self.outcome.map(|outcome| vec![outcome_code(outcome).into()]));
            let endings =
                self.endings.as_ref().map(|endings| endings.iter().map(|&ending| ending_code(ending).into()).collect());
            format!("({outcome} AND {})", any_of(&format!("{table}.ending"), endings))
        };
        format!("{} AND ({} OR {})", any_of("p.epoch", self.epochs.clone()), game("a"), game("b"))
    }
}

fn read_pair<'a>(row: &Row, phases: &HashMap<u64, &'a Phase>) -> rusqlite::Result<StoredPair<'a>> {
    let unknown = |column: usize| rusqlite::Error::IntegralValueOutOfRange(column, row.get(column).unwrap_or(-1));
    let phase = *phases.get(&count(row, 1)?).ok_or_else(|| unknown(1))?;
    let moves = |column: usize| -> rusqlite::Result<_> {
        Ok(unpack(row.get_ref(column)?.as_bytes()?, phase.matchup.game.info().move_bits))
    };
    let game = |first: usize| -> rusqlite::Result<GameRecord> {
        let details = row.get_ref(first + 3)?.as_bytes()?;
        read_game(row.get(first)?, row.get(first + 1)?, moves(first + 2)?, details)
            .map_err(|error| unreadable(first, error))
    };
    let job = Job {
        epoch: phase.epoch,
        number: count(row, 2)?,
        matchup: phase.matchup.clone(),
        opening: Opening { start: row.get(3)?, moves: moves(4)? },
        probe: row.get_ref(5)?.as_bytes()?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        oversight: Default::default(),
    };
    Ok(StoredPair {
        id: count(row, 0)?,
        phase,
        job,
        result: PairResult { games: [game(6)?, game(10)?], effort: Default::default() },
    })
}

impl Store {
    /// Visits in order the pairs from `first` on that hold a game that the filter admits.
    pub fn each_pair<'a>(
        &self,
        snapshot: &'a Snapshot,
        first: u64,
        filter: &GameFilter,
        mut visit: impl FnMut(StoredPair<'a>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let phases = snapshot.phases.iter().map(|phase| (phase.epoch, phase)).collect();
        let sql = format!(
            "SELECT p.id, p.epoch, p.number, s.position, p.opening, p.probe,
                    a.outcome, a.ending, a.moves, a.details, b.outcome, b.ending, b.moves, b.details
             FROM pairs p CROSS JOIN games a ON a.id = 2 * p.id - 1 CROSS JOIN games b ON b.id = 2 * p.id
             CROSS JOIN starts s ON s.id = p.start WHERE p.id >= {first} AND {} ORDER BY p.id",
            filter.sql()
        );
        self.attempt(|connection| {
            for pair in connection.prepare(&sql)?.query_map([], |row| read_pair(row, &phases))? {
                match visit(pair?) {
                    Ok(ControlFlow::Continue(())) => {}
                    stop => return Ok(stop.map(drop)),
                }
            }
            Ok(Ok(()))
        })?
    }

    /// The pair that holds a game, and which of its two that is.
    pub fn game<'a>(&self, snapshot: &'a Snapshot, id: u64) -> Result<(StoredPair<'a>, usize)> {
        let games = 2 * snapshot.plan.all_pairs;
        if !(1..=games).contains(&id) {
            return Err(bad!("there is no game {id}; the run has {games} games, numbered from 1"));
        }
        let mut found = None;
        self.each_pair(snapshot, id.div_ceil(2), &GameFilter::default(), |pair| {
            found = Some(pair).filter(|pair| pair.id == id.div_ceil(2));
            Ok(ControlFlow::Break(()))
        })?;
        require!(
            found.is_some() || snapshot.training.points.is_empty(),
            "game {id} was played for training, and only the last round's games are kept; `games --phase training` lists those"
        );
        Ok((found.ok_or_else(|| self.damaged(format!("game {id} is missing")))?, usize::from(id.is_multiple_of(2))))
    }

    /// The keys of the openings that a phase has played.
    pub fn opening_keys(&self, phase: &Phase) -> Result<HashSet<u64>> {
        if phase.pairs() == 0 {
            return Ok(HashSet::new());
        }
        let first = phase.tally.first_pair;
        let epoch = phase.epoch;
        self.rows(
            &format!("SELECT opening_key FROM pairs WHERE id >= {first} AND epoch = {epoch} AND opening_key NOT NULL"),
            |row| count(row, 0),
        )
    }
}
