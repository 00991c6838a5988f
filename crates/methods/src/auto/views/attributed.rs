//! The views of a network whose vertices have features: those alone, averaged over the edges, or
//! beside the neighbours' own.

use std::sync::Arc;

use itertools::Itertools;
use semigraph_core::vector::dot;
use semigraph_core::{Graph, Part, Progress};
use semigraph_graph::pca::spread_sample;
use semigraph_graph::{Context, GraphSpec, Knn, Weights};

use super::network::{degrees, directions};
use super::{GAUSSIAN, Kind, LINEAR, NARROW, OUT, Reliance, View, recipe};
use crate::MethodError;
use crate::auto::learners::{Learner, linear_model};
use crate::auto::space::{Averaging, Columns, Coordinates, Points, component_budget};

/// Where the vertices stand.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Space {
    Own,
    /// Averaged over the vertices with similar features.
    Similar,
    /// Beside the mean of the neighbours in each direction.
    Beside,
    /// Fewer components, beside their means over one edge and over two.
    TwoSteps,
    Degrees,
    /// Degrees, and a few features with their means over the neighbours, each standardised.
    Columnwise,
    Shallow,
    /// Brought back to unit length after each step, so that hubs do not take over.
    Middle,
    Deep,
}

/// What a view takes of a space, whose columns are principal components where they are cut.
#[derive(Debug, Clone, Copy)]
enum Cut {
    All,
    /// The angles of so many components per class.
    PerClass(usize),
    Leading(usize),
}

#[rustfmt::skip]
const VIEWS: &[(Kind, Space, Cut, f64)] = &[
    (LINEAR, Space::Own, Cut::PerClass(2), -0.6),
    (LINEAR, Space::Similar, Cut::All, 0.2),
    (LINEAR, Space::Beside, Cut::All, -0.1),
    (LINEAR, Space::TwoSteps, Cut::All, -0.1),
    (GAUSSIAN, Space::Degrees, Cut::All, 0.9),
    (Kind::Forest, Space::Columnwise, Cut::All, -1.0),
    (Kind::Selection, Space::Columnwise, Cut::All, -0.9),
    (LINEAR, Space::Shallow, Cut::PerClass(2), -0.1),
    (LINEAR, Space::Middle, Cut::PerClass(2), 0.5),
    (LINEAR, Space::Deep, Cut::All, -0.5),
    (LINEAR, Space::Deep, Cut::PerClass(1), -0.1),
    (LINEAR, Space::Deep, Cut::PerClass(2), -0.3),
    (NARROW, Space::Deep, Cut::Leading(64), 0.4),
];
/// The prior of the linear model on all the features.
const ALL_FEATURES: f64 = 1.4;
/// A view that averages over edges gains this much log weight per unit of homophily above the least
/// at which that usually helps.
const PER_HOMOPHILY: f64 = 10.0;
const LEAST_HOMOPHILY: f64 = 0.2;

const COMPONENTS: usize = 128;
/// The weight, beside an edge, of a link to a similar vertex. Such links reach components without a label.
const WEAK_LINK: f64 = 0.1;

/// What the views of a network with features are made from.
pub(in crate::auto) struct Attributed {
    /// The angles of the features' principal components.
    pub angles: Arc<Points>,
    /// Over the edges.
    pub along_edges: Averaging,
    /// Over the vertices with similar features.
    pub among_similar: Averaging,
    /// The correlation between a vertex's features and the mean of its neighbours'.
    homophily: f64,
    rows: Arc<dyn Learner>,
    spaces: Vec<(Space, Arc<Points>)>,
}

impl Attributed {
    pub(super) fn new(
        context: &Context,
        graph: &Graph,
        columns: Arc<Columns>,
    ) -> Result<Self, MethodError> {
        let (input, progress) = (context.input(), context.progress());
        let (rows, mut own, few) = prepare(columns)?;
        let mut is_blank = vec![false; graph.vertices()];
        (input.featureless().iter()).for_each(|&row| is_blank[row as usize] = true);
        if let Some(features) = input.features().filter(|features| features.is_sparse()) {
            (0..graph.vertices())
                .for_each(|row| is_blank[row] |= features.row(row).entries().next().is_none());
        }
        own.change(&|row, values| {
            values
                .iter_mut()
                .for_each(|value| *value *= f32::from(!is_blank[row]))
        });
        let own = Arc::new(own);
        let [similar, closest] = similar(context, &own, &is_blank)?;
        let attributed = Self {
            angles: Points::clone(&own).angles().into(),
            along_edges: Averaging::symmetric(&[(graph, 1.0), (&closest, WEAK_LINK)], 1.0),
            among_similar: Averaging::symmetric(&[(&similar, 0.7)], 1.0),
            homophily: homophily(&own, graph),
            rows,
            spaces: Vec::new(),
        };
        let means = directions(input)
            .iter()
            .map(|arcs| Averaging::mean(arcs))
            .collect_vec();
        let beside = |points: Points, steps: usize| {
            let around = |mean: &Averaging| {
                let steps =
                    std::iter::successors(Some(points.clone()), |last| Some(mean.times(last)))
                        .skip(1)
                        .take(steps);
                steps.map(Points::normalised).collect_vec()
            };
            let parts = std::iter::once(points.clone().normalised())
                .chain(means.iter().flat_map(around))
                .collect_vec();
            Points::joined(&parts.iter().map(|part| (part, usize::MAX)).collect_vec())
        };
        let leading = |count: usize| Points::joined(&[(&own, count)]);
        let degrees = with_lengths(degrees(input, graph), context);
        let columnwise = Points::joined(&[
            (&degrees, usize::MAX),
            (&beside(few, 1).standardised(), usize::MAX),
        ]);
        let mut spaces = vec![
            (Space::Own, own.clone()),
            (
                Space::Similar,
                attributed
                    .among_similar
                    .spread(&leading(64), (0.2, 6), progress)
                    .angles()
                    .into(),
            ),
            (Space::Beside, beside(leading(COMPONENTS), 1).into()),
            (Space::TwoSteps, beside(leading(32), 2).into()),
            (Space::Degrees, degrees.into()),
            (Space::Columnwise, columnwise.into()),
        ];
        spaces.extend(attributed.smoothed(&own, progress)?);
        Ok(Self {
            spaces,
            ..attributed
        })
    }

    pub(super) fn views(&self, classes: usize) -> impl Iterator<Item = View> {
        let view = move |&(kind, space, cut, prior): &(Kind, Space, Cut, f64)| {
            let points = &self.spaces.iter().find(|it| it.0 == space)?.1;
            let (subject, reliance) = space.about();
            let prior = prior + PER_HOMOPHILY * reliance.edges * (self.homophily - LEAST_HOMOPHILY);
            let (coordinates, subject) = match cut {
                Cut::All => (Coordinates::new(points, usize::MAX), subject.into()),
                Cut::Leading(count) => (Coordinates::new(points, count), subject.into()),
                Cut::PerClass(count) => {
                    let coordinates = Coordinates::angles(points, count * classes);
                    let subject =
                        format!("{} principal components of {subject}", coordinates.width());
                    (coordinates, subject)
                }
            };
            Some(View {
                reliance,
                ..View::on(kind, coordinates, &subject, [prior, OUT])
            })
        };
        let all = View::new(
            LINEAR,
            "own features",
            [ALL_FEATURES, OUT],
            self.rows.clone(),
        );
        VIEWS.iter().filter_map(view).chain([View {
            reliance: Space::Own.about().1,
            ..all
        }])
    }

    fn smoothed(
        &self,
        own: &Arc<Points>,
        progress: &dyn Progress,
    ) -> Result<Vec<(Space, Arc<Points>)>, MethodError> {
        let half_whitened = Coordinates::whitened(own, COMPONENTS / 2, 0.5)
            .points()
            .angles();
        let smoothed = |space| match space {
            Space::Shallow => self.along_edges.spread(&half_whitened, (0.5, 4), progress),
            Space::Middle => {
                let start = Points::joined(&[(own, COMPONENTS / 2)]).angles();
                (self.along_edges).spread_with(&start, (0.1, 10), Points::angles, progress)
            }
            _ => self.along_edges.spread(&self.angles, (0.05, 20), progress),
        };
        let spaces = [
            (Space::Shallow, COMPONENTS / 2),
            (Space::Middle, COMPONENTS / 2),
            (Space::Deep, COMPONENTS),
        ];
        let reduced = |(turn, (space, most))| {
            progress.advance(0.5 + 0.15 * turn as f64);
            let points = Arc::new(smoothed(space).angles());
            Ok((
                space,
                Coordinates::new(&points, usize::MAX).components(most)?,
            ))
        };
        spaces.into_iter().enumerate().map(reduced).collect()
    }
}

impl Space {
    /// What the explanation calls it, and what it goes by.
    fn about(self) -> (&'static str, Reliance) {
        let (subject, edges, features) = match self {
            Self::Own => ("own features", 0.0, 1.0),
            Self::Similar => ("features averaged over similar vertices", 0.0, 1.0),
            Self::Beside => ("own and neighbours' features", 0.0, 1.0),
            Self::TwoSteps => ("features one and two edges away", 0.0, 0.0),
            Self::Degrees => ("degrees", 0.0, 0.0),
            Self::Columnwise => ("degrees, own and neighbours' features", 0.0, 0.0),
            Self::Shallow => ("features averaged over 4 edges", 0.5, 0.5),
            Self::Middle => ("features averaged over 10 edges", 1.0, 0.0),
            Self::Deep => ("features averaged over 20 edges", 1.0, 0.0),
        };
        (subject, Reliance { edges, features })
    }
}

/// The linear kernel on the features, their principal components, and a few columns for a forest.
fn prepare(columns: Arc<Columns>) -> Result<(Arc<dyn Learner>, Points, Points), MethodError> {
    let [terms, others] = [true, false].map(|terms| columns.varying(terms));
    let most = COMPONENTS.min(component_budget(columns.features.rows()));
    let is_bag = terms.is_empty() && columns.are_counts(&others, 0.5);
    let is_mixed =
        !is_bag && !others.is_empty() && (!terms.is_empty() || columns.are_mixed(&others));
    let mut weights = match is_mixed {
        true => columns.standard_weights(&others),
        false => columns.raw_weights(&others),
    };
    // The text counts as much as all the other columns together.
    (terms.iter()).for_each(|&term| weights[term] = (others.len().max(1) as f64).sqrt());
    let (rows, own) = if is_bag {
        let (plain, by_rarity) = rayon::join(
            || Columns::with_unit_rows(&columns.features, &weights),
            || columns.by_rarity(),
        );
        let ones = vec![1.0; weights.len()];
        let own = by_rarity?.components(&ones, most)?;
        (linear_model(plain?.into(), ones), own)
    } else {
        (
            linear_model(columns.clone(), weights.clone()),
            columns.components(&weights, most)?,
        )
    };
    let few = match is_mixed || (1..=32).contains(&others.len()) {
        true => columns.points(&columns.widest(&others, &weights, 32), &weights),
        false => Points::joined(&[(&own, 12)]),
    };
    Ok((rows, Arc::unwrap_or_clone(own), few))
}

/// `degrees`, and for sparse features the log of how many each vertex has.
fn with_lengths(degrees: Points, context: &Context) -> Points {
    let Some(features) = context.input().features() else {
        return degrees;
    };
    let lengths = Points::from_fn(degrees.rows(), 1, &|row, slots| {
        slots[0] = (features
            .row(row)
            .entries()
            .filter(|entry| entry.1 != 0.0)
            .count() as f32)
            .ln_1p();
    });
    Points::joined(&[(&degrees, usize::MAX), (&lengths.standardised(), 1)])
}

/// Links each vertex that has features to the ten at the least angle, and to the five.
fn similar(
    context: &Context,
    own: &Arc<Points>,
    is_blank: &[bool],
) -> Result<[Graph; 2], MethodError> {
    let rows = (0..own.rows() as u32)
        .filter(|&row| !is_blank[row as usize])
        .collect_vec();
    let most = if rows.len() > 10_000 { 32 } else { 64 };
    let share = Part::of(context.progress(), 1..4, 10);
    let table = Coordinates::angles(own, most).table(Some(&rows), most)?;
    let search = context.derived(table).with_progress(&share);
    let links = |k| {
        let recipe = || {
            GraphSpec::Knn(Knn {
                weights: Weights::Binary,
                ..recipe(k, rows.len())
            })
        };
        let among = (rows.len() > 1)
            .then(|| search.graph(&recipe()))
            .transpose()?;
        let edges = among.iter().flat_map(|graph| graph.weighted_edges());
        let edges = edges.map(|(a, b, weight)| (rows[a as usize], rows[b as usize], weight));
        Ok::<_, MethodError>(Graph::undirected(own.rows(), edges)?)
    };
    Ok([links(10)?, links(5)?])
}

fn homophily(own: &Arc<Points>, graph: &Graph) -> f64 {
    let angles = Coordinates::angles(own, 32);
    let sample = spread_sample(graph.vertices(), 2000);
    let likeness = |&vertex: &u32| {
        let neighbours = graph.neighbours(vertex as usize);
        let around = angles.of(&neighbours[..neighbours.len().min(50)]);
        (!neighbours.is_empty()).then(|| dot(&angles.of(&[vertex]).values, &around.column_means()))
    };
    let likenesses = sample.iter().filter_map(likeness).collect_vec();
    likenesses.iter().sum::<f64>() / likenesses.len().max(1) as f64
}
