//! A folder that was opened, wherever it is now.
//!
//! A user may move a live run's folder and start another run under its name. So nothing in the
//! store keeps a path: it asks a `Place` for one just before each use.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Place {
    given: PathBuf,
    folder: Arc<system::OpenFolder>,
}

pub use system::{FileId, file_id};

impl Place {
    pub fn open(path: &Path) -> Result<Place> {
        let folder = system::OpenFolder::open(path).with_context(|| format!("cannot open {}", path.display()))?;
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

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata};
    use std::os::unix::fs::MetadataExt;
    use std::path::{Path, PathBuf};

    /// The device and the inode. No other file can get them while this one is open.
    pub type FileId = (u64, u64);

    fn id_of(metadata: Metadata) -> FileId {
        (metadata.dev(), metadata.ino())
    }

    /// It opens nothing, since closing any handle on a database drops SQLite's locks.
    pub fn file_id(path: &Path) -> Option<FileId> {
        path.metadata().ok().map(id_of)
    }

    pub struct OpenFolder {
        handle: File,
        pub id: FileId,
    }

    impl OpenFolder {
        pub fn open(path: &Path) -> std::io::Result<OpenFolder> {
            let handle = File::open(path)?;
            Ok(OpenFolder { id: id_of(handle.metadata()?), handle })
        }

        #[cfg(not(target_vendor = "apple"))]
        pub fn path(&self) -> Option<PathBuf> {
            use std::os::fd::AsRawFd;
            std::fs::read_link(format!("/proc/self/fd/{}", self.handle.as_raw_fd())).ok()
        }

        #[cfg(target_vendor = "apple")]
        pub fn path(&self) -> Option<PathBuf> {
            Some(rustix::fs::getpath(&self.handle).ok()?.into_string().ok()?.into())
        }
    }
}

/// Windows lets nobody move or delete a folder whose files are open.
#[cfg(not(unix))]
mod system {
    use std::path::{Path, PathBuf};

    pub type FileId = ();

    pub fn file_id(path: &Path) -> Option<FileId> {
        path.exists().then_some(())
    }

    pub struct OpenFolder {
        pub id: FileId,
    }

    impl OpenFolder {
        pub fn open(path: &Path) -> std::io::Result<OpenFolder> {
            path.metadata().map(|_| OpenFolder { id: () })
        }

        pub fn path(&self) -> Option<PathBuf> {
            None
        }
    }
}
