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
}

impl Input {
    /// A network whose vertex `i` has the features of row `i`.
    pub fn both(
        features: impl Into<Arc<Features>>,
        network: impl Into<Arc<Graph>>,
    ) -> Result<Self, InputError> {
        let (features, network) = (features.into(), network.into());
        let (rows, vertices) = (features.rows(), network.vertices());
        if rows != vertices {
            return Err(InputError::Malformed(format!(
                "the features have {rows} rows and the network has {vertices} vertices; give each vertex one row"
            )));
        }
        Ok(Self {
            features: Some(features),
            network: Some(network),
        })
    }

    /// The features, if the rows have any.
    pub fn features(&self) -> Option<&Arc<Features>> {
        self.features.as_ref()
    }

    /// The network, if one joins the rows.
    pub fn network(&self) -> Option<&Arc<Graph>> {
        self.network.as_ref()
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
            network: None,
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
            features: None,
            network: Some(network),
        }
    }
}
