//! The audit, on games whose scores are random walks.

use super::*;
use crate::arena::forecast::Watch;
use crate::arena::{GameRecord, Job, Opening, Trace};
use crate::games::{Ending, Move, Outcome, Side};
use crate::lab::testing::setup;
use crate::plan::Plan;
use rand_chacha::ChaCha8Rng;

/// A game is won when the walk reaches ±12. With the chance `upsets`, the other player then wins.
fn walk(rng: &mut ChaCha8Rng, game: usize, scales: [f32; 2], upsets: f64) -> GameRecord {
    let (mut lead, mut scores) = (0.0f32, Vec::new());
    while lead.abs() < 12.0 && scores.len() < 400 {
        lead += rng.random_range(-1.0..1.0) + 0.02 * lead;
        scores.push(Some(lead * scales[(game + scores.len()) % 2]));
    }
    let a_wins = (lead > 0.0) != rng.random_bool(upsets);
    let outcome =
        if lead.abs() < 12.0 { Outcome::Draw } else { Outcome::win_for(Side::BOTH[game ^ usize::from(!a_wins)]) };
    let record = GameRecord::new(vec![Move(0); scores.len()], outcome, Ending::Ejections);
    GameRecord { trace: Some(Trace { first_seat: game, scores }), ..record }
}

/// Plays a match, and gives each job's oversight and the notes.
fn play(pairs: u64, scales: [f32; 2], upsets: impl Fn(u64) -> f64) -> (Vec<Oversight>, Vec<String>) {
    play_ruled(pairs, scales, upsets, false)
}

/// The verdicts that the games note follow their scores, unless they all hold.
fn play_ruled(
    pairs: u64,
    scales: [f32; 2],
    upsets: impl Fn(u64) -> f64,
    all_hold: bool,
) -> (Vec<Oversight>, Vec<String>) {
    let setup = setup("match", "quick", &[&format!("budget.max_pairs={pairs}")]);
    let mut plan = Plan::new(&setup);
    let job = |plan: &mut Plan, number| plan.job(&setup, number, Opening { start: "".into(), moves: vec![] }).unwrap();
    let mut offered: Vec<Job> = Vec::new();
    for number in 0..pairs {
        // As a pool of any size would, take every job as soon as it is offered.
        for next in offered.len() as u64..plan.horizon() {
            offered.push(job(&mut plan, next));
        }
        assert!(offered.len() as u64 >= pairs.min(number + 64));
        let own = job(&mut plan, number);
        assert_eq!(own, offered[number as usize]);
        let mut rng = stream(1, 0, number, Stream::Opening);
        let games = [0, 1].map(|game| {
            let record = walk(&mut rng, game, scales, upsets(number));
            let trace = if own.oversight.is_audited { record.trace.clone() } else { None };
            let ruling = trace.as_ref().map(|trace| {
                let leader = Side::BOTH[game ^ usize::from(trace.scores.last().unwrap().unwrap() < 0.0)];
                let outcome = if all_hold { record.outcome } else { Outcome::win_for(leader) };
                crate::arena::Ruling { ply: 0, outcome, ending: Ending::Consensus, opinions: [None; 2] }
            });
            GameRecord { trace, ruling, ..record }
        });
        plan.accept(&setup, &own, &PairResult { games, effort: Default::default() });
    }
    let note = |output| if let Output::Note { text, .. } = output { Some(text) } else { None };
    (offered.into_iter().map(|job| job.oversight).collect(), plan.outbox.into_iter().filter_map(note).collect())
}

fn win_level(oversight: &Oversight) -> Option<f64> {
    if let Some(Consensus::Learned { win, .. }) = oversight.consensus.as_deref() { *win } else { None }
}

/// The wins that a rule gives in a thousand fresh games, and how many of them hold.
fn verdicts(oversight: &Oversight) -> (usize, usize) {
    let Some(&Consensus::Learned { forecasts, win: Some(odds), .. }) = oversight.consensus.as_deref() else {
        return (0, 0);
    };
    let (mut rng, mut verdicts, mut held) = (stream(2, 0, 0, Stream::Opening), 0, 0);
    for _ in 0..1000 {
        let (record, mut watch) = (walk(&mut rng, 0, [1.0; 2], 0.0), Watch::new(forecasts, 400));
        let mut seen = record.trace.as_ref().unwrap().moves().map(|(seat, score)| watch.see(seat, score));
        if let Some(winner) = seen.find_map(|agreement| agreement.wins.iter().position(|&found| found >= odds)) {
            verdicts += 1;
            held += usize::from(record.outcome == Outcome::win_for(Side::BOTH[winner]));
        }
    }
    (verdicts, held)
}

#[test]
fn the_learned_rule_is_rarely_wrong_and_the_same_at_any_scales() {
    let (oversights, _) = play(1500, [1.0, 1.0], |_| 0.0);
    assert!(oversights[..96].iter().all(|early| early.is_audited && early.consensus.is_none()));
    let audited = oversights[700..].iter().filter(|oversight| oversight.is_audited).count();
    assert!((55..110).contains(&audited), "{audited}");
    let (verdicts, held) = verdicts(&oversights[1499]);
    assert!(verdicts > 900 && held * 100 >= verdicts * 97, "{held} of {verdicts}");

    let (scaled, _) = play(1500, [1.0 / 1024.0, 512.0], |_| 0.0);
    assert!(oversights.iter().map(win_level).eq(scaled.iter().map(win_level)));
}

#[test]
fn a_rule_that_turns_unreliable_stops_giving_verdicts_with_a_note() {
    let (oversights, notes) = play(1500, [1.0, 1.0], |number| if number < 500 { 0.0 } else { 0.3 });
    assert!(verdicts(&oversights[500]).0 > 900 && verdicts(&oversights[1499]).0 < 10);
    assert!(
        notes.iter().any(|note| note.contains("to their end overturned") && note.contains(" wins, so")),
        "{notes:?}"
    );
    assert!(verdicts(&play(600, [1.0, 1.0], |_| 0.3).0[599]).0 < 10);
}

#[test]
fn a_customary_rule_ends_no_game_before_it_is_proven_and_never_comes_back_after_it_fails() {
    let setup = setup("match", "quick", &["ending.adjudicate=consensus", "ending.resign_moves=3"]);
    let mut phase = Plan::new(&setup).phase().unwrap().clone();
    let mut auditor = Auditor::of(&phase, 1).unwrap();
    assert!((0..auditor.horizon()).all(|number| auditor.oversight(1, &phase, number).is_audited));
    let game = GameRecord::new(Vec::new(), Outcome::Draw, Ending::MaxPlies);
    let result = PairResult { games: [game.clone(), game], effort: Default::default() };
    for (wins, draws, in_force) in [
        ((19, 19), (30, 30), [false, false]),
        ((20, 20), (60, 80), [true, false]),
        ((39, 40), (390, 400), [true, true]),
        ((40, 50), (400, 450), [false, false]),
        ((9990, 10_000), (9950, 10_000), [false, false]),
    ] {
        let [wins, draws] = [wins, draws].map(|(held, audited)| VerdictCounts { audited, held, ..Default::default() });
        phase.tally.audit = AuditCounts { wins, draws, ..AuditCounts::default() };
        phase.tally.penta.0[2] = auditor.next_review;
        auditor.learn(&mut phase, &result, &mut Vec::new());
        assert_eq!(auditor.in_force(), in_force, "{wins:?} {draws:?}");
    }
}

#[test]
fn a_rule_that_was_switched_off_stays_off() {
    let (oversights, notes) = play(6000, [1.0, 1.0], |number| if (500..900).contains(&number) { 0.5 } else { 0.0 });
    let off = (500..6000).find(|&number| win_level(&oversights[number]).is_none()).unwrap();
    assert!(oversights[off..].iter().all(|oversight| win_level(oversight).is_none()));
    assert!(notes.iter().any(|note| note.contains(&format!("switched off after the first {off} of"))), "{notes:?}");
}

#[test]
fn no_note_speaks_of_overturned_verdicts_while_all_have_held() {
    let (oversights, notes) = play_ruled(1500, [1.0, 1.0], |number| if number < 500 { 0.0 } else { 0.3 }, true);
    assert!(verdicts(&oversights[1499]).0 < 10 && notes.is_empty(), "{notes:?}");
}
