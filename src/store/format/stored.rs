//! How a value becomes its record in the store, and the macros that declare records.

use serde_json::{Map, Value};
use std::collections::VecDeque;
use std::sync::Arc;

pub trait Stored: Sized {
    fn to_record(&self) -> Value;
    fn from_record(record: &Value) -> Result<Self, Misread>;
}

/// Why a record cannot be read.
#[derive(Debug)]
pub struct Misread(pub String);

impl std::fmt::Display for Misread {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Misread {}

pub fn object(record: &Value) -> Result<&Map<String, Value>, Misread> {
    record.as_object().ok_or_else(|| Misread("expected an object".into()))
}

fn list(record: &Value) -> Result<&[Value], Misread> {
    record.as_array().map(Vec::as_slice).ok_or_else(|| Misread("expected a list".into()))
}

pub fn field<T: Stored>(record: &Value, key: &str) -> Result<T, Misread> {
    let value = object(record)?.get(key).ok_or_else(|| Misread(format!("{key} is missing")))?;
    T::from_record(value).map_err(|cause| Misread(format!("{key}: {cause}")))
}

/// A struct as an object. An `optional` key may be missing, and an `unstored` field has no key;
/// both then take their default.
macro_rules! record {
    ($kind:ident { $($key:literal => $field:ident,)* }
        $(optional { $($optional_key:literal => $optional:ident,)* })?
        $(unstored { $($unstored:ident),* })?
    ) => {
        impl super::Stored for $kind {
            fn to_record(&self) -> serde_json::Value {
                let entries: Vec<(&str, serde_json::Value)> = vec![
                    $(($key, super::Stored::to_record(&self.$field)),)*
                    $($(($optional_key, super::Stored::to_record(&self.$optional)),)*)?
                ];
                entries.into_iter().collect()
            }

            fn from_record(record: &serde_json::Value) -> Result<Self, super::Misread> {
                super::stored::object(record)?;
                Ok($kind {
                    $($field: super::stored::field(record, $key)?,)*
                    $($($optional: match record.get($optional_key) {
                        Some(_) => super::stored::field(record, $optional_key)?,
                        None => Default::default(),
                    },)*)?
                    $($($unstored: Default::default(),)*)?
                })
            }
        }
    };
}

/// An enum as its variant's name, or as `{name: value}` for a variant `holding` a value.
macro_rules! variants {
    ($kind:ident { $($name:literal => $variant:ident,)* } $(holding { $($key:literal => $holder:ident,)* })?) => {
        impl super::Stored for $kind {
            fn to_record(&self) -> serde_json::Value {
                match self {
                    $($kind::$variant => $name.into(),)*
                    $($($kind::$holder(value) => serde_json::json!({$key: super::Stored::to_record(value)}),)*)?
                }
            }

            fn from_record(record: &serde_json::Value) -> Result<Self, super::Misread> {
                $(if record == $name {
                    return Ok($kind::$variant);
                })*
                $($(if record.get($key).is_some() {
                    return super::stored::field(record, $key).map($kind::$holder);
                })*)?
                Err(super::Misread(format!("unknown variant {}", crate::text::excerpt(&record.to_string()))))
            }
        }
    };
}

/// Values that are stored as a config file writes them.
macro_rules! as_in_config {
    ($($kind:ty),*) => {
        $(impl super::Stored for $kind {
            fn to_record(&self) -> serde_json::Value {
                serde_json::json!(self)
            }

            fn from_record(record: &serde_json::Value) -> Result<Self, super::Misread> {
                serde::Deserialize::deserialize(record).map_err(|cause| super::Misread(cause.to_string()))
            }
        })*
    };
}

pub(super) use {as_in_config, record, variants};

as_in_config!(bool, i32, u16, u64, usize, f32, f64, String, Arc<str>);

impl<T: Stored> Stored for Option<T> {
    fn to_record(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_record)
    }

    fn from_record(record: &Value) -> Result<Self, Misread> {
        (!record.is_null()).then(|| T::from_record(record)).transpose()
    }
}

macro_rules! as_content {
    ($($pointer:ident),*) => {
        $(impl<T: Stored> Stored for $pointer<T> {
            fn to_record(&self) -> Value {
                T::to_record(self)
            }

            fn from_record(record: &Value) -> Result<Self, Misread> {
                T::from_record(record).map($pointer::new)
            }
        })*
    };
}

as_content!(Box, Arc);

macro_rules! as_list {
    ($($collection:ident),*) => {
        $(impl<T: Stored> Stored for $collection<T> {
            fn to_record(&self) -> Value {
                self.iter().map(T::to_record).collect()
            }

            fn from_record(record: &Value) -> Result<Self, Misread> {
                list(record)?.iter().map(T::from_record).collect()
            }
        })*
    };
}

as_list!(Vec, VecDeque);

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn to_record(&self) -> Value {
        self.iter().map(T::to_record).collect()
    }

    fn from_record(record: &Value) -> Result<Self, Misread> {
        Vec::from_record(record)?.try_into().map_err(|_| Misread(format!("expected {N} values")))
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn to_record(&self) -> Value {
        vec![self.0.to_record(), self.1.to_record()].into()
    }

    fn from_record(record: &Value) -> Result<Self, Misread> {
        let [first, second] = list(record)? else { return Err(Misread("expected 2 values".into())) };
        Ok((A::from_record(first)?, B::from_record(second)?))
    }
}
