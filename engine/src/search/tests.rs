use super::horizon::CAPTURE_PLIES;
use super::*;
use crate::abalone::Abalone;
use crate::eval::POINT;
use crate::game::testing::BuiltIn;
use crate::game::testing::positions;
use crate::game::{Game, Notation, Played};
use crate::moves::{MoveList, SLACK};
use crate::tablut::Tablut;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// Minimax with no pruning and no batches.
struct Minimax<G: BuiltIn> {
    evaluator: G::Evaluator,
    /// The keys of the game and of the line, up to the parent of the node at hand.
    keys: Vec<u64>,
    drawn_at: usize,
}

impl<G: BuiltIn> Minimax<G> {
    fn new(evaluation: &Evaluation, past: Past) -> Self {
        let drawn_at = past.drawn_at.unwrap_or(usize::MAX);
        Minimax { evaluator: G::evaluator(evaluation), keys: past.keys.to_vec(), drawn_at }
    }

    fn value(&mut self, node: &G::Node, depth: i32, ply: usize) -> Score {
        if G::is_over(node) {
            return loss_at(ply);
        }
        let key = G::hash(node);
        if self.keys.iter().rev().skip(1).step_by(2).filter(|&&earlier| earlier == key).count() + 1 >= self.drawn_at {
            return 0;
        }
        let mut list = MoveList::default();
        let mut best = loss_at(ply);
        if depth > 0 {
            G::moves(node, &mut list);
        } else {
            let mut leaves = [Leaf::default(); SLACK];
            G::evaluate(&self.evaluator, ply.is_multiple_of(2), &vec![node.clone(); SLACK], 1, &mut leaves);
            if leaves[0].is_lost() {
                return loss_at(ply + 2);
            }
            best = leaves[0].score();
            if depth > -(CAPTURE_PLIES as i32) {
                <G as Searchable>::captures(node, &mut list);
            }
        }
        self.keys.push(key);
        let best =
            list.iter().fold(best, |best, &next| best.max(-self.value(&G::child(node, next), depth - 1, ply + 1)));
        self.keys.pop();
        best
    }

    fn move_values(&mut self, position: &G::Position, depth: u32) -> Vec<(Move, Score)> {
        let value = |next| (next, -self.value(&G::child(&G::node(position), next), depth as i32 - 1, 1));
        G::legal_moves(position).into_iter().map(value).collect()
    }
}

fn move_values<G: BuiltIn>(evaluation: &Evaluation, position: &G::Position, depth: u32) -> Vec<(Move, Score)> {
    Minimax::<G>::new(evaluation, Past::default()).move_values(position, depth)
}

fn without_guesses() -> Knobs {
    Knobs { table: 0, learned_order: 0, reductions: 0, futility: 0, late_pruning: 0, ..Knobs::default() }
}

fn preset_of<G: BuiltIn>(index: usize) -> Evaluation {
    G::CATALOGUE.evaluation(&G::CATALOGUE.presets()[index].1)
}

fn choose<G: BuiltIn>(searcher: &mut Searcher<G>, position: &G::Position, keys: &[u64], bounds: &Bounds) -> Choice {
    searcher.choose(&G::node(position), Past { keys, drawn_at: None }, &[], bounds).unwrap()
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
fn both_searches_agree_with_minimax_on_a_few_positions() {
    check_against_minimax::<Abalone>(Algorithm::Plain, Knobs::default(), &[(1, 20), (2, 20), (3, 2)]);
    check_against_minimax::<Abalone>(Algorithm::Selective, without_guesses(), &[(3, 1)]);
    check_against_minimax::<Tablut>(Algorithm::Plain, Knobs::default(), &[(1, 10), (2, 4)]);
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
    check_against_minimax::<Abalone>(Algorithm::Selective, without_guesses(), &[(3, 15), (4, 1)]);
}

/// Plays on from `start`, mostly by taking moves back, and gives each position with the keys up to it.
fn shuffled<G: BuiltIn>(start: G::Position, drawn_at: usize, rng: &mut ChaCha8Rng) -> Vec<(G::Position, Vec<u64>)> {
    let mut line = vec![(start.clone(), vec![G::key(&start)])];
    for _ in 0..10 {
        let (position, keys) = line.last().unwrap();
        let seen = |child: &G::Position| keys.iter().filter(|&&key| key == G::key(child)).count();
        let children =
            |at: &G::Position| G::legal_moves(at).into_iter().map(|next| G::play(at, next)).collect::<Vec<_>>();
        let mut open = children(position);
        open.retain(|child| seen(child) + 1 < drawn_at && G::outcome(child).is_none());
        open.shuffle(rng);
        let goes_back = |child: &&G::Position| seen(child) > 0 || children(child).iter().any(|next| seen(next) > 0);
        let Some(next) = open.iter().find(goes_back).or(open.first()).cloned() else { break };
        let keys = [&keys[..], &[G::key(&next)]].concat();
        line.push((next, keys));
    }
    line
}

/// Gives the number of searches whose value the draws changed.
fn check_draws<G: BuiltIn>(algorithm: Algorithm, drawn_at: usize, depth: u32, games: usize) -> usize {
    let mut rng = ChaCha8Rng::seed_from_u64(depth.into());
    let evaluation = &preset_of::<G>(0);
    let knobs = Knobs { repetition: 0, ..without_guesses() };
    let mut searcher = Searcher::<G>::new(evaluation, algorithm, knobs, &Bounds::default());
    let mut changed = 0;
    for start in positions::<G>(7 * games, 21).into_iter().step_by(7) {
        for (position, keys) in shuffled::<G>(start, drawn_at, &mut rng).iter().skip(2) {
            let past = Past { keys, drawn_at: Some(drawn_at) };
            let values = Minimax::<G>::new(evaluation, past).move_values(position, depth);
            let best = values.iter().map(|entry| entry.1).max().unwrap();
            let choice = searcher.choose(&G::node(position), past, &[], &Bounds::to_depth(depth)).unwrap();
            let text = G::format_position(position);
            assert!(choice.value == best && values.contains(&(choice.best, best)), "depth {depth}: {text}");
            changed += usize::from(choose(&mut searcher, position, &[], &Bounds::to_depth(depth)).value != best);
        }
    }
    changed
}

#[test]
fn a_repetition_that_the_referee_would_call_is_a_draw_at_every_ply() {
    for algorithm in [Algorithm::Plain, Algorithm::Selective] {
        for (depth, games) in [(1, 20), (2, 12)] {
            assert!(check_draws::<Abalone>(algorithm, 3, depth, games) > 0);
            assert!(check_draws::<Abalone>(algorithm, 2, depth, games) > 0);
        }
    }
    assert!(check_draws::<Tablut>(Algorithm::Plain, 2, 2, 12) > 0);
}

#[test]
#[ignore = "slow"]
fn draws_are_exact_in_deeper_searches() {
    assert!(check_draws::<Abalone>(Algorithm::Plain, 3, 3, 8) > 0);
    assert!(check_draws::<Abalone>(Algorithm::Selective, 3, 3, 4) > 0);
    assert!(check_draws::<Tablut>(Algorithm::Plain, 2, 3, 3) > 0);
}

#[test]
fn one_ply_sees_a_king_who_cannot_be_stopped_and_one_who_would_be_taken() {
    let evaluation = &preset_of::<Tablut>(0);
    let bounds = Bounds::to_depth(1);
    // On the third row both of the king's ways are open.
    let rows = "..b....../........./........./..k....../........./........./..b....../........./......... w";
    let position = Tablut::parse_position(rows).unwrap();
    let mut searcher = Searcher::<Tablut>::new(evaluation, Algorithm::Plain, Knobs::default(), &bounds);
    assert_eq!(plies_to_end(choose(&mut searcher, &position, &[], &bounds).value), Some(3));

    // Now one pawn would follow him there, and take him against another.
    let rows = "........./..b....../........./..k....../........./........./..b....../........./......... w";
    let position = Tablut::parse_position(rows).unwrap();
    let step = Tablut::parse_move(&position, "c4c3", Notation::Standard).unwrap();
    let choice = searcher.choose(&position, Past::default(), &[step], &bounds).unwrap();
    assert_eq!(plies_to_end(choice.value), Some(-2));
}

/// A window makes the last ply score its children in slices, whose edges differ from a vector's.
#[test]
fn the_last_ply_is_exact_in_a_narrow_window_for_terms_criteria_and_networks() {
    let nodes: Vec<_> = positions::<Abalone>(3000, 12).iter().map(Abalone::node).collect();
    for (name, make) in Abalone::CATALOGUE.further_presets {
        let mut searcher = Searcher::<Abalone>::new(&make(), Algorithm::Plain, Knobs::default(), &Bounds::to_depth(2));
        let mut minimax = Minimax::<Abalone>::new(&make(), Past::default());
        for (index, node) in nodes.iter().enumerate() {
            let exact = minimax.value(node, 1, 1);
            assert_eq!(searcher.search(node, 1, exact - 1, exact + 1, 1), exact, "{name}, position {index}");
        }
    }
}

#[test]
fn the_penalty_for_repeating_steers_the_choice_and_is_no_part_of_the_value() {
    let evaluation = &preset_of::<Abalone>(1);
    let mut penalised_choices = 0;
    for (position, depth) in positions::<Abalone>(60, 8).iter().zip([1, 2, 2, 3].into_iter().cycle()) {
        let values = move_values::<Abalone>(evaluation, position, depth);
        let mut keys = vec![];
        let mut penalties = vec![0; values.len()];
        for (index, seen) in [2, 1, 0, 1].into_iter().cycle().take(values.len().min(28)).enumerate() {
            for _ in 0..seen {
                keys.extend([Abalone::key(&Abalone::play(position, values[index].0)), 0]);
            }
            penalties[index] = 14 * seen * seen * POINT;
        }
        let steered = |&index: &usize| best::handicapped(values[index].1, penalties[index]);
        let expected = (0..values.len()).rev().max_by_key(steered).unwrap();
        penalised_choices += usize::from(penalties[expected] > 0);
        for algorithm in [Algorithm::Plain, Algorithm::Selective] {
            let knobs = Knobs { repetition: 14, ..without_guesses() };
            let mut searcher = Searcher::<Abalone>::new(evaluation, algorithm, knobs, &Bounds::default());
            let choice = choose(&mut searcher, position, &keys, &Bounds::to_depth(depth));
            assert_eq!((choice.best, choice.value), values[expected]);
        }
    }
    assert!(penalised_choices > 0);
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
fn a_quick_win_is_preferred() {
    let position = Abalone::parse_position("0c3d4e5_5b2a1i5").unwrap();
    let mut searcher =
        Searcher::<Abalone>::new(&preset_of::<Abalone>(0), Algorithm::Plain, Knobs::default(), &Bounds::to_depth(3));
    let choice = choose(&mut searcher, &position, &[], &Bounds::to_depth(3));
    assert_eq!(
        (Abalone::spell_move(&position, choice.best, Notation::Standard), plies_to_end(choice.value)),
        ("e5d4".into(), Some(1))
    );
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
                    past: Past::default(),
                    bounds: Bounds::to_depth(depth),
                    lines,
                    threads,
                    run_all: |tasks| {
                        std::thread::scope(|scope| {
                            for task in tasks {
                                scope.spawn(task);
                            }
                        })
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

#[test]
fn picks_agree_with_a_list_of_indices() {
    use super::picks::Picks;
    let listed = |picks: Picks| {
        let mut indices = Vec::new();
        picks.each(|index| indices.push(index));
        indices
    };
    for len in [0, 1, 63, 64, 65, 128, 200, crate::moves::BATCH] {
        let items: Vec<usize> = (0..len).collect();
        assert_eq!(listed(Picks::all(len)), items);
        for period in [1, 3, 64, 97] {
            let passes = |item: usize| item % period == period - 1;
            let expected: Vec<usize> = (0..len).filter(|&item| passes(item)).collect();
            let mut picks = Picks::of(&items, |&item| passes(item));
            assert_eq!(listed(picks), expected);
            assert_eq!(listed(Picks::all(len).such_that(passes)), expected);
            for index in expected {
                assert_eq!(picks.first(), Some(index));
                picks.remove(index);
            }
            assert!(picks.is_empty());
        }
    }
}
