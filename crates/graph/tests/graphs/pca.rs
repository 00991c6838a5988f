//! Principal components, against closed forms.

use std::f64::consts::TAU;
use std::sync::Arc;

use semigraph_core::Features;
use semigraph_graph::pca::{Moments, PrincipalComponents, spread_sample};

use crate::{dense_row, table};

#[derive(Clone, Copy)]
enum Units {
    Raw,
    Standard,
}

fn components(features: &Features, units: Units, count: usize) -> PrincipalComponents {
    let moments = Moments::of(features);
    let widest = moments.deviations.iter().copied().fold(0.0, f64::max);
    let scale = |&deviation: &f64| match units {
        _ if deviation == 0.0 => 0.0,
        Units::Raw => 1.0 / widest,
        Units::Standard => 1.0 / deviation,
    };
    let scales: Vec<f64> = moments.deviations.iter().map(scale).collect();
    PrincipalComponents::new(&Arc::new(features.clone()), &moments, &scales, count).unwrap()
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(
            (found - expected).abs() <= tolerance,
            "{found} is not {expected}"
        );
    }
}

/// Column j is a wave of frequency j + 1, so columns are uncorrelated, with variance amplitude² / 2.
fn waves(columns: usize, amplitude: impl Fn(usize) -> f64) -> Features {
    table(200, columns, 0, |row, column, _| {
        amplitude(column) * (7.0 + (TAU * (row * (column + 1)) as f64 / 200.0).cos())
    })
}

#[test]
fn variances_follow_the_units_at_any_magnitude() {
    for unit in [1e-200, 1.0, 1e200] {
        let features = waves(4, |column| unit * [1.0, 4.0, 0.0, 2.0][column]);
        let raw = components(&features, Units::Raw, 9);
        assert_close(raw.variances(), &[1.0, 0.25, 0.0625], 1e-12);
        let standard = components(&features, Units::Standard, 9);
        assert_close(standard.variances(), &[1.0; 3], 1e-12);
    }
    let constant = table(5, 3, 0, |_, _, _| 0.1);
    assert!(
        components(&constant, Units::Standard, 3)
            .variances()
            .is_empty()
    );
}

#[test]
fn leading_components_are_found_without_the_rest() {
    let features = waves(60, |column| 0.7_f64.powi(column as i32 / 2));
    let found = components(&features, Units::Raw, 16);
    assert_close(&found.variances()[..4], &[1.0, 1.0, 0.49, 0.49], 1e-8);
}

#[test]
fn all_components_keep_distances_whether_dense_or_sparse() {
    let dense = table(12, 30, 1, |_, _, draw| f64::from(draw < 0.3));
    let held = |row| {
        (0..30)
            .filter(|&at| dense_row(&dense, row)[at as usize] != 0.0)
            .collect()
    };
    let lists: Vec<Vec<u32>> = (0..12).map(held).collect();
    let offsets = (0..=12).map(|row| lists[..row].concat().len()).collect();
    let sparse =
        Features::sparse(30, offsets, lists.concat(), vec![1.0; lists.concat().len()]).unwrap();
    let squared = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
    let variance = |at| {
        let share = lists.iter().filter(|list| list.contains(&at)).count() as f64 / 12.0;
        share * (1.0 - share)
    };
    let widest = (0..30).map(variance).fold(0.0, f64::max);
    for features in [&dense, &sparse] {
        let found = components(features, Units::Raw, 30);
        assert_eq!(found.variances().len(), 11);
        for row in 1..12 {
            let pair = found.project(&[0, row]).values;
            let expected = squared(dense_row(&dense, 0), dense_row(&dense, row as usize));
            assert_close(
                &[widest * squared(&pair[..11], &pair[11..])],
                &[expected],
                1e-9,
            );
        }
    }
}

#[test]
fn a_spread_sample_is_ascending_and_covers_every_phase() {
    assert_eq!(spread_sample(3, 5), [0, 1, 2]);
    let sample = spread_sample(4000, 400);
    assert!(sample.is_sorted_by(|a, b| a < b) && sample[399] < 4000);
    assert!((0..10).all(|phase| sample.iter().any(|at| at % 10 == phase)));
}
