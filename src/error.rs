//! Telling the user's mistakes, which exit with status 2, from other failures.

#[derive(Debug)]
pub struct BadInput(pub String);

impl std::fmt::Display for BadInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// An error for bad input, formatted like `format!`.
macro_rules! bad {
    ($($message:tt)*) => {
        anyhow::Error::new($crate::error::BadInput(format!($($message)*)))
    };
}

/// Returns an error for bad input unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::bad!($($message)*));
        }
    };
}

pub(crate) use {bad, require};
