//! The files that stand for a player. Each is read back before it is handed out, so none loads as another player.

use super::weights_file::{self, weights_table};
use super::{Player, abalassembly};
use crate::games::GameKind;
use crate::text::{one_line, with_end_mark};
use anyhow::Result;

impl Player {
    pub fn to_toml(&self, game: GameKind) -> Result<String> {
        let remarks = [Some(one_line(&self.name)), abalassembly::warning(self, game)];
        let remarks: String = remarks.iter().flatten().map(|remark| format!("# {remark}\n")).collect();
        self.checked_text(with_end_mark(&(remarks + &weights_table(self, game).to_string()), "#"), game)
    }

    pub fn to_json(&self, game: GameKind) -> Result<String> {
        self.checked_text(serde_json::to_string_pretty(&weights_table(self, game))?, game)
    }

    fn checked_text(&self, text: String, game: GameKind) -> Result<String> {
        self.require_kept(&weights_file::parse(&self.name, &text, game, &[])?, "a weights file")?;
        Ok(text)
    }

    /// None without a network, or if the player has more to it than that file can hold.
    pub fn to_network_file(&self, game: GameKind) -> Option<Vec<u8>> {
        let bytes = self.network()?.to_file(&self.as_built_in()?.evaluation.weights().terms);
        let loaded = Player::built_in(&self.name, game.read_network(&bytes).ok()?);
        self.is_same(&loaded).then_some(bytes)
    }
}
