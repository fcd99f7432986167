//! Slow engines can take a minute to try, and a run has no folder until then. This gives it a page meanwhile.

use super::start::new_folder;
use crate::kinds::RunKind;
use crate::report::live::waiting_page;
use crate::store::{PAGE_FILE, RunFolder};
use crate::text::note;
use anyhow::Result;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(4);

struct WaitingPage {
    folder: PathBuf,
    has_made_folder: bool,
}

impl WaitingPage {
    fn write(kind: RunKind, out: Option<PathBuf>) -> Result<WaitingPage> {
        let has_made_folder = out.as_ref().is_none_or(|out| !out.exists());
        let folder = out.map_or_else(|| new_folder(kind), Ok)?;
        RunFolder::publish_waiting_page(&folder, &waiting_page()?)?;
        note!("to watch the run, open {}", folder.join(PAGE_FILE).display());
        Ok(WaitingPage { folder, has_made_folder })
    }
}

/// Does the work, and writes the page if that takes long. `out` then names the page's folder. Work that fails leaves nothing.
pub fn with_waiting_page<T>(kind: RunKind, out: &mut Option<PathBuf>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (working, ended) = channel::<()>();
    let given = out.clone();
    let writer = std::thread::spawn(move || match ended.recv_timeout(PATIENCE) {
        // The run itself will say what is wrong with a folder.
        Err(RecvTimeoutError::Timeout) => WaitingPage::write(kind, given).ok(),
        _ => None,
    });
    let result = work();
    drop(working);
    if let Ok(Some(page)) = writer.join() {
        if result.is_err() {
            let _ = fs::remove_file(page.folder.join(PAGE_FILE));
            if page.has_made_folder {
                let _ = fs::remove_dir(&page.folder);
            }
        }
        *out = Some(page.folder);
    }
    result
}
