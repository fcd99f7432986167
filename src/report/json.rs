//! A run's summary for programs. The names of these fields are released keys.

use super::adjudication::{AdjudicationReport, mean_plies};
use super::engines;
use super::measurements::latest_measurements;
use super::outlook::Outlook;
use super::phases::{by_side, games_per_second, outcomes};
use super::training::TrainingSummary;
use super::warnings::warnings;
use crate::event::EventKind;
use crate::games::GameKind;
use crate::kinds::RunKind;
use crate::plan::{Phase, Role};
use crate::player::{Player, PlayerId};
use crate::stats::{Elo, NormalEstimate, Penta, Verdict};
use crate::store::{RunFolder, Snapshot, Status};
use crate::text::ByName;
use serde::Serialize;
use std::collections::BTreeMap;

/// What all the runs that play games have. Each kind adds keys of its own.
#[derive(Serialize)]
pub struct GamesJson {
    state: Status,
    games: u64,
    pairs: u64,
    run: String,
    kind: RunKind,
    game: GameKind,
    seed: u64,
    limit: String,
    mean_plies: Option<f64>,
    adjudication: AdjudicationReport,
    seconds: f64,
    waited_seconds: f64,
    games_per_second: f64,
    answer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    outlook: Option<Outlook>,
    phase: Option<Role>,
    results: ByName<u64>,
    events: BTreeMap<EventKind, u64>,
    warnings: Vec<String>,
    engines: Vec<engines::EngineMeans>,
    workers: Vec<WorkerRate>,
    waiting_for: Option<String>,
    #[serde(flatten)]
    tuning: Option<TuningSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    training: Option<TrainingSummary>,
}

#[derive(Serialize)]
struct WorkerRate {
    name: String,
    games_per_second: f64,
}

/// A match or test.
#[derive(Serialize)]
pub struct Contest {
    a: String,
    b: String,
    a_id: PlayerId,
    b_id: PlayerId,
    penta: Penta,
    by_side: ByName<SideResults>,
    #[serde(flatten)]
    elo: Elo,
    los: Option<f64>,
    forfeits: u64,
    too_many_forfeits: bool,
    #[serde(flatten)]
    test: Option<TestState>,
}

#[derive(Serialize)]
struct SideResults {
    wins: u64,
    draws: u64,
    losses: u64,
}

#[derive(Serialize)]
struct TestState {
    llr: f64,
    lower: f64,
    upper: f64,
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
pub struct ListedMatch {
    #[serde(flatten)]
    contest: Contest,
    label: String,
    generation: u64,
    pairs: u64,
}

#[derive(Serialize)]
struct TuningSummary {
    champion: ByName<f64>,
    champion_id: PlayerId,
    adoptions: u64,
    measurements: Vec<ListedMatch>,
    transfer: Vec<ListedMatch>,
    pooled: Vec<Standing>,
}

/// All of the champion's measurements against one opponent.
#[derive(Serialize)]
struct Standing {
    #[serde(flatten)]
    elo: Elo,
    opponent: String,
    pairs: u64,
    penta: Penta,
}

impl GamesJson {
    pub fn of(folder: &RunFolder, snapshot: &Snapshot) -> GamesJson {
        let Snapshot { header, plan, state, .. } = snapshot;
        let setup = &header.setup;
        let [second_wins, draws, first_wins] = outcomes(snapshot);
        let [first, second] = setup.settings.game.info().sides.map(str::to_lowercase);
        let pool = (state.status == Status::Running).then_some(&state.pool);
        let workers = pool.iter().flat_map(|pool| pool.workers.clone());
        GamesJson {
            state: state.status,
            games: 2 * plan.all_pairs,
            pairs: plan.all_pairs,
            run: folder.path().to_string_lossy().into(),
            kind: setup.kind,
            game: setup.settings.game,
            seed: setup.settings.seed,
            limit: setup.limit_text(),
            mean_plies: mean_plies(snapshot),
            adjudication: AdjudicationReport::of(snapshot),
            seconds: state.seconds,
            waited_seconds: state.waited,
            games_per_second: games_per_second(snapshot),
            answer: setup.kind.answer(snapshot),
            outlook: Outlook::of(folder, snapshot),
            phase: plan.phase().map(|phase| phase.role),
            results: ByName(vec![(first, first_wins), (second, second_wins), ("draws".into(), draws)]),
            events: snapshot.event_counts.clone(),
            warnings: warnings(folder, snapshot),
            engines: engines::means(snapshot),
            workers: workers.map(|(name, games_per_second)| WorkerRate { name, games_per_second }).collect(),
            waiting_for: pool.and_then(|pool| pool.waiting_for.clone()),
            tuning: plan.champion().map(|champion| TuningSummary::of(snapshot, champion)),
            training: TrainingSummary::of(snapshot),
        }
    }
}

impl Contest {
    pub fn of(phase: &Phase) -> Contest {
        let Phase { matchup, tally, .. } = phase;
        let sides = by_side(phase)
            .map(|(side, [wins, draws, losses])| (side.to_lowercase(), SideResults { wins, draws, losses }));
        let bounds = phase.sprt.map(|sprt| sprt.bounds());
        Contest {
            a: matchup.players[0].name.clone(),
            b: matchup.players[1].name.clone(),
            a_id: phase.id_of(0),
            b_id: phase.id_of(1),
            penta: tally.penta,
            by_side: ByName(sides.into()),
            elo: phase.elo(),
            los: (!phase.elo().too_few_games).then(|| NormalEstimate::of(&tally.penta).los),
            forfeits: tally.forfeits(),
            too_many_forfeits: tally.is_spoilt,
            test: bounds.map(|(lower, upper)| TestState { llr: tally.llr, lower, upper, verdict: phase.verdict() }),
        }
    }
}

impl ListedMatch {
    pub fn of(phase: &Phase) -> ListedMatch {
        ListedMatch {
            contest: Contest::of(phase),
            label: phase.label.clone(),
            generation: phase.generation,
            pairs: phase.pairs(),
        }
    }
}

impl TuningSummary {
    fn of(snapshot: &Snapshot, champion: &Player) -> TuningSummary {
        let setup = &snapshot.header.setup;
        let standings = latest_measurements(snapshot).into_iter().map(|point| Standing {
            elo: point.elo(),
            opponent: point.opponent(snapshot),
            pairs: point.penta.pairs(),
            penta: point.penta,
        });
        TuningSummary {
            champion: ByName(champion.values(setup.tuned_names())),
            champion_id: snapshot.id_of(champion),
            adoptions: snapshot.adoptions(),
            measurements: snapshot.counted(Role::Measure).map(ListedMatch::of).collect(),
            transfer: snapshot.counted(Role::Transfer).map(ListedMatch::of).collect(),
            pooled: standings.collect(),
        }
    }
}
