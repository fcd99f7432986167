use super::candidates::{seeds, variations};
use super::moments::Products;
use super::motif::{Condition, Content, Factor, Measure, Offset};
use super::regression::Regression;
use super::*;
use crate::abalone::Abalone;
use crate::abalone::TermCounter;
use crate::abalone::board::Board;
use crate::abalone::node::Node;
use crate::abalone::testing::boards;
use crate::arena::real_positions;
use crate::criteria::testing::criterion;
use crate::criteria::tree::Heading;
use crate::criteria::{Criterion, from_source, library, oracle};
use crate::eval::Evaluation;
use crate::games::{GameKind, Played};
use crate::hex::cell::{Cell, CellSet};
use crate::hex::geometry::mirror_step;
use crate::lanes::available;
use nalgebra::{DMatrix, DVector};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::{BTreeMap, BTreeSet};

/// Seeds, each varied a few times.
fn motifs(count: usize, rng: &mut ChaCha8Rng) -> Vec<Motif> {
    let mut all = seeds().into_iter().sample(rng, count);
    for motif in &mut all {
        for _ in 0..rng.random_range(0..4) {
            *motif = variations(motif).into_iter().choose(rng).unwrap();
        }
    }
    all
}

/// What the sentence says, cell by cell. None if it speaks of pushes, which the language's own tests cover.
fn count_by_hand(motif: &Motif, board: &Board) -> Option<usize> {
    let at =
        |cell: Cell, (rows, diagonals): Offset| Cell::at(cell.coordinates().0 + rows, cell.coordinates().1 + diagonals);
    let holds = |cell: Option<Cell>, content: Content| {
        let Some(cell) = cell else { return content == Content::Outside };
        let [own, enemy] = [board.own().contains(cell), board.enemy().contains(cell)];
        match content {
            Content::Own => own,
            Content::Enemy => enemy,
            Content::Empty => !own && !enemy,
            Content::NotOwn => !own,
            Content::NotEnemy => !enemy,
            Content::Outside => false,
        }
    };
    let mut ways = BTreeSet::new();
    for cell in CellSet::ALL.cells() {
        let mut fits =
            holds(Some(cell), motif.anchor) && (motif.rings.0..=motif.rings.1).contains(&(cell.ring() as u16));
        for condition in &motif.conditions {
            let content = match condition.measure {
                Measure::Allies => Content::Own,
                Measure::Enemies => Content::Enemy,
                Measure::Gaps => Content::Empty,
                _ => return None,
            };
            let beside = (0..6).filter(|&direction| holds(cell.step(direction, 1), content)).count();
            fits &= (condition.least..=condition.most).contains(&(beside as u16));
        }
        if !fits {
            continue;
        }
        for symmetry in 0..12 {
            let spots = motif.spots.iter().map(|&(offset, content)| (mirror_step(offset, symmetry), content));
            let ring = |steps: i32| {
                let (rows, diagonals) = mirror_step((0, steps), symmetry);
                super::motif::distance((cell.coordinates().0 + rows - 4, cell.coordinates().1 + diagonals - 4))
            };
            let steps = || motif.spots.iter().map(|((_, steps), _)| *steps).chain([0]);
            let [left, right] = [steps().min(), steps().max()].map(|end| ring(end.unwrap()));
            let is_headed =
                motif.heading.is_none_or(|way| if way == Heading::Inward { right < left } else { right > left });
            if is_headed && spots.clone().all(|(offset, content)| holds(at(cell, offset), content)) {
                let (row, diagonal) = cell.coordinates();
                let laid = spots.map(|(offset, content)| (row + offset.0, diagonal + offset.1, content, false));
                ways.insert(laid.chain([(row, diagonal, motif.anchor, true)]).collect::<BTreeSet<_>>());
            }
        }
    }
    let factor = match motif.factor {
        Factor::One => 1,
        Factor::Lost => board.lost(),
        Factor::Made => board.made(),
        Factor::Ahead => (board.made() > board.lost()).into(),
        Factor::Behind => (board.made() < board.lost()).into(),
        Factor::Early => (board.made() + board.lost() == 0).into(),
        Factor::Late => (board.made() + board.lost() >= 4).into(),
    };
    Some(ways.len() * factor as usize)
}

#[test]
fn a_motif_s_source_counts_what_the_motif_says() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let boards = boards().into_iter().sample(&mut rng, 6);
    let mut counting = 0;
    for motif in motifs(400, &mut rng) {
        let source = motif.source(&motif.names().next().unwrap());
        let made =
            from_source(&source).inspect_err(|cause| assert!(cause.contains("fits nowhere"), "{source}: {cause}"));
        for board in &boards {
            let Some(expected) = count_by_hand(&motif, board) else { break };
            let found = made.as_ref().map_or(0.0, |made| oracle::counts(std::slice::from_ref(made), board)[0][0]);
            assert_eq!(found, expected as f64, "{source} on {board:?}");
            counting += usize::from(expected > 0);
        }
    }
    assert!(counting > 250, "{counting}");
}

#[test]
fn no_two_motifs_share_a_sentence_so_it_says_all_that_the_source_does() {
    let mut said = BTreeMap::new();
    for motif in seeds().into_iter().chain(motifs(600, &mut ChaCha8Rng::seed_from_u64(4))) {
        let name = motif.names().next().unwrap();
        assert!(name.chars().all(|letter| letter.is_ascii_alphabetic()) && name.len() <= 40, "{name}");
        let earlier = said.insert(motif.sentence(), motif.clone());
        assert!(earlier.as_ref().is_none_or(|earlier| *earlier == motif), "{earlier:?} and {motif:?}");
    }
}

#[test]
fn sentences_and_names_say_each_part_in_a_player_s_words() {
    let condition = |measure, least, most| Condition { measure, least, most };
    let marble = Motif::of(Content::Own);
    let crowded = vec![condition(Measure::Allies, 0, 1), condition(Measure::Pushable, 1, 3)];
    let line = vec![((0, -1), Content::Enemy), ((0, 1), Content::Own)];
    for (motif, name, sentence) in [
        (
            Motif { rings: (4, 4), conditions: crowded, factor: Factor::Behind, ..marble.clone() },
            "lonelyEdgeMarbleWhenTrailing",
            "A marble of yours on the edge that touches at most one ally and can be pushed, while you trail",
        ),
        (
            Motif { spots: line, heading: Some(Heading::Inward), ..marble.clone() },
            "pairFacingEnemyOutward",
            "A pair of your marbles with an enemy straight ahead, looking outward",
        ),
        (
            Motif { rings: (0, 2), spots: vec![((2, 1), Content::Enemy)], ..marble },
            "centralMarbleOnFlank",
            "A marble of yours in the middle with an enemy on its flank",
        ),
    ] {
        let motif = motif.canonical();
        assert!(motif.is_readable());
        assert_eq!((motif.names().next().unwrap().as_str(), motif.sentence().as_str()), (name, sentence));
    }
}

#[test]
fn columns_hold_the_interpreter_s_terms_on_every_code_path() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let made = motifs(40, &mut rng).into_iter().filter_map(|motif| from_source(&motif.source("c")).ok());
    let criteria: Vec<Criterion> = made.chain(library::KAAH.iter().cloned()).collect();
    let nodes: [Node; 16] = boards().into_iter().map(Node::of).sample(&mut rng, 16).try_into().unwrap();
    let expected = nodes.map(|node| oracle::counts(&criteria, &node.board));
    for path in available() {
        for (index, column) in TermCounter::new(&criteria).columns(path, &nodes).iter().enumerate() {
            for (found, counts) in column.iter().zip(&expected) {
                assert!(
                    (f64::from(*found) - criteria[index].sides.term(counts[index])).abs() < 1e-4,
                    "{}",
                    criteria[index].source
                );
            }
        }
    }
}

#[test]
fn sweeping_columns_in_and_out_agrees_with_solving_afresh() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let rows = DMatrix::from_fn(30, 7, |_, _| rng.random_range(-1.0..1.0f64));
    let product = |one: usize, other: usize| rows.column(one).dot(&rows.column(other));
    let mut fit = Regression::new((0..7).map(|one| (0..7).map(|other| product(one, other)).collect()).collect());
    for _ in 0..40 {
        let column = rng.random_range(1..7);
        match fit.gain(column) {
            Some(gain) => {
                let with_model = (0..7).map(|other| product(column, other)).collect();
                let outsider = Products { with_model, with_itself: product(column, column) };
                assert!((fit.gain_of(&outsider).unwrap() - gain).abs() < 1e-9);
                let expected = fit.error() - gain;
                assert!(fit.add(column) && (fit.error() - expected).abs() < 1e-9);
            }
            None => fit.remove(column),
        }
        let fitted: Vec<usize> = (1..7).filter(|&column| fit.coefficient(column).is_some()).collect();
        let among = DMatrix::from_fn(fitted.len(), fitted.len(), |row, column| product(fitted[row], fitted[column]));
        let solved = among.cholesky().unwrap().solve(&DVector::from_fn(fitted.len(), |row, _| product(fitted[row], 0)));
        for (&column, expected) in fitted.iter().zip(&solved) {
            assert!((fit.coefficient(column).unwrap() - expected).abs() < 1e-9);
        }
    }
}

#[test]
fn a_copy_of_a_column_adds_nothing_under_any_ridge() {
    for (square, ridge) in [(100.0, 0.0), (100.0, 1.0), (100.0, 30.0), (1e6, 5.0)] {
        let gram = vec![vec![square; 3], vec![square, square + ridge, square], vec![square, square, square + ridge]];
        let mut fit = Regression::new(gram);
        fit.ridge = ridge;
        assert!(fit.add(1) && !fit.add(2), "{square} {ridge}");
    }
}

fn best16_with(criteria: &[(&Criterion, f64)]) -> Evaluation {
    let mut evaluation = Abalone::CATALOGUE.further_preset("best16").unwrap();
    evaluation.weights_mut().criteria =
        criteria.iter().map(|&(criterion, weight)| (criterion.clone(), weight)).collect();
    evaluation
}

fn search(student: &Evaluation, teacher: &Evaluation, most_criteria: usize) -> Search {
    let idea = |criterion: &Criterion| Idea { criterion: criterion.clone(), motif: None, length: 4.0 };
    Search {
        student: student.clone(),
        teacher: teacher.clone(),
        student_share: 0.0,
        held: student.weights().definitions().map(idea).collect(),
        offered: library::KAAH.iter().map(idea).collect(),
        earlier: Vec::new(),
        refuted: Vec::new(),
        most_criteria,
        time_price: 0.1,
        length_price: 0.3,
        swaps: 0,
        rng: ChaCha8Rng::seed_from_u64(1),
    }
}

fn fitted(search: &Search) -> Fitted {
    let positions = abalone_positions(&real_positions(GameKind::ABALONE, &search.teacher, 24));
    let positions: Vec<_> = positions.into_iter().step_by(3).take(900).collect();
    assert!(search.run(&positions[..100]).is_none());
    search.run(&positions).unwrap()
}

/// One without shapes, as discovery's own teachers are. A few hundred positions are too few to imitate one with them.
fn from_the_network(most_criteria: usize) -> Search {
    let file = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/results/reference/oriented.network")).unwrap();
    search(&best16_with(&[]), &GameKind::ABALONE.read_network(&file).unwrap(), most_criteria)
}

#[test]
fn a_planted_shape_is_found_with_its_weight_and_an_idle_criterion_is_dropped() {
    let planted = criterion("planted", "return shape(\"m . x\", { m: own & middle }, outward)");
    let idle = criterion("idle", "return count(own & allies == 3)");
    let found = fitted(&search(&best16_with(&[(&idle, 30.0)]), &best16_with(&[(&planted, -70.0)]), 12));
    let [(only, weight)] = &found.evaluation.weights().criteria[..] else { panic!("{:?}", found.ideas) };
    assert!((weight + 70.0).abs() < 2.0 && found.explained > 0.999 && found.explained_without < 0.99, "{weight}");
    for board in boards().iter().step_by(20) {
        let counts = oracle::counts(&[planted.clone(), only.clone()], board);
        assert_eq!(counts[0], counts[1], "{}", only.source);
    }
}

#[test]
#[ignore = "slow"]
fn a_refuted_motif_is_not_chosen_again() {
    let first = fitted(&from_the_network(2));
    let refuted: Vec<Motif> = first.ideas.into_iter().filter_map(|idea| idea.motif).collect();
    let second = fitted(&Search { refuted: refuted.clone(), ..from_the_network(2) });
    assert!(!refuted.is_empty() && second.ideas.len() == 2);
    assert!(second.ideas.iter().flat_map(|idea| &idea.motif).all(|motif| !refuted.contains(motif)));
}

#[test]
fn a_student_learns_nothing_from_itself() {
    let student = best16_with(&[]);
    let found = fitted(&search(&student, &student, 12));
    assert!(found.ideas.is_empty() && found.explained_without > 0.9999, "{:?}", found.ideas);
    assert!((found.evaluation.weights().get("compac").unwrap() - 2024.47).abs() < 1.0);
}

#[test]
#[ignore = "slow"]
fn a_network_gives_as_many_criteria_as_are_allowed_and_a_price_on_length_shortens_them() {
    let [free, dear] = [0.0, 2.0].map(|length_price| fitted(&Search { length_price, ..from_the_network(3) }));
    let names: BTreeSet<&str> = free.evaluation.weights().definitions().map(|each| each.name.as_str()).collect();
    assert!(names.len() == 3 && free.explained > free.explained_without + 0.02, "{:?}", free.ideas);
    let mean_length =
        |found: &Fitted| found.ideas.iter().map(|idea| idea.length).sum::<f64>() / found.ideas.len() as f64;
    assert!(mean_length(&dear) < mean_length(&free), "{:?}", dear.ideas);
}

#[test]
#[ignore = "slow"]
fn swaps_give_the_same_on_any_threads_and_the_student_s_share_changes_only_weights() {
    let [one, other] = [(1, 0.0), (3, 0.5)].map(|(threads, student_share)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fitted(&Search { swaps: 3, student_share, ..from_the_network(5) })).evaluation
    });
    assert!(one.weights().definitions().eq(other.weights().definitions()));
    assert_ne!(one.weights().get("center"), other.weights().get("center"));
}
