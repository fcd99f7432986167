//! How criteria come to a player: from users' files, and from the game's library by name.

use super::{Engine, Player, is_setting};
use crate::criteria::{Criterion, MAX_CRITERIA, library, parse};
use crate::error::{bad, require};
use crate::games::{GameKind, random_positions};
use crate::text::{SETTINGS_LIMIT, note, read_text};
use anyhow::Result;
use std::path::Path;

/// A criterion that never varies on so many positions is flagged.
const SAMPLE: usize = 3000;

/// The criteria of a text. `origin` names it in messages.
pub(super) fn parse_criteria(
    game: GameKind,
    origin: &str,
    text: &str,
    earlier: &[Criterion],
) -> Result<Vec<Criterion>> {
    let catalogue = game.catalogue();
    require!(catalogue.takes_criteria(), "{origin}: the language of criteria is for abalone, not for {game}");
    let taken_by = |name: &str| {
        let owners = [
            (catalogue.term(name).is_some(), "a built-in term"),
            (find(game, &[], name).is_some(), "one of the library's criteria"),
            (earlier.iter().any(|criterion| criterion.is_named(name)), "a criterion in an earlier file"),
            (is_setting(name), "a player's setting"),
        ];
        owners.iter().find(|(has_it, _)| *has_it).map(|(_, owner)| owner.to_string())
    };
    parse(text, taken_by).map_err(|fault| bad!("{origin}, {}", fault.describe(text)))
}

/// Warns of those that seem unable to change a move.
pub fn read_criteria(game: GameKind, paths: &[String]) -> Result<Vec<Criterion>> {
    let mut criteria = Vec::new();
    for path in paths {
        let text = read_text(Path::new(path), SETTINGS_LIMIT)?;
        let added = parse_criteria(game, path, &text, &criteria)?;
        for idle in never_varying(game, &added) {
            note!(
                "warning: {path}: the term of {} is constant over {SAMPLE} varied positions, so its weight may do nothing",
                idle.name
            );
        }
        criteria.extend(added);
    }
    require!(criteria.len() <= MAX_CRITERIA, "{} criteria are too many; the limit is {MAX_CRITERIA}", criteria.len());
    Ok(criteria)
}

fn never_varying(game: GameKind, criteria: &[Criterion]) -> Vec<&Criterion> {
    let counter = game.criteria_counter(criteria);
    let counts: Vec<_> =
        random_positions(*game, SAMPLE, 1).iter().map(|position| counter(position, position.turn())).collect();
    let is_constant = |&(index, criterion): &(usize, &Criterion)| {
        counts.iter().all(|all| criterion.sides.term(all[index]) == criterion.sides.term(counts[0][index]))
    };
    criteria.iter().enumerate().filter(is_constant).map(|(_, criterion)| criterion).collect()
}

/// Those that a name can stand for: the user's `own`, and then the game's library.
pub fn offered(game: GameKind, own: &[Criterion]) -> impl Iterator<Item = &Criterion> + Clone {
    own.iter().chain((game.catalogue().library)())
}

/// Those that `discover` invented for a release. Other runs may use their names, so any other criterion of a name comes first.
pub fn shipped<'a>(game: GameKind) -> impl Iterator<Item = &'a Criterion> + Clone {
    let all: &'a [Criterion] = if game.catalogue().takes_criteria() { &library::DISCOVERED } else { &[] };
    all.iter()
}

pub fn find<'a>(game: GameKind, own: &'a [Criterion], name: &str) -> Option<&'a Criterion> {
    offered(game, own).find(|criterion| criterion.is_named(name))
}

impl Player {
    pub fn criteria(&self) -> impl Iterator<Item = &Criterion> + Clone {
        self.as_built_in().into_iter().flat_map(|own| own.evaluation.weights().definitions())
    }

    /// Gives a built-in player a criterion at a weight of zero, unless it has it.
    pub fn add_criterion(&mut self, criterion: &Criterion) -> Result<(), String> {
        let Engine::BuiltIn(own) = &mut self.engine else { return Ok(()) };
        let criteria = &mut own.evaluation.weights_mut().criteria;
        match criteria.iter().find(|(known, _)| known.is_named(&criterion.name)) {
            Some((known, _)) if known == criterion => {}
            Some(_) => {
                return Err(format!(
                    "{} carries a criterion named {}, and another text of that name is given too; rename one",
                    self.name, criterion.name
                ));
            }
            None if criteria.len() == MAX_CRITERIA => {
                return Err(format!("a player has at most {MAX_CRITERIA} criteria"));
            }
            None => criteria.push((criterion.clone(), 0.0)),
        }
        Ok(())
    }

    /// It plays the same moves, and lacks the criteria whose weight is zero.
    pub fn trimmed(&self) -> Player {
        let mut trimmed = self.clone();
        if let Engine::BuiltIn(own) = &mut trimmed.engine {
            *own.evaluation.weights_mut() = own.evaluation.weights().in_use();
        }
        trimmed
    }
}
