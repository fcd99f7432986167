mod accidents;
mod builds;
mod server;

use crate::lab::{Lab, PROGRAM, Running, assert_has, wait_until};
use rustix::process::Signal;
use serde_json::json;
use server::{Meddler, Server};

const TUNE: &str = "tune --max-pairs 1500 --nodes 400 --seed 4";

/// A cluster run beside the local run that it must equal.
struct Trial {
    run: Running,
    server: Server,
    lab: Lab,
}

impl Trial {
    fn begin(line: &str) -> Trial {
        let (lab, mut server) = (Lab::new(), Server::new(&[]));
        // A local run refuses the cluster's keys, which come last.
        let local = line.split(" --set cluster.").next().unwrap();
        lab.run(&format!("{local} --out local"));
        server.start(&lab);
        Trial { run: lab.spawn(&format!("{line} --cluster {} --out remote", server.url())), server, lab }
    }

    fn worker(&self, flags: &str) -> Running {
        self.lab.spawn(&format!("worker --cluster {} --threads 1 {flags}", self.server.url()))
    }

    fn wait_for_progress(&self) {
        let pairs = self.lab.status("remote")["pairs"].as_u64().unwrap_or(0);
        self.lab.wait_for_pairs("remote", pairs);
        assert_eq!(self.lab.status("remote")["state"], "running");
    }

    /// Returns what the run logged.
    fn assert_equals_local(mut self) -> String {
        assert_eq!(self.run.exit_code(), Some(0), "{}", self.run.log());
        self.lab.assert_same_runs("local", "remote");
        assert_eq!(Meddler::new(&self.server).streams(), 0);
        self.run.log()
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_killed_in_mid_game_and_one_frozen_and_woken() {
    let trial = Trial::begin(TUNE);
    let (doomed, sleeper) = (trial.worker(""), trial.worker("--name sleeper"));
    trial.wait_for_progress();
    wait_until("the worker is listed", || trial.lab.run("status remote").contains("sleeper"));
    drop(doomed);
    sleeper.signal(Signal::STOP);
    let _helper = trial.worker("");
    (0..3).for_each(|_| trial.wait_for_progress());
    sleeper.signal(Signal::CONT);
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server"]
fn jobs_carry_criteria_to_a_worker_that_has_no_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), crate::criteria::ideas("count(own & allies == 1)")).unwrap();
    let players = "best16,myIdea=50,sumito32=40 best16";
    let trial = Trial::begin(&format!("match {players} --criteria {} --pairs 60 --seed 1", file.path().display()));
    wait_until("the run exists", || !trial.lab.status("remote").is_null());
    drop(file);
    let _worker = trial.worker("");
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server"]
fn a_cluster_learns_the_same_network() {
    let trial = Trial::begin(crate::learning::LEARN);
    let _workers = [trial.worker(""), trial.worker("")];
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server"]
fn a_network_larger_than_a_message_reaches_a_worker_once() {
    let lab = Lab::new();
    lab.write("nats.conf", "max_payload: 30000");
    let mut server = Server::new(&["-c", "nats.conf"]);
    server.start(&lab);
    let meddler = Meddler::new(&server);
    let requests = meddler.record("pentalab.*.networks");
    let _worker = lab.spawn(&format!("worker --cluster {} --threads 3", server.url()));
    let line = "match learned origin --pairs 12 --depth 1 --seed 1 --adjudicate none";
    lab.run(&format!("{line} --out local"));
    for run in ["first", "second"] {
        lab.run(&format!("{line} --cluster {} --out {run}", server.url()));
        lab.assert_same_runs("local", run);
    }
    let offsets: Vec<u64> = requests().iter().map(|request| request["offset"].as_u64().unwrap()).collect();
    assert!(offsets.len() > 2 && offsets.is_sorted_by(|one, next| one < next), "{offsets:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn the_server_killed_and_restarted() {
    let mut trial = Trial::begin(TUNE);
    let _worker = trial.worker("");
    trial.wait_for_progress();
    trial.server.start(&trial.lab);
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server"]
fn the_coordinator_killed_and_resumed_locally_and_on_the_cluster() {
    let mut trial = Trial::begin(TUNE);
    let _worker = trial.worker("");
    for place in ["--threads 1".to_owned(), format!("--cluster {}", trial.server.url())] {
        trial.wait_for_progress();
        trial.run.signal(Signal::KILL);
        trial.run.exit_code();
        trial.run = trial.lab.spawn(&format!("resume remote {place}"));
    }
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server"]
fn duplicated_illegal_falsified_and_malformed_messages() {
    let trial = Trial::begin("match kaah origin --pairs 600 --seed 4 --set cluster.recheck=1");
    let meddler = Meddler::new(&trial.server);
    let call = meddler.overhear("pentalab.calls").1;
    let (run, signature) = (call["run"].as_str().unwrap(), &call["signature"]);
    let subject = |topic: &str| format!("pentalab.{run}.{topic}");

    // Both are taken before one goes back. A job comes twice if the run finds its queue empty.
    let mut falsified = meddler.steal_batch(run);
    let is_another = |batch: &serde_json::Value| batch["jobs"][0][0] != falsified["jobs"][0][0];
    let stolen = std::iter::repeat_with(|| meddler.steal_batch(run)).find(is_another).unwrap();
    // An honest worker that is told to search less deeply returns legal games that are not the job's.
    falsified["matchup"]["limit"]["depth"] = 1.into();
    meddler.publish(subject("jobs"), falsified);
    let game = json!({"moves": [4095], "outcome": "FirstWins", "ending": "lead", "opinions": [0, 0], "scores": [], "note": ""});
    let effort = json!({"nodes": 0, "microseconds": 0});
    let results =
        json!([[stolen["jobs"][0][0], {"Ok": {"pair": {"games": [game, game], "effort": [effort, effort]}}}]]);
    for signature in [&json!("other"), signature] {
        meddler.publish(
            subject("results"),
            json!({"worker": "cheat", "signature": signature, "epoch": 0, "microseconds": 1, "results": results}),
        );
    }
    let mut commanding = stolen;
    commanding["epoch"] = 99.into();
    commanding["matchup"]["players"][0]["engine"] = json!({"external": {"command": "touch", "args": ["pwned"]}});
    meddler.publish(subject("jobs"), commanding);
    for topic in ["jobs", "results", "greetings"] {
        ["{\"turn\":".to_owned(), "[".repeat(1_000_000)]
            .into_iter()
            .for_each(|junk| meddler.publish(subject(topic), junk));
    }

    let worker = trial.worker("");
    let (results, reply) = meddler.overhear("pentalab.*.results");
    meddler.publish(results, reply);
    let pwned = trial.lab.path("pwned");
    wait_until("the worker has met the junk", || worker.log().contains("malformed"));
    assert!(!pwned.exists());
    let log = trial.assert_equals_local();
    ["illegal move", "searching it again gave other games", "malformed message", "its engine signature is other"]
        .into_iter()
        .for_each(|part| assert_has(&log, part));
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_refuses_another_signature_and_engines_that_its_config_does_not_name() {
    let trial = Trial::begin("match uci:$LAB~engine,compac=99 origin --pairs 20 --seed 4");
    let bare = trial.worker("");
    wait_until("both sides have said so", || {
        [&bare, &trial.run].iter().all(|side| side.log().contains("names no engine \"pentalab\""))
    });
    assert_has(trial.lab.status("remote")["waiting_for"].as_str().unwrap(), "workers");
    Meddler::new(&trial.server).publish(
        "pentalab.calls".into(),
        json!({"run": "old", "game": "abalone", "signature": "older", "engines": [], "turn": 1}),
    );
    wait_until("the worker has refused", || bare.log().contains("the run's is older"));

    trial.lab.write("worker.toml", format!("[engines.pentalab]\ncommand = {PROGRAM:?}\nargs = [\"engine\"]"));
    let _equipped = trial.worker("--config worker.toml");
    // The same worker serves a second run meanwhile.
    assert_eq!(trial.lab.json(&format!("match kaah origin --pairs 20 --cluster {}", trial.server.url()))["pairs"], 20);
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server"]
fn a_fit_to_a_teacher_is_the_same_on_a_cluster() {
    let trial = Trial::begin(
        "tune --weights uci:$LAB~engine --only center,compac --depth 1 --plies 40 --max-pairs 40 --set measure.pairs=4 --seed 4",
    );
    trial.lab.write("worker.toml", format!("[engines.pentalab]\ncommand = {PROGRAM:?}\nargs = [\"engine\"]"));
    let _worker = trial.worker("--config worker.toml");
    trial.assert_equals_local();
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn a_token_and_tls_work_together_and_the_token_is_never_written() {
    let (lab, secret) = (Lab::new(), "correct-horse-battery");
    let request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(
        std::process::Command::new("openssl")
            .args(request.split(' '))
            .current_dir(lab.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    lab.write("token", format!("{secret}\r\n"));
    let mut server = Server::new(&["--auth", secret, "--tls", "--tlscert", "cert.pem", "--tlskey", "key.pem"]);
    let access = format!("--cluster {} --tls-ca cert.pem", server.url());
    let mut run = lab.spawn(&format!("match kaah origin --pairs 20 {access} --token-file token --out run"));
    wait_until("the run says what it waits for", || run.log().contains("waiting for the NATS server"));
    server.start(&lab);
    assert_has(&lab.stderr(&format!("worker {access}"), 1), "refused the login");
    let mut command = lab.command(&format!("worker {access}"));
    command.env("PENTALAB_NATS_TOKEN", secret);
    let worker = lab.launch(command);
    assert_eq!(run.exit_code(), Some(0));
    let files = std::fs::read_dir(lab.path("run"))
        .unwrap()
        .map(|entry| String::from_utf8_lossy(&std::fs::read(entry.unwrap().path()).unwrap()).into_owned());
    assert!(files.chain([run.log(), worker.log()]).all(|text| !text.contains(secret)));
}

#[test]
#[ignore = "needs nats-server"]
fn a_rating_and_a_discovery_are_the_same_on_a_cluster() {
    for line in ["rate origin kaah discovered --pairs 30 --depth 1 --seed 1", crate::discovery::DISCOVER] {
        let trial = Trial::begin(line);
        let _worker = trial.worker("");
        trial.assert_equals_local();
    }
}

/// The address is no loopback one, yet leads only to this test's own listener.
#[test]
fn a_login_is_never_sent_in_clear_beyond_loopback() {
    let lab = Lab::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let cluster = format!("--cluster nats://0.0.0.0:{}", listener.local_addr().unwrap().port());
    lab.write("token", "s3cret");
    for command in ["worker", "match kaah origin --pairs 1"] {
        assert_has(&lab.stderr(&format!("{command} {cluster} --token-file token"), 2), "tls://HOST:PORT");
        let output = lab.command(&format!("{command} {cluster}")).env("PENTALAB_NATS_TOKEN", "s3cret").output();
        assert_eq!(output.unwrap().status.code(), Some(2));
    }
    assert!(listener.accept().is_err());
}
