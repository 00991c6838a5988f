use semigraph_core::parameters::Settings;
use semigraph_graph::algebra::Matrix;

use super::flow::{Network, Terminal};
use crate::prelude::*;
use crate::reduce::{self, Pieces, Scores, against_the_rest};

parameter_struct! {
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
    pub struct Mincut {}
}

impl Parameters for Mincut {}

impl Method for Mincut {
    const ABOUT: About = About {
        name: "mincut",
        version: 1,
        summary: "Parts the classes by the cut of least edge weight; it gives no confidence.",
        assumes: "The cut between the classes is lighter than that around their labels, which takes many labels or clear gaps.",
        cost: "One maximum flow per class, typically tens of passes over the edges; linear memory.",
        source: "Blum and Chawla (2001)",
        exact: true,
        quick_rows: |_, _| 3000,
        // On a denser graph, the lightest cut often runs closely round the labels of one class.
        labelling_defaults: |problem| {
            let k = (problem.shape.rows / 3).clamp(1, 5);
            let graph = [("k".into(), k.into()), ("symmetry".into(), "mutual".into())];
            Settings::from_iter([("graph".into(), Settings::from_iter(graph).into())])
        },
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> MethodCost {
        let arcs = problem.arcs * problem.classes as f64;
        let run = arcs * (8.0 * BYTE + 5.0 * SCATTERED);
        problem.cost(problem.copy_of_graph(), run)
    }

    fn prepare(&self, setup: Setup<'_>) -> Result<Box<dyn Classifier>, MethodError> {
        let networks = Pieces::new(&*setup.graph()?, |piece| Ok(Network::new(piece)))?;
        reduce::classifier(move |labels, progress| {
            networks.score(labels, |network, labels| {
                Ok(sides(network, labels, progress))
            })
        })
    }
}

fn sides(network: &Network, labels: &Labels, progress: &dyn Progress) -> Scores {
    let cuts = against_the_rest(labels, |signs| {
        let mut terminals = vec![Terminal::Neither; labels.row_count()];
        for (&row, &sign) in labels.rows().iter().zip(signs) {
            terminals[row as usize] = match sign > 0.0 {
                true => Terminal::Source,
                false => Terminal::Sink,
            };
        }
        network.cut(&terminals, progress)
    });
    let heaviest = (0..cuts.len()).max_by(|&a, &b| cuts[a].weight.total_cmp(&cuts[b].weight));
    let rest = heaviest.filter(|_| cuts.len() > 1).unwrap_or(1);
    let mut scores = Matrix::zeros(labels.row_count(), labels.class_count());
    for (row, scores) in scores.iter_mut().enumerate() {
        scores[cuts.iter().position(|cut| cut.side[row]).unwrap_or(rest)] = 1.0;
    }
    Scores::solved(scores)
}
