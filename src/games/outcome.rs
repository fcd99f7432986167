//! Sides, results and the reasons for which a game ends.

use serde::{Deserialize, Serialize};

/// `First` moves first from a game's usual start, and "1-0" is its win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }

    /// Turns a value seen from this side into one seen from `First`, and back.
    pub fn sign(self) -> i64 {
        1 - 2 * self as i64
    }
}

/// In the order of the first side's half points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    SecondWins,
    Draw,
    FirstWins,
}

impl Outcome {
    pub const ALL: [Outcome; 3] = [Outcome::SecondWins, Outcome::Draw, Outcome::FirstWins];

    pub fn win_for(side: Side) -> Outcome {
        match side {
            Side::First => Outcome::FirstWins,
            Side::Second => Outcome::SecondWins,
        }
    }

    pub fn winner(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self == Outcome::win_for(side))
    }

    /// The same result with the winner and the loser exchanged.
    pub fn reversed(self) -> Outcome {
        Outcome::ALL[2 - self as usize]
    }

    pub fn half_points(self, side: Side) -> usize {
        match side {
            Side::First => self as usize,
            Side::Second => 2 - self as usize,
        }
    }

    pub fn text(self) -> &'static str {
        ["0-1", "1/2-1/2", "1-0"][self as usize]
    }

    pub fn parse(text: &str) -> Option<Outcome> {
        Outcome::ALL.into_iter().find(|outcome| outcome.text() == text)
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Ejections,
    NoMove,
    Escape,
    KingCaptured,
    Checkmate,
    Stalemate,
    FiftyMoves,
    Material,
    Repetition,
    Lead,
    Limit,
    Consensus,
    NoConsensus,
    Resign,
    AgreedDraw,
    Time,
    Crash,
    Hang,
    Flood,
    Illegal,
    MaxPlies,
}

impl Ending {
    pub fn name(self) -> String {
        crate::text::variant_name(&self)
    }

    /// The lab decided the game, not the rules.
    pub fn is_adjudication(self) -> bool {
        (Ending::Lead..=Ending::AgreedDraw).contains(&self)
    }

    /// An external engine ended the game by its own fault. It lost, unless its time ran out against a side that cannot win.
    pub fn is_forfeit(self) -> bool {
        (Ending::Time..=Ending::Illegal).contains(&self)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Ending::Ejections => "six marbles ejected",
            Ending::NoMove => "no legal move",
            Ending::Escape => "the king escaped",
            Ending::KingCaptured => "the king was captured",
            Ending::Checkmate => "checkmate",
            Ending::Stalemate => "stalemate",
            Ending::FiftyMoves => "fifty moves without a capture or pawn move",
            Ending::Material => "insufficient material",
            Ending::Repetition => "a repeated position",
            Ending::Lead => "a decisive lead",
            Ending::Limit => "ahead at the ply limit",
            Ending::Consensus => "both evaluations agree on the winner",
            Ending::NoConsensus => "no agreement on a winner at the ply limit",
            Ending::Resign => "both engines see a decisive score",
            Ending::AgreedDraw => "both evaluations see a draw",
            Ending::Time => "the clock ran out",
            Ending::Crash => "the engine crashed",
            Ending::Hang => "the engine stopped answering",
            Ending::Flood => "the engine flooded its output",
            Ending::Illegal => "the engine played an illegal move",
            Ending::MaxPlies => "the full game's limit of plies",
        }
    }
}
