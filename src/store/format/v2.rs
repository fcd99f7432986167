//! Rewrites the documents of format 2 as those of format 3.

use super::{Document, put, take};
use serde_json::{Value, json};

/// What a run of the kind `kaah` was about.
const KAAH_TERMS: [&str; 8] = ["scGain", "scPerte", "cases", "compac", "sumito", "menace", "fourch", "piege"];
/// More stages than any study has.
const ALL_STAGES: u64 = 99;

pub struct Format2 {
    /// Of a run of the kind `kaah`, which is now a study: its start, without the criteria.
    kaah_base: Option<Value>,
}

fn at<'a>(record: &'a mut Value, path: &str) -> impl Iterator<Item = &'a mut Value> {
    record.pointer_mut(path).into_iter()
}

impl Format2 {
    pub fn of(header: &Value) -> Format2 {
        let setup = &header["setup"];
        Format2 { kaah_base: (setup["kind"] == "kaah").then(|| without_kaah_terms(setup["players"][0].clone())) }
    }

    pub fn upgrade(&self, document: Document, record: &mut Value) {
        self.upgrade_phases(record);
        match (document, &self.kaah_base) {
            (Document::Header, base) => {
                for setup in at(record, "/setup") {
                    upgrade_setup(setup, base.as_ref());
                }
            }
            (Document::Plan, Some(base)) => become_study(record, base),
            (Document::Plan, None) => {
                for path in ["/program/learn/proposer/learn", "/program/discover/proposer/discover/learner"] {
                    for item in at(record, path) {
                        name_stage(item);
                    }
                }
                // A twin is in the phase that played it.
                let exhibits =
                    at(record, "/program/discover/proposer/discover/exhibits").filter_map(Value::as_array_mut);
                for exhibit in exhibits.flatten() {
                    drop(take(exhibit, "twin_weights"));
                }
            }
            (Document::State | Document::Phase, _) => {}
        }
    }

    /// Wherever a phase or a job stands.
    fn upgrade_phases(&self, record: &mut Value) {
        for item in at(record, "/matchup/ending") {
            name_rule(item);
        }
        if self.kaah_base.is_some() {
            for item in at(record, "/question") {
                ask_as_study(item);
            }
        }
        match record {
            Value::Array(items) => {
                for item in items {
                    self.upgrade_phases(item);
                }
            }
            Value::Object(entries) => {
                for value in entries.values_mut() {
                    self.upgrade_phases(value);
                }
            }
            _ => {}
        }
    }
}

/// Runs that began in format 1 knew only the classic rule, and do not name it.
fn name_rule(ending: &mut Value) {
    if ending.get("adjudicate").is_none() {
        put(ending, "adjudicate", json!("classic"));
    }
}

fn upgrade_setup(setup: &mut Value, kaah_base: Option<&Value>) {
    for item in at(setup, "/settings/ending") {
        name_rule(item);
    }
    for faults in at(setup, "/settings/faults").filter(|faults| faults.get("share").is_none()) {
        put(faults, "share", json!(0.05));
    }
    let Some(base) = kaah_base else { return };
    put(setup, "kind", json!("study"));
    put(setup, "studied", KAAH_TERMS.map(|name| json!({"name": name})).into());
    for start in at(setup, "/players/0") {
        *start = base.clone();
    }
    for study in at(setup, "/settings/study") {
        put(study, "names", json!(KAAH_TERMS));
        put(study, "together", json!(true));
    }
}

/// A learner's flags become its stage.
fn name_stage(learner: &mut Value) {
    let [is_new, is_closing, since, visit] =
        ["is_new", "is_closing", "resumed_at", "visit"].map(|key| take(learner, key));
    let began = json!({"share": visit[0], "pairs": visit[1], "is_last": is_closing});
    let stage = match (visit.is_null(), is_new == true) {
        (false, true) => json!({"screening": began}),
        (false, false) => json!({"offered": began}),
        _ if is_closing == true => json!("finished"),
        (true, true) => json!({"training": since}),
        (true, false) => json!({"starting": since}),
    };
    put(learner, "stage", stage);
}

fn without_kaah_terms(mut player: Value) -> Value {
    let mut has_changed = false;
    for term in KAAH_TERMS {
        for weight in at(&mut player, &format!("/engine/built-in/evaluation/terms/{term}")) {
            has_changed |= std::mem::replace(weight, json!(0.0)).as_f64() != Some(0.0);
        }
    }
    if has_changed {
        let name = format!("{} without the studied criteria", player["name"].as_str().unwrap_or_default());
        put(&mut player, "name", name.into());
    }
    player
}

/// The matches of KAAH's own weights keep their labels, and answer no question of a study.
fn ask_as_study(question: &mut Value) {
    if let Some(term) = question.get("added") {
        *question = json!({"screen": term});
    } else if let Some(term) = question.get("removed") {
        *question = json!({"control": term});
    } else if question == "equal-time" {
        *question = json!("time-champion");
    } else if question == "equal-depth" {
        *question = Value::Null;
    }
}

/// A run that has reached the tuning of all weights ends as it would have. An earlier one spends the rest on a study.
fn become_study(plan: &mut Value, base: &Value) {
    let old = plan["program"]["kaah"].clone();
    let (stages_begun, agenda) = match plan["open"]["question"].as_str() {
        Some("tune-all") => (ALL_STAGES, json!([["tune-base", 16.0], ["fair", 3.0]])),
        Some("tune-base") => (ALL_STAGES, json!([["fair", 3.0]])),
        Some("fair") => (ALL_STAGES, json!([])),
        _ if plan["open"].is_null() => (ALL_STAGES, json!([])),
        _ => (0, json!([])),
    };
    let candidate = |name: &str| {
        let no_pairs = [0; 5];
        json!({"name": name, "player": base, "progress": "screening", "iterations": 0, "alone": no_pairs, "confirmation": no_pairs})
    };
    let study = json!({
        "champion": base,
        "base": base,
        "generation": 0,
        "contender": old["tuned"][0],
        "retuned_base": old["tuned"][1],
        "candidates": KAAH_TERMS.map(candidate),
        "stages_begun": stages_begun,
        "stage_end": 1.0,
        "agenda": agenda,
        "tuning": old["tuning"],
        "iterations_together": old["iterations"],
    });
    put(plan, "program", json!({"study": study}));
}
