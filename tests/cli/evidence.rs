//! What counts as evidence: no game twice, and no finding from too few.

use crate::lab::{Lab, assert_has};
use serde_json::Value;

const ELO_KEYS: [&str; 4] = ["elo", "elo_low", "elo_high", "elo_margin"];

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The moves of each game of a run.
#[cfg(unix)]
fn move_lists(lab: &Lab, run: &str) -> Vec<String> {
    let export = lab.run(&format!("export {run}"));
    export.split("\n\n").filter(|part| part.starts_with("1.")).map(String::from).collect()
}

#[test]
fn a_repeated_pair_is_not_counted_under_any_limit_or_engine() {
    let lab = Lab::new();
    for players in ["origin,center=0 origin", "uci:$LAB~engine,center=0 uci:$LAB~engine"] {
        for limit in ["--depth 2", "--depth 2 --movetime 1000", "--depth 2 --tc 1000"] {
            let run = lab.json(&format!("test {players} {limit} --opening-plies 0 --seed 1"));
            assert_eq!(run["pairs"], 1, "{players} {limit}");
            assert_eq!(run["verdict"], "undecided");
            assert_has(&run["warnings"].to_string(), "gave the same games");
        }
    }
    let varied = lab.json("test origin,center=0 origin --depth 2 --movetime 1000 --seed 1");
    assert_eq!(varied["verdict"], "rejected");
}

#[test]
fn more_budget_adds_no_repeats_to_a_match_a_rating_or_a_measurement() {
    let lab = Lab::new();
    let few = "--depth 1 --movetime 1000 --opening-plies 1 --set opening.balance=0 --seed 1";
    lab.run(&format!("match kaah origin {few} --pairs 26 --out match"));
    assert_eq!(lab.json("resume match --max-pairs 100")["pairs"], 26);
    lab.run(&format!("rate kaah origin {few} --max-pairs 20 --out rate"));
    assert_eq!(lab.json("resume rate --max-pairs 100")["pairs"], 26);
    lab.run(&format!("tune {few} --max-pairs 2 --out tune"));
    lab.run("measure tune --against kaah --pairs 20");
    assert_eq!(lab.json("measure tune --against kaah --pairs 20")["pooled"][0]["pairs"], 26);
}

#[cfg(unix)]
#[test]
fn an_engine_that_varies_at_a_fixed_depth_goes_on_from_one_opening() {
    let lab = Lab::new();
    // Each game gets another weight, which the lab knows nothing of.
    let script = "n=0; while read -r line; do echo \"$line\"; if [ \"$line\" = ucinewgame ]; then \
        n=$((n + 1)); echo \"setoption name compac value $((n * n * 3))\"; fi; done | \"$1\" engine";
    lab.write("varied.sh", script);
    let run = lab.json("match uci:sh~varied.sh~$LAB texel --depth 2 --opening-plies 0 --pairs 4 --threads 1 --out run");
    assert_eq!(run["pairs"], 4);
    let mut games = move_lists(&lab, "run");
    games.sort();
    games.dedup();
    assert_eq!(games.len(), 8);
    lab.run("verify run");
}

/// Wherever `too_few_games` is true, no figure stands beside it.
fn count_too_few(value: &Value) -> usize {
    let is_too_few = value["too_few_games"] == true;
    if is_too_few {
        for key in ELO_KEYS.into_iter().chain(["los", "nelo", "normal_low"]) {
            assert!(value[key].is_null(), "{key} in {value}");
        }
    }
    let inner = match value {
        Value::Object(entries) => entries.values().map(count_too_few).sum(),
        Value::Array(items) => items.iter().map(count_too_few).sum(),
        _ => 0,
    };
    inner + usize::from(is_too_few)
}

#[test]
fn too_few_games_give_no_figure_in_any_json_or_table() {
    let lab = Lab::new();
    for line in [
        "match kaah origin --pairs 3 --out match",
        "test kaah origin --max-pairs 3",
        "rate kaah texel origin --pairs 2",
        "tune --max-pairs 6",
        "study sumito32 --max-pairs 6",
        "sprt 0 1 1 1 0",
    ] {
        assert!(count_too_few(&lab.json(line)) > 0, "{line}");
    }
    assert_has(&lab.read("match/tests.csv"), ",,,,,,,,,,,,false");
}

#[test]
fn a_study_without_games_finds_nothing_and_says_so_first() {
    let lab = Lab::new();
    let run = lab.json("kaah --movetime 600 --for 1s --out run");
    assert_eq!(run["games"], 0);
    let answer = run["answer"].as_str().unwrap();
    assert!(answer.starts_with("There are too few games"), "{answer}");
    assert_has(&lab.read("run/report.html"), answer);
    for finding in run["findings"].as_array().unwrap() {
        assert_eq!(finding["finding"], "too few games");
        assert_eq!(finding["no_equal_time"], "no budget left");
        assert!(number(&finding["speed_cost_margin"]) > 0.0, "{finding}");
    }
    let status = lab.run("status run");
    let row = status.lines().find(|line| line.starts_with("sumito")).unwrap();
    assert_has(row, "no budget left");
    assert_has(row, "% ± ");
    assert_has(&status, "\nscPerte (with scGain) ");
}

#[test]
fn a_clean_sweep_is_a_bound_everywhere() {
    let lab = Lab::new();
    for (line, bound, known) in [
        ("sprt 0 0 0 0 30", "lower", "elo_low"),
        ("sprt 30 0 0 0 0", "upper", "elo_high"),
        ("match learned origin,depth=1 --pairs 12 --seed 1 --out sweep", "lower", "elo_low"),
    ] {
        let found = lab.json(line);
        assert_eq!(found["bound"], bound, "{found}");
        for key in ELO_KEYS {
            assert_eq!(found[key].is_number(), key == known || key == "elo", "{key} in {found}");
            assert_eq!(found["elo"], found[known]);
        }
    }
    let rated = lab.run("rate learned origin,depth=1 --pairs 12 --seed 1 --out rated --json");
    let printed = [lab.run("sprt 0 0 0 0 30"), lab.run("status sweep")];
    for text in printed.into_iter().chain([rated, lab.read("sweep/tests.csv"), lab.read("rated/ratings.csv")]) {
        assert!(!text.contains("1199.8") && !text.contains("+1200"), "{text}");
    }
}

#[test]
fn a_note_on_a_bound_does_not_say_that_a_candidate_was_adopted() {
    let line = "tune --only center --set ranges.center.min=0 --set ranges.center.max=6 --set ranges.center.hard=true";
    let run = Lab::new().json(&format!("{line} --depth 1 --max-pairs 60 --seed 1 --set spsa.step=0.01"));
    assert_eq!(run["adoptions"], 0);
    assert_has(&run["warnings"].to_string(), "A candidate has center at");
}

#[test]
fn a_test_of_a_book_starts_within_the_book_or_is_refused() {
    let lab = Lab::new();
    lab.run("book grow belgian --weights best16 --nodes 3000 --max-positions 60 --out book");
    let players = "origin,book=book origin --depth 1 --seed 1";
    let run = lab.json(&format!("match {players} --pairs 20 --out run"));
    assert!(run["penta"][2].as_u64() < Some(20), "{run}");
    for game in 1..=6 {
        let replay = lab.json(&format!("replay run {game}"));
        let frames = &replay["frames"].as_array().unwrap()[1..=replay["opening_plies"].as_u64().unwrap() as usize];
        let moves: Vec<&str> = frames.iter().map(|frame| frame["move"].as_str().unwrap()).collect();
        assert_eq!(lab.json(&format!("book probe book belgian {}", moves.join(" ")))["in_book"], true);
    }
    assert_has(&lab.stderr(&format!("test {players} --opening-plies 8"), 2), "would have no effect");
    assert_has(&lab.stderr(&format!("test {players} --layout standard"), 2), "give its start as --layout");
}

#[test]
fn a_book_takes_no_training_games_from_a_run_or_its_export() {
    let lab = Lab::new();
    lab.run("learn --weights nothing --max-pairs 120 --depth 1 --plies 60 --seed 3 --set measure.pairs=5 --out run");
    let all = lab.json("games run")["games"].as_array().unwrap().clone();
    let real = all.iter().filter(|game| game["role"] != "training").count();
    assert!(0 < real && real < all.len());
    for format in ["games", "standard"] {
        lab.write(format, lab.run(&format!("export run --format {format}")));
    }
    for source in ["run", "games", "standard"] {
        assert_eq!(lab.json(&format!("book build {source} --out {source}.book"))["games"], real, "{source}");
    }
}

#[test]
fn many_threads_analyse_as_deep_as_one() {
    let lab = Lab::new();
    let depth = |threads: u32| {
        lab.json(&format!("analyze belgian --weights best16 --nodes 200000 --threads {threads}"))["depth"].clone()
    };
    assert_eq!(depth(1024), depth(1));
    assert_eq!(depth(8), depth(1));
}

#[test]
#[ignore = "slow"]
fn nine_agreed_draws_in_ten_are_those_of_the_full_games() {
    let lab = Lab::new();
    let mut agreed = 0;
    for (index, players) in ["best16 texel --seed 7", "best16 texel --layout standard --seed 8"].iter().enumerate() {
        let games = |run: &str, filter: &str| {
            lab.json(&format!("games {run}{index} {filter}"))["games"].as_array().unwrap().clone()
        };
        let run = lab.json(&format!("match {players} --pairs 1500 --out short{index}"));
        lab.run(&format!("match {players} --pairs 1500 --adjudicate none --out full{index}"));
        let audit = &run["adjudication"]["draws"];
        assert!(audit["adjudicated"] == 0 || number(&audit["held_rate"]) >= 0.9, "{audit}");
        let (draws, full) = (games("short", "--ending agreed-draw"), games("full", ""));
        let held =
            draws.iter().filter(|game| full[number(&game["id"]) as usize - 1]["result"] == game["result"]).count();
        assert!(held * 10 >= draws.len() * 9, "{held} of {}", draws.len());
        assert_eq!(games("short", "--ending consensus").len(), run["adjudication"]["adjudicated"]);
        agreed += draws.len();
    }
    assert!(agreed > 100, "{agreed}");
}
