//! Sides, results and the reasons for which a game ends.

use serde::{Deserialize, Serialize};

/// One of a game's two sides.
///
/// ```
/// # use pentalab_engine::game::Side;
/// assert_eq!(Side::First.other(), Side::Second);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// It moves first from the game's start, and "1-0" is its win.
    First,
    Second,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }

    /// Turns a value seen from this side into one seen from `First`, and back.
    #[doc(hidden)]
    pub fn sign(self) -> i64 {
        1 - 2 * self as i64
    }
}

/// How a game has ended, in the order of the first side's half points.
///
/// ```
/// # use pentalab_engine::game::{Outcome, Side};
/// assert_eq!(Outcome::win_for(Side::Second).winner(), Some(Side::Second));
/// assert_eq!(Outcome::Draw.winner(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    SecondWins,
    Draw,
    FirstWins,
}

impl Outcome {
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn reversed(self) -> Outcome {
        Outcome::ALL[2 - self as usize]
    }

    #[doc(hidden)]
    pub fn half_points(self, side: Side) -> usize {
        match side {
            Side::First => self as usize,
            Side::Second => 2 - self as usize,
        }
    }

    #[doc(hidden)]
    pub fn text(self) -> &'static str {
        ["0-1", "1/2-1/2", "1-0"][self as usize]
    }

    #[doc(hidden)]
    pub fn parse(text: &str) -> Option<Outcome> {
        Outcome::ALL.into_iter().find(|outcome| outcome.text() == text)
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// For a game that gives no reason of its own.
    Rules,
}

impl Ending {
    #[rustfmt::skip]
    pub const ALL: [Ending; 22] = {
        use Ending::*;
        [
            Ejections, NoMove, Escape, KingCaptured, Checkmate, Stalemate, FiftyMoves, Material, Repetition,
            Lead, Limit, Consensus, NoConsensus, Resign, AgreedDraw, Time, Crash, Hang, Flood, Illegal, MaxPlies, Rules,
        ]
    };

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
            Ending::Rules => "the rules of the game",
            Ending::MaxPlies => "the full game's limit of plies",
        }
    }
}
