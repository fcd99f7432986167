//! A position in which a player that ignores a criterion goes wrong.

use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::criteria::Criterion;
use crate::discover::native::{plain_searcher, searcher};
use crate::eval::{Evaluation, Score};
use crate::games::{AnySearcher, Game, Move, Played, Side, erase};
use crate::search::{Algorithm, Bounds, Past, plies_to_end};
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

#[derive(Clone, Copy)]
struct Parting {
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
    fn choose(&mut self, position: &Position) -> Option<(Move, Score)> {
        Abalone::outcome(position).is_none().then_some(())?;
        self.searcher.new_game();
        let choice = self.searcher.choose(&erase::<Abalone>(*position), Past::default(), &self.bounds)?;
        Some((choice.best, choice.value))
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
        while let Some(played) = next.filter(|_| line.len() < PLIES) {
            let text = Abalone::format_move(&position, played);
            position = Abalone::play(&position, played);
            line.push((text, lead(&position) < lead(start)));
            next = self.choose(&position).map(|(best, _)| best);
        }
        let ejection = line.iter().rposition(|&(_, is_down)| !is_down).map_or(0, |last| last + 1);
        Some(line.get(..=ejection)?.iter().map(|(text, _)| text.clone()).collect())
    }
}

/// The parting whose loss is easiest to follow, with its line.
fn clearest_loss(player: &Evaluation, partings: &[Parting]) -> Option<(Parting, Vec<String>)> {
    let mut quick = Reviewer { searcher: plain_searcher(player), bounds: Bounds::to_depth(2) };
    let bounds = Bounds::to_nodes(NODES);
    let mut deeper = Reviewer { searcher: searcher(player, Algorithm::Selective, &bounds), bounds };
    let loses = |reviewer: &mut Reviewer, parting: &Parting| {
        let line = reviewer.losing_line(&parting.position, parting.without)?;
        reviewer.losing_line(&parting.position, parting.with).is_none().then_some(line)
    };
    let suspects = partings.iter().filter(|parting| loses(&mut quick, parting).is_some()).take(PLAYED_ON);
    let losing = suspects.filter_map(|parting| Some((*parting, loses(&mut deeper, parting)?)));
    losing.min_by_key(|(_, line)| line.len().abs_diff(TELLING_PLIES))
}

/// Of the moves that leave the mover a worse count, one that loses a marble, or else the one that the player minds most.
pub fn worst(
    criterion: &Criterion,
    is_good: bool,
    [player, ignoring]: [&Evaluation; 2],
    positions: &[Position],
) -> Option<ChangedMove> {
    let counter = Abalone::counter(std::slice::from_ref(criterion));
    let at_depth =
        |evaluation, plies| Reviewer { searcher: plain_searcher(evaluation), bounds: Bounds::to_depth(plies) };
    let [mut own, mut other, mut replying] = [at_depth(player, 2), at_depth(ignoring, 2), at_depth(player, 1)];
    let mut parting = |position: Position| {
        let position = &position;
        let is_open = |&(_, value): &(Move, Score)| plies_to_end(value).is_none();
        let (with, value) = own.choose(position).filter(is_open)?;
        let (without, _) = other.choose(position).filter(|&(best, _)| best != with)?;
        let (_, reply) = replying.choose(&Abalone::play(position, without)).filter(is_open)?;
        let counts = [with, without].map(|each| counter(&Abalone::node(&Abalone::play(position, each)))[0][1]);
        let shows_it = if is_good { counts[0] > counts[1] } else { counts[0] < counts[1] };
        shows_it.then_some(Parting { position: *position, with, without, regret: value + reply, counts })
    };
    // The reader is Black on every board.
    let as_black = |position: &Position| Position { turn: Side::First, ..*position };
    let stride = positions.len().div_ceil(SEARCHED_POSITIONS).max(1);
    let mut most_minded = None;
    let losing = (0..stride.min(MOST_SAMPLES)).find_map(|first| {
        let sample = positions.iter().skip(first).step_by(stride);
        let mut partings: Vec<Parting> = sample.map(as_black).filter_map(&mut parting).collect();
        partings.sort_by_key(|parting| -parting.regret);
        most_minded = most_minded.or(partings.first().copied());
        clearest_loss(player, &partings)
    });
    let (parting, line) = losing.or(most_minded.map(|parting| (parting, Vec::new())))?;
    let [with, without] = [parting.with, parting.without].map(|each| Abalone::format_move(&parting.position, each));
    Some(ChangedMove {
        position: Abalone::format_position(&parting.position),
        with,
        without,
        line,
        counts: Some(parting.counts),
    })
}
