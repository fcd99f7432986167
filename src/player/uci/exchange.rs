//! What passes between the lab and an engine: the last of it for a fault's message, and all of it for a log.

use crate::error::bad;
use crate::text::{excerpt_of, one_line};
use anyhow::Result;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

const COMMANDS_KEPT: usize = 3;
const REMARKS_KEPT: usize = 8;
const LINE_LENGTH: usize = 200;
const LOG_TITLE: &str = "# pentalab engine log: time, engine, process, < to it or > from it or ! its standard error\n";

/// One for all the engines of this process.
static LOG: OnceLock<File> = OnceLock::new();

/// From now on every engine's exchange is added to this file, which must be new or such a log.
pub fn start_log(path: &Path) -> Result<()> {
    if LOG.get().is_some() {
        return Ok(());
    }
    let file = open_log(path).map_err(|cause| bad!("cannot log to {}: {cause}", path.display()))?;
    LOG.get_or_init(|| file);
    Ok(())
}

fn open_log(path: &Path) -> std::io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let title_length = file.metadata()?.len().min(LOG_TITLE.len() as u64);
    let mut title = Vec::new();
    (&file).take(title_length).read_to_end(&mut title)?;
    if title.is_empty() {
        file.write_all(LOG_TITLE.as_bytes())?;
    } else if title != LOG_TITLE.as_bytes() {
        return Err(std::io::Error::other("it exists, and is no such log"));
    }
    Ok(file)
}

#[derive(Default)]
struct LastLines(Mutex<VecDeque<String>>);

impl LastLines {
    fn push(&self, line: &str, most: usize) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let line = excerpt_of(line, LINE_LENGTH);
        lines.retain(|earlier| *earlier != line);
        lines.push_back(line);
        if lines.len() > most {
            lines.pop_front();
        }
    }

    fn sentence(&self, opening: &str) -> String {
        let lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let quoted: Vec<String> = lines.iter().map(|line| format!("\"{line}\"")).collect();
        if quoted.is_empty() { String::new() } else { format!(". {opening}: {}", quoted.join(", ")) }
    }
}

/// Of one process. Its readers' threads share it.
#[derive(Default)]
pub struct Exchange {
    label: String,
    commands: LastLines,
    remarks: LastLines,
}

impl Exchange {
    pub fn new(command: &str, process: u32) -> Exchange {
        let program = Path::new(command).file_name().unwrap_or_default().to_string_lossy();
        Exchange { label: format!("{program} {process}"), ..Exchange::default() }
    }

    fn log(&self, mark: char, line: &str) {
        if let Some(mut file) = LOG.get() {
            let now = humantime::format_rfc3339_millis(SystemTime::now());
            // One write, so that the lines of several threads stay whole. A full disk must not stop the games.
            let _ = file.write_all((one_line(&format!("{now} {} {mark} {line}", self.label)) + "\n").as_bytes());
        }
    }

    pub fn sent(&self, line: &str) {
        self.log('<', line);
        self.commands.push(line, COMMANDS_KEPT);
    }

    /// A remark is an `info string`, or a line that is no part of the protocol.
    pub fn heard(&self, line: &str, is_remark: bool) {
        self.log('>', line);
        if is_remark {
            self.remarks.push(line, REMARKS_KEPT);
        }
    }

    pub fn heard_as_error(&self, line: &str) {
        self.log('!', line);
        self.remarks.push(line, REMARKS_KEPT);
    }

    /// Sentences to follow a fault.
    pub fn last_words(&self) -> String {
        self.remarks.sentence("Its last words") + &self.commands.sentence("The last commands")
    }
}
