use rayon::prelude::*;
use semigraph_core::{Graph, Progress};

use super::Network;
use super::description::{Description, Group};
use super::grouping::Grouping;
use super::sums::Sums;
use crate::walk::prefetch;

/// A thread takes at least this many arcs at a time.
const ARCS_PER_TASK: usize = 1 << 16;

/// A graph whose nodes stand for groups of a network's vertices. The network's mean edge weighs 1.
pub(super) struct Level<'a> {
    /// Whatever works on a level for long asks this whether to go on.
    pub progress: &'a dyn Progress,
    pub nodes: Vec<Group>,
    /// The network's dispersion, but no more than a typical edge: with erratic weights, a search
    /// that discounted them in full would give up communities that the edges alone show.
    pub dispersion: f64,
    offsets: Vec<usize>,
    arcs: Vec<Link>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Link {
    pub to: u32,
    pub weight: f32,
}

impl<'a> Level<'a> {
    pub fn new(network: &Network, progress: &'a dyn Progress) -> Self {
        let graph = &network.graph;
        let mean = network.volume / graph.arcs() as f64;
        let share = |vertex| network.surplus(vertex) / network.degrees[vertex];
        let mut level = Self::scaled(graph, mean, &share, progress);
        // The bits of a float are close to its logarithm, so their mean is a geometric mean.
        let bits = level.arcs.iter().map(|link| link.weight.to_bits());
        let bits: u64 = bits.map(u64::from).sum();
        let typical = f32::from_bits((bits / graph.arcs() as u64) as u32);
        level.dispersion = (network.dispersion / mean).min(f64::from(typical).max(1e-3));
        level
    }

    /// A graph with its weights as they are, for work that tests no community against chance.
    pub fn plain(graph: &Graph, progress: &'a dyn Progress) -> Self {
        Self::scaled(graph, 1.0, &|_| 0.0, progress)
    }

    /// A graph with weights in this `unit`, in which each vertex's surplus is a `share` of its volume.
    fn scaled(
        graph: &Graph,
        unit: f64,
        share: &dyn Fn(usize) -> f64,
        progress: &'a dyn Progress,
    ) -> Self {
        let mut level = Self::empty(1.0, graph.arcs(), progress);
        let link = |(to, weight): (usize, f64)| Link {
            to: to as u32,
            weight: ((weight / unit) as f32).max(1e-30),
        };
        for vertex in 0..graph.vertices() {
            level.arcs.extend(graph.arcs_of(vertex).map(link));
            level.end_vertex(level.arcs.len(), share(vertex));
        }
        level
    }

    /// The graph among these nodes, as if there were no others. `place` tells whether a node is one
    /// of them, and then its position.
    pub fn induced(&self, nodes: &[u32], place: impl Fn(u32) -> (bool, u32)) -> Self {
        let room = nodes.iter().map(|&at| self.links(at as usize).len()).sum();
        let mut level = Self::empty(self.dispersion, 0, self.progress);
        level.arcs.resize(room, Link { to: 0, weight: 0.0 });
        let mut kept = 0;
        for at in 0..nodes.len() {
            self.prefetch_ahead(nodes, at);
            for &Link { to, weight } in self.links(nodes[at] as usize) {
                let (is_inside, to) = place(to);
                level.arcs[kept] = Link { to, weight };
                kept += usize::from(is_inside);
            }
            let whole = self.nodes[nodes[at] as usize];
            level.end_vertex(kept, whole.surplus / whole.volume.max(f64::MIN_POSITIVE));
        }
        level.arcs.truncate(kept);
        level
    }

    /// The graph with one node for each group.
    pub fn contracted(&self, groups: &Grouping) -> Self {
        self.progress.stop_if_cancelled();
        let members = groups.members();
        let in_order = (0..groups.count).flat_map(|group| members.get(group));
        let in_order: Vec<u32> = in_order.copied().collect();
        let contract = |range: std::ops::Range<usize>| {
            let room =
                self.arcs.len().min(groups.count * groups.count) * range.len() / groups.count;
            let mut part = Self::empty(self.dispersion, room, self.progress);
            let mut at: usize = (0..range.start).map(|group| members.get(group).len()).sum();
            let mut sums = Sums::<f64>::new(groups.count);
            for group in range {
                let mut whole = Group::default();
                for &node in members.get(group) {
                    self.prefetch_ahead(&in_order, at);
                    at += 1;
                    whole = whole.joined(self.nodes[node as usize], 0.0);
                    let links = self.links(node as usize).iter();
                    sums.add_all(
                        links.map(|link| (groups.of[link.to as usize], link.weight.into())),
                    );
                }
                sums.drain(|to, weight| match to as usize == group {
                    true => whole.inner += weight,
                    false => part.arcs.push(Link {
                        to,
                        weight: weight as f32,
                    }),
                });
                part.nodes.push(whole);
                part.offsets.push(part.arcs.len());
            }
            part
        };
        // A group's row does not depend on how the groups are dealt out.
        let tasks = (self.arcs.len() / ARCS_PER_TASK).clamp(1, rayon::current_num_threads());
        if tasks == 1 {
            return contract(0..groups.count);
        }
        let range = |task: usize| groups.count * task / tasks..groups.count * (task + 1) / tasks;
        let contract = |task| contract(range(task));
        let parts: Vec<Self> = (0..tasks).into_par_iter().map(contract).collect();
        let whole = parts.into_iter().reduce(Self::followed_by);
        whole.expect("at least one task")
    }

    /// The totals of each group.
    pub fn totals(&self, groups: &Grouping) -> Vec<Group> {
        let mut totals = vec![Group::default(); groups.count];
        for (node, &group) in groups.of.iter().enumerate() {
            let inside = |link: &Link| {
                f64::from(link.weight) * f64::from(groups.of[link.to as usize] == group)
            };
            let inner: f64 = self.links(node).iter().map(inside).sum();
            let total = &mut totals[group as usize];
            *total = total.joined(self.nodes[node], inner / 2.0);
        }
        totals
    }

    pub fn describe(&self, groups: &Grouping) -> Description {
        Description::new(&self.totals(groups), self.dispersion)
    }

    /// The description in which each node is a community.
    pub fn description(&self) -> Description {
        Description::new(&self.nodes, self.dispersion)
    }

    /// The groups, with each connected piece as a group of its own.
    pub fn connected(&self, groups: &Grouping) -> Grouping {
        // A node that is reached loses its group, so one look tells whether to enter it.
        let mut waiting = groups.of.clone();
        let (mut pieces, mut reached) = (vec![0; self.len()], Vec::new());
        for start in 0..self.len() {
            let group = std::mem::replace(&mut waiting[start], u32::MAX);
            reached.extend((group != u32::MAX).then_some(start));
            while let Some(node) = reached.pop() {
                pieces[node] = start as u32;
                for link in self.links(node) {
                    if waiting[link.to as usize] == group {
                        waiting[link.to as usize] = u32::MAX;
                        reached.push(link.to as usize);
                    }
                }
            }
        }
        Grouping::new(pieces)
    }

    pub fn to_graph(&self) -> Graph {
        Graph::undirected(self.len(), self.edges()).expect("a level's edges are sound")
    }

    /// Each edge once, its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32, f64)> + '_ {
        (0..self.len() as u32).flat_map(move |from| {
            let links = self.links(from as usize).iter();
            let upward = links.filter(move |link| link.to > from);
            upward.map(move |link| (from, link.to, link.weight.into()))
        })
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn arcs(&self) -> usize {
        self.arcs.len()
    }

    pub fn volumes(&self) -> Vec<f64> {
        self.nodes.iter().map(|node| node.volume).collect()
    }

    /// The volume of each group.
    pub fn volumes_of(&self, groups: &Grouping) -> Vec<f64> {
        let mut volumes = vec![0.0; groups.count];
        for (node, &group) in self.nodes.iter().zip(&groups.of) {
            volumes[group as usize] += node.volume;
        }
        volumes
    }

    pub fn volume(&self) -> f64 {
        self.nodes.iter().map(|node| node.volume).sum()
    }

    #[inline(always)]
    pub fn links(&self, node: usize) -> &[Link] {
        &self.arcs[self.offsets[node]..self.offsets[node + 1]]
    }

    fn empty(dispersion: f64, room: usize, progress: &'a dyn Progress) -> Self {
        Self {
            progress,
            nodes: Vec::new(),
            dispersion,
            offsets: vec![0],
            arcs: Vec::with_capacity(room),
        }
    }

    /// Adds a single vertex, whose arcs end at `end`, and whose surplus is this `share` of its volume.
    fn end_vertex(&mut self, end: usize, share: f64) {
        self.offsets.push(end);
        let links = self.links(self.len()).iter();
        let volume = links.map(|link| f64::from(link.weight)).sum();
        self.nodes.push(Group {
            size: 1.0,
            volume,
            inner: 0.0,
            surplus: share * volume,
        });
    }

    /// Prefetches for the nodes that follow position `at`: scattered rows are the main cost.
    #[inline(always)]
    fn prefetch_ahead(&self, nodes: &[u32], at: usize) {
        if let Some(&node) = nodes.get(at + 8) {
            prefetch(&self.offsets, node as usize);
            prefetch(&self.nodes, node as usize);
        }
        if let Some(&node) = nodes.get(at + 4) {
            let first = self.offsets[node as usize];
            prefetch(&self.arcs, first);
            prefetch(&self.arcs, first + 8);
        }
    }

    fn followed_by(mut self, other: Self) -> Self {
        let before = self.arcs.len();
        self.offsets
            .extend(other.offsets[1..].iter().map(|offset| before + offset));
        self.nodes.extend(other.nodes);
        self.arcs.extend(other.arcs);
        self
    }
}
