//! The built-in player behind the engine protocol, which `docs/engines.md` describes.

use super::Printer;
use super::engine_input::{Command, commands};
use super::flags::{CriteriaFlag, built_in_player};
use crate::error::bad;
use crate::games::GameKind;
use crate::player::{BuiltIn, Player};
use anyhow::Result;
use clap::Args;
use crossbeam_channel::Receiver;
use pentalab_engine::protocol::{Dialogue, complaint, read_option};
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
        while let Some(next) = serve(game, player, &mut input)? {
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

/// Answers until the input ends, or returns the game that it asks for next.
fn serve(game: GameKind, mut player: Player, input: &mut Input) -> Result<Option<GameKind>> {
    let built_in =
        |player: &Player| -> BuiltIn { player.as_built_in().expect("no change makes an engine of it").clone() };
    let mut dialogue = Dialogue::new(*game, built_in(&player), variants());
    while let Some(command) = input.next() {
        let mut answer = || dialogue.answer(&command.name, &command.rest, &|time| command.heartbeat.stop_after(time));
        let text = match (command.name.as_str(), read_option(&command.rest)) {
            ("quit", _) => break,
            ("go", _) => input.during(|| {
                let text = answer();
                // Even a search that has nothing left to find must wait for its `stop` or `ponderhit`.
                while command.must_wait() {
                    std::thread::sleep(Duration::from_millis(2));
                }
                text
            }),
            ("setoption", Ok((name, value))) if name.eq_ignore_ascii_case("UCI_Variant") => {
                match GameKind::named(value) {
                    Ok(next) if next != game && next.has_built_in_players() => return Ok(Some(next)),
                    _ => answer(),
                }
            }
            // The lab's own way of changing a player also knows the library's criteria.
            ("setoption", Ok((name, value))) => {
                let changed = player.change(game, &[], name, value);
                *dialogue.player_mut() = built_in(&player);
                changed.err().map(complaint).unwrap_or_default()
            }
            _ => answer(),
        };
        std::io::stdout().write_all(text.as_bytes())?;
    }
    Ok(None)
}
