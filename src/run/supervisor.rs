//! Answers Ctrl-C, and notices a lost folder, whatever the runner is busy with.
//!
//! Training, a search for criteria or a survey can keep a runner from looking up for many seconds.
//! A run may be killed at any moment, so it may also be left at its last commit: the supervisor takes
//! the record away, and a resume does the work again.

use super::record::{OpenRecord, Record};
use super::runner::Ending;
use crate::store::Changes;
use anyhow::{Result, anyhow};
use crossbeam_channel::{RecvTimeoutError, bounded};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const LOOK_INTERVAL: Duration = Duration::from_millis(50);
/// A runner that is playing games has ended by itself well within this.
const STOP_PATIENCE: Duration = Duration::from_millis(400);

/// Runs `play` on a thread of its own, which is left behind if it does not end in time.
pub fn supervise(
    record: &Record,
    stop: &AtomicBool,
    play: impl FnOnce() -> Result<Ending> + Send + 'static,
) -> Result<Ending> {
    let (sender, ended) = bounded(1);
    std::thread::Builder::new().name("runner".into()).spawn(move || sender.send(play()).is_ok())?;
    let mut stopped_at = None;
    loop {
        match ended.recv_timeout(LOOK_INTERVAL) {
            Ok(ending) => return ending,
            Err(RecvTimeoutError::Disconnected) => return Err(anyhow!("the runner failed")),
            Err(RecvTimeoutError::Timeout) => record.follow_folder()?,
        }
        let is_late = stop.load(Relaxed) && stopped_at.get_or_insert_with(Instant::now).elapsed() >= STOP_PATIENCE;
        if let Some(open) = is_late.then(|| record.take()).flatten() {
            return end_at_last_commit(open);
        }
    }
}

fn end_at_last_commit(mut record: OpenRecord) -> Result<Ending> {
    let mut snapshot = record.store.snapshot()?;
    snapshot.plan.drop_requests();
    snapshot.mark_unattended();
    let outputs = snapshot.plan.outbox.drain(..).map(|output| (snapshot.plan.all_pairs, output)).collect();
    record.store.commit(&Changes { outputs, ..Changes::default() }, &snapshot.plan, &snapshot.state)?;
    if let Some(derived) = &mut record.derived {
        derived.make_due(true);
    }
    record.update_derived()?;
    Ok(Ending { snapshot: record.close()?, pause: None })
}
