//! A run's summary for programs. The names of these fields are released keys.

use super::adjudication::{AdjudicationReport, mean_plies};
use super::outlook::Outlook;
use super::ratings::Standings;
use super::summary::{answer, by_side, games_per_second, latest_measurements, only_phase, outcomes};
use super::training::TrainingSummary;
use super::warnings::warnings;
use super::{discovery, engines, handover, study};
use crate::config::RunKind;
use crate::event::EventKind;
use crate::games::GameKind;
use crate::plan::{Phase, Role};
use crate::player::{Player, PlayerId};
use crate::stats::{Elo, NormalEstimate, Penta, Verdict};
use crate::store::{RunFolder, Snapshot, Status};
use crate::text::ByName;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Summary {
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
    contest: Option<Contest>,
    #[serde(flatten)]
    tuning: Option<TuningSummary>,
    #[serde(flatten)]
    study: Option<StudySummary>,
    #[serde(flatten)]
    discovery: Option<DiscoverySummary>,
    #[serde(flatten)]
    standings: Option<Standings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    training: Option<TrainingSummary>,
    /// What `measure` has just played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured: Option<Vec<ListedMatch>>,
}

#[derive(Serialize)]
struct WorkerRate {
    name: String,
    games_per_second: f64,
}

/// A match or test.
#[derive(Serialize)]
struct Contest {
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

#[derive(Serialize)]
struct StudySummary {
    findings: Vec<study::Finding>,
    together: Option<study::Together>,
    speed_cost: Option<f64>,
}

#[derive(Serialize)]
struct DiscoverySummary {
    discovered: serde_json::Value,
    sizes: serde_json::Value,
    teacher: Option<TeacherSummary>,
    equal_time: Option<ListedMatch>,
}

#[derive(Serialize)]
struct TeacherSummary {
    file: &'static str,
    matches: Vec<ListedMatch>,
}

impl Summary {
    pub fn of(folder: &RunFolder, snapshot: &Snapshot) -> Summary {
        let Snapshot { header, plan, state, .. } = snapshot;
        let setup = &header.setup;
        let [second_wins, draws, first_wins] = outcomes(snapshot);
        let [first, second] = setup.settings.game.info().sides.map(str::to_lowercase);
        let pool = Some(&state.pool).filter(|_| state.status == Status::Running);
        let workers = pool.iter().flat_map(|pool| pool.workers.clone());
        let speed_cost = study::timed_champion(snapshot).and_then(Phase::speed_cost);
        let study = || StudySummary {
            findings: study::findings(snapshot),
            together: study::Together::of(snapshot),
            speed_cost,
        };
        let discovery = || DiscoverySummary {
            discovered: serde_json::json!(discovery::discovered(snapshot)),
            sizes: serde_json::json!(handover::sizes(snapshot)),
            teacher: handover::teacher(snapshot).map(|_| TeacherSummary {
                file: handover::TEACHER_FILE,
                matches: handover::teacher_matches(snapshot).into_iter().map(ListedMatch::of).collect(),
            }),
            equal_time: discovery::timed_match(snapshot).map(ListedMatch::of),
        };
        Summary {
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
            answer: answer(snapshot),
            outlook: Outlook::of(folder, snapshot),
            phase: plan.phase().map(|phase| phase.role),
            results: ByName(vec![(first, first_wins), (second, second_wins), ("draws".into(), draws)]),
            events: snapshot.event_counts.clone(),
            warnings: warnings(folder, snapshot),
            engines: engines::means(snapshot),
            workers: workers.map(|(name, games_per_second)| WorkerRate { name, games_per_second }).collect(),
            waiting_for: pool.and_then(|pool| pool.waiting_for.clone()),
            contest: only_phase(snapshot).map(Contest::of),
            tuning: plan.champion().map(|champion| TuningSummary::of(snapshot, champion)),
            study: (setup.kind == RunKind::Study).then(study),
            discovery: (setup.kind == RunKind::Discover).then(discovery),
            standings: Standings::of(snapshot),
            training: TrainingSummary::of(snapshot),
            measured: None,
        }
    }
}

impl Contest {
    fn of(phase: &Phase) -> Contest {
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
