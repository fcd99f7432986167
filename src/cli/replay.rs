//! Showing one game.

use super::Printer;
use super::flags::{CriteriaFlag, scoring_player};
use super::games::NotationFlag;
use crate::arena::{Arena, JobResult, play_on};
use crate::classic::PLAY_ON_PLIES;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::lab::{GameChoice, other_game_line};
use crate::player::Heartbeat;
use crate::records::{Replay, Transcript};
use crate::report::{WrittenPage, replay_page, write_replay_page};
use crate::store::RunFolder;
use anyhow::{Result, anyhow};
use clap::Args;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Args)]
pub struct ReplayGame {
    /// A run folder, or an APGN or PGN file
    source: PathBuf,
    /// The game's number, from 1
    #[arg(value_name = "GAME", required_unless_present = "failed")]
    number: Option<u64>,
    /// Write a page with a replay board
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Play an adjudicated game on to its natural end; the run does not change
    #[arg(long)]
    play_on: bool,
    /// Play the pair that paused the run, here and without a watchdog
    #[arg(long, conflicts_with_all = ["number", "html", "play_on"])]
    failed: bool,
    /// The weights that judge a file's game [default: origin]
    #[arg(long, value_name = "PLAYER")]
    weights: Option<String>,
    #[command(flatten)]
    criteria: CriteriaFlag,
    /// The game of a file [default: by its tags]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameKind>,
    #[command(flatten)]
    notation: NotationFlag,
}

#[derive(Serialize)]
struct ReplayedPair {
    results: [&'static str; 2],
}

impl ReplayGame {
    pub(super) fn run(self, printer: Printer) -> Result<()> {
        let Some(number) = self.number else { return self.play_failed(printer) };
        let choice = GameChoice { source: &self.source, number, game: self.game };
        require!(
            !self.source.is_dir() || (self.weights.is_none() && self.criteria.files.is_empty()),
            "--weights is for games from files, as is --criteria; a run's games are judged by their own players"
        );
        require!(self.source.is_dir() || !self.play_on, "--play-on needs a run, which knows the players");
        let (mut transcript, other) = choice.read()?;
        if self.play_on {
            play_on_in(&choice, &mut transcript)?;
        }
        let game = transcript.game;
        let mut judge = None;
        if transcript.lab.is_none() && (game.has_built_in_players() || self.weights.is_some()) {
            judge = Some(scoring_player(game, &self.criteria.read(game)?, self.weights.as_deref(), "replay")?);
        }
        let judge = judge.as_ref().and_then(|player| Some((player.name.as_str(), player.evaluation().ok()?)));
        let notation = self.notation.for_game(game)?;
        let replay_of = |transcript: &Transcript| {
            let number = transcript.lab.as_ref().map_or(number, |lab| lab.id);
            Replay::of(transcript, judge, notation).map_err(|fault| anyhow!("game {number} is damaged: {fault}"))
        };
        let Some(path) = &self.html else {
            let replay = replay_of(&transcript)?;
            let as_text = if self.play_on { Replay::sequel_text } else { Replay::to_text };
            let text = as_text(&replay, game.info(), &game.squares());
            return printer.print(text + &other_game_line("replay", &self.source, &replay), replay);
        };
        let replays: Vec<_> = std::iter::once(&transcript).chain(&other).map(replay_of).collect::<Result<_>>()?;
        write_replay_page(path, &replay_page(game, &replays, None)?)?;
        printer.print(path.display(), WrittenPage { page: &path.to_string_lossy() })
    }

    fn play_failed(&self, printer: Printer) -> Result<()> {
        let (_, snapshot) = RunFolder::existing(&self.source)?.read()?;
        let job = snapshot
            .state
            .failed_job
            .ok_or_else(|| bad!("{} is not paused on a failed pair", self.source.display()))?;
        crate::text::note!("playing job {} of phase {} from {}", job.number, job.epoch, job.opening.start);
        let result = Arena::default()
            .work(&job, &Heartbeat::default())
            .map_err(|fault| anyhow!("the job failed again: {fault}"))?;
        let JobResult::Pair(result) = result else { return printer.print("the positions were scored this time", ()) };
        let results = result.games.map(|game| game.outcome.text());
        printer.print(format!("the pair played through this time: {}", results.join(", ")), ReplayedPair { results })
    }
}

/// Adds the moves that the game's players go on to make, and what they say of its verdict.
fn play_on_in(choice: &GameChoice, transcript: &mut Transcript) -> Result<()> {
    let number = choice.number;
    let (store, snapshot) = choice.run()?;
    let (pair, game) = store.game(&snapshot, number)?;
    let record = &pair.result.games[game];
    let Some(lab) = &mut transcript.lab else { return Ok(()) };
    if record.ruling.is_some() {
        // The audit has played it on already.
        return Ok(());
    }
    require!(
        record.ending.is_adjudication(),
        "game {number} was not adjudicated ({}), so there is nothing to play on",
        record.ending.meaning()
    );
    let sequel = play_on(&mut Arena::default(), &pair.job, game, record, PLAY_ON_PLIES)?;
    let end = match sequel.outcome {
        Some(outcome) => format!(
            "{} ({}), so the verdict {}",
            outcome.text(),
            sequel.record.ending.meaning(),
            if outcome == record.outcome { "held" } else { "did not hold" }
        ),
        None => "no natural end".into(),
    };
    lab.verdict = format!(
        "At ply {} it was {}, {}. Played on for {} plies: {end}",
        transcript.moves.len(),
        record.outcome.text(),
        lab.verdict,
        sequel.record.moves.len()
    );
    if let Some(ruling) = &mut lab.ruling {
        ruling.follow(transcript.game.info().sides, sequel.outcome, sequel.record.moves.len());
    }
    lab.scores.extend(sequel.record.scores);
    transcript.moves.extend(sequel.record.moves);
    transcript.outcome = sequel.outcome;
    Ok(())
}
