//! A run's store and derived files, shared by its runner and the thread that supervises it.
//! Whichever of the two closes the record ends the run's writing.

use super::derived::DerivedFiles;
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::note;
use anyhow::{Context, Result};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct OpenRecord {
    pub store: Store,
    /// None for work that is only shown.
    pub derived: Option<DerivedFiles>,
}

#[derive(Clone)]
pub struct Record(Arc<Mutex<Option<OpenRecord>>>);

impl Record {
    pub fn new(store: Store, folder: Option<RunFolder>) -> Record {
        Record(Arc::new(Mutex::new(Some(OpenRecord { store, derived: folder.map(DerivedFiles::new) }))))
    }

    fn lock(&self) -> MutexGuard<'_, Option<OpenRecord>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails once the record is closed.
    pub fn with<T>(&self, work: impl FnOnce(&mut OpenRecord) -> Result<T>) -> Result<T> {
        work(self.lock().as_mut().context("the run's store is closed")?)
    }

    /// Fails if the folder or the store is gone. Nothing more is written then.
    pub fn follow_folder(&self) -> Result<()> {
        let mut record = self.lock();
        let followed = record.as_mut().map_or(Ok(()), |open| open.store.follow_folder());
        followed.inspect_err(|_| *record = None)
    }

    /// None if it is closed already.
    pub fn take(&self) -> Option<OpenRecord> {
        self.lock().take()
    }
}

impl OpenRecord {
    /// Writes the derived files that are due, and returns a warning for each new failure.
    pub fn update_derived(&mut self) -> Result<Vec<String>> {
        self.derived.as_mut().map_or(Ok(Vec::new()), |derived| derived.update(&self.store))
    }

    /// Leaves the store as one file, and returns what it holds.
    pub fn close(mut self) -> Result<Snapshot> {
        self.store.follow_folder()?;
        let snapshot = self.store.snapshot()?;
        if let Err(cause) = self.store.finish_writing() {
            note!("warning: some games are still in run.sqlite-wal, so copy the whole folder: {cause:#}");
        }
        Ok(snapshot)
    }
}
