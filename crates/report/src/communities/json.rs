//! The summary, for programs. `docs/communities.md` lists the keys.

use semigraph_learn::communities::{Communities, Support};
use serde_json::{Value, json};

use super::is_shared;
use crate::Audience;
use crate::labelling::id_among;
use crate::labelling::json::{FORMAT, data, method};

/// Everything that the summary says, as numbers and names.
pub fn summary_json(found: &Communities, audience: Audience) -> Value {
    let partition = &found.partition;
    let (support, rewiring) = match found.support {
        Support::Clear if found.set.input.network().is_none() => ("untested", None),
        Support::Clear => ("clear", None),
        Support::Weak(rewiring) => ("weak", Some(rewiring)),
        Support::None(rewiring) => ("none", rewiring),
    };
    let alternatives = partition.evidence.as_ref().map(|evidence| {
        let all = evidence.alternatives.iter().enumerate();
        let all = all.map(|(at, it)| json!({"count": it.count, "score": it.score, "chosen": at == evidence.chosen}));
        json!({"score": evidence.score, "alternatives": Value::from_iter(all)})
    });
    let shared = (0..partition.overlap().len()).filter(|&row| is_shared(found, row));
    json!({
        "format": FORMAT,
        "data": data(&found.set, audience),
        "graph": {"edges": found.edges, "components": found.components, "isolated": found.isolated},
        "method": method(&found.method),
        "stop": partition.stop,
        "count": partition.count(),
        "sizes": partition.sizes(),
        "modularity": partition.modularity,
        "bits_saved": partition.saving,
        "support": support,
        "rewiring": rewiring.map(|it| json!({"observed": it.observed, "mean": it.mean, "deviation": it.deviation})),
        "evidence": alternatives,
        "shared": Value::from_iter(shared.map(|row| id_among(found.set.ids.as_deref(), row))),
        "agreement": found.agreement.map(|it| json!({"nmi": it.nmi, "ari": it.ari, "matched": it.matched, "items": it.items})),
        "warnings": super::summary::warnings(found, audience),
    })
}
