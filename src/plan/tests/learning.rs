//! The plan of `learn`, with simulated games and training.

use super::*;

fn learning(changes: &[&str]) -> Setup {
    setup("learn", "learn", changes)
}

/// Simulated training counts its rounds in a weight of each network and champion.
fn rounds(player: &Player) -> f64 {
    if player.name.starts_with(['n', 'c']) { value(player, "scGain") } else { 0.0 }
}

#[test]
fn the_last_network_is_checked_and_measured_within_any_budget() {
    for budget in ["budget.max_pairs=3000", "budget.max_pairs=200000", "budget.time=1m", "budget.time=20m"] {
        let strength = |player: &Player| 40.0 * rounds(player);
        let run = Simulator { seconds_a_pair: 0.005, ..Simulator::new(learning(&[budget]), strength) }.finish();
        let trained = run.of_role(Role::Training).len();
        assert!(trained >= 15 && run.plan.meter.share() <= 1.002, "{budget}");
        assert_eq!(rounds(run.plan.champion().unwrap()), trained as f64, "{budget}");
        let [.., measurement, outlook] = &run.closed[..] else { panic!("expected phases") };
        assert!(measurement.role == Role::Measure && outlook.is_for_outlook(), "{budget}");
        let training: u64 = run.of_role(Role::Training).iter().map(|phase| phase.pairs()).sum();
        assert!(training as f64 > 0.6 * run.plan.own_pairs as f64, "{budget}");
    }
}

#[test]
fn training_that_gains_nothing_adopts_nothing() {
    let strength = |player: &Player| if player.name.starts_with("network") { -20.0 } else { 0.0 };
    let run = Simulator::new(learning(&["budget.max_pairs=100000"]), strength).finish();
    assert!(run.of_role(Role::Check).len() > 2);
    assert_eq!(run.plan.champion().unwrap().name, "origin");
}

#[test]
fn a_network_that_fails_against_a_style_is_not_offered() {
    let mut run = Simulator::new(learning(&["budget.max_pairs=100000"]), |player: &Player| rounds(player));
    // It would beat the champion, but one style beats it.
    run.upset = |a, b| if a.name.starts_with("network") && b.name == "kaah-full" { -2000.0 } else { 0.0 };
    let run = run.finish();
    assert!(run.of_role(Role::Check).is_empty());
    assert!(run.notes.iter().any(|note| note.contains("not offered to the test") && note.contains("kaah-full")));
}

#[test]
fn rounds_are_played_while_the_last_is_learnt_from_but_every_other_game_waits_for_it() {
    let mut run = Simulator::new(learning(&["budget.max_pairs=100000"]), |player: &Player| 40.0 * rounds(player));
    let mut overlapped = 0;
    while run.step().is_some() {
        let is_training = run.plan.phase().is_some_and(|phase| phase.role == Role::Training);
        assert!(is_training || run.plan.training_behind.is_none());
        overlapped += u64::from(run.plan.training_behind.is_some());
    }
    let training: u64 = run.of_role(Role::Training).iter().map(|phase| phase.pairs()).sum();
    assert!(overlapped as f64 > 0.9 * training as f64, "{overlapped} of {training}");
}

#[test]
fn a_larger_budget_raises_the_rate_that_had_run_down() {
    let mut run = Simulator::new(learning(&["budget.max_pairs=20000"]), |player: &Player| 40.0 * rounds(player));
    let rate = |run: &mut Simulator<_>| {
        run.plan.program.get_mut().learner().unwrap().step(&run.setup, &run.plan.meter, 0).rate
    };
    let first = rate(&mut run);
    run = run.finish();
    let generation = run.plan.campaign().unwrap().generation;
    assert!(rate(&mut run) < 0.3 * first);
    run.plan.decide(&run.setup, in_pairs(80_000));
    assert!(rate(&mut run) > 0.7 * first);
    assert!(run.finish().plan.campaign().unwrap().generation > generation);
}

#[test]
fn an_outgrown_opponent_gives_its_games_to_the_others() {
    let strength = |player: &Player| match player.name.as_str() {
        "learned" | "best16" => 3000.0,
        "origin" | "texel" => -1000.0,
        _ => rounds(player),
    };
    let run = Simulator::new(learning(&["budget.max_pairs=200000"]), strength).finish();
    let last = run.plan.campaign().unwrap().generation;
    let measured = |generation: u64| -> Vec<(&str, u64)> {
        let phases = run.of_role(Role::Measure).into_iter().filter(|phase| phase.generation == generation);
        phases.map(|phase| (phase.matchup.players[1].name.as_str(), phase.pairs())).collect()
    };
    assert_eq!(measured(1), [("learned", 200), ("best16", 200), ("texel", 200), ("origin", 200)]);
    assert_eq!(measured(last - 1), [("learned", 400), ("best16", 400)]);
}

#[test]
fn of_opponents_that_are_all_outgrown_the_toughest_stays() {
    for order in ["best16,texel,origin", "origin,best16,texel", "texel,origin,best16"] {
        let strength = |player: &Player| match player.name.as_str() {
            "best16" => -550.0,
            "origin" | "texel" => -1500.0,
            _ => rounds(player),
        };
        let setup = learning(&["budget.max_pairs=200000", &format!("measure.opponents={order}")]);
        let run = Simulator::new(setup, strength).finish();
        let last = run.of_role(Role::Measure).pop().unwrap();
        assert_eq!((last.matchup.players[1].name.as_str(), last.most_pairs()), ("best16", 600), "{order}");
    }
}

#[test]
fn only_a_long_run_narrows_its_test_when_gains_are_small() {
    let finest = |pairs: u64| {
        let strength = |player: &Player| 0.01 * rounds(player);
        let setup = learning(&[&format!("budget.max_pairs={pairs}"), "test.max_pairs=1000"]);
        let run = Simulator::new(setup, strength).finish();
        run.of_role(Role::Check).last().unwrap().sprt.unwrap().elo1
    };
    assert_eq!([finest(50_000), finest(400_000)], [15.0, 7.5]);
}

#[test]
fn a_slower_candidate_must_gain_what_its_time_costs() {
    let setup = learning(&["measure.opponents=learned,best16"]);
    let named = |name: &str| setup.players.iter().find(|player| player.name == name).unwrap().clone();
    let bounds = |matchup: crate::arena::Matchup| {
        let sprt = crate::plan::gate::charging_for_time(setup.settings.test, &matchup);
        (sprt.elo0, sprt.elo1)
    };
    let slower = setup.matchup(named("learned"), named("best16"));
    let (elo0, elo1) = bounds(slower.clone());
    assert!((180.0..230.0).contains(&elo0) && elo1 == elo0 + 15.0, "{elo0}");
    let at_nodes = |nodes| bounds(slower.clone().at(crate::player::Limit { nodes, ..Default::default() })).0;
    let charges = [100, 2000, 6325, 20_000, 900_000].map(at_nodes);
    for (charge, worth) in charges.into_iter().zip([176.0, 176.0, 138.0, 100.0, 100.0]) {
        assert!((100.0 * charge / elo0 - worth).abs() < 1.5, "{charges:?}");
    }
    assert_eq!(bounds(slower.at_movetime(5)), (0.0, 15.0));
    assert_eq!(bounds(setup.matchup(named("learned"), named("learned"))), (0.0, 15.0));
    assert_eq!(bounds(setup.matchup(named("best16"), named("learned"))), (0.0, 15.0));
}

#[test]
fn a_run_that_can_afford_it_has_a_champion_before_halfway() {
    for budget in ["budget.max_pairs=16000", "budget.time=8m"] {
        let run = Simulator::new(learning(&[budget]), |player: &Player| 40.0 * rounds(player));
        let run = Simulator { seconds_a_pair: 0.005, ..run }.finish();
        let halfway = run.plan.campaign().unwrap().lineage.at_halfway(&run.plan.meter);
        assert_eq!(halfway.unwrap().generation, 1, "{budget}");
    }
}

#[test]
fn more_time_goes_to_training_and_not_to_a_guess_at_the_last_check() {
    let run = Simulator::new(learning(&["budget.time=4m"]), |player: &Player| 40.0 * rounds(player));
    let mut run = Simulator { seconds_a_pair: 0.005, ..run }.finish();
    let time = crate::config::Span(Duration::from_secs(360));
    run.plan.decide(&run.setup, Decision::Budget(Budget { time, ..Budget::default() }));
    let run = run.finish();
    let last_check = run.of_role(Role::Check).pop().unwrap();
    assert!(last_check.began_at as f64 * 0.005 > 0.9 * 360.0, "{}", last_check.began_at);
}

#[test]
fn a_full_network_grows_if_there_is_time_for_it_and_its_size_was_not_chosen() {
    let units = |changes: &[&str], budget: u64| {
        let mut run = Simulator::new(learning(changes), |player: &Player| 40.0 * rounds(player)).finish();
        run.plan.decide(&run.setup, in_pairs(budget));
        let learner = run.plan.program.get_mut().learner().unwrap();
        let point = Point { games: 10_000, positions: 3_000_000, ..Point::default() };
        learner.take(&Trained { evaluation: run.setup.settings.game.catalogue().default_evaluation(), point });
        learner.step(&run.setup, &run.plan.meter, 0).units
    };
    assert_eq!(units(&["budget.max_pairs=5000"], 100_000), 128);
    // As the summary advises.
    assert_eq!(units(&["budget.max_pairs=5000"], 10_000), 128);
    assert_eq!(units(&["budget.max_pairs=5000"], 6000), 64);
    assert_eq!(units(&["budget.max_pairs=5000", "learn.units=64"], 100_000), 64);
}
