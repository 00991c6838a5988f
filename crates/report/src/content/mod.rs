//! What a report says, and in which order.

mod conclusion;
mod confusion;
mod disclosures;
mod findings;
mod parameters;
mod provenance;
mod published;
mod scores;
mod significance;
mod splits;

use itertools::{Itertools, chain};
use semigraph_experiment::results::{Figure, Results, Score};
use semigraph_stats::{Analysis, Comparison, ScoreTable, analyse};

pub(crate) use self::conclusion::conclude;
pub(crate) use self::splits::intervals_csv;
use crate::document::{Block, Document, Entry, ReportTable};
use crate::scores::Wording;

/// The parts that every output of one table shares.
pub(crate) struct Contents<'a> {
    pub title: &'a str,
    pub analysis: &'a Analysis,
    /// None for a table that semigraph did not compute.
    pub results: Option<&'a Results>,
    pub figures: &'a [Figure],
    /// The main table in file order, with its disclosures.
    scores: ReportTable,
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

    /// One screen: the table, what went wrong, the deciding test and the conclusion.
    pub fn glance(&self) -> Document {
        let published = self
            .results
            .and_then(|results| published::table(results, false));
        let tables = chain!(
            [self.main_table()],
            published.map(|table| self.upright(table))
        );
        self.document(chain!(
            tables.map(|table| Block::Table(table.abridged())),
            self.findings(),
            significance::bayesian(self.analysis, &self.names()),
            [self.deciding_test()],
            self.conclusion(),
        ))
    }

    /// Every table, for a terminal and for Markdown. The conclusion comes last, where a terminal leaves the eye.
    pub fn summary(&self) -> Document {
        self.document(chain!(
            self.tables(),
            self.results.map_or_default(parameters::chosen),
            self.tests(),
            [Block::Heading("Conclusion"), self.deciding_test()],
            self.conclusion(),
        ))
    }

    /// Everything, with the conclusion first.
    pub fn page(&self, pictures: Vec<Block>, diagram: Block, profiles: Vec<Block>) -> Document {
        let diagram = [Block::Heading("Critical-difference diagram"), diagram];
        let of_results = |blocks: fn(&Results) -> Vec<Block>| self.results.map_or_default(blocks);
        self.document(chain!(
            self.conclusion(),
            [self.deciding_test(), Block::Heading("Results")],
            pictures,
            self.tables(),
            diagram
                .into_iter()
                .filter(|_| !self.analysis.order.is_empty()),
            self.tests(),
            of_results(parameters::chosen),
            profiles,
            of_results(parameters::grids),
            of_results(confusion::matrices),
            [Block::Heading("How to reproduce")],
            self.results.map_or_else(
                || provenance::of_comparison(self.analysis),
                provenance::of_experiment
            ),
        ))
    }

    pub fn main_table(&self) -> ReportTable {
        self.upright(self.by_rank(self.scores.clone()))
    }

    /// Computed against published rows.
    pub fn published_table(&self) -> Option<ReportTable> {
        Some(self.upright(published::table(self.results?, true)?))
    }

    /// The table of each score but the ranked one.
    pub fn other_tables(&self) -> Vec<(Score, ReportTable)> {
        let Some(results) = self.results else {
            return Vec::new();
        };
        let table = |score: Score| {
            let scores = results.table_of(score);
            let comparison = Comparison {
                higher_is_better: score.higher_is_better(),
                control: results
                    .comparison
                    .control
                    .filter(|&row| row < scores.methods.len()),
                ..results.comparison
            };
            let analysis = analyse(&scores, &comparison)
                .ok()
                .filter(|_| score != Score::Count);
            let mut table = scores::of_score(results, score, analysis.as_ref());
            for (row, name) in table.rows.iter_mut().zip(self.names()) {
                row.entries[0] = name;
            }
            for note in self.footnotes() {
                table.note(None, note);
            }
            if let Some(analysis) = analysis.filter(|analysis| analysis.omnibus.is_some()) {
                table.detail(None, conclude(&analysis, self.unit), "");
            }
            (score, self.upright(self.by_rank(table)))
        };
        results.scores().into_iter().skip(1).map(table).collect()
    }

    /// The name of each method, with its marks.
    pub fn labels(&self) -> Vec<String> {
        self.names().iter().map(Entry::marked).collect()
    }

    /// What a figure of `score` must say: what was measured, then the [`Self::footnotes`].
    pub fn figure_notes(&self, score: Option<Score>) -> Vec<String> {
        let caption = match self.results.zip(score) {
            Some((results, score)) => scores::caption(results, score),
            None => self.scores.caption.clone(),
        };
        let untested = (score.is_none() && self.analysis.omnibus.is_none())
            .then(|| conclude(self.analysis, self.unit));
        chain!([caption], untested, self.footnotes()).collect()
    }

    /// What the marks on names mean, and how the columns differ.
    fn footnotes(&self) -> Vec<String> {
        self.results.map_or_default(|results| {
            chain!(
                disclosures::in_brief(results),
                disclosures::protocol(results)
            )
            .collect()
        })
    }

    fn document(&self, blocks: impl Iterator<Item = Block>) -> Document {
        Document {
            title: self.title.into(),
            blocks: blocks.collect(),
        }
    }

    fn tables(&self) -> Vec<Block> {
        let task = self.results.map_or_default(|results| results.task);
        let others = self.other_tables().into_iter();
        let others = others.map(|(score, table)| (Wording::of(score, task).heading, table));
        let published = self
            .published_table()
            .map(|table| ("Regenerated against published", table));
        let intervals = self.results.and_then(splits::intervals);
        let intervals = intervals.map(|table| ("Confidence intervals", self.upright(table)));
        let headed = |(heading, table)| [Block::Heading(heading), Block::Table(table)];
        let rest = chain!(published, others, intervals).flat_map(headed);
        chain!([Block::Table(self.main_table())], self.findings(), rest).collect()
    }

    fn tests(&self) -> Vec<Block> {
        let (names, marks) = (
            self.names(),
            self.results.map_or_default(disclosures::in_brief),
        );
        let mut blocks = significance::blocks(self.analysis, &names, &marks);
        blocks.extend(significance::bayesian(self.analysis, &names));
        blocks
    }

    fn findings(&self) -> Vec<Block> {
        let of_results = |results| {
            chain!(
                disclosures::failures(results),
                findings::critical_points(results)
            )
        };
        chain!(
            self.results.into_iter().flat_map(of_results),
            findings::of_figures(self.figures)
        )
        .collect()
    }

    /// A table in file order, sorted as the ranked score sorts the methods. Those without a rank come last.
    fn by_rank(&self, mut table: ReportTable) -> ReportTable {
        let order = self
            .analysis
            .order
            .iter()
            .copied()
            .chain(0..table.rows.len());
        table.rows = order
            .unique()
            .filter_map(|row| table.rows.get(row).cloned())
            .collect();
        table
    }

    /// A sweep has many columns and few methods, so it reads better downwards.
    fn upright(&self, table: ReportTable) -> ReportTable {
        match self.results.filter(|results| results.curve.is_some()) {
            Some(results) => {
                table.transposed("Column", table.headers.len() - 1 - results.columns.len())
            }
            None => table,
        }
    }

    fn deciding_test(&self) -> Block {
        let sentences = [conclude(self.analysis, self.unit)].into_iter();
        Block::Paragraph(
            sentences
                .chain(conclusion::critical_difference(self.analysis))
                .join(" "),
        )
    }

    /// Who wins, what reproduces, and what must travel with that when it is quoted.
    fn conclusion(&self) -> Option<Block> {
        let leader = conclusion::leader(self.analysis);
        let caveats = self
            .results
            .filter(|_| leader.is_some())
            .map_or_default(disclosures::caveats);
        let text = chain!(
            leader,
            self.results.map_or_default(published::verdict),
            caveats
        )
        .join(" ");
        (!text.is_empty()).then_some(Block::Quote(text))
    }

    fn names(&self) -> Vec<Entry> {
        self.scores.column(0).cloned().collect()
    }
}

/// `value` to so many decimals, or the sign of an empty cell.
fn fixed_point(value: Option<f64>, decimals: usize) -> String {
    value.map_or(crate::document::MISSING.into(), |value| {
        format!("{value:.decimals$}")
    })
}
