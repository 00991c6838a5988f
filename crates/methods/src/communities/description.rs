//! What a partition is worth: its modularity, and how much it shortens the network's description.
//!
//! The description is that of a degree-corrected planted partition: each community has its own
//! density, and all edges between communities share one. It states the communities first, so a
//! partition that only fits noise costs more than it saves.

use libm::{lgamma, log};

/// The chance that any pair of unrelated communities is taken for related.
const FALSE_ALARMS: f64 = 0.05;

/// The totals of one community.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Group {
    pub size: f64,
    /// The sum of its degrees.
    pub volume: f64,
    /// The part of the volume that stays inside.
    pub inner: f64,
    /// In a directed network, the weight of its arcs out less that of its arcs in.
    pub surplus: f64,
}

impl Group {
    /// The union with `other`, to which it has edges of weight `between`.
    pub fn joined(self, other: Self, between: f64) -> Self {
        Self {
            size: self.size + other.size,
            volume: self.volume + other.volume,
            inner: self.inner + other.inner + 2.0 * between,
            surplus: self.surplus + other.surplus,
        }
    }

    /// The weight that the degrees predict between it and `other`, times the network's volume.
    ///
    /// With direction this is 2 (out × in + in × out), which gives the modularity of Leicht and Newman
    /// (2008) and, if all arcs lead from one side to the other, that of Barber (2007).
    pub fn product(self, other: Self) -> f64 {
        (self.volume * other.volume - self.surplus * other.surplus).max(0.0)
    }
}

/// The description of a network by some communities, which can be added and removed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Description {
    vertices: f64,
    volume: f64,
    /// The volume of one observed edge.
    unit: f64,
    count: f64,
    inner: f64,
    /// The inner volume that the degrees alone predict.
    expected: f64,
    /// The nats that the communities save, each taken alone.
    own: f64,
}

impl Description {
    /// `groups` cover the network; an edge of weight `dispersion` counts as one observation.
    pub fn new(groups: &[Group], dispersion: f64) -> Self {
        let mut description = Self {
            vertices: groups.iter().map(|group| group.size).sum(),
            volume: groups.iter().map(|group| group.volume).sum(),
            unit: 2.0 * dispersion,
            count: 0.0,
            inner: 0.0,
            expected: 0.0,
            own: 0.0,
        };
        for &group in groups.iter().filter(|group| group.size > 0.0) {
            description.include(group, 1.0);
        }
        description
    }

    /// The description with the communities `new` in place of `old`, which hold the same vertices.
    pub fn replacing(mut self, old: &[Group], new: &[Group]) -> Self {
        old.iter().for_each(|&group| self.include(group, -1.0));
        new.iter().for_each(|&group| self.include(group, 1.0));
        self
    }

    /// The description with two communities as one; edges of `weight` lie between them.
    pub fn merging(self, one: Group, other: Group, weight: f64) -> Self {
        self.replacing(&[one, other], &[one.joined(other, weight)])
    }

    /// The bits saved if every pair of `groups`, which it describes, has a density of its own, as in a
    /// degree-corrected block model. `edges` lie between the groups.
    pub fn block_saving(
        &self,
        groups: &[Group],
        edges: impl Iterator<Item = (u32, u32, f64)>,
    ) -> f64 {
        let (count, volume) = (self.count, self.volume);
        if count < 2.0 {
            return 0.0;
        }
        let expected =
            |one: u32, other: u32| groups[one as usize].product(groups[other as usize]) / volume;
        let inside = (0..).zip(groups).map(|(node, group)| {
            self.fit(group.inner, expected(node, node)) + lgamma(group.size + 1.0)
        });
        let between =
            edges.map(|(one, other, weight)| 2.0 * self.fit(weight, expected(one, other)));
        // The ways to deal the edges among the pairs; the degrees already fix one total per group.
        let (pairs, edges) = (count * (count - 1.0) / 2.0 + 1.0, volume / self.unit);
        let densities = lgamma(pairs + edges) - lgamma(pairs) - lgamma(edges + 1.0);
        (inside.chain(between).sum::<f64>() - densities - naming(self.vertices, count))
            / std::f64::consts::LN_2
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn volume(&self) -> f64 {
        self.volume
    }

    pub fn modularity_at(&self, resolution: f64) -> f64 {
        (self.inner - resolution * self.expected) / self.volume
    }

    /// The weight between communities over what the degrees predict; one edge more keeps it positive.
    pub fn density_between(&self) -> f64 {
        ((self.volume - self.inner).max(0.0) + self.unit)
            / ((self.volume - self.expected).max(0.0) + self.unit)
    }

    /// The resolution at which modularity ranks partitions as the likelihood does with these
    /// densities (Newman 2016): their logarithmic mean.
    pub fn resolution(&self) -> f64 {
        let (inside, between) = (self.inner / self.expected, self.density_between());
        match inside > 1.01 * between {
            true => (inside - between) / log(inside / between),
            false => 1.0,
        }
    }

    /// Whether two groups share more `weight` than chance would give any pair of groups of their
    /// size, by Chernoff's bound on a Poisson count.
    pub fn exceeds_chance(&self, one: Group, other: Group, weight: f64) -> bool {
        let product = one.product(other);
        let expected = 2.0 * self.density_between() * product / self.volume;
        let surprise = self.fit(2.0 * weight, expected) - (2.0 * weight - expected) / self.unit;
        let pairs = self.volume * self.volume / (2.0 * product);
        2.0 * weight > expected && surprise > log(pairs / FALSE_ALARMS)
    }

    /// The bits saved against describing the network by its degrees alone.
    pub fn saving(&self) -> f64 {
        if self.count < 2.0 {
            return 0.0;
        }
        let between = self.fit(self.volume - self.inner, self.volume - self.expected);
        (self.own + between - naming(self.vertices, self.count)) / std::f64::consts::LN_2
    }

    fn include(&mut self, group: Group, sign: f64) {
        let expected = group.product(group) / self.volume;
        let density = 0.5 * log(1.0 + group.inner / self.unit);
        self.count += sign;
        self.inner += sign * group.inner;
        self.expected += sign * expected;
        self.own += sign * (self.fit(group.inner, expected) + lgamma(group.size + 1.0) - density);
    }

    /// The log-likelihood that a density of its own gains for this much volume.
    fn fit(&self, observed: f64, expected: f64) -> f64 {
        if observed > 0.0 && expected > 0.0 {
            observed / self.unit * log(observed / expected)
        } else {
            0.0
        }
    }
}

/// The nats that state the sizes of `count` unordered communities and an order of the vertices.
/// The order within each community, ln(size!), is not needed and is the caller's to take off.
pub(super) fn naming(vertices: f64, count: f64) -> f64 {
    let sizes = lgamma(vertices) - lgamma(count) - lgamma(vertices - count + 1.0);
    lgamma(vertices + 1.0) + sizes - lgamma(count + 1.0)
}

/// The bits that say which of the vertices of two groups are in which.
pub(super) fn mixing_bits(one: Group, other: Group) -> f64 {
    let orders = |size: f64| lgamma(size + 1.0);
    (orders(one.size + other.size) - orders(one.size) - orders(other.size)) / std::f64::consts::LN_2
}
