//! `rate`: a round robin or a gauntlet, and the ratings that explain its results.

mod plan;
mod summary;

pub use plan::Tournament;

use super::{Kind, Request, RunCommand};
use crate::config::{MANY, Scope, Setup, section};
use crate::error::{bad, require};
use crate::lab::add_contestants;
use crate::report::forest::forest;
use crate::report::warning::Warning;
use crate::report::{DerivedFile, Table, with_caveat};
use crate::store::{RunFolder, Snapshot, Store};
use crate::text::unknown;
use anyhow::Result;
use clap::Arg;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use summary::{HEADINGS, Standings};

const RATINGS_FILE: &str = "ratings.csv";

/// The work of one rating grows with the fourth power of this.
const MOST_PLAYERS: usize = 50;
/// For each pairing, if no budget is given.
const USUAL_PAIRS: u64 = 200;

section! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct RateSettings as "rate." in Scope::Own("rate");
    /// Play only the first player against each other one
    gauntlet: bool = false, flag("gauntlet", "");
    /// The player whose rating is zero, by default the last
    anchor: String = "", flag("anchor", "PLAYER");
    /// Pairs for each two players who meet, by default 200 or an equal part of the budget
    pairs: u64 = 0, flag("pairs", "N"), up_to(MANY);
}

pub struct Rate;

fn read(request: &mut Request) -> Result<()> {
    request.players = request.texts("PLAYER");
    Ok(())
}

impl Kind for Rate {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Limits, Scope::Games, Scope::Comparing]
    }

    fn commands(&self) -> Vec<RunCommand> {
        let about = "Rate several players by a round robin or a gauntlet";
        let examples = &[
            "rate results/night best16 texel origin",
            "rate results/night best16 learned --gauntlet --pairs 500 --anchor best16",
        ];
        let args =
            vec![Arg::new("PLAYER").required(true).num_args(1..).action(clap::ArgAction::Append).help("Two or more")];
        vec![RunCommand { args, read, ..RunCommand::new("rate", about, examples) }]
    }

    fn prepare(&self, setup: &mut Setup, players: &[String]) -> Result<()> {
        add_players(setup, players)
    }

    fn needs_budget(&self) -> bool {
        false
    }

    fn matches(&self, setup: &Setup) -> (&'static str, u64) {
        ("each pairing", setup.pairings().len() as u64)
    }

    fn has_short_phases(&self) -> bool {
        true
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        with_caveat(snapshot, Standings::of(snapshot).answer())
    }

    fn tables(&self, snapshot: &Snapshot) -> Vec<Table> {
        let standings = Standings::of(snapshot);
        vec![Table::new(HEADINGS, standings.rows()), Table::new(standings.cross_headings(), standings.cross_rows())]
    }

    fn warnings(&self, snapshot: &Snapshot) -> Vec<Warning> {
        Standings::of(snapshot).warning().into_iter().collect()
    }

    fn json(&self, snapshot: &Snapshot) -> Value {
        json!(Standings::of(snapshot))
    }

    fn page_parts(&self, _folder: &RunFolder, snapshot: &Snapshot) -> Value {
        let standings = Standings::of(snapshot);
        json!({"ratings": {
            "plot": forest(&standings.bars()),
            "headings": HEADINGS,
            "rows": standings.rows(),
            "cross_headings": standings.cross_headings(),
            "cross_rows": standings.cross_rows(),
        }})
    }

    fn file_names(&self) -> &'static [&'static str] {
        &[RATINGS_FILE]
    }

    fn files(&self, _folder: &RunFolder, _store: &Store, snapshot: &Snapshot) -> Vec<DerivedFile> {
        vec![DerivedFile::new(RATINGS_FILE, Standings::of(snapshot).csv())]
    }
}

fn add_players(setup: &mut Setup, names: &[String]) -> Result<()> {
    require!((2..=MOST_PLAYERS).contains(&names.len()), "expected 2 to {MOST_PLAYERS} players, found {}", names.len());
    add_contestants(setup, names)?;
    let limit = setup.settings.limit;
    for (index, player) in setup.players.iter().enumerate() {
        if let Some(twin) = setup.players[..index].iter().find(|earlier| earlier.id(limit) == player.id(limit)) {
            return Err(bad!("{} and {} are the same player; name it once", twin.name, player.name));
        }
    }
    let anchor = setup.settings.rate.anchor.trim();
    if !anchor.is_empty() {
        let mut known = names.iter().zip(&setup.players);
        let found = known.find(|(given, player)| given.trim() == anchor || player.name == anchor);
        let unknown = || bad!("the anchor: {}", unknown("player", anchor, names.iter().map(String::as_str)));
        setup.settings.rate.anchor = found.ok_or_else(unknown)?.1.name.clone();
    }

    let matches = setup.pairings().len() as u64;
    let budget = &mut setup.settings.budget;
    let has_end = budget.max_pairs > 0 || !budget.time.0.is_zero();
    let all = match setup.settings.rate.pairs {
        0 if has_end => return Ok(()),
        0 => USUAL_PAIRS * matches,
        pairs => pairs * matches,
    };
    budget.max_pairs = if budget.max_pairs > 0 { budget.max_pairs.min(all) } else { all };
    Ok(())
}
