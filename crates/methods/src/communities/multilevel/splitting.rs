//! Undoes modularity's merges of small communities, its resolution limit.
//!
//! Each community is searched again as if it were the whole network. Its parts stay apart if that
//! saves bits and they are linked no more than any two communities are by chance. The second
//! condition keeps whole what is merely spread out, such as a cloud of points.

use rayon::prelude::*;
use semigraph_core::Buckets;

use super::optimiser::Optimiser;
use crate::communities::agglomeration::{merge_to, sizeable, united};
use crate::communities::description::{Description, Group};
use crate::communities::grouping::Grouping;
use crate::communities::joining::{Brevity, Join, join};
use crate::communities::level::Level;
use crate::walk::Rng;

/// A part is searched again if it is less than this share of what it was split from. A larger one
/// would meet much the same resolution limit.
const SEARCHED_AGAIN: f64 = 0.125;

/// A community of more vertices is searched at twice the resolution. Otherwise a small community
/// within it is padded with so many stray vertices that it no longer stands out.
const LARGE: usize = 256;

const CLOSE_CALL: f64 = 6.0;

/// What became of some communities.
#[derive(Default)]
struct Division {
    communities: Vec<Vec<u32>>,
    /// The bits that the best split not made would save, and one of its sides.
    declined: Option<(f64, Vec<u32>)>,
    /// The merges of parts that saved fewer bits than [`CLOSE_CALL`].
    close_calls: usize,
}

/// The communities after splitting.
pub(super) struct Split {
    pub groups: Grouping,
    /// One side of the best split that was not made.
    pub declined: Vec<u32>,
    /// Whether many parts were only just kept together. With more communities, each further one
    /// costs fewer bits, so those may come apart in another round.
    pub is_tentative: bool,
}

/// Splits `groups`, whose totals are `totals`, for as long as the evidence allows.
pub(super) fn split_composites(
    level: &Level,
    groups: &Grouping,
    totals: &[Group],
    rng: &mut Rng,
) -> Split {
    let description = Description::new(totals, level.dispersion);
    let divisions = each_community(level, groups, rng, |group, piece, rng| {
        piece.divide(level, totals[group], &description, rng)
    });
    let all = divisions.into_iter().reduce(Division::and);
    let all = all.unwrap_or_default();
    let mut names = vec![0; level.len()];
    for (name, vertices) in (0..).zip(all.communities) {
        for vertex in vertices {
            names[vertex as usize] = name;
        }
    }
    let groups = Grouping::new(names);
    Split {
        is_tentative: 2 * all.close_calls > groups.count,
        declined: all.declined.unwrap_or_default().1,
        groups,
    }
}

/// Splits `groups` into `count`, whatever the evidence: all are broken into parts, and these merge
/// again within their groups, the merges that cost the most bits being left out.
pub(super) fn split_to(level: &Level, groups: &Grouping, count: usize, rng: &mut Rng) -> Grouping {
    let (mut parts, mut resolution) = (groups.clone(), 1.0);
    let among_parts = loop {
        parts = match resolution < 1e9 {
            true => split_all(level, &parts, resolution, rng),
            // Weights of wildly different sizes can hold a pair together at any resolution.
            false => Grouping::singletons(level.len()),
        };
        let among_parts = level.contracted(&parts);
        if parts.count == level.len() || sizeable(&among_parts, count) >= count {
            break among_parts;
        }
        resolution *= 2.0;
    };
    let parents = parts.within(groups);
    let inside = among_parts
        .edges()
        .filter(|edge| parents[edge.0 as usize] == parents[edge.1 as usize]);
    let criterion = Brevity::new(among_parts.description(), |_, _, _, _| true);
    let joins = join(among_parts.nodes.clone(), inside, criterion);
    let order = joins.iter().map(|join| join.pair);
    parts.then(&merge_to(&among_parts, count, order))
}

/// Splits every community by its own modularity at this resolution.
fn split_all(level: &Level, groups: &Grouping, resolution: f64, rng: &mut Rng) -> Grouping {
    let splits = each_community(level, groups, rng, |_, piece, rng| {
        (piece.parts(resolution, rng), piece.vertices)
    });
    let (mut names, mut first) = (vec![0; level.len()], 0);
    for (parts, vertices) in splits {
        for (vertex, part) in vertices.into_iter().zip(parts.of) {
            names[vertex as usize] = first + part;
        }
        first += parts.count as u32;
    }
    Grouping::new(names)
}

/// Some of the network's vertices, with the edges among them.
struct Piece<'a> {
    vertices: Vec<u32>,
    level: Level<'a>,
}

impl Piece<'_> {
    fn parts(&self, resolution: f64, rng: &mut Rng) -> Grouping {
        match self.level.arcs() {
            0 => Grouping::singletons(self.level.len()),
            _ => Optimiser::new(&self.level, resolution, rng).build(&self.level),
        }
    }

    /// `description` holds `whole`, this piece's totals in the network `top`.
    fn divide(
        self,
        top: &Level,
        whole: Group,
        description: &Description,
        rng: &mut Rng,
    ) -> Division {
        let parts = self.parts(if self.level.len() > LARGE { 2.0 } else { 1.0 }, rng);
        if parts.count == 1 {
            return Division::whole(self.vertices, None);
        }
        let mut among_parts = self.level.contracted(&parts);
        // The evidence is weighed in the whole network, where edges that leave the piece count too.
        for part in &mut among_parts.nodes {
            (part.volume, part.surplus) = (0.0, 0.0);
        }
        for (&vertex, &part) in self.vertices.iter().zip(&parts.of) {
            let (part, node) = (
                &mut among_parts.nodes[part as usize],
                top.nodes[vertex as usize],
            );
            part.volume += node.volume;
            part.surplus += node.surplus;
        }
        let belong_together = |one, other, weight, saves: f64| {
            saves > 0.0 || description.exceeds_chance(one, other, weight)
        };
        let in_parts = description.replacing(&[whole], &among_parts.nodes);
        let criterion = Brevity::new(in_parts, belong_together);
        let joins = join(among_parts.nodes.clone(), among_parts.edges(), criterion);
        let after = |made: usize| {
            let pairs = joins[..made].iter().map(|join| join.pair);
            Grouping::new(united(parts.count, pairs))
        };
        let joined = after(joins.len());
        if let (1, Some(last)) = (joined.count, joins.last()) {
            let side = self.named(parts.then(&after(joins.len() - 1).of).members().get(1));
            return Division::whole(self.vertices, Some((-last.merit, side)));
        }
        let totals = among_parts.totals(&joined);
        let divided = description.replacing(&[whole], &totals);
        if divided.saving() <= description.saving() {
            return Division::whole(self.vertices, None);
        }

        let groups = parts.then(&joined.of);
        let cutter = Cutter::new(&self.level, &groups);
        let divide = |group: usize| {
            let nodes = cutter.members.get(group);
            if totals[group].volume >= SEARCHED_AGAIN * whole.volume {
                return Division::whole(self.named(nodes), None);
            }
            let piece = Piece {
                vertices: self.named(nodes),
                level: cutter.cut(group),
            };
            piece.divide(top, totals[group], &divided, rng)
        };
        let is_close = |join: &&Join| (0.0..CLOSE_CALL).contains(&join.merit);
        let own = Division {
            close_calls: joins.iter().filter(is_close).count(),
            ..Division::default()
        };
        (0..groups.count).map(divide).fold(own, Division::and)
    }

    /// The network's names for these nodes.
    fn named(&self, nodes: &[u32]) -> Vec<u32> {
        nodes.iter().map(|&at| self.vertices[at as usize]).collect()
    }
}

/// Does `work` on each group, with a random stream of its own. A piece names nodes of `level`.
fn each_community<T: Send>(
    level: &Level,
    groups: &Grouping,
    rng: &mut Rng,
    work: impl Fn(usize, Piece, &mut Rng) -> T + Sync,
) -> Vec<T> {
    let cutter = Cutter::new(level, groups);
    let seed = u64::from(rng.pair().0) << 32;
    let on_group = |group: usize| {
        let piece = Piece {
            vertices: cutter.members.get(group).to_vec(),
            level: cutter.cut(group),
        };
        work(group, piece, &mut Rng::new(seed + group as u64))
    };
    // Small work is not worth waking another thread.
    match level.arcs() {
        ..20_000 => (0..groups.count).map(on_group).collect(),
        _ => (0..groups.count).into_par_iter().map(on_group).collect(),
    }
}

/// Cuts groups out of a level.
struct Cutter<'a> {
    level: &'a Level<'a>,
    members: Buckets<u32>,
    /// Each node's group, and its position among the members.
    places: Vec<(u32, u32)>,
}

impl<'a> Cutter<'a> {
    fn new(level: &'a Level<'a>, groups: &Grouping) -> Self {
        let mut sizes = vec![0; groups.count];
        let place = |&group: &u32| {
            sizes[group as usize] += 1;
            (group, sizes[group as usize] - 1)
        };
        Self {
            level,
            members: groups.members(),
            places: groups.of.iter().map(place).collect(),
        }
    }

    fn cut(&self, group: usize) -> Level<'a> {
        self.level.induced(self.members.get(group), |node| {
            let (its_group, place) = self.places[node as usize];
            (its_group as usize == group, place)
        })
    }
}

impl Division {
    fn whole(vertices: Vec<u32>, declined: Option<(f64, Vec<u32>)>) -> Self {
        Self {
            communities: vec![vertices],
            declined,
            close_calls: 0,
        }
    }

    fn and(mut self, other: Self) -> Self {
        self.communities.extend(other.communities);
        self.close_calls += other.close_calls;
        let bits = |declined: &Option<(f64, _)>| declined.as_ref().map(|declined| declined.0);
        if bits(&other.declined) > bits(&self.declined) {
            self.declined = other.declined;
        }
        self
    }
}
