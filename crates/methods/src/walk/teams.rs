use super::WalkGraph;
use crate::{Labels, MethodError};

/// One particle per labelled vertex, and one team per class that has a label.
#[derive(Debug)]
pub(crate) struct Teams {
    /// Each particle's home site and team, in the order of the labelled rows.
    pub members: Vec<(u32, u32)>,
    /// The class of each team, ascending.
    pub classes: Vec<usize>,
}

impl Teams {
    pub fn new(walk: &WalkGraph, labels: &Labels) -> Result<Self, MethodError> {
        check_fit(labels, walk.sites())?;
        let (classes, teams) = labels.compacted();
        let member = |(row, team)| (walk.site_of(row), team as u32);
        let members = teams.iter().map(member).collect();
        Ok(Self { members, classes })
    }

    /// The row and the class of each particle, given the site that it stands on.
    pub fn locate(&self, walk: &WalkGraph, sites: impl Iterator<Item = u32>) -> Vec<(u32, u32)> {
        let place = |(site, &(_, team)): (u32, &(u32, u32))| {
            let class = self.classes[team as usize];
            (walk.vertices()[site as usize], class as u32)
        };
        sites.zip(&self.members).map(place).collect()
    }
}

/// Refuses the labels of another data set.
pub(crate) fn check_fit(labels: &Labels, vertices: usize) -> Result<(), MethodError> {
    if labels.row_count() == vertices {
        return Ok(());
    }
    Err(MethodError::Labels(format!(
        "the labels are for {} rows, but the graph has {vertices} vertices",
        labels.row_count()
    )))
}
