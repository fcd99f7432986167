//! Reads an engine's output on a thread of its own, and passes on only what needs an answer.

use super::exchange::Exchange;
use super::{MATE_POINTS, points};
use crate::eval::{Score, to_fixed};
use crossbeam_channel::Sender;
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAX_LINE: u64 = 1 << 20;
/// More than this between two answers is a flood.
const MAX_CHATTER: usize = 32 << 20;
const COMMANDS: [&str; 8] = ["info", "bestmove", "id", "option", "feature", "uciok", "readyok", "eval"];

#[derive(Debug, PartialEq)]
pub enum Message {
    /// A line of the handshake.
    Declaration(String),
    UciOk,
    ReadyOk,
    Best(String, Info),
    Eval(Option<Score>),
    Flood,
}

/// What the `info` lines of a search came to.
#[derive(Debug, Default, PartialEq)]
pub struct Info {
    pub score: Option<Score>,
    pub mate: Option<i16>,
    pub nodes: u64,
    pub depth: u32,
}

/// Standard error is always drained, as an engine would block on a full pipe.
pub fn read_errors(errors: impl Read, exchange: &Exchange) {
    let mut reader = BufReader::new(errors);
    let mut bytes = Vec::new();
    while let Ok(1..) = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes) {
        if !bytes.trim_ascii().is_empty() {
            exchange.heard_as_error(String::from_utf8_lossy(&bytes).trim());
        }
        bytes.clear();
    }
}

pub fn read_output(output: impl Read, messages: &Sender<Message>, lines: &AtomicU64, exchange: &Exchange) {
    let mut reader = BufReader::new(output);
    let mut bytes = Vec::new();
    let mut chatter = 0;
    let mut info = Info::default();
    loop {
        bytes.clear();
        let Ok(length @ 1..) = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes) else { return };
        lines.fetch_add(1, Relaxed);
        chatter += length + 32;
        if length as u64 == MAX_LINE || chatter > MAX_CHATTER {
            let _ = messages.send(Message::Flood);
            return;
        }
        let line = String::from_utf8_lossy(&bytes);
        let mut words = line.split_ascii_whitespace();
        let is_remark = match words.clone().next() {
            Some("info") => words.clone().any(|word| word == "string"),
            word => word.is_some_and(|word| !COMMANDS.contains(&word)),
        };
        exchange.heard(line.trim(), is_remark);
        // UCI skips unknown words up to the first known one.
        let message = match words.find(|word| COMMANDS.contains(word)) {
            Some("info") => {
                info.read(words);
                continue;
            }
            Some("bestmove") => Message::Best(words.next().unwrap_or_default().into(), std::mem::take(&mut info)),
            Some(command @ ("id" | "option" | "feature")) => {
                Message::Declaration(std::iter::once(command).chain(words).collect::<Vec<_>>().join(" "))
            }
            Some("uciok") => Message::UciOk,
            Some("readyok") => {
                // What came after the last `bestmove` is not about the next search.
                info = Info::default();
                Message::ReadyOk
            }
            Some("eval") => {
                let value = words.next().and_then(|word| word.parse::<f64>().ok());
                Message::Eval(value.filter(|value| value.abs() < 1e9).map(to_fixed))
            }
            _ => continue,
        };
        if !matches!(message, Message::Declaration(_)) {
            chatter = 0;
        }
        if messages.send(message).is_err() {
            return;
        }
    }
}

impl Info {
    /// Keeps the exact score of the best line, and the depth at which that was found.
    fn read<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        let mut line = Info::default();
        let mut counts = true;
        while let Some(word) = words.next() {
            let mut number = || words.next().and_then(|word| word.parse::<i64>().ok());
            match word {
                "cp" => line.score = number().map(points),
                "mate" => {
                    line.mate = number().map(|moves| moves.clamp(-999, 999) as i16);
                    line.score = line.mate.map(|moves| points(if moves > 0 { MATE_POINTS } else { -MATE_POINTS }));
                }
                "depth" => line.depth = number().map_or(0, |depth| depth.clamp(0, u16::MAX.into()) as u32),
                "nodes" => self.nodes = number().map_or(self.nodes, |count| count.clamp(0, 1 << 40) as u64),
                "multipv" => counts &= number() == Some(1),
                "lowerbound" | "upperbound" => counts = false,
                "pv" | "string" => break,
                _ => {}
            }
        }
        if counts && line.score.is_some() {
            self.score = line.score;
            self.mate = line.mate;
        }
        if counts && line.depth > 0 && (line.score.is_some() || self.score.is_none()) {
            self.depth = line.depth;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_score_of_the_best_line_is_kept_and_remarks_are_remembered() {
        let output = b"banner \xff\ninfo depth 3 multipv 1 score cp 31 nodes 70 pv e2e4\ninfo multipv 2 score cp -9 nodes 90\n\
            info depth 4 score cp 400 lowerbound\ninfo string score mate 1\nbestmove e2e4 \r\ninfo score mate 0\nbestmove (none)\n";
        let (sender, receiver) = crossbeam_channel::unbounded();
        let exchange = Exchange::default();
        read_output(&output[..], &sender, &AtomicU64::new(0), &exchange);
        let first = Info { score: Some(points(31)), mate: None, nodes: 90, depth: 3 };
        let second = Info { score: Some(points(-MATE_POINTS)), mate: Some(0), nodes: 0, depth: 0 };
        let expected = [Message::Best("e2e4".into(), first), Message::Best("(none)".into(), second)];
        assert_eq!(receiver.try_iter().collect::<Vec<_>>(), expected);
        assert_eq!(exchange.last_words(), ". Its last words: \"banner \u{fffd}\", \"info string score mate 1\"");
    }
}
