//! The one reader of users' files: packing, encodings, byte order marks, line ends and size limits.

use crate::error::{bad, require};
use anyhow::Result;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use zip::ZipArchive;
use zip::result::ZipError;

pub const SETTINGS_LIMIT: u64 = 1 << 20;
pub const GAMES_LIMIT: u64 = 1 << 30;

/// The file's text, with plain spaces and `\n` for every line end.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    text_of(path, read_bytes(path, limit)?)
}

pub fn text_of(path: &Path, bytes: Vec<u8>) -> Result<String> {
    let expected = "expected UTF-8, UTF-16 or Windows-1252, perhaps packed as .zip or .gz";
    let text = decode(bytes).ok_or_else(|| bad!("{} is not a text file; {expected}", path.display()))?;
    require!(
        !super::end_mark::is_cut_off(&text),
        "{} is incomplete: it lacks the comment END OF FILE that its first line promises. Copy it again, or if you cut it on purpose, delete that first line",
        path.display()
    );
    Ok(text)
}

/// A `.gz` or `.zip` file is unpacked, and the limit holds for what comes out.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let unreadable = |cause| unreadable(path, cause);
    let mut file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "gz" => read_at_most(path, &mut MultiGzDecoder::new(file), size, limit),
        Some(extension) if extension == "zip" => {
            let damaged = |cause: ZipError| bad!("cannot unpack {name}: {cause}");
            let mut archive = ZipArchive::new(file).map_err(damaged)?;
            let member = only_member(&archive).map_err(|cause| bad!("{name} {cause}"))?;
            let mut member = archive.by_name(&member).map_err(damaged)?;
            let size = member.size();
            read_at_most(path, &mut member, size, limit)
        }
        _ => read_at_most(path, &mut file, size, limit),
    }
}

fn unreadable(path: &Path, cause: std::io::Error) -> anyhow::Error {
    bad!("cannot read {}: {cause}", path.display())
}

/// A stream may hold more than the size that it declares.
fn read_at_most(path: &Path, source: &mut dyn Read, declared: u64, limit: u64) -> Result<Vec<u8>> {
    let too_large = format!("{} is larger than the limit of {} MiB for such a file", path.display(), limit >> 20);
    require!(declared <= limit, "{too_large}");
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| unreadable(path, cause))?;
    require!(bytes.len() as u64 <= limit, "{too_large}");
    Ok(bytes)
}

/// Folders, hidden files, a README and a licence are beside the point.
fn only_member(archive: &ZipArchive<File>) -> Result<String, String> {
    let is_meant = |path: &String| {
        let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        !name.is_empty() && ![".", "readme", "licen", "copying"].iter().any(|start| name.starts_with(start))
    };
    let names: Vec<String> = archive.file_names().flatten().map(String::from).filter(is_meant).collect();
    match &names[..] {
        [only] => Ok(only.clone()),
        [] => Err("holds no file".into()),
        _ => Err(format!("holds several files ({}); unpack the one that you mean", super::excerpt(&names.join(", ")))),
    }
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
