//! The language of Abalone criteria, which `docs/language.md` teaches. Text is parsed (`syntax`)
//! and checked (`check`) into a `tree`, which Abalone's `eval` compiles.
//!
//! The `Weights` of any game can hold a `Criterion`, so only tests here may use the rest of Abalone.

mod check;
mod fault;
pub mod library;
#[cfg(any(test, feature = "testing"))]
pub mod oracle;
mod shape;
mod syntax;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod tree;
mod value;
mod words;

pub use fault::Fault;

use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

/// The version of the language. Whatever an earlier one accepts must keep its meaning.
const VERSION: u32 = 1;

/// In one file, and in one player. With `MAX_SOURCE`, this keeps a job within a cluster's message.
pub const MAX_CRITERIA: usize = 100;
const MAX_SOURCE: usize = 4000;
pub const MAX_NAME: usize = 40;

/// How the two sides' counts make the term that the weight multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Sides {
    #[serde(rename = "own - enemy")]
    Difference,
    #[serde(rename = "enemy - own")]
    NegatedDifference,
    #[serde(rename = "own")]
    Own,
    #[serde(rename = "-own")]
    NegatedOwn,
}

impl Sides {
    /// What the own and the enemy's count are multiplied by.
    pub fn signs(self) -> [i64; 2] {
        match self {
            Sides::Difference => [1, -1],
            Sides::NegatedDifference => [-1, 1],
            Sides::Own => [1, 0],
            Sides::NegatedOwn => [-1, 0],
        }
    }

    pub fn term(self, [own, enemy]: [f64; 2]) -> f64 {
        let [own_sign, enemy_sign] = self.signs();
        // Adding zero turns −0 into 0.
        own * own_sign as f64 + enemy * enemy_sign as f64 + 0.0
    }
}

#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub sentence: String,
    /// Its text, from `criterion` to the closing brace. It depends on nothing outside it.
    pub source: String,
    pub sides: Sides,
    /// The author's first guess at the weight.
    pub guess: Option<f64>,
    /// One side's count is this, over `divisor`.
    pub count: tree::Number,
    pub divisor: i64,
    /// No value of `count` is larger than this, whatever its sign.
    pub magnitude: i64,
}

/// A checked criterion, cheap to copy. It is stored and sent as its text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Criterion(Arc<Definition>);

impl std::ops::Deref for Criterion {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.0
    }
}

impl PartialEq for Criterion {
    fn eq(&self, other: &Criterion) -> bool {
        self.source == other.source
    }
}

impl Criterion {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl TryFrom<String> for Criterion {
    type Error = String;

    /// A run's records and a worker's jobs repeat a few texts many times, so the latest are remembered.
    fn try_from(text: String) -> Result<Criterion, String> {
        thread_local!(static KNOWN: RefCell<HashMap<String, Criterion>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| {
            if let Some(criterion) = known.get(&text) {
                return Ok(criterion.clone());
            }
            if known.len() >= 2 * MAX_CRITERIA {
                known.clear();
            }
            let criterion = parse_one(&text)?;
            known.insert(text, criterion.clone());
            Ok(criterion)
        })
    }
}

fn parse_one(text: &str) -> Result<Criterion, String> {
    let parsed = parse(text, |_| None).map_err(|fault| fault.describe(text))?;
    <[Criterion; 1]>::try_from(parsed).map(|[only]| only).map_err(|_| "expected one criterion".into())
}

impl From<Criterion> for String {
    fn from(criterion: Criterion) -> String {
        file_text([&criterion])
    }
}

/// The criterion whose text, from `criterion` to the closing brace, this is.
pub fn from_source(source: &str) -> Result<Criterion, String> {
    parse_one(&format!("version {VERSION}\n{source}"))
}

/// A file that `parse` turns back into these criteria.
pub fn file_text<'a>(criteria: impl IntoIterator<Item = &'a Criterion>) -> String {
    criteria.into_iter().fold(format!("version {VERSION}\n"), |text, criterion| text + "\n" + &criterion.source + "\n")
}

/// The criteria of a file. `taken_by` says what else, if anything, already has a name.
pub fn parse(text: &str, taken_by: impl Fn(&str) -> Option<String>) -> Result<Vec<Criterion>, Fault> {
    let mut criteria: Vec<Criterion> = Vec::new();
    for declaration in syntax::parse(text)? {
        let name = declaration.name;
        let source = &text[declaration.span.clone()];
        let is_repeated = criteria.iter().any(|earlier| earlier.is_named(name.text));
        if let Some(owner) = is_repeated.then(|| "an earlier criterion".into()).or_else(|| taken_by(name.text)) {
            return Err(Fault::new(name.at, format!("{} is the name of {owner}; choose another", name.text)));
        }
        for (size, limit, what) in [
            (name.text.chars().count(), MAX_NAME, "letters in a name"),
            (source.len(), MAX_SOURCE, "bytes in a criterion"),
            (criteria.len() + 1, MAX_CRITERIA, "criteria in a file"),
        ] {
            if size > limit {
                return Err(Fault::new(name.at, format!("this passes the limit of {limit} {what}")));
            }
        }
        criteria.push(Criterion(Arc::new(check::definition(&declaration, source)?)));
    }
    Ok(criteria)
}
