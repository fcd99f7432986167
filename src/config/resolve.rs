//! Lays the declared defaults, a game's defaults and the layers over one another, and checks the result.

use super::keys::{Key, defaults, insert};
use super::layers::COMMAND_LINE;
use super::target::{ABALASSEMBLY_DEPTH, ABALASSEMBLY_WEIGHTS};
use super::{Assignment, Layers, Scope, Settings, preset_text};
use crate::classic;
use crate::error::bad;
use crate::games::GameKind;
use crate::kinds::RunKind;
use crate::player::PRESET_PREFIX;
use crate::text::variant_name;
use anyhow::Result;
use std::path::Path;
use toml::{Table, Value};

const DEFAULTS: &str = "defaults";
/// Sections of which a layer that gives one key replaces them all.
const WHOLE_SECTIONS: [&str; 2] = ["budget", "limit"];
/// How deep openings from a book or from whole games go, unless `opening.plies` is given.
const FILE_PLIES: i64 = 12;

/// A key that some layer gives.
struct Given {
    key: Key,
    source: String,
    /// By a flag or by the user's own config.
    is_users: bool,
    /// Its value is a default, or what the layers below it had.
    changes_nothing: bool,
}

fn game_named(source: &str, name: &str) -> Result<GameKind> {
    GameKind::named(name).map_err(|cause| bad!("{source}: {cause}"))
}

/// What a game's runs have unless a layer says otherwise.
pub(super) fn game_defaults(game: GameKind) -> Result<Vec<Assignment>> {
    let mut layers = Layers::default();
    let mut add =
        |key: &[&str], value: Value| layers.add(DEFAULTS, key.iter().map(|&part| part.into()).collect(), value);
    add(&["game"], game.to_string().into());
    add(&["ending", "plies"], game.info().full_game_plies.into());
    if game.has_built_in_players() {
        add(&[], Value::Table(include_str!("built_in_players.toml").parse()?));
    }
    add(&["opening", "layouts"], game.info().layouts[0].into());
    add(&[], Value::Table(game.info().defaults.parse().map_err(|cause| bad!("the defaults of {game}: {cause}"))?));
    add(&["seed"], i64::from(rand::random::<u32>()).into());
    add(&["threads"], (std::thread::available_parallelism().map_or(1, usize::from) as i64).into());
    Ok(layers.entries)
}

impl Layers {
    /// The settings of a run. A flag or a key of the user's config that would do nothing is an error.
    pub fn resolve(&self, kind: RunKind) -> Result<Settings> {
        let (settings, given) = self.validated(Some(kind))?;
        // A flag may rightly leave part of a config unused, as `--openings` does with its layouts.
        let config_alone = self.merged(Some(kind), false).map(|(settings, _)| settings);
        for Given { key, source, is_users, changes_nothing } in given {
            let is_flag = source == COMMAND_LINE;
            if !is_users || (changes_nothing && !is_flag) {
                continue;
            }
            let at = if is_flag { key.dotted() } else { format!("{source}: {}", key.dotted()) };
            if !kind.uses(key.setting.scope) {
                return Err(bad!("{at} has no effect on `{kind}`"));
            }
            let is_own_fault =
                is_flag || config_alone.as_ref().is_ok_and(|alone| key.setting.idle_because(alone).is_some());
            if let Some(reason) = key.setting.idle_because(&settings)
                && is_own_fault
            {
                return Err(bad!("{at} has no effect, as {reason}"));
            }
        }
        Ok(settings)
    }

    /// For a command that reads only a part of a config which is meant for a run.
    pub fn resolve_any(&self) -> Result<Settings> {
        Ok(self.validated(None)?.0)
    }

    pub fn game(&self) -> Result<Option<GameKind>> {
        let entry = self.entries.iter().rfind(|entry| entry.dotted() == "game");
        entry.map(|entry| game_named(&entry.source, entry.value.as_str().unwrap_or_default())).transpose()
    }

    fn validated(&self, kind: Option<RunKind>) -> Result<(Settings, Vec<Given>)> {
        let (settings, given) = self.merged(kind, true)?;
        settings.validate().map_err(|(key, cause)| blame(&given, key, &cause))?;
        Ok((settings, given))
    }

    /// All that holds for this game, lowest first. What a config says for one game alone comes after the rest of it.
    fn stack(&self, game: GameKind, with_flags: bool) -> Result<Vec<Assignment>> {
        let mut general = game_defaults(game)?;
        let mut for_game = Vec::new();
        let mut flags = Vec::new();
        for mut entry in self.entries.iter().cloned() {
            if entry.source == COMMAND_LINE {
                flags.push(entry);
            } else if entry.key.len() <= 2 || !entry.key[0].eq_ignore_ascii_case("games") {
                general.push(entry);
            } else if preset_text(&entry.source).is_none() || GameKind::named(&entry.key[1]).is_ok() {
                // The presets speak of the built-in games, which a program with its own game lacks.
                let named = game_named(&entry.source, &entry.key[1])?;
                entry.key.drain(..2);
                let key = classic::within_section(&entry).unwrap_or(&entry.key);
                Key::named(key).map_err(|cause| bad!("{}: games.{named}: {cause}", entry.source))?;
                if named == game {
                    for_game.push(entry);
                }
            }
        }
        if !with_flags {
            flags.clear();
        }
        let stack = [general, for_game, flags].concat();
        for entry in &stack {
            if let Some(key) = classic::within_section(entry) {
                Key::named(key).map_err(|cause| bad!("{}: {}: {cause}", entry.source, entry.key[0]))?;
            }
        }
        Ok(classic::settle(stack))
    }

    fn merged(&self, kind: Option<RunKind>, with_flags: bool) -> Result<(Settings, Vec<Given>)> {
        let game = self.game()?.unwrap_or_default();
        let defaults = defaults();
        let mut merged = defaults.clone();
        let mut given: Vec<Given> = Vec::new();
        for Assignment { source, key, value } in self.stack(game, with_flags)? {
            let key = Key::named(&key).map_err(|cause| bad!("{source}: {cause}"))?;
            let value =
                self.read(game, &source, &key, value).map_err(|cause| bad!("{source}: {}: {cause}", key.dotted()))?;
            let changes_nothing = [&defaults, &merged].iter().any(|table| key.value_in(table) == Some(&value));
            // Every run needs a limit and a game's length, whether or not the user may choose them.
            if source == DEFAULTS || kind.is_none_or(|kind| kind.uses(key.setting.scope)) {
                let section = &key.parts[0];
                let is_first = !given.iter().any(|other| other.source == source && other.key.parts[0] == *section);
                if is_first && WHOLE_SECTIONS.contains(&section.as_str()) {
                    merged[section] = defaults[section].clone();
                }
                insert(&mut merged, &key.parts, value);
            }
            let is_users = source != DEFAULTS && !self.presets.contains(&source);
            given.push(Given { key, source, is_users, changes_nothing });
        }
        follow_from_others(&mut merged, &defaults, &given);
        if let Some(method) = kind.and_then(|kind| kind.method()) {
            merged["tune"]["method"] = variant_name(&method).into();
        }
        let mut settings: Settings = serde_path_to_error::deserialize(Value::Table(merged))
            .map_err(|error| blame(&given, &error.path().to_string(), error.inner().message()))?;
        if settings.spsa.lag == 0 {
            settings.spsa.lag = settings.lag_for_budget(kind.is_some_and(|kind| kind.uses(Scope::Campaigns)));
        }
        self.find_programs(&mut settings, &given)?;
        Ok((settings, given))
    }

    fn read(&self, game: GameKind, source: &str, key: &Key, value: Value) -> Result<Value, String> {
        if let Some((_, decimals)) = self.decimals.iter().find(|(name, _)| name == source)
            && let Some(text) = value.as_str()
            && key.takes_decimals()
        {
            decimals.check(text)?;
        }
        let mut value = key.read(value)?;
        if let Some((_, folder)) = self.folder.as_ref().filter(|(config, _)| config == source) {
            if key.setting.may_be_path {
                prefer_beside(folder, &mut value, Path::is_file);
            } else if matches!(&key.parts[..], [_, _, last] if last == "dir") {
                prefer_beside(folder, &mut value, Path::is_dir);
            }
        }
        if key.setting.names_players && self.presets.iter().any(|preset| preset == source) {
            prefer_presets(game, &mut value);
        }
        Ok(value)
    }

    /// A config's engine is looked for in its own folder, and only then beside the config.
    fn find_programs(&self, settings: &mut Settings, given: &[Given]) -> Result<()> {
        let Some((config, folder)) = &self.folder else { return Ok(()) };
        for (name, engine) in &mut settings.engines {
            let last = given.iter().rfind(|each| each.key.parts == ["engines", name, "command"]);
            let is_in_own_folder = !engine.dir.is_empty() && Path::new(&engine.dir).join(&engine.command).is_file();
            let beside = folder.join(&engine.command);
            if last.is_some_and(|last| last.source == *config) && !is_in_own_folder && beside.is_file() {
                engine.command = std::path::absolute(beside)?.to_string_lossy().into_owned();
            }
        }
        Ok(())
    }
}

/// The defaults that depend on what else is given.
fn follow_from_others(merged: &mut Table, defaults: &Table, given: &[Given]) {
    let is_given = |key: &str| given.iter().any(|each| each.key.setting.key == key && each.source != DEFAULTS);
    let is_asked = |prefix: &str| given.iter().any(|each| each.key.setting.key.starts_with(prefix) && each.is_users);
    let has_file = merged["opening"]["file"].as_str() != Some("");
    if has_file && !is_given("opening.plies") {
        merged["opening"]["plies"] = FILE_PLIES.into();
    }
    if has_file && !is_given("opening.cut") {
        merged["opening"]["cut"] = is_asked("opening.plies").into();
    }
    if is_asked("opening.plies") && !is_given("opening.in_book") {
        merged["opening"]["in_book"] = false.into();
    }
    let has_target = merged["tune"]["target"].as_str() == Some("abalassembly");
    if has_target && !is_asked("weights") && merged["game"].as_str() == Some(GameKind::ABALONE.info().name) {
        merged["weights"] = ABALASSEMBLY_WEIGHTS.into();
    }
    // A preset's node limit would select a search that the target lacks.
    if has_target && !is_asked("limit.") {
        merged["limit"] = defaults["limit"].clone();
        merged["limit"]["depth"] = ABALASSEMBLY_DEPTH.into();
    }
}

/// An error that names the layer which gave a key, or one of a section's.
fn blame(given: &[Given], key: &str, cause: &str) -> anyhow::Error {
    let last = given.iter().rfind(|each| each.key.dotted().starts_with(key));
    bad!("{}: {key}: {cause}", last.map_or(DEFAULTS, |last| &last.source))
}

fn each_text(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(each_text).collect(),
        Value::String(text) => vec![text],
        _ => Vec::new(),
    }
}

/// A preset means the players that come with the lab, whatever files have their names.
fn prefer_presets(game: GameKind, players: &mut Value) {
    for name in each_text(players) {
        if Path::new(name).exists() && game.catalogue().further_preset(name).is_some() {
            name.insert_str(0, PRESET_PREFIX);
        }
    }
}

/// Points each path at what has that name in `folder`, if it is there.
fn prefer_beside(folder: &Path, paths: &mut Value, is_there: fn(&Path) -> bool) {
    for text in each_text(paths) {
        let beside = folder.join(&text);
        if !text.is_empty() && is_there(&beside) {
            *text = beside.to_string_lossy().into_owned();
        }
    }
}
