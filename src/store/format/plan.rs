//! The records of a plan and its phases.

use super::stored::{as_in_config, record, variants};
use crate::arena::Effort;
use crate::plan::parts::*;
use crate::plan::{AuditCounts, Decision, Meter, Phase, Plan, Question, Role, Stop, Tally, VerdictCounts};
use crate::stats::{Sprt, Verdict};

as_in_config!(Sprt);

record!(Plan {
    "meter" => meter,
    "lag" => lag,
    "own_pairs" => own_pairs,
    "all_pairs" => all_pairs,
    "epochs" => epochs,
    "requests" => requests,
    "program" => program,
    "open" => open,
    "requested" => requested,
} optional {
    "auditor" => auditor,
    "set_aside" => set_aside,
} unstored { outbox });

record!(Meter {
    "budget" => budget,
    "pairs" => pairs,
    "seconds" => seconds,
});

variants!(Decision {
    "restart" => Restart,
} holding {
    "clock" => Clock,
    "budget" => Budget,
    "lag" => Lag,
    "reinstate" => Reinstate,
});

// Phases.

record!(Phase {
    "epoch" => epoch,
    "opening_epoch" => opening_epoch,
    "role" => role,
    "label" => label,
    "matchup" => matchup,
    "layout" => layout,
    "sprt" => sprt,
    "allowance" => allowance,
    "began_at" => began_at,
    "generation" => generation,
    "question" => question,
    "tally" => tally,
    "stop" => stop,
});

record!(Allowance {
    "pairs" => pairs,
    "until" => until,
} optional {
    "overtime_until" => overtime_until,
});

variants!(Role {
    "match" => Match,
    "test" => Test,
    "tuning" => Tuning,
    "screen" => Screen,
    "check" => Check,
    "measure" => Measure,
    "transfer" => Transfer,
    "training" => Training,
    "sample" => Sample,
});

variants!(Stop {
    "done" => Done,
    "budget" => Budget,
    "openings" => Openings,
    "engine-changed" => EngineChanged,
});

variants!(Question {
    "equal-depth" => EqualDepth,
    "equal-time" => EqualTime,
    "tune-all" => TuneAll,
    "tune-base" => TuneBase,
    "fair" => Fair,
    "warm-up" => WarmUp,
    "retune-base" => RetuneBase,
    "tune-set" => TuneSet,
    "check" => Check,
    "measure" => Measure,
    "time-champion" => TimeChampion,
} holding {
    "weigh" => Weigh,
    "screen" => Screen,
    "retune" => Retune,
    "confirm" => Confirm,
    "control" => Control,
    "time" => Time,
    "added" => Added,
    "removed" => Removed,
    "pairing" => Pairing,
});

record!(Tally {
    "penta" => penta,
    "outcomes" => outcomes,
    "endings" => endings,
    "effort" => effort,
    "first_pair" => first_pair,
    "llr" => llr,
    "trace" => trace,
    "verdict" => verdict,
} optional {
    "plies" => plies,
    "games_with_plies" => games_with_plies,
    "audit" => audit,
    "is_spoilt" => is_spoilt,
});

variants!(Verdict {
    "accepted" => Accepted,
    "rejected" => Rejected,
    "undecided" => Undecided,
});

record!(Effort {
    "nodes" => nodes,
    "microseconds" => microseconds,
} optional {
    "moves" => moves,
    "depths" => depths,
});

// Programs and proposers.

variants!(AnyProgram {
} holding {
    "match" => Match,
    "test" => Test,
    "tune" => Tune,
    "kaah" => Kaah,
    "study" => Study,
    "learn" => Learn,
    "discover" => Discover,
    "rate" => Rate,
});

record!(Single {});

record!(Tournament {
    "begun" => begun,
    "is_over" => is_over,
});

record!(Campaign {
    "champion" => champion,
    "proposer" => proposer,
    "generation" => generation,
    "sprt" => sprt,
    "queue" => queue,
    "queue_end" => queue_end,
    "transferred" => transferred,
});

record!(Study {
    "champion" => champion,
    "generation" => generation,
    "base" => base,
    "contender" => contender,
    "retuned_base" => retuned_base,
    "candidates" => candidates,
    "stages_begun" => stages_begun,
    "stage_end" => stage_end,
    "agenda" => agenda,
    "tuning" => tuning,
});

record!(Candidate {
    "name" => name,
    "player" => player,
    "progress" => progress,
    "iterations" => iterations,
    "alone" => alone,
    "confirmation" => confirmation,
});

variants!(Progress {
    "screening" => Screening,
    "finalist" => Finalist,
    "dropped" => Dropped,
});

record!(KaahStudy {
    "tuning" => tuning,
    "next_step" => next_step,
    "tuned" => tuned,
    "iterations" => iterations,
});

variants!(AnyProposer {
} holding {
    "spsa" => Spsa,
    "ladder" => Ladder,
    "learn" => Learn,
    "discover" => Discover,
});

record!(Ladder {
    "generations" => generations,
    "turn" => turn,
    "mutants" => mutants,
    "opening_epoch" => opening_epoch,
    "contender" => contender,
    "winner" => winner,
});

record!(Mutant {
    "parameter" => parameter,
    "player" => player,
    "score" => score,
});

record!(Rounds {
    "tuning" => tuning,
    "begun" => begun,
    "steps" => steps,
    "reopened" => reopened,
});

record!(Tuning {
    "goal" => goal,
    "tuned" => tuned,
    "theta" => theta,
    "average" => average,
    "ranges" => ranges,
    "basis" => basis,
    "in_flight" => in_flight,
    "lag" => lag,
    "sent" => sent,
    "sent_since_pause" => sent_since_pause,
    "learnt" => learnt,
    "progress" => progress,
    "next_pause" => next_pause,
    "clock_share" => clock_share,
    "first_step" => first_step,
} optional {
    "projects" => projects,
    "head_start" => head_start,
    "own_parameters" => own_parameters,
});

record!(Goal {
    "end" => end,
    "reserved_pairs" => reserved_pairs,
    "most_reserved" => most_reserved,
    "iterations" => iterations,
    "checks" => checks,
    "check_every" => check_every,
    "least_between_checks" => least_between_checks,
});

record!(Dispatch {
    "centre" => centre,
    "gains" => gains,
});

record!(Gains {
    "probe" => probe,
    "step" => step,
    "strength" => strength,
});

record!(Basis {
    "rows" => rows,
    "quadratic" => quadratic,
    "linear" => linear,
    "constant" => constant,
    "least_strength" => least_strength,
    "material" => material,
});

// The audit.

record!(AuditCounts {
    "wins" => wins,
    "draws" => draws,
    "audited_games" => audited_games,
    "tightened" => tightened,
    "last_overturned" => last_overturned,
});

record!(VerdictCounts {
    "adjudicated" => adjudicated,
    "audited" => audited,
    "held" => held,
    "plies_left" => plies_left,
});

record!(Auditor {
    "evidence" => evidence,
    "rules" => rules,
    "next_review" => next_review,
    "horizon" => horizon,
    "most_lead" => most_lead,
    "has_noted" => has_noted,
});

record!(Evidence {
    "fits" => fits,
    "records" => records,
    "in_force" => in_force,
    "all_games" => all_games,
    "games" => games,
    "half_points" => half_points,
});

record!(LevelRecord {
    "verdicts" => verdicts,
    "errors" => errors,
    "shift" => shift,
});

record!(Fit {
    "forecast" => forecast,
    "covariances" => covariances,
    "games" => games,
});
