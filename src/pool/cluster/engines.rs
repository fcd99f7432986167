//! External engines on a cluster. A run says what each of its engines is made of, and a job names one
//! by its place in that list. Only the worker's own config says what is started.

use crate::arena::{EndingRules, Matchup};
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::player::uci::{OptionKind, Profile};
use crate::player::{Engine, External, Options};
use crate::text::excerpt_of;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const START_TIMEOUT: Duration = Duration::from_secs(30);
const NAME_LENGTH: usize = 40;

fn file_name(command: &str) -> String {
    Path::new(command).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The options that are no numbers. SPSA changes none of them, and they may name files.
fn worded(engine: &External) -> impl Iterator<Item = (&String, &String)> {
    engine.options.iter().filter(|(_, value)| value.parse::<f64>().is_err())
}

/// An engine as any machine can recognise it.
#[derive(Clone, Serialize, Deserialize)]
pub struct WantedEngine {
    /// Of its table in the run's config, or else of its program.
    pub name: String,
    build: String,
    /// Its worded options, with digests in place of files.
    options: Options,
}

impl WantedEngine {
    fn of(engine: &External, tables: &BTreeMap<String, External>) -> WantedEngine {
        let table = tables.iter().find(|(_, table)| comes_from(engine, table));
        WantedEngine {
            name: table.map_or_else(|| file_name(&engine.command), |(name, _)| name.clone()),
            build: engine.build(),
            options: worded(engine).map(|(name, value)| (name.clone(), engine.portable(value))).collect(),
        }
    }
}

/// Whether the engine has the program and the worded options of a config's table.
fn comes_from(engine: &External, table: &External) -> bool {
    let has = |(name, value): (&String, &String)| {
        worded(engine).any(|own| own.0.eq_ignore_ascii_case(name) && own.1.eq_ignore_ascii_case(value))
    };
    let mut located = table.clone();
    located.locate().is_ok() && located.is_same_program(engine) && worded(table).all(has)
}

/// A run's distinct engines.
pub struct NeededEngines(Vec<External>);

impl NeededEngines {
    pub fn of<'a>(engines: impl Iterator<Item = &'a External>) -> NeededEngines {
        let mut needed = NeededEngines(Vec::new());
        for engine in engines {
            if needed.place_of(engine).is_none() {
                needed.0.push(engine.clone());
            }
        }
        needed
    }

    fn place_of(&self, engine: &External) -> Option<usize> {
        self.0.iter().position(|known| known.is_same_program(engine) && worded(known).eq(worded(engine)))
    }

    /// What a job has in place of an engine. No path of this machine goes with it.
    pub fn stand_in(&self, engine: &External) -> External {
        let command = self.place_of(engine).map(|place| place.to_string()).unwrap_or_default();
        External { command, options: engine.options.clone(), ..External::default() }
    }

    pub fn wanted(&self, tables: &BTreeMap<String, External>) -> Vec<WantedEngine> {
        self.0.iter().map(|engine| WantedEngine::of(engine, tables)).collect()
    }
}

/// An engine that a worker may start, in one game.
#[derive(Clone)]
pub struct Allowed {
    name: String,
    game: GameKind,
    engine: External,
    profile: Profile,
}

impl Allowed {
    /// Free text can name a file, so only the worker's own config may give it.
    fn is_free_text(&self, name: &str, value: &str) -> bool {
        self.profile.option(name).is_ok_and(|option| option.kind == OptionKind::Text) && value.parse::<f64>().is_err()
    }

    fn free_text<'a>(&self, wanted: &'a WantedEngine) -> BTreeMap<&'a String, &'a String> {
        wanted.options.iter().filter(|(name, value)| self.is_free_text(name, value)).collect()
    }

    /// How it differs from what a run wants.
    fn difference(&self, wanted: &WantedEngine) -> Option<String> {
        if self.engine.build() != wanted.build {
            return Some("is another build, or has other arguments".into());
        }
        let is_equal = |name: &String, value: &String| {
            self.engine.options.get(name).is_some_and(|own| self.engine.portable(own) == *value)
        };
        let (name, _) = self.free_text(wanted).into_iter().find(|(name, value)| !is_equal(name, value))?;
        Some(format!("needs the run's {name} in the worker's own config"))
    }
}

pub struct AllowedEngines(Vec<Allowed>);

/// A worker's engines for one run, in the order of those that it wants.
#[derive(Clone, Default)]
pub struct ChosenEngines {
    engines: Vec<Allowed>,
    pub has_other_build: bool,
}

impl AllowedEngines {
    pub fn new(engines: BTreeMap<String, External>) -> Result<AllowedEngines> {
        let mut allowed: Vec<Allowed> = Vec::new();
        for (name, engine) in engines {
            let mut misfit = String::new();
            for &game in GameKind::all() {
                let profile = engine.profile(game, START_TIMEOUT).map_err(|cause| bad!("{cause}"))?;
                match profile.check(&engine.options) {
                    Ok(options) => allowed.push(Allowed {
                        name: name.clone(),
                        game,
                        engine: External { options, ..engine.clone() },
                        profile,
                    }),
                    Err(cause) => misfit = cause,
                }
            }
            require!(allowed.iter().any(|own| own.name == name), "engines.{name}: {misfit}");
        }
        Ok(AllowedEngines(allowed))
    }

    /// By content, and only where other builds are allowed by name.
    pub fn choose(
        &self,
        game: &str,
        wanted: &[WantedEngine],
        allows_other_builds: bool,
    ) -> Result<ChosenEngines, String> {
        let offered = || self.0.iter().filter(|own| own.game.info().name == game);
        let mut chosen = ChosenEngines::default();
        for engine in wanted {
            let name = excerpt_of(&engine.name, NAME_LENGTH);
            let by_table = offered().find(|own| own.name == engine.name);
            let namesake = by_table.or_else(|| offered().find(|own| file_name(&own.engine.command) == engine.name));
            let same = namesake.into_iter().chain(offered()).find(|own| own.difference(engine).is_none());
            let own = match (same, namesake) {
                (Some(same), _) => same,
                (None, None) => return Err(format!("its --config names no engine \"{name}\", nor a copy of it")),
                (None, Some(other)) if allows_other_builds => {
                    chosen.has_other_build = true;
                    other
                }
                (None, Some(other)) => {
                    let difference = other.difference(engine).unwrap_or_default();
                    return Err(format!(
                        "its engine \"{name}\" {difference}; copy the run's, or give --allow-other-builds"
                    ));
                }
            };
            let is_different = |earlier: &WantedEngine| {
                earlier.build != engine.build || own.free_text(earlier) != own.free_text(engine)
            };
            if chosen.engines.iter().zip(wanted).any(|(taken, earlier)| taken.name == own.name && is_different(earlier))
            {
                return Err(format!(
                    "two different engines of the run would both be its \"{}\"; give each an [engines.NAME] table, on both sides",
                    own.name
                ));
            }
            chosen.engines.push(own.clone());
        }
        Ok(chosen)
    }
}

impl ChosenEngines {
    /// Checks a job's matchup, and puts this worker's engines in their places, with the job's options alone.
    pub fn admit(&self, mut matchup: Matchup) -> Result<Matchup, String> {
        for player in 0..2 {
            matchup.limit_of(player).validate()?;
        }
        if matchup.ending.plies > EndingRules::MAX_PLIES {
            return Err("the ply limit is too large".into());
        }
        for player in &mut matchup.players {
            match &mut player.engine {
                Engine::BuiltIn(own) if matchup.game.fits(&own.evaluation) => {}
                Engine::BuiltIn(_) => return Err("the weights do not fit the game".into()),
                Engine::External(named) => {
                    let own = named.command.parse().ok().and_then(|place: usize| self.engines.get(place));
                    let own = own.ok_or("the job names no engine of its run")?;
                    for name in &matchup.tuned {
                        own.profile.option(name)?;
                    }
                    let mut options = own.profile.check(&named.options)?;
                    for (name, value) in options.iter_mut().filter(|(name, value)| own.is_free_text(name, value)) {
                        let lacking = || format!("the text option {name} must be set in the worker's own config");
                        *value = own.engine.options.get(name).ok_or_else(lacking)?.clone();
                    }
                    *named = External { options, ..own.engine.clone() };
                }
            }
        }
        Ok(matchup)
    }
}
