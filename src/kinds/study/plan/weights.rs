//! The players of a study, worked out from the survey.
//!
//! Much of a new criterion is usually a mixture of the base's terms. The base is tuned, so more of
//! that mixture gains nothing, and only the rest, the criterion's *residual*, can help. Giving the
//! criterion a weight while taking its mixture out of the other weights tests just that.

use crate::arena::{Overlap, Survey};
use crate::config::Setup;
use crate::player::Player;
use nalgebra::{DMatrix, DVector};

/// Keeps criteria that are nearly alike from getting huge weights of opposite signs.
const RIDGE: f64 = 0.3;
/// The material is fixed, so its part of a mixture rescales the other weights, by at most this factor.
const MOST_RESCALING: f64 = 4.0;

/// How the criterion repeats the base's terms and the material. Mirrored terms are left out, as
/// they must keep equal weights. None if it never varied in the survey.
pub fn overlap_with_base(setup: &Setup, name: &str) -> Option<Overlap> {
    overlap_with(setup, name, &[])
}

/// The same, for the base with some of the studied criteria added.
pub fn overlap_with(setup: &Setup, name: &str, added: &[&str]) -> Option<Overlap> {
    overlap_in(&joined_survey(setup), setup, name, added)
}

fn overlap_in(survey: &Survey, setup: &Setup, name: &str, added: &[&str]) -> Option<Overlap> {
    let is_mirrored = |name: &str| setup.settings.game.catalogue().mirror(name).is_some();
    let base =
        setup.tuned_names().filter(|name| (added.contains(name) || !setup.is_studied(name)) && !is_mirrored(name));
    let others = base.filter_map(|name| survey.index(name)).chain([survey.material()]);
    survey.overlap(survey.index(setup.with_mirror(name)[0])?, others)
}

/// In it, the first of two subjects that mirror each other stands for both.
fn joined_survey(setup: &Setup) -> Survey {
    let mut survey = setup.survey.clone();
    for name in setup.leading_subjects() {
        if let [first, second] = setup.with_mirror(name)[..]
            && let Some((first, second)) = survey.index(first).zip(survey.index(second))
        {
            survey.join(first, second);
        }
    }
    survey
}

fn weight(player: &Player, name: &str) -> f64 {
    player.value(name).unwrap_or_default()
}

/// The player, able to give the criterion a weight.
pub fn holding(setup: &Setup, player: &Player, name: &str) -> Player {
    let mut holder = player.clone();
    if holder.value(name).is_none() {
        // The name and the number of criteria were checked when the run was prepared.
        let _ = holder.change(setup.settings.game, &setup.criteria, name, "0");
    }
    holder
}

/// One criterion's residual, as a line through the weights.
pub struct Residual<'a> {
    setup: &'a Setup,
    name: &'a str,
    /// The `joined_survey`.
    survey: Survey,
    overlap: Overlap,
}

impl<'a> Residual<'a> {
    pub fn of(setup: &'a Setup, name: &'a str) -> Option<Residual<'a>> {
        let survey = joined_survey(setup);
        let overlap = overlap_in(&survey, setup, name, &[])?;
        Some(Residual { setup, name, survey, overlap })
    }

    pub fn is_nothing(&self) -> bool {
        self.overlap.is_exact()
    }

    fn factor(&self, term: Option<usize>) -> f64 {
        self.overlap.factors.iter().find(|(known, _)| Some(*known) == term).map_or(0.0, |(_, factor)| *factor)
    }

    fn material_factor(&self) -> f64 {
        self.factor(Some(self.survey.material()))
    }

    fn covariance(&self, other: &Residual) -> f64 {
        let terms = self.survey.index(self.name).zip(self.survey.index(other.name));
        terms.map_or(0.0, |(own, other)| self.survey.residual_covariance(own, &self.overlap, other))
    }

    /// How much it varies between sibling moves.
    pub fn deviation(&self) -> f64 {
        self.covariance(self).sqrt()
    }

    /// How a weight of `player` changes for each unit of the criterion's.
    pub fn slope(&self, player: &Player, name: &str) -> f64 {
        if self.setup.with_mirror(self.name).contains(&name) {
            return 1.0;
        }
        self.material_factor() * weight(player, name) - self.factor(self.survey.index(name))
    }

    /// The player without the criterion, and as like it as the other terms can make it.
    fn taken_from(&self, player: &Player) -> Player {
        let taken = weight(player, self.name);
        let material = (1.0 + taken * self.material_factor()).clamp(1.0 / MOST_RESCALING, MOST_RESCALING);
        let mut twin = player.clone();
        for (name, value) in player.values([]) {
            twin.set_value(&name, (value + taken * self.factor(self.survey.index(&name))) / material);
        }
        twin
    }
}

/// What the player would be without the criterion.
pub fn twin(setup: &Setup, player: &Player, name: &str) -> Player {
    let mut twin = Residual::of(setup, name).map_or_else(|| player.clone(), |residual| residual.taken_from(player));
    for name in setup.with_mirror(name) {
        twin.set_value(name, 0.0);
    }
    twin.trimmed()
}

/// The base with several criteria, each of which had the given weight alone. What they have in
/// common is counted once.
pub fn combined(setup: &Setup, base: &Player, members: &[(&str, f64)]) -> Player {
    let mut player = members.iter().fold(base.clone(), |player, (name, _)| holding(setup, &player, name));
    let mut varying = Vec::new();
    for &(name, alone) in members {
        match Residual::of(setup, name) {
            Some(residual) => varying.push((residual, alone)),
            None => player.set_value(name, alone),
        }
    }
    let size = varying.len();
    let shared = |row: usize, column: usize| {
        varying[row].0.covariance(&varying[column].0) / if row == column { 1.0 } else { 1.0 + RIDGE }
    };
    let pulls = DVector::from_fn(size, |row, _| varying[row].1 * shared(row, row));
    let together = DMatrix::from_fn(size, size, shared).cholesky().map(|matrix| matrix.solve(&pulls));
    for (index, (residual, alone)) in varying.iter().enumerate() {
        let amount = together.as_ref().map_or(*alone, |together| together[index]);
        for (name, value) in player.values([]) {
            player.set_value(&name, value + amount * residual.slope(base, &name));
        }
    }
    player
}
