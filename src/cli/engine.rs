//! The built-in player behind the engine protocol, which `docs/engines.md` describes.

use super::Printer;
use super::engine_input::{Command, commands};
use super::flags::{CriteriaFlag, built_in_player};
use super::position::position_named;
use crate::error::bad;
use crate::eval::POINT;
use crate::games::{AnySearcher, GameKind, History, Notation, Side};
use crate::player::Heartbeat;
use crate::player::{Limit, Player, TimeControl};
use crate::search::{Algorithm, KNOBS, plies_to_end};
use crate::text::variant_name;
use anyhow::{Context, Result};
use clap::Args;
use crossbeam_channel::Receiver;
use std::collections::VecDeque;
use std::io::Write;
use std::time::Duration;

#[derive(Args)]
pub struct Engine {
    /// The game to start with; the option UCI_Variant changes it
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    game: GameKind,
    /// The player to start with [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

impl Engine {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        printer.refuse_json("engine")?;
        let mut game = self.game;
        let criteria = self.criteria.read(game)?;
        let mut player = built_in_player(game, &criteria, self.weights.as_deref())?.0;
        // Each becomes an option.
        criteria.iter().try_for_each(|criterion| player.add_criterion(criterion)).map_err(|cause| bad!("{cause}"))?;
        let mut input = Input { waiting: VecDeque::new(), commands: commands() };
        while let Some(next) = Dialogue::new(game, player).serve(&mut input)? {
            game = next;
            player = built_in_player(next, &[], None)?.0;
        }
        Ok(())
    }
}

/// The games that it can play.
fn variants() -> Vec<&'static str> {
    GameKind::all().iter().filter(|game| game.has_built_in_players()).map(|game| game.info().name).collect()
}

struct Input {
    /// What came during a search.
    waiting: VecDeque<Command>,
    commands: Receiver<Command>,
}

impl Input {
    fn next(&mut self) -> Option<Command> {
        self.waiting.pop_front().or_else(|| self.commands.recv().ok())
    }

    /// Answers `isready` while `search` works.
    fn during<T>(&mut self, search: impl FnOnce() -> T) -> T {
        let (searching, done) = crossbeam_channel::bounded::<()>(0);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                loop {
                    crossbeam_channel::select_biased! {
                        recv(done) -> _ => return,
                        recv(self.commands) -> command => match command {
                            Ok(command) if command.name == "isready" => drop(std::io::stdout().write_all(b"readyok\n")),
                            Ok(command) => self.waiting.push_back(command),
                            Err(_) => return,
                        },
                    }
                }
            });
            let _searching = searching;
            search()
        })
    }
}

struct Dialogue {
    kind: GameKind,
    player: Player,
    /// None after a position that could not be read.
    game: Option<History>,
    /// With the algorithm that it was made for.
    searcher: Option<(Algorithm, Box<dyn AnySearcher>)>,
}

impl Dialogue {
    fn new(kind: GameKind, player: Player) -> Self {
        Dialogue { kind, player, game: Self::read_position(kind, "startpos").ok(), searcher: None }
    }

    /// Answers until the input ends, or returns the game that it asks for next.
    fn serve(mut self, input: &mut Input) -> Result<Option<GameKind>> {
        while let Some(command) = input.next() {
            let word = command.name.as_str();
            let rest = command.rest.as_str();
            let answer = match word {
                "uci" => Ok(self.greeting()),
                "isready" => Ok("readyok\n".into()),
                "ucinewgame" => {
                    self.searcher = None;
                    continue;
                }
                "setoption" => match self.set_option(rest) {
                    Ok(Some(game)) => return Ok(Some(game)),
                    other => other.map(|_| String::new()),
                },
                "position" => {
                    self.game = None;
                    Self::read_position(self.kind, rest).map(|game| self.game = Some(game)).map(|()| String::new())
                }
                "go" => input.during(|| {
                    let answer = self.go(rest, &command.heartbeat);
                    // Even a search that has nothing left to find must wait for its `stop` or `ponderhit`.
                    while command.must_wait() {
                        std::thread::sleep(Duration::from_millis(2));
                    }
                    answer.or_else(|error| Ok(format!("info string {error}\nbestmove (none)\n")))
                }),
                "eval" => self.eval(rest),
                "quit" => break,
                "stop" | "debug" | "register" | "ponderhit" => continue,
                _ => Err(bad!("unknown command {}", crate::text::excerpt(word))),
            };
            std::io::stdout().write_all(answer.unwrap_or_else(|error| format!("info string {error}\n")).as_bytes())?;
        }
        Ok(None)
    }

    fn greeting(&self) -> String {
        let own = self.player.as_built_in();
        let search = own.and_then(|own| own.search).map_or("auto".into(), |search| variant_name(&search));
        let mut lines = vec![
            format!("id name pentalab {}\nid author the pentalab authors\nfeature eval", env!("CARGO_PKG_VERSION")),
            format!("option name UCI_Variant type combo default {} var {}", self.kind, variants().join(" var ")),
            format!("option name search type combo default {search} var auto var plain var selective"),
        ];
        lines.extend(
            self.player
                .values([])
                .iter()
                .map(|(name, weight)| format!("option name {name} type string default {weight}")),
        );
        for knob in KNOBS {
            let value = self.player.value(knob.name).unwrap_or_default();
            lines
                .push(format!("option name {} type spin default {value} min {} max {}", knob.name, knob.min, knob.max));
        }
        lines.join("\n") + "\nuciok\n"
    }

    fn set_option(&mut self, text: &str) -> Result<Option<GameKind>> {
        let (name, value) = text
            .split_once("name ")
            .and_then(|(_, text)| text.split_once(" value "))
            .context("expected: setoption name NAME value VALUE")?;
        if name.trim().eq_ignore_ascii_case("UCI_Variant") {
            let game = GameKind::named(value).ok().filter(|game| game.has_built_in_players());
            return Ok(Some(game.with_context(|| format!("expected the variant {}", variants().join(" or ")))?)
                .filter(|&game| game != self.kind));
        }
        let mut changed = self.player.clone();
        changed.change(self.kind, &[], name.trim(), value.trim()).map_err(anyhow::Error::msg)?;
        self.player = changed;
        self.searcher = None;
        Ok(None)
    }

    fn read_position(kind: GameKind, text: &str) -> Result<History> {
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        let start = match start.split_once("fen ") {
            Some((_, position)) => position.trim(),
            None if start.split(' ').any(|word| word == "startpos") => kind.info().layouts[0],
            None => start.trim(),
        };
        let mut game = History::new(position_named(kind, start)?);
        for word in moves.split_whitespace() {
            game.play(
                game.position.parse_move(word, Notation::Protocol).with_context(|| format!("illegal move {word}"))?,
            );
        }
        Ok(game)
    }

    fn go(&mut self, text: &str, heartbeat: &Heartbeat) -> Result<String> {
        let (game, own) = self.game.as_ref().zip(self.player.as_built_in()).context("no position")?;
        let at_least = |least: i64, name: &str| {
            let word = text.split_whitespace().skip_while(|&word| word != name).nth(1);
            word.and_then(|word| word.parse::<i64>().ok()).map_or(0, |value| value.max(least) as u64)
        };
        // Zero stands for a limit that is not given, so a given one is at least 1.
        let number = |name: &str| at_least(1, name);
        let letter = self.kind.info().sides[game.turn() as usize][..1].to_lowercase();
        let [base, increment] = [("time", 1), ("inc", 0)]
            .map(|(part, least)| Duration::from_millis(at_least(least, &format!("{letter}{part}")).min(1 << 40)));
        // An increment without a time is no clock.
        let increment = if base.is_zero() { Duration::ZERO } else { increment };
        let named = text.split_whitespace().skip_while(|&word| word != "searchmoves");
        let allowed: Vec<_> = named.filter_map(|word| game.position.parse_move(word, Notation::Protocol)).collect();
        let depth = number("depth").min(crate::search::MAX_DEPTH.into()) as u32;
        let limit = Limit {
            depth,
            nodes: number("nodes"),
            movetime: number("movetime").min(u32::MAX.into()) as u32,
            tc: TimeControl { moves: at_least(0, "movestogo").min(u32::MAX.into()) as u32, base, increment },
        };
        let is_limited = limit.is_timed() || limit.depth > 0 || limit.nodes > 0;
        let limit = if is_limited { limit } else { Limit { nodes: u64::MAX, ..limit } };
        let bounds = limit.bounds(limit.tc, heartbeat);
        let algorithm = own.algorithm(&limit);
        let kept = self.searcher.take().filter(|(made_for, _)| *made_for == algorithm).map(|(_, searcher)| searcher);
        let searcher = kept.or_else(|| own.searcher(self.kind, &limit)).context("no built-in search")?;
        let (_, searcher) = self.searcher.insert((algorithm, searcher));
        let goes_on = game.position.result().is_none();
        let choice = goes_on.then(|| searcher.choose_among(&allowed, &game.position, &game.keys, &bounds));
        let choice = choice.flatten().context("the game is over")?;
        let score = plies_to_end(choice.value)
            .map_or(format!("cp {}", choice.value / POINT), |plies| format!("mate {}", (plies + plies.signum()) / 2));
        let best = game.position.format_move(choice.best, Notation::Protocol);
        Ok(format!("info depth {} score {score} nodes {} pv {best}\nbestmove {best}\n", choice.depth, choice.nodes))
    }

    fn eval(&self, side: &str) -> Result<String> {
        let (game, own) = self.game.as_ref().zip(self.player.as_built_in()).context("no position")?;
        let side = Side::BOTH
            .into_iter()
            .find(|&named| self.kind.info().sides[named as usize].eq_ignore_ascii_case(side.trim()))
            .unwrap_or(game.turn());
        let score = self.kind.judge(&own.evaluation)(&game.position, side);
        Ok(format!("eval {}\n", score as f64 / POINT as f64))
    }
}
