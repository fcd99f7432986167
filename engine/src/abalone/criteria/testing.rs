//! Seeded criteria that use the whole language.

use super::{Criterion, parse};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// By type, the forms without operands and those with. A capital in angle brackets is an operand:
/// cells, a number for each cell, a number, a constant, an operator, a picture or a direction.
#[rustfmt::skip]
const FORMS: [(char, &[&str], &[&str]); 5] = [
    ('C', &["own", "own", "enemy", "empty", "edge", "ring3", "b4", "corners", "trapped", "exposed", "pushable", "board"],
        &["(<C> & <C>)", "(own & <C>)", "(<C> | <C>)", "(<C> ^ <C>)", "~<C>", "(<P> <O> <K>)", "<P>", "forEnemy(<C>)",
          "step(<C>, <D>, <K>)", "step(<C>, <D>)"]),
    ('P', &["allies", "pushers", "pushers(2, 1)", "pushers(3, 1)", "pushers(3, 2)", "pushable", "ejectable"],
        &["neighbours(<C>)", "eachDirection(d => <C> & step(<C>, d))", "[<K>, <K>, <K>, <K>][<P>]", "(<K> <O> <P>)",
          "abs(<P> - 2)", "min(<P>, 2)"]),
    ('N', &["made", "lost", "lead", "pushes", "pushes(3, 2)", "groups", "largestGroup", "answeredPushes", "territory",
            "answeredPushes(2, 1)", "idlePushes", "splittingPushes", "count(<C>)", "<K>"],
        &["count(<C>)", "count(own & <C>)", "sum(<P>, <C>)", "sum(<P>, own)", "(<N> <O> <N>)", "(<N> + <N>)", "<K> * <N>", "-(<N>)",
          "!(<N>)", "min(<N>, <N>)", "max(<N>, <N>)", "abs(<N>)", "(<N> ? <N> : <N>)", "[<K>, <K>, 9, <K>][<N>]",
          "forEnemy(<N>)", "eachDirection(d => <N>)", "eachDirection(e => count(<C> & step(<C>, e, <K>)))",
          "shape(\"<S> <S> <S>\", { n: <C> })", "shape(\"o <S> <S>\", <C>, { n: <C> })",
          "shape(\"<S> <S> <S>\", inward, { n: <C> })", "shape(\"<S> o <S> <S>\", { n: <C> }, outward)",
          "shape(`\n <S> <S>\n<S> o <S>\n`, { n: <C> })"]),
    ('K', &["0", "1", "1", "2", "3", "5", "(-1)", "(-2)", "(-4)"], &[]),
    ('O', &["+", "-", "*", "==", "!=", "<", "<=", ">", ">=", "&&", "||"], &[]),
];

fn expression(kind: char, depth: u32, rng: &mut ChaCha8Rng) -> String {
    let Some((_, plain, nested)) = FORMS.iter().find(|forms| forms.0 == kind) else {
        let choices: &[&str] = if kind == 'D' { &["d", "d", "e"] } else { &["o", "o", "x", ".", "#", "?", "n"] };
        return choices.choose(rng).unwrap().to_string();
    };
    let is_nested = !nested.is_empty() && rng.random_ratio(depth.min(3), 3);
    let mut text = if is_nested { nested } else { plain }.choose(rng).unwrap().to_string();
    for operand in "CPNKOSD".chars() {
        let marker = format!("<{operand}>");
        while text.contains(&marker) {
            text = text.replacen(&marker, &expression(operand, depth.saturating_sub(1), rng), 1);
        }
    }
    text
}

/// Those that the checker refuses, as constant or as naming no direction, are drawn again.
pub fn generated(count: usize, seed: u64) -> Vec<Criterion> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut criteria = Vec::new();
    while criteria.len() < count {
        let sides = ["own - enemy", "own - enemy", "enemy - own", "own", "-own"].choose(&mut rng).unwrap();
        let divisor = [1, 1, 7].choose(&mut rng).unwrap();
        let body = expression('N', 4, &mut rng);
        let text =
            format!("version 1 criterion g{} \"\" {{ term: {sides} return ({body}) / {divisor} }}", criteria.len());
        criteria.extend(parse(&text, |_| None).unwrap_or_default());
    }
    criteria
}

pub fn criterion(name: &str, body: &str) -> Criterion {
    Criterion::try_from(format!("version 1 criterion {name} \"\" {{ {body} }}")).unwrap()
}
