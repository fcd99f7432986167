//! Windows.

use signal_hook::consts::{SIGBREAK, SIGINT};
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::Duration;
use win32job::{ExtendedLimitInfo, Job, JobError};

/// The second is Ctrl-Break, or the closing of the console's window.
pub(super) const STOP_SIGNALS: [i32; 2] = [SIGINT, SIGBREAK];
pub(super) const IGNORED_SIGNALS: [i32; 0] = [];
/// A file without an ending is often a shell script that lies beside the real program.
pub(super) const PROGRAM_ENDINGS: [&str; 4] = [".exe", ".cmd", ".bat", ""];
pub const ENGINE_FOLDERS: [&str; 0] = [];
pub const REPLACES_OPEN_FILES: bool = false;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const RENAME_TRIES: u32 = 20;
const RENAME_PAUSE: Duration = Duration::from_millis(25);

/// A virus scanner or a browser may hold either file for a moment.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    for _ in 1..RENAME_TRIES {
        match std::fs::rename(&from, &to) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => std::thread::sleep(RENAME_PAUSE),
            done => return done,
        }
    }
    std::fs::rename(from, to)
}

/// Windows lets nobody move or delete an open store or its folder. So a file that is there is the same file.
#[derive(Clone, Copy, PartialEq)]
pub struct FileId;

pub fn file_id(path: &Path) -> Option<FileId> {
    path.exists().then_some(FileId)
}

pub struct OpenFolder {
    pub id: FileId,
}

impl OpenFolder {
    pub fn open(path: &Path) -> io::Result<OpenFolder> {
        path.metadata().map(|_| OpenFolder { id: FileId })
    }

    pub fn path(&self) -> Option<PathBuf> {
        None
    }
}

/// Keeps an engine from outliving the lab. The system ends all processes of a job when its handle closes.
pub struct Guard {
    _job: Job,
}

fn new_job() -> Result<Job, JobError> {
    Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
}

/// Every child is in the lab's own job from birth. That covers what an engine starts before its guard holds it.
static OWN_JOB: LazyLock<Option<Job>> = LazyLock::new(|| {
    let job = new_job().ok()?;
    job.assign_current_process().ok()?;
    Some(job)
});

pub fn start_guarded(engine: &mut Command) -> io::Result<(Child, Guard)> {
    LazyLock::force(&OWN_JOB);
    let job = new_job()?;
    // With a hidden console of its own, it hears no Ctrl-C from the user's.
    let mut child = engine.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW).spawn()?;
    // An engine that has ended already cannot join, and its own last words say more.
    if let Err(cause) = job.assign_process(child.as_raw_handle() as isize)
        && child.try_wait()?.is_none()
    {
        child.kill()?;
        return Err(cause.into());
    }
    Ok((child, Guard { _job: job }))
}

/// A job needs no process to watch over it.
pub fn stand_guard() {}

/// Keeps an idle machine from going to sleep until this is dropped, by the thread that asked.
pub fn stay_awake() -> Option<keepawake::KeepAwake> {
    keepawake::Builder::default().idle(true).create().ok()
}
