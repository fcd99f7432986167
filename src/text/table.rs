//! Delimited text as spreadsheets save them.

fn is_remark(line: &str) -> bool {
    let start = line.trim_start_matches([' ', '"']);
    start.is_empty() || start.starts_with('#') || start.starts_with("sep=")
}

/// The rows that are not blank or comments, with their line numbers and trimmed cells.
pub fn rows(text: &str) -> impl Iterator<Item = (u64, Vec<String>)> {
    // A space keeps the place of a remark, as the reader would not count an empty line.
    let lines = || text.lines().map(|line| if is_remark(line) { " " } else { line });
    // A spreadsheet pads titles and empty rows with tabs, and those say nothing of the rest.
    let delimited = lines().map(str::trim).filter(|line| line.contains([',', ';', '\t', '|']));
    let sample: Vec<&str> = delimited.take(200).collect();
    let splits_most =
        |delimiter: &u8| sample.iter().filter(|line| line.contains(char::from(*delimiter))).count() * 2 > sample.len();
    // Decimal commas can be as many as the semicolons between them, so those go first.
    let delimiter = [b';', b'\t', b'|'].into_iter().find(splits_most).unwrap_or(b',');
    let data: String = lines().flat_map(|line| [line, "\n"]).collect();
    // A quote that is never closed would swallow the rows after it.
    let are_quotes_paired = data.matches('"').count().is_multiple_of(2);
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(delimiter).quoting(are_quotes_paired);
    format.from_reader(std::io::Cursor::new(data)).into_records().flatten().filter_map(|record| {
        let mut cells: Vec<String> =
            record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned()).collect();
        while cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        (!cells.is_empty()).then_some((record.position()?.line(), cells))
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
    for row in rows {
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
