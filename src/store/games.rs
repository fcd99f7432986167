//! Reading games back, one pair at a time.

use super::codec::unpack;
use super::format::game::{ending_code, outcome_code, read_game};
use super::read::{count, unreadable};
use super::{Snapshot, Store};
use crate::arena::{GameRecord, Job, Matchup, Opening, PairResult};
use crate::error::{bad, require};
use crate::games::{Ending, Outcome};
use crate::plan::{Phase, Role};
use anyhow::Result;
use rusqlite::{Connection, Row};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

/// In pairs.
const LONGEST_STRETCH: u64 = 512;

pub struct StoredPair {
    pub id: u64,
    pub role: Role,
    pub job: Job,
    pub result: PairResult,
}

impl StoredPair {
    /// The run's number for game 0 or 1 of this pair.
    pub fn game_id(&self, game: usize) -> u64 {
        2 * self.id - 1 + game as u64
    }
}

/// None lets any value through.
#[derive(Default)]
pub struct GameFilter {
    pub epoch: Option<u64>,
    pub role: Option<Role>,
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
        format!("{} AND ({} OR {})", any_of("p.epoch", self.epoch.map(|epoch| vec![epoch])), game("a"), game("b"))
    }
}

/// What a pair needs of its phase.
type PhaseFacts = (Role, Arc<Matchup>);

fn read_pair(row: &Row, (role, matchup): PhaseFacts) -> rusqlite::Result<StoredPair> {
    let moves = |column: usize| -> rusqlite::Result<_> {
        Ok(unpack(row.get_ref(column)?.as_bytes()?, matchup.game.info().move_bits))
    };
    let game = |first: usize| -> rusqlite::Result<GameRecord> {
        let details = row.get_ref(first + 3)?.as_bytes()?;
        read_game(row.get(first)?, row.get(first + 1)?, moves(first + 2)?, details)
            .map_err(|error| unreadable(first, error))
    };
    let job = Job {
        queries: Vec::new(),
        epoch: count(row, 1)?,
        number: count(row, 2)?,
        matchup: Arc::clone(&matchup),
        opening: Opening { start: row.get(3)?, moves: moves(4)? },
        probe: row.get_ref(5)?.as_bytes()?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        oversight: Default::default(),
    };
    let result = PairResult { games: [game(6)?, game(10)?], effort: Default::default() };
    Ok(StoredPair { id: count(row, 0)?, role, job, result })
}

impl Store {
    /// Visits in order the snapshot's pairs from `first` on that hold a game that the filter admits. They
    /// are read in stretches, and the store is left alone while each is visited, however long that takes.
    pub fn each_pair(
        &self,
        snapshot: &Snapshot,
        mut first: u64,
        filter: &GameFilter,
        mut visit: impl FnMut(StoredPair) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut length = 1;
        while first <= snapshot.plan.all_pairs {
            let end = (first + length).min(snapshot.plan.all_pairs + 1);
            let pairs = self.attempt(|connection| self.read_pairs(connection, snapshot, first..end, filter))?;
            for pair in pairs.into_iter().filter(|pair| filter.role.is_none_or(|role| role == pair.role)) {
                if visit(pair)?.is_break() {
                    return Ok(());
                }
            }
            first = end;
            length = LONGEST_STRETCH.min(8 * length);
        }
        Ok(())
    }

    fn read_pairs(
        &self,
        connection: &Connection,
        snapshot: &Snapshot,
        ids: Range<u64>,
        filter: &GameFilter,
    ) -> rusqlite::Result<Vec<StoredPair>> {
        let sql = format!(
            "SELECT p.id, p.epoch, p.number, s.position, p.opening, p.probe,
                    a.outcome, a.ending, a.moves, a.details, b.outcome, b.ending, b.moves, b.details
             FROM pairs p CROSS JOIN games a ON a.id = 2 * p.id - 1 CROSS JOIN games b ON b.id = 2 * p.id
             CROSS JOIN starts s ON s.id = p.start WHERE p.id >= {} AND p.id < {} AND {} ORDER BY p.id",
            ids.start,
            ids.end,
            filter.sql()
        );
        let mut phases: HashMap<u64, PhaseFacts> = HashMap::new();
        let mut statement = connection.prepare(&sql)?;
        let pairs = statement.query_map([], |row| {
            let epoch = count(row, 1)?;
            let facts = match phases.entry(epoch) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(self.phase_facts(connection, snapshot, epoch)?),
            };
            read_pair(row, facts.clone())
        })?;
        pairs.collect()
    }

    fn phase_facts(&self, connection: &Connection, snapshot: &Snapshot, epoch: u64) -> rusqlite::Result<PhaseFacts> {
        let facts = |phase: &Phase| (phase.role, Arc::clone(&phase.matchup));
        let mut found = snapshot.phases.iter().find(|phase| phase.epoch == epoch).map(facts);
        if found.is_none() {
            self.visit_phases(connection, &format!("epoch = {epoch}"), |phase| found = Some(facts(&phase)))?;
        }
        found.ok_or(rusqlite::Error::IntegralValueOutOfRange(1, epoch as i64))
    }

    /// The pair that holds a game, and which of its two that is.
    pub fn game(&self, snapshot: &Snapshot, id: u64) -> Result<(StoredPair, usize)> {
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
