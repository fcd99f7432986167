use super::*;
use crate::abalone::Abalone;
use crate::abalone::criteria::testing::{criterion, generated};
use crate::abalone::criteria::{Criterion, library, oracle};
use crate::abalone::eval::fused::{Factors, unweighted};
use crate::abalone::node::Node;
use crate::abalone::testing::{at, boards};
use crate::eval::{Leaf, MAX_WEIGHT, MOST_CRITERIA_POINTS, POINT, to_fixed};
use crate::game::Played;
use crate::game::testing::table;
use crate::lanes::{CHOSEN, available};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn the_library_counts_as_kaah_does_on_every_code_path() {
    let text = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/kaah_terms.csv"));
    let columns: Vec<&str> = text.lines().next().unwrap().split(',').collect();
    let (rows, counter) = (table(text), Counter::new(&library::KAAH));
    assert_eq!((rows.len(), library::KAAH.len(), columns.len()), (500, 35, 71));
    for (index, row) in rows.iter().enumerate() {
        let board = at(row[0]).board;
        let mut found: Vec<_> = available().into_iter().map(|path| counter.counts(path, &Node::of(board))).collect();
        found.extend((index % 10 == 0).then(|| oracle::counts(&library::KAAH, &board)));
        for (criterion, counts) in found.iter().flat_map(|counts| library::KAAH.iter().zip(counts)) {
            for (side, count) in ["own", "enemy"].iter().zip(counts) {
                let column = columns.iter().position(|name| *name == format!("{}_{side}", criterion.name)).unwrap();
                let expected: f64 = row[column].parse().unwrap();
                assert!((count - expected).abs() < 1e-5, "{} {}: {count}, not {expected}", row[0], columns[column]);
            }
        }
    }
}

#[test]
fn the_compiled_terms_are_as_the_language_puts_them() {
    let counter = Counter::new(&library::TERMS);
    for node in boards().into_iter().map(Node::of) {
        let terms = unweighted(&node);
        for (criterion, counts) in library::TERMS.iter().zip(counter.counts(*CHOSEN, &node)) {
            let index = Abalone::CATALOGUE.term_names().position(|name| name == criterion.name).unwrap();
            assert_eq!(criterion.sides.term(counts), terms[index], "{}", criterion.name);
        }
    }
}

/// What the criteria add to each node's score, in every code path alike.
fn added_scores(weighted: &[(Criterion, f64)], nodes: &[Node], searcher_moves: bool) -> Vec<i64> {
    let factors = &Factors::of([1.0; 16])[usize::from(searcher_moves)];
    let by_path = available().into_iter().map(|path| {
        let [mut plain, mut full] = [[Leaf::default(); 8]; 2];
        path.run(factors, (nodes, 8), &mut plain[..]);
        Machine::new(weighted).unwrap().evaluate(path, factors, searcher_moves, (nodes, 8), &mut full);
        assert_eq!(plain.map(Leaf::is_unsettled), full.map(Leaf::is_unsettled));
        (0..8).map(|lane| full[lane].score() - plain[lane].score()).collect::<Vec<_>>()
    });
    by_path.reduce(|one, other| (assert_eq!(one, other), one).1).unwrap()
}

#[test]
fn generated_criteria_count_and_score_as_the_interpreter_says_and_alike_under_symmetry() {
    let (boards, mut rng) = (boards(), ChaCha8Rng::seed_from_u64(5));
    let mut varied = 0;
    for (round, criteria) in generated(400, 5).chunks(20).chain([&library::KAAH[..]]).enumerate() {
        let nodes: Vec<Node> = (0..8).map(|_| Node::of(*boards.choose(&mut rng).unwrap())).collect();
        let expected: Vec<_> = nodes.iter().map(|node| oracle::counts(criteria, &node.board)).collect();
        let counter = Counter::new(criteria);
        for (node, expected) in nodes.iter().zip(&expected) {
            let image = Node::of(node.board.mirrored(rng.random_range(1..12)));
            for found in available().into_iter().flat_map(|path| [node, &image].map(|node| counter.counts(path, node)))
            {
                for (index, criterion) in criteria.iter().enumerate() {
                    assert_eq!(found[index], expected[index], "{} on {:?}", criterion.source, node.board);
                    assert!(found[index][0].abs() <= criterion.magnitude as f64);
                }
            }
        }
        varied += (0..criteria.len())
            .filter(|&index| expected.iter().any(|counts| counts[index] != expected[0][index]))
            .count();

        let reach = [50.0, MAX_WEIGHT][round % 2];
        let weighted: Vec<_> = criteria.iter().map(|each| (each.clone(), rng.random_range(-reach..reach))).collect();
        for searcher_moves in [true, false] {
            let score = |counts: &Vec<[f64; 2]>| {
                let each = weighted.iter().zip(counts).map(|((criterion, weight), &[own, enemy])| {
                    let term = if searcher_moves {
                        criterion.sides.term([own, enemy])
                    } else {
                        -criterion.sides.term([enemy, own])
                    };
                    (term * criterion.divisor as f64).round() as i64 * to_fixed(weight / criterion.divisor as f64)
                });
                each.sum::<i64>().clamp(-MOST_CRITERIA_POINTS * POINT, MOST_CRITERIA_POINTS * POINT)
            };
            assert_eq!(added_scores(&weighted, &nodes, searcher_moves), expected.iter().map(score).collect::<Vec<_>>());
        }
    }
    assert!(varied > 300, "only {varied} criteria varied");
}

#[test]
fn no_weight_brings_a_score_near_that_of_a_win() {
    let huge = criterion("huge", "return 16000 * count(own)");
    let nodes = [Node::of(at("0a123_0i5").board); 8];
    let limit = MOST_CRITERIA_POINTS * POINT;
    assert_eq!(added_scores(&[(huge.clone(), MAX_WEIGHT)], &nodes, true), [limit; 8]);
    assert_eq!(added_scores(&[(huge, -MAX_WEIGHT)], &nodes, true), [-limit; 8]);
}

#[test]
fn work_is_shared_and_a_weight_of_zero_costs_nothing() {
    let operations = |criteria: &[(&str, f64)]| {
        let weighted: Vec<_> = criteria.iter().map(|&(body, weight)| (criterion("c", body), weight)).collect();
        Machine::new(&weighted).map(|machine| machine.operations())
    };
    let crowded = "return count(own & neighbours(enemy) >= 3) * groups";
    let alone = operations(&[(crowded, 1.0)]);
    assert_eq!(operations(&[(crowded, 0.0)]), None);
    assert_eq!(operations(&[(crowded, 1.0), ("return territory", 0.0)]), alone);
    assert_eq!(operations(&[(crowded, 1.0), ("return count(own & neighbours(enemy) == 1)", 1.0)]), alone);
    assert_eq!(operations(&[(crowded, 1.0), ("return forEnemy(largestGroup)", 1.0)]), alone);
    assert!(operations(&[(crowded, 1.0), ("return territory", 1.0)]) > alone);
}
