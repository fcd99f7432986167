//! `discover`, and its champion as a player.

use crate::lab::{Lab, assert_has, wait_until};

/// Small, and adopts criteria all the same.
pub const DISCOVER: &str = "discover --teacher learned --max-criteria 3 --max-pairs 4000 --depth 1 --seed 1 --elo1 80 \
    --set spsa.lag=8 --set measure.pairs=10 --set measure.opponents=texel --set discover.movetime=0";

#[test]
#[ignore = "slow"]
fn a_seed_gives_the_same_criteria_across_kills_and_the_champion_is_an_ordinary_player() {
    let lab = Lab::new();
    let run = lab.json(&format!("{DISCOVER} --threads 3 --out whole"));
    let found = run["discovered"].as_array().unwrap();
    assert!((1..=3).contains(&found.len()), "{run}");
    assert!(found.is_sorted_by(|one, other| one["elo"].as_f64() >= other["elo"].as_f64()));
    let page = lab.read("whole/report.html");
    for criterion in found {
        let name = criterion["name"].as_str().unwrap();
        assert_eq!(criterion["weight"], run["champion"][name]);
        assert!(criterion["pairs"].as_u64() > Some(20) && criterion["picture"].as_str().unwrap().contains('('));
        assert!(criterion["elo_low"].as_f64() > Some(0.0), "{criterion}");
        assert_eq!(criterion["marbles"].as_f64() > Some(0.0), criterion["weight"].as_f64() > Some(0.0));
        assert_ne!(criterion["example"]["with"], criterion["example"]["without"]);
        assert_has(&page, &format!("<h3>{name}</h3>"));
        assert_has(&lab.read("whole/discovered.csv"), name);
        let shown = lab.json(&format!("criteria {name} --criteria whole/discovered.criteria"));
        assert_eq!(shown["sentence"], criterion["sentence"]);
        assert_eq!(lab.json(&format!("criteria {name} --weights whole"))["marbles"], criterion["marbles"]);
    }
    let sizes = run["sizes"].as_array().unwrap();
    assert!(sizes[0]["criteria"] == serde_json::json!([]) && sizes.last().unwrap()["file"] == "champion.toml");
    for size in sizes {
        let listed = lab.json(&format!("criteria --weights whole/{}", size["file"].as_str().unwrap()));
        assert_eq!(listed["discovered"].as_array().map(Vec::len), size["criteria"].as_array().map(Vec::len));
        assert!(size["against"] == "texel" && size["pairs"].as_u64() > Some(0), "{size}");
    }

    // One kill lands in the search, and the others wherever they fall.
    let mut running = lab.spawn(&format!("{DISCOVER} --threads 2 --out killed"));
    wait_until("the search begins", || running.log().contains("searching"));
    let mut pairs = 300;
    for _ in 0..3 {
        drop(running);
        running = lab.spawn("resume killed --threads 1");
        pairs = lab.wait_for_pairs("killed", (pairs + 200).min(run["pairs"].as_u64().unwrap() - 1));
    }
    assert_eq!(running.exit_code(), Some(0), "{}", running.log());
    lab.assert_same_runs("whole", "killed");
    assert_eq!(lab.status("killed")["discovered"], run["discovered"]);

    let elsewhere = Lab::new();
    elsewhere.write("mine.toml", lab.read("whole/champion.toml"));
    assert_eq!(elsewhere.json("match mine.toml origin --pairs 1 --depth 1")["a_id"], run["champion_id"]);
    let name = found[0]["name"].as_str().unwrap();
    assert_has(&elsewhere.run("weights mine.toml --format js"), name);
    let study = elsewhere.json(&format!("study {name} --weights mine.toml --max-pairs 60 --depth 1"));
    assert_eq!(study["findings"][0]["name"], name);
}

#[test]
#[ignore = "slow"]
fn a_timed_run_learns_its_teacher_grows_and_repeats() {
    let lab = Lab::new();
    lab.run("discover --for 2s --depth 1 --set discover.movetime=0 --set spsa.lag=8 --out first");
    let more = lab.status("first")["seconds"].as_f64().unwrap().ceil() + 3.0;
    let longer = lab.json(&format!("resume first --for {more}s"));
    assert!(longer["training"]["positions"].as_u64() > Some(0), "{longer}");
    assert_eq!(lab.json("tune --repeat first --out again")["discovered"], longer["discovered"]);
    lab.assert_same_runs("first", "again");
}

#[test]
#[ignore = "slow"]
fn the_teacher_is_handed_over_as_the_player_that_was_measured() {
    let lab = Lab::new();
    let run = lab.json(
        "discover --max-pairs 2500 --depth 1 --seed 1 --set discover.movetime=0 --set measure.pairs=20 --out run",
    );
    assert_has(run["answer"].as_str().unwrap(), "is in teacher.network; it measures");
    let [against_best16, _] = &run["teacher"]["matches"].as_array().unwrap()[..] else { panic!("{run}") };
    assert_eq!(lab.json("match run/teacher.network best16 --pairs 1 --depth 1")["a_id"], against_best16["a_id"]);
}

#[test]
fn the_shipped_criteria_are_listed_with_their_weights_and_leave_their_names_free() {
    let lab = Lab::new();
    let weights = lab.json("weights discovered --format json");
    let listed = lab.json("criteria");
    let shipped = listed["discovered"].as_array().unwrap();
    assert!((5..=12).contains(&shipped.len()));
    for each in shipped {
        assert_eq!(each["weight"], weights[each["name"].as_str().unwrap()]);
    }
    assert_eq!(lab.json("weights best16,supportedPair=-37 --format json")["supportedPair"], -37.0);
    // They do not take those names from a file of the user's.
    lab.write("mine.criteria", "version 1 criterion supportedPair 'Mine' { return count(own & rim) }");
    assert_has(&lab.run("weights best16,supportedPair=1 --criteria mine.criteria"), "own & rim");
}

#[test]
#[ignore = "slow"]
fn each_shipped_card_has_a_clear_board_a_reason_and_a_line_that_loses_a_marble() {
    let lab = Lab::new();
    for criterion in lab.json("criteria")["discovered"].as_array().unwrap() {
        let name = criterion["name"].as_str().unwrap();
        let card = lab.json(&format!("criteria {name}"));
        // A marble with four allies is the front of four pairs.
        let clear = if name == "supportedPair" { 4..=4 } else { 1..=2 };
        assert!(clear.contains(&card["example"]["counts"][0].as_u64().unwrap()), "{card}");
        assert!(card["reasons"][0]["sentence"].is_string() && card["changed_move"]["line"][1].is_string(), "{card}");
    }
}

#[test]
#[ignore = "slow"]
fn a_student_that_is_its_own_teacher_claims_no_discovery() {
    let run = Lab::new().json("discover --weights best16 --teacher best16 --max-pairs 1200 --depth 1 --seed 1");
    assert_eq!(run["discovered"], serde_json::json!([]));
    assert_has(run["answer"].as_str().unwrap(), "Nothing was discovered: no new criterion imitates the teacher");
}

#[test]
fn too_small_a_budget_and_bad_settings_are_named() {
    let lab = Lab::new();
    for pairs in [1, 40] {
        let answer = lab.run(&format!("discover --max-pairs {pairs} --depth 1"));
        assert_has(&answer, "The budget was too small to seek criteria. The best player so far is still origin.");
    }
    for (line, cause) in [
        ("discover --game tablut", "for abalone, not for tablut"),
        ("discover --weights learned", "give it as --teacher"),
        ("discover --teacher uci:$LAB~engine", "is an external engine; expected a built-in player"),
        ("discover --max-criteria 101", "expected 1 to 100"),
        ("discover --adjudicate classic", "full or consensus games"),
        ("discover --teacher learned --set learn.units=64", "the teacher is given"),
        ("discover --set learn.checks=2", "no effect"),
        ("learn --set discover.rounds=2", "no effect"),
        ("tune discover", "a command of its own"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
}

#[test]
fn tuning_says_when_the_weights_have_stopped_gaining() {
    let lab = Lab::new();
    // Such steps spoil every candidate.
    let flags =
        "--depth 1 --seed 1 --max-pairs 600 --elo1 60 --set tune.check_every=30 --set spsa.lag=4 --set spsa.step=100";
    assert_has(
        &lab.run(&format!("tune --weights best16 {flags} --out flat")),
        "`pentalab discover --for 8h --weights flat`",
    );
    assert!(!lab.run(&format!("tune --weights best16 --only compac {flags}")).contains("discover"));
}

#[test]
fn the_preset_beats_the_best_weights_in_full_games() {
    let result = Lab::new().json("match discovered best16 --pairs 40 --adjudicate none --seed 1");
    assert!(result["elo_low"].as_f64() > Some(150.0), "{result}");
}
