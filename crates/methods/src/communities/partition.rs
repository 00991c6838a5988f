use std::cmp::Reverse;

use rayon::prelude::*;

use super::description::{Description, Group};
use super::sums::Sums;
use super::{Evidence, Network};
use crate::Stop;

/// What one run of a detector gives.
#[derive(Debug, Clone, PartialEq)]
pub struct Partition {
    communities: Vec<Option<u32>>,
    overlap: Vec<f64>,
    sizes: Vec<usize>,
    /// Newman's modularity, with weights; a vertex without a community counts as one of its own.
    pub modularity: f64,
    /// Whether the detector heeded the direction of arcs, or the sides of a two-mode network. The
    /// modularity is then that of Leicht and Newman, or of Barber.
    pub directed: bool,
    /// The bits by which the communities shorten the description of the network, their own
    /// description paid for. A partition that fits only noise saves none.
    pub saving: f64,
    /// Why the run ended.
    pub stop: Stop,
    /// How many iterations it took; 0 for a direct computation.
    pub iterations: u64,
    /// Why there are this many communities, if their number was estimated.
    pub evidence: Option<Evidence>,
}

/// A detector's result on its [`Network`].
pub struct Found {
    /// A number below the number of vertices, or [`NOBODY`], for each vertex.
    pub(super) communities: Vec<u32>,
    /// Without it, the shares of a vertex's edge weight give its overlap.
    pub(super) overlap: Option<Vec<f64>>,
    /// The bits that the detector's own model saves, if it has one.
    pub(super) saving: Option<f64>,
    pub(super) stop: Stop,
    pub(super) iterations: u64,
    pub(super) evidence: Option<Evidence>,
}

/// The community of a vertex that has none.
pub(super) const NOBODY: u32 = u32::MAX;

impl Found {
    pub(super) fn new(communities: Vec<u32>, stop: Stop, iterations: u64) -> Self {
        Self {
            communities,
            overlap: None,
            saving: None,
            stop,
            iterations,
            evidence: None,
        }
    }
}

impl Partition {
    pub(super) fn new(network: &Network, found: Found) -> Self {
        let (numbers, sizes) = by_size(&found.communities);
        let count = numbers.iter().max().map_or(0, |&last| last as usize + 1);
        let ties = Ties::of_all(network, &numbers, count);
        let (mut weighted, mut bare) =
            (vec![Group::default(); count], vec![Group::default(); count]);
        for (vertex, (&number, ties)) in numbers.iter().zip(&ties).enumerate() {
            let add = |groups: &mut [Group], volume, inner| {
                let group = &mut groups[number as usize];
                group.size += 1.0;
                group.volume += volume;
                group.inner += inner;
                group.surplus += volume * network.surplus(vertex) / network.degrees[vertex];
            };
            let arcs = network.graph.neighbours(vertex).len();
            add(&mut weighted, network.degrees[vertex], ties.own);
            add(&mut bare, arcs as f64, f64::from(ties.own_arcs));
        }
        let description = Description::new(&weighted, network.dispersion);
        // Erratic weights can drown what the bare edges show.
        let bare = Description::new(&bare, network.bare_dispersion);
        let savings = [description.saving(), bare.saving()]
            .into_iter()
            .chain(found.saving);
        let modularity = description.modularity_at(1.0);
        // The degrees predict some loops, so in a dense graph any partition seems to shun itself a little.
        let square = |weight: f64| (weight / network.volume).powi(2);
        let at_vertex = |(vertex, &degree)| square(degree) - square(network.surplus(vertex));
        let loops: f64 = network.degrees.iter().enumerate().map(at_vertex).sum();
        let is_flat = (-2.0 * loops..=0.0).contains(&modularity);
        let most = if is_flat { 0.0 } else { f64::MAX };
        let overlap = found.overlap.unwrap_or_else(|| {
            let index = |(ties, degree): (&Ties, &f64)| 1.0 - (ties.own - ties.rival) / degree;
            ties.iter().zip(&network.degrees).map(index).collect()
        });
        let assigned = |&number: &u32| ((number as usize) < sizes.len()).then_some(number);
        Self {
            communities: network.with_isolated(numbers.iter().map(assigned), None),
            overlap: network.with_isolated(overlap.iter().map(|index| index.clamp(0.0, 1.0)), 1.0),
            sizes,
            modularity,
            directed: network.direction.is_some(),
            saving: savings.fold(f64::MIN, f64::max).min(most),
            stop: found.stop,
            iterations: found.iterations,
            evidence: found.evidence,
        }
    }

    /// The community of each vertex, numbered from 0 by descending size. A vertex has none if it
    /// has no edge, or if no particle came to it.
    pub fn communities(&self) -> &[Option<u32>] {
        &self.communities
    }

    /// Each vertex's overlap index: 1 less the lead of its community over the next. It is 0 deep
    /// inside a community, and 1 for a vertex that is torn between two or has none.
    pub fn overlap(&self) -> &[f64] {
        &self.overlap
    }

    /// The number of communities.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The number of vertices in each community.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }
}

/// Where one vertex's edges lead.
#[derive(Default)]
struct Ties {
    own: f64,
    own_arcs: u32,
    /// The most weight to any other community.
    rival: f64,
}

impl Ties {
    fn of_all(network: &Network, communities: &[u32], count: usize) -> Vec<Self> {
        let of_vertex = |sums: &mut Sums<f64>, (vertex, &own): (usize, &u32)| {
            let mut ties = Self::default();
            sums.add_all(network.graph.arcs_of(vertex).map(|(to, weight)| {
                ties.own_arcs += u32::from(communities[to] == own);
                (communities[to], weight)
            }));
            ties.own = sums.get(own);
            sums.drain(|community, weight| {
                if community != own {
                    ties.rival = ties.rival.max(weight);
                }
            });
            ties
        };
        let vertices = communities.par_iter().enumerate().with_min_len(8192);
        vertices.map_init(|| Sums::new(count), of_vertex).collect()
    }
}

/// The communities renumbered by descending size and then by first vertex, and their sizes. Each
/// vertex without a community gets a number of its own after these.
fn by_size(communities: &[u32]) -> (Vec<u32>, Vec<usize>) {
    let (mut sizes, mut order) = (vec![0; communities.len()], Vec::new());
    for &community in communities.iter().filter(|&&community| community != NOBODY) {
        if sizes[community as usize] == 0 {
            order.push(community as usize);
        }
        sizes[community as usize] += 1;
    }
    order.sort_by_key(|&community| Reverse(sizes[community]));
    let mut numbers = vec![0; communities.len()];
    for (number, &community) in (0..).zip(&order) {
        numbers[community] = number;
    }
    let mut spare = order.len() as u32..;
    let number = |&community: &u32| match community {
        NOBODY => spare.next().expect("an endless range"),
        _ => numbers[community as usize],
    };
    let sizes = order.iter().map(|&community| sizes[community]).collect();
    (communities.iter().map(number).collect(), sizes)
}
