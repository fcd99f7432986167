//! The records of a run that discovers criteria.

use super::stored::{record, variants};
use crate::discover::{ChangedMove, Condition, Content, Factor, Measure, Motif, Picture};
use crate::plan::Exhibit;
use crate::plan::parts::{Discovery, Stage};

record!(Discovery {
    "stage" => stage,
    "rounds_begun" => rounds_begun,
    "rounds_left" => rounds_left,
    "round" => round,
    "learner" => learner,
    "fitted" => fitted,
    "tuning" => tuning,
    "motifs" => motifs,
    "exhibits" => exhibits,
    "closing_matches" => closing_matches,
});

variants!(Stage {
    "warm-up" => WarmUp,
    "between-rounds" => BetweenRounds,
    "teaching" => Teaching,
    "tuning" => Tuning,
    "closing" => Closing,
});

record!(Motif {
    "anchor" => anchor,
    "rings" => rings,
    "conditions" => conditions,
    "spots" => spots,
    "factor" => factor,
});

variants!(Content {
    "own" => Own,
    "enemy" => Enemy,
    "empty" => Empty,
    "not-own" => NotOwn,
    "not-enemy" => NotEnemy,
    "outside" => Outside,
});

record!(Condition {
    "measure" => measure,
    "least" => least,
    "most" => most,
});

variants!(Measure {
    "allies" => Allies,
    "enemies" => Enemies,
    "gaps" => Gaps,
    "pushers" => Pushers,
    "pushable" => Pushable,
    "ejectable" => Ejectable,
    "trapped" => Trapped,
});

variants!(Factor {
    "one" => One,
    "lost" => Lost,
    "made" => Made,
});

record!(Exhibit {
    "name" => name,
    "twin_weights" => twin_weights,
    "picture" => picture,
    "changed_move" => changed_move,
});

record!(Picture {
    "pieces" => pieces,
    "marked" => marked,
});

record!(ChangedMove {
    "position" => position,
    "with" => with,
    "without" => without,
});
