//! Why a move was a mistake, in a player's words: how its line differs from that of the better move.

use crate::discover::{Setback, abalone_positions};
use crate::games::{GameKind, History, Notation, Position, Side};
use crate::records::{Describer, Difference, spelled};
use serde::Serialize;

const MOST_CRITERIA: usize = 3;
const ABALONE_SETBACKS: [(Setback, &str); 3] = [
    (Setback::PushToEdge, "is pushed to the edge"),
    (Setback::Isolation, "has a marble cut off"),
    (Setback::LeavingMiddle, "gives up ground in the middle"),
];

/// All empty for a move without a mark.
#[derive(Default, Serialize)]
pub struct Cause {
    /// What the reviewer plays after the move, for both sides.
    pub line: Vec<String>,
    /// The same from the better move on.
    pub best_line: Vec<String>,
    /// What befalls the mover in the first line and not in the second, the gravest first.
    pub lost: Vec<&'static str>,
    /// The terms that are worst for the mover at the end of the first line, against the end of the second.
    pub criteria: Vec<Difference>,
    /// The same in brief.
    pub terms: Vec<String>,
}

fn positions(start: &Position, line: &History, from_ply: usize) -> Vec<Position> {
    let mut positions = vec![start.clone()];
    for &next in &line.moves[from_ply..] {
        positions.push(positions[positions.len() - 1].play(next));
    }
    positions
}

fn what_is_lost(game: GameKind, side: Side, played: &[Position], better: &[Position]) -> Vec<&'static str> {
    let is_abalone = game == GameKind::ABALONE;
    let [end, better_end] = [played, better].map(|line| &line[line.len() - 1]);
    let [winner, better_winner] = [end, better_end].map(|end| end.result().and_then(|(outcome, _)| outcome.winner()));
    let [own, enemy] =
        [side, side.other()].map(|side| end.losses()[side as usize].cmp(&better_end.losses()[side as usize]));
    let mut lost = vec![
        (winner == Some(side.other()) && winner != better_winner, "loses the game"),
        (better_winner == Some(side) && winner != better_winner, "misses a win"),
        (own.is_gt(), if is_abalone { "loses a marble" } else { "loses a piece" }),
        (enemy.is_lt(), if is_abalone { "misses an ejection" } else { "misses a capture" }),
    ];
    if is_abalone {
        let [played, better] = [played, better].map(abalone_positions);
        let is_new = |setback: Setback| setback.befalls(side, &played) && !setback.befalls(side, &better);
        lost.extend(ABALONE_SETBACKS.map(|(setback, words)| (is_new(setback), words)));
    }
    lost.into_iter().filter_map(|(happens, words)| happens.then_some(words)).collect()
}

impl Cause {
    /// `lines` are `before` gone on with the move that was played, and with the better one.
    pub fn of(
        game: GameKind,
        before: &History,
        lines: [History; 2],
        describer: Option<&Describer>,
        notation: Notation,
    ) -> Cause {
        let ply = before.moves.len();
        let side = before.turn();
        let [played, better] = lines.each_ref().map(|line| positions(&before.position, line, ply));
        let [mut line, best_line] =
            lines.each_ref().map(|line| spelled(&before.position, &line.moves[ply..], notation));
        line.remove(0);
        let differences =
            describer.map(|describer| describer.differences(&lines[0].position, &lines[1].position, side));
        let worst = differences.into_iter().flatten().filter(|difference| difference.points < 0.0);
        let criteria: Vec<Difference> = worst.take(MOST_CRITERIA).collect();
        let terms = criteria.iter().map(Difference::brief).collect();
        Cause { line, best_line, lost: what_is_lost(game, side, &played, &better), criteria, terms }
    }

    /// `sides` begins with the mover.
    pub fn sentences(&self, sides: [&str; 2]) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.line.is_empty() {
            sentences.push(format!("It is punished by {}.", self.line.join(" ")));
        }
        let better = self.best_line.join(" ");
        sentences.push(match &self.lost[..] {
            [] => format!("Nothing is lost at once, but {} stands worse than after {better}.", sides[0]),
            lost => format!("There {} {}, unlike after {better}.", sides[0], lost.join(" and ")),
        });
        sentences.extend(self.criteria.iter().map(|difference| difference.in_words(sides)));
        sentences
    }
}
