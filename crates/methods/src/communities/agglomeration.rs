//! Greedy merging down to a given number of communities.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::description::Group;
use super::grouping::Grouping;
use super::joining::{Closeness, join};
use super::level::Level;
use crate::modularity::merges;

/// A component with less than this share of the mean community's volume gets no community of its own.
const TINY: f64 = 0.1;

/// The ratio of two normalised cuts below which the one is clearly the better.
const CLEARLY_LESS: f64 = 0.5;

/// Merges the nodes of `communities` into at most `count` groups.
///
/// Modularity, at a resolution that suits so many groups, favours equal ones. Merging the closest
/// first does not, but tends to leave stray bits beside one giant. It is taken if it leaves none,
/// and cuts far less.
pub(super) fn reduce(communities: &Level, count: usize) -> Vec<u32> {
    if communities.len() <= count {
        return (0..communities.len() as u32).collect();
    }
    let (graph, volumes) = (communities.to_graph(), communities.volumes());
    let coarsening = count as f64 / communities.len() as f64;
    let resolution = (communities.description().resolution() * coarsening).max(1.0);
    let order = merges(&graph, &volumes, resolution, communities.progress);
    let even = merge_to(communities, count, order.map(|merge| merge.pair));
    let joins = join(communities.nodes.clone(), communities.edges(), Closeness);
    let close = merge_to(communities, count, joins.iter().map(|join| join.pair));

    let [of_even, of_close] =
        [&even, &close].map(|names| communities.totals(&Grouping::new(names.clone())));
    let leaving = |group: &Group| 1.0 - group.inner / group.volume;
    let cut = |groups: &[Group]| groups.iter().map(leaving).sum::<f64>();
    let least = TINY * communities.volume() / count as f64;
    let is_sound = of_close.iter().all(|group| group.volume >= least);
    if is_sound && cut(&of_close) < CLEARLY_LESS * cut(&of_even) {
        close
    } else {
        even
    }
}

/// How many nodes of `communities` may have one of `count` communities to themselves.
pub(super) fn sizeable(communities: &Level, count: usize) -> usize {
    let tiny = in_tiny_components(communities, count);
    tiny.iter().filter(|&&is_tiny| !is_tiny).count()
}

/// Merges the nodes of `level` into `count` groups, each named after its lowest node.
///
/// Adjacent groups merge first, in the given `order`. Small components are set aside for that,
/// or a few stray pairs would use up the count; then the lightest groups merge, which loses least.
pub(super) fn merge_to(
    level: &Level,
    count: usize,
    order: impl Iterator<Item = (u32, u32)>,
) -> Vec<u32> {
    let (tiny, volumes) = (in_tiny_components(level, count), level.volumes());
    let is_tiny = |vertex: u32| tiny[vertex as usize];
    let mut left = level.len();
    let mut sizeable = (0..left as u32).filter(|&vertex| !is_tiny(vertex)).count();
    let mut pairs = Vec::new();
    for pair in order {
        if left == count {
            break;
        }
        let in_tiny = is_tiny(pair.0);
        if in_tiny || sizeable > count {
            pairs.push(pair);
            left -= 1;
            sizeable -= usize::from(!in_tiny);
        }
    }

    let mut group_volumes = vec![0.0; level.len()];
    let groups = united(level.len(), pairs.iter().copied());
    for (&group, volume) in groups.iter().zip(volumes) {
        group_volumes[group as usize] += volume;
    }
    // Positive floats sort as their bits do.
    let entry = |group: u32, volume: f64| Reverse((volume.to_bits(), group));
    let leaders = (0..level.len() as u32).filter(|&at| groups[at as usize] == at);
    let (mut tiny, mut kept): (Vec<u32>, Vec<u32>) = leaders.partition(|&group| is_tiny(group));
    let heaviest_first =
        |a: &u32, b: &u32| group_volumes[*b as usize].total_cmp(&group_volumes[*a as usize]);
    kept.sort_by(heaviest_first);
    tiny.sort_by(heaviest_first);
    let mut lightest = BinaryHeap::new();
    for group in kept.into_iter().chain(tiny) {
        let mut joined = (group, group_volumes[group as usize]);
        if lightest.len() == count
            && let Some(Reverse((bits, host))) = lightest.pop()
        {
            pairs.push((group.min(host), group.max(host)));
            joined = (group.min(host), joined.1 + f64::from_bits(bits));
        }
        lightest.push(entry(joined.0, joined.1));
    }
    united(level.len(), pairs)
}

/// The lowest vertex of each vertex's group after these merges, each an ascending pair of the
/// lowest vertices of two groups.
pub(super) fn united(vertices: usize, pairs: impl IntoIterator<Item = (u32, u32)>) -> Vec<u32> {
    let mut groups: Vec<u32> = (0..vertices as u32).collect();
    for (low, high) in pairs {
        groups[high as usize] = low;
    }
    for vertex in 0..vertices {
        groups[vertex] = groups[groups[vertex] as usize];
    }
    groups
}

/// Whether each node lies in a component that is too small for one of `count` communities.
fn in_tiny_components(level: &Level, count: usize) -> Vec<bool> {
    let components = level.connected(&Grouping::new(vec![0; level.len()]));
    let totals = level.volumes_of(&components);
    let least = TINY * level.volume() / count as f64;
    let is_tiny = |&component: &u32| totals[component as usize] < least;
    components.of.iter().map(is_tiny).collect()
}
