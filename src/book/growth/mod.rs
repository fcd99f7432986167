//! Growing a book with the engine. `docs/openings.md` has the method.
//!
//! It goes in rounds. A round's positions depend only on the rounds before it, and each search
//! starts afresh, so neither threads nor kills change the book of a given size.

mod candidates;
mod grower;
mod store;
#[cfg(test)]
mod tests;
mod tree;

pub use store::{Order, Spending};

use super::draft::{Draft, canonical};
use crate::store::{GROWN_BOOK, RunFolder, WriterLock};
use anyhow::Result;
use std::path::Path;
use tree::{Searched, Tree};

/// Memory and the book's file take about a kilobyte for each.
pub const MOST_POSITIONS: u64 = 1_000_000;

pub struct Growth {
    pub folder: RunFolder,
    pub order: Order,
    pub spending: Spending,
    /// The searches of each round.
    rounds: Vec<Vec<Searched>>,
}

impl Growth {
    pub fn create(path: &Path, order: Order, spending: Spending) -> Result<(Growth, WriterLock)> {
        let (folder, lock) = store::create(path, &order, &spending)?;
        Ok((Growth { folder, order, spending, rounds: Vec::new() }, lock))
    }

    pub fn read(folder: RunFolder) -> Result<Growth> {
        let store::Stored { order, spending, rounds } = store::load(&folder)?;
        Ok(Growth { folder, order, spending, rounds })
    }

    pub fn positions(&self) -> u64 {
        self.rounds.iter().map(|round| round.len() as u64).sum()
    }

    /// The tree of the first so many rounds.
    fn tree_of(&self, rounds: usize) -> Result<Tree> {
        let mut tree = Tree::new(self.order.game.parse_position(&self.order.start).map_err(anyhow::Error::msg)?);
        self.rounds[..rounds].iter().for_each(|round| add_round(&mut tree, round));
        Ok(tree)
    }

    /// The plies of its longest line.
    pub fn plies(&self) -> u32 {
        self.rounds.iter().flatten().map(|searched| searched.ply + 1).max().unwrap_or(0)
    }

    /// Writes the book as it stands into the run's folder.
    pub fn publish(&self) -> Result<()> {
        let scratch = tempfile::NamedTempFile::new()?;
        let draft = Draft::create(scratch.path())?;
        draft.add_start(&self.order.start)?;
        for (position, moves) in self.tree_of(self.rounds.len())?.scores() {
            let rows: Vec<_> = moves.into_iter().map(|(played, score)| canonical(position, played, score)).collect();
            draft.add_scores(&rows)?;
        }
        draft.finish(self.order.game, false, 0)?;
        self.folder.publish(GROWN_BOOK, |file| Ok(std::io::copy(&mut scratch.reopen()?, file).map(drop)?))?;
        Ok(())
    }
}

/// The order in which the threads finished leaves no trace.
fn add_round(tree: &mut Tree, round: &[Searched]) {
    let mut round = round.to_vec();
    round.sort_by_cached_key(|searched| searched.position.text());
    round.into_iter().for_each(|searched| tree.add(searched));
}
