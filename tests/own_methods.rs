//! Rows that run a user's code. The ignored tests need `python3` with the packages of `.ci/requirements.txt`.

use std::process::Command;

use crate::support::{Desk, Ran, STUDY, repository};

fn study(method: &str) -> Desk {
    let data = "[data]\nsets = [{ path = \"blobs.csv\" }]\nlabelled = 12\nsplits = 3";
    Desk::with(&format!(
        "{data}\n[[method]]\nkind = \"lgc\"\n[[method]]\nname = \"Mine\"\n{method}"
    ))
}

fn copy_example(desk: &Desk, name: &str) {
    let path = repository().join("examples/own-method").join(name);
    desk.write(name, std::fs::read(path).unwrap());
}

fn examples() -> Desk {
    let desk = Desk::new();
    let entries = std::fs::read_dir(repository().join("examples/own-method")).unwrap();
    for entry in entries.flatten().filter(|entry| entry.path().is_file()) {
        copy_example(&desk, entry.file_name().to_str().unwrap());
    }
    desk
}

fn printed_by_python(desk: &Desk, code: &str) -> Vec<f64> {
    let mut python = Command::new("python3");
    python.args(["-c", code]).current_dir(desk.path(""));
    let ran = Ran::from(python.output().unwrap()).with_status(0);
    ran.stdout.split_whitespace().flat_map(str::parse).collect()
}

fn failure(desk: &Desk) -> String {
    desk.exits(1, "run study.toml --out out");
    assert!(desk.cell("out", "lgc", "blobs").error.is_some());
    desk.results("out")
        .cell("Mine", "blobs")
        .unwrap()
        .failure()
        .unwrap()
        .into()
}

#[test]
fn mistakes_are_found_without_running_anything() {
    for (method, message) in [
        ("kind = \"python\"", "`estimator` is missing"),
        (
            "kind = \"python\"\nestimator = \"mine.py\"",
            "file.py:Class",
        ),
        (
            "kind = \"python\"\nestimator = \"mine.py:A\"",
            "there is no file mine.py",
        ),
        (
            "kind = \"python\"\nestimator = \"a:A\"\nt = 3",
            "parameters = { t =",
        ),
        (
            "kind = \"command\"\ncommand = \"Rscript mine.R\"",
            "no shell reads it",
        ),
        (
            "kind = \"command\"\ncommand = \"a\"\ntimeout = -1",
            "seconds above 0",
        ),
    ] {
        study(method).exits(2, "run study.toml").says(message);
    }
    let absent = study("kind = \"command\"\ncommand = [\"./absent\"]");
    assert!(failure(&absent).starts_with("cannot start"));
}

#[cfg(unix)]
mod commands {
    use std::time::{Duration, Instant};

    use super::*;

    /// A shell script that runs `body` for each request. `$all` says that every row is of class 0.
    fn scripted(body: &str, keys: &str) -> Desk {
        let desk = study(&format!(
            "kind = \"command\"\ncommand = [\"sh\", \"mine.sh\"]\n{keys}"
        ));
        let all = format!("\"classes\":{:?}", [0; 120]);
        let script = format!(
            "echo $$ >> started\nall='{all}'\nid=0\nwhile read -r request; do\nid=$((id + 1))\n{body}\ndone\n"
        );
        desk.write("mine.sh", script);
        desk
    }

    const ANSWER: &str = r#"echo "semigraph-answer: {\"id\":$id,$all}""#;

    fn is_running(process: &str) -> bool {
        let mut list = Command::new("ps");
        let state = list
            .args(["-o", "stat=", "-p", process])
            .output()
            .unwrap()
            .stdout;
        state
            .trim_ascii()
            .first()
            .is_some_and(|&state| state != b'Z')
    }

    fn eventually(holds: impl Fn() -> bool) {
        let started = Instant::now();
        while !holds() {
            assert!(started.elapsed() < Duration::from_secs(20));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[test]
    fn one_worker_serves_every_trial_and_sees_no_test_label() {
        let body = format!(
            "echo \"$request\" | tee -a requests; printf 'noise \\377'; echo more >&2\n{ANSWER}"
        );
        let desk = scripted(
            &body,
            "repeats = 2\nparameters = { t = { from = 1, to = 2 }, sizes = [[4, 4]] }",
        );
        desk.ok("run study.toml --dry-run")
            .says("Mine runs code: sh mine.sh");
        assert!(!desk.path("started").exists());
        desk.ok("run study.toml --out out --threads 1");
        assert_eq!(desk.read("started").lines().count(), 1);
        assert_eq!(desk.cell("out", "Mine", "blobs").runs, 6);
        let requests = desk.read("requests");
        assert!(requests.contains(r#""parameters":{"t":2,"sizes":[4,4]}"#));
        for line in requests.lines() {
            let request: serde_json::Value = serde_json::from_str(line).unwrap();
            let labels = request["labels"].as_array().unwrap();
            assert!(labels.iter().filter(|&label| *label != -1).count() <= 12);
            assert!(!std::path::Path::new(request["features"].as_str().unwrap()).exists());
        }
        desk.ok("check out");
    }

    #[test]
    fn editing_the_script_recomputes_its_row_alone() {
        let desk = scripted(ANSWER, "");
        desk.ok("run study.toml").says("0 stored, 6 to compute");
        desk.ok("run study.toml").says(" 0 to compute");
        desk.edit("mine.sh", "id=0", "id=0 # edited");
        desk.ok("run study.toml").says("3 stored, 3 to compute");
    }

    #[test]
    fn code_that_the_script_mentions_is_watched_and_its_log_is_not() {
        let desk = scripted(&format!(". ./helper.sh; echo $id >> log.txt\n{ANSWER}"), "");
        desk.write("helper.sh", "");
        desk.ok("run study.toml");
        desk.ok("run study.toml").says(" 0 to compute");
        desk.write("helper.sh", "# edited");
        desk.ok("run study.toml").says("3 stored, 3 to compute");
    }

    #[test]
    fn code_that_is_edited_during_a_run_is_not_stored_as_the_old() {
        let desk = scripted(". ./helper.sh", "");
        desk.write("helper.sh", format!("echo '{ANSWER}' > helper.sh; exit"));
        desk.exits(1, "run study.toml --out out --threads 1");
        let failures = desk
            .trials("out")
            .into_iter()
            .map(|trial| trial["failure"].clone());
        let refused = failures.filter(|why| why.contains("helper.sh was changed during the run"));
        assert_eq!(refused.count(), 2);
    }

    #[test]
    fn shards_serve_it_too() {
        let desk = scripted(ANSWER, "parameters = { t = [1, 2] }");
        desk.ok("run study.toml --out whole");
        let file = desk.path("study.toml").display().to_string();
        for shard in 1..=2 {
            desk.ok(&format!("run '{file}' --out parts --shard {shard}/2"));
        }
        desk.ok("run study.toml --out parts").says(" 0 to compute");
        assert_eq!(desk.files("parts"), desk.files("whole"));
    }

    #[test]
    fn every_fault_fails_the_cell_with_its_cause() {
        let answer = |json: &str| format!(r#"echo 'semigraph-answer: {{"id":'$id',{json}}}'"#);
        for (body, cause) in [
            (answer(r#""error":"no luck""#), "no luck"),
            (
                "echo out of wits >&2; exit 3".into(),
                "(exit status: 3): out of wits",
            ),
            (
                "printf '1%%\\r2%%'; sleep 600".into(),
                "`timeout` of 2 s: 2%",
            ),
            (
                "echo careful >&2; head -c 200000 /dev/zero; echo; echo stop; exit".into(),
                "careful; it also printed: stop",
            ),
            (answer("nonsense"), "malformed"),
            (answer(r#""hex_scores":"3ff""#), "16 hex digits per score"),
            (
                answer(r#""classes":[0]"#),
                "has 1 rows, and the data has 120",
            ),
            (
                format!("all=$(echo $all | tr 0 7)\n{ANSWER}"),
                "there is no class 7",
            ),
            (format!("id=9\n{ANSWER}"), "`id` is not that of the request"),
        ] {
            let reason = failure(&scripted(&body, "timeout = 2"));
            assert!(reason.contains(cause), "{reason}");
        }
    }

    #[test]
    fn no_worker_or_child_of_one_outlives_a_run_even_a_killed_one() {
        let desk = scripted(&format!("sleep 600 & echo $! >> started\n{ANSWER}"), "");
        desk.ok("run study.toml");
        eventually(|| !desk.read("started").lines().any(is_running));

        let desk = scripted("sleep 600 & echo $! >> started; touch busy; wait", "");
        let mut run = desk
            .command("run study.toml")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| desk.path("busy").exists());
        assert!(desk.read("started").lines().any(is_running));
        run.kill().unwrap();
        run.wait().unwrap();
        eventually(|| !desk.read("started").lines().any(is_running));
    }
}

/// Scores the rows of [`PEERS`] on the exported splits, without semigraph.
const PLAIN_PYTHON: &str = r#"
import csv, numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score
from sklearn.semi_supervised import LabelSpreading
from sklearn.svm import SVC

x = np.loadtxt("data/iris-features.csv", delimiter=",")
lines = list(csv.DictReader(open("data/iris-splits.csv")))
def part(split, role):
    return np.array([(int(l["index"]), int(l["class"])) for l in lines if (l["split"], l["role"]) == (split, role)]).T
for supervised in (None, LogisticRegression, SVC):
    scores = []
    for split in "123":
        (train, given), (test, truth) = part(split, "train"), part(split, "test")
        y = np.full(len(x), -1)
        y[train] = given
        if supervised:
            model = supervised().fit(x[train], given)
            found = model.predict(x[test])
            chances = (model.decision_function if supervised is SVC else model.predict_proba)(x[test])
        else:
            model = LabelSpreading(gamma=0.5).fit(x, y)
            found, chances = model.transduction_[test], model.label_distributions_[test]
        scores.append([np.mean(found != truth), f1_score(truth, found, average="macro"),
            balanced_accuracy_score(truth, found), roc_auc_score(np.eye(3)[truth], chances)])
    print(*100 * np.mean(scores, axis=0))
"#;

const PEERS: &str = r#"
data = { sets = ["Iris"], labelled = 9, splits = 3 }
compare.also = ["macro-f1", "balanced-accuracy", "auc"]
method = [
    { name = "Spreading", kind = "python", estimator = "sklearn.semi_supervised:LabelSpreading", parameters = { gamma = 0.5 } },
    { name = "Logistic", kind = "python", estimator = "sklearn.linear_model:LogisticRegression", supervised = true },
    { name = "SVM", kind = "python", estimator = "sklearn.svm:SVC", supervised = true },
]"#;

/// The errors of the rows of `peers.toml`.
const PLAIN_PEERS: &str = r#"
import csv, graphlearning, numpy as np, scipy.io
from sklearn.semi_supervised import LabelSpreading

x = np.loadtxt("data/digit1-features.csv", delimiter=",")
graph = scipy.io.mmread("data/digit1-graph-1.mtx").tocsr()
lines = list(csv.DictReader(open("data/digit1-splits.csv")))
errors = []
for split in {line["split"] for line in lines}:
    part = lambda role: np.array([(int(l["index"]), int(l["class"])) for l in lines if (l["split"], l["role"]) == (split, role)]).T
    (train, given), (test, truth) = part("train"), part("test")
    y = np.full(len(x), -1)
    y[train] = given
    spread = LabelSpreading(gamma=2, alpha=0.9, max_iter=100).fit(x, y).transduction_
    poisson = graphlearning.ssl.poisson(graph).fit_predict(train, given)
    errors.append([np.mean(found[test] != truth) for found in (spread, poisson)])
print(*100 * np.mean(errors, axis=0))
"#;

#[test]
#[ignore = "needs Python with scikit-learn"]
fn python_rows_score_as_in_plain_python_on_the_exported_splits() {
    let desk = Desk::with(PEERS);
    desk.ok("run study.toml --out out");
    desk.ok("export study.toml --out data");
    let (results, expected) = (desk.results("out"), printed_by_python(&desk, PLAIN_PYTHON));
    assert_eq!(expected.len(), 12);
    for (at, expected) in expected.into_iter().enumerate() {
        let found = results
            .mean(at / 4, 0, results.scores()[at % 4])
            .unwrap()
            .value;
        assert!(
            (found - expected).abs() < 1e-4,
            "{at}: {found} against {expected}"
        );
    }
}

#[test]
#[ignore = "needs Python with scikit-learn and GraphLearning"]
fn python_peers_err_on_digit1_as_in_plain_python() {
    let desk = examples();
    desk.ok("run peers.toml --out out");
    desk.ok("export peers.toml --out data");
    let expected = printed_by_python(&desk, PLAIN_PEERS);
    let found = desk.results("out").table().scores.concat();
    assert_eq!((found.len(), expected.len()), (2, 2));
    for (found, expected) in found.into_iter().flatten().zip(expected) {
        assert!(
            (found - expected).abs() < 1e-4,
            "{found} against {expected}"
        );
    }
}

#[test]
#[ignore = "needs Python with pyarrow"]
fn python_filters_the_trials_while_reading_them() {
    let desk = Desk::with(STUDY);
    desk.ok("run study.toml --out out");
    let code = "import pyarrow.parquet as pq
print(len(pq.read_table('out/trials.parquet', filters=[('method', '=', 'Near')])))";
    assert_eq!(printed_by_python(&desk, code), [6.0]);
}

#[test]
#[ignore = "needs Python with SciPy"]
fn python_code_from_elsewhere_must_be_watched() {
    let desk = study("kind = \"python\"\nestimator = \"mine.py:HeatKernel\"\ngraph = {}");
    copy_example(&desk, "heat.py");
    desk.write("far/away.py", desk.read("heat.py"));
    desk.write(
        "mine.py",
        "import sys\nsys.path.append('far')\nfrom away import HeatKernel",
    );
    assert!(failure(&desk).contains("an edit of `away` would go unnoticed; add sources = ["));
    desk.edit(
        "study.toml",
        "graph = {}",
        "graph = {}\nsources = [\"far\"]",
    );
    desk.ok("run study.toml --out out");
    desk.edit("far/away.py", "3.0", "4.0");
    desk.ok("run study.toml --out out")
        .says("3 stored, 3 to compute");
}

#[test]
#[ignore = "needs pdflatex with booktabs, and Python with SciPy"]
fn the_guide_ends_in_one_page_that_nothing_overflows() {
    let desk = examples();
    desk.ok("run study.toml");
    for _ in 0..2 {
        let mut latex = Command::new("pdflatex");
        latex
            .args(["-interaction=nonstopmode", "paper"])
            .current_dir(desk.path(""));
        Ran::from(latex.output().unwrap())
            .with_status(0)
            .prints("(1 page,");
    }
    let log = desk.read("paper.log");
    assert!(
        !log.contains("Overfull") && !log.contains("Warning"),
        "{log}"
    );
}

#[test]
#[ignore = "needs Python with SciPy"]
fn python_gets_its_graph_and_seed_and_reports_its_own_exceptions() {
    let desk = study(
        "kind = \"python\"\nestimator = \"mine.py:Noisy\"\ngraph = { k = [5, 8] }\nrepeats = 2",
    );
    copy_example(&desk, "heat.py");
    desk.write(
        "mine.py",
        "import os, numpy as np\nfrom heat import HeatKernel\nclass Noisy(HeatKernel):\n    def fit(self, X, y, graph):\n        \
         os.write(1, b'semigraph-answer: none')\n        graph.data *= np.random.rand(graph.nnz)\n        super().fit(X, y, graph)\n",
    );
    desk.ok("run study.toml --out out --threads 1");
    desk.ok("run study.toml --out again --threads 3");
    assert_eq!(desk.files("out"), desk.files("again"));
    assert!(desk.cell("out", "Mine", "blobs").error < Some(40.0));
    desk.edit("heat.py", "self.t = t", "raise KeyError('no luck')");
    assert_eq!(failure(&desk), "KeyError: 'no luck' (heat.py, line 12)");
}

#[test]
#[ignore = "needs Rscript with jsonlite, and Python with NumPy"]
fn the_examples_in_r_and_python_agree() {
    let desk = examples();
    desk.ok("run commands.toml --out out");
    let errors = desk.results("out").table().scores;
    assert!(errors[0] == errors[1] && errors[0][0] < Some(15.0));
}
