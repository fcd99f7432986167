//! Building and probing opening books.

use super::Printer;
use super::flags::positive;
use super::games::NotationFlag;
use super::position::position_named;
use crate::book::{Book, BookMove, BuildOptions, build};
use crate::error::{bad, require};
use crate::games::{GameKind, Notation};
use crate::text::{columns, row};
use anyhow::Result;
use clap::{Args, Subcommand};
use serde::Serialize;
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum BookCommand {
    /// Make a book from APGN or PGN files and runs, or from KAA move bases
    #[command(
        after_help = "Examples:\n  pentalab book build games.apgn results/night --plies 20 --min-games 5 --out daisy.book"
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
        /// Take only so many plies of each game [default: all]
        #[arg(long, value_name = "N", value_parser = positive())]
        plies: Option<u64>,
        /// The game of the files [default: by their tags]
        #[arg(long, value_enum, ignore_case = true)]
        game: Option<GameKind>,
    },
    /// List a position's moves by frequency
    #[command(
        after_help = "Examples:\n  pentalab book probe daisy.book belgian\n  pentalab book probe daisy.book belgian a1b2 a5b5 --notation nacre"
    )]
    Probe(Probe),
}

#[derive(Args)]
pub struct Probe {
    book: PathBuf,
    /// A layout's name or the game's position text
    position: String,
    /// Moves to follow from there, in either notation
    moves: Vec<String>,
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
    moves: Vec<ProbedMove>,
}

#[derive(Serialize)]
struct ProbedMove {
    #[serde(rename = "move")]
    name: String,
    games: u64,
    wins: u64,
    losses: u64,
    draws: u64,
    unknown: u64,
    win_rate: Option<f64>,
    twins: Vec<String>,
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
            BookCommand::Probe(probe) => {
                let book = Book::open(&probe.book)?;
                require!(
                    probe.game.is_none_or(|game| game.shares_rules(book.game)),
                    "{} is a book of {}",
                    probe.book.display(),
                    book.game
                );
                probe.run(printer, &book)
            }
        }
    }
}

impl Probe {
    fn run(&self, printer: Printer, book: &Book) -> Result<()> {
        let mut position = position_named(self.game.unwrap_or(book.game), &self.position)?;
        let notation = self.notation.for_game(book.game)?;
        for (text, ply) in self.moves.iter().flat_map(|words| words.split_whitespace()).zip(1..) {
            let next = [Notation::Standard, Notation::Nacre, Notation::Protocol]
                .into_iter()
                .find_map(|notation| position.parse_move(text, notation));
            position =
                position.play(next.ok_or_else(|| bad!("move {ply}: \"{text}\" is not legal in {}", position.text()))?);
        }
        let entries = book.probe(&position)?;
        let here = position.text();
        let spell = |played| position.format_move(played, notation);
        let twins = |entry: &BookMove| entry.twins.iter().map(|&twin| spell(twin)).collect::<Vec<_>>();
        let (heading, remark) = match book.by_colour {
            true => (
                ["Black won", "White won", "Black's rate"],
                "Counts are the move base's own: wins of Black and of White, not of the mover.",
            ),
            false => (
                ["won", "lost", "win rate"],
                "Results are the mover's. The win rate leaves out games of unknown result.",
            ),
        };
        let mut rows = vec![row!["move", "games", heading[0], heading[1], "drawn", "unknown", heading[2], "includes"]];
        let mut moves = Vec::new();
        for entry in &entries {
            let counts = entry.counts;
            let name = spell(entry.played);
            let rate = counts.win_rate().map_or("-".into(), |rate| format!("{:.1}%", 100.0 * rate));
            rows.push(row![
                name,
                counts.games(),
                counts.wins,
                counts.losses,
                counts.draws,
                counts.unknown,
                rate,
                twins(entry).join(" ")
            ]);
            moves.push(ProbedMove {
                name,
                games: counts.games(),
                wins: counts.wins,
                losses: counts.losses,
                draws: counts.draws,
                unknown: counts.unknown,
                win_rate: counts.win_rate(),
                twins: twins(entry),
            });
        }
        let text = if entries.is_empty() {
            format!("{here} is not in the book")
        } else {
            format!("{here}\n{}{remark}", columns(&rows))
        };
        let wins_of = if book.by_colour { "black" } else { "mover" };
        printer.print(text, ProbedPosition { position: here, in_book: !entries.is_empty(), wins_of, moves })
    }
}
