/// The size of an [`Input`](crate::Input), which is enough to estimate costs before any work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The rows of the features, which are the vertices of the network.
    pub rows: usize,
    /// The columns and the stored values.
    features: Option<(usize, usize)>,
    arcs: Option<usize>,
}

impl Shape {
    /// Features that store `entries` of their values.
    pub fn table(rows: usize, columns: usize, entries: usize) -> Self {
        Self {
            rows,
            features: Some((columns, entries)),
            arcs: None,
        }
    }

    /// Features that store every value.
    pub fn dense(rows: usize, columns: usize) -> Self {
        Self::table(rows, columns, rows.saturating_mul(columns))
    }

    /// A network without features.
    pub fn network(vertices: usize, arcs: usize) -> Self {
        Self {
            rows: vertices,
            features: None,
            arcs: Some(arcs),
        }
    }

    /// This shape with a network on its rows.
    pub fn with_arcs(self, arcs: usize) -> Self {
        Self {
            arcs: Some(arcs),
            ..self
        }
    }

    /// Whether the rows have features.
    pub fn has_features(self) -> bool {
        self.features.is_some()
    }

    /// Whether a network joins the rows.
    pub fn has_network(self) -> bool {
        self.arcs.is_some()
    }

    /// The feature columns; 0 without features.
    pub fn columns(self) -> usize {
        self.features.map_or_default(|(columns, _)| columns)
    }

    /// The stored feature values; 0 without features.
    pub fn entries(self) -> usize {
        self.features.map_or_default(|(_, entries)| entries)
    }

    /// The arcs of the network; 0 without one.
    pub fn arcs(self) -> usize {
        self.arcs.unwrap_or_default()
    }

    /// The memory that the input takes. A sparse value and an arc each carry an index.
    pub fn bytes(self) -> f64 {
        let is_dense = self.rows.saturating_mul(self.columns()) == self.entries();
        let per_entry = if is_dense { 8.0 } else { 12.0 };
        per_entry * self.entries() as f64 + 12.0 * self.arcs() as f64
    }
}
