//! Keeps the files beside the store up to date. None of them is worth stopping a run for.

use crate::report;
use crate::store::{RunFolder, Snapshot, Status, Store};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// They are rewritten at most this often.
const TABLES_INTERVAL: Duration = Duration::from_secs(1);
const PAGE_INTERVAL: Duration = Duration::from_secs(5);
/// The page's interval grows with the run's age up to this, which spares the disk over a night.
const NIGHT_PAGE_INTERVAL: Duration = Duration::from_secs(30);
/// The tables and the page each wait so many times as long as they took, so together they cost under 1% of one thread.
const WAIT_FOR_COST: u32 = 250;
/// Someone who has pressed Ctrl-C waits for no file that takes longer.
const HURRIED_COST: Duration = Duration::from_millis(250);

pub struct DerivedFiles {
    folder: RunFolder,
    tables_due: Instant,
    page_due: Instant,
    /// What writing the tables and the page last took.
    cost: Duration,
    /// The failures that have been warned of.
    known: HashSet<String>,
}

impl DerivedFiles {
    pub fn new(folder: RunFolder) -> DerivedFiles {
        let now = Instant::now();
        DerivedFiles {
            folder,
            tables_due: now,
            page_due: now + TABLES_INTERVAL,
            cost: Duration::ZERO,
            known: HashSet::new(),
        }
    }

    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// For the end of a run.
    pub fn make_due(&mut self, is_hurried: bool) {
        self.tables_due = Instant::now();
        if !is_hurried || self.cost < HURRIED_COST {
            self.page_due = self.tables_due;
        }
    }

    fn write_page(&mut self, store: &Store, snapshot: &Snapshot, began: Instant) -> anyhow::Result<()> {
        let by_age = Duration::from_secs_f64(snapshot.state.seconds / 100.0).clamp(PAGE_INTERVAL, NIGHT_PAGE_INTERVAL);
        self.page_due = began + by_age;
        let page = report::write_page(&self.folder, store, snapshot)?;
        report::live::write_news(&self.folder, snapshot, Some(&page), by_age.max(WAIT_FOR_COST * began.elapsed()))?;
        self.cost = began.elapsed();
        self.page_due = began + by_age.max(WAIT_FOR_COST * self.cost);
        Ok(())
    }

    /// Writes what is due, and returns a warning for each new failure.
    pub fn update(&mut self, store: &Store) -> anyhow::Result<Vec<String>> {
        let began = Instant::now();
        if began < self.tables_due {
            return Ok(Vec::new());
        }
        let snapshot = store.snapshot()?;
        let mut failures = report::write_tables(&self.folder, store, &snapshot);
        self.tables_due = began + TABLES_INTERVAL.max(WAIT_FOR_COST * began.elapsed());
        if began >= self.page_due {
            failures.extend(self.write_page(store, &snapshot, began).err());
        } else if snapshot.state.status != Status::Running {
            failures.extend(report::live::write_news(&self.folder, &snapshot, None, PAGE_INTERVAL).err());
        }
        let again = self.folder.command("report");
        let new = failures.into_iter().filter(|failure| self.known.insert(failure.to_string()));
        Ok(new.map(|failure| format!("{failure:#}. The store has it all, and `{again}` writes it again")).collect())
    }
}
