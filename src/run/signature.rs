//! What a run's games were played by, so that a resume can tell whether that has changed.

use crate::arena::signature;
use crate::config::Setup;
use crate::error::bad;
use crate::player::Player;
use crate::player::uci::file_digest;
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

/// The built-in engine's signature, and a digest of each external engine's program.
pub fn full_signature(setup: &Setup) -> Result<String> {
    let engines = setup.all_players().filter_map(Player::as_external);
    let programs: BTreeSet<&String> = engines.map(|engine| &engine.command).collect();
    programs.into_iter().try_fold(signature(setup.settings.game), |signature, program| {
        let digest =
            file_digest(Path::new(program)).map_err(|cause| bad!("cannot read the engine {program}: {cause}"))?;
        Ok(format!("{signature}+{digest}"))
    })
}
