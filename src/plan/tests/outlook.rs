//! The match of a run's champion against the one of half its budget.

use super::*;

/// The generations of the two sides of the last such match.
fn last_compared<F>(run: &Simulator<F>) -> Option<[u64; 2]> {
    run.closed.iter().rev().find_map(|phase| match phase.question {
        Some(Question::Outlook(earlier)) => Some([phase.generation, earlier]),
        _ => None,
    })
}

/// The adoptions that were over within so many pairs.
fn generation_at<F>(run: &Simulator<F>, pairs: u64) -> u64 {
    let is_adopted = |phase: &&Phase| phase.verdict() == Some(Verdict::Accepted);
    run.closed.iter().filter(is_adopted).filter(|check| check.began_at + check.pairs() <= pairs).count() as u64
}

#[test]
fn the_last_champion_meets_the_one_of_half_the_budget_as_that_grows() {
    let strength =
        |player: &Player| if player.name.starts_with(['n', 'c']) { 10.0 * value(player, "scGain") } else { 0.0 };
    let mut run = Simulator::new(setup("learn", "learn", &["budget.max_pairs=60000"]), strength);
    for budget in [60_000, 80_000, 250_000] {
        run.plan.decide(&run.setup, in_pairs(budget));
        run = run.finish();
        let expected = [generation_at(&run, budget), generation_at(&run, budget / 2)];
        assert!(expected[0] > expected[1] && expected[1] > 0, "{budget}: {expected:?}");
        assert_eq!(last_compared(&run), Some(expected), "{budget}");
        assert!(run.closed.iter().filter(|phase| phase.is_for_outlook()).all(Phase::needs_unseen_openings));
        assert!(!run.plan.campaign().unwrap().lineage.has_failed_late(&run.plan.meter));
    }
}

#[test]
fn a_tuner_that_finds_nothing_plays_no_such_match_and_fails_late() {
    for budget in ["budget.max_pairs=40000", "budget.iterations=4000"] {
        let run = Simulator::new(setup("tune", "quick", &[budget]), |_: &Player| 0.0).finish();
        let lineage = &run.plan.campaign().unwrap().lineage;
        assert_eq!(lineage.at_halfway(&run.plan.meter).map(|reign| reign.generation), Some(0), "{budget}");
        assert!(lineage.has_failed_late(&run.plan.meter) && last_compared(&run).is_none(), "{budget}");
    }
}

#[test]
fn a_candidate_that_gains_well_and_still_fails_its_test_is_no_sign_of_a_flat_run() {
    let setup = setup("learn", "learn", &["budget.max_pairs=20000", "test.elo0=200", "test.elo1=215"]);
    let run = Simulator::new(setup, |player: &Player| if player.name.starts_with("network") { 120.0 } else { 0.0 });
    let run = run.finish();
    assert_eq!(run.of_role(Role::Check).last().unwrap().verdict(), Some(Verdict::Rejected));
    assert!(!run.plan.campaign().unwrap().lineage.has_failed_late(&run.plan.meter));
}
