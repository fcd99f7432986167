//! External engines on a cluster. A job only names one; the worker's own config says what runs.

use crate::arena::{EndingRules, Matchup};
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::player::uci::{OptionKind, Profile};
use crate::player::{Engine, External};
use anyhow::Result;
use clap::ValueEnum;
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

/// An engine that a worker may start.
pub struct Allowed {
    name: String,
    engine: External,
    /// For each game in which the engine takes its configured options: those, and all that it declares.
    games: Vec<(GameKind, BTreeMap<String, String>, Profile)>,
}

impl Allowed {
    fn new(name: String, engine: External) -> Result<Allowed> {
        let mut games = Vec::new();
        let mut misfit = String::new();
        for &game in GameKind::value_variants() {
            let profile = engine.profile(game, START_TIMEOUT).map_err(|cause| bad!("{cause}"))?;
            match profile.check(&engine.options) {
                Ok(options) => games.push((game, options, profile)),
                Err(cause) => misfit = cause,
            }
        }
        require!(!games.is_empty(), "engines.{name}: {misfit}");
        Ok(Allowed { name, engine, games })
    }

    fn for_game(&self, game: GameKind) -> Result<(External, &Profile), String> {
        let found = self.games.iter().find(|own| own.0 == game);
        let (_, options, profile) = found.ok_or_else(|| format!("the options of {} do not fit {game}", self.name))?;
        Ok((External { options: options.clone(), ..self.engine.clone() }, profile))
    }
}

pub struct AllowedEngines(Vec<Allowed>);

impl AllowedEngines {
    pub fn new(engines: BTreeMap<String, External>) -> Result<AllowedEngines> {
        Ok(AllowedEngines(engines.into_iter().map(|(name, engine)| Allowed::new(name, engine)).collect::<Result<_>>()?))
    }

    pub fn find(&self, name: &str) -> Result<&Allowed, String> {
        let by_program = || self.0.iter().find(|own| file_name(&own.engine.command) == name);
        let found = self.0.iter().find(|own| own.name == name).or_else(by_program);
        found.ok_or_else(|| format!("its --config names no engine \"{}\"", crate::text::excerpt(name)))
    }

    /// Checks a job's matchup, and puts this worker's engines in place of their names.
    pub fn admit(&self, mut matchup: Matchup) -> Result<Matchup, String> {
        (0..2).try_for_each(|player| matchup.limit_of(player).validate())?;
        if matchup.ending.plies > EndingRules::MAX_PLIES {
            return Err("the ply limit is too large".into());
        }
        for player in &mut matchup.players {
            match &mut player.engine {
                Engine::BuiltIn(own) if matchup.game.catalogue().fits(&own.evaluation) => {}
                Engine::BuiltIn(_) => return Err("the weights do not fit the game".into()),
                Engine::External(named) => {
                    let (own, profile) = self.find(&named.command)?.for_game(matchup.game)?;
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
