//! How a data set was read, so that new rows can be read alike.

use serde::{Deserialize, Serialize};

use crate::spelling::fold;
use crate::{DataSet, Encoder, Note, Place, Role, Spellings};

/// The classes and columns of a data set, without its rows. It can be stored with serde.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    /// The class names.
    pub classes: Vec<String>,
    /// What made the features from columns, if anything did.
    pub encoder: Option<Encoder>,
    /// Whether the rows had features.
    pub has_features: bool,
    /// Whether a network joined them.
    pub has_network: bool,
    /// The name, which may be blank, and the position from 1 of the column with the labels.
    pub(crate) label: Option<(String, usize)>,
    pub(crate) id: Option<(String, usize)>,
    /// All columns of the table.
    pub(crate) width: usize,
    /// The labels that meant unlabelled.
    pub(crate) unlabelled: Vec<String>,
}

impl Schema {
    /// That of `set`.
    pub fn of(set: &DataSet) -> Self {
        let columns = || {
            (set.account.features.as_deref().unwrap_or(&set.account))
                .parts
                .iter()
                .filter_map(|part| match part.place {
                    Place::Column(position) => Some((part, position)),
                    _ => None,
                })
        };
        let column = |role| {
            let (part, position) = columns().find(|column| column.0.role == role)?;
            Some((part.name.clone(), position))
        };
        let markers = set.account.notes.iter().filter_map(|note| match note {
            Note::Unlabelled(markers) => Some(markers.clone()),
            _ => None,
        });
        Self {
            classes: set.classes.clone(),
            encoder: set.encoder.clone(),
            has_features: set.input.features().is_some(),
            has_network: set.input.network().is_some(),
            label: column(Role::Label),
            id: column(Role::Id),
            width: columns().next_back().map_or(0, |last| last.1),
            unlabelled: markers.flatten().collect(),
        }
    }

    /// Numbers the classes of `set` as here; those that are new come last.
    pub fn align_classes(&self, set: &mut DataSet) {
        let mut classes = self.classes.clone();
        let mut place = |name: &String| {
            let folded = fold(name, Spellings::Auto);
            let slip = || {
                self.classes
                    .iter()
                    .position(|own| fold(own, Spellings::Auto) == folded)
            };
            let known = self
                .classes
                .iter()
                .position(|own| own == name)
                .or_else(slip);
            known.unwrap_or_else(|| {
                classes.push(name.clone());
                classes.len() - 1
            }) as u32
        };
        let places: Vec<u32> = set.classes.iter().map(&mut place).collect();
        for class in set.labels.iter_mut().flatten() {
            *class = places[*class as usize];
        }
        set.classes = classes;
    }
}
