//! The workers of one run, and the files from which they read the data.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

use tempfile::{TempDir, TempPath};

use super::cleanup::Cleanup;
use super::process::Worker;
use super::program::Program;

/// How long idle workers get to end by themselves.
const GRACE: Duration = Duration::from_secs(1);
/// Idle workers that are kept on any machine; each holds an interpreter and the data.
const KEPT: usize = 16;

/// Nothing is started or written until it is needed, and nothing is left once this is dropped.
#[derive(Default)]
pub(crate) struct Workers {
    /// Each with the identity of its program; the one used last comes last.
    idle: Mutex<Vec<(String, Worker)>>,
    scratch: Mutex<Option<Scratch>>,
}

struct Scratch {
    /// The one used last comes last.
    files: Vec<Arc<TempPath>>,
    folder: TempDir,
    _cleanup: Cleanup,
}

impl Workers {
    /// An idle worker of this program, or else a new one.
    pub(super) fn take(&self, program: &Program) -> Result<Worker, String> {
        let mut idle = locked(&self.idle);
        let is_own = |(identity, _): &(String, Worker)| *identity == program.identity;
        if let Some(at) = idle.iter().rposition(is_own) {
            return Ok(idle.remove(at).1);
        }
        drop(idle);
        // It would run the new code, and its results would be stored as those of the old.
        if let Some(file) = program.sources.edited() {
            let file = file.display();
            return Err(format!("{file} was changed during the run; run again"));
        }
        Worker::start(program.command())
            .map_err(|error| format!("cannot start `{}`: {error}", program.executable.display()))
    }

    pub(super) fn put_back(&self, program: &Program, worker: Worker) {
        let mut idle = locked(&self.idle);
        idle.push((program.identity.clone(), worker));
        if idle.len() > KEPT.max(2 * rayon::current_num_threads()) {
            idle.remove(0);
        }
    }

    /// The file of this name, written unless it is still there. A name stands for one content, so
    /// workers may keep what they have read.
    pub(super) fn file(
        &self,
        name: &str,
        contents: impl FnOnce() -> String,
    ) -> Result<Arc<TempPath>, String> {
        let mut scratch = locked(&self.scratch);
        let file = || match &mut *scratch {
            Some(scratch) => scratch.file(name, contents),
            None => scratch.insert(Scratch::new()?).file(name, contents),
        };
        file().map_err(|error| format!("cannot write the data to the temporary folder: {error}"))
    }
}

impl Scratch {
    fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("semigraph-")?;
        Ok(Self {
            files: Vec::new(),
            _cleanup: Cleanup::of_folder(folder.path())?,
            folder,
        })
    }

    fn file(&mut self, name: &str, contents: impl FnOnce() -> String) -> io::Result<Arc<TempPath>> {
        let file = match self.files.iter().position(|file| file.ends_with(name)) {
            Some(at) => self.files.remove(at),
            None => {
                let path = TempPath::try_from_path(self.folder.path().join(name))?;
                fs::write(&path, contents())?;
                Arc::new(path)
            }
        };
        self.files.push(file.clone());
        // A grid of dense graphs would otherwise fill the disk.
        if self.files.len() > 2 * rayon::current_num_threads() + 2
            && let Some(unused) = self
                .files
                .iter()
                .position(|file| Arc::strong_count(file) == 1)
        {
            self.files.remove(unused);
        }
        Ok(file)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        let (mut idle, deadline) = (locked(&self.idle), Instant::now() + GRACE);
        idle.iter_mut().for_each(|(_, worker)| worker.end_input());
        idle.iter_mut()
            .for_each(|(_, worker)| worker.listen_until(deadline));
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
