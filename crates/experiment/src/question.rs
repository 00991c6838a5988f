//! What a classifier is told, and which rows it is scored on.

use semigraph_learn::{Digest, Task};
use semigraph_methods::Labels;

#[derive(Debug, Clone)]
pub(crate) struct Question {
    pub task: Task,
    /// The ascending rows to score and their role, if a file lists them.
    pub listed: Option<(Role, Vec<u32>)>,
}

/// The part that a row plays in a split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Train,
    Validation,
    Test,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Train => "train",
            Self::Validation => "validation",
            Self::Test => "test",
        }
    }
}

impl From<Task> for Question {
    fn from(task: Task) -> Self {
        Self { task, listed: None }
    }
}

impl Question {
    /// Whether its answer only serves to choose a candidate.
    pub fn validates(&self) -> bool {
        self.task.hidden().is_some() || matches!(self.listed, Some((Role::Validation, _)))
    }

    /// The rows to score, with their classes; `truth` is not read for a fold, which hides labels of its own.
    pub fn scored(&self, truth: &[Option<u32>]) -> Vec<(u32, u32)> {
        let with_class = |row: u32| Some((row, truth[row as usize]?));
        match (self.task.hidden(), &self.listed) {
            (Some(hidden), _) => hidden.to_vec(),
            (_, Some((_, rows))) => rows.iter().copied().filter_map(with_class).collect(),
            _ => unlabelled_rows(&self.task.given)
                .filter_map(with_class)
                .collect(),
        }
    }

    /// Covers the listed rows. They decide the score but no random stream.
    pub fn listed_digest(&self) -> Option<Digest> {
        let (role, rows) = self.listed.as_ref()?;
        let rows = rows.iter().map(|&row| row.into());
        Some(Digest::of_numbers([*role as u64].into_iter().chain(rows)))
    }
}

pub(crate) fn unlabelled_rows(given: &Labels) -> impl Iterator<Item = u32> + '_ {
    let mut labelled = given.rows().iter().peekable();
    (0..given.row_count() as u32).filter(move |row| labelled.next_if_eq(&row).is_none())
}
