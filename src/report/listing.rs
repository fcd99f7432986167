//! The runs in a folder, each in a few words.

use super::GrowthSummary;
use super::summary::answer;
use crate::arena::Adjudication;
use crate::book::growth::Growth;
use crate::error::bad;
use crate::games::GameKind;
use crate::store::RunFolder;
use crate::text::{row, variant_name};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use std::path::Path;

/// How far below the folder runs are looked for.
const MOST_DEPTH: usize = 3;

pub const HEADINGS: [&str; 6] = ["run", "began (UTC)", "kind", "state", "ending", "answer"];

#[derive(Serialize)]
pub struct ListedRun {
    run: String,
    /// A run's own, or `damaged`.
    state: String,
    /// For a damaged run, the cause.
    answer: String,
    #[serde(flatten)]
    facts: Option<Facts>,
}

#[derive(Serialize)]
struct Facts {
    created: String,
    kind: String,
    game: GameKind,
    /// None for a grown book, which plays no games.
    adjudicate: Option<Adjudication>,
    games: u64,
}

impl ListedRun {
    fn of(folder: &RunFolder) -> ListedRun {
        let run: String = folder.path().to_string_lossy().into();
        let read = if RunFolder::grows_a_book(&folder.path()) { ListedRun::of_growth } else { ListedRun::of_games };
        let damaged =
            |cause| ListedRun { run: run.clone(), state: "damaged".into(), answer: format!("{cause:#}"), facts: None };
        read(folder, run.clone()).unwrap_or_else(damaged)
    }

    fn of_growth(folder: &RunFolder, run: String) -> Result<ListedRun> {
        let GrowthSummary { created, kind, game, state, answer, .. } =
            GrowthSummary::of(&Growth::read(folder.clone())?);
        let facts = Facts { created, kind: kind.into(), game, adjudicate: None, games: 0 };
        Ok(ListedRun { run, state: variant_name(&state), answer, facts: Some(facts) })
    }

    fn of_games(folder: &RunFolder, run: String) -> Result<ListedRun> {
        let (_, snapshot) = folder.read()?;
        let setup = &snapshot.header.setup;
        let facts = Facts {
            created: snapshot.header.created.clone(),
            kind: variant_name(&setup.kind),
            game: setup.settings.game,
            adjudicate: Some(setup.settings.ending.adjudicate),
            games: 2 * snapshot.plan.all_pairs,
        };
        Ok(ListedRun {
            run,
            state: variant_name(&snapshot.state.status),
            answer: answer(&snapshot),
            facts: Some(facts),
        })
    }

    pub fn cells(&self) -> Vec<String> {
        let Some(facts) = &self.facts else { return row![self.run, "?", "?", self.state, "?", self.answer] };
        let began = facts.created.get(..16).unwrap_or(&facts.created).replace('T', " ");
        let kind = format!("{} of {}", facts.kind, facts.game);
        row![self.run, began, kind, self.state, variant_name(&facts.adjudicate), self.answer]
    }
}

/// A folder below the first that cannot be read is passed over.
fn find(path: &Path, depth: usize, found: &mut Vec<RunFolder>) -> std::io::Result<()> {
    let open = if RunFolder::grows_a_book(path) { RunFolder::of_growth } else { RunFolder::existing };
    if let Ok(run) = open(path) {
        found.push(run);
    } else if depth < MOST_DEPTH {
        for entry in std::fs::read_dir(path)?.flatten().filter(|entry| entry.path().is_dir()) {
            let _ = find(&entry.path(), depth + 1, found);
        }
    }
    Ok(())
}

/// The latest come last, and damaged ones first.
pub fn list_runs(path: &Path) -> Result<Vec<ListedRun>> {
    let mut folders = Vec::new();
    find(path, 0, &mut folders).map_err(|cause| bad!("cannot list the runs in {}: {cause}", path.display()))?;
    let mut runs: Vec<ListedRun> = folders.par_iter().map(ListedRun::of).collect();
    runs.sort_by_cached_key(|listed| (listed.facts.as_ref().map(|facts| facts.created.clone()), listed.run.clone()));
    Ok(runs)
}
