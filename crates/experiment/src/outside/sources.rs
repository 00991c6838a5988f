//! The files that a user's method is made of, found without running it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use semigraph_learn::Digest;

/// A hash of these files, and of the Python modules that they import, in any number of steps, from their
/// own folder or from `folder`. Places do not enter it, so that a copy of the project reuses the store.
pub(crate) fn hash_sources(
    mut waiting: Vec<PathBuf>,
    folder: &Path,
) -> Result<Digest, (PathBuf, io::Error)> {
    let (mut seen, mut digests) = (HashSet::new(), Vec::new());
    while let Some(path) = waiting.pop() {
        let failed = |error| (path.clone(), error);
        if !seen.insert(path.canonicalize().map_err(failed)?) {
            continue;
        }
        if path.is_dir() {
            waiting.extend(package_contents(&path).map_err(failed)?);
            continue;
        }
        let bytes = fs::read(&path).map_err(failed)?;
        digests.push(Digest::of(&[&bytes]).bytes());
        if is_python(&path) {
            let folders = [path.parent().unwrap_or(folder), folder];
            for name in imported_names(&String::from_utf8_lossy(&bytes)) {
                waiting.extend(folders.iter().flat_map(|folder| local_module(name, folder)));
            }
        }
    }
    digests.sort_unstable();
    Ok(Digest::of(&[digests.as_flattened()]))
}

/// The file or the folder in `folder` that importing this dotted name would load.
pub(crate) fn local_module(name: &str, folder: &Path) -> Option<PathBuf> {
    let top = name.split('.').find(|part| !part.is_empty())?;
    let (file, package) = (folder.join(format!("{top}.py")), folder.join(top));
    let found = [(file.is_file(), file), (package.is_dir(), package)];
    found
        .into_iter()
        .find_map(|(exists, path)| exists.then_some(path))
}

/// The Python files and the folders in a package.
fn package_contents(package: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(package)?.map(|entry| Ok(entry?.path()));
    let mut paths: Vec<PathBuf> = paths.collect::<io::Result<_>>()?;
    paths.retain(|path| path.is_dir() || is_python(path));
    Ok(paths)
}

fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "py")
}

/// Every word of every import statement. One too many costs at most a needless run.
fn imported_names(code: &str) -> impl Iterator<Item = &str> {
    let is_import = |line: &&str| line.starts_with("import ") || line.starts_with("from ");
    let statements = code
        .lines()
        .flat_map(|line| line.split([';', ':']))
        .map(str::trim)
        .filter(is_import);
    statements
        .flat_map(|line| line.split(|sign: char| !(sign.is_alphanumeric() || "_.".contains(sign))))
}
