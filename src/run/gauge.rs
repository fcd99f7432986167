//! How far a long job is, on standard error: a bar on a terminal, and an occasional line in a log.

use crate::text::{note, one_line};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

const LOG_INTERVAL: Duration = Duration::from_secs(10);
const STEPS: u64 = 1000;

pub struct Gauge {
    bar: ProgressBar,
    began: Instant,
    logged_at: Instant,
}

impl Gauge {
    pub fn new() -> Gauge {
        let style =
            ProgressStyle::with_template("{wide_bar} {prefix}\n{msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
        Gauge { bar: ProgressBar::new(STEPS).with_style(style), began: Instant::now(), logged_at: Instant::now() }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// A terminal gives each of the `details` a line. A log gets news at once.
    pub fn show(&mut self, share: f64, summary: String, details: &[String], is_news: bool) {
        let details: Vec<String> = details.iter().map(|detail| one_line(detail)).collect();
        let interval = LOG_INTERVAL.max(self.elapsed() / 10).min(30 * LOG_INTERVAL);
        if !self.bar.is_hidden() {
            self.bar.set_position((STEPS as f64 * share) as u64);
            self.bar.set_prefix(summary);
            self.bar.set_message(details.join("\n"));
        } else if is_news || self.logged_at.elapsed() >= interval {
            self.logged_at = Instant::now();
            note!("{summary} | {}", details.join(" | "));
        }
    }

    /// Writes a line above the bar.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| note!("{}", one_line(line)));
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        self.clear();
    }
}
