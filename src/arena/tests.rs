use super::check::check_oversight;
use super::referee::Call;
use super::*;
use crate::eval::POINT;
use crate::games::{Ending, GameKind, History, Move, Outcome, Position, Side};
use crate::lab::testing::setup;
use crate::player::Heartbeat;
use crate::text::variant_name;
use std::collections::HashSet;
use std::sync::Arc;

const RULES: EndingRules = EndingRules {
    adjudicate: Adjudication::Classic,
    audit: 0.0,
    plies: 80,
    lead: 3,
    margin: 300.0,
    confirm_lead: false,
    repetition: false,
    resign_moves: 0,
    resign_score: 1000,
    draw_moves: 0,
    draw_score: 10,
    draw_after: 0,
};

fn at_limit(rules: EndingRules, position: &str, opinions: [i64; 2]) -> (Outcome, Ending) {
    rules.decide(
        Call::PlyLimit,
        &GameKind::ABALONE.parse_position(position).unwrap(),
        opinions.map(|points| Some(points * POINT)),
    )
}

#[test]
fn one_sides_evaluation_alone_cannot_win_an_adjudication() {
    let level = "0e45_0a12";
    for opinions in [[99_999, 300], [300, 99_999], [5000, -5000], [-99_999, 0], [-300, -301]] {
        assert_eq!(at_limit(RULES, level, opinions), (Outcome::Draw, Ending::NoConsensus), "{opinions:?}");
    }
    assert_eq!(at_limit(RULES, level, [301, 301]), (Outcome::FirstWins, Ending::Consensus));
    assert_eq!(at_limit(RULES, level, [-301, -900]), (Outcome::SecondWins, Ending::Consensus));
    let silent =
        RULES.decide(Call::PlyLimit, &GameKind::ABALONE.parse_position(level).unwrap(), [Some(9999 * POINT), None]);
    assert_eq!(silent.0, Outcome::Draw);
}

#[test]
fn more_ejections_win_at_the_limit_unless_a_lead_of_one_is_doubted() {
    let (one_up, doubting) = ("0e45_1a1", EndingRules { confirm_lead: true, ..RULES });
    assert_eq!(at_limit(RULES, one_up, [-5000, -5000]), (Outcome::FirstWins, Ending::Limit));
    assert_eq!(at_limit(doubting, one_up, [2000, 2500]), (Outcome::FirstWins, Ending::Limit));
    assert_eq!(at_limit(doubting, one_up, [1999, 2500]), (Outcome::Draw, Ending::NoConsensus));
    assert_eq!(at_limit(doubting, "0e45_2a1", [0, 0]), (Outcome::FirstWins, Ending::Limit));
}

#[test]
fn leads_repetitions_and_scores_end_games_by_their_rules() {
    let call = |rules: EndingRules, game: &History, scores: &[i32]| {
        rules.call(game, 8, &scores.iter().copied().map(Some).collect::<Vec<_>>())
    };
    let from = |text: &str| History::new(GameKind::ABALONE.parse_position(text).unwrap());
    assert_eq!(call(RULES, &from("4e5_1a1"), &[]), Some(Call::Decided(Outcome::SecondWins, Ending::Lead)));
    assert_eq!(call(RULES, &from("4e5_2a1"), &[]), None);

    let (mut game, repeating) = (from("0e5_0a1"), EndingRules { repetition: true, ..RULES });
    for text in ["e5e6", "a1a2", "e6e5", "a2a1"].repeat(2) {
        assert_eq!(call(repeating, &game, &[]), None);
        game.play(game.position.parse_move(text, crate::games::Notation::Standard).unwrap());
    }
    assert_eq!(
        [repeating, RULES].map(|rules| call(rules, &game, &[])),
        [Some(Call::Decided(Outcome::Draw, Ending::Repetition)), None]
    );

    let scored = EndingRules { resign_moves: 2, draw_moves: 2, ..RULES };
    assert_eq!(
        call(scored, &game, &[0, -1000, -1500, -1000, -2000]),
        Some(Call::Decided(Outcome::SecondWins, Ending::Resign))
    );
    assert_eq!(call(scored, &game, &[5000, 900, 5000, 1000]), None);
    assert_eq!(call(scored, &game, &[10, -10, 0, 3]), Some(Call::Decided(Outcome::Draw, Ending::AgreedDraw)));
    assert_eq!(call(EndingRules { draw_after: 9, ..scored }, &game, &[0; 4]), None);
}

fn end_of(opening: &Opening) -> Position {
    let mut game = History::new(GameKind::ABALONE.parse_position(&opening.start).unwrap());
    game.try_play(&opening.moves).unwrap();
    game.position
}

#[test]
fn openings_are_balanced_distinct_up_to_symmetry_and_run_out() {
    let deal_all = |changes: &[&str], most: u64| {
        let mut dealer = setup("test", "quick", changes).dealer(0).unwrap();
        dealer.keep_distinct(HashSet::new());
        (0..most).map_while(|number| dealer.deal(number)).map(|(opening, _)| end_of(&opening)).collect::<Vec<_>>()
    };
    let ends = deal_all(&["opening.balance=20"], 2000);
    let judge = GameKind::ABALONE.judge(&GameKind::ABALONE.catalogue().default_evaluation());
    assert!(ends.iter().all(|end| judge(end, Side::First).abs() <= 20 * POINT && end.losses() == [0, 0]));
    assert_eq!(ends.iter().map(|end| end.symmetric_key()).collect::<HashSet<_>>().len(), 2000);
    // The daisy is the same after a half turn, so its 52 moves come in twins.
    assert_eq!(deal_all(&["opening.plies=1"], 100).len(), 26);
}

#[test]
fn a_played_pair_passes_its_check_and_any_forgery_of_it_fails() {
    let setup = setup("test", "quick", &["ending.adjudicate=classic"]);
    let (matchup, mut dealer) =
        (Arc::new(setup.matchup(setup.players[0].clone(), setup.players[1].clone())), setup.dealer(0).unwrap());
    let mut endings = HashSet::new();
    for number in 0..150 {
        let job = Job::new(0, number, matchup.clone(), dealer.deal(number).unwrap().0);
        let result = Arena::default().play(&job, &Heartbeat::default()).unwrap();
        assert_eq!(check_pair(&job, &result), Ok(()));
        endings.extend(result.games.iter().map(|game| variant_name(&game.ending)));
        let forgeries: [fn(&mut GameRecord); 5] = [
            |game| game.moves[3] = Move(4095),
            |game| game.moves.truncate(game.moves.len() - 1),
            |game| game.outcome = Outcome::ALL[(game.outcome as usize + 1) % 3],
            |game| (game.ending, game.outcome) = (Ending::Crash, Outcome::FirstWins),
            |game| (game.ending, game.opinions) = (Ending::Consensus, [Some(1 << 30); 2]),
        ];
        for forge in forgeries {
            let mut forged = result.clone();
            forge(&mut forged.games[1]);
            assert_eq!(check_pair(&job, &forged).map_err(|fault| fault.0), Err(1));
        }
    }
    assert!(["lead", "limit", "consensus", "no-consensus"].iter().all(|&name| endings.contains(name)), "{endings:?}");
}

#[test]
fn a_full_game_counts_no_marbles_and_draws_at_the_limit_or_a_third_occurrence() {
    for adjudicate in [Adjudication::None, Adjudication::Consensus] {
        let rules = EndingRules { adjudicate, plies: 400, ..RULES };
        let mut game = History::new(GameKind::ABALONE.parse_position("5e5_0a1").unwrap());
        assert_eq!(rules.call(&game, 399, &[]), None);
        assert_eq!(rules.call(&game, 400, &[]), Some(Call::Decided(Outcome::Draw, Ending::MaxPlies)));
        for text in ["e5e6", "a1a2", "e6e5", "a2a1"].repeat(2) {
            assert_eq!(rules.call(&game, 8, &[]), None);
            game.play(game.position.parse_move(text, crate::games::Notation::Standard).unwrap());
        }
        assert_eq!(rules.call(&game, 8, &[]), Some(Call::Decided(Outcome::Draw, Ending::Repetition)));
    }
}

/// The log-odds of a win are the score in units, less two.
fn by_score(units: [f64; 2], win: Option<f64>, dead: Option<f64>) -> Consensus {
    let factors = [[-2.0, 1.0, 0.0, 0.0], [-2.0, -1.0, 0.0, 0.0]];
    Consensus::Learned { forecasts: units.map(|unit| forecast::Forecast { unit, factors }), win, dead }
}

#[test]
fn a_consensus_needs_both_players_for_two_moves_each_in_their_own_units() {
    let rule = by_score([100.0, 1000.0], Some(2.0), Some(1.5));
    let ruling = |game: usize, last_scores: &[Option<i64>]| {
        let mut adjudicator = consensus::Adjudicator::new(Some(&rule), &RULES, game);
        let undecided = [[Some(150), Some(1500)], [Some(1500), Some(150)]][game];
        let scores = undecided.repeat(8).into_iter().chain(last_scores.iter().copied());
        let mut moves = scores.zip(Side::BOTH.into_iter().cycle());
        moves
            .find_map(|(score, side)| adjudicator.see(side, score.map(|points| points * POINT), &[]))
            .map(|ruling| (ruling.ply, ruling.outcome))
    };
    assert_eq!(ruling(0, &[400, 4000, 400, 4000].map(Some)), Some((20, Outcome::FirstWins)));
    assert_eq!(ruling(0, &[-400, -4000, -400, -4000].map(Some)), Some((20, Outcome::SecondWins)));
    assert_eq!(ruling(0, &[40, -400, 0, 0].map(Some)), Some((20, Outcome::Draw)));
    assert_eq!(ruling(1, &[4000, 400, 4000, 400].map(Some)), Some((20, Outcome::FirstWins)));
    for doubted in [[400, 4000, 400, 3900], [99_999, 400, 99_999, 400], [400, -4000, 400, -4000], [60, 0, 60, 0]] {
        assert_eq!(ruling(0, &doubted.map(Some)), None, "{doubted:?}");
    }
    assert_eq!(ruling(0, &[Some(400), None, Some(400), Some(4000)]), None);
}

#[test]
fn an_audited_game_notes_the_verdict_that_ends_its_twin_and_forgeries_of_either_fail() {
    let setup = setup("test", "quick", &[]);
    let matchup = Arc::new(setup.matchup(setup.players[0].clone(), setup.players[1].clone()));
    let mut dealer = setup.dealer(0).unwrap();
    let consensus = Some(Arc::new(by_score([1000.0; 2], Some(1.0), None)));
    let mut ruled = 0;
    for number in 0..12 {
        let plain = Job::new(0, number, matchup.clone(), dealer.deal(number).unwrap().0);
        let [short, audited] = [false, true].map(|is_audited| Job {
            oversight: Oversight { consensus: consensus.clone(), is_audited },
            ..plain.clone()
        });
        let [full, cut, noted] = [&plain, &short, &audited].map(|job| {
            let result = Arena::default().play(job, &Heartbeat::default()).unwrap();
            assert_eq!((check_pair(job, &result), check_oversight(job, &result)), (Ok(()), Ok(())));
            result
        });
        assert_eq!((&noted.games[0].moves, noted.cell()), (&full.games[0].moves, full.cell()));
        let Some(ruling) = noted.games[0].ruling else { continue };
        ruled += 1;
        let game = &cut.games[0];
        assert_eq!(
            (&game.moves[..], game.outcome, game.opinions),
            (&full.games[0].moves[..ruling.ply as usize], ruling.outcome, ruling.opinions)
        );
        for (job, result) in [(&audited, &cut), (&audited, &full), (&plain, &cut), (&short, &noted)] {
            assert!(check_oversight(job, result).unwrap_err().1.contains("as its job said"));
        }
        let mut forged = cut.clone();
        forged.games[0].outcome = Outcome::ALL[2 - ruling.outcome as usize];
        assert!(check_pair(&short, &forged).unwrap_err().1.contains("stops before its end"));
    }
    assert!(ruled >= 8, "{ruled}");
}

#[test]
fn an_arena_plays_a_job_alike_whatever_it_played_before() {
    let mut used = Arena::default();
    for change in ["limit.depth=2", "limit.depth=1", "limit.nodes=500"] {
        let setup = setup("test", "quick", &[change]);
        let mut dealer = setup.dealer(0).unwrap();
        let mut changed = setup.players[0].clone();
        changed.set_value("repetition", 0.0);
        for (number, player) in (0..).zip([&setup.players[0], &setup.players[0], &changed, &setup.players[1]]) {
            let matchup = Arc::new(setup.matchup(player.clone(), setup.players[1].clone()));
            let job = Job::new(0, number, matchup, dealer.deal(number).unwrap().0);
            let [again, fresh] =
                [&mut used, &mut Arena::default()].map(|arena| arena.play(&job, &Heartbeat::default()));
            assert_eq!(again.unwrap(), fresh.unwrap(), "{change}, job {number}");
        }
    }
}

#[test]
fn a_sparring_partner_loses_from_a_quiet_start_where_equals_draw() {
    // The games are few, so this takes a network that does not change with the preset.
    let setup = setup("learn", "learn", &["weights=results/reference/oriented.network", "opening.layouts=standard"]);
    let mut matchup = setup.matchup(setup.players[0].clone(), setup.players[0].clone());
    matchup.ending = matchup.ending.for_measuring();
    matchup.exploration = Some(Exploration { seed: 1, share: 0.0, sparring: 0.5 });
    let matchup = Arc::new(matchup);
    let mut dealer = setup.dealer(0).unwrap();
    let mut results = [crate::stats::Penta::default(); 2];
    for number in 0..40 {
        let job = Job::new(0, number, matchup.clone(), dealer.deal(number).unwrap().0);
        let cell = Arena::default().play(&job, &Heartbeat::default()).unwrap().cell();
        assert!(!job.is_sparring_partner(0));
        results[usize::from(job.is_sparring_partner(1))].0[cell] += 1;
    }
    let [equals, sparring] = results;
    assert!((12..=28).contains(&sparring.pairs()) && sparring.score() > equals.score() + 0.05, "{results:?}");
}
