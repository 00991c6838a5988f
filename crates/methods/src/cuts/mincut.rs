use schemars::JsonSchema;
use semigraph_core::parameters::Parameters;
use semigraph_graph::algebra::Matrix;
use serde::{Deserialize, Serialize};

use super::flow::{Network, Terminal};
use crate::reduce::{
    Pieces, Scores, against_the_rest, {self},
};
use crate::{About, Classifier, GraphUse, Labels, Method, MethodCost, MethodError, Problem, Setup};

/// Graph mincut (Blum and Chawla 2001).
///
/// **Rule.** Of two classes, the labelling that cuts the least edge weight wins; among equal cuts,
/// the one that gives the first class the fewest rows. Scores are 1 and 0.
///
/// **Defaults.** No parameters.
///
/// **Cost.** One maximum flow per class.
///
/// **Departures.** With more classes, each gets its side of the lightest cut from all the others,
/// and the class whose cut is heaviest gets the rows that are left. Each component is cut on its
/// own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Mincut {}

impl Parameters for Mincut {}

impl Method for Mincut {
    const ABOUT: About = About {
        name: "mincut",
        version: 1,
        summary: "Parts the classes by the cut of least edge weight; it gives no confidence.",
        assumes: "The cut between the classes is lighter than that around their labels, which takes many labels or clear gaps.",
        cost: "One maximum flow per class, typically tens of passes over the edges; linear memory.",
        source: "Blum and Chawla (2001)",
        graph: GraphUse::Weighted,
        exact: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let arcs = problem.arcs * problem.classes as f64;
        MethodCost {
            prepare: problem.copy_of_graph(),
            run: problem.run_cost(8.0 * arcs, 1e-7 * arcs),
        }
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let networks = Pieces::new(&*setup.graph()?, |piece| Ok(Network::new(piece)))?;
        reduce::classifier(move |labels| networks.score(labels, sides))
    }
}

fn sides(network: &Network, labels: &Labels) -> Result<Scores, MethodError> {
    let cuts = against_the_rest(labels, |signs| {
        let mut terminals = vec![Terminal::Neither; labels.row_count()];
        for (&row, &sign) in labels.rows().iter().zip(signs) {
            terminals[row as usize] = if sign > 0.0 {
                Terminal::Source
            } else {
                Terminal::Sink
            };
        }
        network.cut(&terminals)
    });
    let heaviest = (0..cuts.len()).max_by(|&a, &b| cuts[a].weight.total_cmp(&cuts[b].weight));
    let rest = heaviest.filter(|_| cuts.len() > 1).unwrap_or(1);
    let mut scores = Matrix::zeros(labels.row_count(), labels.class_count());
    for (row, scores) in scores.iter_mut().enumerate() {
        scores[cuts.iter().position(|cut| cut.side[row]).unwrap_or(rest)] = 1.0;
    }
    Ok(Scores::solved(scores))
}
