use semigraph_core::Graph;
use semigraph_core::memory::prefetch;

/// A breadth-first search that goes only as far as it is asked to.
#[derive(Debug)]
pub struct BreadthFirst<'a> {
    graph: &'a Graph,
    /// By vertex: its place in `order`.
    places: Vec<u32>,
    order: Vec<u32>,
    /// By place: the hops from the nearest root.
    hops: Vec<u32>,
    /// How many of `order` have been expanded.
    expanded: usize,
    /// Every vertex below this one has been met.
    next_root: usize,
}

const UNSEEN: u32 = u32::MAX;

impl<'a> BreadthFirst<'a> {
    /// A search from these distinct roots.
    pub fn new(graph: &'a Graph, roots: &[u32]) -> Self {
        let mut search = Self {
            graph,
            places: vec![UNSEEN; graph.vertices()],
            order: Vec::with_capacity(graph.vertices()),
            hops: Vec::with_capacity(graph.vertices()),
            expanded: 0,
            next_root: 0,
        };
        search.restart(roots);
        search
    }

    /// Starts again from other roots, in time proportional to the vertices met so far.
    pub fn restart(&mut self, roots: &[u32]) {
        for vertex in self.order.drain(..) {
            self.places[vertex as usize] = UNSEEN;
        }
        self.hops.clear();
        (self.expanded, self.next_root) = (0, 0);
        roots.iter().for_each(|&root| self.meet(root, 0));
    }

    /// The vertices in the order in which they were met.
    pub fn order(&self) -> &[u32] {
        &self.order
    }

    /// Each vertex's place in [`Self::order`]; `u32::MAX` if it has not been met.
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// The most hops from a root to a vertex that has been met.
    pub fn depth(&self) -> u32 {
        self.hops.iter().copied().max().unwrap_or(0)
    }

    /// Goes on until it meets `goal`, and gives its hops; `None` if no path leads there.
    pub fn reach(&mut self, goal: usize) -> Option<u32> {
        while self.places[goal] == UNSEEN {
            self.expand()?;
        }
        Some(self.hops[self.places[goal] as usize])
    }

    /// Goes on until it has met all that the roots lead to.
    pub fn exhausted(mut self) -> Self {
        while self.expand().is_some() {}
        self
    }

    /// Each vertex's hops; `u32::MAX` if it has not been met.
    pub fn distances(&self) -> Vec<u32> {
        let hops = |&place: &u32| *self.hops.get(place as usize).unwrap_or(&UNSEEN);
        self.places.iter().map(hops).collect()
    }

    /// Meets the neighbours of the next vertex, and returns that vertex. When none is waiting, the
    /// lowest one not met yet becomes a root, so that every vertex gets its turn.
    #[inline]
    pub fn expand_or_jump(&mut self) -> Option<usize> {
        if self.expanded == self.order.len() {
            let mut vertices = self.next_root..self.places.len();
            self.next_root = vertices.find(|&vertex| self.places[vertex] == UNSEEN)?;
            self.meet(self.next_root as u32, 0);
        }
        self.expand()
    }

    #[inline]
    fn expand(&mut self) -> Option<usize> {
        let (graph, next) = (self.graph, self.expanded);
        let (vertex, hops) = (*self.order.get(next)? as usize, self.hops[next] + 1);
        // The search jumps about in memory, but its queue tells where to.
        if let Some(&[soon, .., later]) = self.order.get(next + 6..next + 17) {
            prefetch(graph.neighbours(later as usize), 0);
            for &other in graph.neighbours(soon as usize) {
                prefetch(&self.places, other as usize);
            }
        }
        for &other in graph.neighbours(vertex) {
            if self.places[other as usize] == UNSEEN {
                self.meet(other, hops);
            }
        }
        self.expanded += 1;
        Some(vertex)
    }

    #[inline]
    fn meet(&mut self, vertex: u32, hops: u32) {
        self.places[vertex as usize] = self.order.len() as u32;
        self.order.push(vertex);
        self.hops.push(hops);
    }
}
