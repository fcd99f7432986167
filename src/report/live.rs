//! What keeps an open report fresh. A page on a disk may fetch nothing, but it may load a script from beside it. So a
//! run also writes its page as a script, which `live.js` loads again and again.

use super::page::script_data;
use super::render;
use crate::store::{LIVE_FILE, RunFolder, Snapshot, Status};
use crate::text::variant_name;
use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use std::io::Write;
use std::time::{Duration, SystemTime};

/// What a page of a run that goes on needs to know.
#[derive(Serialize)]
pub struct Live {
    /// In milliseconds since 1970.
    written: u64,
    file: &'static str,
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_millis() as u64)
}

impl Live {
    fn new() -> Live {
        Live { written: now(), file: LIVE_FILE }
    }

    pub fn of(snapshot: &Snapshot) -> Option<Live> {
        (snapshot.state.status == Status::Running).then(Live::new)
    }
}

/// For as long as a run tries its players, and has no store yet.
pub fn waiting_page() -> Result<String> {
    render("page.html", &json!({"title": "The run is trying its players", "is_waiting": true, "live": Live::new()}))
}

/// Whether `waiting_page` wrote this text.
pub fn is_waiting_page(text: &str) -> bool {
    text.contains("<p id=\"waiting\">")
}

/// `interval` is how long the next one will take to come. Without a `page` it tells only the state.
/// A run that no page has seen live gets none.
pub fn write_news(folder: &RunFolder, snapshot: &Snapshot, page: Option<&str>, interval: Duration) -> Result<()> {
    let status = snapshot.state.status;
    if status != Status::Running && !folder.path().join(LIVE_FILE).exists() {
        return Ok(());
    }
    let state = variant_name(&status);
    let news = json!({"written": now(), "interval": interval.as_millis() as u64, "state": state, "page": page});
    let script = format!("pentalabNews({});\n", script_data(&news)?);
    folder.publish(LIVE_FILE, |file| Ok(file.write_all(script.as_bytes())?))?;
    Ok(())
}
