use super::*;
use crate::games::{GameKind, Outcome, random_positions};
use crate::lab::roster;
use rand::{RngExt, SeedableRng};

/// Games of one quiet move, whose results are drawn from what `truth` makes of their starts.
fn generated(truth: &Player, points_a_logit: f64) -> GameSample {
    let judge = GameKind::ABALONE.judge(&truth.as_built_in().unwrap().evaluation);
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut sample = GameSample::new(GameKind::ABALONE, 0);
    for (group, position) in (0..).zip(random_positions(*GameKind::ABALONE, 60_000, 2)) {
        let log_odds = judge(&position, position.turn()) as f64 / POINT as f64 / points_a_logit;
        let winner =
            if rng.random_bool(1.0 / (1.0 + (-log_odds).exp())) { position.turn() } else { position.turn().other() };
        let start = position.text();
        let moves = position.legal_moves()[..1].into();
        sample.games.kept.push(FinishedGame {
            group,
            start,
            moves,
            opening_plies: 0,
            outcome: Outcome::win_for(winner),
        });
    }
    sample
}

fn player(name: &str) -> Player {
    roster(GameKind::ABALONE, &Default::default(), &[]).player(name).unwrap()
}

#[test]
fn known_weights_are_recovered_from_generated_results() {
    let truth = player("origin,center=150,iso=-200,compac=1200,sumito21=400");
    let names = ["center", "iso", "compac", "sumito21"].map(String::from);
    let fitted = fit(&generated(&truth, 2000.0), &player("origin,sumito21=0"), &names, 1).unwrap();
    for name in &names {
        let [found, wanted] = [&fitted.player, &truth].map(|each| each.value(name).unwrap());
        assert!((found / wanted - 1.0).abs() < 0.15, "{name}: {found} for {wanted}");
    }
    assert_eq!((fitted.player.value("edge"), fitted.held_out_games), (Some(8.0), 12_000));
    assert!(fitted.loss < fitted.start_loss - 0.01);
}

#[test]
fn results_that_favour_losing_marbles_give_no_weights() {
    let refusal = fit(&generated(&player("origin"), -2000.0), &player("origin"), &["center".into()], 1).err().unwrap();
    assert!(refusal.to_string().contains("no scale"));
}
