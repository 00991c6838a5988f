//! The files that a user's method is made of, found without running it.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use semigraph_learn::Digest;

/// The extensions of code. Other files count only where the experiment names them, since a script
/// also mentions those that it writes.
const CODE: [&str; 18] = [
    "py", "pyx", "pyd", "so", "dll", "dylib", "r", "jl", "m", "sh", "js", "mjs", "rb", "pl", "c",
    "cpp", "h", "stan",
];

#[derive(Debug, Default)]
pub(crate) struct Sources {
    files: Vec<(PathBuf, Digest)>,
    /// The first part of every word in an import statement of Python.
    imports: BTreeSet<String>,
    /// What Python would call the files and their folders.
    modules: HashSet<String>,
}

impl Sources {
    /// These files, the code in these folders, and whatever those import or mention, in any number of
    /// steps, in their own folder or in `folder`.
    pub fn find(mut waiting: Vec<PathBuf>, folder: &Path) -> Result<Self, (PathBuf, io::Error)> {
        let (mut seen, mut sources) = (HashSet::new(), Self::default());
        while let Some(path) = waiting.pop() {
            let failed = |error| (path.clone(), error);
            if !seen.insert(path.canonicalize().map_err(failed)?) {
                continue;
            }
            let name = path.file_name().and_then(OsStr::to_str).and_then(top_name);
            sources.modules.extend(name.map(From::from));
            if path.is_dir() {
                waiting.extend(code_in(&path).map_err(failed)?);
                continue;
            }
            let bytes = fs::read(&path).map_err(failed)?;
            if is_code(&path) && !bytes.contains(&0) {
                let code = String::from_utf8_lossy(&bytes);
                let is_python = path.extension().is_some_and(|end| end == "py");
                let imports = imported_names(&code).filter(|_| is_python).collect_vec();
                for folder in [path.parent().unwrap_or(folder), folder] {
                    waiting.extend(imports.iter().flat_map(|name| local_module(name, folder)));
                    waiting.extend(mentioned_code(&code, folder));
                }
                sources.imports.extend(imports.into_iter().map(From::from));
            }
            sources.files.push((path, Digest::of(&[&bytes])));
        }
        Ok(sources)
    }

    /// Places do not enter it, so that a copy of the project reuses the store.
    pub fn digest(&self) -> Digest {
        let digests = self.files.iter().map(|(_, digest)| digest.bytes());
        Digest::of(&[digests.sorted().collect_vec().as_flattened()])
    }

    /// The name of a file that is no longer as it was found.
    pub fn edited(&self) -> Option<&OsStr> {
        let is_edited = |(path, digest): &&(PathBuf, Digest)| {
            !fs::read(path).is_ok_and(|bytes| Digest::of(&[&bytes]) == *digest)
        };
        self.files.iter().find(is_edited)?.0.file_name()
    }

    /// The names that `module` or the code imports, and that stand for none of the files.
    pub fn foreign_imports<'a>(&'a self, module: Option<&'a str>) -> Vec<&'a str> {
        let names = self.imports.iter().map(String::as_str);
        let names = names.chain(module.and_then(top_name));
        names.filter(|name| !self.modules.contains(*name)).collect()
    }
}

/// The file or the folder in `folder` that importing this dotted name would load.
pub(crate) fn local_module(name: &str, folder: &Path) -> Option<PathBuf> {
    let top = top_name(name)?;
    let (file, package) = (folder.join(format!("{top}.py")), folder.join(top));
    let found = [(file.is_file(), file), (package.is_dir(), package)];
    found
        .into_iter()
        .find_map(|(exists, path)| exists.then_some(path))
}

fn top_name(dotted: &str) -> Option<&str> {
    dotted.split('.').find(|part| !part.is_empty())
}

/// The code and the folders in a folder, unless they are hidden.
fn code_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name());
        if !name.as_encoded_bytes().starts_with(b".") && (path.is_dir() || is_code(&path)) {
            paths.push(path);
        }
    }
    Ok(paths)
}

fn is_code(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    CODE.iter().any(|code| extension.eq_ignore_ascii_case(code))
}

/// Every word of every import statement. One too many costs at most a needless run.
fn imported_names(code: &str) -> impl Iterator<Item = &str> {
    let is_import = |line: &&str| line.starts_with("import ") || line.starts_with("from ");
    let statements = code.split(['\n', ';', ':']).map(str::trim);
    let is_gap = |sign: char| !(sign.is_alphanumeric() || "_.".contains(sign));
    let words = statements
        .filter(is_import)
        .flat_map(move |line| line.split(is_gap));
    words.filter_map(top_name)
}

/// As in `source("helper.R")` or `. ./helper.sh`.
fn mentioned_code(code: &str, folder: &Path) -> Vec<PathBuf> {
    let quoted = code.split(['"', '\'', '\n']);
    let bare = code.split(|sign: char| sign.is_whitespace() || ";&|()".contains(sign));
    let words = quoted.chain(bare).map(Path::new);
    let paths = words
        .filter(|word| is_code(word))
        .map(|word| folder.join(word));
    paths.filter(|path| path.is_file()).collect()
}
