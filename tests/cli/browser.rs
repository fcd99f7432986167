use crate::lab::Lab;
use serde_json::Value;
use std::process::Command;

fn drive(lab: &Lab, page: &str) -> Value {
    lab.write(
        "driven.html",
        lab.read(page).replace("</body>", concat!("<script>", include_str!("drive-page.js"), "</script>")),
    );
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--enable-logging=stderr", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let output = chromium
        .arg(format!("--user-data-dir={}", lab.path("profile").display()))
        .arg(lab.path("driven.html"))
        .output()
        .unwrap();
    let (dom, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(!log.contains(":CONSOLE"), "{log}");
    let title = dom.split("<title>").nth(1).unwrap().split("</title>").next().unwrap();
    serde_json::from_str(title).unwrap()
}

fn assert_ends_as(seen: &Value, replay: &Value) {
    let frames = replay["frames"].as_array().unwrap();
    let (last, plies) = (frames.last().unwrap(), frames.len() - 1);
    assert_eq!(seen["plies"], serde_json::json!([plies, 0, 1, 5, 4, 2, plies]));
    assert_eq!((&seen["position"], seen["injected"].as_u64()), (&last["position"], Some(0)));
    assert_eq!(seen["pieces"], last["pieces"].as_str().unwrap().replace('.', ""));
    ["landed", "removed"].into_iter().for_each(|mark| assert_eq!(seen[mark], last[mark].as_array().unwrap().len()));
}

#[test]
#[ignore = "needs chromium"]
fn the_replay_board_steps_to_the_end_of_each_games_report_and_page() {
    let lab = Lab::new();
    for (run, line) in
        [("abalone", "tune --max-pairs 300"), ("tablut", "test origin origin --game tablut --max-pairs 10")]
    {
        lab.run(&format!("{line} --seed 1 --out {run}"));
        let seen = drive(&lab, &format!("{run}/report.html"));
        let game = seen["title"].as_str().unwrap().split("Game ").nth(1).unwrap().split(',').next().unwrap().to_owned();
        assert_ends_as(&seen, &lab.json(&format!("replay {run} {game}")));
    }
    lab.write(
        "games.pgn",
        "[White \"</script><img src=x onerror=console.log(1)><!--\"]\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0",
    );
    lab.run("replay games.pgn 1 --html game.html");
    assert_ends_as(&drive(&lab, "game.html"), &lab.json("replay games.pgn 1"));
}
