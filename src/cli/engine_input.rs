//! The input of `pentalab engine`. It has a thread of its own, so that `stop` reaches a search.

use crate::player::Heartbeat;
use crossbeam_channel::Receiver;
use std::io::BufRead;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const KNOWN: [&str; 13] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "eval",
    "board",
];

#[derive(Clone)]
pub struct Command {
    pub name: String,
    /// The words after the name, each after one space.
    pub rest: String,
    /// What `stop` raises, if this starts a search.
    pub heartbeat: Heartbeat,
    /// Set by `go ponder`, and cleared by `ponderhit`.
    is_pondering: Arc<AtomicBool>,
}

impl Command {
    /// UCI skips unknown words up to the first known one. None for a blank line.
    fn parse(line: &str) -> Option<Command> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let start = words.iter().position(|word| KNOWN.contains(word)).unwrap_or(0);
        let (name, rest) = words[start..].split_first()?;
        let is_pondering = Arc::new(AtomicBool::new(rest.contains(&"ponder")));
        Some(Command { name: (*name).into(), rest: rest.join(" "), heartbeat: Heartbeat::default(), is_pondering })
    }

    fn has(&self, word: &str) -> bool {
        self.rest.split(' ').any(|other| other == word)
    }

    fn has_limit(&self, names: &[&str]) -> bool {
        let words = || self.rest.split(' ');
        words().zip(words().skip(1)).any(|(name, value)| names.contains(&name) && value.parse::<i64>().is_ok())
    }

    /// Whether this search may not give its answer yet, even if it has one.
    pub fn must_wait(&self) -> bool {
        !self.heartbeat.cancel.load(Relaxed) && (self.has("infinite") || self.is_pondering.load(Relaxed))
    }

    /// A search that only a further command ends.
    fn is_endless(&self) -> bool {
        self.must_wait() || !self.has_limit(&["depth", "nodes", "movetime", "wtime", "btime"])
    }

    /// What a later command does to this search.
    fn react_to(&self, later: &str) {
        let stops = match later {
            "stop" => true,
            // Nothing could stop it after another has begun.
            "go" => self.is_endless(),
            // A script may give a depth or nodes and `quit` at once, and still wants its answer.
            "quit" => self.is_endless() || !self.has_limit(&["depth", "nodes"]),
            _ => false,
        };
        self.heartbeat.cancel.fetch_or(stops, Relaxed);
        if later == "ponderhit" {
            self.is_pondering.store(false, Relaxed);
        }
    }
}

pub fn commands() -> Receiver<Command> {
    let (sender, commands) = crossbeam_channel::bounded(256);
    std::thread::spawn(move || {
        let mut last_search: Option<Command> = None;
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let Some(command) = Command::parse(&String::from_utf8_lossy(&line)) else { continue };
            if let Some(search) = &last_search {
                search.react_to(&command.name);
            }
            if command.name == "go" {
                last_search = Some(command.clone());
            }
            if sender.send(command).is_err() {
                return;
            }
        }
        if let Some(search) = last_search.filter(Command::is_endless) {
            search.react_to("stop");
        }
    });
    commands
}
