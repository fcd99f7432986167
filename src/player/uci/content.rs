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
            path.is_file().then(|| file_digest(&path).ok()).flatten()
        };
        let after_flag = || text.split_once('=').and_then(|(flag, name)| Some(format!("{flag}={}", digest(name)?)));
        digest(text).or_else(after_flag).unwrap_or_else(|| text.into())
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
