//! A readable motif's sentence, which says all that its source does.

use super::motif::{Condition, Content, Factor, Measure, Motif, Offset, column, distance};
use crate::criteria::tree::Heading;

const NUMBERS: [&str; 7] = ["no", "one", "two", "three", "four", "five", "six"];

/// "a, b and c".
fn listed(parts: &[String]) -> String {
    match parts {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => parts.concat(),
    }
}

impl Content {
    /// For one cell, and for several.
    fn nouns(self) -> [&'static str; 2] {
        match self {
            Content::Own => ["an ally", "allies"],
            Content::Enemy => ["an enemy", "enemies"],
            Content::Empty => ["a gap", "gaps"],
            Content::NotOwn => ["no ally", "cells free of allies"],
            Content::NotEnemy => ["no enemy", "cells free of enemies"],
            Content::Outside => ["the drop", "the drop"],
        }
    }
}

impl Condition {
    /// For a condition on neighbours, which are called so.
    fn touching(self, [one, many]: [&str; 2]) -> String {
        let (bound, count) = match (self.least, self.most) {
            (0, 0) | (6, 6) => ("", self.most),
            (least, most) if least == most => ("exactly ", most),
            (0, most) => ("at most ", most),
            (least, _) => ("at least ", least),
        };
        format!("touches {bound}{} {}", NUMBERS[usize::from(count)], if count <= 1 { one } else { many })
    }

    /// What the anchor does, or has.
    fn phrase(self) -> String {
        let by_least = |phrases: [&str; 3]| phrases[usize::from(self.least.min(2))].to_owned();
        let leading = |kind: &str| by_least(["leads no push", "leads a push", "leads two or more pushes"]) + kind;
        match self.measure {
            Measure::Allies => self.touching(["ally", "allies"]),
            Measure::Enemies => self.touching(["enemy", "enemies"]),
            Measure::Gaps => self.touching(["gap", "gaps"]),
            Measure::Pushers => leading(""),
            Measure::TwoOnOne => leading(" of two against one"),
            Measure::ThreeOnTwo => leading(" of three against two"),
            Measure::Pushable => by_least(["cannot be pushed", "can be pushed", "can be pushed two or more ways"]),
            Measure::Ejectable => by_least(["cannot be ejected", "can be ejected", "can be ejected two or more ways"]),
            Measure::Trapped => by_least(["is not trapped", "is trapped", "is trapped"]),
        }
    }
}

impl Motif {
    /// What is asked of the cell so many steps ahead on the line, or behind if they are negative.
    pub(super) fn on_line(&self, steps: i32) -> Option<Content> {
        self.spots.iter().find(|(offset, _)| *offset == (0, steps)).map(|&(_, content)| content)
    }

    pub(super) fn off_line(&self) -> Option<(Offset, Content)> {
        self.spots.iter().copied().find(|((rows, _), _)| *rows != 0)
    }

    /// The allies right behind the anchor that make a pair or a row of three with it.
    pub(super) fn followers(&self) -> i32 {
        let follows = |steps: &i32| self.anchor == Content::Own && self.on_line(-steps) == Some(Content::Own);
        (1..=2).take_while(follows).count() as i32
    }

    pub fn sentence(&self) -> String {
        let mut sentence = self.subject();
        if let Some(around) = self.lone_cell().or_else(|| self.cells_in_order()) {
            let is_long = !self.conditions.is_empty() || (self.followers() > 0 && self.region().is_some());
            sentence += &format!("{} with {around}", if is_long { "," } else { "" });
        } else {
            sentence += self.looking();
        }
        sentence += match self.factor {
            Factor::One => "",
            Factor::Lost => ", once for each marble that you have lost",
            Factor::Made => ", once for each marble that you have ejected",
            Factor::Ahead => ", while you lead",
            Factor::Behind => ", while you trail",
            Factor::Early => ", before the first ejection",
            Factor::Late => ", once four marbles in all are off the board",
        };
        sentence
    }

    /// With one other cell there is no ahead or behind.
    fn lone_cell(&self) -> Option<String> {
        let &[(offset, content)] = &self.spots[..] else { return None };
        let place = match (offset.0, distance(offset)) {
            _ if self.followers() > 0 || matches!(content, Content::NotOwn | Content::NotEnemy) => return None,
            (_, 1) => "beside it",
            (0, _) => "two steps away in line",
            _ => "on its flank",
        };
        let heading = match self.heading {
            None => "",
            Some(heading) if (heading == Heading::Inward) == (column(offset) > 0) => ", nearer to the centre",
            Some(_) => ", farther from the centre",
        };
        Some(format!("{} {place}{heading}", content.nouns()[0]))
    }

    fn cells_in_order(&self) -> Option<String> {
        let followers = self.followers();
        let mut around = self.along(1, 1, "ahead");
        around.extend(self.off_line().map(|(offset, content)| format!("{} {}", content.nouns()[0], aside(offset))));
        around.extend(self.along(-1, 1 + followers, if followers > 0 { "behind the row" } else { "behind" }));
        (!around.is_empty()).then(|| listed(&around) + self.looking())
    }

    fn looking(&self) -> &'static str {
        match self.heading {
            None => "",
            Some(Heading::Inward) => ", looking inward",
            Some(Heading::Outward) => ", looking outward",
        }
    }

    fn subject(&self) -> String {
        let place = self.region().map(|region| region.place);
        let mut traits: Vec<String> = self.conditions.iter().map(|condition| condition.phrase()).collect();
        let introduced = |words: &str, traits: &[String]| match traits {
            [] => String::new(),
            _ => format!(" {words} {}", listed(traits)),
        };
        if self.followers() > 0 {
            traits.splice(..0, place.map(|place| format!("is {place}")));
            let row = if self.followers() == 1 { "A pair of your marbles" } else { "A row of three of your marbles" };
            return format!("{row}{}", introduced("whose front one", &traits));
        }
        let cell = if self.anchor == Content::Own { "A marble of yours" } else { "A gap" };
        let place = place.map(|place| format!(" {place}")).unwrap_or_default();
        format!("{cell}{place}{}", introduced("that", &traits))
    }

    /// What lies on the line in the direction `sign`, from the cell that is `first` steps away.
    fn along(&self, sign: i32, first: i32, side: &str) -> Vec<String> {
        let cells: Vec<Option<Content>> = (first..=3).map(|steps| self.on_line(sign * steps)).collect();
        let mut runs = cells.chunk_by(|one, other| one == other).peekable();
        let skipped = runs.next_if(|run| run[0].is_none()).map_or(0, <[_]>::len);
        let counted = |run: &[Option<Content>]| {
            let [one, many] = run[0]?.nouns();
            Some(if run.len() == 1 { one.into() } else { format!("{} {many}", NUMBERS[run.len()]) })
        };
        let runs: Vec<String> = runs.filter_map(counted).collect();
        match (&runs[..], skipped) {
            ([], _) => Vec::new(),
            (_, 0) => vec![format!("{} straight {side}", runs.join(" and then "))],
            _ => vec![format!("{} {} steps {side}", runs.join(" and then "), NUMBERS[skipped + 1])],
        }
    }
}

fn aside(offset: Offset) -> &'static str {
    match column(offset) {
        1 => "diagonally ahead",
        -1 => "diagonally behind",
        3 => "ahead on the flank",
        _ => "behind on the flank",
    }
}
