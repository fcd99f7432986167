//! Measuring a run's champion on request, outside its budget.

use super::checked_player;
use super::session::{Ended, Session, take_up};
use crate::arena::{Adjudication, EndingRules};
use crate::config::{Layers, Setup};
use crate::error::require;
use crate::plan::{Phase, Role, Stop};
use crate::player::Player;
use crate::player::criteria::read_criteria;
use crate::run::Record;
use crate::store::{Header, RunFolder, Snapshot, Store};
use crate::text::{count_of, note, variant_name};
use anyhow::{Result, bail};

/// What is left out is as the run has it.
#[derive(Default)]
pub struct MeasureRequest {
    pub pairs: Option<u64>,
    pub against: Vec<String>,
    /// Files whose criteria the opponents may name, in place of the run's own.
    pub criteria: Vec<String>,
    pub adjudicate: Option<Adjudication>,
}

impl MeasureRequest {
    fn opponents(&self, setup: &Setup, snapshot: &Snapshot) -> Result<Vec<Player>> {
        if self.against.is_empty() {
            require!(
                self.criteria.is_empty(),
                "--criteria is for the opponents that --against names; the run has its own"
            );
            return Ok(setup.players[1..].to_vec());
        }
        // A file or a run may have changed since its name was last used here.
        let measured = snapshot.counted(Role::Measure).map(|phase| &phase.matchup.players[1]);
        let known: Vec<Player> = measured.chain(&setup.players).cloned().collect();
        let mut setup = setup.clone();
        if !self.criteria.is_empty() {
            setup.criteria = read_criteria(setup.settings.game, &self.criteria)?;
        }
        self.against.iter().map(|name| Ok(checked_player(&setup, name)?.0.apart_from(&known))).collect()
    }

    fn ending(&self, setup: &Setup) -> Result<EndingRules> {
        let own = setup.settings.ending;
        let Some(rule) = self
            .adjudicate
            .filter(|&rule| EndingRules { adjudicate: rule, ..own }.is_real_game() != own.is_real_game())
        else {
            return Ok(own);
        };
        let mut layers = Layers::default();
        layers.flag("game", setup.settings.game.to_string());
        layers.flag("ending.adjudicate", variant_name(&rule));
        Ok(layers.resolve_any()?.ending)
    }
}

/// Returns the run as it is stored afterwards, and the new measurements.
pub fn measure(folder: &RunFolder, request: &MeasureRequest, session: Session) -> Result<(Snapshot, Vec<Phase>)> {
    let (reader, before) = folder.read()?;
    let setup = Setup { openings: reader.openings()?.into(), ..before.header.setup.clone() };
    require!(
        before.plan.champion().is_some(),
        "{} is not a tuning run or a study, so it has no champion to measure",
        folder.path().display()
    );
    let opponents = request.opponents(&setup, &before)?;
    let ending = request.ending(&setup)?;
    let pairs = request.pairs.unwrap_or(setup.settings.measure.pairs);

    let signature = session.check_start(&setup)?;

    let is_live = folder.is_live();
    let (record, _lock) = if is_live {
        note!("the run is live: measuring a snapshot of its champion, which is shown but not stored");
        let header = Header { id: Header::new_id(), setup, ..before.header.clone() };
        let store = Store::create(None, &header, &before.plan.detached(), &before.state)?;
        (Record::new(store, None), None)
    } else {
        let (store, lock) = folder.write()?;
        (Record::new(store, Some(folder.clone())), Some(lock))
    };
    let wanted = opponents.len();
    let ended = session.play(record, folder.clone(), move |runner| {
        take_up(runner, signature);
        runner.plan.request_measurements(&runner.setup, &opponents, pairs, ending);
    })?;
    let Ended { snapshot: after, pause, .. } = ended;
    let is_new = |phase: &&Phase| phase.is_requested() && before.phases.iter().all(|old| old.epoch != phase.epoch);
    let measured: Vec<Phase> = after.phases.iter().filter(is_new).cloned().collect();
    let is_cut_short = measured.len() < wanted || measured.iter().any(|phase| phase.stop == Some(Stop::Budget));
    if let Some(cause) = pause.or(is_cut_short.then(|| "it was interrupted".into())) {
        let played = count_of(measured.iter().map(Phase::pairs).sum(), "pair");
        let kept = if is_live {
            String::new()
        } else {
            format!("\nWhat was played is kept ({played}), and the rest is dropped.")
        };
        bail!("the measurement did not end: {cause}{kept}");
    }
    Ok((if is_live { before } else { after }, measured))
}
