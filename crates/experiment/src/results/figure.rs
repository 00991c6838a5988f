//! What the `[[figure]]` tables of an experiment show. `figures.json` stores it.

use semigraph_graph::layout::Point;
use serde::{Deserialize, Serialize};

/// The values of a figure's `kind`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FigureKind {
    /// The class or community that each row ends with.
    Map,
    /// The class that holds each row at a few moments.
    Territories,
    /// The same, moving.
    Animation,
    /// Each team's mean share of each class over time.
    Domination,
    /// The exact and the simulated distribution of a row's domination.
    Distribution,
    /// Each row's overlap index.
    Overlap,
}

/// One figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The stem of its file.
    pub name: String,
    /// Its heading.
    pub title: String,
    /// How it is drawn.
    pub kind: FigureKind,
    /// One for each column shown.
    pub scenes: Vec<Scene>,
}

/// The first split of one column, and what the methods did on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// The column's heading.
    pub column: String,
    /// The class names.
    pub classes: Vec<String>,
    /// Each row's id or number.
    pub ids: Vec<String>,
    /// Each row's true class.
    pub truth: Vec<Option<u32>>,
    /// The labelled rows, with the classes that they were given.
    pub given: Vec<(u32, u32)>,
    /// Each row's place in the plane, if the figure needs one.
    pub points: Vec<Point>,
    /// The edges to draw between those.
    pub edges: Vec<(u32, u32)>,
    /// One for each method shown.
    pub panels: Vec<Panel>,
}

/// One method in one scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// The row's name.
    pub method: String,
    /// What it did.
    pub content: Content,
    /// The test error in percent of a [`Content::Result`]. It is not stored, as it follows from that.
    #[serde(skip)]
    pub error: Option<f64>,
}

/// The numbers behind a panel.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    /// Each row's class or community at the end of the first reported run.
    Result(Vec<Option<u32>>),
    /// Moments of that run.
    Moments(Vec<Moment>),
    /// At each of these iterations, `shares[team][class]`: the team's mean share of that class's unlabelled rows.
    Domination(Vec<(u64, Vec<Vec<f64>>)>),
    /// The first class's share of some rows after so many iterations.
    Distribution {
        /// How many iterations.
        iterations: u64,
        /// How many runs were simulated.
        runs: u32,
        /// One for each row shown.
        histograms: Vec<Histogram>,
    },
    /// Each row's overlap index, averaged over the split's reported runs.
    Overlap(Vec<f64>),
    /// Why there is nothing to show.
    Failed(String),
}

/// A run after some iterations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// How many.
    pub iteration: u64,
    /// The class that holds each row.
    pub holders: Vec<Option<u32>>,
    /// The row and the class of each particle.
    pub particles: Vec<(u32, u32)>,
}

/// The chances of equal bins whose centres run from 0 to 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// The index of its row.
    pub row: usize,
    /// By listing every state.
    pub exact: Vec<f64>,
    /// By counting runs.
    pub simulated: Vec<f64>,
}

impl FigureKind {
    /// Every kind, with its name in a file.
    pub const ALL: [(&str, Self); 6] = [
        ("map", Self::Map),
        ("territories", Self::Territories),
        ("animation", Self::Animation),
        ("domination", Self::Domination),
        ("distribution", Self::Distribution),
        ("overlap", Self::Overlap),
    ];
}

impl Content {
    /// The moments of a run; none if it holds something else.
    pub fn moments(&self) -> &[Moment] {
        match self {
            Self::Moments(moments) => moments,
            _ => &[],
        }
    }
}

impl Histogram {
    /// The total variation distance between the two.
    pub fn distance(&self) -> f64 {
        let pairs = self.exact.iter().zip(&self.simulated);
        pairs.map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0
    }
}

impl Figure {
    /// Every panel, with its scene.
    pub fn panels(&self) -> impl Iterator<Item = (&Scene, &Panel)> + Clone {
        let scenes = self.scenes.iter();
        scenes.flat_map(|scene| scene.panels.iter().map(move |panel| (scene, panel)))
    }
}
