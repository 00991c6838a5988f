//! What a report says, and in which order.

mod conclusion;
mod disclosures;
mod findings;
mod parameters;
mod provenance;
mod scores;
mod significance;

use itertools::iproduct;
use semigraph_experiment::OutputFile;
use semigraph_experiment::results::{Figure, Results, Score};
use semigraph_stats::{Analysis, Comparison, ScoreTable, analyse};

pub(crate) use self::conclusion::conclude;
use crate::document::{Block, Document, Entry, ReportTable, RowKind};
use crate::figure::{critical_difference, curve, profiles, runs};
use crate::scores::Wording;

/// The parts that every output of one table shares.
pub(crate) struct Contents<'a> {
    pub title: &'a str,
    pub analysis: &'a Analysis,
    /// The main table, with its disclosures.
    scores: ReportTable,
    /// None for a table that semigraph did not compute.
    results: Option<&'a Results>,
    figures: &'a [Figure],
    /// What to call a column.
    unit: &'static str,
}

impl<'a> Contents<'a> {
    pub fn of_experiment(
        results: &'a Results,
        figures: &'a [Figure],
        analysis: &'a Analysis,
    ) -> Self {
        Self {
            title: if results.title.is_empty() {
                &results.name
            } else {
                &results.title
            },
            analysis,
            scores: scores::of_experiment(results, analysis),
            results: Some(results),
            figures,
            unit: if disclosures::columns_share_data(results) {
                "column"
            } else {
                "data set"
            },
        }
    }

    pub fn of_comparison(title: &'a str, table: &ScoreTable, analysis: &'a Analysis) -> Self {
        Self {
            title,
            analysis,
            scores: scores::of_comparison(table, analysis),
            results: None,
            figures: &[],
            unit: "data set",
        }
    }

    /// For a terminal and for Markdown. The conclusion comes last, where a terminal leaves the eye.
    pub fn summary(&self) -> Document {
        let mut blocks = vec![Block::Table(self.main_table())];
        if let Some(results) = self.results {
            blocks.extend(self.findings(results));
            blocks.extend(parameters::chosen(results));
        }
        blocks.extend(self.tests());
        blocks.extend([Block::Heading("Conclusion"), self.conclusion()]);
        Document {
            title: self.title.into(),
            blocks,
        }
    }

    /// Everything, with the conclusion first.
    pub fn page(
        &self,
        pictures: &[OutputFile],
        diagram: &OutputFile,
        profiles: &[OutputFile],
    ) -> Document {
        let figure = |file: &OutputFile| Block::Figure(String::from_utf8_lossy(&file.bytes).into());
        let mut blocks = vec![self.conclusion(), Block::Heading("Results")];
        blocks.extend(pictures.iter().map(figure));
        blocks.push(Block::Table(self.main_table()));
        blocks.extend(
            self.results
                .map_or_default(|results| self.findings(results)),
        );
        if !self.analysis.order.is_empty() {
            blocks.extend([
                Block::Heading("Critical-difference diagram"),
                figure(diagram),
            ]);
        }
        blocks.extend(self.tests());
        if let Some(results) = self.results {
            blocks.extend(parameters::chosen(results));
            blocks.extend(profiles.iter().map(figure));
            blocks.extend(parameters::grids(results));
        }
        blocks.push(Block::Heading("How to reproduce"));
        blocks.extend(self.results.map_or_else(
            || provenance::of_comparison(self.analysis),
            provenance::of_experiment,
        ));
        Document {
            title: self.title.into(),
            blocks,
        }
    }

    pub fn main_table(&self) -> ReportTable {
        self.upright(&self.scores)
    }

    /// The curves, then the pictures of single runs.
    pub fn pictures(&self) -> Vec<OutputFile> {
        let Some(results) = self.results else {
            return Vec::new();
        };
        let of_score = |(swept, score): (_, Score)| {
            let name = match score == results.score {
                true => "curve.svg".into(),
                false => format!("curve-{}.svg", score.name()),
            };
            let svg = curve::draw(results, swept, score, &self.labels(), &self.marks());
            OutputFile::new(name, svg)
        };
        let curves = iproduct!(&results.curve, results.scores()).map(of_score);
        let of_runs = |figure: &Figure| {
            let svg = runs::draw(figure, results.task);
            OutputFile::new(format!("{}.svg", figure.name), svg)
        };
        curves.chain(self.figures.iter().map(of_runs)).collect()
    }

    pub fn diagram(&self) -> OutputFile {
        let mut notes = self.marks();
        if self.analysis.omnibus.is_none() {
            notes.insert(0, conclude(self.analysis, self.unit));
        }
        let svg = critical_difference::draw(self.analysis, &self.labels(), &notes);
        OutputFile::new("critical-difference.svg", svg)
    }

    pub fn profiles(&self) -> Vec<OutputFile> {
        self.results.map(profiles::draw_all).unwrap_or_default()
    }

    fn tests(&self) -> Vec<Block> {
        significance::blocks(self.analysis, &self.names(), &self.marks())
    }

    /// What follows the main table.
    fn findings(&self, results: &Results) -> Vec<Block> {
        let mut blocks = disclosures::failures(results);
        blocks.extend(findings::critical_points(results));
        for score in results.scores().into_iter().skip(1) {
            let comparison = Comparison {
                higher_is_better: score.higher_is_better(),
                ..results.comparison
            };
            let analysis = analyse(&results.table_of(score), &comparison)
                .ok()
                .filter(|_| score != Score::Count);
            let mut table = scores::of_score(results, score, analysis.as_ref());
            if let Some(analysis) = analysis.filter(|analysis| analysis.omnibus.is_some()) {
                table.note(None, conclude(&analysis, self.unit));
            }
            let heading = Wording::of(score, results.task).heading;
            blocks.extend([Block::Heading(heading), Block::Table(self.upright(&table))]);
        }
        blocks.extend(findings::of_figures(self.figures));
        blocks
    }

    /// A sweep has many columns and few methods, so it reads better downwards.
    fn upright(&self, table: &ReportTable) -> ReportTable {
        match self.results.filter(|results| results.curve.is_some()) {
            Some(results) => {
                table.transposed("Column", table.headers.len() - 1 - results.columns.len())
            }
            None => table.clone(),
        }
    }

    /// What the marks on names mean.
    fn marks(&self) -> Vec<String> {
        self.results.map(disclosures::in_brief).unwrap_or_default()
    }

    fn labels(&self) -> Vec<String> {
        self.names().iter().map(Entry::marked).collect()
    }

    fn conclusion(&self) -> Block {
        let tested = self.results.filter(|_| self.analysis.omnibus.is_some());
        let mut sentences = tested.map_or_default(disclosures::caveats);
        sentences.insert(0, conclude(self.analysis, self.unit));
        Block::Quote(sentences.join(" "))
    }

    /// The name of each method, with its marks.
    fn names(&self) -> Vec<Entry> {
        let methods = self
            .scores
            .rows
            .iter()
            .filter(|row| row.kind != RowKind::Detail);
        methods.map(|row| row.entries[0].clone()).collect()
    }
}

/// `value` to so many decimals, or the sign of an empty cell.
fn fixed_point(value: Option<f64>, decimals: usize) -> String {
    value.map_or(crate::document::MISSING.into(), |value| {
        format!("{value:.decimals$}")
    })
}
