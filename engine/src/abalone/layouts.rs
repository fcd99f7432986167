//! The customary starting layouts under their APGN names, as posRefs with Black first.

pub const NAMES: [&str; 18] = [
    "standard",
    "belgian",
    "german_daisy",
    "dutch_daisy",
    "swiss_daisy",
    "fujiyama",
    "the_wall",
    "star",
    "alliances",
    "domination",
    "atomouche",
    "centrifugeuse",
    "snakes_variant",
    "alien",
    "corners",
    "duel",
    "accelium",
    "the_clearing",
];

/// Other names that Abalassembly's files give them.
pub const ALIASES: [(&str, &str); 5] = [
    ("belgian_daisy", "belgian"),
    ("german", "german_daisy"),
    ("dutch", "dutch_daisy"),
    ("swiss", "swiss_daisy"),
    ("centrifuge", "centrifugeuse"),
];

pub const POSITIONS: [&str; 18] = [
    "0a12345b123456c345_0g567h456789i56789",
    "0a12b123c23g78h789i89_0a45b456c56g45h456i56",
    "0b12c123d23f78g789h89_0b56c567d67f34g345h45",
    "0a12b135c23g78h579i89_0a45b246c56g45h468i56",
    "0b12c136d23f78g479h89_0b56c257d67f34g358h45",
    "0a12345b25c35d45g6h67_0b34c4f56g57h58i56789",
    "0a3c23456d12345678_0f23456789g45678i7",
    "0a1b5c37d5e2479f6g59h8i5_0a5b2c15d4e1368f5g37h5i9",
    "0b45c46d47e48f58g78h78_0b23c23d25e26f36g46h56",
    "0b1c12d123e46f789g89h9_0b6c67d5678f2345g34h4",
    "0a4b26d16e49f2g5h79i5_0a5b13c5d8e16f49h48i6",
    "0a234c4f2389g3489h49_0b16c1267d1278g6i678",
    "0d23456e2f2g3h4i56789_0a12345b6c7d8e8f45678",
    "0b34c35f56g468h58i579_0a135b25c246d45g57h67",
    "0a12b15d8e29f59h48i56_0a45b26d15e18f2h59i89",
    "0a4b456c5d1e12f2g7h789i8_0a2b123c3d8e89f9g5h456i6",
    "0a12345b2345c345_0g567h5678i56789",
    "0a24b16c3d17e9f2g49i579_0a135c16d8e1f39g7h49i68",
];
