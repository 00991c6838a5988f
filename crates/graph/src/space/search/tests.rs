use std::sync::Arc;

use semigraph_core::vector::instruction_sets;

use super::*;

/// Rows near a sheet of three dimensions, with the given share of zeros.
fn space(rows: usize, metric: Metric, zeros: f64) -> Space {
    let draw = |at: usize| (mix(at as u64 + 1) >> 11) as f64 / (1_u64 << 53) as f64;
    let value = |at: usize| match (at / 12, at % 12) {
        (row, column) if column > 2 && draw(3 * row) < zeros => 0.0,
        (row, column) => libm::sin(draw(3 * row + column % 3) * (1 + column) as f64) + 0.1,
    };
    let features = Features::dense(rows, 12, (0..rows * 12).map(value).collect());
    Space::new(Arc::new(features.unwrap()), metric).unwrap()
}

/// Asserts that `search` gives the same on every instruction set of this CPU.
fn assert_same_everywhere<T: PartialEq>(space: &Space, search: impl Fn(&Searcher) -> T) {
    let mut results = instruction_sets().into_iter().map(|instructions| {
        let mut sketch = Sketch::new(space);
        sketch.points.layout.instructions = instructions;
        search(&Searcher {
            space,
            sketch: &sketch,
        })
    });
    let portable = results.next().unwrap();
    assert!(results.all(|result| result == portable));
}

#[test]
fn vector_and_portable_paths_find_the_same_neighbours() {
    let silent = Remaining::all(&());
    for (metric, zeros) in [
        (Metric::EUCLIDEAN, 0.0),
        (Metric::COSINE, 0.95),
        (Metric::MANHATTAN, 0.0),
    ] {
        assert_same_everywhere(&space(700, metric, zeros), |searcher| {
            searcher.exact_among(&indices(700), 7, silent)
        });
    }
    assert_same_everywhere(&space(5000, Metric::EUCLIDEAN, 0.0), |searcher| {
        searcher
            .approximate_among(&indices(5000), 10, silent)
            .unwrap()
    });
}

#[test]
fn a_grid_is_used_where_it_is_fine_enough_and_agrees_everywhere() {
    let draw = |at: usize| (mix(at as u64 + 1) % 10_000) as f64 / 10_000.0;
    let space = |value: &dyn Fn(usize) -> f64| {
        let features = Features::dense(2100, 13, (0..2100 * 13).map(value).collect());
        Space::new(Arc::new(features.unwrap()), Metric::EUCLIDEAN).unwrap()
    };
    let far_apart = space(&|at| draw(at) + 1e3 * (at / 13 % 2) as f64);
    assert!(!far_apart.sketch().points.layout.paired);
    let whole = space(&|at| (9.0 * draw(at)).floor());
    for space in [space(&draw), space(&|at| (draw(at) - 0.68).max(0.0)), whole] {
        assert!(space.sketch().points.layout.paired);
        assert_same_everywhere(&space, |searcher| {
            searcher.exact_among(&indices(2100), 7, Remaining::all(&()))
        });
    }
}
