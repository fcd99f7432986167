mod adapter;
mod clocks;
mod habits;
mod protocol;
mod trial;

use crate::lab::{Lab, PROGRAM, assert_has, project_file, wait_until};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

pub const CHESS: &str = "--game chess960 --openings starts.epd --threads 1";

/// The engine's name would do harm if a shell ever read it.
pub fn scripted_lab() -> (Lab, &'static str) {
    let lab = Lab::new();
    std::os::unix::fs::symlink(project_file("tests/scripted-engine.sh"), lab.path("my engine;touch pwned")).unwrap();
    lab.write("starts.epd", std::fs::read(project_file("tests/data/cases/free-knights.epd")).unwrap());
    (lab, "uci:./my~engine;touch~pwned")
}

fn assert_engines_end(lab: &Lab) {
    for pid in lab.read("engine.pids").lines() {
        let state = || std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        wait_until("every engine has ended", || state().trim_ascii().first().is_none_or(|&letter| letter == b'Z'));
    }
    assert!(!lab.path("pwned").exists());
}

#[test]
fn engines_are_reused_and_get_their_options_and_clocks() {
    let (lab, engine) = scripted_lab();
    let run = lab.json(&format!("match {engine},some~number=7 {engine} --pairs 3 --tc 60+0.5 {CHESS} --out run"));
    assert_eq!(run["results"]["draws"], 6);
    assert_has(&lab.run("games run"), "repetition");
    // Each is started to check its options, for its trial game, and to play.
    assert_eq!(lab.read("engine.pids").lines().count(), 6);
    assert_eq!(lab.read("engine.log").matches("setoption name Some Number value 7").count(), 2);
    assert_has(&lab.read("engine.log"), "go wtime 60500 winc 500 btime 60500 binc 500");
    assert_has(&lab.run("export run"), "1. Nf3 Nf6 2. Ng1 Ng8");
    assert_engines_end(&lab);
}

#[test]
fn an_engine_gets_its_folder_threads_first_a_repeating_clock_and_time_to_quit() {
    let (lab, engine) = scripted_lab();
    std::fs::create_dir(lab.path("home")).unwrap();
    let own = format!("{engine},dir=home,Some~Number=7,Hash=2,Threads=3,After=4");
    lab.run(&format!("match {own} {engine} --pairs 1 --tc 3/1:00+1 {CHESS} --engine-log all.log --out run"));
    let all_heard = lab.read("home/engine.log");
    let (_, heard) = all_heard.rsplit_once("\nuci\n").unwrap();
    let words_after = |marker: &str| -> Vec<&str> {
        heard.split(marker).skip(1).filter_map(|rest| rest.split_whitespace().next()).collect()
    };
    assert_eq!(words_after("setoption name "), ["Threads", "Some", "Hash", "After"]);
    assert_eq!(words_after("movestogo ")[..4], ["3", "2", "1", "3"]);
    assert!(heard.ends_with("quit\nended in good order\n"), "{heard}");
    for line in ["< go wtime 61000 winc 1000", "> Scripted engine, with a banner", "> bestmove g1f3"] {
        assert_has(&lab.read("all.log"), line);
    }
    assert_has(
        &lab.stderr(&format!("match {own} {engine} --pairs 1 {CHESS} --engine-log engine.pids"), 2),
        "no such log",
    );
}

#[test]
fn chess_is_exported_by_the_standard_and_chess960_as_scripts_know_it() {
    let (lab, engine) = scripted_lab();
    let players = format!("{engine},Fault=illegal,Once=true {engine}");
    lab.run(&format!("match {players} --game chess --opening-plies 0 --pairs 1 --tc 40/60+1 --out chess"));
    let pgn = lab.run("export chess --comments");
    for part in [
        "[Termination \"rules infraction\"]",
        "[Termination \"normal\"]",
        "[Ending \"repetition\"]",
        "[Round \"1.2\"]",
        "[TimeControl \"40/60+1\"]",
        "[PlyCount \"8\"]",
        "[White \"Scripted 1.0 (",
        "1. Nf3 {+0.20/1 ",
    ] {
        assert_has(&pgn, part);
    }
    assert!(!pgn.contains("Variant") && !pgn.contains("FEN"), "{pgn}");
    assert_has(&lab.read("engine.log"), "position startpos moves g1f3\n");
    lab.write("games.pgn", pgn);
    assert_eq!(lab.json("verify games.pgn")["plies"], 10);

    lab.run(&format!("match {engine} {engine} --pairs 1 --nodes 9 {CHESS} --out random"));
    for part in ["[Termination \"repetition\"]", "[Plies \"8\"]", "[White \"uci:./my engine"] {
        assert_has(&lab.run("export random"), part);
    }
    assert_eq!(lab.run("export random --format pgn"), lab.run("export random"));
    assert_has(&lab.run("export random --format standard"), "[Termination \"normal\"]");
}

#[test]
#[ignore = "slow"]
fn a_faulty_engine_is_restarted_and_its_game_forfeited_or_replayed() {
    for (fault, ending) in [("crash", "crash"), ("hang", "hang"), ("flood", "flood"), ("illegal", "illegal")] {
        for policy in ["forfeit", "replay"] {
            let (lab, engine) = scripted_lab();
            let timeout = if fault == "hang" { "1500ms" } else { "60s" };
            let run = lab.json(&format!("match {engine},Fault={fault},Once=true {engine} --pairs 1 --nodes 9 {CHESS} --set faults.timeout={timeout} --set faults.policy={policy} --out run"));
            let games = lab.json("games run")["games"].clone();
            let first =
                if policy == "forfeit" { (Some(ending), Some("0-1")) } else { (Some("repetition"), Some("1/2-1/2")) };
            assert_eq!(
                ((games[0]["ending"].as_str(), games[0]["result"].as_str()), games[1]["ending"].as_str()),
                (first, Some("repetition"))
            );
            assert_eq!(run["events"]["engine"], 1);
            assert_eq!(run["answer"].as_str().unwrap().contains("1 of the games forfeited"), policy == "forfeit");
            lab.run("verify run");
            assert_engines_end(&lab);
        }
    }
}

#[test]
#[ignore = "slow"]
fn an_engine_can_lose_on_time() {
    let (lab, engine) = scripted_lab();
    lab.run(&format!(
        "match {engine},Fault=slow,tc=0.9 {engine} --pairs 1 --nodes 9 {CHESS} --set faults.policy=replay --out run"
    ));
    assert_eq!(lab.json("games run --ending time")["games"].as_array().unwrap().len(), 2);
    let forgiven =
        format!("match {engine},Fault=slow,Once=true,tc=0.4+0.5 {engine} --pairs 1 --time-margin 60000 {CHESS}");
    assert_eq!(lab.json(&forgiven)["results"]["draws"], 2);
}

#[test]
fn an_engine_that_keeps_failing_pauses_the_run_with_a_command_that_reproduces_it() {
    let (lab, engine) = scripted_lab();
    let message = lab.stderr(
        &format!(
            "match {engine},Fault=crash {engine} --pairs 1 --nodes 9 {CHESS} --set faults.policy=replay --out run"
        ),
        1,
    );
    assert_has(&message, "pentalab replay run --failed");
    assert_eq!(lab.status("run")["state"], "paused");
    assert_has(&lab.stderr("replay run --failed", 1), "failed again");
}

#[test]
fn no_engine_outlives_a_killed_lab() {
    let (lab, engine) = scripted_lab();
    let running =
        lab.spawn(&format!("match {engine},Fault=hang {engine} --pairs 1 --nodes 9 {CHESS} --set faults.timeout=10m"));
    wait_until("the engine hangs", || lab.path("hanging").exists());
    drop(running);
    assert_engines_end(&lab);
}

#[test]
fn options_are_checked_against_the_engine_before_the_first_game() {
    let (lab, engine) = scripted_lab();
    lab.write("lines.txt", "Some Number, int, 5, 0, 9, 1, 0.002");
    for (line, message) in [
        (format!("test {engine},Falt=hang {engine}"), "did you mean \"Fault\""),
        (format!("test {engine},Some~Number=10 {engine}"), "from 1 to 9"),
        (format!("tune --weights {engine} --parameters lines.txt"), "only 1 to 9 is allowed"),
        (format!("tune --weights {engine} --only Once"), "cannot be tuned"),
        (format!("test uci:true {engine}"), "before it said uciok"),
    ] {
        assert_has(&lab.stderr(&format!("{line} {CHESS}"), 2), message);
    }
    assert!(!lab.read("engine.log").contains(" moves "));
}

#[test]
fn a_match_through_the_engine_protocol_gives_the_built_in_players_games() {
    let lab = Lab::new();
    lab.write("engines.toml", format!("[engines.own]\ncommand = {PROGRAM:?}\nargs = [\"engine\"]\n"));
    for (game, change, limit) in [
        ("abalone", "compac=300.5", "--nodes 3000"),
        ("abalone", "sumito=40", "--depth 2"),
        ("tablut", "pawnsEaten=70", "--nodes 400"),
    ] {
        let [inside, outside] =
            [format!("origin,{change} origin"), format!("own,{change} uci:$LAB~engine")].map(|players| {
                let run = lab
                    .json(&format!("match {players} --game {game} {limit} --pairs 6 --seed 1 --config engines.toml"));
                lab.games(run["run"].as_str().unwrap())
                    .into_iter()
                    .filter(|line| !line.starts_with("[Black") && !line.starts_with("[White"))
                    .collect::<Vec<_>>()
            });
        assert_eq!(inside, outside);
    }
}

#[test]
#[ignore = "slow"]
fn an_external_engines_options_are_tuned_and_its_champion_plays_again() {
    let lab = Lab::new();
    lab.write("lines.txt", "compac, float, 0, -100, 2000, 200, 0.02\nrepetition, int, 140, 0, 500, 20, 0.002");
    let run = lab.json("tune --weights uci:$LAB~engine --parameters lines.txt --depth 1 --adjudicate classic --plies 40 --teacher none --max-pairs 300 --elo1 60 --set measure.opponents= --seed 1 --out run");
    assert!(
        run["champion"]["compac"].as_f64() > Some(50.0)
            && run["champion"]["repetition"].as_f64().unwrap().fract() == 0.0,
        "{run}"
    );
    assert!(lab.json("match run/champion.toml origin --depth 1 --pairs 40 --seed 1")["elo"].as_f64() > Some(0.0));
}

#[test]
fn a_limit_that_has_run_down_to_zero_is_still_a_limit() {
    let lab = Lab::new();
    assert_eq!(lab.json("match texel origin --pairs 2 --tc 0.001 --for 100s")["pairs"], 2);
    lab.write(
        "input",
        "go btime 0 wtime 0\ngo btime -5\ngo movetime 0\ngo nodes 0\ngo depth 0\ngo depth x\ngo nodes\n",
    );
    let mut engine = lab.command("engine");
    engine.stdin(std::fs::File::open(lab.path("input")).unwrap());
    assert_eq!(lab.launch(engine).exit_code(), Some(0));
}

#[test]
fn the_labs_own_engine_skips_unknown_words_and_is_ready_during_a_search() {
    let lab = Lab::new();
    let mut engine = lab.command("engine").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut output = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut ask = |lines: &str| {
        writeln!(input, "{lines}").unwrap();
        let is_answer = |line: &String| ["uciok", "readyok", "bestmove"].iter().any(|word| line.starts_with(word));
        output.find(is_answer).unwrap()
    };
    assert_eq!(ask("joho \t uci  "), "uciok");
    let plain = ask("position startpos moves a1b2\ngo depth 2");
    assert_eq!(ask("\tposition\tstartpos   moves\ta1b2 \r\nnow go  fast depth\t2"), plain);
    assert_eq!(ask("go infinite\nisready"), "readyok");
    assert_has(&ask("stop"), "bestmove");
    // A twenty-fifth of this clock would be hours.
    assert_has(&ask("go wtime 900000000 btime 900000000 movestogo 90000000"), "bestmove");
    writeln!(input, "quit").unwrap();
    assert!(engine.wait().unwrap().success());
}
