//! Where games start: balanced random openings, or a list that the user brought.

use super::{Stream, stream};
use crate::config::{Scope, Settings, empty_list, section};
use crate::eval::{POINT, Score, to_fixed};
use crate::games::{GameKind, History, Judge, Move, Position, Side};
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::sync::Arc;

/// After this many draws in a row without a new opening, there are taken to be no more.
const ATTEMPTS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Opening {
    pub start: Arc<str>,
    pub moves: Vec<Move>,
}

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct OpeningRules as "opening." in Scope::Games;
    /// Layouts or positions to start from, drawn evenly
    layouts: Vec<String> = empty_list(), flag("layout", "NAME,…"), idle(all_from_a_file);
    /// Random plies without a capture. With a file of openings, where its lines are cut, by default 12
    plies: u32 = 0, flag("opening-plies", "PLIES"), within(0.0, 200.0);
    /// A random opening is drawn again until the game's first weights, or in chess a rough judge, put it within this of
    /// level; 0 for any
    balance: f64 = 0.0, within(0.0, 1e9),
        idle(|all| if all.opening.extend == 0 { all_from_a_file(all) } else { None }),
        idle(|all| (!all.game.has_built_in_players() && !all.game.is_chess()).then_some("this game has no evaluation to judge by"));
    /// Draws openings from a book, a file of games or a list of positions
    file: String = "", flag("openings", "FILE"), alias("book"), path();
    /// Adds this many random plies to each opening of that file, so that a few give many
    #[serde(default)]
    extend: u32 = 0, flag("extend-openings", "PLIES"), within(0.0, 200.0),
        idle(|all| all.opening.file.is_empty().then_some("the openings are random already; opening.plies sets their length"));
    /// Cuts every line of that file, and not only whole games. It is true if `opening.plies` is given
    #[serde(default)]
    cut: bool = false, idle(|all| all.opening.file.is_empty().then_some("the openings come from no file"));
    /// Players who differ in their books start within them. It is false if `opening.plies` is given
    #[serde(default)]
    in_book: bool = true, scope(Scope::Comparing), idle(all_from_a_file);
}

/// A transfer table plays from layouts all the same.
fn all_from_a_file(settings: &Settings) -> Option<&'static str> {
    (!settings.opening.file.is_empty() && settings.tune.transfer_pairs == 0).then_some("the openings come from a file")
}

type OpeningDraw = Box<dyn Fn(&mut ChaCha8Rng) -> Option<(Opening, u64)>>;

enum OpeningSource {
    Random(OpeningDraw),
    /// Distinct openings, and the order in which this phase plays them.
    List(Arc<[Opening]>, Vec<u32>),
}

/// Deals a phase's openings. They must be asked for in job order.
pub struct Dealer {
    source: OpeningSource,
    seed: u64,
    epoch: u64,
    /// The keys dealt so far, if openings must differ.
    seen: Option<HashSet<u64>>,
}

impl Dealer {
    pub fn random(game: GameKind, rules: &OpeningRules, seed: u64, epoch: u64) -> Result<Dealer, String> {
        Ok(Dealer { source: OpeningSource::Random(random_draw(game, rules)?), seed, epoch, seen: None })
    }

    /// Deals those of the list's openings whose indices are in `order`.
    pub fn listed(
        game: GameKind,
        rules: &OpeningRules,
        list: Arc<[Opening]>,
        mut order: Vec<u32>,
        seed: u64,
        epoch: u64,
    ) -> Dealer {
        if rules.extend > 0 {
            let draw = extending_draw(game, rules, list, order);
            return Dealer { source: OpeningSource::Random(draw), seed, epoch, seen: None };
        }
        order.shuffle(&mut stream(seed, epoch, 0, Stream::Shuffle));
        Dealer { source: OpeningSource::List(list, order), seed, epoch, seen: None }
    }

    /// Deals no opening twice, up to symmetry, nor one of those whose keys are given.
    pub fn keep_distinct(&mut self, seen: HashSet<u64>) {
        self.seen = Some(seen);
    }

    /// Leaves out the openings with these keys, which another phase has played.
    pub fn avoid(&mut self, game: GameKind, keys: HashSet<u64>) {
        match &mut self.source {
            OpeningSource::List(..) if keys.is_empty() => {}
            OpeningSource::List(list, order) => {
                order.retain(|&index| opening_key(game, &list[index as usize]).is_none_or(|key| !keys.contains(&key)));
            }
            OpeningSource::Random(_) => self.seen.get_or_insert_default().extend(keys),
        }
    }

    /// How many distinct openings there are, counting no further than `wanted`.
    pub fn count(mut self, wanted: u64) -> u64 {
        self.keep_distinct(HashSet::new());
        (0..wanted).take_while(|&number| self.deal(number).is_some()).count() as u64
    }

    /// The opening of a job, and its key if that must be remembered. None when they run out.
    pub fn deal(&mut self, number: u64) -> Option<(Opening, Option<u64>)> {
        match &self.source {
            OpeningSource::List(list, order) => {
                let place =
                    if self.seen.is_some() { number as usize } else { (number as usize).checked_rem(order.len())? };
                order.get(place).map(|&index| (list[index as usize].clone(), None))
            }
            OpeningSource::Random(draw) => {
                let mut rng = stream(self.seed, self.epoch, number, Stream::Opening);
                let mut candidates = (0..ATTEMPTS).filter_map(|_| draw(&mut rng));
                let (opening, key) =
                    candidates.find(|(_, key)| self.seen.as_mut().is_none_or(|seen| seen.insert(*key)))?;
                Some((opening, self.seen.is_some().then_some(key)))
            }
        }
    }
}

fn random_draw(game: GameKind, rules: &OpeningRules) -> Result<OpeningDraw, String> {
    let with_text = |start: Position| (Arc::<str>::from(start.text()), start);
    let layouts = rules.layouts.iter().map(|name| Ok(game.starts_of(name)?.into_iter().map(with_text).collect()));
    let layouts: Vec<Vec<(Arc<str>, Position)>> = layouts.collect::<Result<_, String>>()?;
    let walk = RandomWalk::new(game, rules.plies, rules.balance);
    Ok(Box::new(move |rng| {
        let (text, start) = layouts.choose(rng)?.choose(rng)?;
        // A handicap is meant, so the random plies only have to add nothing to it.
        let handicap = if game.info().has_lead { game.breakdown(start, Side::First).1 * POINT } else { 0 };
        walk.extend(text, History::new(start.clone()), handicap, rng)
    }))
}

/// A listed opening may be lopsided on purpose, so its random plies only have to leave it about as it was.
fn extending_draw(game: GameKind, rules: &OpeningRules, list: Arc<[Opening]>, dealt: Vec<u32>) -> OpeningDraw {
    let walk = RandomWalk::new(game, rules.extend, rules.balance);
    Box::new(move |rng| {
        let opening = &list[*dealt.choose(rng)? as usize];
        let history = opening.replay(game)?;
        let level = (walk.judge)(&history.position, Side::First);
        walk.extend(&opening.start, history, level, rng)
    })
}

impl Opening {
    /// None if it cannot be played.
    pub fn replay(&self, game: GameKind) -> Option<History> {
        let mut history = History::new(game.parse_position(&self.start).ok()?);
        history.try_play(&self.moves).ok().map(|()| history)
    }
}

/// Equal for openings that end in the same position, up to symmetry. None for one that cannot be played.
pub fn opening_key(game: GameKind, opening: &Opening) -> Option<u64> {
    opening.replay(game).map(|history| history.position.symmetric_key())
}

/// Random plies without a capture or a repetition.
struct RandomWalk {
    plies: u32,
    balance: Score,
    judge: Judge,
}

impl RandomWalk {
    fn new(game: GameKind, plies: u32, balance: f64) -> Self {
        RandomWalk { plies, balance: to_fixed(balance), judge: game.opening_judge() }
    }

    /// An opening with its key, if the walk ends near the score `level` and the game goes on.
    fn extend(
        &self,
        start: &Arc<str>,
        mut game: History,
        level: Score,
        rng: &mut ChaCha8Rng,
    ) -> Option<(Opening, u64)> {
        let losses = game.position.losses();
        for _ in 0..self.plies {
            game.play(*game.position.legal_moves().choose(rng)?);
            if game.position.losses() != losses || game.occurrences() > 1 {
                return None;
            }
        }
        let is_balanced =
            self.balance == 0 || ((self.judge)(&game.position, Side::First) - level).abs() <= self.balance;
        if !is_balanced || game.position.result().is_some() {
            return None;
        }
        Some((Opening { start: Arc::clone(start), moves: game.moves.to_vec() }, game.position.symmetric_key()))
    }
}
