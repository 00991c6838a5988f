//! The views of a table's columns, or of the terms of its text.

use std::sync::Arc;

use itertools::Itertools;
use semigraph_core::{Graph, Measure, Part, Progress};
use semigraph_graph::{Context, GraphSpec};

use super::neighbours::{Deferred, FEW_ROWS, Origin, graph_budget, recipe, searching};
use super::{GAUSSIAN, Kind, LINEAR, NARROW, OUT, Priors, View};
use crate::MethodError;
use crate::auto::learners::{Diffusion, Learner, Likeness, linear_model};
use crate::auto::space::{Averaging, Columns, Coordinates, Points, component_budget, ranked};

/// A way to place the rows in space.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Placement(Source, Form);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    /// In the units of the user's file.
    Raw,
    Standardised,
    Ranked,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    /// The columns themselves. All other forms start from the principal components.
    Columnwise,
    Plain,
    /// Rows get unit length, so that distances measure angles about the mean.
    Angles,
    /// Angles, averaged over their graph.
    Smoothed,
    Leading(usize),
    /// Each component is divided by the root of its standard deviation.
    HalfWhitened,
    Whitened,
}

use Form::{Angles, Columnwise, HalfWhitened, Leading, Plain, Smoothed, Whitened};
use Source::{Ranked, Raw, Standardised};

/// Each view's priors among those that take classes for clusters, and those that take columns one by one.
#[rustfmt::skip]
const VIEWS: &[(Kind, Placement, Priors)] = &[
    (Kind::Graph(10), Placement(Raw, Plain), [0.0, -0.3]),
    (Kind::Graph(3), Placement(Raw, Plain), [0.7, OUT]),
    (Kind::Graph(10), Placement(Raw, Angles), [0.0, -0.7]),
    (Kind::Graph(4), Placement(Raw, Angles), [2.2, OUT]),
    (Kind::Graph(10), Placement(Raw, Leading(5)), [-0.9, OUT]),
    (Kind::Graph(10), Placement(Raw, Leading(20)), [1.3, OUT]),
    (Kind::Graph(10), Placement(Standardised, Plain), [-0.5, 0.2]),
    (Kind::Graph(10), Placement(Standardised, HalfWhitened), [0.2, 0.1]),
    (Kind::Graph(10), Placement(Ranked, Plain), [-1.3, 0.0]),
    (LINEAR, Placement(Raw, Leading(2)), [-0.2, OUT]),
    (LINEAR, Placement(Raw, Plain), [-0.2, 0.2]),
    (LINEAR, Placement(Standardised, Plain), [-0.3, -0.1]),
    (LINEAR, Placement(Standardised, HalfWhitened), [0.7, 0.0]),
    (LINEAR, Placement(Standardised, Whitened), [0.0, 0.0]),
    (LINEAR, Placement(Ranked, Leading(3)), [OUT, 1.0]),
    (GAUSSIAN, Placement(Raw, Leading(20)), [0.2, OUT]),
    (GAUSSIAN, Placement(Standardised, Plain), [0.1, 0.0]),
    (GAUSSIAN, Placement(Standardised, HalfWhitened), [0.7, 0.0]),
    (NARROW, Placement(Standardised, HalfWhitened), [0.2, -0.2]),
    (GAUSSIAN, Placement(Standardised, Whitened), [0.3, 0.2]),
    (Kind::Kernel(Likeness::Laplace), Placement(Ranked, Columnwise), [OUT, 0.0]),
    (Kind::Forest, Placement(Ranked, Columnwise), [OUT, 0.2]),
    (Kind::Forest, Placement(Standardised, Columnwise), [0.0, -0.3]),
    (Kind::Selection, Placement(Ranked, Columnwise), [OUT, 0.5]),
    (Kind::Selection, Placement(Standardised, Columnwise), [-0.7, 1.1]),
    (Kind::Discriminant, Placement(Raw, Smoothed), [-1.3, -0.1]),
    (Kind::Discriminant, Placement(Raw, Angles), [-1.2, 0.0]),
];

/// A table of at most so many columns gets its exact principal components.
pub(in crate::auto) const MOST_NARROW: usize = 256;
/// Whitening more components than this only amplifies noise; a wide table gets no more.
const MOST_COMPONENTS: usize = 128;
/// From this many columns in one unit on, angles say more than distances.
const LEAST_FOR_ANGLES: usize = 32;
const FEW_COLUMNS: usize = 64;
const TOPICS: usize = 16;

/// Some columns of a data set, and their views.
pub(super) struct Table {
    pub views: Vec<View>,
    pub is_mixed: bool,
    pub main_graph: Option<(GraphSpec, Arc<Graph>)>,
    noun: &'static str,
    raw: Arc<Points>,
    standardised: Arc<Points>,
    standard_columns: Option<Arc<Points>>,
    ranked: Option<Arc<Points>>,
    ranked_columns: Option<Arc<Points>>,
    smoothed: Option<Arc<Points>>,
}

impl Table {
    /// The `chosen` columns vary. `topics` are further columns.
    pub fn new(
        context: &Context,
        columns: &Arc<Columns>,
        chosen: &[usize],
        topics: Option<&Points>,
    ) -> Result<Self, MethodError> {
        let mut table = Self::without_views(columns, chosen, topics)?;
        context.progress().advance(0.25);
        table.add_graphs(context)?;
        for &(kind, placement, priors) in VIEWS
            .iter()
            .filter(|view| !matches!(view.0, Kind::Graph(_)))
        {
            let subject = table.subject(placement);
            if kind == Kind::Discriminant && table.smoothed.is_none() {
                // It is for embeddings and text, which have many columns in one unit.
                continue;
            }
            if (kind, placement) == (LINEAR, Placement(Raw, Plain)) && chosen.len() > MOST_NARROW {
                let kernel = linear_model(columns.clone(), columns.raw_weights(chosen));
                table.views.push(View::new(kind, &subject, priors, kernel));
            } else if let Some(coordinates) = table.place(placement) {
                table
                    .views
                    .push(View::on(kind, coordinates, &subject, priors));
            }
        }
        Ok(table)
    }

    /// The placement in which class boundaries are judged; no choice of units affects it.
    pub fn reference(&self) -> Coordinates {
        let unitless = self.place(Placement(Ranked, Plain));
        unitless.unwrap_or_else(|| Coordinates::angles(&self.standardised, usize::MAX))
    }

    /// A few standardised columns that sum up the table.
    pub fn topics(&self) -> Result<Points, MethodError> {
        let source = self.smoothed.as_ref().unwrap_or(&self.raw);
        let leading = Coordinates::new(source, usize::MAX).components(TOPICS)?;
        Ok(Arc::unwrap_or_clone(leading).standardised())
    }

    fn without_views(
        columns: &Columns,
        chosen: &[usize],
        topics: Option<&Points>,
    ) -> Result<Self, MethodError> {
        let rows = columns.features.rows();
        let budget = component_budget(rows);
        let is_text = columns.features.measure(chosen[0]) == Measure::Term;
        let is_bag = is_text || (chosen.len() > MOST_NARROW && columns.are_counts(chosen, 0.05));
        let (is_mixed, is_narrow) = (
            !is_bag && columns.are_mixed(chosen),
            !is_bag && chosen.len() <= MOST_NARROW.min(budget),
        );
        let (raw_weights, standard_weights) = (
            columns.raw_weights(chosen),
            columns.standard_weights(chosen),
        );
        let standard_columns = (!is_bag).then(|| {
            let own = columns.points(
                &columns.widest(chosen, &standard_weights, budget),
                &standard_weights,
            );
            Arc::new(match topics {
                Some(topics) => Points::joined(&[(&own, usize::MAX), (topics, usize::MAX)]),
                None => own,
            })
        });
        // Many columns in one unit gain little from a second and a third set of components.
        let is_rescaled =
            is_mixed || (is_narrow && (rows <= FEW_ROWS || chosen.len() <= FEW_COLUMNS));
        let to_rank = standard_columns.as_ref().filter(|_| is_rescaled);
        let ranked_columns = to_rank.map(|points| Arc::new(ranked(points)));
        let all_components =
            |points: &Arc<Points>| Coordinates::new(points, usize::MAX).components(MOST_NARROW);
        let components = |weights: &[f64]| match standard_columns.as_ref().filter(|_| is_narrow) {
            Some(points) => {
                let units = chosen.iter().map(|&at| weights[at] / standard_weights[at]);
                Coordinates::scaled(points, units.collect(), false).components(MOST_NARROW)
            }
            None => columns.components(weights, MOST_COMPONENTS.min(budget)),
        };
        let standardised = || match standard_columns.as_ref().filter(|_| is_narrow) {
            Some(points) => all_components(points),
            None => components(&standard_weights),
        };
        let (raw, standardised) = rayon::join(
            || components(&raw_weights),
            || is_rescaled.then(standardised),
        );
        let raw = raw?;
        let standardised = standardised.transpose()?.unwrap_or_else(|| raw.clone());
        let ranked = ranked_columns
            .as_ref()
            .filter(|points| points.width() <= 2 * MOST_NARROW);
        Ok(Self {
            views: Vec::new(),
            is_mixed,
            main_graph: None,
            noun: if is_text { "text" } else { "features" },
            raw,
            standardised,
            standard_columns,
            ranked: ranked.map(all_components).transpose()?,
            ranked_columns,
            smoothed: None,
        })
    }

    /// Builds the likeliest graph, and the others too unless they are more than a run may use.
    fn add_graphs(&mut self, context: &Context) -> Result<(), MethodError> {
        let (rows, progress) = (self.raw.rows(), context.progress());
        let searches = Part::of(progress, 3..10, 12);
        let main = match self.raw.width() {
            _ if self.is_mixed => Placement(Standardised, Plain),
            LEAST_FOR_ANGLES.. => Placement(Raw, Angles),
            _ => Placement(Raw, Plain),
        };
        let graphs = VIEWS
            .iter()
            .filter_map(|&(kind, placement, priors)| match kind {
                Kind::Graph(k) => Some((placement, k, priors)),
                _ => None,
            });
        let graphs = graphs.collect_vec();
        let builds_all = graphs.len() <= graph_budget(rows);
        for alike in graphs.chunk_by(|a, b| a.0 == b.0) {
            let placement = alike[0].0;
            let Some(coordinates) = self.place(placement) else {
                continue;
            };
            let search = (builds_all || placement == main)
                .then(|| searching(context, &coordinates, &searches));
            let search = search.transpose()?;
            for (turn, &(_, k, priors)) in alike.iter().enumerate() {
                let (spec, is_main) = (
                    GraphSpec::Knn(recipe(k, rows)),
                    placement == main && turn == 0,
                );
                let graph = search
                    .as_ref()
                    .map(|search| search.graph(&spec))
                    .transpose()?;
                let learner: Arc<dyn Learner> = match graph.clone() {
                    Some(graph) if builds_all => Arc::new(Diffusion::new(graph, progress)),
                    Some(graph) => Arc::new(Deferred::new(Origin::Built(graph))),
                    None => Arc::new(Deferred::new(Origin::Search(coordinates.clone(), k))),
                };
                let (kind, subject) = (Kind::Graph(k.min(rows - 1)), self.subject(placement));
                self.views.push(View {
                    deferred: (!builds_all && !is_main).then(|| coordinates.clone()),
                    ..View::new(kind, &subject, priors, learner)
                });
                if let Some(graph) = graph.filter(|_| is_main) {
                    self.smoothed = (main.1 == Angles).then(|| self.averaged(&graph, progress));
                    self.main_graph = Some((spec, graph));
                }
            }
        }
        Ok(())
    }

    /// The angles of the raw components, averaged over `graph`.
    fn averaged(&self, graph: &Graph, progress: &dyn Progress) -> Arc<Points> {
        let angles = Points::joined(&[(&self.raw, MOST_COMPONENTS)]).angles();
        let averaging = Averaging::symmetric(&[(graph, 1.0)], 0.0);
        averaging
            .spread(&angles, (0.2, 6), progress)
            .angles()
            .into()
    }

    /// `None` if the table has no such placement, or if that adds nothing to another.
    fn place(&self, Placement(source, form): Placement) -> Option<Coordinates> {
        let points = match (source, form) {
            (_, Smoothed) => self.smoothed.as_ref()?,
            (Ranked, Columnwise) => self.ranked_columns.as_ref()?,
            (_, Columnwise) => self.standard_columns.as_ref()?,
            (Standardised, Plain) if Arc::ptr_eq(&self.raw, &self.standardised) => return None,
            (Raw, _) => &self.raw,
            (Standardised, _) => &self.standardised,
            (Ranked, _) => self.ranked.as_ref()?,
        };
        Some(match form {
            Leading(count) if count >= points.width() => return None,
            // In few dimensions the length is too much of a row to throw away.
            Angles if points.width() < 4 => return None,
            Leading(count) => Coordinates::new(points, count),
            Columnwise | Plain | Smoothed => Coordinates::new(points, usize::MAX),
            Angles => Coordinates::angles(points, MOST_NARROW),
            HalfWhitened => Coordinates::whitened(points, MOST_COMPONENTS, 0.5),
            Whitened => Coordinates::whitened(points, MOST_COMPONENTS, 1.0),
        })
    }

    fn subject(&self, Placement(source, form): Placement) -> String {
        let noun = self.noun;
        let source = match source {
            _ if noun == "text" => noun,
            Raw => "raw features",
            Standardised => "standardised features",
            Ranked => "ranked features",
        };
        match form {
            Columnwise | Plain => source.into(),
            Angles => format!("angles of {source}"),
            Smoothed => format!("{noun} averaged over similar rows"),
            Leading(count) => format!("{count} principal components of {source}"),
            HalfWhitened => format!("half-whitened {noun}"),
            Whitened => format!("whitened {noun}"),
        }
    }
}
