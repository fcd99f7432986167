//! Where games start: balanced random openings, or a list that the user brought.

use super::{Stream, stream};
use crate::games::{Game, GameKind, History, Move, Side, symmetric_key, to_fixed, with_game};
use crate::player::Playable;
use crate::text::unknown;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::sync::Arc;

/// After this many draws in a row without a new opening, there are taken to be no more.
const ATTEMPTS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub start: Arc<str>,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OpeningRules {
    pub layouts: Vec<String>,
    pub plies: u32,
    /// How far from level the default weights may judge an opening; 0 for any.
    pub balance: f64,
    pub file: String,
}

/// The positions that a layout's name or a position's text stands for.
pub fn starts_of<G: Game>(text: &str) -> Result<Vec<G::Position>, String> {
    let named = G::layout(text.trim());
    if !named.is_empty() {
        return Ok(named);
    }
    G::parse_position(text).map(|position| vec![position]).map_err(|cause| {
        if text.contains(|symbol: char| symbol.is_ascii_digit() || symbol == '/') {
            format!("position \"{}\": {cause}", crate::text::excerpt(text))
        } else {
            unknown("layout", text, G::INFO.layouts.iter().copied())
        }
    })
}

type Draw = Box<dyn Fn(&mut ChaCha8Rng) -> Option<(Opening, u64)>>;

enum Source {
    Random(Draw),
    /// Distinct openings, and the order in which this phase plays them.
    List(Arc<[Opening]>, Vec<u32>),
}

/// Deals a phase's openings. They must be asked for in job order.
pub struct Dealer {
    source: Source,
    seed: u64,
    epoch: u64,
    /// The keys dealt so far, if openings must differ.
    seen: Option<HashSet<u64>>,
}

impl Dealer {
    pub fn random(game: GameKind, rules: &OpeningRules, seed: u64, epoch: u64) -> Result<Dealer, String> {
        Ok(Dealer { source: Source::Random(with_game!(game, G => random_draw::<G>(rules)?)), seed, epoch, seen: None })
    }

    pub fn listed(list: Arc<[Opening]>, is_dealt: impl Fn(u32) -> bool, seed: u64, epoch: u64) -> Dealer {
        let mut order: Vec<u32> = (0..list.len() as u32).filter(|&index| is_dealt(index)).collect();
        order.shuffle(&mut stream(seed, epoch, 0, Stream::Shuffle));
        Dealer { source: Source::List(list, order), seed, epoch, seen: None }
    }

    /// Deals no opening twice, up to symmetry, nor one of those whose keys are given.
    pub fn keep_distinct(&mut self, seen: HashSet<u64>) {
        self.seen = Some(seen);
    }

    pub fn allow_repeats(&mut self) {
        self.seen = None;
    }

    /// The opening of a job, and its key if that must be remembered. None when they run out.
    pub fn deal(&mut self, number: u64) -> Option<(Opening, Option<u64>)> {
        match &self.source {
            Source::List(list, order) => {
                let place = if self.seen.is_some() { number as usize } else { number as usize % order.len() };
                order.get(place).map(|&index| (list[index as usize].clone(), None))
            }
            Source::Random(draw) => {
                let mut rng = stream(self.seed, self.epoch, number, Stream::Opening);
                let mut candidates = (0..ATTEMPTS).filter_map(|_| draw(&mut rng));
                let (opening, key) =
                    candidates.find(|(_, key)| self.seen.as_mut().is_none_or(|seen| seen.insert(*key)))?;
                Some((opening, self.seen.is_some().then_some(key)))
            }
        }
    }
}

fn random_draw<G: Playable>(rules: &OpeningRules) -> Result<Draw, String> {
    let with_text = |start: G::Position| (Arc::<str>::from(G::format_position(&start)), start);
    let layouts = rules.layouts.iter().map(|name| Ok(starts_of::<G>(name)?.into_iter().map(with_text).collect()));
    let layouts: Vec<Vec<(Arc<str>, G::Position)>> = layouts.collect::<Result<_, String>>()?;
    // The default weights judge, so that the openings do not depend on who plays.
    let judge = G::judge(G::INFO.presets.first().map_or(&[], |preset| preset.1));
    let (plies, balance) = (rules.plies, to_fixed(rules.balance));
    Ok(Box::new(move |rng| {
        let (text, start) = layouts.choose(rng)?.choose(rng)?;
        let mut game = History::<G>::new(start.clone());
        for _ in 0..plies {
            game.play(*G::legal_moves(&game.position).choose(rng)?);
            if G::losses(&game.position) != G::losses(start) || game.occurrences() > 1 {
                return None;
            }
        }
        let is_balanced = balance == 0 || judge(&game.position, Side::First).abs() <= balance;
        (is_balanced && G::result(&game.position).is_none()).then(|| {
            (Opening { start: Arc::clone(text), moves: game.moves.to_vec() }, symmetric_key::<G>(&game.position))
        })
    }))
}
