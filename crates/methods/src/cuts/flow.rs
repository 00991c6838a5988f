//! Minimum cuts by Dinic's maximum flow, between any two sets of vertices.

use semigraph_core::{Graph, Progress};

/// An undirected graph whose arcs know their reverses.
pub(super) struct Network {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    capacities: Vec<f64>,
    reverses: Vec<usize>,
}

/// What a vertex is to the flow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Terminal {
    Source,
    Sink,
    Neither,
}

/// A minimum cut.
pub(super) struct Cut {
    /// Whether each vertex is on the sources' side, which is the smallest possible.
    pub(super) side: Vec<bool>,
    pub(super) weight: f64,
}

const UNSEEN: u32 = u32::MAX;
/// An arc with less than this share of its capacity left is full.
const SLACK: f64 = 1e-12;

struct Flow<'a> {
    network: &'a Network,
    terminals: &'a [Terminal],
    residuals: Vec<f64>,
    levels: Vec<u32>,
}

impl Network {
    pub(super) fn new(graph: &Graph) -> Self {
        let (mut offsets, mut targets, mut capacities) = (vec![0], Vec::new(), Vec::new());
        for vertex in 0..graph.vertices() {
            targets.extend_from_slice(graph.neighbours(vertex));
            capacities.extend_from_slice(graph.weights(vertex));
            offsets.push(targets.len());
        }
        // Arcs come in the order of their origins, which is the order of each target's own arcs.
        let mut next = offsets.clone();
        let reverse = |&target: &u32| {
            next[target as usize] += 1;
            next[target as usize] - 1
        };
        Self {
            reverses: targets.iter().map(reverse).collect(),
            offsets,
            targets,
            capacities,
        }
    }

    pub(super) fn cut(&self, terminals: &[Terminal], progress: &dyn Progress) -> Cut {
        let is_source = |&vertex: &usize| terminals[vertex] == Terminal::Source;
        let sources: Vec<usize> = (0..terminals.len()).filter(is_source).collect();
        let mut flow = Flow {
            network: self,
            terminals,
            residuals: self.capacities.clone(),
            levels: vec![UNSEEN; terminals.len()],
        };
        let mut weight = 0.0;
        while flow.level(&sources) {
            progress.stop_if_cancelled();
            let mut next_arcs = self.offsets.clone();
            for &source in &sources {
                weight += flow.block(source, &mut next_arcs);
            }
        }
        Cut {
            side: flow.levels.iter().map(|&level| level != UNSEEN).collect(),
            weight,
        }
    }
}

impl Flow<'_> {
    /// Numbers the vertices by their steps from a source, and tells whether a sink is in reach.
    fn level(&mut self, sources: &[usize]) -> bool {
        self.levels.fill(UNSEEN);
        sources.iter().for_each(|&source| self.levels[source] = 0);
        let (mut queue, mut done, mut arrived) = (sources.to_vec(), 0, false);
        while let Some(&vertex) = queue.get(done) {
            done += 1;
            if self.terminals[vertex] == Terminal::Sink {
                arrived = true;
                continue;
            }
            for arc in self.network.offsets[vertex]..self.network.offsets[vertex + 1] {
                let target = self.network.targets[arc] as usize;
                if self.levels[target] == UNSEEN && self.is_open(arc) {
                    self.levels[target] = self.levels[vertex] + 1;
                    queue.push(target);
                }
            }
        }
        arrived
    }

    /// Sends flow from `source` along rising levels until every such path is full, and returns it.
    fn block(&mut self, source: usize, next_arcs: &mut [usize]) -> f64 {
        let network = self.network;
        let (mut path, mut sent) = (Vec::<usize>::new(), 0.0);
        loop {
            let vertex = path
                .last()
                .map_or(source, |&arc| network.targets[arc] as usize);
            if self.terminals[vertex] == Terminal::Sink {
                let residuals = path.iter().map(|&arc| self.residuals[arc]);
                let amount = residuals.fold(f64::INFINITY, f64::min);
                for &arc in &path {
                    self.residuals[arc] -= amount;
                    self.residuals[network.reverses[arc]] += amount;
                }
                sent += amount;
                path.truncate(path.iter().take_while(|&&arc| self.is_open(arc)).count());
                continue;
            }
            let end = network.offsets[vertex + 1];
            let rises =
                |arc: usize| self.levels[network.targets[arc] as usize] == self.levels[vertex] + 1;
            let onward = (next_arcs[vertex]..end).find(|&arc| rises(arc) && self.is_open(arc));
            next_arcs[vertex] = onward.unwrap_or(end);
            match onward {
                Some(arc) => path.push(arc),
                None if path.pop().is_some() => self.levels[vertex] = UNSEEN,
                None => return sent,
            }
        }
    }

    fn is_open(&self, arc: usize) -> bool {
        self.residuals[arc] > SLACK * self.network.capacities[arc]
    }
}
