//! Telling engines apart by what their files hold, wherever those lie.

use crate::player::External;
use std::hash::Hasher;
use std::path::Path;

/// Sixteen hexadecimal digits. Stored signatures depend on it.
pub fn file_digest(path: &Path) -> std::io::Result<String> {
    let mut digest = fnv::FnvHasher::default();
    digest.write(&std::fs::read(path)?);
    Ok(format!("{:016x}", digest.finish()))
}

impl External {
    /// An argument or an option's value as it is on any machine: a file's name gives way to its digest.
    pub fn portable(&self, text: &str) -> String {
        let digest = |name: &str| {
            let path = Path::new(&self.dir).join(name);
            if path.is_file() { file_digest(&path).ok() } else { None }
        };
        let after_flag = || text.split_once('=').and_then(|(flag, name)| Some(format!("{flag}={}", digest(name)?)));
        digest(text).or_else(after_flag).unwrap_or_else(|| text.into())
    }

    /// Of the scripts, networks and books that its arguments and options name. A log is written, not read.
    pub fn input_digests(&self) -> Vec<String> {
        let is_log = |text: &str| text.to_lowercase().contains("log");
        let values = self.options.iter().filter(|(name, _)| !is_log(name)).map(|(_, value)| value);
        let is_input = |word: &&String| !is_log(word.rsplit(std::path::is_separator).next().unwrap_or_default());
        let digest = |word: &String| Some(self.portable(word)).filter(|portable| portable != word);
        self.args.iter().chain(values).filter(is_input).filter_map(digest).collect()
    }

    /// Equal for copies of one program with the same arguments.
    pub fn build(&self) -> String {
        let mut digest = fnv::FnvHasher::default();
        for word in std::iter::once(&self.command).chain(&self.args) {
            digest.write(self.portable(word).as_bytes());
            digest.write_u8(0);
        }
        format!("{:016x}", digest.finish())
    }
}
