//! A built-in player's side of the engine protocol, which `docs/engines.md` describes.
//!
//! `Input` decides when each command runs and when a search stops. `Dialogue` answers one command.
//! Their host has the streams, the clock, and a thread for each of the two.

use crate::eval::POINT;
use crate::game::{AnyGame, AnySearcher, Board, History, Notation, Side};
use crate::player::BuiltIn;
use crate::search::{Algorithm, Bounds, KNOBS, MAX_DEPTH, Stop, plies_to_end};
use crate::text::excerpt;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::time::Duration;

const COMMANDS: &str = "uci debug isready setoption register ucinewgame position go stop ponderhit quit eval board";
const READY: &str = "readyok\n";

/// So many waiting commands are enough to keep the dialogue busy.
const MOST_WAITING: usize = 4096;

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

#[derive(Clone, Serialize)]
pub struct Command {
    pub name: String,
    /// The words after the name, with one space between them.
    pub rest: String,
}

impl Command {
    /// UCI skips unknown words up to the first known one. None for a blank line.
    fn parse(line: &str) -> Option<Command> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let start = words.iter().position(|&word| COMMANDS.split(' ').any(|name| name == word)).unwrap_or(0);
        let (name, rest) = words[start..].split_first()?;
        Some(Command { name: (*name).into(), rest: rest.join(" ") })
    }

    fn has(&self, word: &str) -> bool {
        self.rest.split(' ').any(|other| other == word)
    }

    fn has_limit(&self, names: &[&str]) -> bool {
        names.iter().any(|name| number_after(&self.rest, name).is_some())
    }
}

/// A command whose answer has not been printed.
struct Pending {
    command: Command,
    is_stopped: bool,
    is_pondering: bool,
}

impl Pending {
    fn is_search(&self) -> bool {
        self.command.name == "go"
    }

    /// Whether it may not give its answer yet, even if it has one.
    fn must_wait(&self) -> bool {
        self.is_search() && !self.is_stopped && (self.is_pondering || self.command.has("infinite"))
    }

    /// A search that only a further command ends.
    fn is_endless(&self) -> bool {
        self.must_wait() || !self.command.has_limit(&["depth", "nodes", "movetime", "wtime", "btime"])
    }
}

/// What a host tells `Input`.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    Line(String),
    /// There are no more lines.
    End,
    /// What the dialogue says to the command that it was given last.
    Answer(String),
}

/// What a host does after an event, in this order.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Actions {
    pub output: String,
    /// What the search's flag is set to.
    pub is_stopped: bool,
    /// For the dialogue. If it is `quit`, the host ends instead.
    pub next: Option<Command>,
}

/// Commands run one at a time, in order. But `isready`, `stop`, `ponderhit` and `quit` also act during a search.
#[derive(Default)]
pub struct Input {
    running: Option<Pending>,
    /// The running command's, once it has one.
    answer: Option<String>,
    waiting: VecDeque<Pending>,
}

impl Input {
    pub fn handle(&mut self, event: Event) -> Actions {
        let mut actions = Actions::default();
        match event {
            Event::Line(line) => match Command::parse(&line) {
                Some(command) if command.name == "isready" && self.is_searching() => actions.output += READY,
                Some(command) => self.receive(command),
                None => {}
            },
            Event::End => {
                self.stop_last_search_if(Pending::is_endless);
                self.push(Command { name: "quit".into(), rest: String::new() });
            }
            Event::Answer(answer) => self.answer = Some(answer),
        }
        if self.answer.is_some() && !self.running.as_ref().is_some_and(Pending::must_wait) {
            actions.output.extend(self.answer.take());
            self.running = None;
        }
        if self.running.is_none() {
            self.start_next(&mut actions);
        }
        actions.is_stopped = self.running.as_ref().is_some_and(|running| running.is_stopped);
        actions
    }

    /// Whether a host may leave further lines unread for now. During a search, any of them may be its `stop`.
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MOST_WAITING && !self.is_searching()
    }

    fn is_searching(&self) -> bool {
        self.running.as_ref().is_some_and(Pending::is_search)
    }

    fn last_search(&mut self) -> Option<&mut Pending> {
        self.running.iter_mut().chain(&mut self.waiting).rfind(|pending| pending.is_search())
    }

    fn stop_last_search_if(&mut self, is_due: fn(&Pending) -> bool) {
        if let Some(search) = self.last_search() {
            search.is_stopped |= is_due(search);
        }
    }

    fn receive(&mut self, command: Command) {
        match command.name.as_str() {
            "stop" => self.stop_last_search_if(|_| true),
            // Nothing could stop it after another has begun.
            "go" => self.stop_last_search_if(Pending::is_endless),
            // A script may give a depth or nodes and `quit` at once, and still wants its answer.
            "quit" => self.stop_last_search_if(|go| go.is_endless() || !go.command.has_limit(&["depth", "nodes"])),
            "ponderhit" => {
                if let Some(search) = self.last_search() {
                    search.is_pondering = false;
                }
            }
            _ => {}
        }
        self.push(command);
    }

    fn push(&mut self, command: Command) {
        self.waiting.push_back(Pending { is_stopped: false, is_pondering: command.has("ponder"), command });
    }

    fn start_next(&mut self, actions: &mut Actions) {
        self.running = self.waiting.pop_front();
        actions.next = self.running.as_ref().map(|running| running.command.clone());
        if self.is_searching() {
            let before = self.waiting.len();
            self.waiting.retain(|pending| pending.command.name != "isready");
            actions.output += &READY.repeat(before - self.waiting.len());
        }
    }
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
            "isready" => Ok(READY.into()),
            "ucinewgame" => {
                self.searcher = None;
                Ok(String::new())
            }
            "setoption" => self.set_option(rest).map(|()| String::new()),
            "position" => self.set_position(rest).map(|()| String::new()),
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
        if !value.eq_ignore_ascii_case(self.rules.info().name) {
            return Err(format!("expected the variant {}", self.variants.join(" or ")));
        }
        Ok(())
    }

    fn set_position(&mut self, text: &str) -> Result<(), String> {
        self.game = None;
        self.game = Some(read_position(self.rules, text)?);
        Ok(())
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
        if game.position.result().is_some() {
            return Err("the game is over".into());
        }
        let choice = searcher.choose_among(&allowed, &game.position, game.past(), &bounds).ok_or("the game is over")?;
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

fn number_after(text: &str, name: &str) -> Option<i64> {
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}

/// The limits in what follows `go`, for the side called `mover`.
fn read_bounds(text: &str, mover: &str, timer: Timer) -> Bounds {
    let at_least = |least: i64, name: &str| number_after(text, name).map(|value| value.max(least) as u64);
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

#[cfg(test)]
mod tests {
    use super::*;

    /// What is printed, where each command's answer is its name and comes only once all lines are in.
    fn transcript(script: &str) -> String {
        let mut events: VecDeque<Event> = script.lines().map(|line| Event::Line(line.into())).collect();
        events.push_back(Event::End);
        let mut input = Input::default();
        let mut printed = String::new();
        let mut is_stopped = false;
        while let Some(mut event) = events.pop_front() {
            if let Event::Answer(answer) = &mut event {
                *answer += if is_stopped { " stopped\n" } else { "\n" };
            }
            let actions = input.handle(event);
            printed += &actions.output;
            is_stopped = actions.is_stopped;
            match actions.next {
                Some(command) if command.name == "quit" => return printed,
                Some(command) => events.push_back(Event::Answer(command.name)),
                None => {}
            }
        }
        panic!("it never quits: {script}");
    }

    #[test]
    fn later_lines_act_on_the_last_search() {
        for (script, expected) in [
            ("noise uci\n\nnonsense", "uci\nnonsense\n"),
            ("go depth 9\nquit", "go\n"),
            ("go movetime 9\nquit", "go stopped\n"),
            ("go movetime 9", "go\n"),
            ("go depth x", "go stopped\n"),
            ("go infinite\nisready\nstop", "readyok\ngo stopped\nstop\n"),
            ("uci\ngo depth 9\nisready", "uci\nreadyok\ngo\n"),
            ("go depth 9\ngo depth 9\nstop", "go\ngo stopped\nstop\n"),
            ("go infinite\ngo depth 9", "go stopped\ngo\n"),
            ("go ponder depth 9\nponderhit", "go\nponderhit\n"),
            ("go ponder depth 9", "go stopped\n"),
        ] {
            assert_eq!(transcript(script), expected, "{script}");
        }
    }
}
