//! The model as its equations read, sharing no code with the kernel, and from it the exact
//! distribution of outcomes (Silva 2011, section 4.3). It is also the oracle of the kernel's tests.

use std::collections::BTreeMap;

use semigraph_core::Graph;

use super::{Domination, Particles, Reanimation};
use crate::walk::{Chain, step_probabilities};
use crate::{Labels, MethodError, Outcome, Stop};

/// The states that may be listed in all, which takes a few seconds.
const MOST_STATES: u64 = 5_000_000;
/// The largest product of vertices and particles, which bounds the memory of a state.
const MOST_COUNTS: usize = 64;
/// The starting energy, 1/K, in units that keep energies whole, so that equal states merge.
const FIRST_ENERGY: i64 = 1_000_000_000_000;

pub(super) struct Plain<'a> {
    pub graph: &'a Graph,
    pub labels: &'a Labels,
    pub rules: Particles,
    /// The side of each particle.
    pub sides: Vec<usize>,
    pub class_of_side: Vec<usize>,
    /// By how much an owner's count exceeds all others. The model's is 1.
    pub margin: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// By vertex, then by side.
    counts: Vec<u32>,
    /// Each particle's vertex and energy.
    particles: Vec<(usize, i64)>,
    /// The particle that moves next.
    turn: usize,
}

impl<'a> Plain<'a> {
    pub fn new(graph: &'a Graph, labels: &'a Labels, rules: Particles) -> Self {
        let (mut sides, mut class_of_side) = (Vec::new(), Vec::new());
        for (_, class) in labels.iter() {
            let shared = match rules.domination {
                Domination::Team => class_of_side.iter().position(|&other| other == class),
                Domination::Particle => None,
            };
            sides.push(shared.unwrap_or(class_of_side.len()));
            class_of_side.extend(shared.is_none().then_some(class));
        }
        Self {
            graph,
            labels,
            rules,
            sides,
            class_of_side,
            margin: 1,
        }
    }

    /// Every outcome after this many iterations with its probability, ordered by their scores.
    pub fn outcomes(&self, iterations: u64) -> Result<Vec<(f64, Outcome)>, MethodError> {
        let (vertices, particles) = (self.graph.vertices(), self.labels.count());
        if vertices * particles > MOST_COUNTS {
            return Err(MethodError::Unsuitable(format!(
                "{vertices} vertices × {particles} particles are too many for the exact distribution; their product may be at most {MOST_COUNTS}"
            )));
        }
        let moves = iterations.saturating_mul(particles as u64);
        let states = self.states_after(moves, MOST_STATES).ok_or_else(|| {
            MethodError::Unsuitable(format!(
                "the exact distribution after {iterations} iterations needs more than 5,000,000 states; use fewer iterations, edges or labels"
            ))
        })?;
        let mut outcomes = BTreeMap::new();
        for (state, mass) in states {
            let outcome = self.outcome(&state, iterations);
            let scores = (0..vertices).flat_map(|vertex| outcome.scores(vertex));
            let bits: Vec<u64> = scores.map(|score| score.to_bits()).collect();
            let key = (bits, outcome.predicted().to_vec());
            outcomes.entry(key).or_insert((0.0, outcome)).0 += mass;
        }
        Ok(outcomes.into_values().collect())
    }

    pub fn outcome(&self, state: &State, iterations: u64) -> Outcome {
        let classes = self.labels.class_count();
        let mut scores = vec![0.0; self.graph.vertices() * classes];
        for (vertex, scores) in scores.chunks_mut(classes).enumerate() {
            let counts = self.counts(state, vertex);
            for (&class, &count) in self.class_of_side.iter().zip(counts) {
                scores[class] += f64::from(count);
            }
            let total = f64::from(counts.iter().sum::<u32>());
            scores.iter_mut().for_each(|score| *score /= total);
        }
        let visited = |vertex| self.counts(state, vertex).iter().any(|&count| count > 1);
        Outcome::decide(scores, self.labels, visited, Stop::Completed, iterations)
    }

    fn counts<'s>(&self, state: &'s State, vertex: usize) -> &'s [u32] {
        let sides = self.class_of_side.len();
        &state.counts[vertex * sides..][..sides]
    }

    fn owns(&self, state: &State, side: usize, vertex: usize) -> bool {
        let counts = self.counts(state, vertex);
        let beats = |other: usize| counts[side] >= counts[other] + self.margin;
        // Even without a rival, a side must have come to a vertex.
        let came = counts[side] > self.margin || self.is_labelled(vertex);
        came && (0..counts.len()).all(|other| other == side || beats(other))
    }

    fn is_labelled(&self, vertex: usize) -> bool {
        self.labels.rows().contains(&(vertex as u32))
    }

    fn full_energy(&self) -> i64 {
        FIRST_ENERGY * self.labels.count() as i64
    }

    fn destinations(&self, state: &State) -> Vec<(usize, f64)> {
        let (side, (at, energy)) = (self.sides[state.turn], state.particles[state.turn]);
        if energy <= self.full_energy() / 1_000_000 {
            let refuges: Vec<usize> = match self.rules.reanimation {
                Reanimation::Home => vec![self.labels.rows()[state.turn] as usize],
                Reanimation::Territory => (0..self.graph.vertices())
                    .filter(|&vertex| self.owns(state, side, vertex))
                    .collect(),
            };
            let chance = 1.0 / refuges.len() as f64;
            refuges.iter().map(|&vertex| (vertex, chance)).collect()
        } else if self.graph.neighbours(at).is_empty() {
            vec![(at, 1.0)]
        } else {
            let domination = |vertex: usize| {
                let counts = self.counts(state, vertex);
                f64::from(counts[side]) / f64::from(counts.iter().sum::<u32>())
            };
            step_probabilities(self.graph, at, self.rules.lambda, domination)
        }
    }

    fn end_iteration(&self, state: &mut State) {
        for (&(at, _), side) in state.particles.iter().zip(&self.sides) {
            if !self.is_labelled(at) {
                state.counts[at * self.class_of_side.len() + side] += 1;
            }
        }
        let full = self.full_energy();
        let delta = (self.rules.delta * full as f64).round() as i64;
        for (particle, &side) in self.sides.iter().enumerate() {
            let (at, energy) = state.particles[particle];
            let is_owner = self.owns(state, side, at);
            let gain = if is_owner { delta } else { -delta };
            state.particles[particle].1 = (energy + gain).clamp(0, full);
        }
    }
}

impl Chain for Plain<'_> {
    type State = State;

    fn start(&self) -> State {
        let sides = self.class_of_side.len();
        let mut counts = vec![1; self.graph.vertices() * sides];
        for ((home, _), &side) in self.labels.iter().zip(&self.sides) {
            counts[home * sides..][..sides].fill(0);
            counts[home * sides + side] = 1;
        }
        let homes = self.labels.iter();
        State {
            counts,
            particles: homes.map(|(home, _)| (home, FIRST_ENERGY)).collect(),
            turn: 0,
        }
    }

    fn successors(&self, state: &State) -> Vec<(State, f64)> {
        let go = |(vertex, probability)| {
            let mut next = state.clone();
            next.particles[state.turn].0 = vertex;
            next.turn = (state.turn + 1) % state.particles.len();
            if next.turn == 0 {
                self.end_iteration(&mut next);
            }
            (next, probability)
        };
        self.destinations(state).into_iter().map(go).collect()
    }
}
