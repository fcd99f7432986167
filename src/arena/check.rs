//! Replays a pair from its moves, and confirms that it ended as its record says.

use super::referee::Call;
use super::scoring::check_analyses;
use super::{Adjudication, FaultPolicy, GameRecord, Job, JobResult, PairResult};
use crate::eval::Score;
use crate::games::{Ending, History, Outcome, Side};
use crate::player::Player;
use crate::text::variant_name;

const LONGEST_NOTE: usize = 16 << 10;

/// For what another machine sends.
pub fn check_result(job: &Job, result: &JobResult) -> Result<(), String> {
    match result {
        JobResult::Scores(analyses) if !job.queries.is_empty() => check_analyses(job, analyses),
        JobResult::Pair(pair) if job.queries.is_empty() => {
            let checked = check_pair(job, pair).and_then(|()| check_oversight(job, pair));
            checked.map_err(|(game, fault)| format!("game {}, {fault}", game + 1))
        }
        _ => Err("it is the result of another kind of job".into()),
    }
}

/// On a fault, which of the two games has it and what it is.
pub fn check_pair(job: &Job, result: &PairResult) -> Result<(), (usize, String)> {
    let players = job.players();
    for (game, record) in result.games.iter().enumerate() {
        check_game(job, &players, game, record).map_err(|fault| (game, fault))?;
    }
    Ok(())
}

/// Confirms that a pair was audited if its job said so, and ended early only if it was allowed to.
pub fn check_oversight(job: &Job, result: &PairResult) -> Result<(), (usize, String)> {
    let oversight = &job.oversight;
    let fits = |record: &GameRecord| {
        let is_sane = |score: &f32| score.abs() < 1e12;
        let has_trace = record.trace.as_ref().is_some_and(|trace| {
            trace.first_seat < 2
                && trace.scores.len() == record.moves.len()
                && trace.scores.iter().flatten().all(is_sane)
        });
        let is_cut_short = record.ending.is_adjudication() && job.matchup.ending.is_real_game();
        match oversight.is_audited && !record.ending.is_forfeit() {
            true => has_trace && !is_cut_short,
            false => {
                record.trace.is_none() && record.ruling.is_none() && (!is_cut_short || oversight.consensus.is_some())
            }
        }
    };
    let misfit = result.games.iter().position(|record| !fits(record));
    misfit.map_or(Ok(()), |game| Err((game, "it was not ended or audited as its job said".into())))
}

/// Whether a consensus can have given this verdict. Only searching again can show that it did.
fn is_agreed(outcome: Outcome, ending: Ending, opinions: [Option<Score>; 2]) -> bool {
    let favours =
        |side: Side| opinions.iter().all(|opinion| opinion.is_some_and(|score| score.signum() == side.sign()));
    match ending {
        Ending::Consensus | Ending::Resign => outcome.winner().is_some_and(favours),
        Ending::AgreedDraw => outcome == Outcome::Draw && opinions.iter().all(Option::is_some),
        _ => false,
    }
}

fn check_game(job: &Job, players: &[Player; 2], game: usize, record: &GameRecord) -> Result<(), String> {
    let rules = &job.matchup.ending;
    let mut history = History::new(job.matchup.game.parse_position(&job.opening.start)?);
    history.try_play(&job.opening.moves)?;
    let has_sane_opinions = record.opinions.iter().flatten().all(|opinion| opinion.unsigned_abs() < 1 << 50);
    let scores = if job.matchup.keeps_scores() { record.moves.len() } else { 0 };
    let has_sane_notes = record.note.len() <= LONGEST_NOTE && [0, scores].contains(&record.move_notes.len());
    if record.scores.len() != scores || !has_sane_notes || !has_sane_opinions {
        return Err("the scores or the note do not fit the game".into());
    }
    let call_at = |history: &History, played: usize| rules.call(history, played, &record.scores[..played.min(scores)]);
    for (played, &next) in record.moves.iter().enumerate() {
        if call_at(&history, played).is_some() {
            return Err(format!("ply {}: the game goes on after its end", history.moves.len() + 1));
        }
        history.try_play(&[next])?;
    }
    let at_end = |fault: String| Err(format!("ply {}: {fault}", history.moves.len()));
    if record.ending.is_forfeit() {
        let is_saved = record.ending == Ending::Time && !history.position.can_win(history.turn().other());
        let at_fault = record.outcome.winner().map(Side::other).or(is_saved.then(|| history.turn()));
        let is_allowed = record.ending == Ending::Time || job.matchup.fault_policy == FaultPolicy::Forfeit;
        let is_possible =
            is_allowed && at_fault.is_some_and(|side| players[Job::seat(game, side)].as_external().is_some());
        return if is_possible { Ok(()) } else { at_end("a forfeit that cannot happen in this match".into()) };
    }
    let has_consensus = rules.adjudicate == Adjudication::Consensus;
    if let Some(ruling) = record.ruling
        && !(has_consensus
            && (ruling.ply as usize) < record.moves.len()
            && is_agreed(ruling.outcome, ruling.ending, ruling.opinions))
    {
        return at_end("its audit notes a verdict that the rule cannot have given".into());
    }
    let Some(call) = call_at(&history, record.moves.len()) else {
        let meets_thresholds =
            rules.by_thresholds(record.moves.len(), &record.scores) == Some((record.outcome, record.ending));
        let is_ruled = has_consensus
            && is_agreed(record.outcome, record.ending, record.opinions)
            && (meets_thresholds || !rules.has_thresholds());
        return if is_ruled { Ok(()) } else { at_end("the game stops before its end".into()) };
    };
    let judges: &[Side] = if call == Call::PlyLimit { &Side::BOTH } else { &[] };
    for &side in judges {
        let own = players[Job::seat(game, side)].as_built_in();
        let opinion = own.map(|own| job.matchup.game.judge(&own.evaluation)(&history.position, side) * side.sign());
        if opinion.is_some() && opinion != record.opinions[side as usize] {
            return at_end(format!(
                "{}'s evaluation is not the recorded one",
                job.matchup.game.info().sides[side as usize]
            ));
        }
    }
    let (outcome, ending) = rules.decide(call, &history.position, record.opinions);
    if (outcome, ending) != (record.outcome, record.ending) {
        let [found, recorded] = [(outcome, ending), (record.outcome, record.ending)]
            .map(|(outcome, ending)| format!("{} ({})", outcome.text(), variant_name(&ending)));
        return at_end(format!("the result is {found}, but the record says {recorded}"));
    }
    Ok(())
}
