use super::horizon::CAPTURE_PLIES;
use super::*;
use crate::abalone::Abalone;
use crate::eval::POINT;
use crate::game::testing::BuiltIn;
use crate::game::testing::positions;
use crate::game::{Game, Notation, Played};
use crate::tablut::Tablut;

/// Minimax with no pruning and no batches.
fn minimax<G: BuiltIn>(evaluator: &G::Evaluator, node: &G::Node, depth: i32, ply: usize) -> Score {
    if G::is_over(node) {
        return loss_at(ply);
    }
    let mut list = MoveList::default();
    let mut best = loss_at(ply);
    if depth > 0 {
        G::moves(node, &mut list);
    } else {
        let searcher_moves = ply.is_multiple_of(2);
        best = G::appraise(evaluator, node, searcher_moves) * if searcher_moves { 1 } else { -1 };
        if depth > -(CAPTURE_PLIES as i32) {
            <G as Searchable>::captures(node, &mut list);
        }
    }
    list.iter().fold(best, |best, &next| best.max(-minimax::<G>(evaluator, &G::child(node, next), depth - 1, ply + 1)))
}

fn move_values<G: BuiltIn>(evaluation: &Evaluation, position: &G::Position, depth: u32) -> Vec<(Move, Score)> {
    let value =
        |next| -minimax::<G>(&G::evaluator(evaluation), &G::child(&G::node(position), next), depth as i32 - 1, 1);
    G::legal_moves(position).into_iter().map(|next| (next, value(next))).collect()
}

fn preset_of<G: BuiltIn>(index: usize) -> Evaluation {
    G::CATALOGUE.evaluation(&G::CATALOGUE.presets()[index].1)
}

fn choose<G: BuiltIn>(searcher: &mut Searcher<G>, position: &G::Position, keys: &[u64], bounds: &Bounds) -> Choice {
    searcher.choose(&G::node(position), keys, &[], bounds).unwrap()
}

fn check_against_minimax<G: BuiltIn>(algorithm: Algorithm, knobs: Knobs, samples: &[(u32, usize)]) {
    for preset in 0..G::CATALOGUE.presets().len() {
        let evaluation = &preset_of::<G>(preset);
        let mut searcher = Searcher::<G>::new(evaluation, algorithm, knobs, &Bounds::default());
        for &(depth, count) in samples {
            for position in positions::<G>(count * 5, u64::from(depth) * 10 + preset as u64).iter().step_by(5) {
                let values = move_values::<G>(evaluation, position, depth);
                let expected = values.iter().rev().max_by_key(|entry| entry.1).unwrap();
                let choice = choose(&mut searcher, position, &[], &Bounds::to_depth(depth));
                assert_eq!((choice.best, choice.value), *expected, "depth {depth}: {}", G::format_position(position));
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_plain_search_finds_the_first_move_of_the_exact_minimax_value() {
    check_against_minimax::<Abalone>(Algorithm::Plain, Knobs::default(), &[(1, 100), (2, 300), (3, 20), (4, 1)]);
    check_against_minimax::<Tablut>(Algorithm::Plain, Knobs::default(), &[(1, 60), (2, 40), (3, 2)]);
}

#[test]
#[ignore = "slow"]
fn the_selective_search_is_exact_with_its_guesses_switched_off() {
    let mut knobs = Knobs::default();
    KNOBS
        .iter()
        .filter(|knob| knob.is_switch() && !["pvs", "killers", "history"].contains(&knob.name))
        .for_each(|knob| knobs.set(knob, 0));
    check_against_minimax::<Abalone>(Algorithm::Selective, knobs, &[(3, 15), (4, 1)]);
}

/// A window makes the last ply score its children in slices, whose edges differ from a vector's.
#[test]
fn the_last_ply_is_exact_in_a_narrow_window_for_terms_criteria_and_networks() {
    let nodes: Vec<_> = positions::<Abalone>(3000, 12).iter().map(Abalone::node).collect();
    for (name, make) in Abalone::CATALOGUE.further_presets {
        let mut searcher = Searcher::<Abalone>::new(&make(), Algorithm::Plain, Knobs::default(), &Bounds::to_depth(2));
        for (index, node) in nodes.iter().enumerate() {
            let exact = minimax::<Abalone>(searcher.evaluator(), node, 1, 1);
            assert_eq!(searcher.search(node, 1, exact - 1, exact + 1, 1), exact, "{name}, position {index}");
        }
    }
}

#[test]
fn a_repeated_position_costs_its_penalty_at_every_depth() {
    let evaluation = &preset_of::<Abalone>(1);
    for (position, depth) in positions::<Abalone>(60, 8).iter().zip([1, 2, 2, 3].into_iter().cycle()) {
        let mut values = move_values::<Abalone>(evaluation, position, depth);
        let mut keys = vec![];
        for (entry, seen) in values.iter_mut().zip([2, 1, 0, 0].into_iter().cycle()).take(36) {
            (0..seen).for_each(|_| keys.extend([Abalone::key(&Abalone::play(position, entry.0)), 0]));
            entry.1 = best::handicapped(entry.1, 140 * seen * seen * POINT);
        }
        let mut searcher = Searcher::<Abalone>::new(evaluation, Algorithm::Plain, Knobs::default(), &Bounds::default());
        let choice = choose(&mut searcher, position, &keys, &Bounds::to_depth(depth));
        assert_eq!((choice.best, choice.value), *values.iter().rev().max_by_key(|entry| entry.1).unwrap());
    }
}

#[test]
fn a_node_limit_is_kept_and_a_new_game_forgets_the_last() {
    let bounds = Bounds { nodes: Some(20_000), ..Bounds::default() };
    for algorithm in [Algorithm::Plain, Algorithm::Selective] {
        let mut searcher = Searcher::<Abalone>::new(&preset_of::<Abalone>(2), algorithm, Knobs::default(), &bounds);
        let mut play = || {
            searcher.new_game();
            positions::<Abalone>(40, 9).iter().map(|at| choose(&mut searcher, at, &[], &bounds)).collect::<Vec<_>>()
        };
        let choices = play();
        assert_eq!(choices, play());
        assert!(choices.iter().all(|choice| choice.nodes < 22_000 && (choice.depth >= 2 || is_decisive(choice.value))));
    }
}

#[test]
fn asking_for_the_line_changes_no_later_move() {
    for (algorithm, bounds) in [(Algorithm::Selective, Bounds::to_nodes(5000)), (Algorithm::Plain, Bounds::to_depth(3))]
    {
        let [mut asked, mut other] =
            [(); 2].map(|()| Searcher::<Abalone>::new(&preset_of::<Abalone>(2), algorithm, Knobs::default(), &bounds));
        for position in positions::<Abalone>(100, 3) {
            let choice = choose(&mut asked, &position, &[], &bounds);
            assert_eq!(choice, choose(&mut other, &position, &[], &bounds));
            let line = asked.expected_line(&Abalone::node(&position), &choice, &bounds);
            assert!(line[0] == choice.best && (line.len() == choice.depth as usize || is_decisive(choice.value)));
            let play = |at, &next| Abalone::is_legal(&at, next).then(|| Abalone::play(&at, next));
            assert!(line.iter().try_fold(position, play).is_some());
        }
    }
}

#[test]
fn a_cancelled_search_comes_back_with_a_legal_move() {
    let start = Abalone::layout("belgian")[0];
    let bounds = Bounds { stop: Some(Arc::new(|| true)), ..Bounds::to_depth(40) };
    let mut searcher =
        Searcher::<Abalone>::new(&preset_of::<Abalone>(0), Algorithm::Plain, Knobs::default(), &Bounds::to_depth(40));
    assert!(Abalone::is_legal(&start, choose(&mut searcher, &start, &[], &bounds).best));
}

#[test]
fn a_quick_win_is_preferred_and_a_drawing_repetition_is_taken_only_when_behind() {
    let position = Abalone::parse_position("0c3d4e5_5b2a1i5").unwrap();
    let mut searcher =
        Searcher::<Abalone>::new(&preset_of::<Abalone>(0), Algorithm::Plain, Knobs::default(), &Bounds::to_depth(3));
    let choice = choose(&mut searcher, &position, &[], &Bounds::to_depth(3));
    assert_eq!(
        (Abalone::spell_move(&position, choice.best, Notation::Standard), plies_to_end(choice.value)),
        ("e5d4".into(), Some(1))
    );

    let mut searcher =
        Searcher::<Tablut>::new(&preset_of::<Tablut>(0), Algorithm::Plain, Knobs::default(), &Bounds::to_depth(2));
    for position in positions::<Tablut>(40, 4) {
        let mut values = move_values::<Tablut>(&preset_of::<Tablut>(0), &position, 2);
        let keys = [Tablut::key(&Tablut::play(&position, values[0].0)), 0];
        values[0].1 = 0;
        let choice = choose(&mut searcher, &position, &keys, &Bounds::to_depth(2));
        assert_eq!(choice.value, values.iter().map(|entry| entry.1).max().unwrap());
    }
}

#[test]
fn analysis_covers_every_root_move_and_gives_legal_lines_on_any_number_of_threads() {
    let evaluation = &preset_of::<Abalone>(1);
    for position in positions::<Abalone>(30, 11).iter().step_by(10) {
        let mut exact = move_values::<Abalone>(evaluation, position, 3);
        exact.sort_by_key(|entry| -entry.1);
        for (threads, lines) in [(1, 3), (2, 200), (7, 4)] {
            for (algorithm, depth) in [(Algorithm::Plain, 3), (Algorithm::Selective, 6)] {
                let request = Analysis {
                    evaluation,
                    algorithm,
                    knobs: Knobs::default(),
                    bounds: Bounds::to_depth(depth),
                    lines,
                    threads,
                    run_all: |tasks| {
                        std::thread::scope(|scope| tasks.into_iter().for_each(|task| drop(scope.spawn(task))))
                    },
                };
                let found = analyze::<Abalone>(&Abalone::node(position), &request);
                assert_eq!(
                    (found.covered, found.depth, found.lines.len()),
                    (exact.len(), depth, lines.min(exact.len()))
                );
                assert!(
                    found.lines.is_sorted_by_key(|line| -line.value)
                        && found.lines.iter().all(|line| line.value > -INFINITY)
                );
                for (line, expected) in found.lines.iter().zip(&exact) {
                    let end = line.moves.iter().try_fold(*position, |at, &next| {
                        Abalone::is_legal(&at, next).then(|| Abalone::play(&at, next))
                    });
                    assert!(end.is_some());
                    if algorithm == Algorithm::Plain {
                        assert_eq!((line.moves[0], line.value), *expected);
                    }
                }
            }
        }
    }
}

#[test]
fn the_table_keeps_the_sides_apart_and_forced_results_relative() {
    let table = TranspositionTable::new(256);
    let entry =
        table::TableEntry { value: loss_at(9), best: Move(77), depth: 5, is_lower_bound: false, is_upper_bound: true };
    table.store(12345, 4, entry);
    assert_eq!(table.probe(12345, 5), None);
    assert_eq!(table.probe(12345, 2), Some(table::TableEntry { value: loss_at(7), ..entry }));
}
