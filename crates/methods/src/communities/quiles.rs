use semigraph_core::vector::argmax;

use super::draws::{distinct, draw};
use super::estimation::with_default_count;
use super::partition::NOBODY;
use super::shares::{check_table_size, overlap};
use super::{Detection, Found, Job, expected_count};
use crate::prelude::*;
use crate::walk::{Rng, iterations_for, slowdown};

/// The range of every potential.
const LEAST: f64 = 0.05;
const MOST: f64 = 1.0;
/// A particle's potential only nears [`LEAST`]; this close, it is spent.
const SPENT: f64 = LEAST + 1e-3;

parameter_struct! {
    /// The particle competition of Quiles et al. (2008), as Silva (2011) restates it.
    ///
    /// **Rule.** Particles move in turn, to a neighbour that they own or to any but the last one. A free
    /// vertex is taken. An own vertex strengthens the particle and gets its potential. A rival's vertex
    /// repels the particle and both weaken: a drained vertex is free, and a spent particle jumps to a
    /// random vertex. Each vertex goes to whoever owned it longest in the last fifth of the run.
    ///
    /// **Departures.** Neighbours are drawn by weight. Ownership is timed when it changes, since
    /// sampling all vertices every few iterations would take quadratic time.
    #[derive(Copy)]
    pub struct Quiles {
        /// The probability that a step goes to a neighbour that the particle owns.
        #[schemars(range(min = 0, max = 1))]
        pub deterministic: f64 = 0.6,
        /// The potential that a vertex loses when a rival attacks it.
        #[schemars(range(min = 0, max = 1))]
        pub loss: f64 = 0.3,
        /// The share of the way to its limit that a particle's potential moves at each visit.
        #[schemars(range(min = 0, max = 1))]
        pub rate: f64 = 0.4,
        /// The length of a run, in steps per vertex.
        #[schemars(range(min = 1, max = 1_000_000))]
        pub visits: u32 = 400,
    }
}

impl Parameters for Quiles {}

impl Detection for Quiles {
    const ABOUT: About = About {
        name: "quiles",
        version: 2,
        summary: "Particles take free vertices, strengthen their own and wear down those of rivals.",
        assumes: "A few small communities of like size.",
        cost: "`visits` steps per vertex, each over its neighbours; memory for vertices × count.",
        source: "Quiles et al. (2008)",
        graph: GraphUse::Binary,
        stochastic: true,
        exact: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> Cost {
        let rows = problem.shape.rows as f64;
        let held = rows * (8.0 * expected_count(problem) + 24.0) + 48.0 * problem.arcs;
        let lookups = (20.0 * rows + 2.0 * problem.arcs) * slowdown(12.0 * problem.arcs);
        held * BYTE + f64::from(self.visits) * lookups * LOOKUP
    }

    fn detect(&self, job: Job<'_>) -> Result<Found, MethodError> {
        with_default_count(job, |count| {
            check_table_size(Self::ABOUT.name, job.network.vertices(), count)?;
            Ok(self.run(job, count))
        })
    }
}

impl Quiles {
    fn run(&self, job: Job<'_>, count: usize) -> Found {
        let (graph, rng) = (&*job.network.graph, &mut Rng::new(job.seed));
        let iterations = iterations_for(self.visits, graph.vertices(), count);
        let mut state = Ownership::new(*self, graph, count, iterations - iterations.div_ceil(5));
        let starts = distinct(count, graph.vertices(), rng);
        let mut particles: Vec<Particle> = (0..).zip(starts).map(Particle::new).collect();
        for now in 0..iterations {
            if now % 256 == 0 {
                job.progress.stop_if_cancelled();
            }
            for particle in &mut particles {
                let target = state.target(particle, rng);
                state.visit(particle, target, now, rng);
            }
        }
        (0..graph.vertices()).for_each(|vertex| state.hand_over(vertex, NOBODY, iterations));
        let decide = |held: &[f64]| match argmax(held) {
            owner if held[owner] > 0.0 => (owner as u32, overlap(held, owner)),
            _ => (NOBODY, 1.0),
        };
        let (communities, overlap) = state.held.chunks_exact(count).map(decide).unzip();
        Found {
            overlap: Some(overlap),
            ..Found::new(communities, Stop::Completed, iterations)
        }
    }
}

struct Particle {
    name: u32,
    at: u32,
    came_from: u32,
    potential: f64,
}

impl Particle {
    fn new((name, at): (u32, u32)) -> Self {
        Self {
            name,
            at,
            came_from: NOBODY,
            potential: LEAST,
        }
    }
}

struct Ownership<'a> {
    rules: Quiles,
    graph: &'a Graph,
    owners: Vec<u32>,
    potentials: Vec<f64>,
    /// The iteration from which each vertex's present ownership counts.
    since: Vec<u64>,
    /// The iterations for which each particle has owned each vertex.
    held: Vec<f64>,
    count: usize,
    sums: Vec<f64>,
}

impl<'a> Ownership<'a> {
    /// Ownership counts from iteration `timed`.
    fn new(rules: Quiles, graph: &'a Graph, count: usize, timed: u64) -> Self {
        let vertices = graph.vertices();
        Self {
            rules,
            graph,
            owners: vec![NOBODY; vertices],
            potentials: vec![LEAST; vertices],
            since: vec![timed; vertices],
            held: vec![0.0; vertices * count],
            count,
            sums: Vec::new(),
        }
    }

    fn target(&mut self, particle: &Particle, rng: &mut Rng) -> usize {
        let (kind, uniform) = rng.pair();
        let arcs = || self.graph.arcs_of(particle.at as usize);
        let owned = arcs().map(|(to, weight)| weight * f64::from(self.owners[to] == particle.name));
        let onward = arcs().map(|(to, weight)| weight * f64::from(to as u32 != particle.came_from));
        let stays_home = u64::from(kind) < Rng::threshold(self.rules.deterministic);
        let chosen = stays_home
            .then(|| draw(owned, uniform, &mut self.sums))
            .flatten();
        let chosen = chosen.or_else(|| draw(onward, uniform, &mut self.sums));
        self.graph.neighbours(particle.at as usize)[chosen.unwrap_or(0)] as usize
    }

    fn visit(&mut self, particle: &mut Particle, target: usize, now: u64, rng: &mut Rng) {
        match self.owners[target] {
            NOBODY => self.hand_over(target, particle.name, now),
            owner if owner == particle.name => {
                particle.potential += (MOST - particle.potential) * self.rules.rate
            }
            _ => return self.attack(particle, target, now, rng),
        }
        self.potentials[target] = particle.potential;
        (particle.came_from, particle.at) = (particle.at, target as u32);
    }

    fn attack(&mut self, particle: &mut Particle, target: usize, now: u64, rng: &mut Rng) {
        particle.potential -= (particle.potential - LEAST) * self.rules.rate;
        self.potentials[target] -= self.rules.loss;
        if self.potentials[target] < LEAST {
            self.potentials[target] = LEAST;
            self.hand_over(target, NOBODY, now);
        }
        if particle.potential <= SPENT {
            let anywhere = Rng::index(rng.pair().0, self.graph.vertices() as u32).0;
            *particle = Particle::new((particle.name, anywhere as u32));
        }
    }

    fn hand_over(&mut self, vertex: usize, to: u32, now: u64) {
        let owner = std::mem::replace(&mut self.owners[vertex], to);
        if now > self.since[vertex] {
            if owner != NOBODY {
                self.held[vertex * self.count + owner as usize] +=
                    (now - self.since[vertex]) as f64;
            }
            self.since[vertex] = now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn potentials_follow_the_worked_example() {
        let graph = Graph::undirected(3, [(0, 1, 1.0), (1, 2, 1.0)]).unwrap();
        let mut state = Ownership::new(Quiles::default(), &graph, 2, 0);
        let rng = &mut Rng::new(1);
        let (mut first, mut second) = (Particle::new((0, 0)), Particle::new((1, 2)));
        state.visit(&mut first, 1, 0, rng);
        assert_eq!((state.owners[1], first.potential), (0, 0.05));
        state.visit(&mut first, 1, 1, rng);
        assert!((first.potential - 0.43).abs() < 1e-12 && state.potentials[1] == first.potential);

        state.owners[2] = 1;
        state.visit(&mut first, 2, 2, rng);
        assert!((first.potential - 0.278).abs() < 1e-12);
        assert_eq!(first.at, 1, "a rival's vertex repels");

        state.visit(&mut second, 1, 3, rng);
        assert_eq!(state.owners[1], 0);
        state.visit(&mut second, 1, 4, rng);
        assert_eq!((state.owners[1], state.potentials[1]), (NOBODY, 0.05));
        assert_eq!(state.held[2..4], [4.0, 0.0]);
    }
}
