//! What a study of criteria needs before its first game: its subjects, and a base without them.

use crate::config::{Settings, Setup, Studied};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::eval::Evaluation;
use crate::games::{GameKind, random_positions};
use crate::lab::profile::speed_cost;
use crate::player::Player;
use crate::player::criteria::{find, offered, shipped};
use crate::player::uci::Profile;
use crate::text::unknown;
use anyhow::Result;

const COMPARED_POSITIONS: usize = 3000;
const LEAST_COUNTING: usize = 5;

/// The names that the settings ask about, as their owners spell them.
fn subjects(setup: &Setup, start: &Player) -> Result<Vec<String>> {
    let Settings { game, study, .. } = &setup.settings;
    let catalogue = game.catalogue();
    require!(catalogue.takes_criteria() || !study.library, "{game} has no KAAH criteria");
    let library = if study.library { (catalogue.library)() } else { &[] };
    let own = if study.library || study.names.is_empty() { &setup.criteria[..] } else { &[] };
    let criteria = start.criteria().chain(offered(*game, &setup.criteria)).chain(shipped(*game));
    let criteria = criteria.map(|criterion| criterion.name.as_str());
    let known = catalogue.term_names().map(|name| name as &str).chain(criteria);
    let mut subjects: Vec<String> = Vec::new();
    for name in study.names.iter().chain(library.iter().chain(own).map(|criterion| &criterion.name)) {
        let spelt = known.clone().find(|known| known.eq_ignore_ascii_case(name));
        let spelt = spelt.ok_or_else(|| bad!("{}", unknown("criterion", name, known.clone())))?;
        if !subjects.iter().any(|earlier| earlier == spelt) {
            subjects.push(spelt.into());
        }
    }
    require!(
        !subjects.is_empty(),
        "nothing to study: name a criterion, or give --criteria FILE; `pentalab criteria` lists them"
    );
    Ok(subjects)
}

/// Notes the subjects in the setup, and returns the start with none of them.
pub fn take_subjects(setup: &mut Setup, mut start: Player) -> Result<Player> {
    require!(setup.settings.needs_survey(), "a study tunes by the adaptive schedule; leave out spsa.schedule");
    let game = setup.settings.game;
    let subjects = subjects(setup, &start)?;
    let mut removed = Vec::new();
    for name in &subjects {
        if start.value(name).is_some_and(|weight| weight != 0.0) {
            start.set_value(name, 0.0);
            removed.push(name.as_str());
        }
        let carried = start.criteria().chain(shipped(game)).find(|criterion| criterion.is_named(name)).cloned();
        match find(game, &setup.criteria, name).cloned() {
            // Only to refuse a different criterion of that name.
            Some(given) => start.clone().add_criterion(&given).map_err(|cause| bad!("{cause}"))?,
            None => setup.criteria.extend(carried),
        }
    }
    start.name += &match removed[..] {
        [] => String::new(),
        [only] => format!(",{only}=0"),
        _ => " without the studied criteria".into(),
    };
    let base = start.trimmed();
    let originals = originals(setup, &base, &subjects)?;
    for (name, copy_of) in subjects.iter().zip(originals) {
        let cost = speed_cost(game, &setup.criteria, &base, name)?;
        setup.studied.push(Studied {
            name: name.clone(),
            mirror: None,
            speed_cost: Some(cost.share),
            speed_cost_margin: Some(cost.margin),
            copy_of,
        });
    }
    pair_mirrors(setup);
    Ok(base)
}

/// The same for an external engine, whose subjects are options. Also returns the settings that name what is fitted:
/// the subjects, and its other options that have the names of the game's terms.
pub fn take_options(setup: &mut Setup, mut start: Player, profile: &Profile) -> Result<(Player, Settings)> {
    let Settings { game, study, .. } = &setup.settings;
    require!(
        !study.library && setup.criteria.is_empty(),
        "{} is an external engine, so only its own options can be studied; name those",
        start.name
    );
    require!(!study.names.is_empty(), "nothing to study: name an option of {}", start.name);
    for name in &study.names {
        let name = profile.option(name).map_err(|cause| bad!("{} cannot be asked: {cause}", start.name))?.name;
        start.set_value(&name, 0.0);
        if !setup.studied.iter().any(|earlier| earlier.name == name) {
            setup.studied.push(Studied { name, ..Studied::default() });
        }
    }
    start.name += " without the studied criteria";
    let terms = game.catalogue().term_names().filter_map(|term| Some(profile.listed(term)?.name.clone()));
    let mut settings = setup.settings.clone();
    settings.tune.only = terms.filter(|name| !setup.is_studied(name)).collect();
    settings.tune.only.extend(setup.studied.iter().map(|studied| studied.name.clone()));
    pair_mirrors(setup);
    Ok((start, settings))
}

fn pair_mirrors(setup: &mut Setup) {
    // The original lab's ending ties no weights together.
    if !setup.settings.ending.is_real_game() {
        return;
    }
    let names: Vec<String> = setup.studied.iter().map(|studied| studied.name.clone()).collect();
    for studied in &mut setup.studied {
        if let Some(mirror) = setup.settings.game.catalogue().mirror(&studied.name) {
            studied.mirror = names.iter().find(|name| name.eq_ignore_ascii_case(mirror)).cloned();
        }
    }
}

/// For each subject, what it is a copy of: an earlier subject, or else one of the library that is not studied.
fn originals(setup: &Setup, base: &Player, subjects: &[String]) -> Result<Vec<Option<String>>> {
    let game = setup.settings.game;
    let library = offered(game, &[]).map(|criterion| &criterion.name).filter(|name| !subjects.contains(name));
    let names: Vec<&String> = subjects.iter().chain(library).collect();
    let columns = term_columns(game, &setup.criteria, base.evaluation()?, &names);
    let original = |subject: usize| {
        let mut others = (0..subject).chain(subjects.len()..names.len());
        others.find(|&other| is_multiple(&columns[subject], &columns[other])).map(|other| names[other].clone())
    };
    Ok((0..subjects.len()).map(original).collect())
}

/// The values of each named term or criterion, over varied positions.
fn term_columns(game: GameKind, given: &[Criterion], base: &Evaluation, names: &[&String]) -> Vec<Vec<f64>> {
    let positions = random_positions(*game, COMPARED_POSITIONS, 1);
    let column = |name: &&String| {
        let mut counted = base.clone();
        counted.weights_mut().criteria =
            find(game, given, name).map(|found| (found.clone(), 0.0)).into_iter().collect();
        let index = counted.weights().names().position(|known| known == *name).unwrap_or_default();
        let terms_of = game.term_counter(&counted);
        positions.iter().map(|position| terms_of(position, position.turn())[index]).collect()
    };
    names.iter().map(column).collect()
}

/// Terms that hardly ever count could agree by chance, and are never taken for copies.
fn is_multiple(one: &[f64], other: &[f64]) -> bool {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let counts_often = one.iter().filter(|&&value| value != 0.0).count() >= LEAST_COUNTING;
    counts_often && dot(one, other).powi(2) > (1.0 - 1e-9) * dot(one, one) * dot(other, other)
}

/// The settings under which the base's weights, and then the subjects, are the parameters.
pub fn tuned_settings(setup: &Setup, base: &Player) -> Settings {
    let subjects = setup.studied.iter().map(|studied| studied.name.clone());
    let weights = base.values([]).into_iter().map(|(name, _)| name);
    let others = weights.filter(|name| !setup.is_studied(name));
    let mut settings = setup.settings.clone();
    settings.tune.only = others.chain(subjects).collect();
    settings
}
