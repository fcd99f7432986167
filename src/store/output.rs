//! Files that the user names as a command's output. Each appears whole or not at all.

use super::RunFolder;
use crate::error::{bad, require};
use crate::system;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

/// What becomes of a file that has the name already.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

pub fn write_whole(path: &Path, existing: Existing, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let name = path.display();
    // A link stays, and its file is replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    RunFolder::refuse_own_file(path)?;
    RunFolder::refuse_own_file(&target)?;
    let may_replace = existing == Existing::Replace && target.is_file();
    require!(may_replace || !target.exists(), "cannot create {name}: it exists already; choose another name");
    let Some(folder) = target.parent() else { return Err(bad!("expected the name of a file, found \"{name}\"")) };
    require!(
        folder.is_dir() || folder.as_os_str().is_empty(),
        "cannot create {name}: there is no folder {}",
        folder.display()
    );
    // The crate's own way to create it would hide the file from other users, such as a web server.
    let draft = tempfile::Builder::new().prefix(".unfinished").make_in(folder, |path| File::create_new(path));
    let (mut file, draft) = draft.map_err(|cause| bad!("cannot create {name}: {cause}"))?.into_parts();
    let complete = || {
        write(&mut file)?;
        file.sync_all()?;
        drop(file);
        if existing == Existing::Replace {
            return anyhow::Ok(system::rename(&draft, &target)?);
        }
        // This keeps a file that has taken the name meanwhile. Some file systems, such as exFAT, cannot do it.
        match draft.persist_noclobber(&target) {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => system::rename(&failure.path, &target)?,
            done => done.map_err(|failure| failure.error)?,
        }
        Ok(())
    };
    complete().with_context(|| format!("cannot write {name}"))
}

pub fn write_text(path: &Path, existing: Existing, text: &str) -> Result<()> {
    write_whole(path, existing, |file| Ok(file.write_all(text.as_bytes())?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_earlier_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("engine.js");
        write_text(&path, Existing::Keep, "earlier").unwrap();
        let failure = write_whole(&path, Existing::Replace, |file| {
            file.write_all(b"half")?;
            anyhow::bail!("disk full")
        });
        assert!(failure.is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "earlier");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_that_appears_during_the_write_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("engine.js");
        assert!(write_whole(&path, Existing::Keep, |_| Ok(std::fs::write(&path, "the user's")?)).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "the user's");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
