//! The search's switches and numbers, by name.
//!
//! The defaults were tuned by SPSA, with Abalone's network at 1 ms a move. Each switch but `late_pruning`, which stayed
//! undecided, has passed a test against the search without it. A *spread* is that of the root moves' static scores, so
//! that margins suit weights of any size.

use serde::{Deserialize, Serialize, Serializer};

/// Raise this whenever a search may choose another move than before. Players' ids and the engine signature hold it.
const VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    Plain,
    Selective,
}

pub struct Knob {
    pub name: &'static str,
    pub min: i64,
    pub max: i64,
}

impl Knob {
    pub fn find(name: &str) -> Option<&'static Knob> {
        KNOBS.iter().find(|knob| knob.name.eq_ignore_ascii_case(name))
    }

    pub fn is_switch(&self) -> bool {
        (self.min, self.max) == (0, 1)
    }

    pub fn acts_in(&self, algorithm: Algorithm) -> bool {
        algorithm == Algorithm::Selective || self.name == "repetition"
    }
}

macro_rules! knobs {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $min:literal..=$max:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
        #[serde(default)]
        pub struct Knobs {
            $($(#[$doc])* pub $name: i64,)*
        }

        impl Default for Knobs {
            fn default() -> Knobs {
                Knobs { $($name: $default,)* }
            }
        }

        impl Knobs {
            pub fn get(&self, name: &str) -> Option<i64> {
                match name {
                    $(stringify!($name) => Some(self.$name),)*
                    _ => None,
                }
            }

            pub fn set(&mut self, knob: &Knob, value: i64) {
                $(if knob.name == stringify!($name) {
                    self.$name = value.clamp($min, $max);
                })*
            }
        }

        pub const KNOBS: &[Knob] = &[$(Knob { name: stringify!($name), min: $min, max: $max },)*];
    };
}

impl Knobs {
    /// Those that differ from their defaults, with their values.
    pub fn changes(&self) -> impl Iterator<Item = (&'static str, i64)> {
        self.values().zip(Knobs::default().values()).filter(|(own, default)| own != default).map(|(own, _)| own)
    }

    fn values(self) -> impl Iterator<Item = (&'static str, i64)> {
        KNOBS.iter().filter_map(move |knob| Some((knob.name, self.get(knob.name)?)))
    }
}

/// Only the changes are stored, so that a stored player takes the defaults of the search that plays it.
impl Serialize for Knobs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.changes())
    }
}

/// This search's version and all its defaults, as text.
pub fn edition() -> String {
    let defaults = Knobs::default().values().map(|(name, value)| format!(" {name}={value}"));
    format!("{VERSION}{}", defaults.collect::<String>())
}

knobs! {
    /// Points that a root move costs, times n², for reaching a position seen n times lately.
    repetition = 140 in 0..=2000;
    /// Keeps values and best moves in a transposition table, for the whole game.
    table = 1 in 0..=1;
    /// Asks of later moves only whether they beat the best so far. `futility` and `late_pruning` act only there.
    pvs = 1 in 0..=1;
    /// First tries the move that was last best at the same ply.
    killers = 1 in 0..=1;

    /// Begins each depth with a narrow window around the last value.
    aspiration = 1 in 0..=1;
    /// Hundredths of a spread on each side of the last depth's value.
    aspiration_window = 30 in 5..=200;

    /// Learns what each quiet move adds to the score, and skips those that would fall short.
    learned_order = 1 in 0..=1;
    /// Hundredths of a spread by which a move's usual gain may fall short, at the last ply.
    gain_margin = 20 in 0..=150;
    /// Added to that for each further ply of depth.
    gain_growth = 14 in 0..=100;

    /// Searches unlikely moves less deeply at first.
    reductions = 1 in 0..=1;
    /// A reduction is a sum of hundredths of a ply, rounded down. It starts at this.
    reduction_base = 30 in 0..=200;
    /// Added, times ln(depth) · ln(place in the order).
    reduction_scale = 66 in 0..=200;
    /// Added for each spread by which a move's static score is below the best value so far.
    reduction_deficit = 285 in 0..=600;
    /// Added for each spread by which a move lowers its mover's static score.
    reduction_slip = 50 in 0..=300;
    /// Taken off on the principal line.
    principal_relief = 40 in 0..=300;
    /// Taken off as well at the root.
    root_relief = 125 in 0..=300;

    /// Drops a node whose side stands well enough without moving.
    futility = 1 in 0..=1;
    /// Hundredths of a spread by which a side must stand too well, at the last ply.
    futility_base = 7 in 0..=100;
    /// Added to that for each further ply of depth.
    futility_margin = 21 in 0..=200;

    /// Leaves out the last moves in the order.
    late_pruning = 1 in 0..=1;
    /// Moves searched away from the principal line, besides `late_moves`.
    late_base = 4 in 0..=30;
    /// Moves searched there for each ply of depth beyond one.
    late_moves = 2 in 1..=30;
}
