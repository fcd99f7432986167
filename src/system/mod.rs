//! All that differs between Linux, macOS and Windows. `unix` and `windows` offer the same names.

mod clock;
mod shell;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use clock::Moment;
pub use shell::Shell;
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A flag that Ctrl-C raises, and the system's other ways to ask a program to end.
pub fn stop_flag() -> std::io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in STOP_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    for signal in IGNORED_SIGNALS {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    Ok(stop)
}

/// The file that a program's path means. On Windows the path may leave out its ending.
pub fn program_file(path: &Path) -> Option<PathBuf> {
    for ending in PROGRAM_ENDINGS {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        if Path::new(&name).is_file() {
            return Some(name.into());
        }
    }
    None
}
