//! How a user's method is started.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use semigraph_learn::Digest;
use semigraph_methods::About;

use super::sources::Sources;

/// Raise its version whenever `worker.py` would answer differently.
pub(crate) static PYTHON: About = About {
    name: "python",
    summary: "Your own scikit-learn-style estimator.",
    stochastic: true,
    ..About::DEFAULT
};

pub(crate) static COMMAND: About = About {
    name: "command",
    summary: "Your own program, in any language.",
    stochastic: true,
    ..About::DEFAULT
};

/// Workers run side by side, so each keeps to one thread. The others make Python repeat itself, print at
/// once, and run no cached version of an edited script. The user's own settings win.
const ENVIRONMENT: [(&str, &str); 6] = [
    ("OMP_NUM_THREADS", "1"),
    ("OPENBLAS_NUM_THREADS", "1"),
    ("MKL_NUM_THREADS", "1"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONDONTWRITEBYTECODE", "1"),
];

#[derive(Debug)]
pub(crate) struct Program {
    pub about: &'static About,
    /// The estimator or the command, as the file has it.
    pub name: String,
    /// Tells it from every other program, whatever the state of its code.
    pub identity: String,
    pub sources: Sources,
    /// Covers the `sources`. It enters a trial's key but not its seed, so that two versions of a
    /// script meet the same random numbers.
    pub code: Digest,
    pub executable: OsString,
    pub arguments: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    /// For one trial.
    pub timeout: Duration,
    pub supervised: bool,
}

impl Program {
    /// What makes Python serve this estimator.
    pub fn python_arguments(estimator: &str, supervised: bool, sources: &Sources) -> Vec<String> {
        let module = Some(estimator).filter(|name| !name.contains(".py:"));
        let module = module.and_then(|name| name.split(':').next());
        let foreign = sources.foreign_imports(module).join(" ");
        let mode = if supervised {
            "supervised"
        } else {
            "semi-supervised"
        };
        ["-c", include_str!("worker.py"), estimator, mode, &foreign]
            .map(String::from)
            .into()
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        let unset = ENVIRONMENT
            .into_iter()
            .filter(|(name, _)| std::env::var_os(name).is_none());
        command
            .args(&self.arguments)
            .current_dir(&self.folder)
            .envs(unset);
        command
    }
}
