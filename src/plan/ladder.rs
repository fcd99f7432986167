//! The mutant ladder of Abalassembly's lab: mutants with one weight changed are screened on
//! shared openings, and the best goes on to a check on fresh ones.

use super::gate::{CLOSING_SHARE, Gate};
use super::program::Proposer;
use super::{Context, Output, PathPoint, Phase, Role};
use crate::config::{Parameter, Setup};
use crate::eval::Mutation;
use crate::player::Player;
use crate::text::short_number;
use serde::{Deserialize, Serialize};

/// After a win, the same weight goes up two steps, up one and down one. A step is half its value.
const FOLLOW_UPS: [f64; 3] = [2.0, 1.5, 0.5];
const CRITERION_FACTORS: [f64; 2] = [1.5, 0.6];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mutant {
    pub parameter: usize,
    pub player: Player,
    pub score: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ladder {
    pub generations: u64,
    /// How far the list of changes has been used.
    pub turn: usize,
    pub mutants: Vec<Mutant>,
    pub opening_epoch: Option<u64>,
    /// The parameter whose mutant is being checked, and the one whose mutant has just won.
    pub contender: Option<usize>,
    pub winner: Option<usize>,
}

impl Proposer for Ladder {
    fn new(_setup: &Setup) -> Ladder {
        Ladder::default()
    }

    /// The next screening match. A generation starts only if there is room for its check.
    fn next(&mut self, context: &mut Context, gate: &Gate) -> Option<Phase> {
        let Context { setup, meter, .. } = *context;
        let champion = gate.champion;
        let reserve = meter.cost(gate.closing_pairs).min(CLOSING_SHARE);
        let has_room = gate.is_open && meter.share() + reserve < gate.work_end;
        let most = meter.budget.generations;
        if self.mutants.is_empty() && has_room && (most == 0 || self.generations < most) {
            self.mark(context, champion, 2 * self.generations);
            self.breed(setup, champion);
            self.generations += 1;
            self.opening_epoch = None;
        }
        let mutant = self.mutants.iter().find(|mutant| mutant.score.is_none())?;
        let mut matchup = setup.matchup(mutant.player.clone(), champion.clone());
        let ladder = &setup.settings.ladder;
        matchup.ending = matchup.ending.for_screening(ladder.screen_plies, ladder.screen_margin);
        let allowance = super::meter::Allowance::UNLIMITED.at_most(ladder.screen_pairs);
        Some(Phase { allowance, opening_epoch: self.opening_epoch, ..Phase::new(Role::Screen, matchup) })
    }

    /// Once all are screened, the best mutant, if it held its own.
    fn conclude(&mut self, _context: &mut Context, _champion: &Player, closed: &Phase) -> Option<Player> {
        self.opening_epoch = closed.opening_epoch;
        self.mutants.iter_mut().find(|mutant| mutant.score.is_none())?.score = Some(closed.tally.penta.score());
        let scores: Vec<f64> = self.mutants.iter().map(|mutant| mutant.score).collect::<Option<_>>()?;
        let top = scores.into_iter().fold(0.5, f64::max);
        let best = std::mem::take(&mut self.mutants).into_iter().find(|mutant| mutant.score == Some(top))?;
        self.contender = Some(best.parameter);
        Some(best.player)
    }

    fn checked(&mut self, context: &mut Context, adopted: Option<&Player>) {
        if let Some((parameter, champion)) = self.contender.take().zip(adopted) {
            self.winner = Some(parameter);
            self.mark(context, champion, 2 * self.generations - 1);
        }
    }
}

impl Ladder {
    fn mark(&self, context: &mut Context, champion: &Player, step: u64) {
        let point = |parameter: &Parameter| {
            let value = champion.value(&parameter.name).unwrap_or_default();
            (value as f32, parameter.range.0.min(value) as f32, parameter.range.1.max(value) as f32)
        };
        let values = context.setup.parameters.iter().map(point).collect();
        context.outbox.push(Output::Path(PathPoint { step, pairs: context.meter.pairs, values }));
    }

    fn breed(&mut self, setup: &Setup, champion: &Player) {
        let value_of = |index: usize| champion.value(&setup.parameters[index].name).unwrap_or_default();
        let mut follow_ups =
            self.winner.take().into_iter().flat_map(|index| FOLLOW_UPS.map(|factor| (index, value_of(index) * factor)));
        // A change may leave a weight as it is, so some turns yield no mutant.
        for _ in 0..100 * setup.settings.ladder.mutants + 4 * setup.parameters.len() {
            let change = follow_ups.next().or_else(|| {
                self.turn += 1;
                change_at(setup, self.turn - 1, &value_of)
            });
            let Some((index, value)) = change else { continue };
            let parameter = &setup.parameters[index];
            let value =
                if parameter.integer { value.round() } else { value }.clamp(parameter.limits.0, parameter.limits.1);
            let mut player = champion.named(format!("{}={}", parameter.name, short_number(value)));
            player.set_value(&parameter.name, value);
            if player.engine != champion.engine && self.mutants.iter().all(|other| other.player.engine != player.engine)
            {
                self.mutants.push(Mutant { parameter: index, player, score: None });
            }
            if self.mutants.len() == setup.settings.ladder.mutants {
                break;
            }
        }
    }
}

/// Even turns go through the parameters that the game's list of changes leaves out, which in
/// Abalone are the KAAH criteria. Odd turns go through that list.
fn change_at(setup: &Setup, turn: usize, value_of: &dyn Fn(usize) -> f64) -> Option<(usize, f64)> {
    let catalogue = setup.settings.game.catalogue();
    let round = turn / 2;
    if turn % 2 == 1 {
        let (name, mutation) = catalogue.mutations.get(round.checked_rem(catalogue.mutations.len())?)?;
        let index = setup.tuned_names().position(|tuned| tuned == *name)?;
        return Some(match mutation {
            Mutation::Add(amount) => (index, value_of(index) + amount),
            Mutation::Scale(factor) => (index, value_of(index) * factor),
        });
    }
    let is_unlisted =
        |&index: &usize| catalogue.mutations.iter().all(|listed| listed.0 != setup.parameters[index].name);
    let others: Vec<usize> = (0..setup.parameters.len()).filter(is_unlisted).collect();
    let index = others[round.checked_rem(others.len())?];
    let parameter = &setup.parameters[index];
    let switched_on = catalogue.term(&parameter.name).and_then(|term| term.criterion);
    let criterion = setup.players[0].criteria().find(|criterion| criterion.name == parameter.name);
    let guess = criterion.and_then(|criterion| criterion.guess).filter(|&guess| guess != 0.0);
    let switched_on = switched_on.or(guess).unwrap_or(parameter.c_end);
    let factor = CRITERION_FACTORS[round / others.len() % 2];
    Some((index, if value_of(index) == 0.0 { switched_on } else { value_of(index) * factor }))
}
