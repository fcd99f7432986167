//! Writes the tables of `docs/settings.md` and `docs/commands.md` from the declarations.

use super::resolve::game_defaults;
use super::{SETTINGS, Setting};
use crate::games::GameKind;
use crate::kinds;
use toml::Value;

const MARK: &str = "<!-- The rest is written from the declarations, by: UPDATE_DOCS=1 cargo test manual -->\n";
/// Their defaults are no constants, and their help says so.
const UNLISTED_DEFAULTS: [&str; 3] = ["game", "seed", "threads"];

fn value_text(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() => format!("`{text}`"),
        Value::Array(items) => items.iter().map(value_text).collect::<Vec<_>>().join(", "),
        Value::String(_) | Value::Table(_) => String::new(),
        Value::Float(real) => real.to_string(),
        other => other.to_string(),
    }
}

/// One for all games, or else one for each.
fn default_text(setting: &Setting) -> String {
    if UNLISTED_DEFAULTS.contains(&setting.key) {
        return String::new();
    }
    let mut texts = Vec::new();
    for &game in GameKind::all() {
        let own = game_defaults(game).unwrap().into_iter().rfind(|entry| entry.dotted() == setting.key);
        texts.push(value_text(&own.map_or(setting.default.clone(), |entry| entry.value)));
    }
    if texts.iter().all(|text| *text == texts[0]) {
        return texts.remove(0);
    }
    texts.iter().map(|text| if text.is_empty() { "none" } else { text }).collect::<Vec<_>>().join("; ")
}

fn row(setting: &Setting) -> String {
    let flag = setting.flag.as_ref().map(|flag| format!("`--{}`", flag.long)).unwrap_or_default();
    let mut help = setting.help.to_owned();
    if !setting.choices.is_empty() {
        let names: Vec<String> = setting.choices.iter().map(|choice| format!("`{}`", choice.get_name())).collect();
        help += &format!(": {}", names.join(", "));
    }
    format!("| `{}` | {flag} | {} | {help} |\n", setting.key, default_text(setting))
}

/// One for each set of kinds in which some settings act.
fn tables() -> String {
    let mut tables: indexmap::IndexMap<Vec<String>, String> = Default::default();
    for setting in SETTINGS.iter() {
        let kinds = kinds::ALL.iter().filter(|kind| kind.uses(setting.scope)).map(|kind| format!("`{kind}`"));
        *tables.entry(kinds.collect()).or_default() += &row(setting);
    }
    tables.sort_by(|one, _, other, _| other.len().cmp(&one.len()));
    let mut text = String::new();
    for (kinds, rows) in tables {
        let heading = if kinds.len() == kinds::ALL.len() { "every run".into() } else { kinds.join(", ") };
        text += &format!("\n## For {heading}\n\n| Key | Flag | Default | Meaning |\n|---|---|---|---|\n{rows}");
    }
    text
}

#[test]
fn the_manual_has_every_setting_as_it_is_declared() {
    check_page("settings.md", &tables());
}

#[test]
fn the_manual_has_every_command_as_it_is_declared() {
    let mut text = String::from("\n| To | Command | Does |\n|---|---|---|\n");
    for (mut heading, members) in crate::cli::command_groups(&crate::cli::command()) {
        for command in members {
            let about = command.get_about().unwrap();
            text += &format!("| {} | `{}` | {about} |\n", std::mem::take(&mut heading), command.get_name());
        }
    }
    check_page("commands.md", &text);
}

fn check_page(name: &str, written: &str) {
    let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(&path).unwrap();
    let (opening, _) = page.split_once(MARK).unwrap();
    let wanted = format!("{opening}{MARK}{written}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &wanted).unwrap();
    } else {
        assert!(page == wanted, "docs/{name} is out of date; run UPDATE_DOCS=1 cargo test manual");
    }
}
