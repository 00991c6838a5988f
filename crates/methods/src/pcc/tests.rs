use super::levels::Levels;
use super::plain::Plain;
use super::*;
use crate::walk::testing::*;
use crate::walk::{LANES, SimdTask, WalkSimd};

/// A step this large empties levels within a few visits, so that short runs meet every rule.
const BRISK: Pcc = Pcc {
    greedy: 0.7,
    step: 0.5,
    visits: None,
};

fn prepare(case: &Case, rules: Pcc) -> Prepared {
    Prepared::new(rules, Form::Plain, case.graph.clone()).unwrap()
}

fn classify(case: &Case, rules: Pcc) -> Outcome {
    prepare(case, rules)
        .classify(Run::new(&case.labels, 1))
        .unwrap()
}

/// The kernel's scores after this many iterations, by seed.
fn kernel(case: &Case, rules: Pcc, iterations: u64) -> impl Fn(u64) -> Vec<f64> {
    scores_of(prepare(case, rules), &case.labels, iterations)
}

fn scores_of(prepared: Prepared, labels: &Labels, iterations: u64) -> impl Fn(u64) -> Vec<f64> {
    let run = move |seed| prepared.cooperate(Run::new(labels, seed), Some(iterations));
    move |seed| all_scores(&run(seed).unwrap())
}

fn plain(case: &Case, rules: Pcc) -> Plain<'_> {
    Plain {
        case,
        rules,
        form: Form::Plain,
        exponent: 2.0,
    }
}

#[test]
fn outcomes_fit_the_exact_distribution_and_no_slightly_wrong_one() {
    for (weighted, classes) in [(false, [0, 1, 0]), (true, [0, 1, 0]), (true, [0, 1, 2])] {
        let case = &Case::tiny(weighted, classes);
        let run = kernel(case, BRISK, 3);
        let seen = histogram((0..100_000).map(|seed| fingerprint(&run(seed))));
        let fit_of = |model: Plain| fit(&seen, &model.distribution(3 * 3));
        assert!(fit_of(plain(case, BRISK)) > LEVEL, "{classes:?}");
        let mut wrong = [plain(case, BRISK), plain(case, BRISK)];
        (wrong[0].rules.greedy, wrong[1].exponent) = (0.68, 1.5);
        assert!(wrong.into_iter().all(|wrong| fit_of(wrong) < LEVEL));
    }
}

#[test]
fn each_variant_fits_its_own_exact_distribution_and_no_other() {
    const FORMS: [Form; 4] = [Form::Plain, Form::Fuzzy, Form::Contested, Form::TeamTables];
    let case = &Case::tiny(true, [0, 1, 0]);
    let labels = &case.labels;
    let exact = FORMS.map(|form| {
        Plain {
            form,
            ..plain(case, BRISK)
        }
        .distribution(2 * 3)
    });
    for form in FORMS {
        let prepared = Prepared::new(BRISK, form, case.graph.clone()).unwrap();
        let run = scores_of(prepared, labels, 2);
        let seen = histogram((0..50_000).map(|seed| fingerprint(&run(seed))));
        let fits = exact.each_ref().map(|exact| fit(&seen, exact) > LEVEL);
        assert_eq!(fits, FORMS.map(|other| other == form), "{form:?}");
    }
}

#[test]
fn the_sampler_fits_the_exact_distribution_and_no_slightly_wrong_one() {
    let case = &Case::tiny(false, [0, 1, 0]);
    let labels = &case.labels;
    let plainly = kernel(case, BRISK, 3);
    let exact = [2.0, 1.8].map(|exponent| {
        Plain {
            exponent,
            ..plain(case, BRISK)
        }
        .distribution(3 * 3)
    });
    // The sampler serves every vertex, or only three.
    for long_row in [1, 3] {
        let mut prepared = prepare(case, BRISK);
        prepared.long_row = long_row;
        let run = scores_of(prepared, labels, 3);
        assert!((0..20).any(|seed| run(seed) != plainly(seed)));
        let seen = histogram((0..100_000).map(|seed| fingerprint(&run(seed))));
        assert_eq!(
            exact.each_ref().map(|exact| fit(&seen, exact) > LEVEL),
            [true, false]
        );
    }
}

#[test]
fn long_runs_with_the_sampler_have_the_plain_model_s_means() {
    let (case, rules) = (&Case::random(24, 4, 3, false, 1), Pcc::default());
    let mut prepared = prepare(case, rules);
    prepared.long_row = 4;
    let run = scores_of(prepared, &case.labels, 200);
    let gap = largest_gap(200, run, |seed| plain(case, rules).sample(200 * 4, seed));
    assert!(gap < 4.5, "{gap}");
}

#[test]
fn greedy_picks_follow_the_levels_as_in_the_worked_example() {
    let star = Case::new(4, &[(3, 0, 1.0), (3, 1, 1.0), (3, 2, 1.0)], &[(3, 0)]);
    let steps = crate::walk::step_probabilities(&star.graph, 3, 1.0, |leaf| [0.6, 0.3, 0.8][leaf]);
    let seventeenths: Vec<f64> = steps.iter().map(|step| 17.0 * step.1).collect();
    assert_eq!(fingerprint(&seventeenths), fingerprint(&[6.0, 3.0, 8.0]));
}

#[test]
fn no_table_holds_less_than_the_true_distance() {
    // On a path the distance from the first vertex is a vertex's number.
    let edges: Vec<_> = (1..300).map(|vertex| (vertex - 1, vertex, 1.0)).collect();
    let case = Case::new(300, &edges, &[(0, 0)]);
    let greedy = 0.0;
    let prepared = prepare(&case, Pcc { greedy, ..BRISK });
    let mut cooperation = prepared.start(&Teams::new(&prepared.walk, &case.labels).unwrap(), 1);
    cooperation.advance(prepared.isa, 1_000_000, &());
    for vertex in 0..300 {
        let found = cooperation
            .distances()
            .hops(0, prepared.walk.site_of(vertex));
        assert_eq!(found, vertex.min(255));
    }
}

#[test]
fn several_groups_of_particles_fit_the_exact_distribution() {
    // Beyond 255 vertices the starting distance is 255; isolated vertices give the oracle that too.
    let edges = [(0, 2, 1.0), (1, 2, 2.0), (2, 3, 3.0), (1, 3, 1.0)];
    let case = |vertices| Case::new(vertices, &edges, &[(0, 0), (1, 1)]);
    let exact = plain(&case(256), BRISK).distribution(3 * 2);
    let first_copy = |(scores, mass): (Vec<i64>, f64)| (scores[..8].to_vec(), mass);
    let exact = exact.into_iter().map(first_copy).collect();
    let copies = case(4).repeated(80);
    let run = kernel(&copies, BRISK, 3);
    let outcomes =
        (0..1000).flat_map(|seed| run(seed).chunks(8).map(fingerprint).collect::<Vec<_>>());
    assert!(fit(&histogram(outcomes), &exact) > LEVEL);
}

#[test]
fn long_runs_on_a_graph_with_a_hub_have_the_plain_model_s_means() {
    for (labelled, classes, weighted) in [(4, 2, false), (4, 3, true), (10, 10, true)] {
        let case = &Case::random(24, labelled, classes, weighted, 1);
        let rules = Pcc::default();
        let moves = 60 * labelled as usize;
        let gap = largest_gap(200, kernel(case, rules, 60), |seed| {
            plain(case, rules).sample(moves, seed)
        });
        assert!(gap < 4.5, "{gap} for {classes} classes");
    }
}

#[test]
fn a_visit_shifts_levels_as_in_the_worked_examples() {
    struct Visit<const WIDTH: usize>(&'static [f32], f32);
    impl<const WIDTH: usize> SimdTask for Visit<WIDTH> {
        type Output = (Vec<i64>, bool);

        fn run(self, lanes: impl WalkSimd) -> Self::Output {
            let Self(before, strength) = self;
            let teams = Teams {
                members: Vec::new(),
                classes: (0..before.len()).collect(),
            };
            let mut levels = Levels::new(1, &teams, 0.1, false);
            levels.row_mut(0)[..before.len()].copy_from_slice(before);
            let (strength, moves) = levels.field::<WIDTH>().visit(lanes, 0, 0, strength);
            assert_eq!(strength, levels.row(0)[0]);
            let after = levels.row(0)[..before.len()].iter().copied();
            let after: Vec<f64> = after.map(f64::from).collect();
            (fingerprint(&after), moves)
        }
    }
    for isa in [InstructionSet::Scalar, InstructionSet::new()] {
        assert_eq!(
            Visit::<LANES>(&[0.5, 0.48, 0.02], 1.0).run_on(isa),
            (fingerprint(&[0.57, 0.43, 0.0]), true)
        );
        assert_eq!(
            Visit::<2>(&[0.3, 0.7], 0.5).run_on(isa),
            (fingerprint(&[0.35, 0.65]), false)
        );
        assert_eq!(
            Visit::<2>(&[0.5, 0.5], 0.0).run_on(isa),
            (fingerprint(&[0.5, 0.5]), true)
        );
    }
}

#[test]
fn every_code_path_gives_the_same_bits_and_levels_sum_to_one() {
    for (labelled, classes, weighted) in [
        (1, 1, false),
        (5, 2, false),
        (70, 7, true),
        (150, 100, true),
    ] {
        let case = Case::random(300, labelled, classes, weighted, 2);
        let outcome = classify(&case, Pcc::default());
        let portable = Prepared {
            isa: InstructionSet::Scalar,
            ..prepare(&case, Pcc::default())
        };
        assert_eq!(
            portable.classify(Run::new(&case.labels, 1)).unwrap(),
            outcome
        );
        assert!((0..300).all(|row| (outcome.scores(row).iter().sum::<f64>() - 1.0).abs() < 1e-4));
    }
}

#[test]
fn levels_do_not_drift_on_a_contested_hub() {
    let spokes: Vec<_> = (0..100).map(|leaf| (leaf, 100, 1.0)).collect();
    let labels: Vec<_> = (0..100).map(|leaf| (leaf, leaf)).collect();
    let rules = Pcc {
        visits: Some(20_000),
        ..Pcc::default()
    };
    let outcome = classify(&Case::new(101, &spokes, &labels), rules);
    let sum: f64 = outcome.scores(100).iter().sum();
    assert!((sum - 1.0).abs() < 1e-4, "{sum}");
}

#[test]
fn the_early_stop_comes_when_the_record_has_stood_long_enough() {
    for classes in [2, 3] {
        let case = Case::random(30, 15, classes, false, 3);
        let outcome = classify(&case, Pcc::default());
        let degree = case.graph.arcs() as f64 / 30.0;
        let patience = (200.0 * 30.0 / (15.0 * degree)).round() as u64;
        let certainty = |check: u64| -> f64 {
            let scores = kernel(&case, Pcc::default(), 10 * check)(1);
            scores
                .chunks(classes as usize)
                .map(|row| row.iter().copied().fold(0.0, f64::max))
                .sum()
        };
        let (mut record, mut last_record, mut check) = (0.0, 0, 0);
        while check - last_record <= patience {
            check += 1;
            let now = certainty(check);
            if now > record {
                (record, last_record) = (now, check);
            }
        }
        assert_eq!(
            (outcome.stop, outcome.iterations),
            (Stop::Converged, 10 * check)
        );
    }
}

#[test]
fn isolated_particles_stay_and_a_component_without_a_label_is_unreached() {
    let case = Case::new(6, &[(0, 1, 1.0), (3, 4, 1.0)], &[(0, 0), (2, 2)]);
    let outcome = classify(&case, Pcc::default());
    assert_eq!(
        outcome.predicted(),
        [Some(0), Some(0), Some(2), None, None, None]
    );
    assert_eq!(outcome.scores(1), [1.0, 0.0, 0.0]);
}

#[test]
fn a_hub_too_large_to_weigh_in_blocks_is_walked_all_the_same() {
    let edges: Vec<_> = (1..9000).map(|leaf| (0, leaf, 1.0)).collect();
    let case = Case::new(9000, &edges, &[(1, 0)]);
    // From the hub, home outweighs the 8,998 leaves at distance 255 by 1 to 0.137.
    let greedy = 1.0;
    let prepared = prepare(&case, Pcc { greedy, ..BRISK });
    let strayed = |seed| {
        let outcome = prepared
            .cooperate(Run::new(&case.labels, seed), Some(2))
            .unwrap();
        outcome.predicted().iter().flatten().count() == 3
    };
    let seen = histogram((0..600).map(strayed));
    assert!(fit(&seen, &[(false, 1.0 / 1.137), (true, 0.137 / 1.137)].into()) > LEVEL);
}

#[test]
fn watching_shows_the_run_itself() {
    let case = Case::random(60, 5, 3, true, 6);
    for visits in [None, Some(30)] {
        check_watch(&case, &prepare(&case, Pcc { visits, ..BRISK }));
    }
}
