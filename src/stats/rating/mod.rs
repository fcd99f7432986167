//! Ratings of several players, by maximum likelihood in the Bradley–Terry model.
//!
//! The two games of a pair are not independent. So each pairing counts as the number of independent
//! games that would give its score the variance that its pairs show (Wedderburn's quasi-likelihood).
//! An interval holds the ratings whose best fit loses at most z²/2 of log-likelihood, as a match's does.

use super::elo::{LEAST_PAIRS, SCORE_LIMIT, Z_95, elo_of};
use super::penta::{moments, shares};
use super::{Bound, Elo, KnownElo, Penta, z_for};
use nalgebra::{DMatrix, DVector};
use serde::Serialize;

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const MOST_STEPS: usize = 60;
/// In logits. Newton's method could overshoot with longer steps.
const LONGEST_STEP: f64 = 1.0;
const SETTLED: f64 = 1e-6;
/// A share of the points. Near a clean sweep, a far smaller miss is significant and means nothing.
const LEAST_MISFIT: f64 = 0.02;

/// All the pairs between two players. The counts are the first one's.
#[derive(Clone, Copy)]
pub struct Pairing {
    pub players: [usize; 2],
    pub penta: Penta,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(into = "KnownElo")]
pub struct Rating {
    pub elo: Elo,
    pub bound: Option<Bound>,
}

/// A pairing whose result is further from the ratings than chance allows.
#[derive(Debug)]
pub struct Misfit {
    pub players: [usize; 2],
    /// The first one's share of the points, as the ratings have it.
    pub expected: f64,
}

pub struct Ratings {
    pub players: Vec<Rating>,
    pub misfits: Vec<Misfit>,
}

/// A pairing as the likelihood sees it.
struct WeightedPairing {
    players: [usize; 2],
    score: f64,
    games: f64,
}

impl WeightedPairing {
    fn of(pairing: &Pairing) -> WeightedPairing {
        // Half a lost and half a won pair keep a few equal results from having no variance.
        let mut counts = pairing.penta.0.map(|count| count as f64);
        counts[0] += 0.5;
        counts[4] += 0.5;
        let (mean, variance) = moments(&shares(counts));
        let games = pairing.penta.pairs() as f64 * mean * (1.0 - mean) / variance;
        WeightedPairing {
            players: pairing.players,
            score: pairing.penta.score().clamp(SCORE_LIMIT, 1.0 - SCORE_LIMIT),
            games,
        }
    }

    fn lead(&self, logits: &DVector<f64>) -> f64 {
        logits[self.players[0]] - logits[self.players[1]]
    }

    fn expected(&self, logits: &DVector<f64>) -> f64 {
        1.0 / (1.0 + libm::exp(-self.lead(logits)))
    }

    fn information(&self, logits: &DVector<f64>) -> f64 {
        let expected = self.expected(logits);
        self.games * expected * (1.0 - expected)
    }

    /// The log-likelihood that it loses against a perfect fit.
    fn loss(&self, logits: &DVector<f64>) -> f64 {
        let part = |score: f64, lead: f64| score * (libm::log(score) + libm::log1p(libm::exp(-lead)));
        self.games * (part(self.score, self.lead(logits)) + part(1.0 - self.score, -self.lead(logits)))
    }
}

struct Likelihood {
    pairings: Vec<WeightedPairing>,
    anchor: usize,
}

impl Likelihood {
    fn loss(&self, logits: &DVector<f64>) -> f64 {
        self.pairings.iter().map(|pairing| pairing.loss(logits)).sum()
    }

    fn slopes(&self, logits: &DVector<f64>) -> DVector<f64> {
        let mut slopes = DVector::zeros(logits.len());
        for pairing in &self.pairings {
            let surplus = pairing.games * (pairing.score - pairing.expected(logits));
            slopes[pairing.players[0]] += surplus;
            slopes[pairing.players[1]] -= surplus;
        }
        slopes
    }

    /// The information about the ratings, where the anchor's and any `held` one cannot move.
    fn information(&self, logits: &DVector<f64>, held: Option<usize>) -> DMatrix<f64> {
        // A trace of information keeps a player with no games at zero.
        let mut matrix = DMatrix::identity(logits.len(), logits.len()) * 1e-9;
        for pairing in &self.pairings {
            let [one, other] = pairing.players;
            let information = pairing.information(logits);
            for (cell, sign) in [((one, one), 1.0), ((other, other), 1.0), ((one, other), -1.0), ((other, one), -1.0)] {
                matrix[cell] += sign * information;
            }
        }
        for fixed in held.into_iter().chain([self.anchor]) {
            matrix[(fixed, fixed)] = 1e30;
        }
        matrix
    }

    /// Moves the ratings that are free to the best fit, by Newton's method.
    fn fit(&self, logits: &mut DVector<f64>, held: Option<usize>) {
        for _ in 0..MOST_STEPS {
            let Some(information) = self.information(logits, held).cholesky() else { return };
            let step = information.solve(&self.slopes(logits));
            let length = step.amax();
            *logits += step * (LONGEST_STEP / length).min(1.0);
            if length < SETTLED {
                return;
            }
        }
    }

    /// The end of a player's interval, beginning the search `guess` from its best rating.
    fn interval_end(&self, best: &DVector<f64>, player: usize, guess: f64) -> f64 {
        let allowed = self.loss(best) + Z_95 * Z_95 / 2.0;
        let mut logits = best.clone();
        let mut distance = guess.abs().min(LONGEST_STEP);
        for _ in 0..MOST_STEPS {
            logits[player] = best[player] + distance.copysign(guess);
            self.fit(&mut logits, Some(player));
            let step = (allowed - self.loss(&logits)) / self.slopes(&logits)[player].abs().max(1e-12);
            distance += step.clamp(-distance / 2.0, LONGEST_STEP);
            if step.abs() < SETTLED {
                break;
            }
        }
        best[player] + distance.copysign(guess)
    }

    /// An end that the games do not bound lies at the cap on Elo, or at the rating if that is further.
    fn rating(&self, best: &DVector<f64>, player: usize, variance: f64, [has_floor, has_ceiling]: [bool; 2]) -> Rating {
        let elo = ELO_PER_LOGIT * best[player];
        let guess = Z_95 * variance.sqrt();
        let end = |sign: f64| ELO_PER_LOGIT * self.interval_end(best, player, sign * guess);
        let elo_low = if has_floor { end(-1.0) } else { -elo_of(1.0).max(-elo) };
        let elo_high = if has_ceiling { end(1.0) } else { elo_of(1.0).max(elo) };
        let bound = match (has_floor, has_ceiling) {
            (true, true) => None,
            (true, false) => Some(Bound::Lower),
            (false, true) => Some(Bound::Upper),
            (false, false) => Some(Bound::Neither),
        };
        let elo_margin = (elo_high - elo_low) / 2.0;
        Rating { elo: Elo { elo, elo_low, elo_high, elo_margin, too_few_games: false }, bound }
    }

    /// Each pairing's deviance is set against its own spread, with a 5% risk over all of them.
    fn misfits(&self, logits: &DVector<f64>, covariance: &DMatrix<f64>) -> Vec<Misfit> {
        let limit = z_for(self.pairings.len().max(1)).powi(2);
        let mut misfits = Vec::new();
        for pairing in &self.pairings {
            let [one, other] = pairing.players;
            let variance = covariance[(one, one)] + covariance[(other, other)] - 2.0 * covariance[(one, other)];
            // This share of the result is not taken up by the ratings themselves.
            let freedom = 1.0 - pairing.information(logits) * variance;
            let expected = pairing.expected(logits);
            let is_large = (pairing.score - expected).abs() > LEAST_MISFIT;
            if is_large && freedom > 1e-3 && 2.0 * pairing.loss(logits) > limit * freedom {
                misfits.push(Misfit { players: pairing.players, expected });
            }
        }
        misfits
    }
}

/// Who can be reached from the anchor along `leads`, which says whether a pairing leads from one of its seats to the other.
fn reached(players: usize, anchor: usize, pairings: &[Pairing], leads: impl Fn(&Penta, usize) -> bool) -> Vec<bool> {
    let mut is_reached = vec![false; players];
    let mut open = vec![anchor];
    while let Some(player) = open.pop() {
        if std::mem::replace(&mut is_reached[player], true) {
            continue;
        }
        for Pairing { players, penta } in pairings {
            for seat in 0..2 {
                if players[seat] == player && leads(penta, seat) {
                    open.push(players[1 - seat]);
                }
            }
        }
    }
    is_reached
}

/// The anchor's rating is zero. Pairings with too few pairs for an Elo figure are left out.
pub fn rate(players: usize, anchor: usize, pairings: &[Pairing]) -> Ratings {
    rate_some(players, anchor, pairings, 0..players)
}

/// How far one player is above another. Both ratings owe much to the same games, so their margins cannot tell.
pub fn gap(players: usize, higher: usize, lower: usize, pairings: &[Pairing]) -> Rating {
    rate_some(players, lower, pairings, higher..higher + 1).players[0]
}

fn rate_some(players: usize, anchor: usize, pairings: &[Pairing], wanted: std::ops::Range<usize>) -> Ratings {
    let pairings: Vec<Pairing> =
        pairings.iter().copied().filter(|pairing| pairing.penta.pairs() >= LEAST_PAIRS).collect();
    let has_scored = |penta: &Penta, seat: usize| penta.0[4 * seat] < penta.pairs();
    let is_linked = reached(players, anchor, &pairings, |_, _| true);
    // A rating has a ceiling if the anchor took points from that player, or from one who did, and so on.
    let has_ceiling = reached(players, anchor, &pairings, has_scored);
    let has_floor = reached(players, anchor, &pairings, |penta, seat| has_scored(penta, 1 - seat));

    let linked = pairings.iter().filter(|pairing| is_linked[pairing.players[0]]).map(WeightedPairing::of).collect();
    let likelihood = Likelihood { pairings: linked, anchor };
    let mut logits = DVector::zeros(players);
    likelihood.fit(&mut logits, None);
    let inverse = likelihood.information(&logits, None).cholesky().map(|information| information.inverse());
    let covariance = inverse.unwrap_or_else(|| DMatrix::identity(players, players));

    let has_rivals = is_linked.iter().filter(|&&is_linked| is_linked).count() > 1;
    let mut ratings = Vec::new();
    for player in wanted {
        if player == anchor || !is_linked[player] {
            let too_few_games = player != anchor || !has_rivals;
            let elo = Elo { elo: 0.0, elo_low: 0.0, elo_high: 0.0, elo_margin: 0.0, too_few_games };
            ratings.push(Rating { elo, bound: None });
        } else {
            let variance = covariance[(player, player)];
            ratings.push(likelihood.rating(&logits, player, variance, [has_floor[player], has_ceiling[player]]));
        }
    }
    Ratings { players: ratings, misfits: likelihood.misfits(&logits, &covariance) }
}

impl From<Rating> for KnownElo {
    fn from(rating: Rating) -> KnownElo {
        KnownElo::of(rating.elo, rating.bound)
    }
}

impl Rating {
    /// The games say where it stands.
    pub fn is_known(&self) -> bool {
        !self.elo.too_few_games && self.bound != Some(Bound::Neither)
    }
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let elo = self.elo;
        match self.bound {
            _ if elo.too_few_games => f.write_str("too few games"),
            Some(Bound::Lower) => write!(f, "at least {:+.0}", elo.elo_low.floor()),
            Some(Bound::Upper) => write!(f, "at most {:+.0}", elo.elo_high.ceil()),
            Some(Bound::Neither) => f.write_str("not bounded"),
            None if elo.elo_margin == 0.0 => f.write_str("0 (anchor)"),
            None => f.write_str(&elo.with_margin()),
        }
    }
}

#[cfg(test)]
mod tests;
