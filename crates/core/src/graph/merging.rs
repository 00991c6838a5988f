//! From a list of edges to compressed rows, in the memory that the graph then keeps.

use std::ops::Range;

use rayon::prelude::*;

use super::Graph;
use crate::buckets::Buckets;
use crate::memory::zeros;

/// The vertices whose arcs are sorted together. Sending each arc to its block, and only then to its
/// vertex, keeps both steps within the cache.
const BLOCK: usize = 1 << 11;

impl Graph {
    /// An undirected graph in which `merge` gives an edge's weight from its copies in `edges`.
    pub fn merging(
        vertices: usize,
        edges: &[(u32, u32, f64)],
        merge: impl Fn(&[(u32, f64)]) -> f64 + Sync,
    ) -> Self {
        let mut starts = vec![0; vertices.div_ceil(BLOCK) + 1];
        for &(a, b, _) in edges {
            starts[a as usize / BLOCK + 1] += 1;
            starts[b as usize / BLOCK + 1] += 1;
        }
        for block in 1..starts.len() {
            starts[block] += starts[block - 1];
        }
        let arcs = 2 * edges.len();
        let (mut sources, mut targets, mut weights) = (zeros(arcs), zeros(arcs), zeros(arcs));
        let mut next = starts.clone();
        for &(a, b, weight) in edges {
            for (from, to) in [(a as usize, b), (b as usize, a)] {
                let at = next[from / BLOCK];
                next[from / BLOCK] += 1;
                (sources[at], targets[at], weights[at]) = ((from % BLOCK) as u16, to, weight);
            }
        }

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
            Self::merge_rows(rows, sources, targets, weights, &merge)
        };
        let blocks = blocks.into_par_iter().enumerate();
        let ends: Vec<_> = blocks.map(merge_block).collect();

        let mut offsets = vec![0];
        for (start, ends) in starts.into_iter().zip(ends) {
            let kept = offsets[offsets.len() - 1];
            let block = start..start + ends[ends.len() - 1];
            targets.copy_within(block.clone(), kept);
            weights.copy_within(block, kept);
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn rows_agree_with_a_map_over_several_blocks() {
        let vertices = 2 * BLOCK as u32 + 5;
        let edge = |at: u32| (at * at % vertices, at * 7 % vertices, f64::from(at % 3));
        let edges: Vec<_> = (0..5 * vertices / 2).map(edge).collect();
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
