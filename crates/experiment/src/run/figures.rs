//! The numbers behind `[[figure]]`. A figure replays the reported runs of a column's first split, so it
//! shows what the table counted.

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::Progress;
use semigraph_graph::{Context, GraphError, GraphSpec, Metric};
use semigraph_learn::{Digest, View};
use semigraph_methods::{Inspector, MethodError, Outcome, Run, Snapshot};

use super::Decided;
use super::execute::guarded;
use super::solver::Solver;
use super::trial::Trial;
use crate::Experiment;
use crate::experiment::FigurePlan;
use crate::outside::Workers;
use crate::results::{Content, Figure, FigureKind, Histogram, Moment, Panel, Scene};
use crate::scoring::Extras;

/// The bins of a histogram; their centres are 0, 0.05 and so on.
const BINS: usize = 21;
/// A denser graph would only be a grey blot.
const MOST_ARCS: usize = 20_000;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Makes one scene.
struct Replay<'a> {
    experiment: &'a Experiment,
    plan: &'a FigurePlan,
    column: usize,
    /// The rows whose distribution is shown.
    shown: &'a [usize],
    context: Context<'a>,
    workers: Workers,
}

pub(super) fn compute(
    experiment: &Experiment,
    plan: &FigurePlan,
    decided: &[Decided<'_>],
    progress: &dyn Progress,
) -> Figure {
    let scene = |&(column, ref shown): &(usize, Vec<usize>)| {
        let input = experiment.draw(column, 0).set.input.clone();
        let context = Context::new(input).with_progress(progress);
        Replay {
            experiment,
            plan,
            column,
            shown,
            context,
            workers: Workers::default(),
        }
        .scene(decided)
    };
    Figure {
        name: plan.name.clone(),
        title: plan.title.clone(),
        kind: plan.kind,
        scenes: plan.columns.iter().map(scene).collect(),
    }
}

/// Covers the panels of the rows that every CPU computes alike.
pub(super) fn digest(experiment: &Experiment, figure: &Figure) -> String {
    let is_exact = |panel: &&Panel| {
        experiment
            .rows
            .iter()
            .any(|row| row.name == panel.method && row.about.exact)
    };
    let panels = figure.panels().map(|(_, panel)| panel).filter(is_exact);
    let json =
        serde_json::to_vec(&panels.collect_vec()).expect("panels hold only numbers and text");
    Digest::of(&[&json]).to_string()
}

impl Replay<'_> {
    fn scene(&self, decided: &[Decided<'_>]) -> Scene {
        let (experiment, plan, column) = (self.experiment, self.plan, self.column);
        let draw = experiment.draw(column, 0);
        let set = &draw.set;
        let runs_of = |&row: &usize| {
            let first = decided.iter().find(|each| each.place() == (row, column));
            let first = first.expect("every cell has a selection");
            let runs = first.reported.iter().filter(|trial| trial.split == 0);
            first.winner.clone().map(|_| runs.copied().collect_vec())
        };
        let runs = plan.rows.iter().map(runs_of).collect_vec();
        let graph = runs
            .iter()
            .flatten()
            .find_map(|runs| experiment.point_of(&runs[0]).candidate.graph());
        let mut scene = Scene {
            column: experiment.columns[column].summary.name.clone(),
            classes: set.classes.clone(),
            ids: (0..set.labels.len()).map(|row| draw.id(row)).collect(),
            truth: set.labels.clone(),
            given: experiment.columns[column].splits[0].test.given().collect(),
            points: Vec::new(),
            edges: Vec::new(),
            panels: Vec::new(),
        };
        let placed = self
            .place(&mut scene, graph)
            .map_err(|error| error.to_string());
        let panel = |(&row, runs): (&usize, Result<Vec<Trial>, String>)| {
            let (method, mut error) = (experiment.rows[row].name.clone(), None);
            let content = (placed.clone().and(runs))
                .and_then(|runs| guarded(|| self.content(&runs, &scene, &mut error)))
                .unwrap_or_else(Content::Failed);
            Panel {
                method,
                content,
                error,
            }
        };
        scene.panels = plan.rows.par_iter().zip(runs).map(panel).collect();
        scene
    }

    /// A table shows the edges of the first method's graph, but only where particles walk on them.
    fn place(&self, scene: &mut Scene, graph: Option<&GraphSpec>) -> Result<(), GraphError> {
        let graph = match self.plan.kind {
            FigureKind::Map => graph.filter(|spec| **spec == GraphSpec::Given),
            FigureKind::Territories | FigureKind::Animation => graph,
            _ => return Ok(()),
        };
        let (input, seed) = (self.context.input(), self.experiment.seed);
        scene.points = View::new(input, &[], Metric::default(), seed)?.points;
        if let Some(Ok(graph)) = graph.map(|spec| self.context.graph(spec)) {
            scene.edges = graph
                .edges()
                .filter(|_| graph.arcs() <= MOST_ARCS)
                .collect();
        }
        Ok(())
    }

    /// A map also sets its `error`.
    fn content(
        &self,
        trials: &[Trial],
        scene: &Scene,
        error: &mut Option<f64>,
    ) -> Result<Content, Failure> {
        let (experiment, plan) = (self.experiment, self.plan);
        let solver = Solver::new(experiment, &trials[0], &self.context, &self.workers)?;
        let answer = |trial: &Trial| solver.solve(&[experiment.run_of(trial)]).remove(0);
        let ((goal, seed), progress) = (experiment.run_of(&trials[0]), self.context.progress());
        let watched = || {
            let (inspector, task) = solver
                .inspector()
                .zip(goal.task())
                .ok_or(MethodError::Unwatchable)?;
            let labels = &task.given;
            Ok::<_, MethodError>((
                inspector,
                Run {
                    labels,
                    seed,
                    progress,
                },
            ))
        };
        let moments = || {
            let (inspector, run) = watched()?;
            Ok::<_, Failure>(plan.at.iter().copied().zip(inspector.watch(run, &plan.at)?))
        };
        Ok(match plan.kind {
            FigureKind::Map => {
                let answer = answer(&trials[0])?;
                *error = answer.score(&scene.truth, Extras::default()).error();
                Content::Result(answer.groups().to_vec())
            }
            FigureKind::Territories | FigureKind::Animation => {
                Content::Moments(moments()?.map(moment).collect())
            }
            FigureKind::Domination => {
                let shares = |(iteration, snapshot): (u64, Snapshot)| {
                    (iteration, domination(&snapshot.outcome, scene))
                };
                Content::Domination(moments()?.map(shares).collect())
            }
            FigureKind::Distribution => {
                let (inspector, run) = watched()?;
                self.distribution(inspector, run)?
            }
            FigureKind::Overlap => {
                let mut means = vec![0.0; scene.truth.len()];
                for trial in trials {
                    let answer = answer(trial)?;
                    for (row, mean) in means.iter_mut().enumerate() {
                        *mean += answer.overlap(row) / trials.len() as f64;
                    }
                }
                Content::Overlap(means)
            }
        })
    }

    fn distribution(&self, inspector: &dyn Inspector, run: Run<'_>) -> Result<Content, Failure> {
        let (iterations, runs) = (self.plan.at[0], self.plan.runs);
        let bins_of = |outcome: &Outcome| {
            let share = |&row: &usize| outcome.shares(row).next().unwrap_or(0.0);
            // The nudge keeps a share on the edge of two bins from falling by its last bit.
            let bin = |share: f64| (share * (BINS - 1) as f64 + 1e-9).round() as usize;
            self.shown.iter().map(share).map(bin).collect_vec()
        };
        let empty = |&row: &usize| Histogram {
            row,
            exact: vec![0.0; BINS],
            simulated: vec![0.0; BINS],
        };
        let mut histograms = self.shown.iter().map(empty).collect_vec();
        for (chance, outcome) in inspector.exact_outcomes(run.labels, iterations)? {
            for (histogram, bin) in histograms.iter_mut().zip(bins_of(&outcome)) {
                histogram.exact[bin] += chance;
            }
        }
        for repeat in 0..runs {
            let seed = Digest::of_numbers([run.seed, repeat.into()]).seed();
            let end = inspector.watch(Run { seed, ..run }, &[iterations])?;
            for (histogram, bin) in histograms.iter_mut().zip(bins_of(&end[0].outcome)) {
                histogram.simulated[bin] += 1.0;
            }
        }
        for count in histograms
            .iter_mut()
            .flat_map(|histogram| &mut histogram.simulated)
        {
            *count /= f64::from(runs);
        }
        Ok(Content::Distribution {
            iterations,
            runs,
            histograms,
        })
    }
}

fn moment((iteration, snapshot): (u64, Snapshot)) -> Moment {
    Moment {
        iteration,
        holders: snapshot.outcome.predicted().to_vec(),
        particles: snapshot.particles,
    }
}

/// `[team][class]`: the team's mean share of the class's unlabelled rows.
fn domination(outcome: &Outcome, scene: &Scene) -> Vec<Vec<f64>> {
    let classes = scene.classes.len();
    let (mut sums, mut sizes) = (vec![vec![0.0; classes]; classes], vec![0u32; classes]);
    for (row, class) in scene.truth.iter().enumerate() {
        let is_given = scene
            .given
            .binary_search_by_key(&(row as u32), |given| given.0)
            .is_ok();
        if let Some(class) = class.filter(|_| !is_given) {
            sizes[class as usize] += 1;
            for (team, share) in sums.iter_mut().zip(outcome.shares(row)) {
                team[class as usize] += share;
            }
        }
    }
    let means = |team: &Vec<f64>| {
        team.iter()
            .zip(&sizes)
            .map(|(sum, &size)| sum / f64::from(size.max(1)))
            .collect()
    };
    sums.iter().map(means).collect()
}
