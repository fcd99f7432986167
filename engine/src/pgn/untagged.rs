//! Abalone games that name neither their layout nor their notation. The moves tell both.
//!
//! A word that is a legal move in both notations is the same move in both, so only the layout can be in doubt.

use super::game_text::GameText;
use crate::abalone::Abalone;
use crate::game::{AnyGame, Notation, Position, any_game};
use std::cmp::Reverse;

const GAME: &dyn AnyGame = any_game::<Abalone>();

/// Most games are played from it.
const USUAL_LAYOUT: &str = "belgian";

pub fn is_untagged(game: &GameText) -> bool {
    ["Variant", "Position", "Notation"].into_iter().all(|name| game.tag(name).is_none())
}

/// The notation in which the game goes furthest from `start`, and how many plies that is.
fn best_notation(game: &GameText, start: &Position) -> (Notation, usize) {
    let [aba_pro, nacre] =
        [Notation::Standard, Notation::Nacre].map(|notation| (notation, game.legal_plies(start, notation)));
    if nacre.1 > aba_pro.1 { nacre } else { aba_pro }
}

/// The starts that a file's games may have, the likeliest first.
pub struct Starts(Vec<Position>);

impl Starts {
    /// Ranks the layouts by how far a file's first games go from them. Among equals, the usual one comes first.
    pub fn ranked(sample: &[GameText]) -> Starts {
        let names = std::iter::once(USUAL_LAYOUT).chain(GAME.info().layouts.iter().copied());
        let mut starts: Vec<Position> = names.flat_map(|name| GAME.layout(name)).collect();
        let untagged = || sample.iter().filter(|game| is_untagged(game));
        starts.sort_by_cached_key(|start| Reverse(untagged().map(|game| best_notation(game, start).1).sum::<usize>()));
        Starts(starts)
    }

    /// Gives the game the likeliest start among those from which it goes furthest.
    pub fn add_tags(&self, game: &mut GameText) {
        let mut best = (&self.0[0], Notation::Standard, 0);
        for start in &self.0 {
            let (notation, plies) = best_notation(game, start);
            if plies > best.2 {
                best = (start, notation, plies);
            }
            if plies == game.moves.len() {
                break;
            }
        }
        let (start, notation, _) = best;
        game.tags.extend(start.write_tags(notation).into_iter().flatten());
    }
}
