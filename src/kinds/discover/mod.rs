//! `discover`: a campaign whose candidates have new criteria, found by imitating a teacher.

mod handover;
pub mod plan;
mod sample;
mod settings;
pub mod summary;

pub use settings::DiscoverSettings;

use super::command::config_argument;
use super::learn::thread_seconds;
use super::{Kind, RunCommand};
use crate::config::{Method, Scope, Setup};
use crate::error::{bad, require};
use crate::lab::{checked_player, start_player, with_opponents};
use crate::learn::schedule::first_units;
use crate::player::Player;
use crate::report::json::ListedMatch;
use crate::report::outlook::Trend;
use crate::report::{DerivedFile, Table, with_caveat};
use crate::run::{LocalWork, Training};
use crate::store::{RunFolder, Snapshot, Store};
use anyhow::{Context, Result};
use plan::{ROUND_GROWTH, TEACHING_SHARE};
use sample::Sample;
use serde_json::{Value, json};
use summary::{Discovered, discovered};

/// A budget of this many thread-seconds is one round, and there is one more each time that it has grown as rounds do.
const ROUND_SECONDS: f64 = 1500.0;
const MOST_ROUNDS: f64 = 6.0;

pub struct Discover;

impl Kind for Discover {
    fn scopes(&self) -> &'static [Scope] {
        use Scope::*;
        &[Player, Limits, Games, Tests, Spsa, Campaigns, Training]
    }

    fn commands(&self) -> Vec<RunCommand> {
        let about = "Invent criteria that a person can read, adopting only what passes a GSPRT";
        let examples = &[
            "discover",
            "discover --for 8h --out results/night",
            "discover --teacher learned --max-criteria 6 --criteria ideas.criteria",
        ];
        vec![RunCommand {
            args: vec![config_argument("A TOML file with settings, laid over the preset discover")],
            has_preset: true,
            presets: |request| request.layers.preset("discover"),
            ..RunCommand::new("discover", about, examples)
        }]
    }

    fn prepare(&self, setup: &mut Setup, _players: &[String]) -> Result<()> {
        add_players(setup)
    }

    fn method(&self) -> Option<Method> {
        Some(Method::Discover)
    }

    fn local_work(&self, setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        let mut work: Vec<Box<dyn LocalWork>> = Vec::new();
        if setup.trains() {
            let mut start = setup.players[0].evaluation()?.clone();
            // A teacher that held the start's criteria would only teach them back.
            start.weights_mut().criteria.clear();
            work.push(Box::new(Training::open(setup, &start, store, snapshot)?));
        }
        work.push(Box::new(Sample::open(store, snapshot)?));
        Ok(work)
    }

    fn has_short_phases(&self) -> bool {
        true
    }

    fn most_kept_pairs(&self, setup: &Setup) -> u64 {
        plan::most_kept_pairs(setup)
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        with_caveat(snapshot, summary::answer(snapshot))
    }

    fn tables(&self, snapshot: &Snapshot) -> Vec<Table> {
        let sizes = handover::sizes(snapshot);
        vec![
            Table::new(summary::HEADINGS, discovered(snapshot).iter().map(Discovered::cells).collect()),
            Table::new(handover::size_headings(&sizes), handover::size_rows(&sizes)),
        ]
    }

    fn outlook_when_unchanged(&self, snapshot: &Snapshot) -> Option<(Trend, &'static str)> {
        let is_flat = snapshot.plan.discovery()?.has_stalled() && snapshot.plan.campaign()?.lineage.has_failed();
        is_flat
            .then_some((Trend::Flat, "the last round found no better criteria than those from halfway through the run"))
    }

    fn json(&self, snapshot: &Snapshot) -> Value {
        let matches: Vec<ListedMatch> = handover::teacher_matches(snapshot).into_iter().map(ListedMatch::of).collect();
        json!({
            "discovered": discovered(snapshot),
            "sizes": handover::sizes(snapshot),
            "teacher": handover::teacher(snapshot).map(|_| json!({"file": handover::TEACHER_FILE, "matches": matches})),
            "equal_time": summary::timed_match(snapshot).map(ListedMatch::of),
        })
    }

    fn page_parts(&self, _folder: &RunFolder, snapshot: &Snapshot) -> Value {
        json!({
            "discovered": summary::cards(snapshot),
            "is_order_known": discovered(snapshot).iter().any(|found| !found.elo.too_few_games && found.elo.elo_low > 0.0),
            "sizes": handover::sizes_for_page(snapshot),
        })
    }

    fn file_names(&self) -> &'static [&'static str] {
        &[summary::CRITERIA_FILE, summary::TABLE_FILE, handover::TEACHER_FILE]
    }

    fn files(&self, folder: &RunFolder, _store: &Store, snapshot: &Snapshot) -> Vec<DerivedFile> {
        let mut files = summary::files(snapshot);
        files.extend(handover::files(folder, snapshot));
        files
    }
}

fn add_players(setup: &mut Setup) -> Result<()> {
    let settings = &setup.settings;
    let game = settings.game;
    require!(game.catalogue().takes_criteria(), "the language of criteria is for abalone, not for {game}");
    require!(settings.needs_survey(), "a discovery tunes by the adaptive schedule; leave out spsa.schedule");
    let start = start(setup)?;
    let teacher = Some(&setup.settings.discover.teacher).filter(|name| !name.is_empty());
    setup.teacher = teacher.map(|name| teacher_named(setup, name).context("the teacher")).transpose()?;
    setup.players = with_opponents(setup, start)?;

    let seconds = thread_seconds(&setup.settings);
    if setup.settings.learn.units == 0 {
        setup.settings.learn.units = first_units(TEACHING_SHARE * seconds);
    }
    if setup.settings.discover.rounds == 0 {
        let rounds = 1.0 + libm::log(seconds / ROUND_SECONDS) / libm::log(ROUND_GROWTH);
        setup.settings.discover.rounds = rounds.clamp(1.0, MOST_ROUNDS) as u64;
    }
    Ok(())
}

/// Its scores are imitated, at a depth that the run chooses.
fn teacher_named(setup: &Setup, name: &str) -> Result<Player> {
    let (teacher, _) = checked_player(setup, name)?;
    teacher.require_bare("a discovery imitates only an evaluation. It")?;
    Ok(teacher.trimmed())
}

fn start(setup: &mut Setup) -> Result<Player> {
    let start = start_player(setup)?.0.trimmed();
    start.require_built_in()?;
    require!(
        start.network().is_none(),
        "{} has a network, which nobody can read; give it as --teacher, and start from weights",
        start.name
    );
    // Only to refuse two criteria of one name.
    for given in &setup.criteria {
        start.clone().add_criterion(given).map_err(|cause| bad!("{cause}"))?;
    }
    Ok(start)
}
