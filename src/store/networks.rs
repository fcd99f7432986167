//! Networks in the store. Each is kept once, in `meta` under its id, which is all that records hold.

use super::Store;
use crate::eval::network::NetworkId;
use crate::eval::{NETWORK_KEY, Network};
use anyhow::Result;
use rusqlite::{Connection, params};
use serde_json::Value;
use std::sync::Arc;

/// The rows of networks, whose keys are `network ID`.
const ROWS: &str = "key GLOB 'network *'";

/// Stores the networks that a record names, unless they are there.
pub(super) fn keep_named(connection: &Connection, record: &Value) -> rusqlite::Result<()> {
    let id = record.get(NETWORK_KEY).and_then(Value::as_str);
    if let Some(network) = id.and_then(|id| NetworkId(id.into()).loaded()) {
        let key = format!("network {}", network.id);
        if !connection.prepare_cached("SELECT 1 FROM meta WHERE key = ?")?.exists([&key])? {
            connection.execute("INSERT INTO meta VALUES (?, ?)", params![key, network.to_file(&[])])?;
        }
    }
    match record {
        Value::Array(items) => items.iter().try_for_each(|item| keep_named(connection, item)),
        Value::Object(fields) => fields.values().try_for_each(|field| keep_named(connection, field)),
        _ => Ok(()),
    }
}

/// Removes the networks that no record names.
pub(super) fn drop_unnamed(connection: &Connection) -> rusqlite::Result<()> {
    let sql = format!(
        "DELETE FROM meta AS network WHERE {ROWS} AND NOT EXISTS (
             SELECT 1 FROM phases WHERE instr(json, substr(network.key, 9))
             UNION ALL SELECT 1 FROM meta AS other
             WHERE other.key IN ('header', 'plan', 'state') AND instr(other.value, substr(network.key, 9)))"
    );
    connection.prepare_cached(&sql)?.execute([]).map(drop)
}

impl Store {
    /// Records that name networks can be read for as long as these are held.
    pub(super) fn load_networks(&self) -> Result<Vec<Arc<Network>>> {
        let sql = format!("SELECT substr(key, 9), value FROM meta WHERE {ROWS}");
        let loaded: Result<_, String> = self.rows(&sql, |row| {
            Ok(match NetworkId(row.get(0)?).loaded() {
                Some(known) => Ok(known),
                None => Network::from_file(row.get_ref(1)?.as_bytes()?),
            })
        })?;
        loaded.map_err(|cause| self.damaged(cause))
    }
}
