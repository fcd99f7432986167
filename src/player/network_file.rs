//! A network as a player: its own file, or text inside a weights file.

use super::Player;
use crate::error::{bad, require};
use crate::eval::network::{FILE_LIMIT, is_network_file};
use crate::eval::{Evaluation, Network};
use crate::games::GameKind;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use std::io::Read;
use std::path::Path;

/// None if the file is neither named nor made like a network.
pub(super) fn read(path: &Path, game: GameKind) -> Result<Option<Player>> {
    // A pipe can be read only once, and is left to the reader of weights files.
    if !path.is_file() {
        return Ok(None);
    }
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    let reading = std::fs::File::open(path).and_then(|file| file.take(FILE_LIMIT + 1).read_to_end(&mut bytes));
    reading.map_err(|cause| bad!("cannot read {name}: {cause}"))?;
    if !is_network_file(&bytes) && path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("network")) {
        return Ok(None);
    }
    require!(
        bytes.len() as u64 <= FILE_LIMIT,
        "{name} is larger than the limit of {} MiB for a network",
        FILE_LIMIT >> 20
    );
    let evaluation = game.read_network(&bytes).map_err(|cause| bad!("{name}: {cause}"))?;
    Ok(Some(Player::built_in(&name, evaluation)))
}

pub(super) fn to_text(network: &Network) -> String {
    BASE64_STANDARD.encode(network.to_file(&[]))
}

/// An editor may have broken the text into lines.
pub(super) fn from_text(text: &str, game: GameKind) -> Result<Evaluation, String> {
    let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
    let bytes = bytes.map_err(|_| "it is truncated or damaged; expected the text that `pentalab weights` writes")?;
    game.read_network(&bytes)
}
