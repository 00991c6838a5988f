use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use polars::prelude::{DataFrame, ParquetReader, SerReader};
use semigraph::experiment::Manifest;
use semigraph::experiment::results::{Measurement, Results};

/// A small experiment with a stochastic search, a deterministic search and a fixed row.
pub const STUDY: &str = r#"seed = 1

[data]
sets = [{ path = "blobs.csv" }, "Iris"]
labelled = 12
splits = 3

[[method]]
name = "Walk"
kind = "particles"
lambda = [0.2, 0.6]
visits = 30
repeats = 2

[[method]]
name = "Spread"
kind = "lgc"
graph = { k = [5, 8] }

[[method]]
name = "Near"
kind = "nearest-neighbour"

[selection]
by = "test"
"#;

/// An empty folder to run commands in.
pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Two overlapping classes, so that errors are neither zero nor equal across settings.
pub fn blobs(rows: usize) -> String {
    let line = |row: usize| {
        let (class, wobble) = (row % 2, |turn: f64| ((row * row) as f64 * turn).sin());
        format!(
            "{:.4},{:.4},{}\n",
            class as f64 + wobble(0.7),
            class as f64 + wobble(1.3),
            ["cat", "dog"][class]
        )
    };
    (0..rows)
        .map(line)
        .fold("x,y,label\n".into(), |text, line| text + &line)
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `study.toml` and `blobs.csv`.
    pub fn with(study: &str) -> Self {
        let desk = Self::new();
        desk.write("study.toml", study);
        desk.write("blobs.csv", blobs(120));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_semigraph"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> Ran {
        Ran::from(self.command(arguments).output().unwrap()).with_status(status)
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        self.exits(0, arguments)
    }

    /// The hash of each file directly in `folder`.
    pub fn files(&self, folder: &str) -> BTreeMap<String, u64> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let paths = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let hash = |path: &Path| {
            BuildHasherDefault::<DefaultHasher>::new().hash_one(fs::read(path).unwrap())
        };
        paths
            .filter(|path| path.is_file())
            .map(|path| (path.file_name().unwrap().display().to_string(), hash(&path)))
            .collect()
    }

    pub fn results(&self, folder: &str) -> Results {
        Manifest::read(&self.path(folder)).unwrap().results
    }

    pub fn cell(&self, folder: &str, row: &str, column: &str) -> Measurement {
        self.results(folder)
            .cell(row, column)
            .unwrap()
            .measurement()
            .unwrap()
            .clone()
    }

    /// The rows of `trials.parquet`, as text by column.
    pub fn trials(&self, folder: &str) -> Vec<BTreeMap<String, String>> {
        self.parquet(&format!("{folder}/trials.parquet"))
    }

    pub fn parquet(&self, name: &str) -> Vec<BTreeMap<String, String>> {
        let file = fs::File::open(self.path(name)).unwrap();
        let frame: DataFrame = ParquetReader::new(file).finish().unwrap();
        let row = |at| {
            frame
                .columns()
                .iter()
                .map(|column| {
                    (
                        column.name().to_string(),
                        column.get(at).unwrap().str_value().into(),
                    )
                })
                .collect()
        };
        (0..frame.height()).map(row).collect()
    }

    pub fn store_logs(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(folder).join("store"))
            .into_iter()
            .flatten();
        entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|end| end == "log"))
            .collect()
    }

    /// How many trials were ever computed into `folder`.
    pub fn computed(&self, folder: &str) -> usize {
        let lines = |log| {
            fs::read(log)
                .unwrap()
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count()
        };
        self.store_logs(folder).into_iter().map(lines).sum()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no `{text}` in:\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }
}
