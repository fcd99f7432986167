//! What a program sees of its plan, and what it leaves for the store.

use super::meter::Meter;
use super::phase::Phase;
use crate::config::Setup;
use crate::event::EventKind;

/// What a plan leaves for the store.
#[derive(Clone, Debug)]
pub enum Output {
    Closed(Box<Phase>),
    Path(PathPoint),
    Note { kind: EventKind, text: String },
}

/// The tuned values at one step, each with its range.
#[derive(Clone, Debug, PartialEq)]
pub struct PathPoint {
    pub step: u64,
    pub pairs: u64,
    pub values: Vec<(f32, f32, f32)>,
}

pub struct Context<'a> {
    pub setup: &'a Setup,
    pub meter: &'a Meter,
    pub lag: u64,
    pub outbox: &'a mut Vec<Output>,
}

impl Context<'_> {
    pub fn note(&mut self, kind: EventKind, text: String) {
        self.outbox.push(Output::Note { kind, text });
    }
}
