//! The commands and the pieces of experiment files in the README and the manual work as written.

use std::fs;

use crate::support::{Desk, STUDY, blobs, repository};

/// Each block of `language`, with its page.
fn examples(language: &str) -> Vec<(String, String)> {
    let manual = fs::read_dir(repository().join("docs")).unwrap();
    let pages = manual
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([repository().join("README.md")]);
    let mut examples = Vec::new();
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        for rest in text.split(&format!("```{language}\n")).skip(1) {
            let (block, _) = rest.split_once("```").unwrap();
            examples.push((page.display().to_string(), block.into()));
        }
    }
    examples
}

/// A file for a name that the examples use for the reader's own.
fn stand_in(name: &str) -> Option<String> {
    let ring = |first: usize| (0..8).map(move |at| (first + at, first + (at + 1) % 8));
    let edges = ring(0).chain(ring(8)).chain([(0, 8)]);
    let rows = blobs(120);
    let partly_labelled = rows.lines().enumerate().map(|(at, row)| match at {
        ..=20 => format!("{row}\n"),
        _ => format!("{}\n", row.trim_end_matches(char::is_alphabetic)),
    });
    Some(match name {
        "study.toml" => STUDY.into(),
        "mine.csv" | "wine.csv" | "new.csv" => partly_labelled.collect(),
        "edges.csv" => edges.fold("source,target\n".into(), |text, (a, b)| {
            text + &format!("{a},{b}\n")
        }),
        "known.csv" => "node,label\n3,a\n4,a\n11,b\n12,b\n".into(),
        "people.csv" => (0..16).fold("node,age\n".into(), |text, at| {
            text + &format!("{at},{}\n", 20 + at * at % 37)
        }),
        "scores.csv" => "method,p,q,r\nNew,1,2,3\nOld,2,4,5\n".into(),
        _ => return None,
    })
}

#[test]
fn every_command_runs() {
    let mut ran = 0;
    for (page, block) in examples("sh") {
        // A command may use what an earlier one of its block wrote.
        let desk = Desk::new();
        for line in block.replace("\\\n", "").lines() {
            let starts = ["semigraph ", "cargo run --release -- "];
            let Some(rest) = starts.iter().find_map(|start| line.strip_prefix(start)) else {
                continue;
            };
            let mut words = shlex::split(rest).unwrap();
            words.truncate(
                words
                    .iter()
                    .take_while(|word| !word.starts_with(['>', '|']))
                    .count(),
            );
            desk.write("blobs.csv", blobs(120));
            for word in words.clone().iter().filter(|_| words[0] != "new") {
                stand_in(word).inspect(|content| desk.write(word, content));
            }
            for word in words.iter_mut().filter(|word| word.contains('/')) {
                if repository().join(&word).is_file() {
                    *word = repository().join(&word).display().to_string();
                }
            }
            // Whole tables take minutes, and the nightly check recomputes them.
            let is_quick = words.iter().any(|word| word == "quick");
            match &*words[0] {
                "run" if !is_quick && !rest.contains("--dry-run") => words.push("--dry-run".into()),
                "check" => words.push("--help".into()),
                _ => {}
            }
            println!("{page}: {line}");
            desk.ok(&shlex::try_join(words.iter().map(String::as_str)).unwrap());
            ran += 1;
        }
    }
    assert!(ran >= 10, "{ran}");
}

#[test]
fn every_piece_of_an_experiment_is_valid_in_a_whole_one() {
    let pieces = examples("toml");
    assert!(!pieces.is_empty());
    for (page, mut study) in pieces {
        for (table, default) in [
            ("[data]", "sets = [\"Iris\"]\nlabelled = 15"),
            ("[[method]]", "kind = \"lgc\""),
        ] {
            if !study.contains(table) {
                study += &format!("\n{table}\n{default}\n");
            }
        }
        println!("{page}:\n{study}");
        Desk::for_examples(&study).ok("run study.toml --dry-run");
    }
}
