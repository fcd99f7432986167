use crate::criteria::testing::generated;
use crate::eval::{Evaluated, POINT};
use crate::games::abalone::Abalone;
use crate::games::abalone::board::Position;
use crate::games::abalone::tests::boards;
use crate::games::{Game, Searchable, Side};

#[test]
#[ignore = "needs node"]
fn generated_criteria_score_alike_under_node() {
    let mut evaluation = Abalone::CATALOGUE.default_evaluation();
    evaluation.weights_mut().criteria = generated(200, 9).into_iter().zip((1..).map(|n| f64::from(n) / 7.0)).collect();
    let positions: Vec<Position> =
        boards().into_iter().step_by(30).map(|board| Position { board, turn: Side::First }).collect();
    let texts: Vec<String> = positions.iter().map(Abalone::format_position).collect();
    let script = tempfile::NamedTempFile::new().unwrap();
    let function = Abalone::javascript(&evaluation).unwrap();
    std::fs::write(script.path(), format!("{function}console.log(JSON.stringify({texts:?}.map(evaluate)))")).unwrap();
    let output = std::process::Command::new("node").arg(script.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let evaluator = Abalone::evaluator(&evaluation);
    let score =
        |position: &Position| Abalone::appraise(&evaluator, &Abalone::node(position), true) as f64 / POINT as f64;
    assert_eq!(
        serde_json::from_slice::<Vec<f64>>(&output.stdout).unwrap(),
        positions.iter().map(score).collect::<Vec<_>>()
    );
}
