use super::gradient::{Example, Gradient, Hidden};
use super::model::{CHUNK, Chunk, Layout, Model};
use super::optimiser::Optimiser;
use super::samples::Samples;
use super::*;
use crate::abalone::Abalone;
use crate::eval::network::{Architecture, POINTS_PER_LOGIT};
use crate::eval::{Evaluation, POINT};
use crate::games::testing::random_network_of;
use crate::games::{GameKind, Move, Outcome, Position, random_positions};
use crate::lanes::{CHOSEN, available};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ABALONE: GameKind = GameKind::ABALONE;
const TABLUT: GameKind = GameKind::of::<pentalab_engine::tablut::Tablut>();

fn model_like(game: GameKind, start: &Evaluation, units: usize, rng: &mut ChaCha8Rng) -> Model {
    Model::like(game, start, Layout::of(game.network_shape().unwrap(), units).with_shapes(game), rng)
}

fn example(model: &Model, position: &Position, target: f32) -> Example {
    let mut list = model.game.players().unwrap().position_list();
    list.push(position);
    Example::new(model, list.features(&[(0, 0)], model.layout.architecture, &[]).remove(0), target)
}

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// No part of it is zero, and its units are off, on and in between.
fn busy_model(game: GameKind) -> Model {
    let mut rng = rng(1);
    let mut model = model_like(game, &game.catalogue().default_evaluation(), 128, &mut rng);
    for number in model.parameters.iter_mut().flat_map(|chunk| &mut chunk.0) {
        *number += rng.random_range(-0.1..0.1);
    }
    model
}

fn logit(model: &Model, example: &Example) -> f64 {
    let mut hidden = Hidden::ZERO;
    model.forward(example, &mut hidden).into()
}

fn check_gradient(game: GameKind) {
    const TARGET: f64 = 0.3;
    const STEP: f32 = 2e-3;
    let mut model = busy_model(game);
    let positions = random_positions(*game, 40, 3);
    let examples: Vec<Example> = positions.iter().step_by(5).map(|at| example(&model, at, TARGET as f32)).collect();
    let cross_entropy = |model: &Model| -> f64 {
        examples.iter().map(|example| logit(model, example)).map(|logit| logit.exp().ln_1p() - TARGET * logit).sum()
    };
    let mut gradient = Gradient::zero(&model);
    CHOSEN.run(&model, &examples[..], &mut gradient);

    let mut large = 0;
    let mut wrong = 0;
    for (chunk, index) in
        (0..model.parameters.len()).flat_map(|chunk| (chunk % 3..CHUNK).step_by(3).map(move |index| (chunk, index)))
    {
        // Most rows of shapes are in no example, and a sample of those will do.
        let is_unused_row = model.layout.shape_rows().contains(&chunk) && gradient.derivatives[chunk] == Chunk::ZERO;
        if is_unused_row && chunk % 16 != 0 {
            continue;
        }
        let original = model.parameters[chunk].0[index];
        let [above, below] = [STEP, -STEP].map(|step| {
            model.parameters[chunk].0[index] = original + step;
            cross_entropy(&model)
        });
        model.parameters[chunk].0[index] = original;
        let measured = (above - below) / f64::from(2.0 * STEP);
        let is_wrong =
            (measured - f64::from(gradient.derivatives[chunk].0[index])).abs() > 1e-3 + 0.01 * measured.abs();
        // Only a sum can lie at the kink where its unit saturates, and a difference across that is no derivative.
        let is_in_a_sum = chunk < model.layout.shared_head() || chunk >= model.layout.shape_rows().start;
        assert!(!is_wrong || is_in_a_sum, "chunk {chunk}, number {index}");
        large += u32::from(measured.abs() > 0.01);
        wrong += u32::from(is_wrong);
    }
    assert!(large > 1000 && wrong * 50 < large, "{wrong} wrong of {large}");
}

#[test]
fn the_gradient_matches_finite_differences() {
    check_gradient(ABALONE);
    check_gradient(TABLUT);
}

fn check_rounding(model: &Model, tolerance: f64) {
    let judge = model.game.judge(&model.evaluation());
    for position in random_positions(*model.game, 300, 4) {
        let played = judge(&position, position.turn()) as f64 / (POINT * POINTS_PER_LOGIT) as f64;
        let trained = logit(model, &example(model, &position, 0.5));
        assert!((played - trained).abs() < tolerance, "{played} against {trained}");
    }
}

#[test]
fn the_network_that_plays_is_the_one_that_was_trained() {
    check_rounding(&busy_model(ABALONE), 0.03);
    check_rounding(&busy_model(TABLUT), 0.03);
}

#[test]
fn training_keeps_the_heads_within_what_can_be_played() {
    let mut model = busy_model(ABALONE);
    let shared = model.layout.shared_head();
    model.parameters[shared].0[..8].copy_from_slice(&[5.0, -5.0, 9.0, -3.0, 4.0, 7.0, -8.0, 3.0]);
    let mut samples = Samples::new(ABALONE.players().unwrap());
    let start = ABALONE.layout("belgian").remove(0);
    samples.add_game(&start, &random_moves(&start, 1, &mut rng(1)), &[Some(0)], Outcome::Draw, None);
    let mut optimiser = Optimiser::new(model);
    optimiser.pass(&samples, 0.001, *CHOSEN, &mut rng(1));
    check_rounding(&optimiser.model, 0.05);
}

#[test]
fn a_model_begins_by_scoring_as_its_start_does_even_with_more_units() {
    for architecture in [Architecture::Oriented, Architecture::Shaped] {
        let start = random_network_of::<Abalone>(architecture, 64, 300, 2);
        let grown = model_like(ABALONE, &start, 256, &mut rng(1)).evaluation();
        assert_eq!(grown.network().unwrap().units(), 256);
        let [start, grown] = [start, grown].map(|each| ABALONE.judge(&each));
        for position in random_positions(*ABALONE, 100, 1) {
            assert_eq!(start(&position, position.turn()), grown(&position, position.turn()));
        }
    }
}

fn random_moves(start: &Position, plies: usize, rng: &mut ChaCha8Rng) -> Vec<Move> {
    let step = |position: &mut Position, _| {
        let next = *position.legal_moves().choose(rng)?;
        *position = position.play(next);
        Some(next)
    };
    (0..plies).scan(start.clone(), step).collect()
}

#[test]
fn training_lowers_the_loss_and_gives_the_same_bits_on_any_threads_and_code_path() {
    let start = ABALONE.layout("belgian").remove(0);
    let mut samples = Samples::new(ABALONE.players().unwrap());
    for seed in 0..300 {
        let moves = random_moves(&start, 20, &mut rng(seed));
        samples.add_game(&start, &moves, &vec![Some(0); moves.len()], Outcome::Draw, None);
    }
    let train = |path, threads| {
        let mut optimiser = Optimiser::new(busy_model(ABALONE));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let losses =
            pool.install(|| [0, 1, 2, 3, 4, 5].map(|pass| optimiser.pass(&samples, 0.003, path, &mut rng(pass))));
        (optimiser.model.parameters, losses)
    };
    let first = train(*CHOSEN, 1);
    assert!(first.1[5] < first.1[0] / 2.0, "{:?}", first.1);
    for (path, threads) in available().into_iter().zip(2..) {
        assert!(train(path, threads) == first, "{} on {threads} threads", path.name());
    }
}

#[test]
fn a_result_reaches_back_as_far_as_the_last_random_move() {
    let start = ABALONE.layout("standard").remove(0);
    let moves = random_moves(&start, 6, &mut rng(1));
    let targets = |outcome: Outcome| {
        let mut samples = Samples::new(ABALONE.players().unwrap());
        samples.add_game(&start, &moves, &[Some(0), Some(0), None, Some(0), Some(0), Some(0)], outcome, None);
        samples.targets.into_iter().rev().collect::<Vec<f32>>()
    };
    assert_eq!(targets(Outcome::Draw), [0.5; 5]);
    let [first, second, white, black, last] = targets(Outcome::FirstWins)[..] else { panic!("expected five") };
    assert_eq!([first, second], [0.5; 2]);
    assert!(last < white && white < 0.5 && black > 1.0 - white);
}

#[test]
fn a_weight_that_no_position_uses_decays_to_zero_and_not_to_a_slow_subnormal() {
    let start = ABALONE.layout("belgian").remove(0);
    let mut samples = Samples::new(ABALONE.players().unwrap());
    samples.add_game(&start, &random_moves(&start, 1, &mut rng(1)), &[Some(0)], Outcome::Draw, None);
    let mut optimiser = Optimiser::new(busy_model(ABALONE));
    let weights =
        |optimiser: &Optimiser| optimiser.model.parameters.iter().flat_map(|chunk| chunk.0).collect::<Vec<_>>();
    let zeros = |optimiser: &Optimiser| weights(optimiser).into_iter().filter(|&weight| weight == 0.0).count();
    let before = zeros(&optimiser);
    for pass in 0..140 {
        optimiser.pass(&samples, 5.0, *CHOSEN, &mut rng(pass));
        assert!(weights(&optimiser).iter().all(|weight| !weight.is_subnormal()));
    }
    assert!(zeros(&optimiser) > before);
}

#[test]
fn a_sparring_partners_scores_teach_nothing() {
    let start = ABALONE.layout("standard").remove(0);
    let moves = random_moves(&start, 4, &mut rng(1));
    let targets = |opinion: i32, partner| {
        let mut samples = Samples::new(ABALONE.players().unwrap());
        let scores = [Some(300), Some(opinion), Some(500), Some(opinion)];
        samples.add_game(&start, &moves, &scores, Outcome::FirstWins, partner);
        samples.targets
    };
    let second = Some(start.turn().other());
    assert_eq!((targets(0, second).len(), targets(0, second)), (4, targets(-2000, second)));
    assert_ne!(targets(0, None), targets(-2000, None));
}

fn train_round(trainer: &mut Trainer, epoch: u64) -> Evaluation {
    train_sized(trainer, epoch, 0.003, 64)
}

fn train_sized(trainer: &mut Trainer, epoch: u64, rate: f32, units: usize) -> Evaluation {
    let start = ABALONE.layout("belgian").remove(0);
    let mut round = Round::new(ABALONE.players().unwrap(), epoch);
    round.samples.add_game(&start, &random_moves(&start, 9, &mut rng(epoch)), &[Some(0); 9], Outcome::Draw, None);
    trainer.train(round, TrainingStep { epoch, rate, passes: 1, overlaps: false, units }).evaluation
}

fn new_trainer() -> Trainer {
    Trainer::new(ABALONE, &ABALONE.catalogue().default_evaluation(), 64, false, 1).unwrap()
}

#[test]
fn the_network_that_plays_is_the_model_at_first_and_later_its_mean_which_a_checkpoint_keeps() {
    let mut trainer = new_trainer();
    let gap = |trainer: &Trainer| {
        let numbers = trainer.checkpoint().numbers;
        let (model, average) = (&numbers[..numbers.len() / 4], &numbers[3 * numbers.len() / 4..]);
        model.iter().zip(average).map(|(one, other)| (one - other).abs()).fold(0.0, f32::max)
    };
    for epoch in 0..60 {
        train_round(&mut trainer, epoch);
        assert_eq!(gap(&trainer) > 1e-6, epoch >= 20, "round {epoch}");
    }
    let mut restored = new_trainer();
    assert!(restored.restore(&trainer.checkpoint()));
    assert!(train_round(&mut restored, 60) == train_round(&mut trainer, 60));
}

#[test]
fn a_network_grows_without_forgetting_and_its_new_units_learn() {
    let mut trainer = new_trainer();
    let small = (0..30).map(|epoch| train_round(&mut trainer, epoch)).last().unwrap();
    let grown = train_sized(&mut trainer, 30, 0.0, 128);
    let [small_judge, grown_judge] = [&small, &grown].map(|evaluation| ABALONE.players().unwrap().judge(evaluation));
    for position in crate::games::random_positions(*ABALONE, 50, 1) {
        let gap = small_judge(&position, position.turn()) - grown_judge(&position, position.turn());
        assert!(gap.abs() < crate::eval::POINT, "{gap}");
    }
    let new_units_count = |evaluation: &Evaluation| {
        let parameters = evaluation.network().unwrap().parameters();
        parameters.layers().heads.chunks(128).any(|head| head[64..].iter().any(|&weight| weight != 0))
    };
    assert!(!new_units_count(&grown));

    // A run that is opened again begins with its first size, and a late step may still name that.
    let mut restored = new_trainer();
    assert!(restored.restore(&trainer.checkpoint()));
    let later = train_round(&mut trainer, 31);
    assert!(later.network().unwrap().units() == 128 && new_units_count(&later));
    assert!(train_round(&mut restored, 31) == later);
}

#[test]
fn a_network_that_grows_large_enough_gains_shapes_unless_its_run_is_older_than_they_are() {
    for (adds_shapes, expected) in [(true, Architecture::Shaped), (false, Architecture::Oriented)] {
        let new_trainer =
            || Trainer::new(ABALONE, &ABALONE.catalogue().default_evaluation(), 128, adds_shapes, 1).unwrap();
        let mut trainer = new_trainer();
        let small = train_sized(&mut trainer, 0, 0.003, 128);
        let grown = train_sized(&mut trainer, 1, 0.0, 256);
        assert_eq!(small.network().unwrap().architecture(), Architecture::Oriented);
        assert_eq!(grown.network().unwrap().architecture(), expected);
        let start = ABALONE.layout("german_daisy").remove(0);
        let [before, after] = [&small, &grown].map(|evaluation| ABALONE.judge(evaluation)(&start, start.turn()));
        assert!((before - after).abs() < POINT, "{before} against {after}");

        let mut restored = new_trainer();
        assert!(restored.restore(&trainer.checkpoint()));
        assert!(train_round(&mut restored, 2) == train_round(&mut trainer, 2));
    }
}

#[test]
fn a_checkpoint_of_run_format_2_gets_no_patterns_and_its_own_parameters_as_the_mean() {
    let layout = Layout::of(ABALONE.network_shape().unwrap(), 64);
    let list = |number: f32| vec![number; CHUNK * layout.patterns()];
    let mut trainer = new_trainer();
    assert!(!trainer.restore(&Checkpoint { steps: 5, numbers: list(1.0) }));
    assert!(trainer.restore(&Checkpoint { steps: 5, numbers: [1.0, 2.0, 3.0].map(list).concat() }));
    let padded = |number: f32| [list(number), vec![0.0; CHUNK * (layout.chunks() - layout.patterns())]].concat();
    assert!(trainer.checkpoint().numbers == [1.0, 2.0, 3.0, 1.0].map(padded).concat());
}

#[test]
fn a_history_stays_short_and_keeps_its_totals() {
    let mut history = TrainingLog::default();
    for round in 1..=5000 {
        let run_seconds = round as f64;
        history.push(Point {
            run_pairs: round,
            run_seconds,
            games: 4,
            draws: 1,
            positions: 100,
            loss: 0.25,
            units: 64,
        });
    }
    assert!(history.points.len() <= 200 && history.positions() == 500_000);
    assert!(history.with_rates().all(|(point, rate)| (point.loss, point.draw_share(), rate) == (0.25, 0.25, 100.0)));
}

#[test]
fn rounds_that_are_recorded_with_no_game_between_them_share_their_rate() {
    let ends = [(10, 1.0), (30, 2.999), (30, 3.0), (40, 4.0)];
    let points =
        ends.map(|(run_pairs, run_seconds)| Point { run_pairs, run_seconds, positions: 100, ..Point::default() });
    let history = TrainingLog { points: points.into() };
    assert_eq!(history.with_rates().map(|(_, rate)| rate).collect::<Vec<_>>(), [100.0; 4]);
}
