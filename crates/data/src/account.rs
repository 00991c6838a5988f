//! What became of each column and line of a file.

use serde::{Deserialize, Serialize};

use crate::{Methods, Scaling};

/// How a file was read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// Every column, attribute and array.
    pub parts: Vec<Part>,
    /// Every line of a table that does not start a row, counted from 1.
    pub lines: Vec<(usize, Line)>,
    /// The other decisions.
    pub notes: Vec<Note>,
    /// How the file of the option `features` was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub features: Option<Box<Account>>,
}

/// A column, an attribute or an array, and what became of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Where it stands.
    pub place: Place,
    /// Its name; blank if it has none.
    pub name: String,
    /// What it serves as.
    pub role: Role,
    /// What decided that.
    pub reason: Reason,
    /// How many of a column's cells have no value; 0 if they were not read.
    pub missing: usize,
}

/// Where a [`Part`] stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// In a table, at this position from 1.
    Column(usize),
    /// On the vertices of a network file.
    Vertices,
    /// On its edges.
    Edges,
    /// In a file of arrays.
    Array,
}

/// What a [`Part`] serves as. Those from [`Self::Identifier`] on are left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    /// The features or the network, as a whole matrix.
    Matrix,
    /// The labels.
    Label,
    /// The names of the rows.
    Id,
    /// One end of each edge.
    End,
    /// The weight of each edge.
    Weight,
    /// The side of each vertex of a two-mode network.
    Side,
    /// A numeric feature.
    Numbers,
    /// This many indicators.
    Categories(usize),
    /// Prose, whose words and runs of characters are features.
    Text,
    /// A further name or number of each row.
    Identifier,
    /// Perhaps the labels in another form.
    Answer,
    /// The confidence or the status that an earlier run added.
    Output,
    /// Filled only in labelled rows.
    Leak,
    /// Constant or empty.
    Constant,
    /// Dates or times.
    Time,
    /// Names or codes, which hardly repeat and are no prose.
    Codes,
    /// Of a type that cannot be a feature.
    Unreadable,
    /// Ignored, or of no use to a network.
    Unused,
}

impl Role {
    /// Whether a column with this role gives features.
    pub fn is_feature(self) -> bool {
        matches!(self, Self::Numbers | Self::Categories(_) | Self::Text)
    }
}

/// What decided a [`Role`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// The user's option.
    Option,
    /// What the file declares.
    File,
    /// The name, with the values.
    Name,
    /// The values.
    Values,
    /// The place among the others.
    Position,
}

/// A line that does not start a row of data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Line {
    /// The names or types of the columns.
    Header,
    /// The rest of a quoted value.
    Continued,
    /// Nothing but spaces.
    Blank,
    /// A row of blank cells.
    Empty,
    /// A comment.
    Comment,
    /// Text above the header.
    Title,
    /// Units or dashes below the header.
    Units,
    /// Sums, means or the like below the data.
    Summary,
}

/// How the labels or features of a file found their rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Matching {
    /// By id or vertex name.
    Name,
    /// By row number, counted from this one.
    Number(usize),
    /// One after the other.
    Order,
}

/// A decision that concerns no single column or line. A column goes by its name or its position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// This sheet is the largest of several.
    Sheet(String),
    /// Commas in numbers are decimal marks.
    DecimalComma,
    /// The first row's numbers are column names.
    NumbersAsNames,
    /// A first row of `0,1` is an edge.
    NumbersAsEdge,
    /// The columns of the matrix are the examples.
    Transposed,
    /// A file of labels, how many it gave, and how they were matched.
    Labels(String, usize, Matching),
    /// This many rows of an earlier output were not `given`.
    Predictions(usize),
    /// These labels mean unlabelled.
    Unlabelled(Vec<String>),
    /// No label has these values of the option `unlabelled`.
    NeverUnlabelled(Vec<String>),
    /// Spellings of labels, each with the one that it became.
    MergedLabels(Vec<(String, String)>),
    /// The same for categories, or for the names beside scores.
    MergedCategories(Vec<(String, String)>),
    /// The first category that an encoder had not seen in a column, each with that column.
    UnseenCategories(Vec<(String, String)>),
    /// Columns, each with the unit that was taken off its numbers.
    Units(Vec<(String, String)>),
    /// These features match the given labels one to one.
    MatchLabels(Vec<String>),
    /// This first column is a feature, though its whole numbers never repeat.
    NeverRepeats(String),
    /// The numeric columns were standardised under this setting.
    Standardised(Scaling),
    /// This many columns of a sparse matrix were empty.
    EmptyColumns(usize),
    /// The matrix or table is an adjacency matrix.
    Adjacency,
    /// It has entries on only one side of its diagonal, so its edges have no direction.
    Triangular,
    /// The edges keep their direction.
    Directed,
    /// The network has two sides.
    Bipartite,
    /// Both sides use the same names, so each name has its column's before it.
    Prefixed,
    /// A file of features, its rows, and how they were matched to the vertices.
    Features(String, usize, Matching),
    /// This many vertices have no features.
    Featureless(usize),
    /// This many self-loops were left out.
    Loops(usize),
    /// This many edges of weight zero were left out.
    Weightless(usize),
    /// This many edges repeated or reversed another.
    MergedEdges(usize),
    /// This many edges with a direction repeated another.
    MergedArcs(usize),
    /// Only a file of labels or features names these vertices.
    AddedVertices(Vec<String>),
    /// Names of different vertices, each with one that differs from it only in spelling.
    AlikeNames(Vec<(String, String)>),
    /// The header of a score table looks like scores.
    ScoresAsNames,
    /// Where the methods of a score table are, if nothing said so or they are not in its rows.
    Methods(Methods),
    /// Several lines gave a score for one method and data set; their mean counts.
    Averaged,
    /// These rows and columns of a score table summarise the others.
    Summaries(Vec<String>),
}

impl Account {
    /// Without the numeric columns that were taken as they are, of which there may be a million.
    pub fn abridged(&self) -> Self {
        let mut account = self.clone();
        let is_plain = |part: &Part| part.role == Role::Numbers && part.missing == 0;
        account.parts.retain(|part| !is_plain(part));
        account.features = account.features.map(|it| it.abridged().into());
        account
    }

    pub(crate) fn add(&mut self, place: Place, name: &str, role: Role, reason: Reason) {
        self.parts.push(Part {
            place,
            name: name.into(),
            role,
            reason,
            missing: 0,
        });
    }
}

impl Note {
    /// The note about some items, if there are any.
    pub(crate) fn about<T>(
        note: fn(Vec<T>) -> Self,
        items: impl IntoIterator<Item = T>,
    ) -> Option<Self> {
        let items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| note(items))
    }
}
