use super::*;
use crate::arena::{GameRecord, Stream, stream};
use crate::config::testing::setup;
use crate::games::{Ending, Outcome};
use crate::stats::{Model, Sprt, Verdict, expected_score};
use rand::RngExt;
use std::time::Duration;

/// Plays a plan on simulated games, in which `elo` gives a player's strength.
struct Simulator<F> {
    setup: Setup,
    plan: Plan,
    elo: F,
    /// Each pair advances the clock by this much.
    seconds_a_pair: f64,
    /// The seconds before the first result.
    delay: f64,
    closed: Vec<Phase>,
    notes: Vec<String>,
}

impl<F: Fn(&Player) -> f64> Simulator<F> {
    fn new(setup: Setup, elo: F) -> Self {
        Simulator {
            plan: Plan::new(&setup),
            setup,
            elo,
            seconds_a_pair: 0.0,
            delay: 0.0,
            closed: vec![],
            notes: vec![],
        }
    }

    fn job(&mut self, number: u64) -> Job {
        self.plan.job(&self.setup, number, Opening { start: "".into(), moves: vec![] }).unwrap()
    }

    fn step(&mut self) -> Option<Job> {
        for output in self.plan.outbox.drain(..) {
            match output {
                Output::Closed(phase) => self.closed.push(*phase),
                Output::Note { text, .. } => self.notes.push(text),
                Output::Path(_) => {}
            }
        }
        let number = self.plan.phase()?.pairs();
        assert!(self.plan.horizon() > number, "an open phase offers no job");
        let job = self.job(number);
        let [a, b] = job.players().map(|player| (self.elo)(&player));
        let mut rng = stream(self.setup.settings.seed, job.epoch, number, Stream::Opening);
        let games = [a - b, b - a].map(|lead| {
            let outcome = if rng.random_bool(expected_score(lead)) { Outcome::FirstWins } else { Outcome::SecondWins };
            GameRecord {
                moves: vec![],
                outcome,
                ending: Ending::Lead,
                opinions: [None; 2],
                scores: vec![],
                note: String::new(),
            }
        });
        self.plan.accept(&self.setup, &PairResult { games, effort: Default::default() });
        if self.seconds_a_pair > 0.0 {
            // As in a real run, the plan hears the clock a thousand times at most.
            let (meter, seconds) = (self.plan.meter, self.delay + self.plan.own_pairs as f64 * self.seconds_a_pair);
            if seconds >= meter.seconds + meter.budget.time.0.as_secs_f64() / 1000.0 {
                self.plan.decide(&self.setup, Decision::Clock(seconds));
            }
        }
        Some(job)
    }

    fn finish(mut self) -> Self {
        while self.step().is_some() {}
        self
    }

    fn of_role(&self, role: Role) -> Vec<&Phase> {
        self.closed.iter().filter(|phase| phase.role == role).collect()
    }

    fn champion(&self, name: &str) -> f64 {
        value(self.plan.champion().unwrap(), name)
    }
}

fn value(player: &Player, name: &str) -> f64 {
    player.value(crate::games::GameKind::Abalone, name).unwrap()
}

/// Strength that peaks far outside the default range of compac, and below zero for edge.
fn distant_peak(player: &Player) -> f64 {
    -300.0 * (value(player, "compac") / 600.0 - 1.0).abs() - 100.0 * (value(player, "edge") / 40.0 + 1.0).abs()
}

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

#[test]
fn only_a_passed_check_changes_the_champion_and_each_adoption_is_measured() {
    for method in ["spsa", "ladder"] {
        let mut run = Simulator::new(
            setup(RunKind::Tune, "quick", &["budget.max_pairs=20000", &format!("tune.method={method}")]),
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
fn every_budget_is_kept_and_leaves_room_for_the_last_check_and_measurement() {
    for (kind, preset) in
        [(RunKind::Tune, "quick"), (RunKind::Tune, "overnight"), (RunKind::Tune, "labo-v4"), (RunKind::Kaah, "kaah")]
    {
        for pairs in [1, 2, 7, 60, 999, 30_000] {
            let run =
                Simulator::new(setup(kind, preset, &[&format!("budget.max_pairs={pairs}")]), distant_peak).finish();
            assert!(
                run.plan.all_pairs <= pairs && run.plan.all_pairs >= pairs / 2,
                "{preset}: {} of {pairs}",
                run.plan.all_pairs
            );
        }
    }
    for seconds_a_pair in [0.002, 0.05] {
        let mut run = Simulator::new(setup(RunKind::Tune, "overnight", &["budget.time=200s"]), distant_peak);
        run.seconds_a_pair = seconds_a_pair;
        let run = run.finish();
        assert!((170.0..=200.3).contains(&run.plan.meter.seconds), "{}", run.plan.meter.seconds);
        assert_eq!(
            run.closed.iter().rfind(|phase| [Role::Check, Role::Tuning].contains(&phase.role)).unwrap().role,
            Role::Check
        );
        assert_eq!(run.of_role(Role::Transfer).len(), 6);
        assert!(run.of_role(Role::Measure).iter().chain(&run.of_role(Role::Transfer)).all(|phase| phase.pairs() > 0));
        assert!(seconds_a_pair > 0.01 || run.of_role(Role::Check).last().unwrap().sprt.unwrap().elo1 < 16.0);
    }
}

#[test]
fn a_plan_read_back_from_json_goes_on_alike_and_jobs_do_not_depend_on_when_they_are_made() {
    for (kind, preset) in [(RunKind::Tune, "quick"), (RunKind::Kaah, "kaah")] {
        let new = || Simulator::new(setup(kind, preset, &["budget.max_pairs=3000"]), distant_peak);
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
fn the_adaptive_schedule_leaves_its_ranges_and_beats_the_others_on_a_simulated_objective() {
    let mean_elo = |schedule: &str| {
        let runs = (1..=3).map(|seed| {
            let changes = [
                "budget.max_pairs=12000",
                "tune.only=compac,edge",
                &format!("spsa.schedule={schedule}"),
                &format!("seed={seed}"),
            ];
            Simulator::new(setup(RunKind::Tune, "quick", &changes), distant_peak).finish()
        });
        runs.map(|run| distant_peak(run.plan.champion().unwrap())).sum::<f64>() / 3.0
    };
    let [adaptive, fishtest, original] = ["adaptive", "fishtest", "original"].map(mean_elo);
    println!("Elo below the peak: adaptive {adaptive:.0}, fishtest {fishtest:.0}, original {original:.0}");
    assert!(adaptive > -150.0 && fishtest < -350.0 && original < -350.0, "{adaptive} {fishtest} {original}");
}

#[test]
fn a_hard_limit_holds_and_warns_and_a_redundant_term_is_left_alone() {
    let changes = ["budget.max_pairs=12000", "tune.only=compac,cohesion,chain", "ranges.compac.hard=true"];
    let mut run =
        Simulator::new(setup(RunKind::Tune, "quick", &changes), |player: &Player| 8.0 * value(player, "compac"));
    while let Some(job) = run.step() {
        let [a, b] = job.players();
        assert!([&a, &b].iter().all(|player| (0.0..=60.0).contains(&value(player, "compac"))));
        assert_eq!(value(&a, "chain"), 10.0);
    }
    assert!(run.champion("compac") > 50.0);
    assert!(
        run.notes.iter().any(|note| note.starts_with("compac ended") && note.contains("hard limit")),
        "{:?}",
        run.notes
    );
    assert!(run.notes.iter().any(|note| note.contains("chain is redundant: its term equals 0.5 × cohesion")));
}

#[test]
fn the_published_schedules_probe_and_step_by_their_formulas() {
    let centre_and_probe =
        |job: &Job| (f64::from(job.probe[0] + job.probe[1]) / 2.0, f64::from(job.probe[0] - job.probe[1]).abs() / 2.0);
    let a_1 = 0.02 * 4.8f64.powi(2) * (110.0f64 / 11.0).powf(0.602);
    for (schedule, probes, step) in [
        ("original", [1.0, 2.0f64].map(|k| 0.8 / k.powf(0.101)), 60.0 / 11f64.powf(0.602) * 40.0 / 60.0),
        ("fishtest", [1.0, 2.0f64].map(|k| 4.8 * (100.0 / k).powf(0.101)), 2.0 * a_1 / (4.8 * 100f64.powf(0.101))),
    ] {
        let changes = [
            "budget.iterations=100",
            "spsa.lag=1",
            "tune.only=center",
            "weights=origin,center=15",
            &format!("spsa.schedule={schedule}"),
        ];
        let mut run =
            Simulator::new(setup(RunKind::Tune, "quick", &changes), |player: &Player| 1e5 * value(player, "center"));
        let [first, second] = [(); 2].map(|()| centre_and_probe(&run.step().unwrap()));
        for (found, expected) in [(first.0, 15.0), (first.1, probes[0]), (second.0, 15.0 + step), (second.1, probes[1])]
        {
            assert!((found - expected).abs() < 1e-4, "{schedule}: {found} against {expected}");
        }
    }
}

#[test]
fn integer_probes_always_differ_and_stay_in_range() {
    let changes = [
        "budget.max_pairs=2000",
        "limit.nodes=1000",
        "tune.only=late_moves",
        "ranges.late_moves={min=1,max=6,hard=true}",
        "spsa.probe=0.01",
    ];
    for slope in [-300.0, 300.0] {
        let mut run = Simulator::new(setup(RunKind::Tune, "quick", &changes), |player: &Player| {
            slope * value(player, "late_moves")
        });
        while let Some(job) = run.step() {
            assert!(job.probe.is_empty() || job.probe[0] != job.probe[1]);
            assert!(job.probe.iter().all(|probe| probe.fract() == 0.0 && (1.0..=6.0).contains(probe)));
        }
        assert_eq!(run.champion("late_moves"), if slope < 0.0 { 1.0 } else { 6.0 });
    }
}

#[test]
fn labo_v4_follows_the_original_protocol() {
    let mut spsa = Simulator::new(setup(RunKind::Tune, "labo-v4", &[]), distant_peak);
    let first = spsa.job(0).players();
    assert!((value(&first[0], "menace") + value(&first[1], "menace") - 120.0).abs() < 1e-4);
    assert_eq!(spsa.finish().of_role(Role::Tuning).iter().map(|phase| phase.pairs()).collect::<Vec<_>>(), [50; 4]);

    let ladder = Simulator::new(setup(RunKind::Tune, "labo-v4", &["tune.method=ladder"]), |player: &Player| {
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
fn the_study_tunes_both_sets_equally_and_adopts_nothing() {
    let mut run = Simulator::new(setup(RunKind::Kaah, "kaah", &["budget.time=100s"]), distant_peak);
    run.seconds_a_pair = 0.005;
    let run = run.finish();
    let [all, base] = run.of_role(Role::Tuning)[..] else { panic!("expected two tunings") };
    assert_eq!((all.pairs(), all.matchup.tuned.len(), base.matchup.tuned.len()), (base.pairs(), 15, 7));
    assert_eq!((run.of_role(Role::Match).len(), run.of_role(Role::Test).len(), run.plan.champion()), (19, 2, None));
    assert!(run.closed.last().unwrap().elo().elo_low > 0.0);
}

#[test]
fn a_larger_budget_reopens_a_run_and_a_changed_engine_restarts_its_test() {
    let more = |max_pairs| {
        Decision::Budget(Budget { max_pairs, time: crate::config::Span(Duration::ZERO), ..Budget::default() })
    };
    for kind in [RunKind::Match, RunKind::Tune] {
        let mut run = Simulator::new(setup(kind, "quick", &["budget.max_pairs=1000"]), distant_peak).finish();
        run.plan.decide(&run.setup, more(3000));
        assert!((2000..=3000).contains(&run.finish().plan.all_pairs));
    }
    let mut run = Simulator::new(setup(RunKind::Match, "quick", &["budget.max_pairs=100"]), distant_peak);
    (0..30).for_each(|_| drop(run.step()));
    run.plan.decide(&run.setup, Decision::Restart);
    let run = run.finish();
    assert_eq!(
        (run.plan.all_pairs, run.closed[0].counts(), run.plan.open_phases().next().unwrap().pairs()),
        (130, false, 100)
    );
}

#[test]
fn a_timed_round_spreads_its_checks_over_its_time_however_quick_or_late_the_first_results() {
    for (seconds_a_pair, delay) in [(0.0005, 0.0), (0.005, 60.0)] {
        let changes = ["budget.time=600s", "tune.only=compac", "spsa.lag=64"];
        let run = Simulator::new(setup(RunKind::Tune, "quick", &changes), distant_peak);
        let run = Simulator { seconds_a_pair, delay, ..run }.finish();
        let began = |check: &&Phase| (delay + check.began_at as f64 * seconds_a_pair) / 600.0;
        let shares: Vec<f64> = run.of_role(Role::Check).iter().map(began).collect();
        let is_on_time = |(share, due): (&f64, f64)| (share - due).abs() < 0.06;
        assert!(shares.len() == 4 && shares.iter().zip([0.25, 0.5, 0.75, 1.0]).all(is_on_time), "{shares:?}");
    }
}

#[test]
fn a_larger_budget_of_either_kind_is_used_and_shared_out_wherever_the_run_stood() {
    let time = crate::config::Span(Duration::from_secs(60));
    for budget in [Budget { max_pairs: 12_000, ..Budget::default() }, Budget { time, ..Budget::default() }] {
        for (kind, preset) in [(RunKind::Kaah, "kaah"), (RunKind::Tune, "overnight")] {
            for stop_at in [0.1, 0.4, 0.7, 0.95] {
                let mut run = Simulator::new(setup(kind, preset, &["budget.time=20s"]), distant_peak);
                run.seconds_a_pair = 0.005;
                while run.plan.meter.share() < stop_at && run.step().is_some() {}
                run.plan.decide(&run.setup, Decision::Budget(budget));
                let run = run.finish();
                assert!((8000..=12_020).contains(&run.plan.all_pairs), "{preset} {stop_at}: {}", run.plan.all_pairs);
                if kind == RunKind::Kaah {
                    let [all, base] = run.of_role(Role::Tuning)[..] else { panic!("expected two tunings") };
                    assert_eq!((all.pairs(), run.of_role(Role::Match).len()), (base.pairs(), 19), "{stop_at}");
                }
            }
        }
    }
}
