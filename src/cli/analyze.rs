//! The best moves of a position, and why.

use super::Printer;
use super::flags::{CriteriaFlag, LimitFlags, all_cores, built_in_player, parse_threads};
use super::games::NotationFlag;
use super::position::{game_after, position_named};
use crate::error::{bad, require};
use crate::eval::POINT;
use crate::games::{GameKind, History, Move, Notation, Position};
use crate::lab::GameChoice;
use crate::player::Heartbeat;
use crate::player::Limit;
use crate::records::{Describer, Difference, Explainer, spelled};
use crate::search::{Analysis, Task, Variation, plies_to_end};
use crate::text::{columns, one_line, row};
use anyhow::Result;
use clap::Args;
use serde::Serialize;
use std::path::Path;

/// The terms that are named for a move.
const MOST_REASONS: usize = 3;

#[derive(Args)]
pub struct Analyze {
    /// A layout's name or the game's position text; or else a run folder or a game file
    position: String,
    /// Moves to follow from there, in either notation; or else the game's number, from 1
    moves: Vec<String>,
    /// In a game, the position after so many plies [default: all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// The player whose weights and search to use [default: learned]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", alias = "multipv", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// The most threads to use: no more than there are cores, and one under a node limit
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_threads)]
    threads: usize,
    /// The game [default: a run's or file's own, or the first of these]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    #[command(flatten)]
    notation: NotationFlag,
    #[command(flatten)]
    limit: LimitFlags,
}

#[derive(Serialize)]
struct TermChange {
    term: String,
    before: f64,
    after: f64,
    change: f64,
}

/// The terms after the move add up to `static_score`, and with `lookahead` to `score`.
#[derive(Serialize)]
struct Explained {
    #[serde(rename = "move")]
    first: String,
    score: f64,
    /// Plies to a forced end: negative for a loss.
    end_in: Option<i64>,
    line: Vec<String>,
    why: String,
    /// The readable terms that the move changes most.
    criteria: Vec<Difference>,
    static_score: f64,
    lookahead: f64,
    terms: Vec<TermChange>,
}

#[derive(Serialize)]
struct AnalysisReport<'a> {
    player: &'a str,
    /// The preset whose terms say why, if the player's own cannot be read.
    explained_by: Option<&'a str>,
    position: String,
    /// The game's next move.
    played: Option<String>,
    best: &'a str,
    depth: u32,
    nodes: u64,
    score: f64,
    root_moves: usize,
    lines: &'a [Explained],
}

impl Explained {
    fn of(
        position: &Position,
        line: &Variation,
        explainer: &Explainer,
        describer: &Describer,
        notation: Notation,
    ) -> Explained {
        let side = position.turn();
        let next = position.play(line.moves[0]);
        let before = explainer.parts(position, side);
        let after = explainer.parts(&next, side);
        let moves = spelled(position, &line.moves, notation);
        let mut criteria = describer.differences(&next, position, side);
        criteria.truncate(MOST_REASONS);
        let why = match &criteria.iter().map(Difference::brief).collect::<Vec<_>>()[..] {
            [] => format!("{} changes no term.", moves[0]),
            changes => format!("{} changes most: {}.", moves[0], changes.join(", ")),
        };
        let score = line.value as f64 / POINT as f64;
        let static_score = after.iter().map(|part| part.1).sum::<f64>();
        let terms = before.iter().zip(&after).map(|((term, before), (_, after))| TermChange {
            term: term.clone(),
            before: *before,
            after: *after,
            change: after - before,
        });
        Explained {
            first: moves[0].clone(),
            score,
            end_in: plies_to_end(line.value),
            line: moves,
            why,
            criteria,
            static_score,
            lookahead: score - static_score,
            terms: terms.collect(),
        }
    }

    fn score_text(&self) -> String {
        self.end_in.map_or(format!("{:+.1}", self.score), |plies| {
            format!("{} in {} plies", if plies > 0 { "wins" } else { "loses" }, plies.abs())
        })
    }

    fn table(&self) -> String {
        let points = |value: f64| format!("{value:+9.1}");
        let mut rows = vec![row![format!("why {}", self.first), "   before", "    after", "   change"]];
        let shown = self.terms.iter().filter(|term| term.before != 0.0 || term.after != 0.0);
        rows.extend(shown.map(|term| row![term.term, points(term.before), points(term.after), points(term.change)]));
        let before: f64 = self.terms.iter().map(|term| term.before).sum();
        rows.push(row!["all terms", points(before), points(self.static_score), points(self.static_score - before)]);
        if self.end_in.is_none() {
            rows.extend([
                row!["seen by the search", "", points(self.lookahead)],
                row!["score", "", points(self.score)],
            ]);
        }
        columns(&rows)
    }
}

/// Threads repeat some of each other's work. They buy depth only with cores and nodes of their own.
fn useful_threads(asked: usize, limit: Limit) -> usize {
    if limit.nodes > 0 { 1 } else { asked.min(all_cores()) }
}

fn run_all(tasks: Vec<Task>) {
    std::thread::scope(|scope| {
        for task in tasks {
            scope.spawn(task);
        }
    });
}

impl Analyze {
    /// The game up to the position, and the move that followed in a stored one.
    fn subject(&self) -> Result<(GameKind, History, Option<Move>)> {
        let source = Path::new(&self.position);
        let game = self.game.unwrap_or_default();
        let start = position_named(game, &self.position);
        let number = match &self.moves[..] {
            [word] => word.parse().ok(),
            _ => None,
        };
        let Some(number) = number else {
            require!(
                start.is_ok() || !source.exists(),
                "name a game of {0} by its number, as in: {0} 1 --ply 10",
                self.position
            );
            require!(self.ply.is_none(), "--ply is for a game of a run or a file; from a position, give the moves");
            return Ok((game, game_after(start?, &self.moves)?, None));
        };
        let (transcript, _) = GameChoice { source, number, game: self.game }.read()?;
        let plies = transcript.moves.len();
        let ply = self.ply.unwrap_or(plies);
        require!(ply <= plies, "there is no ply {ply}; game {number} has {plies}");
        let mut history = History::new(position_named(transcript.game, &transcript.start)?);
        history.try_play(&transcript.moves[..ply]).map_err(|fault| bad!("game {number} is damaged: {fault}"))?;
        Ok((transcript.game, history, transcript.moves.get(ply).copied()))
    }

    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let (game, history, next) = self.subject()?;
        let no_search = || bad!("{game} has no built-in search; it is played by external engines");
        let players = game.players().ok_or_else(no_search)?;
        let name = self.weights.as_deref().or(game.catalogue().strongest());
        let (player, own) = built_in_player(game, &self.criteria.read(game)?, name)?;
        require!(own.book.is_none(), "analyze searches every move, and would ignore the book; `book probe` shows that");
        let position = &history.position;
        let notation = self.notation.for_game(game)?;
        require!(
            position.result().is_none(),
            "the game is over in this position, so there is no move to find; in a stored game, --ply names an earlier one"
        );
        let limit = player.limit_under(self.limit.given())?.unwrap_or(Limit { movetime: 1000, ..Limit::default() });
        let request = Analysis {
            evaluation: &own.evaluation,
            algorithm: own.algorithm(&limit.as_bounds()),
            knobs: own.knobs,
            past: history.past(),
            bounds: limit.bounds(limit.tc, &Heartbeat::default()),
            lines: self.lines.into(),
            threads: useful_threads(self.threads, limit),
            run_all,
        };
        let found = players.analyze(position, &request);
        let explainer = Explainer::new(*game, &own.evaluation);
        let describer = Describer::of(game, Some(&own.evaluation)).ok_or_else(no_search)?;
        let explained = |line| Explained::of(position, line, &explainer, &describer, notation);
        let lines: Vec<Explained> = found.lines.iter().map(explained).collect();
        let report = AnalysisReport {
            player: &player.name,
            explained_by: describer.lender,
            position: position.text(),
            played: next.filter(|&next| position.is_legal(next)).map(|next| position.format_move(next, notation)),
            best: &lines[0].first,
            depth: found.depth,
            nodes: found.nodes,
            score: lines[0].score,
            root_moves: found.covered,
            lines: &lines,
        };
        let sides = [position.turn(), position.turn().other()].map(|side| game.info().sides[side as usize]);
        printer.print(report.text(sides), report)
    }
}

impl AnalysisReport<'_> {
    /// `sides` begins with the mover.
    fn text(&self, sides: [&str; 2]) -> String {
        let AnalysisReport { player, position, depth, nodes, root_moves, lines, .. } = self;
        let mut text = format!("{position}\n");
        text.extend(self.played.iter().map(|played| format!("In the game, {} played {played}.\n", sides[0])));
        text += &format!(
            "Analysed by {}: depth {depth}, {nodes} nodes, all {root_moves} moves searched; scores for {}\n\n",
            one_line(player),
            sides[0]
        );
        text += &columns(
            &lines.iter().map(|line| row![line.first, line.score_text(), line.line.join(" ")]).collect::<Vec<_>>(),
        );
        text.push('\n');
        text.extend(
            self.explained_by
                .map(|lender| format!("A network cannot be read, so these terms are those of {lender}.\n")),
        );
        for line in *lines {
            text += &format!("{}\n", line.why);
        }
        text += &format!("\nWhat {} changes:\n", lines[0].first);
        text.extend(lines[0].criteria.iter().map(|change| format!("  {}\n", one_line(&change.in_words(sides)))));
        format!("{text}\n{}", lines[0].table())
    }
}
