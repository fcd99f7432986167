//! The one reader of users' files: encodings, byte order marks, line ends and size limits.

use crate::error::{bad, require};
use anyhow::Result;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::Read;
use std::path::Path;

pub const SETTINGS_LIMIT: u64 = 1 << 20;
pub const GAMES_LIMIT: u64 = 1 << 30;

/// The file's text, with plain spaces and `\n` for every line end.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let name = path.display();
    let unreadable = |cause: std::io::Error| bad!("cannot read {name}: {cause}");
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let too_large = format!("{name} is larger than the limit of {} MiB for such a file", limit >> 20);
    require!(file.metadata().map_err(unreadable)?.len() <= limit, "{too_large}");
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    require!(bytes.len() as u64 <= limit, "{too_large}");
    decode(bytes).ok_or_else(|| bad!("{name} is not a text file; expected UTF-8, UTF-16 or Windows-1252"))
}

pub(super) fn decode(bytes: Vec<u8>) -> Option<String> {
    let head = &bytes[..bytes.len().min(1024)];
    let mostly_zero =
        |first: usize| head.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count() * 4 > head.len();
    let (encoding, mark) = match Encoding::for_bom(&bytes) {
        Some(marked) => marked,
        None if mostly_zero(1) => (UTF_16LE, 0),
        None if mostly_zero(0) => (UTF_16BE, 0),
        None => (UTF_8, 0),
    };
    let mut text = if encoding == UTF_8 {
        String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(&error.as_bytes()[mark..]).0.into_owned())
    } else {
        encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?.into_owned()
    };
    // Files that were joined carry a byte order mark in the middle.
    let tidied = [
        ("\r\r\n", "\n"),
        ("\r\n", "\n"),
        ("\r", "\n"),
        ("\u{a0}", " "),
        ("\u{feff}", ""),
        ("\u{200b}", ""),
        ("\u{1a}", ""),
    ];
    for (odd, plain) in tidied {
        if text.contains(odd) {
            text = text.replace(odd, plain);
        }
    }
    (!text.contains('\0')).then_some(text)
}
