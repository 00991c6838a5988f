use schemars::JsonSchema;
use semigraph_core::parameters::Parameters;
use semigraph_core::{Cost, Graph};
use serde::{Deserialize, Serialize};

use super::draws::{distinct, draw};
use super::estimation::with_default_count;
use super::partition::NOBODY;
use super::shares::{check_table_size, leader, overlap};
use super::{Detection, Found, Network, expected_count};
use crate::walk::{Chance, iterations_for, slowdown};
use crate::{About, GraphUse, MethodError, Problem, Stop};

/// The range of every potential.
const LEAST: f64 = 0.05;
const MOST: f64 = 1.0;
/// A particle's potential only nears [`LEAST`]; this close, it is spent.
const SPENT: f64 = LEAST + 1e-3;

/// The particle competition of Quiles et al. (2008), as Silva (2011) restates it.
///
/// **Rule.** Particles move in turn, to a neighbour that they own or to any but the last one. A free
/// vertex is taken. An own vertex strengthens the particle and gets its potential. A rival's vertex
/// repels the particle and both weaken: a drained vertex is free, and a spent particle jumps to a
/// random vertex. Each vertex goes to whoever owned it longest in the last fifth of the run.
///
/// **Departures.** Neighbours are drawn by weight. Ownership is timed when it changes, since
/// sampling all vertices every few iterations would take quadratic time.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Quiles {
    /// The probability that a step goes to a neighbour that the particle owns.
    #[schemars(range(min = 0, max = 1))]
    pub deterministic: f64,
    /// The potential that a vertex loses when a rival attacks it.
    #[schemars(range(min = 0, max = 1))]
    pub loss: f64,
    /// The share of the way to its limit that a particle's potential moves at each visit.
    #[schemars(range(min = 0, max = 1))]
    pub rate: f64,
    /// The length of a run, in steps per vertex.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub visits: u32,
}

impl Default for Quiles {
    fn default() -> Self {
        Self {
            deterministic: 0.6,
            loss: 0.3,
            rate: 0.4,
            visits: 400,
        }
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
        Cost {
            bytes: rows * (8.0 * expected_count(problem) + 24.0) + 48.0 * problem.arcs,
            seconds: f64::from(self.visits)
                * (2e-8 * rows + 2e-9 * problem.arcs)
                * slowdown(12.0 * problem.arcs),
        }
    }

    fn detect(
        &self,
        network: &Network,
        count: Option<usize>,
        seed: u64,
    ) -> Result<Found, MethodError> {
        with_default_count(network, count, seed, |count| {
            check_table_size(Self::ABOUT.name, network.vertices(), count)?;
            Ok(self.run(&network.graph, count, &mut Chance::new(seed)))
        })
    }
}

impl Quiles {
    fn run(&self, graph: &Graph, count: usize, chance: &mut Chance) -> Found {
        let iterations = iterations_for(self.visits, graph.vertices(), count);
        let mut field = Field::new(*self, graph, count, iterations - iterations.div_ceil(5));
        let starts = distinct(count, graph.vertices(), chance);
        let mut particles: Vec<Particle> = (0..).zip(starts).map(Particle::new).collect();
        for now in 0..iterations {
            for particle in &mut particles {
                let target = field.target(particle, chance);
                field.visit(particle, target, now, chance);
            }
        }
        (0..graph.vertices()).for_each(|vertex| field.hand_over(vertex, NOBODY, iterations));
        let decide = |held: &[f64]| match leader(held) {
            owner if held[owner] > 0.0 => (owner as u32, overlap(held, owner)),
            _ => (NOBODY, 1.0),
        };
        let (communities, overlap) = field.held.chunks_exact(count).map(decide).unzip();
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

struct Field<'a> {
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

impl<'a> Field<'a> {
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

    fn target(&mut self, particle: &Particle, chance: &mut Chance) -> usize {
        let (kind, uniform) = chance.pair();
        let arcs = || self.graph.arcs_of(particle.at as usize);
        let owned = arcs().map(|(to, weight)| weight * f64::from(self.owners[to] == particle.name));
        let onward = arcs().map(|(to, weight)| weight * f64::from(to as u32 != particle.came_from));
        let stays_home = u64::from(kind) < Chance::threshold(self.rules.deterministic);
        let chosen = stays_home
            .then(|| draw(owned, uniform, &mut self.sums))
            .flatten();
        let chosen = chosen.or_else(|| draw(onward, uniform, &mut self.sums));
        self.graph.neighbours(particle.at as usize)[chosen.unwrap_or(0)] as usize
    }

    fn visit(&mut self, particle: &mut Particle, target: usize, now: u64, chance: &mut Chance) {
        match self.owners[target] {
            NOBODY => self.hand_over(target, particle.name, now),
            owner if owner == particle.name => {
                particle.potential += (MOST - particle.potential) * self.rules.rate
            }
            _ => return self.attack(particle, target, now, chance),
        }
        self.potentials[target] = particle.potential;
        (particle.came_from, particle.at) = (particle.at, target as u32);
    }

    fn attack(&mut self, particle: &mut Particle, target: usize, now: u64, chance: &mut Chance) {
        particle.potential -= (particle.potential - LEAST) * self.rules.rate;
        self.potentials[target] -= self.rules.loss;
        if self.potentials[target] < LEAST {
            self.potentials[target] = LEAST;
            self.hand_over(target, NOBODY, now);
        }
        if particle.potential <= SPENT {
            let anywhere = Chance::index(chance.pair().0, self.graph.vertices() as u32).0;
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
        let mut field = Field::new(Quiles::default(), &graph, 2, 0);
        let chance = &mut Chance::new(1);
        let (mut first, mut second) = (Particle::new((0, 0)), Particle::new((1, 2)));
        field.visit(&mut first, 1, 0, chance);
        assert_eq!((field.owners[1], first.potential), (0, 0.05));
        field.visit(&mut first, 1, 1, chance);
        assert!((first.potential - 0.43).abs() < 1e-12 && field.potentials[1] == first.potential);

        field.owners[2] = 1;
        field.visit(&mut first, 2, 2, chance);
        assert!((first.potential - 0.278).abs() < 1e-12);
        assert_eq!(first.at, 1, "a rival's vertex repels");

        field.visit(&mut second, 1, 3, chance);
        assert_eq!(field.owners[1], 0);
        field.visit(&mut second, 1, 4, chance);
        assert_eq!((field.owners[1], field.potentials[1]), (NOBODY, 0.05));
        assert_eq!(field.held[2..4], [4.0, 0.0]);
    }
}
