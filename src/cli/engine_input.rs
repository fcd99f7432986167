//! The input of `pentalab engine`. It has a thread of its own, so that `stop` reaches a search.

use crate::search::Heartbeat;
use crossbeam_channel::Receiver;
use std::io::BufRead;
use std::sync::atomic::Ordering::Relaxed;

const KNOWN: [&str; 12] = [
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
];

pub struct Command {
    pub name: String,
    /// The words after the name, each after one space.
    pub rest: String,
    /// What `stop` raises, if this starts a search.
    pub heartbeat: Heartbeat,
}

impl Command {
    /// UCI skips unknown words up to the first known one. None for a blank line.
    fn parse(line: &str, heartbeat: &Heartbeat) -> Option<Command> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let start = words.iter().position(|word| KNOWN.contains(word)).unwrap_or(0);
        let (name, rest) = words[start..].split_first()?;
        Some(Command { name: (*name).into(), rest: rest.join(" "), heartbeat: heartbeat.clone() })
    }

    pub fn has(&self, word: &str) -> bool {
        self.rest.split(' ').any(|other| other == word)
    }

    fn has_limit(&self, names: &[&str]) -> bool {
        let words = || self.rest.split(' ');
        words().zip(words().skip(1)).any(|(name, value)| names.contains(&name) && value.parse::<i64>().is_ok())
    }

    /// A search that only `stop` ends.
    pub fn is_endless(&self) -> bool {
        self.has("infinite") || !self.has_limit(&["depth", "nodes", "movetime", "wtime", "btime"])
    }
}

pub fn commands() -> Receiver<Command> {
    let (sender, commands) = crossbeam_channel::bounded(256);
    std::thread::spawn(move || {
        let mut heartbeat = Heartbeat::default();
        // A script may give a depth or nodes and `quit` at once, and still wants its answer.
        let mut ends_at_quit = false;
        let mut is_endless = false;
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let Some(mut command) = Command::parse(&String::from_utf8_lossy(&line), &heartbeat) else { continue };
            if command.name == "go" {
                // Nothing could stop the last search after this.
                heartbeat.cancel.fetch_or(is_endless, Relaxed);
                heartbeat = Heartbeat::default();
                command.heartbeat = heartbeat.clone();
                is_endless = command.is_endless();
                ends_at_quit = is_endless || !command.has_limit(&["depth", "nodes"]);
            } else if command.name == "stop" || (command.name == "quit" && ends_at_quit) {
                heartbeat.cancel.store(true, Relaxed);
            }
            if sender.send(command).is_err() {
                return;
            }
        }
        heartbeat.cancel.fetch_or(is_endless, Relaxed);
    });
    commands
}
