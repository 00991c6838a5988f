//! Drops and joins groups of columns, guided by tests of independence and leave-one-out accuracy.

use std::collections::BTreeMap;

use semigraph_core::Progress;
use semigraph_graph::algebra::Matrix;

use super::intervals::Group;
use crate::Labels;
use crate::generative::dependence::Dependence;

/// How many labels of each class have each value of a group.
pub(super) struct Counts {
    joint: Matrix,
    per_class: Vec<usize>,
}

/// The improved groups, and how many labels they get right when each is left out in turn.
pub(super) fn improve(
    groups: Vec<Group>,
    labels: &Labels,
    level: f64,
    progress: &dyn Progress,
) -> (Vec<Group>, usize) {
    let per_class = labels.per_class();
    let prior =
        |own: usize, class: usize| libm::log((per_class[class] + usize::from(own != class)) as f64);
    let mut search = StructureSearch {
        labels,
        level,
        members: Vec::new(),
        dependent: Vec::new(),
        votes: votes(labels, |_, own, class| prior(own, class)),
    };
    for group in groups {
        progress.stop_if_cancelled();
        search.add(group);
    }
    while search.drop_irrelevant() || search.resolve_a_pair() {
        progress.stop_if_cancelled();
    }
    let correct = search.correct(&[], &[]);
    let kept = search.members.into_iter().flatten();
    (kept.map(|member| member.group).collect(), correct)
}

impl Counts {
    pub(super) fn new(codes: &[usize], arity: usize, labels: &Labels) -> Self {
        let mut joint = Matrix::zeros(arity, labels.class_count());
        for (&code, (_, class)) in codes.iter().zip(labels.iter()) {
            joint[code][class] += 1.0;
        }
        Self {
            joint,
            per_class: labels.per_class(),
        }
    }

    /// ln P(value | class), with one added to every count and `left_out` taken from the cell.
    pub(super) fn log_chances(&self, left_out: f64) -> Matrix {
        let arity = self.joint.rows();
        Matrix::from_fn(arity, self.per_class.len(), |code, class| {
            let total = (self.per_class[class] + arity) as f64 - left_out;
            libm::log((self.joint[code][class] + 1.0 - left_out) / total)
        })
    }
}

/// Leave-one-out log-chances per label and class, as whole numbers so that sums can be undone.
type Votes = Vec<i64>;

struct Member {
    group: Group,
    codes: Vec<usize>,
    relevance: Dependence,
    votes: Votes,
}

struct StructureSearch<'a> {
    labels: &'a Labels,
    level: f64,
    /// In the order of their making; `None` once gone.
    members: Vec<Option<Member>>,
    /// The pairs of members that depend on each other given the class, and how much.
    dependent: Vec<(f64, [usize; 2])>,
    /// The prior's and all members' votes.
    votes: Votes,
}

impl StructureSearch<'_> {
    fn add(&mut self, group: Group) {
        let (codes, classes) = (group.codes(), self.labels.iter().map(|label| label.1));
        let observed = || codes.iter().copied().zip(classes.clone());
        for (at, other) in self.members.iter().enumerate() {
            let Some(other) = other else { continue };
            let pairs = observed().zip(&other.codes);
            let test = Dependence::of(pairs.map(|((code, class), &other)| [class, code, other]));
            if test.tail < self.level {
                self.dependent
                    .push((test.information, [at, self.members.len()]));
            }
        }
        let votes = group_votes(&codes, group.arity(), self.labels);
        add_votes(&mut self.votes, 1, &votes);
        let relevance = Dependence::of(observed().map(|(code, class)| [0, code, class]));
        self.members.push(Some(Member {
            relevance,
            group,
            codes,
            votes,
        }));
    }

    fn remove(&mut self, at: usize) -> Group {
        let member = self.members[at].take().expect("a member goes once");
        add_votes(&mut self.votes, -1, &member.votes);
        self.dependent.retain(|(_, pair)| !pair.contains(&at));
        member.group
    }

    fn member(&self, at: usize) -> &Member {
        self.members[at]
            .as_ref()
            .expect("pairs go with their members")
    }

    /// Removes the groups that say nothing of the class, alone or with another.
    fn drop_irrelevant(&mut self) -> bool {
        let present = self.members.iter().enumerate();
        let mut idle: BTreeMap<usize, Dependence> = present
            .filter_map(|(at, member)| Some((at, member.as_ref()?.relevance)))
            .collect();
        let count = idle.len();
        idle.retain(|_, relevance| relevance.tail >= self.level);
        for at in self.dependent.iter().flat_map(|(_, pair)| pair) {
            idle.remove(at);
        }
        if idle.len() == count {
            let informative = idle.iter().rev().filter(|entry| entry.1.information > 0.0);
            let best = informative.max_by(|a, b| a.1.information.total_cmp(&b.1.information));
            best.map(|best| *best.0).and_then(|best| idle.remove(&best));
        }
        idle.keys().for_each(|&at| drop(self.remove(at)));
        !idle.is_empty()
    }

    /// Joins the most dependent pair for which that helps most, or drops its weaker member if that
    /// does no harm.
    fn resolve_a_pair(&mut self) -> bool {
        self.dependent.sort_by(|a, b| b.0.total_cmp(&a.0));
        let now = self.correct(&[], &[]);
        for (_, [a, b]) in self.dependent.clone() {
            let (first, second) = (self.member(a), self.member(b));
            let first_is_weaker = first.relevance.information < second.relevance.information;
            let weaker = if first_is_weaker { a } else { b };
            let without = self.correct(&[weaker], &[]);
            let arity = first.group.arity() * second.group.arity();
            let joining_wins = arity <= self.labels.count() && {
                let pairs = first.codes.iter().zip(&second.codes);
                let codes: Vec<usize> = pairs.map(|(a, b)| a * second.group.arity() + b).collect();
                self.correct(&[a, b], &group_votes(&codes, arity, self.labels)) > without.max(now)
            };
            if joining_wins {
                let joined = [self.remove(a).0, self.remove(b).0].concat();
                self.add(Group(joined));
                return true;
            } else if without >= now {
                self.remove(weaker);
                return true;
            }
        }
        false
    }

    /// The labels that are right `without` some members and with `more` votes.
    fn correct(&self, without: &[usize], more: &[i64]) -> usize {
        let mut votes = self.votes.clone();
        add_votes(&mut votes, 1, more);
        for &at in without {
            add_votes(&mut votes, -1, &self.member(at).votes);
        }
        let is_right = |(votes, (_, own)): &(&[i64], (usize, usize))| {
            (0..votes.len()).rev().max_by_key(|&class| votes[class]) == Some(*own)
        };
        let by_label = votes.chunks_exact(self.labels.class_count());
        by_label.zip(self.labels.iter()).filter(is_right).count()
    }
}

fn group_votes(codes: &[usize], arity: usize, labels: &Labels) -> Votes {
    let counts = Counts::new(codes, arity, labels);
    let tables = [counts.log_chances(0.0), counts.log_chances(1.0)];
    votes(labels, |label, own, class| {
        tables[usize::from(own == class)][codes[label]][class]
    })
}

fn add_votes(sums: &mut [i64], sign: i64, votes: &[i64]) {
    for (sum, vote) in sums.iter_mut().zip(votes) {
        *sum += sign * vote;
    }
}

/// Collects `vote(label, its own class, class)`.
fn votes(labels: &Labels, vote: impl Fn(usize, usize, usize) -> f64) -> Votes {
    const UNIT: f64 = (1u64 << 40) as f64;
    let mut votes = Vec::with_capacity(labels.count() * labels.class_count());
    for (label, (_, own)) in labels.iter().enumerate() {
        votes
            .extend((0..labels.class_count()).map(|class| (UNIT * vote(label, own, class)) as i64));
    }
    votes
}
