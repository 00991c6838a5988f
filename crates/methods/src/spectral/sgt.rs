use semigraph_core::vector::{add_scaled, dot, multiply};
use semigraph_graph::GraphError;
use semigraph_graph::algebra::{Eigenpairs, Matrix, Spectrum};

use crate::prelude::*;
use crate::reduce::{Scores, against_the_rest};

parameter_struct! {
    /// The spectral graph transducer (Joachims 2003), a relaxed ratio cut that respects the labels.
    ///
    /// **Rule.** V holds the smoothest solutions of Lv = λDv after the constant one, at unit length, and
    /// the i-th gets the eigenvalue i². For each class against the rest, with l₊ and l₋ labels, the
    /// targets γ are √(l₋/l₊) and −√(l₊/l₋), and the costs C are l/2l₊ and l/2l₋. Then z = Vw minimises
    /// Σ i²wᵢ² + c (z − γ)ᵀC(z − γ) subject to ‖w‖² = n. With f = z less the mean of the two targets, a
    /// class scores (1 + f)/2.
    ///
    /// **Defaults.** 80 eigenvectors and `c` = 3200, as in the paper.
    ///
    /// **Cost.** The eigenvectors, which serve every split, then one small eigenproblem per class.
    ///
    /// **Departures.** The graph is used as it comes, where the paper scales each row's cosine
    /// similarities to sum to 1. Each component is solved on its own.
    pub struct Sgt {
        /// The eigenvectors used after the constant one.
        #[schemars(range(min = 1, max = 1000))]
        pub dimensions: usize = 80,
        /// The cost of missing a label's target.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e9))]
        pub c: f64 = 3200.0,
    }
}

impl Parameters for Sgt {}

impl Method for Sgt {
    const ABOUT: About = About {
        name: "sgt",
        version: 2,
        summary: "Spectral graph transducer: a light, balanced cut that respects the labels, found among the graph's smoothest eigenvectors.",
        assumes: "A light cut parts each class from the rest, and the labels show the classes' true shares.",
        cost: "Some hundred passes over the edges per eigenvector, once for all splits; rows × dimensions memory.",
        source: "Joachims (2003)",
        quick_rows: |_, _| 20_000,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let ((rows, _, classes), dimensions) = (problem.sizes(), self.dimensions as f64);
        let values = 4.0 * classes * dimensions * (rows + dimensions * dimensions);
        super::cost(problem, self.dimensions + 1, values * STREAMED)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let Self { dimensions, c } = *self;
        super::classifier(setup, (0.0, dimensions + 1), move |spectrum, labels, _| {
            let basis = basis(spectrum, dimensions);
            let fits = against_the_rest(labels, |signs| transduce(&basis, labels.rows(), signs, c));
            let fits = fits.into_iter().collect::<Result<Vec<_>, _>>()?;
            Ok(Scores::of_margins(labels, |row, fit| fits[fit][row]))
        })
    }
}

fn basis(spectrum: &Spectrum, dimensions: usize) -> Matrix {
    let dimensions = dimensions.min(spectrum.degrees.len() - 1);
    let vectors = spectrum.embedding(dimensions + 1);
    let squares = |column: usize| vectors.iter().map(move |row| row[column + 1].powi(2));
    let length = |column| squares(column).sum::<f64>().sqrt();
    let lengths: Vec<f64> = (0..dimensions).map(length).collect();
    Matrix::from_fn(vectors.rows(), dimensions, |row, column| {
        vectors[row][column + 1] / lengths[column]
    })
}

/// f for one class against the rest.
fn transduce(basis: &Matrix, rows: &[u32], signs: &[f64], c: f64) -> Result<Vec<f64>, GraphError> {
    let count = signs.len() as f64;
    let of_side = |sign: f64| signs.iter().filter(|&&own| own == sign).count() as f64;
    let side = |sign: f64| {
        let own = of_side(sign);
        (sign * ((count - own) / own).sqrt(), c * count / (2.0 * own))
    };
    let (positive, negative) = (side(1.0), side(-1.0));
    let labelled = basis.select(rows);
    let (mut weighted, mut pull) = (labelled.clone(), vec![0.0; basis.columns()]);
    for (row, &sign) in weighted.iter_mut().zip(signs) {
        let (target, cost) = if sign > 0.0 { positive } else { negative };
        multiply(row, cost);
        add_scaled(&mut pull, target, row);
    }
    let mut form = labelled.transposed_times(&weighted);
    (0..basis.columns()).for_each(|at| form[at][at] += ((at + 1) * (at + 1)) as f64);
    let weights = minimise_on_sphere(&form, &pull, basis.rows() as f64)?;
    let threshold = positive.0.midpoint(negative.0);
    let output = |row: &[f64]| dot(row, &weights) - threshold;
    Ok(basis.iter().map(output).collect())
}

/// The w of this squared length that minimises wᵀ`form` w − 2`pull`ᵀw. It is (`form` − λI)⁻¹`pull`
/// for a λ below the least eigenvalue, found by bisecting their difference.
fn minimise_on_sphere(form: &Matrix, pull: &[f64], square: f64) -> Result<Vec<f64>, GraphError> {
    let pairs = Eigenpairs::of(form, form.rows())?;
    let last = form.rows() - 1;
    let mut parts = vec![0.0; form.rows()];
    for (vector, &pull) in pairs.vectors.iter().zip(pull) {
        add_scaled(&mut parts, pull, vector);
    }
    let at = |shift: f64| -> Vec<f64> {
        let least = pairs.values[last];
        let weight = |(part, value): (&f64, &f64)| part / (value - least + shift);
        parts.iter().zip(&pairs.values).map(weight).collect()
    };
    let (mut low, mut high) = (0.0, 1.0 + (dot(pull, pull) / square).sqrt());
    for _ in 0..100 {
        let middle = high.midpoint(low);
        let weights = at(middle);
        match dot(&weights, &weights) > square {
            true => low = middle,
            false => high = middle,
        }
    }
    // If nothing pulls along the last eigenvector, no λ reaches the length, and that one makes it up.
    let mut weights = at(high);
    if low == 0.0 {
        weights[last] = (square - dot(&weights[..last], &weights[..last]))
            .max(0.0)
            .sqrt();
    }
    Ok(pairs.vectors.iter().map(|row| dot(row, &weights)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unpulled_eigenvector_makes_up_the_length() {
        let form = Matrix::new(2, 2, vec![1.0, 0.0, 0.0, 3.0]);
        let weights = minimise_on_sphere(&form, &[0.0, 6.0], 25.0).unwrap();
        assert!((weights[0].abs() - 4.0).abs() < 1e-9 && (weights[1] - 3.0).abs() < 1e-9);
    }
}
