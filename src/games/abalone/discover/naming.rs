//! A readable motif's name, in the words of its sentence.

use super::motif::{Condition, Content, Factor, Measure, Motif, column};
use crate::criteria::MAX_NAME;

/// A first name leaves out the less telling words until it has at most so many letters.
const HANDY_LENGTH: usize = 28;

impl Condition {
    fn adjective(self) -> &'static str {
        let [few, many] = match self.measure {
            Measure::Allies if self.most <= 1 && self.least == 0 => ["lonely"; 2],
            Measure::Allies if self.least == 6 => ["buried"; 2],
            Measure::Allies => ["loose", "supported"],
            Measure::Enemies if self.most == 0 => ["unopposed"; 2],
            Measure::Enemies => ["quiet", "pressed"],
            Measure::Gaps => ["hemmed", "open"],
            Measure::Pushers if self.least > 1 => ["forking"; 2],
            Measure::Pushable if self.least > 1 => ["doubly pushable"; 2],
            Measure::Pushers => ["idle", "pushing"],
            Measure::TwoOnOne => ["calm", "nudging"],
            Measure::ThreeOnTwo => ["passive", "ramming"],
            Measure::Pushable => ["safe", "pushable"],
            Measure::Ejectable => ["secure", "doomed"],
            Measure::Trapped => ["free", "trapped"],
        };
        if self.least == 0 { few } else { many }
    }
}

fn camel_case(words: &[&str]) -> String {
    let mut name = String::new();
    for word in words.iter().flat_map(|word| word.split([' ', '-'])) {
        if name.is_empty() {
            name += word;
        } else if let Some((first, rest)) = word.split_at_checked(1) {
            name += &(first.to_uppercase() + rest);
        }
    }
    name
}

impl Motif {
    /// The handiest first, and then ever fuller ones for when that is taken.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let [first, second] = [0, 1].map(|index| self.conditions.get(index).map_or("", |each| each.adjective()));
        let region = self.region().map_or("", |region| region.adjective);
        let [ahead, aside, behind] = [self.ahead(), self.aside(), self.behind()];
        let heading = self.heading.map_or("", |heading| heading.word());
        // In the order of speech, each with how soon it is left out.
        let words = [
            (first, 0),
            (second, 3),
            (region, 2),
            (self.noun(), 0),
            (ahead, 0),
            (aside, 1),
            (behind, 4),
            (heading, 3),
            (self.stage(), 0),
        ];
        let without = |rank: u8| camel_case(&words.map(|(word, own)| if own > rank { "" } else { word }));
        let mut names: Vec<String> = (0..=4).map(without).collect();
        names.dedup();
        let handiest = names.iter().rposition(|name| name.len() <= HANDY_LENGTH).unwrap_or(0);
        // Two letters are kept for a number.
        let stem: String = names[handiest].chars().take(MAX_NAME - 2).collect();
        // A narrower motif may have taken the name by leaving a word out.
        if self.region().is_none() {
            names.push(format!("{stem}Anywhere"));
        }
        if self.heading.is_none() && !self.spots.is_empty() {
            names.push(format!("{stem}AnyWay"));
        }
        let fuller = names.into_iter().skip(handiest).filter(|name| name.len() <= MAX_NAME);
        fuller.chain((2..100).map(move |number| format!("{stem}{number}")))
    }

    fn is_sandwich(&self) -> bool {
        [1, -1 - self.followers()].iter().all(|&steps| self.on_line(steps) == Some(Content::Enemy))
    }

    fn noun(&self) -> &'static str {
        match (self.anchor, self.followers(), self.is_sandwich()) {
            (Content::Own, 0, true) => "sandwich",
            (Content::Own, 0, false) => "marble",
            (Content::Own, 1, true) => "sandwiched pair",
            (Content::Own, 1, false) => "pair",
            (Content::Own, ..) => "trio",
            _ => "gap",
        }
    }

    fn ahead(&self) -> &'static str {
        use Content::*;
        match (self.on_line(1), self.on_line(2)) {
            _ if self.is_sandwich() => "",
            (Some(Enemy), Some(Enemy)) => "facing pair",
            (Some(Enemy), _) => "facing enemy",
            (Some(Own), Some(Enemy)) => "backing front",
            (_, Some(Enemy)) => "eyeing enemy",
            (Some(Outside), _) | (_, Some(Outside)) => "near drop",
            (Some(Own), _) => "behind ally",
            (_, Some(Own)) => "near ally",
            (Some(NotEnemy), _) | (None, Some(NotEnemy)) => "unblocked",
            (Some(NotOwn), _) | (None, Some(NotOwn)) => "uncovered",
            (Some(Empty), _) | (None, Some(Empty)) => "with room",
            (None, None) => "",
        }
    }

    fn aside(&self) -> &'static str {
        let Some((offset, content)) = self.off_line() else { return "" };
        let touches = column(offset).abs() == 1;
        match content {
            Content::Enemy if touches => "flanked",
            Content::Enemy => "on flank",
            Content::Own if touches => "braced",
            Content::Own => "escorted",
            Content::NotEnemy => "unflanked",
            _ => "open sided",
        }
    }

    fn behind(&self) -> &'static str {
        match (1 + self.followers()..=3).find_map(|steps| self.on_line(-steps)) {
            _ if self.is_sandwich() => "",
            None => "",
            Some(Content::Own) => "backed",
            Some(Content::Enemy) => "chased",
            Some(Content::Outside) => "back to drop",
            Some(Content::NotEnemy) => "unchased",
            Some(Content::Empty | Content::NotOwn) => "unbacked",
        }
    }

    fn stage(&self) -> &'static str {
        match self.factor {
            Factor::One => "",
            Factor::Lost => "per loss",
            Factor::Made => "per ejection",
            Factor::Ahead => "when leading",
            Factor::Behind => "when trailing",
            Factor::Early => "early",
            Factor::Late => "late",
        }
    }
}
