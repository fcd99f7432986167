//! A folder that was opened, wherever it is now.
//!
//! A user may move a live run's folder and start another run under its name. So nothing in the
//! store keeps a path: it asks a `Place` for one just before each use.

use crate::system::{OpenFolder, file_id};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Place {
    given: PathBuf,
    folder: Arc<OpenFolder>,
}

impl Place {
    pub fn open(path: &Path) -> Result<Place> {
        let folder = OpenFolder::open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Place { given: path.into(), folder: Arc::new(folder) })
    }

    /// The path as it was given, for as long as that leads to this folder.
    pub fn locate(&self) -> Result<PathBuf> {
        let leads_here = |path: &PathBuf| file_id(path) == Some(self.folder.id);
        let found = Some(self.given.clone()).filter(leads_here).or_else(|| self.folder.path().filter(leads_here));
        found.with_context(|| format!("the folder {} has been deleted, or moved to another disk", self.given.display()))
    }

    pub fn file(&self, name: &str) -> Result<PathBuf> {
        Ok(self.locate()?.join(name))
    }

    /// Where it is, or else where it was.
    pub fn shown(&self) -> PathBuf {
        self.locate().unwrap_or_else(|_| self.given.clone())
    }
}
