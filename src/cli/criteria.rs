//! Listing the criteria, and showing one.

use super::Printer;
use super::flags::{CriteriaFlag, built_in_player};
use super::position::count_as_json;
use crate::abalone::Abalone;
use crate::criteria::{Criterion, Sides, library};
use crate::discover::{ChangedMove, MOST_GAMES, Picture, Showroom, marble_points};
use crate::error::bad;
use crate::games::{Game, GameKind, Played};
use crate::kinds::discover::summary::Said;
use crate::lab::profile::{SAMPLE_GAMES, TIMED_NODES, occurrence, speed_cost};
use crate::player::Player;
use crate::player::criteria::{offered, shipped};
use crate::records::meanings;
use crate::report::card::{Card, drawn, marbles, verdict};
use crate::text::{columns, row, short_number, unknown, variant_name};
use anyhow::Result;
use clap::Args;
use serde::Serialize;

const GAME: GameKind = GameKind::ABALONE;
/// The player whose games and speed a criterion is seen against.
const SAMPLE_PLAYER: &str = "best16";
/// The player whose criteria are listed, unless another is given.
const USUAL_OWNER: &str = "discovered";

#[derive(Args)]
pub struct Criteria {
    /// The criterion to show [default: list them all]
    name: Option<String>,
    /// The player whose criteria are listed too, and shown with their worth [default: discovered]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

#[derive(Clone, Serialize)]
struct Listed<'a> {
    name: &'a str,
    sentence: &'a str,
    source: &'a str,
    term: Sides,
    /// The player's, or else the first guess.
    weight: Option<f64>,
    /// What each one is worth to the player.
    marbles: Option<f64>,
}

#[derive(Serialize)]
struct List<'a> {
    criteria: Vec<Listed<'a>>,
    /// The player's.
    discovered: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    criterion: Listed<'a>,
    criteria: [Listed<'a>; 1],
    example: Option<Drawn>,
    reasons: Vec<Said<'a>>,
    changed_move: Option<&'a ChangedMove>,
    positions: usize,
    count_not_zero: f64,
    term_not_zero: f64,
    speed_cost: f64,
    speed_cost_margin: f64,
}

#[derive(Serialize)]
struct Drawn {
    position: String,
    board: String,
    counts: [serde_json::Number; 2],
}

impl Listed<'_> {
    fn of(criterion: &Criterion, weight: Option<f64>, marbles: Option<f64>) -> Listed<'_> {
        Listed {
            name: &criterion.name,
            sentence: &criterion.sentence,
            source: &criterion.source,
            term: criterion.sides,
            weight,
            marbles,
        }
    }
}

impl Drawn {
    fn of(criterion: &Criterion, picture: &Picture) -> Option<Drawn> {
        let position = picture.position.clone()?;
        let node = Abalone::node(&Abalone::parse_position(&position).ok()?);
        let counts = Abalone::counter(std::slice::from_ref(criterion))(&node)[0];
        Some(Drawn { position, board: drawn(picture), counts: counts.map(count_as_json) })
    }
}

impl Criteria {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let given = self.criteria.read(GAME)?;
        let (owner, _) = built_in_player(GAME, &given, Some(self.weights.as_deref().unwrap_or(USUAL_OWNER)))?;
        let Some(name) = self.name else { return list(printer, &given, &owner.trimmed()) };
        if name.eq_ignore_ascii_case("compac") {
            let sentence = "Minus the mean distance between a side's marbles";
            let text =
                format!("compac: {sentence}.\nIt is a built-in term, which has no text in the language of criteria.");
            return printer.print(text, serde_json::json!({"name": "compac", "sentence": sentence}));
        }
        let known = offered(GAME, &given).chain(library::TERMS.iter()).chain(owner.criteria()).chain(shipped(GAME));
        let criterion = known.clone().find(|criterion| criterion.is_named(&name));
        let names = known.map(|criterion| criterion.name.as_str());
        show(printer, criterion.ok_or_else(|| bad!("{}", unknown("criterion", &name, names)))?, &owner)
    }
}

fn built_in_terms() -> String {
    let meanings = meanings(GAME, std::iter::empty());
    let mut rows = vec![row!["built-in term", "from", "term", "counts"]];
    for term in GAME.catalogue().terms {
        let from = if term.criterion.is_some() { "KAAH" } else { "" };
        let written = library::TERMS.iter().find(|written| written.name == term.name);
        let sides = written.map_or(Sides::Difference, |written| written.sides);
        let meaning = meanings.iter().find(|meaning| meaning.name == term.name);
        rows.extend(meaning.map(|meaning| row![term.name, from, variant_name(&sides), meaning.sentence]));
    }
    columns(&rows)
}

fn list(printer: Printer, given: &[Criterion], owner: &Player) -> Result<()> {
    let criteria: Vec<Listed> = offered(GAME, given).map(|each| Listed::of(each, each.guess, None)).collect();
    let mut rows = vec![row!["name", "term", "weight", "counts"]];
    for Listed { name, term, weight, sentence, .. } in &criteria {
        rows.push(row![name, variant_name(term), weight.map(short_number).unwrap_or_default(), sentence]);
    }
    let mut text = format!("{}\n{}", built_in_terms(), columns(&rows));
    let mut discovered = Vec::new();
    let mut rows = vec![row![format!("in {}", owner.name), "weight", "is", "counts"]];
    let marble_points = marble_points(owner.evaluation()?);
    for criterion in owner.criteria() {
        let weight = owner.value(&criterion.name).unwrap_or_default();
        let marbles = marbles(criterion, weight, marble_points);
        rows.push(row![criterion.name, short_number(weight), verdict(marbles), criterion.sentence]);
        discovered.push(Listed::of(criterion, Some(weight), Some(marbles)));
    }
    if !discovered.is_empty() {
        text += &format!("\n{}", columns(&rows));
    }
    text += "\n`pentalab criteria NAME` shows one, and `pentalab study NAME` tests it.";
    printer.print(text, List { criteria, discovered })
}

fn show(printer: Printer, criterion: &Criterion, owner: &Player) -> Result<()> {
    let (player, own) = built_in_player(GAME, &[], Some(SAMPLE_PLAYER))?;
    let seen = occurrence(criterion, &own.evaluation);
    let is_term = GAME.catalogue().term(&criterion.name).is_some();
    let given = if is_term { &[] } else { std::slice::from_ref(criterion) };
    let speed_cost = speed_cost(GAME, given, &player, &criterion.name)?;

    let is_held = owner.criteria().any(|held| held == criterion);
    let (weight, lesson) = if is_held {
        (owner.value(&criterion.name), Showroom::new(owner.evaluation()?, MOST_GAMES).lesson(criterion))
    } else {
        (None, Showroom::new(&own.evaluation, SAMPLE_GAMES).boards(criterion))
    };
    let card = Card { criterion, weight: weight.unwrap_or_default(), lesson: &lesson };
    let sharing = if is_term { " That player's other terms share its work, so alone it can cost more." } else { "" };
    let text = format!(
        "{}\n\n\
         In {} positions from {SAMPLE_GAMES} games of {SAMPLE_PLAYER}, the mover's count is not zero in {:.1}% and the term ({}) in {:.1}%.\n\
         It costs {SAMPLE_PLAYER} {speed_cost} of its speed at {TIMED_NODES} nodes a move, on this machine.{sharing}",
        card.text(),
        seen.positions,
        100.0 * seen.counting,
        variant_name(&criterion.sides),
        100.0 * seen.scoring,
    );
    let listed = Listed::of(criterion, weight.or(criterion.guess), is_held.then(|| card.marbles()));
    let shown = Shown {
        criteria: [listed.clone()],
        criterion: listed,
        example: card.board().and_then(|picture| Drawn::of(criterion, picture)),
        reasons: lesson.reasons.iter().map(Said::of).collect(),
        changed_move: lesson.changed_move.as_ref(),
        positions: seen.positions,
        count_not_zero: seen.counting,
        term_not_zero: seen.scoring,
        speed_cost: speed_cost.share,
        speed_cost_margin: speed_cost.margin,
    };
    printer.print(text, shown)
}
