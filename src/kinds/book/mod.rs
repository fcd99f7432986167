//! `book grow`: an opening book that the engine searches out.
//!
//! A position is searched deeper and deeper. Its best move scores the mean of the last two depths, which lean opposite ways.
//! Its other moves are those that one of the last ten depths chose, as a quicker opponent would, and the next two best.
//! Scores are backed up by minimax. The next positions are those that a player who follows the book is likeliest to meet.

mod frontier;
#[cfg(test)]
mod tests;
mod tree;

use super::{Kind, Request, RunCommand};
use crate::arena::Job;
use crate::book::{Book, Draft, canonical};
use crate::config::{Scope, Setup, section};
use crate::error::{bad, require};
use crate::games::Notation;
use crate::lab::start_player;
use crate::plan::{Context, Phase, Program};
use crate::player::{Engine, Limit, Player, RunPlayer};
use crate::report::book::book_page;
use crate::report::live::Live;
use crate::report::{DerivedFile, Summary};
use crate::run::LocalWork;
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::{count_of, one_line};
use anyhow::Result;
use clap::Arg;
use frontier::Frontier;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::NamedTempFile;

/// Memory and the book's file take about a kilobyte for each.
pub const MOST_POSITIONS: u64 = 1_000_000;
const BOOK_FILE: &str = "grown.book";
const PRESET: &str = "seed = 0\nbudget.time = '10m'\nlimit.nodes = 400000";

section! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct BookSettings as "book." in Scope::Own("book");
    /// The position from which it grows, as the command names it
    start: String = "";
}

/// It goes in rounds, and ends with one that finds no position to search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Growth {
    /// Of the longest line.
    plies: u32,
}

impl Program for Growth {
    fn new(_setup: &Setup) -> Growth {
        Growth { plies: 0 }
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        let label = format!("round {}", closed.map_or(1, |round| round.epoch + 2));
        closed.is_none_or(|round| round.jobs() > 0).then(|| Phase::scoring(context.setup, &label))
    }

    fn count_scored(&mut self, job: &Job) {
        for query in &job.queries {
            self.plies = self.plies.max(query.label + 1);
        }
    }

    fn waits_for_budget(&self) -> bool {
        true
    }
}

fn longest_line(snapshot: &Snapshot) -> u32 {
    snapshot.plan.program_as::<Growth>().map_or(0, |growth| growth.plies)
}

fn read(request: &mut Request) -> Result<()> {
    request.layers.optional("book.start", request.text("LAYOUT"));
    request.prefer_strongest()
}

/// The book as the store has it, in a file of its own.
fn write_book(store: &Store, snapshot: &Snapshot) -> Result<NamedTempFile> {
    let settings = &snapshot.header.setup.settings;
    let file = NamedTempFile::new()?;
    let draft = Draft::create(file.path())?;
    draft.add_start(&settings.book.start)?;
    for (position, moves) in Frontier::open(store, snapshot)?.into_tree().scores() {
        let rows: Vec<_> = moves.into_iter().map(|(played, score)| canonical(position, played, score)).collect();
        draft.add_scores(&rows)?;
    }
    draft.finish(settings.game, false, 0)?;
    Ok(file)
}

/// After a kill the folder's file lacks the last searches, or is missing.
fn present_book(folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<Book> {
    if let Ok(published) = Book::connect(&folder.path().join(BOOK_FILE), None)
        && published.searched_positions().ok() == Some(snapshot.plan.batches)
    {
        return Ok(published);
    }
    Book::connect(&folder.path(), Some(write_book(store, snapshot)?))
}

pub struct Growing;

impl Kind for Growing {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Player]
    }

    fn commands(&self) -> Vec<RunCommand> {
        let about = "Grow a book with the engine: for 10 minutes, by the strongest player at 400,000 nodes a position";
        let examples =
            &["book grow belgian --for 10m --out results/daisy", "book grow start --game tablut --max-positions 500"];
        vec![RunCommand {
            args: vec![Arg::new("LAYOUT").required(true).help("A layout's name or the game's position text")],
            has_preset: true,
            presets: |request| request.layers.own_text("book grow", PRESET),
            read,
            ..RunCommand::new("book grow", about, examples)
        }]
    }

    fn prepare(&self, setup: &mut Setup, _players: &[String]) -> Result<()> {
        let game = setup.settings.game;
        require!(game.has_built_in_players(), "{game} has no built-in evaluation; it is played by external engines");
        let (player, _) = start_player(setup)?;
        let name = &player.name;
        let own = player.require_built_in()?;
        require!(own.book.is_none(), "{name} follows a book already; name it without book=");
        let limit = setup.settings.limit;
        let in_nodes = Limit { nodes: limit.nodes, ..Limit::default() };
        require!(limit == in_nodes, "{name} has the limit {limit}, and a book grows by nodes alone");
        let start = game.position_named(&setup.settings.book.start).map_err(|cause| bad!("{cause}"))?;
        require!(start.result().is_none(), "the game is over in this position, so no book can grow from it");
        setup.settings.book.start = start.text();
        setup.players = vec![player];
        Ok(())
    }

    fn local_work(&self, _setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        Ok(vec![Box::new(Frontier::open(store, snapshot)?)])
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        let setup = &snapshot.header.setup;
        format!(
            "The book has {} in lines of up to {} plies, each searched by {} with about {} nodes.",
            count_of(snapshot.plan.batches, "position"),
            longest_line(snapshot),
            setup.players[0].name,
            setup.settings.limit.nodes
        )
    }

    fn file_names(&self) -> &'static [&'static str] {
        &[BOOK_FILE]
    }

    fn files(&self, _folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Vec<DerivedFile> {
        vec![DerivedFile::new(BOOK_FILE, write_book(store, snapshot).and_then(|file| Ok(std::fs::read(file)?)))]
    }

    fn summary(&self, folder: &RunFolder, snapshot: &Snapshot) -> Result<Summary> {
        let setup = &snapshot.header.setup;
        let [book, report] =
            [BOOK_FILE, "report.html"].map(|name| folder.path().join(name).to_string_lossy().into_owned());
        let mut steps = vec![format!("list its moves: {}", folder.command("book probe"))];
        if setup.settings.game.runs_in_browsers() {
            steps.push(format!("take it to your page: {} --format engine --out engine.js", folder.command("weights")));
        }
        steps.push(format!("walk it on a board: {report}"));

        let mut summary = Summary::brief(folder, snapshot, &format!("from {}", setup.settings.book.start));
        for step in steps {
            summary.text += &format!("\n{}", one_line(&step));
        }
        summary.add(json!({
            "start": setup.settings.book.start,
            "player": setup.players[0].name,
            "nodes": setup.settings.limit.nodes,
            "positions": snapshot.plan.batches,
            "plies": longest_line(snapshot),
            "book": book,
            "report": report,
        }));
        Ok(summary)
    }

    fn page(&self, folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<String> {
        let book = present_book(folder, store, snapshot)?;
        let start = book.game.parse_position(&snapshot.header.setup.settings.book.start).map_err(anyhow::Error::msg)?;
        book_page(
            &book,
            &start,
            Notation::Standard,
            &self.answer(snapshot),
            &folder.command("book probe"),
            Live::of(snapshot),
        )
    }

    /// The player that grew the book, following it.
    fn player(&self, folder: &RunFolder, snapshot: &Snapshot, which: RunPlayer) -> Result<Player> {
        let path = folder.path();
        require!(which == RunPlayer::Champion, "{} is a grown book, and has no candidate", path.display());
        let setup = &snapshot.header.setup;
        let mut player = setup.players[0].named(path.display().to_string());
        if let Engine::BuiltIn(own) = &mut player.engine {
            own.book = Some(Book::open(&path)?.repertoire(setup.settings.game)?);
        }
        Ok(player)
    }

    fn book(&self, folder: &RunFolder, store: &Store, snapshot: &Snapshot) -> Result<Option<Book>> {
        present_book(folder, store, snapshot).map(Some)
    }
}
