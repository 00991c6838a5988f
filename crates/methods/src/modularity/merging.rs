//! The greedy merges.
//!
//! Only labelled communities grow; without labels, every vertex counts as labelled alike. Each keeps its possible merges in a [`Tournament`], and one queue
//! holds each community's best. Growth only ever raises the loss of a merge whose weight stays the
//! same, so an outdated offer surfaces too early, never too late, and is corrected then.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BinaryHeap};

use semigraph_core::{Graph, Progress};

use super::tournament::{Offer, Tournament};
use crate::Labels;

/// The class that the merges give each vertex. With `pool`, a class starts as one community.
pub(super) fn grow(
    graph: &Graph,
    degrees: &[f64],
    labels: &Labels,
    pool: bool,
    progress: &dyn Progress,
) -> Vec<Option<u32>> {
    let (mut seeds, mut classes) = (Vec::new(), Vec::new());
    let mut latest = vec![None; labels.class_count()];
    let community_for = |(vertex, class): (usize, usize)| {
        let pooled = latest[class].filter(|_| pool);
        *latest[class].insert(pooled.unwrap_or_else(|| {
            seeds.push(vertex as u32);
            classes.push(class as u32);
            seeds.len() - 1
        }))
    };
    let communities: Vec<usize> = labels.iter().map(community_for).collect();
    let mut merging = Merging::new(graph, degrees, 1.0, seeds, classes);
    // Offers to labelled vertices that are not placed yet lapse like any other outdated offer.
    for (community, &vertex) in communities.into_iter().zip(labels.rows()) {
        merging.absorb(community, vertex);
    }
    let mut waiting = graph.vertices() - labels.count();
    while waiting > 0
        && let Some((community, partner)) = merging.next_merge()
    {
        progress.stop_if_cancelled();
        match merging.community_of(partner) {
            Some(peer) => merging.unite(community, peer),
            None => {
                merging.absorb(community, partner);
                waiting -= 1;
            }
        }
    }
    let class_of = |vertex| merging.community_of(vertex).map(|own| merging.classes[own]);
    (0..graph.vertices() as u32).map(class_of).collect()
}

/// One merge of two adjacent communities.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Merge {
    /// Their lowest vertices, ascending.
    pub pair: (u32, u32),
    /// The change in modularity.
    pub gain: f64,
}

/// The merges of Clauset, Newman and Moore, from single vertices until each component is one
/// community. `degrees` may exceed the graph's, where a vertex stands for a group.
pub(crate) fn merges<'a>(
    graph: &'a Graph,
    degrees: &'a [f64],
    resolution: f64,
    progress: &'a dyn Progress,
) -> impl Iterator<Item = Merge> + 'a {
    let vertices = graph.vertices();
    let all = (0..vertices as u32).collect();
    let mut merging = Merging::new(graph, degrees, resolution, all, vec![0; vertices]);
    for (vertex, &degree) in degrees.iter().enumerate() {
        merging.joined[vertex] = Some(vertex as u32);
        let community = &mut merging.communities[vertex];
        community.enlarge(vertex as u32, degree);
        community.peers.extend(graph.arcs_of(vertex));
    }
    for vertex in 0..vertices {
        for (peer, _) in graph.arcs_of(vertex) {
            if (degrees[vertex], vertex) > (degrees[peer], peer) {
                let offer = merging.offer_of(vertex, peer);
                merging.communities[vertex].offers.set(offer);
            }
        }
        merging.enqueue(vertex);
    }
    std::iter::from_fn(move || {
        progress.stop_if_cancelled();
        let (community, partner) = merging.next_merge()?;
        let peer = merging.community_of(partner)?;
        let Rank { loss, pair } = merging.rank(community, merging.offer_of(community, peer));
        merging.unite(community, peer);
        let gain = -2.0 * loss / (resolution * merging.pull * merging.pull);
        Some(Merge { pair, gain })
    })
}

/// Communities are indexed by the label that they began with.
struct Merging<'a> {
    graph: &'a Graph,
    degrees: &'a [f64],
    /// The vertex that each community began with, and its class.
    seeds: Vec<u32>,
    classes: Vec<u32>,
    /// The sum of all degrees over the resolution.
    pull: f64,
    communities: Vec<Community>,
    /// The community that each vertex joined, which may since have merged into another.
    joined: Vec<Option<u32>>,
    /// The community that each one merged into, or itself.
    parents: Vec<u32>,
    queue: BinaryHeap<Reverse<(Rank, usize)>>,
}

#[derive(Default)]
struct Community {
    /// Its lowest vertex.
    number: u32,
    degree: f64,
    /// Merges with unlabelled vertices, and with those peers that were smaller when last offered.
    offers: Tournament,
    /// The weight to each adjacent community of the same class.
    peers: BTreeMap<usize, f64>,
    /// Its one entry in the queue that counts.
    queued: Option<Rank>,
}

/// The order of merges: by loss of modularity, then by the pair of community numbers.
#[derive(Clone, Copy, PartialEq)]
struct Rank {
    loss: f64,
    pair: (u32, u32),
}

impl<'a> Merging<'a> {
    fn new(
        graph: &'a Graph,
        degrees: &'a [f64],
        resolution: f64,
        seeds: Vec<u32>,
        classes: Vec<u32>,
    ) -> Self {
        let empty = |&number: &u32| Community {
            number,
            ..Community::default()
        };
        Self {
            graph,
            degrees,
            pull: degrees.iter().sum::<f64>() / resolution,
            communities: seeds.iter().map(empty).collect(),
            joined: vec![None; graph.vertices()],
            parents: (0..seeds.len() as u32).collect(),
            queue: BinaryHeap::new(),
            seeds,
            classes,
        }
    }

    /// The best allowed merge: a community, and a vertex of the other side.
    fn next_merge(&mut self) -> Option<(usize, u32)> {
        while let Some(Reverse((rank, community))) = self.queue.pop() {
            if self.communities[community].queued != Some(rank) {
                continue;
            }
            self.communities[community].queued = None;
            while let Some(offer) = self.communities[community].offers.best() {
                if self.is_current(community, offer) {
                    if self.rank(community, offer) == rank {
                        self.communities[community].offers.remove(offer.partner);
                        return Some((community, offer.partner));
                    }
                    break;
                }
                self.communities[community].offers.remove(offer.partner);
                if let Some(peer) = self.peer_named(community, offer.partner) {
                    self.offer_peers(community, peer);
                }
            }
            self.enqueue(community);
        }
        None
    }

    /// Adds an unlabelled vertex to a community.
    fn absorb(&mut self, community: usize, vertex: u32) {
        self.joined[vertex as usize] = Some(community as u32);
        self.communities[community].enlarge(vertex, self.degrees[vertex as usize]);
        let graph = self.graph;
        for (neighbour, weight) in graph.arcs_of(vertex as usize) {
            let neighbour = neighbour as u32;
            match self.community_of(neighbour) {
                None => self.link_vertex(community, neighbour, weight),
                Some(peer)
                    if peer != community && self.classes[peer] == self.classes[community] =>
                {
                    self.link_peers(community, peer, weight);
                }
                Some(_) => {}
            }
        }
        self.enqueue(community);
    }

    /// Moves the links of the smaller community to the larger.
    fn unite(&mut self, one: usize, other: usize) {
        let (larger, smaller) = self.by_size(one, other);
        let gone = std::mem::take(&mut self.communities[smaller]);
        self.parents[smaller] = larger as u32;
        self.communities[larger].enlarge(gone.number, gone.degree);
        for offer in gone.offers.iter() {
            if self.joined[offer.partner as usize].is_none() {
                self.link_vertex(larger, offer.partner, offer.weight);
            }
        }
        for (peer, weight) in gone.peers {
            self.communities[peer].peers.remove(&smaller);
            if peer != larger {
                self.link_peers(larger, peer, weight);
            }
        }
        self.enqueue(larger);
    }

    fn link_vertex(&mut self, community: usize, vertex: u32, weight: f64) {
        let offers = &mut self.communities[community].offers;
        let weight = offers.weight_to(vertex) + weight;
        offers.set(Offer {
            partner: vertex,
            number: vertex,
            degree: self.degrees[vertex as usize],
            weight,
            attraction: weight * self.pull,
        });
    }

    fn link_peers(&mut self, one: usize, other: usize, weight: f64) {
        *self.communities[one].peers.entry(other).or_default() += weight;
        *self.communities[other].peers.entry(one).or_default() += weight;
        self.offer_peers(one, other);
    }

    /// The larger side holds the offer, since its own growth does not outdate it.
    fn offer_peers(&mut self, one: usize, other: usize) {
        let (larger, smaller) = self.by_size(one, other);
        let offer = self.offer_of(larger, smaller);
        self.communities[larger].offers.set(offer);
        self.enqueue(larger);
    }

    fn offer_of(&self, community: usize, peer: usize) -> Offer {
        let weight = self.communities[community].peers[&peer];
        Offer {
            partner: self.seeds[peer],
            number: self.communities[peer].number,
            degree: self.communities[peer].degree,
            weight,
            attraction: weight * self.pull,
        }
    }

    fn is_current(&self, community: usize, offer: Offer) -> bool {
        self.joined[offer.partner as usize].is_none()
            || self
                .peer_named(community, offer.partner)
                .is_some_and(|peer| self.offer_of(community, peer) == offer)
    }

    /// The peer that began with this labelled vertex, if it still exists.
    fn peer_named(&self, community: usize, vertex: u32) -> Option<usize> {
        let peer = self.joined[vertex as usize]? as usize;
        let exists =
            self.seeds[peer] == vertex && self.communities[community].peers.contains_key(&peer);
        exists.then_some(peer)
    }

    fn enqueue(&mut self, community: usize) {
        let Some(best) = self.communities[community].offers.best() else {
            return;
        };
        let rank = self.rank(community, best);
        let queued = &mut self.communities[community].queued;
        if queued.is_none_or(|queued| rank < queued) {
            *queued = Some(rank);
            self.queue.push(Reverse((rank, community)));
        }
    }

    fn rank(&self, community: usize, offer: Offer) -> Rank {
        let Community { number, degree, .. } = self.communities[community];
        Rank {
            loss: offer.loss(degree),
            pair: (number.min(offer.number), number.max(offer.number)),
        }
    }

    fn by_size(&self, one: usize, other: usize) -> (usize, usize) {
        if self.communities[one].degree >= self.communities[other].degree {
            (one, other)
        } else {
            (other, one)
        }
    }

    fn community_of(&mut self, vertex: u32) -> Option<usize> {
        let mut community = self.joined[vertex as usize]? as usize;
        while self.parents[community] as usize != community {
            self.parents[community] = self.parents[self.parents[community] as usize];
            community = self.parents[community] as usize;
        }
        Some(community)
    }
}

impl Community {
    fn enlarge(&mut self, number: u32, degree: f64) {
        self.number = self.number.min(number);
        self.degree += degree;
        self.offers.grow_to(self.degree);
    }
}

impl Eq for Rank {}

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> Ordering {
        self.loss
            .total_cmp(&other.loss)
            .then(self.pair.cmp(&other.pair))
    }
}

impl PartialOrd for Rank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
