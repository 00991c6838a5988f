//! Which views there are, and how many of them a data set of a given size gets.

use std::sync::Arc;

use semigraph_core::{Features, Graph, Shape};
use semigraph_graph::pca::{PrincipalComponents, Units};
use semigraph_graph::{Context, GraphSpec, Knn};

use super::feature_view::{Coordinates, FeatureKernel};
use super::graph_view::GraphKernel;
use super::probe::Probe;
use super::ranks::ranked;
use super::smoother::Reach;
use super::view::View;
use crate::MethodError;

/// A way to place the rows in space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Placement(Source, Form);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Source {
    Raw,
    Standardised,
    Ranked,
}

/// What is done to the source's principal components.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    Plain,
    /// Rows get unit length, so that distances measure angles about the mean.
    Angles,
    Leading(usize),
    /// Each component is divided by the root of its standard deviation.
    HalfWhitened,
    Whitened,
}

use Form::{Angles, HalfWhitened, Leading, Plain, Whitened};
use Source::{Ranked, Raw, Standardised};

/// Placement, neighbours and prior of each graph. Large tables get only the first few.
const GRAPHS: [(Placement, usize, f64); 10] = [
    (Placement(Raw, Plain), 10, 0.0),
    (Placement(Standardised, HalfWhitened), 10, 0.3),
    (REFERENCE, 10, 0.0),
    (Placement(Raw, Angles), 10, 0.0),
    (Placement(Raw, Angles), 4, 0.8),
    (Placement(Raw, Plain), 3, 0.8),
    (Placement(Ranked, Angles), 20, 0.0),
    (Placement(Standardised, Angles), 10, 0.0),
    (Placement(Raw, Leading(5)), 10, 0.0),
    (Placement(Raw, Leading(20)), 10, 0.0),
];

/// Class boundaries are judged on this placement's graph, which no choice of units affects.
const REFERENCE: Placement = Placement(Ranked, Plain);

/// Placement, sharpness (`None` for a linear kernel) and prior of the other views.
pub(super) const KERNELS: [(Placement, Option<f64>, f64); 10] = [
    (Placement(Raw, Leading(2)), None, 0.0),
    (Placement(Raw, Plain), None, -0.5),
    (Placement(Standardised, Plain), None, -0.5),
    (Placement(Standardised, HalfWhitened), None, -0.2),
    (Placement(Standardised, Whitened), None, -0.2),
    (Placement(Raw, Leading(20)), Some(1.0), -0.6),
    (Placement(Standardised, Plain), Some(1.0), -0.6),
    (Placement(Standardised, HalfWhitened), Some(1.0), -0.3),
    (Placement(Standardised, HalfWhitened), Some(4.0), -0.7),
    (Placement(Standardised, Whitened), Some(1.0), 0.7),
];

/// Whitening more components than this only amplifies noise.
const MOST_WHITENED: usize = 128;
/// Ranking copies the table, so larger ones go without.
pub(super) const MOST_RANKED_ENTRIES: usize = 30_000_000;

/// What is built once for a data set.
#[derive(Default)]
pub(super) struct Views {
    pub views: Vec<View>,
    pub probe: Probe,
    /// The first graph that was built from a table.
    pub main_graph: Option<(GraphSpec, Arc<Graph>)>,
}

impl Views {
    /// The views of the features and those of the network.
    pub(super) fn new(context: &Context) -> Result<Self, MethodError> {
        let input = context.input();
        let mut catalogue = match input.features() {
            Some(_) => of_table(context)?,
            None => Self::default(),
        };
        if let Some(graph) = input.network() {
            if catalogue.views.is_empty() {
                catalogue.probe = Probe::new(graph);
            }
            let view = |(name, reach): (&str, Reach)| View {
                name: format!("{name} diffusion on the network"),
                prior: 0.0,
                kernel: Box::new(GraphKernel::new(graph.clone(), reach, context.progress())),
            };
            (catalogue.views).extend([("long", Reach::Long), ("short", Reach::Short)].map(view));
        }
        Ok(catalogue)
    }
}

/// The views of a table; none if its rows are all equal.
fn of_table(table: &Context) -> Result<Views, MethodError> {
    let (features, shape) = (table.features()?, table.input().shape());
    let recipes = graphs_for(shape);
    let sources = Sources::new(features, shape, &recipes)?;
    let mut built = Views::default();
    for (at, &(placement, ..)) in recipes.iter().enumerate() {
        let is_built = recipes[..at].iter().any(|recipe| recipe.0 == placement);
        let coordinates = sources.place(placement, search_dimensions(shape));
        let Some(coordinates) = coordinates.filter(|_| !is_built) else {
            continue;
        };
        // Graphs on one placement share its neighbour search.
        let context = table.derived(coordinates.table(shape.rows)?);
        for &(_, k, prior) in recipes.iter().filter(|recipe| recipe.0 == placement) {
            let k = k.min(shape.rows - 1);
            let spec = GraphSpec::Knn(Knn {
                k,
                ..Knn::default()
            });
            let graph = context.graph(&spec)?;
            built
                .main_graph
                .get_or_insert_with(|| (spec, graph.clone()));
            if built.views.is_empty() || placement == REFERENCE {
                built.probe = Probe::new(&graph);
            }
            built.views.push(View {
                name: format!("{k}-neighbour graph on {placement}"),
                prior,
                kernel: Box::new(GraphKernel::new(graph, Reach::Long, table.progress())),
            });
        }
    }
    for (placement, sharpness, prior) in KERNELS {
        if let Some(coordinates) = sources.place(placement, usize::MAX) {
            let kernel = FeatureKernel::new(coordinates, sharpness, shape.rows, table.progress());
            let kind = match sharpness {
                None => "linear model",
                Some(sharpness) if sharpness > 1.0 => "narrow Gaussian kernel",
                Some(_) => "Gaussian kernel",
            };
            built.views.push(View {
                name: format!("{kind} on {placement}"),
                prior,
                kernel: Box::new(kernel),
            });
        }
    }
    Ok(built)
}

/// The graphs that a table of this size gets: all up to 40,000 rows, then ever fewer.
pub(super) fn graphs_for(shape: Shape) -> Vec<(Placement, usize, f64)> {
    let fewest = if shape.rows > 500_000 { 2 } else { 3 };
    let can_rank = shape.entries() <= MOST_RANKED_ENTRIES;
    let affordable = GRAPHS
        .into_iter()
        .filter(|recipe| can_rank || recipe.0.0 != Ranked);
    affordable
        .take((400_000 / shape.rows.max(1)).max(fewest))
        .collect()
}

/// How many principal components stand for a table: 256, or what 400 MB of axes hold.
pub(super) fn components(shape: Shape) -> usize {
    let columns = shape.columns().max(1);
    (50_000_000 / columns).clamp(8, 256).min(columns)
}

/// In how many of those the neighbours are sought.
pub(super) fn search_dimensions(shape: Shape) -> usize {
    components(shape).min(match shape.rows {
        ..=50_000 => 256,
        50_001..=500_000 => 64,
        _ => 32,
    })
}

/// The principal components of each [`Source`].
struct Sources {
    raw: Arc<PrincipalComponents>,
    standardised: Arc<PrincipalComponents>,
    ranked: Option<Arc<PrincipalComponents>>,
}

impl Sources {
    fn new(
        features: &Arc<Features>,
        shape: Shape,
        graphs: &[(Placement, usize, f64)],
    ) -> Result<Self, MethodError> {
        let fit =
            |table, units| PrincipalComponents::new(table, units, components(shape)).map(Arc::new);
        let needs_ranks = graphs.iter().any(|recipe| recipe.0.0 == Ranked);
        let fit_ranks = || fit(Arc::new(ranked(features)?), Units::Raw);
        let plain = |units| move || fit(features.clone(), units);
        let ((raw, standardised), ranked) = rayon::join(
            || rayon::join(plain(Units::Raw), plain(Units::Standard)),
            || needs_ranks.then(fit_ranks).transpose(),
        );
        Ok(Self {
            raw: raw?,
            standardised: standardised?,
            ranked: ranked?,
        })
    }

    /// At most `most` coordinates; `None` if there are none, or if they add nothing to the plain ones.
    fn place(&self, Placement(source, form): Placement, most: usize) -> Option<Coordinates> {
        let components = match source {
            Raw => &self.raw,
            Standardised => &self.standardised,
            Ranked => self.ranked.as_ref()?,
        };
        let available = components.variances().len();
        let (count, whitening) = match form {
            Leading(count) if count >= available => return None,
            // In few dimensions the length is too much of a row to throw away.
            Angles if available < 4 => return None,
            Leading(count) => (count, 0.0),
            Plain | Angles => (available, 0.0),
            HalfWhitened => (available.min(MOST_WHITENED), 0.5),
            Whitened => (available.min(MOST_WHITENED), 1.0),
        };
        let (count, is_angular) = (count.min(most), form == Angles);
        (count > 0).then(|| Coordinates::new(components.clone(), count, whitening, is_angular))
    }
}

impl std::fmt::Display for Placement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let source = match self.0 {
            Raw => "raw",
            Standardised => "standardised",
            Ranked => "ranked",
        };
        match self.1 {
            Plain => write!(f, "{source} features"),
            Angles => write!(f, "angles of {source} features"),
            Leading(count) => write!(f, "{count} principal components"),
            HalfWhitened => write!(f, "half-whitened features"),
            Whitened => write!(f, "whitened features"),
        }
    }
}
