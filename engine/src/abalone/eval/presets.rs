//! Named weights for Abalone, in the order of its terms.

use crate::abalone::Abalone;
use crate::criteria::library;
use crate::eval::Evaluation;
use crate::game::{Played, any_game};

#[rustfmt::skip]
pub const PRESETS: [(&str, &[f64]); 2] = [
    ("kaah", &[6.0, 4.0, 8.0, 2.0, 18.0, 14.0, 10.0, 20.0, 200.0, 200.0, 1.0, 20.0, 20.0, 120.0, 60.0, 40.0]),
    ("texel", &[24.3, 0.0, 4.1, 3.0, 11.0, 0.0, 0.7, 0.0, 8.0, 0.0, 0.8, 60.0, 19.4, 0.0, 5.5, 12.7]),
];

/// An ejection is worth 1,000 in KAAH and 2,000 here.
const KAAH_SCALE: f64 = 2.0;

/// From SPSA over 28,000 full pairs at depth 2.
pub fn best16() -> Evaluation {
    Abalone::CATALOGUE.evaluation(&[
        133.941, -33.0706, 150.477, -8.65387, 17.5128, -93.9975, 10.0, 13.9377, 223.27, 194.935, -3.41259, 2024.47,
        195.6, 158.217, -61.0002, 111.776,
    ])
}

/// All of KAAH's criteria, as strong beside an ejection as they are there. `cases` and `sumito` are
/// left out, as the library has the same weights cell by cell and push by push.
pub fn kaah_full() -> Evaluation {
    let catalogue = Abalone::CATALOGUE;
    let own_weights = catalogue.terms.iter().map(|term| match term.name {
        "cases" | "sumito" => 0.0,
        _ => KAAH_SCALE * term.criterion.unwrap_or_default(),
    });
    let mut evaluation = catalogue.evaluation(&own_weights.collect::<Vec<_>>());
    let scaled =
        library::KAAH.iter().map(|criterion| (criterion.clone(), KAAH_SCALE * criterion.guess.unwrap_or_default()));
    evaluation.weights_mut().criteria = scaled.filter(|&(_, weight)| weight != 0.0).collect();
    evaluation
}

/// `docs/learning.md` gives the command that made it.
pub fn learned() -> Evaluation {
    any_game::<Abalone>().read_network(include_bytes!("learned.network")).expect("the preset is sound")
}

/// `docs/discovery.md` gives the command that made it.
pub fn discovered() -> Evaluation {
    let mut evaluation = Abalone::CATALOGUE.evaluation(&[
        208.51, 1.36456, 50.1568, 16.6005, 29.9402, -28.2679, 0.0, 1.99984, 228.524, 228.524, 10.1361, 1780.57,
        42.9543, 131.021, -5.03684, 105.462,
    ]);
    let weights = [
        ("anyPushedFoe", -48.9927),
        ("anyAllyFoe", -45.6207),
        ("innerGapOpen", -36.5588),
        ("innerPushedFoe", -126.209),
        ("anyRimFoe", -69.9752),
        ("sumito32", 224.146),
        ("innerAllyOpen", 73.6597),
        ("innerIdlePushed", 36.9225),
        ("outerFoeRim", -53.7557),
        ("edgeGap", 47.5872),
        ("innerGapFoe", 39.0853),
        ("anyOpenAlly", 35.5839),
    ];
    let known = || library::DISCOVERED.iter().chain(library::KAAH.iter());
    let weighted = |(name, weight): (&str, f64)| {
        (known().find(|criterion| criterion.is_named(name)).expect("the preset is sound").clone(), weight)
    };
    evaluation.weights_mut().criteria = weights.map(weighted).into();
    evaluation
}
