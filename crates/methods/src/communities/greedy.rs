use schemars::JsonSchema;
use semigraph_core::Cost;
use semigraph_core::parameters::Parameters;
use serde::{Deserialize, Serialize};

use super::agglomeration::{merge_to, united};
use super::level::Level;
use super::{Alternative, Detection, Evidence, Found, Network};
use crate::modularity::{Merge, merges};
use crate::{About, GraphUse, MethodError, Problem, Stop};

/// Greedy modularity (Clauset, Newman and Moore 2004).
///
/// **Rule.** Every vertex starts as a community, and the adjacent pair whose merge gains the most
/// modularity merges, until the count is reached or, without one, until no merge gains. Ties go to
/// the lowest pair of community numbers, a community being numbered by its lowest vertex.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Greedy {}

impl Parameters for Greedy {}

impl Detection for Greedy {
    const ABOUT: About = About {
        name: "modularity",
        version: 1,
        summary: "Merges communities, from single vertices on, always by the merge that gains the most modularity.",
        assumes: "Communities are few and of like size; an early wrong merge is never undone.",
        cost: "Time close to linear in the edges, and linear memory.",
        source: "Clauset, Newman and Moore (2004)",
        graph: GraphUse::Weighted,
        exact: true,
        ..About::DEFAULT
    };

    fn cost(&self, problem: &Problem) -> Cost {
        let rows = problem.shape.rows as f64;
        Cost {
            bytes: 400.0 * rows + 120.0 * problem.arcs,
            seconds: 6e-8 * problem.arcs * rows.max(2.0).log2(),
        }
    }

    fn detect(
        &self,
        network: &Network,
        count: Option<usize>,
        _: u64,
    ) -> Result<Found, MethodError> {
        let Network {
            graph,
            degrees,
            volume,
            ..
        } = network;
        if let Some(count) = count {
            let order = merges(graph, degrees, 1.0).map(|merge| merge.pair);
            return Ok(Found::new(
                merge_to(&Level::new(network), count, order),
                Stop::Solved,
                0,
            ));
        }
        let all: Vec<Merge> = merges(graph, degrees, 1.0).collect();
        // Once no merge gains, none ever will.
        let made = all.iter().take_while(|merge| merge.gain > 0.0).count();
        let apart: f64 = degrees
            .iter()
            .map(|degree| -(degree / volume) * (degree / volume))
            .sum();
        let after = |made: usize| Alternative {
            count: network.vertices() - made,
            score: apart + all[..made].iter().map(|merge| merge.gain).sum::<f64>(),
            origin: "",
        };
        let nearby = (made.saturating_sub(3)..=all.len().min(made + 3)).map(after);
        let rule = "Merging stopped at the highest modularity.";
        let communities = united(
            network.vertices(),
            all[..made].iter().map(|merge| merge.pair),
        );
        Ok(Found {
            evidence: Some(Evidence::new("modularity", rule, after(made), nearby)),
            ..Found::new(communities, Stop::Solved, 0)
        })
    }
}
