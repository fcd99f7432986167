//! A player as JavaScript. Each export is the WebAssembly module, the player as data, and the scripts beside this file.

use crate::error::{bad, require};
use crate::games::GameKind;
use crate::player::Player;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::{Value, json};
use std::io::Read;

/// Begins the second line of a script that holds a player.
const EXPORT_MARK: &str = "// Written by pentalab";
const PACKED_MODULE: &[u8] = include_bytes!("engine.wasm.gz");
const MODULE_SCRIPT: &str = include_str!("module.js");
const ENGINE_SCRIPT: &str = include_str!("engine.js");

pub const ENGINE_TYPES: &str = include_str!("engine.d.ts");

/// JSON in ASCII, which means the same in a page of any encoding and cannot end a script element.
pub fn script_literal(value: &Value) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() && byte != b'<' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    value.to_string().encode_utf16().map(escape).collect()
}

/// Defines the variable `name`, which `scripts` define within it.
fn file(name: &str, purpose: &str, player: &Player, game: GameKind, scripts: &[&str]) -> Result<String> {
    let own = player.require_built_in()?;
    let limit = player.limit.unwrap_or_default();
    require!(
        !limit.tc.is_set(),
        "{} has a clock of its own, which a page does not keep; give it a movetime",
        player.name
    );
    let limits = [("depth", limit.depth.into()), ("nodes", limit.nodes), ("movetime", limit.movetime.into())];
    let limits: Value = limits.into_iter().filter(|&(_, value)| value > 0).collect();
    let about = json!({"name": player.name, "limit": limits, "json": json!({"game": game, "player": own}).to_string()});
    let network = player.network().map(|network| BASE64_STANDARD.encode(network.to_file(&[])));
    let mut module = Vec::new();
    GzDecoder::new(PACKED_MODULE).read_to_end(&mut module)?;
    Ok(format!(
        "// {purpose}\n{EXPORT_MARK} {}, under the MIT licence. It needs WebAssembly, and fetches nothing.\n\
         var {name} = (function () {{\n\"use strict\";\n\n\
         const PLAYER = {};\nconst NETWORK = {};\nconst MODULE = \"{}\";\n\n{MODULE_SCRIPT}\n{}\nreturn {name};\n}})();\n",
        env!("CARGO_PKG_VERSION"),
        script_literal(&about),
        json!(network),
        BASE64_STANDARD.encode(module),
        scripts.join("\n")
    ))
}

/// Whether the text is one of the scripts that hold a player.
pub fn is_exported(text: &str) -> bool {
    text.lines().nth(1).is_some_and(|line| line.starts_with(EXPORT_MARK))
}

pub fn require_playable(game: GameKind) -> Result<()> {
    require!(
        game.runs_in_browsers(),
        "only built-in players of abalone and tablut run in a browser, not those of {game}"
    );
    Ok(())
}

/// Defines `pentalabEngine`, and runs `more` beside its scripts.
fn engine_with(player: &Player, game: GameKind, more: &str) -> Result<String> {
    require_playable(game)?;
    let purpose = format!("An engine for {game}: (await pentalabEngine()).search({{ position, moves, movetime }}).");
    let within_worker = [MODULE_SCRIPT, ENGINE_SCRIPT, include_str!("within-worker.js")].join("\n");
    let within_worker = format!("const WORKER_SCRIPT = {};", script_literal(&within_worker.into()));
    file("pentalabEngine", &purpose, player, game, &[ENGINE_SCRIPT, &within_worker, include_str!("worker.js"), more])
}

/// For a script element, `importScripts`, `require`, an `import` without names, or node's command line.
pub fn engine_file(player: &Player, game: GameKind) -> Result<String> {
    Ok(engine_with(player, game, include_str!("node.js"))? + "globalThis.pentalabEngine = pentalabEngine;\n")
}

/// An ES module. No file can be both, as `export` is an error in a script.
pub fn module_file(player: &Player, game: GameKind) -> Result<String> {
    Ok(engine_with(player, game, "")? + "export default pentalabEngine;\n")
}

fn require_abalone(game: GameKind) -> Result<()> {
    require!(game == GameKind::ABALONE, "Abalassembly plays abalone, not {game}");
    Ok(())
}

pub fn abalassembly_file(player: &Player, game: GameKind) -> Result<String> {
    require_abalone(game)?;
    Ok(engine_with(player, game, "")? + include_str!("abalassembly.js"))
}

/// For the browser's console. It takes the 16 weights alone.
pub fn abalassembly_weights(player: &Player, game: GameKind) -> Result<String> {
    require_abalone(game)?;
    let mut weights = serde_json::Map::new();
    for name in game.catalogue().term_names() {
        let Some(weight) = player.value(name) else { return Err(bad!("{} has no weight {name}", player.name)) };
        weights.insert(name.into(), weight.into());
    }
    let script = include_str!("abalassembly-weights.js");
    Ok(format!("{script}loadIntoAbalassembly({});\n", script_literal(&weights.into())))
}

pub fn evaluate_file(player: &Player, game: GameKind) -> Result<String> {
    require!(game == GameKind::ABALONE && game.runs_in_browsers(), "--format js is for built-in abalone players");
    let purpose =
        "An evaluation for abalone: evaluate(position), or the faster evaluate.board(cells, lost, enemyLost).";
    file("evaluate", purpose, player, game, &[include_str!("evaluate.js")])
}
