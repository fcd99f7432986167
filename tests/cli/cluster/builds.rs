//! A worker's external engines are known by their content.

use super::server::Server;
use crate::lab::{Lab, PROGRAM, assert_has, wait_until};
use std::os::unix::fs::PermissionsExt;

/// Each is a program named `eng` in a folder of its own, which searches to a fixed depth.
fn install(lab: &Lab, folder: &str, depth: u32) {
    let script = format!("#!/bin/sh\nsed -u 's/^go.*/go depth {depth}/' | '{PROGRAM}' engine\n");
    let program = format!("{folder}/eng");
    std::fs::create_dir(lab.path(folder)).unwrap();
    lab.write(&program, script);
    std::fs::set_permissions(lab.path(&program), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs nats-server"]
fn two_builds_of_one_name_never_become_one_engine() {
    let (lab, mut server) = (Lab::new(), Server::new(&[]));
    for (folder, depth) in [("new", 2), ("old", 1), ("copy-of-new", 2), ("copy-of-old", 1)] {
        install(&lab, folder, depth);
    }
    server.start(&lab);
    let cluster = format!("--cluster {}", server.url());
    let line = "match uci:new/eng uci:old/eng --depth 2 --plies 30 --pairs 8 --seed 1";
    lab.run(&format!("{line} --out local"));
    let mut run = lab.spawn(&format!("{line} {cluster} --set cluster.recheck=0 --out remote"));

    lab.write("one.toml", "engines.eng.command = \"copy-of-new/eng\"");
    for (flag, refusal) in [("", "is another build"), ("--allow-other-builds", "two different engines")] {
        let worker = lab.spawn(&format!("worker {cluster} --config one.toml {flag}"));
        wait_until("both sides have said so", || worker.log().contains(refusal) && run.log().contains(refusal));
    }
    assert_eq!(lab.status("remote")["pairs"], 0);

    lab.write("both.toml", "engines.a.command = \"copy-of-old/eng\"\nengines.b.command = \"copy-of-new/eng\"");
    let equipped = lab.spawn(&format!("worker {cluster} --config both.toml"));
    assert_eq!(run.exit_code(), Some(0));
    lab.assert_same_runs("local", "remote");
    drop(equipped);

    let _other = lab.spawn(&format!("worker {cluster} --config one.toml"));
    let line = "match uci:old/eng origin --plies 30 --pairs 2 --set cluster.recheck=0 --allow-other-builds";
    assert_has(&lab.json(&format!("{line} {cluster}"))["warnings"].to_string(), "another build");
}
