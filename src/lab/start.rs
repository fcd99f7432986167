//! Starting a run, or playing an earlier one again.

use super::prepare::cautions;
use super::session::{Ended, Session};
use super::trial;
use crate::config::Setup;
use crate::event::EventKind;
use crate::kinds::RunKind;
use crate::plan::{Decision, Plan};
use crate::run::{Record, full_signature, is_same_signature};
use crate::store::{Header, RunFolder, RunState};
use crate::text::{note, variant_name};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// Where a new run goes, and the command that asked for it.
pub struct Origin {
    /// None picks a new folder under `results`.
    pub out: Option<PathBuf>,
    /// Its words.
    pub command: Vec<String>,
}

pub fn start(setup: Setup, origin: Origin, session: Session) -> Result<Ended> {
    let notes = trial::notes(&setup, &origin.command, session.cluster.is_some());
    launch(setup, RunState::default(), origin, session, notes)
}

/// Plays a run of any kind again exactly, with what it decided by the clock.
pub fn repeat(original: &RunFolder, origin: Origin, session: Session) -> Result<Ended> {
    let (store, snapshot) = original.read()?;
    let setup = Setup { openings: store.openings()?.into(), ..snapshot.header.setup };
    if !is_same_signature(&snapshot.state.signature, &full_signature(&setup)?) {
        note!("warning: the engine has changed since that run, so the games will differ");
    }
    let mut script = store.decisions()?;
    let Plan { meter, own_pairs, .. } = snapshot.plan;
    // The repeat's own clock, which may be far later, must not end the pairs that followed the last reading.
    if meter.is_timed() && script.last().is_none_or(|&(pairs, _)| pairs < own_pairs) {
        script.push((own_pairs, Decision::Clock(meter.seconds)));
    }
    launch(setup, RunState { script: script.into(), ..RunState::default() }, origin, session, Vec::new())
}

/// `notes` become the run's first events.
fn launch(
    setup: Setup,
    state: RunState,
    origin: Origin,
    session: Session,
    notes: Vec<(EventKind, String)>,
) -> Result<Ended> {
    for caution in cautions(&setup)? {
        note!("warning: {caution}");
    }
    session.check_access()?;
    let signature = full_signature(&setup)?;
    let created = time_stamp();
    let path = origin.out.map_or_else(|| new_folder(setup.kind), Ok)?;
    let plan = Plan::new(&setup);
    let state = RunState { signature, ..state };
    let version = env!("CARGO_PKG_VERSION").into();
    let header =
        Header { id: Header::new_id(), created, version, command: crate::text::shell_line(&origin.command), setup };
    let (folder, store, _lock) = RunFolder::create(&path, &header, &plan, &state)?;
    note!("run {}, seed {}", folder.path().display(), header.setup.settings.seed);
    session.play(Record::new(store, Some(folder.clone())), folder, |runner| {
        for (kind, text) in notes {
            runner.note(kind, text);
        }
    })
}

fn time_stamp() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

/// Creating the folder claims its name, so runs that start together get one each.
pub(super) fn new_folder(kind: RunKind) -> Result<PathBuf> {
    let stem = format!("{}-{}", variant_name(&kind), time_stamp().replace(['-', ':', 'Z'], "").replace('T', "-"));
    std::fs::create_dir_all("results").context("cannot create the folder results; name another place with --out")?;
    for attempt in 1.. {
        let path = Path::new("results").join(if attempt == 1 { stem.clone() } else { format!("{stem}-{attempt}") });
        match std::fs::create_dir(&path) {
            Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
            created => return created.with_context(|| format!("cannot create {}", path.display())).map(|()| path),
        }
    }
    unreachable!("the attempts have no end")
}
