//! What a match or test found.

use crate::plan::{Phase, Stop, TELLING_PAIRS};
use crate::report::json::Contest;
use crate::report::phases::{by_side, only_phase};
use crate::report::warning::Warning;
use crate::report::{Table, engines, with_caveat};
use crate::stats::{Model, Sprt, Verdict};
use crate::store::{Snapshot, Status};
use crate::text::{count_of, row, short_number};
use serde_json::{Value, json};

pub fn answer(snapshot: &Snapshot) -> String {
    match only_phase(snapshot) {
        Some(phase) => with_caveat(snapshot, engines::spoilt(snapshot, phase).unwrap_or_else(|| finding(phase))),
        None => "No pair has been finished yet.".into(),
    }
}

fn finding(phase: &Phase) -> String {
    let [a, b] = phase.matchup.players.each_ref().map(|player| &player.name);
    if phase.pairs() == 0 {
        return format!("{a} has not finished a pair against {b} yet.");
    }
    let mut pairs = count_of(phase.pairs(), "pair");
    if phase.tally.forfeits() > 0 {
        pairs += &format!(", with {} of the games forfeited", phase.tally.forfeits());
    }
    let elo = phase.elo();
    let verdict = phase.sprt.zip(phase.verdict()).map(|(sprt, verdict)| verdict_text(a, b, &sprt, verdict));
    match verdict {
        Some(verdict) if elo.too_few_games => format!("{verdict}; {} after {pairs}.", elo.phrase()),
        Some(verdict) => format!("{verdict}. The estimate, biased by stopping, is {elo} Elo (95%) over {pairs}."),
        None if elo.too_few_games => format!("{a} against {b}: {} after {pairs}.", elo.phrase()),
        None => {
            let score = 100.0 * phase.tally.penta.score();
            format!("{a} scored {score:.1}% against {b}: {elo} Elo (95%) over {pairs}.")
        }
    }
}

fn verdict_text(a: &str, b: &str, sprt: &Sprt, verdict: Verdict) -> String {
    let unit = if sprt.model == Model::Normalized { "normalized Elo" } else { "Elo" };
    let h0 = format!("{:+} {unit}", sprt.elo0);
    let h1 = format!("{:+} {unit}", sprt.elo1);
    match verdict {
        Verdict::Accepted => format!(
            "{a} passed against {b}: H1 ({h1}) is accepted over H0 ({h0}), with a false-pass rate of {}%",
            short_number(100.0 * sprt.alpha)
        ),
        Verdict::Rejected => format!(
            "{a} failed against {b}: H1 ({h1}) is rejected for H0 ({h0}), with a false-fail rate of {}%",
            short_number(100.0 * sprt.beta)
        ),
        Verdict::Undecided => format!("{a} against {b} is undecided between H0 ({h0}) and H1 ({h1})"),
    }
}

pub fn sides_table(snapshot: &Snapshot) -> Table {
    let mut rows = Vec::new();
    for (side, [won, drawn, lost]) in only_phase(snapshot).into_iter().flat_map(by_side) {
        rows.push(row![side, won, drawn, lost]);
    }
    Table::new(["first player as", "won", "drawn", "lost"], rows)
}

pub fn warning(snapshot: &Snapshot) -> Option<Warning> {
    let phase = only_phase(snapshot)?;
    if snapshot.state.status != Status::Finished || phase.stop == Some(Stop::Openings) || phase.tally.is_spoilt {
        return None;
    }
    match phase.verdict() {
        Some(Verdict::Undecided) if phase.stop.is_none() => Some(Warning::BudgetEndedTest),
        Some(Verdict::Undecided) => Some(Warning::TestUndecided),
        None if phase.pairs() < TELLING_PAIRS => Some(Warning::ShortMatch { pairs: phase.pairs() }),
        _ => None,
    }
}

pub fn json(snapshot: &Snapshot) -> Value {
    json!(only_phase(snapshot).map(Contest::of))
}
