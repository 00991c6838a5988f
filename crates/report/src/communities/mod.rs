//! What `semigraph communities` prints and writes. Communities are numbered from 1 here.

mod graphml;
mod json;
mod summary;

use std::io::{self, Write};

pub use graphml::write_graphml;
pub use json::summary_json;
use semigraph_learn::communities::Communities;
pub use summary::{summary, summary_for};

use crate::figure::class_map::{ClassMap, Dot};
use crate::labelling::id_among;
use crate::labelling::picture::backdrop;
use crate::spreadsheet::{field, push_share, write_lines};

/// The columns of [`write_communities`].
pub const COLUMNS: &str = "node,community,overlap";

/// From this overlap index on, a vertex counts as shared.
const SHARED: f64 = 0.75;

/// Writes one line of CSV for each vertex or row, in order, below a header.
pub fn write_communities(found: &Communities, mut out: impl Write) -> io::Result<()> {
    let (partition, names) = (&found.partition, names(found));
    writeln!(out, "{COLUMNS}")?;
    write_lines(out, partition.communities().len(), 3, |row, text| {
        text.extend(field(&id_among(found.set.ids.as_deref(), row)).as_bytes());
        text.push(b',');
        let community = partition.communities()[row];
        text.extend(
            community
                .map_or("", |community| &names[community as usize])
                .as_bytes(),
        );
        text.push(b',');
        push_share(text, partition.overlap()[row]);
    })
}

/// The picture as SVG, if there is a view.
pub fn picture(found: &Communities, title: &str) -> Option<String> {
    let view = found.view.as_ref()?;
    let dot = |(&row, &point): (&usize, _)| Dot {
        point,
        class: found.partition.communities()[row].map(|community| community as usize),
        marked: is_shared(found, row),
    };
    let (network, caption) = backdrop(view, found.set.labels.len());
    let map = ClassMap {
        title,
        caption: &caption,
        dots: &view
            .rows
            .iter()
            .zip(&view.points)
            .map(dot)
            .collect::<Vec<_>>(),
        classes: &names(found),
        marked: &format!("overlap of {SHARED} or more"),
        classless: "no community",
        network,
        name: &|dot| id_among(found.set.ids.as_deref(), view.rows[dot]).into_owned(),
    };
    Some(map.draw())
}

fn is_shared(found: &Communities, row: usize) -> bool {
    found.partition.communities()[row].is_some() && found.partition.overlap()[row] >= SHARED
}

fn names(found: &Communities) -> Vec<String> {
    (1..=found.partition.count())
        .map(|number| number.to_string())
        .collect()
}
