//! Flags that turn out to do nothing once a run's players, and the place of its games, are known.

use super::Setup;
use crate::error::bad;
use crate::player::Limit;
use anyhow::Result;

/// They are about external engines alone.
const ENGINE_KEYS: [&str; 4] = ["faults.policy", "faults.timeout", "faults.share", "faults.time_margin"];

/// What the command line gave.
pub struct Flagged {
    pub keys: Vec<String>,
    /// As the settings had it, before any player's own limit was known.
    pub limit: Limit,
    pub has_cluster: bool,
    pub has_engine_log: bool,
}

impl Flagged {
    pub fn check(&self, setup: &Setup) -> Result<()> {
        if self.keys.iter().any(|key| key.starts_with("limit.")) {
            self.check_limit(setup)?;
        }
        let log = self.has_engine_log.then_some("--engine-log");
        let mut keys = self.keys.iter().map(String::as_str).chain(log);
        match keys.find_map(|key| Some((key, self.idleness(key, setup)?))) {
            Some((key, reason)) => Err(bad!("{key} has no effect, as {reason}")),
            None => Ok(()),
        }
    }

    /// A champion and its opponents play at one limit. In a match, one player at that limit is enough.
    fn check_limit(&self, setup: &Setup) -> Result<()> {
        let players = if setup.uses(super::Scope::Player) { &setup.players[..1] } else { &setup.players[..] };
        let outcomes = players.iter().map(|player| player.limit_under(Some(self.limit)).map(drop));
        outcomes.reduce(Result::or).unwrap_or(Ok(()))
    }

    fn idleness(&self, key: &str, setup: &Setup) -> Option<&'static str> {
        let engines = || setup.all_players().filter(|player| player.as_external().is_some());
        let has_clock = engines().any(|engine| engine.limit.unwrap_or(setup.settings.limit).tc.is_set());
        let is_about_engines = ENGINE_KEYS.contains(&key) || key == "--engine-log";
        Some(match key {
            "cluster.recheck" if !self.has_cluster => "the run has no --cluster",
            _ if is_about_engines && engines().next().is_none() => "no external engine plays",
            "faults.time_margin" if !has_clock => "no external engine has a clock",
            _ => return None,
        })
    }
}
