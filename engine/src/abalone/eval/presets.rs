//! Named weights for Abalone, in the order of its terms.

use crate::abalone::Abalone;
use crate::abalone::criteria::library;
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

/// `docs/learning.md` gives the command that made it.
pub fn discovered() -> Evaluation {
    let mut evaluation = Abalone::CATALOGUE.evaluation(&[
        484.3, 247.9, 459.6, 306.5, 72.0, -109.8, 0.0, 670.3, 482.9, 482.9, -97.7, 4254.2, 214.1, 163.4, -111.4, 130.9,
    ]);
    let weights = [
        ("marbleWithRoomOutward", -207.6),
        ("pushableMarbleFacingEnemy", -120.3),
        ("centralMarbleOnFlank", 169.8),
        ("marbleBehindAllyBacked", -110.0),
        ("rimMarbleEyeingEnemy", -173.9),
        ("rammingSafeMarble", 411.5),
        ("pushablePairEyeingEnemy", -114.4),
        ("supportedPair", -177.4),
        ("pushableMarbleWithRoom", 105.9),
    ];
    let weighted = |(name, weight): (&str, f64)| {
        let criterion = library::DISCOVERED.iter().find(|criterion| criterion.is_named(name));
        (criterion.expect("the preset is sound").clone(), weight)
    };
    evaluation.weights_mut().criteria = weights.map(weighted).into();
    evaluation
}
