use crate::lab::{Lab, assert_has};
use serde_json::json;

const POSITION: &str = "3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678";
const SENTENCE: &str = "=</script><img src=x> \\\"''' */ ${1}";

pub fn ideas(body: &str) -> String {
    format!("version 1\ncriterion myIdea \"{SENTENCE}\" {{\n  // was w = 1,5\n  // or w = 1.200\n  return {body}\n}}\n")
}

fn lab_with_ideas() -> Lab {
    let lab = Lab::new();
    lab.write("ideas.criteria", ideas("count(own & allies == 1)"));
    lab
}

fn kaah_rows() -> Vec<Vec<&'static str>> {
    include_str!("../data/kaah_terms.csv").lines().map(|line| line.split(',').collect()).collect()
}

#[test]
fn a_criterion_is_a_weight_like_any_other() {
    let lab = lab_with_ideas();
    let player = "origin,MYIDEA=15,billesAmies=2 --criteria ideas.criteria";
    let [plain, eval] = ["origin", player].map(|player| lab.json(&format!("eval {POSITION} --weights {player}")));
    assert_eq!((&eval["counts"]["myIdea"], &eval["counts"]["billesAmies"]), (&json!([3, 4]), &json!([11, 10])));
    assert_eq!(eval["score"].as_f64().unwrap() - plain["score"].as_f64().unwrap(), -15.0 + 2.0);
    assert_eq!([&plain, &eval].map(|eval| eval["terms"].as_object().unwrap().len()), [16, 18]);
    let rows = kaah_rows();
    let counts = &lab.json(&format!("eval {}", rows[1][0]))["counts"];
    for (column, expected) in rows[0].iter().zip(&rows[1]).skip(1) {
        let (name, side) = column.split_once('_').unwrap();
        assert_eq!(counts[name][usize::from(side == "enemy")].to_string(), *expected);
    }
    assert_has(&lab.run(&format!("analyze {POSITION} --depth 2 --weights {player}")), "myIdea");
    assert_has(
        &lab.stderr("eval belgian --weights origin,myIdae=1 --criteria ideas.criteria", 2),
        "did you mean \"myIdea\"",
    );

    assert_eq!(lab.json("weights origin,caseE5=0"), lab.json("weights origin"));
    let export = "weights best16,myIdea=15,billesAmies=2 --criteria ideas.criteria";
    for format in ["toml", "json"] {
        lab.write("saved", lab.run(&format!("{export} --format {format}")));
        assert_eq!(lab.json("weights saved"), lab.json(export));
    }
    let full = lab.json("weights kaah-full");
    assert_eq!([&full["piegeFin"], &full["menace"], &full["center"]], [1000.0, 240.0, 0.0]);
}

#[test]
#[ignore = "slow"]
fn criteria_are_listed_and_shown() {
    let lab = lab_with_ideas();
    assert_eq!(lab.json("criteria")["criteria"].as_array().unwrap().len(), 35);
    assert_eq!(lab.json("criteria --criteria ideas.criteria")["criteria"][0]["name"], "myIdea");
    let listed = lab.run("criteria");
    for name in ["scGain", "scPerte", "cases", "compac", "sumito", "menace", "fourch", "piege"] {
        assert_has(&listed, &format!("\n{name} "));
    }
    assert_has(&lab.run("criteria compac"), "mean distance");
    let shown = lab.json("criteria anglesdetriangles");
    let example = &shown["example"];
    let counts = &lab.json(&format!("eval {}", example["position"].as_str().unwrap()))["counts"]["anglesDeTriangles"];
    assert!(
        *counts == example["counts"]
            && counts[0] != 0
            && example["board"].as_str().unwrap().matches("(b)").count() >= 3
    );
    assert!((0.1..1.0).contains(&shown["term_not_zero"].as_f64().unwrap()) && shown["speed_cost"].is_f64());
    assert_has(&lab.stderr("criteria billesAmie", 2), "did you mean \"billesAmies\"");
}

#[test]
#[ignore = "slow"]
fn a_run_and_its_champion_keep_their_criteria_when_the_file_changes() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("mine")).unwrap();
    lab.write("mine/ideas.criteria", ideas("count(own & (ring0 | ring1 | ring2))"));
    lab.write("mine/tune.toml", "criteria = 'ideas.criteria'\nmeasure.pairs = 10\ntest.elo1 = 100");
    let tune = "--weights best16,myIdea=-3000 --only myIdea,caseE5 --depth 1 --max-pairs 500 --seed 1";
    let steady = lab.json(&format!("tune mine/tune.toml {tune} --threads 1 --out steady"));
    assert!(steady["adoptions"] != 0 && steady["champion"]["myIdea"].as_f64() > Some(-3000.0));
    let eval = |player: &str| lab.json(&format!("eval {POSITION} --weights {player}"));
    let before = eval("steady");

    lab.write("mine/ideas.criteria", ideas("count(own & edge)"));
    let clash = "--criteria mine/ideas.criteria --depth 1";
    assert_has(&lab.stderr(&format!("tune --weights steady {clash}"), 2), "another text of that name");
    assert_has(&lab.stderr(&format!("match steady,myIdea=1 origin --pairs 1 {clash}"), 2), "another text of that name");
    let rivals = format!("match steady/champion.toml origin,myIdea=9 --pairs 1 {clash}");
    assert_has(&lab.stderr(&rivals, 0), "two different criteria are named myIdea");
    let id =
        |flags: &str| lab.json(&format!("match origin,myIdea=9 origin --pairs 1 --depth 1 {flags}"))["a_id"].clone();
    assert_ne!(id("--criteria mine/ideas.criteria"), id("--criteria steady/run.criteria"));

    std::fs::remove_dir_all(lab.path("mine")).unwrap();
    assert_eq!([eval("steady"), eval("steady/champion.toml")], [before.clone(), before]);
    lab.run("tune steady/config.toml --threads 2 --out again");
    lab.assert_same_runs("steady", "again");
    assert_eq!(
        lab.json("status again")["champion_id"],
        lab.json("match steady/champion.toml origin --pairs 1 --depth 1")["a_id"]
    );
    lab.run("measure steady --against origin,myIdea=5 --pairs 2");
    assert_has(&lab.run("replay steady 1"), "myIdea");
    let page = lab.read("steady/report.html");
    assert!(page.contains("img src=x") && !page.contains("<img"));
}

#[test]
fn a_bad_criterion_stops_or_warns_before_any_game() {
    let lab = Lab::new();
    let line = "match origin,myIdea=1 origin --pairs 1 --depth 1 --criteria ideas.criteria";
    for (text, cause) in [
        (ideas("count(own &)"), "ideas.criteria, line 5, column 21: expected a value"),
        (ideas("3"), "constant"),
        (ideas("lost").replace("myIdea", "Sumito"), "a built-in term"),
        (ideas("lost").replace("myIdea", "caseE5"), "the library's criteria"),
        (ideas("lost").replace("myIdea", "depth"), "a player's setting"),
    ] {
        lab.write("ideas.criteria", text);
        assert_has(&lab.stderr(line, 2), cause);
    }
    assert!(!lab.path("results").exists());
    lab.write("ideas.criteria", ideas("count(own | enemy)"));
    assert_has(&lab.stderr(line, 0), "the term of myIdea is constant");
    assert_has(&lab.stderr(&format!("{line} --criteria ideas.criteria"), 2), "an earlier file");
    assert_has(&lab.stderr(&format!("{line} --game tablut"), 2), "not for tablut");
    assert_has(&lab.stderr(&line.replace(",myIdea=1", ""), 0), "no player uses");
    assert_has(&lab.stderr("tune --target abalassembly --only caseE5", 2), "Abalassembly has no caseE5");
    assert_has(&lab.stderr("study", 2), "nothing to study");
    assert_has(&lab.stderr("weights origin --game tablut --format js", 2), "abalone");
}

#[test]
#[ignore = "slow"]
fn a_study_finds_a_missing_term_and_needs_no_games_for_a_repeat() {
    let lab = Lab::new();
    lab.write("ideas.criteria", ideas("3 * count(own & edge)"));
    let study = lab.json("study compac myIdea --criteria ideas.criteria --max-pairs 4000 --seed 1 --out run");
    let [compac, repeat] = [0, 1].map(|index| &study["findings"][index]);
    assert_eq!(
        [&compac["name"], &compac["finding"], &repeat["finding"], &repeat["repeats"]],
        ["compac", "helps", "adds nothing", "edge"]
    );
    assert!(
        compac["weight"].as_f64() > Some(0.0)
            && compac["equal_time"]["pairs"].as_u64() > Some(0)
            && repeat["pairs"] == 0
    );
    assert_eq!(compac["tuning_pairs"], compac["base_tuning_pairs"]);
    assert!(lab.json("weights run")["compac"].as_f64() > Some(0.0));
    assert_has(&lab.read("run/study.csv"), "\ncompac,helps,");
    assert_has(&lab.read("run/report.html"), "adds nothing");
    lab.run("verify run");
}
