//! Building and probing opening books.

use super::Printer;
use super::flags::positive;
use super::games::NotationFlag;
use super::position::{game_after, position_named};
use crate::book::{Book, BuildOptions, build};
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::report::book::{Columns, ListedMove, book_page, is_book_page};
use crate::report::replace_page;
use crate::text::{columns, program, shell_path};
use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum BookCommand {
    /// Make a book from game files, runs, move bases or other books
    #[command(
        after_help = "Examples:\n  pentalab book build games.apgn results/night --plies 20 --min-games 5 --out daisy.book\n  pentalab book build games.apgn results/daisy --out both.book"
    )]
    Build {
        #[arg(required = true)]
        sources: Vec<PathBuf>,
        /// The book to write
        #[arg(long, value_name = "BOOK")]
        out: PathBuf,
        /// Leave out moves played in fewer games
        #[arg(long, value_name = "N", default_value_t = 1, value_parser = positive())]
        min_games: u64,
        /// Take only so many plies of each game, after a run's opening [default: all]
        #[arg(long, value_name = "N", value_parser = positive())]
        plies: Option<u64>,
        /// The game of the files [default: by their tags]
        #[arg(long, value_enum, ignore_case = true)]
        game: Option<GameKind>,
    },
    /// List a position's moves with their scores and results
    #[command(
        after_help = "Examples:\n  pentalab book probe daisy.book belgian\n  pentalab book probe daisy.book belgian a1b2 a5b5 --notation nacre\n  pentalab book probe daisy.book belgian --html book.html"
    )]
    Probe(Probe),
}

#[derive(Args)]
pub struct Probe {
    /// A book, or the folder in which one was grown
    book: PathBuf,
    /// A layout's name or the game's position text [default: where the book starts]
    position: Option<String>,
    /// Moves to follow from there, in either notation
    moves: Vec<String>,
    /// Write a page on which to walk the book from there
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// The book's game, which it knows itself
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
    #[command(flatten)]
    notation: NotationFlag,
}

#[derive(Serialize)]
struct ProbedPosition {
    position: String,
    in_book: bool,
    wins_of: &'static str,
    moves: Vec<ListedMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<String>,
}

impl BookCommand {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        match self {
            BookCommand::Build { sources, out, min_games, plies, game } => {
                let built = build(
                    &sources,
                    &out,
                    &BuildOptions { game, min_games, plies: plies.map_or(usize::MAX, |plies| plies as usize) },
                )?;
                let text = format!(
                    "{}: {} moves in {} positions, from {} games or rows; {} skipped",
                    out.display(),
                    built.moves,
                    built.positions,
                    built.games,
                    built.skipped
                );
                printer.print(text, built)
            }
            BookCommand::Probe(probe) => probe.run(printer),
        }
    }
}

impl Probe {
    fn run(&self, printer: Printer) -> Result<()> {
        let book = Book::open(&self.book)?;
        let name = self.book.display();
        let game = self.game.unwrap_or(book.game);
        require!(game.shares_rules(book.game), "{name} is a book of {}", book.game);
        let starts = book.starts()?;
        let start = match (&self.position, &starts[..]) {
            (Some(given), _) | (None, [given]) => given,
            (None, []) => game.info().layouts[0],
            (None, [first, ..]) => {
                return Err(bad!("{name} has {} starts; name one, such as \"{first}\"", starts.len()));
            }
        };
        let position = game_after(position_named(game, start)?, &self.moves)?.position;
        let notation = self.notation.for_game(book.game)?;
        let moves: Vec<ListedMove> =
            book.probe(&position)?.iter().map(|entry| ListedMove::of(&position, entry, notation)).collect();

        let here = position.text();
        let shown = Columns::of(&book, moves.iter());
        let rows: Vec<_> =
            [shown.headings()].into_iter().chain(moves.iter().map(|listed| shown.cells(listed))).collect();
        let mut text = match starts.first() {
            _ if !moves.is_empty() => format!("{here}\n{}{}", columns(&rows), shown.remarks().join("\n")),
            Some(first) if self.moves.is_empty() => {
                format!("{here} is not in the book, whose lines start from positions such as \"{first}\"")
            }
            _ => format!("{here} is not in the book"),
        };
        if let Some(path) = &self.html {
            let probe = format!("{} book probe {}", program(), shell_path(&std::path::absolute(&self.book)?));
            let page = book_page(&book, &position, notation, &format!("The book {name}"), &probe, None)?;
            replace_page(path, &page, is_book_page)?;
            text += &format!("\npage: {}", path.display());
        }
        let wins_of = if book.by_colour { "black" } else { "mover" };
        let page = self.html.as_ref().map(|path| path.to_string_lossy().into());
        printer.print(text, ProbedPosition { position: here, in_book: !moves.is_empty(), wins_of, moves, page })
    }
}
