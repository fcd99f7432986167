//! A player as JavaScript, under node. The WebAssembly module's lanes are held to the native ones here.

use crate::lab::{Lab, PROGRAM, assert_has, project_file};
use pentalab_engine::abalone::Abalone;
use pentalab_engine::abalone::criteria::{file_text, testing::generated};
use pentalab_engine::eval::network::{Architecture, SIZES};
use pentalab_engine::game::testing::{random_network_of, table};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

const PLAYERS: [(&str, &str); 4] =
    [("best16", "abalone"), ("discovered", "abalone"), ("learned", "abalone"), ("origin", "tablut")];

/// What a program prints when it is given `input`.
pub fn talk(lab: &Lab, program: &str, arguments: &str, input: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(lab.path("")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(input.as_bytes()).unwrap());
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{program} {arguments} failed");
    String::from_utf8(output.stdout).unwrap()
}

/// Runs one of the checks in `use-exports.js`.
fn check(lab: &Lab, name: &str, input: Value) -> Value {
    let arguments = format!("{} {name}", project_file("tests/cli/use-exports.js"));
    serde_json::from_str(&talk(lab, "node", &arguments, &input.to_string())).unwrap()
}

fn export_engine(lab: &Lab, player: &str) {
    lab.write("engine.js", lab.run(&format!("weights {player} --format engine")));
}

fn positions() -> Vec<&'static str> {
    table(include_str!("../data/kaah_terms.csv")).iter().map(|row| row[0]).collect()
}

#[test]
#[ignore = "needs node"]
fn the_engine_plays_the_labs_games_as_a_program_and_as_a_library() {
    for (player, game) in PLAYERS {
        for (limit, value) in [("nodes", 20_000), ("depth", 2)] {
            let lab = Lab::new();
            export_engine(&lab, &format!("{player} --game {game}"));
            let flags = format!("--game {game} --{limit} {value} --pairs 2 --adjudicate none --seed 1");
            lab.run(&format!("match {player} {player} {flags} --out native"));
            lab.run(&format!("match uci:node~engine.js {player} {flags} --out node"));
            let moves =
                |run: &str| lab.games(run).into_iter().filter(|line| !line.starts_with('[')).collect::<Vec<_>>();
            assert_eq!(moves("node"), moves("native"), "{player} by {limit}");
            let searches = check(&lab, "replay", json!({"games": lab.run("export native"), "limit": {limit: value}}));
            assert!(searches.as_u64() > Some(20));
        }
    }
}

#[test]
#[ignore = "needs node"]
fn every_criterion_and_size_of_network_scores_and_searches_as_in_the_lab() {
    let lab = Lab::new();
    let mut players = ["best16", "discovered", "learned", "kaah-full,scPerte=90"].map(String::from).to_vec();
    for (index, criteria) in generated(200, 9).chunks(50).enumerate() {
        lab.write(&format!("{index}.criteria"), file_text(criteria));
        let weights = criteria.iter().zip(1..).map(|(criterion, number)| format!(",{}={number}.5", criterion.name));
        players.push(format!("origin{} --criteria {index}.criteria", weights.collect::<String>()));
    }
    players.push(project_file("tests/fixtures/v2/champion.network"));
    let architectures = [Architecture::Oriented, Architecture::Shaped].into_iter().cycle();
    for (units, architecture) in SIZES.into_iter().zip(architectures) {
        let evaluation = random_network_of::<Abalone>(architecture, units, i16::MAX, 1);
        lab.write(&format!("{units}.network"), evaluation.network().unwrap().to_file(&evaluation.weights().terms));
        players.push(format!("{units}.network"));
    }
    let positions = positions();
    assert_eq!(positions.len(), 500);
    let script: String =
        positions.iter().map(|position| format!("position fen {position}\neval\ngo nodes 300\n")).collect();
    for player in players {
        export_engine(&lab, &player);
        lab.write("evaluate.js", lab.run(&format!("weights {player} --format js")));
        let native = talk(&lab, PROGRAM, &format!("engine --weights {player}"), &script);
        assert!(talk(&lab, "node", "engine.js", &script) == native, "{player}");
        let scores: Vec<f64> = native.lines().filter_map(|line| line.strip_prefix("eval ")?.parse().ok()).collect();
        assert_eq!(check(&lab, "score", json!({"positions": positions, "scores": scores})), 500);
    }
}

#[test]
#[ignore = "needs node"]
fn the_file_speaks_the_protocol_as_the_lab_does() {
    let lab = Lab::new();
    export_engine(&lab, "texel,late_moves=5");
    let script = "uci\r\nnoise isready\n\nposition fen belgian moves a1b2\nboard\neval black\ngo depth 3\nnonsense\n\
        setoption name compac value 9,5\nsetoption name search value selective\nsetoption name pvs value maybe\n\
        setoption name UCI_Variant value abalone\ngo depth 4 searchmoves a5b5 a4b4\nposition fen belgian moves a1a9\ngo depth 1\n\
        position fen 0e5_6a1\ngo depth 1\nucinewgame\nposition startpos\ngo nodes 5000\nquit\n";
    // Only the lab has other games.
    let native = talk(&lab, PROGRAM, "engine --weights texel,late_moves=5", script).replace(" var tablut", "");
    assert_eq!(talk(&lab, "node", "engine.js", script), native);
    assert_has(&native, r#"{"move":"a5b5","from":["#);
    for script in ["go infinite\nisready\nstop\n", "go ponder depth 1\nisready\nponderhit\nquit\n", "go\nisready\n"] {
        let answer = talk(&lab, "node", "engine.js", script);
        assert!(answer.starts_with("readyok\n") && answer.matches("bestmove").count() == 1, "{script}: {answer}");
    }
}

#[test]
#[ignore = "needs node"]
fn bad_requests_are_named_and_memory_stays_flat() {
    let lab = Lab::new();
    export_engine(&lab, "learned");
    lab.write("evaluate.js", lab.run("weights best16 --format js"));
    assert_eq!(check(&lab, "misuse", Value::Null), true);
    assert_eq!(check(&lab, "memory", Value::Null), 10_000);
}

#[test]
#[ignore = "needs node"]
fn a_players_own_limit_holds_where_a_search_gives_none() {
    let lab = Lab::new();
    export_engine(&lab, "best16,depth=3");
    let script = "require('./engine.js')().then(engine => console.log(engine.search({}).depth, engine.search({depth: 1}).depth))";
    assert_eq!(talk(&lab, "node", "-", script), "3 1\n");
}

#[test]
#[ignore = "needs node"]
fn an_exported_engine_follows_its_book() {
    let lab = Lab::new();
    lab.run("book grow belgian --nodes 2000 --max-positions 30 --out book");
    let first = |words: &str| lab.json(&format!("book probe book belgian {words}"))["moves"][0]["move"].clone();
    let script = "require('./engine.js')().then(engine => console.log(JSON.stringify(['a1b2', 'i9h8', 'c3d4', 'g8f7']
        .map(move => engine.search({position: 'belgian', moves: [move], depth: 1}).best))))";
    let expected = serde_json::json!(["a1b2", "i9h8", "c3d4", "g8f7"].map(first)).to_string();
    for (player, follows) in [("origin,book=book", true), ("origin", false)] {
        export_engine(&lab, player);
        assert_eq!(talk(&lab, "node", "-", script).trim() == expected, follows, "{player}");
    }
}

#[test]
fn users_text_cannot_end_the_script_and_only_built_in_players_are_exported() {
    let lab = Lab::new();
    lab.write("odd.criteria", "version 1\ncriterion odd \"</script><img src=x> été\" { return count(own & edge) }");
    for format in ["js", "engine", "module", "abalassembly"] {
        let file = lab.run(&format!("weights origin,odd=3 --criteria odd.criteria --format {format}"));
        assert!(file.contains("img src=x") && !file.contains("</script") && !file.contains('é'));
        assert_has(&lab.stderr(&format!("weights uci:$LAB~engine --format {format}"), 2), "external engine");
    }
    assert_has(&lab.stderr("weights best16,tc=10+1 --format engine", 2), "movetime");
    assert_has(&lab.run("weights best16 --format types"), "declare function pentalabEngine");
    assert_has(&crate::own_game::othello_lab().stderr("play origin", 2), "abalone and tablut");
}

#[test]
fn a_runs_summary_and_report_lead_to_a_page_that_replaces_only_its_like() {
    let lab = Lab::new();
    let summary = lab.run("tune --game tablut --depth 1 --max-pairs 4 --out run");
    for command in ["play run --out play.html", "weights run --format engine"] {
        assert_has(&summary, &format!("pentalab {command}"));
        let from_anywhere = command.replace("run", lab.path("run").canonicalize().unwrap().to_str().unwrap());
        assert_has(&lab.read("run/report.html").replace("&#x2f;", "/"), &from_anywhere);
        lab.run(command);
    }
    assert_eq!(lab.json("play best16")["page"], "play.html");
    assert_has(&lab.read("play.html"), "<h1>Play best16</h1>");
    lab.write("mine.html", "mine");
    for taken in ["mine.html", "run/report.html"] {
        let before = lab.read(taken);
        lab.stderr(&format!("play run --out {taken}"), 2);
        assert_eq!(lab.read(taken), before);
    }
    assert!(!lab.run("match origin texel --pairs 1 --depth 1").contains("play the champion"));
}
