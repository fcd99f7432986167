//! What differs between systems. These tests need no shell, so they run on Windows too.

use crate::lab::{Lab, PROGRAM, assert_has, wait_until};
use std::env::consts::EXE_SUFFIX;
use std::path::MAIN_SEPARATOR;

#[test]
fn a_players_text_takes_the_systems_own_paths() {
    let lab = Lab::new();
    std::fs::create_dir(lab.path("my engines, new")).unwrap();
    std::fs::copy(PROGRAM, lab.path(&format!("my engines, new/bot{EXE_SUFFIX}"))).unwrap();
    lab.write("my engines, new/old bot.toml", lab.run("weights texel"));
    lab.write("my weights.toml", lab.run("weights kaah"));
    let full = lab.path("my engines, new").display().to_string() + std::path::MAIN_SEPARATOR_STR;
    let engine = format!("uci:.{MAIN_SEPARATOR}my engines, new{MAIN_SEPARATOR}bot");
    let players = [format!("{engine},dir={full}"), format!("{full}old bot.toml,center=24.3")];
    // Without its argument the program is no engine, so this shows only that it was found.
    let output = lab.command("match --pairs 2").args(&players).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "before it said uciok");

    std::fs::rename(lab.path("my engines, new"), lab.path("my engines")).unwrap();
    let full = full.replace(", new", "");
    let players =
        [format!("uci:{full}bot engine --weights my weights.toml"), format!("{full}old bot.toml,center=24.3")];
    let flags = "--pairs 3 --depth 1 --plies 40 --adjudicate none --seed 1";
    let output = lab.command(&format!("match {flags} --out external --json")).args(&players).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    lab.run(&format!("match kaah texel {flags} --out internal"));
    let [external, internal] = ["external", "internal"].map(|run| {
        let mut lines = lab.games(run);
        lines.retain(|line| !line.starts_with('['));
        lines
    });
    assert_eq!(external, internal);
}

#[test]
fn an_engine_ends_with_a_lab_that_is_killed() {
    let lab = Lab::new();
    // This engine reads no input, and its folder shows whether it lives.
    let running =
        lab.spawn("match uci:$LAB~match~kaah~origin~--depth~30~--threads~1~--pairs~1~--out~engine origin --pairs 1");
    wait_until("the engine runs", || lab.status("engine")["state"] == "running");
    drop(running);
    wait_until("the engine has ended", || lab.status("engine")["state"] == "interrupted");
}

#[test]
fn a_run_ends_whole_while_other_programs_hold_its_files() {
    let lab = Lab::new();
    let mut running = lab.spawn("match kaah origin --depth 1 --plies 20 --for 4s --threads 1 --out run");
    lab.wait_for_pairs("run", 0);
    wait_until("the table is written", || lab.path("run/tests.csv").exists());
    let mut options = std::fs::File::options();
    // As a spreadsheet opens it: nobody may replace it meanwhile.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
    let table = options.read(true).open(lab.path("run/tests.csv")).unwrap();
    let reader = lab.store("run");
    reader.execute_batch("BEGIN; SELECT count(*) FROM games").unwrap();
    assert_eq!(running.exit_code(), Some(0), "{}", running.log());
    drop((table, reader));
    let status = lab.status("run");
    assert_eq!(status["state"], "finished");
    assert_eq!(lab.json("verify run")["games"], status["games"]);
    lab.run("report run");
    assert_has(&lab.read("run/tests.csv"), &format!(",{},", status["pairs"]));
}

#[test]
fn completions_and_manual_pages_are_written_for_an_archive() {
    let lab = Lab::new();
    lab.run("completions --into share");
    assert_has(&lab.read("share/completions/_pentalab.ps1"), "--adjudicate");
    assert_has(&lab.read("share/man/pentalab.1"), r"pentalab\-tune(1)");
    assert_has(&lab.read("share/man/pentalab-tune.1"), r"\-\-teacher");
}

#[cfg(unix)]
#[test]
fn the_machine_is_kept_awake_for_as_long_as_the_lab_lives() {
    use std::os::unix::fs::PermissionsExt;
    let lab = Lab::new();
    for service in ["systemd-inhibit", "caffeinate"] {
        lab.write(service, "#!/bin/sh\necho \"$*\" >asked\nwhile [ $# -gt 1 ]; do shift; done\n\"$1\"\n: >released\n");
        std::fs::set_permissions(lab.path(service), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = lab.command("match kaah origin --depth 30 --threads 1 --pairs 1 --out run");
    command.env("PATH", format!("{}:{}", lab.path("").display(), std::env::var("PATH").unwrap()));
    let running = lab.launch(command);
    wait_until("the service is asked", || lab.path("asked").exists() && lab.path("run/tests.csv").exists());
    assert_has(&lab.read("asked"), if cfg!(target_os = "linux") { "--what=idle:sleep" } else { "-i" });
    assert!(!lab.path("released").exists());
    drop(running);
    wait_until("the service is released", || lab.path("released").exists());
}

#[cfg(unix)]
#[test]
fn a_short_sleep_uses_no_budget() {
    use rustix::process::Signal;
    use std::time::{Duration, Instant};
    let lab = Lab::new();
    let began = Instant::now();
    let mut running = lab.spawn("match kaah origin --depth 1 --for 2s --threads 1 --out run");
    lab.wait_for_pairs("run", 0);
    running.signal(Signal::STOP);
    std::thread::sleep(Duration::from_secs(2));
    running.signal(Signal::CONT);
    assert_eq!(running.exit_code(), Some(0));
    assert!(began.elapsed() > Duration::from_millis(3800));
}
