//! Fixed, seeded work on one thread.

use super::Printer;
use super::flags::GameFlag;
use crate::arena::{Arena, Job, signature};
use crate::config::{Layers, RunKind, Setup};
use crate::error::bad;
use crate::games::{BATCH, Leaf, Searchable, perft, with_searchable};
use crate::player::{Limit, Roster};
use crate::search::{Algorithm, Bounds, Knobs, Pulse, Searcher};
use crate::text::{columns, row};
use anyhow::{Context, Result, anyhow};
use clap::Args;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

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
        with_searchable!(self.game.game, G => self.bench::<G>(printer), else Err(bad!("{} has no built-in search to time", self.game.game)))
    }

    fn bench<G: Searchable>(&self, printer: Printer) -> Result<()> {
        let (game, presets) = (self.game.game, G::INFO.presets);
        let (name, weights) = presets[1.min(presets.len() - 1)];
        let mut layers = Layers::default();
        layers.flag("game", game.to_string());
        layers.flag("seed", 1);
        // Games of a fixed length keep the work the same.
        layers.flag("ending.adjudicate", "classic");
        let roster = Roster { game, engines: &Default::default(), champion_of: crate::store::RunFolder::champion_of };
        let setup = Setup::resolve(
            RunKind::Test,
            layers.resolve(RunKind::Test)?,
            &[name.into(), presets[0].0.into()],
            &roster,
            Vec::new(),
        )?;
        let mut dealer = setup.dealer(0)?;
        let mut games = |depth: u32, pairs: u64| {
            let mut matchup = setup.matchup(setup.players[0].clone(), setup.players[1].clone());
            matchup.limit = Limit { depth, ..Limit::default() };
            let matchup = Arc::new(matchup);
            for number in 0..pairs {
                let job = Job::new(0, number, Arc::clone(&matchup), dealer.deal(number).context("no opening")?.0);
                Arena::default().play(&job, &Pulse::default()).map_err(|fault| anyhow!("{fault}"))?;
            }
            Ok(2 * pairs)
        };
        let (shallow, deep) = (rate(|| games(2, 500))?.1, rate(|| games(4, 5))?.1);

        let start = G::layout(&setup.settings.opening.layouts[0]).pop().context("no start")?;
        let leaves = rate(|| Ok(perft::<G>(&start, 4)))?.1;
        let children: Vec<G::Position> = G::legal_moves(&start).iter().map(|&next| G::play(&start, next)).collect();
        let nodes: Vec<G::Node> = children.iter().cycle().take(BATCH).map(G::node).collect();
        let evaluations = rate(|| {
            let (evaluator, mut scored) = (G::evaluator(weights), [Leaf::default(); BATCH]);
            (0..20_000).for_each(|_| G::evaluate(&evaluator, true, black_box(&nodes), 64, black_box(&mut scored)));
            Ok(20_000 * 64)
        })?;
        let search = |algorithm: Algorithm, depth: u32| {
            let bounds = Bounds { depth: Some(depth), ..Bounds::default() };
            let mut searcher = Searcher::<G>::new(weights, algorithm, Knobs::default(), &bounds);
            Ok(children
                .iter()
                .step_by(4)
                .filter_map(|child| searcher.choose(child, &[], &bounds, &Pulse::default()))
                .map(|choice| choice.nodes)
                .sum())
        };
        let (plain, selective) = (rate(|| search(Algorithm::Plain, 5))?, rate(|| search(Algorithm::Selective, 10))?);

        let rates = [
            ("perft_leaves", "perft leaves".into(), leaves),
            ("evaluations", format!("evaluations ({name})"), evaluations.1),
            ("plain_nodes", "nodes, plain search".into(), plain.1),
            ("selective_nodes", "nodes, selective search".into(), selective.1),
            ("depth_2_games", format!("games at depth 2 ({name} against {})", presets[0].0), shallow),
            ("depth_4_games", "games at depth 4".to_owned(), deep),
        ];
        let (count, engine) = (plain.0 + selective.0, signature(game));
        let mut rows =
            vec![row!["code path", G::code_path()], row!["node count", count], row!["engine signature", engine]];
        let mut json = serde_json::json!({"code_path": G::code_path(), "nodes": count, "signature": engine});
        for (key, label, rate) in rates {
            rows.push(row![
                label,
                if rate > 1e6 { format!("{:.1} million a second", rate / 1e6) } else { format!("{rate:.1} a second") }
            ]);
            json[format!("{key}_per_second")] = rate.into();
        }
        printer.print(columns(&rows), json)
    }
}
