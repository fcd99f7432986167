//! Fitting an external engine's options to a teacher's scores: who teaches, and the regression that ends each round.
//! `plan::teaching` sizes the rounds, and `arena::families` scores the positions.
//!
//! A pair of games tells about one bit, and a score far more.
//!
//! 1. The teacher plays games with some random moves, half of them against the engine, and takes families from them.
//! 2. The engine scores each position, by `eval` if it has that, and otherwise by `go depth 1`. It does so again with each
//!    option moved by a step. The differences are that option's term.
//! 3. The teacher's score is regressed on the engine's and on those terms. The engine's own factor gives the scale.
//! 4. The next round starts from the new values.
//!
//! The test that follows looks for a large gain, so that it ends in few pairs. That leaves its rate of false passes as it was.

mod fitter;
mod regression;

use crate::config::{Method, Settings, Setup};
use crate::error::require;
use crate::lab::checked_player;
use crate::player::{Limit, PRESET_PREFIX, Player};
use crate::run::LocalWork;
use crate::store::{Snapshot, Store};
use anyhow::{Context, Result};
use fitter::Fitter;
use serde_json::{Value, json};

/// Of a teacher's searches, unless it has a limit of its own.
const BUILT_IN_TEACHER_DEPTH: u32 = 2;
const EXTERNAL_TEACHER_DEPTH: u32 = 5;

/// The one that the settings name, or for an external engine the game's strongest.
pub fn teacher_for(setup: &Setup, start: &Player) -> Result<Option<Player>> {
    let Settings { game, tune, .. } = &setup.settings;
    let is_external = start.as_external().is_some();
    let name = match (tune.teacher.as_str(), game.catalogue().strongest()) {
        ("none", _) => return Ok(None),
        ("", Some(strongest)) if is_external && tune.method == Method::Spsa => &format!("{PRESET_PREFIX}{strongest}"),
        ("", _) => return Ok(None),
        (given, _) => given,
    };
    require!(
        is_external,
        "a teacher is for the options of an external engine, and {} is built in; use `discover`",
        start.name
    );
    let (mut teacher, _) = checked_player(setup, name).context("the teacher")?;
    require!(
        !teacher.limit.is_some_and(|limit| limit.tc.is_set()),
        "the teacher {name} has a clock; give it a depth or nodes"
    );
    let depth = if teacher.as_built_in().is_some() { BUILT_IN_TEACHER_DEPTH } else { EXTERNAL_TEACHER_DEPTH };
    teacher.limit.get_or_insert(Limit::to_depth(depth));
    Ok(Some(teacher))
}

pub fn local_work(setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
    if setup.teacher.is_none() {
        return Ok(Vec::new());
    }
    Ok(vec![Box::new(Fitter::open(setup, store, snapshot)?)])
}

/// Null if the run has no teacher.
pub fn json(snapshot: &Snapshot) -> Value {
    match &snapshot.header.setup.teacher {
        Some(teacher) => json!({"player": teacher.name, "scores_asked": snapshot.plan.scores_asked}),
        None => Value::Null,
    }
}
