//! Why a criterion matters: what happens more often soon after it holds than in like positions where it does not.
//!
//! Half of the games choose among the events and the other half measure the chosen ones, so the rates owe nothing to the choice.

use crate::abalone::Abalone;
use crate::abalone::board::{Board, Position};
use crate::criteria::Criterion;
use crate::discover::native::plain_searcher;
use crate::eval::{Evaluation, Score};
use crate::games::{Played, Side, erase};
use crate::hex::cell::CellSet;
use crate::hex::geometry::RINGS;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Four moves for each side.
const PLIES: usize = 8;
/// Positions are alike if they have the same side to move and as many own marbles in the middle, and the
/// player's score without the criterion lies in the same one of so many equally filled ranges.
const SCORE_RANGES: usize = 16;
/// In standard errors.
const LEAST_EVIDENCE: f64 = 2.5;
const MOST_REASONS: usize = 2;

/// What befalls one side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setback {
    Ejection,
    Push,
    PushToEdge,
    LeavingMiddle,
    Isolation,
}

const SETBACKS: [Setback; 5] =
    [Setback::Ejection, Setback::Push, Setback::PushToEdge, Setback::LeavingMiddle, Setback::Isolation];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reason {
    /// The criterion holds if its count is at least this.
    pub least_count: f64,
    pub setback: Setback,
    /// Otherwise it befalls the other side.
    pub is_own: bool,
    /// How often it follows where the criterion holds, and in like positions where it does not.
    pub rate: f64,
    pub usual_rate: f64,
}

impl Reason {
    fn event(&self) -> &'static str {
        let [own, enemy] = match self.setback {
            Setback::Ejection => ["you lose a marble", "you eject a marble"],
            Setback::Push => ["you are pushed", "you push the enemy"],
            Setback::PushToEdge => ["a marble of yours is pushed to the edge", "you push a marble to the edge"],
            Setback::LeavingMiddle => ["you give up ground in the middle", "the enemy gives up ground in the middle"],
            Setback::Isolation => {
                ["a marble of yours is cut off from its allies", "an enemy marble is cut off from its allies"]
            }
        };
        if self.is_own { own } else { enemy }
    }

    pub fn sentence(&self) -> String {
        let (holding, otherwise) = match self.least_count {
            ..=1.0 => ("When you have it".into(), "without it"),
            least => (format!("When you have {least} or more"), "with fewer"),
        };
        format!(
            "{holding}, {} within {} turns in {:.1}% of cases, against {:.1}% in like positions {otherwise}.",
            self.event(),
            PLIES / 2,
            100.0 * self.rate,
            100.0 * self.usual_rate
        )
    }
}

fn in_middle(board: &Board) -> u32 {
    (board.own() & (RINGS[0] | RINGS[1] | RINGS[2])).count()
}

fn isolated(board: &Board) -> u32 {
    let own = board.own();
    let beside = crate::hex::cell::DIRECTIONS.iter().fold(CellSet::EMPTY, |cells, &step| cells | own.seen_from(step));
    (own & !beside).count()
}

impl Setback {
    /// Whether it befalls a side in a stretch of a game.
    pub fn befalls(self, side: Side, stretch: &[Position]) -> bool {
        let view = |position: &Position| if position.turn == side { position.board } else { position.board.swapped() };
        let [first, last] = [view(&stretch[0]), view(&stretch[stretch.len() - 1])];
        let enemy_moves = stretch.windows(2).filter(|pair| pair[0].turn != side);
        let mut around_enemy_moves = enemy_moves.map(|pair| [view(&pair[0]).own(), view(&pair[1]).own()]);
        match self {
            Setback::Ejection => last.lost() > first.lost(),
            Setback::Push => around_enemy_moves.any(|[before, after]| before != after),
            Setback::PushToEdge => around_enemy_moves.any(|[before, after]| (after & !before & RINGS[4]).count() > 0),
            Setback::LeavingMiddle => in_middle(&last) < in_middle(&first),
            Setback::Isolation => isolated(&last) > isolated(&first),
        }
    }
}

/// One side in one position.
struct Moment {
    game: usize,
    count: f64,
    score: Score,
    /// Whether it is to move, and its marbles in the middle.
    setting: (bool, u32),
    /// By setback: to the other side, and to this one.
    events: [[bool; 2]; SETBACKS.len()],
}

fn moments(criterion: &Criterion, ignoring: &Evaluation, games: &[Vec<Position>]) -> Vec<Moment> {
    let counter = Abalone::counter(std::slice::from_ref(criterion));
    let scorer = plain_searcher(ignoring);
    let mut moments = Vec::new();
    for (game, positions) in games.iter().enumerate() {
        for stretch in positions.windows(PLIES + 1) {
            let position = stretch[0];
            let counts = counter(&Abalone::node(&position))[0];
            let views = [(position.turn, position.board), (position.turn.other(), position.board.swapped())];
            moments.extend(views.into_iter().zip(counts).map(|((side, board), count)| Moment {
                game,
                count,
                score: scorer.appraise(&erase::<Abalone>(position), side),
                setting: (side == position.turn, in_middle(&board)),
                events: SETBACKS.map(|setback| [side.other(), side].map(|victim| setback.befalls(victim, stretch))),
            }));
        }
    }
    moments
}

/// Two rates, and how many standard errors the first lies above the second.
fn compare(like: &[Vec<&Moment>], least_count: f64, happens: impl Fn(&Moment) -> bool) -> Option<[f64; 3]> {
    // By game, as the positions of one game are far from independent.
    let mut errors: BTreeMap<usize, f64> = BTreeMap::new();
    let [mut holding, mut seen, mut expected] = [0.0; 3];
    for moments in like {
        let (with, without): (Vec<&Moment>, Vec<&Moment>) = moments.iter().partition(|each| each.count >= least_count);
        if with.is_empty() || without.is_empty() {
            continue;
        }
        let rate = |part: &[&Moment]| part.iter().filter(|moment| happens(moment)).count() as f64 / part.len() as f64;
        let size = with.len() as f64;
        holding += size;
        seen += size * rate(&with);
        expected += size * rate(&without);
        let common_rate = rate(moments);
        for (part, weight) in [(&with, 1.0), (&without, -size / without.len() as f64)] {
            for moment in part {
                *errors.entry(moment.game).or_default() += weight * (f64::from(happens(moment)) - common_rate);
            }
        }
    }
    let error = errors.values().map(|error| error * error).sum::<f64>().sqrt();
    (error > 0.0).then(|| [seen / holding, expected / holding, (seen - expected) / error])
}

/// The moments of one `half` of the games, in groups that are alike. They must be sorted by score.
fn like_groups(moments: &[Moment], half: usize) -> Vec<Vec<&Moment>> {
    let mut groups: BTreeMap<_, Vec<&Moment>> = BTreeMap::new();
    for (rank, moment) in moments.iter().enumerate().filter(|(_, moment)| moment.game % 2 == half) {
        groups.entry((rank * SCORE_RANGES / moments.len(), moment.setting)).or_default().push(moment);
    }
    groups.into_values().collect()
}

/// A setback to one side as a reason, with its evidence, if that is enough.
fn weigh(
    like: &[Vec<&Moment>],
    least_count: f64,
    is_good: bool,
    (index, is_own): (usize, bool),
) -> Option<(f64, Reason)> {
    let [rate, usual_rate, excess] = compare(like, least_count, |moment| moment.events[index][usize::from(is_own)])?;
    let evidence = if is_good == is_own { -excess } else { excess };
    let reason = Reason { least_count, setback: SETBACKS[index], is_own, rate, usual_rate };
    (evidence >= LEAST_EVIDENCE).then_some((evidence, reason))
}

/// Only what agrees with the criterion's being good or bad, and has held up in the second half of the games.
pub fn measured(criterion: &Criterion, is_good: bool, ignoring: &Evaluation, games: &[Vec<Position>]) -> Vec<Reason> {
    let mut moments = moments(criterion, ignoring, games);
    let mut counts: Vec<f64> = moments.iter().map(|moment| moment.count).collect();
    counts.sort_by(f64::total_cmp);
    // A criterion that nearly always counts holds where it counts more than usual, or as much as it can.
    let above_usual = counts.iter().find(|&&count| count > counts[counts.len() / 2]);
    let Some(&least_count) = above_usual.or(counts.last()) else { return Vec::new() };

    moments.sort_by_key(|moment| moment.score);
    let choosing = like_groups(&moments, 0);
    let mut likely = Vec::new();
    for index in 0..SETBACKS.len() {
        for is_own in [true, false] {
            if let Some((evidence, _)) = weigh(&choosing, least_count, is_good, (index, is_own)) {
                likely.push((evidence, (index, is_own)));
            }
        }
    }
    likely.sort_by(|one, other| other.0.total_cmp(&one.0));
    let measuring = like_groups(&moments, 1);
    let confirmed = likely.into_iter().filter_map(|(_, event)| weigh(&measuring, least_count, is_good, event));
    confirmed.map(|(_, reason)| reason).take(MOST_REASONS).collect()
}
