//! The built-in player behind the engine protocol, which `docs/engines.md` describes.

use super::Printer;
use super::flags::{CriteriaFlag, built_in_player};
use crate::error::bad;
use crate::games::GameKind;
use crate::player::{BuiltIn, Heartbeat, Player};
use anyhow::Result;
use clap::Args;
use crossbeam_channel::{Receiver, Sender};
use pentalab_engine::protocol::{Command, Dialogue, Event, Input, complaint, read_option};
use std::io::{self, BufRead, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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
        for criterion in &criteria {
            player.add_criterion(criterion).map_err(|cause| bad!("{cause}"))?;
        }
        let (sender, commands) = crossbeam_channel::unbounded();
        let host = Arc::new(Host { input: Mutex::default(), heartbeat: Heartbeat::default(), commands: sender });
        let reader = Arc::clone(&host);
        std::thread::spawn(move || reader.read_lines());
        while let Some(next) = serve(game, player, &host, &commands)? {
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

/// What the thread that reads shares with the one that answers, so that `stop` reaches a search.
struct Host {
    input: Mutex<Input>,
    heartbeat: Heartbeat,
    commands: Sender<Command>,
}

impl Host {
    fn input(&self) -> MutexGuard<'_, Input> {
        self.input.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn handle(&self, event: Event) -> io::Result<()> {
        // The lock is held to the end, so that the two threads' actions keep their order.
        let mut input = self.input();
        let actions = input.handle(event);
        let written = io::stdout().write_all(actions.output.as_bytes());
        self.heartbeat.cancel.store(actions.is_stopped, Relaxed);
        if let Some(command) = actions.next {
            let _ = self.commands.send(command);
        }
        written
    }

    /// It leaves a failure to print to the other thread, which can end the program.
    fn read_lines(&self) {
        for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let _ = self.handle(Event::Line(String::from_utf8_lossy(&line).into()));
            while self.input().is_full() {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
        let _ = self.handle(Event::End);
    }
}

fn built_in(player: &Player) -> BuiltIn {
    player.as_built_in().expect("no change makes an engine of it").clone()
}

/// Answers until the input ends, or returns the game that it asks for next.
fn serve(game: GameKind, mut player: Player, host: &Host, commands: &Receiver<Command>) -> Result<Option<GameKind>> {
    let mut dialogue = Dialogue::new(*game, built_in(&player), variants());
    let timer = |time| host.heartbeat.stop_after(time);
    for Command { name, rest } in commands {
        let answer = match (name.as_str(), read_option(&rest)) {
            ("quit", _) => break,
            ("setoption", Ok((option, value))) if option.eq_ignore_ascii_case("UCI_Variant") => {
                if let Ok(next) = GameKind::named(value)
                    && next != game
                    && next.has_built_in_players()
                {
                    host.handle(Event::Answer(String::new()))?;
                    return Ok(Some(next));
                }
                dialogue.answer(&name, &rest, &timer)
            }
            // The lab's own way of changing a player also knows the library's criteria.
            ("setoption", Ok((option, value))) => {
                let changed = player.change(game, &[], option, value);
                *dialogue.player_mut() = built_in(&player);
                changed.err().map(complaint).unwrap_or_default()
            }
            _ => dialogue.answer(&name, &rest, &timer),
        };
        host.handle(Event::Answer(answer))?;
    }
    Ok(None)
}
