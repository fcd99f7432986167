//! The codes and blobs of the games table, and the list of openings. They are alike in all formats.

use super::Misread;
use crate::arena::{Forecasts, GameRecord, MoveNote, Opening, Ruling};
use crate::games::{Ending, Move, Outcome};

pub fn ending_code(ending: Ending) -> u8 {
    match ending {
        Ending::Ejections => 0,
        Ending::NoMove => 1,
        Ending::Escape => 2,
        Ending::KingCaptured => 3,
        Ending::Checkmate => 4,
        Ending::Stalemate => 5,
        Ending::FiftyMoves => 6,
        Ending::Material => 7,
        Ending::Repetition => 8,
        Ending::Lead => 9,
        Ending::Limit => 10,
        Ending::Consensus => 11,
        Ending::NoConsensus => 12,
        Ending::Resign => 13,
        Ending::AgreedDraw => 14,
        Ending::Time => 15,
        Ending::Crash => 16,
        Ending::Hang => 17,
        Ending::Flood => 18,
        Ending::Illegal => 19,
        Ending::MaxPlies => 20,
        Ending::Rules => 21,
    }
}

fn ending_of(code: u8) -> Result<Ending, Misread> {
    let found = Ending::ALL.into_iter().find(|&ending| ending_code(ending) == code);
    found.ok_or_else(|| Misread("an unknown ending".into()))
}

/// The first side's half points.
pub fn outcome_code(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::SecondWins => 0,
        Outcome::Draw => 1,
        Outcome::FirstWins => 2,
    }
}

fn outcome_of(code: u8) -> Result<Outcome, Misread> {
    let found = Outcome::ALL.into_iter().find(|&outcome| outcome_code(outcome) == code);
    found.ok_or_else(|| Misread("an unknown result".into()))
}

/// Both evaluations at the end, the reported scores, and a note.
type Details = ([Option<i64>; 2], Vec<Option<i32>>, String);
/// The ply, result, ending and both evaluations. It follows the details of an audited game.
type RulingRecord = (u32, u8, u8, [Option<i64>; 2]);
/// A zero, with which no ruling begins; both thresholds of a learned consensus; and each move's depth, milliseconds
/// and mate. It stands between the two, unless it would be empty.
type ExtrasRecord = (u8, Option<[i32; 2]>, Vec<(u32, u32, Option<i16>)>);
/// Another zero, and the forecasts of a learned consensus. It follows the extras.
type ForecastsRecord = (u8, i16, [i16; 4]);
/// A start, and the moves from it.
type OpeningRecord = (String, Vec<u16>);

impl From<postcard::Error> for Misread {
    fn from(error: postcard::Error) -> Misread {
        Misread(error.to_string())
    }
}

pub fn details_blob(game: &GameRecord) -> postcard::Result<Vec<u8>> {
    let details: Details = (game.opinions, game.scores.clone(), game.note.clone());
    let mut blob = postcard::to_stdvec(&details)?;
    if game.thresholds.is_some() || !game.move_notes.is_empty() {
        let notes = game.move_notes.iter().map(|note| (note.depth, note.milliseconds, note.mate));
        let record: ExtrasRecord = (0, game.thresholds, notes.collect());
        blob.extend(postcard::to_stdvec(&record)?);
        if let Some(Forecasts { needed, given }) = game.forecasts {
            let record: ForecastsRecord = (0, needed, given);
            blob.extend(postcard::to_stdvec(&record)?);
        }
    }
    if let Some(Ruling { ply, outcome, ending, opinions }) = game.ruling {
        let ruling: RulingRecord = (ply, outcome_code(outcome), ending_code(ending), opinions);
        blob.extend(postcard::to_stdvec(&ruling)?);
    }
    Ok(blob)
}

pub fn read_game(outcome: u8, ending: u8, moves: Vec<Move>, blob: &[u8]) -> Result<GameRecord, Misread> {
    let ((opinions, scores, note), mut rest): (Details, _) = postcard::take_from_bytes(blob)?;
    let mut game =
        GameRecord { opinions, scores, note, ..GameRecord::new(moves, outcome_of(outcome)?, ending_of(ending)?) };
    if rest.first() == Some(&0) {
        let ((_, thresholds, notes), after): (ExtrasRecord, _) = postcard::take_from_bytes(rest)?;
        game.thresholds = thresholds;
        game.move_notes =
            notes.into_iter().map(|(depth, milliseconds, mate)| MoveNote { depth, milliseconds, mate }).collect();
        rest = after;
    }
    if rest.first() == Some(&0) {
        let ((_, needed, given), after): (ForecastsRecord, _) = postcard::take_from_bytes(rest)?;
        game.forecasts = Some(Forecasts { needed, given });
        rest = after;
    }
    if !rest.is_empty() {
        let (ply, outcome, ending, opinions): RulingRecord = postcard::from_bytes(rest)?;
        game.ruling = Some(Ruling { ply, outcome: outcome_of(outcome)?, ending: ending_of(ending)?, opinions });
    }
    Ok(game)
}

pub fn openings_blob(openings: &[Opening]) -> postcard::Result<Vec<u8>> {
    let record = |opening: &Opening| (opening.start.to_string(), opening.moves.iter().map(|next| next.0).collect());
    postcard::to_stdvec(&openings.iter().map(record).collect::<Vec<OpeningRecord>>())
}

pub fn read_openings(blob: &[u8]) -> Result<Vec<Opening>, Misread> {
    let records: Vec<OpeningRecord> = postcard::from_bytes(blob)?;
    let opening =
        |(start, moves): OpeningRecord| Opening { start: start.into(), moves: moves.into_iter().map(Move).collect() };
    Ok(records.into_iter().map(opening).collect())
}
