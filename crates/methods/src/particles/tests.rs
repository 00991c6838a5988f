use std::collections::BTreeMap;

use itertools::Itertools;

use super::stopping::StoppingRule;
use super::visit_counts::Roster;
use super::*;
use crate::walk::testing::*;
use crate::walk::{Walkers, step_probabilities};

/// Each setting of the two switches.
fn settings(lambda: f64, delta: f64) -> impl Iterator<Item = Particles> {
    [Domination::Team, Domination::Particle]
        .into_iter()
        .flat_map(move |domination| {
            [Reanimation::Home, Reanimation::Territory].map(|reanimation| Particles {
                lambda,
                delta,
                domination,
                reanimation,
                ..Particles::default()
            })
        })
}

fn prepare(case: &Case, rules: Particles) -> Prepared {
    Prepared {
        rules,
        walk: WalkGraph::new(case.graph.clone()).unwrap(),
        isa: InstructionSet::new(),
    }
}

impl Prepared {
    fn compete<C: Count>(&self, run: Run<'_>, limit: u64) -> Result<Outcome, MethodError> {
        Ok(self.compete_together::<C>(&[run], limit)?.remove(0))
    }
}

fn classify(case: &Case, rules: Particles) -> Outcome {
    prepare(case, rules)
        .classify(Run::new(&case.labels, 1))
        .unwrap()
}

/// The kernel's scores after this many iterations, by seed.
fn kernel(case: &Case, rules: Particles, iterations: u64) -> impl Fn(u64) -> Vec<f64> {
    let (prepared, labels) = (prepare(case, rules), &case.labels);
    let run = move |seed| prepared.compete::<u16>(Run::new(labels, seed), iterations);
    move |seed| all_scores(&run(seed).unwrap())
}

fn plain(case: &Case, rules: Particles) -> Plain<'_> {
    Plain::new(&case.graph, &case.labels, rules)
}

impl Oracle for Plain<'_> {
    fn scores(&self, state: &Self::State) -> Vec<f64> {
        all_scores(&self.outcome(state, 0))
    }
}

#[test]
fn outcomes_fit_the_exact_distribution_and_no_slightly_wrong_one() {
    let mut seeds = 100_000..;
    for weighted in [false, true] {
        let case = &Case::tiny(weighted, [0, 1, 0]);
        for rules in settings(0.7, 0.5) {
            let run = kernel(case, rules, 5);
            let seeds = seeds.by_ref().take(100_000);
            let seen = histogram(seeds.map(|seed| fingerprint(&run(seed))));
            let fit_of = |model: Plain| fit(&seen, &model.distribution(5 * 3));
            assert!(fit_of(plain(case, rules)) > LEVEL, "{rules:?}");

            let reanimation = match rules.reanimation {
                Reanimation::Home => Reanimation::Territory,
                Reanimation::Territory => Reanimation::Home,
            };
            let mut wrong_models = [(); 4].map(|()| plain(case, rules));
            wrong_models[0].rules.lambda = 0.68;
            wrong_models[1].rules.delta = 0.3;
            wrong_models[2].rules.reanimation = reanimation;
            wrong_models[3].margin = 0;
            for (fault, wrong) in wrong_models.into_iter().enumerate() {
                assert!(fit_of(wrong) < LEVEL, "fault {fault} of {rules:?}");
            }
        }
    }
}

#[test]
fn several_groups_of_particles_fit_the_exact_distribution() {
    // Teams that return home do not interact across components, and a `delta` of 1 erases the
    // starting energy, so each copy is a run of its own.
    let (case, rules) = (Case::tiny(true, [0, 1, 0]), Particles::default());
    let copies = case.repeated(50);
    let run = kernel(&copies, rules, 5);
    let outcomes =
        (0..2000).flat_map(|seed| run(seed).chunks(10).map(fingerprint).collect::<Vec<_>>());
    let exact = plain(&case, rules).distribution(5 * 3);
    assert!(fit(&histogram(outcomes), &exact) > LEVEL);
}

#[test]
fn long_runs_on_a_graph_with_a_hub_have_the_plain_model_s_means() {
    let case = &Case::random(24, 4, 3, true, 1);
    for rules in settings(0.8, 0.2) {
        let gap = largest_gap(200, kernel(case, rules, 80), |seed| {
            plain(case, rules).sample(80 * 4, seed)
        });
        assert!(gap < 4.5, "{gap} for {rules:?}");
    }
}

#[test]
fn the_monograph_s_examples_hold() {
    let triangle = Case::new(
        3,
        &[(0, 1, 1.0), (0, 2, 1.0), (1, 2, 1.0)],
        &[(0, 0), (1, 1)],
    );
    let scores = [1.0, 0.0, 0.0, 1.0, 0.5, 0.5];
    for rules in settings(1.0, 0.07) {
        assert_eq!(
            plain(&triangle, rules).distribution(2),
            BTreeMap::from([(fingerprint(&scores), 1.0)])
        );
        assert!(
            (0..100)
                .map(kernel(&triangle, rules, 1))
                .all(|found| found == scores)
        );
    }
    let star = Case::new(4, &[(3, 0, 1.0), (3, 1, 1.0), (3, 2, 1.0)], &[(3, 0)]);
    let steps = step_probabilities(&star.graph, 3, 0.8, |leaf| [0.8, 0.1, 0.5][leaf]);
    let percent: Vec<f64> = steps.iter().map(|step| (100.0 * step.1).round()).collect();
    assert_eq!(percent, [52.0, 12.0, 35.0]);
}

#[test]
fn every_code_path_and_width_of_count_gives_the_same_bits() {
    for (weighted, labelled) in [(false, 5), (true, 150)] {
        let case = Case::random(400, labelled, 4, weighted, 2);
        let run = Run::new(&case.labels, 3);
        for rules in settings(0.6, 0.07) {
            let fastest = prepare(&case, rules);
            let portable = Prepared {
                isa: InstructionSet::Scalar,
                ..prepare(&case, rules)
            };
            let expected = fastest.compete::<u16>(run, 400);
            assert_eq!(portable.compete::<u16>(run, 400), expected);
            assert_eq!(fastest.compete::<u32>(run, 400), expected);
            assert_eq!(portable.compete::<u64>(run, 400), expected);
        }
    }
}

#[test]
fn runs_in_a_batch_equal_single_runs_bit_for_bit() {
    for (weighted, tolerance) in [(false, None), (true, None), (true, Some(0.05))] {
        let case = Case::random(200, 1, 1, weighted, 7);
        // Neighbouring runs differ in their homes and classes, and now and then in their size.
        let sizes = [
            [1; 7],
            [5; 7],
            [10, 10, 10, 10, 9, 10, 10],
            [16, 16, 16, 33, 33, 70, 70],
        ];
        let labels = |(run, &size): (u32, &u32)| {
            let pairs = (0..size).map(|label| (2 * label + run, label % (2 + run % 3)));
            Labels::new(200, 4, pairs).unwrap()
        };
        let mut labels: Vec<_> = (0..).zip(sizes.as_flattened()).map(labels).collect();
        labels.insert(2, Labels::new(199, 4, [(0, 0)]).unwrap());
        let runs: Vec<_> = labels
            .iter()
            .zip(0..)
            .map(|(labels, seed)| Run::new(labels, seed))
            .collect();
        for rules in settings(0.8, 0.07) {
            let prepared = prepare(
                &case,
                Particles {
                    visits: 30,
                    tolerance,
                    ..rules
                },
            );
            let single: Vec<_> = runs.iter().map(|&run| prepared.classify(run)).collect();
            assert!(single.iter().positions(Result::is_err).eq([2]));
            assert!(prepared.classify_batch(&runs) == single, "{rules:?}");
        }
    }
}

#[test]
fn counts_on_a_hub_do_not_overflow() {
    // With `lambda` = 1 all three particles alternate between the hub and their team's homes.
    let case = Case::new(
        4,
        &[(0, 3, 1.0), (1, 3, 1.0), (2, 3, 1.0)],
        &[(0, 0), (1, 0), (2, 1)],
    );
    for visits in [16_000, 60_000, 150_000] {
        for rules in settings(1.0, 1.0) {
            let outcome = classify(&case, Particles { visits, ..rules });
            assert!((outcome.scores(3)[0] - 2.0 / 3.0).abs() < 1e-4, "{rules:?}");
        }
    }
    let team = Particles::default();
    assert_eq!(
        [65_534, 65_535, u32::MAX.into()].map(|steps| team.count_bytes(steps, 1)),
        [2, 4, 8]
    );
    // Each particle's count fits into 16 bits, but not their number, or their total into 31 or 32.
    let lone = Particles {
        domination: Domination::Particle,
        ..team
    };
    let sizes = [
        (60_000, 35_000),
        (60_000, 36_000),
        (10, 65_535),
        (60_000, 72_000),
    ];
    assert_eq!(
        sizes.map(|(iterations, particles)| lone.count_bytes(iterations, particles)),
        [2, 4, 4, 8]
    );
}

#[test]
fn isolated_particles_stay_and_a_component_without_a_label_is_unreached() {
    let case = Case::new(6, &[(0, 1, 1.0), (3, 4, 1.0)], &[(0, 0), (2, 1)]);
    for rules in settings(0.5, 0.07) {
        assert_eq!(
            classify(&case, rules).predicted(),
            [Some(0), Some(0), Some(1), None, None, None]
        );
    }
}

#[test]
fn a_class_without_a_label_changes_nothing() {
    let case = Case::random(50, 4, 2, true, 4);
    let pairs = case.labels.iter();
    let spaced = pairs.map(|(row, class)| (row as u32, 2 * class as u32));
    let wider = Case {
        labels: Labels::new(50, 3, spaced).unwrap(),
        ..case.clone()
    };
    for rules in settings(0.5, 0.07) {
        let (two, three) = (classify(&case, rules), classify(&wider, rules));
        assert!(
            (0..50).all(|row| three.scores(row) == [two.scores(row)[0], 0.0, two.scores(row)[1]])
        );
    }
}

#[test]
fn the_tolerance_stops_a_run_at_the_end_of_its_first_still_stretch() {
    let (case, tolerance) = (Case::random(12, 3, 3, false, 5), 0.021_3);
    // With a class per particle, the scores are the dominations.
    for rules in settings(0.5, 0.25) {
        let history: Vec<_> = (0..400)
            .map(|length| kernel(&case, rules, length)(1))
            .collect();
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < tolerance;
        let still = |pair: &[Vec<f64>]| pair[0].iter().zip(&pair[1]).all(is_close);
        let is_still = |stretch: &[Vec<f64>]| stretch.windows(2).all(still);
        let first = history.windows(4 + 1).position(is_still).unwrap();
        let tolerance = Some(tolerance);
        let outcome = classify(&case, Particles { tolerance, ..rules });
        assert_eq!(
            (outcome.stop, outcome.iterations),
            (Stop::Converged, first as u64 + 4)
        );
        assert_eq!(all_scores(&outcome), history[first + 4]);
    }
    let strict = Particles {
        tolerance: Some(1e-9),
        visits: 5,
        ..Particles::default()
    };
    assert_eq!(
        classify(&Case::random(100, 3, 3, false, 5), strict).stop,
        Stop::NotConverged
    );
}

#[test]
fn the_tolerance_sees_the_loss_of_a_side_that_did_not_arrive() {
    let walk = WalkGraph::new(Case::new(1, &[], &[(0, 0)]).graph).unwrap();
    let visits = VisitCounts::<u16>::new(1, 3, &[], Reanimation::Home);
    Roster::new(&[(&visits, 0); 7]).visit(&Walkers::new(&walk, &[0; 7]));
    // The counts go from (8, 1, 1) to (8, 2, 2): the first side loses 0.133, the others gain 0.067.
    let is_still =
        |bound| StoppingRule::new(bound, 1, 2).is_met_by(&visits, [(0, 1), (0, 2)].into_iter());
    assert_eq!([0.13, 0.14].map(is_still), [false, true]);
}

#[test]
fn exact_outcomes_are_the_kernel_s_own_with_their_frequencies() {
    // Class 1 has no label, and neither 1/3 nor `delta` is a round number.
    let case = Case::tiny(true, [0, 2, 0]);
    let labels = &case.labels;
    for rules in settings(0.7, 0.171_7) {
        let prepared = prepare(&case, rules);
        let exact = prepared.exact_outcomes(labels, 4).unwrap();
        assert!((exact.iter().map(|pair| pair.0).sum::<f64>() - 1.0).abs() < 1e-12);
        let place = |seed| {
            let outcome = prepared.compete::<u16>(Run::new(labels, seed), 4).unwrap();
            exact.iter().position(|pair| pair.1 == outcome).unwrap()
        };
        let masses = exact.iter().map(|pair| pair.0).enumerate().collect();
        assert!(fit(&histogram((0..10_000).map(place)), &masses) > LEVEL);
    }
}

#[test]
fn too_many_states_are_refused() {
    let refusal = |case: Case, iterations| {
        let outcomes =
            prepare(&case, Particles::default()).exact_outcomes(&case.labels, iterations);
        outcomes.unwrap_err().to_string()
    };
    assert!(refusal(Case::tiny(true, [0, 1, 0]), u64::MAX).contains("5,000,000 states"));
    assert!(refusal(Case::random(33, 2, 2, false, 1), 1).contains("33 vertices × 2 particles"));
    let case = Case::tiny(true, [0, 1, 0]);
    let chain = plain(&case, Particles::default());
    // The first particle has two neighbours, and the second three.
    let listed = |most| crate::walk::Chain::states_after(&chain, 2, most).is_some();
    assert_eq!([7, 8].map(listed), [false, true]);
}

#[test]
fn watching_shows_the_run_itself() {
    let case = Case::random(60, 5, 3, true, 6);
    for rules in settings(0.6, 0.07) {
        let tolerance = Some(0.02);
        check_watch(&case, &prepare(&case, rules));
        check_watch(&case, &prepare(&case, Particles { tolerance, ..rules }));
    }
}
