mod merging;

use crate::memory::with_room;
use crate::vector::vectorised;
use crate::{Buckets, InputError};

/// A weighted graph in compressed rows: positive weights, no self-loops, targets ascending.
///
/// An undirected edge is stored as two arcs of equal weight.
#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    weights: Vec<f64>,
    directed: bool,
}

type Fill<'a> = &'a dyn Fn(usize, &mut Vec<u32>, &mut Vec<f64>);

impl Graph {
    /// Weights below this are no edge: they would put slow subnormal numbers into the solvers.
    pub const SMALLEST_WEIGHT: f64 = 1e-100;

    /// The memory that one arc takes.
    pub const BYTES_PER_ARC: f64 = 12.0;

    /// An undirected graph. Self-loops are dropped, and a repeated edge keeps its largest weight.
    pub fn undirected(
        vertices: usize,
        edges: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self, InputError> {
        let edges = checked(vertices, edges.into_iter().collect())?;
        Ok(Self::merging(vertices, &edges, heaviest))
    }

    /// A directed graph, from `(source, target, weight)`. Self-loops are dropped, and repeats add up.
    pub fn directed(
        vertices: usize,
        arcs: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Result<Self, InputError> {
        let arcs = checked(vertices, arcs.into_iter().collect())?;
        Ok(Self::summing(vertices, &arcs))
    }

    /// This graph with every arc turned round, so that a vertex's neighbours are those that lead to it.
    pub fn reversed(&self) -> Self {
        let turned = self.all_arcs().map(|(from, to, weight)| (to, from, weight));
        Self {
            directed: self.directed,
            ..Self::summing(self.vertices(), &turned.collect::<Vec<_>>())
        }
    }

    /// This graph without direction: of two opposite arcs, the heavier counts.
    pub fn symmetrised(&self) -> Self {
        let arcs: Vec<_> = self.all_arcs().collect();
        Self::merging(self.vertices(), &arcs, heaviest)
    }

    /// Every arc, as `(source, target, weight)`.
    pub fn all_arcs(&self) -> impl Iterator<Item = (u32, u32, f64)> + '_ {
        (0..self.vertices()).flat_map(move |from| {
            let arcs = self.arcs_of(from);
            arcs.map(move |(to, weight)| (from as u32, to as u32, weight))
        })
    }

    /// The number of vertices.
    #[inline]
    pub fn vertices(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of arcs; twice the edges of an undirected graph.
    pub fn arcs(&self) -> usize {
        self.targets.len()
    }

    /// Whether an arc may lack its reverse.
    pub fn is_directed(&self) -> bool {
        self.directed
    }

    /// Where the arcs of `vertex` lead, ascending.
    #[inline]
    pub fn neighbours(&self, vertex: usize) -> &[u32] {
        &self.targets[self.offsets[vertex]..self.offsets[vertex + 1]]
    }

    /// The weights of those arcs.
    #[inline]
    pub fn weights(&self, vertex: usize) -> &[f64] {
        &self.weights[self.offsets[vertex]..self.offsets[vertex + 1]]
    }

    /// The arcs of `vertex`, as `(target, weight)`.
    #[inline]
    pub fn arcs_of(&self, vertex: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + '_ {
        let arcs = self.neighbours(vertex).iter().zip(self.weights(vertex));
        arcs.map(|(&target, &weight)| (target as usize, weight))
    }

    /// Each pair of joined vertices once, the lower vertex first, in the order of their first arcs.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let of_vertex = move |from: u32| {
            let is_first = move |&&to: &&u32| {
                from < to
                    || (self.directed && self.neighbours(to as usize).binary_search(&from).is_err())
            };
            let targets = self.neighbours(from as usize).iter().filter(is_first);
            targets.map(move |&to| (from.min(to), from.max(to)))
        };
        (0..self.vertices() as u32).flat_map(of_vertex)
    }

    /// Each edge of an undirected graph once, the lower vertex first, with its weight.
    pub fn weighted_edges(&self) -> impl Iterator<Item = (u32, u32, f64)> + '_ {
        self.all_arcs().filter(|arc| arc.0 < arc.1)
    }

    /// The summed weight of the arcs that leave each vertex.
    pub fn degrees(&self) -> Vec<f64> {
        let degree = |vertex| self.weights(vertex).iter().fold(0.0, |sum, arc| sum + arc);
        (0..self.vertices()).map(degree).collect()
    }

    /// The number of vertices that no arc leaves.
    pub fn isolated(&self) -> usize {
        let spans = self.offsets.windows(2);
        spans.filter(|span| span[0] == span[1]).count()
    }

    /// This undirected graph without its isolated vertices; the others keep their order.
    pub fn without_isolated(&self) -> Self {
        let mut kept = Vec::new();
        let number = |vertex: usize| {
            let number = kept.len() as u32;
            kept.extend((!self.neighbours(vertex).is_empty()).then_some(vertex as u32));
            number
        };
        let numbers: Vec<u32> = (0..self.vertices()).map(number).collect();
        self.subgraph(&kept, &numbers)
    }

    /// The graph on these ascending `members`, which no arc leaves. `places` holds, by vertex, each
    /// one's place among them.
    pub fn subgraph(&self, members: &[u32], places: &[u32]) -> Self {
        let arcs = |&vertex: &u32| self.arcs_of(vertex as usize);
        let room = members.iter().map(|vertex| arcs(vertex).len()).sum();
        let mut graph = Self::without_vertices(self.directed, room);
        for vertex in members {
            graph.push_vertex(arcs(vertex).map(|(to, weight)| (places[to], weight)));
        }
        assert!(graph.targets.iter().max() < Some(&(members.len() as u32)));
        graph
    }

    /// A graph in which `fill` appends up to `width` ascending targets, and their weights, for each
    /// vertex in turn.
    ///
    /// # Panics
    ///
    /// If a target is no vertex. Kernels index by the targets without further checks.
    pub fn filled(vertices: usize, width: usize, directed: bool, fill: Fill<'_>) -> Self {
        let mut graph = Self::without_vertices(directed, vertices * width);
        for vertex in 0..vertices {
            let start = graph.targets.len();
            fill(vertex, &mut graph.targets, &mut graph.weights);
            let (targets, weights) = (&mut graph.targets[start..], &mut graph.weights[start..]);
            assert_eq!(targets.len(), weights.len());
            let (highest, are_arcs) = vectorised(
                #[inline(always)]
                || {
                    let highest = targets.iter().fold(0, |most, &target| target.max(most));
                    let arcs = targets.iter().zip(&*weights);
                    let is_arc = |(&to, &weight)| Self::is_arc(vertex, to, weight);
                    (highest, arcs.fold(true, |all, arc| all & is_arc(arc)))
                },
            );
            assert!((highest as usize) < vertices);
            if !are_arcs {
                let mut kept = 0;
                for at in 0..targets.len() {
                    let (target, weight) = (targets[at], weights[at]);
                    (targets[kept], weights[kept]) = (target, weight);
                    kept += usize::from(Self::is_arc(vertex, target, weight));
                }
                graph.targets.truncate(start + kept);
                graph.weights.truncate(start + kept);
            }
            graph.offsets.push(graph.targets.len());
        }
        graph.shrunk()
    }

    /// This graph with more edges, each as light as the lightest arc that leaves either of its ends,
    /// or else as the lightest of all. A directed graph's rows are scaled to sum to 1 again.
    pub fn bridged(self, bridges: &[(u32, u32)]) -> Self {
        if bridges.is_empty() {
            return self;
        }
        let lightest = |weights: &[f64]| weights.iter().copied().reduce(f64::min);
        let overall = lightest(&self.weights).unwrap_or(1.0);
        let at_vertex: Vec<_> = (0..self.vertices())
            .map(|vertex| lightest(self.weights(vertex)))
            .collect();
        let weighed = bridges.iter().map(|&(a, b)| {
            let at_ends = [a, b].into_iter().filter_map(|end| at_vertex[end as usize]);
            (a, b, at_ends.reduce(f64::min).unwrap_or(overall))
        });
        let added = Self::merging(self.vertices(), &weighed.collect::<Vec<_>>(), |edge| {
            edge[0].1
        });
        let mut graph = Self::without_vertices(self.directed, self.arcs() + added.arcs());
        let mut arcs = Vec::new();
        for vertex in 0..self.vertices() {
            arcs.extend(self.arcs_of(vertex).chain(added.arcs_of(vertex)));
            arcs.sort_by_key(|arc| arc.0);
            arcs.dedup_by_key(|arc| arc.0);
            let total = match self.directed {
                true => arcs.iter().map(|arc| arc.1).sum(),
                false => 1.0,
            };
            let arcs = arcs.drain(..);
            graph.push_vertex(arcs.map(|(to, weight)| (to as u32, weight / total)));
        }
        graph
    }

    fn summing(vertices: usize, arcs: &[(u32, u32, f64)]) -> Self {
        let by_source = arcs.iter().map(|&(from, to, weight)| (from, (to, weight)));
        let mut graph = Self::without_vertices(true, arcs.len());
        for row in Buckets::new(vertices, by_source).all_mut() {
            row.sort_by_key(|arc| arc.0);
            let repeats = row.chunk_by(|a, b| a.0 == b.0);
            graph.push_vertex(repeats.map(|all| (all[0].0, all.iter().map(|arc| arc.1).sum())));
        }
        graph.shrunk()
    }

    fn without_vertices(directed: bool, room: usize) -> Self {
        Self {
            offsets: vec![0],
            targets: with_room(room),
            weights: with_room(room),
            directed,
        }
    }

    fn push_vertex(&mut self, arcs: impl Iterator<Item = (u32, f64)>) {
        let vertex = self.vertices();
        for (target, weight) in arcs.filter(|arc| Self::is_arc(vertex, arc.0, arc.1)) {
            self.targets.push(target);
            self.weights.push(weight);
        }
        self.offsets.push(self.targets.len());
    }

    #[inline]
    fn is_arc(vertex: usize, target: u32, weight: f64) -> bool {
        (target != vertex as u32) & (weight >= Self::SMALLEST_WEIGHT)
    }

    fn shrunk(mut self) -> Self {
        self.targets.shrink_to_fit();
        self.weights.shrink_to_fit();
        self
    }
}

fn checked(
    vertices: usize,
    edges: Vec<(u32, u32, f64)>,
) -> Result<Vec<(u32, u32, f64)>, InputError> {
    let is_bad = |&&(from, to, weight): &&(u32, u32, f64)| {
        from.max(to) as usize >= vertices || !(weight >= 0.0 && weight.is_finite())
    };
    match edges.iter().find(is_bad) {
        Some((from, to, weight)) => Err(InputError::Malformed(format!(
            "edge ({from}, {to}) of weight {weight} needs vertices below {vertices} and a finite weight of at least 0"
        ))),
        None => Ok(edges),
    }
}

fn heaviest(copies: &[(u32, f64)]) -> f64 {
    copies.iter().map(|copy| copy.1).fold(0.0, f64::max)
}
