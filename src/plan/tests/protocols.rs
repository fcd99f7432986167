use super::*;

#[test]
fn only_a_passed_check_changes_the_champion_and_each_adoption_is_measured() {
    for method in ["spsa", "ladder"] {
        let mut run = Simulator::new(
            setup("tune", "quick", &["budget.max_pairs=20000", &format!("tune.method={method}")]),
            |player: &Player| 10.0 * distant_peak(player),
        );
        let mut champions = vec![run.plan.champion().unwrap().clone()];
        while run.step().is_some() {
            champions.extend(run.plan.champion().filter(|&now| Some(now) != champions.last()).cloned());
        }
        let passed: Vec<_> =
            run.of_role(Role::Check).into_iter().filter(|check| check.verdict() == Some(Verdict::Accepted)).collect();
        assert!(!passed.is_empty() && passed.iter().all(|check| check.tally.llr >= 2.94));
        assert!(
            passed
                .iter()
                .map(|check| &check.matchup.players[0].engine)
                .eq(champions[1..].iter().map(|champion| &champion.engine))
        );
        assert_eq!(run.of_role(Role::Measure).len(), 2 * passed.len());
        let streams: std::collections::HashSet<_> =
            run.closed.iter().filter(|phase| phase.role != Role::Screen).map(|phase| phase.opening_epoch).collect();
        assert_eq!(streams.len(), run.closed.len() - run.of_role(Role::Screen).len());
    }
}

#[test]
fn labo_v4_follows_the_original_protocol() {
    let mut spsa = Simulator::new(setup("tune", "labo-v4", &[]), distant_peak);
    let first = spsa.job(0).players();
    assert!((value(&first[0], "menace") + value(&first[1], "menace") - 120.0).abs() < 1e-4);
    assert_eq!(spsa.finish().of_role(Role::Tuning).iter().map(|phase| phase.pairs()).collect::<Vec<_>>(), [50; 4]);

    let ladder = Simulator::new(setup("tune", "labo-v4", &["tune.method=ladder"]), |player: &Player| {
        1000.0 * value(player, "cohesion").min(5.0)
    })
    .finish();
    let screens = ladder.of_role(Role::Screen);
    let names: Vec<&str> = screens.iter().map(|phase| phase.matchup.players[0].name.as_str()).collect();
    assert_eq!(
        names[..9],
        [
            "scGain=200",
            "cohesion=5",
            "scPerte=200",
            "cohesion=10",
            "cohesion=7.5",
            "cohesion=2.5",
            "edge=6",
            "cases=1",
            "mob=4"
        ]
    );
    assert_eq!(screens.len(), 60);
    assert!(
        screens
            .chunks(3)
            .all(|three| three.iter().all(|phase| phase.opening_epoch == Some(three[0].epoch) && phase.pairs() == 3))
    );
    assert!(screens.iter().all(|phase| (phase.matchup.ending.plies, phase.matchup.ending.margin) == (60, 400.0)));
    assert!(
        ladder
            .of_role(Role::Measure)
            .iter()
            .all(|phase| phase.pairs() == 25 && phase.matchup.players[1].name == "origin")
    );
}

#[test]
fn kaah_tunes_both_sets_equally_before_it_compares_them() {
    let mut run = Simulator::new(setup("study", "kaah", &["budget.time=100s"]), distant_peak);
    run.seconds_a_pair = 0.005;
    let run = run.finish();
    let [all, base, fair] = [Question::TuneAll, Question::TuneBase, Question::Fair]
        .map(|question| run.closed.iter().find(|phase| phase.question.as_ref() == Some(&question)).unwrap());
    assert_eq!((all.pairs(), all.matchup.tuned.len(), base.matchup.tuned.len()), (base.pairs(), 15, 7));
    assert!(fair.elo().elo_low > 0.0);
}
