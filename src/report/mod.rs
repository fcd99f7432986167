//! What a run found, for people and programs. Everything here is derived from the store.

mod adjudication;
mod chart;
mod discovery;
mod effect;
mod json;
mod kaah;
mod measurements;
mod page;
mod study;
mod summary;
mod tables;
mod training;
mod warnings;

pub use json::{ListedMatch, Summary};
pub use page::{replay_page, write_page};
pub use summary::{describe, summary_text};
pub use tables::write_tables;
pub use training::training_line;

use crate::store::{RunFolder, Snapshot, Store};
use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use std::sync::LazyLock;

/// Every template escapes what it is given, so users' text stays text.
static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| minijinja::AutoEscape::Html);
    environment.set_loader(|name| {
        let source = match name {
            "page.html" => include_str!("templates/page.html"),
            "findings.html" => include_str!("templates/findings.html"),
            "replay.html" => include_str!("templates/replay.html"),
            "discovered.html" => include_str!("templates/discovered.html"),
            "chart.svg" => include_str!("templates/chart.svg"),
            "forest.svg" => include_str!("templates/forest.svg"),
            "page.css" => include_str!("templates/page.css"),
            "replay.js" => include_str!("templates/replay.js"),
            _ => return Ok(None),
        };
        Ok(Some(source))
    });
    environment
});

/// Writes every derived file, and returns the page's path.
pub fn write_all(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<std::path::PathBuf> {
    write_tables(folder, snapshot)?;
    write_page(folder, store, snapshot)
}

fn render(template: &str, context: &serde_json::Value) -> Result<String> {
    Ok(TEMPLATES.get_template(template)?.render(Serde(context))?)
}
