use super::*;
use crate::abalone::oracle::Oracle;
use crate::abalone::testing::{at, boards};
use crate::eval::{MAX_WEIGHT, POINT};
use crate::game::perft;
use crate::game::testing::table;
use crate::lanes;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn counts_and_terms_match_abalassembly() {
    let rows = table(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/abalone_terms.csv")));
    assert_eq!(rows.len(), 400);
    for row in rows {
        let position = at(row[0]);
        let mut found = vec![perft::<Abalone>(&position, 1) as f64, perft::<Abalone>(&position, 2) as f64];
        found.push(Abalone::material(&Abalone::node(&position)) as f64);
        found.extend(Abalone::node_terms(&Abalone::node(&position)));
        assert_eq!(found.len(), row.len() - 1);
        for (column, (found, expected)) in found.iter().zip(&row[1..]).enumerate() {
            assert!((found - expected.parse::<f64>().unwrap()).abs() < 1e-4, "{} column {column}: {found}", row[0]);
        }
    }
}

#[test]
fn every_code_path_gives_the_same_scores_within_two_points_of_the_oracle() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for (round, batch) in boards().chunks(24).enumerate() {
        let reach = [1.0, 100.0, MAX_WEIGHT][round % 3];
        let used = if round % 4 == 0 { 11 } else { 16 };
        let weights: [f64; 16] =
            std::array::from_fn(|term| if term < used { rng.random_range(-reach..=reach) } else { 0.0 });
        let nodes: Vec<Node> = batch.iter().copied().map(Node::of).collect();
        for searcher_moves in [false, true] {
            let scored = lanes::available().into_iter().map(|path| {
                let mut leaves = [Leaf::default(); 24];
                path.run(&Factors::of(weights)[usize::from(searcher_moves)], (&nodes[..], 24), &mut leaves[..]);
                leaves
            });
            let scored: Vec<_> = scored.collect();
            assert!(scored.iter().all(|leaves| leaves == &scored[0]));
            for (board, leaf) in batch.iter().zip(scored[0]) {
                let real = if searcher_moves {
                    Oracle::of(board).score(&weights)
                } else {
                    -Oracle::of(&board.swapped()).score(&weights)
                };
                assert!((leaf.score() as f64 / POINT as f64 - real).abs() < 2.0, "{board:?}");
                let can_eject = Oracle::of(board).children().iter().any(|child| child.lost() > board.made());
                assert_eq!(leaf.is_unsettled(), can_eject);
            }
        }
    }
}
