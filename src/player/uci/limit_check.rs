//! Finds out, before a run, whether an engine would search for ever under the run's limit.

use super::output::Info;
use super::{EngineSlot, UciMover};
use crate::games::{Ending, GameKind, History};
use crate::player::{External, Fault, Heartbeat, Limit, Mover};
use crate::system::Moment;
use std::time::Duration;

/// The trial search is so small that any engine which keeps to it answers at once.
const TRIAL_NODES: u64 = 1000;
const TRIAL_DEPTH: u32 = 1;
const TRIAL_TIME: Duration = Duration::from_secs(2);
/// A slow engine may pass a limit by this much between two looks at it.
const SPARE_NODES: u64 = 20_000;
const SPARE_PLIES: u32 = 3;
/// A move that follows `stop` so soon was waiting for it.
const PROMPT: Duration = Duration::from_millis(300);

impl External {
    /// Fails if it goes on searching past a node or depth limit. A clock ends a search anyway, and
    /// any other fault is left for the games, which record it.
    pub fn check_limit(&self, game: GameKind, start: &History, limit: Limit, timeout: Duration) -> Result<(), String> {
        if limit.is_timed() {
            return Ok(());
        }
        let trial = Limit { nodes: limit.nodes.min(TRIAL_NODES), depth: limit.depth.min(TRIAL_DEPTH), ..limit };
        let heartbeat = Heartbeat::default();
        let mut slot = EngineSlot::default();
        let mut mover = UciMover::new(game, &mut slot, self, trial, timeout);
        if mover.new_game(&heartbeat).is_err() {
            return Ok(());
        }
        if !matches!(mover.search_for(start, TRIAL_TIME), Err(Fault::Forfeit(Ending::Hang, _))) {
            return Ok(());
        }
        let stopped_at = Moment::now();
        let sign = match mover.stop_search() {
            Ok(Info { nodes, .. }) if trial.nodes > 0 && nodes > SPARE_NODES => format!("had searched {nodes} nodes"),
            Ok(Info { depth, .. }) if trial.depth > 0 && depth > SPARE_PLIES => format!("had reached depth {depth}"),
            Ok(Info { nodes: 0, depth: 0, .. }) if stopped_at.elapsed() < PROMPT => "moved only then".into(),
            Err(Fault::Forfeit(Ending::Hang, cause)) => format!("{cause}; if it is only slow, raise faults.timeout"),
            _ => return Ok(()),
        };
        let (ignored, others) = match trial {
            Limit { depth: 0, .. } => ("the node limit (go nodes)", "--depth, --movetime or --tc"),
            Limit { nodes: 0, .. } => ("the depth limit (go depth)", "--nodes, --movetime or --tc"),
            _ => ("the node and depth limits", "--movetime or --tc"),
        };
        Err(format!(
            "ignores {ignored}: under a limit of {trial} it was told to stop after {} s, and {sign}. Give it {others}",
            TRIAL_TIME.as_secs()
        ))
    }
}
