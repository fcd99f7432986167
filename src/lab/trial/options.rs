//! Trying the options that a run tunes: whether the engine reacts to each, whether it does so without a new
//! process, and whether they leave the scale of its scores free.

use super::game::{opening, within};
use crate::arena::{Matchup, Seat, Stream, mover, stream};
use crate::config::{Parameter, SURVEY_EPOCH, Scope, Setup, Trial};
use crate::eval::{POINT, Score};
use crate::games::{History, Move};
use crate::player::{Fault, Heartbeat, Limit, Mover, Player};
use crate::text::note;
use anyhow::Result;
use rand::seq::IndexedRandom;
use std::time::Duration;

const POSITIONS: u64 = 24;
const MOST_PLIES: usize = 300;
/// Of those positions, so many are also searched at the run's limit, if a pair takes less than these seconds.
const SEARCHED_POSITIONS: usize = 4;
const QUICK_PAIR: f64 = 60.0;
const LONGEST_TIME: Duration = Duration::from_secs(30);
/// Half the options give half the scores, if all that no option weighs, such as a bonus for the move, is less than this share.
const UNWEIGHED_SHARE: f64 = 0.1;

/// An option without a range gets a step that moves a score by this share of the usual one, where it moves it at all.
const STEP_EFFECT: f64 = 0.05;

/// Random games with ever more captures, so that rare terms count somewhere.
fn varied_positions(setup: &Setup) -> Result<Vec<History>> {
    let mut positions = Vec::new();
    for number in 0..POSITIONS {
        let mut rng = stream(setup.settings.seed, SURVEY_EPOCH, number, Stream::Exploration);
        let mut game = opening(setup, number)?;
        let losses_before: u32 = game.position.losses().iter().sum();
        for ply in 0..MOST_PLIES {
            let captures = game.position.losses().iter().sum::<u32>() - losses_before;
            let wants_capture = u64::from(captures) < number / 2;
            if !wants_capture && ply as u64 >= number {
                break;
            }
            let mut children: Vec<History> = Vec::new();
            for next in game.legal_moves() {
                children.push(game.clone());
                children.last_mut().expect("one was just added").play(next);
            }
            children.retain(|child| child.result().is_none() && child.occurrences() == 1);
            let capture =
                children.iter().find(|child| wants_capture && child.position.losses() != game.position.losses());
            let Some(child) = capture.or(children.choose(&mut rng)) else { break };
            game = child.clone();
        }
        positions.push(game);
    }
    positions.reverse();
    Ok(positions)
}

/// All that shows of an engine's options.
#[derive(PartialEq)]
struct Behaviour {
    scores: Vec<Option<Score>>,
    searches: Vec<(Move, Option<Score>, u64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reaction {
    InScores,
    InSearches,
    None,
}

#[derive(Default)]
struct Findings {
    /// For each option that there was time for.
    reactions: Vec<Reaction>,
    /// With other values, a running engine behaves as a new one does.
    is_live: bool,
    /// If the scale is free, the option that most of it comes from.
    scale_setter: Option<usize>,
    /// For options without a range, by index.
    steps: Vec<(usize, f64)>,
}

struct Bench<'a> {
    setup: &'a Setup,
    matchup: Matchup,
    positions: Vec<History>,
    /// None if searches at the run's limit are slow, or never the same twice.
    search_limit: Option<Limit>,
    heartbeat: &'a Heartbeat,
}

impl Bench<'_> {
    fn start(&self) -> &Player {
        &self.setup.players[0]
    }

    fn value(&self, parameter: &Parameter) -> f64 {
        self.start().value(&parameter.name).unwrap_or_default()
    }

    fn stepped(&self, parameters: &[Parameter]) -> Player {
        let mut player = self.start().clone();
        for parameter in parameters {
            player.set_value(&parameter.name, parameter.stepped(self.value(parameter), true));
        }
        player
    }

    fn seated<'a>(&self, seat: &'a mut Seat, player: &'a Player, limit: Limit) -> Result<Box<dyn Mover + 'a>, Fault> {
        let mut mover = mover(&self.matchup, seat, player, limit)?;
        mover.new_game(self.heartbeat)?;
        Ok(mover)
    }

    /// It stops after the first score that is not as `usual` has it.
    fn scores(&self, seat: &mut Seat, player: &Player, usual: &[Option<Score>]) -> Result<Vec<Option<Score>>, Fault> {
        let mut mover = self.seated(seat, player, Limit::to_depth(1))?;
        let mut scores = Vec::new();
        for (index, position) in self.positions.iter().enumerate() {
            scores.push(mover.quick_score(position, self.heartbeat)?);
            if usual.get(index).is_some_and(|usual| *usual != scores[index]) {
                break;
            }
        }
        Ok(scores)
    }

    fn searches(&self, seat: &mut Seat, player: &Player) -> Result<Vec<(Move, Option<Score>, u64)>, Fault> {
        let Some(limit) = self.search_limit else { return Ok(Vec::new()) };
        let mut mover = self.seated(seat, player, limit)?;
        let mut searches = Vec::new();
        for position in self.positions.iter().step_by(self.positions.len() / SEARCHED_POSITIONS) {
            let reply = mover.search(position, self.heartbeat)?;
            searches.push((reply.best, reply.score, reply.nodes));
        }
        Ok(searches)
    }

    fn behaviour(&self, seat: &mut Seat, player: &Player) -> Result<Behaviour, Fault> {
        Ok(Behaviour { scores: self.scores(seat, player, &[])?, searches: self.searches(seat, player)? })
    }

    /// `findings` keeps what was found before a fault, or before the time ran out.
    fn examine(&mut self, findings: &mut Findings) -> Result<(), Fault> {
        let parameters = &self.setup.parameters;
        let mut seat = Seat::default();
        let usual = self.behaviour(&mut seat, self.start())?;
        let changed = self.stepped(parameters);
        self.matchup.live_options = self.setup.tuned_names().map(String::from).collect();
        findings.is_live = self.behaviour(&mut seat, &changed)? == self.behaviour(&mut Seat::default(), &changed)?;
        if !findings.is_live {
            self.matchup.live_options.clear();
        }

        for parameter in parameters {
            let changed = self.stepped(std::slice::from_ref(parameter));
            findings.reactions.push(if self.scores(&mut seat, &changed, &usual.scores)? != usual.scores {
                Reaction::InScores
            } else if self.searches(&mut seat, &changed)? != usual.searches {
                Reaction::InSearches
            } else {
                Reaction::None
            });
        }
        for (index, parameter) in parameters.iter().enumerate() {
            if parameter.is_unbounded() && findings.reactions[index] == Reaction::InScores {
                let terms = self.terms(&mut seat, &usual.scores, parameter)?;
                let usual = mean_size(usual.scores.iter().flatten().map(|&score| score as f64 / POINT as f64));
                findings.steps.push((index, STEP_EFFECT * usual / mean_size(terms.into_iter())));
            }
        }
        if parameters.len() > 1 && self.setup.uses(Scope::Campaigns) && self.is_scale_free(&mut seat, &usual.scores)? {
            findings.scale_setter = self.weightiest(&mut seat, &usual.scores)?;
        }
        Ok(())
    }

    /// Then only the options' ratios matter, and nothing keeps tuning from inflating them all.
    fn is_scale_free(&self, seat: &mut Seat, usual: &[Option<Score>]) -> Result<bool, Fault> {
        let mut halved = self.start().clone();
        for parameter in &self.setup.parameters {
            halved.set_value(&parameter.name, parameter.nearest(self.value(parameter) / 2.0));
        }
        let scores = points_of_both(usual, &self.scores(seat, &halved, &[])?);
        let unweighed: f64 = scores.iter().map(|[whole, half]| (2.0 * half - whole).abs()).sum();
        let all: f64 = scores.iter().map(|[whole, _]| whole.abs()).sum();
        Ok(unweighed < UNWEIGHED_SHARE * all)
    }

    /// What one more unit of the option adds to each score.
    fn terms(&self, seat: &mut Seat, usual: &[Option<Score>], parameter: &Parameter) -> Result<Vec<f64>, Fault> {
        let changed = self.stepped(std::slice::from_ref(parameter));
        let step = parameter.stepped(self.value(parameter), true) - self.value(parameter);
        let scores = points_of_both(usual, &self.scores(seat, &changed, &[])?);
        Ok(scores.iter().map(|[before, after]| (after - before) / step).collect())
    }

    fn weightiest(&self, seat: &mut Seat, usual: &[Option<Score>]) -> Result<Option<usize>, Fault> {
        let mut best = None;
        let mut most = 0.0;
        for (index, parameter) in self.setup.parameters.iter().enumerate() {
            let terms = self.terms(seat, usual, parameter)?;
            let part: f64 = terms.iter().map(|term| (term * self.value(parameter)).abs()).sum();
            if part > most {
                (best, most) = (Some(index), part);
            }
        }
        Ok(best)
    }
}

/// Of those that are not zero. It is not a number if all are.
fn mean_size(numbers: impl Iterator<Item = f64>) -> f64 {
    let sizes: Vec<f64> = numbers.map(f64::abs).filter(|&size| size > 0.0).collect();
    sizes.iter().sum::<f64>() / sizes.len() as f64
}

/// For the positions that have both scores.
fn points_of_both(first: &[Option<Score>], second: &[Option<Score>]) -> Vec<[f64; 2]> {
    let both = first.iter().zip(second).filter_map(|(first, second)| Some([(*first)?, (*second)?]));
    both.map(|scores| scores.map(|score| score as f64 / POINT as f64)).collect()
}

/// It sizes the steps of options without a range. It may leave the teacher out, if nothing can be fitted, and hold one option, if that sets the scale.
pub fn try_options(setup: &mut Setup, trial: &mut Trial) -> Result<()> {
    let positions = varied_positions(setup)?;
    let can_search = !trial.pace.limit.is_timed() && trial.pace.seconds < QUICK_PAIR;
    let search_limit = can_search.then_some(trial.pace.limit);
    let matchup = setup.matchup(setup.players[0].clone(), setup.players[0].clone());
    let mut findings = Findings::default();
    let ended = within(LONGEST_TIME, |heartbeat| {
        Bench { setup, matchup, positions, search_limit, heartbeat }.examine(&mut findings)
    });

    let names: Vec<String> = setup.tuned_names().map(String::from).collect();
    let with = |wanted: Reaction| -> Vec<String> {
        let tried = names.iter().zip(&findings.reactions);
        tried.filter(|(_, reaction)| **reaction == wanted).map(|(name, _)| name.clone()).collect()
    };
    let [scoring, searching, idle] = [Reaction::InScores, Reaction::InSearches, Reaction::None].map(with);
    let untried = names.len() - findings.reactions.len();
    match ended {
        Err(Fault::Cancelled) if untried > 0 => {
            trial
                .doubts
                .push(format!("the engine is too slow for {untried} of its {} options to be tried", names.len()));
        }
        Ok(()) | Err(Fault::Cancelled) => {}
        Err(fault) => trial.doubts.push(format!("the engine failed while its options were tried: {fault}")),
    }
    if !idle.is_empty() {
        let tried = if can_search { "score or search" } else { "score" };
        trial.doubts.push(format!(
            "no {tried} of {POSITIONS} trial positions changed with {}; unless it acts elsewhere, tuning it is in vain",
            idle.join(", ")
        ));
    }
    trial.can_be_fitted = !scoring.is_empty();
    if setup.teacher.is_some() && setup.uses(Scope::Campaigns) && scoring.is_empty() && untried == 0 {
        setup.teacher = None;
        trial.doubts.push("no tuned option changes the engine's scores, so there is no fit to a teacher".into());
    }
    if findings.is_live {
        trial.live_options = [scoring, searching].concat();
    } else if !findings.reactions.is_empty() {
        note!("note: the engine takes new options fully only at its start, so it is restarted whenever they change");
    }
    // Only a fit needs steps of the right size, as SPSA sets its own.
    if setup.teacher.is_some() {
        for &(index, step) in &findings.steps {
            setup.parameters[index].c_end = setup.parameters[index].c_end.max(step);
        }
    }
    if let Some(index) = findings.scale_setter {
        let held = setup.parameters.remove(index).name;
        trial.live_options.retain(|name| *name != held);
        note!("note: only the ratios of the tuned options matter, so {held} is held, and sets their scale");
    }
    Ok(())
}
