use super::candidates::{seeds, variations};
use super::moments::Products;
use super::motif::{Condition, Content, Factor, Measure, Offset, distance};
use super::regression::Regression;
use super::*;
use crate::abalone::Abalone;
use crate::abalone::TermCounter;
use crate::abalone::board::Board;
use crate::abalone::node::Node;
use crate::abalone::testing::boards;
use crate::arena::real_positions;
use crate::criteria::testing::criterion;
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
use std::collections::BTreeSet;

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
    let is_plain = motif.rings == (0, 4) && motif.conditions.is_empty();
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
        for symmetry in (0..12).filter(|_| fits) {
            let spots = motif.spots.iter().map(|&(offset, content)| (mirror_step(offset, symmetry), content));
            if spots.clone().all(|(offset, content)| holds(at(cell, offset), content)) {
                let (row, diagonal) = cell.coordinates();
                let laid = spots.map(|(offset, content)| (row + offset.0, diagonal + offset.1, content, false));
                ways.insert(laid.chain([(row, diagonal, motif.anchor, !is_plain)]).collect::<BTreeSet<_>>());
            }
        }
    }
    let factor = match motif.factor {
        Factor::One => 1,
        Factor::Lost => board.lost(),
        Factor::Made => board.made(),
    };
    Some(ways.len() * factor as usize)
}

#[test]
fn a_motif_s_source_counts_what_the_motif_says() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let boards = boards().into_iter().sample(&mut rng, 6);
    let mut counting = 0;
    for motif in motifs(400, &mut rng) {
        let source = motif.source(&motif.short_name());
        let made = from_source(&source).inspect_err(|cause| {
            assert!(motif.spots.iter().any(|spot| spot.1 == Content::Outside), "{source}: {cause}")
        });
        for board in &boards {
            let Some(expected) = count_by_hand(&motif, board) else { break };
            let found = made.as_ref().map_or(0.0, |made| oracle::counts(std::slice::from_ref(made), board)[0][0]);
            assert_eq!(found, expected as f64, "{source} on {board:?}");
            counting += usize::from(expected > 0);
        }
        for &(offset, _) in motif.spots.iter().filter(|(offset, _)| distance(*offset) > 1) {
            assert!(
                source.contains(["two steps", "three steps", "four steps"][distance(offset) as usize - 2]),
                "{source}"
            );
        }
    }
    assert!(counting > 500, "{counting}");
}

#[test]
fn sentences_say_each_part() {
    let condition = |measure, least, most| Condition { measure, least, most };
    let marble = Motif::of(Content::Own);
    let crowded = vec![condition(Measure::Allies, 0, 1), condition(Measure::Enemies, 2, 6)];
    let line = vec![((0, 1), Content::Enemy), ((0, 2), Content::Outside)];
    let gaps = vec![((1, 2), Content::Empty), ((2, 1), Content::Empty)];
    for (motif, name, sentence) in [
        (
            Motif { rings: (4, 4), conditions: crowded, factor: Factor::Lost, ..marble.clone() },
            "edgeLonelyPressedLosing",
            "Each marble on the edge with at most one own marble beside it and at least two enemies beside it, times the marbles lost",
        ),
        (
            Motif { spots: line, ..marble.clone() },
            "anyFoeRim",
            "Each way that a marble has one enemy beside it and one place off the board two steps away in line, in one line as drawn",
        ),
        (
            Motif { rings: (0, 2), spots: gaps, ..marble },
            "innerGap",
            "Each way that a marble on rings 0 to 2 has two empty cells two steps away out of line, as drawn",
        ),
    ] {
        assert_eq!((motif.short_name().as_str(), motif.sentence().as_str()), (name, sentence));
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
        fitted
            .iter()
            .zip(&solved)
            .for_each(|(&column, expected)| assert!((fit.coefficient(column).unwrap() - expected).abs() < 1e-9));
    }
}

fn best16_with(criteria: &[(&Criterion, f64)]) -> Evaluation {
    let mut evaluation = Abalone::CATALOGUE.further_preset("best16").unwrap();
    evaluation.weights_mut().criteria =
        criteria.iter().map(|&(criterion, weight)| (criterion.clone(), weight)).collect();
    evaluation
}

fn fitted(student: &Evaluation, teacher: &Evaluation, most_criteria: usize) -> Fitted {
    let idea = |criterion: &Criterion| Idea { criterion: criterion.clone(), motif: None };
    let search = Search {
        student: student.clone(),
        teacher: teacher.clone(),
        student_share: 0.0,
        held: student.weights().definitions().map(idea).collect(),
        offered: library::KAAH.iter().map(idea).collect(),
        most_criteria,
        time_price: 0.1,
        rng: ChaCha8Rng::seed_from_u64(1),
    };
    let positions: Vec<_> =
        abalone_positions(&real_positions(GameKind::ABALONE, teacher, 24)).into_iter().step_by(3).take(1200).collect();
    assert!(search.run(&positions[..100]).is_none());
    search.run(&positions).unwrap()
}

#[test]
fn a_planted_shape_is_found_with_its_weight_and_an_idle_criterion_is_dropped() {
    let planted = criterion("planted", "return shape(\"m ? . x\", { m: own & (ring1 | ring2 | ring3) })");
    let idle = criterion("idle", "return count(own & allies == 3)");
    let found = fitted(&best16_with(&[(&idle, 30.0)]), &best16_with(&[(&planted, -70.0)]), 12);
    let [(only, weight)] = &found.evaluation.weights().criteria[..] else { panic!("{:?}", found.ideas) };
    assert!((weight + 70.0).abs() < 0.1 && found.explained > 0.9999 && found.explained_without < 0.99, "{weight}");
    for board in boards().iter().step_by(20) {
        let counts = oracle::counts(&[planted.clone(), only.clone()], board);
        assert_eq!(counts[0], counts[1], "{}", only.source);
    }
}

#[test]
fn a_student_learns_nothing_from_itself() {
    let student = best16_with(&[]);
    let found = fitted(&student, &student, 12);
    assert!(found.ideas.is_empty() && found.explained_without > 0.9999, "{:?}", found.ideas);
    assert!((found.evaluation.weights().get("compac").unwrap() - 2024.47).abs() < 1.0);
}

#[test]
fn a_network_gives_as_many_criteria_as_are_allowed_under_distinct_names() {
    let found = fitted(&best16_with(&[]), &Abalone::CATALOGUE.further_preset("learned").unwrap(), 3);
    let names: BTreeSet<&str> = found.evaluation.weights().definitions().map(|each| each.name.as_str()).collect();
    assert!(names.len() == 3 && found.explained > found.explained_without + 0.02, "{:?}", found.ideas);
}

#[test]
fn a_picture_marks_just_the_cells_of_one_match_and_the_example_changes_a_move() {
    let wedge = criterion("wedge", "return shape(\"o o x .\")");
    let [with, without] = [best16_with(&[(&wedge, 200.0)]), best16_with(&[])];
    let positions = abalone_positions(&real_positions(GameKind::ABALONE, &with, 1));
    let drawn = picture(&wedge, &positions).unwrap();
    let count = |piece: char| drawn.pieces.matches(piece).count();
    assert_eq!((count('b'), count('w'), drawn.marked.len()), (2, 1, 4), "{drawn:?}");
    let changed = changed_move(&with, &without, &positions).unwrap();
    assert_ne!(changed.with, changed.without);
    assert!(changed_move(&with, &with, &positions).is_none());
}
