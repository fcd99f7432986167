//! The players that a discovery hands over beside its champion: those of fewer criteria, and the teacher.

use super::plan::SMALLER_SIZES;
use crate::plan::{Phase, Question, Role};
use crate::player::Player;
use crate::report::DerivedFile;
use crate::report::effect::Effect;
use crate::report::forest::{Bar, forest};
use crate::report::measurements::{Pooled, latest_measurements};
use crate::stats::{Elo, Penta};
use crate::store::{PLAYERS_FOLDER, RunFolder, Snapshot};
use crate::text::{count_of, row};
use serde::Serialize;
use serde_json::{Value, json};

pub const TEACHER_FILE: &str = "teacher.network";

/// A player with some of the champion's new criteria, or all.
#[derive(Serialize)]
pub struct Size<'a> {
    pub criteria: Vec<&'a str>,
    /// In the run's folder.
    pub file: String,
    against: Option<&'a str>,
    pairs: u64,
    #[serde(flatten)]
    elo: Elo,
    #[serde(skip)]
    pub player: &'a Player,
}

fn smaller_file(criteria: usize) -> String {
    format!("{PLAYERS_FOLDER}/best-{criteria}.toml")
}

/// The present champion's closing match on a question.
pub fn asked(snapshot: &Snapshot, question: Question) -> Option<&Phase> {
    let generation = snapshot.adoptions();
    snapshot
        .counted(Role::Match)
        .rfind(|phase| phase.generation == generation && phase.question.as_ref() == Some(&question))
}

/// Those that only an earlier champion can have had are removed.
pub fn files(folder: &RunFolder, snapshot: &Snapshot) -> Vec<DerivedFile> {
    let game = snapshot.header.setup.settings.game;
    let sizes = sizes(snapshot);
    for file in SMALLER_SIZES.map(smaller_file) {
        if sizes.iter().all(|size| size.file != file) {
            folder.withdraw(&file);
        }
    }
    let mut files = Vec::new();
    // The last is the champion.
    for size in sizes.iter().rev().skip(1) {
        files.push(DerivedFile::new(&size.file, size.player.to_toml(game)));
    }
    if let Some(network) = teacher(snapshot).and_then(|teacher| teacher.to_network_file(game)) {
        files.push(DerivedFile::new(TEACHER_FILE, Ok(network)));
    }
    files
}

/// The smallest first. Empty until there is a smaller player.
pub fn sizes<'a>(snapshot: &'a Snapshot) -> Vec<Size<'a>> {
    let Some(discovery) = snapshot.plan.discovery().filter(|found| !found.smaller.is_empty()) else {
        return Vec::new();
    };
    let size = |player: &'a Player, file: String, played: Option<(&'a Phase, Penta)>| {
        let new = discovery.exhibits.iter().map(|exhibit| exhibit.name.as_str());
        let criteria = new.filter(|name| player.value(name).is_some()).collect();
        let against = played.map(|(phase, _)| phase.matchup.players[1].name.as_str());
        let penta = played.map(|(_, penta)| penta).unwrap_or_default();
        Size { criteria, file, against, pairs: penta.pairs(), elo: Elo::of(&penta), player }
    };
    let smaller = |player: &'a Player| {
        let count = discovery.exhibits.iter().filter(|exhibit| player.value(&exhibit.name).is_some()).count();
        let played = asked(snapshot, Question::MeasureFewer(count)).map(|phase| (phase, phase.tally.penta));
        size(player, smaller_file(count), played)
    };
    let mut sizes: Vec<Size> = discovery.smaller.iter().rev().map(smaller).collect();
    let is_comparable = |point: &Pooled| point.phase.matchup.players[1].name == opponent(&sizes);
    let measured =
        latest_measurements(snapshot).into_iter().find(is_comparable).map(|point| (point.phase, point.penta));
    sizes.extend(snapshot.plan.champion().map(|champion| size(champion, "champion.toml".into(), measured)));
    sizes
}

fn opponent<'a>(sizes: &[Size<'a>]) -> &'a str {
    sizes.iter().find_map(|size| size.against).unwrap_or("the first opponent")
}

pub fn size_headings(sizes: &[Size]) -> Vec<String> {
    row!["criteria", format!("Elo against {}", opponent(sizes)), "pairs", "player", "adds"]
}

pub fn size_rows(sizes: &[Size]) -> Vec<Vec<String>> {
    let cells = |(index, size): (usize, &Size)| {
        let is_added = |name: &&str| index == 0 || !sizes[index - 1].criteria.contains(name);
        let added: Vec<&str> = size.criteria.iter().copied().filter(is_added).collect();
        row![size.criteria.len(), size.elo, size.pairs, size.file, added.join(", ")]
    };
    sizes.iter().enumerate().map(cells).collect()
}

pub fn sizes_for_page(snapshot: &Snapshot) -> Value {
    let sizes = sizes(snapshot);
    let bar = |size: &Size| Bar::of(&format!("with {}", size.criteria.len()), size.elo, Effect::Unclear);
    json!({
        "plot": forest(&sizes.iter().filter_map(bar).collect::<Vec<_>>()),
        "opponent": opponent(&sizes),
        "headings": ["criteria", "Elo", "pairs", "player", "adds"],
        "rows": size_rows(&sizes),
    })
}

/// The network that the run has learnt, if it has.
pub fn teacher(snapshot: &Snapshot) -> Option<&Player> {
    snapshot.plan.discovery()?.teacher.as_ref()
}

/// The present teacher's matches.
pub fn teacher_matches(snapshot: &Snapshot) -> Vec<&Phase> {
    let is_present =
        |phase: &&Phase| teacher(snapshot).is_some_and(|own| own.engine == phase.matchup.players[0].engine);
    let latest =
        |question: Question| snapshot.counted(Role::Match).rfind(|phase| phase.question == Some(question.clone()));
    [Question::MeasureTeacher, Question::TeacherAgainstChampion]
        .into_iter()
        .filter_map(latest)
        .filter(is_present)
        .collect()
}

pub fn teacher_sentence(snapshot: &Snapshot) -> Option<String> {
    teacher(snapshot)?;
    let result = |phase: &Phase| {
        let Phase { matchup, .. } = phase;
        let pairs = count_of(phase.pairs(), "pair");
        format!("{} against {} at {} over {pairs}", phase.elo().phrase(), matchup.players[1].name, matchup.limit)
    };
    let results: Vec<String> =
        teacher_matches(snapshot).into_iter().filter(|phase| !phase.elo().too_few_games).map(result).collect();
    let strength = if results.is_empty() {
        "has not been measured".into()
    } else {
        format!("measures {}", results.join(", and "))
    };
    Some(format!("The teacher, which cannot be read, is in {TEACHER_FILE}; it {strength}."))
}
