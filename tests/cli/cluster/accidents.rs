//! Servers that are down, small, or not as the run left them.

use super::server::{Meddler, Server};
use crate::lab::{Lab, assert_has, wait_until};

#[test]
#[ignore = "needs nats-server"]
fn waiting_for_the_server_or_for_workers_uses_no_budget() {
    let (lab, mut server) = (Lab::new(), Server::new(&[]));
    let mut run = lab.spawn(&format!("tune --for 1s --depth 1 --cluster {} --out run", server.url()));
    let wait_past = |seconds: f64| {
        wait_until("the run has waited", || lab.status("run")["waited_seconds"].as_f64() > Some(seconds));
        assert_eq!(lab.status("run")["state"], "running");
    };
    wait_past(1.5);
    server.start(&lab);
    wait_past(4.0);
    let _worker = lab.spawn(&format!("worker --cluster {} --threads 1", server.url()));
    assert_eq!(run.exit_code(), Some(0));
    assert!(lab.status("run")["pairs"].as_u64() > Some(0));
    assert_has(&lab.run("status run"), "aited");
}

#[test]
#[ignore = "needs nats-server"]
fn messages_keep_within_the_servers_limit_or_the_run_says_why_they_cannot() {
    let (lab, mut server) = (Lab::new(), Server::new(&["-c", "nats.conf"]));
    lab.write("nats.conf", "max_payload: 4096");
    server.start(&lab);
    let cluster = format!("--cluster {}", server.url());
    let _worker = lab.spawn(&format!("worker {cluster} --threads 1"));
    // The drawn games of the second are each longer than a message.
    for (index, line) in ["match kaah origin --pairs 200", "match nothing nothing --plies 900 --depth 1 --pairs 4"]
        .into_iter()
        .enumerate()
    {
        lab.run(&format!("{line} --seed 1 --out local{index}"));
        lab.run(&format!("{line} --seed 1 {cluster} --out remote{index}"));
        lab.assert_same_runs(&format!("local{index}"), &format!("remote{index}"));
    }
    assert_has(&lab.stderr(&format!("match kaah-full origin --pairs 2 {cluster}"), 1), "max_payload");
}

#[test]
#[ignore = "needs nats-server"]
fn a_server_that_comes_back_with_a_refusal_is_named_by_the_run_and_the_worker() {
    let forbidding = r#"no_auth_user: a, authorization { users: [{user: a, password: b, permissions: {
        publish: {deny: "$JS.>"}, subscribe: {deny: "pentalab.>"}}}] }"#;
    for (config, message) in [
        ("jetstream: enabled, authorization { token: other }".to_owned(), "refused the login"),
        (format!("jetstream: enabled, {forbidding}"), "refused a permission"),
        ("jetstream: disabled".to_owned(), "no JetStream"),
    ] {
        let (lab, mut server) = (Lab::new(), Server::new(&[]));
        server.start(&lab);
        let cluster = format!("--cluster {}", server.url());
        let line = format!("match kaah origin --pairs 1000000 {cluster}");
        let sides = [lab.spawn(&format!("{line} --out run")), lab.spawn(&format!("worker {cluster} --threads 1"))];
        lab.wait_for_pairs("run", 0);
        lab.write("nats.conf", config);
        server.flags = vec!["-c".into(), "nats.conf".into()];
        server.start(&lab);
        for mut side in sides {
            assert_eq!(side.exit_code(), Some(1));
            assert_has(&side.log(), message);
        }
        assert_has(&lab.stderr(&line, 1), message);
        lab.run("verify run");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn two_copies_of_a_run_each_have_their_own_stream() {
    let (lab, mut server) = (Lab::new(), Server::new(&[]));
    server.start(&lab);
    lab.run("match kaah origin --pairs 5 --seed 1 --out one");
    lab.run("match kaah origin --pairs 300 --seed 1 --out whole");
    lab.copy_run(&lab.path("one/run.sqlite"), "two");
    let cluster = format!("--cluster {}", server.url());
    let copies = ["one", "two"].map(|run| (run, lab.spawn(&format!("resume {run} --max-pairs 300 {cluster}"))));
    let meddler = Meddler::new(&server);
    wait_until("there are two streams", || meddler.streams() == 2);
    let _worker = lab.spawn(&format!("worker {cluster} --threads 1"));
    for (run, mut running) in copies {
        assert_eq!(running.exit_code(), Some(0));
        lab.assert_same_runs("whole", run);
    }
    assert_eq!(meddler.streams(), 0);
}
