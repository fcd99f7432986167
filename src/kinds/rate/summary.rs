//! The ratings and the cross table of a round robin or gauntlet.

use crate::plan::{Question, Role};
use crate::player::PlayerId;
use crate::report::forest::{Bar, Tone};
use crate::report::tables::{ELO_COLUMNS, csv, elo_cells, named};
use crate::report::warning::Warning;
use crate::stats::{Elo, KnownElo, Pairing, Penta, Rating, gap, rate};
use crate::store::Snapshot;
use crate::text::{count_of, inert_cell, row, variant_name};
use serde::Serialize;

pub const HEADINGS: [&str; 6] = ["rank", "player", "Elo", "against the next", "pairs", "score"];
/// A share of the points. Many pairs of results are compared, and a small difference is likely chance.
const UPSET_TOLERANCE: f64 = 0.02;

#[derive(Serialize)]
pub struct RatedPlayer {
    pub player: String,
    id: PlayerId,
    #[serde(flatten)]
    pub rating: Rating,
    pub pairs: u64,
    /// Its share of the points, once it has played.
    pub score: Option<f64>,
}

#[derive(Serialize)]
struct Meeting {
    a: String,
    b: String,
    pairs: u64,
    penta: Penta,
    score: f64,
    /// What the ratings would have A score, if they do not explain this result.
    unexplained: Option<f64>,
    #[serde(skip)]
    seats: [usize; 2],
}

/// Between neighbours in rank.
#[derive(Serialize)]
struct Gap {
    higher: String,
    lower: String,
    #[serde(flatten)]
    rating: Rating,
    /// Its interval lies above zero.
    is_clear: bool,
}

impl Gap {
    fn verdict(&self) -> &'static str {
        if self.is_clear { "clearly stronger" } else { "not separated" }
    }
}

#[derive(Serialize)]
pub struct Standings {
    /// In the order given.
    pub ratings: Vec<RatedPlayer>,
    anchor: String,
    pairings: Vec<Meeting>,
    /// From the top down.
    gaps: Vec<Gap>,
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Each pairing's matches, added up. One with too many forfeits rates nobody.
fn pooled(snapshot: &Snapshot) -> Vec<Pairing> {
    let mut all: Vec<Pairing> = Vec::new();
    for phase in snapshot.counted(Role::Match).filter(|phase| !phase.tally.is_spoilt) {
        let Some(Question::Pairing(players)) = phase.question else { continue };
        match all.iter_mut().find(|known| known.players == players) {
            Some(known) => known.penta.add(&phase.tally.penta),
            None => all.push(Pairing { players, penta: phase.tally.penta }),
        }
    }
    all.retain(|pairing| pairing.players.iter().all(|&seat| seat < snapshot.header.setup.players.len()));
    all
}

impl Meeting {
    /// The counts of one of its two players.
    fn counts_of(&self, player: usize) -> Option<Penta> {
        let seat = self.seats.iter().position(|&seat| seat == player)?;
        Some(if seat == 0 { self.penta } else { self.penta.reversed() })
    }
}

impl Standings {
    pub fn of(snapshot: &Snapshot) -> Standings {
        let setup = &snapshot.header.setup;
        let players = &setup.players;
        let named = players.iter().position(|player| player.name == setup.settings.rate.anchor.trim());
        let anchor = named.unwrap_or(players.len() - 1);
        let pairings = pooled(snapshot);
        let found = rate(players.len(), anchor, &pairings);
        let meeting = |&Pairing { players: seats, penta }: &Pairing| {
            let [a, b] = seats.map(|seat| players[seat].name.clone());
            let unexplained = found.misfits.iter().find(|misfit| misfit.players == seats).map(|misfit| misfit.expected);
            Meeting { a, b, pairs: penta.pairs(), penta, score: penta.score(), unexplained, seats }
        };
        let meetings: Vec<Meeting> = pairings.iter().map(meeting).collect();
        let rated = |(index, &rating): (usize, &Rating)| {
            let mut all = Penta::default();
            for counts in meetings.iter().filter_map(|meeting| meeting.counts_of(index)) {
                all.add(&counts);
            }
            let player = &players[index];
            RatedPlayer {
                player: player.name.clone(),
                id: snapshot.id_of(player),
                rating,
                pairs: all.pairs(),
                score: (all.pairs() > 0).then(|| all.score()),
            }
        };
        let ratings = found.players.iter().enumerate().map(rated).collect();
        let standings =
            Standings { ratings, anchor: players[anchor].name.clone(), pairings: meetings, gaps: Vec::new() };
        let between = |neighbours: &[(usize, &RatedPlayer)]| {
            let [higher, lower] = [neighbours[0].0, neighbours[1].0];
            let rating = gap(players.len(), higher, lower, &pairings);
            let is_clear = rating.is_known() && rating.elo.elo_low > 0.0;
            Gap { higher: players[higher].name.clone(), lower: players[lower].name.clone(), rating, is_clear }
        };
        let gaps = standings.ranked().windows(2).map(between).collect();
        Standings { gaps, ..standings }
    }

    /// Those whose rating is known, strongest first, each with its place in the order given.
    fn ranked(&self) -> Vec<(usize, &RatedPlayer)> {
        let mut ranked: Vec<_> = self.ratings.iter().enumerate().filter(|(_, rated)| rated.rating.is_known()).collect();
        ranked.sort_by(|(_, one), (_, other)| other.rating.elo.elo.total_cmp(&one.rating.elo.elo));
        ranked
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let cells = |(place, (rank, rated)): (usize, (String, &RatedPlayer))| {
            let gap = self.gaps.get(place).map(|gap| format!("{}: {}", gap.verdict(), gap.rating));
            let score = rated.score.map(percent).unwrap_or_default();
            row![rank, rated.player, rated.rating, gap.unwrap_or_default(), rated.pairs, score]
        };
        let ranked = (1..).zip(self.ranked()).map(|(rank, (_, rated))| (format!("{rank}"), rated));
        let others = self.ratings.iter().filter(|rated| !rated.rating.is_known()).map(|rated| ("-".into(), rated));
        ranked.chain(others).enumerate().map(cells).collect()
    }

    /// Columns go by rank.
    pub fn csv(&self) -> anyhow::Result<String> {
        let mut rows = Vec::new();
        for rated in &self.ratings {
            let score = rated.score.map(|score| format!("{score:.4}")).unwrap_or_default();
            let facts = row![inert_cell(&rated.player), rated.pairs, score];
            rows.push([facts, elo_cells(rated.rating), row![variant_name(&rated.rating.bound)]].concat());
        }
        csv(named(&format!("player,pairs,score,{ELO_COLUMNS},bound")), rows)
    }

    pub fn cross_headings(&self) -> Vec<String> {
        std::iter::once("score against".into()).chain((1..=self.ranked().len()).map(|rank| rank.to_string())).collect()
    }

    fn meeting(&self, player: usize, opponent: usize) -> Option<&Meeting> {
        self.pairings.iter().find(|each| each.seats == [player.min(opponent), player.max(opponent)])
    }

    /// A result that the ratings do not explain has a `!`.
    pub fn cross_rows(&self) -> Vec<Vec<String>> {
        let ranked = self.ranked();
        let cell = |player: usize, opponent: usize| {
            let meeting = self.meeting(player, opponent)?;
            Some(percent(meeting.counts_of(player)?.score()) + if meeting.unexplained.is_some() { "!" } else { "" })
        };
        let line = |(rank, &(player, rated)): (usize, &(usize, &RatedPlayer))| {
            let scores = ranked.iter().map(|&(opponent, _)| cell(player, opponent).unwrap_or("-".into()));
            std::iter::once(format!("{} {}", rank + 1, rated.player)).chain(scores).collect()
        };
        ranked.iter().enumerate().map(line).collect()
    }

    /// Whether some player clearly does better than a higher one, against it or against a third.
    fn has_upset(&self) -> bool {
        let counts = |player: usize, opponent: usize| self.meeting(player, opponent)?.counts_of(player);
        let is_upset = |higher: usize, lower: usize| {
            let is_beaten = counts(lower, higher).map(|penta| Elo::of(&penta)).is_some_and(|elo| elo.elo_low > 0.0);
            let mut against_others =
                (0..self.ratings.len()).filter_map(|other| counts(higher, other).zip(counts(lower, other)));
            is_beaten || against_others.any(|(own, theirs)| own.is_clearly_below(&theirs, UPSET_TOLERANCE))
        };
        let order: Vec<usize> = self.ranked().into_iter().map(|(player, _)| player).collect();
        order.iter().enumerate().any(|(rank, &higher)| order[rank + 1..].iter().any(|&lower| is_upset(higher, lower)))
    }

    pub fn bars(&self) -> Vec<Bar> {
        let bar = |(_, rated): (usize, &RatedPlayer)| {
            let KnownElo { elo_low: low, elo_high: high, .. } = rated.rating.into();
            Bar {
                name: rated.player.clone(),
                figure: rated.rating.to_string(),
                value: rated.rating.elo.elo,
                low,
                high,
                tone: Tone::Plain,
            }
        };
        self.ranked().into_iter().map(bar).collect()
    }

    pub fn answer(&self) -> String {
        let pairs = count_of(self.pairings.iter().map(|meeting| meeting.pairs).sum(), "pair");
        let rated: Vec<&RatedPlayer> = self.ranked().into_iter().map(|(_, rated)| rated).collect();
        let [first, second, ..] = rated[..] else {
            return format!("After {pairs}, there are too few games for a rating.");
        };
        let of = if rated.len() == self.ratings.len() {
            format!("{}", rated.len())
        } else {
            format!("the {} rated so far", rated.len())
        };
        format!(
            "Of {of} players, {} rates highest, at {}, and {} next, at {}, in Elo above {} (95%, {pairs}). {}",
            first.player,
            first.rating,
            second.player,
            second.rating,
            self.anchor,
            if self.gaps[0].is_clear { "The first is clearly stronger." } else { "The two are not separated." }
        )
    }

    pub fn warning(&self) -> Option<Warning> {
        let described = |meeting: &Meeting| {
            let Meeting { a, b, score, .. } = meeting;
            Some(format!("{a} scored {} against {b}, not {}", percent(*score), percent(meeting.unexplained?)))
        };
        let results: Vec<String> = self.pairings.iter().filter_map(described).collect();
        (!results.is_empty()).then(|| Warning::Misfits { results, has_upset: self.has_upset() })
    }
}
