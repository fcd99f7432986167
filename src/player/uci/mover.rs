//! An external engine as a player.

use super::history::history_line;
use super::options::PRESSED;
use super::output::{Info, Message};
use super::process::{LOADING_PATIENCE, Patience, Process};
use super::{OptionKind, Profile};
use crate::eval::Score;
use crate::games::{Board, Ending, GameKind, History, Move, Notation, Position, Side};
use crate::player::Heartbeat;
use crate::player::{Clocks, External, Fault, Limit, Mover, Options, Reply};
use crate::system::Moment;
use crate::text::excerpt;
use std::fmt::Write;
use std::time::Duration;

/// An engine slower than this under a node limit must show life with `info` lines.
const SLOWEST_NODES_A_SECOND: u64 = 10_000;
/// An engine that keeps talking gets this many times the patience that a silent one does.
const TALKER_FACTOR: u32 = 30;

/// What engines say for a pass.
const NULL_MOVES: [&str; 5] = ["0000", "(none)", "none", "null", "pass"];

/// Keeps a process from game to game.
#[derive(Default)]
pub struct EngineSlot {
    /// With what was last sent to it.
    running: Option<(Process, External)>,
    /// The options that the engine is known to take while it runs. Any other change gets a new process, since
    /// engines read some options only at their start, or keep tables that were filled under the old value.
    pub live_options: Vec<String>,
}

impl External {
    /// They differ in their options at most.
    pub fn is_same_program(&self, other: &External) -> bool {
        (&self.command, &self.args, &self.dir, self.unlisted)
            == (&other.command, &other.args, &other.dir, other.unlisted)
    }

    /// Starts the engine to learn its options in a game.
    pub fn profile(&self, game: GameKind, timeout: Duration) -> Result<Profile, String> {
        Process::start(self, game.info().name, timeout, &Heartbeat::default())
            .map(|process| process.profile.clone())
            .map_err(|fault| fault.to_string())
    }
}

pub struct UciMover<'a> {
    game: GameKind,
    seat: &'a mut EngineSlot,
    engine: &'a External,
    limit: Limit,
    timeout: Duration,
    notation: Notation,
    /// The `position` line so far, and the game that it spells.
    line: String,
    spelt: Option<History>,
}

impl<'a> UciMover<'a> {
    pub fn new(
        game: GameKind,
        seat: &'a mut EngineSlot,
        engine: &'a External,
        limit: Limit,
        timeout: Duration,
    ) -> Self {
        UciMover { game, seat, engine, limit, timeout, notation: Notation::Protocol, line: String::new(), spelt: None }
    }

    /// After any fault the process is dropped, and the next game starts another.
    fn ask<T>(
        &mut self,
        lines: &str,
        patience: Patience,
        heartbeat: &Heartbeat,
        pick: fn(Message) -> Option<T>,
    ) -> Result<T, Fault> {
        let (process, _) = self.seat.running.as_mut().ok_or_else(not_running)?;
        process.ask(lines, patience, heartbeat, pick).map_err(|fault| self.dismiss(fault))
    }

    /// Sends `lines` and `isready`, and drops all that the engine says before it is ready.
    fn wait_until_ready(&mut self, lines: &str, patience: Duration, heartbeat: &Heartbeat) -> Result<(), Fault> {
        let is_ready = |message: Message| (message == Message::ReadyOk).then_some(());
        self.ask(&format!("{lines}isready\n"), Patience::of(patience), heartbeat, is_ready)
    }

    /// The lines that start a search.
    fn search_lines(&mut self, game: &History, clocks: &Clocks) -> Result<String, Fault> {
        let mut lines = self.position_lines(game)?;
        if self.profile().is_some_and(|profile| profile.wants_history) {
            lines += &history_line(game);
        }
        Ok(lines + &self.go_line(clocks, game.turn()))
    }

    fn position_lines(&mut self, game: &History) -> Result<String, Fault> {
        let mut lines = self.position_line(game)?;
        if self.profile().is_some_and(|profile| profile.wants_board) {
            lines += &Board::of(game, self.notation).line();
        }
        Ok(lines)
    }

    fn profile(&self) -> Option<&Profile> {
        self.seat.running.as_ref().map(|(process, _)| &process.profile)
    }

    /// The player's own options, and the one that selects the game if the engine has that.
    fn wanted(&self, profile: &Profile) -> External {
        let mut wanted = self.engine.clone();
        if let Some(name) = self.game.protocol_option()
            && profile.lists(name)
        {
            wanted.options.entry(name.into()).or_insert("true".into());
        }
        wanted
    }

    fn can_keep(&self, process: &Process, sent: &External) -> bool {
        let wanted = self.wanted(&process.profile);
        let can_set = |(name, value): (&String, &String)| {
            sent.options.get(name).is_some_and(|old| old == value || self.seat.live_options.contains(name))
        };
        process.game == self.game.info().name
            && sent.is_same_program(&wanted)
            && sent.options.len() == wanted.options.len()
            && wanted.options.iter().all(can_set)
    }

    /// A search without clocks. If it gives no move in that time, the engine is left searching.
    pub(super) fn search_for(&mut self, game: &History, time: Duration) -> Result<Info, Fault> {
        let lines = self.search_lines(game, &Clocks::new(Default::default(), Duration::ZERO))?;
        let (process, _) = self.seat.running.as_mut().ok_or_else(not_running)?;
        Ok(process.ask(&lines, Patience::of(time), &Heartbeat::default(), best_move)?.1)
    }

    pub(super) fn stop_search(&mut self) -> Result<Info, Fault> {
        let (process, _) = self.seat.running.as_mut().ok_or_else(not_running)?;
        Ok(process.ask("stop\n", Patience::of(self.timeout), &Heartbeat::default(), best_move)?.1)
    }

    fn dismiss(&mut self, fault: Fault) -> Fault {
        let last_words = self.last_words();
        self.seat.running = None;
        match fault {
            Fault::Forfeit(ending, cause) => Fault::Forfeit(ending, cause + &last_words),
            other => other,
        }
    }

    fn position_line(&mut self, game: &History) -> Result<String, Fault> {
        self.spelt.take_if(|spelt| !game.moves.starts_with(&spelt.moves));
        // Some engines know no other start.
        if self.spelt.is_none() && game.start.text() == self.game.start().text() {
            self.line = "position startpos".into();
        } else if self.spelt.is_none() {
            let start = match self.notation {
                Notation::OrthodoxProtocol => game.start.orthodox_text(),
                _ => Some(game.start.text()),
            };
            let lacking = || {
                format!("{} lacks the option {}", self.engine.command, self.game.protocol_option().unwrap_or_default())
            };
            self.line = format!("position fen {}", start.ok_or_else(|| Fault::Broken(lacking()))?);
        }
        let spelt = self.spelt.get_or_insert_with(|| History::new(game.start.clone()));
        for &next in &game.moves[spelt.moves.len()..] {
            self.line += if spelt.moves.is_empty() { " moves " } else { " " };
            self.line += &spelt.position.format_move(next, self.notation);
            spelt.play(next);
        }
        Ok(format!("{}\n", self.line))
    }

    fn go_line(&self, clocks: &Clocks, mover: Side) -> String {
        let mut line = String::from("go");
        if self.limit.tc.is_set() {
            for side in Side::BOTH.into_iter().filter(|&side| clocks.of(side).is_set()) {
                let letter = self.game.info().sides[side as usize][..1].to_lowercase();
                let clock = clocks.of(side);
                let _ = write!(
                    line,
                    " {letter}time {} {letter}inc {}",
                    clock.base.as_millis().max(1),
                    clock.increment.as_millis()
                );
            }
        }
        for (name, value) in [
            ("movestogo", clocks.of(mover).moves.into()),
            ("depth", self.limit.depth.into()),
            ("nodes", self.limit.nodes),
            ("movetime", self.limit.movetime.into()),
        ] {
            if value > 0 {
                let _ = write!(line, " {name} {value}");
            }
        }
        line + "\n"
    }
}

fn not_running() -> Fault {
    Fault::Broken("the engine is not running".into())
}

fn best_move(message: Message) -> Option<(String, Info)> {
    match message {
        Message::Best(text, info) => Some((text, info)),
        _ => None,
    }
}

/// The legal move that a text stands for. A null move is the one that leaves the board as it is.
fn read_move(position: &Position, text: &str, notation: Notation) -> Option<Move> {
    let named = position.parse_move(text, notation);
    if named.is_some() || !NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(text)) {
        return named;
    }
    let legal = position.legal_moves();
    let mut passes = legal.into_iter().filter(|&next| position.play(next).pieces() == position.pieces());
    // In a game that draws no board, any move would look like a pass.
    let pass = passes.next()?;
    (passes.next().is_none() && !position.pieces().is_empty()).then_some(pass)
}

/// The lines that take an engine from the options that were `sent` to those `wanted` for the next game.
fn option_lines(profile: &Profile, sent: &Options, wanted: &Options) -> String {
    let is_button = |name: &str| profile.listed(name).is_some_and(|option| option.kind == OptionKind::Button);
    let changed = wanted.iter().filter(|(name, value)| sent.get(*name) != Some(value));
    let mut changes: Vec<(&String, &String)> = changed.filter(|(name, _)| !is_button(name)).collect();
    // Engines clear their hash table with as many threads as they have.
    changes.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("Threads"));
    let settings = changes.iter().map(|(name, value)| format!("setoption name {name} value {value}\n"));
    // Pressed for every game, so that none depends on what the process played before.
    let buttons = wanted.iter().filter(|(name, value)| is_button(name) && *value == PRESSED);
    settings.chain(buttons.map(|(name, _)| format!("setoption name {name}\n"))).collect()
}

impl Mover for UciMover<'_> {
    fn new_game(&mut self, heartbeat: &Heartbeat) -> Result<(), Fault> {
        let engine = self.engine;
        let kept = self.seat.running.take().filter(|(process, sent)| self.can_keep(process, sent));
        let is_fresh = kept.is_none();
        let (process, sent) = match kept {
            Some(kept) => kept,
            None => (Process::start(engine, self.game.info().name, self.timeout, heartbeat)?, External::default()),
        };
        let wanted = self.wanted(&process.profile);
        if let Some(name) = self.game.protocol_option() {
            let is_on = process.profile.lists(name) && wanted.options[name] == "true";
            self.notation = if is_on { Notation::Protocol } else { Notation::OrthodoxProtocol };
        }
        let lines = option_lines(&process.profile, &sent.options, &wanted.options);
        self.seat.running = Some((process, wanted));
        self.spelt = None;
        let may_load = is_fresh || !lines.is_empty();
        let patience = if may_load { self.timeout * LOADING_PATIENCE } else { self.timeout };
        self.wait_until_ready(&(lines + "ucinewgame\n"), patience, heartbeat)
    }

    fn think(&mut self, game: &History, clocks: &Clocks, heartbeat: &Heartbeat) -> Result<Reply, Fault> {
        // A second `bestmove` for the last search would otherwise answer this one.
        let began = Moment::now();
        self.wait_until_ready("", self.timeout, heartbeat)?;
        let off_the_clock = began.elapsed();
        let lines = self.search_lines(game, clocks)?;
        let patience = if self.limit.tc.is_set() {
            Patience::of(clocks.of(game.turn()).base + clocks.margin + self.timeout.min(Duration::from_secs(1)))
        } else if self.limit.movetime > 0 {
            Patience::of(Duration::from_millis(self.limit.movetime.into()) + self.timeout)
        } else {
            let silent = self.timeout + Duration::from_secs(self.limit.nodes / SLOWEST_NODES_A_SECOND);
            Patience { silent, total: silent * TALKER_FACTOR }
        };
        let answer = self.ask(&lines, patience, heartbeat, best_move);
        let (text, Info { score, mate, nodes, depth }) = answer.map_err(|fault| match fault {
            // Its clock ran out before the lab's patience did.
            Fault::Forfeit(Ending::Hang, cause) if self.limit.tc.is_set() => Fault::Forfeit(Ending::Time, cause),
            Fault::Forfeit(Ending::Hang, cause) => {
                Fault::Forfeit(Ending::Hang, format!("did not keep to its limit of {}: it {cause}", self.limit))
            }
            other => other,
        })?;
        let Some(best) = read_move(&game.position, &text, self.notation) else {
            let spent = began.elapsed().saturating_sub(off_the_clock);
            let fault = if clocks.allows(game.turn(), spent) {
                Fault::Forfeit(Ending::Illegal, format!("played the illegal move \"{}\"", excerpt(&text)))
            } else {
                Fault::Forfeit(Ending::Time, format!("took {} ms, and then gave no legal move", spent.as_millis()))
            };
            return Err(self.dismiss(fault));
        };
        heartbeat.beat();
        Ok(Reply { best, score, nodes, depth, mate, off_the_clock })
    }

    fn appraise(&mut self, game: &History, side: Side, heartbeat: &Heartbeat) -> Option<Score> {
        if !self.profile()?.evaluates {
            return None;
        }
        let lines = format!(
            "{}eval {}\n",
            self.position_lines(game).ok()?,
            self.game.info().sides[side as usize].to_lowercase()
        );
        let pick = |message: Message| if let Message::Eval(score) = message { Some(score) } else { None };
        self.ask(&lines, Patience::of(self.timeout), heartbeat, pick).ok()?
    }

    fn last_words(&self) -> String {
        self.seat.running.as_ref().map(|(process, _)| process.last_words()).unwrap_or_default()
    }
}
