//! Lays defaults, a game's defaults, a config and flags over one another.

use super::Scope;
use super::assignment::{Assignment, proper_name};
use super::{Method, RunKind, Settings, ending};
use crate::error::bad;
use crate::games::GameKind;
use crate::player::PRESET_PREFIX;
use crate::text::{
    Decimals, SETTINGS_LIMIT, decimals_of, may_be_thousands, note, parse_count, parse_document, parse_number,
    read_text, unknown, variant_name,
};
use anyhow::Result;
use std::path::Path;
use toml::{Table, Value};

pub const PRESETS: [(&str, &str); 8] = [
    ("quick", include_str!("../../configs/quick.toml")),
    ("overnight", include_str!("../../configs/overnight.toml")),
    ("labo-v4", include_str!("../../configs/labo-v4.toml")),
    ("tablut", include_str!("../../configs/tablut.toml")),
    ("kaah", include_str!("../../configs/kaah.toml")),
    ("study", include_str!("../../configs/study.toml")),
    ("learn", include_str!("../../configs/learn.toml")),
    ("discover", include_str!("../../configs/discover.toml")),
];

/// Keys whose text is a name from a fixed list, and so may be in any letter case.
const CHOICES: [&str; 7] =
    ["game", ending::RULE_KEY, "tune.target", "test.model", "tune.method", "spsa.schedule", "faults.policy"];
const NAMING_PLAYERS: [&str; 3] = ["weights", "measure.opponents", "learn.styles"];
/// Sections of which a layer that gives one key replaces them all.
const WHOLE_SECTIONS: [&str; 2] = ["budget", "limit"];
/// How deep openings from a book or from whole games go, unless `opening.plies` is given.
const FILE_PLIES: i64 = 12;
const COMMAND_LINE: &str = "the command line";
const DEFAULTS: &str = "defaults";

pub fn preset_text(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|preset| preset.0.eq_ignore_ascii_case(name)).map(|preset| preset.1)
}

/// Settings in the order given. A later one wins.
#[derive(Default)]
pub struct Layers {
    entries: Vec<Assignment>,
    /// The folder of the config file, against which its paths are read.
    folder: Option<(String, std::path::PathBuf)>,
    /// The sources that come with the lab.
    presets: Vec<String>,
    /// How each config marks its decimals.
    decimals: Vec<(String, Decimals)>,
}

impl Layers {
    /// Adds a preset or a TOML file.
    pub fn config(&mut self, name: &str) -> Result<()> {
        let path = Path::new(name);
        let text = match preset_text(name).filter(|_| !path.is_file()) {
            Some(_) => return self.preset(name),
            None if path.exists() || name.contains(['.', '/']) => read_text(path, SETTINGS_LIMIT)?,
            None => {
                return Err(bad!("{} (or give a TOML file)", unknown("preset", name, PRESETS.map(|preset| preset.0))));
            }
        };
        self.folder = path.parent().filter(|_| path.is_file()).map(|folder| (name.into(), folder.into()));
        self.add_text(name, &text)
    }

    /// Adds a command's own preset, whatever files there are of its name.
    pub fn preset(&mut self, name: &str) -> Result<()> {
        self.presets.push(name.into());
        self.add_text(name, preset_text(name).unwrap_or_default())
    }

    pub fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.decimals.push((name.into(), decimals_of(text)));
        self.add(name, Vec::new(), Value::Table(parse_document(text).map_err(|cause| bad!("{name}: {cause}"))?));
        Ok(())
    }

    /// Adds a dotted key from the command line.
    pub fn flag(&mut self, key: &str, value: impl Into<Value>) {
        self.add(COMMAND_LINE, key.split('.').map(|part| part.trim().into()).collect(), value.into());
    }

    pub fn optional(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.flag(key, value);
        }
    }

    /// The keys that the command line gives.
    pub fn flagged(&self) -> Vec<String> {
        self.entries.iter().filter(|entry| entry.source == COMMAND_LINE).map(Assignment::dotted).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a `key=value` from the command line.
    pub fn assignment(&mut self, text: &str) -> Result<()> {
        let (key, value) = text.split_once('=').ok_or_else(|| bad!("--set {text}: expected key=value"))?;
        let parsed = value.trim().parse::<Value>().ok().filter(|_| !may_be_thousands(value.trim()));
        self.flag(key, parsed.unwrap_or_else(|| value.trim().into()));
        Ok(())
    }

    fn add(&mut self, source: &str, key: Vec<String>, value: Value) {
        match value {
            Value::Table(table) => {
                table.into_iter().for_each(|(name, value)| self.add(source, [&key[..], &[name]].concat(), value))
            }
            Value::Array(ends) if key.len() == 2 && key[0].eq_ignore_ascii_case("ranges") && ends.len() == 2 => {
                self.add(source, key, Value::Table(["min".into(), "max".into()].into_iter().zip(ends).collect()));
            }
            value => self.entries.push(Assignment { source: source.into(), key, value }),
        }
    }

    fn game(&self) -> Result<GameKind> {
        let entry = self.entries.iter().rfind(|entry| entry.key.join(".").eq_ignore_ascii_case("game"));
        entry.map_or(Ok(GameKind::default()), |entry| {
            game_named(&entry.source, entry.value.as_str().unwrap_or_default())
        })
    }

    pub fn resolve(self, kind: RunKind) -> Result<Settings> {
        let game = self.game()?;
        let template: Table = include_str!("defaults.toml").parse()?;
        let mut layers = Layers::default();
        layers.add(DEFAULTS, vec!["game".into()], game.to_string().into());
        layers.add(DEFAULTS, vec!["ending".into(), "plies".into()], game.info().full_game_plies.into());
        if game.has_built_in_players() {
            layers.add(DEFAULTS, Vec::new(), Value::Table(include_str!("built_in_players.toml").parse()?));
        }
        layers.add(DEFAULTS, vec!["opening".into(), "layouts".into()], game.info().layouts[0].into());
        let own_defaults = game.info().defaults.parse().map_err(|cause| bad!("the defaults of {game}: {cause}"))?;
        layers.add(DEFAULTS, Vec::new(), Value::Table(own_defaults));
        layers.add(DEFAULTS, vec!["seed".into()], i64::from(rand::random::<u32>()).into());
        layers.add(
            DEFAULTS,
            vec!["threads".into()],
            (std::thread::available_parallelism().map_or(1, usize::from) as i64).into(),
        );
        // What a config says for this game alone comes after the rest of it.
        let (config, flags): (Vec<Assignment>, Vec<Assignment>) =
            self.entries.into_iter().partition(|entry| entry.source != COMMAND_LINE);
        let (for_games, general): (Vec<Assignment>, Vec<Assignment>) =
            config.into_iter().partition(|entry| entry.key.len() > 2 && entry.key[0].eq_ignore_ascii_case("games"));
        layers.entries.extend(general);
        // The presets speak of the built-in games, which a program with its own game lacks.
        let is_meant =
            |entry: &Assignment| preset_text(&entry.source).is_none() || GameKind::named(&entry.key[1]).is_ok();
        for mut entry in for_games.into_iter().filter(is_meant) {
            let named = game_named(&entry.source, &entry.key[1])?;
            entry.key.drain(..2);
            let key = ending::within_section(&entry).unwrap_or(&entry.key);
            locate(&template, key).map_err(|cause| bad!("{}: games.{named}: {cause}", entry.source))?;
            layers.entries.extend((named == game).then_some(entry));
        }
        layers.entries.extend(flags);
        for entry in &layers.entries {
            let located = ending::within_section(entry).map(|key| locate(&template, key)).transpose();
            located.map_err(|cause| bad!("{}: {}: {cause}", entry.source, entry.key[0]))?;
        }
        // A run's config.toml may list all of the ladder's keys.
        let is_default = |entry: &Assignment| {
            entry.source != COMMAND_LINE && locate(&template, &entry.key).is_ok_and(|(_, usual)| usual == entry.value)
        };

        let mut merged = template.clone();
        let mut given: Vec<(String, String)> = Vec::new();
        for Assignment { source, key, value } in ending::settle(layers.entries, is_default)? {
            let (key, example) = locate(&template, &key).map_err(|cause| bad!("{source}: {cause}"))?;
            let dotted = key.join(".");
            let is_hardness = key[0] == "ranges" && key[2] == "hard";
            let example = if is_hardness && !is_switch(&value) { "".into() } else { example };
            if let Some((_, decimals)) = self.decimals.iter().find(|(name, _)| *name == source)
                && let (Value::Float(_), Some(text)) = (&example, value.as_str())
            {
                decimals.check(text).map_err(|cause| bad!("{source}: {dotted}: {cause}"))?;
            }
            let mut value = coerce(value, &example).map_err(|cause| bad!("{source}: {dotted}: {cause}"))?;
            if let Value::String(text) = &mut value
                && (CHOICES.contains(&dotted.as_str()) || is_hardness)
            {
                *text = text.to_lowercase();
            }
            if let Some((_, folder)) = self.folder.as_ref().filter(|(name, _)| *name == source && is_path(&key)) {
                prefer_beside(folder, &mut value, if dotted.ends_with(".dir") { Path::is_dir } else { Path::is_file });
            }
            if self.presets.contains(&source) && NAMING_PLAYERS.contains(&dotted.as_str()) {
                prefer_presets(game, &mut value);
            }
            let is_first = !given.iter().any(|(other, from)| *from == source && other.starts_with(&key[0]));
            if is_first && WHOLE_SECTIONS.contains(&key[0].as_str()) {
                merged[&key[0]] = template[&key[0]].clone();
            }
            insert(&mut merged, &key, value);
            given.push((dotted, source));
        }

        let is_given = |key: &str| given.iter().any(|(other, source)| other == key && source != DEFAULTS);
        if merged["opening"]["file"].as_str() != Some("") && !is_given("opening.plies") {
            merged["opening"]["plies"] = FILE_PLIES.into();
        }
        let is_users = |source: &String| source != DEFAULTS && !self.presets.contains(source);
        if !is_given("opening.cut") && merged["opening"]["file"].as_str() != Some("") {
            let is_asked = given.iter().any(|(key, source)| key == "opening.plies" && is_users(source));
            merged["opening"]["cut"] = is_asked.into();
        }

        if !is_given("opening.in_book") && given.iter().any(|(key, source)| key == "opening.plies" && is_users(source))
        {
            merged["opening"]["in_book"] = false.into();
        }
        // A preset's node limit would select a search that the target lacks.
        let is_own_limit = given.iter().any(|(key, source)| key.starts_with("limit.") && is_users(source));
        if merged["tune"]["target"].as_str() == Some("abalassembly") && !is_own_limit {
            merged["limit"] = template["limit"].clone();
            merged["limit"]["depth"] = super::target::ABALASSEMBLY_DEPTH.into();
        }

        // A study or a network is tuned too, but in its own way, whatever a shared config says.
        if kind.tunes() && kind != RunKind::Tune {
            merged["tune"] = template["tune"].clone();
        }
        if let Some(method) = kind.own_method() {
            merged["tune"]["method"] = variant_name(&method).into();
            merged["ranges"] = template["ranges"].clone();
        }

        let blame = |key: &str, cause: &str| {
            let source = given.iter().rfind(|(other, _)| other.starts_with(key)).map_or(DEFAULTS, |found| &found.1);
            bad!("{source}: {key}: {cause}")
        };
        let mut settings: Settings = serde_path_to_error::deserialize(Value::Table(merged))
            .map_err(|error| blame(&error.path().to_string(), error.inner().message()))?;
        if let Some((config, folder)) = &self.folder {
            for (name, engine) in &mut settings.engines {
                let source = given.iter().rfind(|(key, _)| *key == format!("engines.{name}.command"));
                let is_in_own_folder = !engine.dir.is_empty() && Path::new(&engine.dir).join(&engine.command).is_file();
                let beside = folder.join(&engine.command);
                if source.is_some_and(|(_, source)| source == config) && !is_in_own_folder && beside.is_file() {
                    engine.command = std::path::absolute(beside)?.to_string_lossy().into_owned();
                }
            }
        }
        if settings.spsa.lag == 0 {
            settings.spsa.lag = settings.lag_for_budget(kind);
        }
        settings.validate().map_err(|(key, cause)| blame(key, &cause))?;
        if kind == RunKind::Tune && matches!(settings.tune.method, Method::Learn | Method::Discover) {
            let command = variant_name(&settings.tune.method);
            return Err(blame("tune.method", &format!("{command} is a command of its own: pentalab {command}")));
        }
        check_use(&given, kind, &settings)?;
        Ok(settings)
    }
}

fn game_named(source: &str, name: &str) -> Result<GameKind> {
    GameKind::named(name).map_err(|cause| bad!("{source}: {cause}"))
}

fn is_switch(value: &Value) -> bool {
    coerce(value.clone(), &false.into()).is_ok()
}

fn is_path(key: &[String]) -> bool {
    key.last()
        .is_some_and(|last| ["weights", "teacher", "file", "parameters", "dir", "criteria"].contains(&last.as_str()))
}

/// A preset means the players that come with the lab, whatever files have their names.
fn prefer_presets(game: GameKind, players: &mut Value) {
    match players {
        Value::Array(items) => items.iter_mut().for_each(|item| prefer_presets(game, item)),
        Value::String(name) if Path::new(name).exists() && game.catalogue().further_preset(name).is_some() => {
            name.insert_str(0, PRESET_PREFIX);
        }
        _ => {}
    }
}

/// Points each path at what has that name in `folder`, if it is there.
fn prefer_beside(folder: &Path, paths: &mut Value, is_there: fn(&Path) -> bool) {
    match paths {
        Value::Array(items) => items.iter_mut().for_each(|item| prefer_beside(folder, item, is_there)),
        Value::String(text) if !text.is_empty() && is_there(&folder.join(&text)) => {
            *text = folder.join(&text).to_string_lossy().into_owned()
        }
        _ => {}
    }
}

/// A flag that would do nothing is an error. A config may serve several commands, so its idle
/// keys are only named.
fn check_use(given: &[(String, String)], kind: RunKind, settings: &Settings) -> Result<()> {
    let method = settings.tune.method;
    let run = variant_name(&kind)
        + &if kind == RunKind::Tune { format!(" by {}", variant_name(&method)) } else { String::new() };
    let idle: Vec<_> =
        given.iter().filter(|(key, source)| source != DEFAULTS && !Scope::of(key).covers(kind, method)).collect();
    if let Some((key, _)) = idle.iter().find(|(_, source)| source == COMMAND_LINE) {
        return Err(bad!("{key} has no effect on `{run}`"));
    }
    let mut flags = given.iter().filter(|(_, source)| source == COMMAND_LINE);
    if let Some((key, reason)) = flags.find_map(|(key, _)| Some((key, settings.idleness(key)?))) {
        return Err(bad!("{key} has no effect, as {reason}"));
    }
    if let Some((_, source)) = idle.first().filter(|(_, source)| preset_text(source).is_none()) {
        let keys: Vec<&str> = idle.iter().map(|(key, _)| key.as_str()).collect();
        note!("note: `{run}` does not use these keys of {source}: {}", keys.join(", "));
    }
    Ok(())
}

/// A key in its proper spelling, and a value of the type that it takes.
fn locate(template: &Table, key: &[String]) -> Result<(Vec<String>, Value), String> {
    let mut proper: Vec<String> = key.iter().map(|part| proper_name(part)).collect();
    let (example, own_names): (Option<Value>, &[usize]) = match &proper.iter().map(String::as_str).collect::<Vec<_>>()[..]
    {
        ["ranges", _, "min" | "max"] => (Some(0.0.into()), &[1]),
        ["ranges", _, "hard"] => (Some(false.into()), &[1]),
        ["ranges", ..] => {
            return Err(format!("{}: expected ranges.NAME.min, .max or .hard, or [min, max]", key.join(".")));
        }
        ["engines", _, "command" | "dir"] => (Some("".into()), &[1]),
        ["engines", _, "unlisted"] => (Some(false.into()), &[1]),
        ["engines", _, "args"] => (Some(Value::Array(Vec::new())), &[1]),
        ["engines", _, "options", _] => (Some("".into()), &[1, 3]),
        ["engines", ..] => {
            return Err(format!(
                "{}: expected engines.NAME.command, .args, .dir, .unlisted or .options.OPTION",
                key.join(".")
            ));
        }
        [name] => (template.get(*name).filter(|value| !value.is_table()).cloned(), &[]),
        [section, name] => (template.get(*section).and_then(|section| section.get(name)).cloned(), &[]),
        _ => (None, &[]),
    };
    own_names.iter().for_each(|&index| proper[index] = key[index].trim().into());
    example.map(|example| (proper.clone(), example)).ok_or_else(|| {
        let known: Vec<String> = template
            .iter()
            .flat_map(|(section, value)| match value.as_table() {
                Some(table) => table.keys().map(|name| format!("{section}.{name}")).collect(),
                None => vec![section.clone()],
            })
            .collect();
        // The right name in the wrong section is the likeliest slip.
        let ending = format!(".{}", proper.last().map_or("", String::as_str));
        let same_name: Vec<&str> =
            known.iter().map(String::as_str).filter(|name| name.ends_with(&ending) || **name == ending[1..]).collect();
        unknown(
            "setting",
            &key.join("."),
            if same_name.is_empty() { known.iter().map(String::as_str).collect() } else { same_name },
        )
    })
}

fn coerce(value: Value, example: &Value) -> Result<Value, String> {
    let text_of = |value: &Value| value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    let text = text_of(&value);
    Ok(match (example, value) {
        (Value::Integer(_), Value::Integer(whole @ 0..)) => whole.into(),
        (Value::Integer(_), Value::Float(real)) if real.fract() != 0.0 => {
            return Err(format!("expected a whole number, found {text}"));
        }
        (Value::Integer(_), _) => (parse_count(&text)? as i64).into(),
        (Value::Float(_), _) => parse_number(&text)?.into(),
        (Value::Boolean(_), _) => match text.to_lowercase().as_str() {
            "true" | "on" | "yes" => true.into(),
            "false" | "off" | "no" => false.into(),
            _ => return Err(format!("expected true or false, found {text}")),
        },
        (Value::Array(_), Value::Array(items)) => items.iter().map(text_of).collect::<Vec<_>>().into(),
        (Value::Array(_), _) => text
            .trim_matches(['[', ']'])
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .collect::<Vec<_>>()
            .into(),
        (_, Value::Array(_)) => return Err(format!("expected one value, found the list {text}")),
        _ => text.into(),
    })
}

fn insert(table: &mut Table, key: &[String], value: Value) {
    match key {
        [name] => drop(table.insert(name.clone(), value)),
        [section, rest @ ..] => {
            if let Value::Table(inner) = table.entry(section).or_insert_with(|| Table::new().into()) {
                insert(inner, rest, value);
            }
        }
        [] => {}
    }
}
