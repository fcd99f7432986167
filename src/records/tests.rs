use super::*;
use crate::games::{Game, Notation, with_game};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const GAME: &str = "[Event \"Déco\"]\n[Variant \"belgian\"]\n[Result \"0-1\"]\n[Notation \"Aba-Pro\"]\n\n1. a1b2 a5b5\n2. i9h8 i5h5 0-1\n";

fn read(text: &str) -> Vec<Result<Vec<Move>, String>> {
    GameFile::parse(text.into(), None)
        .transcripts()
        .map(|game| game.map(|game| game.moves).map_err(|fault| fault.to_string()))
        .collect()
}

fn random_game<G: Game>(game: GameKind, seed: u64) -> Transcript {
    let start = crate::games::testing::positions::<G>(1, seed).remove(0);
    let (mut rng, mut position, mut moves) = (ChaCha8Rng::seed_from_u64(seed), start.clone(), vec![]);
    while let Some(&next) = G::legal_moves(&position).choose(&mut rng).filter(|_| moves.len() < 120) {
        position = G::play(&position, next);
        moves.push(next);
    }
    let name = "\"] [Result \"1-0\"] \\ {x} é";
    let players = [name.into(), "b".into()];
    Transcript {
        game,
        event: "?".into(),
        date: "????.??.??".into(),
        players,
        start: G::format_position(&start),
        moves,
        outcome: None,
        termination: String::new(),
        lab: None,
    }
}

#[test]
fn what_is_written_reads_back_in_every_game_and_notation() {
    for (game, notation) in [
        (GameKind::Abalone, Notation::Standard),
        (GameKind::Abalone, Notation::Nacre),
        (GameKind::Tablut, Notation::Standard),
        (GameKind::Chess960, Notation::Standard),
    ] {
        for seed in 0..40 {
            let written = with_game!(game, G => random_game::<G>(game, seed));
            let text = to_pgn(&written, notation).unwrap();
            let found =
                GameFile::parse(text.clone(), None).transcript(0).unwrap_or_else(|fault| panic!("{fault}\n{text}"));
            assert_eq!(
                (found.game, found.start, found.moves, found.players),
                (game, written.start, written.moves, written.players)
            );
        }
    }
}

#[test]
fn games_as_people_write_them_read_like_clean_ones() {
    for untidy in [
        format!("My games\n\n{GAME}\n\n"),
        GAME.to_uppercase(),
        GAME.replace("]\n[", "] ["),
        GAME.replace("]\n", " ]  \n\n  "),
        GAME.replace("1. a1b2 a5b5", "1.a1b2!? {a (long)\n[%clk 1] remark; yes} (1. i9h8 (1. a2b3)) 1... a5b5 $1 ; so"),
    ] {
        assert_eq!(read(&untidy), read(GAME), "{untidy}");
    }
    assert_eq!(read(GAME)[0].as_ref().unwrap().len(), 4);
}

#[test]
fn a_bad_game_is_named_by_line_and_ply_and_spoils_no_other() {
    for (old, new, fault) in [
        ("i9h8", "e5e6", "game 2, line 14, ply 3: \"e5e6\" is not a legal move"),
        ("i5h5 0-1", "i5h5 1-0", "game 2, line 14, ply 4: the Result tag"),
        ("i5h5 0-1", "i5h5", "game 2, line 14, ply 4: the moves end without a result"),
        ("2. i9h8", "{ 2. i9h8", "game 2, line 13, ply 2: the moves end without a result"),
        ("Aba-Pro", "", "game 2, line 8, tags: expected a Notation"),
        ("belgian", "custom", "game 2, line 8, tags: the Variant"),
    ] {
        let games = read(&[GAME, &GAME.replace(old, new), GAME].concat());
        assert!(games[0].is_ok() && games[2].is_ok() && games[1].as_ref().unwrap_err().starts_with(fault), "{games:?}");
    }
}

#[test]
fn the_parts_of_a_score_add_up_to_it_exactly() {
    use crate::games::abalone::Abalone;
    use crate::player::Playable;
    let weights = &GameKind::Abalone.catalogue().preset("texel").unwrap();
    let (explainer, judge) = (Explainer::<Abalone>::new(weights), Abalone::judge(weights));
    for position in crate::games::testing::positions::<Abalone>(200, 3) {
        for side in Side::BOTH {
            assert_eq!(
                explainer.parts(&position, side).iter().map(|part| part.1).sum::<f64>(),
                judge(&position, side) as f64 / POINT as f64
            );
        }
    }
}
