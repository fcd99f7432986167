//! Settings with everything that they name looked up: all that a run needs, with no file to read.

use super::{Method, Parameter, RunKind, Settings, parameters, target};
use crate::arena::{Dealer, Matchup, Opening, OpeningRules, starts_of, term_covariance};
use crate::error::{bad, require};
use crate::games::{Game, GameKind, with_game};
use crate::player::uci::Profile;
use crate::player::{Engine, Limit, Player, Roster};
use crate::search::{KNOBS, Knobs};
use crate::text::variant_name;
use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An epoch that no phase has.
const SURVEY_EPOCH: u64 = u64::MAX;

/// What a run of unknown length is taken to need, and the most random openings that are counted.
const USUAL_PAIRS: u64 = 1000;

const MOST_NAMED_CHANGES: usize = 4;

/// Every fourth opening of a list, from the second on, is kept for measurements.
fn is_held_out(index: u32) -> bool {
    index % 4 == 1
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub kind: RunKind,
    pub settings: Settings,
    /// A and B; or the player to start from, and then the opponents of its measurements.
    pub players: Vec<Player>,
    pub parameters: Vec<Parameter>,
    /// Of the game's terms among sibling moves. Empty unless the adaptive schedule tunes weights.
    pub covariance: Vec<Vec<f64>>,
    /// The openings of `opening.file`, which the store keeps apart.
    #[serde(skip)]
    pub openings: Arc<[Opening]>,
}

impl Setup {
    /// `contestants` are A and B of a match or test.
    pub fn resolve(
        kind: RunKind,
        settings: Settings,
        contestants: &[String],
        roster: &Roster,
        openings: Vec<Opening>,
    ) -> Result<Setup> {
        let mut setup = Setup {
            kind,
            settings,
            players: Vec::new(),
            parameters: Vec::new(),
            covariance: Vec::new(),
            openings: openings.into(),
        };
        setup.check_rules()?;
        if !kind.tunes() {
            for name in contestants {
                setup.players.push(setup.checked_player(name, roster)?.0);
            }
            return Ok(setup);
        }
        let settings = &setup.settings;
        require!(
            !settings.weights.is_empty(),
            "{} has no built-in players; name an engine with --weights uci:PATH",
            settings.game
        );
        let (named, profile) = setup.checked_player(&settings.weights, roster)?;
        let named = target::admit(settings, named)?;
        let mut start = named.clone();
        let parameters = parameters::resolve(settings, &mut start, profile.as_ref())?;
        start.name += &changes_from(&named, &start, settings.game, &parameters, profile.as_ref());
        setup.check_knobs(&start, |name| parameters.iter().any(|parameter| parameter.name == name))?;
        let mut players = vec![start.clone()];
        for name in settings.measure.opponents.iter().filter(|_| kind == RunKind::Tune) {
            players.push(setup.checked_player(name, roster).context("measure.opponents")?.0);
        }
        // Users want the gain over where they began, whatever else they measure against.
        if !players[1..].iter().any(|opponent| opponent.engine == start.engine) {
            players.insert(1, start.named("start").apart_from(&players));
        }
        if let Some(own) = start.as_built_in().filter(|_| settings.needs_survey()) {
            let sample = Player::built_in("sample", &own.weights);
            let matchup =
                Matchup { limit: Limit { depth: 2, ..Limit::default() }, ..setup.matchup(sample.clone(), sample) };
            setup.covariance = term_covariance(matchup, &mut setup.dealer(SURVEY_EPOCH)?);
        }
        (setup.players, setup.parameters) = (players, parameters);
        Ok(setup)
    }

    fn check_rules(&self) -> Result<()> {
        let Settings { game, budget, tune, opening, .. } = &self.settings;
        for layout in opening.layouts.iter().chain(&tune.transfer_layouts) {
            with_game!(*game, G => starts_of::<G>(layout).map(drop)).map_err(|cause| bad!("{cause}"))?;
        }
        require!(
            self.dealer(SURVEY_EPOCH)?.deal(0).is_some(),
            "no opening of {} plies is playable and within opening.balance = {}; raise that, or set it to 0",
            opening.plies,
            opening.balance
        );
        require!(
            !self.kind.tunes() || self.openings.len() != 1,
            "{} has one distinct opening; tuning needs more, as some are kept for measuring",
            opening.file
        );
        let own_count = if tune.method == Method::Spsa { budget.iterations } else { budget.generations };
        let has_end = budget.max_pairs > 0 || !budget.time.0.is_zero() || (self.kind == RunKind::Tune && own_count > 0);
        require!(has_end || self.kind == RunKind::Test, "this run would never end; give it --max-pairs or --for");
        let has_criteria = game.info().terms.iter().any(|term| term.criterion.is_some());
        require!(has_criteria || self.kind != RunKind::Kaah, "{game} has no KAAH criteria");
        Ok(())
    }

    /// An external engine is started, and its options are checked against what it declares.
    pub fn checked_player(&self, name: &str, roster: &Roster) -> Result<(Player, Option<Profile>)> {
        let mut player = roster.player(name)?;
        self.check_knobs(&player, |_| false)?;
        let Engine::External(engine) = &mut player.engine else { return Ok((player, None)) };
        require!(self.kind != RunKind::Kaah, "the KAAH study needs a built-in player, not {name}");
        let profile =
            engine.profile(self.settings.game, self.settings.faults.timeout.0).map_err(|cause| bad!("{cause}"))?;
        let game = self.settings.game;
        let is_made_for = |other: &&GameKind| {
            with_game!(**other, G => G::PROTOCOL_OPTION).is_some_and(|option| profile.option(option).is_ok())
        };
        if let Some(other) = GameKind::value_variants().iter().find(is_made_for) {
            let is_fit = *other == game || profile.offers_variant(game.info().name);
            require!(is_fit, "{name} is an engine for {other}, not for {game}; add --game {other}");
        }
        engine.options = profile.check(&engine.options).map_err(|cause| bad!("player \"{name}\": {cause}"))?;
        Ok((player, Some(profile)))
    }

    fn check_knobs(&self, player: &Player, is_tuned: impl Fn(&str) -> bool) -> Result<()> {
        let Some(own) = player.as_built_in() else { return Ok(()) };
        let algorithm = own.algorithm(&player.limit.unwrap_or(self.settings.limit));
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

    pub fn matchup(&self, a: Player, b: Player) -> Matchup {
        let Settings { game, limit, ending, faults, .. } = &self.settings;
        Matchup {
            game: *game,
            players: [a, b],
            limit: *limit,
            ending: *ending,
            tuned: Vec::new(),
            fault_policy: faults.policy,
            engine_timeout_ms: faults.timeout.0.as_millis() as u64,
        }
    }

    /// Deals the run's own openings. A run that tunes leaves part of a list to `unseen_dealer`.
    pub fn dealer(&self, epoch: u64) -> Result<Dealer> {
        self.dealer_of(None, epoch, |index| !self.kind.tunes() || !is_held_out(index))
    }

    /// Deals the openings that tuning has not drawn from, or random ones from another layout.
    pub fn unseen_dealer(&self, layout: Option<&str>, epoch: u64) -> Result<Dealer> {
        self.dealer_of(layout, epoch, is_held_out)
    }

    fn dealer_of(&self, layout: Option<&str>, epoch: u64, is_dealt: impl Fn(u32) -> bool) -> Result<Dealer> {
        let Settings { game, seed, opening, .. } = &self.settings;
        if layout.is_none() && !self.openings.is_empty() {
            let dealt = (0..self.openings.len() as u32).filter(|&index| is_dealt(index)).collect();
            return Ok(Dealer::listed(*game, opening, Arc::clone(&self.openings), dealt, *seed, epoch));
        }
        let layouts = layout.map_or_else(|| opening.layouts.clone(), |layout| vec![layout.into()]);
        Dealer::random(*game, &OpeningRules { layouts, ..opening.clone() }, *seed, epoch)
            .map_err(|cause| bad!("{cause}"))
    }

    pub fn more_openings_advice(&self) -> &'static str {
        match self.openings.is_empty() {
            true => "for more, raise opening.plies or add a --layout",
            false => "for more, add random plies to each with --extend-openings 4, or give a longer list",
        }
    }

    /// The limits that the run's players really have.
    pub fn limit_text(&self) -> String {
        let opponent = &self.players[usize::from(!self.kind.tunes())];
        self.matchup(self.players[0].clone(), opponent.clone()).limit_text([0, 1])
    }

    /// What the user should know before any game is played.
    pub fn cautions(&self) -> Result<Vec<String>> {
        let Settings { budget, test, measure, limit, .. } = &self.settings;
        let mut cautions = Vec::new();
        if self.players.iter().all(|player| player.limit.is_some_and(|own| own != *limit)) {
            cautions.push(format!("every player has a limit of its own, so nobody plays at {limit}"));
        }
        let given = [budget.max_pairs, if self.kind == RunKind::Match { 0 } else { test.max_pairs }];
        let wanted = given.into_iter().filter(|&pairs| pairs > 0).min().unwrap_or(USUAL_PAIRS);
        let mut needs =
            vec![(if self.kind.tunes() { "each test" } else { "this run" }, self.dealer(SURVEY_EPOCH)?, wanted)];
        if self.kind == RunKind::Tune {
            needs.push(("each measurement", self.unseen_dealer(None, SURVEY_EPOCH)?, measure.pairs));
        }
        for (user, dealer, pairs) in needs {
            let counted = if self.openings.is_empty() || self.settings.opening.extend > 0 {
                pairs.min(USUAL_PAIRS)
            } else {
                pairs
            };
            let found = dealer.count(counted);
            if found < counted {
                let then = if limit.is_timed() { "repeat them" } else { "end when they run out" };
                cautions.push(format!(
                    "{user} may need {pairs} pairs, but has only {found} distinct openings and will {then}; {}",
                    self.more_openings_advice()
                ));
            }
        }
        Ok(cautions)
    }

    pub fn tuned_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    /// The settings that act in this run, as a config file.
    pub fn config_toml(&self) -> Result<String> {
        let is_of_another_rule = |key: &str| {
            key.starts_with("ending.") && !self.settings.ending.is_classic() && self.settings.idleness(key).is_some()
        };
        let uses = |key: &str| self.kind.uses(key, self.settings.tune.method) && !is_of_another_rule(key);
        let mut table = toml::Table::try_from(&self.settings)?;
        table.retain(|section, value| {
            if let toml::Value::Table(keys) = value {
                keys.retain(|key, _| uses(&format!("{section}.{key}")));
            }
            uses(section) && value.as_table().is_none_or(|keys| !keys.is_empty())
        });
        Ok(table.to_string())
    }
}

/// What to add to a player's name once a parameter file has given it other values, so that the
/// name does not stand for two players.
fn changes_from(
    named: &Player,
    start: &Player,
    game: GameKind,
    parameters: &[Parameter],
    profile: Option<&Profile>,
) -> String {
    let change = |parameter: &Parameter| {
        let name = &parameter.name;
        let default = profile.and_then(|profile| profile.option(name).ok()?.default.parse().ok());
        let value = start.value(game, name)?;
        (named.value(game, name).or(default) != Some(value)).then(|| format!(",{name}={value}"))
    };
    let changes: Vec<String> = parameters.iter().filter_map(change).collect();
    if changes.len() <= MOST_NAMED_CHANGES {
        changes.concat()
    } else {
        format!(" with {} values changed", changes.len())
    }
}
