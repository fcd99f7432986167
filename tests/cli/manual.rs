//! The README and the guides: their commands work, with small budgets, and their links lead somewhere.
//!
//! Each page runs in a folder of its own. A block of code whose first line names a file is saved under that name.
//! One that is marked `exact` holds lines that the commands before it must have printed.

use crate::lab::{Lab, PROGRAM, assert_has, project_file};
use std::path::Path;
use std::process::Command;

/// They build or test the project, as has been done by now.
const BUILD_COMMANDS: [&str; 3] = ["cargo test", "cargo install ", "cargo new "];
const OPEN_ENDED_COMMANDS: [&str; 8] = ["tune", "learn", "discover", "kaah", "study", "test", "rate", "match"];

struct Block {
    info: Vec<String>,
    text: String,
}

fn blocks_of(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for block in std::fs::read_to_string(project_file(page)).unwrap().split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        blocks.push(Block { info: info.split_whitespace().map(String::from).collect(), text: text.into() });
    }
    blocks
}

/// A seeded run of a given number of pairs stays as it is, since the page may show its results.
fn shrink_budget(words: &mut Vec<String>) {
    let place_of = |flag: &str| words.iter().position(|word| word == flag);
    let seconds = if words[0] == "resume" { "12s" } else { "3s" };
    match (place_of("--for"), place_of("--pairs").or(place_of("--max-pairs"))) {
        // In so short a time, a busy machine might search nothing.
        (Some(time), _) if words[0] == "book" => {
            words[time] = "--max-positions".into();
            words[time + 1] = "2".into();
        }
        (Some(time), _) => words[time + 1] = seconds.into(),
        (None, Some(_)) if place_of("--seed").is_some() => {}
        (None, Some(pairs)) => words[pairs + 1] = "2".into(),
        _ if OPEN_ENDED_COMMANDS.contains(&words[0].as_str()) => words.extend(["--for".into(), seconds.into()]),
        _ => {}
    }
}

/// None for a line that only builds.
fn command_of(lab: &Lab, line: &str) -> Option<Command> {
    if BUILD_COMMANDS.iter().any(|start| line.starts_with(start)) {
        return None;
    }
    let line = line.replace("cargo run --release -- ", "pentalab ");
    let mut words = shlex::split(&line).unwrap();
    let program = words.remove(0);
    let mut command = if program == "pentalab" {
        shrink_budget(&mut words);
        lab.command("")
    } else {
        lab.other_command(program)
    };
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.args(words).env("PATH", path);
    Some(command)
}

fn output_of(mut command: Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?} failed:\n{text}");
    text
}

fn follow(lab: &Lab, page: &str) {
    std::os::unix::fs::symlink(project_file("examples"), lab.path("examples")).unwrap();
    let mut printed = String::new();
    let mut commands = 0;
    for Block { info, text } in blocks_of(page) {
        match &info.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["sh"] => {
                printed.clear();
                for command in text.lines().filter_map(|line| command_of(lab, line)) {
                    printed += &output_of(command);
                    commands += 1;
                }
            }
            ["text", "exact"] => {
                for part in text.split(['\n', '…']) {
                    assert_has(&printed, part.trim());
                }
            }
            [_, file] => lab.write(file, text),
            _ => {}
        }
    }
    assert!(commands > 0, "{page} has no commands");
}

#[test]
#[ignore = "needs node"]
fn the_readmes_commands_work() {
    follow(&Lab::new(), "README.md");
}

#[test]
#[ignore = "needs node and stockfish"]
fn the_guides_commands_work() {
    for guide in ["tuning", "criteria", "verdicts", "browser", "learning", "engines"] {
        follow(&Lab::new(), &format!("docs/{guide}.md"));
    }
    follow(&crate::own_game::othello_lab(), "docs/your-game.md");
}

#[cfg(feature = "cluster")]
#[test]
#[ignore = "needs nats-server and openssl"]
fn the_cluster_guides_commands_work() {
    const TOKEN: &str = "a-secret";
    let lab = Lab::new();
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut services = Vec::new();
    let mut printed = String::new();
    for block in blocks_of("docs/cluster.md").into_iter().filter(|block| block.info == ["sh"]) {
        for line in block.text.lines() {
            let line = line.replace("HOST", "localhost").replace("4222", &address.port().to_string());
            let mut command = command_of(&lab, &line.replace("$PENTALAB_NATS_TOKEN", TOKEN)).unwrap();
            command.env("PENTALAB_NATS_TOKEN", TOKEN);
            if line.starts_with("nats-server") {
                command.args(["--addr", "127.0.0.1", "--store_dir", "store"]);
                services.push(lab.launch(command));
                crate::lab::wait_until("the server listens", || std::net::TcpStream::connect(address).is_ok());
            } else if line.starts_with("pentalab worker") {
                services.push(lab.launch(command));
            } else {
                printed = output_of(command);
            }
        }
    }
    assert_has(&printed, "finished: tune");
}

/// As GitHub makes it of a heading.
fn anchor(heading: &str) -> String {
    let kept =
        heading.trim_start_matches(['#', ' ']).chars().filter(|sign| sign.is_alphanumeric() || " -".contains(*sign));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let tops = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "results/reference/README.md"];
    let mut pages = tops.map(|page| project_file(page).into()).to_vec();
    pages.extend(std::fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path()));
    let mut broken = Vec::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for rest in std::fs::read_to_string(page).unwrap().split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let has_heading =
                heading.is_empty() || text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !(link.starts_with("https://") || target.exists() && has_heading) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
