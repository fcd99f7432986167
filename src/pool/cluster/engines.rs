//! External engines on a cluster. A job only names one; the worker's own config says what runs.

use crate::arena::{EndingRules, Matchup};
use crate::error::bad;
use crate::player::uci::{OptionKind, Profile};
use crate::player::{Engine, External};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const START_TIMEOUT: Duration = Duration::from_secs(30);

fn file_name(command: &str) -> String {
    Path::new(command).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name of an engine's table in the run's config, or else of its program.
pub fn name_of(engine: &External, tables: &BTreeMap<String, External>) -> String {
    let is_same = |table: &External| {
        let mut table = table.clone();
        table.locate().is_ok() && (&table.command, &table.args) == (&engine.command, &engine.args)
    };
    tables.iter().find(|(_, table)| is_same(table)).map_or_else(|| file_name(&engine.command), |(name, _)| name.clone())
}

/// The engines that a worker may start.
pub struct Stable(Vec<(String, External, Profile)>);

impl Stable {
    pub fn new(engines: BTreeMap<String, External>) -> Result<Stable> {
        let started = engines.into_iter().map(|(name, mut engine)| {
            let profile = engine.profile(START_TIMEOUT).map_err(|cause| bad!("{cause}"))?;
            engine.options = profile.check(&engine.options).map_err(|cause| bad!("engines.{name}: {cause}"))?;
            Ok((name, engine, profile))
        });
        Ok(Stable(started.collect::<Result<_>>()?))
    }

    pub fn find(&self, name: &str) -> Result<(&External, &Profile), String> {
        let found = self
            .0
            .iter()
            .find(|own| own.0 == name)
            .or_else(|| self.0.iter().find(|own| file_name(&own.1.command) == name));
        found
            .map(|own| (&own.1, &own.2))
            .ok_or_else(|| format!("its --config names no engine \"{}\"", crate::text::excerpt(name)))
    }

    /// Checks a job's matchup, and puts this worker's engines in place of their names.
    pub fn admit(&self, mut matchup: Matchup) -> Result<Matchup, String> {
        (0..2).try_for_each(|player| matchup.limit_of(player).validate())?;
        if matchup.ending.plies > EndingRules::MAX_PLIES {
            return Err("the ply limit is too large".into());
        }
        for player in &mut matchup.players {
            match &mut player.engine {
                Engine::BuiltIn(own) if own.weights.len() == matchup.game.info().terms.len() => {}
                Engine::BuiltIn(_) => return Err("the weights do not fit the game".into()),
                Engine::External(named) => {
                    let (own, profile) = self.find(&named.command)?;
                    matchup.tuned.iter().try_for_each(|name| profile.option(name).map(drop))?;
                    let mut engine = own.clone();
                    for (name, value) in profile.check(&named.options)? {
                        // Free text can name a file, so only the worker's own config may give it.
                        if profile.option(&name)?.kind != OptionKind::Text || value.parse::<f64>().is_ok() {
                            engine.options.insert(name, value);
                        } else if !own.options.contains_key(&name) {
                            return Err(format!("the text option {name} must be set in the worker's own config"));
                        }
                    }
                    *named = engine;
                }
            }
        }
        Ok(matchup)
    }
}
