//! Linux and macOS.

use rustix::process::{Pid, Signal, getpgrp, getpid, kill_current_process_group, setpgid};
use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub use std::fs::rename;

pub(super) const STOP_SIGNALS: [i32; 2] = [SIGINT, SIGTERM];
/// A limit on file size then fails the write, as a full disk would.
pub(super) const IGNORED_SIGNALS: [i32; 1] = [SIGXFSZ];
pub(super) const PROGRAM_ENDINGS: [&str; 1] = [""];
/// Debian installs engines outside the usual PATH.
pub const ENGINE_FOLDERS: [&str; 1] = ["/usr/games"];
/// Whether a file can take the name of one that another program has open.
pub const REPLACES_OPEN_FILES: bool = true;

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
    pub fn open(path: &Path) -> io::Result<OpenFolder> {
        let handle = File::open(path)?;
        Ok(OpenFolder { id: id_of(handle.metadata()?), handle })
    }

    /// Where it is now.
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

/// A process that waits on a pipe from the lab. However the lab ends, the pipe closes, and so it ends too.
struct Companion(Child);

impl Companion {
    /// A process group of its own keeps Ctrl-C away from it.
    fn start(command: &mut Command) -> io::Result<Companion> {
        command.env_remove(crate::pool::TOKEN_VARIABLE).process_group(0);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        // Under an emulator, the child may not have made its group yet. This fails only if it has.
        let _ = setpgid(Some(Pid::from_child(&child)), None);
        Ok(Companion(child))
    }
}

impl Drop for Companion {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

/// Keeps an engine from outliving the lab, and Ctrl-C from reaching it. The engine joins the process
/// group of a companion, which is this program again, and which kills the group as it ends.
pub struct Guard {
    _companion: Companion,
}

pub fn start_guarded(engine: &mut Command) -> io::Result<(Child, Guard)> {
    let mut own = std::env::current_exe()?;
    // This link holds even after the program's file has been replaced. Under an emulator it leads to the emulator.
    if cfg!(target_os = "linux") && !own.exists() {
        own = "/proc/self/exe".into();
    }
    let companion = Companion::start(Command::new(own).arg0("engine-guard").arg("guard"))?;
    let child = engine.process_group(companion.0.id() as i32).spawn()?;
    Ok((child, Guard { _companion: companion }))
}

/// The work of a guard's companion.
pub fn stand_guard() {
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    // Started by hand, it may be in a group that is not its own.
    if getpgrp() == getpid() {
        let _ = kill_current_process_group(Signal::KILL);
    }
}

/// Keeps an idle machine from going to sleep until this is dropped.
pub struct StayAwake {
    companion: Companion,
}

/// None where the system has no such service, as on most servers.
pub fn stay_awake() -> Option<StayAwake> {
    let (program, flags): (&str, &[&str]) = if cfg!(target_vendor = "apple") {
        ("caffeinate", &["-i"])
    } else {
        ("systemd-inhibit", &["--what=idle:sleep", "--who=pentalab", "--why=Playing games"])
    };
    // Either holds for as long as the command that it is given.
    let companion = Companion::start(Command::new(program).args(flags).arg("cat")).ok()?;
    Some(StayAwake { companion })
}

impl Drop for StayAwake {
    /// A service that never answered must not hold up the end of a run.
    fn drop(&mut self) {
        let _ = self.companion.0.kill();
    }
}
