//! How a setting is declared. Its field, default, flag, help, checks and row in the manual all come from that.

use super::{Settings, Span};
use crate::text::{parse_count, parse_number};
use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::de::DeserializeOwned;
use toml::Value;

/// The most of any count.
pub const MANY: f64 = 1e12;

/// A group of settings. Each kind of run lists the groups that act in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Every,
    /// The player that a run improves, or that searches for it.
    Player,
    /// Any limit of a search, and not only its nodes.
    Limits,
    Games,
    /// Games between players that the command names.
    Comparing,
    /// A GSPRT.
    Tests,
    Spsa,
    /// Values to tune that are known before the run begins.
    Parameters,
    /// Those values may be meant for another program, or be an external engine's options.
    OtherPrograms,
    /// Candidates go to the gate until the budget is spent, and champions make an Elo curve.
    Campaigns,
    Training,
    /// Only the kind of this name.
    Own(&'static str),
}

/// Why a setting can change nothing, given the others.
pub type Idleness = fn(&Settings) -> Option<&'static str>;

pub struct Flag {
    pub long: &'static str,
    pub value_name: &'static str,
    pub alias: Option<&'static str>,
}

pub struct Setting {
    pub key: &'static str,
    pub help: &'static str,
    /// It also says what type a value has.
    pub default: Value,
    pub scope: Scope,
    pub flag: Option<Flag>,
    pub choices: Vec<PossibleValue>,
    /// In a config, it is looked for beside that file first.
    pub may_be_path: bool,
    pub names_players: bool,
    pub idleness: Vec<Idleness>,
    range: Option<(f64, f64)>,
    zero_is_none: bool,
    fits_type: fn(Value) -> Result<(), String>,
}

/// Declares a struct of settings. Each field is `name: type = default`, then calls of `Setting`'s methods,
/// and its doc comment is its help.
macro_rules! section {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident as $prefix:literal in $scope:expr;
        $(
            $(#[doc = $help:literal])+
            $(#[serde $serde:tt])?
            $field:ident: $type:ty = $default:expr $(, $method:ident $arguments:tt)*;
        )*
        $(sections { $($(#[serde $section_serde:tt])? $section:ident: $section_type:ty,)* })?
    ) => {
        $(#[$attribute])*
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[doc = $help])+ $(#[serde $serde])? pub $field: $type,)*
            $($($(#[serde $section_serde])? pub $section: $section_type,)*)?
        }

        impl $name {
            pub fn declared() -> Vec<$crate::config::Setting> {
                let own = vec![$(
                    $crate::config::Setting::new::<$type>(concat!($prefix, stringify!($field)), concat!($($help),+), $default, $scope)
                        $(.$method $arguments)*
                ),*];
                [own, $($(<$section_type>::declared(),)*)?].into_iter().flatten().collect()
            }
        }
    };
}

pub(crate) use section;

/// The default of a list.
pub fn empty_list() -> Value {
    Value::Array(Vec::new())
}

impl Setting {
    pub fn new<T: DeserializeOwned>(
        key: &'static str,
        help: &'static str,
        default: impl Into<Value>,
        scope: Scope,
    ) -> Setting {
        Setting {
            key,
            help: help.trim(),
            default: default.into(),
            scope,
            flag: None,
            choices: Vec::new(),
            may_be_path: false,
            names_players: false,
            idleness: Vec::new(),
            range: None,
            zero_is_none: false,
            fits_type: |value| T::deserialize(value).map(drop).map_err(|cause| cause.message().into()),
        }
    }

    /// In place of its section's.
    pub fn scope(self, scope: Scope) -> Setting {
        Setting { scope, ..self }
    }

    /// A switch has no name for its value.
    pub fn flag(self, long: &'static str, value_name: &'static str) -> Setting {
        Setting { flag: Some(Flag { long, value_name, alias: None }), ..self }
    }

    pub fn alias(self, alias: &'static str) -> Setting {
        Setting { flag: self.flag.map(|flag| Flag { alias: Some(alias), ..flag }), ..self }
    }

    /// For a time, in seconds.
    pub fn within(self, least: f64, most: f64) -> Setting {
        Setting { range: Some((least, most)), ..self }
    }

    /// Zero means none, which its flag cannot mean.
    pub fn up_to(self, most: f64) -> Setting {
        Setting { zero_is_none: true, ..self.within(0.0, most) }
    }

    pub fn one_of<T: ValueEnum>(self, variants: &[T]) -> Setting {
        Setting { choices: variants.iter().filter_map(T::to_possible_value).collect(), ..self }
    }

    pub fn path(self) -> Setting {
        Setting { may_be_path: true, ..self }
    }

    pub fn players(self) -> Setting {
        Setting { names_players: true, ..self }
    }

    pub fn idle(mut self, idleness: Idleness) -> Setting {
        self.idleness.push(idleness);
        self
    }

    pub fn idle_because(&self, settings: &Settings) -> Option<&'static str> {
        self.idleness.iter().find_map(|idleness| idleness(settings))
    }

    /// A value as people write it, in the setting's type and range.
    pub fn read(&self, value: Value) -> Result<Value, String> {
        let mut value = coerce(value, &self.default)?;
        if let Value::String(text) = &mut value
            && !self.choices.is_empty()
        {
            *text = text.to_lowercase();
        }
        if let Some((least, most)) = self.range {
            let number = number_in(&value)?;
            if !(least..=most).contains(&number) {
                return Err(format!("is {number}; expected {least} to {most}"));
            }
        }
        (self.fits_type)(value.clone()).map(|()| value)
    }

    /// The same for the text after its flag.
    pub fn read_flag(&self, text: &str) -> Result<Value, String> {
        let value = self.read(text.into())?;
        if self.zero_is_none && number_in(&value)? == 0.0 {
            return Err("expected more than 0".into());
        }
        Ok(value)
    }
}

fn number_in(value: &Value) -> Result<f64, String> {
    match value {
        Value::Integer(whole) => Ok(*whole as f64),
        Value::Float(real) => Ok(*real),
        other => Ok(Span::try_from(text_of(other))?.0.as_secs_f64()),
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

/// Brings a value to the type of `example`.
pub(super) fn coerce(value: Value, example: &Value) -> Result<Value, String> {
    let text = text_of(&value);
    Ok(match (example, value) {
        (Value::Integer(_), Value::Integer(whole @ 0..)) => whole.into(),
        (Value::Integer(_), Value::Float(real)) if real.fract() != 0.0 => {
            return Err(format!("expected a whole number, found {text}"));
        }
        // A seed may have more digits than a count.
        (Value::Integer(_), _) => match text.parse::<i64>() {
            Ok(whole @ 0..) => whole.into(),
            _ => (parse_count(&text)? as i64).into(),
        },
        (Value::Float(_), _) => parse_number(&text)?.into(),
        (Value::Boolean(_), _) => match text.to_lowercase().as_str() {
            "true" | "on" | "yes" => true.into(),
            "false" | "off" | "no" => false.into(),
            _ => return Err(format!("expected true or false, found {text}")),
        },
        (Value::Array(_), Value::Array(items)) => items.iter().map(text_of).collect::<Vec<_>>().into(),
        (Value::Array(_), _) => {
            let items = text.trim_matches(['[', ']']).split(',').map(str::trim);
            items.filter(|item| !item.is_empty()).collect::<Vec<_>>().into()
        }
        (_, Value::Array(_)) => return Err(format!("expected one value, found the list {text}")),
        _ => text.into(),
    })
}
