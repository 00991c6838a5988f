//! The edges that join the labels of one class, so that a particle can reach its team.

use std::sync::Arc;

use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;
use semigraph_core::{Features, Graph};
use semigraph_graph::{Context, Knn, Neighbours};

use crate::walk::check_fit;
use crate::{Labels, MethodError, Problem};

/// The most *mates*, labels of the same class, that [`Rewiring::AllMates`] joins a label to. Without a
/// bound the edges would grow with the square of the labels, and particles would hardly leave them.
const MOST_MATES: usize = 32;

pub(super) enum Rewiring {
    /// A label is joined to all its mates, or to as many as may be.
    AllMates,
    /// A labelled row chooses its nearest mates before any of its nearest rows.
    ByDistance {
        features: Arc<Features>,
        knn: Knn,
        neighbours: Neighbours,
    },
}

/// A row, and a row that it chooses.
type Choice = (u32, u32);

impl Rewiring {
    pub fn by_distance(context: &Context, knn: &Knn) -> Result<Self, MethodError> {
        Ok(Self::ByDistance {
            features: context.features()?.clone(),
            knn: knn.clone(),
            neighbours: context.neighbours(knn.metric, knn.search, knn.k)?,
        })
    }

    pub fn most_added_arcs(problem: &Problem) -> f64 {
        (problem.labelled * MOST_MATES.min(problem.labelled)) as f64
    }

    /// The graph for these labels. A new edge weighs as much as the mean arc at its two ends.
    pub fn apply(
        &self,
        graph: &Graph,
        labels: &Labels,
        random: &mut impl Rng,
    ) -> Result<Graph, MethodError> {
        check_fit(labels, graph.vertices())?;
        let mut teams = vec![Vec::new(); labels.class_count()];
        for (row, class) in labels.iter() {
            teams[class].push(row);
        }
        let (mut added, mut given_up) = (Vec::new(), FxHashSet::default());
        for team in teams.iter_mut().filter(|team| team.len() > 1) {
            match self {
                Self::AllMates => added.extend(ring(team, random)),
                Self::ByDistance {
                    features,
                    knn,
                    neighbours,
                } => {
                    let among = Context::new(features.select(team));
                    let mates =
                        among.neighbours(knn.metric, knn.search, knn.k.min(team.len() - 1))?;
                    for (place, &row) in team.iter().enumerate() {
                        let mates = mates.of(place).iter();
                        let mates: Vec<u32> =
                            mates.map(|mate| team[mate.row as usize] as u32).collect();
                        let nearest = neighbours.of(row).iter().map(|other| other.row);
                        let others = nearest.filter(|other| !mates.contains(other));
                        let displaced = others.skip(knn.k - mates.len());
                        given_up.extend(displaced.map(|other| (row as u32, other)));
                        added.extend(mates.iter().map(|&mate| (row as u32, mate)));
                    }
                }
            }
        }
        let is_lost = |a: u32, b: u32| {
            given_up.contains(&(a, b)) && (given_up.contains(&(b, a)) || !self.chose(b, a))
        };
        let edges = graph.weighted_edges();
        let kept = edges.filter(|&(a, b, _)| !is_lost(a, b) && !is_lost(b, a));
        let weigh = |&(a, b): &Choice| (a, b, weight_between(graph, a, b));
        let edges = kept.chain(added.iter().map(weigh));
        Ok(Graph::undirected(graph.vertices(), edges)?)
    }

    /// Whether `other` is among the nearest rows of `row`.
    fn chose(&self, row: u32, other: u32) -> bool {
        match self {
            Self::AllMates => false,
            Self::ByDistance { neighbours, .. } => neighbours
                .of(row as usize)
                .iter()
                .any(|near| near.row == other),
        }
    }
}

/// Seats a team at random around a ring, and has each member choose the next few.
fn ring(team: &mut [usize], random: &mut impl Rng) -> Vec<Choice> {
    team.shuffle(random);
    let reach = (team.len() / 2).min(MOST_MATES / 2);
    let seat = |place: usize| team[place % team.len()] as u32;
    let choices = |place| (1..=reach).map(move |ahead| (seat(place), seat(place + ahead)));
    (0..team.len()).flat_map(choices).collect()
}

/// The weight of an edge if it exists, and otherwise the mean at its ends.
fn weight_between(graph: &Graph, a: u32, b: u32) -> f64 {
    let [of_a, of_b] = [a, b].map(|end| graph.weights(end as usize));
    if let Ok(place) = graph.neighbours(a as usize).binary_search(&b) {
        return of_a[place];
    }
    // A running mean cannot overflow, and keeps equal weights exactly equal.
    let include = |mean: f64, (weight, count): (&f64, u32)| match count {
        1 => *weight,
        _ => mean + (weight - mean) / f64::from(count),
    };
    of_a.iter().chain(of_b).zip(1..).fold(1.0, include)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;
    use semigraph_graph::{GraphSpec, Weights};

    use super::*;
    use crate::walk::testing::Case;

    fn apply(rewiring: &Rewiring, graph: &Graph, labels: &Labels) -> Graph {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        rewiring.apply(graph, labels, random).unwrap()
    }

    #[test]
    fn a_small_team_becomes_a_clique_and_a_large_one_does_not() {
        for (size, mates) in [(1, 0), (2, 1), (6, 5), (33, 32), (34, 32), (500, 32)] {
            let labels: Vec<_> = (0..2 * size).map(|row| (row, row % 2)).collect();
            let case = Case::new(2 * size as usize, &[], &labels);
            let graph = apply(&Rewiring::AllMates, &case.graph, &case.labels);
            for row in 0..2 * size {
                let joined = graph.neighbours(row as usize);
                assert!(joined.len() == mates && joined.iter().all(|mate| mate % 2 == row % 2));
            }
        }
    }

    #[test]
    fn a_new_edge_weighs_the_mean_at_its_ends_and_an_old_one_stays() {
        let edges = [(0, 1, 1.0), (1, 3, 8.0), (2, 3, 3.0)];
        let case = Case::new(4, &edges, &[(0, 0), (1, 0), (2, 0)]);
        let graph = apply(&Rewiring::AllMates, &case.graph, &case.labels);
        assert_eq!(
            [0, 1].map(|row| graph.weights(row)),
            [&[1.0, 2.0][..], &[1.0, 4.0, 8.0]]
        );
    }

    #[test]
    fn labelled_rows_choose_their_nearest_mates_first() {
        let places: Vec<f64> = (0..60)
            .map(|row| f64::from(row * row * 37 % 1009).sqrt())
            .collect();
        let features = Features::dense(60, 1, places.clone()).unwrap();
        let context = Context::new(features);
        let knn = Knn {
            k: 4,
            weights: Weights::Binary,
            ..Knn::default()
        };
        // The classes have 1, 3 and 16 labels.
        let class_of = |row: usize| (row < 20).then(|| u32::from(row > 0) + u32::from(row > 3));
        let labels = Labels::new(
            60,
            3,
            (0..20).map(|row| (row as u32, class_of(row).unwrap())),
        )
        .unwrap();
        let choose = |row: usize| {
            let mut others: Vec<usize> = (0..60).filter(|&other| other != row).collect();
            others.sort_by_key(|&other| {
                let is_mate = class_of(row).is_some() && class_of(row) == class_of(other);
                (!is_mate, (places[row] - places[other]).abs().to_bits())
            });
            others
                .into_iter()
                .take(4)
                .map(move |other| (row as u32, other as u32, 1.0))
        };
        let plain = context.graph(&GraphSpec::Knn(knn.clone())).unwrap();
        let rewiring = Rewiring::by_distance(&context, &knn).unwrap();
        assert_eq!(
            apply(&rewiring, &plain, &labels),
            Graph::undirected(60, (0..60).flat_map(choose)).unwrap()
        );
    }
}
