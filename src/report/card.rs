//! A criterion's card: what it counts, what it is worth and why, as text and for the page.

use crate::abalone::{Abalone, EJECTION_POINTS};
use crate::criteria::{Criterion, file_text};
use crate::discover::{ChangedMove, Diagram, Lesson, Picture, Reason, Symbol, points_a_count};
use crate::games::{Game, Notation};
use crate::records::draw_board;
use crate::text::{one_line, short_number};
use serde_json::{Value, json};

const NO_REASON: &str = "No event of the next few moves was measurably more or less frequent for it.";
const LIKE_POSITIONS: &str = "Like positions have the same side to move, as many of your marbles in the middle, and about the same score otherwise.\n\
    Good and bad hold beside the player's other terms, so a criterion may only temper one of those.";

pub struct Card<'a> {
    pub criterion: &'a Criterion,
    /// Zero if it is not known.
    pub weight: f64,
    pub lesson: &'a Lesson,
}

/// What one more of its own count is worth to a side, in marbles.
pub fn marbles(criterion: &Criterion, weight: f64, marble_points: f64) -> f64 {
    points_a_count(criterion, weight) / marble_points
}

/// "good, 0.05 of a marble each".
pub fn verdict(marbles: f64) -> String {
    let size = match marbles.abs() {
        size @ ..0.095 => format!("{size:.3} of a marble"),
        size @ ..0.995 => format!("{size:.2} of a marble"),
        size => format!("{size:.1} marbles"),
    };
    format!("{}, {size} each", if marbles > 0.0 { "good" } else { "bad" })
}

fn marked_squares(picture: &Picture) -> Vec<usize> {
    let squares = Abalone::squares();
    (0..squares.len()).filter(|&index| picture.marked.contains(&squares[index].name)).collect()
}

/// With the cells that make the count in brackets.
pub fn drawn(picture: &Picture) -> String {
    draw_board(&Abalone::squares(), &picture.pieces, &marked_squares(picture))
}

fn caption(picture: &Picture) -> String {
    let times = match picture.count {
        None => String::new(),
        Some(1.0) => " once".into(),
        Some(2.0) => " twice".into(),
        Some(count) => format!(" {}", short_number(count)),
    };
    format!("Here it counts{times} for Black, because of the marked cells.")
}

fn board_text(board: &Picture) -> String {
    let position = board.position.as_ref().map(|position| format!("position {position}\n")).unwrap_or_default();
    drawn(board) + &position + &caption(board)
}

fn shape_text(diagram: &Diagram, criterion: &Criterion) -> String {
    let entry = |symbol: &Symbol| format!("{} {}", symbol.letters().trim(), symbol.meaning());
    let legend: Vec<String> = diagram.symbols().iter().map(entry).collect();
    format!("{}\nYou are Black. {}.\n{}", diagram.text(), legend.join("; "), diagram.notes(criterion).join("\n"))
}

fn page_shape(diagram: &Diagram, criterion: &Criterion) -> Value {
    let mut cells = Vec::new();
    let (mut width, mut height) = (0, 0);
    for &((line, column), symbol) in &diagram.cells {
        let (x, y) = (24 + 22 * column, 24 + 38 * line);
        cells.push(json!({"x": x, "y": y, "symbol": symbol}));
        width = width.max(x + 24);
        height = height.max(y + 24);
    }
    let entry = |symbol: &Symbol| json!({"symbol": symbol, "meaning": symbol.meaning()});
    let legend: Value = diagram.symbols().iter().map(entry).collect();
    json!({"cells": cells, "width": width, "height": height, "legend": legend, "notes": diagram.notes(criterion)})
}

/// A board for the page, with two kinds of mark.
fn page_board(pieces: &str, marks: [Vec<usize>; 2]) -> Value {
    let squares = Abalone::squares();
    let cells = squares.iter().zip(pieces.chars()).enumerate().map(|(index, (square, piece))| {
        let marks: Vec<usize> = (0..2).filter(|&kind| marks[kind].contains(&index)).collect();
        json!({"x": 38 + 22 * square.x, "y": 38 + 38 * square.y, "piece": piece, "marks": marks, "name": square.name})
    });
    cells.collect()
}

/// A changed move, with the board on which it is made.
struct MoveExample {
    pieces: String,
    /// Where each of the two moves lands.
    marks: [Vec<usize>; 2],
    story: String,
}

impl MoveExample {
    fn of(ChangedMove { position, with, without, line, counts }: &ChangedMove) -> Option<MoveExample> {
        let start = Abalone::parse_position(position).ok()?;
        let landing = |text: &str| {
            let [landed, _] = Abalone::marks(&start, Abalone::parse_move(&start, text, Notation::Standard)?);
            Some(landed)
        };
        let side = Abalone::INFO.sides[start.turn as usize];
        let mut story = format!("{side} plays {with}, but would play {without} if it ignored this.");
        if let Some([heeded, ignored]) = counts.map(|counts| counts.map(short_number)) {
            story += &format!(" Its count is {heeded} after {with}, and {ignored} after {without}.");
        }
        if !line.is_empty() {
            story += &format!(" The second loses a marble: {}. After {with} it is no marble down.", line.join(" "));
        }
        Some(MoveExample { pieces: Abalone::pieces(&start), marks: [landing(with)?, landing(without)?], story })
    }
}

impl Card<'_> {
    fn diagram(&self) -> Option<Diagram> {
        Diagram::of(self.criterion, self.lesson.picture.as_ref())
    }

    pub fn board(&self) -> Option<&Picture> {
        self.lesson.board.as_ref().or(self.lesson.picture.as_ref())
    }

    pub fn marbles(&self) -> f64 {
        marbles(self.criterion, self.weight, self.lesson.marble_points.unwrap_or(EJECTION_POINTS))
    }

    fn worth(&self) -> Option<String> {
        let worth = format!("This is {} (weight {}).", verdict(self.marbles()), short_number(self.weight));
        (self.weight != 0.0).then_some(worth)
    }

    fn reasons(&self) -> Vec<String> {
        let reasons: Vec<String> = self.lesson.reasons.iter().map(Reason::sentence).collect();
        let was_measured = self.weight != 0.0 && self.lesson.board.is_some();
        if reasons.is_empty() && was_measured { vec![NO_REASON.into()] } else { reasons }
    }

    pub fn text(&self) -> String {
        let Card { criterion, lesson, .. } = self;
        let mut heading = vec![format!("{}: {}", criterion.name, criterion.sentence)];
        heading.extend(self.worth());
        let mut paragraphs = vec![heading.join("\n")];
        if let Some(diagram) = self.diagram() {
            paragraphs.push(shape_text(&diagram, criterion));
        }
        paragraphs.push(self.board().map_or("No position was found in which it counts.".into(), board_text));
        let mut reasons = self.reasons();
        if !lesson.reasons.is_empty() {
            reasons.push(LIKE_POSITIONS.into());
        }
        if !reasons.is_empty() {
            paragraphs.push(reasons.join("\n"));
        }
        if let Some(changed) = &lesson.changed_move
            && let Some(MoveExample { pieces, story, .. }) = MoveExample::of(changed)
        {
            paragraphs.push(format!(
                "{}position {}\n{story}",
                draw_board(&Abalone::squares(), &pieces, &[]),
                changed.position
            ));
        }
        paragraphs.push(criterion.source.lines().map(one_line).collect::<Vec<_>>().join("\n"));
        paragraphs.join("\n\n")
    }

    pub fn for_page(&self) -> Value {
        let board = |board: &Picture| json!({"cells": page_board(&board.pieces, [marked_squares(board), Vec::new()]), "caption": caption(board)});
        let example = |changed: &ChangedMove| {
            let MoveExample { pieces, marks, story } = MoveExample::of(changed)?;
            Some(json!({"cells": page_board(&pieces, marks), "story": story, "moves": changed}))
        };
        json!({
            "name": self.criterion.name,
            "sentence": self.criterion.sentence,
            "worth": self.worth(),
            "reasons": self.reasons(),
            "shape": self.diagram().map(|diagram| page_shape(&diagram, self.criterion)),
            "board": self.board().map(board),
            "example": self.lesson.changed_move.as_ref().and_then(example),
            "file": file_text([self.criterion]),
        })
    }
}
