//! From settings to a setup: finds the players, asks external engines for their options, and
//! plays the survey that SPSA needs.

use super::run_player::player_of_run;
use super::{books, discover, learn, rate, study};
use crate::book::load_openings;
use crate::config::{Method, Parameter, RunKind, SURVEY_EPOCH, Scope, Settings, Setup, parameters, target};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::player::criteria::read_criteria;
use crate::player::uci::Profile;
use crate::player::{Engine, External, Player, Roster};
use crate::search::{KNOBS, Knobs};
use crate::text::variant_name;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};

/// What a run of unknown length is taken to need, and the most random openings that are counted.
const USUAL_PAIRS: u64 = 1000;

const MOST_NAMED_CHANGES: usize = 4;

/// Finds players by name, the champions of runs included.
pub fn roster<'a>(game: GameKind, engines: &'a BTreeMap<String, External>, criteria: &'a [Criterion]) -> Roster<'a> {
    Roster { game, engines, criteria, player_of_run }
}

/// `contestants` are A and B of a match or test, or the players to rate.
pub fn prepare(kind: RunKind, settings: Settings, contestants: &[String]) -> Result<Setup> {
    let openings = load_openings(settings.game, &settings.opening)?.into();
    let criteria = read_criteria(settings.game, &settings.criteria)?;
    let (players, parameters, survey, studied, styles, teacher) = Default::default();
    let keeps_units = settings.learn.units != 0;
    let mut setup = Setup {
        kind,
        settings,
        players,
        parameters,
        survey,
        criteria,
        studied,
        styles,
        keeps_units,
        teacher,
        openings,
    };
    check_rules(&setup)?;
    if kind == RunKind::Learn {
        learn::add_players(&mut setup)?;
    } else if kind == RunKind::Discover {
        discover::add_players(&mut setup)?;
    } else if kind == RunKind::Rate {
        rate::add_players(&mut setup, contestants)?;
    } else if kind.tunes() {
        add_tuning(&mut setup)?;
    } else {
        setup.players = contestants.iter().map(|name| Ok(checked_player(&setup, name)?.0)).collect::<Result<_>>()?;
    }
    if setup.uses(Scope::Comparing) {
        books::start_within_books(&mut setup)?;
    }
    Ok(setup)
}

/// Adds the player to start from, its opponents, the parameters and the survey.
fn add_tuning(setup: &mut Setup) -> Result<()> {
    let settings = &setup.settings;
    require!(
        !settings.weights.is_empty(),
        "{} has no built-in players; name an engine with --weights uci:PATH",
        settings.game
    );
    let (named, profile) = start_player(setup)?;
    let named = target::admit(&setup.settings, named)?;
    let named = if setup.kind == RunKind::Study { study::take_subjects(setup, named)? } else { named };
    let settings = &setup.settings;
    let mut start = named.clone();
    let parameters = if setup.kind == RunKind::Study {
        parameters::resolve(&study::tuned_settings(setup, &named), &setup.criteria, &mut start, None)?
    } else {
        parameters::resolve(settings, &setup.criteria, &mut start, profile.as_ref())?
    };
    start.name += &changes_from(&named, &start, &parameters, profile.as_ref());
    check_knobs(setup, &start, |name| parameters.iter().any(|parameter| parameter.name == name))?;
    // A study gives each criterion to a player of its own.
    let players = with_opponents(setup, if setup.kind == RunKind::Study { start.trimmed() } else { start.clone() })?;
    if let Some(own) = start.as_built_in().filter(|_| settings.needs_survey()) {
        setup.survey = setup.survey_of(&own.evaluation)?;
    }
    setup.players = players;
    setup.parameters = parameters;
    Ok(())
}

/// The player that a run improves. Its own limit becomes the run's, so that it is measured on equal terms.
pub(super) fn start_player(setup: &mut Setup) -> Result<(Player, Option<Profile>)> {
    let (start, profile) = checked_player(setup, &setup.settings.weights)?;
    setup.settings.limit = start.limit.unwrap_or(setup.settings.limit);
    Ok((start, profile))
}

/// The start, and then the opponents of its measurements.
pub(super) fn with_opponents(setup: &Setup, start: Player) -> Result<Vec<Player>> {
    let plain_start = start.trimmed();
    let mut players = vec![start];
    for name in setup.settings.measure.opponents.iter().filter(|_| setup.kind.is_campaign()) {
        players.push(checked_player(setup, name).context("measure.opponents")?.0);
    }
    // Users want the gain over where they began, whatever else they measure against.
    if !players[1..].iter().any(|opponent| opponent.trimmed().engine == plain_start.engine) {
        let name = if setup.kind == RunKind::Study { &plain_start.name } else { "start" };
        players.insert(1, plain_start.named(name).apart_from(&players));
    }
    Ok(players)
}

fn check_rules(setup: &Setup) -> Result<()> {
    let Settings { game, budget, tune, opening, .. } = &setup.settings;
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
        !setup.kind.tunes() || setup.openings.len() != 1,
        "{} has one distinct opening; tuning needs more, as some are kept for measuring",
        opening.file
    );
    let own_count = if tune.method == Method::Spsa { budget.iterations } else { budget.generations };
    let has_end = budget.max_pairs > 0 || !budget.time.0.is_zero() || (setup.kind == RunKind::Tune && own_count > 0);
    require!(
        has_end || matches!(setup.kind, RunKind::Test | RunKind::Rate),
        "this run would never end; give it --max-pairs or --for"
    );
    require!(
        setup.settings.ending.is_real_game() || !setup.uses(Scope::Training),
        "networks and criteria are adopted only in full or consensus games; leave out --adjudicate classic"
    );
    Ok(())
}

/// An external engine is started, and its options are checked against what it declares.
pub fn checked_player(setup: &Setup, name: &str) -> Result<(Player, Option<Profile>)> {
    let mut player = roster(setup.settings.game, &setup.settings.engines, &setup.criteria).player(name)?;
    check_knobs(setup, &player, |_| false)?;
    let Engine::External(engine) = &mut player.engine else { return Ok((player, None)) };
    require!(setup.kind != RunKind::Study, "a study needs a built-in player, not {name}");
    let profile =
        engine.profile(setup.settings.game, setup.settings.faults.timeout.0).map_err(|cause| bad!("{cause}"))?;
    let game = setup.settings.game;
    let is_made_for = |other: &&GameKind| other.protocol_option().is_some_and(|option| profile.lists(option));
    if let Some(other) = GameKind::all().iter().find(is_made_for) {
        let is_fit = other.shares_rules(game) || profile.offers_variant(game.info().name);
        require!(is_fit, "{name} is an engine for {other}, not for {game}; add --game {other}");
    }
    engine.options = profile.check(&engine.options).map_err(|cause| bad!("player \"{name}\": {cause}"))?;
    engine.own_name = profile.name.clone();
    let switch = (GameKind::CHESS_960).protocol_option().unwrap_or_default();
    require!(
        game != GameKind::CHESS || engine.options.get(switch).is_none_or(|value| value != "true"),
        "player \"{name}\": {switch} changes how castling is written; leave it out, or give --game chess960"
    );
    let limit = player.limit.unwrap_or(setup.settings.limit);
    if let Some(start) = setup.dealer(SURVEY_EPOCH)?.deal(0).and_then(|(opening, _)| opening.replay(game)) {
        let checked = engine.check_limit(game, &start, limit, setup.settings.faults.timeout.0);
        checked.map_err(|cause| bad!("{name} {cause}"))?;
    }
    Ok((player, Some(profile)))
}

fn check_knobs(setup: &Setup, player: &Player, is_tuned: impl Fn(&str) -> bool) -> Result<()> {
    let Some(own) = player.as_built_in() else { return Ok(()) };
    let algorithm = own.algorithm(&player.limit.unwrap_or(setup.settings.limit).as_bounds());
    for knob in KNOBS.iter().filter(|knob| !knob.acts_in(algorithm)) {
        let is_set = own.knobs.get(knob.name) != Knobs::default().get(knob.name) || is_tuned(knob.name);
        require!(
            !is_set,
            "player \"{}\": {} has no effect on the {} search; add search=selective, or give --nodes",
            player.name,
            knob.name,
            variant_name(&algorithm)
        );
    }
    Ok(())
}

/// What the user should know before any game is played.
pub fn cautions(setup: &Setup) -> Result<Vec<String>> {
    let Settings { budget, test, measure, .. } = &setup.settings;
    let mut cautions = criteria_cautions(setup);
    let matches = if setup.kind == RunKind::Rate { setup.pairings().len() as u64 } else { 1 };
    let given = [budget.max_pairs.div_ceil(matches), if setup.uses(Scope::Tests) { test.max_pairs } else { 0 }];
    let wanted = given.into_iter().filter(|&pairs| pairs > 0).min().unwrap_or(USUAL_PAIRS);
    let user = match setup.kind {
        RunKind::Match | RunKind::Test => "this run",
        RunKind::Rate => "each pairing",
        _ => "each test",
    };
    let mut needs = vec![(user, setup.dealer(SURVEY_EPOCH)?, wanted)];
    if setup.kind.is_campaign() {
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
    let are_on_trial = !setup.studied.is_empty() || matches!(setup.kind, RunKind::Discover | RunKind::Learn);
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

/// What to add to a player's name once a parameter file has given it other values, so that the
/// name does not stand for two players.
fn changes_from(named: &Player, start: &Player, parameters: &[Parameter], profile: Option<&Profile>) -> String {
    let change = |(name, value): &(String, f64)| {
        let default = profile.and_then(|profile| profile.option(name).ok()?.default.parse().ok());
        (named.value(name).or(default).or(profile.is_none().then_some(0.0)) != Some(*value))
            .then(|| format!(",{name}={value}"))
    };
    let values = start.values(parameters.iter().map(|parameter| parameter.name.as_str()));
    let changes: Vec<String> = values.iter().filter_map(change).collect();
    if changes.len() <= MOST_NAMED_CHANGES {
        changes.concat()
    } else {
        format!(" with {} values changed", changes.len())
    }
}
