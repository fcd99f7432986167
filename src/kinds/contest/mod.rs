//! `match` and `test`: one contest between two players.

mod summary;

use super::{Kind, Request, RunCommand};
use crate::config::{Scope, Setup};
use crate::lab::add_contestants;
use crate::plan::{Context, Phase, Program, Role};
use crate::report::Table;
use crate::report::warning::Warning;
use crate::store::Snapshot;
use crate::text::parse_count;
use anyhow::Result;
use clap::Arg;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub struct Contest {
    has_test: bool,
}

pub const MATCH: Contest = Contest { has_test: false };
pub const TEST: Contest = Contest { has_test: true };

fn contestants() -> Vec<Arg> {
    vec![
        Arg::new("A").required(true).help("The player whose Elo is reported"),
        Arg::new("B").required(true).help("Its opponent"),
    ]
}

fn parse_pairs(text: &str) -> Result<i64, String> {
    match parse_count(text)? {
        0 => Err("expected more than 0".into()),
        pairs => Ok(pairs as i64),
    }
}

fn read_players(request: &mut Request) -> Result<()> {
    request.players = [request.texts("A"), request.texts("B")].concat();
    Ok(())
}

fn read_match(request: &mut Request) -> Result<()> {
    if let Some(&pairs) = request.matches.get_one::<i64>("pairs") {
        let budget = request.matches.get_one::<toml::Value>("budget.max_pairs").and_then(toml::Value::as_integer);
        request.layers.flag("budget.max_pairs", pairs.min(budget.unwrap_or(pairs)));
    }
    read_players(request)
}

fn match_command() -> RunCommand {
    let about = "Play a fixed number of pairs and estimate the Elo difference";
    let examples = &["match texel origin --pairs 500", "match uci:./new uci:./old --game chess --tc 40/10 --pairs 100"];
    let mut args = contestants();
    let help = "Pairs to play; each is two games with colours swapped";
    args.push(Arg::new("pairs").long("pairs").value_name("N").value_parser(parse_pairs).help(help));
    RunCommand { args, read: read_match, ..RunCommand::new("match", about, examples) }
}

fn test_command() -> RunCommand {
    let about = "Decide by GSPRT whether A is stronger than B";
    let examples = &["test kaah origin", "test origin,sumito=20 origin --elo1 20 --nodes 5000"];
    RunCommand { args: contestants(), read: read_players, ..RunCommand::new("test", about, examples) }
}

impl Kind for Contest {
    fn scopes(&self) -> &'static [Scope] {
        use Scope::*;
        if self.has_test { &[Limits, Games, Comparing, Tests] } else { &[Limits, Games, Comparing] }
    }

    fn commands(&self) -> Vec<RunCommand> {
        vec![if self.has_test { test_command() } else { match_command() }]
    }

    fn prepare(&self, setup: &mut Setup, players: &[String]) -> Result<()> {
        add_contestants(setup, players)
    }

    fn needs_budget(&self) -> bool {
        !self.has_test
    }

    fn matches(&self, _setup: &Setup) -> (&'static str, u64) {
        ("this run", 1)
    }

    fn answer(&self, snapshot: &Snapshot) -> String {
        summary::answer(snapshot)
    }

    fn tables(&self, snapshot: &Snapshot) -> Vec<Table> {
        vec![summary::sides_table(snapshot)]
    }

    fn warnings(&self, snapshot: &Snapshot) -> Vec<Warning> {
        summary::warning(snapshot).into_iter().collect()
    }

    fn json(&self, snapshot: &Snapshot) -> Value {
        summary::json(snapshot)
    }
}

/// One match or test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Single {}

impl Program for Single {
    fn new(_setup: &Setup) -> Single {
        Single {}
    }

    fn next(&mut self, context: &mut Context, closed: Option<&Phase>) -> Option<Phase> {
        if closed.is_some() {
            return None;
        }
        let setup = context.setup;
        let matchup = setup.matchup(setup.players[0].clone(), setup.players[1].clone());
        if setup.uses(Scope::Tests) {
            return Some(Phase { sprt: Some(setup.settings.test), ..Phase::new(Role::Test, matchup) });
        }
        Some(Phase::new(Role::Match, matchup))
    }

    fn waits_for_budget(&self) -> bool {
        true
    }
}
