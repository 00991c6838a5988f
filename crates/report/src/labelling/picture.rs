//! The rows in a plane, coloured by class.

use semigraph_core::Graph;
use semigraph_core::text::number;
use semigraph_learn::labelling::{Labelling, Status};
use semigraph_learn::{View, ViewKind};

use super::id;
use crate::figure::class_map::{ClassMap, Dot};

/// The picture as SVG, if the labelling has a view.
pub fn picture(labelling: &Labelling, title: &str) -> Option<String> {
    let view = labelling.view.as_ref()?;
    let dot = |(&index, &point): (&usize, _)| {
        let row = labelling.row(index);
        Dot {
            point,
            class: row.class,
            marked: row.status == Status::Given,
        }
    };
    let dots: Vec<Dot> = view.rows.iter().zip(&view.points).map(dot).collect();
    let (network, caption) = backdrop(view, labelling.rows().len());
    let map = ClassMap {
        title,
        caption: &caption,
        dots: &dots,
        classes: &labelling.set.classes,
        marked: "given label",
        classless: "unreached",
        network,
        name: &|dot| id(labelling, view.rows[dot]).into_owned(),
    };
    Some(map.draw())
}

/// The edges to draw behind a view of `rows` rows, and what its places mean.
pub(crate) fn backdrop(view: &View, rows: usize) -> (Option<&Graph>, String) {
    let (network, mut caption) = match &view.kind {
        ViewKind::Features => (None, "The first feature runs to the right and the second upwards.".to_owned()),
        ViewKind::Neighbourhoods => (
            None,
            "Each row lies close to its nearest neighbours; the distances between groups mean little.".into(),
        ),
        ViewKind::Network(graph) => (Some(&**graph), "Each vertex lies close to those it is joined to.".into()),
    };
    if view.rows.len() < rows {
        let (shown, all) = (number(view.rows.len()), number(rows));
        caption += &format!(" A random {shown} of the {all} rows are shown.");
    }
    (network, caption)
}
