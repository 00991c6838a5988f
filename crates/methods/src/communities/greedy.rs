use super::agglomeration::{merge_to, united};
use super::level::Level;
use super::{Alternative, Detection, Evidence, Found, Job};
use crate::modularity::{Merge, merges};
use crate::prelude::*;

parameter_struct! {
    /// Greedy modularity (Clauset, Newman and Moore 2004).
    ///
    /// **Rule.** Every vertex starts as a community, and the adjacent pair whose merge gains the most
    /// modularity merges, until the count is reached or, without one, until no merge gains. Ties go to
    /// the lowest pair of community numbers, a community being numbered by its lowest vertex.
    #[derive(Copy)]
    pub struct Greedy {}
}

impl Parameters for Greedy {}

impl Detection for Greedy {
    const ABOUT: About = About {
        name: "modularity",
        version: 1,
        summary: "Merges communities, from single vertices on, always by the merge that gains the most modularity.",
        assumes: "Communities are few and of like size; an early wrong merge is never undone.",
        cost: "Time close to linear in the edges, and linear memory.",
        source: "Clauset, Newman and Moore (2004)",
        exact: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> Cost {
        let rows = problem.shape.rows as f64;
        (400.0 * rows + 120.0 * problem.arcs) * BYTE
            + 3.0 * problem.arcs * rows.max(2.0).log2() * SCATTERED
    }

    fn detect(&self, job: Job<'_>) -> Result<Found, MethodError> {
        let (network, volume) = (job.network, job.network.volume);
        let merges = merges(&network.graph, &network.degrees, 1.0, job.progress);
        if let Some(count) = job.count {
            let level = Level::new(network, job.progress);
            let communities = merge_to(&level, count, merges.map(|merge| merge.pair));
            return Ok(Found::new(communities, Stop::Solved, 0));
        }
        let all: Vec<Merge> = merges.collect();
        // Once no merge gains, none ever will.
        let made = all.iter().take_while(|merge| merge.gain > 0.0).count();
        let shares = network.degrees.iter().map(|degree| degree / volume);
        let apart: f64 = shares.map(|share| -share * share).sum();
        let after = |made: usize| Alternative {
            count: network.vertices() - made,
            score: apart + all[..made].iter().map(|merge| merge.gain).sum::<f64>(),
            origin: "",
        };
        let nearby = (made.saturating_sub(3)..=all.len().min(made + 3)).map(after);
        let rule = "Merging stopped at the highest modularity.";
        let pairs = all[..made].iter().map(|merge| merge.pair);
        let communities = united(network.vertices(), pairs);
        Ok(Found {
            evidence: Some(Evidence::new("modularity", rule, after(made), nearby)),
            ..Found::new(communities, Stop::Solved, 0)
        })
    }
}
