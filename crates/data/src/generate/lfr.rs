//! The benchmark of Lancichinetti, Fortunato and Radicchi (2008).
//!
//! Degrees and community sizes follow power laws. The edges inside each community, and those between
//! communities, are each paired at random and then swapped until they are simple.

use std::cmp::Reverse;
use std::collections::HashSet;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use schemars::JsonSchema;
use semigraph_core::parameters::{ParameterError, Parameters};
use serde::{Deserialize, Serialize};

use super::networks::ordered;
use super::{Edge, Model, Random, Sample, at_most};

/// An edge that this many swaps cannot mend is left out.
const SWAPS: usize = 200;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Lfr {
    /// The number of vertices.
    #[schemars(range(min = 4))]
    size: u32,
    /// The mean degree.
    #[schemars(range(min = 1))]
    degree: f64,
    /// The largest degree.
    #[schemars(range(min = 1))]
    max_degree: u32,
    /// The share of each vertex's edges that leave its community.
    #[schemars(range(min = 0, max = 1))]
    mixing: f64,
    /// The exponent of the degrees' power law.
    #[schemars(range(min = 0, max = 10))]
    degree_exponent: f64,
    /// The exponent of the community sizes' power law.
    #[schemars(range(min = 0, max = 10))]
    community_exponent: f64,
    /// The fewest vertices in a community.
    #[schemars(range(min = 2))]
    min_community: u32,
    /// The most vertices in a community.
    #[schemars(range(min = 2))]
    max_community: u32,
}

impl Default for Lfr {
    fn default() -> Self {
        Self {
            size: 1000,
            degree: 20.0,
            max_degree: 50,
            mixing: 0.3,
            degree_exponent: 2.0,
            community_exponent: 1.0,
            min_community: 20,
            max_community: 100,
        }
    }
}

impl Parameters for Lfr {
    fn validate(self) -> Result<Self, ParameterError> {
        at_most("max_community", self.max_community, self.size / 2)?;
        at_most("min_community", self.min_community, self.max_community)?;
        at_most("max_degree", self.max_degree, self.size / 2)?;
        let room = f64::from(self.max_community - 1) / (1.0 - self.mixing);
        at_most("max_degree", self.max_degree, room)?;
        at_most("degree", self.degree, self.max_degree)?;
        let lowest = self.degrees_from(1.0).mean();
        if self.degree < lowest {
            let problem = format!("this power law has a mean degree of at least {lowest:.2}");
            return Err(ParameterError::new(
                "degree",
                problem,
                "raise it, or lower `max_degree`",
            ));
        }
        if self.community_counts().is_empty() {
            let problem = format!("communities of these sizes cannot sum to {}", self.size);
            return Err(ParameterError::new(
                "max_community",
                problem,
                "widen their range",
            ));
        }
        Ok(self)
    }
}

impl Model for Lfr {
    const NAME: &str = "lfr";
    const SUMMARY: &str = "A network with power laws of degrees and community sizes (Lancichinetti, Fortunato and Radicchi 2008).";

    fn entries(&self) -> f64 {
        f64::from(self.size) * (self.degree + 1.0)
    }

    fn draw(&self, random: &mut Random) -> Sample {
        let law = self.degree_law();
        let split_degree = |_| {
            let degree = round_by_chance(law.draw(random), random);
            let outside = round_by_chance(self.mixing * f64::from(degree), random);
            (degree - outside, outside)
        };
        let (inside, outside): (Vec<u32>, Vec<u32>) = (0..self.size).map(split_degree).unzip();
        let sizes = self.community_sizes(random);
        let community_of = seat(&inside, &sizes, random);

        let (mut inner_ends, mut outer_ends) = (vec![Vec::new(); sizes.len()], Vec::new());
        for (vertex, &community) in community_of.iter().enumerate() {
            let ends = |count: u32| std::iter::repeat_n(vertex as u32, count as usize);
            let room = sizes[community as usize] - 1;
            inner_ends[community as usize].extend(ends(inside[vertex].min(room)));
            outer_ends.extend(ends(outside[vertex]));
        }
        let crosses = |(a, b): Edge| community_of[a as usize] != community_of[b as usize];
        let mut edges = pair_up(outer_ends, crosses, random);
        for ends in inner_ends {
            edges.extend(pair_up(ends, |(a, b)| a != b, random));
        }
        Sample::network(self.size, edges, community_of)
    }
}

impl Lfr {
    fn degrees_from(&self, low: f64) -> PowerLaw {
        PowerLaw {
            low,
            high: self.max_degree.into(),
            exponent: self.degree_exponent,
        }
    }

    /// The law whose lowest degree gives the wanted mean.
    fn degree_law(&self) -> PowerLaw {
        let (mut below, mut above) = (1.0, self.degree);
        for _ in 0..40 {
            let low = f64::midpoint(below, above);
            match self.degrees_from(low).mean() < self.degree {
                true => below = low,
                false => above = low,
            }
        }
        self.degrees_from(above)
    }

    fn community_counts(&self) -> std::ops::RangeInclusive<u32> {
        self.size.div_ceil(self.max_community)..=self.size / self.min_community
    }

    /// Descending, within their limits, and summing to `size`.
    fn community_sizes(&self, random: &mut Random) -> Vec<u32> {
        let law = PowerLaw {
            low: self.min_community.into(),
            high: self.max_community.into(),
            exponent: self.community_exponent,
        };
        let (mut sizes, mut total) = (Vec::new(), 0);
        while total < self.size && (sizes.len() as u32) < *self.community_counts().end() {
            let size = round_by_chance(law.draw(random), random);
            sizes.push(size);
            total += size;
        }
        for at in (0..sizes.len()).cycle() {
            let wanted = match total.cmp(&self.size) {
                std::cmp::Ordering::Less => sizes[at] + 1,
                std::cmp::Ordering::Equal => break,
                std::cmp::Ordering::Greater => sizes[at] - 1,
            };
            let allowed = wanted.clamp(self.min_community, self.max_community);
            total = total + allowed - std::mem::replace(&mut sizes[at], allowed);
        }
        sizes.sort_unstable_by_key(|&size| Reverse(size));
        sizes
    }
}

/// A density in proportion to x^-exponent between two limits.
struct PowerLaw {
    low: f64,
    high: f64,
    exponent: f64,
}

impl PowerLaw {
    fn draw(&self, random: &mut Random) -> f64 {
        let (share, power) = (random.random::<f64>(), 1.0 - self.exponent);
        let span = libm::log(self.high / self.low);
        let log_ratio = match power {
            0.0 => share * span,
            _ => libm::log1p(share * libm::expm1(power * span)) / power,
        };
        (self.low * libm::exp(log_ratio)).clamp(self.low, self.high)
    }

    fn mean(&self) -> f64 {
        let span = libm::log(self.high / self.low);
        let integral = |power: f64| match power * span {
            0.0 => 1.0,
            scaled => libm::expm1(scaled) / scaled,
        };
        self.low * integral(2.0 - self.exponent) / integral(1.0 - self.exponent)
    }
}

/// Rounds up or down so that the mean is kept.
fn round_by_chance(value: f64, random: &mut Random) -> u32 {
    value as u32 + u32::from(random.random::<f64>() < value.fract())
}

/// Gives each vertex a random free place in a community that is large enough for its `inside` edges,
/// or else in the largest one that has a place left.
fn seat(inside: &[u32], sizes: &[u32], random: &mut Random) -> Vec<u32> {
    let mut closed = (0..).zip(sizes).peekable();
    let (mut places, mut community_of) = (Vec::new(), vec![0; inside.len()]);
    for vertex in (0..inside.len()).sorted_by_key(|&vertex| Reverse(inside[vertex])) {
        while let Some((community, &size)) =
            closed.next_if(|&(_, &size)| size > inside[vertex] || places.is_empty())
        {
            places.extend(std::iter::repeat_n(community, size as usize));
        }
        let place = random.random_range(0..places.len() as u32);
        community_of[vertex] = places.swap_remove(place as usize);
    }
    community_of
}

/// Pairs the `ends` at random into distinct, `allowed` edges.
fn pair_up(mut ends: Vec<u32>, allowed: impl Fn(Edge) -> bool, random: &mut Random) -> Vec<Edge> {
    ends.shuffle(random);
    let mut present = HashSet::with_capacity(ends.len() / 2);
    let (mut edges, faulty): (Vec<Edge>, Vec<Edge>) = (ends.into_iter().tuples())
        .partition(|&edge| allowed(edge) && present.insert(ordered(edge)));
    if edges.is_empty() {
        return edges;
    }
    for (mut a, mut b) in faulty {
        for _ in 0..SWAPS {
            let at = random.random_range(0..edges.len() as u32) as usize;
            let (c, d) = edges[at];
            let (c, d) = if random.random() { (c, d) } else { (d, c) };
            // `a` takes the place of `d`, which then has to pair with `b`.
            if allowed((a, c)) && present.insert(ordered((a, c))) {
                present.remove(&ordered((c, d)));
                (edges[at], a) = ((a, c), d);
                if allowed((a, b)) && present.insert(ordered((a, b))) {
                    edges.push((a, b));
                    break;
                }
            }
            (a, b) = (b, a);
        }
    }
    edges
}
