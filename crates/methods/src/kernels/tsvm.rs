use std::sync::Arc;

use semigraph_core::parameters::Settings;
use semigraph_core::vector::{add_scaled, decay, dot};
use semigraph_graph::algebra::{Coordinates, Eigenpairs, Kernel, KernelName};
use semigraph_graph::{Context, GraphError};

use crate::lbfgs::{self, Until};
use crate::prelude::*;
use crate::reduce::{self, Scores, against_the_rest};

parameter_struct! {
    /// The transductive support vector machine, trained by gradient descent (Chapelle and Zien 2005,
    /// equations 4 and 5).
    ///
    /// **Rule.** For each class against the rest, f(x) = w·x + b minimises
    /// ½‖w‖² + C Σ max(0, 1 − yᵢf(xᵢ))² + C* Σ exp(−3f(xⱼ)²), over the labelled rows i and the
    /// unlabelled rows j, while the mean of f over the latter equals the mean label. The problem is not
    /// convex, so C* rises to its final value from a hundredth of it in 11 stages. A class scores
    /// (1 + f)/2. Under a Gaussian kernel, x is a row's coordinates in the kernel's eigenvectors.
    ///
    /// **Defaults.** The linear kernel and C* = C = 1 over the total variance, as in the authors' code.
    ///
    /// **Cost.** A few hundred passes over the features per class.
    ///
    /// **Departures.** L-BFGS does the descent, to a loose tolerance in all stages but the last. If
    /// every row is labelled, the constraint applies to all rows.
    pub struct Tsvm {
        /// The similarity between rows; `gaussian` needs rows × rows memory.
        pub kernel: KernelName = KernelName::Linear,
        /// The width of the `gaussian` kernel.
        #[serde(flatten)]
        pub width: Kernel,
        /// The costs of rows inside the margin.
        #[serde(flatten)]
        pub margin: Margin,
    }
}

parameter_struct! {
    /// The costs of rows inside the margin: the keys `c` and `unlabelled_weight`.
    #[derive(Copy)]
    pub struct Margin {
        /// The cost of a label inside the margin, relative to one over the total variance.
        #[schemars(extend("exclusiveMinimum" = 0), range(max = 1e6))]
        pub c: f64 = 1.0,
        /// The final cost of an unlabelled row inside the margin, relative to `c`.
        #[schemars(range(min = 0, max = 100))]
        pub unlabelled_weight: f64 = 1.0,
    }
}

impl Parameters for Tsvm {
    fn validate(self) -> Result<Self, ParameterError> {
        let width = self.width.validate_for(self.kernel)?;
        Ok(Self { width, ..self })
    }
}

impl Method for Tsvm {
    const ABOUT: About = About {
        name: "tsvm",
        version: 1,
        summary: "Transductive SVM: a boundary that fits the labels and keeps clear of the unlabelled rows.",
        assumes: "A gap of low density parts the classes, and the labels show the classes' true shares.",
        cost: "A few hundred passes over the features per class. The `gaussian` kernel needs cubic time and rows × rows memory, for at most 10,000 rows.",
        source: "Chapelle and Zien (2005)",
        graph: GraphUse::None,
        needs_features: true,
        quick_rows: |_, _| 1500,
        // Among many classes, the widest gap is seldom the one that parts a class from the rest, and no
        // hyperplane parts one that lies between two others.
        labelling_defaults: |problem| {
            let others = problem.classes.max(2) as f64 - 1.0;
            let is_curved = problem.classes > 2 && problem.shape.rows <= 1000;
            let kernel = if is_curved { "gaussian" } else { "linear" };
            Settings::from_iter([
                ("kernel".into(), kernel.into()),
                ("unlabelled_weight".into(), others.powi(-2).into()),
            ])
        },
        ..About::DEFAULT
    };

    fn check_size(&self, problem: &Problem) -> Result<(), MethodError> {
        if self.kernel == KernelName::Linear {
            return Ok(());
        }
        let instead = "`kernel = \"linear\"` or `poisson`";
        problem.check_rows("`tsvm` with a Gaussian kernel", instead)
    }

    fn cost(&self, problem: &Problem) -> MethodCost {
        let (rows, entries) = (problem.shape.rows, problem.shape.entries() as f64);
        match self.kernel {
            KernelName::Linear => cost(problem, problem.copy_of_features(), entries),
            KernelName::Gaussian => cost(problem, Eigenpairs::cost(rows), (rows as f64).powi(2)),
        }
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let context = setup.context;
        self.margin.classifier(match self.kernel {
            KernelName::Linear => context.coordinates()?,
            KernelName::Gaussian => embedded(context, &format!("{:?}", self.width), || {
                let pairs = Eigenpairs::of_centred(self.width.on(self.kernel, context)?.whole())?;
                Ok((pairs.values.len(), pairs))
            })?,
        })
    }
}

/// The cost of training on coordinates with this many entries.
pub(super) fn cost(problem: &Problem, prepare: Cost, entries: f64) -> MethodCost {
    let (rows, _, classes) = problem.sizes();
    let history = 200.0 * problem.shape.columns() as f64;
    let per_class = 100.0 * entries * STREAMED + 300.0 * rows * EXPONENTIAL;
    problem.cost(prepare, history * BYTE + classes * per_class)
}

/// The rows as points along some leading eigenpairs, shared under `name`.
pub(super) fn embedded(
    context: &Context,
    name: &str,
    pairs: impl FnOnce() -> Result<(usize, Eigenpairs), GraphError>,
) -> Result<Arc<Coordinates>, GraphError> {
    context.shared(name, None, || {
        let points = pairs().map(|(count, pairs)| pairs.points(count))?;
        let bytes = points.bytes();
        Ok((Coordinates::new(points), bytes))
    })
}

/// One class against the rest.
struct Fit {
    outputs: Vec<f64>,
    steps: u64,
    converged: bool,
}

impl Margin {
    pub(super) fn classifier(
        self,
        points: Arc<Coordinates>,
    ) -> Result<Box<dyn Classifier>, MethodError> {
        reduce::classifier(move |labels, progress| {
            let fits = against_the_rest(labels, |signs| self.fit(&points, labels, signs, progress));
            let scores = Scores::of_margins(labels, |row, fit| fits[fit].outputs[row]);
            let counted = |scores: Scores, fit: &Fit| scores.after(fit.steps, fit.converged);
            Ok(fits.iter().fold(scores, counted))
        })
    }

    fn fit(
        self,
        points: &Coordinates,
        labels: &Labels,
        signs: &[f64],
        progress: &dyn Progress,
    ) -> Fit {
        const STAGES: u32 = 11;
        let mut targets = vec![0.0; points.rows()];
        for (&row, &sign) in labels.rows().iter().zip(signs) {
            targets[row as usize] = sign;
        }
        let mut weights = vec![0.0; points.columns()];
        let unlabelled = (points.rows() - labels.count()) as f64;
        let share = |row: usize, _| f64::from(targets[row] == 0.0) * unlabelled.max(1.0).recip();
        // With the origin at the unlabelled rows' mean, the constraint simply fixes b.
        let origin = points.sweep(&weights, share);
        let balance = signs.iter().sum::<f64>() / signs.len() as f64;
        let (mut steps, mut converged) = (0, true);
        for stage in 1..=STAGES {
            let rise = libm::pow(0.01, f64::from(STAGES - stage) / f64::from(STAGES));
            let unlabelled_cost = self.c * self.unlabelled_weight * rise;
            let objective = |weights: &[f64]| {
                progress.stop_if_cancelled();
                let bias = balance - dot(&origin, weights);
                let (mut value, mut slopes) = (dot(weights, weights) / 2.0, 0.0);
                let mut gradient = points.sweep(
                    weights,
                    #[inline(always)]
                    |row, output| {
                        let (loss, slope) =
                            loss(output + bias, targets[row], self.c, unlabelled_cost);
                        value += loss;
                        slopes += slope;
                        slope
                    },
                );
                add_scaled(&mut gradient, -slopes, &origin);
                add_scaled(&mut gradient, 1.0, weights);
                (value, gradient)
            };
            let until = Until::flatter_than(if stage == STAGES { 1e-5 } else { 1e-2 });
            let (taken, is_done) = lbfgs::minimise(&mut weights, until, &objective);
            (steps, converged) = (steps + taken, is_done);
        }
        let mut outputs = vec![balance - dot(&origin, &weights); points.rows()];
        points.sweep(&weights, |row, output| {
            outputs[row] += output;
            0.0
        });
        Fit {
            outputs,
            steps,
            converged,
        }
    }
}

/// One row's loss and its derivative; the `target` of an unlabelled row is 0.
#[inline(always)]
fn loss(output: f64, target: f64, labelled_cost: f64, unlabelled_cost: f64) -> (f64, f64) {
    if target == 0.0 {
        let loss = unlabelled_cost * decay(3.0 * output * output);
        (loss, -6.0 * output * loss)
    } else {
        let slack = (1.0 - target * output).max(0.0);
        let loss = labelled_cost * slack * slack;
        (loss, -2.0 * labelled_cost * slack * target)
    }
}
