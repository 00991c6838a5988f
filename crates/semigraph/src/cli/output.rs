//! Single output files: checked before any work, written whole or not at all, never over an input.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use same_file::Handle;
use semigraph_data::TableFormat;
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::NamedTempFile;

use super::failure::Failure;

/// What a file is to hold.
#[derive(Clone, Copy)]
pub enum Content {
    /// CSV whose header starts with these columns.
    Table(&'static str),
    /// The same in any format that the name's extension picks.
    AnyTable(&'static str),
    Picture,
    GraphMl,
    Json,
    Model,
}

/// The outputs of one command.
pub struct Outputs {
    inputs: Vec<Handle>,
    claimed: Vec<PathBuf>,
    force: bool,
}

/// A place that may be written.
pub enum Output {
    Standard,
    /// A pipe or a device, which cannot be replaced.
    Stream(PathBuf),
    /// The path with its links resolved, what it is to hold, and whether anything may be replaced.
    File(PathBuf, Content, bool),
}

impl Outputs {
    /// `-` among the `inputs` is standard input. `force` allows replacing files that are not inputs.
    pub fn new<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, force: bool) -> Self {
        let identify = |path: &PathBuf| match path.to_str() {
            Some("-") => Handle::stdin().ok().filter(is_regular),
            _ => identity(path),
        };
        Self {
            inputs: inputs.into_iter().filter_map(identify).collect(),
            claimed: Vec::new(),
            force,
        }
    }

    /// Checks the place that `flag` names; `-` is standard output.
    pub fn claim(&mut self, flag: &str, path: &Path, content: Content) -> Result<Output, Failure> {
        let refuse = |why: &str| Failure::BadInput(format!("{flag} {}: {why}", path.display()));
        let (output, handle) = if path == "-" {
            (Output::Standard, Handle::stdout().ok())
        } else if path.is_dir() || path.to_string_lossy().ends_with('/') {
            return Err(refuse("this is a folder; name a file in it"));
        } else if path.exists() && !path.is_file() {
            return Ok(Output::Stream(path.into()));
        } else {
            let target = resolved(path)
                .and_then(|target| uninterrupted(|| staging(&target).map(|_| target)));
            let target = target.map_err(|error| {
                refuse(&format!("cannot write in its folder: {}", error.kind()))
            })?;
            (Output::File(target, content, self.force), identity(path))
        };
        if handle.is_some_and(|handle| self.inputs.contains(&handle)) {
            return Err(refuse(
                "this is an input file, which is never overwritten; choose another place",
            ));
        }
        if self.claimed.iter().any(|other| other == output.path()) {
            return Err(refuse(
                "another output goes there too; give each its own file",
            ));
        }
        if let Output::File(target, ..) = &output
            && let Some(why) = content.objection(target, self.force)
        {
            return Err(refuse(why));
        }
        self.claimed.push(output.path().into());
        Ok(output)
    }
}

impl Output {
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let written = match self {
            Self::Standard => fill(&mut io::stdout().lock()),
            Self::Stream(path) => File::options()
                .write(true)
                .open(path)
                .and_then(|mut file| fill(&mut file)),
            Self::File(target, content, force) => uninterrupted(|| {
                let mut staged = staging(target)?;
                fill(staged.as_file_mut())?;
                if let Ok(old) = target.metadata() {
                    staged.as_file().set_permissions(old.permissions())?;
                }
                staged.as_file().sync_data()?;
                // A file system that cannot keep the stamp only makes the next run ask for --force.
                let _ = staged.as_file().set_modified(content.stamp(staged.path())?);
                // Someone may have saved the file while the work went on.
                match content.objection(target, *force) {
                    Some(why) => Err(io::Error::other(why)),
                    None => staged.persist(target).map(drop).map_err(io::Error::from),
                }
            }),
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Failed(
                format!("cannot write to {}: {error}", self.path().display()),
            )),
            _ => Ok(()),
        }
    }

    pub fn write_text(&self, text: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.write(|out| out.write_all(text.as_ref()).and_then(|()| out.flush()))
    }

    fn path(&self) -> &Path {
        match self {
            Self::Standard => Path::new("standard output"),
            Self::Stream(path) | Self::File(path, ..) => path,
        }
    }
}

impl Content {
    /// Why this must not be written to `path`, if there is a reason.
    fn objection(self, path: &Path, force: bool) -> Option<&'static str> {
        let extension = path.extension().map(|it| it.to_ascii_lowercase());
        let is_other_than = |ours: &[&str]| {
            extension
                .as_ref()
                .is_some_and(|it| !ours.iter().any(|own| it == own))
        };
        let is_unedited = |time| self.stamp(path).is_ok_and(|stamp| stamp == time);
        Some(match (self, path.metadata()) {
            (Self::Table(_), _) if is_other_than(&["csv", "txt"]) => {
                "the output is CSV; end its name with .csv"
            }
            (Self::AnyTable(_), _) if TableFormat::of(path).is_none() => {
                "end its name with .csv, .tsv, .jsonl, .parquet or .xlsx, which picks the format"
            }
            (Self::Json, _) if is_other_than(&["json"]) => {
                "the summary is JSON; end its name with .json"
            }
            (Self::Picture, _) if is_other_than(&["svg"]) => {
                "the picture is SVG; end its name with .svg"
            }
            (_, Ok(old)) if old.permissions().readonly() => {
                "this file is write-protected; choose another name"
            }
            (_, Ok(old)) if !force && old.len() > 0 && !old.modified().is_ok_and(is_unedited) => {
                "this file exists, and is not known to be an unedited output of this kind; choose another name, or add --force"
            }
            _ => return None,
        })
    }

    /// The file's time of modification, with a checksum of its content in the last 10 milliseconds.
    ///
    /// CSV has no room for a checksum, and this one needs no second file. It errs towards keeping:
    /// an edit undoes it even if the time is put back, and so do a copy and a coarse clock.
    fn stamp(self, path: &Path) -> io::Result<SystemTime> {
        let file = File::open(path)?;
        let mut hasher = blake3::Hasher::new_derive_key(match self {
            Self::Table(columns) | Self::AnyTable(columns) => columns,
            Self::Json => "summary",
            Self::Model => "model",
            Self::GraphMl => "network",
            Self::Picture => "picture",
        });
        let [a, b, c, d, ..] = *hasher.update_reader(&file)?.finalize().as_bytes();
        // Windows counts in steps of 100 nanoseconds.
        let checksum = u32::from_le_bytes([a, b, c, d]) % 100_000 * 100;
        let time = file
            .metadata()?
            .modified()?
            .duration_since(SystemTime::UNIX_EPOCH);
        let time = time.map_err(io::Error::other)?;
        let nanoseconds = time.subsec_millis() / 10 * 10_000_000 + checksum;
        Ok(SystemTime::UNIX_EPOCH + Duration::new(time.as_secs(), nanoseconds))
    }
}

/// Puts off Ctrl-C and `kill` until `write` has removed or renamed its temporary file.
fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    static FLAGS: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
        let (is_idle, received) = (Arc::default(), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&is_idle));
            let _ =
                signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize);
        }
        (is_idle, received)
    });
    let (is_idle, received) = &*FLAGS;
    is_idle.store(false, Ordering::SeqCst);
    let written = write();
    is_idle.store(true, Ordering::SeqCst);
    if let signal @ 1.. = received.load(Ordering::SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
    written
}

/// What a regular file is, under any name. Opening a pipe to find out would block.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn is_regular(handle: &Handle) -> bool {
    handle
        .as_file()
        .metadata()
        .is_ok_and(|metadata| metadata.is_file())
}

fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(fs::canonicalize(folder)?.join(name))
    })
}

/// A new file beside `target`, with the permissions that any new file gets.
fn staging(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new()
        .prefix(".semigraph-")
        .make_in(folder, |path| File::create_new(path))
}
