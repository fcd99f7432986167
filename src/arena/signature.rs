//! The engine signature: a digest of how this build plays.

use super::{Arena, Dealer, EndingRules, FaultPolicy, GameRecord, Job, Matchup, OpeningRules, PairResult};
use crate::eval::Evaluation;
use crate::games::GameKind;
use crate::player::Heartbeat;
use crate::player::{Limit, Player};
use crate::search::{Algorithm, Bounds, Knobs, Past, edition};
use std::hash::Hasher;
use std::sync::Arc;

/// Deals openings and plays a short pair, with both searches and every term in use. Builds that
/// play alike share a signature, whatever else differs between them.
pub fn signature(game: GameKind) -> String {
    let info = game.info();
    let catalogue = game.catalogue();
    let rules = OpeningRules {
        layouts: info.layouts.iter().take(2).map(|&name| name.into()).collect(),
        plies: 20,
        balance: 0.0,
        file: String::new(),
        extend: 0,
        cut: false,
        in_book: false,
    };
    let opening = Dealer::random(game, &rules, 0, 0).ok().and_then(|mut dealer| dealer.deal(0)).map(|dealt| dealt.0);
    let mut digest = fnv::FnvHasher::default();
    digest.write(&postcard::to_stdvec(&(edition(), &opening, catalogue.presets())).unwrap_or_default());
    if game.has_built_in_players()
        && let Some(opening) = opening
    {
        let weights: Vec<f64> = catalogue.terms.iter().map(|term| term.range.1 / 3.0).collect();
        let evaluation = catalogue.evaluation(&weights);
        let player = |limit: Limit| Player { limit: Some(limit), ..Player::built_in("sample", evaluation.clone()) };
        let matchup = Matchup {
            game,
            players: [
                player(Limit { depth: 2, ..Limit::default() }),
                player(Limit { nodes: 5000, ..Limit::default() }),
            ],
            limit: Limit::default(),
            // A rule that reads scores puts each of them in the record.
            ending: EndingRules { resign_moves: 99, ..EndingRules::natural(12) },
            tuned: Vec::new(),
            live_options: Vec::new(),
            fault_policy: FaultPolicy::Forfeit,
            engine_timeout_ms: 0,
            time_margin_ms: 0,
            exploration: None,
        };
        let job = Job::new(0, 0, Arc::new(matchup), opening);
        digest.write(&sample_bytes(Arena::default().play(&job, &Heartbeat::default()).ok()));
        digest.write(&sample_nodes(game, &evaluation).to_le_bytes());
    }
    format!("{:016x}", digest.finish())
}

/// Stored signatures depend on this layout, so it names its fields.
fn sample_bytes(pair: Option<PairResult>) -> Vec<u8> {
    let fields = |game: GameRecord| (game.moves, game.outcome, game.ending, game.opinions, game.scores, game.note);
    // In the place of each player's nodes and time, which would differ from run to run.
    let no_effort = [(0u64, 0u64); 2];
    postcard::to_stdvec(&pair.map(|pair| (pair.games.map(fields), no_effort))).unwrap_or_default()
}

/// The work that a few moves take. Under a node limit a change in it alters some games, though seldom the sample pair.
fn sample_nodes(game: GameKind, evaluation: &Evaluation) -> u64 {
    let Some(players) = game.players() else { return 0 };
    let bounds = Bounds::to_depth(3);
    let mut searcher = players.searcher(evaluation, Algorithm::Selective, Knobs::default(), &bounds);
    let mut position = Some(game.start());
    let mut nodes = 0;
    for _ in 0..12 {
        let Some(at) = position.filter(|at| at.result().is_none()) else { break };
        let choice = searcher.choose(&at, Past::default(), &bounds);
        nodes += choice.map_or(0, |choice| choice.nodes);
        position = choice.map(|choice| at.play(choice.best));
    }
    nodes
}
