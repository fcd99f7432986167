//! Finding the players of a run: external engines are asked for their options, and SPSA gets its survey.

use super::run_player::player_of_run;
use crate::config::{Parameter, SURVEY_EPOCH, Scope, Settings, Setup, parameters, target};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::player::uci::Profile;
use crate::player::{Engine, External, Player, Roster};
use crate::search::{KNOBS, Knobs};
use crate::text::variant_name;
use anyhow::{Context, Result};
use std::collections::BTreeMap;

const MOST_NAMED_CHANGES: usize = 4;

/// Finds players by name, the champions of runs included.
pub fn roster<'a>(game: GameKind, engines: &'a BTreeMap<String, External>, criteria: &'a [Criterion]) -> Roster<'a> {
    Roster { game, engines, criteria, player_of_run }
}

pub fn add_contestants(setup: &mut Setup, names: &[String]) -> Result<()> {
    for name in names {
        let (player, _) = checked_player(setup, name)?;
        setup.players.push(player);
    }
    Ok(())
}

/// The start of a run that tunes parameters, within what its target allows.
pub fn named_start(setup: &mut Setup) -> Result<(Player, Option<Profile>)> {
    let settings = &setup.settings;
    require!(
        !settings.weights.is_empty(),
        "{} has no built-in players; name an engine with --weights uci:PATH",
        settings.game
    );
    let (named, profile) = start_player(setup)?;
    Ok((target::admit(&setup.settings, named)?, profile))
}

/// Adds the parameters that `settings` name, and their survey. Returns the player with their first values.
pub fn add_parameters(
    setup: &mut Setup,
    settings: &Settings,
    named: &Player,
    profile: Option<&Profile>,
) -> Result<Player> {
    let mut start = named.clone();
    let parameters = parameters::resolve(settings, &setup.criteria, &mut start, profile)?;
    start.name += &changes_from(named, &start, &parameters, profile);
    check_knobs(setup, &start, |name| parameters.iter().any(|parameter| parameter.name == name))?;
    if settings.needs_survey()
        && let Some(own) = start.as_built_in()
    {
        setup.survey = setup.survey_of(&own.evaluation)?;
    }
    setup.parameters = parameters;
    Ok(start)
}

/// The player that a run improves. Its own limit becomes the run's, so that it is measured on equal terms.
pub fn start_player(setup: &mut Setup) -> Result<(Player, Option<Profile>)> {
    let (start, profile) = checked_player(setup, &setup.settings.weights)?;
    setup.settings.limit = start.limit.unwrap_or(setup.settings.limit);
    Ok((start, profile))
}

/// The start, and then the opponents of its measurements.
pub fn with_opponents(setup: &Setup, start: Player) -> Result<Vec<Player>> {
    let plain_start = start.trimmed();
    let mut players = vec![start];
    let is_campaign = setup.uses(Scope::Campaigns);
    if is_campaign {
        for name in &setup.settings.measure.opponents {
            players.push(checked_player(setup, name).context("measure.opponents")?.0);
        }
    }
    // Users want the gain over where they began, whatever else they measure against.
    if !players[1..].iter().any(|opponent| opponent.trimmed().engine == plain_start.engine) {
        let name = if is_campaign { "start" } else { &plain_start.name };
        players.insert(1, plain_start.named(name).apart_from(&players));
    }
    Ok(players)
}

/// An external engine is started, and its options are checked against what it declares.
pub fn checked_player(setup: &Setup, name: &str) -> Result<(Player, Option<Profile>)> {
    let mut player = roster(setup.settings.game, &setup.settings.engines, &setup.criteria).player(name)?;
    check_knobs(setup, &player, |_| false)?;
    let Engine::External(engine) = &mut player.engine else { return Ok((player, None)) };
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

/// What to add to a player's name once a parameter file has given it other values, so that the
/// name does not stand for two players.
fn changes_from(named: &Player, start: &Player, parameters: &[Parameter], profile: Option<&Profile>) -> String {
    let mut changes = Vec::new();
    for (name, value) in start.values(parameters.iter().map(|parameter| parameter.name.as_str())) {
        let default = match profile {
            Some(profile) => profile.option(&name).ok().and_then(|option| option.default.parse().ok()),
            None => Some(0.0),
        };
        if named.value(&name).or(default) != Some(value) {
            changes.push(format!(",{name}={value}"));
        }
    }
    if changes.len() <= MOST_NAMED_CHANGES {
        changes.concat()
    } else {
        format!(" with {} values changed", changes.len())
    }
}
