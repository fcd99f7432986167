use super::*;
use crate::games::testing::table;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn sprt(model: Model, elo0: f64, elo1: f64) -> Sprt {
    Sprt { model, elo0, elo1, alpha: 0.05, beta: 0.05, min_pairs: 0, max_pairs: 0 }
}

#[test]
fn figures_match_fishtest() {
    let rows = table(include_str!("../../tests/data/llr.csv"));
    assert_eq!(rows.len(), 60);
    for row in rows {
        let numbers: Vec<f64> = row.iter().map(|cell| cell.parse().unwrap()).collect();
        let penta = Penta(std::array::from_fn(|cell| numbers[cell] as u64));
        let llr = |model| sprt(model, numbers[5], numbers[6]).llr(&penta);
        let normal = NormalEstimate::of(&penta);
        let found = [
            llr(Model::Logistic),
            llr(Model::Normalized),
            Elo::of(&penta).elo,
            normal.normal_low,
            normal.normal_high,
            normal.los,
        ];
        for (found, expected) in found.iter().zip(&numbers[7..]) {
            assert!((found - expected).abs() <= 1e-6 * expected.abs().max(1.0), "{row:?}: {found} against {expected}");
        }
    }
}

#[test]
fn one_sided_samples_match_the_published_values() {
    for (model, elo1, wins, expected) in [
        (Model::Jeffreys, 35.0, 8, 1.9026),
        (Model::Jeffreys, 35.0, 10, 2.8953),
        (Model::Jeffreys, 35.0, 11, 3.4681),
        (Model::Logistic, 5.0, 10_000_000, 142_876.077),
        (Model::Normalized, 5.0, 10_000_000, 201_437.019),
    ] {
        let found = sprt(model, 0.0, elo1).llr(&Penta([0, 0, 0, 0, wins]));
        assert!((found - expected).abs() < 1e-4f64.max(expected * 1e-6), "{model:?}: {found}");
    }
}

#[test]
fn no_sample_gives_a_zero_margin_or_a_figure_that_is_not_finite() {
    let sizes = [0, 1, 25, 10_000_000_000];
    for code in 0..1024 {
        let penta = Penta(std::array::from_fn(|cell| sizes[code >> (2 * cell) & 3]));
        let elo = Elo::of(&penta);
        assert!(
            elo.elo_low <= elo.elo + 1e-9 && elo.elo <= elo.elo_high + 1e-9 && elo.elo_margin > 0.0,
            "{penta}: {elo:?}"
        );
        assert!(!elo.to_string().ends_with("± 0") && !elo.to_string().ends_with("± 0.0"));
        for test in [
            sprt(Model::Logistic, -1000.0, 1000.0),
            sprt(Model::Normalized, -230.0, 230.0),
            sprt(Model::Jeffreys, 0.0, 5.0),
        ] {
            assert!(test.llr(&penta).is_finite(), "{penta} {test:?}");
        }
    }
    assert!(Elo::of(&Penta([0, 0, 0, 0, 25])).to_string().starts_with("at least +4"));
    assert!(Elo::of(&Penta([0, 0, 0, 25, 0])).elo_margin > 20.0);
}

#[test]
fn the_interval_covers_the_truth_where_the_normal_one_fails() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (truth, pairs) in [(0.0, 25), (200.0, 25), (600.0, 25), (0.0, 200), (600.0, 200)] {
        let (mut covered, mut covered_by_normal) = (0, 0);
        for _ in 0..2000 {
            let mut penta = Penta::default();
            for _ in 0..pairs {
                penta.0[(0..2).filter(|_| rng.random_bool(expected_score(truth))).count() * 2] += 1;
            }
            let (elo, normal) = (Elo::of(&penta), NormalEstimate::of(&penta));
            covered += i32::from((elo.elo_low..=elo.elo_high).contains(&truth));
            covered_by_normal += i32::from((normal.normal_low..=normal.normal_high).contains(&truth));
        }
        println!("{truth} Elo, {pairs} pairs: covered {covered} of 2000, by the normal interval {covered_by_normal}");
        assert!(covered >= 1850);
        assert!((truth, pairs) != (600.0, 25) || covered_by_normal < 1650);
    }
}

#[test]
fn senseless_tests_are_refused() {
    let good = sprt(Model::Logistic, 0.0, 5.0);
    assert!(good.validate().is_ok());
    for (bad, cause) in [
        (Sprt { elo0: 5.0, ..good }, "expected elo0 below elo1"),
        (Sprt { elo1: f64::NAN, ..good }, "elo1 is NaN"),
        (Sprt { alpha: 0.0, ..good }, "alpha is 0"),
        (Sprt { beta: 0.5, ..good }, "beta is 0.5"),
        (sprt(Model::Normalized, 0.0, 232.0), "-230 to 230"),
    ] {
        assert!(bad.validate().unwrap_err().contains(cause), "{bad:?}");
    }
}

#[test]
fn the_bounds_are_walds() {
    let (lower, upper) = Sprt { beta: 0.1, ..sprt(Model::Logistic, 0.0, 10.0) }.bounds();
    assert!((lower + 2.2513).abs() < 1e-4 && (upper - 2.8904).abs() < 1e-4, "{lower} {upper}");
}
