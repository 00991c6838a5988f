//! The trial store: append-only files of checksummed lines, one file per process.
//!
//! No two processes write one file and no line is ever changed, so shards need no lock, and a crash
//! costs only the line that it cut short.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use semigraph_learn::Digest;
use serde::{Deserialize, Serialize};

use crate::ExperimentError;
use crate::scoring::TrialScore;

/// The format version is part of the name, so that a reader skips the versions that it does not know.
const PREFIX: &str = "trials-v1-";
const SUFFIX: &str = ".log";
/// What a power cut can cost; syncing every line would slow short trials down.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) type TrialResult = Result<TrialScore, String>;

/// The results of trials, by a hash of all that determines them. The default keeps them in memory only.
#[derive(Debug, Default)]
pub struct Store {
    results: FxHashMap<Digest, TrialResult>,
    folder: Option<PathBuf>,
    log: Option<Log>,
    damaged: usize,
}

#[derive(Debug)]
struct Log {
    file: File,
    synced: Instant,
}

#[derive(Serialize, Deserialize)]
struct Record {
    key: Digest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    done: Option<TrialScore>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failed: Option<String>,
}

impl Store {
    /// The folder, inside a results folder, that holds the store.
    pub const FOLDER: &str = "store";

    /// The store of this results folder, with nothing read from it. It writes only when given a trial.
    pub fn fresh(results: &Path) -> Self {
        Self {
            folder: Some(results.join(Self::FOLDER)),
            ..Self::default()
        }
    }

    /// The store of this results folder, with every intact trial that it holds.
    pub fn open(results: &Path) -> Result<Self, ExperimentError> {
        let mut store = Self::fresh(results);
        let folder = results.join(Self::FOLDER);
        for path in logs_in(&folder)
            .map_err(|error| ExperimentError::unusable(&folder, error.to_string()))?
        {
            let bytes = fs::read(&path)
                .map_err(|error| ExperimentError::unusable(&path, error.to_string()))?;
            let lines = bytes
                .par_split(|&byte| byte == b'\n')
                .filter(|line| !line.is_empty());
            for record in lines.map(decode).collect::<Vec<_>>() {
                match record {
                    Some(Record {
                        key,
                        done: Some(scored),
                        ..
                    }) => drop(store.results.insert(key, Ok(scored))),
                    // A failure may have been the machine's, so it is tried again.
                    Some(_) => {}
                    None => store.damaged += 1,
                }
            }
        }
        Ok(store)
    }

    /// How many records were unreadable and so were skipped.
    pub fn damaged(&self) -> usize {
        self.damaged
    }

    pub(crate) fn holds(&self, key: Digest) -> bool {
        matches!(self.results.get(&key), Some(Ok(_)))
    }

    pub(crate) fn result(&self, key: Digest) -> Result<&TrialScore, &str> {
        self.results
            .get(&key)
            .ok_or("the trial has not run")?
            .as_ref()
            .map_err(String::as_str)
    }

    pub(crate) fn record(
        &mut self,
        results: impl Iterator<Item = (Digest, TrialResult)>,
    ) -> Result<(), ExperimentError> {
        let mut lines = Vec::new();
        for (key, result) in results {
            lines.extend(encode(&Record {
                key,
                done: result.as_ref().ok().cloned(),
                failed: result.as_ref().err().cloned(),
            }));
            self.results.insert(key, result);
        }
        let Some(folder) = &self.folder else {
            return Ok(());
        };
        let log = match &mut self.log {
            Some(log) => log,
            None => self
                .log
                .insert(Log::create(folder).map_err(ExperimentError::writing(folder))?),
        };
        log.file
            .write_all(&lines)
            .map_err(ExperimentError::writing(folder))?;
        if log.synced.elapsed() > SYNC_INTERVAL {
            self.sync()
        } else {
            Ok(())
        }
    }

    pub(crate) fn sync(&mut self) -> Result<(), ExperimentError> {
        let (Some(log), Some(folder)) = (&mut self.log, &self.folder) else {
            return Ok(());
        };
        log.synced = Instant::now();
        log.file
            .sync_data()
            .map_err(ExperimentError::writing(folder))
    }
}

impl Log {
    /// Names sort by age, so that a recomputed trial replaces the older record.
    fn create(folder: &Path) -> io::Result<Self> {
        super::create_private_folder(folder)?;
        let now = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis();
        let prefix = format!("{PREFIX}{now:015}-");
        let created = tempfile::Builder::new()
            .prefix(&prefix)
            .suffix(SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        Ok(Self {
            file: created.keep()?.0,
            synced: Instant::now(),
        })
    }
}

fn logs_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
            {
                paths.push(entry.path());
            }
        }
    }
    paths.sort();
    Ok(paths)
}

fn encode(record: &Record) -> Vec<u8> {
    let json = serde_json::to_vec(record).expect("a record holds only numbers and text");
    [&checksum(&json), b" ".as_slice(), &json, b"\n"].concat()
}

fn decode(line: &[u8]) -> Option<Record> {
    let (stated, rest) = line.split_first_chunk::<16>()?;
    let json = rest
        .strip_prefix(b" ")
        .filter(|json| checksum(json) == *stated)?;
    serde_json::from_slice(json).ok()
}

fn checksum(json: &[u8]) -> [u8; 16] {
    let hex = blake3::hash(json).to_hex();
    std::array::from_fn(|at| hex.as_bytes()[at])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use semigraph_methods::Stop;

    use super::*;

    fn scored(wrong: u64) -> TrialScore {
        TrialScore {
            tested: 90,
            wrong,
            unreached: 1,
            brier: Some(0.1 * wrong as f64),
            ..TrialScore::empty(Stop::Completed, 7)
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn damage_loses_only_the_records_it_touches(at in any::<prop::sample::Index>(), flip in 1..=255u8, cut: bool) {
            let results = tempfile::tempdir().unwrap();
            let key = |trial| Digest::of_numbers([trial]);
            Store::fresh(results.path()).record((0..10).map(|trial| (key(trial), Ok(scored(trial))))).unwrap();
            let log = logs_in(&results.path().join(Store::FOLDER)).unwrap().remove(0);
            let mut bytes = fs::read(&log).unwrap();
            let at = at.index(bytes.len());
            let whole_lines_before = bytes[..at].iter().filter(|&&byte| byte == b'\n').count();
            if cut { bytes.truncate(at) } else { bytes[at] ^= flip }
            fs::write(&log, bytes).unwrap();

            let store = Store::open(results.path()).unwrap();
            let kept: Vec<u64> = (0..10).filter(|&trial| store.holds(key(trial))).collect();
            prop_assert!(kept.iter().all(|&trial| store.result(key(trial)) == Ok(&scored(trial))));
            let expected = if cut { whole_lines_before..=whole_lines_before + 1 } else { 8..=9 };
            prop_assert!(expected.contains(&kept.len()));
        }
    }
}
