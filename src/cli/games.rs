//! Selecting and listing a run's games.

use super::Printer;
use crate::arena::Job;
use crate::error::{bad, require};
use crate::games::{Ending, GameKind, Notation, Outcome, Side};
use crate::plan::Role;
use crate::store::{GameFilter, RunFolder, Snapshot, Store, StoredPair};
use crate::text::{ByName, note, one_line, unknown, variant_name};
use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::Serialize;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

#[derive(Args)]
pub struct GameSelection {
    run: PathBuf,
    /// A phase's number, or a role: match, test, tuning, screen, check, measure, transfer, training, sample
    #[arg(long)]
    phase: Option<String>,
    /// 1-0, 0-1, 1/2-1/2, draw, or the winning side: black, white
    #[arg(long)]
    result: Option<String>,
    /// Endings such as repetition or agreed-draw; consensus, adjudicated and forfeit stand for groups
    #[arg(long, value_delimiter = ',')]
    ending: Vec<String>,
    /// Only audited games whose verdict did not hold
    #[arg(long)]
    overturned: bool,
    /// Stop after this many games
    #[arg(long, value_name = "N", value_parser = super::flags::positive())]
    limit: Option<u64>,
}

#[derive(Args)]
pub struct NotationFlag {
    /// How to write moves
    #[arg(long, value_enum, ignore_case = true, default_value = "standard")]
    notation: crate::records::NotationName,
}

impl NotationFlag {
    pub fn for_game(&self, game: GameKind) -> Result<Notation> {
        self.notation.for_game(game)
    }
}

#[derive(Args)]
pub struct Games {
    #[command(flatten)]
    selection: GameSelection,
}

/// Whether `name` is that of the ending, or of a group that holds it.
fn is_named(ending: Ending, name: &str) -> bool {
    match name {
        "adjudicated" => ending.is_adjudication(),
        "forfeit" => ending.is_forfeit(),
        // Every way in which both players' scores end a game.
        "consensus" => [Ending::Consensus, Ending::Resign, Ending::AgreedDraw].contains(&ending),
        _ => variant_name(&ending) == name,
    }
}

fn endings_named(name: &str) -> Result<Vec<Ending>> {
    let name = name.trim().to_lowercase();
    let endings: Vec<Ending> = Ending::ALL.iter().copied().filter(|&ending| is_named(ending, &name)).collect();
    let names: Vec<String> = Ending::ALL.iter().map(variant_name).collect();
    let known = names.iter().map(String::as_str).chain(["adjudicated", "forfeit"]);
    require!(!endings.is_empty(), "{}", unknown("ending", &name, known));
    Ok(endings)
}

fn epoch_named(name: &str, snapshot: &Snapshot) -> Result<u64> {
    if let Ok(epoch) = name.parse()
        && (epoch < snapshot.folded.below || snapshot.phases.iter().any(|phase| phase.epoch == epoch))
    {
        return Ok(epoch);
    }
    let roles: Vec<String> = Role::value_variants().iter().map(variant_name).collect();
    Err(bad!("{} (or a number from tests.csv)", unknown("phase", name, roles.iter().map(String::as_str))))
}

fn outcome_named(name: &str, sides: [&str; 2]) -> Result<Outcome> {
    if name.eq_ignore_ascii_case("draw") {
        return Ok(Outcome::Draw);
    }
    let winner = Side::BOTH.into_iter().find(|&side| sides[side as usize].eq_ignore_ascii_case(name));
    let known = ["1-0", "0-1", "1/2-1/2", "draw"].into_iter().chain(sides);
    Outcome::parse(name).or(winner.map(Outcome::win_for)).ok_or_else(|| bad!("{}", unknown("result", name, known)))
}

impl GameSelection {
    fn filter(&self, snapshot: &Snapshot) -> Result<GameFilter> {
        let mut filter = GameFilter { overturned: self.overturned, ..GameFilter::default() };
        for name in &self.ending {
            filter.endings.get_or_insert_default().extend(endings_named(name)?);
        }
        if let Some(name) = &self.phase {
            match Role::from_str(name, true) {
                Ok(role) => filter.role = Some(role),
                Err(_) => filter.epoch = Some(epoch_named(name, snapshot)?),
            }
        }
        if let Some(name) = &self.result {
            filter.outcome = Some(outcome_named(name, snapshot.header.setup.settings.game.info().sides)?);
        }
        Ok(filter)
    }

    pub(super) fn open(&self) -> Result<(Store, Snapshot)> {
        RunFolder::existing(&self.run)?.read_games()
    }

    /// Streams the selected games between a head and a foot.
    pub(super) fn write(
        &self,
        (store, snapshot): &(Store, Snapshot),
        output: &mut dyn Write,
        frame: [&str; 2],
        mut text_of: impl FnMut(&StoredPair, usize, u64) -> Result<String>,
    ) -> Result<()> {
        let filter = self.filter(snapshot)?;
        let limit = self.limit.unwrap_or(u64::MAX);
        let mut output = BufWriter::with_capacity(1 << 16, output);
        let mut written = 0;
        output.write_all(frame[0].as_bytes())?;
        store.each_pair(snapshot, 1, &filter, |pair| {
            for game in 0..2 {
                if written < limit && filter.admits(&pair.result.games[game]) {
                    output.write_all(text_of(&pair, game, written)?.as_bytes())?;
                    written += 1;
                }
            }
            Ok(if written < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        output.write_all(frame[1].as_bytes())?;
        output.flush()?;
        if written == 0 {
            note!("no game matches");
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct ListedGame<'a> {
    id: u64,
    /// The other game of its pair.
    other_game: u64,
    phase: u64,
    role: Role,
    /// Under the names of the sides, the first side's first.
    #[serde(flatten)]
    players: ByName<&'a str>,
    result: &'static str,
    ending: Ending,
    plies: usize,
    ruling: Option<ListedRuling>,
}

#[derive(Serialize)]
struct ListedRuling {
    ply: usize,
    result: &'static str,
    held: bool,
}

impl<'a> ListedGame<'a> {
    fn of(pair: &'a StoredPair, game: usize) -> ListedGame<'a> {
        let record = &pair.result.games[game];
        let matchup = &pair.job.matchup;
        let opening_plies = pair.job.opening.moves.len();
        let player = |side: Side| {
            let name = &matchup.players[Job::seat(game, side)].name;
            (matchup.game.info().sides[side as usize].to_lowercase(), name.as_str())
        };
        ListedGame {
            id: pair.game_id(game),
            other_game: pair.game_id(1 - game),
            phase: pair.job.epoch,
            role: pair.role,
            players: ByName(Side::BOTH.map(player).into()),
            result: record.outcome.text(),
            ending: record.ending,
            plies: opening_plies + record.moves.len(),
            ruling: record.ruling.map(|ruling| ListedRuling {
                ply: opening_plies + ruling.ply as usize,
                result: ruling.outcome.text(),
                held: !record.is_overturned(),
            }),
        }
    }

    fn line(&self) -> String {
        let ListedGame { id, other_game, result, plies, .. } = self;
        let phase = format!("{} {}", self.phase, variant_name(&self.role));
        let ending = variant_name(&self.ending);
        let [first, second] = [0, 1].map(|side| self.players.0[side].1);
        let audit = match &self.ruling {
            Some(ruling) => format!("  (audited: {} at ply {})", ruling.result, ruling.ply),
            None => String::new(),
        };
        one_line(&format!(
            "{id:>8}  {phase:<12} {result:<8} {ending:<14} {plies:>5}  {first} - {second}  (pair with {other_game}){audit}"
        )) + "\n"
    }
}

impl Games {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let frame = if printer.json {
            ["{\"games\": [", "\n]}\n"]
        } else {
            ["    game  phase        result   ending         plies  players, first side first\n", ""]
        };
        self.selection.write(&self.selection.open()?, &mut std::io::stdout().lock(), frame, |pair, game, written| {
            let listed = ListedGame::of(pair, game);
            if !printer.json {
                return Ok(listed.line());
            }
            let separator = if written == 0 { "" } else { "," };
            Ok(format!("{separator}\n{}", serde_json::to_string(&listed)?))
        })
    }
}
