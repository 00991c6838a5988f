//! `semigraph run --slurm`: a job array of shards, and a job that gathers them.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, absolute};
use std::process::{Command, ExitStatus, Stdio};

use semigraph_experiment::Store;

use super::console;
use super::failure::Failure;
use super::source::Source;

/// One `run` command, to be spread over a cluster.
pub struct Submission<'a> {
    pub source: &'a Source,
    /// The name of the experiment.
    pub name: &'a str,
    pub out: &'a Path,
    pub fresh: bool,
    pub shards: u32,
    pub threads: Option<u16>,
    /// The words that start the command, if this program alone does not.
    pub launcher: &'a [OsString],
    /// The values of `--sbatch`.
    pub options: &'a [String],
}

/// The user's options for sbatch. Those that cannot go to both jobs as they are stand apart.
#[derive(Debug, Default, PartialEq)]
struct Options {
    shared: Vec<String>,
    /// The most shards that run at once, from `--array=1-N%M`.
    throttle: Option<u32>,
    /// It would hide the array's id, which the last job needs.
    quiet: bool,
    /// Only the last job is waited for.
    wait: bool,
}

/// A job that sbatch has accepted.
struct Job {
    id: u64,
    cluster: Option<String>,
    /// With `--wait`, that of the job itself.
    status: ExitStatus,
}

impl Submission<'_> {
    pub fn submit(&self) -> Result<(), Failure> {
        let Self { name, shards, .. } = *self;
        let out = full_path(self.out)?;
        let (command, logs) = (self.run_command(&out)?, format!("{out}/{}", Store::FOLDER));
        let chosen = Options::parse(self.options, shards).map_err(Failure::BadInput)?;
        // sbatch lets the last option win: the user may rename the jobs and their logs, but not rewire them.
        let options = |log: &str| {
            let mut options = vec![
                format!("--job-name=semigraph-{name}"),
                format!("--output={}/{log}", logs.replace('%', "%%")),
            ];
            options.extend(
                self.threads
                    .map(|threads| format!("--cpus-per-task={threads}")),
            );
            options.extend(chosen.shared.clone());
            options
        };

        let mut of_array = options("slurm-%A_%a.out");
        let throttle = chosen.throttle.map_or_default(|most| format!("%{most}"));
        of_array.push(format!("--array=1-{shards}{throttle}"));
        let fresh = if self.fresh { " --fresh" } else { "" };
        let shard = format!("{command}{fresh} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"");
        let Job {
            id: array, cluster, ..
        } = sbatch(&of_array, &shard).map_err(Failure::Failed)?;

        let mut of_last = options("slurm-%j.out");
        // Of several clusters sbatch picks one for each job, and a dependency holds only within one.
        of_last.extend(
            cluster
                .filter(|_| chosen.names_clusters())
                .map(|name| format!("--clusters={name}")),
        );
        of_last.extend(chosen.wait.then(|| "--wait".into()));
        // `afterany`, not `afterok`: the last job computes whatever a lost shard left undone.
        of_last.push(format!("--dependency=afterany:{array}"));
        let last = sbatch(&of_last, &command).map_err(|reason| {
            Failure::Failed(format!("{reason}. The shards are submitted as job {array}; when they end, run without --slurm to gather them"))
        })?;
        let Job { id, status, .. } = last;
        if !status.success() {
            return Err(Failure::Failed(format!(
                "job {id}, which writes the tables, failed ({status}); its log is in {logs}"
            )));
        }
        let (verb, purpose) = if chosen.wait {
            ("Ran", "which wrote")
        } else {
            ("Submitted", "to write")
        };
        match chosen.quiet {
            true => Ok(()),
            false => console::print(format!(
                "{verb} job array {array} with {shards} shards, and job {id} {purpose} the tables.\nLogs: {logs}\n"
            )),
        }
    }

    /// The plain run, as a line of `sh` in which no path can act as code.
    fn run_command(&self, out: &str) -> Result<String, Failure> {
        let program = std::env::current_exe().map_err(|error| {
            Failure::Failed(format!("cannot find this program's path: {error}"))
        })?;
        let file = &self.source.experiment;
        let experiment = if file.is_file() {
            full_path(file)?
        } else {
            file.display().to_string()
        };
        let mut words = match self.launcher {
            [] => vec![full_path(&program)?],
            words => words
                .iter()
                .map(|word| word.display().to_string())
                .collect(),
        };
        words.extend(["run".into(), experiment, "--out".into(), out.into()]);
        words.extend(self.source.seed.map(|seed| format!("--seed={seed}")));
        let quoted = |words: &[String]| {
            shlex::try_join(words.iter().map(String::as_str))
                .map_err(|error| Failure::BadInput(error.to_string()))
        };
        // The manifest records the way from here to the experiment. A node that lacks this folder goes on.
        let (here, run) = (quoted(&[full_path(Path::new("."))?])?, quoted(&words)?);
        Ok(format!(
            "cd {here}; exec {run} --threads \"${{SLURM_CPUS_ON_NODE:-1}}\""
        ))
    }
}

impl Options {
    fn parse(lines: &[String], shards: u32) -> Result<Self, String> {
        let mut words = Vec::new();
        for line in lines {
            words.extend(
                shlex::split(line).ok_or(format!("--sbatch has an unclosed quote: {line}"))?,
            );
        }
        let mut options = Self {
            wait: std::env::var_os(WAIT_VARIABLE).is_some(),
            ..Self::default()
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--quiet" | "-Q" => options.quiet = true,
                "--wait" | "-W" => options.wait = true,
                "-QW" | "-WQ" => (options.quiet, options.wait) = (true, true),
                "--array" | "-a" => {
                    options.throttle = throttle(&words.next().unwrap_or_default(), shards)?
                }
                _ => match word.strip_prefix("--array=").or(word.strip_prefix("-a")) {
                    Some(tasks) => options.throttle = throttle(tasks, shards)?,
                    None => options.shared.push(word),
                },
            }
        }
        Ok(options)
    }

    fn names_clusters(&self) -> bool {
        let names = |word: &String| word.starts_with("--cluster") || word.starts_with("-M");
        self.shared.iter().any(names) || std::env::var_os("SBATCH_CLUSTERS").is_some()
    }
}

/// sbatch reads this as `--wait`.
const WAIT_VARIABLE: &str = "SBATCH_WAIT";

/// The limit after `%` in the value of `--array`, whose tasks must be the shards.
fn throttle(value: &str, shards: u32) -> Result<Option<u32>, String> {
    let all = format!("1-{shards}");
    let (tasks, most) = value
        .split_once('%')
        .map_or((value, None), |(tasks, most)| (tasks, Some(most)));
    match most.map(str::parse).transpose() {
        Ok(most) if tasks.is_empty() || tasks == all => Ok(most),
        _ => Err(format!(
            "--sbatch has --array={value}, but the tasks of --slurm {shards} are {all}; to run two at a time, write --array={all}%2"
        )),
    }
}

fn full_path(path: &Path) -> Result<String, Failure> {
    let text = absolute(path)
        .ok()
        .and_then(|path| path.into_os_string().into_string().ok());
    text.ok_or_else(|| {
        Failure::BadInput(format!(
            "{} cannot go into a job script; use a path of plain text",
            path.display()
        ))
    })
}

/// Submits one command.
fn sbatch(options: &[String], command: &str) -> Result<Job, String> {
    let child = Command::new("sbatch")
        .arg("--parsable")
        .args(options)
        .env_remove(WAIT_VARIABLE)
        .env_remove("SBATCH_ARRAY_INX")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let mut child = child
        .map_err(|error| format!("cannot start sbatch: {error}; without Slurm, use --shard I/N"))?;
    if let Some(mut script) = child.stdin.take() {
        // If sbatch has already quit, its status and message say more than the broken pipe.
        let _ = write!(script, "#!/bin/sh\n{command}\n");
    }
    let output = child
        .wait_with_output()
        .map_err(|error| format!("sbatch failed: {error}"))?;
    // The last line is `id` or `id;cluster`; some sites print a greeting before it.
    let printed = String::from_utf8_lossy(&output.stdout);
    let mut fields = printed.lines().last().unwrap_or_default().trim().split(';');
    match fields.next().and_then(|id| id.parse().ok()) {
        Some(id) => Ok(Job {
            id,
            cluster: fields.next().map(String::from),
            status: output.status,
        }),
        None => Err(format!("sbatch submitted no job ({})", output.status)),
    }
}
