use std::cmp::Reverse;

use semigraph_core::Graph;

/// The connected components of a graph, numbered from 0 in the order of their lowest vertices.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Components {
    numbers: Vec<u32>,
    sizes: Vec<usize>,
}

impl Components {
    /// Those of `graph`; the direction of an arc is ignored.
    pub fn new(graph: &Graph) -> Self {
        DisjointSets::of(graph).components()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The component of `vertex`.
    pub fn of(&self, vertex: usize) -> usize {
        self.numbers[vertex] as usize
    }

    /// The component of each vertex.
    pub fn numbers(&self) -> &[u32] {
        &self.numbers
    }

    /// The number of vertices in each component.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The first of the components with the most vertices.
    pub fn largest(&self) -> usize {
        let by_size = (0..self.count()).min_by_key(|&number| Reverse(self.sizes[number]));
        by_size.unwrap_or(0)
    }

    /// The ascending vertices of each component, and each vertex's place among those of its own.
    pub fn members(&self) -> (Vec<Vec<u32>>, Vec<u32>) {
        let mut members = vec![Vec::new(); self.count()];
        let place = |(vertex, &number): (u32, &u32)| {
            members[number as usize].push(vertex);
            members[number as usize].len() as u32 - 1
        };
        let places = (0..).zip(&self.numbers).map(place).collect();
        (members, places)
    }
}

/// Sets of vertices that can be joined, each named after its lowest vertex.
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
    count: usize,
}

impl DisjointSets {
    pub(crate) fn singletons(vertices: usize) -> Self {
        Self {
            parents: (0..vertices as u32).collect(),
            count: vertices,
        }
    }

    /// The components of `graph`.
    pub(crate) fn of(graph: &Graph) -> Self {
        let mut sets = Self::singletons(graph.vertices());
        for vertex in 0..graph.vertices() {
            if sets.count == 1 {
                break;
            }
            for &other in graph.neighbours(vertex) {
                sets.join(vertex, other as usize);
            }
        }
        sets
    }

    /// The strong components of `graph`, in which every vertex reaches every other, by the
    /// path-based method without recursion.
    pub(crate) fn strong(graph: &Graph) -> Self {
        const UNSEEN: usize = usize::MAX;
        const DONE: usize = usize::MAX - 1;
        let mut sets = Self::singletons(graph.vertices());
        // `open` holds the vertices whose component is unfinished, `places` where in it they stand,
        // and `starts` where each candidate component begins.
        let mut places = vec![UNSEEN; graph.vertices()];
        let (mut open, mut starts, mut path) = (Vec::new(), Vec::new(), Vec::new());
        let mut roots = 0..graph.vertices();
        loop {
            let next = match path.last_mut() {
                Some((_, targets)) => std::slice::Iter::next(targets).map(|&to: &u32| to as usize),
                None => roots.next(),
            };
            match next {
                Some(vertex) if places[vertex] == UNSEEN => {
                    places[vertex] = open.len();
                    starts.push(open.len());
                    open.push(vertex);
                    path.push((vertex, graph.neighbours(vertex).iter()));
                }
                Some(vertex) => while starts.pop_if(|start| *start > places[vertex]).is_some() {},
                None => {
                    let Some((vertex, _)) = path.pop() else {
                        return sets;
                    };
                    if let Some(start) = starts.pop_if(|start| *start == places[vertex]) {
                        for member in open.drain(start..) {
                            places[member] = DONE;
                            sets.join(vertex, member);
                        }
                    }
                }
            }
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Joins the sets of two vertices, and tells whether they were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
        self.count -= usize::from(a != b);
        a != b
    }

    pub(crate) fn components(&self) -> Components {
        let mut numbers: Vec<u32> = Vec::with_capacity(self.parents.len());
        let mut sizes = Vec::with_capacity(self.count);
        for &parent in &self.parents {
            // A parent is never higher than its child, so only a root finds no number yet.
            let number = numbers.get(parent as usize).copied().unwrap_or_else(|| {
                sizes.push(0);
                sizes.len() as u32 - 1
            });
            sizes[number as usize] += 1;
            numbers.push(number);
        }
        Components { numbers, sizes }
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] as usize != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex] as usize];
            vertex = self.parents[vertex] as usize;
        }
        vertex
    }
}
