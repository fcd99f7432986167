use super::*;
use crate::games::perft;
use crate::games::testing::check_laws;
use std::collections::HashSet;

type Chess960 = Chess<true>;

fn at(text: &str) -> Board {
    Chess960::parse_position(text).unwrap()
}

fn first_rank(board: &Board) -> String {
    Chess960::pieces(board)[56..].into()
}

#[test]
fn all_starts_are_distinct_legal_and_read_back() {
    let starts: Vec<Board> = (0..960).map(|number| Chess960::layout(&number.to_string()).remove(0)).collect();
    assert_eq!([0, 518, 959].map(|number| first_rank(&starts[number])), ["BBQNNRKR", "RNBQKBNR", "RKRNNQBB"]);
    assert_eq!(starts.iter().map(first_rank).collect::<HashSet<_>>().len(), 960);
    for start in &starts {
        let rank = first_rank(start);
        assert_eq!((rank.find('B').unwrap() + rank.rfind('B').unwrap()) % 2, 1);
        assert_eq!(rank.replace(['B', 'N', 'Q'], ""), "RKR");
        assert_eq!(Chess960::pieces(start)[..8], rank.to_lowercase());
        assert_eq!(&at(&Chess960::format_position(start)), start);
        assert_eq!(&at(&format!("{}/pppppppp/8/8/8/8/PPPPPPPP/{rank} w KQkq - id \"x\";", rank.to_lowercase())), start);
    }
    assert!(Chess960::layout("960").is_empty());
    assert_eq!(Chess960::layout("random").len(), 959);
    assert!(!Chess960::layout("random").contains(&starts[518]));
}

#[test]
fn perft_matches_the_published_counts() {
    for (fen, counts) in [
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", [21, 528, 12_189, 326_672]),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", [20, 479, 10_471, 273_318]),
        ("qnbnr1kr/ppp1b1pp/4p3/3p1p2/8/2NPP3/PPP1BPPP/QNB1R1KR w HEhe - 1 9", [29, 899, 26_578, 824_055]),
    ] {
        assert_eq!([1, 2, 3, 4].map(|depth| perft::<Chess960>(&at(fen), depth)), counts);
    }
}

#[test]
fn castling_corner_cases() {
    for (fen, castle, after) in [
        ("4k3/8/8/8/8/8/8/6KR w H -", "g1h1", Some(".....RK.")),
        ("4k3/8/8/8/8/8/8/5KR1 w G -", "f1g1", Some(".....RK.")),
        ("4k3/8/8/8/8/8/8/3RK3 w D -", "e1d1", Some("..KR....")),
        ("4k3/8/8/8/8/8/8/RK6 w A -", "b1a1", Some("..KR....")),
        ("4k3/8/8/8/8/8/8/RK1N4 w A -", "b1a1", None),
        ("4k3/8/8/8/8/8/8/1K5R w H -", "b1h1", Some(".....RK.")),
        ("k3r3/8/8/8/8/8/8/1K5R w H -", "b1h1", None),
        ("4k3/8/8/8/8/8/8/rRK5 w B -", "c1b1", None),
        ("1r2k3/8/8/8/8/8/8/R3K3 w A -", "e1a1", Some("..KR....")),
    ] {
        let legal = Chess960::parse_move(&at(fen), castle, Notation::Protocol);
        assert_eq!(legal.map(|legal| first_rank(&Chess960::play(&at(fen), legal))).as_deref(), after, "{fen}");
    }
}

#[test]
fn the_rules_own_endings() {
    for (fen, ending) in [
        ("R3k3/8/4K3/8/8/8/8/8 b - - 100 90", Some(Ending::Checkmate)),
        ("k7/2Q5/8/8/8/8/8/7K b - -", Some(Ending::Stalemate)),
        ("k7/8/8/8/8/8/8/6RK b - - 100 90", Some(Ending::FiftyMoves)),
        ("k7/8/8/8/8/8/8/6NK b - -", Some(Ending::Material)),
        ("kb6/8/8/8/8/8/8/6BK b - -", Some(Ending::Material)),
        ("kb6/8/8/8/8/8/8/5B1K b - -", None),
    ] {
        assert_eq!(crate::games::erase::<Chess960>(at(fen)).result().map(|result| result.1), ending, "{fen}");
    }
}

#[test]
fn an_en_passant_right_counts_only_if_it_can_be_used() {
    let differs = |rank: &str| {
        Chess960::key(&at(&format!("k7/8/8/8/{rank}/8/8/K7 b - e3")))
            != Chess960::key(&at(&format!("k7/8/8/8/{rank}/8/8/K7 b - -")))
    };
    assert_eq!([differs("3pP3"), differs("2p1P3")], [true, false]);
}

#[test]
fn the_laws_of_all_games_hold() {
    check_laws::<Chess960>(&[Notation::Standard, Notation::Protocol]);
    check_laws::<Chess<false>>(&[Notation::Standard, Notation::Protocol]);
}

#[test]
fn a_move_is_read_however_a_game_file_spells_it_and_never_by_a_guess() {
    let board = at("r3k2r/1P6/8/3pP3/8/2n2N2/1P1B4/RN2K2R w KQkq d6 0 9");
    let read = |text| Chess960::parse_move(&board, text, Notation::Standard).map(|code| decode(code).to_string());
    for (meant, spellings) in [
        ("e1h1", &["O-O", "0-0", "o-o+", "OO", "e1g1", "e1h1", "Ke1-g1"][..]),
        ("e5d6", &["exd6", "ed6", "e5xd6", "e5:d6", "exd6ep", "Pe5d6", "e5d6"]),
        ("b7a8q", &["bxa8=Q+", "bxa8Q", "b7a8q", "b7xa8/Q++", "ba8=♕"]),
        ("f3g5", &["Ng5", "Nf3-g5", "Nfg5", "N3g5", "♘g5", "ng5", "f3g5", "Ng5!?"]),
        ("b2c3", &["bxc3", "bc3"]),
        ("d2c3", &["Bxc3", "Bd2xc3"]),
    ] {
        for text in spellings {
            assert_eq!(read(text).as_deref(), Some(meant), "{text}");
        }
    }
    for text in ["O-O-O", "Kh1", "Kg1", "d6", "b8", "b8=K", "Bf3g5", "--", "0000", "Z0", "", "Sg5"] {
        assert_eq!(read(text), None, "{text}");
    }
    assert_eq!(Chess960::parse_move(&at("k7/8/8/8/8/8/8/KN3N2 w - -"), "Nd2", Notation::Standard), None);
}

#[test]
fn counters_come_from_a_fen_or_from_epd_operations() {
    for (tail, counters) in [
        ("92 70", (92, 70)),
        ("hmvc 92; fmvn 70;", (92, 70)),
        ("id \"hmvc 3; a, b\"; fmvn 70; bm e4; hmvc 92", (92, 70)),
        ("92 70;5;label", (92, 70)),
        (",17,4", (0, 1)),
        ("bm e4; acd 12;", (0, 1)),
    ] {
        let board = at(&format!("4k3/8/8/8/8/8/4P3/R3K3 w Q - {tail}"));
        assert_eq!((board.halfmove_clock(), board.fullmove_number()), counters, "{tail}");
    }
    assert!(Chess960::parse_position("4k3/8/8/8/8/8/4P3/R3K3 w Q - hmvc x;").is_err());
}
