//! The criteria that come with the lab.

use super::{Criterion, parse};
use std::sync::LazyLock;

fn built_in(text: &str) -> Vec<Criterion> {
    parse(text, |_| None).unwrap_or_else(|fault| panic!("{}", fault.describe(text)))
}

/// KAAH's criteria beyond the eight that are compiled in.
pub static KAAH: LazyLock<Vec<Criterion>> = LazyLock::new(|| built_in(include_str!("kaah.criteria")));

/// The compiled terms as the language would put them, for showing. It cannot say `compac`.
pub static TERMS: LazyLock<Vec<Criterion>> = LazyLock::new(|| built_in(include_str!("terms.criteria")));

/// Those that `discover` invented for the preset `discovered`. Other runs may use their names for other criteria.
pub static DISCOVERED: LazyLock<Vec<Criterion>> = LazyLock::new(|| built_in(include_str!("discovered.criteria")));
