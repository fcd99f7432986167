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

impl SearchSlot {
    /// None in a game without built-in players.
    pub fn searcher(&mut self, game: GameKind, player: &BuiltIn, limit: Limit) -> Option<&mut dyn AnySearcher> {
        let kept = match self.0.take() {
            Some(kept) if (kept.made_for.0, &kept.made_for.1, kept.made_for.2) == (game, player, limit) => kept,
            _ => {
                let searcher = player.searcher(*game, &limit.as_bounds())?;
                KeptSearch { made_for: (game, player.clone(), limit), searcher }
            }
        };
        Some(&mut *self.0.insert(kept).searcher)
    }
}

impl<'a> SearchMover<'a> {
    pub fn new(game: GameKind, slot: &'a mut SearchSlot, player: &BuiltIn, limit: Limit) -> Option<SearchMover<'a>> {
        Some(SearchMover { searcher: slot.searcher(game, player, limit)?, limit })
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
            off_the_clock: Default::default(),
        };
        if heartbeat.beat() { Ok(reply) } else { Err(Fault::Cancelled) }
    }

    fn appraise(&mut self, game: &History, side: Side, _heartbeat: &Heartbeat) -> Option<Score> {
        Some(self.searcher.appraise(&game.position, side))
    }
}
