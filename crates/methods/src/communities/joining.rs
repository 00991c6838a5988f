//! Greedy merging by any criterion, for graphs of communities.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

use super::description::{Description, Group};

/// What makes one merge better than another.
pub(super) trait Criterion {
    /// The merit of merging two groups with edges of `weight` between them, unless they must stay apart.
    fn merit(&self, one: Group, other: Group, weight: f64) -> Option<f64>;

    /// Hears of a merge.
    fn merged(&mut self, _one: Group, _other: Group, _weight: f64) {}
}

/// The bits saved, among the merges that a rule allows from the sides, their weight and those bits.
pub(super) struct Brevity<F> {
    description: Description,
    saving: f64,
    allows: F,
}

/// The weight between two groups over the product of their volumes.
pub(super) struct Closeness;

/// One merge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Join {
    /// The lowest members of the two sides, ascending.
    pub pair: (u32, u32),
    pub merit: f64,
}

/// Merges adjacent `groups`, the best merge first, until none is allowed.
pub(super) fn join(
    groups: Vec<Group>,
    edges: impl Iterator<Item = (u32, u32, f64)>,
    criterion: impl Criterion,
) -> Vec<Join> {
    let mut joining = Joining {
        links: vec![BTreeMap::new(); groups.len()],
        lowest: (0..groups.len() as u32).collect(),
        groups,
        queue: BinaryHeap::new(),
        patience: 0,
        criterion,
    };
    let edges: Vec<_> = edges.collect();
    joining.patience = 8 * edges.len() + 10_000;
    for &(low, high, weight) in &edges {
        joining.offer(low, high, weight);
    }
    if joining.queue.is_empty() {
        return Vec::new();
    }
    for (low, high, weight) in edges {
        joining.link(low, high, weight);
    }
    std::iter::from_fn(|| joining.next()).collect()
}

impl<F: Fn(Group, Group, f64, f64) -> bool> Brevity<F> {
    /// `description` holds the groups that are to merge.
    pub fn new(description: Description, allows: F) -> Self {
        Self {
            description,
            saving: description.saving(),
            allows,
        }
    }
}

impl<F: Fn(Group, Group, f64, f64) -> bool> Criterion for Brevity<F> {
    fn merit(&self, one: Group, other: Group, weight: f64) -> Option<f64> {
        let saves = self.description.merging(one, other, weight).saving() - self.saving;
        (self.allows)(one, other, weight, saves).then_some(saves)
    }

    fn merged(&mut self, one: Group, other: Group, weight: f64) {
        self.description = self.description.merging(one, other, weight);
        self.saving = self.description.saving();
    }
}

impl Criterion for Closeness {
    fn merit(&self, one: Group, other: Group, weight: f64) -> Option<f64> {
        Some(weight / (one.volume * other.volume))
    }
}

struct Joining<C> {
    groups: Vec<Group>,
    lowest: Vec<u32>,
    links: Vec<BTreeMap<u32, f64>>,
    /// An offer may be outdated; it is weighed again when it surfaces.
    queue: BinaryHeap<Join>,
    /// How many more offers may go back into the queue. Each merge with a hub outdates all of its
    /// offers, so without a limit the time would be quadratic.
    patience: usize,
    criterion: C,
}

impl<C: Criterion> Joining<C> {
    fn next(&mut self) -> Option<Join> {
        loop {
            let (one, other) = self.queue.pop()?.pair;
            let Some(&weight) = self.links[one as usize].get(&other) else {
                continue;
            };
            match self.weigh(one, other, weight) {
                Some(offer)
                    if self.patience > 0 && self.queue.peek().is_some_and(|next| *next > offer) =>
                {
                    self.patience -= 1;
                    self.queue.push(offer);
                }
                Some(offer) => return Some(self.merge(offer, weight)),
                None => {}
            }
        }
    }

    fn merge(&mut self, offer: Join, weight: f64) -> Join {
        let (mut kept, mut gone) = (offer.pair.0 as usize, offer.pair.1 as usize);
        if self.links[kept].len() < self.links[gone].len() {
            (kept, gone) = (gone, kept);
        }
        let (one, other) = (self.groups[kept], self.groups[gone]);
        self.groups[kept] = one.joined(other, weight);
        self.criterion.merged(one, other, weight);
        for (peer, weight) in std::mem::take(&mut self.links[gone]) {
            self.links[peer as usize].remove(&(gone as u32));
            if peer as usize != kept {
                let weight = self.link(kept as u32, peer, weight);
                self.offer(kept as u32, peer, weight);
            }
        }
        let (one, other) = (self.lowest[kept], self.lowest[gone]);
        self.lowest[kept] = one.min(other);
        Join {
            pair: (one.min(other), one.max(other)),
            ..offer
        }
    }

    /// Adds to the weight between two groups, and returns the sum.
    fn link(&mut self, one: u32, other: u32, weight: f64) -> f64 {
        let sum = self.links[one as usize].entry(other).or_default();
        *sum += weight;
        let sum = *sum;
        self.links[other as usize].insert(one, sum);
        sum
    }

    fn offer(&mut self, one: u32, other: u32, weight: f64) {
        let offer = self.weigh(one, other, weight);
        self.queue.extend(offer);
    }

    fn weigh(&self, one: u32, other: u32, weight: f64) -> Option<Join> {
        let [first, second] = [one, other].map(|at| self.groups[at as usize]);
        let (pair, merit) = ((one, other), self.criterion.merit(first, second, weight)?);
        Some(Join { pair, merit })
    }
}

impl Ord for Join {
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit
            .total_cmp(&other.merit)
            .then(other.pair.cmp(&self.pair))
    }
}

impl PartialOrd for Join {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Join {}
