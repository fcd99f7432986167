//! Listing the criteria, and showing one.

use super::Printer;
use super::flags::{CriteriaFlag, built_in_player};
use super::position::count_as_json;
use crate::abalone::Abalone;
use crate::criteria::{Criterion, Sides, library};
use crate::error::bad;
use crate::games::{Game, GameKind};
use crate::lab::profile::{Example, SAMPLE_GAMES, TIMED_NODES, occurrence, speed_cost};
use crate::player::criteria::offered;
use crate::records::draw_board;
use crate::text::{columns, one_line, row, short_number, unknown, variant_name};
use anyhow::Result;
use clap::Args;
use serde::Serialize;

const GAME: GameKind = GameKind::ABALONE;
/// The player whose games and speed a criterion is seen against.
const SAMPLE_PLAYER: &str = "best16";

#[derive(Args)]
pub struct Criteria {
    /// The criterion to show [default: list them all]
    name: Option<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

#[derive(Clone, Serialize)]
struct Listed<'a> {
    name: &'a str,
    sentence: &'a str,
    source: &'a str,
    term: Sides,
    /// The first guess.
    weight: Option<f64>,
}

#[derive(Serialize)]
struct List<'a> {
    criteria: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    criterion: Listed<'a>,
    #[serde(flatten)]
    list: List<'a>,
    example: Option<Drawn>,
    positions: usize,
    count_not_zero: f64,
    term_not_zero: f64,
    speed_cost: f64,
}

#[derive(Serialize)]
struct Drawn {
    position: String,
    board: String,
    counts: [serde_json::Number; 2],
}

impl Listed<'_> {
    fn of(criterion: &Criterion) -> Listed<'_> {
        Listed {
            name: &criterion.name,
            sentence: &criterion.sentence,
            source: &criterion.source,
            term: criterion.sides,
            weight: criterion.guess,
        }
    }
}

impl Drawn {
    /// The mover is drawn as Black, as a posRef has it.
    fn of(example: &Example) -> Drawn {
        let mut position = example.position;
        position.turn = crate::games::Side::First;
        let squares = Abalone::squares();
        let is_involved = |index: &usize| example.involved.iter().any(|cell| cell.to_string() == squares[*index].name);
        let marked: Vec<usize> = (0..squares.len()).filter(is_involved).collect();
        Drawn {
            position: Abalone::format_position(&position),
            board: draw_board(&squares, &Abalone::pieces(&position), &marked),
            counts: example.counts.map(count_as_json),
        }
    }
}

impl Criteria {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let given = self.criteria.read(GAME)?;
        let Some(name) = self.name else { return list(printer, &given) };
        if name.eq_ignore_ascii_case("compac") {
            return Err(bad!(
                "compac is a built-in term, the mean distance between a side's marbles, and has no text in the language"
            ));
        }
        let known = offered(GAME, &given).chain(library::TERMS.iter()).chain(library::DISCOVERED.iter());
        let criterion = known.clone().find(|criterion| criterion.is_named(&name));
        let names = known.map(|criterion| criterion.name.as_str());
        show(printer, criterion.ok_or_else(|| bad!("{}", unknown("criterion", &name, names)))?)
    }
}

fn list(printer: Printer, given: &[Criterion]) -> Result<()> {
    let criteria: Vec<Listed> = offered(GAME, given).map(Listed::of).collect();
    let mut rows = vec![row!["name", "term", "weight", "counts"]];
    for Listed { name, term, weight, sentence, .. } in &criteria {
        rows.push(row![name, variant_name(term), weight.map(short_number).unwrap_or_default(), sentence]);
    }
    printer.print(
        columns(&rows) + "\n`pentalab criteria NAME` shows one, and `pentalab study NAME` tests it.",
        List { criteria },
    )
}

fn show(printer: Printer, criterion: &Criterion) -> Result<()> {
    let (player, own) = built_in_player(GAME, &[], Some(SAMPLE_PLAYER))?;
    let seen = occurrence(criterion, &own.evaluation);
    let is_term = GAME.catalogue().term(&criterion.name).is_some();
    let given = if is_term { &[] } else { std::slice::from_ref(criterion) };
    let speed_cost = speed_cost(GAME, given, &player, &criterion.name)?;
    let example = seen.example.as_ref().map(Drawn::of);
    let source: String = criterion.source.lines().map(|line| one_line(line) + "\n").collect();
    let picture = match &example {
        Some(Drawn { position, board, counts: [own, enemy] }) => {
            format!(
                "{board}{position}\nHere it counts {own} for b and {enemy} for w. Without any marble in brackets, b's count would differ."
            )
        }
        None => "No position was found in which it counts.".into(),
    };
    let text = format!(
        "{}: {}\n\n{source}\n{picture}\n\n\
         In {} positions from {SAMPLE_GAMES} games of {SAMPLE_PLAYER}, the mover's count is not zero in {:.1}% and the term ({}) in {:.1}%.\n\
         It costs {SAMPLE_PLAYER} {:.0}% of its speed at {TIMED_NODES} nodes a move, on this machine.",
        criterion.name,
        criterion.sentence,
        seen.positions,
        100.0 * seen.counting,
        variant_name(&criterion.sides),
        100.0 * seen.scoring,
        100.0 * speed_cost
    );
    let criterion = Listed::of(criterion);
    let shown = Shown {
        list: List { criteria: vec![criterion.clone()] },
        criterion,
        example,
        positions: seen.positions,
        count_not_zero: seen.counting,
        term_not_zero: seen.scoring,
        speed_cost,
    };
    printer.print(text, shown)
}
