//! The search's switches and numbers, by name.

use serde::{Deserialize, Serialize};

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
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

knobs! {
    /// Points that a root move costs, times n², for reaching a position seen n times lately.
    repetition = 140 in 0..=2000;
    table = 1 in 0..=1;
    pvs = 1 in 0..=1;
    killers = 1 in 0..=1;
    history = 1 in 0..=1;
    /// The most that a move's history adds to its place in the order, in hundredths of a stride.
    history_weight = 100 in 0..=600;
    reductions = 1 in 0..=1;
    /// A reduction is this many hundredths of a ply, times ln(depth) · ln(place in the order).
    reduction_scale = 50 in 0..=200;
    futility = 1 in 0..=1;
    /// Hundredths of a stride for each ply of depth left beyond two.
    futility_margin = 25 in 0..=200;
    late_pruning = 1 in 0..=1;
    /// Moves searched for each ply of depth left, away from the principal line.
    late_moves = 4 in 1..=30;
}
