//! A results folder: its trial store, its manifest, and writing into it without harm.

mod manifest;
mod stems;
mod store;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use semigraph_core::{Mention, Message};

pub use self::manifest::Manifest;
pub use self::stems::FileStems;
pub use self::store::Store;
pub(crate) use self::store::TrialResult;
use crate::ExperimentError;

/// Lists every file before it is put in place, so that a crash cannot make one look foreign.
const JOURNAL: &str = "written";

/// A file to be written into a folder.
#[derive(Debug, Clone, PartialEq)]
pub struct OutputFile {
    /// Its name, without any folder.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl OutputFile {
    /// A file of this name and these contents.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let (name, bytes) = (name.into(), bytes.into());
        Self { name, bytes }
    }
}

/// The sole right to write output files into a folder, held until it is dropped.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    private: PathBuf,
    /// The hashes of what semigraph wrote under each name.
    written: BTreeMap<String, BTreeSet<String>>,
    _lock: File,
}

impl Folder {
    /// Claims a folder for the results of an experiment; `on_wait` is called if another run has it.
    pub fn for_results(path: &Path, on_wait: impl FnOnce()) -> Result<Self, ExperimentError> {
        let mut folder = Self::claim(path, Store::FOLDER, on_wait)?;
        let Ok(bytes) = fs::read(path.join(Manifest::NAME)) else {
            return Ok(folder);
        };
        // A clone has the manifest but not the journal.
        match Manifest::read(path) {
            Ok(manifest) => {
                let listed = manifest
                    .files
                    .into_iter()
                    .filter(|(name, _)| is_plain(name));
                for (name, hash) in listed.chain([(Manifest::NAME.into(), content_hash(&bytes))]) {
                    folder.written.entry(name).or_default().insert(hash);
                }
            }
            Err(ExperimentError::Unusable { path, reason }) if folder.written.is_empty() => {
                let reason = reason + "; restore it, or " + elsewhere();
                return Err(ExperimentError::Unusable { path, reason });
            }
            Err(_) => {}
        }
        Ok(folder)
    }

    /// Claims a folder for files that come from no experiment.
    pub fn for_report(path: &Path, on_wait: impl FnOnce()) -> Result<Self, ExperimentError> {
        Self::claim(path, ".semigraph", on_wait)
    }

    /// Claims a folder for an export, which leaves a report there alone.
    pub fn for_export(path: &Path, on_wait: impl FnOnce()) -> Result<Self, ExperimentError> {
        Self::claim(path, ".semigraph-export", on_wait)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if a file of one of these names is there that semigraph did not write.
    pub fn ensure_free<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), ExperimentError> {
        let is_foreign = |name: &&str| {
            !self.written.contains_key(*name) && self.path.join(name).symlink_metadata().is_ok()
        };
        match names.into_iter().find(is_foreign) {
            Some(name) => Err(ExperimentError::unusable(
                &self.path,
                Message::from(format!(
                    "it holds a {name} that this command did not write; move that file, or "
                )) + elsewhere(),
            )),
            None => Ok(()),
        }
    }

    /// Puts the files in place, each whole or not at all, and removes semigraph's outdated ones.
    /// A file that was edited or made a link since it was written is kept under another name; those are returned.
    pub fn publish(&self, files: &[OutputFile]) -> Result<Vec<PathBuf>, ExperimentError> {
        let is_current = |file: &OutputFile| {
            fs::read(self.path.join(&file.name)).is_ok_and(|bytes| bytes == file.bytes)
        };
        let changed: Vec<&OutputFile> = files.iter().filter(|file| !is_current(file)).collect();
        self.ensure_free(changed.iter().map(|file| file.name.as_str()))?;
        create_private_folder(&self.private).map_err(ExperimentError::writing(&self.path))?;
        // Everything that needs disk space comes first: a full disk leaves the old tables as they were.
        changed.par_iter().try_for_each(|file| {
            write_synced(File::create(self.staged(file)), &file.bytes)
                .map_err(ExperimentError::writing(&self.path.join(&file.name)))
        })?;
        self.extend_journal(files)?;

        let mut kept = Vec::new();
        for file in changed {
            let target = self.path.join(&file.name);
            if target.is_symlink() || (target.exists() && !self.is_as_written(&file.name)) {
                let aside = unused_name(&self.path, &file.name);
                fs::rename(&target, &aside).map_err(ExperimentError::writing(&aside))?;
                kept.push(aside);
            }
            fs::rename(self.staged(file), &target).map_err(ExperimentError::writing(&target))?;
        }
        for name in self
            .written
            .keys()
            .filter(|&name| files.iter().all(|file| file.name != *name) && self.is_as_written(name))
        {
            fs::remove_file(self.path.join(name)).map_err(ExperimentError::writing(&self.path))?;
        }
        Ok(kept)
    }

    fn claim(path: &Path, private: &str, on_wait: impl FnOnce()) -> Result<Self, ExperimentError> {
        let private = path.join(private);
        let lock =
            create_private_folder(&private).and_then(|()| lock(&private.join("lock"), on_wait));
        let mut folder = Self {
            path: path.into(),
            _lock: lock.map_err(ExperimentError::writing(path))?,
            private,
            written: BTreeMap::new(),
        };
        let journal = fs::read(folder.private.join(JOURNAL)).unwrap_or_default();
        let entries = String::from_utf8_lossy(&journal);
        for (hash, name) in entries
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(_, name)| is_plain(name))
        {
            folder
                .written
                .entry(name.into())
                .or_default()
                .insert(hash.into());
        }
        Ok(folder)
    }

    fn extend_journal(&self, files: &[OutputFile]) -> Result<(), ExperimentError> {
        // The line break leads, so that it also ends a line that a crash cut short.
        let lines: Vec<String> = files
            .iter()
            .map(|file| format!("\n{} {}", content_hash(&file.bytes), file.name))
            .collect();
        let journal = self.private.join(JOURNAL);
        write_synced(
            File::options().append(true).create(true).open(&journal),
            lines.concat().as_bytes(),
        )
        .map_err(ExperimentError::writing(&journal))
    }

    fn staged(&self, file: &OutputFile) -> PathBuf {
        self.private.join(format!("{}.staged", file.name))
    }

    fn is_as_written(&self, name: &str) -> bool {
        let found = fs::read(self.path.join(name)).map(|bytes| hashes_of(&bytes));
        let both = self.written.get(name).zip(found.ok());
        both.is_some_and(|(written, found)| found.iter().any(|hash| written.contains(hash)))
    }
}

fn elsewhere() -> Message {
    Message::from("choose another folder with ") + Mention::Option("out")
}

pub(crate) fn content_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

/// The hashes that a file may have had when it was written: git on Windows changes its line ends.
pub(crate) fn hashes_of(bytes: &[u8]) -> Vec<String> {
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|text| text.contains('\r'));
    let with_unix_ends = text.map(|text| content_hash(text.replace("\r\n", "\n").as_bytes()));
    with_unix_ends
        .into_iter()
        .chain([content_hash(bytes)])
        .collect()
}

/// Whether a listed name stays inside the folder.
pub(crate) fn is_plain(name: &str) -> bool {
    Path::new(name).file_name().is_some_and(|last| last == name)
}

/// Git ignores the folder, so that a clone recomputes.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        fs::create_dir_all(folder)?;
        fs::write(folder.join(".gitignore"), "*\n")?;
    }
    Ok(())
}

fn lock(path: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    // Windows cannot lock a file that is open only for appending.
    let file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    // Any other error means that the file system has no locks. Those of clusters say so with
    // ENOLCK, ENOSYS or 524, and must not refuse every run.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        on_wait();
        file.lock()?;
    }
    Ok(file)
}

fn write_synced(file: io::Result<File>, bytes: &[u8]) -> io::Result<()> {
    let mut file = file?;
    file.write_all(bytes)?;
    file.sync_data()
}

fn unused_name(folder: &Path, name: &str) -> PathBuf {
    let mut paths = (1..).map(|number: u64| folder.join(format!("edited-{number}-{name}")));
    paths
        .find(|path| !path.exists())
        .expect("the numbers do not end")
}
