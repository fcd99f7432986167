//! A live run whose folder is moved, deleted or copied, and one that is stopped while it is busy.

use crate::discovery::DISCOVER;
use crate::lab::{Lab, assert_has, wait_until};
use rustix::process::Signal;
use std::collections::BTreeMap;

const ENDLESS: &str = "tune --depth 1 --max-pairs 100000000 --threads 1 --set spsa.schedule=fishtest";

fn files_of(lab: &Lab, folder: &str) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let entries = std::fs::read_dir(lab.path(folder)).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn a_moved_run_goes_on_where_it_is_and_leaves_its_successor_alone() {
    for (from, to, moved) in [("all/run", "all/first", "all/first"), ("all", "old", "old/run")] {
        let lab = Lab::new();
        let mut first = lab.spawn(&format!("{ENDLESS} --out all/run"));
        let pairs = lab.wait_for_pairs("all/run", 20);
        // Stopped, it cannot notice the move before the second run has its name.
        first.signal(Signal::STOP);
        std::fs::rename(lab.path(from), lab.path(to)).unwrap();
        let second = lab.spawn(&format!("{ENDLESS} --weights texel --out all/run"));
        let second_pairs = lab.wait_for_pairs("all/run", 20);
        drop(second);
        let left = files_of(&lab, "all/run");

        first.signal(Signal::CONT);
        let later = lab.wait_for_pairs(moved, pairs + 200);
        first.signal(Signal::INT);
        assert_eq!(first.exit_code(), Some(1));
        assert_has(&first.log(), &format!("{moved}\n"));
        assert!(files_of(&lab, "all/run") == left, "the first run wrote into the second's folder");
        assert!(lab.json("verify all/run")["games"].as_u64().unwrap() >= 2 * second_pairs);
        assert!(lab.json(&format!("verify {moved}"))["games"].as_u64().unwrap() >= 2 * later);
        assert!(!lab.path(moved).join("run.sqlite-wal").exists());
        assert_has(&lab.read(&format!("{moved}/champion.toml")), "# origin");
    }
}

#[test]
fn a_run_that_loses_its_folder_or_a_file_of_its_store_stops_and_says_so() {
    for lost in ["", "run.sqlite", "run.sqlite-wal", "run.lock"] {
        let lab = Lab::new();
        let mut running = lab.spawn(&format!("{ENDLESS} --out run"));
        let pairs = lab.wait_for_pairs("run", 20);
        running.signal(Signal::STOP);
        let path = lab.path("run").join(lost);
        if lost.is_empty() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }.unwrap();
        running.signal(Signal::CONT);
        assert_eq!(running.exit_code(), Some(1), "{lost}");
        assert_has(&running.log(), "has been deleted");
        if lab.path("run/run.sqlite").exists() {
            assert!(lab.json("verify run")["games"].as_u64().unwrap() >= 2 * pairs, "{lost}");
        } else {
            assert_has(&running.log(), "nothing that it plays could be kept");
        }
    }
}

#[test]
fn a_live_store_copied_alone_keeps_up_and_says_what_it_lacks() {
    let lab = Lab::new();
    let _running = lab.spawn("match kaah origin --depth 3 --pairs 1000000 --threads 1 --out run");
    let pairs = lab.wait_for_pairs("run", 0);
    let mut copies = 0;
    // SQLite by itself would leave the main file empty for thousands of these slow pairs.
    wait_until("a copy has the first pairs", || {
        copies += 1;
        lab.copy_run(&lab.path("run/run.sqlite"), &format!("copy{copies}"));
        lab.status(&format!("copy{copies}"))["pairs"].as_u64() >= Some(pairs)
    });
    assert!(std::fs::metadata(lab.path("run/run.sqlite-wal")).unwrap().len() < 4_000_000);
    assert_has(&lab.run(&format!("status copy{copies}")), "without run.sqlite-wal");
    assert!(!lab.run("status run").contains("run.sqlite-wal"));
}

#[test]
#[ignore = "slow"]
fn ctrl_c_does_not_wait_for_a_search_and_the_resume_finds_the_same() {
    let lab = Lab::new();
    let line = DISCOVER.replace("--max-pairs 4000", "--max-pairs 6000");
    let mut running = lab.spawn(&format!("{line} --threads 1 --out stopped"));
    wait_until("the search begins", || running.log().contains("searching"));
    running.signal(Signal::INT);
    assert_eq!(running.exit_code(), Some(1));
    assert!(!lab.path("stopped/run.sqlite-wal").exists());
    let stopped = lab.status("stopped");
    assert!(stopped["state"] == "interrupted" && stopped["events"]["discovery"].is_null(), "{stopped}");
    lab.run("resume stopped");
    lab.run(&format!("{line} --out whole"));
    lab.assert_same_runs("whole", "stopped");
}

#[test]
fn the_lab_deletes_its_own_drafts_and_none_of_the_users_files() {
    let lab = Lab::new();
    lab.run("match kaah origin --pairs 2 --depth 1 --out run");
    let users =
        ["notes.unfinished", "a.unfinished.txt", "run.sqlite.unfinished.bak", "7.unfinished", "champion.network"];
    let drafts = ["run.sqlite.unfinished", "run.sqlite.77.unfinished-journal", ".derived.77.unfinished"];
    for name in users.iter().chain(&drafts) {
        lab.write(&format!("run/{name}"), "text");
    }
    lab.run("resume run --max-pairs 4");
    for name in users.iter().chain(&drafts) {
        assert_eq!(lab.path("run").join(name).exists(), users.contains(name), "{name}");
    }
    std::fs::create_dir(lab.path("mine")).unwrap();
    lab.write("mine/notes.unfinished", "text");
    assert_has(&lab.stderr("match kaah origin --pairs 1 --out mine", 2), "not an empty folder");
    assert_eq!(lab.read("mine/notes.unfinished"), "text");
}
