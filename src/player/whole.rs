//! A player is one value: evaluation, search and limit. Whatever takes only a part of one works out
//! the player that it would really use, and comes here to have that compared, by id, with the one named.

use super::{BuiltIn, Engine, Limit, Player};
use crate::error::{bad, require};
use crate::eval::Evaluation;
use anyhow::Result;

impl Player {
    /// They play alike in any run. Which search a player uses can depend on the kind of limit.
    pub fn is_same(&self, other: &Player) -> bool {
        let limits = [Limit { depth: 1, ..Limit::default() }, Limit { nodes: 1, ..Limit::default() }];
        limits.into_iter().all(|limit| self.id(limit) == other.id(limit))
    }

    /// Fails unless `kept`, which is what `taker` would make of this player, is this player.
    pub fn require_kept(&self, kept: &Player, taker: &str) -> Result<()> {
        require!(
            self.is_same(kept),
            "{taker} would drop or change {} of {}, and so make another player of it",
            self.parts_unlike(kept).join(" and "),
            self.name
        );
        Ok(())
    }

    fn parts_unlike(&self, other: &Player) -> Vec<&'static str> {
        let mut parts = vec![(self.limit != other.limit, "the limit")];
        match (self.trimmed().engine, other.trimmed().engine) {
            (Engine::BuiltIn(own), Engine::BuiltIn(theirs)) => {
                let [weights, other_weights] = [&own, &theirs].map(|each| each.evaluation.weights());
                parts.extend([
                    ((own.search, own.knobs) != (theirs.search, theirs.knobs), "the settings of the search"),
                    (weights.terms != other_weights.terms, "the weights"),
                    (weights.criteria != other_weights.criteria, "the criteria"),
                    (own.evaluation.network() != theirs.evaluation.network(), "the network"),
                    (own.book != theirs.book, "the book"),
                ]);
            }
            (own, theirs) => parts.push((own != theirs, "the engine's command or options")),
        }
        parts.into_iter().filter_map(|(differs, part)| differs.then_some(part)).collect()
    }

    /// The one place where an external engine is refused.
    pub fn require_built_in(&self) -> Result<&BuiltIn> {
        self.as_built_in().ok_or_else(|| bad!("{} is an external engine; expected a built-in player", self.name))
    }

    pub fn evaluation(&self) -> Result<&Evaluation> {
        Ok(&self.require_built_in()?.evaluation)
    }

    /// Fails if it has more to it than an evaluation, which is all that `taker` uses.
    pub fn require_bare(&self, taker: &str) -> Result<()> {
        self.require_kept(&Player::built_in(&self.name, self.evaluation()?.clone()), taker)
    }

    /// Its own limit, or else the one that flags ask for. Where it has one, they may only repeat it.
    pub fn limit_under(&self, asked: Option<Limit>) -> Result<Option<Limit>> {
        if let Some((own, asked)) = self.limit.zip(asked) {
            require!(
                own == asked,
                "{} has a limit of its own, {own}, so {asked} would have no effect; give only one of the two",
                self.name
            );
        }
        Ok(self.limit.or(asked))
    }
}
