//! The folder of a run, and the lock that allows it one writer.

use super::log::LOG;
use super::place::Place;
use super::{Header, RunState, Snapshot, Status, Store, old_growth};
use crate::config::{CRITERIA_FILE, Scope};
use crate::error::{bad, require};
use crate::plan::Plan;
use crate::system;
use crate::text::{program, shell_path};
use anyhow::{Context, Result};
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) const STORE: &str = "run.sqlite";
const STORES: [&str; 2] = [STORE, old_growth::FILE];
pub(super) const LOCK: &str = "run.lock";
pub(super) const UNFINISHED: &str = ".unfinished";
const DERIVED_DRAFT: &str = ".derived";
pub const PAGE_FILE: &str = "report.html";
/// An open page takes its news from this.
pub const LIVE_FILE: &str = "report-live.js";
/// What a run may write beside its store, apart from the files of its kind.
const DERIVED_FILES: [&str; 11] = [
    "champion.network",
    "champion.toml",
    "config.toml",
    "elo.csv",
    "elo.svg",
    PAGE_FILE,
    LIVE_FILE,
    CRITERIA_FILE,
    "tests.csv",
    "training.csv",
    "transfer.csv",
];
/// The players of a study or a discovery go into this folder, beside the store.
pub const PLAYERS_FOLDER: &str = "players";
/// A resume reads every page of a store up to this size, which takes a small part of a second.
const CHECKED_SIZE: u64 = 32 << 20;

/// Whether the lab gives this name to a file while it writes it: a store or `.derived`, perhaps a process's
/// number, `UNFINISHED`, and perhaps what SQLite adds. Any other file is the user's.
fn is_draft(name: &str) -> bool {
    let Some((before, after)) = name.split_once(UNFINISHED) else { return false };
    let is_process = |number: &str| number.parse::<u32>().is_ok();
    let is_own = match before.rsplit_once('.') {
        Some((stem, number)) if is_process(number) => stem == STORE || stem == DERIVED_DRAFT,
        _ => STORES.contains(&before),
    };
    is_own && ["", "-journal", "-wal", "-shm"].contains(&after)
}

fn is_derived(name: &str) -> bool {
    DERIVED_FILES.contains(&name) || crate::kinds::ALL.iter().any(|kind| kind.file_names().contains(&name))
}

#[derive(Clone)]
pub struct RunFolder(Place);

/// Held while a run is written. The system releases it however the process ends.
pub struct WriterLock {
    _file: File,
}

impl RunFolder {
    pub fn existing(path: &Path) -> Result<RunFolder> {
        let has_store = STORES.iter().any(|store| path.join(store).is_file());
        require!(has_store, "{} is not a run; expected a folder that holds {STORE}", path.display());
        Ok(RunFolder(Place::open(path)?))
    }

    /// For a command that is about a run's games.
    pub fn read_games(&self) -> Result<(Store, Snapshot)> {
        let (store, snapshot) = self.read()?;
        let setup = &snapshot.header.setup;
        require!(
            setup.uses(Scope::Games),
            "{} is a run of `{}`, and holds no games",
            self.path().display(),
            setup.kind
        );
        Ok((store, snapshot))
    }

    /// Its `growth.sqlite`, while that is its only store.
    fn old_growth(&self) -> Result<Option<PathBuf>> {
        let old = self.0.file(old_growth::FILE)?;
        Ok((old.is_file() && !self.exists()).then_some(old))
    }

    /// The same folder, named so that its commands work from anywhere.
    pub fn absolute(&self) -> Result<RunFolder> {
        Ok(RunFolder(Place::open(&std::path::absolute(self.0.locate()?)?)?))
    }

    /// Fails unless a new run can go there: nothing yet, an empty folder, or what a run killed at birth left.
    pub fn require_vacant(path: &Path) -> Result<()> {
        let name = path.display();
        require!(
            STORES.iter().all(|store| !path.join(store).exists()),
            "{name} already holds a run; go on with `{} resume {}`, or choose another --out",
            program(),
            shell_path(path)
        );
        let is_leftover = |entry: fs::DirEntry| match entry.file_name().to_string_lossy().as_ref() {
            PAGE_FILE => fs::read_to_string(entry.path()).is_ok_and(|text| crate::report::live::is_waiting_page(&text)),
            name => name == LOCK || is_draft(name),
        };
        let is_free = !path.exists() || fs::read_dir(path).is_ok_and(|entries| entries.flatten().all(is_leftover));
        require!(
            is_free && !path.as_os_str().is_empty(),
            "\"{name}\" exists and is not an empty folder; choose another --out"
        );
        Ok(())
    }

    /// For a folder that has no store yet. A kill at any moment leaves it vacant.
    pub fn publish_waiting_page(path: &Path, page: &str) -> Result<()> {
        RunFolder::require_vacant(path)?;
        fs::create_dir_all(path)?;
        RunFolder(Place::open(path)?).publish(PAGE_FILE, |file| Ok(file.write_all(page.as_bytes())?))?;
        Ok(())
    }

    /// For a file that the user names as a command's output. It need not exist yet.
    pub fn refuse_own_file(path: &Path) -> Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_own =
            STORES.iter().any(|store| name.starts_with(store)) || name == LOCK || is_draft(&name) || is_derived(&name);
        require!(
            !(is_own && STORES.iter().any(|store| path.with_file_name(store).exists())),
            "{} is one of a run's own files; choose another name",
            path.display()
        );
        Ok(())
    }

    /// Where the folder is now, or else where it was.
    pub fn path(&self) -> PathBuf {
        self.0.shown()
    }

    /// Whether the folder still has a store in it.
    pub fn exists(&self) -> bool {
        self.0.file(STORE).is_ok_and(|store| store.exists())
    }

    /// A command on this run, ready for a shell.
    pub fn command(&self, words: &str) -> String {
        format!("{} {words} {}", program(), shell_path(&self.path()))
    }

    pub fn create(
        path: &Path,
        header: &Header,
        plan: &Plan,
        state: &RunState,
    ) -> Result<(RunFolder, Store, WriterLock)> {
        RunFolder::require_vacant(path)?;
        fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
        let folder = RunFolder(Place::open(path)?);
        let lock = folder.lock()?;
        RunFolder::require_vacant(&folder.path())?;
        folder.found(|draft| Store::create(Some(draft), header, plan, state))?;
        let store = folder.open_to_write()?;
        Ok((folder, store, lock))
    }

    /// The store appears whole or not at all.
    fn found(&self, write: impl FnOnce(&Path) -> Result<Store>) -> Result<()> {
        let draft = self.0.file(&format!("{STORE}{UNFINISHED}"))?;
        drop(write(&draft)?);
        File::options().write(true).open(&draft)?.sync_all()?;
        Ok(system::rename(draft, self.0.file(STORE)?)?)
    }

    pub fn write(&self) -> Result<(Store, WriterLock)> {
        let lock = self.lock()?;
        if let Some(old) = self.old_growth()? {
            self.found(|draft| old_growth::convert(&old, Some(draft)))?;
            fs::remove_file(old)?;
        }
        let reader = Store::open(&self.0, false)?;
        reader.snapshot()?;
        if self.is_small()? {
            reader.check_integrity()?;
        }
        drop(reader);
        Ok((self.open_to_write()?, lock))
    }

    /// Checking all of its store takes no time to speak of.
    pub fn is_small(&self) -> Result<bool> {
        Ok(fs::metadata(self.old_growth()?.unwrap_or(self.0.file(STORE)?))?.len() <= CHECKED_SIZE)
    }

    fn open_to_write(&self) -> Result<Store> {
        let mut store = Store::open(&self.0, true)?;
        store.start_writing()?;
        store.migrate()?;
        Ok(store)
    }

    pub fn read(&self) -> Result<(Store, Snapshot)> {
        if let Some(old) = self.old_growth()? {
            let store = old_growth::convert(&old, None)?;
            return store.snapshot().map(|snapshot| (store, snapshot));
        }
        let is_live = self.is_live();
        // Reading a store that lacks its log leaves an empty one.
        let has_log = fs::metadata(self.0.file(LOG)?).is_ok_and(|log| log.len() > 0);
        let mut store = Store::open(&self.0, false)?;
        let mut snapshot = store.snapshot()?;
        store.connection = None;
        if !is_live {
            snapshot.lacks_log = snapshot.state.status == Status::Running && !has_log;
            snapshot.mark_unattended();
        }
        Ok((store, snapshot))
    }

    /// Makes one file of a store whose last session was killed.
    pub fn tidy(&self) -> Result<()> {
        if self.0.file(LOG)?.exists() { self.write().and_then(|(store, _lock)| store.finish_writing()) } else { Ok(()) }
    }

    pub fn is_live(&self) -> bool {
        let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        self.0.file(LOCK).is_ok_and(|path| File::open(path).is_ok_and(is_locked))
    }

    /// Also clears away half-written files.
    fn lock(&self) -> Result<WriterLock> {
        let path = self.0.locate()?;
        let name = path.display();
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path.join(LOCK))
            .with_context(|| format!("cannot write in {name} (is the disk full, or the folder read-only?)"))?;
        // A reader holds the lock for an instant when it looks whether the run is live.
        for _ in 0..20 {
            match file.try_lock() {
                Ok(()) => {
                    for entry in fs::read_dir(self.0.locate()?)?.flatten() {
                        if is_draft(&entry.file_name().to_string_lossy()) {
                            fs::remove_file(entry.path())?;
                        }
                    }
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
        let is_player = Path::new(name).parent() == Some(Path::new(PLAYERS_FOLDER));
        assert!(is_player || is_derived(name), "{name} is not listed as a run's own");
        let draft = format!("{DERIVED_DRAFT}.{}{UNFINISHED}", std::process::id());
        let replace = || {
            write(&mut File::create(self.0.file(&draft)?)?)?;
            // Writing takes a while, in which the folder may have moved.
            let folder = self.0.locate()?;
            if is_player {
                fs::create_dir_all(folder.join(PLAYERS_FOLDER))?;
            }
            system::rename(folder.join(&draft), folder.join(name))?;
            anyhow::Ok(folder.join(name))
        };
        replace()
            .inspect_err(|_| drop(self.0.file(&draft).map(fs::remove_file)))
            .with_context(|| format!("cannot write {}", self.path().join(name).display()))
    }

    /// Removes a derived file that would now be wrong, if it is there.
    pub fn withdraw(&self, name: &str) {
        let _ = self.0.file(name).map(fs::remove_file);
    }
}
