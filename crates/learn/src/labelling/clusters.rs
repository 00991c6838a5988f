//! Groups of rows that hold no label and that few edges leave.
//!
//! Rows are taken one by one, those first from which a random walk is least likely to meet a label.
//! While a cluster fills up, the weight of the edges that leave it rises, and at last falls to almost
//! nothing. Around a mere stretch without labels it only rises.

use rayon::prelude::*;
use semigraph_core::Graph;
use semigraph_graph::Confinement;
use semigraph_methods::Labels;

use super::hops;

/// With a wider [`Cluster::neck`], a group is no cluster.
const WIDEST_NECK: f64 = 0.3;
/// Up to this one, it is clearly set apart.
pub(super) const NARROW_NECK: f64 = 0.1;
/// A cluster has this many rows, and a hundredth of all.
const FEWEST_ROWS: usize = 5;
/// The share of the rows that is taken. Near the end, only the labels' own surroundings are outside.
const SWEPT: f64 = 0.8;

/// Rows that are set apart from every label, and so may be of a class that has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Cluster {
    /// Their indices, ascending.
    pub rows: Vec<usize>,
    /// The one with the most weight on its edges.
    pub typical: usize,
    /// The weight that leaves it, over the most that left it while it grew.
    pub neck: f64,
}

/// The clusters of an undirected graph that no label lies in, the largest first.
pub(super) fn without_label(graph: &Graph, given: &Labels) -> Vec<Cluster> {
    let degree = |row: usize| graph.weights(row).iter().sum::<f64>();
    let label_degree = given.iter().map(|(row, _)| degree(row)).sum::<f64>() / given.count() as f64;
    let hops = hops::distances(graph, given);
    let fewest = (graph.vertices() / 100).max(FEWEST_ROWS);
    let mut sweep = Sweep::new(graph.vertices());
    let mut found: Vec<(Group, f64)> = Vec::new();
    for row in remotest_first(graph, given, &hops) {
        let root = sweep.take(row, graph, &hops);
        let group = sweep.groups[root];
        let neck = group.cut.max(0.0) / group.widest;
        let surrounds_label = group.to_labels > (label_degree / 2.0).max(group.cut / 4.0);
        if !(group.size >= fewest && neck <= WIDEST_NECK) || surrounds_label {
            continue;
        }
        let (parts, others): (Vec<_>, Vec<_>) =
            (found.iter()).partition(|(part, _)| sweep.root(part.first) == root);
        let covered: usize = parts.iter().map(|(part, _)| part.size).sum();
        if parts.iter().all(|part| neck < part.1)
            || (neck <= NARROW_NECK && group.size >= 2 * covered)
        {
            found = others;
            found.push((group, neck));
        }
    }
    found.sort_by_key(|(group, _)| std::cmp::Reverse(group.size));
    let cluster = |(group, neck): (Group, f64)| {
        let chain = std::iter::successors(Some(group.first), |&row| Some(sweep.next[row] as usize));
        let mut rows: Vec<usize> = chain.take(group.size).collect();
        rows.sort_unstable();
        let typical = (rows.iter().copied()).min_by(|&a, &b| degree(b).total_cmp(&degree(a)));
        Cluster {
            typical: typical.unwrap_or(group.first),
            rows,
            neck,
        }
    };
    found.into_iter().map(cluster).collect()
}

/// Hops order the rows that no short walk leads from to a label.
fn remotest_first(graph: &Graph, given: &Labels, hops: &[u32]) -> Vec<usize> {
    let walks = Confinement::of_each_vertex(graph, &vec![(); hops.len()], given.rows());
    let open = (0..hops.len()).filter(|&row| hops[row] > 0);
    let mut order: Vec<(u32, u32, u32)> = open
        .map(|row| (walks[row].arrives.to_bits(), !hops[row], row as u32))
        .collect();
    order.par_sort_unstable();
    let unreached = order.partition_point(|&(arrives, ..)| arrives == 0);
    order.truncate(unreached.max((SWEPT * order.len() as f64) as usize));
    order.iter().map(|&(.., row)| row as usize).collect()
}

/// The connected groups among the rows taken so far.
struct Sweep {
    /// Leads to a group's root; [`Self::WAITING`] for a row that is not taken yet.
    parents: Vec<u32>,
    /// Chains the rows of a group. Joining two chains leaves each of them a stretch of the whole.
    next: Vec<u32>,
    /// By root.
    groups: Vec<Group>,
}

#[derive(Clone, Copy, Default)]
struct Group {
    first: usize,
    last: usize,
    size: usize,
    /// The weight of the edges that leave it, of those that end at a label, and the most that `cut` was.
    cut: f64,
    to_labels: f64,
    widest: f64,
}

impl Sweep {
    const WAITING: u32 = u32::MAX;

    fn new(rows: usize) -> Self {
        Self {
            parents: vec![Self::WAITING; rows],
            next: vec![0; rows],
            groups: vec![Group::default(); rows],
        }
    }

    /// Returns the root of the row's group.
    fn take(&mut self, row: usize, graph: &Graph, hops: &[u32]) -> usize {
        self.parents[row] = row as u32;
        (self.groups[row].first, self.groups[row].last) = (row, row);
        self.groups[row].size = 1;
        let (mut root, mut cut, mut to_labels) = (row, 0.0, 0.0);
        for (other, weight) in graph.arcs_of(row) {
            if self.parents[other] == Self::WAITING {
                cut += weight;
                if hops[row] == 1 && hops[other] == 0 {
                    to_labels += weight;
                }
            } else {
                cut -= weight;
                let other = self.root(other);
                root = self.join(root, other);
            }
        }
        let group = &mut self.groups[root];
        group.cut += cut;
        group.to_labels += to_labels;
        group.widest = group.widest.max(group.cut);
        root
    }

    fn root(&mut self, mut row: usize) -> usize {
        while self.parents[row] as usize != row {
            self.parents[row] = self.parents[self.parents[row] as usize];
            row = self.parents[row] as usize;
        }
        row
    }

    fn join(&mut self, a: usize, b: usize) -> usize {
        if a == b {
            return a;
        }
        let (kept, gone) = match self.groups[a].size < self.groups[b].size {
            true => (b, a),
            false => (a, b),
        };
        let (added, group) = (self.groups[gone], &mut self.groups[kept]);
        self.parents[gone] = kept as u32;
        self.next[group.last] = added.first as u32;
        group.last = added.last;
        group.size += added.size;
        group.cut += added.cut;
        group.to_labels += added.to_labels;
        group.widest = group.widest.max(added.widest);
        kept
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_clique_on_a_thread_is_a_cluster_and_the_end_of_a_band_is_none() {
        let clique = |first: u32| (first..first + 10).array_combinations();
        let edges = [0, 10, 20]
            .into_iter()
            .flat_map(clique)
            .chain([[9, 10], [19, 20]]);
        let cliques = Graph::undirected(30, edges.map(|[a, b]| (a, b, 1.0))).unwrap();
        let found = without_label(&cliques, &Labels::new(30, 2, [(0, 0), (12, 1)]).unwrap());
        let rows = found.iter().map(|cluster| cluster.rows.clone());
        assert_eq!(rows.collect_vec(), [(20..30).collect_vec()]);

        let edges = (0..497).flat_map(|a| (1..=3).map(move |step| (a, a + step, 1.0)));
        let band = Graph::undirected(500, edges).unwrap();
        assert_eq!(
            without_label(&band, &Labels::new(500, 2, [(0, 0), (40, 1)]).unwrap()),
            []
        );
    }
}
