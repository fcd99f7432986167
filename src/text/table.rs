//! Delimited text and numbers as spreadsheets save them.

/// The rows that are not blank or comments, with their line numbers and trimmed cells.
pub fn rows(text: &str) -> impl Iterator<Item = (u64, Vec<String>)> {
    // Decimal commas can be as many as the semicolons between them, so those go first.
    let sample: Vec<&str> = text.lines().filter(|line| line.contains([',', ';', '\t', '|'])).take(200).collect();
    let splits_most = |delimiter: &u8| {
        sample.iter().filter(|line| line.trim().contains(char::from(*delimiter))).count() * 2 > sample.len()
    };
    let delimiter = [b';', b'\t', b'|'].into_iter().find(splits_most).unwrap_or(b',');
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(|record| {
        let mut cells: Vec<String> =
            record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned()).collect();
        while cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        let start = record.position()?;
        // The reader places a record at the blank lines that come before it.
        let blank = text.as_bytes()[start.byte() as usize..].iter().take_while(|&&byte| byte == b'\n').count();
        let is_remark = cells.first().is_none_or(|first| first.starts_with('#') || first.starts_with("sep="));
        (!is_remark).then_some((start.line() + blank as u64, cells))
    })
}

/// A finite number, with a decimal point or a decimal comma.
pub fn parse_number(text: &str) -> Result<f64, String> {
    let plain = text.trim().replace('−', "-");
    if let Some((whole, fraction)) = plain.trim_start_matches(['-', '+']).split_once(',')
        && fraction.len() == 3
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
    {
        return Err(format!("\"{text}\" is ambiguous; write {whole}{fraction} or {whole}.{fraction}"));
    }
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
    let count = groups.concat().parse().ok().filter(|&count| count < 1 << 48);
    let count = count.filter(|_| groups[1..].iter().all(|group| group.len() == 3));
    count.ok_or_else(|| format!("expected a whole number, found \"{}\"", super::excerpt(text)))
}
