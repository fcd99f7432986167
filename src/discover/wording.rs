//! A motif's name and sentence.

use super::motif::{ALL_RINGS, Condition, Content, Factor, Measure, Motif, Offset, distance};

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
            Content::Own => ["own marble", "own marbles"],
            Content::Enemy => ["enemy", "enemies"],
            Content::Empty => ["empty cell", "empty cells"],
            Content::NotOwn => ["empty or enemy cell", "empty or enemy cells"],
            Content::NotEnemy => ["empty or own cell", "empty or own cells"],
            Content::Outside => ["place off the board", "places off the board"],
        }
    }

    fn counted(self, count: usize) -> String {
        format!("{} {}", NUMBERS[count], self.nouns()[usize::from(count != 1)])
    }

    fn word(self) -> &'static str {
        match self {
            Content::Own => "Ally",
            Content::Enemy => "Foe",
            Content::Empty => "Gap",
            Content::NotOwn => "Open",
            Content::NotEnemy => "Safe",
            Content::Outside => "Rim",
        }
    }
}

impl Condition {
    /// What the anchor has.
    fn phrase(self) -> String {
        let (bound, count) = match (self.least, self.most) {
            (0, 0) => ("", 0),
            (least, most) if least == most => ("exactly ", least),
            (0, most) => ("at most ", most),
            (least, _) => ("at least ", least),
        };
        let count = usize::from(count);
        let neighbours = |content: Content| format!("{bound}{} beside it", content.counted(count));
        let pushes =
            |what: &str| format!("{bound}{} {} {what}", NUMBERS[count], ["push", "pushes"][usize::from(count != 1)]);
        match self.measure {
            Measure::Allies => neighbours(Content::Own),
            Measure::Enemies => neighbours(Content::Enemy),
            Measure::Gaps => neighbours(Content::Empty),
            Measure::Pushers => pushes("to lead"),
            Measure::Pushable => pushes("against it"),
            Measure::Ejectable => pushes("that would eject it"),
            Measure::Trapped if count == 0 => "a way inward or a place on rings 0 to 2".into(),
            Measure::Trapped => "no in-line move inward from ring 3 or 4".into(),
        }
    }

    fn word(self) -> &'static str {
        let [few, many] = match self.measure {
            Measure::Allies if self.least == self.most && self.least > 0 => ["Linked"; 2],
            Measure::Allies => ["Lonely", "Backed"],
            Measure::Enemies => ["Clear", "Pressed"],
            Measure::Gaps => ["Tight", "Roomy"],
            Measure::Pushers => ["Idle", "Pusher"],
            Measure::Pushable => ["Firm", "Pushed"],
            Measure::Ejectable => ["Secure", "Doomed"],
            Measure::Trapped => ["Free", "Trapped"],
        };
        if self.least == 0 { few } else { many }
    }
}

fn place(offset: Offset) -> String {
    let is_in_line = offset.0 == 0 || offset.1 == 0 || offset.0 == offset.1;
    match distance(offset) {
        1 => "beside it".into(),
        steps => {
            format!("{} steps away {}", NUMBERS[steps as usize], if is_in_line { "in line" } else { "out of line" })
        }
    }
}

impl Motif {
    /// It holds of every match. How a shape's cells lie to one another is left to its picture.
    pub fn sentence(&self) -> String {
        let anchor = if self.anchor == Content::Own { "marble" } else { "empty cell" };
        let rings = match self.rings {
            ALL_RINGS => String::new(),
            (4, 4) => " on the edge".into(),
            (0, 0) => " on the centre".into(),
            (0, 3) => " off the edge".into(),
            (inner, outer) if inner == outer => format!(" on ring {inner}"),
            (inner, outer) => format!(" on rings {inner} to {outer}"),
        };
        let conditions: Vec<String> = self.conditions.iter().map(|condition| condition.phrase()).collect();
        let conditions = if conditions.is_empty() { String::new() } else { format!(" with {}", listed(&conditions)) };
        let factor = match self.factor {
            Factor::One => "",
            Factor::Lost => ", times the marbles lost",
            Factor::Made => ", times the ejections made",
        };
        if self.spots.is_empty() {
            return format!("Each {anchor}{rings}{conditions}{factor}");
        }
        let article = if self.anchor == Content::Own { "a" } else { "an" };
        let order = if self.is_line() && self.spots.len() > 1 { "in one line as drawn" } else { "as drawn" };
        format!("Each way that {article} {anchor}{rings}{conditions} has {}, {order}{factor}", self.surroundings())
    }

    fn surroundings(&self) -> String {
        let mut spots = self.spots.clone();
        spots.sort_by_key(|&(offset, content)| (distance(offset), place(offset), content));
        let alike = spots.chunk_by(|one, other| one.1 == other.1 && place(one.0) == place(other.0));
        let parts: Vec<String> =
            alike.map(|group| format!("{} {}", group[0].1.counted(group.len()), place(group[0].0))).collect();
        listed(&parts)
    }

    /// Where it lies, and the first things that it asks for. Other motifs may have the same.
    pub fn short_name(&self) -> String {
        let region = match self.rings {
            (_, 0 | 1) => "core",
            (_, 2) => "inner",
            (0 | 1, 3) => "inside",
            (_, 3) => "middle",
            (4, _) => "edge",
            (2 | 3, _) => "outer",
            _ => "any",
        };
        let mut words: Vec<&str> = Vec::new();
        words.extend((self.anchor == Content::Empty).then_some("Hole"));
        words.extend(self.conditions.iter().map(|condition| condition.word()));
        for (_, content) in &self.spots {
            if !words.contains(&content.word()) {
                words.push(content.word());
            }
        }
        words.truncate(2);
        let factor = match self.factor {
            Factor::One if words.is_empty() => "Marbles",
            Factor::One => "",
            Factor::Lost => "Losing",
            Factor::Made => "Winning",
        };
        format!("{region}{}{factor}", words.concat())
    }
}
