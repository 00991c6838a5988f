use super::FOR_ANY_CLASSES;
use crate::nearest_neighbour;
use crate::prelude::*;
use crate::reduce::Scores;

parameter_struct! {
    /// Laplacian eigenmaps (Belkin and Niyogi 2003), then the nearest labelled row.
    ///
    /// **Rule.** The solutions of Lv = λDv with the lowest λ, after the constant one and scaled to
    /// vᵀDv = 1, are the rows' coordinates. [`NearestNeighbour`](nearest_neighbour::NearestNeighbour)
    /// labels the rows there.
    ///
    /// **Defaults.** As many dimensions as classes.
    ///
    /// **Cost.** The eigenvectors, which serve every split.
    ///
    /// **Departures.** Each component is embedded on its own.
    pub struct Eigenmaps {
        /// The eigenvectors used after the constant one; by default one per class, up to 31.
        #[schemars(range(min = 1, max = 1000))]
        pub dimensions: Option<usize>,
    }
}

impl Parameters for Eigenmaps {}

impl Method for Eigenmaps {
    const ABOUT: About = About {
        name: "eigenmaps",
        version: 2,
        summary: "Laplacian eigenmaps: gives each row the class of the nearest labelled row in the graph's smoothest eigenvectors.",
        assumes: "The classes follow the graph's coarsest structure, and each cluster holds a label.",
        cost: "Some hundred passes over the edges per eigenvector, once for all splits; rows × dimensions memory.",
        source: "Belkin and Niyogi (2003)",
        quick_rows: |_, _| 50_000,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, labelled, _), count) = (problem.sizes(), self.count());
        super::cost(problem, count, 8.0 * rows * labelled * count as f64 * FLOP)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let dimensions = self.dimensions;
        super::classifier(setup, (0.0, self.count()), move |spectrum, labels, _| {
            // The constant vector comes along, and changes no distance.
            let count = 1 + dimensions.unwrap_or(labels.class_count());
            let nearest = nearest_neighbour::among(spectrum.embedding(count))?;
            Ok(Scores::from(nearest.classify(Run::new(labels, 0))?))
        })
    }
}

impl Eigenmaps {
    fn count(&self) -> usize {
        self.dimensions
            .map_or(FOR_ANY_CLASSES, |dimensions| dimensions + 1)
    }
}
