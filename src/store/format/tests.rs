use super::Document;
use crate::plan::{Phase, Plan};
use crate::store::place::Place;
use crate::store::read::json;
use crate::store::{Header, RunState, Store};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::io::Read;

/// Every key of `stored` is in `written`, with the same value.
fn assert_kept(stored: &Value, written: &Value, path: &str) {
    match (stored, written) {
        (Value::Object(entries), _) => {
            entries.iter().for_each(|(key, value)| assert_kept(value, &written[key], &format!("{path}/{key}")))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).for_each(|(item, other)| assert_kept(item, other, path))
        }
        // Format 1 wrote 32-bit floats in fewer digits.
        (Value::Number(one), Value::Number(other)) => {
            assert_eq!(one.as_f64().unwrap() as f32, other.as_f64().unwrap() as f32, "{path}")
        }
        _ => assert_eq!(stored, written, "{path}"),
    }
}

fn check<T: Serialize + DeserializeOwned>(store: &Store, document: Document, sql: &str, name: &str) {
    for mut record in store.rows::<_, Vec<Value>>(sql, |row| json(row, 0)).unwrap() {
        store.upgrade.iter().for_each(|upgrade| upgrade.apply(document, &mut record));
        let read = T::deserialize(&record).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        assert_kept(&record, &serde_json::to_value(read).unwrap(), name);
    }
}

#[test]
fn every_key_of_every_released_run_is_still_read_and_written() {
    let formats = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let files = formats.flat_map(|format| std::fs::read_dir(format.unwrap().path()).unwrap());
    let mut checked = 0;
    for path in files.map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        let name = path.display().to_string();
        let mut bytes = std::fs::read(&path).unwrap();
        if name.ends_with(".sqlite.gz") {
            let packed = std::mem::take(&mut bytes);
            flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut bytes).unwrap();
        } else if !name.ends_with(".sqlite") {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("run.sqlite"), bytes).unwrap();
        let store = Store::open(&Place::open(folder.path()).unwrap(), false).unwrap();
        let _networks = store.load_networks().unwrap();
        let meta = |key: &str| format!("SELECT value FROM meta WHERE key = '{key}'");
        check::<Header>(&store, Document::Header, &meta("header"), &name);
        check::<Plan>(&store, Document::Plan, &meta("plan"), &name);
        check::<RunState>(&store, Document::State, &meta("state"), &name);
        check::<Phase>(&store, Document::Phase, "SELECT json FROM phases", &name);
        checked += 1;
    }
    assert!(checked >= 43, "{checked}");
}
