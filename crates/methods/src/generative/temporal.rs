//! ART (Martínez Arroyo 2007): the arcs between two slices of a dynamic Bayesian network.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use semigraph_core::vector::normalise;
use semigraph_core::{Cancelled, Progress};

use super::dependence::Dependence;

/// There is a test for each pair of variables.
const MOST_VARIABLES: usize = 1000;
/// A variable with more values is hardly discrete, and its table would not fit.
const MOST_VALUES: usize = 256;

/// What is known of the network. An arc is a pair of indices of variables, from parent to child.
#[derive(Debug, Clone, PartialEq)]
pub struct TemporalOptions {
    /// The arcs within a slice, which must account for all dependence there. Without them, each test
    /// is given all the other variables of the slice, which takes more data.
    pub within: Option<Vec<(usize, usize)>>,
    /// The arcs within the next slice, if they are not those of `within`.
    pub within_next: Option<Vec<(usize, usize)>>,
    /// The level of each test; 0.01 by default.
    pub level: f64,
}

/// What [`temporal_arcs`] found.
#[derive(Debug, Clone, PartialEq)]
pub struct Transitions {
    /// The arcs from one slice to the next, by child and then by parent.
    pub arcs: Vec<TemporalArc>,
    /// For each variable, how its next value depends on its parents.
    pub tables: Vec<TransitionTable>,
    /// The tests that had under five observations per cell, and so may have added or missed an arc.
    pub sparse_tests: usize,
}

/// A variable's next value depends on a current one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TemporalArc {
    /// The parent, in the current slice.
    pub from: usize,
    /// The child, in the next slice.
    pub to: usize,
    /// The G statistic of the test.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub freedom: usize,
    /// Its tail probability, once G is scaled to the mean of χ², which it exceeds where counts are small.
    pub p_value: f64,
}

/// The chances of one variable's next value, with one added to every count.
#[derive(Debug, Clone, PartialEq)]
pub struct TransitionTable {
    /// Its parents in the current slice, ascending.
    pub current: Vec<usize>,
    /// Its parents in the next slice, ascending.
    pub next: Vec<usize>,
    /// Its values, ascending.
    pub values: Vec<u32>,
    /// The chance of each of `values`, by the values of `current` and then `next`. A combination that
    /// never occurred is left out: its chances are equal.
    pub chances: BTreeMap<Vec<u32>, Vec<f64>>,
}

/// Why no arcs were learned.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum TemporalError {
    /// The sequences or the options are at fault.
    #[error("{0}")]
    Input(String),
    /// The work was stopped.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Default for TemporalOptions {
    fn default() -> Self {
        Self {
            within: None,
            within_next: None,
            level: 0.01,
        }
    }
}

/// Learns which variables of one time step bear on which of the next, by ART (Martínez Arroyo 2007).
///
/// A sequence is a list of steps, and a step holds the value of each discrete variable. All pairs of
/// consecutive steps are pooled. There is an arc from Xᵢ to X′ⱼ if a G test finds them dependent given
/// Xᵢ's Markov blanket: its parents, children and children's other parents, among the current slice and
/// the next variables that come before X′ⱼ. That reading of the blanket is ours. A variable that others
/// determine exactly shows no dependence given them, and so gets no arc.
///
/// It takes up to 1,000 variables of up to 256 values each, and makes one test for each ordered pair.
pub fn temporal_arcs<Step: AsRef<[u32]>>(
    sequences: &[impl AsRef<[Step]>],
    options: &TemporalOptions,
    progress: &dyn Progress,
) -> Result<Transitions, TemporalError> {
    let sequences = sequences
        .iter()
        .map(|steps| steps.as_ref().iter().map(Step::as_ref).collect_vec());
    let slices = Slices::new(&sequences.collect_vec())?;
    Cancelled::catch(|| slices.learn(options, progress))
}

fn refuse<T>(problem: String) -> Result<T, TemporalError> {
    Err(TemporalError::Input(problem))
}

/// The transitions. Variable j of the next slice is node `values.len() + j`.
struct Slices {
    /// Each variable's values, ascending.
    values: Vec<Vec<u32>>,
    /// For each node, the place of its value in each transition.
    columns: Vec<Vec<u8>>,
}

impl Slices {
    fn new(sequences: &[Vec<&[u32]>]) -> Result<Self, TemporalError> {
        let pairs = || sequences.iter().flat_map(|steps| steps.windows(2));
        let Some(count) = pairs().next().map(|pair| pair[0].len()) else {
            return refuse("there is no transition; give a sequence of two steps or more".into());
        };
        if !(1..=MOST_VARIABLES).contains(&count) {
            return refuse(format!(
                "there are {count} variables; give 1 to {MOST_VARIABLES}"
            ));
        }
        for (sequence, steps) in sequences.iter().enumerate() {
            if let Some(step) = steps.iter().position(|step| step.len() != count) {
                return refuse(format!(
                    "step {} of sequence {} has {} values, where others have {count}",
                    step + 1,
                    sequence + 1,
                    steps[step].len()
                ));
            }
        }
        let distinct = |variable: usize| {
            let all = sequences.iter().flatten().map(|step| step[variable]);
            all.sorted_unstable().dedup().collect_vec()
        };
        let values = (0..count).map(distinct).collect_vec();
        if let Some(at) = values.iter().position(|own| own.len() > MOST_VALUES) {
            return refuse(format!(
                "the variable of index {at} has {} values, and the limit is {MOST_VALUES}; cut it into a few bins",
                values[at].len()
            ));
        }
        let column = |node: usize| {
            let (slice, variable) = (node / count, node % count);
            let place = |value: u32| values[variable].partition_point(|&own| own < value) as u8;
            pairs().map(|pair| place(pair[slice][variable])).collect()
        };
        let columns = (0..2 * count).map(column).collect();
        Ok(Self { values, columns })
    }

    fn learn(
        &self,
        options: &TemporalOptions,
        progress: &dyn Progress,
    ) -> Result<Transitions, TemporalError> {
        let (count, level) = (self.values.len(), options.level);
        if !(level > 0.0 && level < 1.0) {
            return refuse(format!(
                "`level` cannot be {level}; use a number above 0 and below 1"
            ));
        }
        let within = options.within.as_deref();
        let (mut parents, _) = sorted("within", within.unwrap_or_default(), count)?;
        let within_next = options.within_next.as_deref().or(within);
        let (next_parents, order) = sorted("within_next", within_next.unwrap_or_default(), count)?;
        // A node of the next slice enters the network only once its own tests are made.
        parents.resize(2 * count, Vec::new());
        let (mut arcs, mut sparse_tests) = (Vec::new(), 0);
        for (done, &to) in order.iter().enumerate() {
            let in_next = next_parents[to].iter().map(|parent| count + parent);
            let test = |from: usize| {
                progress.stop_if_cancelled();
                let others = (0..count).filter(|&other| other != from);
                let given = match within {
                    Some(_) => blanket(from, &parents),
                    None => others.chain(in_next.clone()).collect(),
                };
                self.test(from, count + to, &given)
            };
            let tests: Vec<_> = (0..count).into_par_iter().map(test).collect();
            for (from, (test, is_sparse)) in tests.into_iter().enumerate() {
                sparse_tests += usize::from(is_sparse);
                if test.tail < level {
                    parents[count + to].push(from);
                    arcs.push(TemporalArc {
                        from,
                        to,
                        statistic: test.statistic,
                        freedom: test.freedom,
                        p_value: test.tail,
                    });
                }
            }
            parents[count + to].extend(in_next);
            progress.advance((done + 1) as f64 / count as f64);
        }
        arcs.sort_by_key(|arc| arc.to);
        let table = |variable: usize| self.table(variable, &parents[count + variable]);
        Ok(Transitions {
            arcs,
            tables: (0..count).map(table).collect(),
            sparse_tests,
        })
    }

    /// The test, and whether it had too few observations.
    fn test(&self, one: usize, other: usize, given: &[usize]) -> (Dependence, bool) {
        // Transitions get the same number where all of `given` agree.
        let (mut strata, mut numbers) = (vec![0; self.columns[one].len()], FxHashMap::default());
        for &node in given {
            numbers.clear();
            for (stratum, &place) in strata.iter_mut().zip(&self.columns[node]) {
                let unused = numbers.len();
                *stratum = *numbers.entry((*stratum, place)).or_insert(unused);
            }
        }
        let pairs = self.columns[one].iter().zip(&self.columns[other]);
        Dependence::corrected(
            (strata.into_iter().zip(pairs)).map(|(z, (&x, &y))| [z, x.into(), y.into()]),
        )
    }

    fn table(&self, variable: usize, parents: &[usize]) -> TransitionTable {
        let (count, values) = (self.values.len(), self.values[variable].clone());
        let mut chances = BTreeMap::new();
        for (row, &place) in self.columns[count + variable].iter().enumerate() {
            let value = |&node: &usize| self.values[node % count][self.columns[node][row] as usize];
            let counts = chances.entry(parents.iter().map(value).collect());
            counts.or_insert_with(|| vec![1.0; values.len()])[place as usize] += 1.0;
        }
        chances.values_mut().for_each(|own| _ = normalise(own));
        let (current, next) = parents.split_at(parents.partition_point(|&node| node < count));
        TransitionTable {
            current: current.into(),
            next: next.iter().map(|node| node - count).collect(),
            values,
            chances,
        }
    }
}

/// Each variable's ascending parents, and the variables with every parent before its children.
fn sorted(
    name: &str,
    arcs: &[(usize, usize)],
    count: usize,
) -> Result<(Vec<Vec<usize>>, Vec<usize>), TemporalError> {
    let mut parents = vec![Vec::new(); count];
    for &(from, to) in arcs.iter().sorted().dedup() {
        if from.max(to) >= count {
            return refuse(format!(
                "`{name}` has the arc ({from}, {to}), but the last variable has index {}",
                count - 1
            ));
        }
        parents[to].push(from);
    }
    let (mut order, mut is_placed) = (Vec::new(), vec![false; count]);
    while order.len() < count {
        let is_ready = |&at: &usize| !is_placed[at] && parents[at].iter().all(|&up| is_placed[up]);
        let Some(next) = (0..count).find(is_ready) else {
            return refuse(format!("the arcs of `{name}` form a cycle; remove one"));
        };
        is_placed[next] = true;
        order.push(next);
    }
    Ok((parents, order))
}

/// A node's parents, its children and their other parents.
fn blanket(node: usize, parents: &[Vec<usize>]) -> Vec<usize> {
    let children = parents.iter().positions(|own| own.contains(&node));
    let families = children.flat_map(|child| parents[child].iter().copied().chain([child]));
    let all = families.chain(parents[node].iter().copied());
    all.filter(|&other| other != node).unique().collect()
}
