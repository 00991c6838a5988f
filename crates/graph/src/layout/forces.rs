//! Each vertex is drawn to random neighbours and pushed from random others. The pull does not grow
//! with the distance, so clusters can part. A round reads only the places of the round before, so the
//! threads have no say in the result.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use rayon::prelude::*;
use semigraph_core::{Graph, Progress};

use super::Point;

type Place = [f32; 2];

/// The neighbours that pull a vertex in one round.
const PULLS: usize = 3;
/// The other vertices that push it after each pull.
const PUSHES: usize = 4;
/// The side of the square in which the vertices start.
const START_SIDE: f32 = 16.0;
/// A faint pull to the middle, without which a few stragglers would take most of the picture.
const GRAVITY: f32 = 0.003;

pub(super) fn relax(
    part: &Graph,
    start: &[Point],
    seed: u64,
    progress: &dyn Progress,
) -> Vec<Point> {
    let mut now = evened(start);
    let mut next = now.clone();
    let rounds = (4_000_000 / part.vertices()).clamp(60, 400);
    // A few vertices have room to spare, and read better when they use it; many read better in tight clusters.
    let repulsion = (3000.0 / part.vertices() as f32).sqrt().clamp(0.5, 8.0);
    for round in 0..rounds {
        progress.stop_if_cancelled();
        let rate = (1.0 - round as f32 / rounds as f32).powi(2);
        let places = next.par_iter_mut().enumerate().with_min_len(512);
        places.for_each(|(vertex, place)| {
            let stream = seed.rotate_left(48) ^ (round as u64) << 32 ^ vertex as u64;
            *place = moved(part, &now, vertex, rate, repulsion, stream);
        });
        std::mem::swap(&mut now, &mut next);
    }
    now.iter().map(|place| place.map(f64::from)).collect()
}

/// The points in the same order along each axis, but evenly spaced.
fn evened(points: &[Point]) -> Vec<Place> {
    let mut places = vec![[0.0; 2]; points.len()];
    for axis in 0..2 {
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[a][axis].total_cmp(&points[b][axis]));
        for (rank, vertex) in order.into_iter().enumerate() {
            places[vertex][axis] = START_SIDE * (rank as f32 / points.len() as f32 - 0.5);
        }
    }
    places
}

fn moved(
    part: &Graph,
    now: &[Place],
    vertex: usize,
    rate: f32,
    repulsion: f32,
    stream: u64,
) -> Place {
    let mut random = SplitMix64::seed_from_u64(stream);
    let mut below = |count: usize| ((u64::from(random.next_u32()) * count as u64) >> 32) as usize;
    let neighbours = part.neighbours(vertex);
    let mut place = now[vertex];
    for _ in 0..PULLS {
        let neighbour = now[neighbours[below(neighbours.len())] as usize];
        let mut step = force(place, neighbour, |square| -1.0 / (1.0 + square.sqrt()));
        for _ in 0..PUSHES {
            // Any vertex but this one.
            let other = below(part.vertices() - 1);
            let other = now[other + usize::from(other >= vertex)];
            let strength = |square| 2.0 * repulsion / ((0.05 + square) * (1.0 + square));
            let push = force(place, other, strength);
            step = [step[0] + push[0], step[1] + push[1]];
        }
        let pulled = |axis: usize| (step[axis] - GRAVITY * place[axis]).clamp(-4.0, 4.0);
        place = [0, 1].map(|axis| place[axis] + rate * pulled(axis));
    }
    place
}

fn force(on: Place, from: Place, strength: impl Fn(f32) -> f32) -> Place {
    let away = [on[0] - from[0], on[1] - from[1]];
    let strength = strength(away[0] * away[0] + away[1] * away[1]);
    away.map(|part| part * strength)
}
