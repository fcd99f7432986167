//! A player's identity by content.

use super::{Engine, Limit};
use crate::search::{KNOBS, Knobs};
use crate::text::variant_name;
use serde::Serialize;
use sha2::{Digest, Sha256};

/// Sixteen hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlayerId(String);

impl PlayerId {
    /// What has no effect is left out, so that a new term or switch changes no existing id.
    pub(super) fn of(engine: &Engine, limit: Limit) -> PlayerId {
        let mut facts = vec![limit.to_string()];
        match engine {
            Engine::BuiltIn(own) => {
                facts.push(variant_name(&own.algorithm(&limit.as_bounds())));
                let used = own.evaluation.weights().iter().filter(|&(_, weight)| weight != 0.0);
                facts.extend(used.map(|(name, weight)| format!("{name}={weight}")));
                facts.extend(own.evaluation.weights().in_use().definitions().map(|criterion| criterion.source.clone()));
                facts.extend(own.evaluation.network().map(|network| format!("network {}", network.id)));
                let changed = KNOBS.iter().filter(|knob| own.knobs.get(knob.name) != Knobs::default().get(knob.name));
                facts.extend(
                    changed.map(|knob| format!("{}={}", knob.name, own.knobs.get(knob.name).unwrap_or_default())),
                );
            }
            Engine::External(own) => {
                facts.push(format!("{:?} {:?}", own.command, own.args));
                facts.extend((!own.dir.is_empty()).then(|| format!("in {:?}", own.dir)));
                facts.extend(own.options.iter().map(|(name, value)| format!("{name}={value}")));
            }
        }
        facts.sort();
        PlayerId(format!("{:.16x}", Sha256::digest(facts.join("\n"))))
    }
}
