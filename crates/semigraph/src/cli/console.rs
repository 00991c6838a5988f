//! Results go to standard output and messages to standard error; neither panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use semigraph_experiment::{Folder, OutputFile};

use super::failure::Failure;
use super::output::Output;

/// The columns at which prose is wrapped.
pub const WIDTH: usize = 100;

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    Output::Standard.write_text(text)
}

pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn note_waiting(folder: &Path) -> impl FnOnce() {
    move || {
        note(format_args!(
            "Waiting for another run to finish with {}.",
            folder.display()
        ))
    }
}

/// Where a reader of a report should start.
pub const REPORT_GUIDE: &str = "report.html shows everything";

pub fn publish(folder: &Folder, files: &[OutputFile], guide: &str) -> Result<(), Failure> {
    for kept in folder.publish(files)? {
        note(format_args!(
            "A file had been edited or made a link since semigraph wrote it; it is kept as {}, and not updated.",
            kept.display()
        ));
    }
    note(format_args!(
        "Wrote {} files to {}; {guide}.",
        files.len(),
        folder.path().display()
    ));
    Ok(())
}
