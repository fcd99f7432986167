//! Fixed, seeded work on one thread.

use super::Printer;
use super::flags::{GameFlag, built_in_player};
use crate::arena::{Arena, Job, signature};
use crate::config::Layers;
use crate::error::bad;
use crate::games::Position;
use crate::kinds::RunKind;
use crate::lab::prepare;
use crate::lab::profile::speed_loss;
use crate::player::Heartbeat;
use crate::player::Limit;
use crate::search::{Algorithm, Bounds, Knobs, Past};
use crate::text::{columns, row};
use anyhow::{Context, Result, anyhow};
use clap::Args;
use serde::Serialize;
use std::sync::Arc;
use std::time::Instant;

/// A usual load of criteria.
const WITH_CRITERIA: &str = "best16,caseE5=10,sumito32=20,sumito21=20,billesPoussables=-5,billesEjectables=-15,\
    billesAmies=6,anglesDeTriangles=20,lignesTroisDeuxOuvertes=-10";

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    game: GameFlag,
}

/// What `work` counts, and how many of those it does a second.
fn rate(work: impl FnOnce() -> Result<u64>) -> Result<(u64, f64)> {
    let began = Instant::now();
    let count = work()?;
    Ok((count, count as f64 / began.elapsed().as_secs_f64()))
}

impl Bench {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let game = self.game.game;
        let players = game.players().ok_or_else(|| bad!("{game} has no built-in search to time"))?;
        let presets = game.catalogue().presets();
        let (name, weights) = &presets[1.min(presets.len() - 1)];
        let evaluation = &game.catalogue().evaluation(weights);
        let mut layers = Layers::default();
        layers.flag("game", game.to_string());
        layers.flag("seed", 1);
        // Games of a fixed length keep the work the same.
        crate::classic::choose(&mut layers);
        let setup = prepare(RunKind::Test, layers.resolve(RunKind::Test)?, &[name.to_string(), presets[0].0.into()])?;
        let mut dealer = setup.dealer(0)?;
        let mut arena = Arena::default();
        let mut games = |depth: u32, pairs: u64| {
            let mut matchup = setup.matchup(setup.players[0].clone(), setup.players[1].clone());
            matchup.limit = Limit { depth, ..Limit::default() };
            let matchup = Arc::new(matchup);
            for number in 0..pairs {
                let job = Job::new(0, number, Arc::clone(&matchup), dealer.deal(number).context("no opening")?.0);
                arena.play(&job, &Heartbeat::default()).map_err(|fault| anyhow!("{fault}"))?;
            }
            Ok(2 * pairs)
        };
        let shallow = rate(|| games(2, 500))?.1;
        let deep = rate(|| games(4, 5))?.1;

        let start = game.layout(&setup.settings.opening.layouts[0]).pop().context("no start")?;
        let leaves = rate(|| Ok(start.perft(4)))?.1;
        let children: Vec<Position> = start.legal_moves().iter().map(|&next| start.play(next)).collect();
        let evaluations = rate(|| {
            players.score_batches(evaluation, &children, 64, 20_000);
            Ok(20_000 * 64)
        })?;
        let search = |algorithm: Algorithm, depth: u32| {
            let bounds = Bounds::to_depth(depth);
            let mut searcher = players.searcher(evaluation, algorithm, Knobs::default(), &bounds);
            Ok(children
                .iter()
                .step_by(4)
                .filter_map(|child| searcher.choose(child, Past::default(), &bounds))
                .map(|choice| choice.nodes)
                .sum())
        };
        let plain = rate(|| search(Algorithm::Plain, 5))?;
        let selective = rate(|| search(Algorithm::Selective, 10))?;

        // Only Abalone has `best16`.
        let evaluation_of = |name: &str| built_in_player(game, &[], Some(name)).ok().map(|(_, own)| own.evaluation);
        let speed_kept =
            |name: &str| Some(1.0 - speed_loss(game, &evaluation_of("best16")?, &evaluation_of(name)?).share);

        let speeds = Speeds {
            speed_with_criteria: speed_kept(WITH_CRITERIA),
            speed_with_network: speed_kept("learned"),
            code_path: players.code_path(),
            nodes: plain.0 + selective.0,
            signature: signature(game),
            perft_leaves_per_second: leaves,
            evaluations_per_second: evaluations.1,
            plain_nodes_per_second: plain.1,
            selective_nodes_per_second: selective.1,
            depth_2_games_per_second: shallow,
            depth_4_games_per_second: deep,
        };
        printer.print(speeds.table(name, presets[0].0), speeds)
    }
}

#[derive(Serialize)]
struct Speeds {
    code_path: &'static str,
    nodes: u64,
    signature: String,
    perft_leaves_per_second: f64,
    evaluations_per_second: f64,
    plain_nodes_per_second: f64,
    selective_nodes_per_second: f64,
    depth_2_games_per_second: f64,
    depth_4_games_per_second: f64,
    /// As a share of the speed without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    speed_with_criteria: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed_with_network: Option<f64>,
}

impl Speeds {
    fn table(&self, player: &str, opponent: &str) -> String {
        let rate = |rate: f64| {
            if rate > 1e6 { format!("{:.1} million a second", rate / 1e6) } else { format!("{rate:.1} a second") }
        };
        let mut rows = vec![
            row!["code path", self.code_path],
            row!["node count", self.nodes],
            row!["engine signature", self.signature],
            row!["perft leaves", rate(self.perft_leaves_per_second)],
            row![format!("evaluations ({player})"), rate(self.evaluations_per_second)],
            row!["nodes, plain search", rate(self.plain_nodes_per_second)],
            row!["nodes, selective search", rate(self.selective_nodes_per_second)],
            row![format!("games at depth 2 ({player} against {opponent})"), rate(self.depth_2_games_per_second)],
            row!["games at depth 4", rate(self.depth_4_games_per_second)],
        ];
        for (load, share) in
            [("eight criteria", self.speed_with_criteria), ("the network learned", self.speed_with_network)]
        {
            rows.extend(share.map(|share| row![format!("speed kept with {load}"), format!("{:.0}%", 100.0 * share)]));
        }
        columns(&rows)
    }
}
