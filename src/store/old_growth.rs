//! Reads `growth.sqlite`, in which an earlier release kept a growing book, into a store of the present format.

use super::{Changes, Header, RunState, ScoredBatch, Status, Store};
use crate::arena::{Analysis, Ask, Candidate, Job, Opening, Query};
use crate::config::{Budget, Layers, Setup, Span};
use crate::error::{bad, require};
use crate::eval::Network;
use crate::games::GameKind;
use crate::kinds::{MOST_POSITIONS, RunKind};
use crate::plan::{Decision, Plan};
use crate::player::Player;
use crate::text::program;
use anyhow::{Context, Result};
use rusqlite::{Connection, OpenFlags};
use serde::Deserialize;
use std::path::Path;

pub(super) const FILE: &str = "growth.sqlite";

#[derive(Deserialize)]
struct Order {
    game: GameKind,
    start: String,
    player: Player,
    nodes: u64,
    seed: u64,
    created: String,
}

#[derive(Deserialize)]
struct Spending {
    time: Span,
    max_positions: u64,
    seconds: f64,
}

/// Without a path the new store lives in memory.
pub(super) fn convert(old: &Path, new: Option<&Path>) -> Result<Store> {
    let (header, plan, state, changes) = read(old).map_err(|cause| bad!("{} is damaged: {cause:#}", old.display()))?;
    let mut store = Store::create(new, &header, &Plan::new(&header.setup), &state)?;
    store.commit(&changes, &plan, &state)?;
    Ok(store)
}

fn header_of(order: Order, spending: &Spending) -> Result<Header> {
    let fits = order.player.as_built_in().is_some_and(|own| order.game.fits(&own.evaluation));
    require!(fits, "its player is not one for {}", order.game);
    let mut layers = Layers::default();
    layers.flag("game", order.game.to_string());
    layers.flag("limit.nodes", order.nodes as i64);
    let mut settings = layers.resolve(RunKind::Book)?;
    settings.seed = order.seed;
    settings.weights = order.player.name.clone();
    settings.book.start = order.start;
    let is_counted = spending.time.0.is_zero() || spending.max_positions < MOST_POSITIONS;
    let max_positions = if is_counted { spending.max_positions } else { 0 };
    settings.budget = Budget { time: spending.time, max_positions, ..Budget::default() };
    let setup = Setup { players: vec![order.player], ..Setup::new(RunKind::Book, settings) };
    Ok(Header {
        id: Header::new_id(),
        created: order.created,
        version: String::new(),
        command: format!("{} book grow", program()),
        setup,
    })
}

fn read(path: &Path) -> Result<(Header, Plan, RunState, Changes)> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let (order, spending, network): (String, String, Option<Vec<u8>>) =
        connection.query_row("SELECT * FROM growth", [], |row| row.try_into())?;
    // The order names its network by id, and can be read only while that is held.
    let _held = network.map(|file| Network::from_file(&file)).transpose().map_err(anyhow::Error::msg)?;
    let spending: Spending = serde_json::from_str(&spending)?;
    let header = header_of(serde_json::from_str(&order)?, &spending)?;
    let setup = &header.setup;

    // The last budget may be smaller than what was searched, so it holds only from the end on.
    let mut plan = Plan::new(setup);
    plan.meter.budget = Budget::default();
    let mut changes = Changes::default();
    let mut last_round = None;
    let mut query = connection.prepare("SELECT * FROM searches ORDER BY rowid")?;
    for row in query.query_map([], |row| <(i64, u32, String, String)>::try_from(row))? {
        let (round, ply, position, candidates) = row?;
        if last_round.replace(round).is_some_and(|last| last != round) {
            plan.end_phase(setup);
        }
        let job = plan.job(
            setup,
            plan.open.as_ref().map_or(0, |phase| phase.jobs()),
            Opening { start: position.into(), moves: Vec::new() },
        );
        let asked = Query { ply: 0, then: None, ask: Ask::Candidates { wants_all: ply == 0 }, label: ply };
        let job = Job { queries: vec![asked], ..job.context("it has too many searches")? };
        let candidates: Vec<Candidate> = serde_json::from_str(&candidates)?;
        changes.scored.push(ScoredBatch::new(&job, vec![Analysis::Candidates(candidates)]));
        plan.accept_scored(setup, &job);
    }
    plan.decide(setup, Decision::Budget(setup.settings.budget));
    if plan.meter.is_timed() {
        let clock = Decision::Clock(spending.seconds);
        plan.decide(setup, clock);
        changes.decisions.push((plan.own_pairs, clock));
    }
    changes.outputs.extend(plan.outbox.drain(..).map(|output| (0, output)));
    let status = if plan.phase().is_none() { Status::Finished } else { Status::Interrupted };
    Ok((header, plan, RunState { status, seconds: spending.seconds, ..RunState::default() }, changes))
}
