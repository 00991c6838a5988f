//! A few lines on what was found and how well founded it is.

use itertools::Itertools;
use semigraph_core::text::{counted, counted_as, number};
use semigraph_learn::communities::{Communities, Support};
use semigraph_methods::{Evidence, Rewiring, Stop};

use super::{SHARED, is_shared};
use crate::Audience;
use crate::document::clipped;
use crate::labelling::id_among;
use crate::labelling::wording::{first_few, paragraph, with_settings};

/// The summary for a terminal: one short paragraph for each topic.
pub fn summary(found: &Communities) -> String {
    summary_for(found, Audience::Command)
}

/// As [`summary`], for any reader.
pub fn summary_for(found: &Communities, audience: Audience) -> String {
    let text = Summary(found, audience);
    let mut summary = [
        ("Data", text.data()),
        ("Method", text.method()),
        ("Result", text.result()),
    ]
    .map(paragraph)
    .concat();
    if let Some(evidence) = &found.partition.evidence {
        summary += &paragraph((
            "Count",
            format!(
                "Estimated; {} sets it. {}",
                audience.option("count", ""),
                evidence.rule
            ),
        ));
        summary += &alternatives(evidence);
    }
    let mut topics = vec![("Support", text.support())];
    topics.extend(text.overlap().map(|text| ("Overlap", text)));
    topics.extend(text.labels().map(|text| ("Labels", text)));
    topics.extend(text.warnings().into_iter().map(|text| ("Warning", text)));
    summary.extend(topics.into_iter().map(paragraph));
    summary
}

pub(super) fn warnings(found: &Communities, audience: Audience) -> Vec<String> {
    Summary(found, audience).warnings()
}

fn alternatives(evidence: &Evidence) -> String {
    let width = evidence.score.len().max(12);
    let is_fraction = evidence
        .alternatives
        .iter()
        .all(|other| other.score.abs() <= 1.0);
    let decimals = if is_fraction { 4 } else { 1 };
    let mut table = format!("{:>23}  {:>width$}\n", "communities", evidence.score);
    for (position, other) in evidence.alternatives.iter().enumerate() {
        let remark = if position == evidence.chosen {
            "chosen"
        } else {
            other.origin
        };
        let line = format!(
            "{:>23}  {:>width$.decimals$}  {remark}",
            number(other.count),
            other.score
        );
        table += line.trim_end();
        table.push('\n');
    }
    table
}

struct Summary<'a>(&'a Communities, Audience);

impl Summary<'_> {
    fn data(&self) -> String {
        let Communities {
            set,
            method,
            edges,
            components,
            isolated,
            ..
        } = self.0;
        let shape = set.input.shape();
        let edges = counted(*edges, "edge");
        let mut text = match (
            shape.has_features().then(|| shape.columns()),
            method.graph(),
        ) {
            (Some(columns), Some(spec)) => {
                let mut settings = spec.settings();
                settings.shift_remove("kind");
                let (features, graph) = (
                    counted(columns, "feature"),
                    with_settings(spec.kind(), &settings),
                );
                format!(
                    "{} of {features}, joined by {graph} with {edges}",
                    self.rows(shape.rows)
                )
            }
            _ => format!("{} and {edges}", self.rows(shape.rows)),
        };
        if *components > 1 {
            text += &format!(", in {} components", number(*components));
        }
        if *isolated > 0 {
            text += &format!(" ({} isolated)", number(*isolated));
        }
        crate::reading::notes_for(&set.account, self.1)
            .iter()
            .fold(text + ".", |text, note| text + " " + note)
    }

    fn method(&self) -> String {
        let mut own = self.0.method.settings();
        own.retain(|key, _| !key.starts_with("graph."));
        with_settings(self.0.method.about().name, &own) + "."
    }

    fn result(&self) -> String {
        let partition = &self.0.partition;
        let sizes = first_few(
            partition.sizes().iter().map(|&size| number(size)),
            "smaller",
        );
        let kind = match (partition.directed, self.0.set.input.sides()) {
            (false, _) => "",
            (true, None) => "directed ",
            (true, Some(_)) => "bipartite ",
        };
        let mut text = format!(
            "{} ({}: {sizes}), with {kind}modularity {:.4}.",
            counted_as(partition.count(), "community", "communities"),
            if partition.count() == 1 {
                "size"
            } else {
                "sizes"
            },
            partition.modularity
        );
        let without = partition
            .communities()
            .iter()
            .filter(|community| community.is_none())
            .count();
        for (count, reason) in [
            (self.0.isolated, "for want of an edge"),
            (
                without - self.0.isolated,
                "as no particle held them; raise `visits`",
            ),
        ] {
            if count > 0 {
                text += &format!(" {} left blank {reason}.", self.rows(count));
            }
        }
        text
    }

    fn support(&self) -> String {
        let partition = &self.0.partition;
        let compared = |Rewiring {
                            observed,
                            mean,
                            deviation,
                        }| {
            format!(
                "the highest modularity found is {observed:.3}, against {mean:.3} ± {deviation:.3} in {} randomly rewired copies",
                Rewiring::COPIES
            )
        };
        let written = match partition.count() {
            1 => "",
            _ if self.0.method.about().name == "network-mixture" => {
                " The partition is written all the same."
            }
            _ => {
                " The partition is written all the same, but chance alone would give one as good. `network-mixture` also finds groups that link to each other instead of within."
            }
        };
        match self.0.support {
            // The table above has the bits, as the search counted them.
            Support::Clear if self.is_network() && partition.evidence.is_some() => {
                "Clear: the communities shorten the description of the network.".into()
            }
            Support::Clear if self.is_network() => format!(
                "Clear: the communities shorten the description of the network by {}.",
                counted(partition.saving.ceil() as usize, "bit")
            ),
            Support::Clear => format!(
                "Not tested: a graph of neighbours has communities even where the rows form one cloud, and a large cloud comes in several pieces. Give {} if you know it.",
                self.1.option("count", "")
            ),
            Support::Weak(rewiring) => format!(
                "Weak: this partition does not shorten the description of the network, so much of it may be noise. The network does have structure: {}.",
                compared(rewiring)
            ),
            Support::None(Some(rewiring)) => format!(
                "No community structure was found: {}.{written}",
                compared(rewiring)
            ),
            Support::None(None) => format!(
                "No community structure was found: this partition does not shorten the description of the network. Weaker structure is only tested up to {} edges.",
                number(Rewiring::MOST_EDGES)
            ),
        }
    }

    fn overlap(&self) -> Option<String> {
        let (found, overlap) = (self.0, self.0.partition.overlap());
        let shared = (0..overlap.len()).filter(|&row| is_shared(found, row));
        let shared = shared.sorted_by(|&a, &b| overlap[b].total_cmp(&overlap[a]));
        let count = Some(shared.len()).filter(|&count| count > 0)?;
        let named = |row| {
            format!(
                "{} ({:.2})",
                clipped(&id_among(found.set.ids.as_deref(), row), 24),
                overlap[row]
            )
        };
        let names = first_few(shared.map(named), "more");
        Some(format!(
            "{} shared, with an index of {SHARED} or more: {names}.",
            self.rows(count)
        ))
    }

    fn labels(&self) -> Option<String> {
        let agreement = self.0.agreement.as_ref()?;
        Some(format!(
            "The method did not see the labels. Against their {}: NMI {:.3}, ARI {:.3}, {} of {} matched.",
            counted_as(self.0.set.classes.len(), "class", "classes"),
            agreement.nmi,
            agreement.ari,
            number(agreement.matched as usize),
            number(agreement.items as usize)
        ))
    }

    fn warnings(&self) -> Vec<String> {
        let Communities {
            partition,
            count,
            components,
            isolated,
            ..
        } = self.0;
        let mut warnings = Vec::new();
        if let Some(count) = count.filter(|&count| partition.count() < count) {
            warnings.push(format!(
                "Of the {} communities asked for, {} ended empty.",
                number(count),
                number(count - partition.count())
            ));
        }
        if partition.count() > 1 && components - isolated > partition.count() {
            warnings.push("There are more components than communities, so some communities hold parts that no path joins.".into());
        }
        if partition.stop == Stop::NotConverged {
            warnings.push("The method stopped before it converged; raise `iterations`.".into());
        }
        warnings
    }

    fn is_network(&self) -> bool {
        self.0.set.input.network().is_some()
    }

    fn rows(&self, count: usize) -> String {
        match self.is_network() {
            true => counted_as(count, "vertex", "vertices"),
            false => counted(count, "row"),
        }
    }
}
