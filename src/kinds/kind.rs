//! All that the rest of the lab can ask of a kind of run.

use super::RunCommand;
use crate::book::Book;
use crate::config::{Method, Scope, Setup};
use crate::lab::Need;
use crate::player::{Player, RunPlayer};
use crate::report::outlook::Trend;
use crate::report::warning::Warning;
use crate::report::{self, DerivedFile, Summary, Table};
use crate::run::LocalWork;
use crate::store::{RunFolder, Snapshot, Store};
use anyhow::Result;
use serde_json::Value;

pub trait Kind {
    // Starting a run.

    /// The groups of settings that act in it, beside its own section.
    fn scopes(&self) -> &'static [Scope];

    fn commands(&self) -> Vec<RunCommand>;

    /// Adds its players to the setup, and whatever else it needs. `players` are those that the command names.
    fn prepare(&self, setup: &mut Setup, players: &[String]) -> Result<()>;

    /// For a campaign whose method the user cannot choose.
    fn method(&self) -> Option<Method> {
        None
    }

    /// Its games may be played by external engines. Otherwise its help leaves out the clocks.
    fn plays_engines(&self) -> bool {
        self.scopes().contains(&Scope::Comparing)
    }

    fn needs_budget(&self) -> bool {
        true
    }

    /// What its matches are called, and how many of them share the budget.
    fn matches(&self, _setup: &Setup) -> (&'static str, u64) {
        ("each test", 1)
    }

    /// Without so many pairs, a run of external engines is said to be hopeless.
    fn need(&self, setup: &Setup) -> Need {
        Need::of_contest(setup)
    }

    // Running it.

    /// What the runner does itself, beside the jobs, as it stands after all that is stored.
    fn local_work(&self, _setup: &Setup, _store: &Store, _snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        Ok(Vec::new())
    }

    /// Its plan must then hear the clock more often.
    fn has_short_phases(&self) -> bool {
        false
    }

    /// However large the budget.
    fn most_kept_pairs(&self, _setup: &Setup) -> u64 {
        u64::MAX
    }

    // What it adds to the usual report.

    /// What was found, by how much, how surely, and in what games.
    fn answer(&self, snapshot: &Snapshot) -> String;

    fn tables(&self, _snapshot: &Snapshot) -> Vec<Table> {
        Vec::new()
    }

    /// A line under the tables.
    fn remark(&self, _folder: &RunFolder, _snapshot: &Snapshot) -> Option<String> {
        None
    }

    fn warnings(&self, _snapshot: &Snapshot) -> Vec<Warning> {
        Vec::new()
    }

    /// For a campaign that has adopted nothing since half of its budget, if this kind knows why.
    fn outlook_when_unchanged(&self, _snapshot: &Snapshot) -> Option<(Trend, &'static str)> {
        None
    }

    /// Further keys of its JSON.
    fn json(&self, _snapshot: &Snapshot) -> Value {
        Value::Null
    }

    /// Further values for `findings.html`.
    fn page_parts(&self, _folder: &RunFolder, _snapshot: &Snapshot) -> Value {
        Value::Null
    }

    /// All the names that `files` can give, but for those of players.
    fn file_names(&self) -> &'static [&'static str] {
        &[]
    }

    fn files(&self, _folder: &RunFolder, _store: &Store, _snapshot: &Snapshot) -> Vec<DerivedFile> {
        Vec::new()
    }

    // A kind that plays no games has reports of its own.

    fn summary(&self, folder: &RunFolder, snapshot: &Snapshot) -> Result<Summary> {
        Summary::of_games(folder, snapshot)
    }

    fn page(&self, folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<String> {
        report::page::report_page(folder, store, snapshot)
    }

    // What its folder stands for in other commands.

    fn player(&self, folder: &RunFolder, snapshot: &Snapshot, which: RunPlayer) -> Result<Player> {
        crate::lab::champion_of(&folder.path(), snapshot, which)
    }

    fn book(&self, _folder: &RunFolder, _store: &Store, _snapshot: &Snapshot) -> Result<Option<Book>> {
        Ok(None)
    }
}
