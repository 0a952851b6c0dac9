//! Files that are written whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::claims::{Role, claim, resolved};
use super::failure::{Failure, Result};

/// A path that has been found writable, so that a long job does not end in a typo.
pub struct Destination {
    path: PathBuf,
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        Self::with_role(path, Role::Output)
    }

    pub fn with_role(path: &Path, role: Role) -> Result<Self> {
        claim(path, role)?;
        // Replace what a link points to, not the link.
        let destination = Self { path: if is_descriptor(path) { path.into() } else { resolved(path) } };
        let names_a_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let checked = if names_a_folder {
            Err(io::ErrorKind::IsADirectory.into())
        } else if destination.is_stream() {
            Ok(())
        } else {
            destination.draft().map(drop)
        };
        match checked {
            Ok(()) => Ok(destination),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(Failure::BadInput(format!("cannot write {}: its folder does not exist", path.display())))
            }
            Err(error) => {
                Err(Failure::BadInput(format!("cannot write {}: {}", path.display(), error.kind())))
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts what `contents` writes in the file's place, once it is complete and on disk.
    pub fn write(&self, contents: impl FnOnce(&mut dyn Write) -> Result) -> Result {
        let failed =
            |error: io::Error| Failure::Other(format!("cannot write {}: {error}", self.path.display()));
        if self.is_stream() {
            return buffered(fs::OpenOptions::new().append(true).open(&self.path).map_err(failed)?, contents);
        }
        let draft = self.draft().map_err(failed)?;
        buffered(draft.as_file(), contents)?;
        draft.as_file().sync_all().map_err(failed)?;
        draft.persist(&self.path).map(drop).map_err(|error| failed(error.error))
    }

    /// A device, a pipe or a file that the shell has open cannot be replaced, only written to.
    fn is_stream(&self) -> bool {
        is_descriptor(&self.path) || self.path.exists() && !self.path.is_file()
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let create = |path: &Path| fs::File::create_new(path);
        let draft = tempfile::Builder::new()
            .prefix(".deckmath-")
            .make_in(folder.unwrap_or(Path::new(".")), create)?;
        if let Ok(old) = self.path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(draft)
    }
}

fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|start| path.starts_with(start))
}

pub fn buffered(sink: impl Write, contents: impl FnOnce(&mut dyn Write) -> Result) -> Result {
    let mut sink = BufWriter::with_capacity(1 << 16, sink);
    contents(&mut sink)?;
    Ok(sink.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result");
        fs::write(&path, "old").unwrap();
        let written = Destination::new(&path).unwrap().write(|out| {
            out.write_all(&[b'x'; 1 << 20])?;
            Err(Failure::Other("interrupted".into()))
        });
        assert!(written.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
