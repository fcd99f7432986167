//! What a run's games were played by, so that a resume can tell whether that has changed.

use crate::arena::signature;
use crate::config::Setup;
use crate::error::bad;
use crate::player::uci::file_digest;
use crate::player::{External, Player};
use anyhow::Result;
use std::collections::BTreeSet;
use std::path::Path;

/// Comes before the part for engines' own files, which older signatures lack.
const FILES_MARK: char = '~';

/// The built-in engine's signature, and a digest of each external engine's program and of the files that it is given.
pub fn full_signature(setup: &Setup) -> Result<String> {
    let engines = || setup.all_players().filter_map(Player::as_external);
    let mut signature = signature(setup.settings.game);
    for program in engines().map(|engine| &engine.command).collect::<BTreeSet<_>>() {
        let digest =
            file_digest(Path::new(program)).map_err(|cause| bad!("cannot read the engine {program}: {cause}"))?;
        signature += &format!("+{digest}");
    }
    for digest in engines().flat_map(External::input_digests).collect::<BTreeSet<_>>() {
        signature += &format!("{FILES_MARK}{digest}");
    }
    Ok(signature)
}

/// A book from `growth.sqlite` has none stored.
pub fn is_same_signature(stored: &str, current: &str) -> bool {
    stored.is_empty() || stored == current || current.split(FILES_MARK).next() == Some(stored)
}
