//! Feeds mutated text to every parser that the lab has of its own. None may panic, and what one
//! accepts must be playable. `PENTALAB_FUZZ_CASES` sets the cases for each; the seed is fixed.

use crate::config::{Layers, PRESETS};
use crate::games::{Game, GameKind, Notation};
use crate::player::Roster;
use crate::records::{GameFile, Replay};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::path::Path;

const SPLINTERS: &[&str] = &[
    "",
    "0",
    "9",
    "-1",
    "1e999",
    "nan",
    "18446744073709551615",
    "é",
    "♔",
    "\u{0}",
    "\n",
    " ",
    "\"",
    "\\",
    ",",
    ";",
    "=",
    ".",
    "/",
    "_",
    "[",
    "]",
    "{",
    "}",
    "(",
    "+",
    "#",
    "k",
    "K",
    "O-O",
    "w",
    "b",
    "x",
];

/// `check` tells whether the text was accepted. Too few such cases would leave its assertions untried.
fn fuzz(samples: &[&str], check: impl Fn(&str) -> bool) {
    let accepted = std::cell::Cell::new(0);
    let cases = std::env::var("PENTALAB_FUZZ_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(1500);
    let splinter = prop_oneof![
        prop::sample::select(SPLINTERS).prop_map(String::from),
        any::<char>().prop_map(String::from),
        (32u8..127).prop_map(|byte| char::from(byte).to_string())
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, splinter), 0..5);
    let mut runner =
        TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() });
    let outcome = runner.run(&(0..samples.len(), edits), |(sample, edits)| {
        let mut text: Vec<char> = samples[sample].chars().collect();
        for (place, removed, inserted) in edits {
            let start = place.index(text.len() + 1);
            text.splice(start..text.len().min(start + removed), inserted.chars());
        }
        accepted.set(accepted.get() + u32::from(check(&text.into_iter().collect::<String>())));
        Ok(())
    });
    outcome.unwrap();
    assert!(accepted.get() >= cases / 10, "only {} of {cases} cases were accepted", accepted.get());
}

fn with_file(text: &str, read: impl Fn(&str) -> bool) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), text).unwrap();
    read(file.path().to_str().unwrap())
}

const POSITIONS: [&str; 5] = [
    "0a12b123c23g78h789i89_0a45b456c56g45h456i56",
    "ww1bb/wwwbbb/1ww1bb1/8/9/8/1bb1ww1/bbbwww/5-2b2w w",
    "...bbb.../....b..../....w..../b...w...b/bbwwkwwbb/b...w...b/....w..../....b..../...bbb... w",
    "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9",
    "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 bm O-O;",
];
const GAMES: [GameKind; 3] =
    [GameKind::ABALONE, GameKind::of::<pentalab_engine::tablut::Tablut>(), GameKind::CHESS_960];

#[test]
fn positions_and_moves() {
    fn check(game: GameKind, text: &str) -> bool {
        let Ok(position) = game.parse_position(text) else { return false };
        assert_eq!(game.parse_position(&position.text()).unwrap().key(), position.key());
        position.perft(2);
        true
    }
    fuzz(&POSITIONS, |text| GAMES.map(|game| check(game, text)).contains(&true));
    fuzz(&["a1b2", "c2c3d3", "e3h3", "exd6", "Rxa8+", "e1g1", "0-0-0"], |text| {
        let mut is_accepted = false;
        for (game, position) in GAMES.into_iter().zip([0, 2, 4]) {
            for notation in [Notation::Standard, Notation::Nacre, Notation::Protocol, Notation::OrthodoxProtocol] {
                let position = game.parse_position(POSITIONS[position]).unwrap();
                let parsed = position.parse_move(text, notation);
                assert!(parsed.is_none_or(|legal| position.is_legal(legal)));
                is_accepted |= parsed.is_some();
            }
        }
        is_accepted
    });
}

#[test]
fn game_files_and_move_bases() {
    let samples = [
        "[Variant \"belgian\"]\n[Result \"*\"]\n[Notation \"Nacre\"]\n\n1. a1d4 {c} a5d5 (a4c4) *\n[Event \"x\"]\n",
        "[Variant \"tablut\"]\n[Plies \"2\"]\n1. e3h3 d1d2 1/2-1/2",
        "[FEN \"r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9\"]\n9. exd6 O-O-O $2 10. O-O 1-0",
        "title\n1. e4$1 {c} e7-e5 <x> 2. ♘f3 +- ; r\n1. d2d4 1/2",
        "0a12b123c23g78h789i89_0a45b456c56g45h456i56\tB\ta1b2 a5b5",
        "{\"Tree\":{\"pos\":\"2a12_0i5\",\"children\":[{\"nacre\":\"a1a3\",\"is_origin\":true}]}}",
        "full_posRef,next_move_Ref,nb_W,nb_L,nb_D\n0a12b123c23g78h789i89_0a45b456c56g45h456i56,a1d4,133,140,6\n",
    ];
    fuzz(&samples, |text| {
        let mut is_accepted = false;
        for game in GameFile::parse(text.into(), None).transcripts().flatten() {
            is_accepted = true;
            assert_eq!(Replay::of(&game, None, Notation::Standard).unwrap().frames.len(), game.moves.len() + 1);
        }
        for (_, cells) in crate::text::rows(text).filter(|(_, cells)| cells.len() > 2) {
            let read = crate::abalone::Abalone::read_move_base(&cells[0], &cells[1]);
            assert!(read.iter().all(|(position, played)| crate::abalone::Abalone::is_legal(position, *played)));
            assert!(crate::text::parse_count(&cells[2]).iter().all(|&count| count < 1 << 48));
            is_accepted |= read.iter().count() > 0;
        }
        is_accepted
    });
}

#[test]
fn configs() {
    let mut samples: Vec<&str> = PRESETS.iter().map(|preset| preset.1).collect();
    samples.push("limit.tc='1+0.1'\nranges.edge=[-1,2]\nengines.a={command='x',options={b=1}}\ntest={elo1=2,5}");
    fuzz(&samples, |text| {
        with_file(text, |path| {
            let mut layers = Layers::default();
            let settings = layers.config(path).and_then(|()| layers.resolve(crate::kinds::kind_named("tune")));
            assert!(settings.as_ref().map_or_else(
                |error| error.is::<crate::error::BadInput>(),
                |settings| settings.test.elo0 < settings.test.elo1
            ));
            settings.is_ok()
        })
    });
}

#[test]
fn players_weights_and_parameter_lines() {
    let roster = Roster {
        game: GameKind::ABALONE,
        engines: &Default::default(),
        criteria: &[],
        player_of_run: |_: &Path, _| anyhow::bail!("no run"),
    };
    let check = |name: &str| {
        let own = roster.player(name).ok().and_then(|player| player.as_built_in().cloned());
        assert!(own.iter().all(|own| GameKind::ABALONE.fits(&own.evaluation)));
        own.is_some()
    };
    fuzz(&["origin,sumito=20,search=plain,pvs=off,tc=1+0.1", "texel,depth=3,compac=-1e3"], check);
    fuzz(&["center = 24,3\nedge = -4\nnodes = 100", "{\"center\": 1.5, \"piege\": \"7\"}"], |text| {
        with_file(text, check)
    });
    fuzz(
        &[
            "a,1,0,5,0.5,0.002\nb, float, 1.5, 0, 5, 1, 0.1",
            "a;1;0;5;0,5;0,002",
            "name,max,min,value,step\na,5,0,1,1",
            "a b int 1 0 5 1 0.1",
        ],
        |text| {
            let lines = crate::config::parse_parameters(text).map(|(lines, _)| lines);
            assert!(lines.iter().flatten().all(|line| line.numbers.iter().all(|number| number.is_finite())));
            lines.is_ok()
        },
    );
}

#[test]
fn criteria() {
    use crate::abalone::Abalone;
    use crate::criteria::{Criterion, file_text, library, parse, testing::generated};
    use crate::games::Played;
    let samples: Vec<String> = library::KAAH.iter().chain(&generated(40, 1)).map(|each| file_text([each])).collect();
    let node = Abalone::node(&Abalone::parse_position("3a5b45c257d3f4g45h5_1a1b23c4d24e56h6i5678").unwrap());
    fuzz(&samples.iter().map(String::as_str).collect::<Vec<_>>(), |text| {
        let parsed = parse(text, |_| None).map_err(|fault| assert_eq!(fault.describe(text).lines().count(), 3));
        for criterion in parsed.iter().flatten() {
            assert_eq!(Criterion::try_from(String::from(criterion.clone())).as_ref(), Ok(criterion));
            let counts = Abalone::counter(std::slice::from_ref(criterion))(&node);
            assert!(counts[0].iter().all(|count| count.abs() <= criterion.magnitude as f64), "{text}");
        }
        parsed.is_ok()
    });
}

#[test]
fn engine_output() {
    let sample = "option name A b type combo default x var x var y\noption name N type spin default 1 min 0 max 9\ninfo score mate -3 nodes 5\nbestmove a1\neval 1.5\n";
    fuzz(&[sample], |text| {
        let messages = crate::player::uci::messages_in(text);
        assert!(messages <= text.lines().count());
        messages > 0
    });
}
