use super::*;
use crate::abalone::Abalone;
use crate::criteria::testing::criterion;
use crate::games::{Game, Notation, Played};

fn best16_with(criterion: &Criterion, weight: f64) -> Evaluation {
    let mut evaluation = Abalone::CATALOGUE.further_preset("best16").unwrap();
    evaluation.weights_mut().criteria = vec![(criterion.clone(), weight)];
    evaluation
}

fn drawn(body: &str) -> String {
    Diagram::of(&criterion("c", body), None).unwrap().text()
}

#[test]
fn a_diagram_has_each_cell_of_the_shape_and_those_that_it_skips() {
    assert_eq!(drawn("return shape(\"# m ? n\", { m: own & rim, n: ~own }) * lost"), " #  (b)  ?  ./w\n");
    assert_eq!(drawn("return shape(`\no m ?\n   ? x`, { m: own })"), " b  (b)  ?\n       ?   w\n");
}

#[test]
fn boards_count_once_or_twice_and_mark_just_the_cells_that_count() {
    let wedge = criterion("wedge", "return shape(\"o o x .\")");
    let player = best16_with(&wedge, 0.0);
    let showroom = Showroom::new(&player, 2);
    let Lesson { picture: Some(barest), board: Some(board), .. } = showroom.boards(&wedge) else { panic!() };
    let count = |piece: char| barest.pieces.matches(piece).count();
    assert_eq!((count('b'), count('w'), barest.marked.len()), (2, 1, 4), "{barest:?}");
    assert!(board.count == Some(1.0) && board.marked.len() == 4 && board.pieces.matches('b').count() > 8, "{board:?}");
    // Play never has so few pairs.
    let thinned = showroom.boards(&criterion("pair", "return shape(\"o o\")")).board.unwrap();
    assert!(matches!(thinned.count, Some(1.0 | 2.0)), "{thinned:?}");
}

#[test]
fn a_reason_is_what_really_follows_and_neither_noise_nor_the_wrong_sign_has_one() {
    let threat = criterion("threat", "return count(own & ejectable)");
    let player = best16_with(&threat, 0.0);
    let games = Showroom::new(&player, 60).games;
    let reasons = reason::measured(&threat, false, &player, &games);
    let ejection = reasons.iter().find(|reason| reason.setback == reason::Setback::Ejection).unwrap();
    assert!(ejection.is_own && ejection.rate > 2.0 * ejection.usual_rate, "{ejection:?}");
    assert!(ejection.sentence().starts_with("When you have it, you lose a marble within 4 turns in "));
    let if_good = reason::measured(&threat, true, &player, &games);
    assert!(if_good.iter().all(|reason| reason.setback != reason::Setback::Ejection || !reason.is_own));
    let parity = criterion("parity", "return [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1][count((own | enemy) & c4)]");
    for is_good in [false, true] {
        assert!(reason::measured(&parity, is_good, &player, &games).is_empty());
    }
}

#[test]
fn the_line_after_ignoring_a_criterion_is_legal_and_ends_a_marble_down() {
    let pushable = criterion("pushed", "return count(own & pushable)");
    let lesson = Showroom::new(&best16_with(&pushable, -200.0), 12).lesson(&pushable);
    let ChangedMove { position, without, line, counts: Some([heeded, ignored]), .. } = lesson.changed_move.unwrap()
    else {
        panic!()
    };
    assert!(heeded < ignored && line[0] == without);
    let start = Abalone::parse_position(&position).unwrap();
    let play = |position: Position, text: &String| {
        Abalone::play(&position, Abalone::parse_move(&position, text, Notation::Standard).unwrap())
    };
    let end = line.iter().fold(start, play);
    assert_eq!(end.turn, start.turn);
    assert_eq!(end.board.lost() - start.board.lost(), end.board.made() - start.board.made() + 1);
}

#[test]
fn a_marble_is_worth_the_material_and_what_the_terms_count_of_it() {
    let every = criterion("every", "return count(own)");
    let mut player = Abalone::CATALOGUE.further_preset("nothing").unwrap();
    *player.weights_mut().get_mut("edge").unwrap() = -50.0;
    player.weights_mut().criteria = vec![(every, 300.0)];
    assert_eq!(marble_points(&player), 2000.0 + 50.0 + 300.0);
}
