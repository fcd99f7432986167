//! The records of a run's header and of the runner's state.

use super::stored::{as_in_config, record, variants};
use crate::arena::Survey;
use crate::config::{Budget, Parameter, RunKind, Settings, Setup, Studied};
use crate::event::EventKind;
use crate::store::{Folded, Header, PoolRecord, RunState, Status};

as_in_config!(Settings, Budget);

record!(Header {
    "id" => id,
    "created" => created,
    "version" => version,
    "command" => command,
    "setup" => setup,
});

record!(Setup {
    "kind" => kind,
    "settings" => settings,
    "players" => players,
    "parameters" => parameters,
    "survey" => survey,
} optional {
    "criteria" => criteria,
    "studied" => studied,
    "styles" => styles,
    "teacher" => teacher,
} unstored { openings });

variants!(RunKind {
    "match" => Match,
    "test" => Test,
    "tune" => Tune,
    "kaah" => Kaah,
    "study" => Study,
    "learn" => Learn,
    "discover" => Discover,
    "rate" => Rate,
});

record!(Studied {
    "name" => name,
    "speed_cost" => speed_cost,
} optional {
    "copy_of" => copy_of,
});

record!(Parameter {
    "name" => name,
    "range" => range,
    "limits" => limits,
    "integer" => integer,
    "c_end" => c_end,
    "r_end" => r_end,
});

record!(Survey {
    "terms" => terms,
    "covariance" => covariance,
});

record!(RunState {
    "status" => status,
    "seconds" => seconds,
    "signature" => signature,
    "pool" => pool,
    "failed_job" => failed_job,
    "script" => script,
} optional {
    "waited" => waited,
    "set_aside" => set_aside,
});

record!(Folded {
    "below" => below,
    "kept" => kept,
    "contests" => contests,
    "tally" => tally,
});

variants!(Status {
    "running" => Running,
    "interrupted" => Interrupted,
    "paused" => Paused,
    "finished" => Finished,
});

record!(PoolRecord {
    "threads" => threads,
    "workers" => workers,
    "waiting_for" => waiting_for,
});

variants!(EventKind {
    "adjudication" => Adjudication,
    "cluster" => Cluster,
    "discovery" => Discovery,
    "engine" => Engine,
    "limit" => Limit,
    "pause" => Pause,
    "redundancy" => Redundancy,
    "setting" => Setting,
    "warning" => Warning,
    "watchdog" => Watchdog,
});
