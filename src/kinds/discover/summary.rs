//! What a discovery found.

use super::handover::{asked, teacher_sentence};
use super::plan::Exhibit;
use crate::criteria::Criterion;
use crate::discover::{ChangedMove, Reason};
use crate::event::EventKind;
use crate::plan::{Phase, Question};
use crate::player::Player;
use crate::player::criteria::find;
use crate::report::DerivedFile;
use crate::report::card::{Card, drawn, verdict};
use crate::report::measurements::standing;
use crate::report::tables::{ELO_COLUMNS, criteria_file, csv, elo_cells, named};
use crate::stats::{Elo, Verdict};
use crate::store::{Snapshot, Status};
use crate::text::{inert_cell, row, short_number, variant_name};
use serde::Serialize;
use serde_json::{Value, json};

pub const CRITERIA_FILE: &str = "discovered.criteria";
pub const TABLE_FILE: &str = "discovered.csv";
pub const HEADINGS: [&str; 6] = ["criterion", "weight", "is", "Elo it adds", "pairs", "counts"];

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Invented,
    Library,
    /// From `--criteria`.
    Given,
}

#[derive(Serialize)]
pub struct Discovered<'a> {
    pub name: &'a str,
    pub sentence: &'a str,
    source: &'a str,
    pub origin: Origin,
    pub weight: f64,
    /// What each one is worth to the side that has it.
    pub marbles: f64,
    /// Of the matches against its twin without this criterion.
    pub pairs: u64,
    #[serde(flatten)]
    pub elo: Elo,
    reasons: Vec<Said<'a>>,
    /// In text, with the cells that make the count in brackets.
    picture: Option<String>,
    example: Option<&'a ChangedMove>,
    #[serde(skip)]
    card: Card<'a>,
}

#[derive(Serialize)]
pub struct Said<'a> {
    sentence: String,
    #[serde(flatten)]
    reason: &'a Reason,
}

impl Said<'_> {
    pub fn of(reason: &Reason) -> Said<'_> {
        Said { sentence: reason.sentence(), reason }
    }
}

pub fn timed_match(snapshot: &Snapshot) -> Option<&Phase> {
    asked(snapshot, Question::TimeChampion)
}

impl<'a> Discovered<'a> {
    fn of(snapshot: &'a Snapshot, Exhibit { name, worth, lesson }: &'a Exhibit) -> Option<Discovered<'a>> {
        let setup = &snapshot.header.setup;
        let champion = snapshot.plan.champion()?;
        let criterion: &Criterion = champion.criteria().find(|criterion| criterion.is_named(name))?;
        let origin = match find(setup.settings.game, &setup.criteria, name) {
            None => Origin::Invented,
            Some(known) if setup.criteria.contains(known) => Origin::Given,
            Some(_) => Origin::Library,
        };
        let played_later = || Some(asked(snapshot, Question::Control(name.clone()))?.tally.penta);
        let penta = worth.or_else(played_later).unwrap_or_default();
        let card = Card { criterion, weight: champion.value(name)?, lesson };
        Some(Discovered {
            name,
            sentence: &criterion.sentence,
            source: &criterion.source,
            origin,
            weight: card.weight,
            marbles: card.marbles(),
            pairs: penta.pairs(),
            elo: Elo::of(&penta),
            reasons: lesson.reasons.iter().map(Said::of).collect(),
            picture: card.board().map(drawn),
            example: lesson.changed_move.as_ref(),
            card,
        })
    }

    fn worth(&self) -> String {
        if self.pairs == 0 { "not measured".into() } else { self.elo.to_string() }
    }

    pub fn cells(&self) -> Vec<String> {
        let verdict = verdict(self.marbles);
        row![self.name, short_number(self.weight), verdict, self.worth(), self.pairs, self.sentence]
    }
}

/// The champion's criteria that the start lacks, in order of worth. Those that have not been measured come last.
pub fn discovered(snapshot: &Snapshot) -> Vec<Discovered<'_>> {
    let exhibits = snapshot.plan.discovery().into_iter().flat_map(|discovery| &discovery.exhibits);
    let mut all: Vec<Discovered> = exhibits.filter_map(|exhibit| Discovered::of(snapshot, exhibit)).collect();
    let worth = |found: &Discovered| if found.elo.too_few_games { f64::MIN } else { found.elo.elo };
    all.sort_by(|one, other| worth(other).total_cmp(&worth(one)));
    all
}

/// What the page shows of each criterion.
pub fn cards(snapshot: &Snapshot) -> Vec<Value> {
    let card = |found: Discovered| {
        let mut card = found.card.for_page();
        card["elo"] = json!(found.worth());
        card["pairs"] = json!(found.pairs);
        card
    };
    discovered(snapshot).into_iter().map(card).collect()
}

pub fn files(snapshot: &Snapshot) -> Vec<DerivedFile> {
    let game = snapshot.header.setup.settings.game;
    let criteria = snapshot.plan.champion().into_iter().flat_map(Player::criteria);
    let own = criteria.filter(|criterion| find(game, &[], &criterion.name).is_none());
    let mut rows = Vec::new();
    for found in discovered(snapshot) {
        let facts = row![inert_cell(found.name), variant_name(&found.origin), found.weight, found.pairs];
        rows.push(
            [facts, elo_cells(found.elo), row![inert_cell(found.sentence), format!("{:.4}", found.marbles)]].concat(),
        );
    }
    let columns = named(&format!("name,origin,weight,pairs,{ELO_COLUMNS},sentence,marbles"));
    vec![DerivedFile::new(CRITERIA_FILE, Ok(criteria_file(own))), DerivedFile::new(TABLE_FILE, csv(columns, rows))]
}

/// Why the champion has no new criterion.
fn why_nothing(snapshot: &Snapshot) -> &'static str {
    let has_searched = snapshot.event_counts.contains_key(&EventKind::Discovery);
    let start = &snapshot.header.setup.players[0];
    let has_new =
        |phase: &Phase| phase.matchup.players[0].criteria().any(|own| !start.criteria().any(|old| old == own));
    let was_rejected = |phase: &Phase| has_new(phase) && phase.verdict() == Some(Verdict::Rejected);
    let has_refuted = snapshot.plan.discovery().is_some_and(|discovery| !discovery.refuted.is_empty());
    let has_fit = snapshot.plan.discovery().is_some_and(|discovery| discovery.fitted.is_some());
    if snapshot.state.status != Status::Finished {
        "No criterion has been adopted yet"
    } else if !has_searched {
        "The budget was too small to seek criteria"
    } else if has_refuted || snapshot.phases.iter().any(was_rejected) {
        "Nothing was discovered: the criteria that were tried failed their test"
    } else if has_fit || snapshot.phases.iter().any(has_new) {
        "The budget was too small to prove the criteria that were tried"
    } else {
        "Nothing was discovered: no new criterion imitates the teacher well enough for its time"
    }
}

pub fn answer(snapshot: &Snapshot) -> String {
    [champion_sentence(snapshot)].into_iter().chain(teacher_sentence(snapshot)).collect::<Vec<_>>().join(" ")
}

fn champion_sentence(snapshot: &Snapshot) -> String {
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
