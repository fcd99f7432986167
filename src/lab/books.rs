//! Where players differ in their books, the openings must let those books play.

use crate::book::openings_within;
use crate::config::{SURVEY_EPOCH, Setup};
use crate::error::require;
use crate::player::{Player, Repertoire};
use crate::text::note;
use anyhow::Result;

/// A book that has no move in so many openings has no effect.
const OPENINGS_TRIED: u64 = 500;

fn book_of(player: &Player) -> Option<&Repertoire> {
    player.as_built_in()?.book.as_ref()
}

pub fn start_within_books(setup: &mut Setup) -> Result<()> {
    let first = book_of(&setup.players[0]);
    if setup.players.iter().all(|player| book_of(player) == first) {
        return Ok(());
    }
    let game = setup.settings.game;
    let rules = &setup.settings.opening;
    if rules.in_book && rules.file.is_empty() {
        let books: Vec<&Repertoire> = setup.players.iter().filter_map(book_of).collect();
        let openings = openings_within(game, &rules.layouts, &books)?;
        require!(
            !openings.is_empty(),
            "no player's book has a move in {}; give its start as --layout",
            rules.layouts.join(" or ")
        );
        note!("the openings are {} positions of the players' books", openings.len());
        setup.openings = openings.into();
        return Ok(());
    }
    let mut dealer = setup.dealer(SURVEY_EPOCH)?;
    let ends: Vec<_> = (0..OPENINGS_TRIED).filter_map(|number| dealer.deal(number)?.0.replay(game)).collect();
    for player in &setup.players {
        require!(
            book_of(player).is_none_or(|book| ends.iter().any(|end| book.move_in(&end.position).is_some())),
            "the book of {} would have no effect, as these openings end outside it; leave out --opening-plies and --openings, and games start within it",
            player.name
        );
    }
    Ok(())
}
