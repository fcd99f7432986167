//! What every game must obey. A game that does not would give wrong results, or fail in the middle of a night.

use super::{AnyGame, Move, Notation, Position};
use crate::eval::MAX_WEIGHT;
use crate::eval::network::MOST_WORDS;
use crate::moves::MOST_MOVES;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

const GAMES: usize = 4;
const MOST_PLIES: usize = 150;

#[derive(Debug)]
pub struct BrokenLaw {
    law: &'static str,
    /// The text of a position that shows it.
    position: Option<String>,
}

impl std::fmt::Display for BrokenLaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.position {
            Some(position) => write!(f, "{}, which fails in the position {position}", self.law),
            None => f.write_str(self.law),
        }
    }
}

impl std::error::Error for BrokenLaw {}

fn require(holds: bool, law: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(law) }
}

/// Plays a few seeded games, and checks each position and each move that is played.
pub fn check_laws(game: &'static dyn AnyGame) -> Result<(), BrokenLaw> {
    check_facts(game).map_err(|law| BrokenLaw { law, position: None })?;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for _ in 0..GAMES {
        let mut position = game.start();
        for _ in 0..MOST_PLIES {
            let broken = |law| BrokenLaw { law, position: Some(position.text()) };
            check_position(game, &position).map_err(broken)?;
            let Some(&next) = position.legal_moves().choose(&mut rng) else { break };
            if position.result().is_some() {
                break;
            }
            check_move(game, &position, next).map_err(broken)?;
            position = position.play(next);
        }
    }
    Ok(())
}

fn check_facts(game: &dyn AnyGame) -> Result<(), &'static str> {
    let info = game.info();
    let is_word = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|each| each.is_ascii_alphanumeric() || each == '_')
    };
    require(is_word(info.name) && info.name == info.name.to_lowercase(), "the name must be one word in small letters")?;
    let initials = info.sides.map(|side| side.to_lowercase().chars().next());
    require(
        info.sides.into_iter().all(is_word) && initials[0] != initials[1],
        "the sides must be words with different initials",
    )?;
    require(
        (1..=16).contains(&info.move_bits) && (1..=255).contains(&info.symmetries),
        "move_bits must be 1 to 16, and symmetries 1 to 255",
    )?;
    let has_starts = !info.layouts.is_empty() && info.layouts.iter().all(|name| !game.layout(name).is_empty());
    require(has_starts, "there must be a layout, and `layout` must know each")?;
    let Some(players) = game.players() else { return Ok(()) };
    let terms = players.catalogue().terms;
    let names: HashSet<String> =
        terms.iter().map(|term| term.name.to_lowercase()).filter(|name| is_word(name)).collect();
    require(
        !terms.is_empty() && names.len() == terms.len(),
        "there must be a term, and each must have a word of its own for a name",
    )?;
    require(
        !terms.iter().any(|term| crate::player::is_setting(term.name)),
        "no term may have the name of a player's setting, such as depth or network",
    )?;
    require(terms.iter().all(|term| term.weight.abs() <= MAX_WEIGHT), "a weight must be within 100,000 of zero")?;
    require(
        players.network_shape().is_none_or(|shape| shape.words <= MOST_WORDS),
        "`inputs` must give at most five words of 64 bits, which are 320 inputs",
    )
}

fn check_position(game: &'static dyn AnyGame, position: &Position) -> Result<(), &'static str> {
    // No game starts from an end, so its text may leave out how it ended.
    let read_back = position.result().is_some()
        || game.parse_position(&position.text()).is_ok_and(|read| read.key() == position.key());
    require(
        read_back && !position.text().contains('\n'),
        "`parse_position` must read the one line of `format_position` back",
    )?;
    require(
        position.pieces().chars().count() == game.squares().len(),
        "`pieces` must give a letter for each of `squares`",
    )?;
    let (terms, _) = game.breakdown(position, position.turn());
    let has_terms = terms.len() == game.catalogue().terms.len() && terms.iter().all(|term| term.is_finite());
    require(has_terms, "`terms` must give a finite number for each of `TERMS`")?;
    require(
        position.inputs().len() <= game.start().inputs().len(),
        "`inputs` must give no more words than it does for the start",
    )?;
    let moves = position.legal_moves();
    require(moves.len() <= MOST_MOVES, "a position may have at most 280 moves")?;
    require(
        !moves.is_empty() || position.result().is_some(),
        "a game that is not over must have a move, if only a pass",
    )?;
    // The search takes any move that is listed. Only games without one, such as chess, may be over and still list some.
    let is_closed = moves.is_empty() || position.result().is_none() || !game.has_built_in_players();
    require(is_closed, "a game that is over must have no legal move")?;
    require(
        moves.iter().all(|legal| u32::from(legal.0) < 1 << game.info().move_bits),
        "a move's code must fit in `move_bits`",
    )?;
    require(moves.iter().all(|&legal| position.is_legal(legal)), "`is_legal` must accept each of `legal_moves`")
}

fn check_move(game: &'static dyn AnyGame, position: &Position, legal: Move) -> Result<(), &'static str> {
    let next = position.play(legal);
    require(next.turn() != position.turn(), "the sides must move in turn, with a move for a pass")?;
    let word = position.format_move(legal, Notation::Standard);
    let is_word = word.starts_with(char::is_alphabetic) && !word.contains(char::is_whitespace);
    let reads_back = position.parse_move(&word, Notation::Standard) == Some(legal);
    require(is_word && reads_back, "`format_move` must give each move a word of its own, which begins with a letter")?;
    let is_symmetric = |symmetry: usize| {
        let image = position.mirror(symmetry);
        let image_move = game.mirror_move(legal, symmetry);
        image.is_legal(image_move) && image.play(image_move).key() == next.mirror(symmetry).key()
    };
    require((0..game.info().symmetries).all(is_symmetric), "`mirror` and `mirror_move` must keep the rules")
}
