//! Players as users name them: a preset, file, run or engine, then changes after commas.

use super::{Engine, External, Limit, Options, Player, TimeControl, criteria, network_file, weights_file};
use crate::book::Book;
use crate::criteria::Criterion;
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::text::{Decimals, note, parse_count, parse_number, unknown};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::Path;

/// Before a name, this asks for the preset even where a file has that name.
pub const PRESET_PREFIX: &str = "preset:";
/// After a run's path, this asks for its latest candidate.
const CANDIDATE_SUFFIX: &str = "@candidate";
/// Its value is the path of a book. A criterion may have this name too, and takes a number.
const BOOK_KEY: &str = "book";
/// Its value is a player, whose weights an external engine gets as options.
const WEIGHTS_KEY: &str = "weights";
const LIMIT_KEYS: [&str; 4] = ["depth", "nodes", "movetime", "tc"];

/// Which of a run's players is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum RunPlayer {
    Champion,
    Candidate,
}

/// Where the changes begin in a player's text. A path may hold commas of its own.
fn source_length(text: &str) -> usize {
    let mut ends = text.match_indices(',').map(|(index, _)| index).chain([text.len()]);
    let is_path = |&end: &usize| {
        let path = Path::new(text[..end].trim_start_matches("uci:"));
        path.exists() || crate::system::program_file(path).is_some() || run_in(&text[..end]).is_some()
    };
    ends.clone().rfind(is_path).or(ends.next()).unwrap_or(text.len())
}

fn run_in(source: &str) -> Option<(&Path, RunPlayer)> {
    if Path::new(source).is_dir() {
        return Some((Path::new(source), RunPlayer::Champion));
    }
    let run = Path::new(source.strip_suffix(CANDIDATE_SUFFIX)?);
    run.is_dir().then_some((run, RunPlayer::Candidate))
}

/// The folder with which a player's text begins, if it does.
pub fn run_named(text: &str) -> Option<(&Path, RunPlayer)> {
    let text = text.trim();
    run_in(text[..source_length(text)].trim())
}

/// What names can stand for.
pub struct Roster<'a> {
    pub game: GameKind,
    pub engines: &'a BTreeMap<String, External>,
    /// The user's own.
    pub criteria: &'a [Criterion],
    /// The game of a run folder, and one of its players.
    pub player_of_run: fn(&Path, RunPlayer) -> Result<(GameKind, Player)>,
}

impl Roster<'_> {
    pub fn player(&self, text: &str) -> Result<Player> {
        self.source_and_player(text).map(|(_, player)| player)
    }

    /// For a `taker` that only scores positions. Changes to the search or the limit would do nothing there.
    pub fn scorer(&self, text: &str, taker: &str) -> Result<Player> {
        let (mut used, player) = self.source_and_player(text)?;
        let evaluation = &player.require_built_in()?.evaluation;
        if let Engine::BuiltIn(own) = &mut used.engine {
            own.evaluation = evaluation.clone();
        }
        player.require_kept(&used, &format!("{taker} only scores positions. It"))?;
        Ok(player)
    }

    /// What the text names before its changes, and after them.
    fn source_and_player(&self, text: &str) -> Result<(Player, Player)> {
        let text = text.trim();
        let end = source_length(text);
        let source = self.source(text[..end].trim())?;
        let mut player = source.clone();
        self.apply(&mut player, &split_changes(&text[end..])).map_err(|cause| bad!("player \"{text}\": {cause}"))?;
        if let Engine::External(external) = &mut player.engine {
            external.locate().with_context(|| format!("player \"{text}\""))?;
        }
        player.name = source.name.trim_start_matches(PRESET_PREFIX).to_owned() + &text[end..];
        Ok((source, player))
    }

    fn apply(&self, player: &mut Player, changes: &[String]) -> Result<(), String> {
        // A count has no decimals, so its commas and points can only set thousands apart.
        let is_count = |key: &str| ["depth", "nodes", "movetime"].contains(&key.trim());
        let pairs = changes.iter().filter_map(|change| change.split_once('='));
        let values = pairs.filter(|(key, _)| !is_count(key)).map(|(_, value)| value);
        let decimals = Decimals::of(values.clone());
        for value in values {
            decimals.check(value)?;
        }
        for change in changes {
            let (key, value) = match change.split_once('=') {
                Some(pair) => pair,
                // An engine's button has no value.
                None if player.as_external().is_some() => (change.as_str(), ""),
                None => return Err(format!("expected name=value, found \"{change}\"")),
            };
            if key.trim() == WEIGHTS_KEY && player.as_external().is_some() {
                let options = self.player(value).and_then(|giver| giver.as_options());
                for (name, value) in options.map_err(|cause| format!("{WEIGHTS_KEY}: {cause:#}"))? {
                    player.set_option(&name, &value);
                }
                continue;
            }
            player.change(self.game, self.criteria, key.trim(), value.trim())?;
        }
        player.limit.map_or(Ok(()), |limit| limit.validate())
    }

    fn source(&self, name: &str) -> Result<Player> {
        let external = |engine: External| Player { name: name.into(), limit: None, engine: Engine::External(engine) };
        let catalogue = self.game.catalogue();
        let path = Path::new(name);
        if let Some(command) = name.strip_prefix("uci:") {
            return Ok(external(External::from_command_line(command)));
        }
        if let Some(own) = name.strip_prefix(PRESET_PREFIX).and_then(|own| catalogue.further_preset(own)) {
            return Ok(Player::built_in(name, own));
        }
        let preset = catalogue.preset(name);
        if let Some(engine) = self.engines.get(name) {
            if preset.is_some() {
                note!("note: \"{name}\" is taken as the config's engine, not as the preset");
            }
            return Ok(external(engine.clone()));
        }
        if let Some(evaluation) = preset {
            if path.exists() {
                note!("note: \"{name}\" is taken as the preset; for the file or folder, write ./{name}");
            }
            return Ok(Player::built_in(name, evaluation));
        }
        if let Some((run, which)) = run_in(name) {
            let (game, player) = (self.player_of_run)(run, which)?;
            require!(game == self.game, "{name} is a run of {game}, not of {}; add --game {game}", self.game);
            return Ok(player);
        }
        if let Some(player) = network_file::read(path, self.game)? {
            return Ok(player);
        }
        if path.exists() {
            return weights_file::read(path, self.game, self.criteria);
        }
        if let Some(evaluation) = catalogue.further_preset(name) {
            return Ok(Player::built_in(name, evaluation));
        }
        let known = catalogue.preset_names().map(|name| name as &str).chain(self.engines.keys().map(String::as_str));
        Err(bad!(
            "{} (a player can also be a weights or network file, a run folder or uci:PATH)",
            unknown("player", name, known)
        ))
    }
}

/// Splits at commas, except those within a number or a path.
fn split_changes(text: &str) -> Vec<String> {
    let mut changes: Vec<String> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let mut length = rest.find(',').unwrap_or(rest.len());
        if let Some((key, _)) = rest[..length].split_once('=')
            && [BOOK_KEY, WEIGHTS_KEY, "dir"].contains(&key.trim())
        {
            length = key.len() + 1 + source_length(&rest[key.len() + 1..]);
        }
        let piece = &rest[..length];
        rest = rest.get(length + 1..).unwrap_or_default();
        let goes_on = piece.starts_with(|symbol: char| symbol.is_ascii_digit()) && !piece.contains('=');
        match changes.last_mut() {
            Some(last) if goes_on && last.ends_with(|symbol: char| symbol.is_ascii_digit()) => {
                *last += &format!(",{piece}")
            }
            _ if piece.trim().is_empty() => {}
            _ => changes.push(piece.into()),
        }
    }
    changes
}

impl Player {
    fn set_option(&mut self, key: &str, value: &str) {
        if let Engine::External(own) = &mut self.engine {
            own.options.retain(|name, _| !name.eq_ignore_ascii_case(key));
            own.options.insert(key.into(), value.into());
        }
    }

    /// An external engine's options, or a built-in player's weights under their names.
    pub fn as_options(&self) -> Result<Options> {
        if let Some(engine) = self.as_external() {
            return Ok(engine.options.clone());
        }
        require!(
            self.network().is_none(),
            "{} has a network, which no option can hold; use --format engine",
            self.name
        );
        Ok(self.trimmed().values([]).into_iter().map(|(name, weight)| (name, weight.to_string())).collect())
    }
    /// Sets a weight, a setting of the search, a limit, a book or an engine's option from text. A
    /// weight may be that of a criterion in the game's library or in `given`.
    pub fn change(&mut self, game: GameKind, given: &[Criterion], key: &str, value: &str) -> Result<(), String> {
        // An engine may have an option called Depth or Nodes, so only small letters name its limit.
        let lower = if self.as_external().is_some() { key.to_owned() } else { key.to_ascii_lowercase() };
        if LIMIT_KEYS.contains(&lower.as_str()) {
            return change_limit(self.limit.get_or_insert_default(), &lower, value)
                .map_err(|cause| format!("{key}: {cause}"));
        }
        let is_weight = self.value(key).is_some() || criteria::find(game, given, key).is_some();
        if let Engine::BuiltIn(own) = &mut self.engine
            && lower == BOOK_KEY
            && !(is_weight && parse_number(value).is_ok())
        {
            let book = Book::open(Path::new(value)).and_then(|book| book.repertoire(game));
            own.book = Some(book.map_err(|cause| format!("{key}: {cause:#}"))?);
            return Ok(());
        }
        let shipped = || criteria::shipped(game).find(|each| each.is_named(key) && self.value(key).is_none());
        if let Some(criterion) = criteria::find(game, given, key).or_else(shipped) {
            self.add_criterion(criterion)?;
        }
        let own = match &mut self.engine {
            Engine::BuiltIn(own) => own,
            Engine::External(own) if key == "dir" => {
                own.dir = value.into();
                return Ok(());
            }
            Engine::External(own) if key == "unlisted" => {
                let value = if value.is_empty() { "true" } else { value };
                own.unlisted = value.to_lowercase().parse().map_err(|_| format!("{key}: expected true or false"))?;
                return Ok(());
            }
            Engine::External(_) => {
                self.set_option(key, value);
                return Ok(());
            }
        };
        let offered = criteria::offered(game, given).map(|criterion| criterion.name.as_str());
        own.change(key, value, &offered.chain(LIMIT_KEYS).chain([BOOK_KEY]).collect::<Vec<_>>())
    }
}

fn change_limit(limit: &mut Limit, key: &str, value: &str) -> Result<(), String> {
    let small = || u32::try_from(parse_count(value)?).map_err(|_| format!("{value} is too large"));
    match key {
        "depth" => limit.depth = small()?,
        "nodes" => limit.nodes = parse_count(value)?,
        "movetime" => limit.movetime = small()?,
        // Another limit may follow `tc=inf`.
        _ => return TimeControl::try_from(value.to_owned()).map(|tc| limit.tc = tc),
    }
    limit.validate()
}
