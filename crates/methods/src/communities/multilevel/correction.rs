//! The evidence's corrections to the partition of highest modularity.

use super::merging::merge_unfounded;
use super::plain::is_plain;
use super::splitting::split_composites;
use crate::communities::Alternative;
use crate::communities::agglomeration::reduce;
use crate::communities::description::Description;
use crate::communities::grouping::Grouping;
use crate::communities::level::Level;
use crate::communities::refinement::{Sizes, refine};
use crate::walk::Rng;

const MOST_ROUNDS: usize = 6;
/// A round after which more than this share of the vertices move is followed by another.
const MANY_MOVES: f64 = 0.1;
/// The counts that are tried afresh when the partition at hand saves nothing.
const FEW: [usize; 4] = [2, 4, 8, 16];

/// Where communities are faint, saving fewer bits than this for each vertex, merging can lump all
/// but the clearest few together. Below this share of the highest modularity, that is undone.
const FAINT: f64 = 0.1;
const LEAST_KEPT: f64 = 1.0 / 3.0;

pub(super) struct Correction {
    pub groups: Grouping,
    /// The partitions on the way.
    pub stages: Vec<Alternative>,
    /// One side of the best split that was not made.
    pub declined: Vec<u32>,
}

impl Correction {
    pub fn new(level: &Level, optimum: Grouping, rng: &mut Rng) -> Self {
        let mut communities = level.contracted(&optimum);
        let start = communities.description();
        let was_plain = is_plain(level, || communities.nodes.clone());
        let stages = vec![alternative(&start, "the highest modularity")];
        let mut this = Self {
            groups: optimum.clone(),
            stages,
            declined: Vec::new(),
        };
        for _ in 0..MOST_ROUNDS {
            let before = this.groups.count;
            communities = this.merge(level, communities, rng);
            if this.groups.count < before {
                this.stages
                    .push(alternative(&communities.description(), "after merging"));
            }
            // If merging changed much, it may have swallowed a small community.
            if was_plain
                && communities.description().modularity_at(1.0) > 0.99 * start.modularity_at(1.0)
            {
                refine(level, &mut this.groups, Sizes::Count, rng);
                break;
            }
            let split = split_composites(level, &this.groups, &communities.nodes, rng);
            (this.groups, this.declined) = (split.groups, split.declined);
            if this.groups.count == communities.len() {
                break;
            }
            let moves = refine(level, &mut this.groups, Sizes::Count, rng);
            if !split.is_tentative && (moves as f64) < MANY_MOVES * level.len() as f64 {
                break;
            }
            communities = level.contracted(&this.groups);
        }
        if start.saving() < FAINT * level.len() as f64 {
            let end = level.describe(&this.groups);
            if end.modularity_at(1.0) < LEAST_KEPT * start.modularity_at(1.0) {
                this.stages
                    .push(alternative(&end, "only the clearest kept"));
                (this.groups, this.declined) = (optimum, Vec::new());
            }
        }
        this
    }

    /// Takes and returns the graph of the communities.
    fn merge<'a>(
        &mut self,
        level: &Level<'a>,
        mut communities: Level<'a>,
        rng: &mut Rng,
    ) -> Level<'a> {
        let mut refined = |groups: &mut Grouping| {
            refine(level, groups, Sizes::Count, rng);
            level.contracted(groups)
        };
        if communities.description().saving() <= 0.0 {
            // Modularity shatters a few large, sparse communities into impure fragments. These
            // only come clean once there are about as few groups as communities.
            let mut best = (0.0, None);
            for count in FEW.into_iter().filter(|&count| count < communities.len()) {
                let mut groups = self.groups.then(&reduce(&communities, count));
                let coarse = refined(&mut groups);
                let saving = coarse.description().saving();
                if saving > best.0 {
                    best = (saving, Some((groups, coarse)));
                }
            }
            if let Some(coarser) = best.1 {
                (self.groups, communities) = coarser;
            }
        }
        if merge_unfounded(&communities).count == communities.len() {
            return communities;
        }
        // A small community padded with fragments of a large one would vanish with them.
        communities = refined(&mut self.groups);
        for _ in 0..MOST_ROUNDS {
            let merges = merge_unfounded(&communities);
            if merges.count == communities.len() {
                break;
            }
            self.groups = self.groups.then(&merges.of);
            communities = refined(&mut self.groups);
        }
        communities
    }
}

pub(super) fn alternative(description: &Description, origin: &'static str) -> Alternative {
    Alternative {
        count: description.count(),
        score: description.saving(),
        origin,
    }
}
