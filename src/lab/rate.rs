//! What a rating run needs before its first game: its players, its anchor and its budget.

use super::prepare::checked_player;
use crate::config::Setup;
use crate::error::{bad, require};
use crate::text::unknown;
use anyhow::Result;

/// The work of one rating grows with the fourth power of this.
const MOST_PLAYERS: usize = 50;
/// For each pairing, if no budget is given.
const USUAL_PAIRS: u64 = 200;

pub fn add_players(setup: &mut Setup, names: &[String]) -> Result<()> {
    require!((2..=MOST_PLAYERS).contains(&names.len()), "expected 2 to {MOST_PLAYERS} players, found {}", names.len());
    setup.players = names.iter().map(|name| Ok(checked_player(setup, name)?.0)).collect::<Result<_>>()?;
    let limit = setup.settings.limit;
    for (index, player) in setup.players.iter().enumerate() {
        if let Some(twin) = setup.players[..index].iter().find(|earlier| earlier.id(limit) == player.id(limit)) {
            return Err(bad!("{} and {} are the same player; name it once", twin.name, player.name));
        }
    }
    let anchor = setup.settings.rate.anchor.trim();
    if !anchor.is_empty() {
        let mut known = names.iter().zip(&setup.players);
        let found = known.find(|(given, player)| given.trim() == anchor || player.name == anchor);
        let unknown = || bad!("the anchor: {}", unknown("player", anchor, names.iter().map(String::as_str)));
        setup.settings.rate.anchor = found.ok_or_else(unknown)?.1.name.clone();
    }

    let matches = setup.pairings().len() as u64;
    let budget = &mut setup.settings.budget;
    let has_end = budget.max_pairs > 0 || !budget.time.0.is_zero();
    let all = match setup.settings.rate.pairs {
        0 if has_end => return Ok(()),
        0 => USUAL_PAIRS * matches,
        pairs => pairs * matches,
    };
    budget.max_pairs = if budget.max_pairs > 0 { budget.max_pairs.min(all) } else { all };
    Ok(())
}
