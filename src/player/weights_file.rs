//! Weights files: flat TOML or JSON, under the names that Abalassembly uses.

use super::criteria::{find, parse_criteria};
use super::{Engine, External, Limit, Player, Repertoire, network_file};
use crate::criteria::{Criterion, file_text};
use crate::error::{bad, require};
use crate::games::GameKind;
use crate::text::{SETTINGS_LIMIT, decimals_of, note, parse_document, read_text, variant_name};
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;
use toml::{Table, Value};

/// Settings that stored players may have, of heuristics that the search no longer has.
pub const RETIRED_SETTINGS: [&str; 2] = ["history", "history_weight"];

/// No criterion can have this name.
const BOOK_MOVES: &str = "book moves";

/// A weight that the file leaves out keeps the game's default. A file with a `command`
/// describes an external engine. Under `criteria` it may carry the text of a criteria file,
/// and under `network` a network, beside which a weight that is left out is zero.
pub fn read(path: &Path, game: GameKind, given: &[Criterion]) -> Result<Player> {
    parse(&path.display().to_string(), &read_text(path, SETTINGS_LIMIT)?, game, given)
}

pub(super) fn parse(name: &str, text: &str, game: GameKind, given: &[Criterion]) -> Result<Player> {
    let decimals = decimals_of(text);
    let mut table = parse_document(text).map_err(|cause| bad!("{name}: {cause}"))?;
    require!(!table.is_empty(), "{name} is empty; expected weights such as center = 6");
    let mut player = match (table.remove("command"), game.has_built_in_players()) {
        (Some(command), _) => {
            let args = table.remove("args").map_or(Ok(Vec::new()), Value::try_into);
            let args = args.map_err(|_| bad!("{name}: args: expected a list of strings"))?;
            let dir = table.remove("dir").as_ref().map(plain_text).unwrap_or_default();
            if let Some(Value::Table(options)) = table.remove("options") {
                table.extend(options);
            }
            let engine = External { command: plain_text(&command), args, dir, ..External::default() };
            Player { name: name.into(), limit: None, engine: Engine::External(engine) }
        }
        (None, true) => {
            // Abalassembly's presets carry their name.
            table.remove("label");
            let evaluation = match table.remove("network") {
                Some(text) => network_file::from_text(&plain_text(&text), game),
                None => Ok(game.catalogue().default_evaluation()),
            };
            Player::built_in(name, evaluation.map_err(|cause| bad!("{name}: network: {cause}"))?)
        }
        (None, false) => return Err(bad!("{name}: {game} has no built-in players; expected an engine's command")),
    };
    if let Engine::BuiltIn(own) = &mut player.engine {
        let book = table.remove(BOOK_MOVES).map(|text| Repertoire::try_from(plain_text(&text)));
        own.book = book.transpose().map_err(|cause| bad!("{name}: {cause}"))?;
    }
    let mut carried = Vec::new();
    if player.as_built_in().is_some()
        && let Some(text) = table.remove("criteria")
    {
        carried = parse_criteria(game, &format!("{name}: criteria"), &plain_text(&text), &[])?;
    }
    // What the file carries comes first, so its weights never go to another criterion of that name.
    let known = [&carried, given].concat();
    let mut seen = HashSet::new();
    for (key, value) in &table {
        require!(seen.insert(key.trim().to_lowercase()), "{name}: {key} is given twice");
        if game.catalogue().term(key.trim()).is_some() || find(game, &known, key.trim()).is_some() {
            decimals.check(&plain_text(value)).map_err(|cause| bad!("{name}: {key}: {cause}"))?;
        } else if player.as_built_in().is_some() && RETIRED_SETTINGS.contains(&key.trim().to_lowercase().as_str()) {
            note!("warning: {name}: {key} is left out, as the search no longer has that setting");
            continue;
        }
        player.change(game, &known, key.trim(), plain_text(value).trim()).map_err(|cause| bad!("{name}: {cause}"))?;
    }
    for criterion in &carried {
        player.add_criterion(criterion).map_err(|cause| bad!("{name}: {cause}"))?;
    }
    Ok(player)
}

fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// The keys and values of a player's file.
pub(super) fn weights_table(player: &Player, game: GameKind) -> Table {
    let player = &player.trimmed();
    let mut table = Table::new();
    match &player.engine {
        Engine::BuiltIn(own) => {
            table.extend(player.values([]).into_iter().map(|(name, weight)| (name, weight.into())));
            table.extend(own.search.map(|search| ("search".into(), variant_name(&search).into())));
            table.extend(own.knobs.changes().map(|(name, value)| (name.into(), value.into())));
        }
        Engine::External(own) => {
            table = Table::try_from(External { own_name: String::new(), ..own.clone() }).unwrap_or_default();
        }
    }
    let [limit, unset] =
        [player.limit.unwrap_or_default(), Limit::default()].map(|limit| Table::try_from(limit).unwrap_or_default());
    table.extend(limit.into_iter().filter(|(key, value)| unset.get(key) != Some(value)));
    let carried: Vec<&Criterion> =
        player.criteria().filter(|criterion| find(game, &[], &criterion.name).is_none()).collect();
    if !carried.is_empty() {
        table.insert("criteria".into(), file_text(carried).into());
    }
    table.extend(player.network().map(|network| ("network".into(), network_file::to_text(network).into())));
    let book = player.as_built_in().and_then(|own| own.book.clone());
    table.extend(book.map(|book| (BOOK_MOVES.into(), String::from(book).into())));
    table
}
