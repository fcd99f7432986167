//! The runs in a folder, each in a few words.

use crate::arena::Adjudication;
use crate::config::Scope;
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
    /// None for a run that plays no games.
    adjudicate: Option<Adjudication>,
    games: u64,
}

impl ListedRun {
    fn of(folder: &RunFolder) -> ListedRun {
        let run: String = folder.path().to_string_lossy().into();
        let listed = ListedRun::read(folder, run.clone());
        listed.unwrap_or_else(|cause| ListedRun {
            run,
            state: "damaged".into(),
            answer: format!("{cause:#}"),
            facts: None,
        })
    }

    fn read(folder: &RunFolder, run: String) -> Result<ListedRun> {
        let (_, snapshot) = folder.read()?;
        let setup = &snapshot.header.setup;
        let facts = Facts {
            created: snapshot.header.created.clone(),
            kind: variant_name(&setup.kind),
            game: setup.settings.game,
            adjudicate: setup.uses(Scope::Games).then_some(setup.settings.ending.adjudicate),
            games: 2 * snapshot.plan.all_pairs,
        };
        Ok(ListedRun {
            run,
            state: variant_name(&snapshot.state.status),
            answer: setup.kind.answer(&snapshot),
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
    if let Ok(run) = RunFolder::existing(path) {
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
