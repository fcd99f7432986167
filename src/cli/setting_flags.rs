//! The flags of settings, made from their declarations.

use crate::config::{Budget, Layers, SETTINGS, Setting};
use crate::player::Limit;
use crate::stats::Sprt;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde::de::DeserializeOwned;
use std::marker::PhantomData;
use toml::Value;

fn heading(setting: &Setting) -> &'static str {
    match setting.key.split('.').next() {
        Some("budget") => "Budget",
        Some("limit") => "Limits of a move",
        Some("opening") => "Openings",
        Some("test") => "The test",
        _ => "The run",
    }
}

/// None for a setting that only `--set` gives. The argument's id is the setting's key.
pub fn flag_of(setting: &'static Setting, has_preset: bool) -> Option<Arg> {
    let flag = setting.flag.as_ref()?;
    let default = match &setting.default {
        Value::String(text) => text.clone(),
        Value::Integer(whole @ 1..) => whole.to_string(),
        Value::Float(real) => real.to_string(),
        _ => String::new(),
    };
    let help = match default.as_str() {
        "" => setting.help.to_owned(),
        _ => format!("{} [default: {default}{}]", setting.help, if has_preset { ", or the preset's" } else { "" }),
    };
    let arg = Arg::new(setting.key).long(flag.long).alias(flag.alias).help(help).help_heading(heading(setting));
    if setting.default.is_bool() {
        return Some(arg.action(ArgAction::SetTrue));
    }
    let arg = arg.value_name(flag.value_name).allow_negative_numbers(setting.default.is_float());
    Some(if setting.default.is_array() {
        // A path may hold commas of its own.
        let delimiter = if setting.may_be_path { None } else { Some(',') };
        arg.action(ArgAction::Append)
            .value_delimiter(delimiter)
            .value_parser(|text: &str| Ok::<_, String>(Value::from(text)))
    } else if setting.choices.is_empty() {
        arg.value_parser(|text: &str| setting.read_flag(text))
    } else {
        arg.ignore_case(true)
            .value_parser(PossibleValuesParser::new(setting.choices.clone()).try_map(|text| setting.read_flag(&text)))
    })
}

/// The settings whose flags were given, with their values.
pub fn flagged_values(matches: &ArgMatches) -> Vec<(&'static str, Value)> {
    let mut given = Vec::new();
    for setting in SETTINGS.iter().filter(|setting| setting.flag.is_some()) {
        if setting.default.is_bool() {
            if let Ok(Some(true)) = matches.try_get_one(setting.key) {
                given.push((setting.key, true.into()));
            }
        } else if let Ok(Some(values)) = matches.try_get_many::<Value>(setting.key) {
            let mut values: Vec<Value> = values.cloned().collect();
            given.push((setting.key, if setting.default.is_array() { values.into() } else { values.remove(0) }));
        }
    }
    given
}

/// Some settings of one section, which a command that starts no run takes too.
pub trait Selection: DeserializeOwned {
    fn has(key: &str) -> bool;
}

pub struct SettingFlags<S> {
    given: Vec<(&'static str, Value)>,
    selection: PhantomData<S>,
}

impl<S: Selection> SettingFlags<S> {
    pub fn add_to(&self, layers: &mut Layers) {
        for (key, value) in &self.given {
            layers.flag(key, value.clone());
        }
    }

    /// The section with these values alone. None if no flag gives one.
    pub fn given(&self) -> Option<S> {
        let mut table = toml::Table::new();
        for (key, value) in &self.given {
            table.insert(key.split_once('.')?.1.into(), value.clone());
        }
        if table.is_empty() { None } else { table.try_into().ok() }
    }
}

impl<S: Selection> FromArgMatches for SettingFlags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = flagged_values(matches);
        given.retain(|(key, _)| S::has(key));
        Ok(SettingFlags { given, selection: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl<S: Selection> Args for SettingFlags<S> {
    fn augment_args(command: Command) -> Command {
        command
            .args(SETTINGS.iter().filter(|setting| S::has(setting.key)).filter_map(|setting| flag_of(setting, false)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

pub type LimitFlags = SettingFlags<Limit>;
pub type BudgetFlags = SettingFlags<Budget>;
pub type SprtFlags = SettingFlags<Sprt>;

impl Selection for Limit {
    /// One search has no clock.
    fn has(key: &str) -> bool {
        key.starts_with("limit.") && key != "limit.tc"
    }
}

impl Selection for Budget {
    fn has(key: &str) -> bool {
        key.starts_with("budget.")
    }
}

impl Selection for Sprt {
    fn has(key: &str) -> bool {
        key.starts_with("test.")
    }
}
