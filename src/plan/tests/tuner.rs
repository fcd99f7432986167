use super::*;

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
            Simulator::new(setup("tune", "quick", &changes), distant_peak).finish()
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
    let mut run = Simulator::new(setup("tune", "quick", &changes), |player: &Player| {
        8.0 * value(player, "compac") - 8.0 * (value(player, "cohesion") - 4.0).abs()
    });
    while let Some(job) = run.step() {
        let [a, b] = job.players();
        assert!([&a, &b].iter().all(|player| (0.0..=60.0).contains(&value(player, "compac"))));
        assert_eq!(value(&a, "chain"), 10.0);
    }
    assert!(run.champion("compac") > 50.0);
    assert!(
        run.notes.iter().any(|note| note.starts_with("A candidate has compac at") && note.contains("hard limit")),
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
        let mut run = Simulator::new(setup("tune", "quick", &changes), |player: &Player| 1e5 * value(player, "center"));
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
        let mut run =
            Simulator::new(setup("tune", "quick", &changes), |player: &Player| slope * value(player, "late_moves"));
        while let Some(job) = run.step() {
            assert!(job.probe.is_empty() || job.probe[0] != job.probe[1]);
            assert!(job.probe.iter().all(|probe| probe.fract() == 0.0 && (1.0..=6.0).contains(probe)));
        }
        assert_eq!(run.champion("late_moves"), if slope < 0.0 { 1.0 } else { 6.0 });
    }
}

#[test]
fn one_hard_bound_holds_while_the_other_end_grows() {
    let changes = [
        "budget.max_pairs=12000",
        "tune.only=compac,edge,cases",
        "ranges.compac={min=0,hard='min'}",
        "ranges.edge={min=0,hard='MIN'}",
        "ranges.cases={max=-2,hard='max'}",
    ];
    let mut run =
        Simulator::new(setup("tune", "quick", &[&changes[..], &["weights=origin,cases=-3"]].concat()), distant_peak);
    while let Some(job) = run.step() {
        let [probe, _] = job.players();
        assert!(value(&probe, "compac") >= 0.0 && value(&probe, "edge") >= 0.0 && value(&probe, "cases") <= -2.0);
    }
    assert!(run.champion("compac") > 300.0, "{}", run.champion("compac"));
}

#[test]
fn a_bound_is_kept_by_the_change_that_alters_play_least() {
    let setup = setup("tune", "quick", &["tune.only=center,edge,cases,compac"]);
    let basis = spsa::basis::Basis::new(&setup, &setup.players[0], &mut vec![0, 1, 2, 3]).0;
    let bounds = [(0.0, 1e5); 4];
    assert_eq!(basis.project(&[1.0, 2.0, 3.0, 4.0], &bounds), [1.0, 2.0, 3.0, 4.0]);
    let point = [200.0, 200.0, -10.0, 900.0];
    let projected = basis.project(&point, &bounds);
    let terms = ["center", "edge", "cases", "compac"].map(|name| setup.survey.index(name).unwrap());
    let change = |other: &[f64]| -> f64 {
        let pairs = (0..4).flat_map(|a| (0..4).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| (other[a] - point[a]) * (other[b] - point[b]) * setup.survey.covariance[terms[a]][terms[b]])
            .sum()
    };
    assert!(
        projected[2].abs() < 1e-9 && change(&projected) < change(&[200.0, 200.0, 0.0, 900.0]) / 4.0,
        "{projected:?}"
    );
}

#[test]
fn mirrored_weights_that_start_equal_stay_equal_unless_the_run_is_classic() {
    for (change, is_tied) in [
        ("weights=origin", true),
        ("weights=origin,scGain=8", false),
        ("ranges.scPerte.hard=true", false),
        ("ending.adjudicate=classic", false),
    ] {
        let changes = ["budget.max_pairs=3000", "tune.only=center,scGain,scPerte", change];
        let strength = |player: &Player| value(player, "scGain").min(300.0);
        let run = Simulator::new(setup("tune", "quick", &changes), strength).finish();
        assert!(run.champion("scGain") > 20.0, "{change}: {}", run.champion("scGain"));
        assert_eq!(run.champion("scGain") == run.champion("scPerte"), is_tied, "{change}");
    }
}
