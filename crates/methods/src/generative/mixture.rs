use rayon::prelude::*;
use semigraph_core::vector::{add_scaled, divide, dot, softmax};
use semigraph_graph::algebra::Matrix;

use crate::prelude::*;
use crate::reduce::{self, Scores};

parameter_struct! {
    /// The anti-annealed semi-supervised Gaussian mixture, ASGMM-EM (Wang et al. 2017).
    ///
    /// **Rule.** Each class is one Gaussian with a full covariance, at first that of all rows around the
    /// mean of its labels. In EM a labelled row belongs to its class, and an unlabelled one to each in
    /// proportion to (share × density)^β. EM runs to convergence at β = `start`, 1, `peak` and 1. The
    /// scores are the last memberships.
    ///
    /// **Defaults.** `start` = 0.8 and `peak` = 1.2, after Naim and Gildea (2012). As many `dimensions`
    /// as classes, from 5 to 10: with more, EM fits the shape of the data rather than its classes.
    ///
    /// **Cost.** rows × classes × `dimensions`² per iteration.
    ///
    /// **Departures.** Wider data is first reduced to its leading principal components, because a full
    /// covariance in many columns fits any labelling. A class without a label gets no Gaussian. EM stops
    /// on the gain in log-likelihood per row, which does not depend on the data's units.
    pub struct GaussianMixture {
        /// The first inverse temperature; below 1 it blurs the memberships.
        #[schemars(range(min = 0.01, max = 1))]
        pub start: f64 = 0.8,
        /// The highest inverse temperature; above 1 it sharpens them.
        #[schemars(range(min = 1, max = 100))]
        pub peak: f64 = 1.2,
        /// Data with more columns is reduced to this many principal components; by default one per class, from 5 to 10.
        #[schemars(range(min = 1, max = 1000))]
        pub dimensions: Option<usize>,
        /// The share of the mean variance that is added to each covariance's diagonal.
        #[schemars(range(min = 1e-10, max = 1000))]
        pub ridge: f64 = 1e-6,
    }
}

const MOST_ITERATIONS: u64 = 500;
/// The change in log-likelihood per row below which a temperature is done.
const TOLERANCE: f64 = 1e-6;

impl Parameters for GaussianMixture {}

impl Method for GaussianMixture {
    const ABOUT: About = About {
        name: "gaussian-mixture",
        version: 3,
        summary: "Fits one Gaussian per class to the labelled and unlabelled rows, by anti-annealed EM (ASGMM-EM).",
        assumes: "Each class is one ellipsoidal cloud; the clouds may overlap and differ in size.",
        cost: "Time in proportion to rows × classes × dimensions² per iteration; linear memory.",
        source: "Wang et al. (2017)",
        graph: GraphUse::None,
        needs_features: true,
        quick_rows: |_, _| 500,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, _, classes) = problem.sizes();
        let columns = problem.shape.columns() as f64;
        let dimensions = columns.min(self.dimensions(problem.classes) as f64);
        let axes = 100.0 * (rows + columns) * BYTE + 10.0 * problem.shape.entries() as f64 * LOOKUP;
        let held = 24.0 * classes * dimensions * (rows + dimensions) * BYTE;
        let per_cell = 800.0 * EXPONENTIAL + 40.0 * dimensions * dimensions * STREAMED;
        let prepare = problem.copy_of_features() + dimensions * axes;
        problem.cost(prepare, held + rows * classes * per_cell)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let context = setup.context;
        let coordinates = context.coordinates()?;
        // Only a run knows the classes.
        let most = self.dimensions(usize::MAX);
        let points = context.shared(&format!("principal {most}"), None, || {
            let points = coordinates.principal_components(most);
            points.map(|points| (points, 8 * coordinates.rows() * most))
        })?;
        let (method, unit) = (self.clone(), coordinates.unit());
        reduce::classifier(move |labels, progress| {
            let dimensions = method.dimensions(labels.class_count());
            let points = points.column_range(0, dimensions.min(points.columns()));
            let (mut scores, likelihood) = method.fit(&points, labels, progress)?;
            scores.explanation = Some(Explanation::Mixture {
                dimensions: points.columns(),
                log_likelihood: likelihood - points.values.len() as f64 * libm::log(unit),
            });
            Ok(scores)
        })
    }
}

struct Gaussian {
    share: f64,
    mean: Vec<f64>,
    /// Without the ridge.
    covariance: Matrix,
}

impl GaussianMixture {
    fn dimensions(&self, classes: usize) -> usize {
        self.dimensions.unwrap_or(classes.clamp(5, 10))
    }

    /// The memberships, and their log-likelihood.
    fn fit(
        &self,
        points: &Matrix,
        labels: &Labels,
        progress: &dyn Progress,
    ) -> Result<(Scores, f64), MethodError> {
        let (rows, classes) = (points.rows(), labels.class_count());
        let mut given = vec![None; rows];
        for (row, class) in labels.iter() {
            given[row] = Some(class);
        }
        let overall = Gaussian::fit(points, |_| 1.0).covariance;
        let variance = overall.trace() / overall.rows() as f64;
        let ridge = self.ridge * if variance > 0.0 { variance } else { 1.0 };
        let initial = |class| Gaussian {
            share: 1.0 / classes as f64,
            mean: Gaussian::fit(points, |row| f64::from(given[row] == Some(class))).mean,
            covariance: overall.clone(),
        };
        let mut gaussians: Vec<Gaussian> = (0..classes).map(initial).collect();
        let mut schedule = vec![self.start, 1.0, self.peak, 1.0];
        schedule.dedup();
        let mut memberships = Matrix::zeros(rows, classes);
        let (mut likelihood, mut iterations, mut converged) = (0.0, 0, false);
        for beta in schedule {
            likelihood = f64::NEG_INFINITY;
            for _ in 0..MOST_ITERATIONS {
                progress.stop_if_cancelled();
                let of_class = |gaussian: &Gaussian| gaussian.log_densities(points, ridge);
                let densities: Result<Vec<_>, _> = gaussians.par_iter().map(of_class).collect();
                let now = expect(&densities?, &given, beta, &mut memberships);
                // Away from β = 1 the likelihood may fall.
                converged = (now - likelihood).abs() < TOLERANCE * rows as f64;
                (likelihood, iterations) = (now, iterations + 1);
                if converged {
                    break;
                }
                let refit = |class: usize| Gaussian::fit(points, |row| memberships[row][class]);
                gaussians = (0..classes).into_par_iter().map(refit).collect();
            }
        }
        let scores = Scores::solved(memberships).after(iterations, converged);
        Ok((scores, likelihood))
    }
}

/// Sets the memberships at inverse temperature `beta`, and returns the log-likelihood.
fn expect(
    densities: &[Vec<f64>],
    given: &[Option<usize>],
    beta: f64,
    memberships: &mut Matrix,
) -> f64 {
    let mut likelihood = 0.0;
    for (row, (shares, given)) in memberships.iter_mut().zip(given).enumerate() {
        if let &Some(class) = given {
            shares[class] = 1.0;
            likelihood += densities[class][row];
            continue;
        }
        let mut temper = |beta: f64| {
            for (share, class) in shares.iter_mut().zip(densities) {
                *share = beta * class[row];
            }
            softmax(shares)
        };
        likelihood += temper(1.0);
        if beta != 1.0 {
            temper(beta);
        }
    }
    likelihood
}

impl Gaussian {
    /// The weights never sum to zero, since each class has a label.
    fn fit(points: &Matrix, weight: impl Fn(usize) -> f64) -> Self {
        let (mut mean, mut total) = (vec![0.0; points.columns()], 0.0);
        for (row, point) in points.iter().enumerate() {
            add_scaled(&mut mean, weight(row), point);
            total += weight(row);
        }
        divide(&mut mean, total);
        let deviations = deviations(points, &mean, |row| (weight(row) / total).sqrt());
        Self {
            share: total / points.rows() as f64,
            covariance: deviations.transposed_times(&deviations),
            mean,
        }
    }

    /// ln(share × density) at each point.
    fn log_densities(&self, points: &Matrix, ridge: f64) -> Result<Vec<f64>, MethodError> {
        let mut covariance = self.covariance.clone();
        covariance.add_to_diagonal(ridge);
        let whitening = covariance.whitening().ok_or_else(|| {
            MethodError::Unsuitable("a class's covariance is singular; raise `ridge`".into())
        })?;
        let volume =
            self.mean.len() as f64 * libm::log(std::f64::consts::TAU) + whitening.log_determinant;
        let constant = libm::log(self.share) - volume / 2.0;
        let whitened = deviations(points, &self.mean, |_| 1.0).times(&whitening.map);
        let density = |point: &[f64]| constant - dot(point, point) / 2.0;
        Ok(whitened.iter().map(density).collect())
    }
}

fn deviations(points: &Matrix, mean: &[f64], scale: impl Fn(usize) -> f64) -> Matrix {
    let mut deviations = points.clone();
    for (row, point) in deviations.iter_mut().enumerate() {
        let scale = scale(row);
        for (entry, mean) in point.iter_mut().zip(mean) {
            *entry = (*entry - mean) * scale;
        }
    }
    deviations
}
