//! The built-in search as a player.

use super::{BuiltIn, Clocks, Fault, Heartbeat, Limit, Mover, Reply};
use crate::eval::Score;
use crate::games::{AnySearcher, GameKind, History, Side};

pub struct SearchMover {
    searcher: Box<dyn AnySearcher>,
    limit: Limit,
}

impl SearchMover {
    pub fn new(game: GameKind, player: &BuiltIn, limit: Limit) -> Option<SearchMover> {
        Some(SearchMover { searcher: player.searcher(*game, &limit.as_bounds())?, limit })
    }
}

impl Mover for SearchMover {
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
