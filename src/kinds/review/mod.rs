//! `review`: the mistakes of one game, or those that recur in a file of games.

mod cause;
mod habits;
mod many_games;
mod moves;
mod one_game;
mod searches;
mod subject;

pub use searches::Passes;

use super::{Kind, Request, RunCommand};
use crate::config::{Scope, Setup, section};
use crate::error::{bad, require};
use crate::lab::{game_of_run, roster, start_player};
use crate::player::criteria::read_criteria;
use crate::records::{GameFile, NotationName};
use crate::report::live::Live;
use crate::report::{Summary, replay_page, write_replay_page};
use crate::run::LocalWork;
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::count_of;
use anyhow::Result;
use clap::{Arg, ArgMatches, ValueEnum, value_parser};
use moves::Reviewer;
use searches::Searches;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};
use subject::Subject;

const PRESET: &str = "seed = 0\nfaults.timeout = '60s'";
/// The built-in search stops at one depth, as its scores swing with the side that moves last. The nodes select the
/// selective search.
const BUILT_IN_LIMIT: &str = "limit = { depth = 10, nodes = 200000 }";
const EXTERNAL_LIMIT: &str = "limit.nodes = 20000";
/// On the run's own page.
const MOST_SHOWN_GAMES: usize = 20;

section! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct ReviewSettings as "review." in Scope::Own("review");
    /// The run or file of games, as the command names it
    source: String = "";
    /// The game's number, or 0 for all of a file
    number: u64 = 0;
    /// The other game of its pair is reviewed too, as it is with `--html`
    pair: bool = false;
    /// Of all the games, take only this player's moves. Otherwise it is the one player who is in every game, or all
    name: String = "", flag("name", "NAME"), idle(|settings| (settings.review.number > 0).then_some("one game is named"));
    /// How to write moves
    notation: NotationName = "standard", flag("notation", "NOTATION"), one_of(NotationName::value_variants());
}

fn arguments() -> Vec<Arg> {
    let html = Arg::new("html").long("html").value_name("FILE").value_parser(value_parser!(PathBuf)).requires("GAME");
    vec![
        Arg::new("SOURCE").required(true).help("A run folder, or an APGN or PGN file"),
        Arg::new("GAME")
            .value_parser(value_parser!(i64).range(1..))
            .help("The game's number, from 1 [default: all of a file, ending with the mistakes that recur]"),
        html.help("Write a page with the review on a replay board"),
    ]
}

/// The game comes from the source, the reviewer from the game, and the limit from the reviewer.
fn read(request: &mut Request) -> Result<()> {
    let source = request.text("SOURCE").unwrap_or_default();
    request.layers.flag("review.source", source);
    request.layers.optional("review.number", request.matches.get_one::<i64>("GAME").copied());
    if let Some(page) = request.matches.get_one::<PathBuf>("html") {
        RunFolder::refuse_own_file(page)?;
        request.layers.flag("review.pair", true);
    }
    if request.layers.game()?.is_none() {
        let path = Path::new(source);
        let game = if path.is_dir() { game_of_run(path) } else { Some(GameFile::read(path, None)?.game) };
        request.layers.optional("game", game.map(|game| game.to_string()));
    }
    request.prefer_strongest()?;
    let settings = request.layers.resolve_any()?;
    let game = settings.game;
    require!(!settings.weights.is_empty(), "{game} has no built-in players; name an engine with --weights uci:PATH");
    if request.layers.gives("limit") {
        return Ok(());
    }
    let reviewer =
        roster(game, &settings.engines, &read_criteria(game, &settings.criteria)?).player(&settings.weights)?;
    request.layers.own_text("review", if reviewer.as_built_in().is_some() { BUILT_IN_LIMIT } else { EXTERNAL_LIMIT })
}

fn copy_page(matches: &ArgMatches, folder: &RunFolder, summary: &mut Summary) -> Result<()> {
    let Some(path) = matches.get_one::<PathBuf>("html") else { return Ok(()) };
    let (store, snapshot) = folder.read()?;
    write_replay_page(path, &Reviewing.page(folder, &store, &snapshot)?)?;
    summary.text += &format!("page: {}\n", path.display());
    summary.add(json!({"page": path.to_string_lossy()}));
    Ok(())
}

pub struct Reviewing;

impl Kind for Reviewing {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Player, Scope::Limits]
    }

    fn commands(&self) -> Vec<RunCommand> {
        let about = "Find and explain the mistakes of a game, or those that recur in a file of games";
        let examples = &[
            "review results/night 17",
            "review games.apgn 3 --html game.html",
            "review games.apgn --name Ada",
            "review games.pgn 1 --weights uci:stockfish",
        ];
        vec![RunCommand {
            args: arguments(),
            has_preset: true,
            presets: |request| request.layers.own_text("review's defaults", PRESET),
            read,
            finish: copy_page,
            ..RunCommand::new("review", about, examples)
        }]
    }

    fn prepare(&self, setup: &mut Setup, _players: &[String]) -> Result<()> {
        let settings = &setup.settings;
        settings.review.notation.for_game(settings.game)?;
        setup.subject = json!(Subject::read(settings)?);
        let (reviewer, _) = start_player(setup)?;
        if setup.settings.limit.tc.is_set() {
            return Err(bad!("{} has a clock, and a review searches each position by itself", reviewer.name));
        }
        setup.players = vec![reviewer];
        Ok(())
    }

    fn needs_budget(&self) -> bool {
        false
    }

    fn local_work(&self, _setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        Ok(vec![Box::new(Searches::open(store, snapshot)?)])
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        let setup = &snapshot.header.setup;
        let games = count_of(Subject::games_in(setup) as u64, "game");
        let source = &setup.settings.review.source;
        let reviewer = &setup.players[0].name;
        match snapshot.plan.open {
            None => format!("{reviewer} has reviewed {games} of {source}."),
            Some(_) => format!("{reviewer} has not finished its review of {games} of {source}."),
        }
    }

    fn summary(&self, folder: &RunFolder, snapshot: &Snapshot) -> Result<Summary> {
        let setup = &snapshot.header.setup;
        let mut summary = Summary::brief(folder, snapshot, &format!("at {}", setup.settings.limit));
        summary.add(json!({"reviewer": setup.players[0].name, "limit": setup.settings.limit.to_string(), "batches": snapshot.plan.batches}));
        if snapshot.plan.open.is_some() {
            return Ok(summary);
        }
        let searches = Searches::open(&folder.read()?.0, snapshot)?;
        let reviewer = Reviewer::new(setup, &searches)?;
        let found = if setup.settings.review.number > 0 {
            one_game::summary(&reviewer)?
        } else {
            many_games::summary(&reviewer)?
        };
        summary.text = found.text;
        summary.add(found.json);
        Ok(summary)
    }

    /// Until the review is finished, the games have no marks.
    fn page(&self, _folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<String> {
        let setup = &snapshot.header.setup;
        let searches = Searches::open(store, snapshot)?;
        let reviewer = Reviewer::new(setup, &searches)?;
        let mut replays = Vec::new();
        for game in 0..searches.subject.games.len().min(MOST_SHOWN_GAMES) {
            let review = if snapshot.plan.open.is_none() { Some(reviewer.review(game)?) } else { None };
            replays.push(one_game::replay(&reviewer, game, review.as_ref())?);
        }
        replay_page(setup.settings.game, &replays, Live::of(snapshot))
    }
}
