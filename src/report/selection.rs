//! The games that a report holds. Finding them reads a bounded number of pairs, however long the run.

use crate::games::{Ending, Notation, Outcome, Side};
use crate::plan::{Phase, Role, Tally};
use crate::records::{Replay, Transcript};
use crate::store::{GameFilter, Snapshot, Store};
use crate::text::variant_name;
use anyhow::{Result, anyhow};
use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;

/// The last pairs of a phase that are looked through.
const SCANNED_PAIRS: u64 = 500;
const OF_EACH_KIND: usize = 2;
/// These keep the games under 3 MB. A longer game shows only its end.
const MOST_FRAMES: usize = 6000;
const MOST_FRAMES_OF_A_GAME: usize = 650;

/// For each way of ending, the number of games and the last of them.
pub fn endings(snapshot: &Snapshot) -> BTreeMap<Ending, (u64, u64)> {
    let mut all = Tally::default();
    for tally in snapshot.tallies() {
        all.add(tally);
    }
    all.endings
}

/// The last overturned game of each phase that has one, the latest first.
pub fn overturned(snapshot: &Snapshot) -> impl Iterator<Item = u64> {
    snapshot.tallies().rev().filter_map(|tally| tally.audit.last_overturned)
}

struct Scanned {
    id: u64,
    plies: usize,
    /// By the phase's first player.
    is_lost: bool,
}

fn scan(store: &Store, snapshot: &Snapshot, phase: &Phase) -> Result<Vec<Scanned>> {
    let end = phase.tally.first_pair + phase.pairs();
    let first = end - phase.pairs().min(SCANNED_PAIRS);
    let mut games = Vec::new();
    store.each_pair(snapshot, first, &GameFilter::default(), |pair| {
        for (game, record) in pair.result.games.iter().enumerate().filter(|_| pair.job.epoch == phase.epoch) {
            let is_lost = record.outcome == Outcome::win_for(Side::BOTH[game].other());
            games.push(Scanned { id: pair.game_id(game), plies: record.moves.len(), is_lost });
        }
        Ok(if pair.id + 1 < end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(games)
}

fn losses_of_a(phase: &Phase) -> u64 {
    let [as_first, as_second] = phase.tally.outcomes;
    as_first[Outcome::SecondWins as usize] + as_second[Outcome::FirstWins as usize]
}

/// Each game with the reason why it is of interest.
fn chosen(store: &Store, snapshot: &Snapshot) -> Result<Vec<(String, u64)>> {
    let mut chosen: Vec<(String, u64)> =
        overturned(snapshot).take(OF_EACH_KIND).map(|id| ("Overturned verdicts".into(), id)).collect();
    let contests = || snapshot.phases.iter().rev().filter(|phase| phase.counts() && phase.role.is_contest());
    let is_champion = |phase: &Phase| {
        let player = &phase.matchup.players[0];
        snapshot.plan.champion().is_none_or(|champion| champion.engine == player.engine)
    };
    // Against a fixed opponent, a loss says more than against a near twin.
    let with_losses = || contests().filter(|phase| is_champion(phase) && losses_of_a(phase) > 0);
    if let Some(phase) = with_losses().find(|phase| phase.role == Role::Measure).or(with_losses().next()) {
        let loser = if snapshot.plan.champion().is_some() { "the champion" } else { &phase.matchup.players[0].name };
        let losses = scan(store, snapshot, phase)?.into_iter().rev().filter(|game| game.is_lost);
        chosen.extend(losses.take(OF_EACH_KIND).map(|game| (format!("Losses of {loser}"), game.id)));
    }
    if let Some(phase) = contests().next().or(snapshot.phases.iter().rfind(|phase| phase.counts())) {
        let mut games = scan(store, snapshot, phase)?;
        games.sort_by_key(|game| std::cmp::Reverse(game.plies));
        let label = format!("Longest of the last {} games of {}", games.len(), phase.label);
        chosen.extend(games.iter().take(OF_EACH_KIND).map(|game| (label.clone(), game.id)));
    }
    chosen.extend(
        endings(snapshot).iter().map(|(ending, &(_, id))| (format!("Last ending by {}", variant_name(&ending)), id)),
    );
    Ok(chosen)
}

/// The chosen games, and then the other games of their pairs.
pub fn replays(store: &Store, snapshot: &Snapshot) -> Result<Vec<Replay>> {
    let mut wanted = VecDeque::from(chosen(store, snapshot)?);
    let mut replays: Vec<Replay> = Vec::new();
    while let Some((reason, id)) = wanted.pop_front() {
        if replays.iter().any(|replay| replay.id == Some(id)) {
            continue;
        }
        let (pair, game) = store.game(snapshot, id)?;
        let replay =
            Replay::of(&Transcript::explained(&pair, game, &snapshot.header.created), None, Notation::Standard);
        replays.push(Replay { group: reason, ..replay.map_err(|fault| anyhow!("game {id} is damaged: {fault}"))? });
        wanted.push_back(("The other games of those pairs".into(), pair.game_id(1 - game)));
    }
    let frames = |most: usize| replays.iter().map(|replay| replay.frames.len().min(most)).sum::<usize>();
    let most = (1..=MOST_FRAMES_OF_A_GAME).rfind(|&most| frames(most) <= MOST_FRAMES).unwrap_or(1);
    for replay in &mut replays {
        replay.first_ply = replay.frames.len().saturating_sub(most);
        replay.frames.drain(..replay.first_ply);
    }
    Ok(replays)
}
