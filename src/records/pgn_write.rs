//! Writes APGN and PGN.

use super::Transcript;
use crate::games::{Ending, GameKind, History, Notation, Position, Side};
use crate::pgn::{WHITE_FIRST_TAG, Writer, has_black_first};
use crate::text::one_line;
use std::collections::HashSet;

pub struct PgnStyle {
    pub notation: Notation,
    /// `Termination` has the PGN standard's values, `1-0` is White's win, and the sides have the engines' own names.
    pub is_standard: bool,
    /// Each move has its score, depth and time.
    pub has_comments: bool,
    /// Names that the engines of several players give themselves.
    pub shared_names: HashSet<String>,
}

impl PgnStyle {
    pub fn plain(notation: Notation) -> PgnStyle {
        PgnStyle { notation, is_standard: false, has_comments: false, shared_names: HashSet::new() }
    }

    fn reverses_results(&self, game: GameKind) -> bool {
        self.is_standard && has_black_first(*game)
    }

    fn result(&self, transcript: &Transcript) -> &'static str {
        match transcript.outcome {
            Some(outcome) if self.reverses_results(transcript.game) => outcome.reversed().text(),
            _ => transcript.result_text(),
        }
    }

    /// Rating programs go by these, so two players never get the same one.
    fn name(&self, player: &str, own_name: &str) -> String {
        match own_name {
            _ if !self.is_standard || own_name.is_empty() => player.into(),
            _ if self.shared_names.contains(own_name) => format!("{own_name} ({player})"),
            _ => own_name.into(),
        }
    }
}

fn standard_termination(ending: Ending) -> &'static str {
    match ending {
        Ending::Time => "time forfeit",
        Ending::Illegal | Ending::Flood => "rules infraction",
        Ending::Crash | Ending::Hang => "abandoned",
        _ if ending.is_adjudication() || ending == Ending::MaxPlies => "adjudication",
        _ => "normal",
    }
}

/// Tags in order. Setting one again keeps its place.
type TagMap = indexmap::IndexMap<String, String>;

fn set<Name: Into<String>>(tags: &mut TagMap, more: impl IntoIterator<Item = (Name, String)>) {
    tags.extend(more.into_iter().map(|(name, value)| (name.into(), value)));
}

fn tags(transcript: &Transcript, start: &Position, style: &PgnStyle) -> TagMap {
    let [first, second] = transcript.players.clone();
    let [before_result, after_result] = start.write_tags(style.notation);
    let plies = transcript.moves.len().to_string();
    let mut tags = TagMap::new();
    set(&mut tags, transcript.game.header(transcript.event.clone(), transcript.date.clone(), first, second));
    set(&mut tags, before_result.into_iter().chain([("Result", style.result(transcript).into())]).chain(after_result));
    set(&mut tags, [("Termination", transcript.termination.clone()), ("Plies", plies.clone())]);
    if style.reverses_results(transcript.game) {
        let (name, value) = WHITE_FIRST_TAG;
        set(&mut tags, [(name, value.into())]);
    }
    let Some(lab) = &transcript.lab else { return tags };
    let by_side = |suffix: &str, values: [String; 2]| {
        transcript.game.info().sides.map(|side| format!("{side}{suffix}")).into_iter().zip(values)
    };
    set(
        &mut tags,
        [
            ("GameId", lab.id.to_string()),
            ("OpeningPlies", transcript.opening_plies.to_string()),
            ("Limit", lab.limit.clone()),
        ],
    );
    set(&mut tags, by_side("Values", lab.probes.clone()));
    if style.is_standard || transcript.game.is_chess() {
        let round = format!("{}.{}", lab.id.div_ceil(2), 2 - lab.id % 2);
        let clocks = lab.clocks.map(|clock| clock.pgn_text());
        let is_shared = clocks[0] == clocks[1];
        set(
            &mut tags,
            [
                ("Round", round),
                ("PlyCount", plies),
                ("TimeControl", if is_shared { clocks[0].clone() } else { "?".into() }),
            ],
        );
        if !is_shared {
            set(&mut tags, by_side("TimeControl", clocks));
        }
    }
    if style.is_standard {
        set(&mut tags, by_side("", [0, 1].map(|side| style.name(&transcript.players[side], &lab.own_names[side]))));
        set(
            &mut tags,
            [("Termination", standard_termination(lab.ending).into()), ("Ending", transcript.termination.clone())],
        );
        set(&mut tags, by_side("Player", transcript.players.clone()));
    }
    tags
}

/// As other match runners write it: the mover's score in hundreds of points, the depth and the time.
fn move_comment(transcript: &Transcript, ply: usize, mover: Side) -> Option<String> {
    let lab = transcript.lab.as_ref()?;
    let Some(index) = ply.checked_sub(transcript.opening_plies) else { return Some("{book}".into()) };
    let note = lab.move_notes.get(index);
    let score = match (note.and_then(|note| note.mate), lab.scores.get(index).copied().flatten()) {
        (Some(moves), _) => Some(format!("{}M{}", if moves > 0 { '+' } else { '-' }, moves.abs())),
        (None, score) => score.map(|score| format!("{:+.2}", (i64::from(score) * mover.sign()) as f64 / 100.0)),
    };
    let Some(note) = note else { return score.map(|score| format!("{{{score}}}")) };
    let found = score.map(|score| format!("{score}/{} ", note.depth)).unwrap_or_default();
    Some(format!("{{{found}{:.3}s}}", f64::from(note.milliseconds) / 1000.0))
}

/// Fails on an illegal move, which only a damaged store can hold.
pub fn to_pgn(transcript: &Transcript, style: &PgnStyle) -> Result<String, String> {
    let mut game = History::new(transcript.game.parse_position(&transcript.start)?);
    game.try_play(&transcript.moves)?;
    let mut writer = Writer::new(tags(transcript, &game.start, style), game.start, style.notation);
    for (ply, &next) in transcript.moves.iter().enumerate() {
        let side = writer.play(next);
        if style.has_comments
            && let Some(comment) = move_comment(transcript, ply, side)
        {
            writer.add(&comment);
        }
    }
    if let Some(lab) = transcript.lab.as_ref().filter(|lab| lab.ending.is_adjudication() || lab.ending.is_forfeit()) {
        let comment = format!("{{{}}}", one_line(&lab.verdict).replace('{', "(").replace('}', ")"));
        for word in comment.split(' ') {
            writer.add(word);
        }
    }
    Ok(writer.finish(style.result(transcript)))
}
