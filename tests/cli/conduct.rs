//! A broken engine gives no verdict.

use crate::engines::{CHESS, scripted_lab};
use crate::lab::assert_has;

#[test]
fn an_engine_that_cannot_play_stops_the_run_with_its_last_words_on_either_side() {
    let (lab, engine) = scripted_lab();
    for after in [0, 2] {
        let broken = format!("{engine},Fault=crash,After={after}");
        for (side, players) in [("a", format!("{broken} {engine}")), ("b", format!("{engine} {broken}"))] {
            let run = format!("{side}{after}");
            let message = lab.stderr(&format!("test {players} --nodes 9 --elo1 100 --tc 60 {CHESS} --out {run}"), 1);
            for words in ["the network is missing", "fatal: giving up", "nodes 9"] {
                assert_has(&message, words);
            }
            let status = lab.status(&run);
            assert_eq!((status["state"].as_str(), status["verdict"].as_str()), (Some("paused"), Some("undecided")));
        }
    }
}

#[test]
#[ignore = "slow"]
fn forfeits_count_up_to_their_share_and_past_it_there_is_no_verdict() {
    let (lab, engine) = scripted_lab();
    let line = format!("test {engine} {engine},Fault=illegal --tc 60 --elo1 100 --max-pairs 40 {CHESS}");
    let allowed = lab.json(&format!("{line} --set faults.share=1"));
    assert_eq!(allowed["verdict"], "accepted", "{allowed}");
    assert_eq!(allowed["forfeits"], allowed["games"]);

    lab.stderr(&format!("{line} --out spoilt"), 1);
    let spoilt = lab.status("spoilt");
    assert!(spoilt["verdict"] == "undecided" && spoilt["too_many_forfeits"] == true, "{spoilt}");
    assert_has(&lab.run("status spoilt"), "No verdict");
    assert!(lab.read("spoilt/tests.csv").ends_with(",true\n"));
    lab.stderr(&format!("rate {engine} {engine},Fault=illegal --tc 60 {CHESS} --out rated"), 1);
    assert_eq!(lab.status("rated")["ratings"][0]["pairs"], 0);
}

#[test]
#[ignore = "slow"]
fn an_engine_that_overruns_its_limit_is_named_and_one_that_keeps_it_is_not() {
    let (lab, engine) = scripted_lab();
    for (options, limit, warning) in [
        ("Claim=depth~1~nodes~20000", "--nodes 200", Some("searches 20000 nodes a move")),
        ("Claim=depth~9", "--depth 3", Some("mean depth of 9.0")),
        ("Claim=depth~1~nodes~210", "--nodes 200", None),
        ("Claim=depth~3", "--depth 3", None),
        ("Fault=slow,Once=true", "--movetime 5", Some("ms a move")),
    ] {
        let run = lab.json(&format!("match {engine},{options} {engine} --pairs 1 {limit} {CHESS}"));
        let warnings = run["warnings"].to_string();
        assert_eq!(warnings.contains("not at that limit"), warning.is_some(), "{warnings}");
        assert_has(&warnings, warning.unwrap_or_default());
        assert!(run["engines"][1]["depth"] == 1.0 && run["engines"][1]["name"] == "Scripted 1.0", "{run}");
        assert_has(&lab.run(&format!("status {}", run["run"].as_str().unwrap())), "mean nodes");
    }
}
