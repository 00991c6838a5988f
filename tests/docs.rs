//! The README and the manual: their links resolve, and their examples work as written.
//!
//! `crates/python/tests/test_docs.py` runs the examples in Python.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::{Desk, repository};

/// The guide whose commands need more than Rust.
const NEEDS_PYTHON: &str = "docs/guides/own-method.md";

#[derive(Default)]
struct Page {
    path: PathBuf,
    blocks: Vec<Block>,
    links: Vec<String>,
    anchors: Vec<String>,
}

struct Block {
    language: String,
    code: String,
    /// False after a comment that starts with `Not run:`.
    runs: bool,
}

impl Page {
    fn read(path: &Path) -> Self {
        let source = fs::read_to_string(path).unwrap();
        let mut page = Self {
            path: path.into(),
            ..Self::default()
        };
        let (mut text, mut language, mut runs) = (String::new(), String::new(), true);
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Html(html) if html.starts_with("<!-- Not run:") => runs = false,
                Event::Text(words) | Event::Code(words) => text.push_str(&words),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    language = name.to_string();
                    text.clear();
                }
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push(Block {
                        language: language.clone(),
                        code: text.clone(),
                        runs,
                    });
                    runs = true;
                }
                _ => {}
            }
        }
        page
    }

    /// Runs its commands in order, in one empty folder, and counts them.
    fn run_commands(&self) -> usize {
        let (desk, mut ran) = (Desk::new(), 0);
        for block in self.blocks.iter().filter(|block| block.language == "sh") {
            for line in block.code.replace("\\\n", "").lines() {
                println!("{}: {line}", self.path.display());
                match arguments(line) {
                    Some(arguments) if block.runs => {
                        desk.ok(&arguments);
                        ran += 1;
                    }
                    // A run that takes too long can still be checked.
                    Some(arguments) if arguments.starts_with("run ") => {
                        desk.ok(&format!("{arguments} --dry-run"));
                    }
                    _ => assert!(!block.runs, "put `<!-- Not run: why -->` before this block"),
                }
            }
        }
        ran
    }
}

impl Block {
    /// The file that its first line names, and the rest.
    fn quotation(&self) -> Option<(&str, &str)> {
        self.code.strip_prefix("# examples/")?.split_once('\n')
    }
}

/// As GitHub makes it.
fn anchor(heading: &str) -> String {
    let heading = heading.to_lowercase().replace(' ', "-");
    heading.replace(
        |sign: char| !(sign.is_alphanumeric() || "-_".contains(sign)),
        "",
    )
}

/// Those of a line that calls semigraph, with full paths for the repository's files.
fn arguments(line: &str) -> Option<String> {
    let starts = ["semigraph ", "cargo run --release -- "];
    let rest = starts.iter().find_map(|start| line.strip_prefix(start))?;
    let mut words = shlex::split(rest).unwrap();
    for word in &mut words {
        let path = repository().join(word.as_str());
        if word.contains('/') && path.is_file() {
            *word = path.display().to_string();
        }
    }
    Some(shlex::try_join(words.iter().map(String::as_str)).unwrap())
}

fn files_under(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path, extensions));
        } else if path
            .extension()
            .is_some_and(|end| extensions.iter().any(|&wanted| end == wanted))
        {
            files.push(path);
        }
    }
    files
}

fn pages() -> Vec<Page> {
    let mut paths = files_under(&repository().join("docs"), &["md"]);
    let others = [
        "README.md",
        "CHANGELOG.md",
        "examples/README.md",
        "crates/python/README.md",
    ];
    paths.extend(others.map(|name| repository().join(name)));
    paths.iter().map(|path| Page::read(path)).collect()
}

#[test]
fn every_command_runs() {
    let mut pages = pages();
    pages.retain(|page| !page.path.ends_with(NEEDS_PYTHON));
    let ran: usize = pages.iter().map(Page::run_commands).sum();
    assert!(ran >= 10, "{ran}");
}

#[test]
#[ignore = "needs Python with SciPy"]
fn python_rows_run_as_in_the_guide() {
    assert!(Page::read(&repository().join(NEEDS_PYTHON)).run_commands() > 0);
}

#[test]
fn quotations_match_their_files_and_other_experiments_are_valid() {
    let (mut quotations, mut experiments) = (0, 0);
    for page in pages() {
        println!("{}", page.path.display());
        for block in &page.blocks {
            if let Some((name, quoted)) = block.quotation() {
                let file = fs::read_to_string(repository().join("examples").join(name)).unwrap();
                assert!(file.contains(quoted), "{name} lacks:\n{quoted}");
                quotations += 1;
            } else if block.language == "toml" && block.runs {
                Desk::with(&block.code).ok("run study.toml --dry-run");
                experiments += 1;
            }
        }
    }
    assert!(quotations > 0 && experiments > 0);
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut followed = 0;
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link.as_str(), ""));
            let target = match file {
                "" => page.path.clone(),
                _ => page.path.parent().unwrap().join(file),
            };
            let has_anchor = || {
                Page::read(&target)
                    .anchors
                    .iter()
                    .any(|known| known == anchor)
            };
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{} links to {link}",
                page.path.display()
            );
            followed += 1;
        }
    }
    assert!(followed >= 100, "{followed}");
}

#[test]
fn the_pages_that_the_code_names_exist() {
    let mut named = 0;
    for folder in ["crates", "benches", "experiments"] {
        for path in files_under(&repository().join(folder), &["rs", "py", "toml", "md"]) {
            let text = fs::read_to_string(&path).unwrap();
            let words = text.split([' ', '\n', '`', '(', ')', '"']);
            for word in words.filter(|word| word.starts_with("docs/")) {
                let page = repository().join(word.trim_end_matches(['.', ',']));
                assert!(page.exists(), "{} names {word}", path.display());
                named += 1;
            }
        }
    }
    assert!(named > 0);
}

#[test]
fn the_readme_shows_the_committed_table() {
    let committed = fs::read_to_string(repository().join("results/chapelle10/table.md")).unwrap();
    let readme = Page::read(&repository().join("README.md"));
    let table = readme.blocks.iter().find(|block| block.language == "text");
    let rows = table.unwrap().code.lines().skip(1);
    let rows: Vec<(&str, &str)> = rows.filter_map(|row| row.split_once("  ")).collect();
    assert!(!rows.is_empty());
    for (name, cells) in rows {
        let start = format!("| {name} |");
        let row = committed
            .lines()
            .find(|row| row.starts_with(&start))
            .unwrap();
        for cell in cells.split_whitespace() {
            let number = cell.split(['*', '[']).next().unwrap();
            assert!(row.contains(number), "README.md has {number} in {row}");
        }
    }
}
