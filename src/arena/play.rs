//! Plays a job's two games.

use super::consensus::Adjudicator;
use super::explorer::Explorer;
use super::forecast::Forecasts;
use super::referee::Call;
use super::{
    Effort, EndingRules, FaultPolicy, GameRecord, Job, JobResult, Matchup, MoveNote, PairResult, Ruling, Trace,
};
use crate::eval::POINT;
use crate::games::{Ending, History, Move, Outcome, Position, Side};
use crate::player::Heartbeat;
use crate::player::uci::{EngineSlot, MATE_POINTS, UciMover};
use crate::player::{Clocks, Engine, Fault, Limit, Mover, Player, SearchMover, SearchSlot};
use crate::system::Moment;
use std::time::Duration;

/// One worker's place to play.
#[derive(Default)]
pub struct Arena {
    seats: [Seat; 2],
}

/// What one player's place keeps between jobs: a running engine, and a search that is set up.
#[derive(Default)]
pub struct Seat {
    engine: EngineSlot,
    pub(super) search: SearchSlot,
}

impl Arena {
    pub fn work(&mut self, job: &Job, heartbeat: &Heartbeat) -> Result<JobResult, Fault> {
        if job.queries.is_empty() {
            return Ok(JobResult::Pair(Box::new(self.play(job, heartbeat)?)));
        }
        super::scoring::score(&mut self.seats, job, heartbeat).map(JobResult::Scores)
    }

    pub fn play(&mut self, job: &Job, heartbeat: &Heartbeat) -> Result<PairResult, Fault> {
        let players = job.players();
        let mut pairing = self.pairing(job, &players, heartbeat)?;
        let games = [pairing.play(0, &[], &job.matchup.ending)?, pairing.play(1, &[], &job.matchup.ending)?];
        pairing.require_a_move(&games)?;
        Ok(PairResult { games, effort: pairing.effort })
    }

    /// Plays game 0 or 1 of a job on from `played`, under other rules. The record holds the new moves.
    pub fn play_on(
        &mut self,
        job: &Job,
        game: usize,
        played: &[Move],
        rules: &EndingRules,
    ) -> Result<GameRecord, Fault> {
        let players = job.players();
        let heartbeat = Heartbeat::default();
        self.pairing(job, &players, &heartbeat)?.play(game, played, rules)
    }

    fn pairing<'a>(
        &'a mut self,
        job: &'a Job,
        players: &'a [Player; 2],
        heartbeat: &'a Heartbeat,
    ) -> Result<Pairing<'a>, Fault> {
        let mover = |seat: &'a mut Seat, index: usize| mover(&job.matchup, seat, &players[index], job.limit_of(index));
        let [first, second] = &mut self.seats;
        let start = job.matchup.game.parse_position(&job.opening.start).map_err(Fault::Broken)?;
        Ok(Pairing { job, start, movers: [mover(first, 0)?, mover(second, 1)?], effort: Default::default(), heartbeat })
    }
}

/// What makes a player's moves.
pub fn mover<'a>(
    matchup: &Matchup,
    seat: &'a mut Seat,
    player: &'a Player,
    limit: Limit,
) -> Result<Box<dyn Mover + 'a>, Fault> {
    let game = matchup.game;
    match &player.engine {
        Engine::External(engine) => {
            seat.engine.live_options.clone_from(&matchup.live_options);
            let timeout = Duration::from_millis(matchup.engine_timeout_ms);
            Ok(Box::new(UciMover::new(game, &mut seat.engine, engine, limit, timeout)))
        }
        Engine::BuiltIn(own) => match SearchMover::new(game, &mut seat.search, own, limit) {
            Some(mover) => Ok(Box::new(mover)),
            None => Err(Fault::Broken(format!("{} has no built-in players", game.info().name))),
        },
    }
}

struct Pairing<'a> {
    job: &'a Job,
    start: Position,
    movers: [Box<dyn Mover + 'a>; 2],
    effort: [Effort; 2],
    heartbeat: &'a Heartbeat,
}

/// What is written down while a game is played.
#[derive(Default)]
struct Scoresheet {
    scores: Vec<Option<i32>>,
    move_notes: Vec<MoveNote>,
    ruling: Option<Ruling>,
    thresholds: Option<[i32; 2]>,
    forecasts: Option<Forecasts>,
    trace: Option<Trace>,
}

impl Pairing<'_> {
    /// An engine that failed without one move in either game cannot play, and has not lost. One that was only late has.
    fn require_a_move(&self, games: &[GameRecord; 2]) -> Result<(), Fault> {
        let has_failed = |record: &GameRecord| record.ending.is_forfeit() && record.ending != Ending::Time;
        for (game, record) in games.iter().enumerate().filter(|(_, record)| has_failed(record)) {
            let loser = record.outcome.winner().map(|winner| Job::seat(game, winner.other()));
            if loser.is_some_and(|seat| self.effort[seat].moves == 0) {
                return Err(Fault::Broken(format!("an engine cannot make a move: {}", record.note)));
            }
        }
        Ok(())
    }

    fn play(&mut self, game: usize, played: &[Move], rules: &EndingRules) -> Result<GameRecord, Fault> {
        let mut history = History::new(self.start.clone());
        history.try_play(&self.job.opening.moves).and_then(|()| history.try_play(played)).map_err(Fault::Broken)?;
        history.drawn_at = rules.drawn_at(&history);
        let given = history.moves.len();
        let is_audited = self.job.oversight.is_audited;
        let trace = is_audited.then(|| Trace { first_seat: Job::seat(game, history.turn()), scores: Vec::new() });
        let mut sheet = Scoresheet { trace, ..Scoresheet::default() };
        let (call, note) = match self.play_out(game, &mut history, &mut sheet, rules) {
            Ok(call) => (call, String::new()),
            Err((side, Fault::Forfeit(Ending::Time, cause))) => {
                let name = &self.job.matchup.players[Job::seat(game, side)].name;
                let (outcome, event) = if history.position.can_win(side.other()) {
                    (Outcome::win_for(side.other()), "lost on time")
                } else {
                    (Outcome::Draw, "ran out of time against a side that cannot mate")
                };
                (Call::Decided(outcome, Ending::Time), format!("{name} {event}: it {cause}"))
            }
            Err((side, Fault::Forfeit(ending, cause))) => {
                let note = format!("{} {cause}", self.job.matchup.players[Job::seat(game, side)].name);
                if self.job.matchup.fault_policy == FaultPolicy::Replay {
                    return Err(Fault::Forfeit(ending, note));
                }
                (Call::Decided(Outcome::win_for(side.other()), ending), note)
            }
            Err((_, fault)) => return Err(fault),
        };
        let Scoresheet { scores, move_notes, ruling, thresholds, forecasts, trace } = sheet;
        let moves = history.moves[given..].to_vec();
        if !is_audited && let Some(Ruling { outcome, ending, opinions, .. }) = ruling {
            let record = GameRecord::new(moves, outcome, ending);
            return Ok(GameRecord { opinions, scores, move_notes, thresholds, forecasts, ..record });
        }
        let is_adjudicated = !matches!(call, Call::Decided(_, ending) if !ending.is_adjudication());
        let opinions = Side::BOTH.map(|side| {
            let mover = is_adjudicated.then(|| &mut self.movers[Job::seat(game, side)])?;
            // An engine that cannot be asked stands by the score of its last move.
            let last_said = || scores.iter().rev().nth(usize::from(history.turn() == side)).copied().flatten();
            let opinion = mover.appraise(&history, side, self.heartbeat).map(|score| score * side.sign());
            opinion.or_else(|| last_said().map(|points| i64::from(points) * POINT))
        });
        let (outcome, ending) = rules.decide(call, &history.position, opinions);
        // A forfeit says nothing about how the game would have ended.
        let (ruling, trace) = if ending.is_forfeit() { (None, None) } else { (ruling, trace) };
        Ok(GameRecord {
            moves,
            outcome,
            ending,
            opinions,
            scores,
            move_notes,
            note,
            ruling,
            thresholds: ruling.and(thresholds),
            forecasts: ruling.and(forecasts),
            trace,
        })
    }

    /// Moves until the referee calls the game, or a side fails.
    fn play_out(
        &mut self,
        game: usize,
        history: &mut History,
        sheet: &mut Scoresheet,
        rules: &EndingRules,
    ) -> Result<Call, (Side, Fault)> {
        let matchup = &self.job.matchup;
        let given = history.moves.len();
        let has_external = matchup.has_external();
        let counts_effort = has_external || matchup.is_timed() || matchup.limit_of(0) != matchup.limit_of(1);
        let keeps_scores = matchup.keeps_scores();
        let controls = Side::BOTH.map(|side| matchup.limit_of(Job::seat(game, side)).tc);
        let mut clocks = Clocks::new(controls, Duration::from_millis(matchup.time_margin_ms));
        for side in Side::BOTH {
            self.movers[Job::seat(game, side)].new_game(self.heartbeat).map_err(|fault| (side, fault))?;
        }
        let mut adjudicator = Adjudicator::new(self.job.oversight.consensus.as_deref(), rules, game);
        let mut pending: Option<Ruling> = None;
        let mut explorer = Explorer::of(self.job, game);
        loop {
            if let Some(call) = rules.call(history, history.moves.len() - given, &sheet.scores) {
                return Ok(call);
            }
            // A verdict counts only where the game would otherwise go on.
            if let Some(ruling) = pending {
                sheet.ruling = Some(ruling);
                sheet.thresholds = adjudicator.thresholds;
                sheet.forecasts = adjudicator.forecasts;
                if !self.job.oversight.is_audited {
                    return Ok(Call::Decided(ruling.outcome, ruling.ending));
                }
            }
            if let Some(random) = explorer.as_mut().and_then(|explorer| explorer.next_move(&history.position)) {
                sheet.scores.push(None);
                history.play(random);
                continue;
            }
            let side = history.turn();
            let began = counts_effort.then(Moment::now);
            let seat = Job::seat(game, side);
            let reply = self.movers[seat].think(history, &clocks, self.heartbeat).map_err(|fault| (side, fault))?;
            if let Some(began) = began {
                let spent = began.elapsed().saturating_sub(reply.off_the_clock);
                let left = clocks.of(side).base;
                // The built-in search never overruns its clock unless the machine stalls.
                if !clocks.charge(side, spent) && matchup.players[seat].as_external().is_some() {
                    let times = format!("{} ms with {} ms on its clock", spent.as_millis(), left.as_millis());
                    let cause = format!("took {times}{}", self.movers[seat].last_words());
                    return Err((side, Fault::Forfeit(Ending::Time, cause)));
                }
                self.effort[seat].add(&Effort::of(&reply, spent));
                let note = MoveNote { depth: reply.depth, milliseconds: spent.as_millis() as u32, mate: reply.mate };
                sheet.move_notes.extend(has_external.then_some(note));
            }
            let score = reply.score.map(|score| score * side.sign());
            if keeps_scores {
                sheet.scores.push(score.map(|score| (score / POINT).clamp(-MATE_POINTS, MATE_POINTS) as i32));
            }
            if let Some(trace) = &mut sheet.trace {
                trace.scores.push(Job::score_for_a(game, score));
            }
            pending = adjudicator.see(side, score, &sheet.scores);
            history.play(reply.best);
        }
    }
}
