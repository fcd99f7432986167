use super::*;

#[test]
fn error_rates_match_the_published_table() {
    let sprt =
        Sprt { model: Model::Jeffreys, elo0: 0.0, elo1: 35.0, alpha: 0.05, beta: 0.05, min_pairs: 6, max_pairs: 250 };
    for (elo, accepted, rejected, games) in
        [(70.0, 0.999, 0.0, 139.0), (35.0, 0.71, 0.038, 316.0), (0.0, 0.036, 0.72, 314.0), (-35.0, 0.0, 0.999, 139.0)]
    {
        let found = simulate(&sprt, elo, 0.3, 10_000, 1).unwrap();
        let is_near = |found: f64, share: f64| (found - share).abs() < 0.002 + 0.04 * (share * (1.0 - share)).sqrt();
        assert!(is_near(found.accepted, accepted) && is_near(found.rejected, rejected), "{elo}: {found:?}");
        assert!((found.mean_games / games - 1.0).abs() < 0.025, "{elo}: {found:?}");
    }
}

#[test]
fn the_exact_models_keep_alpha_and_beta() {
    // With 30% draws a game's score has variance 0.175, so 40 normalized Elo are 33.5 Elo.
    for (model, elo1, true_elo1) in [(Model::Logistic, 35.0, 35.0), (Model::Normalized, 40.0, 33.5)] {
        let sprt = Sprt { model, elo0: 0.0, elo1, alpha: 0.05, beta: 0.1, min_pairs: 6, max_pairs: 0 };
        let false_passes = simulate(&sprt, 0.0, 0.3, 3000, 2).unwrap().accepted;
        let false_failures = simulate(&sprt, true_elo1, 0.3, 3000, 3).unwrap().rejected;
        assert!(
            (0.03..0.06).contains(&false_passes) && (0.07..0.115).contains(&false_failures),
            "{model:?}: {false_passes} {false_failures}"
        );
    }
}
