//! Keeping a tuning run within what another program can load.

use super::{Settings, Target};
use crate::error::require;
use crate::eval::MAX_WEIGHT;
use crate::games::GameKind;
use crate::player::{Engine, Player, abalassembly};
use crate::search::{Algorithm, Knobs};
use crate::text::note;
use anyhow::Result;

/// Its lab, and its level 3, search this deep.
pub const ABALASSEMBLY_DEPTH: i64 = 2;
/// What it plays with wherever it would use a champion.
pub const ABALASSEMBLY_WEIGHTS: &str = "texel";

impl Target {
    pub(super) fn weight_limits(self) -> (f64, f64) {
        (if self == Target::Abalassembly { 0.0 } else { -MAX_WEIGHT }, MAX_WEIGHT)
    }
}

/// The start as the target would play it.
pub fn admit(settings: &Settings, mut start: Player) -> Result<Player> {
    if settings.tune.target == Target::None {
        return Ok(start);
    }
    require!(settings.game == GameKind::ABALONE, "--target abalassembly is for abalone, not for {}", settings.game);
    let limit = start.limit.unwrap_or(settings.limit);
    let Engine::BuiltIn(own) = &mut start.engine else { return Ok(start) };
    require!(
        own.search != Some(Algorithm::Selective) && own.knobs == Knobs::default(),
        "{} changes the search, and Abalassembly has only the plain one; leave that out, or leave out --target",
        start.name
    );
    require!(
        own.evaluation.weights().criteria.is_empty(),
        "{} has criteria that Abalassembly lacks; leave those out, or leave out --target",
        start.name
    );
    require!(
        own.evaluation.network().is_none(),
        "{} has a network, which Abalassembly lacks; leave out --target",
        start.name
    );
    if own.algorithm(&limit.as_bounds()) != Algorithm::Plain {
        own.search = Some(Algorithm::Plain);
        start.name += ",search=plain";
    }
    let loaded = abalassembly::loaded(&start);
    if loaded.engine == start.engine {
        return Ok(start);
    }
    note!("note: {} has negative weights, so tuning starts from it as Abalassembly would load it", start.name);
    Ok(loaded.named(format!("{} as Abalassembly loads it", start.name)))
}
