mod intervals;
mod structure;

use intervals::{Attribute, Coder, Group};
use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, softmax};
use semigraph_core::{Features, Row};
use semigraph_graph::algebra::Matrix;
use structure::Counts;

use crate::prelude::*;
use crate::reduce::{self, Scores};

parameter_struct! {
    /// Naive Bayes with discretisation and structural improvement, ACBE (Martínez Arroyo 2007). It is
    /// supervised.
    ///
    /// **Rule.** Each column starts with two intervals of equal width. Two phases then alternate while
    /// the leave-one-out accuracy on the labels rises: cuts are added, removed or moved to minimise the
    /// description length of the classes; and columns are dropped if independent of the class, and
    /// dropped or joined if dependent on each other. Prediction is naive Bayes over the groups of
    /// columns, with one added to every count.
    ///
    /// **Defaults.** Independence is tested by G at the level 0.05.
    ///
    /// **Cost.** A sort of the labelled rows per column, then a test for each pair of kept columns.
    ///
    /// **Departures.** The source leaves the score, the thresholds and the search open, so intervals
    /// will differ from its author's. Of a wider table only the best `columns` enter the search. The last
    /// informative group is never dropped, since a handful of labels can pass no test. A tie goes to the
    /// class that is labelled first.
    pub struct NaiveBayes {
        /// The significance level at which columns count as dependent.
        #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 1))]
        pub level: f64 = 0.05,
        /// The most columns that enter the search: those that describe the classes best on their own.
        #[schemars(range(min = 1, max = 500))]
        pub columns: usize = 50,
    }
}

const MOST_ROUNDS: u64 = 10;

impl Parameters for NaiveBayes {}

impl Method for NaiveBayes {
    const ABOUT: About = About {
        name: "naive-bayes",
        version: 2,
        summary: "Naive Bayes that cuts each column into intervals by description length, drops useless columns and joins dependent ones (ACBE).",
        assumes: "A few columns tell the classes apart, in any units, and there are tens of labels per class; it learns nothing from the unlabelled rows.",
        cost: "Time in proportion to labels × columns, plus labels × the square of the columns kept; linear memory.",
        source: "Martínez Arroyo (2007)",
        graph: GraphUse::None,
        needs_features: true,
        quick_rows: |_, _| 50_000,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, labelled, classes) = problem.sizes();
        let columns = problem.shape.columns() as f64;
        let kept = columns.min(self.columns as f64);
        let work =
            5.0 * labelled * (columns + kept * kept) * SCATTERED + 10.0 * rows * kept * LOOKUP;
        let held = 24.0 * labelled * (kept * classes + problem.shape.entries() as f64 / rows);
        problem.cost(Cost::default(), held * BYTE + work)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let (method, features) = (self.clone(), setup.context.features()?.clone());
        reduce::classifier(move |labels, progress| method.scores(&features, labels, progress))
    }
}

struct Model {
    groups: Vec<Group>,
    /// The labels that leave-one-out gets right.
    correct: usize,
    rounds: u64,
}

impl NaiveBayes {
    /// Counts often tie, so the classes are numbered by their first labels: the result must not
    /// depend on their names.
    fn scores(
        &self,
        features: &Features,
        labels: &Labels,
        progress: &dyn Progress,
    ) -> Result<Scores, MethodError> {
        let (rows, classes) = (labels.row_count(), labels.class_count());
        let (mut places, mut seen) = (vec![None; classes], 0..);
        let mut place =
            |class: usize| *places[class].get_or_insert_with(|| seen.next().unwrap_or(0));
        let pairs = labels.iter().map(|(row, class)| (row as u32, place(class)));
        let renumbered = Labels::new(rows, classes, pairs)?;
        let model = self.fit(features, &renumbered, progress);
        let mut scores = model.predict(features, &renumbered);
        let score = |row: usize, class| scores.values[row][place(class) as usize];
        scores.values = Matrix::from_fn(rows, classes, score);
        Ok(scores)
    }

    fn fit(&self, features: &Features, labels: &Labels, progress: &dyn Progress) -> Model {
        let coder = Coder::new(labels, progress);
        let mut groups = self.best_columns(features, labels, &coder);
        let mut best: Option<Model> = None;
        for rounds in 1..=MOST_ROUNDS {
            groups.iter_mut().for_each(|group| coder.discretise(group));
            let correct;
            (groups, correct) = structure::improve(groups, labels, self.level, progress);
            if best.as_ref().is_some_and(|best| correct <= best.correct) {
                break;
            }
            best = Some(Model {
                groups: groups.clone(),
                correct,
                rounds,
            });
        }
        best.expect("the first round is always kept")
    }

    /// Each column that varies as a discretised group of its own, in the order of the table.
    fn best_columns(&self, features: &Features, labels: &Labels, coder: &Coder<'_>) -> Vec<Group> {
        let alone = |column: usize| {
            let rows = labels.iter().map(|(row, _)| features.row(row));
            let values = rows.map(|row| value(row, column));
            let mut group = Group(vec![Attribute::new(column, values.collect())?]);
            coder.discretise(&mut group);
            Some(group)
        };
        let mut held = vec![false; features.columns()];
        for (row, _) in labels.iter() {
            let entries = features.row(row).entries();
            entries.for_each(|(at, _)| held[at] = true);
        }
        let columns = (0..held.len()).into_par_iter().filter(|&at| held[at]);
        let length = |column| Some((coder.length(&alone(column)?), column));
        let mut ranked: Vec<(i64, usize)> = columns.filter_map(length).collect();
        ranked.sort_unstable();
        ranked.truncate(self.columns);
        ranked.sort_unstable_by_key(|entry| entry.1);
        ranked.iter().filter_map(|entry| alone(entry.1)).collect()
    }
}

impl Model {
    fn predict(&self, features: &Features, labels: &Labels) -> Scores {
        let table =
            |group: &Group| Counts::new(&group.codes(), group.arity(), labels).log_chances(0.0);
        let tables: Vec<Matrix> = self.groups.iter().map(table).collect();
        // The small step gives a tie to the earlier class, whatever the rounding.
        let prior =
            |(count, place): (usize, u32)| libm::log(count as f64 + 1.0) - 1e-12 * f64::from(place);
        let priors: Vec<f64> = labels.per_class().into_iter().zip(0..).map(prior).collect();
        let mut scores = Matrix::new(
            features.rows(),
            priors.len(),
            priors.repeat(features.rows()),
        );
        let rows = scores.values.par_chunks_mut(priors.len()).enumerate();
        rows.with_min_len(1024).for_each(|(row, scores)| {
            for (group, table) in self.groups.iter().zip(&tables) {
                let code = group.code(|attribute| value(features.row(row), attribute.column));
                add_scaled(scores, 1.0, &table[code]);
            }
            softmax(scores);
        });
        let mut scores = Scores::solved(scores).after(self.rounds, true);
        scores.explanation = Some(self.describe(labels));
        scores
    }

    fn describe(&self, labels: &Labels) -> Explanation {
        let columns = |group: &Group| group.0.iter().map(|member| member.column).collect();
        let needed = |group: &Group| 5 * (group.arity() - 1) * (labels.class_count() - 1);
        let most_needed = self.groups.iter().map(needed).max();
        Explanation::Columns {
            kept: self.groups.iter().map(columns).collect(),
            correct: self.correct,
            labels: labels.count(),
            reliable: Some(labels.count()) >= most_needed,
        }
    }
}

fn value(row: Row<'_>, column: usize) -> f64 {
    match row {
        Row::Dense(values) => values[column],
        Row::Sparse(columns, values) => columns
            .binary_search(&(column as u32))
            .map_or(0.0, |at| values[at]),
    }
}
