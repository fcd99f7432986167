//! What a discovery found.

use super::summary::standing;
use crate::abalone::Abalone;
use crate::discover::{ChangedMove, Picture};
use crate::event::EventKind;
use crate::games::{Game, Notation};
use crate::plan::{Exhibit, Phase, Question, Role};
use crate::player::criteria::find;
use crate::records::draw_board;
use crate::stats::{Elo, Verdict};
use crate::store::{Snapshot, Status};
use crate::text::{row, short_number};
use serde::Serialize;
use serde_json::{Value, json};

pub const HEADINGS: [&str; 5] = ["criterion", "weight", "Elo it adds", "pairs", "counts"];

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Invented,
    Library,
    /// From `--criteria`.
    Given,
}

#[derive(Serialize)]
pub struct Discovered {
    pub name: String,
    pub sentence: String,
    source: String,
    pub origin: Origin,
    pub weight: f64,
    /// Of the champion against its twin without this criterion.
    pub pairs: u64,
    #[serde(flatten)]
    pub elo: Elo,
    /// In text, with the cells that make the count in brackets.
    picture: Option<String>,
    example: Option<Example>,
}

#[derive(Serialize)]
struct Example {
    position: String,
    with: String,
    without: String,
}

/// The present champion's closing match on a question.
fn asked(snapshot: &Snapshot, question: Question) -> Option<&Phase> {
    let generation = snapshot.adoptions();
    snapshot
        .counted(Role::Match)
        .rfind(|phase| phase.generation == generation && phase.question.as_ref() == Some(&question))
}

pub fn timed_match(snapshot: &Snapshot) -> Option<&Phase> {
    asked(snapshot, Question::TimeChampion)
}

fn marked_squares(picture: &Picture) -> Vec<usize> {
    let squares = Abalone::squares();
    (0..squares.len()).filter(|&index| picture.marked.contains(&squares[index].name)).collect()
}

impl Discovered {
    fn of(snapshot: &Snapshot, exhibit: &Exhibit) -> Option<Discovered> {
        let setup = &snapshot.header.setup;
        let name = &exhibit.name;
        let champion = snapshot.plan.champion()?;
        let criterion = champion.criteria().find(|criterion| criterion.is_named(name))?;
        let origin = match find(setup.settings.game, &setup.criteria, name) {
            None => Origin::Invented,
            Some(known) if setup.criteria.contains(known) => Origin::Given,
            Some(_) => Origin::Library,
        };
        let penta = asked(snapshot, Question::Control(name.clone())).map(|phase| phase.tally.penta).unwrap_or_default();
        let drawn = |picture: &Picture| draw_board(&Abalone::squares(), &picture.pieces, &marked_squares(picture));
        let example = |ChangedMove { position, with, without }| Example { position, with, without };
        Some(Discovered {
            name: name.clone(),
            sentence: criterion.sentence.clone(),
            source: criterion.source.clone(),
            origin,
            weight: champion.value(name)?,
            pairs: penta.pairs(),
            elo: Elo::of(&penta),
            picture: exhibit.picture.as_ref().map(drawn),
            example: exhibit.changed_move.clone().map(example),
        })
    }

    fn worth(&self) -> String {
        if self.pairs == 0 { "not measured".into() } else { self.elo.to_string() }
    }

    pub fn cells(&self) -> Vec<String> {
        row![self.name, short_number(self.weight), self.worth(), self.pairs, self.sentence]
    }
}

/// In order of worth. Those that have not been measured come last.
fn ranked(snapshot: &Snapshot) -> Vec<(Discovered, &Exhibit)> {
    let exhibits = snapshot.plan.discovery().into_iter().flat_map(|discovery| &discovery.exhibits);
    let mut all: Vec<_> = exhibits.filter_map(|exhibit| Some((Discovered::of(snapshot, exhibit)?, exhibit))).collect();
    let worth = |found: &Discovered| if found.elo.too_few_games { f64::MIN } else { found.elo.elo };
    all.sort_by(|(one, _), (other, _)| worth(other).total_cmp(&worth(one)));
    all
}

/// The champion's criteria that the start lacks.
pub fn discovered(snapshot: &Snapshot) -> Vec<Discovered> {
    ranked(snapshot).into_iter().map(|(found, _)| found).collect()
}

/// A board for the page, with two kinds of mark.
fn diagram(pieces: &str, marks: [Vec<usize>; 2]) -> Value {
    let squares = Abalone::squares();
    let cells = squares.iter().zip(pieces.chars()).enumerate().map(|(index, (square, piece))| {
        let marks: Vec<usize> = (0..2).filter(|&kind| marks[kind].contains(&index)).collect();
        json!({"x": 38 + 22 * square.x, "y": 38 + 38 * square.y, "piece": piece, "marks": marks})
    });
    cells.collect()
}

fn example_card(changed: &ChangedMove) -> Option<Value> {
    let position = Abalone::parse_position(&changed.position).ok()?;
    let landing = |text: &str| {
        let [landed, _] = Abalone::marks(&position, Abalone::parse_move(&position, text, Notation::Standard)?);
        Some(landed)
    };
    Some(json!({
        "diagram": diagram(&Abalone::pieces(&position), [landing(&changed.with)?, landing(&changed.without)?]),
        "side": Abalone::INFO.sides[position.turn as usize],
    }))
}

/// What the page shows of each criterion.
pub fn cards(snapshot: &Snapshot) -> Vec<Value> {
    let card = |(found, exhibit): (Discovered, &Exhibit)| {
        json!({
            "weight": short_number(found.weight),
            "worth": found.worth(),
            "diagram": exhibit.picture.as_ref().map(|picture| diagram(&picture.pieces, [marked_squares(picture), Vec::new()])),
            "play": exhibit.changed_move.as_ref().and_then(example_card),
            "found": found,
        })
    };
    ranked(snapshot).into_iter().map(card).collect()
}

/// Why the champion has no new criterion.
fn why_nothing(snapshot: &Snapshot) -> &'static str {
    let has_searched = snapshot.event_counts.contains_key(&EventKind::Discovery);
    let start = &snapshot.header.setup.players[0];
    let has_new =
        |phase: &Phase| phase.matchup.players[0].criteria().any(|own| !start.criteria().any(|old| old == own));
    let was_rejected = |phase: &Phase| has_new(phase) && phase.verdict() == Some(Verdict::Rejected);
    let has_fit = snapshot.plan.discovery().is_some_and(|discovery| discovery.fitted.is_some());
    if snapshot.state.status != Status::Finished {
        "No criterion has been adopted yet"
    } else if !has_searched {
        "The budget was too small to seek criteria"
    } else if snapshot.phases.iter().any(was_rejected) {
        "Nothing was discovered: the criteria that were tried failed their test"
    } else if has_fit || snapshot.phases.iter().any(has_new) {
        "The budget was too small to prove the criteria that were tried"
    } else {
        "Nothing was discovered: no new criterion imitates the teacher well enough for its time"
    }
}

pub fn answer(snapshot: &Snapshot) -> String {
    let start = &snapshot.header.setup.players[0].name;
    let found = discovered(snapshot).len();
    if found == 0 {
        let best = match snapshot.adoptions() {
            0 => format!("is still {start}"),
            _ => format!("is {start} with its weights tuned; {}", standing(snapshot)),
        };
        return format!("{}. The best player so far {best}.", why_nothing(snapshot));
    }
    let criteria = if found == 1 { "1 new criterion".into() } else { format!("{found} new criteria") };
    let mut answer = format!("The champion has {criteria}; {}.", standing(snapshot));
    if let Some(timed) = timed_match(snapshot).filter(|timed| !timed.elo().too_few_games) {
        let Phase { matchup, .. } = timed;
        answer +=
            &format!(" At {} it measures {} against {}.", matchup.limit, timed.elo().phrase(), matchup.players[1].name);
    }
    answer
}
