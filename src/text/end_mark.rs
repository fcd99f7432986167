//! Comments by which a text file that the lab wrote shows that it was cut off. They leave it free to be edited.

const OPENING: &str = "Written by pentalab. The file is whole only with its last line, END OF FILE.";
const END: &str = "END OF FILE";
const COMMENT_SIGNS: [&str; 2] = ["#", "//"];

/// `comment` is the sign that begins a comment in that kind of file.
pub fn with_end_mark(text: &str, comment: &str) -> String {
    format!("{comment} {OPENING}\n{}\n{comment} {END}\n", text.trim_end())
}

/// Whether the text promises an end mark, as far as it goes, and has none.
pub(super) fn is_cut_off(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default().trim();
    let is_alone = text.trim() == first && !first.is_empty();
    COMMENT_SIGNS.into_iter().any(|sign| {
        let opening = format!("{sign} {OPENING}");
        let is_promised = first == opening || (is_alone && opening.starts_with(first));
        is_promised && !text.lines().any(|line| line.trim().strip_prefix(sign).is_some_and(|rest| rest.trim() == END))
    })
}
