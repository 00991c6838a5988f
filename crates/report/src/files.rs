//! The tables and figures of a report, as files.

use itertools::iproduct;
use semigraph_experiment::results::{FigureKind, Output, Results};
use semigraph_experiment::{FileStems, OutputFile};

use crate::content::Contents;
use crate::document::{Block, ReportTable};
use crate::figure::canvas::{Drawing, Medium};
use crate::figure::{critical_difference, curve, profiles, runs};
use crate::format::{html, latex, markdown};

struct Files<'a> {
    contents: &'a Contents<'a>,
    /// Starts every LaTeX label, so that a paper can hold several reports.
    label: String,
    files: Vec<OutputFile>,
}

pub(crate) fn of(contents: &Contents) -> Vec<OutputFile> {
    let name = contents
        .results
        .map_or(contents.title, |results| &results.name);
    let mut files = Files {
        contents,
        label: FileStems::default().next(&[name]),
        files: Vec::new(),
    };
    files.add("table.md", markdown::render(&contents.summary()));
    files.add_table("", &contents.main_table());
    if let Some(table) = contents.published_table() {
        files.add_table("-published", &table);
    }
    for (score, table) in contents.other_tables() {
        files.add_table(&format!("-{}", score.name()), &table);
    }
    let (labels, notes) = (contents.labels(), contents.figure_notes(None));
    let diagram = files.add_figure("critical-difference", |medium| {
        critical_difference::draw(contents.analysis, &labels, &notes, medium)
    });
    let (pictures, profiles) = contents
        .results
        .map_or_default(|results| (files.add_pictures(results), files.add_profiles(results)));
    files.add(
        "report.html",
        html::render(&contents.page(pictures, diagram, profiles)),
    );
    files.files
}

impl Files<'_> {
    fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.push(OutputFile::new(name, bytes));
    }

    fn add_table(&mut self, suffix: &str, table: &ReportTable) {
        let output: Output = self
            .contents
            .results
            .map_or_default(|results| results.output);
        let text = latex::render(
            self.contents.title,
            &format!("{}{suffix}", self.label),
            table,
            output,
        );
        self.add(format!("table{suffix}.tex"), text);
    }

    /// Returns it for the page.
    fn add_svg(&mut self, stem: &str, drawing: Drawing) -> Block {
        let block = Block::Figure(String::from_utf8_lossy(&drawing.bytes).into());
        self.add(format!("{stem}.svg"), drawing.bytes);
        block
    }

    /// As SVG, and as PDF with its LaTeX float.
    fn add_figure(&mut self, stem: &str, draw: impl Fn(Medium) -> Drawing) -> Block {
        let printed = draw(Medium::Print);
        let float = latex::figure(stem, &format!("{}-{stem}", self.label), &printed);
        self.add(format!("{stem}.tex"), float);
        self.add(format!("{stem}.pdf"), printed.bytes);
        self.add_svg(stem, draw(Medium::Screen))
    }

    /// The curves, then the pictures of single runs.
    fn add_pictures(&mut self, results: &Results) -> Vec<Block> {
        let (labels, mut blocks) = (self.contents.labels(), Vec::new());
        for (swept, score) in iproduct!(&results.curve, results.scores()) {
            let stem = match score == results.score {
                true => "curve".into(),
                false => format!("curve-{}", score.name()),
            };
            let notes = self.contents.figure_notes(Some(score));
            blocks.push(self.add_figure(&stem, |medium| {
                curve::draw(results, swept, score, &labels, &notes, medium)
            }));
        }
        for figure in self.contents.figures {
            let draw = |medium| runs::draw(figure, results.task, medium);
            blocks.push(match figure.kind {
                FigureKind::Animation => self.add_svg(&figure.name, draw(Medium::Screen)),
                _ => self.add_figure(&figure.name, draw),
            });
        }
        blocks
    }

    fn add_profiles(&mut self, results: &Results) -> Vec<Block> {
        let (mut stems, mut blocks) = (FileStems::default(), Vec::new());
        for row in &results.rows {
            for parameter in profiles::searched(row) {
                let stem = stems.next(&["error", &row.name, parameter]);
                blocks.push(self.add_figure(&stem, |medium| {
                    profiles::draw(results, row, parameter, medium)
                }));
            }
        }
        blocks
    }
}
