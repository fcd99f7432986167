//! What a search for criteria is given, and what is made of its result.

use super::{Discovery, Stage};
use crate::arena::{Stream, stream};
use crate::config::Setup;
use crate::criteria::Criterion;
use crate::discover::{Fitted, Idea, Motif, Search};
use crate::event::EventKind;
use crate::kinds::AnyProgram;
use crate::plan::{AnyProposer, Context, Meter, Phase, Plan, Role};
use crate::player::criteria::offered;
use crate::player::{Engine, Player};

/// Once a champion has proven criteria, it has this part in the weights that a fit gives, or they would lack all that its tuning found.
const CHAMPION_SHARE: f32 = 0.5;
/// By then the short criteria have been found, so length is charged this share of its price.
const LATER_LENGTH_DISCOUNT: f64 = 0.6;
/// The lengths of criteria that the search did not make. Users know their own.
const OWN_LENGTH: f64 = 1.0;
const OTHER_LENGTH: f64 = 4.0;
/// A search tries one swap for so many pairs that its round could play.
const PAIRS_A_SWAP: f64 = 40_000.0;
const MOST_SWAPS: usize = 256;

impl Discovery {
    /// `sample` has the champion's games with the teacher.
    fn search(&self, setup: &Setup, meter: &Meter, sample: &Phase) -> Search {
        let settings = &setup.settings;
        let [student, teacher] = sample.matchup.players.each_ref().map(|player| match player.as_built_in() {
            Some(own) => own.evaluation.clone(),
            None => settings.game.catalogue().default_evaluation(),
        });
        let idea = |criterion: &Criterion| {
            let motif = self.motifs.iter().find(|(name, _)| *name == criterion.name);
            let motif = motif.map(|(_, motif)| motif.clone().canonical()).filter(Motif::is_readable);
            let length = if setup.criteria.contains(criterion) { OWN_LENGTH } else { OTHER_LENGTH };
            Idea { criterion: criterion.clone(), length: motif.as_ref().map_or(length, Motif::length), motif }
        };
        // A term for one side alone makes the sides disagree, which draws games. Only the user may want that.
        let is_two_sided = |criterion: &&Criterion| !criterion.sides.signs().contains(&0);
        let library = offered(settings.game, &[]).filter(is_two_sided);
        let given = setup.players[0].criteria().chain(&setup.criteria).chain(library);
        let is_refuted = |name: &String| self.refuted.contains(name);
        let refuted = self.motifs.iter().filter(|(name, _)| is_refuted(name));
        let is_later = !self.exhibits.is_empty();
        Search {
            held: student.weights().definitions().map(idea).collect(),
            offered: given.filter(|criterion| !is_refuted(&criterion.name)).map(idea).collect(),
            refuted: refuted.map(|(_, motif)| motif.clone()).collect(),
            earlier: self.motifs.clone(),
            student_share: if is_later { CHAMPION_SHARE } else { 0.0 },
            student,
            teacher,
            most_criteria: settings.discover.max_criteria,
            time_price: settings.discover.time_price,
            length_price: settings.discover.length_price * if is_later { LATER_LENGTH_DISCOUNT } else { 1.0 },
            swaps: ((self.span() / meter.cost(1) / PAIRS_A_SWAP) as usize).min(MOST_SWAPS),
            rng: stream(settings.seed, sample.epoch, u64::MAX, Stream::Discovery),
        }
    }

    fn take(&mut self, context: &mut Context, champion: &Player, fitted: Option<Fitted>) {
        self.stage = Stage::Tuning;
        let round = self.rounds_begun;
        let Some(fitted) = fitted else {
            let text = format!("round {round} had too few games to seek criteria in; it needs a larger budget");
            return context.note(EventKind::Warning, text);
        };
        context.note(EventKind::Discovery, format!("round {round}: {}", changes(champion, &fitted)));
        for Idea { criterion, motif, .. } in fitted.ideas {
            let is_new = !self.motifs.iter().any(|(name, _)| *name == criterion.name);
            if is_new && let Some(motif) = motif {
                self.motifs.push((criterion.name.clone(), motif));
            }
        }
        let mut player = champion.clone();
        if let Engine::BuiltIn(own) = &mut player.engine {
            own.evaluation = fitted.evaluation;
        }
        self.fitted = Some(player);
    }
}

fn changes(champion: &Player, fitted: &Fitted) -> String {
    let old: Vec<&Criterion> = champion.criteria().collect();
    let new: Vec<&Criterion> = fitted.evaluation.weights().definitions().collect();
    let only_in = |one: &[&Criterion], other: &[&Criterion]| {
        let names: Vec<&str> = one.iter().filter(|each| !other.contains(each)).map(|each| each.name.as_str()).collect();
        if names.is_empty() { "nothing".into() } else { names.join(", ") }
    };
    format!(
        "the fit adds {} and drops {}; it explains {:.1}% of the variance, and the built-in terms alone {:.1}%",
        only_in(&new, &old),
        only_in(&old, &new),
        100.0 * fitted.explained,
        100.0 * fitted.explained_without
    )
}

impl Plan {
    pub fn discovery(&self) -> Option<&Discovery> {
        match &self.campaign()?.proposer {
            AnyProposer::Discover(discovery) => Some(discovery),
            _ => None,
        }
    }

    /// The search that is due, now that a sample's games are in, and that sample's epoch. Until
    /// `take_fitted` has its result, the plan takes nothing else.
    pub fn search_due(&self, setup: &Setup) -> Option<(u64, Search)> {
        let sample = self.waiting(Role::Sample)?;
        Some((sample.epoch, self.discovery()?.search(setup, &self.meter, sample)))
    }

    /// None if the positions were too few.
    pub fn take_fitted(&mut self, setup: &Setup, fitted: Option<Fitted>) {
        if let AnyProgram::Discover(campaign) = &mut self.program
            && let AnyProposer::Discover(discovery) = &mut campaign.proposer
        {
            let mut context = Context { setup, meter: &self.meter, lag: self.lag, outbox: &mut self.outbox };
            discovery.take(&mut context, &campaign.champion, fitted);
        }
        self.end_phase(setup);
    }
}
