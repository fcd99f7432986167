//! Any game, as a value.

use super::{CriteriaCounter, Game, GameInfo, Judge, Move, Notation, Players, Position, Side, Square, Tags, erase};
use crate::abalone::criteria::{Criterion, MAX_CRITERIA};
use crate::eval::network::{Network, Shape, read_file};
use crate::eval::{Catalogue, Evaluation, MAX_WEIGHT, Weights};
use crate::text::{excerpt, unknown};
use std::marker::PhantomData;

/// The parts of `Game` that take no position. That trait says what each does.
pub trait AnyGame: Sync {
    fn info(&self) -> &'static GameInfo;
    fn protocol_option(&self) -> Option<&'static str>;
    fn players(&self) -> Option<&'static dyn Players>;
    fn start(&self) -> Position;
    fn layout(&self, name: &str) -> Vec<Position>;
    fn parse_position(&self, text: &str) -> Result<Position, String>;
    fn mirror_move(&self, original: Move, symmetry: usize) -> Move;
    fn squares(&self) -> Vec<Square>;
    fn read_tags(&self, tag: &dyn Fn(&str) -> Option<String>) -> Result<(Position, Notation), String>;
    fn header(&self, event: String, date: String, first: String, second: String) -> Tags;
    fn read_move_base(&self, key: &str, text: &str) -> Result<(Position, Move), String>;
}

struct Rules<G>(PhantomData<fn() -> G>);

pub const fn any_game<G: Game>() -> &'static dyn AnyGame {
    &Rules::<G>(PhantomData)
}

impl<G: Game> AnyGame for Rules<G> {
    fn info(&self) -> &'static GameInfo {
        G::INFO
    }

    fn protocol_option(&self) -> Option<&'static str> {
        G::PROTOCOL_OPTION
    }

    fn players(&self) -> Option<&'static dyn Players> {
        G::players()
    }

    fn start(&self) -> Position {
        erase::<G>(G::start())
    }

    fn layout(&self, name: &str) -> Vec<Position> {
        G::layout(name).into_iter().map(erase::<G>).collect()
    }

    fn parse_position(&self, text: &str) -> Result<Position, String> {
        G::parse_position(text).map(erase::<G>).map_err(|cause| cause.to_string())
    }

    fn mirror_move(&self, original: Move, symmetry: usize) -> Move {
        G::mirror_move(original, symmetry)
    }

    fn squares(&self) -> Vec<Square> {
        G::squares()
    }

    fn read_tags(&self, tag: &dyn Fn(&str) -> Option<String>) -> Result<(Position, Notation), String> {
        G::read_tags(tag).map(|(start, notation)| (erase::<G>(start), notation))
    }

    fn header(&self, event: String, date: String, first: String, second: String) -> Tags {
        G::header(event, date, first, second)
    }

    fn read_move_base(&self, key: &str, text: &str) -> Result<(Position, Move), String> {
        G::read_move_base(key, text).map(|(position, legal)| (erase::<G>(position), legal))
    }
}

/// A game without built-in players has no terms, and scores every position as zero.
impl dyn AnyGame {
    pub fn catalogue(&self) -> &'static Catalogue {
        self.players().map_or(&Catalogue::EMPTY, Players::catalogue)
    }

    pub fn has_built_in_players(&self) -> bool {
        self.players().is_some()
    }

    /// None if no network can play this game.
    pub fn network_shape(&self) -> Option<Shape> {
        self.players()?.network_shape()
    }

    /// The positions that a layout's name or a position's text stands for.
    pub fn starts_of(&self, text: &str) -> Result<Vec<Position>, String> {
        let named = self.layout(text.trim());
        if !named.is_empty() {
            return Ok(named);
        }
        self.parse_position(text).map(|position| vec![position]).map_err(|cause| {
            if text.contains(|symbol: char| symbol.is_ascii_digit() || "/.".contains(symbol)) {
                format!("position \"{}\": {cause}", excerpt(text))
            } else {
                unknown("layout", text, self.info().layouts.iter().copied())
            }
        })
    }

    /// The same where only one will do.
    pub fn position_named(&self, text: &str) -> Result<Position, String> {
        match &self.starts_of(text)?[..] {
            [only] => Ok(only.clone()),
            starts => Err(format!("\"{text}\" stands for {} positions; name one", starts.len())),
        }
    }

    pub fn judge(&self, evaluation: &Evaluation) -> Judge {
        match self.players() {
            Some(players) => players.judge(evaluation),
            None => Box::new(|_, _| 0),
        }
    }

    /// The unweighted built-in terms for `side`, and the points that no weight changes.
    pub fn breakdown(&self, position: &Position, side: Side) -> (Vec<f64>, i64) {
        self.players().map(|players| players.breakdown(position, side)).unwrap_or_default()
    }

    pub fn criteria_counter(&self, criteria: &[Criterion]) -> CriteriaCounter {
        match self.players() {
            Some(players) if !criteria.is_empty() => players.criteria_counter(criteria),
            _ => Box::new(|_, _| Vec::new()),
        }
    }

    /// Gives the unweighted terms of a position for a side, in the order of the evaluation's weights.
    pub fn term_counter(&'static self, evaluation: &Evaluation) -> impl Fn(&Position, Side) -> Vec<f64> + use<> {
        let criteria: Vec<Criterion> = evaluation.weights().definitions().cloned().collect();
        let counter = self.criteria_counter(&criteria);
        move |position, side| {
            let (mut terms, _) = self.breakdown(position, side);
            let counts = counter(position, side);
            terms.extend(criteria.iter().zip(counts).map(|(criterion, counts)| criterion.sides.term(counts)));
            terms
        }
    }

    fn has_shape_of(&self, network: &Network) -> bool {
        let own_shapes = || Some(self.players()?.sight()?.0.shapes());
        let has_own_shapes = network.shapes().is_none() || network.shapes() == own_shapes();
        has_own_shapes && self.network_shape().is_some_and(|shape| network.fits(shape))
    }

    /// Whether an evaluation from elsewhere is one for this game.
    pub fn fits(&self, evaluation: &Evaluation) -> bool {
        let catalogue = self.catalogue();
        let weights = evaluation.weights();
        let most_criteria = if catalogue.takes_criteria() { MAX_CRITERIA } else { 0 };
        weights.terms.iter().map(|(name, _)| name).eq(catalogue.term_names())
            && weights.criteria.len() <= most_criteria
            && evaluation.network().is_none_or(|network| network.game == self.info().name && self.has_shape_of(network))
            && weights.iter().all(|(_, weight)| weight.abs() <= MAX_WEIGHT)
    }

    /// The evaluation in a network's file. A weight that the file leaves out is zero.
    pub fn read_network(&self, bytes: &[u8]) -> Result<Evaluation, String> {
        let (network, terms) = read_file(bytes)?;
        let name = self.info().name;
        if network.game != name {
            return Err(format!("it is a network for {0}, not for {name}; add --game {0}", excerpt(&network.game)));
        }
        if !self.has_shape_of(&network) {
            return Err(format!("its layers are not those of a network for {name}"));
        }
        let given = Weights { terms, criteria: Vec::new() };
        let catalogue = self.catalogue();
        let terms = catalogue.term_names().map(|name| (name.into(), given.get(name).unwrap_or_default())).collect();
        let evaluation = Evaluation::new(Weights { terms, criteria: Vec::new() }, Some(network));
        if given.names().any(|name| catalogue.term(name).is_none()) || !self.fits(&evaluation) {
            return Err(format!("its weights are not those of {name}"));
        }
        Ok(evaluation)
    }
}
