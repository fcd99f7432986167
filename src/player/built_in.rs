//! The built-in search as a player.

use super::{BuiltIn, Clocks, Fault, Heartbeat, Limit, Mover, Reply};
use crate::eval::Score;
use crate::games::{AnySearcher, GameKind, History, Side};

/// Keeps a search between jobs, since a new one takes as long to set up as several shallow moves.
#[derive(Default)]
pub struct SearchSlot(Option<KeptSearch>);

struct KeptSearch {
    made_for: (GameKind, BuiltIn, Limit),
    searcher: Box<dyn AnySearcher>,
}

pub struct SearchMover<'a> {
    searcher: &'a mut dyn AnySearcher,
    limit: Limit,
}

impl<'a> SearchMover<'a> {
    /// None in a game without built-in players.
    pub fn new(game: GameKind, slot: &'a mut SearchSlot, player: &BuiltIn, limit: Limit) -> Option<SearchMover<'a>> {
        let fits =
            |KeptSearch { made_for, .. }: &KeptSearch| (made_for.0, &made_for.1, made_for.2) == (game, player, limit);
        let kept = match slot.0.take().filter(fits) {
            Some(kept) => kept,
            None => {
                let searcher = player.searcher(*game, &limit.as_bounds())?;
                KeptSearch { made_for: (game, player.clone(), limit), searcher }
            }
        };
        Some(SearchMover { searcher: &mut *slot.0.insert(kept).searcher, limit })
    }
}

impl Mover for SearchMover<'_> {
    fn new_game(&mut self, _heartbeat: &Heartbeat) -> Result<(), Fault> {
        self.searcher.new_game();
        Ok(())
    }

    fn think(&mut self, game: &History, clocks: &Clocks, heartbeat: &Heartbeat) -> Result<Reply, Fault> {
        let bounds = self.limit.bounds(clocks.of(game.turn()), heartbeat);
        let choice = self.searcher.choose(&game.position, game.past(), &bounds);
        let choice = choice.ok_or_else(|| Fault::Broken("asked to move in a finished game".into()))?;
        let reply = Reply {
            best: choice.best,
            score: Some(choice.value),
            nodes: choice.nodes,
            depth: choice.depth,
            mate: None,
            frozen: Default::default(),
        };
        if heartbeat.beat() { Ok(reply) } else { Err(Fault::Cancelled) }
    }

    fn appraise(&mut self, game: &History, side: Side, _heartbeat: &Heartbeat) -> Option<Score> {
        Some(self.searcher.appraise(&game.position, side))
    }
}
