//! Flags that several commands share, and how they become settings.

use crate::arena::Adjudication;
use crate::config::{Flagged, Layers, MAX_THREADS, RunKind, Span};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::lab::{Session, roster};
use crate::player::criteria::read_criteria;
use crate::player::{BuiltIn, Limit, Player, uci};
use crate::pool::cluster::{self, Access};
use crate::stats::Model;
use crate::store::RunFolder;
use crate::text::variant_name;
use anyhow::Result;
use clap::{Args, value_parser};
use std::path::PathBuf;

pub fn parse_threads(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|threads| (1..=MAX_THREADS).contains(threads))
        .ok_or(format!("expected 1 to {MAX_THREADS} threads"))
}

/// In settings the empty text is no limit, which a flag cannot mean.
pub fn parse_span(text: &str) -> Result<Span, String> {
    Span::try_from(if text.is_empty() { " " } else { text }.to_owned())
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
    let own = player.as_built_in().cloned();
    let own = own.ok_or_else(|| bad!("{} is an external engine; expected built-in weights", player.name))?;
    Ok((player, own))
}

/// The same, for a `command` that only scores positions.
pub fn scoring_player(game: GameKind, criteria: &[Criterion], name: Option<&str>, command: &str) -> Result<Player> {
    roster(game, &Default::default(), criteria).scorer(name.unwrap_or(default_player(game)?), command)
}

#[derive(Args)]
#[command(next_help_heading = "Limits of a move")]
pub struct LimitFlags {
    /// Plies to search; alone, it selects the plain search
    #[arg(long, value_parser = value_parser!(u32).range(1..=i64::from(crate::search::MAX_DEPTH)))]
    pub depth: Option<u32>,
    /// Nodes a move
    #[arg(long, value_parser = positive())]
    pub nodes: Option<u64>,
    /// Milliseconds a move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    pub movetime: Option<u32>,
}

impl LimitFlags {
    /// None if no flag gives one.
    pub fn given(&self) -> Option<Limit> {
        let limit = Limit {
            depth: self.depth.unwrap_or(0),
            nodes: self.nodes.unwrap_or(0),
            movetime: self.movetime.unwrap_or(0),
            ..Limit::default()
        };
        (limit != Limit::default()).then_some(limit)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Budget")]
pub struct BudgetFlags {
    /// The run's whole time, such as 90s or 8h
    #[arg(long = "for", value_name = "TIME", value_parser = parse_span)]
    pub time: Option<Span>,
    /// All the run's pairs, checks and measurements included
    #[arg(long, value_name = "N", value_parser = positive())]
    pub max_pairs: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "The test")]
pub struct SprtFlags {
    /// The Elo difference under H0 [default: 0]
    #[arg(long, allow_negative_numbers = true, value_parser = crate::text::parse_number)]
    elo0: Option<f64>,
    /// The Elo difference under H1 [default: 10, or the preset's]
    #[arg(long, allow_negative_numbers = true, value_parser = crate::text::parse_number)]
    elo1: Option<f64>,
    /// The rate of false passes [default: 0.05]
    #[arg(long, value_parser = crate::text::parse_number)]
    alpha: Option<f64>,
    /// The rate of false failures [default: 0.05]
    #[arg(long, value_parser = crate::text::parse_number)]
    beta: Option<f64>,
    /// How the likelihoods are worked out [default: logistic]
    #[arg(long, value_enum, ignore_case = true)]
    model: Option<Model>,
}

impl SprtFlags {
    pub fn add_to(&self, layers: &mut Layers) {
        let numbers =
            [("test.elo0", self.elo0), ("test.elo1", self.elo1), ("test.alpha", self.alpha), ("test.beta", self.beta)];
        numbers.into_iter().for_each(|(key, value)| layers.optional(key, value));
        layers.optional("test.model", self.model.map(|model| variant_name(&model)));
    }
}

#[derive(Args)]
#[command(next_help_heading = "Where games are played")]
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

    /// Whether a flag asks for more than this machine's own threads.
    pub fn is_for_games(&self) -> bool {
        self.cluster.is_some() || self.engine_log.is_some()
    }

    pub fn with_flagged(&self, keys: Vec<String>, limit: Limit) -> Flagged {
        Flagged { keys, limit, has_cluster: self.cluster.is_some(), has_engine_log: self.engine_log.is_some() }
    }

    /// Comes before any engine is started.
    pub fn start_log(&self) -> Result<()> {
        self.engine_log.iter().try_for_each(|path| RunFolder::refuse_own_file(path).and_then(|()| uci::start_log(path)))
    }

    /// From here on, Ctrl-C stops the run in good order.
    pub fn session(&self) -> Result<Session> {
        self.start_log()?;
        Ok(Session { threads: self.threads, cluster: self.access()?, stop: crate::run::stop_flag()? })
    }

    pub fn lend(&self, config: Option<&str>, name: Option<String>) -> Result<()> {
        let access = self.access()?.ok_or_else(|| bad!("a worker needs --cluster nats://HOST:PORT"))?;
        self.start_log()?;
        let mut layers = Layers::default();
        config.map(|config| layers.config(config)).transpose()?;
        let mut engines = layers.resolve(RunKind::Match)?.engines;
        engines.values_mut().try_for_each(|engine| engine.locate())?;
        let name =
            name.unwrap_or_else(|| format!("{}-{}", gethostname::gethostname().to_string_lossy(), std::process::id()));
        require!((1..=64).contains(&name.len()), "a worker's name has 1 to 64 characters");
        cluster::lend(access, name, self.threads.unwrap_or_else(all_cores), engines, crate::run::stop_flag()?)
    }
}

/// What every command that starts a run takes.
#[derive(Args)]
#[command(next_help_heading = "The run")]
pub struct RunFlags {
    /// The game [default: the first of these]
    #[arg(long, value_enum, ignore_case = true)]
    pub game: Option<GameKind>,
    /// The run's folder [default: a new one under results/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Fixes every random choice [default: a new one, which is shown and stored]
    #[arg(long, value_parser = value_parser!(i64).range(0..))]
    seed: Option<i64>,
    /// How games end [default: consensus]
    #[arg(long, value_enum, ignore_case = true, value_name = "RULE")]
    adjudicate: Option<Adjudication>,
    /// Plies after the opening at which a game is drawn [default: the game's own]
    #[arg(long, value_name = "N")]
    plies: Option<u32>,
    /// Layouts or positions to start from; in Chess960 a number, or random
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    layout: Vec<String>,
    /// Draw openings from a book, an APGN or PGN file, or a list of positions
    #[arg(long, value_name = "FILE", alias = "book", conflicts_with = "layout")]
    openings: Option<String>,
    /// Cut that file's openings at this many plies, or make random ones so long
    #[arg(long, value_name = "PLIES")]
    opening_plies: Option<u32>,
    /// Add this many random plies to each opening of that file, so that a few give many
    #[arg(long, value_name = "PLIES")]
    extend_openings: Option<u32>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    /// Any setting, such as opening.plies=4; see docs/settings.md
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    limit: LimitFlags,
    /// A clock in seconds: 10+0.1, 1:00+1, or 40/10 for one that repeats
    #[arg(long, value_name = "CLOCK")]
    tc: Option<String>,
    /// By how much an engine may overstep its clock
    #[arg(long, value_name = "MS", alias = "timemargin")]
    time_margin: Option<u32>,
    #[command(flatten)]
    pub budget: BudgetFlags,
    #[command(flatten)]
    pub place: ClusterFlags,
}

impl RunFlags {
    pub fn add_to(&self, layers: &mut Layers) -> Result<()> {
        let whole = |count: Option<u64>| count.map(|count| count as i64);
        layers.optional("game", self.game.map(|game| game.to_string()));
        layers.optional("seed", self.seed);
        layers.optional("criteria", Some(self.criteria.files.clone()).filter(|files| !files.is_empty()));
        layers.optional("ending.adjudicate", self.adjudicate.map(|rule| variant_name(&rule)));
        layers.optional("opening.extend", self.extend_openings);
        layers.optional("opening.plies", self.opening_plies);
        layers.optional("faults.time_margin", self.time_margin);
        layers.optional("ending.plies", self.plies);
        layers.optional("opening.layouts", Some(self.layout.clone()).filter(|layouts| !layouts.is_empty()));
        layers.optional("opening.file", self.openings.clone());
        layers.optional("limit.depth", self.limit.depth);
        layers.optional("limit.nodes", whole(self.limit.nodes));
        layers.optional("limit.movetime", self.limit.movetime);
        layers.optional("limit.tc", self.tc.clone());
        layers.optional("budget.time", self.budget.time.map(String::from));
        layers.optional("budget.max_pairs", whole(self.budget.max_pairs));
        self.set.iter().try_for_each(|assignment| layers.assignment(assignment))
    }
}
