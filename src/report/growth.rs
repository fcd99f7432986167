//! What a run of `book grow` has found.

use super::book::book_page;
use crate::book::Book;
use crate::book::growth::Growth;
use crate::games::{GameKind, Notation};
use crate::store::{GROWN_BOOK, RunFolder, Status};
use crate::text::{count_of, one_line, variant_name};
use anyhow::Result;
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Serialize)]
pub struct GrowthSummary {
    pub run: String,
    pub kind: &'static str,
    pub state: Status,
    pub answer: String,
    pub game: GameKind,
    pub created: String,
    start: String,
    player: String,
    nodes: u64,
    seed: u64,
    positions: u64,
    /// Of the longest line.
    plies: u32,
    seconds: f64,
    book: String,
    report: String,
    /// What to do next, each with its command.
    #[serde(skip)]
    steps: Vec<(&'static str, String)>,
}

impl GrowthSummary {
    pub fn of(growth: &Growth) -> GrowthSummary {
        let Growth { folder, order, spending, .. } = growth;
        let state = match folder.is_live() {
            _ if spending.is_finished => Status::Finished,
            true => Status::Running,
            false => Status::Interrupted,
        };
        let answer = format!(
            "The book has {} in lines of up to {} plies, each searched by {} with about {} nodes.",
            count_of(growth.positions(), "position"),
            growth.plies(),
            order.player.name,
            order.nodes
        );
        let file = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
        GrowthSummary {
            run: folder.path().to_string_lossy().into(),
            kind: "book",
            state,
            answer,
            game: order.game,
            created: order.created.clone(),
            start: order.start.clone(),
            player: order.player.name.clone(),
            nodes: order.nodes,
            seed: order.seed,
            positions: growth.positions(),
            plies: growth.plies(),
            seconds: spending.seconds,
            book: file(GROWN_BOOK),
            report: file("report.html"),
            steps: steps(growth),
        }
    }

    pub fn text(&self) -> String {
        let time = humantime::format_duration(Duration::from_secs(self.seconds as u64));
        let state = format!("{}: book of {} from {}; {time}", variant_name(&self.state), self.game, self.start);
        let mut lines = vec![self.answer.clone(), state, String::new()];
        lines.extend(self.steps.iter().map(|(purpose, command)| format!("{purpose}: {command}")));
        lines.push(format!("walk it on a board: {}", self.report));
        lines.iter().map(|line| one_line(line) + "\n").collect()
    }
}

fn steps(Growth { folder, order, .. }: &Growth) -> Vec<(&'static str, String)> {
    let mut steps = vec![("list its moves", folder.command("book probe"))];
    if order.game.runs_in_browsers() {
        steps.push(("take it to your page", folder.command("weights") + " --format engine > engine.js"));
    }
    steps
}

/// Writes the page on which to walk the published book.
pub fn write_growth_page(growth: &Growth) -> Result<PathBuf> {
    let folder: &RunFolder = &growth.folder;
    let book = Book::open(&folder.path())?;
    let start = book.game.parse_position(&growth.order.start).map_err(anyhow::Error::msg)?;
    let title = GrowthSummary::of(growth).answer;
    let page = book_page(&book, &start, Notation::Standard, &title, &folder.absolute()?.command("book probe"))?;
    folder.publish("report.html", |file| Ok(file.write_all(page.as_bytes())?))
}
