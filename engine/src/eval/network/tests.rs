use super::*;
use crate::abalone::Abalone;
use crate::eval::{Evaluation, Leaf};
use crate::game::testing::{BuiltIn, positions, random_network, random_network_of, random_shapes};
use crate::game::{AnyGame, Game, Plain, Played, any_game, erase};
use crate::lanes::available;
use crate::tablut::Tablut;
use sha2::{Digest, Sha256};

fn shapes_oracle<G: Inputs<Node>, Node>(layers: &ShapeLayers, node: &Node) -> Score {
    let mut pools = [0i16; 32];
    for (side, pieces) in G::sight().unwrap().shapes_of(&G::piece_cells(node)).iter().enumerate() {
        for shapes in pieces {
            let square = |unit: usize| {
                let [a, b, c, d] = shapes.map(|shape| layers.rows[32 * usize::from(shape) + unit]);
                (i16::from(a.saturating_add(b)) + i16::from(c.saturating_add(d))).clamp(0, 127).pow(2)
            };
            for pair in 0..16 {
                pools[16 * side + pair] += (square(2 * pair) + square(2 * pair + 1)) >> G::SQUARE_SHIFT;
            }
        }
    }
    let head = &layers.heads[64 * G::head(node)..];
    let weighed = |weight: &dyn Fn(usize) -> i16| {
        (0..32).map(|input| i64::from(pools[input]) * i64::from(weight(input))).sum::<i64>()
    };
    let mut total = weighed(&|input| head[input]);
    for unit in 0..16 {
        let sum = weighed(&|input| layers.second[16 * input + unit]) + 1024 * i64::from(head[32 + unit]);
        let active = i64::from(sum as i32 >> 11).clamp(0, 8192);
        total += ((active * active) >> 13) * i64::from(head[48 + unit]);
    }
    (total as i32 >> 5).into()
}

/// The formula of the manual, one unit at a time.
fn oracle<G: BuiltIn>(parameters: &Parameters, node: &G::Node) -> Score {
    let layers = parameters.layers();
    let units = layers.biases.len();
    let mut inputs = <G as Inputs<_>>::inputs(node);
    let by_shapes = match parameters {
        Parameters::Shaped(.., shapes) | Parameters::PlainShaped(_, shapes) => shapes_oracle::<G, _>(shapes, node),
        _ => 0,
    };
    let lines: i64 = match parameters {
        Parameters::Plain(_) | Parameters::PlainShaped(..) => 0,
        Parameters::Oriented(_, points) | Parameters::Shaped(_, points, _) => {
            oriented::orient(&mut inputs).iter().map(|&pattern| i64::from(points[usize::from(pattern)])).sum()
        }
    };
    let on: Vec<usize> =
        (0..64 * G::WORDS.unwrap()).filter(|input| inputs[input / 64] >> (input % 64) & 1 == 1).collect();
    let unit = |unit: usize| {
        let sum =
            on.iter().fold(layers.biases[unit], |sum, input| sum.wrapping_add(layers.inputs[input * units + unit]));
        let active = i64::from(sum).clamp(0, 1024);
        active * ((active * i64::from(layers.heads[G::head(node) * units + unit]) + 16384) >> 15)
    };
    4 * (0..units).map(unit).sum::<i64>() + i64::from(layers.head_biases[G::head(node)]) + 1024 * lines + by_shapes
}

fn check_against_oracle<G: BuiltIn>() {
    let usual = G::network_shape().unwrap().architecture;
    let shaped = if G::sight().is_some() { usual.with_shapes() } else { usual };
    let kinds = [(300, usual), (i16::MAX, usual), (i16::MAX, Architecture::Plain), (300, shaped), (i16::MAX, shaped)];
    for (units, (reach, architecture)) in SIZES.into_iter().flat_map(|units| kinds.map(|kind| (units, kind))) {
        let parameters =
            random_network_of::<G>(architecture, units, reach, units as u64).network().unwrap().parameters();
        let evaluation = Evaluation::new(Default::default(), Network::new(G::INFO.name, &parameters).ok());
        let accumulators: Vec<_> =
            available().into_iter().map(|path| (path, Accumulator::of::<G, _>(&evaluation).unwrap())).collect();
        // Families of all sizes, so that the base is carried between like and unlike batches. Some have a stranger.
        for (index, position) in positions::<G>(24, 5).iter().enumerate() {
            let children = G::legal_moves(position).into_iter().map(|next| G::node(&G::play(position, next)));
            let mut nodes: Vec<G::Node> = children.take(index * index / 4).collect();
            if index % 4 == 3 {
                nodes.insert(1, G::node(&G::start()));
            }
            let expected: Vec<Leaf> =
                nodes.iter().map(|node| Leaf::new(7 + oracle::<G>(&parameters, node), true)).collect();
            for (path, accumulator) in &accumulators {
                let mut leaves = vec![Leaf::new(7, true); nodes.len()];
                accumulator.add::<G, _>(*path, index % 3 == 0, &nodes, &mut leaves);
                assert_eq!(leaves, expected, "{units} units on {}", path.name());
            }
        }
    }
}

#[test]
fn every_code_path_scores_as_the_formula_does_whatever_came_before() {
    check_against_oracle::<Abalone>();
    check_against_oracle::<Tablut>();
}

/// Tablut's 81 squares take two words.
#[test]
fn any_game_that_draws_its_board_has_shapes_on_every_code_path() {
    type Own = Plain<Tablut>;
    let shapes = random_shapes(Own::sight().unwrap().shapes(), 2, 300, 1);
    let layers = Layers { biases: vec![0; 64], inputs: vec![0; 64 * 64], heads: vec![0; 128], head_biases: vec![0; 2] };
    let network = Network::new("own", &Parameters::PlainShaped(layers, shapes.clone())).unwrap();
    let evaluation = Evaluation::new(Default::default(), Network::from_file(&network.to_file(&[])).ok());
    for path in available() {
        let accumulator = Accumulator::of::<Own, _>(&evaluation).unwrap();
        for position in positions::<Tablut>(20, 3) {
            let nodes: Vec<_> =
                Tablut::legal_moves(&position).into_iter().map(|next| Tablut::play(&position, next)).collect();
            let mut leaves = vec![Leaf::new(0, false); nodes.len()];
            accumulator.add::<Own, _>(path, true, &nodes, &mut leaves);
            for (node, leaf) in nodes.iter().zip(leaves) {
                assert_eq!(leaf.score(), shapes_oracle::<Own, _>(&shapes, node), "{}", path.name());
                assert_ne!(leaf.score(), 0);
            }
        }
    }
}

#[test]
fn a_turned_or_mirrored_board_scores_alike_unless_its_centre_is_on_a_mirror_line() {
    let judge = Abalone::players().unwrap().judge(&random_network_of::<Abalone>(Architecture::Shaped, 64, 300, 3));
    let is_alike = |position: &&<Abalone as Game>::Position| {
        let score = |symmetry| judge(&erase::<Abalone>(Abalone::mirror(position, symmetry)), position.turn);
        (1..12).all(|symmetry| score(symmetry) == score(0))
    };
    let is_off_the_lines = |position: &<Abalone as Game>::Position| {
        let marbles = (position.board.own() | position.board.enemy()).cells().map(|cell| cell.coordinates());
        let (row, diagonal) = marbles.fold((0, 0), |sum, cell| (sum.0 + cell.0 - 4, sum.1 + cell.1 - 4));
        ![row, diagonal, row - diagonal, row + diagonal, 2 * row - diagonal, row - 2 * diagonal].contains(&0)
    };
    let mut sample = positions::<Abalone>(300, 4);
    sample.retain(is_off_the_lines);
    assert!(sample.len() > 100 && sample.iter().filter(is_alike).count() == sample.len());
}

/// Training shows each position in any symmetry, but a shape that differed there would have to be learnt twice.
#[test]
fn abalones_shapes_are_the_same_in_every_symmetry() {
    let sight = Abalone::sight().unwrap();
    let shapes = |position: &<Abalone as Game>::Position| {
        sight.shapes_of(&Abalone::piece_cells(&Abalone::node(position))).map(|mut marbles| {
            for shapes in &mut marbles {
                shapes.sort();
            }
            marbles.sort();
            marbles
        })
    };
    for position in positions::<Abalone>(200, 6) {
        for symmetry in 1..12 {
            assert_eq!(shapes(&Abalone::mirror(&position, symmetry)), shapes(&position));
        }
    }
}

#[test]
fn tablut_gives_each_piece_on_each_square_an_input_of_its_own() {
    for position in positions::<Tablut>(300, 2) {
        let pieces = Tablut::pieces(&position).chars().filter(|&letter| letter != '.').count() as u32;
        assert_eq!(
            <Tablut as Inputs<_>>::inputs(&position).iter().map(|word| word.count_ones()).sum::<u32>(),
            pieces + 1
        );
    }
}

#[test]
fn a_file_reads_back_and_any_damage_is_named() {
    let evaluation = random_network_of::<Abalone>(Architecture::Shaped, 64, 300, 1);
    let file = evaluation.network().unwrap().to_file(&evaluation.weights().terms);
    let read = |bytes: &[u8]| any_game::<Abalone>().read_network(bytes);
    assert_eq!(read(&file).unwrap(), evaluation);
    for length in (1..60).chain((60..file.len()).step_by(997)).chain([file.len() - 1]) {
        assert!(read(&file[..length]).unwrap_err().contains("truncated"), "{length}");
    }
    for place in (18..file.len()).step_by(499) {
        let mut flipped = file.clone();
        flipped[place] ^= 4;
        assert!(read(&flipped).unwrap_err().contains("checksum"), "{place}");
    }
    assert!(read(b"PK\x03\x04").unwrap_err().contains("not a pentalab network"));
    assert!(read(&[&file[..17], &[5]].concat()).unwrap_err().contains("version 5"));
    assert!(any_game::<Tablut>().read_network(&file).unwrap_err().contains("for abalone, not for tablut"));
}

#[test]
fn a_sound_checksum_does_not_pass_wrong_contents() {
    let sound = random_network::<Abalone>(64, 300, 1).network().unwrap().parameters();
    let refusal = |game: &'static dyn AnyGame, weight: (&str, f64), parameters: &Parameters| {
        let mut bytes = file::body(game.info().name, &[(weight.0.into(), weight.1)], parameters);
        bytes.extend(Sha256::digest(&bytes));
        game.read_network(&bytes).unwrap_err()
    };
    for weight in [("centre", 1.0), ("center", 1e9), ("center", f64::NAN)] {
        assert!(refusal(any_game::<Abalone>(), weight, &sound).contains("weights"));
    }
    let Parameters::Oriented(layers, patterns) = sound.clone() else { panic!("Abalone's networks are oriented") };
    let short = Layers { heads: layers.heads[1..].into(), ..layers.clone() };
    let tabluts = random_network::<Tablut>(64, 300, 1).network().unwrap().parameters().layers().clone();
    let with_too_few_rows = random_shapes(100, 36, 300, 1);
    for (game, parameters) in [
        (any_game::<Abalone>(), Parameters::Shaped(layers.clone(), patterns.clone(), with_too_few_rows)),
        (any_game::<Abalone>(), Parameters::Oriented(short, patterns.clone())),
        (any_game::<Abalone>(), Parameters::Shaped(layers.clone(), patterns.clone(), ShapeLayers::default())),
        (any_game::<Abalone>(), Parameters::Oriented(layers, patterns[1..].into())),
        (any_game::<Tablut>(), sound),
        (any_game::<Tablut>(), Parameters::Oriented(tabluts, patterns)),
        (any_game::<Tablut>(), Parameters::Plain(Layers::default())),
    ] {
        assert!(refusal(game, ("center", 1.0), &parameters).contains("layers"));
    }
}
