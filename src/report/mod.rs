//! What a run found, for people and programs. Everything here is derived from the store.

pub mod adjudication;
mod axis;
pub mod book;
pub mod card;
mod chart;
pub mod effect;
pub mod engines;
pub mod forest;
pub mod json;
mod listing;
pub mod live;
pub mod measurements;
pub mod outlook;
pub mod page;
pub mod phases;
mod play;
pub mod progress;
mod selection;
mod summary;
pub mod tables;
mod training;
pub mod warning;
mod warnings;

pub use json::ListedMatch;
pub use listing::{HEADINGS as RUN_HEADINGS, ListedRun, list_runs};
pub use page::{WrittenPage, replace_page, replay_page, write_page, write_replay_page};
pub use phases::describe;
pub use play::{is_play_page, play_page};
pub use summary::{Summary, Table, campaign_answer, with_caveat};
pub use tables::{DerivedFile, write_tables};
pub use training::training_line;

use crate::store::{PAGE_FILE, RunFolder, Snapshot, Store};
use crate::text::note;
use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use std::sync::LazyLock;

/// Every template escapes what it is given, so users' text stays text.
static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::Html);
    // These are not templates, so their braces mean nothing.
    for (name, text) in [
        ("page_css", include_str!("templates/page.css")),
        ("board_js", include_str!("templates/board.js")),
        ("book_js", include_str!("templates/book.js")),
        ("live_js", include_str!("templates/live.js")),
        ("replay_js", concat!(include_str!("templates/replay-graph.js"), include_str!("templates/replay.js"))),
        ("findings_js", include_str!("templates/findings.js")),
    ] {
        environment.add_global(name, minijinja::Value::from_safe_string(text.into()));
    }
    environment.set_loader(|name| {
        let source = match name {
            "page.html" => include_str!("templates/page.html"),
            "findings.html" => include_str!("templates/findings.html"),
            "now.html" => include_str!("templates/now.html"),
            "terms.html" => include_str!("templates/terms.html"),
            "parts.html" => include_str!("templates/parts.html"),
            "replay.html" => include_str!("templates/replay.html"),
            "book.html" => include_str!("templates/book.html"),
            "play.html" => include_str!("templates/play/play.html"),
            "discovered.html" => include_str!("templates/discovered.html"),
            "chart.svg" => include_str!("templates/chart.svg"),
            "forest.html" => include_str!("templates/forest.html"),
            _ => return Ok(None),
        };
        Ok(Some(source))
    });
    environment
});

/// Writes every derived file, and returns the page's path. Only the page must succeed.
pub fn write_all(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<std::path::PathBuf> {
    for failure in write_tables(folder, store, snapshot) {
        note!("warning: {failure:#}");
    }
    write_page(folder, store, snapshot)?;
    Ok(folder.path().join(PAGE_FILE))
}

fn render(template: &str, context: &serde_json::Value) -> Result<String> {
    Ok(TEMPLATES.get_template(template)?.render(Serde(context))?)
}
