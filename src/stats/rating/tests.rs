use super::*;
use crate::stats::expected_score;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A share of the openings decide both games, and of the others a share are drawn. Neither changes the expected score.
fn played(players: [usize; 2], lead: f64, pairs: u64, rng: &mut ChaCha8Rng) -> Pairing {
    let score = expected_score(lead);
    let even = 1.5 * score.min(1.0 - score);
    let mut penta = Penta::default();
    for _ in 0..pairs {
        let is_split = rng.random_bool(even);
        let mut game = || 2 * usize::from(rng.random_bool((score - even / 2.0) / (1.0 - even)));
        penta.0[if is_split { 2 } else { game() + game() }] += 1;
    }
    Pairing { players, penta }
}

#[test]
fn about_95_percent_of_the_intervals_cover_the_truth_and_misfits_are_rare() {
    let truth = [310.0, -40.0, 120.0, 15.0, 0.0];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (pairs, is_gauntlet) in [(30, false), (200, false), (60, true)] {
        let (mut covered, mut flagged) = (0, 0);
        for _ in 0..400 {
            let all = (0..5).flat_map(|b| (0..b).map(move |a| [a, b])).filter(|[a, _]| !is_gauntlet || *a == 0);
            let pairings: Vec<_> = all.map(|[a, b]| played([a, b], truth[a] - truth[b], pairs, &mut rng)).collect();
            let found = rate(5, 4, &pairings);
            covered += (0..4)
                .filter(|&i| (found.players[i].elo.elo_low..found.players[i].elo.elo_high).contains(&truth[i]))
                .count();
            flagged += usize::from(!found.misfits.is_empty());
        }
        eprintln!("{pairs} pairs, gauntlet {is_gauntlet}: {covered} of 1600 covered, {flagged} of 400 flagged");
        assert!((1480..1565).contains(&covered) && flagged < 36, "{pairs} pairs: {covered}, {flagged}");
    }
}

#[test]
fn two_players_are_rated_as_a_match_rates_them() {
    for counts in [[10, 40, 100, 55, 14], [3, 0, 150, 2, 45], [0, 1, 8, 30, 160], [50, 0, 0, 0, 0], [0, 0, 0, 0, 50]] {
        let penta = Penta(counts);
        let (rating, expected) = (rate(2, 1, &[Pairing { players: [0, 1], penta }]).players[0], Elo::of(&penta));
        assert!((rating.elo.elo - expected.elo).abs() < 0.1, "{counts:?}: {rating:?}");
        for (found, end) in [(rating.elo.elo_low, expected.elo_low), (rating.elo.elo_high, expected.elo_high)] {
            assert!((found - end).abs() < 0.15 * expected.elo_margin, "{counts:?}: {rating:?}, {expected:?}");
        }
    }
}

#[test]
fn sweeps_give_bounds_and_a_circle_is_flagged() {
    let pairing = |players, counts| Pairing { players, penta: Penta(counts) };
    let (sweep, even, good) = ([0, 0, 0, 0, 40], [5, 10, 10, 10, 5], [2, 4, 8, 12, 14]);
    let found =
        rate(6, 2, &[pairing([0, 1], sweep), pairing([1, 2], even), pairing([2, 3], sweep), pairing([0, 4], sweep)]);
    let bounds: Vec<_> = found.players.iter().map(|rating| rating.bound).collect();
    assert_eq!(bounds, [Some(Bound::Lower), None, None, Some(Bound::Upper), Some(Bound::Neither), None]);
    assert!(found.players[0].elo.elo_low > 400.0 && found.players[5].elo.too_few_games && found.misfits.is_empty());
    let sweeps = [[0, 1], [1, 2], [0, 2]].map(|players| pairing(players, [0, 0, 0, 0, 5000]));
    assert!(rate(3, 2, &sweeps).misfits.is_empty());
    assert_eq!(rate(3, 2, &[pairing([0, 1], good), pairing([1, 2], good), pairing([2, 0], good)]).misfits.len(), 3);
}
