//! One player, and the questions that `src/browser/engine.js` puts to it as JSON.

use crate::games;
use crate::seat::Seat;
use pentalab_engine::abalone::Abalone;
use pentalab_engine::eval::POINT;
use pentalab_engine::game::{AnyGame, Board, Explainer, History, Judge, Notation, Side, Square, any_game};
use pentalab_engine::player::BuiltIn;
use pentalab_engine::protocol::{Dialogue, Timer};
use pentalab_engine::search::Bounds;
use pentalab_engine::tablut::Tablut;
use pentalab_engine::text::unknown;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::time::Duration;

const GAMES: [&dyn AnyGame; 2] = [any_game::<Abalone>(), any_game::<Tablut>()];

#[derive(Deserialize)]
struct Export {
    game: String,
    player: BuiltIn,
}

/// Each question reads only some of these.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    question: String,
    position: Option<String>,
    moves: Vec<String>,
    depth: Option<u32>,
    nodes: Option<u64>,
    microseconds: Option<u64>,
    /// A command and its words, a pasted text, or the players and the date of a game.
    texts: Vec<String>,
}

#[derive(Serialize)]
struct Facts {
    game: &'static str,
    sides: [&'static str; 2],
    layouts: &'static [&'static str],
    squares: Vec<Square>,
    hexagonal: bool,
    glyphs: &'static [(char, char)],
}

pub struct Engine {
    pub rules: &'static dyn AnyGame,
    pub player: BuiltIn,
    judge: Judge,
    explainer: OnceCell<Explainer>,
    /// By side.
    seats: [Seat; 2],
    dialogue: Dialogue,
}

pub fn to_json(answer: impl Serialize) -> Result<String, String> {
    serde_json::to_string(&answer).map_err(|cause| cause.to_string())
}

impl Engine {
    pub fn load(json: &[u8]) -> Result<Engine, String> {
        let Export { game, player } =
            serde_json::from_slice(json).map_err(|cause| format!("the player is damaged: {cause}"))?;
        let rules = GAMES.into_iter().find(|rules| rules.info().name == game && rules.fits(&player.evaluation));
        let rules = rules.ok_or_else(|| format!("the player is not one for {game}"))?;
        Ok(Engine {
            rules,
            judge: rules.judge(&player.evaluation),
            explainer: OnceCell::new(),
            seats: Default::default(),
            dialogue: Dialogue::new(rules, player.clone(), vec![rules.info().name]),
            player,
        })
    }

    pub fn facts(&self) -> Result<String, String> {
        let info = self.rules.info();
        let squares = self.rules.squares();
        to_json(Facts {
            game: info.name,
            sides: info.sides,
            layouts: info.layouts,
            squares,
            hexagonal: info.hexagonal,
            glyphs: info.glyphs,
        })
    }

    pub fn answer(&mut self, json: &[u8], timer: Timer) -> Result<String, String> {
        let request: Request = serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
        match (request.question.as_str(), &request.texts[..]) {
            ("command", [name, rest]) => to_json(self.dialogue.answer(name, rest, timer)),
            ("readGame", [text]) => to_json(games::read(self.rules, text)?),
            _ => self.answer_about_game(&request, timer),
        }
    }

    fn side_named(&self, name: &str) -> Result<Side, String> {
        let sides = self.rules.info().sides;
        let named = Side::BOTH.into_iter().find(|&side| sides[side as usize].eq_ignore_ascii_case(name));
        named.ok_or_else(|| unknown("side", name, sides))
    }

    fn answer_about_game(&mut self, request: &Request, timer: Timer) -> Result<String, String> {
        // The time runs while the moves are read.
        let time = request.microseconds.map(Duration::from_micros);
        let bounds =
            Bounds { depth: request.depth, nodes: request.nodes, stop: Some(timer(time)), is_timed: time.is_some() };
        let start = request.position.as_deref().unwrap_or(self.rules.info().layouts[0]);
        let mut game = History::new(self.rules.position_named(start)?);
        game.play_words(request.moves.iter().map(String::as_str))?;
        let position = &game.position;
        match (request.question.as_str(), &request.texts[..]) {
            ("search", _) => to_json(self.seats[game.turn() as usize].search(&self.player, &game, &bounds)?),
            ("legalMoves", _) => {
                let words = game.legal_moves().into_iter().map(|legal| position.format_move(legal, Notation::Protocol));
                to_json(words.collect::<Vec<_>>())
            }
            ("evaluate", _) => to_json((self.judge)(position, game.turn()) as f64 / POINT as f64),
            ("explain", named) => {
                let side = named.first().map_or(Ok(game.turn()), |name| self.side_named(name))?;
                let explainer = self.explainer.get_or_init(|| Explainer::new(self.rules, &self.player.evaluation));
                to_json(explainer.parts(position, side))
            }
            ("board", _) => to_json(Board::of(&game, Notation::Protocol)),
            ("writeGame", [first, second, date]) => {
                to_json(games::write(&game, [first.clone(), second.clone()], date.clone()))
            }
            (other, _) => Err(unknown("question", other, [])),
        }
    }
}
