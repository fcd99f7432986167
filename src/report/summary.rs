//! A run's answer and state, in words.

use super::adjudication::{adjudication_summary, caveat};
use super::measurements::{Pooled, pooled};
use super::outlook::Outlook;
use super::ratings::{self, Standings};
use super::warnings::warnings;
use super::{discovery, engines, handover, study, training_line};
use crate::config::RunKind;
use crate::games::Outcome;
use crate::plan::{Phase, Role, Stop};
use crate::stats::Verdict;
use crate::store::{RunFolder, Snapshot, Status};
use crate::text::{columns, count_of, one_line, row, short_number, variant_name};
use std::fmt::Write;

/// One line on a match or test.
pub fn describe(phase: &Phase) -> String {
    let elo = phase.elo();
    let figure = match elo.too_few_games {
        _ if phase.tally.is_spoilt => "too many forfeits".into(),
        true => elo.to_string(),
        false => format!("Elo {elo}"),
    };
    let head = format!("{} {}: {}, {figure}", variant_name(&phase.role), phase.label, count_of(phase.pairs(), "pair"));
    let Some(sprt) = phase.sprt else { return head };
    let (lower, upper) = sprt.bounds();
    let verdict = phase
        .verdict()
        .filter(|_| phase.stop.is_some())
        .map_or(String::new(), |verdict| format!(", {}", variant_name(&verdict)));
    let bias = if elo.too_few_games || phase.tally.is_spoilt { "" } else { " (biased by stopping)" };
    format!("{head}{bias}, LLR {:.2} in ({lower:.2}, {upper:.2}){verdict}", phase.tally.llr)
}

/// The phase of a match or test. Earlier ones were set aside when the engine changed.
pub(super) fn only_phase(snapshot: &Snapshot) -> Option<&Phase> {
    let is_single = matches!(snapshot.header.setup.kind, RunKind::Match | RunKind::Test);
    snapshot.phases.iter().rfind(|phase| is_single && phase.stop != Some(Stop::EngineChanged))
}

/// The measurements of the present champion against each opponent.
pub(super) fn latest_measurements(snapshot: &Snapshot) -> Vec<Pooled<'_>> {
    let generation = snapshot.adoptions();
    pooled(snapshot).into_iter().filter(|point| point.phase.generation == generation).collect()
}

/// What changed, by how much, how surely, and in what games.
pub(super) fn answer(snapshot: &Snapshot) -> String {
    let settings = &snapshot.header.setup.settings;
    let finding = finding(snapshot);
    // The first sentence is the answer, so the caveat belongs to it.
    let end = if snapshot.header.setup.kind == RunKind::Study { finding.find(". ") } else { None };
    let (sentence, rest) = finding.split_at(end.unwrap_or(finding.len() - 1));
    format!("{sentence}{}{rest}", caveat(settings.game, &settings.ending))
}

fn finding(snapshot: &Snapshot) -> String {
    if let Some(phase) = only_phase(snapshot) {
        let [a, b] = phase.matchup.players.each_ref().map(|player| &player.name);
        if let Some(no_verdict) = engines::spoilt(snapshot, phase) {
            return no_verdict;
        }
        let forfeited = match phase.tally.forfeits() {
            0 => String::new(),
            count => format!(", with {count} of the games forfeited"),
        };
        let pairs = count_of(phase.pairs(), "pair");
        let estimate = format!("{} Elo (95%) over {pairs}{forfeited}", phase.elo());
        let too_few = format!("{} after {pairs}{forfeited}", phase.elo().phrase());
        return match (phase.sprt, phase.verdict()) {
            _ if phase.pairs() == 0 => format!("{a} has not finished a pair against {b} yet."),
            (Some(sprt), Some(verdict)) => {
                let unit = if sprt.model == crate::stats::Model::Normalized { "normalized Elo" } else { "Elo" };
                let h0 = format!("{:+} {unit}", sprt.elo0);
                let h1 = format!("{:+} {unit}", sprt.elo1);
                let finding = match verdict {
                    Verdict::Accepted => format!(
                        "{a} passed against {b}: H1 ({h1}) is accepted over H0 ({h0}), with a false-pass rate of {}%",
                        short_number(100.0 * sprt.alpha)
                    ),
                    Verdict::Rejected => format!(
                        "{a} failed against {b}: H1 ({h1}) is rejected for H0 ({h0}), with a false-fail rate of {}%",
                        short_number(100.0 * sprt.beta)
                    ),
                    Verdict::Undecided => format!("{a} against {b} is undecided between H0 ({h0}) and H1 ({h1})"),
                };
                match phase.elo().too_few_games {
                    true => format!("{finding}; {too_few}."),
                    false => format!("{finding}. The estimate, biased by stopping, is {estimate}."),
                }
            }
            _ if phase.elo().too_few_games => format!("{a} against {b}: {too_few}."),
            _ => format!("{a} scored {:.1}% against {b}: {estimate}.", 100.0 * phase.tally.penta.score()),
        };
    }
    if let Some(standings) = Standings::of(snapshot) {
        return standings.answer();
    }
    match snapshot.header.setup.kind {
        RunKind::Study => return study::answer(snapshot),
        RunKind::Discover => return discovery::answer(snapshot),
        _ => {}
    }
    let start = &snapshot.header.setup.players[0].name;
    match snapshot.adoptions() {
        0 => format!("No candidate has passed its test, so the champion is still {start}."),
        count => {
            let changed = format!(
                "{} from {start} adopted a new champion {}",
                if snapshot.header.setup.kind == RunKind::Learn { "Learning" } else { "Tuning" },
                match count {
                    1 => "once".into(),
                    2 => "twice".into(),
                    _ => format!("{count} times"),
                }
            );
            format!("{changed}; {}.", standing(snapshot))
        }
    }
}

/// How the champion measures, as a clause.
pub(super) fn standing(snapshot: &Snapshot) -> String {
    let gain = |point: &Pooled| {
        format!(
            "{} against {} over {}",
            point.elo().phrase(),
            point.opponent(snapshot),
            count_of(point.penta.pairs(), "pair")
        )
    };
    let latest = latest_measurements(snapshot);
    let gains: Vec<String> = latest.iter().map(gain).collect();
    if gains.is_empty() {
        return "it has not been measured yet".into();
    }
    let measured = format!("it measures {} (95%, fresh openings)", gains.join(" and "));
    let is_unplayed = |name: &&String| latest.iter().all(|point| point.phase.matchup.players[1].name != **name);
    let outgrown = snapshot.plan.campaign().into_iter().flat_map(|campaign| &campaign.opponents.outgrown);
    match outgrown.filter(is_unplayed).cloned().collect::<Vec<_>>().join(" and ") {
        names if names.is_empty() => measured,
        names => format!("{measured}; earlier champions took nine points in ten from {names}"),
    }
}

/// Player A's wins, draws and losses on each side.
pub(super) fn by_side(phase: &Phase) -> [(&'static str, [u64; 3]); 2] {
    let [[lost, drawn, won], second] = phase.tally.outcomes;
    let sides = phase.matchup.game.info().sides;
    [(sides[0], [won, drawn, lost]), (sides[1], second)]
}

/// The games of the whole run by `Outcome`.
pub(super) fn outcomes(snapshot: &Snapshot) -> [u64; 3] {
    Outcome::ALL.map(|outcome| {
        snapshot.tallies().flat_map(|tally| &tally.outcomes).map(|counts| counts[outcome as usize]).sum()
    })
}

pub(super) fn sides_line(snapshot: &Snapshot) -> String {
    let [second, draws, first] = outcomes(snapshot);
    let sides = snapshot.header.setup.settings.game.info().sides;
    format!("{} won {first}, {} won {second}, {draws} drawn", sides[0], sides[1])
}

fn time_text(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{seconds:.1}s"),
        _ => humantime::format_duration(std::time::Duration::from_secs(seconds as u64)).to_string(),
    }
}

pub(super) fn state_line(snapshot: &Snapshot) -> String {
    let (Snapshot { header, plan, state, .. }, settings) = (snapshot, &snapshot.header.setup.settings);
    let time = time_text(state.seconds);
    let wait = match state.waited {
        ..1.0 => String::new(),
        seconds => format!("; waited {} for the cluster, outside the budget", time_text(seconds)),
    };
    let status = variant_name(&state.status);
    let kind = variant_name(&header.setup.kind);
    let rate = games_per_second(snapshot);
    format!(
        "{status}: {kind} of {}, {}, seed {}; {} games in {time}, {rate:.1} a second{wait}",
        settings.game,
        header.setup.limit_text(),
        settings.seed,
        2 * plan.all_pairs
    )
}

pub(super) fn games_per_second(snapshot: &Snapshot) -> f64 {
    2.0 * snapshot.plan.own_pairs as f64 / snapshot.state.seconds.max(1e-3)
}

/// Each value's name, at the start and in the champion.
pub(super) fn champion_rows(snapshot: &Snapshot) -> Vec<Vec<String>> {
    let setup = &snapshot.header.setup;
    let champion = snapshot.plan.champion().filter(|_| setup.kind == RunKind::Tune || snapshot.adoptions() > 0);
    let values = champion.map(|champion| champion.values(setup.tuned_names())).unwrap_or_default();
    let start = |name: &str| setup.players[0].value(name).map_or("-".into(), short_number);
    values.into_iter().map(|(name, value)| row![name, start(&name), short_number(value)]).collect()
}

/// For a terminal: each number ends under the end of its heading.
fn right_aligned(rows: Vec<Vec<String>>) -> Vec<Vec<String>> {
    rows.into_iter().map(|cells| row![cells[0], format!("{:>8}", cells[1]), format!("{:>8}", cells[2])]).collect()
}

pub(super) fn transfer_rows(snapshot: &Snapshot) -> Vec<Vec<String>> {
    let generation = snapshot.adoptions();
    let latest = snapshot.counted(Role::Transfer).filter(|phase| phase.generation == generation);
    latest.map(|phase| row![phase.label, phase.elo(), phase.pairs()]).collect()
}

pub fn summary_text(folder: &RunFolder, snapshot: &Snapshot) -> String {
    let mut text = format!("{}\n", one_line(&answer(snapshot)));
    if let Some(outlook) = Outlook::of(folder, snapshot) {
        let next_step = outlook.next_step().map(|step| step.join(": "));
        text.extend(outlook.sentences().iter().chain(&next_step).map(|line| one_line(line) + "\n"));
    }
    let mut table = |heading: Vec<String>, rows: Vec<Vec<String>>| {
        if !rows.is_empty() {
            text += &format!("\n{}", columns(&[vec![heading], rows].concat()));
        }
    };
    table(
        study::HEADINGS.map(String::from).into(),
        study::findings(snapshot).iter().map(study::Finding::cells).collect(),
    );
    table(
        discovery::HEADINGS.map(String::from).into(),
        discovery::discovered(snapshot).iter().map(discovery::Discovered::cells).collect(),
    );
    let sizes = handover::sizes(snapshot);
    table(handover::size_headings(&sizes), handover::size_rows(&sizes));
    if let Some(standings) = Standings::of(snapshot) {
        table(ratings::HEADINGS.map(String::from).into(), standings.rows());
        table(standings.cross_headings(), standings.cross_rows());
    }
    table(row!["weight", "   start", "champion"], right_aligned(champion_rows(snapshot)));
    table(row!["champion against start", "Elo", "pairs"], transfer_rows(snapshot));
    let sides = only_phase(snapshot).into_iter().flat_map(by_side);
    table(
        row!["first player as", "won", "drawn", "lost"],
        sides.map(|(side, [won, drawn, lost])| row![side, won, drawn, lost]).collect(),
    );
    table(
        engines::HEADINGS.map(String::from).into(),
        engines::means(snapshot).iter().map(engines::EngineMeans::cells).collect(),
    );
    let is_running = snapshot.state.status == Status::Running;
    let workers = snapshot.state.pool.workers.iter().filter(|_| is_running);
    table(row!["worker", "games a second"], workers.map(|(name, rate)| row![name, format!("{rate:.1}")]).collect());
    text.push('\n');
    text.extend(
        study::players_line(folder, snapshot.header.setup.settings.game, &study::findings(snapshot))
            .map(|line| one_line(&line) + "\n"),
    );
    if let Some(phase) = only_phase(snapshot).or(snapshot.plan.phase()) {
        let line = if !phase.role.is_contest() {
            format!("{}: {} pairs", phase.label, phase.pairs())
        } else {
            describe(phase)
        };
        let _ = writeln!(text, "{}; pairs scoring 0 to 2: {}", one_line(&line), phase.tally.penta);
    }
    if let Some(line) = training_line(&snapshot.training) {
        let _ = writeln!(text, "a network of {} units has learnt from {line}", super::training::units(snapshot));
    }
    let _ = writeln!(
        text,
        "{}\n{}\n{}",
        state_line(snapshot),
        sides_line(snapshot),
        adjudication_summary(folder, snapshot)
    );
    if let Some(what) = snapshot.state.pool.waiting_for.as_ref().filter(|_| is_running) {
        let _ = writeln!(text, "waiting for {}", one_line(what));
    }
    for warning in warnings(folder, snapshot) {
        let _ = writeln!(text, "note: {}", one_line(&warning));
    }
    if let Some([play, engine]) = super::play::ways_home(folder, snapshot).filter(|_| !is_running) {
        let _ = writeln!(text, "play the champion: {}\ntake it to your page: {}", one_line(&play), one_line(&engine));
    }
    text + &format!("report: {}\n", folder.path().join("report.html").display())
}
