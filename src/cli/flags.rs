//! Flags that several commands share, and that are no settings of a run.

pub use super::setting_flags::LimitFlags;
use crate::config::{Flagged, Layers, MAX_THREADS};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::lab::{Session, roster};
use crate::player::criteria::read_criteria;
use crate::player::{BuiltIn, Limit, Player, uci};
use crate::pool::cluster::{self, Access};
use crate::store::RunFolder;
use anyhow::Result;
use clap::{Args, value_parser};
use std::path::PathBuf;

pub fn parse_threads(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|threads| (1..=MAX_THREADS).contains(threads))
        .ok_or(format!("expected 1 to {MAX_THREADS} threads"))
}

pub fn positive() -> clap::builder::RangedU64ValueParser {
    value_parser!(u64).range(1..=1_000_000_000_000)
}

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[derive(Args)]
pub struct GameFlag {
    /// The game
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub game: GameKind,
}

#[derive(Args)]
pub struct CriteriaFlag {
    /// A file of your own criteria, which are then weights like any other; may be repeated
    #[arg(long = "criteria", value_name = "FILE")]
    pub files: Vec<String>,
}

impl CriteriaFlag {
    pub fn read(&self, game: GameKind) -> Result<Vec<Criterion>> {
        read_criteria(game, &self.files)
    }
}

fn default_player(game: GameKind) -> Result<&'static str> {
    let first = game.catalogue().presets().first().map(|preset| preset.0);
    first.ok_or_else(|| bad!("{game} has no built-in evaluation; it is played by external engines"))
}

/// A built-in player by name, or the game's default one.
pub fn built_in_player(game: GameKind, criteria: &[Criterion], name: Option<&str>) -> Result<(Player, BuiltIn)> {
    let player = roster(game, &Default::default(), criteria).player(name.unwrap_or(default_player(game)?))?;
    let own = player.require_built_in()?.clone();
    Ok((player, own))
}

/// The same, for a `command` that only scores positions.
pub fn scoring_player(game: GameKind, criteria: &[Criterion], name: Option<&str>, command: &str) -> Result<Player> {
    roster(game, &Default::default(), criteria).scorer(name.unwrap_or(default_player(game)?), command)
}

#[derive(Args)]
#[command(next_help_heading = "Where the work is done")]
pub struct ClusterFlags {
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<usize>,
    /// A NATS server, as nats://HOST:PORT or tls://HOST:PORT. A token comes from PENTALAB_NATS_TOKEN
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// A file that holds the server's token
    #[arg(long, value_name = "FILE", requires = "cluster")]
    token_file: Option<PathBuf>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", requires = "cluster")]
    credentials: Option<PathBuf>,
    /// A PEM certificate to trust; TLS is then required
    #[arg(long, value_name = "FILE", requires = "cluster")]
    tls_ca: Option<PathBuf>,
    /// Let a worker play with its engine of the same name, though that is another build
    #[arg(long, requires = "cluster")]
    allow_other_builds: bool,
    /// Add to this file all that passes to and from external engines on this machine
    #[arg(long, value_name = "FILE")]
    engine_log: Option<PathBuf>,
}

impl ClusterFlags {
    fn access(&self) -> Result<Option<Access>> {
        let access = |url: &String| {
            let mut access =
                Access::new(url, self.token_file.as_deref(), self.credentials.as_deref(), self.tls_ca.as_deref())?;
            access.allows_other_builds = self.allow_other_builds;
            Ok(access)
        };
        self.cluster.as_ref().map(access).transpose()
    }

    pub fn with_flagged(&self, keys: Vec<String>, limit: Limit) -> Flagged {
        Flagged { keys, limit, has_cluster: self.cluster.is_some(), has_engine_log: self.engine_log.is_some() }
    }

    /// Comes before any engine is started.
    pub fn start_log(&self) -> Result<()> {
        let Some(path) = &self.engine_log else { return Ok(()) };
        RunFolder::refuse_own_file(path)?;
        uci::start_log(path)
    }

    /// From here on, Ctrl-C stops the run in good order.
    pub fn session(&self) -> Result<Session> {
        self.start_log()?;
        Ok(Session {
            threads: self.threads,
            cluster: self.access()?,
            stop: crate::system::stop_flag()?,
            stays_awake: true,
        })
    }

    pub fn lend(&self, config: Option<&str>, name: Option<String>) -> Result<()> {
        let access = self.access()?.ok_or_else(|| bad!("a worker needs --cluster nats://HOST:PORT"))?;
        self.start_log()?;
        let mut layers = Layers::default();
        config.map(|config| layers.config(config)).transpose()?;
        let mut engines = layers.resolve_any()?.engines;
        for engine in engines.values_mut() {
            engine.locate()?;
        }
        let name =
            name.unwrap_or_else(|| format!("{}-{}", gethostname::gethostname().to_string_lossy(), std::process::id()));
        require!((1..=64).contains(&name.len()), "a worker's name has 1 to 64 characters");
        let _awake = crate::system::stay_awake();
        cluster::lend(access, name, self.threads.unwrap_or_else(all_cores), engines, crate::system::stop_flag()?)
    }
}
