use super::parameter_file::ParameterLine;
use super::*;
use crate::lab::testing::setup;

#[test]
#[ignore = "slow"]
fn every_preset_resolves_and_a_resolved_config_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    for (name, _) in PRESETS {
        let (kind, changes) = match name {
            "kaah" => ("study", &[][..]),
            "study" => ("study", &["study.names=caseE5"][..]),
            "learn" => ("learn", &[][..]),
            "discover" => ("discover", &[][..]),
            _ => ("tune", &[][..]),
        };
        let first = setup(kind, name, changes);
        let path = folder.path().join("config.toml");
        std::fs::write(&path, first.config_toml().unwrap()).unwrap();
        assert_eq!(setup(kind, path.to_str().unwrap(), &[]).config_toml().unwrap(), first.config_toml().unwrap());
    }
}

#[test]
fn a_limit_or_budget_replaces_the_presets_whole_section() {
    let settings = setup("tune", "overnight", &["limit.depth=3", "budget.max_pairs=50"]).settings;
    assert_eq!((settings.limit.nodes, settings.budget.time), (0, Span::default()));
}

#[test]
fn parameter_lines_read_alike_in_every_format_and_from_spreadsheets() {
    let parse_lines = |text: &str| parse_parameters(text).map(|(lines, _)| lines);
    let expected =
        |integer| vec![ParameterLine { name: "Move Overhead".into(), integer, numbers: [10.0, 0.0, 50.0, 2.5, 0.002] }];
    assert_eq!(parse_lines("Move Overhead,10,0,50,2.5,0.002\n"), Ok(expected(None)));
    assert_eq!(parse_lines("Move Overhead, INT, 10.0, 0, 50, 2.5, 0.002"), Ok(expected(Some(true))));
    assert_eq!(
        parse_lines("My list\n\nname;start;min;max;c_end;r_end\nMove Overhead;10;0;50;2,5;0,002;\n;;\n"),
        Ok(expected(None))
    );
    for text in [
        "Move Overhead 10 0 50 2.5 0.002",
        "Tuned in 2024\nnom,début,min,max,pas,taux\nMove Overhead,10,0,50,2.5,0.002",
        "Min,Max,Name,r_end,Default,c_end,remark\n0,50,Move Overhead,0.002,10,2.5,slow",
        "name\tvalue\tmax\tmin\tstep\nMove Overhead\t10\t50\t0\t2.5",
        "{\"Move Overhead\": {\"step\": 2.5, \"value\": 10, \"min_value\": 0, \"max_value\": 50}}",
    ] {
        assert_eq!(parse_lines(text), Ok(expected(None)), "{text}");
    }
    assert_eq!(parse_parameters("My list\n\ncompac\na,1,0,5,1,0.1").unwrap().1, [1, 3]);
    assert!(parse_lines("a,1,0,5,0,0.1\nb,2,2,2,1,0.1").unwrap().iter().all(ParameterLine::is_held));
    for (bad, cause) in [
        ("compac 1200 0 3000\na,1,0,5,1,0.1", "line 1: expected name,start,min,max"),
        ("name,min,max,début,pas,taux\na,0,5,1,1,0.1", "line 1: this header has another order"),
        ("{\"a\": {\"value\": 1}}", "min_value"),
        ("", "no parameter lines"),
        ("a,1,2", "line 1: expected name,start,min,max"),
        ("a,9,0,5,1,0.1", "start between them"),
        ("a,1,0,5,-1,0.1", "c_end from 0"),
        ("a,1,0,5,nan,0.1", "expected a finite number"),
        ("a,1,0,5,1,0.1\nb,x,y,z,w,v", "line 2"),
    ] {
        let refusal = parse_lines(bad).unwrap_err();
        assert!(refusal.contains(cause), "{bad}: {refusal}");
    }
}

#[test]
fn a_point_sets_thousands_apart_in_a_count_and_decimals_in_a_real_number() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "[budget]\nmax_pairs = 28.000 # all\n[test]\nelo1 = 12.500\n").unwrap();
    let settings = setup("tune", file.path().to_str().unwrap(), &["measure.pairs=1.000"]).settings;
    assert_eq!((settings.budget.max_pairs, settings.test.elo1, settings.measure.pairs), (28_000, 12.5, 1000));
}

#[test]
fn only_a_choice_of_the_classic_rule_selects_it_and_a_later_choice_overrides_it() {
    use crate::arena::Adjudication::{Classic, Consensus, None};
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "budget.max_pairs = 9\n[Ending]\nadjudicate = 'classic'\nmargin = 5").unwrap();
    let old = file.path().to_str().unwrap();
    for (config, changes, expected) in [
        ("quick", &[][..], (Consensus, 400, 0)),
        ("overnight", &[], (Consensus, 400, 0)),
        ("tablut", &[], (Consensus, 400, 0)),
        ("labo-v4", &[], (Classic, 80, 3)),
        (old, &[], (Classic, 80, 3)),
        ("quick", &["ending.plies=50"], (Consensus, 50, 0)),
        ("overnight", &["ending.adjudicate=classic", "ending.lead=2"], (Classic, 160, 2)),
        ("tablut", &["ending.adjudicate=Classic"], (Classic, 120, 0)),
        ("labo-v4", &["ending.adjudicate=none"], (None, 400, 0)),
        (old, &["ending.adjudicate=consensus"], (Consensus, 400, 0)),
        ("quick", &["ending.plies=50", "ending.adjudicate=none"], (None, 50, 0)),
    ] {
        let ending =
            setup("tune", config, &[changes, &["spsa.schedule=original"][..usize::from(changes.len() < 2)]].concat())
                .settings
                .ending;
        assert_eq!((ending.adjudicate, ending.plies, ending.lead), expected, "{config} {changes:?}");
    }
}
