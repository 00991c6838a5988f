//! Finds the communities of one data set, and says how well founded they are.

use std::sync::Arc;

use semigraph_core::{Cancelled, Graph, Progress, Shape, Step};
use semigraph_data::DataSet;
use semigraph_graph::{Components, Context, GraphSpec};
use semigraph_methods::{Choice, DETECTORS, DetectorSpec, Partition, Rewiring, Setup};
use semigraph_stats::Agreement;

use crate::memory::{self, MemoryLimit};
use crate::settings::{Request, metric_of};
use crate::{LabelError, Setting, View};

/// How to find communities. The default needs no tuning, and estimates their number.
#[derive(Debug, Clone, PartialEq)]
pub struct CommunityOptions {
    /// The detector: `"particles".into()`, or a value such as `Multilevel::default().into()`.
    pub method: Choice<DetectorSpec>,
    /// The graph of a table; by default the detector's usual one.
    pub graph: Option<GraphSpec>,
    /// Parameters of the detector and of a table's graph by name. They override those above.
    pub settings: Vec<Setting>,
    /// The number of communities, if it is known.
    pub count: Option<usize>,
    /// Starts every random stream.
    pub seed: u64,
    /// Whether to place the rows in a plane, for a picture.
    pub view: bool,
}

/// A data set with its communities.
#[derive(Debug, Clone)]
pub struct Communities {
    /// The data set as it was given. The detector never sees its labels.
    pub set: DataSet,
    /// The detector, with every parameter set.
    pub method: DetectorSpec,
    /// The number of communities that was asked for.
    pub count: Option<usize>,
    /// What the detector found.
    pub partition: Partition,
    /// How well founded that is.
    pub support: Support,
    /// The network without direction, or the table's graph.
    pub graph: Arc<Graph>,
    /// The edges of the network, or of the table's graph.
    pub edges: usize,
    /// Its connected components, isolated vertices included.
    pub components: usize,
    /// Its vertices without an edge.
    pub isolated: usize,
    /// How far the communities agree with the data set's labels, if it has any.
    pub agreement: Option<Agreement>,
    /// If asked for, the rows in a plane.
    pub view: Option<View>,
}

/// Whether a partition is more than chance would give.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Support {
    /// It shortens the description of the network.
    Clear,
    /// It does not, but the network has more modularity than its rewired copies.
    Weak(Rewiring),
    /// It does not, and the network is like its rewired copies, or too large to rewire.
    None(Option<Rewiring>),
}

impl Default for CommunityOptions {
    fn default() -> Self {
        Self {
            method: Self::DEFAULT_METHOD.into(),
            graph: None,
            settings: Vec::new(),
            count: None,
            seed: 1,
            view: false,
        }
    }
}

impl CommunityOptions {
    /// The detector that is used unless another is named.
    pub const DEFAULT_METHOD: &str = "multilevel";
}

impl Communities {
    /// Finds the communities of `set`. The result does not depend on the number of threads.
    pub fn new(set: DataSet, options: &CommunityOptions) -> Result<Self, LabelError> {
        Self::with_progress(set, options, &())
    }

    /// As [`Self::new`], telling `progress` how it goes.
    pub fn with_progress(
        set: DataSet,
        options: &CommunityOptions,
        progress: &dyn Progress,
    ) -> Result<Self, LabelError> {
        Cancelled::catch(|| Self::compute(set, options, progress))
    }

    fn compute(
        set: DataSet,
        options: &CommunityOptions,
        progress: &dyn Progress,
    ) -> Result<Self, LabelError> {
        let request = Request {
            catalogue: &DETECTORS,
            method: &options.method,
            graph: options.graph.as_ref(),
            settings: &options.settings,
            shape: set.input.shape(),
            labelled: 0,
            classes: 0,
        };
        let method = request.resolve()?;
        let seconds = check_size(&method, request.shape, options.count)?;
        let context = Context::new(set.input.clone()).with_progress(progress);

        progress.enter(Step::Graph);
        let (context, recipe) = (&context, method.graph());
        let graph = Setup { context, recipe }.graph()?;
        progress.enter(Step::Detection {
            method: method.about().name,
            seconds,
        });
        let detector = method.prepare(context)?;
        let (partition, components) = rayon::join(
            || detector.detect(options.count, options.seed, progress),
            || Components::new(&graph).count(),
        );
        let partition = partition?;
        let support = if partition.saving > 0.0 {
            Support::Clear
        } else {
            progress.enter(Step::Rewiring);
            match detector.rewiring(options.seed, progress) {
                Some(rewiring) if rewiring.stands_out() => Support::Weak(rewiring),
                rewiring => Support::None(rewiring),
            }
        };
        let metric = metric_of(&method)?;
        let view = options.view.then(|| {
            progress.enter(Step::Layout);
            View::cancellable(&set.input, &[], metric, options.seed, progress)
        });
        let pairs = set.labels.iter().zip(partition.communities());
        let known = pairs.filter_map(|(&label, &community)| Some((label?, community)));
        Ok(Self {
            agreement: Agreement::of(known),
            view: view.transpose()?,
            edges: graph.arcs() / 2,
            components,
            isolated: graph.isolated(),
            count: options.count,
            graph,
            set,
            method,
            partition,
            support,
        })
    }
}

/// Refuses a job that cannot fit in memory, and estimates the seconds of any other.
fn check_size(
    method: &DetectorSpec,
    shape: Shape,
    count: Option<usize>,
) -> Result<f64, LabelError> {
    let cost = method.cost(shape, 0, count.unwrap_or(0))?;
    let needed =
        memory::input_and_graph(shape, method.graph()) + cost.prepare.bytes + cost.run.bytes;
    MemoryLimit::of_this_process().check(needed, || {
        let advice =
            "use the default method, whose memory does not grow with the count, or a sparser graph";
        let job = format!("`{}` on {} vertices", method.about().name, shape.rows);
        (job, advice.into())
    })?;
    Ok(cost.run.seconds)
}
