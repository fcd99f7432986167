//! The numbers that a run tunes, with their ranges.

use super::parameter_file::{self, ParameterLine};
use super::settings::{Bound, Hard};
use super::{Method, Schedule, Settings, Target};
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::player::Player;
use crate::player::criteria::{find, offered};
use crate::player::uci::{OptionKind, Profile};
use crate::search::{KNOBS, Knob};
use crate::text::{note, unknown};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::Path;

const MAX_PARAMETERS: usize = 1000;
/// Probes are stored as 32-bit floats, which hold whole numbers exactly up to here.
const MAX_OPTION: f64 = 16_000_000.0;
/// The gains where no file gives any: a probe as a share of the range, and the rate. They are the lab's own,
/// for runs of thousands of pairs. Stockfish prints 5% and 0.002, for far longer ones.
const C_END_SHARE: f64 = 0.12;
const R_END: f64 = 0.02;
/// Of its value, the least by which a fit moves an option.
const STEP_SHARE: f64 = 0.25;
/// A criterion's range reaches this many times its guessed weight, or this far to both sides without a guess.
const GUESSES_IN_RANGE: f64 = 3.0;
const UNGUESSED_RANGE: f64 = 30.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub range: (f64, f64),
    /// What the range may never pass. The same as `range` if that is a hard limit.
    pub limits: (f64, f64),
    pub integer: bool,
    pub c_end: f64,
    pub r_end: f64,
}

/// The parameters of `settings`. Sets their starting values in `start`, where those are not its own,
/// and gives it the criteria among them. `given` are the user's criteria.
pub fn resolve(
    settings: &Settings,
    given: &[Criterion],
    start: &mut Player,
    profile: Option<&Profile>,
) -> Result<Vec<Parameter>> {
    let file = &settings.tune.parameters;
    let describe = |start: &mut Player, name: &str| match profile {
        Some(profile) => external(settings, profile, name),
        None => built_in(settings, given, start, name),
    };
    let mut parameters = Vec::new();
    if file.is_empty() {
        let all = if profile.is_none() { all_weights(settings, given, start) } else { Vec::new() };
        let key = if settings.tune.only.is_empty() { "criteria" } else { "tune.only" };
        for name in if settings.tune.only.is_empty() { &all } else { &settings.tune.only } {
            parameters.push(describe(start, name).map_err(|cause| bad!("{key}: {cause}"))?);
        }
    } else {
        require!(settings.tune.only.is_empty(), "tune.only and tune.parameters both name what to tune; give one");
        let mut names = HashSet::new();
        for line in parameter_file::read(Path::new(file))? {
            let known = describe(start, &line.name).map_err(|cause| bad!("{file}: {cause}"))?;
            let ParameterLine { numbers: [first, min, max, c_end, r_end], .. } = line;
            let name = known.name;
            require!(names.insert(name.clone()), "{file}: {name} is to be tuned twice; name it once");
            let (least, most) = known.limits;
            require!(
                least <= min && max <= most,
                "{file}: {name} ranges from {min} to {max}, but only {least} to {most} is allowed"
            );
            require!(
                !known.integer || line.integer != Some(false),
                "{file}: {name} is marked float, but takes whole numbers"
            );
            // An engine says nothing of an option that it does not list, and most of those are whole numbers.
            let is_unlisted = profile.is_some_and(|profile| !profile.lists(&name));
            let looks_whole = [first, min, max].iter().all(|number| number.fract() == 0.0) && c_end >= 0.5;
            let integer = known.integer || line.integer.unwrap_or(is_unlisted && looks_whole);
            let first = if integer { first.round() } else { first };
            start.set_value(&name, first);
            if line.is_held() {
                note!("note: {file}: {name} has no step or no room, so it is set to {first} and held");
                continue;
            }
            parameters.push(Parameter { name, range: (min, max), limits: (min, max), integer, c_end, r_end });
        }
        require!(!parameters.is_empty(), "{file}: every parameter is held, so there is nothing to tune");
    }
    require!(
        !parameters.is_empty(),
        "nothing to tune: name the engine's options with --parameters FILE or --only NAME,NAME"
    );
    require!(
        parameters.len() <= MAX_PARAMETERS,
        "{} parameters are too many; the limit is {MAX_PARAMETERS}",
        parameters.len()
    );
    apply_ranges(settings, &mut parameters)?;
    for index in 0..parameters.len() {
        let name = parameters[index].name.clone();
        require!(
            parameters[..index].iter().all(|other| other.name != name),
            "{name} is to be tuned twice; name it once"
        );
        let default = profile.and_then(|profile| profile.option(&name).ok()?.default.parse().ok());
        let value = start.value(&name).or(default).ok_or_else(|| bad!("{name} has no numeric value to start from"))?;
        start.set_value(&name, value);
        parameters[index].fit(value)?;
    }
    Ok(parameters)
}

impl Parameter {
    fn new(name: &str, range: (f64, f64), limits: (f64, f64), integer: bool) -> Parameter {
        Parameter { name: name.into(), range, limits, integer, c_end: 0.0, r_end: R_END }
    }

    /// The value that it can take which is closest to this one, to six digits.
    pub fn nearest(&self, value: f64) -> f64 {
        let rounded = if self.integer { value.round() } else { format!("{value:.5e}").parse().unwrap_or(value) };
        rounded.clamp(self.limits.0, self.limits.1)
    }

    /// Neither the engine nor the user has said how large it can be.
    pub fn is_unbounded(&self) -> bool {
        self.limits.1 == MAX_OPTION
    }

    /// How far a fit moves it from this value, to see what it does. A value that has outgrown its probe gets a larger one.
    pub fn step_at(&self, value: f64) -> f64 {
        let step = self.c_end.max(STEP_SHARE * value.abs());
        if self.integer { step.round().max(1.0) } else { step }
    }

    /// The value after that step, towards the side with more room, or else as `prefers_up` says.
    pub fn stepped(&self, value: f64, prefers_up: bool) -> f64 {
        let step = self.step_at(value);
        let [up, down] = [self.limits.1 - value, value - self.limits.0].map(|room| room.min(step));
        let goes_up = if up == down { prefers_up } else { up > down };
        if goes_up { value + up } else { value - down }
    }

    /// Makes the range hold the starting value, and sizes the probe if nothing has.
    fn fit(&mut self, value: f64) -> Result<()> {
        let name = &self.name;
        let (least, most) = self.limits;
        require!((least..=most).contains(&value), "{name} starts at {value}, outside its limits of {least} to {most}");
        if self.range == (-MAX_OPTION, MAX_OPTION) {
            self.range = (value - value.abs().max(1.0), value + value.abs().max(1.0));
        }
        self.range = (self.range.0.min(value).max(least), self.range.1.max(value).min(most));
        if self.integer {
            self.range = (self.range.0.ceil(), self.range.1.floor());
        }
        require!(self.range.0 < self.range.1, "{name} has no room to move in its range; expected min below max");
        if self.c_end == 0.0 {
            self.c_end = C_END_SHARE * (self.range.1 - self.range.0);
        }
        Ok(())
    }
}

/// The game's terms, the criteria that the start has, and those that the user gives.
fn all_weights(settings: &Settings, given: &[Criterion], start: &Player) -> Vec<String> {
    let terms =
        settings.game.catalogue().terms.iter().filter(|term| settings.tune.criteria || term.criterion.is_none());
    let carried = start.criteria().filter(|own| !given.iter().any(|other| other.is_named(&own.name)));
    let criteria = carried.chain(given).filter(|_| settings.tune.criteria).map(|criterion| criterion.name.clone());
    terms.map(|term| term.name.into()).chain(criteria).collect()
}

fn built_in(settings: &Settings, given: &[Criterion], start: &mut Player, name: &str) -> Result<Parameter, String> {
    let catalogue = settings.game.catalogue();
    let limits = settings.tune.target.weight_limits();
    if let Some(term) = catalogue.term(name) {
        return Ok(Parameter::new(term.name, term.range, limits, false));
    }
    if let Some(criterion) = find(settings.game, given, name) {
        start.add_criterion(criterion)?;
    }
    if let Some(criterion) = start.criteria().find(|criterion| criterion.is_named(name)) {
        if settings.tune.target != Target::None {
            return Err(format!("Abalassembly has no {}; leave that out, or leave out --target", criterion.name));
        }
        let range = match criterion.guess.filter(|&guess| guess != 0.0) {
            Some(guess) => (GUESSES_IN_RANGE * guess.min(0.0), GUESSES_IN_RANGE * guess.max(0.0)),
            None => (-UNGUESSED_RANGE, UNGUESSED_RANGE),
        };
        return Ok(Parameter::new(&criterion.name, range, limits, false));
    }
    let numbers = KNOBS.iter().filter(|knob| !knob.is_switch());
    let knob = Knob::find(name).filter(|knob| !knob.is_switch());
    let knob = knob.ok_or_else(|| {
        let criteria = start.criteria().chain(offered(settings.game, given)).map(|criterion| criterion.name.as_str());
        let others = catalogue.term_names().chain(numbers.map(|knob| knob.name)).map(|name| name as &str);
        unknown("weight or number", name, others.chain(criteria))
    })?;
    if settings.tune.target != Target::None {
        return Err(format!("{} belongs to the search, and Abalassembly loads only weights", knob.name));
    }
    let range = (knob.min as f64, knob.max as f64);
    Ok(Parameter::new(knob.name, range, range, true))
}

fn external(settings: &Settings, profile: &Profile, name: &str) -> Result<Parameter, String> {
    let option = profile.option(name)?;
    let (mut limits, integer) = match option.kind {
        OptionKind::Spin { min, max, is_whole } => ((min.max(-MAX_OPTION), max.min(MAX_OPTION)), is_whole),
        OptionKind::Text => ((-MAX_OPTION, MAX_OPTION), false),
        _ => return Err(format!("option {name} is not a number, and cannot be tuned")),
    };
    // Free text has no range of its own.
    let range = match settings.game.catalogue().term(name) {
        Some(term) if option.kind == OptionKind::Text => term.range,
        _ => limits,
    };
    if settings.tune.target != Target::None {
        limits.0 = limits.0.max(settings.tune.target.weight_limits().0);
    }
    Ok(Parameter::new(&option.name, range, limits, integer))
}

fn apply_ranges(settings: &Settings, parameters: &mut [Parameter]) -> Result<()> {
    for (name, range) in &settings.ranges {
        let index = parameters.iter().position(|parameter| parameter.name.eq_ignore_ascii_case(name));
        let names = parameters.iter().map(|parameter| parameter.name.as_str());
        let parameter =
            &mut parameters[index.ok_or_else(|| bad!("ranges: {}", unknown("tuned parameter", name, names)))?];
        let mut min = range.min.unwrap_or(parameter.range.0);
        let mut max = range.max.unwrap_or(parameter.range.1);
        let (least, most) = parameter.limits;
        // One hard bound may lie past the other end of the default range, which is only a guess.
        let width = parameter.range.1 - parameter.range.0;
        match range.hard {
            Hard::Only(Bound::Min) if range.max.is_none() && max <= min => max = most.min(min + width),
            Hard::Only(Bound::Max) if range.min.is_none() && max <= min => min = least.max(max - width),
            _ => {}
        }
        require!(
            least <= min && min < max && max <= most,
            "ranges.{name} is {min} to {max}; expected min below max, within {least} to {most}"
        );
        parameter.range = (min, max);
        if range.hard.holds(Bound::Min) {
            parameter.limits.0 = min;
        }
        if range.hard.holds(Bound::Max) {
            parameter.limits.1 = max;
        }
    }
    Ok(())
}

impl Settings {
    /// The schedule in use, with `auto` settled.
    pub fn schedule(&self) -> Schedule {
        match self.spsa.schedule {
            Schedule::Auto if self.tune.parameters.is_empty() => Schedule::Adaptive,
            Schedule::Auto => Schedule::Fishtest,
            chosen => chosen,
        }
    }

    pub fn needs_survey(&self) -> bool {
        matches!(self.tune.method, Method::Spsa | Method::Discover) && self.schedule() == Schedule::Adaptive
    }
}
