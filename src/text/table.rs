//! Delimited text as spreadsheets save them.

/// The rows that are not blank or comments, with their line numbers and trimmed cells.
pub fn rows(text: &str) -> impl Iterator<Item = (u64, Vec<String>)> {
    // Decimal commas can be as many as the semicolons between them, so those go first.
    // A spreadsheet pads titles and empty rows with tabs, and those say nothing of the rest.
    let lines = text.lines().map(str::trim);
    let sample: Vec<&str> = lines.filter(|line| line.contains([',', ';', '\t', '|'])).take(200).collect();
    let splits_most =
        |delimiter: &u8| sample.iter().filter(|line| line.contains(char::from(*delimiter))).count() * 2 > sample.len();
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

/// Says which lines of a list were not taken as data, so that none is lost without a word.
pub fn note_passed_over(name: impl std::fmt::Display, lines: &[u64]) {
    match lines {
        [] => {}
        [line] => super::note!("note: {name}: line {line} is taken as a title, and passed over"),
        [first, .., last] => {
            let count = lines.len();
            super::note!("note: {name}: {count} lines from {first} to {last} are taken as titles, and passed over");
        }
    }
}

/// Rows as CSV.
pub fn csv_text(rows: impl IntoIterator<Item = Vec<String>>) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}
