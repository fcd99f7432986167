//! The records of players, matchups and jobs.

use super::stored::{Misread, Stored, as_in_config, field, object, record, variants};
use crate::arena::forecast::Forecast;
use crate::arena::{Consensus, EndingRules, Exploration, FaultPolicy, Job, Matchup, Opening, Oversight};
use crate::criteria::Criterion;
use crate::eval::network::NetworkId;
use crate::eval::{Evaluation, Weights};
use crate::games::{GameKind, Move};
use crate::player::{BuiltIn, Engine, External, Limit, Player};
use crate::search::{Algorithm, Knobs};
use crate::stats::Penta;
use serde_json::Value;

as_in_config!(GameKind, Limit, EndingRules, FaultPolicy, External, Algorithm, Knobs, Criterion);

record!(Player {
    "name" => name,
    "limit" => limit,
    "engine" => engine,
});

variants!(Engine {
} holding {
    "built-in" => BuiltIn,
    "external" => External,
});

record!(BuiltIn {
    "evaluation" => evaluation,
    "search" => search,
    "knobs" => knobs,
});

/// The key under which a record names a network, whose content the store keeps apart.
pub const NETWORK_KEY: &str = "network id";

impl Stored for Evaluation {
    fn to_record(&self) -> Value {
        let terms = ("terms", self.weights().to_record());
        let network = self.network().map(|network| (NETWORK_KEY, network.id.0.to_record()));
        std::iter::once(terms).chain(network).collect()
    }

    fn from_record(record: &Value) -> Result<Evaluation, Misread> {
        let weights = field(record, "terms")?;
        if record.get(NETWORK_KEY).is_none() {
            return Ok(Evaluation::Terms(weights));
        }
        let id = NetworkId(field(record, NETWORK_KEY)?);
        let network = id.loaded().ok_or_else(|| Misread(format!("the network {id} is missing")))?;
        Ok(Evaluation::Learned(weights, network))
    }
}

record!(Matchup {
    "game" => game,
    "players" => players,
    "limit" => limit,
    "ending" => ending,
    "tuned" => tuned,
    "fault_policy" => fault_policy,
    "engine_timeout_ms" => engine_timeout_ms,
} optional {
    "exploration" => exploration,
    "time_margin_ms" => time_margin_ms,
});

record!(Exploration {
    "seed" => seed,
    "share" => share,
});

record!(Job {
    "epoch" => epoch,
    "number" => number,
    "matchup" => matchup,
    "opening" => opening,
    "probe" => probe,
} optional {
    "oversight" => oversight,
});

record!(Opening {
    "start" => start,
    "moves" => moves,
});

record!(Oversight {
    "consensus" => consensus,
    "is_audited" => is_audited,
});

record!(Forecast {
    "unit" => unit,
    "factors" => factors,
});

/// A built-in term has its weight, and a criterion its weight and its text.
impl Stored for Weights {
    fn to_record(&self) -> Value {
        let terms = self.terms.iter().map(|(name, weight)| (name, weight.to_record()));
        let criteria = self.criteria.iter().map(|(criterion, weight)| {
            (&criterion.name, serde_json::json!({"weight": weight, "text": criterion.to_record()}))
        });
        terms.chain(criteria).collect()
    }

    fn from_record(record: &Value) -> Result<Weights, Misread> {
        let mut weights = Weights::default();
        for (name, entry) in object(record)? {
            if entry.is_object() {
                weights.criteria.push((field(entry, "text")?, field(entry, "weight")?));
            } else {
                weights.terms.push((name.clone(), field(record, name)?));
            }
        }
        Ok(weights)
    }
}

impl Stored for Consensus {
    fn to_record(&self) -> Value {
        match self {
            Consensus::Learned { forecasts, win, dead } => {
                serde_json::json!({"learned": {"forecasts": forecasts.to_record(), "win": win, "dead": dead}})
            }
            Consensus::Customary { resigns, draws } => {
                serde_json::json!({"customary": {"resigns": resigns, "draws": draws}})
            }
        }
    }

    fn from_record(record: &Value) -> Result<Consensus, Misread> {
        if let Some(rule) = record.get("customary") {
            return Ok(Consensus::Customary { resigns: field(rule, "resigns")?, draws: field(rule, "draws")? });
        }
        let rule = &record["learned"];
        Ok(Consensus::Learned {
            forecasts: field(rule, "forecasts")?,
            win: field(rule, "win")?,
            dead: field(rule, "dead")?,
        })
    }
}

impl Stored for Move {
    fn to_record(&self) -> Value {
        self.0.to_record()
    }

    fn from_record(record: &Value) -> Result<Move, Misread> {
        Stored::from_record(record).map(Move)
    }
}

impl Stored for Penta {
    fn to_record(&self) -> Value {
        self.0.to_record()
    }

    fn from_record(record: &Value) -> Result<Penta, Misread> {
        Stored::from_record(record).map(Penta)
    }
}
