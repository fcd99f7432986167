//! The findings of a study of criteria.

use super::plan::overlap_with_base;
use crate::config::{Setup, Studied};
use crate::games::GameKind;
use crate::lab::profile::SpeedCost;
use crate::plan::doubling::Doubling;
use crate::plan::{Phase, Question, Role};
use crate::player::{Player, PlayerId};
use crate::report::effect::Effect;
use crate::report::measurements::{introduced, latest_measurements};
use crate::stats::{Elo, Penta, z_for};
use crate::store::{PLAYERS_FOLDER, RunFolder, Snapshot, Status};
use crate::text::{count_of, row, shell_path, variant_name};
use serde::Serialize;

/// A term is named as repeated if it alone explains more than this share of a criterion.
const MOSTLY: f64 = 0.5;

pub const HEADINGS: [&str; 9] = [
    "criterion",
    "finding",
    "Elo",
    "pairs",
    "against its twin",
    "at equal time",
    "cost in speed",
    "break-even cost",
    "mostly repeats",
];

/// One match. The interval allows for the number of criteria studied.
#[derive(Clone, Copy, Serialize)]
pub struct Measured {
    pub pairs: u64,
    #[serde(flatten)]
    pub elo: Elo,
}

/// The two sides of the match that a finding rests on, and their files in the run's folder.
#[derive(Serialize)]
pub struct MeasuredPlayers {
    pub player: String,
    player_id: PlayerId,
    base: String,
    base_id: PlayerId,
    #[serde(skip)]
    both: [Player; 2],
}

impl MeasuredPlayers {
    fn of(phase: &Phase, name: &str) -> MeasuredPlayers {
        let [player, base] = ["with", "without"].map(|word| format!("{PLAYERS_FOLDER}/{word}-{name}.toml"));
        let [player_id, base_id] = [0, 1].map(|seat| phase.id_of(seat));
        MeasuredPlayers { player, player_id, base, base_id, both: phase.matchup.players.clone() }
    }
}

#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    /// The criterion that was studied with it as one.
    pub mirror: Option<String>,
    comparison: String,
    #[serde(rename = "finding")]
    pub effect: Effect,
    /// It holds only beside the other weights of `players`, which were tuned with it.
    pub weight: Option<f64>,
    #[serde(flatten)]
    pub players: Option<MeasuredPlayers>,
    /// Against the base: for a finalist with both tuned again, and otherwise in its last round of screening.
    #[serde(flatten)]
    pub equal_depth: Measured,
    pub finalist: bool,
    /// Against itself without the criterion.
    pub control: Option<Measured>,
    pub equal_time: Option<Measured>,
    /// Why there is no such match, if there is none.
    no_equal_time: Option<&'static str>,
    pub speed_cost: Option<f64>,
    pub speed_cost_margin: Option<f64>,
    /// The share of its speed that an engine may lose before that Elo is gone.
    pub break_even_cost: Option<f64>,
    pub repeats: Option<String>,
    /// The share of its variance that the base's terms and the material explain together.
    pub explained: Option<f64>,
    pub tuning_pairs: u64,
    pub base_tuning_pairs: u64,
    /// It beat the base or lost to it, but that is not shown to be the criterion's doing.
    #[serde(skip)]
    is_unconfirmed: bool,
    #[serde(skip)]
    copy_of: Option<String>,
}

fn asked<'a>(snapshot: &'a Snapshot, question: &Question) -> impl DoubleEndedIterator<Item = &'a Phase> {
    snapshot.phases.iter().filter(move |phase| phase.counts() && phase.question.as_ref() == Some(question))
}

/// The last match on a question, with the earlier ones between the same players if they add to it.
fn pooled_answer(snapshot: &Snapshot, question: &Question) -> Option<Penta> {
    let last = asked(snapshot, question).next_back()?;
    let adds = |phase: &Phase| question.is_pooled() && (0..2).all(|seat| phase.id_of(seat) == last.id_of(seat));
    let mut penta = Penta::default();
    for phase in asked(snapshot, question).filter(|phase| phase.epoch == last.epoch || adds(phase)) {
        penta.add(&phase.tally.penta);
    }
    Some(penta)
}

pub fn doubling(snapshot: &Snapshot) -> Option<Doubling> {
    Doubling::of(asked(snapshot, &Question::Doubling).next_back()?)
}

/// None if either figure is missing.
fn break_even_cost(snapshot: &Snapshot, gain: &Elo) -> Option<f64> {
    if gain.too_few_games {
        return None;
    }
    Some(doubling(snapshot)?.break_even_cost(gain.elo))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// The base's term, or the material, that goes most closely with the criterion.
fn repeated(setup: &Setup, name: &str) -> Option<String> {
    let survey = &setup.survey;
    let own = survey.index(name).filter(|&term| survey.varies(term))?;
    let names = survey.terms.iter().map(String::as_str).chain(["material"]).enumerate();
    let others = names.filter(|&(term, name)| survey.varies(term) && !setup.is_studied(name));
    let shares = others.map(|(term, name)| (survey.correlation(own, term).powi(2), name));
    let closest = shares.reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best });
    closest.filter(|&(share, _)| share > MOSTLY).map(|(_, name)| name.into())
}

impl Finding {
    fn of(snapshot: &Snapshot, studied: &Studied) -> Finding {
        let setup = &snapshot.header.setup;
        let members = setup.with_mirror(&studied.name);
        let name = &members[0].to_owned();
        let last = |question: fn(String) -> Question| asked(snapshot, &question(name.clone())).next_back();
        let with_interval =
            |penta: Penta| Measured { pairs: penta.pairs(), elo: Elo::with_z(&penta, z_for(setup.studied.len())) };
        let measured =
            |question: fn(String) -> Question| pooled_answer(snapshot, &question(name.clone())).map(with_interval);
        let pairs = |question: Question| asked(snapshot, &question).map(Phase::pairs).sum::<u64>();
        let confirmation = last(Question::Confirm);
        let deciding = confirmation.or(last(Question::Screen));
        let screening = measured(Question::Screen).unwrap_or(with_interval(Penta::default()));
        let equal_depth = measured(Question::Confirm).unwrap_or(screening);
        let control = measured(Question::Control);
        let overlap = overlap_with_base(setup, name);
        let seen = Effect::of(&equal_depth.elo);
        // Screening, like the control, compares players that differ by the criterion alone.
        let alone = match seen {
            // So do two fits to the same scores.
            _ if setup.teacher.is_some() => Some(equal_depth),
            Effect::Hurts => Some(screening),
            _ => control,
        };
        let is_clear = [Effect::Helps, Effect::Hurts].contains(&seen);
        let is_unconfirmed = is_clear && alone.is_none_or(|alone| Effect::of(&alone.elo) != seen);
        let effect = match seen {
            _ if setup.is_second_copy(name) => Effect::AddsNothing,
            _ if overlap.as_ref().is_some_and(|overlap| overlap.is_exact()) => Effect::AddsNothing,
            _ if is_unconfirmed => Effect::Unclear,
            Effect::Hurts => Effect::DoesNotHelp,
            _ => seen,
        };
        let equal_time = measured(Question::Time);
        let no_equal_time = match effect {
            _ if equal_time.is_some() => None,
            Effect::AddsNothing => Some("not needed"),
            _ if setup.teacher.is_some() => Some("only for built-in players"),
            _ if snapshot.state.status != Status::Finished => Some("not played yet"),
            _ if confirmation.is_none() && effect != Effect::TooFewGames => Some("only for finalists"),
            _ => Some("no budget left"),
        };
        Finding {
            name: studied.name.clone(),
            mirror: studied.mirror.clone(),
            comparison: format!("{} added to the base", members.join(" and ")),
            effect,
            weight: deciding.and_then(|phase| phase.matchup.players[0].value(name)),
            players: deciding.map(|phase| MeasuredPlayers::of(phase, &studied.name)),
            equal_depth,
            finalist: confirmation.is_some(),
            control,
            equal_time,
            no_equal_time,
            speed_cost: studied.speed_cost,
            speed_cost_margin: studied.speed_cost_margin,
            break_even_cost: match effect {
                Effect::AddsNothing => Some(0.0),
                _ => break_even_cost(snapshot, &equal_depth.elo),
            },
            repeats: studied.copy_of.clone().or_else(|| repeated(setup, &studied.name)),
            copy_of: studied.copy_of.clone(),
            explained: overlap.map(|overlap| overlap.explained.min(1.0)),
            tuning_pairs: pairs(Question::Weigh(name.clone())) + pairs(Question::Retune(name.clone())),
            base_tuning_pairs: if confirmation.is_some() { pairs(Question::RetuneBase) } else { 0 },
            is_unconfirmed,
        }
    }

    pub fn player_files(&self) -> impl Iterator<Item = (&str, &Player)> {
        self.players.iter().flat_map(|players| [&*players.player, &*players.base].into_iter().zip(&players.both))
    }

    pub fn cells(&self) -> Vec<String> {
        let Measured { pairs, elo } = self.equal_depth;
        let mut finding = variant_name(&self.effect);
        if self.is_unconfirmed && self.effect == Effect::Unclear {
            finding = if elo.elo > 0.0 { "unconfirmed gain" } else { "unconfirmed loss" }.into();
        } else if !self.finalist && pairs > 0 && self.effect != Effect::TooFewGames {
            finding += " (screened)";
        }
        let played = |text: String| if pairs > 0 { text } else { String::new() };
        row![
            self.mirror.as_ref().map_or(self.name.clone(), |mirror| format!("{} (with {mirror})", self.name)),
            finding,
            played(elo.to_string()),
            played(pairs.to_string()),
            self.control.map(|control| control.elo.to_string()).unwrap_or_default(),
            self.equal_time.map_or(self.no_equal_time.unwrap_or_default().into(), |timed| timed.elo.to_string()),
            self.cost().map_or("not timed".into(), |cost| cost.to_string()),
            self.break_even_cost.map(percent).unwrap_or_default(),
            self.repeats.clone().unwrap_or_default()
        ]
    }

    /// A timing without its margin says nothing.
    fn cost(&self) -> Option<SpeedCost> {
        Some(SpeedCost { share: self.speed_cost?, margin: self.speed_cost_margin? })
    }

    /// The whole answer, for a study of this criterion alone.
    fn in_words(&self, setup: &Setup) -> String {
        let Finding { name, .. } = self;
        let base = &setup.players[0].name;
        let opening = match self.effect {
            Effect::AddsNothing => {
                return format!("No, {name} adds nothing to {base}: it is a sum of that player's terms.");
            }
            Effect::TooFewGames => return format!("There are too few games to tell whether {name} helps {base}."),
            Effect::Helps => format!("Yes, {name} helps {base}"),
            Effect::Hurts | Effect::DoesNotHelp => format!("No, {name} does not help {base}"),
            Effect::Unclear => format!("It is not clear that {name} helps {base}"),
        };
        let tuning = match [self.tuning_pairs, self.base_tuning_pairs] {
            _ if setup.teacher.is_some() => "with both sides fitted to the teacher".into(),
            _ if !self.finalist => "in screening".into(),
            [own, base] if own == base => format!("with both sides tuned for {}", count_of(own, "pair")),
            [own, base] => format!("tuned for {} against the base's {base}", count_of(own, "pair")),
        };
        let mut text = format!(
            "{opening}: the player that has it scores {} at {}, {tuning} (95%).",
            self.equal_depth.elo.phrase(),
            setup.limit_text()
        );
        if let Some(control) = self.control {
            text += &format!(" Against itself without the criterion it scores {}.", control.elo.phrase());
        }
        if let Some(cost) = self.cost() {
            text += &format!(" It costs {cost} of the speed.");
        }
        if let (Effect::Helps, Some(cost)) = (self.effect, self.break_even_cost) {
            text += &format!(" It pays in an engine that it slows by less than about {}.", percent(cost));
        }
        if let Some(timed) = self.equal_time.filter(|timed| !timed.elo.too_few_games) {
            text += &format!(" At equal time it scores {}.", timed.elo.phrase());
        }
        text
    }
}

/// Those that help come first, and then the others by their Elo.
pub fn findings(snapshot: &Snapshot) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        snapshot.header.setup.studied.iter().map(|studied| Finding::of(snapshot, studied)).collect();
    let rank = |finding: &Finding| (finding.effect == Effect::Helps, finding.finalist, finding.equal_depth.pairs > 0);
    findings.sort_by(|one, other| {
        rank(other).cmp(&rank(one)).then(other.equal_depth.elo.elo.total_cmp(&one.equal_depth.elo.elo))
    });
    findings
}

/// All the criteria against none, each side tuned for as long.
#[derive(Serialize)]
pub struct Together {
    #[serde(rename = "finding")]
    pub effect: Effect,
    #[serde(flatten)]
    pub measured: Measured,
    break_even_cost: Option<f64>,
    tuning_pairs: u64,
    base_tuning_pairs: u64,
}

impl Together {
    pub fn of(snapshot: &Snapshot) -> Option<Together> {
        let fair = pooled_answer(snapshot, &Question::Fair)?;
        let [tuning_pairs, base_tuning_pairs] =
            [Question::TuneAll, Question::TuneBase].map(|question| asked(snapshot, &question).map(Phase::pairs).sum());
        let measured = Measured { pairs: fair.pairs(), elo: Elo::of(&fair) };
        let break_even_cost = break_even_cost(snapshot, &measured.elo);
        Some(Together { effect: Effect::of(&measured.elo), measured, break_even_cost, tuning_pairs, base_tuning_pairs })
    }

    fn in_words(&self, setup: &Setup) -> String {
        let opening = match self.effect {
            Effect::TooFewGames => return "There are too few games to tell whether the criteria help together.".into(),
            Effect::Helps => "Yes, together the criteria help",
            Effect::Hurts => "No, together the criteria hurt",
            _ => "It is not clear that the criteria help together",
        };
        let tuning = match [self.tuning_pairs, self.base_tuning_pairs] {
            _ if setup.teacher.is_some() => "fitted to the teacher".into(),
            [all, base] if all == base => format!("tuned for {all} pairs each"),
            [all, base] => format!("tuned for {all} and {base} pairs"),
        };
        let elo = self.measured.elo.phrase();
        let mut text =
            format!("{opening}: {tuning}, a player with all of them scores {elo} against one with none (95%).");
        if let (Effect::Helps, Some(cost)) = (self.effect, self.break_even_cost) {
            text += &format!(" They pay in an engine that they slow by less than about {}.", percent(cost));
        }
        text
    }
}

/// The champion's match at equal time.
pub fn timed_champion(snapshot: &Snapshot) -> Option<&Phase> {
    snapshot.counted(Role::Match).rfind(|phase| phase.question == Some(Question::TimeChampion))
}

/// Where the players that were measured are, with a command that plays the best again.
pub fn players_line(folder: &RunFolder, game: GameKind, findings: &[Finding]) -> Option<String> {
    let flags = if game == GameKind::default() { String::new() } else { format!(" --game {game}") };
    let best = findings.iter().find_map(|finding| finding.players.as_ref())?;
    let [player, base] = [&best.player, &best.base].map(|name| shell_path(&folder.path().join(name)));
    Some(
        format!(
            "Weights hold only as a set, so take all of the champion's, or all of a row's own player, as in: {} match {player} {base} --pairs 500",
            crate::text::program()
        ) + &flags,
    )
}

/// A criterion with too few games is in no count of those that help or do not.
fn several_in_words(setup: &Setup, findings: &[Finding]) -> String {
    let base = &setup.players[0].name;
    let limit = setup.limit_text();
    let with =
        |effect: Effect| findings.iter().filter(move |each| each.effect == effect).map(|each| each.name.as_str());
    let helping: Vec<&str> = with(Effect::Helps).collect();
    let untold = with(Effect::TooFewGames).count();
    let told = findings.len() - untold;
    if told == with(Effect::AddsNothing).count() && untold > 0 {
        return format!(
            "There are too few games to tell which of the {} criteria help {base} at {limit}.",
            findings.len()
        );
    }
    let (lead, criteria) = match untold {
        0 => (String::new(), format!("the {told} criteria")),
        _ => (
            format!("For {untold} of the {} criteria there are too few games to tell. ", findings.len()),
            format!("the other {told}"),
        ),
    };
    if !helping.is_empty() {
        let names = helping.join(", ");
        return format!(
            "{lead}Of {criteria}, these each help {base} at {limit}: {names}. The 95% margins hold for all rows at once."
        );
    }
    match with(Effect::Unclear).count() {
        0 => format!("{lead}None of {criteria} helps {base} at {limit}."),
        unclear => format!(
            "{lead}It is not clear that any of {criteria} helps {base} at {limit}: for {unclear}, the margin leaves it open."
        ),
    }
}

pub fn answer(snapshot: &Snapshot) -> String {
    let setup = &snapshot.header.setup;
    let findings = findings(snapshot);
    let mut answer = match &findings[..] {
        [only] => only.in_words(setup),
        all => several_in_words(setup, all),
    };
    if let Some(together) = Together::of(snapshot) {
        answer = format!("{} {answer}", together.in_words(setup));
    }
    for Finding { name, copy_of, .. } in &findings {
        answer.extend(copy_of.as_ref().map(|original| format!(" {name} counts the same as {original}.")));
    }
    if let Some(Doubling { elo, elo_margin, comparison, .. }) = doubling(snapshot) {
        answer += &format!(" Twice the speed is worth {elo:.0} ± {elo_margin:.0} Elo here, going by {comparison}.");
    }
    if snapshot.state.status != Status::Finished {
        answer += " The study is not finished.";
    }
    if snapshot.adoptions() == 0 {
        return answer;
    }
    let Some(champion) = snapshot.plan.champion() else { return answer };
    let members: Vec<String> = champion
        .values([])
        .into_iter()
        .filter(|(name, weight)| setup.is_studied(name) && *weight != 0.0)
        .map(|(name, _)| name)
        .collect();
    answer += &match &members[..] {
        [] => " The champion is the base, tuned further".to_owned(),
        _ => format!(" The champion has {}", members.join(", ")),
    };
    if let Some(point) = latest_measurements(snapshot).first() {
        let opponent = introduced(snapshot, &point.opponent(snapshot));
        answer += &format!("; against {opponent} it measures {}", point.elo().phrase());
    }
    if let Some(timed) = timed_champion(snapshot).filter(|timed| !timed.elo().too_few_games) {
        answer += &format!(", and at equal time {}", timed.elo().phrase());
    }
    answer + "."
}
