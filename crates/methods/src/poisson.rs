use semigraph_core::parameters::Settings;
use semigraph_core::vector::{add_scaled, divide, normalise};
use semigraph_graph::Components;
use semigraph_graph::algebra::Matrix;
use semigraph_graph::solve::Solution;

use crate::linear;
use crate::prelude::*;

parameter_struct! {
    /// Poisson learning (Calder, Cook, Thorpe and Slepčev 2020).
    ///
    /// **Rule.** Labels are sources and sinks rather than fixed values, which keeps the scores from
    /// going flat when labels are scarce. With π the classes' shares of the labels, B is Y − π on the
    /// labelled rows and zero elsewhere. The scores solve (D − W)U = B with Σ dᵢUᵢ = 0, and the largest
    /// wins. They may be negative.
    ///
    /// With a `leak` η they solve (D − W/(1 + η))U = B, which acts like the paper's stopping of its
    /// iteration after about 1/η steps: a cluster that hangs on by weak edges no longer fills up with
    /// the class of its surplus labels.
    ///
    /// **Defaults.** No leak, on a 10-nearest-neighbour graph with local weights. Labelling sets
    /// the leak to half the share of the rows that are labelled, and at most 0.05.
    ///
    /// **Cost.** One [`Diffusion`](semigraph_graph::solve::Diffusion) system, which serves every split.
    ///
    /// **Departures.** The system has a solution only if B sums to zero on each component. So every
    /// component has its own π and chooses among the classes that are labelled in it; one without a
    /// label is unreached. The leak is at least 10⁻¹², which keeps nearly disconnected graphs regular. Given
    /// labels stay.
    pub struct Poisson {
        /// The share of the flow that is lost at each step, so that labels act more locally.
        #[schemars(range(min = 0, max = 1))]
        pub leak: f64,
    }
}

/// From this leak on, the sources and the sinks are solved for apart. Neither cancels anywhere, so
/// that the solver resolves the faint rows far from any label. Below it the two would be too alike.
const LEAST_FADING_LEAK: f64 = 1e-7;

impl Parameters for Poisson {}

impl Method for Poisson {
    const ABOUT: About = About {
        name: "poisson",
        version: 1,
        summary: "Poisson learning: treats the labels as sources and sinks of a flow, which stays informative with very few labels.",
        assumes: "Few edges cross between classes, and the classes are of similar size.",
        cost: linear::COST,
        source: "Calder, Cook, Thorpe and Slepčev (2020)",
        // Each component is balanced by itself. Across a bridge, one side's surplus of labels shifts
        // every score on the other: on Letter, from 40% error to 49%.
        prefers_components_apart: true,
        labelling_defaults: |problem| {
            let labelled = problem.labelled as f64 / problem.shape.rows.max(1) as f64;
            Settings::from_iter([("leak".into(), leak_for(labelled).into())])
        },
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        linear::cost(problem, false, 0)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let graph = setup.graph()?;
        let rule = Rule {
            components: Components::new(&graph),
            fades: self.leak >= LEAST_FADING_LEAK,
        };
        linear::classifier(setup, 1.0 / (1.0 + self.leak), rule)
    }
}

/// A walk then takes about twice as many steps as there are rows per label. Two digits read better
/// in a summary.
fn leak_for(labelled_share: f64) -> f64 {
    let leak = (0.5 * labelled_share).min(0.05);
    format!("{leak:.1e}").parse().unwrap_or(leak)
}

struct Rule {
    components: Components,
    fades: bool,
}

/// A component that holds labels.
#[derive(Clone)]
struct Component {
    /// π: each class's share of its labels.
    shares: Vec<f64>,
    /// Σ dᵢUᵢ, per class.
    moments: Vec<f64>,
    /// Σ dᵢ.
    volume: f64,
}

impl linear::Rule for Rule {
    fn seeds(&self, labels: &Labels, degrees: &[f64]) -> Matrix {
        let components = self.labelled_components(labels);
        let mut sources = linear::one_hot(labels, |_| 1.0);
        for (source, (row, _)) in sources.iter_mut().zip(labels.iter()) {
            if let (Some(component), false) = (&components[self.components.of(row)], self.fades) {
                component.drain(source);
            }
            divide(source, degrees[row]);
        }
        sources
    }

    fn decide(&self, mut solution: Solution, labels: &Labels, degrees: &[f64]) -> Outcome {
        let (classes, mut components) = (labels.class_count(), self.labelled_components(labels));
        if !self.fades {
            for (row, scores) in solution.values.chunks_exact(classes).enumerate() {
                if let Some(component) = &mut components[self.components.of(row)] {
                    component.volume += degrees[row];
                    add_scaled(&mut component.moments, degrees[row], scores);
                }
            }
        }
        for (row, scores) in solution.values.chunks_exact_mut(classes).enumerate() {
            let Some(component) = &components[self.components.of(row)] else {
                continue;
            };
            match self.fades {
                // A row that has faded away is unreached.
                true if scores.iter().all(|&score| score == 0.0) => continue,
                true => component.drain(scores),
                false => component.centre(scores),
            }
            component.rank_absent_last(scores);
        }
        linear::decide(solution, labels)
    }
}

impl Rule {
    fn labelled_components(&self, labels: &Labels) -> Vec<Option<Box<Component>>> {
        let mut components = vec![None; self.components.count()];
        let empty = Box::new(Component {
            shares: vec![0.0; labels.class_count()],
            moments: vec![0.0; labels.class_count()],
            volume: 0.0,
        });
        for (row, class) in labels.iter() {
            let component = &mut components[self.components.of(row)];
            component.get_or_insert_with(|| empty.clone()).shares[class] += 1.0;
        }
        for component in components.iter_mut().flatten() {
            normalise(&mut component.shares);
        }
        components
    }
}

impl Component {
    /// Turns a row of Y into one of B, or the solution for Y into that for B.
    fn drain(&self, row: &mut [f64]) {
        let total: f64 = row.iter().sum();
        add_scaled(row, -total, &self.shares);
    }

    fn centre(&self, scores: &mut [f64]) {
        for (score, moment) in scores.iter_mut().zip(&self.moments) {
            *score -= moment / self.volume;
        }
    }

    /// Ranks the classes without a label here last.
    fn rank_absent_last(&self, scores: &mut [f64]) {
        // The scores sum to zero. If none is positive, they tie, as when one class has all labels.
        let tied = scores.iter().all(|&score| score <= 0.0);
        let lowest = scores.iter().copied().fold(0.0, f64::min);
        for (score, &share) in scores.iter_mut().zip(&self.shares) {
            if tied {
                *score = f64::from(share > 0.0);
            } else if share == 0.0 {
                *score = lowest;
            }
        }
    }
}
