//! Numbers as people write them. One that can be read in two ways is refused, with both readings.

/// The whole part and the three digits of a number like 1,200 or 1.200.
fn thousands_apart(number: &str, mark: char) -> Option<(&str, &str)> {
    let (whole, rest) = number.trim().split_once(mark)?;
    let digits = whole.trim_start_matches(['-', '+', '−']);
    let is_like = (1..=3).contains(&digits.len())
        && !digits.starts_with('0')
        && rest.len() == 3
        && digits.chars().chain(rest.chars()).all(|symbol| symbol.is_ascii_digit());
    is_like.then_some((whole, rest))
}

/// Whether a number is like 28.000, which is 28 as a weight but 28,000 as a count.
pub fn may_be_thousands(number: &str) -> bool {
    thousands_apart(number, '.').is_some()
}

fn refuse_mark(number: &str, mark: char, why: &str) -> Result<(), String> {
    let Some((whole, rest)) = thousands_apart(number, mark) else { return Ok(()) };
    let small = format!("{whole}.{rest}");
    let small = small.trim_end_matches('0').trim_end_matches('.');
    // A fourth decimal keeps the advice from being ambiguous itself.
    let small = if may_be_thousands(small) { format!("{small}0") } else { small.into() };
    Err(format!("\"{}\" is ambiguous{why}: it may be {whole}{rest} or {small}; write one of those", number.trim()))
}

/// Refuses a number like 1,200.
pub fn refuse_ambiguous(number: &str) -> Result<(), String> {
    refuse_mark(number, ',', "")
}

/// How the numbers of one file or argument mark their decimals.
#[derive(Clone, Copy)]
pub struct Decimals {
    has_commas: bool,
}

impl Decimals {
    pub fn of(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Decimals {
        let has_commas =
            cells.into_iter().any(|cell| cell.as_ref().contains(',') && parse_number(cell.as_ref()).is_ok());
        Decimals { has_commas }
    }

    /// Among decimal commas, a point may set thousands apart.
    pub fn check(self, text: &str) -> Result<(), String> {
        refuse_ambiguous(text)?;
        if self.has_commas { refuse_mark(text, '.', ", as other numbers here have decimal commas") } else { Ok(()) }
    }

    pub fn parse(self, text: &str) -> Result<f64, String> {
        self.check(text).and_then(|()| parse_number(text))
    }
}

/// A finite number, with a decimal point or a decimal comma.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let plain = text.trim().replace('−', "-");
    refuse_ambiguous(text)?;
    let number = plain.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("expected a finite number, found \"{}\"", super::excerpt(text)))
}

/// A whole number, perhaps with its thousands set apart, with zero decimals or with an exponent.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let spelt_out =
        text.contains(['e', 'E']).then(|| parse_number(text).ok()).flatten().map(|number| number.to_string());
    let plain = spelt_out.as_deref().filter(|number| !number.contains('.')).unwrap_or(text);
    let mut groups: Vec<&str> = plain.trim().split([',', '.', ' ', '\'', '\u{202f}']).collect();
    if groups.len() > 1 && groups.last().is_some_and(|last| ["0", "00"].contains(last)) {
        groups.pop();
    }
    let is_in_threes = groups[1..].iter().all(|group| group.len() == 3);
    match groups.concat().parse() {
        Ok(count) if is_in_threes && count < 1 << 48 => Ok(count),
        _ => Err(format!("expected a whole number, found \"{}\"", super::excerpt(text))),
    }
}
