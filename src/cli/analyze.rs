//! The best moves of a position, and why.

use super::Printer;
use super::flags::{CriteriaFlag, GameFlag, LimitFlags, built_in_player, parse_threads};
use super::games::NotationFlag;
use super::position::position_named;
use crate::error::{bad, require};
use crate::eval::POINT;
use crate::games::{History, Notation, Position};
use crate::player::Heartbeat;
use crate::player::Limit;
use crate::records::{Explainer, largest_changes};
use crate::search::{Analysis, Task, Variation, plies_to_end};
use crate::text::{columns, row};
use anyhow::Result;
use clap::Args;
use serde::Serialize;

#[derive(Args)]
pub struct Analyze {
    /// A layout's name or the game's position text
    position: String,
    /// The player whose weights and search to use [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", alias = "multipv", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Threads that share one transposition table
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_threads)]
    threads: usize,
    #[command(flatten)]
    game: GameFlag,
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
    static_score: f64,
    lookahead: f64,
    terms: Vec<TermChange>,
}

#[derive(Serialize)]
struct AnalysisReport<'a> {
    best: &'a str,
    depth: u32,
    nodes: u64,
    score: f64,
    root_moves: usize,
    lines: &'a [Explained],
}

impl Explained {
    fn of(position: &Position, line: &Variation, explainer: &Explainer, notation: Notation) -> Explained {
        let side = position.turn();
        let before = explainer.parts(position, side);
        let after = explainer.parts(&position.play(line.moves[0]), side);
        let spell = |at: &mut Position, &next| Some(std::mem::replace(at, at.play(next)).format_move(next, notation));
        let moves: Vec<String> = line.moves.iter().scan(position.clone(), spell).collect();
        let why = match &largest_changes(&before, &after)[..] {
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

fn run_all(tasks: Vec<Task>) {
    std::thread::scope(|scope| tasks.into_iter().for_each(|task| drop(scope.spawn(task))));
}

impl Analyze {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let game = self.game.game;
        let players =
            game.players().ok_or_else(|| bad!("{game} has no built-in search; it is played by external engines"))?;
        let (player, own) =
            built_in_player(self.game.game, &self.criteria.read(self.game.game)?, self.weights.as_deref())?;
        let position = position_named(game, &self.position)?;
        let notation = self.notation.for_game(self.game.game)?;
        require!(position.result().is_none(), "the game is over in this position, so there is no move to find");
        let limit = player.limit_under(self.limit.given())?.unwrap_or(Limit { movetime: 1000, ..Limit::default() });
        let algorithm = own.algorithm(&limit.as_bounds());
        let bounds = limit.bounds(limit.tc, &Heartbeat::default());
        let history = History::new(position.clone());
        let request = Analysis {
            evaluation: &own.evaluation,
            algorithm,
            knobs: own.knobs,
            past: history.past(),
            bounds,
            lines: self.lines.into(),
            threads: self.threads,
            run_all,
        };
        let found = players.analyze(&position, &request);
        let explainer = Explainer::new(*game, &own.evaluation);
        let lines: Vec<Explained> =
            found.lines.iter().map(|line| Explained::of(&position, line, &explainer, notation)).collect();
        let rows: Vec<_> = lines.iter().map(|line| row![line.first, line.score_text(), line.line.join(" ")]).collect();
        let reasons: String = lines.iter().map(|line| format!("{}\n", line.why)).collect();
        let side = game.info().sides[position.turn() as usize];
        let heading = format!(
            "depth {}, {} nodes, all {} moves searched; scores for {side}",
            found.depth, found.nodes, found.covered
        );
        printer.print(
            format!("{heading}\n\n{}\n{reasons}\n{}", columns(&rows), lines[0].table()),
            AnalysisReport {
                best: &lines[0].first,
                depth: found.depth,
                nodes: found.nodes,
                score: lines[0].score,
                root_moves: found.covered,
                lines: &lines,
            },
        )
    }
}
