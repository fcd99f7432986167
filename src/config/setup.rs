//! Settings with everything that they name looked up: all that a run needs, with no file to read.

use super::{Parameter, Scope, Settings, setting};
use crate::arena::{Dealer, Matchup, Opening, OpeningRules, Survey, limits_text, survey};
use crate::criteria::Criterion;
use crate::error::bad;
use crate::eval::Evaluation;
use crate::kinds::RunKind;
use crate::player::{Limit, Player};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

/// An epoch that no phase has.
pub const SURVEY_EPOCH: u64 = u64::MAX;

/// About thirty moves.
const PATIENCE_IN_PAIRS: f64 = 0.1;

/// Every fourth opening of a list, from the second on, is kept for measurements.
fn is_held_out(index: u32) -> bool {
    index % 4 == 1
}

/// The file in a run's folder that has its criteria, as they were when it began.
pub const CRITERIA_FILE: &str = "run.criteria";

/// A criterion or term that a study is about.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Studied {
    pub name: String,
    /// The share of its nodes a second that the base loses to it, as timed before the run. It steers nothing.
    pub speed_cost: Option<f64>,
    /// Half the width of its 95% interval.
    pub speed_cost_margin: Option<f64>,
    /// An earlier subject, or else a criterion of the library, whose term is a multiple of this one's.
    pub copy_of: Option<String>,
    /// Another subject, which counts for one side what this one counts for the other. Either alone would make the sides
    /// disagree about a position, so the two are tested as one and get one finding.
    #[serde(default)]
    pub mirror: Option<String>,
}

/// What a pair of games takes one thread.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pace {
    pub limit: Limit,
    pub seconds: f64,
    /// A search was given up, so it takes longer still.
    pub is_slower: bool,
}

/// What the external engines showed when they were tried before the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub pace: Pace,
    /// That of a fit's test, whose limit is lower if the budget cannot pay for it at the run's own.
    pub test_pace: Pace,
    /// The tuned options that the start takes without a new process.
    pub live_options: Vec<String>,
    /// Some of the tuned options change its scores.
    pub can_be_fitted: bool,
    /// They become the run's first warnings.
    #[serde(skip)]
    pub doubts: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub kind: RunKind,
    pub settings: Settings,
    /// A and B; or the player to start from, and then the opponents of its measurements.
    pub players: Vec<Player>,
    pub parameters: Vec<Parameter>,
    pub survey: Survey,
    /// The user's own: those of the files that the settings name, and any that a study takes from its start.
    #[serde(default)]
    pub criteria: Vec<Criterion>,
    #[serde(default)]
    pub studied: Vec<Studied>,
    /// The opponents against which a network is screened.
    #[serde(default)]
    pub styles: Vec<Player>,
    /// The user chose `learn.units`, so the network does not grow. A stored run that does not say may have been given one.
    #[serde(default = "may_have_chosen_units")]
    pub keeps_units: bool,
    /// The network is to see shapes once it is large enough, if its game has any. Runs before format 5 have none.
    #[serde(default)]
    pub adds_shapes: bool,
    /// What an external engine is fitted to, or what discovery imitates unless it learns that.
    pub teacher: Option<Player>,
    /// None without external engines.
    #[serde(default)]
    pub trial: Option<Trial>,
    /// What else its kind needs to know, in a form of that kind's own.
    #[serde(default)]
    pub subject: serde_json::Value,
    /// The openings of `opening.file`, or the lines to score. The store keeps them apart.
    #[serde(skip)]
    pub openings: Arc<[Opening]>,
}

fn may_have_chosen_units() -> bool {
    true
}

impl Setup {
    /// It has no players yet.
    pub fn new(kind: RunKind, settings: Settings) -> Setup {
        Setup {
            kind,
            keeps_units: settings.learn.units != 0,
            settings,
            players: Vec::new(),
            parameters: Vec::new(),
            survey: Survey::default(),
            criteria: Vec::new(),
            studied: Vec::new(),
            styles: Vec::new(),
            adds_shapes: false,
            teacher: None,
            trial: None,
            subject: serde_json::Value::Null,
            openings: Arc::default(),
        }
    }

    pub fn uses(&self, scope: Scope) -> bool {
        self.kind.uses(scope)
    }

    /// It improves a player, and so has a champion.
    pub fn tunes(&self) -> bool {
        self.uses(Scope::Player) && self.uses(Scope::Games)
    }

    /// Whether a setting can change anything in this run.
    pub fn heeds(&self, key: &str) -> bool {
        setting(key).is_some_and(|setting| self.uses(setting.scope) && setting.idle_because(&self.settings).is_none())
    }

    pub fn matchup(&self, a: Player, b: Player) -> Matchup {
        let Settings { game, limit, ending, faults, .. } = &self.settings;
        Matchup {
            game: *game,
            players: [a, b],
            limit: *limit,
            ending: *ending,
            tuned: Vec::new(),
            live_options: self.trial.as_ref().map(|trial| trial.live_options.clone()).unwrap_or_default(),
            fault_policy: faults.policy,
            engine_timeout_ms: faults.timeout.0.max(self.least_patience()).as_millis() as u64,
            time_margin_ms: faults.time_margin.into(),
            exploration: None,
        }
    }

    /// A slow engine is not taken to hang until it is silent for far longer than its usual move takes.
    fn least_patience(&self) -> Duration {
        match &self.trial {
            Some(Trial { pace, .. }) if !pace.limit.is_timed() => {
                Duration::try_from_secs_f64(PATIENCE_IN_PAIRS * pace.seconds).unwrap_or_default()
            }
            _ => Duration::ZERO,
        }
    }

    /// Deals the run's own openings. A run that tunes leaves part of a list to `unseen_dealer`.
    pub fn dealer(&self, epoch: u64) -> Result<Dealer> {
        self.dealer_of(None, epoch, |index| !self.tunes() || !is_held_out(index))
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

    /// How the terms of an evaluation vary in its own games.
    pub fn survey_of(&self, evaluation: &Evaluation) -> Result<Survey> {
        let sample = Player::built_in("sample", evaluation.clone());
        let limit = Limit { depth: 2, ..Limit::default() };
        let matchup = Matchup { limit, ..self.matchup(sample.clone(), sample) };
        Ok(survey(matchup, evaluation, &mut self.dealer(SURVEY_EPOCH)?))
    }

    /// How many pairs the whole time budget buys at this pace. None if there is no such budget.
    pub fn pairs_in_time(&self, pace: &Pace) -> Option<f64> {
        let time = self.settings.budget.time.0;
        (!time.is_zero()).then(|| time.as_secs_f64() * self.settings.threads as f64 / pace.seconds)
    }

    /// A network is trained in this run.
    pub fn trains(&self) -> bool {
        self.uses(Scope::Training) && self.teacher.is_none()
    }

    pub fn more_openings_advice(&self) -> &'static str {
        match self.openings.is_empty() {
            true => "for more, raise opening.plies or add a --layout",
            false if self.settings.opening.file.is_empty() => {
                "they are the positions of a player's book, so grow that further"
            }
            false => "for more, add random plies to each with --extend-openings 4, or give a longer list",
        }
    }

    /// The limits that the run's players really have.
    pub fn limit_text(&self) -> String {
        let limit_of = |player: &Player| player.limit.unwrap_or(self.settings.limit);
        let compared = if self.uses(Scope::Comparing) { &self.players[..] } else { &self.players[..1] };
        match compared {
            [a, b] => limits_text([a, b].map(limit_of)),
            _ if compared.iter().any(|other| limit_of(other) != limit_of(&compared[0])) => {
                "limits that differ by player".into()
            }
            _ => limit_of(&compared[0]).to_string(),
        }
    }

    /// Every player that the run begins with.
    pub fn all_players(&self) -> impl Iterator<Item = &Player> {
        self.players.iter().chain(&self.styles).chain(&self.teacher)
    }

    /// The indices of the players who meet in a rating. The last player's matches come first, so that an
    /// unfinished run soon links everyone to the usual anchor.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let all = (1..self.players.len()).rev().flat_map(|second| (0..second).map(move |first| [first, second]));
        all.filter(|&[first, _]| first == 0 || !self.settings.rate.gauntlet).collect()
    }

    pub fn is_studied(&self, name: &str) -> bool {
        self.studied.iter().any(|studied| studied.name == name)
    }

    /// The study has it already, under another name.
    pub fn is_second_copy(&self, name: &str) -> bool {
        let original = self.studied.iter().find(|studied| studied.name == name).and_then(|own| own.copy_of.as_ref());
        original.is_some_and(|original| self.is_studied(original))
    }

    /// The subject and any mirror of it, in the study's order. The study's matches go by the first name.
    pub fn with_mirror<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let is_member = |studied: &&Studied| studied.name == name || studied.mirror.as_deref() == Some(name);
        let members: Vec<&str> = self.studied.iter().filter(is_member).map(|studied| studied.name.as_str()).collect();
        if members.is_empty() { vec![name] } else { members }
    }

    /// The subjects that have matches of their own. Of two that mirror each other, that is the first.
    pub fn leading_subjects(&self) -> impl Iterator<Item = &str> {
        let names = self.studied.iter().map(|studied| studied.name.as_str());
        names.filter(|&name| self.with_mirror(name)[0] == name)
    }

    pub fn tuned_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    /// The settings that act in this run, as a config file.
    pub fn config_toml(&self) -> Result<String> {
        let mut table = toml::Table::try_from(&self.settings)?;
        if self.settings.criteria.is_empty() {
            table.remove("criteria");
        } else {
            table["criteria"] = vec![CRITERIA_FILE].into();
        }
        table.retain(|section, value| {
            if let toml::Value::Table(keys) = value {
                keys.retain(|key, _| self.heeds(&format!("{section}.{key}")));
            }
            value.as_table().map_or(self.heeds(section), |keys| !keys.is_empty())
        });
        Ok(table.to_string())
    }
}
