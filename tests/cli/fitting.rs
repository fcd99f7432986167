//! `fit`, and positions as CSV.

use crate::lab::{Lab, assert_has};

#[test]
fn a_fit_to_a_run_or_its_file_lowers_the_held_out_loss_and_says_how_to_test_it() {
    let lab = Lab::new();
    lab.run("match best16 texel --pairs 200 --depth 1 --seed 1 --adjudicate none --out run");
    lab.write("games.apgn", lab.run("export run"));
    lab.write("ideas.criteria", crate::criteria::ideas("count(own & allies == 1)"));
    for source in ["run", "games.apgn"] {
        let fit = lab.json(&format!("fit {source} --criteria ideas.criteria"));
        assert!(fit["loss"].as_f64() < fit["start_loss"].as_f64() && fit["champion"]["myIdea"] != 0.0, "{fit}");
        assert_eq!((fit["games"].as_u64(), fit["held_out_games"].as_u64()), (Some(400), Some(80)));
        let command = fit["test_command"].as_str().unwrap().replace("pentalab ", "").replace(['\'', '"'], "");
        lab.run(&format!("{command} --max-pairs 2 --depth 1"));
    }
    assert_has(&lab.run("fit run --only compac,SUMITO32 --out fitted.toml"), "not an Elo gain");
    let weights = lab.json("weights fitted.toml");
    assert!(weights["center"] == 6.0 && weights["compac"].as_f64() > Some(0.0) && weights["sumito32"].is_number());

    lab.write("few.apgn", lab.run("export run --limit 5"));
    for (line, cause) in [
        ("fit few.apgn", "too few games"),
        ("fit run --only compact", "did you mean \"compac\""),
        ("fit run --out fitted.toml", "choose another name"),
        ("fit run --game tablut", "is a run of abalone"),
    ] {
        assert_has(&lab.stderr(line, 2), cause);
    }
}

#[test]
fn exported_positions_agree_with_eval_and_with_the_list_of_games() {
    let lab = Lab::new();
    lab.run("match texel,sumito32=30 origin --pairs 2 --depth 1 --seed 1 --out run");
    let text = lab.run("export run --format positions --terms --result black --limit 1");
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let game = lab.json("games run --result black --limit 1")["games"][0].clone();
    assert_eq!(Some(rows.len() as u64 + 6), game["plies"].as_u64());
    for row in [&rows[20], &rows[21]] {
        let player = game[&row["side"]].as_str().unwrap();
        let eval = lab.json(&format!("eval {} --weights {player}", row["position"].replace(' ', "~")));
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        assert!((number("score") - eval["score"].as_f64().unwrap()).abs() < 0.01);
        assert_eq!(
            [number("center"), number("compac")],
            ["center", "compac"].map(|term| eval["terms"][term].as_f64().unwrap())
        );
        assert_eq!((number("result"), row.contains_key("sumito32")), (f64::from(row["side"] == "black"), true));
    }
    assert!(
        lab.run("export run --format positions").starts_with("game,ply,position,side,move,score,score_kind,result\n")
    );
    assert_has(&lab.stderr("export run --terms", 2), "--format positions");
}
