use semigraph_core::Graph;

/// The vertices in an order that keeps neighbours close, so that a walk stays within few cache lines
/// and memory pages: balls within balls, each grown breadth first.
pub(super) fn local_order(graph: &Graph) -> Vec<u32> {
    let mut order: Vec<u32> = (0..graph.vertices() as u32).collect();
    // Two vertices are in the same ball if they have the same number here.
    let mut ball_of = vec![0; order.len()];
    for size in [usize::MAX, 16_384, 1024, 32] {
        if size == usize::MAX || size < order.len() {
            (order, ball_of) = split(graph, &order, &ball_of, size);
        }
    }
    order
}

/// Splits each ball into connected ones of at most `size` vertices.
fn split(graph: &Graph, order: &[u32], outer: &[u32], size: usize) -> (Vec<u32>, Vec<u32>) {
    const NONE: u32 = u32::MAX;
    let mut inner = vec![NONE; order.len()];
    let mut finer = Vec::with_capacity(order.len());
    for &centre in order {
        if inner[centre as usize] != NONE {
            continue;
        }
        let start = finer.len();
        inner[centre as usize] = centre;
        finer.push(centre);
        let mut expanded = start;
        while expanded < finer.len() && finer.len() - start < size {
            for &vertex in graph.neighbours(finer[expanded] as usize) {
                let free = inner[vertex as usize] == NONE;
                if free
                    && outer[vertex as usize] == outer[centre as usize]
                    && finer.len() - start < size
                {
                    inner[vertex as usize] = centre;
                    finer.push(vertex);
                }
            }
            expanded += 1;
        }
    }
    (finer, inner)
}
