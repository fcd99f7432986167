//! Rewrites the documents of format 1 as those of format 2.

use super::{Document, put, take};
use serde_json::{Value, json};

// Format 1 gave weights and criteria by their place in these lists.
#[rustfmt::skip]
const ABALONE_TERMS: &[&str] = &[
    "center", "cohesion", "edge", "mob", "iso", "dng", "chain", "fortress", "scGain", "scPerte",
    "cases", "compac", "sumito", "menace", "fourch", "piege",
];
#[rustfmt::skip]
const TABLUT_TERMS: &[&str] = &[
    "pawnsEaten", "pawnsLost", "kingCouldEscape", "kingEatablePosition", "eatablePosition", "nearObstacle",
    "blackBlockingEscapes", "kingPos", "blockKingCentralPosition", "surroundKingFortress", "currentBlackBlockingEscape",
    "currentBlackNearKing", "defendKing", "kingInCentralPosition",
];

/// What the header of an old run says about its other documents.
pub struct Format1 {
    terms: &'static [&'static str],
    kind: String,
    is_ladder: bool,
}

impl Format1 {
    pub fn of(header: &Value) -> Format1 {
        let setup = &header["setup"];
        let terms = match setup["settings"]["game"].as_str() {
            Some("abalone") => ABALONE_TERMS,
            Some("tablut") => TABLUT_TERMS,
            _ => &[],
        };
        let kind = setup["kind"].as_str().unwrap_or_default().into();
        Format1 { terms, kind, is_ladder: setup["settings"]["tune"]["method"] == "ladder" }
    }

    pub fn upgrade(&self, document: Document, record: &mut Value) {
        self.name_terms(record);
        match document {
            Document::Header => {
                if let Some(setup) = record.get_mut("setup") {
                    self.name_survey(setup);
                }
            }
            Document::Plan => {
                if let Some(program) = record.get_mut("program") {
                    self.rekey(program);
                }
            }
            Document::State | Document::Phase => {}
        }
    }

    /// Wherever a player or a study's question stands.
    fn name_terms(&self, record: &mut Value) {
        if let Some(player) = record.get_mut("built-in").filter(|player| player["weights"].is_array()) {
            let weights = take(player, "weights");
            let named: Value =
                self.terms.iter().enumerate().map(|(place, &name)| (name, weights[place].clone())).collect();
            put(player, "evaluation", json!({"terms": named}));
        }
        if let Some(Value::Object(question)) = record.get_mut("question") {
            for term in question.values_mut() {
                if let Some(name) = term.as_u64().and_then(|place| self.terms.get(place as usize)) {
                    *term = json!(name);
                }
            }
        }
        match record {
            Value::Array(items) => {
                for item in items {
                    self.name_terms(item);
                }
            }
            // Settings hold neither, and have keys that users chose.
            Value::Object(entries) => {
                for (_, value) in entries.iter_mut().filter(|(key, _)| *key != "settings") {
                    self.name_terms(value);
                }
            }
            _ => {}
        }
    }

    fn name_survey(&self, setup: &mut Value) {
        let covariance = take(setup, "covariance");
        let terms = if covariance == json!([]) { &[] } else { self.terms };
        put(setup, "survey", json!({"terms": terms, "covariance": covariance}));
    }

    /// A program now goes under its kind of run. A campaign held both methods, and now holds the one in use.
    fn rekey(&self, program: &mut Value) {
        let content = match self.kind.as_str() {
            "kaah" => take(program, "study"),
            "tune" => {
                let mut campaign = take(program, "campaign");
                let [ladder, tuning, begun, steps, reopened] =
                    ["ladder", "tuning", "rounds", "steps", "reopened"].map(|key| take(&mut campaign, key));
                let proposer = match self.is_ladder {
                    true => json!({"ladder": ladder}),
                    false => json!({"spsa": {"tuning": tuning, "begun": begun, "steps": steps, "reopened": reopened}}),
                };
                put(&mut campaign, "proposer", proposer);
                campaign
            }
            _ => json!({}),
        };
        *program = json!({&self.kind: content});
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_become_names_and_odd_documents_do_not_panic() {
        let old = Format1::of(&json!({"setup": {"kind": "tune", "settings": {"game": "abalone"}}}));
        let weights: Vec<u32> = (100..116).collect();
        let mut phase = json!({"question": {"added": 11}, "players": [{"built-in": {"weights": weights}}]});
        old.upgrade(Document::Phase, &mut phase);
        assert_eq!(phase["question"], json!({"added": "compac"}));
        let terms = &phase["players"][0]["built-in"]["evaluation"]["terms"];
        assert_eq!([&terms["center"], &terms["compac"], &terms["piege"]], [100, 111, 115]);

        for odd in [json!(1), json!([]), json!({"setup": 1, "program": [], "built-in": {"weights": []}})] {
            old.upgrade(Document::Header, &mut odd.clone());
            old.upgrade(Document::Plan, &mut odd.clone());
        }
    }
}
