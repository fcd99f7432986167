//! A built-in player's side of the engine protocol, which `docs/engines.md` describes. Its host reads the
//! lines, keeps the clock, and answers what must be answered during a search.

use crate::eval::POINT;
use crate::game::{AnyGame, AnySearcher, Board, History, Notation, Side};
use crate::player::BuiltIn;
use crate::search::{Algorithm, Bounds, KNOBS, MAX_DEPTH, Stop, plies_to_end};
use crate::text::excerpt;
use std::time::Duration;

/// The moves that a clock without a next period is made to last.
const MOVES_EXPECTED: u32 = 25;

/// What the search spends of a clock that gets more time after `moves`, or never if that is zero.
pub fn share_of_a_move(base: Duration, increment: Duration, moves: u32) -> Duration {
    let moves = if moves == 0 { MOVES_EXPECTED } else { moves.saturating_add(1) };
    let left = if base.is_zero() { increment } else { base };
    (left / moves + increment * 3 / 4).min(left / 2)
}

/// The name and the value in what follows `setoption`.
pub fn read_option(text: &str) -> Result<(&str, &str), String> {
    let parts = text.split_once("name ").and_then(|(_, text)| text.split_once(" value "));
    let (name, value) = parts.ok_or("expected: setoption name NAME value VALUE")?;
    Ok((name.trim(), value.trim()))
}

pub fn complaint(cause: String) -> String {
    format!("info string {cause}\n")
}

/// Makes the `Stop` of a search that begins now, and may take so long.
pub type Timer<'a> = &'a dyn Fn(Option<Duration>) -> Stop;

pub struct Dialogue {
    rules: &'static dyn AnyGame,
    player: BuiltIn,
    /// The games that the host offers.
    variants: Vec<&'static str>,
    /// None after a position that could not be read.
    game: Option<History>,
    /// With the algorithm that it was made for.
    searcher: Option<(Algorithm, Box<dyn AnySearcher>)>,
}

impl Dialogue {
    pub fn new(rules: &'static dyn AnyGame, player: BuiltIn, variants: Vec<&'static str>) -> Dialogue {
        Dialogue { rules, player, variants, game: read_position(rules, "startpos").ok(), searcher: None }
    }

    pub fn player_mut(&mut self) -> &mut BuiltIn {
        self.searcher = None;
        &mut self.player
    }

    /// The lines that answer a command, if any. `rest` has the words after its name.
    pub fn answer(&mut self, name: &str, rest: &str, timer: Timer) -> String {
        let answer = match name {
            "uci" => Ok(self.greeting()),
            "isready" => Ok("readyok\n".into()),
            "ucinewgame" => {
                self.searcher = None;
                Ok(String::new())
            }
            "setoption" => self.set_option(rest).map(|()| String::new()),
            "position" => {
                self.game = None;
                read_position(self.rules, rest).map(|game| self.game = Some(game)).map(|()| String::new())
            }
            "go" => self.go(rest, timer).or_else(|cause| Ok(complaint(cause) + "bestmove (none)\n")),
            "eval" => self.eval(rest),
            "board" => self.game().map(|game| Board::of(game, Notation::Protocol).line()),
            "stop" | "debug" | "register" | "ponderhit" => Ok(String::new()),
            _ => Err(format!("unknown command {}", excerpt(name))),
        };
        answer.unwrap_or_else(complaint)
    }

    fn game(&self) -> Result<&History, String> {
        Ok(self.game.as_ref().ok_or("no position")?)
    }

    fn greeting(&self) -> String {
        let search = match self.player.search {
            None => "auto",
            Some(Algorithm::Plain) => "plain",
            Some(Algorithm::Selective) => "selective",
        };
        let variants = self.variants.join(" var ");
        let mut lines = vec![
            format!("id name pentalab {}\nid author the pentalab authors\nfeature eval", env!("CARGO_PKG_VERSION")),
            format!("option name UCI_Variant type combo default {} var {variants}", self.rules.info().name),
            format!("option name search type combo default {search} var auto var plain var selective"),
        ];
        for (name, weight) in self.player.evaluation.weights().iter() {
            lines.push(format!("option name {name} type string default {weight}"));
        }
        for knob in KNOBS {
            let value = self.player.knobs.get(knob.name).unwrap_or_default();
            lines
                .push(format!("option name {} type spin default {value} min {} max {}", knob.name, knob.min, knob.max));
        }
        lines.join("\n") + "\nuciok\n"
    }

    /// A host that has other games switches to them itself.
    fn set_option(&mut self, text: &str) -> Result<(), String> {
        let (name, value) = read_option(text)?;
        if !name.eq_ignore_ascii_case("UCI_Variant") {
            return self.player_mut().change(name, value, &[]);
        }
        let is_own = value.eq_ignore_ascii_case(self.rules.info().name);
        is_own.then_some(()).ok_or_else(|| format!("expected the variant {}", self.variants.join(" or ")))
    }

    fn go(&mut self, text: &str, timer: Timer) -> Result<String, String> {
        let game = self.game.as_ref().ok_or("no position")?;
        let bounds = read_bounds(text, self.rules.info().sides[game.turn() as usize], timer);
        let named = text.split_whitespace().skip_while(|&word| word != "searchmoves");
        let allowed: Vec<_> = named.filter_map(|word| game.position.parse_move(word, Notation::Protocol)).collect();
        let algorithm = self.player.algorithm(&bounds);
        let kept = self.searcher.take().filter(|(made_for, _)| *made_for == algorithm).map(|(_, searcher)| searcher);
        let searcher = kept.or_else(|| self.player.searcher(self.rules, &bounds)).ok_or("no built-in search")?;
        let (_, searcher) = self.searcher.insert((algorithm, searcher));
        let goes_on = game.position.result().is_none();
        let choice = goes_on.then(|| searcher.choose_among(&allowed, &game.position, game.past(), &bounds));
        let choice = choice.flatten().ok_or("the game is over")?;
        let score = match plies_to_end(choice.value) {
            Some(plies) => format!("mate {}", (plies + plies.signum()) / 2),
            None => format!("cp {}", choice.value / POINT),
        };
        let best = game.position.format_move(choice.best, Notation::Protocol);
        Ok(format!("info depth {} score {score} nodes {} pv {best}\nbestmove {best}\n", choice.depth, choice.nodes))
    }

    fn eval(&self, side: &str) -> Result<String, String> {
        let game = self.game()?;
        let is_named = |named: &Side| self.rules.info().sides[*named as usize].eq_ignore_ascii_case(side.trim());
        let side = Side::BOTH.into_iter().find(is_named).unwrap_or(game.turn());
        let score = self.rules.judge(&self.player.evaluation)(&game.position, side);
        Ok(format!("eval {}\n", score as f64 / POINT as f64))
    }
}

fn read_position(rules: &'static dyn AnyGame, text: &str) -> Result<History, String> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let start = match start.split_once("fen ") {
        Some((_, position)) => rules.position_named(position.trim())?,
        None if start.split(' ').any(|word| word == "startpos") => rules.start(),
        None => rules.position_named(start.trim())?,
    };
    let mut game = History::new(start);
    game.play_words(moves.split_whitespace())?;
    Ok(game)
}

/// The limits in what follows `go`, for the side called `mover`.
fn read_bounds(text: &str, mover: &str, timer: Timer) -> Bounds {
    let at_least = |least: i64, name: &str| {
        let word = text.split_whitespace().skip_while(|&word| word != name).nth(1)?;
        word.parse::<i64>().ok().map(|value| value.max(least) as u64)
    };
    let time_of = |least: i64, name: &str| at_least(least, name).map(|time| Duration::from_millis(time.min(1 << 40)));
    let letter = mover[..1].to_ascii_lowercase();
    let increment = time_of(0, &format!("{letter}inc")).unwrap_or_default();
    let moves = at_least(0, "movestogo").map_or(0, |moves| moves.min(u32::MAX.into()) as u32);
    let from_clock = time_of(1, &format!("{letter}time")).map(|base| share_of_a_move(base, increment, moves));
    let time = from_clock.into_iter().chain(time_of(1, "movetime")).min();
    let depth = at_least(1, "depth").map(|depth| depth.min(MAX_DEPTH.into()) as u32);
    let is_endless = time.is_none() && depth.is_none();
    let nodes = at_least(1, "nodes").or(is_endless.then_some(u64::MAX));
    Bounds { depth, nodes, stop: Some(timer(time)), is_timed: time.is_some() }
}
