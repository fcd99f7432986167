//! Who plays: a player as plain data, and the movers that make its moves.

pub mod abalassembly;
mod built_in;
mod clock;
pub mod criteria;
mod files;
mod heartbeat;
mod id;
mod limit;
mod network_file;
mod parse;
pub mod uci;
mod weights_file;
mod whole;

pub use built_in::{SearchMover, SearchSlot};
pub use clock::{Clocks, TimeControl};
pub use heartbeat::Heartbeat;
pub use id::{PlayerId, SearchId};
pub use limit::Limit;
pub use parse::{PRESET_PREFIX, Roster, RunPlayer, run_named};
pub use pentalab_engine::player::{BuiltIn, is_setting};
pub use pentalab_engine::repertoire::Repertoire;
pub use weights_file::RETIRED_SETTINGS;

use crate::eval::{Evaluation, Network};
use crate::eval::{MAX_WEIGHT, Score};
use crate::games::{Ending, History, Move, Side};
use crate::search::{Knob, Knobs};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// Replaces the run's limit for this player.
    pub limit: Option<Limit>,
    pub engine: Engine,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    BuiltIn(BuiltIn),
    External(External),
}

/// A program that speaks UCI.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct External {
    pub command: String,
    pub args: Vec<String>,
    /// Its working folder. Empty for the lab's own.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dir: String,
    /// It takes options that it does not list, so their names cannot be checked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unlisted: bool,
    pub options: Options,
    /// What it calls itself, once it has been started.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub own_name: String,
}

/// An engine's options, in the order given.
pub type Options = indexmap::IndexMap<String, String>;

impl Player {
    pub fn built_in(name: &str, evaluation: Evaluation) -> Player {
        let engine = BuiltIn { evaluation, search: None, knobs: Knobs::default(), book: None };
        Player { name: name.into(), limit: None, engine: Engine::BuiltIn(engine) }
    }

    pub fn named(&self, name: impl Into<String>) -> Player {
        Player { name: name.into(), ..self.clone() }
    }

    /// A hash of all that decides its moves: its evaluation or engine, its search, and its limit,
    /// which is `limit` unless it has its own. Its name is no part of it.
    pub fn id(&self, limit: Limit) -> PlayerId {
        self.id_under(&SearchId::present(), limit)
    }

    /// The id that it had in games that an earlier search may have played.
    pub fn id_under(&self, search: &SearchId, limit: Limit) -> PlayerId {
        PlayerId::of(&self.engine, self.limit.unwrap_or(limit), search)
    }

    /// The same player, with a number added to its name if a different one has that name.
    pub fn apart_from(&self, others: &[Player]) -> Player {
        let is_taken = |name: &String| {
            others.iter().any(|other| other.name == *name && (&other.engine, other.limit) != (&self.engine, self.limit))
        };
        let numbered = (2..).map(|number| format!("{} ({number})", self.name));
        self.named(std::iter::once(self.name.clone()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default())
    }

    pub fn as_built_in(&self) -> Option<&BuiltIn> {
        if let Engine::BuiltIn(built_in) = &self.engine { Some(built_in) } else { None }
    }

    pub fn network(&self) -> Option<&Arc<Network>> {
        self.as_built_in()?.evaluation.network()
    }

    pub fn as_external(&self) -> Option<&External> {
        if let Engine::External(external) = &self.engine { Some(external) } else { None }
    }

    /// A weight, a number of the search, or an engine's numeric option.
    pub fn value(&self, name: &str) -> Option<f64> {
        match &self.engine {
            Engine::BuiltIn(own) => {
                own.evaluation.weights().get(name).or(own.knobs.get(name).map(|value| value as f64))
            }
            Engine::External(own) => own.options.get(name)?.parse().ok(),
        }
    }

    pub fn set_value(&mut self, name: &str, value: f64) {
        match &mut self.engine {
            Engine::BuiltIn(own) => {
                if let Some(weight) = own.evaluation.weights_mut().get_mut(name) {
                    *weight = value.clamp(-MAX_WEIGHT, MAX_WEIGHT);
                } else if let Some(knob) = Knob::find(name) {
                    own.knobs.set(knob, value.round() as i64);
                }
            }
            Engine::External(own) => {
                own.options.insert(name.into(), (value as f32 + 0.0).to_string());
            }
        }
    }

    /// Every weight or numeric option, and whatever else is named in `tuned`.
    pub fn values<'a>(&self, tuned: impl IntoIterator<Item = &'a str>) -> Vec<(String, f64)> {
        let mut names: Vec<&str> = self.as_built_in().iter().flat_map(|own| own.evaluation.weights().names()).collect();
        let options = self.as_external().into_iter().flat_map(|own| own.options.keys().map(String::as_str));
        for name in tuned.into_iter().map(|name| name as &str).chain(options) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.into_iter().filter_map(|name| Some((name.to_owned(), self.value(name)?))).collect()
    }
}

/// Why a mover gave no move.
#[derive(Debug)]
pub enum Fault {
    Cancelled,
    /// The engine misbehaved in a game.
    Forfeit(Ending, String),
    /// The game could not be played at all.
    Broken(String),
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Fault::Cancelled => f.write_str("cancelled"),
            Fault::Forfeit(_, cause) | Fault::Broken(cause) => f.write_str(cause),
        }
    }
}

pub struct Reply {
    pub best: Move,
    /// For the mover.
    pub score: Option<Score>,
    pub nodes: u64,
    pub depth: u32,
    /// The moves to a mate that an engine announced, negative if it is the one mated.
    pub mate: Option<i16>,
    /// Time in which an engine was only getting ready.
    pub off_the_clock: std::time::Duration,
}

pub trait Mover {
    fn new_game(&mut self, heartbeat: &Heartbeat) -> Result<(), Fault>;
    /// A legal move. The game is not over.
    fn think(&mut self, game: &History, clocks: &Clocks, heartbeat: &Heartbeat) -> Result<Reply, Fault>;
    /// The static score of the position for `side`, which this mover plays, if it can give one.
    fn appraise(&mut self, game: &History, side: Side, heartbeat: &Heartbeat) -> Option<Score>;

    /// As `think`, under a limit that is no clock.
    fn search(&mut self, game: &History, heartbeat: &Heartbeat) -> Result<Reply, Fault> {
        self.think(game, &Clocks::new(Default::default(), std::time::Duration::ZERO), heartbeat)
    }

    /// For the side to move: its static score if it gives one, and otherwise that of a search, unless that sees a mate.
    fn quick_score(&mut self, game: &History, heartbeat: &Heartbeat) -> Result<Option<Score>, Fault> {
        if let Some(score) = self.appraise(game, game.turn(), heartbeat) {
            return Ok(Some(score));
        }
        let reply = self.search(game, heartbeat)?;
        Ok(if reply.mate.is_none() { reply.score } else { None })
    }

    /// What last passed between it and the lab, as sentences to follow a fault.
    fn last_words(&self) -> String {
        String::new()
    }
}
