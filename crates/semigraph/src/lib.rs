#![doc = include_str!("guide.md")]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod reporting;

pub use reporting::Report;
pub use semigraph_core::{Cancelled, Features, Graph, Input, InputError, Progress, Step};
pub use semigraph_data::DataSet;
pub use semigraph_learn::LabelError;
pub use semigraph_learn::communities::{Communities, CommunityOptions};
pub use semigraph_learn::labelling::{LabelOptions, Labelling};
pub use semigraph_learn::model::Model;
pub use semigraph_methods::{detectors, temporal};

/// Files, shipped data sets and generators.
pub mod data {
    pub use semigraph_data::{
        Account, Column, DataError, DataSet, Encoder, Field, Format, Line, Matching, Methods, Note,
        Part, Parts, Place, Published, Purpose, ReadOptions, Reason, Role, Rows, Scaling, Schema,
        ScoreOptions, Sheet, Shipped, Spellings, Table, TableFormat, draw_per_class, draw_split,
        generate, mislabel, read_score_table, read_scores, write_table,
    };
}

/// The classifiers, and what it takes to write one.
pub mod methods {
    pub use semigraph_core::Cost;
    pub use semigraph_core::parameters::{ParameterError, Parameters};
    pub use semigraph_methods::classifiers::*;
    pub use semigraph_methods::{
        About, Choice, Classifier, ClassifierSpec, GraphUse, Inspector, Labels, Method, MethodCost,
        MethodError, MethodSpec, Outcome, Problem, Registry, Run, Setup, Stop,
    };
}

/// The kinds of graph, neighbour search, and linear systems on graphs.
pub mod graph {
    pub use semigraph_core::{Features, Graph, Input, Row, Shape};
    pub use semigraph_graph::algebra::{Kernel, KernelName};
    pub use semigraph_graph::{
        Bandwidth, Components, Context, Epsilon, GraphError, GraphSpec, Knn, Lnp, Metric,
        MetricName, Neighbour, Neighbours, Rbf, Search, Space, Symmetry, Weights, layout, solve,
    };
}

/// The parts of a [`Labelling`], of [`Communities`] and of their options.
pub mod learn {
    pub use semigraph_core::{Mention, Message};
    pub use semigraph_learn::communities::Support;
    pub use semigraph_learn::labelling::{
        Cluster, ErrorRate, Estimate, Facts, Folds, GraphFacts, Guess, Influence, Inputs, Labelled,
        LabelledRow, NoEstimate, Recall, Status, Suspect, Transduction, Verdict,
    };
    pub use semigraph_learn::model::{ModelError, Origin, Predictions};
    pub use semigraph_learn::{Setting, View, ViewKind};
    pub use semigraph_methods::{Evidence, Explanation, Partition, Rewiring};
}

/// From an experiment file to results.
pub mod experiment {
    pub use semigraph_experiment::{
        Committed, Difference, Experiment, ExperimentError, ExperimentFile, Export, Finished,
        Folder, Forecast, Manifest, Mistake, OutputFile, Revision, Runner, Shard, Store, results,
    };
}

/// Results as text, tables and pictures.
pub mod report {
    pub use semigraph_report::{
        Audience, communities, comparison_details, comparison_text, labelling, reading, spreadsheet,
    };
}

/// Ranks and tests for any table of methods by data sets.
pub mod stats {
    pub use semigraph_stats::{
        Agreement, Analysis, BayesianTest, BayesianTests, ClassScores, Comparison, ScoreTable,
        StatsError, analyse, analyse_with_rope, joined_groups, splits,
    };
}
