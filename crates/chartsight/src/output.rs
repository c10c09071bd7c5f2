//! Files that are written whole or not at all, and never over an input.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use crate::{Error, Result};

/// Shared by the writes that are under way.
pub(crate) static WRITING: RwLock<()> = RwLock::new(());

/// Waits for the files that are being written, and lets no other begin, so that the program can end without leaving a part of one.
pub fn stop_writing() {
    std::mem::forget(WRITING.write());
}

/// A place to write that has been checked against the inputs, before any long work begins.
#[derive(Debug, Clone)]
pub struct Output(PathBuf);

impl Output {
    /// Refuses a path that is one of the inputs under any name or link. The input `-` is standard input.
    pub fn new<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        use same_file::Handle;
        let is_input = |input: &Path| match input.as_os_str() == "-" {
            true => Handle::stdin().is_ok_and(|stdin| Handle::from_path(path).is_ok_and(|output| output == stdin)),
            false => {
                let files = table::files(input).ok().flatten().unwrap_or_else(|| vec![input.into()]);
                files.iter().any(|own| own.is_file() && same_file::is_same_file(own, path).unwrap_or(false))
            }
        };
        if path.is_file() && inputs.into_iter().any(is_input) {
            return Err(Error::WouldOverwrite(path.to_owned()));
        }
        // A link is written through, not replaced.
        Ok(Self(path.canonicalize().unwrap_or_else(|_| path.to_owned())))
    }

    /// Writes beside the file and then renames, so that a failure leaves the old file as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let _whole = WRITING.read();
        let write = || -> std::io::Result<()> {
            let folder = self.0.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            // The builder's own files are private; a chart should be as readable as any other new file.
            let mut file = tempfile::Builder::new()
                .prefix(".chartsight")
                .make_in(folder, |path| std::fs::File::create_new(path))?;
            if let Ok(old) = self.0.metadata() {
                file.as_file().set_permissions(old.permissions())?;
            }
            file.write_all(bytes)?;
            file.as_file().sync_data()?;
            file.persist(&self.0).map(drop).map_err(|error| error.error)
        };
        write().map_err(|error| Error::file(&self.0, format!("cannot be written: {}", error.kind())))
    }
}
