use std::sync::Arc;

use crate::{Features, Graph, InputError, Shape};

/// A data set without its labels: features, a network, or both on the same rows.
///
/// ```
/// use semigraph_core::{Features, Graph, Input};
///
/// let features = Features::from_rows([[0.0, 1.0], [0.5, 1.0], [9.0, 2.0]])?;
/// let network = Graph::undirected(3, [(0, 1, 1.0), (1, 2, 0.5)])?;
/// assert!(Input::from(features.clone()).network().is_none());
///
/// let both = Input::both(features, network)?;
/// assert_eq!((both.shape().columns(), both.shape().arcs()), (2, 4));
/// # Ok::<(), semigraph_core::InputError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Input {
    features: Option<Arc<Features>>,
    network: Option<Arc<Graph>>,
    arcs: Option<Arc<Graph>>,
    sides: Option<Arc<[bool]>>,
    featureless: Option<Arc<[u32]>>,
}

impl Input {
    const EMPTY: Self = Self {
        features: None,
        network: None,
        arcs: None,
        sides: None,
        featureless: None,
    };

    /// A network whose vertex `i` has the features of row `i`.
    pub fn both(
        features: impl Into<Arc<Features>>,
        network: impl Into<Arc<Graph>>,
    ) -> Result<Self, InputError> {
        Self::from(network.into()).with_features(features)
    }

    /// A network that keeps the direction of its [`arcs`](Self::arcs).
    ///
    /// ```
    /// use semigraph_core::{Graph, Input};
    ///
    /// let arcs = Graph::directed(3, [(0, 1, 1.0), (0, 1, 2.0), (1, 0, 2.5), (2, 1, 1.0)])?;
    /// assert_eq!(arcs.reversed().neighbours(1), [0, 2]);
    /// let input = Input::directed(arcs);
    /// assert_eq!(input.arcs().unwrap().weights(1), [2.5]);
    /// assert_eq!(input.network().unwrap().weights(1), [3.0, 1.0]);
    ///
    /// let mutual = Graph::directed(2, [(0, 1, 1.0), (1, 0, 1.0)])?;
    /// assert!(Input::directed(mutual).arcs().is_none());
    /// # Ok::<(), semigraph_core::InputError>(())
    /// ```
    pub fn directed(arcs: Graph) -> Self {
        let network = arcs.symmetrised();
        let is_symmetric = arcs.all_arcs().eq(network.all_arcs());
        Self {
            arcs: (!is_symmetric).then(|| arcs.into()),
            ..network.into()
        }
    }

    /// The same rows with these features.
    pub fn with_features(self, features: impl Into<Arc<Features>>) -> Result<Self, InputError> {
        let features = features.into();
        let (rows, vertices) = (features.rows(), self.shape().rows);
        if rows != vertices {
            return Err(InputError::Malformed(format!(
                "the features have {rows} rows and the network has {vertices} vertices; give each vertex one row"
            )));
        }
        Ok(Self {
            features: Some(features),
            featureless: None,
            ..self
        })
    }

    /// The same input, in which these ascending rows are [`featureless`](Self::featureless).
    pub fn with_featureless(self, rows: Vec<u32>) -> Result<Self, InputError> {
        let count = self.features().map_or(0, |features| features.rows());
        if !rows.is_sorted_by(|a, b| a < b) || rows.iter().any(|&row| row as usize >= count) {
            return Err(InputError::Malformed(format!(
                "the rows without features must ascend, and be among the {count} rows of the features"
            )));
        }
        Ok(Self {
            featureless: (!rows.is_empty()).then(|| rows.into()),
            ..self
        })
    }

    /// The same network with two [`sides`](Self::sides).
    ///
    /// ```
    /// use semigraph_core::{Graph, Input};
    ///
    /// let path = Input::from(Graph::undirected(3, [(0, 1, 1.0), (1, 2, 1.0)])?);
    /// assert!(path.clone().with_sides(vec![false, true, false]).is_ok());
    /// assert!(path.with_sides(vec![false, true, true]).is_err());
    /// # Ok::<(), semigraph_core::InputError>(())
    /// ```
    pub fn with_sides(self, sides: Vec<bool>) -> Result<Self, InputError> {
        let crosses = |(from, to): (u32, u32)| sides[from as usize] != sides[to as usize];
        let fits =
            |graph: &Arc<Graph>| graph.vertices() == sides.len() && graph.edges().all(crosses);
        if !self.network().is_some_and(fits) {
            return Err(InputError::Malformed(
                "a two-mode network needs a side for each vertex, and edges only between the sides"
                    .into(),
            ));
        }
        Ok(Self {
            sides: Some(sides.into()),
            ..self
        })
    }

    /// The features, if the rows have any.
    pub fn features(&self) -> Option<&Arc<Features>> {
        self.features.as_ref()
    }

    /// The ascending rows of which nothing was measured. Their features only stand in for missing values.
    pub fn featureless(&self) -> &[u32] {
        self.featureless.as_deref().unwrap_or_default()
    }

    /// The network, if one joins the rows. Of two opposite [`arcs`](Self::arcs), it has the heavier.
    pub fn network(&self) -> Option<&Arc<Graph>> {
        self.network.as_ref()
    }

    /// The network with its direction, if that was kept and some arc differs from its reverse.
    pub fn arcs(&self) -> Option<&Arc<Graph>> {
        self.arcs.as_ref()
    }

    /// In a two-mode network, whether each vertex is on the second side. Every edge joins the sides.
    pub fn sides(&self) -> Option<&[bool]> {
        self.sides.as_deref()
    }

    /// Its size.
    pub fn shape(&self) -> Shape {
        let features = self.features().map(|features| features.shape());
        match (features, self.network()) {
            (Some(shape), Some(network)) => shape.with_arcs(network.arcs()),
            (None, Some(network)) => Shape::network(network.vertices(), network.arcs()),
            (shape, None) => shape.expect("every constructor sets one of the two"),
        }
    }
}

impl From<Features> for Input {
    fn from(features: Features) -> Self {
        Arc::new(features).into()
    }
}

impl From<Arc<Features>> for Input {
    fn from(features: Arc<Features>) -> Self {
        Self {
            features: Some(features),
            ..Self::EMPTY
        }
    }
}

impl From<Graph> for Input {
    fn from(network: Graph) -> Self {
        Arc::new(network).into()
    }
}

impl From<Arc<Graph>> for Input {
    fn from(network: Arc<Graph>) -> Self {
        Self {
            network: Some(network),
            ..Self::EMPTY
        }
    }
}
