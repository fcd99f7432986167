use super::*;
use crate::games::Notation;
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

fn random_game(game: GameKind, seed: u64) -> Transcript {
    let start = crate::games::random_positions(*game, 1, seed).remove(0);
    let (mut rng, mut position, mut moves) = (ChaCha8Rng::seed_from_u64(seed), start.clone(), vec![]);
    while let Some(&next) = position.legal_moves().choose(&mut rng)
        && moves.len() < 120
    {
        position = position.play(next);
        moves.push(next);
    }
    let name = "\"] [Result \"1-0\"] \\ {x} é";
    let players = [name.into(), "b".into()];
    Transcript {
        game,
        event: "?".into(),
        date: "????.??.??".into(),
        players,
        start: start.text(),
        moves,
        outcome: None,
        termination: String::new(),
        opening_plies: 0,
        lab: None,
    }
}

#[test]
fn what_is_written_reads_back_in_every_game_and_notation() {
    for (game, notation) in [
        (GameKind::ABALONE, Notation::Standard),
        (GameKind::ABALONE, Notation::Nacre),
        (GameKind::of::<pentalab_engine::tablut::Tablut>(), Notation::Standard),
        (GameKind::CHESS_960, Notation::Standard),
    ] {
        for seed in 0..40 {
            let written = random_game(game, seed);
            let text = to_pgn(&written, &PgnStyle::plain(notation)).unwrap();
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
fn the_whole_import_format_of_pgn_reads_like_its_export_format() {
    let clean = read("[Event \"a\"]\n\n1. e4 Nf6 2. e5 d5 3. exd6 *\n");
    assert_eq!(clean[0].as_ref().unwrap().len(), 5);
    for text in [
        "1. e4 Nf6 2. e5 d5 3. exd6",
        "e4 Nf6 e5 d5 exd6 e.p.",
        "1 e4 Nf6 2 e5 d5 3 exd6e.p.*",
        "My games (1990\n\n1.e2-e4 Ng8-f6 2.e4-e5 d7-d5 3.e5xd6 *\nThat was all.",
        "[Event\n\"a\"\n][Site \"b \"c\" d\"] 1. e2e4 g8f6 2. e4e5 d7d5 3. e5d6 *",
        "% remark\n[Event \"a\"] ; more\n{before}\n1. e4$1$14 1... Nf6!? +- 2. e5 N <later> 2. ... d5 ± 3. exd6 = * *",
        "[Event \"a\"]\n1. e4 {quoting\n[Event \"b\"]\n1. d4 *} Nf6 (1... -- (1... Z0 1-0) {)}) 2. e5 d5 ; {\n3. exd6 *",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
}

#[test]
fn games_are_told_apart_without_tags_results_or_moves() {
    for (text, plies) in [
        ("1. e4 e5 1-0 1. d4 *\nc4 c5 Nf3 0-1", &[2, 1, 3][..]),
        ("1. e4 e5\n2. Nf3\n1. d4\n\n1. c4 e5", &[3, 1, 2]),
        ("[Event \"a\"]\n1. e4\n[Event \"b\"]\n\n[Event \"c\"]\n1. d4 d5 *\n\n1. c4 *", &[1, 0, 2, 1]),
        ("e2e4 e7e5\nd2d4 d7d5 c2c4\n*\n # e4 lines\nc4", &[2, 3, 1]),
        ("[Event \"a\"]\n1. e4 e5\n\n1. d4 d5\n2. c4", &[2, 3]),
        ("[Event \"a\"]\n1. f3 e5 2. g4 Qh4#0-1", &[4]),
    ] {
        assert_eq!(read(text).into_iter().map(|game| game.unwrap().len()).collect::<Vec<_>>(), plies, "{text}");
    }
}

#[test]
fn kaahs_files_keep_their_colours_whoever_moves_first_and_however_long_the_game() {
    let start = "0a12b123c23g78h789i89_0a45b456c56g45h456i56";
    let list = format!("moves;start;result\n1. a5b5 a1b2;{start};n\n;{start};=\nnonsense\na1b2;{start};?");
    let games: Vec<_> = GameFile::parse(list, None).transcripts().collect();
    let [Ok(first), Ok(second), Err(third), Ok(fourth)] = &games[..] else { panic!("{} games", games.len()) };
    assert!(first.start.ends_with(" w") && third.line == 4);
    assert_eq!(
        [first, second, fourth].map(|game| (game.moves.len(), game.result_text())),
        [(2, "1-0"), (0, "1/2-1/2"), (1, "*")]
    );

    let plies = ["c2d2", "c6d7", "d2c2", "d7c6"].into_iter().cycle().take(1000);
    let tree = plies.fold(String::new(), |text, next| {
        text + &format!("{{\"nacre\": \"{next}\", \"is_origin\": true, \"children\": [")
    });
    let saved = format!(
        "{{\"Players\": {{\"P1_black\": \"A\", \"P2_white\": \"A\"}}, \"Winner\": \"A\", \"Tree\": {{\"pos\": \"{start}\", \"children\": [{tree}{}]}}}}",
        "]}".repeat(1000)
    );
    let game = GameFile::parse(saved.clone(), None).transcript(0).unwrap();
    assert_eq!((game.moves.len(), game.outcome), (1000, None));
    assert!(read(&saved.replace("true", "false"))[0].as_ref().unwrap_err().contains("is_origin"));
    assert!(read(&saved[..2000])[0].as_ref().unwrap_err().contains("not a saved game"));
    assert!(read(&format!("{{\"Tree\": {}", "{\"children\":[".repeat(49_000)))[0].is_err());
}

#[test]
fn a_bad_game_is_named_by_line_and_ply_and_spoils_no_other() {
    for (old, new, fault) in [
        ("i9h8", "e5e6", "game 2, line 14, ply 3: \"e5e6\" is not a legal move"),
        ("i5h5 0-1", "i5h5 1-0", "game 2, line 14, ply 4: the Result tag"),
        ("i5h5 0-1", "i5h5 0-1 a2b3", "game 2, line 14, ply 4: \"a2b3\" stands after the result"),
        ("2. i9h8", "{ 2. i9h8", "game 2, line 14, ply 2: a comment is not closed"),
        ("2. i9h8", "< 2. i9h8", "game 2, line 14, ply 2: a < is not closed"),
        ("2. i9h8", "( 2. i9h8", "game 2, line 15, ply 2: a variation is not closed"),
        ("\"0-1\"]", "\"0-1]", "game 2, line 10, tags: expected"),
        ("Aba-Pro", "", "game 2, line 8, tags: expected a Notation"),
        ("belgian", "custom", "game 2, line 8, tags: the Variant"),
    ] {
        let games = read(&[GAME, &GAME.replace(old, new), GAME].concat());
        assert!(games[0].is_ok() && games[2].is_ok() && games[1].as_ref().unwrap_err().starts_with(fault), "{games:?}");
    }
}

#[test]
fn the_parts_of_a_score_add_up_to_it_exactly() {
    let game = GameKind::ABALONE;
    let weights = &GameKind::ABALONE.catalogue().preset("texel").unwrap();
    let (explainer, judge) = (Explainer::new(*game, weights), game.judge(weights));
    for position in crate::games::random_positions(*game, 200, 3) {
        for side in Side::BOTH {
            assert_eq!(
                explainer.parts(&position, side).iter().map(|part| part.1).sum::<f64>(),
                judge(&position, side) as f64 / POINT as f64
            );
        }
    }
}
