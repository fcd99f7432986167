//! A position in which a player that ignores a criterion goes wrong.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::abalone::node::Node;
use crate::criteria::Criterion;
use crate::discover::native::{plain_searcher, search_afresh, searcher};
use crate::eval::{Evaluation, Score};
use crate::games::{AnySearcher, Game, Move, NodeCounter, Played, Side};
use crate::search::{Algorithm, Bounds, plies_to_end};
use serde::{Deserialize, Serialize};

/// A sample has so many positions. Another is taken while none has shown a loss.
const SEARCHED_POSITIONS: usize = 2500;
const MOST_SAMPLES: usize = 6;
/// So many of the moves that look worst are played on by a deeper search, for so many plies.
const PLAYED_ON: usize = 24;
const PLIES: usize = 9;
const NODES: u64 = 4000;
/// A shorter line is a plain oversight, and a longer one is hard to follow.
const TELLING_PLIES: usize = 4;

/// A position from play, with the move that a player chooses at depth 2 and the one that it chooses without a criterion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChangedMove {
    pub position: String,
    pub with: String,
    pub without: String,
    /// From `without` to the ejection that it costs and `with` does not. Empty if no such position was found.
    #[serde(default)]
    pub line: Vec<String>,
    /// The mover's count after each of the two moves.
    #[serde(default)]
    pub counts: Option<[f64; 2]>,
}

/// The player's move with the criterion, and another that it plays without.
#[derive(Clone, Copy)]
struct Disagreement {
    position: Position,
    with: Move,
    without: Move,
    /// How much the player minds the other move.
    regret: Score,
    counts: [f64; 2],
}

/// Plays both sides.
struct Reviewer {
    searcher: Box<dyn AnySearcher>,
    bounds: Bounds,
}

impl Reviewer {
    fn at_depth(evaluation: &Evaluation, plies: u32) -> Reviewer {
        Reviewer { searcher: plain_searcher(evaluation), bounds: Bounds::to_depth(plies) }
    }

    fn choose(&mut self, position: &Position) -> Option<(Move, Score)> {
        search_afresh(&mut *self.searcher, position, &self.bounds)
    }

    /// The line by which the move without the criterion loses a marble, if the move with it loses none.
    fn avoidable_loss(&mut self, moves: &Disagreement) -> Option<Vec<String>> {
        let line = self.losing_line(&moves.position, moves.without)?;
        self.losing_line(&moves.position, moves.with).is_none().then_some(line)
    }

    /// The moves from `first` up to the one that leaves its side a marble down. None if it is not down in the end.
    fn losing_line(&mut self, start: &Position, first: Move) -> Option<Vec<String>> {
        let lead = |position: &Position| {
            let lead = i64::from(position.board.made()) - i64::from(position.board.lost());
            if position.turn == start.turn { lead } else { -lead }
        };
        let mut position = *start;
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(played) = next
            && line.len() < PLIES
        {
            let text = Abalone::format_move(&position, played);
            position = Abalone::play(&position, played);
            line.push((text, lead(&position) < lead(start)));
            next = self.choose(&position).map(|(best, _)| best);
        }
        let ejection = line.iter().rposition(|&(_, is_down)| !is_down).map_or(0, |last| last + 1);
        Some(line.get(..=ejection)?.iter().map(|(text, _)| text.clone()).collect())
    }
}

/// The one whose loss is easiest to follow, with its line.
fn clearest_loss(player: &Evaluation, all: &[Disagreement]) -> Option<(Disagreement, Vec<String>)> {
    let mut quick = Reviewer::at_depth(player, 2);
    let bounds = Bounds::to_nodes(NODES);
    let mut deeper = Reviewer { searcher: searcher(player, Algorithm::Selective, &bounds), bounds };
    let suspects = all.iter().filter(|moves| quick.avoidable_loss(moves).is_some()).take(PLAYED_ON);
    let losing = suspects.filter_map(|moves| Some((*moves, deeper.avoidable_loss(moves)?)));
    losing.min_by_key(|(_, line)| line.len().abs_diff(TELLING_PLIES))
}

/// A player with and without one criterion.
struct Comparison {
    counter: NodeCounter<Node>,
    is_good: bool,
    with: Reviewer,
    without: Reviewer,
    replying: Reviewer,
}

impl Comparison {
    /// None unless the move without the criterion leaves a worse count, with no end of the game in sight.
    fn disagreement(&mut self, position: Position) -> Option<Disagreement> {
        let is_open = |&(_, value): &(Move, Score)| plies_to_end(value).is_none();
        let (with, value) = self.with.choose(&position).filter(is_open)?;
        let (without, _) = self.without.choose(&position).filter(|&(best, _)| best != with)?;
        let (_, reply) = self.replying.choose(&Abalone::play(&position, without)).filter(is_open)?;
        let counts = [with, without].map(|each| (self.counter)(&Abalone::node(&Abalone::play(&position, each)))[0][1]);
        let is_worse = if self.is_good { counts[0] > counts[1] } else { counts[0] < counts[1] };
        is_worse.then_some(Disagreement { position, with, without, regret: value + reply, counts })
    }
}

impl Disagreement {
    fn shown(self, line: Vec<String>) -> ChangedMove {
        let [with, without] = [self.with, self.without].map(|each| Abalone::format_move(&self.position, each));
        ChangedMove {
            position: Abalone::format_position(&self.position),
            with,
            without,
            line,
            counts: Some(self.counts),
        }
    }
}

/// Of the moves that leave the mover a worse count, one that loses a marble, or else the one that the player minds most.
pub fn worst(
    criterion: &Criterion,
    is_good: bool,
    [player, ignoring]: [&Evaluation; 2],
    positions: &[Position],
) -> Option<ChangedMove> {
    let mut comparison = Comparison {
        counter: Abalone::counter(std::slice::from_ref(criterion)),
        is_good,
        with: Reviewer::at_depth(player, 2),
        without: Reviewer::at_depth(ignoring, 2),
        replying: Reviewer::at_depth(player, 1),
    };
    let step = positions.len().div_ceil(SEARCHED_POSITIONS).max(1);
    let mut most_minded = None;
    for first in 0..step.min(MOST_SAMPLES) {
        let mut found = Vec::new();
        for position in positions.iter().skip(first).step_by(step) {
            // The reader is Black on every board.
            found.extend(comparison.disagreement(Position { turn: Side::First, ..*position }));
        }
        found.sort_by_key(|moves| -moves.regret);
        if let Some((moves, line)) = clearest_loss(player, &found) {
            return Some(moves.shown(line));
        }
        most_minded = most_minded.or(found.first().copied());
    }
    Some(most_minded?.shown(Vec::new()))
}
