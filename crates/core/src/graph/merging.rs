//! From a list of edges to compressed rows, in the memory that the graph then keeps.

use std::ops::Range;

use rayon::prelude::*;

use super::Graph;
use crate::buckets::Buckets;
use crate::memory::zeros;

/// The vertices whose arcs are sorted together. Sending each arc to its block, and only then to its
/// vertex, keeps both steps within the cache.
const BLOCK: usize = 1 << 11;

/// Arcs: their sources within a block, their targets and their weights.
type Arcs<'a> = (&'a mut [u16], &'a mut [u32], &'a mut [f64]);
type MergeRows<'a> =
    &'a (dyn Fn(Range<usize>, &[u16], &mut [u32], &mut [f64]) -> Vec<usize> + Sync);

impl Graph {
    /// An undirected graph in which `merge` gives an edge's weight from its copies in `edges`.
    pub fn merging(
        vertices: usize,
        edges: &[(u32, u32, f64)],
        merge: impl Fn(&[(u32, f64)]) -> f64 + Sync,
    ) -> Self {
        Self::in_blocks(vertices, edges, &|rows, sources, targets, weights| {
            Self::merge_rows(rows, sources, targets, weights, &merge)
        })
    }

    fn in_blocks(vertices: usize, edges: &[(u32, u32, f64)], merge_rows: MergeRows) -> Self {
        let arcs = 2 * edges.len();
        let (mut sources, mut targets, mut weights) = (zeros(arcs), zeros(arcs), zeros(arcs));
        let all = (&mut sources[..], &mut targets[..], &mut weights[..]);
        let starts = scatter(vertices.div_ceil(BLOCK), edges, all);

        let (mut free_targets, mut free_weights) = (&mut targets[..], &mut weights[..]);
        let take = |span: &[usize]| {
            let length = ..span[1] - span[0];
            let arcs = free_targets
                .split_off_mut(length)
                .zip(free_weights.split_off_mut(length));
            Some((&sources[span[0]..span[1]], arcs?))
        };
        let blocks: Vec<_> = starts.windows(2).filter_map(take).collect();
        let merge_block = |(block, (sources, (targets, weights)))| {
            let rows = block * BLOCK..vertices.min((block + 1) * BLOCK);
            merge_rows(rows, sources, targets, weights)
        };
        let blocks = blocks.into_par_iter().enumerate();
        let ends: Vec<_> = blocks.map(merge_block).collect();

        let mut offsets = vec![0];
        for (start, ends) in starts.into_iter().zip(ends) {
            let kept = offsets[offsets.len() - 1];
            let block = start..start + ends[ends.len() - 1];
            if kept < start {
                targets.copy_within(block.clone(), kept);
                weights.copy_within(block, kept);
            }
            offsets.extend(ends.iter().map(|end| kept + end));
        }
        targets.truncate(offsets[vertices]);
        weights.truncate(offsets[vertices]);
        let graph = Self {
            offsets,
            targets,
            weights,
            directed: false,
        };
        graph.shrunk()
    }

    /// Sorts and merges the arcs of one block, towards the front. Returns where each row ends.
    fn merge_rows(
        rows: Range<usize>,
        sources: &[u16],
        targets: &mut [u32],
        weights: &mut [f64],
        merge: impl Fn(&[(u32, f64)]) -> f64,
    ) -> Vec<usize> {
        let arcs = targets.iter().copied().zip(weights.iter().copied());
        let sources = sources.iter().map(|&from| from.into());
        let mut arcs = Buckets::new(rows.len(), sources.zip(arcs));
        let mut kept = 0;
        let merge_row = |(vertex, arcs): (usize, &mut [(u32, f64)])| {
            arcs.sort_unstable_by_key(|arc| arc.0);
            for copies in arcs.chunk_by(|a, b| a.0 == b.0) {
                let (target, weight) = (copies[0].0, merge(copies));
                (targets[kept], weights[kept]) = (target, weight);
                kept += usize::from(Self::is_arc(vertex, target, weight));
            }
            kept
        };
        rows.zip(arcs.all_mut()).map(merge_row).collect()
    }
}

/// Sends both arcs of each edge to the block of their source, in the order of the edges. Returns where
/// each block starts, then where the last ends.
fn scatter(blocks: usize, edges: &[(u32, u32, f64)], mut free: Arcs) -> Vec<usize> {
    let parts = edges.par_chunks(
        edges
            .len()
            .div_ceil(rayon::current_num_threads())
            .max(1 << 14),
    );
    let count = |edges: &[(u32, u32, f64)]| {
        let mut counts = vec![0; blocks];
        for &(a, b, _) in edges {
            counts[a as usize / BLOCK] += 1;
            counts[b as usize / BLOCK] += 1;
        }
        counts
    };
    let counts: Vec<Vec<usize>> = parts.clone().map(count).collect();
    let mut starts = vec![0; blocks + 1];
    let mut places: Vec<Vec<Arcs>> = counts.iter().map(|_| Vec::new()).collect();
    for block in 0..blocks {
        starts[block + 1] = starts[block];
        for (own, counts) in places.iter_mut().zip(&counts) {
            let length = counts[block];
            let (sources, targets, weights);
            (sources, free.0) = free.0.split_at_mut(length);
            (targets, free.1) = free.1.split_at_mut(length);
            (weights, free.2) = free.2.split_at_mut(length);
            own.push((sources, targets, weights));
            starts[block + 1] += length;
        }
    }
    parts.zip(places).for_each(|(edges, mut places)| {
        let mut next = vec![0; blocks];
        for &(a, b, weight) in edges {
            for (from, to) in [(a as usize, b), (b as usize, a)] {
                let (at, own) = (next[from / BLOCK], &mut places[from / BLOCK]);
                next[from / BLOCK] += 1;
                (own.0[at], own.1[at], own.2[at]) = ((from % BLOCK) as u16, to, weight);
            }
        }
    });
    starts
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn rows_agree_with_a_map_over_several_blocks() {
        let vertices = 2 * BLOCK as u32 + 5;
        let edge = |at: u32| (at * at % vertices, at * 7 % vertices, f64::from(at % 3));
        let edges: Vec<_> = (0..5 * vertices).map(edge).collect();
        let mut expected = BTreeMap::new();
        for &(a, b, weight) in edges.iter().filter(|edge| edge.0 != edge.1 && edge.2 > 0.0) {
            for arc in [(a as usize, b as usize), (b as usize, a as usize)] {
                let largest = expected.entry(arc).or_insert(weight);
                *largest = weight.max(*largest);
            }
        }
        let graph = Graph::undirected(vertices as usize, edges).unwrap();
        let arcs_of = |from| {
            graph
                .arcs_of(from)
                .map(move |(to, weight)| ((from, to), weight))
        };
        assert!((0..graph.vertices()).flat_map(arcs_of).eq(expected));
    }
}
