use super::*;

#[test]
#[ignore = "slow"]
fn every_budget_is_kept_and_leaves_room_for_the_last_check_and_measurement() {
    for (kind, preset) in [("tune", "quick"), ("tune", "overnight"), ("tune", "labo-v4"), ("study", "kaah")] {
        for pairs in [1, 2, 7, 60, 999, 30_000] {
            let run =
                Simulator::new(setup(kind, preset, &[&format!("budget.max_pairs={pairs}")]), distant_peak).finish();
            assert!(
                run.plan.all_pairs <= pairs
                    && (run.plan.all_pairs >= pairs / 2 || pairs <= 2 || (kind == "study" && pairs < 60)),
                "{preset}: {} of {pairs}",
                run.plan.all_pairs
            );
        }
    }
    for seconds_a_pair in [0.002, 0.05] {
        let changes = ["budget.time=200s", "tune.only=compac,edge"];
        let mut run = Simulator::new(setup("tune", "overnight", &changes), distant_peak);
        run.seconds_a_pair = seconds_a_pair;
        let run = run.finish();
        assert!((170.0..=200.3).contains(&run.plan.meter.seconds), "{}", run.plan.meter.seconds);
        assert_eq!(
            run.closed.iter().rfind(|phase| [Role::Check, Role::Tuning].contains(&phase.role)).unwrap().role,
            Role::Check
        );
        let course: Vec<_> = run.closed.iter().map(|phase| (phase.role, phase.pairs(), phase.verdict())).collect();
        assert_eq!(run.of_role(Role::Transfer).len(), 6, "{course:?}");
        assert!(run.of_role(Role::Measure).iter().chain(&run.of_role(Role::Transfer)).all(|phase| phase.pairs() > 0));
        let has_third_round = run.closed.iter().any(|phase| phase.label == "SPSA round 3");
        assert!(has_third_round == (seconds_a_pair < 0.01), "{course:?}");
        assert!(seconds_a_pair > 0.01 || run.of_role(Role::Check).last().unwrap().sprt.unwrap().elo1 < 16.0);
    }
}

#[test]
#[ignore = "slow"]
fn a_plan_read_back_from_json_goes_on_alike_and_jobs_do_not_depend_on_when_they_are_made() {
    for (kind, preset) in [("tune", "quick"), ("study", "kaah"), ("study", "study")] {
        let changes = ["budget.max_pairs=3000", "study.names=compac,sumito32"];
        let setup = setup(kind, preset, &changes[..1 + usize::from(kind == "study")]);
        let new = || Simulator::new(setup.clone(), distant_peak);
        let (mut steady, mut disturbed) = (new(), new());
        let mut made_early = std::collections::HashMap::new();
        while let Some(job) = steady.step() {
            if job.number % 7 == 0 {
                disturbed.plan = serde_json::from_str(&serde_json::to_string(&disturbed.plan).unwrap()).unwrap();
            }
            let last = disturbed.plan.horizon().min(job.number + 100) - 1;
            made_early.insert((job.epoch, last), disturbed.job(last));
            assert_eq!(disturbed.step().as_ref(), Some(&job));
            assert!(made_early.remove(&(job.epoch, job.number)).is_none_or(|early| early == job));
        }
    }
}

#[test]
fn a_larger_budget_reopens_a_run_and_a_changed_engine_restarts_its_test() {
    for kind in ["match", "tune"] {
        let mut run = Simulator::new(setup(kind, "quick", &["budget.max_pairs=1000"]), distant_peak).finish();
        run.plan.decide(&run.setup, in_pairs(3000));
        assert!((2000..=3000).contains(&run.finish().plan.all_pairs));
    }
    let mut run = Simulator::new(setup("match", "quick", &["budget.max_pairs=100"]), distant_peak);
    (0..30).for_each(|_| drop(run.step()));
    run.plan.decide(&run.setup, Decision::Restart);
    let run = run.finish();
    assert_eq!(
        (run.plan.all_pairs, run.closed[0].counts(), run.plan.open_phases().next().unwrap().pairs()),
        (130, false, 100)
    );
}

#[test]
#[ignore = "slow"]
fn a_timed_round_spreads_its_checks_over_its_time_however_quick_or_late_the_first_results() {
    for (seconds_a_pair, delay) in [(0.0005, 0.0), (0.005, 60.0)] {
        let changes = ["budget.time=600s", "tune.only=compac", "spsa.lag=64"];
        let run = Simulator::new(setup("tune", "quick", &changes), distant_peak);
        let run = Simulator { seconds_a_pair, delay, ..run }.finish();
        let began = |check: &&Phase| (delay + check.began_at as f64 * seconds_a_pair) / 600.0;
        let shares: Vec<f64> = run.of_role(Role::Check).iter().map(began).collect();
        let is_on_time = |(share, due): (&f64, f64)| (share - due).abs() < 0.06;
        assert!(shares.len() == 4 && shares.iter().zip([0.25, 0.5, 0.75, 1.0]).all(is_on_time), "{shares:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_larger_budget_of_either_kind_is_used_and_shared_out_wherever_the_run_stood() {
    let time = crate::config::Span(Duration::from_secs(60));
    for budget in [Budget { max_pairs: 12_000, ..Budget::default() }, Budget { time, ..Budget::default() }] {
        for (kind, preset) in [("study", "kaah"), ("tune", "overnight")] {
            for stop_at in [0.1, 0.4, 0.7, 0.95] {
                let mut run = Simulator::new(setup(kind, preset, &["budget.time=20s"]), distant_peak);
                run.seconds_a_pair = 0.005;
                while run.plan.meter.share() < stop_at && run.step().is_some() {}
                run.plan.decide(&run.setup, Decision::Budget(budget));
                let run = run.finish();
                // Under a budget of pairs, a match at equal time plays few, as each takes long.
                let timed: u64 = run.closed.iter().filter(|phase| phase.matchup.is_timed()).map(Phase::pairs).sum();
                let surcharge = if budget.max_pairs > 0 { timed * (phase::TIMED_PAIR_COST - 1) } else { 0 };
                let pairs = run.plan.all_pairs;
                assert!(pairs + surcharge >= 8000 && pairs <= 12_020, "{preset} {stop_at}: {pairs} and {surcharge}");
                if preset == "kaah" {
                    let [all, base] = [Question::TuneAll, Question::TuneBase].map(|question| run.pairs_of(&question));
                    assert!(all == base && run.pairs_of(&Question::Fair) > 0, "{stop_at}: {all} and {base}");
                }
            }
        }
    }
}

#[test]
fn slow_work_after_an_adoption_does_not_eat_the_first_measurement() {
    let changes = ["budget.time=60s", "tune.only=compac,edge", "measure.opponents=texel,kaah"];
    let mut run = Simulator::new(setup("tune", "quick", &changes), distant_peak);
    run.seconds_a_pair = 0.01;
    while run.plan.phase().unwrap().role != Role::Measure {
        run.step();
    }
    // The clock jumps past this match's part, as it does after a survey.
    run.plan.open.as_mut().unwrap().allowance.until = run.plan.meter.clock_share();
    let run = run.finish();
    let pairs: Vec<u64> = run.of_role(Role::Measure).iter().map(|phase| phase.pairs()).take(3).collect();
    assert!(pairs.len() == 3 && pairs.iter().all(|&pairs| pairs >= TELLING_PAIRS), "{pairs:?}");
}
