//! The keys of a `[[method]]` whose `kind` is `python` or `command`.

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use semigraph_core::parameters::{Settings, Value};
use semigraph_methods::About;
use serde_json::json;

use super::entry::{Entry, Fault, Section};
use super::{keys, sweep};
use crate::outside::{PYTHON, Program, Sources, local_module};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(3600);
const DEFAULT_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Reads files to hash them, and runs nothing.
pub(super) fn program(
    section: &Section<'_>,
    about: &'static About,
    folder: &Path,
) -> Result<Program, Fault> {
    let allowed = keys::outside(about);
    if let Some(entry) = section
        .entries()
        .find(|entry| !allowed.contains(entry.key()))
    {
        let (key, known) = (entry.key(), allowed.names().join("`, `"));
        return Err(entry.unknown(format!("write `parameters = {{ {key} = … }}` if it is the method's own, or use one of `{known}`")));
    }
    let unreadable = |(path, error): (PathBuf, std::io::Error)| {
        Fault::new(
            section.span(),
            format!("cannot read {}", path.display()),
            error.to_string(),
        )
    };
    let folder = &path::absolute(Path::new(".").join(folder))
        .map_err(|error| unreadable((folder.into(), error)))?;
    let supervised = section
        .optional("supervised", Entry::switch)?
        .unwrap_or(false);
    let mut files: Vec<PathBuf> = words(section.get("sources"))?
        .iter()
        .map(|file| folder.join(file))
        .collect();
    let (name, executable, arguments, sources) = if about.name == PYTHON.name {
        let entry = section.required("estimator", "one such as `estimator = \"mine.py:Mine\"`")?;
        let estimator = entry.line()?;
        files.extend(script(entry, &estimator, folder)?);
        let python = section
            .optional("python", Entry::text)?
            .unwrap_or(DEFAULT_PYTHON);
        let sources = Sources::find(files, folder).map_err(unreadable)?;
        let arguments = Program::python_arguments(&estimator, supervised, &sources);
        (estimator, python.to_owned(), arguments, sources)
    } else {
        let entry = section.required(
            "command",
            "one such as `command = [\"Rscript\", \"mine.R\"]`",
        )?;
        let words = words(Some(entry))?;
        if words.len() == 1 && words[0].contains(' ') && !folder.join(&words[0]).is_file() {
            return Err(entry
                .expected("a list with the program and each argument, since no shell reads it"));
        }
        files.extend(
            words
                .iter()
                .map(|word| folder.join(word))
                .filter(|path| path.is_file()),
        );
        let modules = words.windows(2).filter(|pair| pair[0] == "-m");
        files.extend(modules.filter_map(|pair| local_module(&pair[1], folder)));
        let sources = Sources::find(files, folder).map_err(unreadable)?;
        (
            words.join(" "),
            words[0].clone(),
            words[1..].into(),
            sources,
        )
    };
    if supervised {
        section.refuse(
            &["graph"],
            "a supervised estimator sees the labelled rows alone; remove it",
        )?;
    }
    let timeout = section.optional("timeout", |entry| {
        let seconds = Duration::try_from_secs_f64(entry.number()?).ok();
        seconds
            .filter(|time| !time.is_zero())
            .ok_or_else(|| entry.expected("a number of seconds above 0"))
    })?;
    let written =
        ["estimator", "python", "command"].map(|key| words(section.get(key)).unwrap_or_default());
    Ok(Program {
        about,
        name,
        identity: json!([about.name, written, supervised]).to_string(),
        code: sources.digest(),
        sources,
        // A bare name is looked up on the PATH.
        executable: match executable.contains(path::is_separator) {
            true => folder.join(executable).into(),
            false => executable.into(),
        },
        arguments,
        folder: folder.clone(),
        timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
        supervised,
    })
}

fn words(entry: Option<Entry<'_>>) -> Result<Vec<String>, Fault> {
    let items = entry.map(Entry::items).transpose()?;
    items.into_iter().flatten().map(Entry::word).collect()
}

/// The user's file or package that holds the estimator; none for an installed module.
fn script(entry: Entry<'_>, estimator: &str, folder: &Path) -> Result<Option<PathBuf>, Fault> {
    let parts = estimator.rsplit_once(':');
    let Some((source, _)) = parts.filter(|(source, name)| !source.is_empty() && !name.is_empty())
    else {
        return Err(entry.expected("\"file.py:Class\" or \"package.module:Class\""));
    };
    match folder.join(source) {
        _ if !source.ends_with(".py") => Ok(local_module(source, folder)),
        path if path.is_file() => Ok(Some(path)),
        _ => Err(entry.fault(
            format!("there is no file {source}"),
            "give its path from the folder of this file",
        )),
    }
}

/// Every combination of the values under `parameters`.
pub(super) fn grid(section: &Section<'_>) -> Result<Vec<Settings>, Fault> {
    let parameters = section.section_or_empty("parameters")?;
    sweep::combinations(
        parameters
            .entries()
            .map(|entry| Ok((entry, values(entry)?))),
    )
}

/// Nothing says which type a parameter has, so a range gives whole numbers if it is written with whole
/// ones and lands on them.
fn values(entry: Entry<'_>) -> Result<Vec<Value>, Fault> {
    let mut values = Vec::new();
    for item in entry.items()? {
        let Some(range) = item
            .section()
            .ok()
            .filter(|table| table.get("from").is_some())
        else {
            values.push(item.json()?);
            continue;
        };
        let is_whole = |key| {
            range
                .get(key)
                .is_none_or(|end| end.scalar().is_some_and(|end| end.is_i64()))
        };
        let is_written_whole = ["from", "to", "step"].into_iter().all(is_whole);
        let numbers = sweep::range(item, is_written_whole && range.get("points").is_none())?;
        match is_written_whole && numbers.iter().all(|number| number.fract() == 0.0) {
            true => values.extend(numbers.into_iter().map(|number| Value::from(number as i64))),
            false => values.extend(numbers.into_iter().map(Value::from)),
        }
        if values.len() > sweep::MAX_CANDIDATES {
            return Err(sweep::too_many(entry));
        }
    }
    Ok(values.into_iter().unique().collect())
}
