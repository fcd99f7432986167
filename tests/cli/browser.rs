//! The pages in Chromium, at desktop and phone width. `drive-page.js` has the checks that hold for every page.

use crate::lab::{Lab, PROGRAM, assert_has, project_file};
use serde_json::Value;
use std::process::Command;

pub fn run_driver(lab: &Lab, script: &str, pages: &[&str]) -> Value {
    let output = Command::new("node")
        .env("NODE_PATH", project_file(".ci/web/node_modules"))
        .arg(project_file(&format!("tests/cli/{script}")))
        .arg(which::which("chromium").unwrap())
        .args(pages.iter().map(|page| lab.path(page)))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    pages.iter().for_each(|page| assert!(lab.read(page).len() < 5_000_000));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// What each page held.
fn drive<const N: usize>(lab: &Lab, pages: [&str; N]) -> [Value; N] {
    run_driver(lab, "drive-page.js", &pages).as_array().unwrap().clone().try_into().unwrap()
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn each_kind_of_report_fits_and_works() {
    let lab = Lab::new();
    // The page needs a run in which a verdict was overturned.
    lab.run("tune --max-pairs 2500 --depth 1 --seed 2 --out tune");
    lab.run("study billesHorsDuGroupeSelonLEcart sumito32 --max-pairs 900 --depth 1 --seed 1 --out study");
    lab.run(&format!("{} --out discover", crate::discovery::DISCOVER));
    lab.run("rate best16 texel kaah nothing origin --pairs 15 --depth 1 --seed 1 --out rate");
    let [tune, study, discover, rate] =
        drive(&lab, ["tune/report.html", "study/report.html", "discover/report.html", "rate/report.html"]);

    for (run, held) in [("tune", &tune), ("study", &study), ("discover", &discover)] {
        for format in ["toml", "json"] {
            let copied = held["copied"][format!("as-{format}")].as_str().unwrap();
            // A comment in a weights file names the player.
            let [copied, printed] = [copied.to_owned(), lab.run(&format!("weights {run} --format {format}"))]
                .map(|text| text.trim().lines().filter(|line| !line.starts_with('#')).collect::<String>());
            assert_eq!(copied, printed, "{run} as {format}");
        }
    }
    ["Overturned", "Losses of the champion", "Longest"]
        .iter()
        .for_each(|group| assert_has(&tune["groups"].to_string(), group));
    assert!(tune["adoptions"] == 16 && tune["rulings"].as_u64() > Some(0), "{tune}");
    assert!(study["bars"] == 2 && discover["diagrams"].as_u64() >= Some(2) && rate["bars"] == 5);
    assert!(tune["overturned"].as_u64() > Some(0), "{tune}");
    assert_eq!(study["digest"].as_array().unwrap().len(), 2);
    assert_has(&rate["sections"].to_string(), "Cross table");
    assert_has(rate["text"].as_str().unwrap(), "clearly stronger: ");
    assert_has(tune["copy_warning"].as_str().unwrap(), "Abalassembly would change this player");
    assert_has(tune["groups"].as_array().unwrap().last().unwrap().as_str().unwrap(), "The other games");
    assert!(tune["turning_points"].as_u64() > Some(0), "{tune}");
    assert_eq!(study["text"].as_str().unwrap().contains("best16, unchanged"), lab.status("study")["adoptions"] == 0);
    let is_proven = |found: &Value| found["elo_low"].as_f64() > Some(0.0);
    assert!(lab.status("discover")["discovered"].as_array().unwrap().iter().any(is_proven));
    assert_has(discover["text"].as_str().unwrap(), "The cards are in order");
    for (run, held) in [("study", &study), ("discover", &discover)] {
        lab.write("copied.criteria", held["criterion"].as_str().unwrap().replace("criterion ", "criterion my"));
        assert_has(&lab.run("criteria --criteria copied.criteria"), "\nmy");
        assert_has(
            held["text"].as_str().unwrap(),
            &format!("pentalab replay {}", lab.path(run).canonicalize().unwrap().display()),
        );
    }
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn a_learning_run_and_one_that_adopted_nothing_say_so_at_a_glance() {
    let lab = Lab::new();
    lab.run("learn --weights learned --max-pairs 400 --depth 1 --seed 1 --set measure.opponents=nothing --set measure.pairs=30 --out learn");
    lab.run("measure learn --pairs 30");
    lab.run("report learn");
    let [learn] = drive(&lab, ["learn/report.html"]);
    assert_has(learn["outlook"].as_str().unwrap(), lab.status("learn")["outlook"]["reason"].as_str().unwrap());
    assert_has(learn["text"].as_str().unwrap(), "learned, unchanged");
    assert_has(learn["text"].as_str().unwrap(), "games that the run keeps, of the");
    let reading = learn["curve_reading"].as_str().unwrap();
    assert!(reading.starts_with("at least +") && reading.contains("against nothing"), "{reading}");
}

/// A night has many phases, each with its chart or row. A ladder of tiny tests makes as many in a minute.
#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn the_page_of_a_night_fits_and_works() {
    let lab = Lab::new();
    let run = lab.json(
        "tune --set tune.method=ladder --max-pairs 30000 --depth 1 --plies 60 --adjudicate classic --elo1 200 --alpha 0.3 \
         --set test.max_pairs=10 --set measure.pairs=10 --seed 1 --out night",
    );
    assert!(
        run["adoptions"].as_u64() > Some(50) && lab.read("night/tests.csv").lines().count() > 2000,
        "{}",
        run["adoptions"]
    );
    let [night] = drive(&lab, ["night/report.html"]);
    assert_has(night["text"].as_str().unwrap(), "earlier tests and matches are in tests.csv");
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn a_books_page_walks_the_lines_that_probe_lists() {
    let lab = Lab::new();
    lab.run("book grow belgian --nodes 2000 --max-positions 100 --out run");
    lab.write("games.apgn", "[Variant \"belgian\"]\n[Notation \"Aba-Pro\"]\n\na1b2 a5b5 1-0\n");
    lab.run("book build games.apgn run --out <b>.book");
    lab.run("book probe <b>.book belgian --html both.html");
    let walks = run_driver(&lab, "walk-book.js", &["run/report.html", "both.html"]);
    for (walk, book) in walks.as_array().unwrap().iter().zip(["run", "run", "<b>.book", "<b>.book"]) {
        let mut line = String::new();
        assert!(walk.as_array().unwrap().len() > 3);
        for stop in walk.as_array().unwrap() {
            let probed = lab.json(&format!("book probe {book} belgian {line}"));
            let names: Value = probed["moves"].as_array().unwrap().iter().map(|each| each["move"].clone()).collect();
            assert_eq!([&stop["position"], &stop["moves"]], [&probed["position"], &names]);
            line += &format!(" {}", names[0].as_str().unwrap_or_default());
        }
    }
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn the_board_shows_each_game_and_a_review() {
    let lab = Lab::new();
    lab.run("test origin origin --game tablut --max-pairs 10 --seed 1 --out tablut");
    lab.write(
        "games.pgn",
        "[White \"</script><img src=x onerror=console.log(1)><!--\"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0",
    );
    lab.run("replay games.pgn 1 --html chess.html");
    lab.run("match best16 origin --pairs 1 --depth 1 --adjudicate none --seed 1 --out run");
    let review = lab.json("review run 1 --depth 2 --html review.html");
    let [_, _, reviewed] = drive(&lab, ["tablut/report.html", "chess.html", "review.html"]);
    assert!(reviewed["opening_ply"] == review["turning_point"] && reviewed["marks"].as_u64() > Some(0), "{reviewed}");
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn a_person_plays_whole_games_and_a_worker_gives_the_labs_move() {
    let lab = Lab::new();
    lab.write("odd.criteria", "version 1\ncriterion odd \"</script><img src=x>\" { return count(own & ring1) }");
    lab.run("play discovered,odd=90 --criteria odd.criteria --out abalone.html");
    lab.run("play origin --game tablut --out tablut.html");
    lab.write("engine.js", lab.run("weights learned --format engine"));
    let held = run_driver(&lab, "play-page.js", &["abalone.html", "tablut.html"]);
    for (game, ending) in held["games"].as_array().unwrap().iter().zip(["six marbles", "king"].repeat(2)) {
        assert_has(game["status"].as_str().unwrap(), ending);
        assert_eq!(lab.json(&format!("verify {}", game["saved"].as_str().unwrap()))["games"], 1);
    }
    let native = crate::exports::talk(
        &lab,
        PROGRAM,
        "engine --weights learned",
        "position fen belgian moves a1b2\ngo nodes 20000\n",
    );
    for found in held["searches"].as_array().unwrap() {
        assert_has(&native, &format!("nodes {} pv {}\n", found["nodes"], found["best"].as_str().unwrap()));
    }
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn every_legal_move_can_be_played_in_each_way_and_no_other_is_played_in_its_place() {
    let lab = Lab::new();
    lab.run("play best16 --out abalone.html");
    lab.run("play origin --game tablut --out tablut.html");
    let held = run_driver(&lab, "play-moves.js", &["abalone.html", "tablut.html"]);
    assert_eq!(held[0]["positions"], 50);
    assert!(held[0]["played"].as_u64() > Some(5000), "{held}");
    assert!(held[0]["pushes"].as_u64() > Some(50), "{held}");
    assert!(held[1]["played"].as_u64() > Some(100), "{held}");
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn the_engine_loads_by_import_and_through_bundlers_in_the_page_and_in_workers() {
    let lab = Lab::new();
    for format in ["module", "engine"] {
        lab.write(&format!("{format}.js"), lab.run(&format!("weights learned --format {format}")));
    }
    let script = "position fen belgian moves a1b2\ngo nodes 20000\n";
    let native = crate::exports::talk(&lab, PROGRAM, "engine --weights learned", script);
    let ways = run_driver(&lab, "bundle.js", &["module.js", "engine.js"]);
    assert_eq!(ways.as_object().unwrap().len(), 8);
    for (way, searches) in ways.as_object().unwrap() {
        assert_eq!(searches.as_array().unwrap().len(), 3, "{way}");
        for found in searches.as_array().unwrap() {
            assert_has(&native, &format!("nodes {} pv {}\n", found["nodes"], found["best"].as_str().unwrap()));
        }
    }
}

#[test]
#[ignore = "needs chromium and npm ci --prefix .ci/web"]
fn each_route_to_abalassembly_says_whether_it_took() {
    let lab = Lab::new();
    lab.write("pentalab.js", lab.run("weights best16,depth=2 --format abalassembly"));
    lab.write("weights.js", lab.run("weights texel --format abalassembly-weights"));
    let held = run_driver(&lab, "mock-abalassembly.js", &["pentalab.js", "weights.js"]);
    for (page, first, last, weights) in [
        ("early", "best16,depth=2 now plays", "now plays", "does not count scGain, cases, compac"),
        ("late", "now plays", "now plays", "loaded. These weights play from level 4"),
        ("forbidding", "Add 'wasm-unsafe-eval'", "does NOT play", "loaded. These"),
        ("renamed", "resolveAbaProToken is not defined", "does NOT play", "NOT loaded. This page"),
        ("refusing", "now plays", "does not know the move", "NOT loaded as they are"),
    ] {
        for (key, wanted) in [("first", first), ("last", last), ("weights", weights)] {
            assert_has(held[page][key].as_str().unwrap(), wanted);
        }
        let wins = ["white c3b2", "white d4c3"].map(|played| serde_json::json!([played]));
        assert_eq!(wins.contains(&held[page]["played"]), last == "now plays", "{held}");
        assert_eq!(held[page]["played"].as_array().unwrap().len(), 1, "{page}");
    }
}
