//! The folder of a run, and the lock that allows it one writer.

use super::{Header, RunState, Snapshot, Status, Store};
use crate::config::CRITERIA_FILE;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::plan::Plan;
use crate::player::Player;
use crate::text::shell_path;
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

const STORE: &str = "run.sqlite";
const LOCK: &str = "run.lock";
pub(super) const UNFINISHED: &str = ".unfinished";
/// What a run may write beside its store, whatever its kind.
const DERIVED_FILES: [&str; 16] = [
    "champion.network",
    "champion.toml",
    "config.toml",
    "discovered.criteria",
    "discovered.csv",
    "elo.csv",
    "elo.svg",
    "kaah.csv",
    "ratings.csv",
    "report.html",
    CRITERIA_FILE,
    "study.csv",
    "tests.csv",
    "training.csv",
    "transfer.csv",
    "weights.csv",
];
/// A resume reads every page of a store up to this size, which takes a small part of a second.
const CHECKED_SIZE: u64 = 32 << 20;

#[derive(Clone)]
pub struct RunFolder(PathBuf);

/// Held while a run is written. The system releases it however the process ends.
pub struct WriterLock {
    _file: File,
}

impl RunFolder {
    pub fn existing(path: &Path) -> Result<RunFolder> {
        require!(path.join(STORE).is_file(), "{} is not a run; expected a folder that holds {STORE}", path.display());
        Ok(RunFolder(path.into()))
    }

    /// A place for a new run: nothing yet, an empty folder, or what a run killed at birth left.
    pub fn vacant(path: &Path) -> Result<RunFolder> {
        let folder = RunFolder(path.into());
        let name = path.display();
        require!(
            !path.join(STORE).exists(),
            "{name} already holds a run; go on with `{}`, or choose another --out",
            folder.command("resume")
        );
        let is_leftover = |entry: fs::DirEntry| {
            entry.file_name() == LOCK || entry.file_name().to_string_lossy().ends_with(UNFINISHED)
        };
        let is_free = !path.exists() || fs::read_dir(path).is_ok_and(|entries| entries.flatten().all(is_leftover));
        require!(
            is_free && !path.as_os_str().is_empty(),
            "\"{name}\" exists and is not an empty folder; choose another --out"
        );
        Ok(folder)
    }

    /// For a file that the user names as a command's output. It need not exist yet.
    pub fn refuse_own_file(path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_own = name.starts_with(STORE)
            || name == LOCK
            || name.contains(UNFINISHED)
            || DERIVED_FILES.contains(&name.as_str());
        require!(
            !(is_own && path.with_file_name(STORE).exists()),
            "{} is one of a run's own files; choose another name",
            path.display()
        );
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// A command on this run, ready for a shell.
    pub fn command(&self, words: &str) -> String {
        format!("pentalab {words} {}", shell_path(&self.0))
    }

    /// The store appears whole or not at all.
    pub fn create(&self, header: &Header, plan: &Plan, state: &RunState) -> Result<(Store, WriterLock)> {
        fs::create_dir_all(&self.0).with_context(|| format!("cannot create {}", self.0.display()))?;
        let lock = self.lock()?;
        RunFolder::vacant(&self.0)?;
        let draft = self.0.join(format!("{STORE}{UNFINISHED}"));
        drop(Store::create(Some(&draft), header, plan, state)?);
        File::options().write(true).open(&draft)?.sync_all()?;
        fs::rename(draft, self.0.join(STORE))?;
        Ok((self.open_to_write()?, lock))
    }

    pub fn write(&self) -> Result<(Store, WriterLock)> {
        let lock = self.lock()?;
        let reader = Store::open(&self.0.join(STORE), false)?;
        reader.snapshot()?;
        if fs::metadata(self.0.join(STORE))?.len() <= CHECKED_SIZE {
            reader.check_integrity()?;
        }
        drop(reader);
        Ok((self.open_to_write()?, lock))
    }

    fn open_to_write(&self) -> Result<Store> {
        let mut store = Store::open(&self.0.join(STORE), true)?;
        store.start_writing()?;
        store.migrate()?;
        Ok(store)
    }

    pub fn read(&self) -> Result<(Store, Snapshot)> {
        let is_live = self.is_live();
        let mut store = Store::open(&self.0.join(STORE), false)?;
        let mut snapshot = store.snapshot()?;
        store.connection = None;
        if !is_live && matches!(snapshot.state.status, Status::Running | Status::Interrupted) {
            // A measurement on request ends with its command.
            snapshot.plan.requested.clear();
            snapshot.state.status =
                if snapshot.plan.phase().is_none() { Status::Finished } else { Status::Interrupted };
        }
        Ok((store, snapshot))
    }

    /// Makes one file of a store whose last session was killed.
    pub fn tidy(&self) -> Result<()> {
        if self.0.join(format!("{STORE}-wal")).exists() {
            self.write().and_then(|(store, _lock)| store.finish_writing())
        } else {
            Ok(())
        }
    }

    pub fn champion_of(path: &Path) -> Result<(GameKind, Player)> {
        let (_, snapshot) = RunFolder::existing(path)?.read()?;
        let champion = snapshot
            .plan
            .champion()
            .ok_or_else(|| bad!("{} is not a tuning run or a study, so it has no champion", path.display()))?;
        Ok((snapshot.header.setup.settings.game, champion.clone()))
    }

    pub fn is_live(&self) -> bool {
        File::open(self.0.join(LOCK)).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Also clears away half-written files.
    fn lock(&self) -> Result<WriterLock> {
        let name = self.0.display();
        let file = File::create(self.0.join(LOCK))
            .with_context(|| format!("cannot write in {name} (is the disk full, or the folder read-only?)"))?;
        // A reader holds the lock for an instant when it looks whether the run is live.
        for _ in 0..20 {
            match file.try_lock() {
                Ok(()) => {
                    let entries = fs::read_dir(&self.0)?.flatten().map(|entry| entry.path());
                    entries
                        .filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(UNFINISHED)))
                        .try_for_each(fs::remove_file)?;
                    return Ok(WriterLock { _file: file });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(cause)) => return Err(cause).context(format!("cannot lock {name}")),
            }
        }
        Err(bad!("{name} is locked: another pentalab is running it. `{}` shows how far it is", self.command("status")))
    }

    /// Replaces a file in the folder atomically.
    pub fn publish(&self, name: &str, write: impl FnOnce(&mut File) -> Result<()>) -> Result<PathBuf> {
        assert!(DERIVED_FILES.contains(&name), "{name} is not listed as a run's own");
        let draft = self.0.join(format!(".{name}.{}{UNFINISHED}", std::process::id()));
        let path = self.0.join(name);
        let written = File::create(&draft).map_err(Into::into).and_then(|mut file| write(&mut file));
        written
            .and_then(|()| Ok(fs::rename(&draft, &path)?))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
