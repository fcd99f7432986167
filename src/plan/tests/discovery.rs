//! The plan of `discover`, with simulated games and training, and a search that always finds the same.

use super::*;
use crate::criteria::testing::criterion;
use crate::discover::Fitted;
use crate::kinds::discover::plan::most_kept_pairs;

/// The fit has these, and each is worth so much Elo.
const FOUND: [(&str, &str, f64); 4] = [
    ("strong", "count(own & pushable)", 200.0),
    ("faint", "count(own & allies == 2)", 20.0),
    ("useless", "count(own & allies == 3)", 0.0),
    ("harmful", "count(own & allies == 5)", -40.0),
];

fn strength(player: &Player) -> f64 {
    FOUND.iter().filter(|(name, ..)| player.value(name).is_some()).map(|(.., elo)| elo).sum()
}

fn discovering(changes: &[&str]) -> Simulator<fn(&Player) -> f64> {
    let usual = ["budget.max_pairs=60000", "discover.movetime=0", "discover.worth_pairs=600"];
    Simulator::new(setup("discover", "discover", &[&usual, changes].concat()), strength)
}

impl<F: Fn(&Player) -> f64> Simulator<F> {
    fn discover(mut self) -> Self {
        while self.step().is_some() {
            let Some((_, search)) = self.plan.search_due(&self.setup) else { continue };
            let mut evaluation = search.student;
            let found = FOUND.map(|(name, count, _)| (criterion(name, &format!("return {count}")), -20.0));
            evaluation.weights_mut().criteria = found.into();
            let fitted = Fitted { evaluation, ideas: Vec::new(), explained_without: 0.5, explained: 0.6 };
            self.plan.take_fitted(&self.setup, Some(fitted));
        }
        self
    }
}

fn criteria(player: &Player) -> Vec<&str> {
    player.criteria().map(|criterion| criterion.name.as_str()).collect()
}

#[test]
#[ignore = "slow"]
fn only_proven_criteria_are_checked_and_a_doubtful_one_gets_more_games() {
    let run = discovering(&["discover.teacher=learned", "discover.rounds=1", "budget.max_pairs=100000"]).discover();
    assert_eq!(criteria(run.plan.champion().unwrap()), ["strong", "faint"]);
    let pairs = |name: &str| run.pairs_of(&Question::Control(name.into()));
    assert!(pairs("strong") == 600 && pairs("harmful") == 600 && pairs("useless") > 600);
    let check = *run.of_role(Role::Check).last().unwrap();
    assert_eq!(criteria(&check.matchup.players[0]), ["strong", "faint"]);
    assert!(check.sprt.unwrap().elo0 > 10.0, "the check does not charge for time");
    let discovery = run.plan.discovery().unwrap();
    assert!(discovery.refuted.contains(&"harmful".into()));
    assert!(discovery.exhibits.iter().all(|each| crate::stats::Elo::of(&each.worth.unwrap()).elo_low > 0.0));
    assert_eq!(discovery.smaller.iter().map(|player| criteria(player).len()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
#[ignore = "slow"]
fn after_a_round_that_gains_nothing_the_teacher_gets_the_rest_and_more_budget_buys_another_round() {
    let mut run = discovering(&["discover.rounds=4", "budget.max_pairs=600000"]).discover();
    let discovery = run.plan.discovery().unwrap();
    assert!(discovery.has_stalled() && discovery.rounds_begun < 4 && !discovery.exhibits.is_empty());
    let rounds = discovery.rounds_begun;
    let since_the_last_check = run.closed.iter().rev().take_while(|phase| phase.role != Role::Check);
    let training: u64 = since_the_last_check.filter(|phase| phase.role == Role::Training).map(Phase::pairs).sum();
    assert!(training > 300_000 && run.plan.meter.share() > 0.98, "{training}");
    run.plan.decide(&run.setup, in_pairs(700_000));
    let run = run.discover();
    assert!(run.plan.discovery().unwrap().rounds_begun == rounds + 1 && run.plan.meter.share() > 0.95);
}

#[test]
#[ignore = "slow"]
fn spsa_stops_once_the_weights_stay_where_they_are() {
    let changes = ["discover.teacher=learned", "discover.rounds=1", "budget.max_pairs=2000000", "spsa.step=0.01"];
    let run = discovering(&changes).discover();
    assert!(
        run.notes.iter().any(|note| note == "SPSA of fit 1 has converged after 40000 iterations"),
        "{:?}",
        run.notes
    );
    assert!(run.plan.own_pairs < 200_000 && run.plan.own_pairs < most_kept_pairs(&run.setup));
}
