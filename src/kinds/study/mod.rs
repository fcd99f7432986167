//! `study` and `kaah`: whether criteria help a tuned player, and what they cost.

mod digest;
mod files;
pub mod plan;
mod subjects;
mod summary;

pub use plan::Study;

use super::{Kind, Request, RunCommand};
use crate::config::{Scope, Setup, empty_list, section};
use crate::error::require;
use crate::lab::{Need, add_parameters, named_start, with_opponents};
use crate::plan::Phase;
use crate::report::adjudication::caveat;
use crate::report::forest::{Bar, forest};
use crate::report::page::prose;
use crate::report::{DerivedFile, Table};
use crate::run::LocalWork;
use crate::store::{RunFolder, Snapshot, Store};
use crate::teaching;
use anyhow::Result;
use clap::{Arg, ArgAction};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use summary::{Finding, HEADINGS, Together, findings, players_line};

/// What `kaah --all` changes in the preset of `study`.
const WHOLE_LIBRARY: &str = "budget.time = '30m'\nstudy.library = true";

section! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub struct StudySettings as "study." in Scope::Own("study");
    /// Milliseconds a move in the games at equal time
    movetime: u32 = 2, within(1.0, 1e6);
    /// What `study` is about, by default all of `criteria`
    #[serde(default)]
    names: Vec<String> = empty_list();
    /// Adds the whole library and all of `criteria` (`kaah --all`)
    #[serde(default)]
    library: bool = false;
    /// First tunes all the criteria at once, against the base tuned for as long, as `kaah` does
    #[serde(default)]
    together: bool = false;
}

pub struct Studying;

fn kaah_presets(request: &mut Request) -> Result<()> {
    if !request.matches.get_flag("all") {
        return request.layers.preset("kaah");
    }
    request.layers.preset("study")?;
    request.layers.own_text("kaah", WHOLE_LIBRARY)
}

fn read_kaah(request: &mut Request) -> Result<()> {
    let game = request.layers.game()?.unwrap_or_default();
    require!(game.catalogue().takes_criteria(), "{game} has no KAAH criteria; use `study` for its own terms");
    Ok(())
}

fn read_names(request: &mut Request) -> Result<()> {
    let names = request.texts("CRITERION");
    if !names.is_empty() {
        request.layers.flag("study.names", names);
    }
    Ok(())
}

fn kaah_command() -> RunCommand {
    let about = "Find out whether the KAAH criteria help";
    let examples = &["kaah", "kaah --target abalassembly", "kaah --weights uci:./bot --for 8h", "kaah --all --for 30m"];
    let help = "Study each of KAAH's 35 further criteria on top of best16, and find the best set";
    let args = vec![Arg::new("all").long("all").action(ArgAction::SetTrue).help(help)];
    RunCommand {
        args,
        has_preset: true,
        presets: kaah_presets,
        read: read_kaah,
        ..RunCommand::new("kaah", about, examples)
    }
}

fn study_command() -> RunCommand {
    let about = "Find out whether criteria help a tuned player, and what they cost";
    let examples = &["study billesAmies sumito32", "study --criteria ideas.criteria myIdea"];
    let names = Arg::new("CRITERION").num_args(1..).action(ArgAction::Append).value_delimiter(',');
    RunCommand {
        args: vec![names.help("Criteria or built-in terms [default: those of --criteria]")],
        has_preset: true,
        presets: |request| request.layers.preset("study"),
        read: read_names,
        ..RunCommand::new("study", about, examples)
    }
}

impl Kind for Studying {
    fn scopes(&self) -> &'static [Scope] {
        use Scope::*;
        &[Player, Limits, Games, Tests, Spsa, Parameters, OtherPrograms]
    }

    fn commands(&self) -> Vec<RunCommand> {
        vec![kaah_command(), study_command()]
    }

    fn prepare(&self, setup: &mut Setup, _players: &[String]) -> Result<()> {
        let (named, profile) = named_start(setup)?;
        setup.teacher = teaching::teacher_for(setup, &named)?;
        let start = if let Some(profile) = &profile {
            require!(setup.teacher.is_some(), "a study fits an external engine to a teacher; name one with --teacher");
            let (base, settings) = subjects::take_options(setup, named, profile)?;
            add_parameters(setup, &settings, &base, Some(profile))?
        } else {
            let base = subjects::take_subjects(setup, named)?;
            add_parameters(setup, &subjects::tuned_settings(setup, &base), &base, None)?
        };
        // Each criterion goes to a player of its own.
        setup.players = with_opponents(setup, start.trimmed())?;
        Ok(())
    }

    fn plays_engines(&self) -> bool {
        true
    }

    fn need(&self, setup: &Setup) -> Need {
        Need::new("a study of these criteria", plan::needed_pairs(setup))
    }

    fn local_work(&self, setup: &Setup, store: &Store, snapshot: &Snapshot) -> Result<Vec<Box<dyn LocalWork>>> {
        teaching::local_work(setup, store, snapshot)
    }

    fn has_short_phases(&self) -> bool {
        true
    }

    /// The first sentence is the answer, so the caveat belongs to it.
    fn answer(&self, snapshot: &Snapshot) -> String {
        let mut answer = summary::answer(snapshot);
        let settings = &snapshot.header.setup.settings;
        answer.insert_str(answer.find(". ").unwrap_or(answer.len() - 1), &caveat(settings.game, &settings.ending));
        answer
    }

    fn tables(&self, snapshot: &Snapshot) -> Vec<Table> {
        vec![Table::new(HEADINGS, findings(snapshot).iter().map(Finding::cells).collect())]
    }

    fn remark(&self, folder: &RunFolder, snapshot: &Snapshot) -> Option<String> {
        players_line(folder, snapshot.header.setup.settings.game, &findings(snapshot))
    }

    fn json(&self, snapshot: &Snapshot) -> Value {
        json!({
            "findings": findings(snapshot),
            "together": Together::of(snapshot),
            "doubling": summary::doubling(snapshot),
            "teacher": teaching::json(snapshot),
            "speed_cost": summary::timed_champion(snapshot).and_then(Phase::speed_cost),
        })
    }

    fn page_parts(&self, folder: &RunFolder, snapshot: &Snapshot) -> Value {
        let findings = findings(snapshot);
        let mut bars = Vec::new();
        if let Some(all) = Together::of(snapshot) {
            bars.extend(Bar::of("all together", all.measured.elo, all.effect));
        }
        for finding in &findings {
            bars.extend(Bar::of(&finding.name, finding.equal_depth.elo, finding.effect));
        }
        let answer = self.answer(snapshot);
        let (headline, rest) = answer.split_at(answer.find(". ").map_or(answer.len(), |stop| stop + 1));
        json!({
            "answer": headline,
            "rest_of_answer": rest.trim(),
            "digest": digest::groups(&snapshot.header.setup, &findings),
            "more_games": folder.command("resume") + " --for TIME",
            "curves": null,
            "forest": forest(&bars),
            "studied": findings.iter().map(Finding::cells).collect::<Vec<_>>(),
            "studied_players": self.remark(folder, snapshot).map(|text| prose(folder, &text)),
            "studied_headings": HEADINGS,
        })
    }

    fn file_names(&self) -> &'static [&'static str] {
        &[files::TABLE_FILE]
    }

    fn files(&self, _folder: &RunFolder, _store: &Store, snapshot: &Snapshot) -> Vec<DerivedFile> {
        files::all(snapshot)
    }
}
