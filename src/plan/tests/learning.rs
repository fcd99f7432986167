//! The plan of `learn`, with simulated games and training.

use super::*;

fn learning(changes: &[&str]) -> Setup {
    setup(RunKind::Learn, "learn", changes)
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
        assert_eq!(run.closed.last().unwrap().role, Role::Measure, "{budget}");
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
