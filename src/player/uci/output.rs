//! Reads an engine's output on a thread of its own, and passes on only what needs an answer.

use super::{MATE_POINTS, points};
use crate::eval::{Score, to_fixed};
use crossbeam_channel::Sender;
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAX_LINE: u64 = 1 << 20;
/// More than this between two answers is a flood.
const MAX_CHATTER: usize = 32 << 20;

#[derive(Debug, PartialEq)]
pub enum Message {
    /// A line of the handshake.
    Declaration(String),
    UciOk,
    ReadyOk,
    Best {
        text: String,
        score: Option<Score>,
        nodes: u64,
    },
    Eval(Option<Score>),
    Flood,
}

pub fn read_output(output: impl Read, messages: &Sender<Message>, lines: &AtomicU64) {
    let mut reader = BufReader::new(output);
    let mut bytes = Vec::new();
    let mut chatter = 0;
    let mut score = None;
    let mut nodes = 0;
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
        let message = match words.next() {
            Some("info") => {
                read_info(words, &mut score, &mut nodes);
                continue;
            }
            Some("bestmove") => {
                let text = words.next().unwrap_or_default().into();
                Message::Best { text, score: score.take(), nodes: std::mem::take(&mut nodes) }
            }
            Some("id" | "option" | "feature") => Message::Declaration(line.trim().into()),
            Some("uciok") => Message::UciOk,
            Some("readyok") => Message::ReadyOk,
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

/// Keeps the exact score of the best line.
fn read_info<'a>(mut words: impl Iterator<Item = &'a str>, score: &mut Option<Score>, nodes: &mut u64) {
    let mut found = None;
    let mut counts = true;
    while let Some(word) = words.next() {
        let mut number = || words.next().and_then(|word| word.parse::<i64>().ok());
        match word {
            "cp" => found = number().map(points),
            "mate" => found = number().map(|moves| points(if moves > 0 { MATE_POINTS } else { -MATE_POINTS })),
            "nodes" => *nodes = number().map_or(*nodes, |count| count.clamp(0, 1 << 40) as u64),
            "multipv" => counts &= number() == Some(1),
            "lowerbound" | "upperbound" => counts = false,
            "pv" | "string" => break,
            _ => {}
        }
    }
    if counts && found.is_some() {
        *score = found;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_score_of_the_best_line_is_kept() {
        let output = b"banner \xff\ninfo depth 3 multipv 1 score cp 31 nodes 70 pv e2e4\ninfo multipv 2 score cp -9 nodes 90\n\
            info score cp 400 lowerbound\ninfo string score mate 1\nbestmove e2e4 \r\ninfo score mate 0\nbestmove (none)\n";
        let (sender, receiver) = crossbeam_channel::unbounded();
        read_output(&output[..], &sender, &AtomicU64::new(0));
        let best = |text: &str, score, nodes| Message::Best { text: text.into(), score: Some(points(score)), nodes };
        assert_eq!(receiver.try_iter().collect::<Vec<_>>(), [best("e2e4", 31, 90), best("(none)", -MATE_POINTS, 0)]);
    }
}
