use crate::abalone::Abalone;
use crate::abalone::board::Position;
use crate::abalone::testing::boards;
use crate::criteria::testing::generated;
use crate::eval::{Evaluation, POINT};
use crate::game::testing::positions;
use crate::game::testing::random_network;
use crate::game::{Game, Played, Side};
use crate::search::Searchable;

#[test]
#[ignore = "needs node"]
fn generated_criteria_score_alike_under_node() {
    let mut evaluation = Abalone::CATALOGUE.default_evaluation();
    evaluation.weights_mut().criteria = generated(200, 9).into_iter().zip((1..).map(|n| f64::from(n) / 7.0)).collect();
    let positions: Vec<Position> =
        boards().into_iter().step_by(30).map(|board| Position { board, turn: Side::First }).collect();
    let (exported, own) = scores(&evaluation, &positions);
    assert_eq!(exported, own);
}

#[test]
#[ignore = "needs node"]
fn networks_score_alike_under_node() {
    let positions = positions::<Abalone>(500, 8);
    let positions: Vec<Position> =
        positions.into_iter().map(|position| Position { turn: Side::First, ..position }).collect();
    let (exported, own) = scores(&random_network::<Abalone>(64, i16::MAX, 1), &positions);
    assert_eq!(exported, own);
    // The lab rounds the factor of compac for each number of marbles.
    let (exported, own) = scores(&Abalone::CATALOGUE.further_preset("learned").unwrap(), &positions);
    assert!(exported.len() == 500 && exported.iter().zip(own).all(|(exported, own)| (exported - own).abs() < 1.0));
}

/// Under node, and in the lab.
fn scores(evaluation: &Evaluation, positions: &[Position]) -> (Vec<f64>, Vec<f64>) {
    let texts: Vec<String> = positions.iter().map(Abalone::format_position).collect();
    let script = tempfile::NamedTempFile::new().unwrap();
    let function = Abalone::javascript(evaluation).unwrap();
    std::fs::write(script.path(), format!("{function}console.log(JSON.stringify({texts:?}.map(evaluate)))")).unwrap();
    let output = std::process::Command::new("node").arg(script.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let evaluator = Abalone::evaluator(evaluation);
    let score =
        |position: &Position| Abalone::appraise(&evaluator, &Abalone::node(position), true) as f64 / POINT as f64;
    (serde_json::from_slice(&output.stdout).unwrap(), positions.iter().map(score).collect())
}
