//! Single output files: checked before any work, written whole or not at all, never over an input.

use std::fs::{
    File, {self},
};
use std::io::{
    Read, Write, {self},
};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::failure::Failure;

/// What a file is to hold.
#[derive(Clone, Copy)]
pub enum Content {
    /// CSV whose header starts with these columns.
    Table(&'static str),
    Picture,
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
    /// The path with its links resolved.
    File(PathBuf),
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
            let target = resolved(path).and_then(|target| staging(&target).map(|_| target));
            let target = target.map_err(|error| {
                refuse(&format!("cannot write in its folder: {}", error.kind()))
            })?;
            (Output::File(target), identity(path))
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
        if let Output::File(target) = &output {
            if let Some(advice) = content.misnamed(target) {
                return Err(refuse(advice));
            }
            if !self.force && target.exists() && !content.may_replace(target) {
                return Err(refuse(
                    "this file exists and is no earlier output of this kind; choose another name, or add --force",
                ));
            }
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
            Self::File(target) => staging(target).and_then(|mut staged| {
                fill(staged.as_file_mut())?;
                if let Ok(old) = target.metadata() {
                    staged.as_file().set_permissions(old.permissions())?;
                }
                staged.as_file().sync_data()?;
                staged.persist(target).map(drop).map_err(io::Error::from)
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
            Self::Stream(path) | Self::File(path) => path,
        }
    }
}

impl Content {
    /// Advice, if the file's name promises another format.
    fn misnamed(self, path: &Path) -> Option<&'static str> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        let not_csv = [
            "xlsx", "xls", "parquet", "npy", "npz", "mat", "json", "gz", "zip", "tsv", "svg",
        ];
        match self {
            Self::Table(_) if not_csv.contains(&extension.as_str()) => {
                Some("the output is CSV; end its name with .csv")
            }
            Self::Picture if extension != "svg" => {
                Some("the picture is SVG; end its name with .svg")
            }
            _ => None,
        }
    }

    /// Whether the file is empty or begins as this command would have written it.
    fn may_replace(self, path: &Path) -> bool {
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(1000).read_to_end(&mut start));
        let start = String::from_utf8_lossy(&start);
        let is_ours = match self {
            Self::Table(columns) => start.strip_prefix(columns).is_some_and(|rest| {
                let rest = (rest
                    .strip_prefix(",overlap")
                    .or(rest.strip_prefix(",outlier")))
                .unwrap_or(rest);
                rest.starts_with('\n') || rest.trim_start_matches([',', '"']).starts_with("score_")
            }),
            Self::Picture => start.contains(semigraph_report::figure::class_map::SIGNATURE),
        };
        read.is_ok_and(|length| length == 0 || is_ours)
    }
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
