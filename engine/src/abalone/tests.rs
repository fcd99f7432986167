use super::board::Board;
use super::movegen::Ejections;
use super::node::Node;
use super::oracle::Oracle;
use super::testing::{at, boards};
use super::*;
use crate::game::testing::{check_laws, table};
use crate::game::{erase, perft};
use crate::lanes;
use crate::search::Searchable;

#[test]
fn perft_matches_the_published_counts() {
    for (layout, counts) in [
        ("standard", [44, 1936, 98_912, 5_045_110, 283_320_928]),
        ("belgian", [52, 2692, 149_322, 8_270_666, 483_942_012]),
    ] {
        assert_eq!([1, 2, 3, 4, 5].map(|depth| perft::<Abalone>(&at(layout), depth)), counts);
    }
}

#[test]
fn layouts_match_the_published_positions() {
    for row in table(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/abalone_layouts.csv"))) {
        assert_eq!(position_text::pos_ref(&at(row[0])), row[1]);
    }
    assert_eq!(position_text::rows(&at("belgian")), "ww1bb/wwwbbb/1ww1bb1/8/9/8/1bb1ww1/bbbwww/bb1ww b");
}

#[test]
fn every_code_path_lists_the_oracles_moves_in_one_order() {
    let sorted = |mut boards: Vec<Board>| {
        boards.sort_by_key(|board| (board.0.mover, board.0.waiter));
        boards
    };
    for board in boards() {
        let expected = sorted(Oracle::of(&board).children());
        let ejecting: Vec<Board> = expected.iter().copied().filter(|child| child.lost() > board.made()).collect();
        let mut orders = Vec::new();
        for path in lanes::available() {
            let [mut all, mut captures] = [(); 2].map(|()| MoveList::default());
            path.run(AllMoves, &board, &mut all);
            path.run(Ejections, &board, &mut captures);
            for (list, expected) in [(all, &expected), (captures, &ejecting)] {
                assert_eq!(
                    &sorted(list.iter().map(|&legal| shapes::play(&board, legal)).collect()),
                    expected,
                    "{}",
                    path.name()
                );
                orders.push(list.to_vec());
            }
        }
        assert!(orders.chunks(2).all(|order| order == &orders[..2]));
    }
}

#[test]
fn a_node_kept_up_by_moves_equals_one_counted_afresh() {
    for board in boards() {
        let (node, mut list) = (Node::of(board), MoveList::default());
        assert_eq!(Abalone::pass(&node), Some(Node::of(board.swapped())));
        Abalone::moves(&node, &mut list);
        for &legal in list.iter() {
            assert_eq!(Abalone::child(&node, legal), Node::of(shapes::play(&board, legal)));
        }
    }
}

#[test]
fn the_laws_of_all_games_hold() {
    check_laws::<Abalone>(&[Notation::Standard, Notation::Nacre]);
}

#[test]
fn moves_are_spelt_as_both_notations_define() {
    for (position, aba_pro, nacre) in [
        ("0c3_0i9", "c3d4", "c3d4"),
        ("0a1b2c3_0i9", "a1b2", "a1d4"),
        ("0g6h6_0f6", "h6g6", "h6f6"),
        ("0c23_0i9", "c2c3d3", "c2d4"),
        ("0f4g4h4_0i9", "f4h4e3", "h4e3"),
    ] {
        let legal = Abalone::parse_move(&at(position), aba_pro, Notation::Standard).unwrap();
        assert_eq!(
            [Notation::Standard, Notation::Nacre].map(|notation| move_text::format(legal, notation)),
            [aba_pro, nacre]
        );
    }
    let read = |text| Abalone::parse_move(&at("0c23_0i9"), text, Notation::Standard);
    assert_eq!(read("C3C2D4"), read("c2c3d3"));
}

#[test]
fn a_finished_game_has_no_moves() {
    assert_eq!(erase::<Abalone>(at("0e5_6a1")).result(), Some((Outcome::FirstWins, Ending::Ejections)));
    assert_eq!(perft::<Abalone>(&at("0e5_6a1"), 1), 0);
    assert_eq!(erase::<Abalone>(at("0a1_0a2b12")).result(), Some((Outcome::SecondWins, Ending::NoMove)));
}

#[test]
fn impossible_positions_are_refused() {
    for (text, cause) in [
        ("", "expected a posRef"),
        ("_", "expected 0 to 6 lost"),
        ("0a1_0a1", "both sides stand on a1"),
        ("0a11_0b1", "a1 is named twice"),
        ("0a6_0b1", "a6 is not a cell"),
        ("7a1_0b1", "found \"7\""),
        ("6a1_6b1", "both sides have lost six"),
        ("0_0a1", "has 0 marbles"),
        ("0j1_0a1", "found \"j\""),
        ("0a12345b123456c12345_0i5", "16 marbles; expected 1 to 15"),
        ("01_0a1", "has 0 marbles"),
        ("5/6/7/8/9/8/7/6/5 b", "has 0 marbles"),
        ("bw4/6/7/8/9/8/7/6/5 b", "expected 5 cells"),
    ] {
        let refusal = Abalone::parse_position(text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}
