//! From settings to a setup: what every kind of run checks, and what the user should know before it begins.

use super::{books, trial};
use crate::book::load_openings;
use crate::classic;
use crate::config::{SURVEY_EPOCH, Scope, Settings, Setup};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::kinds::RunKind;
use crate::player::Player;
use crate::player::criteria::read_criteria;
use anyhow::Result;
use std::collections::BTreeSet;

/// What a run of unknown length is taken to need, and the most random openings that are counted.
const USUAL_PAIRS: u64 = 1000;

/// `players` are those that the command names.
pub fn prepare(kind: RunKind, settings: Settings, players: &[String]) -> Result<Setup> {
    let openings = load_openings(settings.game, &settings.opening)?.into();
    let criteria = read_criteria(settings.game, &settings.criteria)?;
    let mut setup = Setup { openings, criteria, ..Setup::new(kind, settings) };
    if setup.uses(Scope::Games) {
        check_rules(&setup)?;
    }
    let budget = setup.settings.budget;
    let has_steps = (budget.iterations > 0 && setup.heeds("budget.iterations"))
        || (budget.generations > 0 && setup.heeds("budget.generations"));
    let has_end = budget.most_jobs() > 0 || !budget.time.0.is_zero() || has_steps;
    require!(has_end || !kind.needs_budget(), "this run would never end; give it --max-pairs or --for");
    kind.prepare(&mut setup, players)?;
    if setup.uses(Scope::Comparing) {
        books::start_within_books(&mut setup)?;
    }
    trial::try_engines(&mut setup)?;
    Ok(setup)
}

fn check_rules(setup: &Setup) -> Result<()> {
    let Settings { game, tune, opening, .. } = &setup.settings;
    for layout in opening.layouts.iter().chain(&tune.transfer_layouts) {
        game.starts_of(layout).map(drop).map_err(|cause| bad!("{cause}"))?;
    }
    require!(
        setup.dealer(SURVEY_EPOCH)?.deal(0).is_some(),
        "no opening of {} plies is playable and within opening.balance = {}; raise that, or set it to 0",
        opening.plies,
        opening.balance
    );
    require!(
        !setup.tunes() || setup.openings.len() != 1,
        "{} has one distinct opening; tuning needs more, as some are kept for measuring",
        opening.file
    );
    require!(setup.settings.ending.is_real_game() || !setup.uses(Scope::Training), "{}", classic::REFUSED_IN_TRAINING);
    Ok(())
}

/// What the user should know before any game is played.
pub fn cautions(setup: &Setup) -> Result<Vec<String>> {
    let Settings { budget, test, measure, .. } = &setup.settings;
    let mut cautions = criteria_cautions(setup);
    if !setup.uses(Scope::Games) {
        return Ok(cautions);
    }
    let (user, matches) = setup.kind.matches(setup);
    let given = [budget.max_pairs.div_ceil(matches), if setup.uses(Scope::Tests) { test.max_pairs } else { 0 }];
    let wanted = given.into_iter().filter(|&pairs| pairs > 0).min().unwrap_or(USUAL_PAIRS);
    let mut needs = vec![(user, setup.dealer(SURVEY_EPOCH)?, wanted)];
    if setup.uses(Scope::Campaigns) {
        needs.push(("each measurement", setup.unseen_dealer(None, SURVEY_EPOCH)?, measure.pairs));
    }
    for (user, dealer, pairs) in needs {
        let counted =
            if setup.openings.is_empty() || setup.settings.opening.extend > 0 { pairs.min(USUAL_PAIRS) } else { pairs };
        let found = dealer.count(counted);
        if found < counted {
            cautions.push(format!(
                "{user} may need {pairs} pairs, but has only {found} distinct openings, and will end when they give no new games; {}",
                setup.more_openings_advice()
            ));
        }
    }
    Ok(cautions)
}

fn criteria_cautions(setup: &Setup) -> Vec<String> {
    let used: Vec<&Criterion> = setup.players.iter().flat_map(Player::criteria).collect();
    let mut cautions = Vec::new();
    let are_on_trial = !setup.studied.is_empty() || setup.uses(Scope::Training);
    if !setup.criteria.is_empty() && !are_on_trial && !setup.criteria.iter().any(|own| used.contains(&own)) {
        let example = &setup.criteria[0].name;
        cautions.push(format!("no player uses the criteria given; give one a weight, as in origin,{example}=10"));
    }
    let all = || used.iter().copied().chain(&setup.criteria);
    let has_namesake = |one: &&Criterion| all().any(|other| other.is_named(&one.name) && other != *one);
    let ambiguous: BTreeSet<&String> = all().filter(has_namesake).map(|criterion| &criterion.name).collect();
    let caution =
        |name| format!("two different criteria are named {name}; each player keeps the one that it came with");
    cautions.extend(ambiguous.into_iter().map(caution));
    cautions
}
