//! A player's identity by content.

use super::{Engine, Limit};
use crate::search::edition;
use crate::text::variant_name;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::sync::LazyLock;

/// Sixteen hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlayerId(String);

/// A digest of the built-in search's version and defaults. The first search has none, so its players keep their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchId(Option<String>);

impl SearchId {
    pub fn present() -> SearchId {
        static PRESENT: LazyLock<String> = LazyLock::new(|| digest(&edition()));
        SearchId(Some(PRESENT.clone()))
    }
}

fn digest(text: &str) -> String {
    format!("{:.16x}", Sha256::digest(text))
}

impl PlayerId {
    /// What has no effect is left out, so that a new term changes no existing id.
    pub(super) fn of(engine: &Engine, limit: Limit, search: &SearchId) -> PlayerId {
        let mut facts = vec![limit.to_string()];
        match engine {
            Engine::BuiltIn(own) => {
                facts.push(variant_name(&own.algorithm(&limit.as_bounds())));
                let used = own.evaluation.weights().iter().filter(|&(_, weight)| weight != 0.0);
                facts.extend(used.map(|(name, weight)| format!("{name}={weight}")));
                facts.extend(own.evaluation.weights().in_use().definitions().map(|criterion| criterion.source.clone()));
                facts.extend(own.evaluation.network().map(|network| format!("network {}", network.id)));
                facts.extend(search.0.iter().map(|digest| format!("search {digest}")));
                facts.extend(own.book.clone().map(|book| format!("book {}", String::from(book))));
                facts.extend(own.knobs.changes().map(|(name, value)| format!("{name}={value}")));
            }
            Engine::External(own) => {
                facts.push(format!("{:?} {:?}", own.command, own.args));
                if !own.dir.is_empty() {
                    facts.push(format!("in {:?}", own.dir));
                }
                facts.extend(own.options.iter().map(|(name, value)| format!("{name}={value}")));
            }
        }
        facts.sort();
        PlayerId(digest(&facts.join("\n")))
    }
}
