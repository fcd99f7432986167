//! The built-in player behind the engine protocol, which `docs/engines.md` describes.

use super::Printer;
use super::flags::{CriteriaFlag, built_in_player};
use super::position::position_named;
use crate::error::bad;
use crate::eval::{Evaluated, POINT};
use crate::games::{GameKind, History, Notation, Side, with_searchable};
use crate::player::{Limit, Player, TimeControl};
use crate::search::{Bounds, Heartbeat, KNOBS, Searcher, plies_to_end};
use crate::text::variant_name;
use anyhow::{Context, Result};
use clap::Args;
use crossbeam_channel::Receiver;
use std::io::{BufRead, Write};
use std::time::Duration;

#[derive(Args)]
pub struct Engine {
    /// The game to start with; the option UCI_Variant changes it
    #[arg(long, value_enum, ignore_case = true, default_value = "abalone")]
    game: GameKind,
    /// The player to start with [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
}

/// A line of input, and what `stop` raises if that line starts a search.
type Command = (String, Heartbeat);

impl Engine {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        printer.refuse_json("engine")?;
        let (sender, commands) = crossbeam_channel::bounded(256);
        let mut game = self.game;
        let criteria = self.criteria.read(game)?;
        let mut player = built_in_player(game, &criteria, self.weights.as_deref())?.0;
        // Each becomes an option.
        criteria.iter().try_for_each(|criterion| player.add_criterion(criterion)).map_err(|cause| bad!("{cause}"))?;
        // Input has a thread of its own, so that `stop` reaches a search.
        std::thread::spawn(move || {
            let mut heartbeat = Heartbeat::default();
            let mut is_endless = false;
            for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(&line).trim().to_owned();
                if line == "stop" || (line == "quit" && is_endless) {
                    heartbeat.cancel.store(true, std::sync::atomic::Ordering::Relaxed);
                } else if line.starts_with("go") {
                    heartbeat = Heartbeat::default();
                    is_endless = line == "go" || line.contains("infinite");
                }
                if sender.send((line, heartbeat.clone())).is_err() {
                    return;
                }
            }
            heartbeat.cancel.store(is_endless, std::sync::atomic::Ordering::Relaxed);
        });
        while let Some(next) =
            with_searchable!(game, G => Dialogue::<G>::new(game, player).serve(&commands)?, else None)
        {
            game = next;
            player = built_in_player(next, &[], None)?.0;
        }
        Ok(())
    }
}

struct Dialogue<G: Evaluated> {
    kind: GameKind,
    player: Player,
    /// None after a position that could not be read.
    game: Option<History<G>>,
    searcher: Option<Searcher<G>>,
}

impl<G: Evaluated> Dialogue<G> {
    fn new(kind: GameKind, player: Player) -> Self {
        Dialogue { kind, player, game: Self::read_position("startpos").ok(), searcher: None }
    }

    /// Answers until the input ends, or returns the game that it asks for next.
    fn serve(mut self, commands: &Receiver<Command>) -> Result<Option<GameKind>> {
        for (line, heartbeat) in commands {
            let (word, rest) = line.split_once(' ').unwrap_or((&line, ""));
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
                    Self::read_position(rest).map(|game| self.game = Some(game)).map(|()| String::new())
                }
                "go" => {
                    self.go(rest, &heartbeat).or_else(|error| Ok(format!("info string {error}\nbestmove (none)\n")))
                }
                "eval" => self.eval(rest),
                "quit" => break,
                "" | "stop" => continue,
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
            format!("option name UCI_Variant type combo default {} var abalone var tablut", self.kind),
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
            .trim()
            .strip_prefix("name ")
            .and_then(|text| text.split_once(" value "))
            .context("expected: setoption name NAME value VALUE")?;
        if name.trim().eq_ignore_ascii_case("UCI_Variant") {
            let game = <GameKind as clap::ValueEnum>::from_str(value.trim(), true)
                .ok()
                .filter(|game| game.has_built_in_players());
            return Ok(Some(game.context("expected the variant abalone or tablut")?).filter(|&game| game != self.kind));
        }
        let mut changed = self.player.clone();
        changed.change(self.kind, &[], name.trim(), value.trim()).map_err(anyhow::Error::msg)?;
        self.player = changed;
        self.searcher = None;
        Ok(None)
    }

    fn read_position(text: &str) -> Result<History<G>> {
        let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
        let start =
            if start.trim() == "startpos" { G::INFO.layouts[0] } else { start.trim().trim_start_matches("fen").trim() };
        let mut game = History::<G>::new(position_named::<G>(start)?);
        for word in moves.split_whitespace() {
            game.play(
                G::parse_move(&game.position, word, Notation::Protocol)
                    .with_context(|| format!("illegal move {word}"))?,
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
        let letter = G::INFO.sides[game.turn() as usize][..1].to_lowercase();
        let [base, increment] = [("time", 1), ("inc", 0)]
            .map(|(part, least)| Duration::from_millis(at_least(least, &format!("{letter}{part}")).min(1 << 40)));
        let depth = number("depth").min(crate::search::MAX_DEPTH.into()) as u32;
        let limit = Limit {
            depth,
            nodes: number("nodes"),
            movetime: number("movetime").min(u32::MAX.into()) as u32,
            tc: TimeControl { base, increment },
        };
        let limit = if limit == Limit::default() { Limit { nodes: u64::MAX, ..limit } } else { limit };
        let (bounds, algorithm): (Bounds, _) = (limit.bounds(limit.tc), own.algorithm(&limit));
        let kept = self.searcher.take().filter(|searcher| searcher.algorithm() == algorithm);
        let searcher =
            self.searcher.insert(kept.unwrap_or_else(|| Searcher::new(&own.evaluation, algorithm, own.knobs, &bounds)));
        let choice = G::result(&game.position)
            .is_none()
            .then(|| searcher.choose(&game.position, &game.keys, &bounds, heartbeat));
        let choice = choice.flatten().context("the game is over")?;
        let score = plies_to_end(choice.value)
            .map_or(format!("cp {}", choice.value / POINT), |plies| format!("mate {}", (plies + plies.signum()) / 2));
        let best = G::format_move(&game.position, choice.best, Notation::Protocol);
        Ok(format!("info depth {} score {score} nodes {} pv {best}\nbestmove {best}\n", choice.depth, choice.nodes))
    }

    fn eval(&self, side: &str) -> Result<String> {
        let (game, own) = self.game.as_ref().zip(self.player.as_built_in()).context("no position")?;
        let side = Side::BOTH
            .into_iter()
            .find(|&named| G::INFO.sides[named as usize].eq_ignore_ascii_case(side.trim()))
            .unwrap_or(game.turn());
        let score = G::appraise(&G::evaluator(&own.evaluation), &G::node(&game.position), side == game.turn());
        Ok(format!("eval {}\n", score as f64 / POINT as f64))
    }
}
