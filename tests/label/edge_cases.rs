//! Small inputs on which graph methods are known to go wrong.

use super::{column, desk, numbers};
use crate::support::Desk;

/// Points on a line; a dot is a blank label.
fn line(points: &[f64], labels: &str) -> Desk {
    let rows = points.iter().zip(labels.chars());
    let rows = rows.map(|(x, label)| format!("{x:?},{label}\n").replace(",.", ","));
    desk(&format!("x,label\n{}", rows.collect::<String>()))
}

fn network(edges: &str, labels: &str) -> Desk {
    let desk = desk(edges);
    desk.write("known.csv", format!("node,label\n{labels}"));
    desk
}

const ONE_NEIGHBOUR: &str = "label data.csv --method lgc --set k=1 --set connect=false";

#[test]
fn vanished_weights_are_reported_and_the_defaults_need_none() {
    let desk = line(&[0.0, 100.0, 300.0, 400.0], "A..B");
    assert_eq!(
        column(&desk.ok("label data.csv").stdout, "label"),
        ["A", "A", "B", "B"]
    );
    desk.exits(
        2,
        "label data.csv --method lgc --set graph.kind=rbf --set sigma=0.15",
    )
    .says("the weights vanished")
    .says("try `sigma = ");
}

#[test]
fn a_component_without_a_label_is_unreached() {
    let desk = network(
        "source,target\na,b\nb,c\nc,a\nd,e\ne,f\nf,d\n",
        "a,A\nb,B\n",
    );
    for method in [
        "",
        "--method label-propagation",
        "--method poisson",
        "--method particles",
    ] {
        let ran = desk.ok(&format!("label data.csv --labels known.csv {method}"));
        let ran = ran
            .reports("2 components (1 without a label)")
            .reports("3 vertices unreached");
        assert_eq!(
            column(&ran.stdout, "status")[..3],
            ["given", "given", "predicted"]
        );
        assert!(
            ran.stdout
                .ends_with("\nd,,0,unreached,0,0\ne,,0,unreached,0,0\nf,,0,unreached,0,0\n")
        );
    }
}

#[test]
fn a_negative_weight_is_refused_with_its_line() {
    let desk = network("source,target,weight\na,b,1\nb,c,-1\n", "a,A\nc,B\n");
    desk.exits(2, "label data.csv --labels known.csv")
        .says("line 3");
}

#[test]
fn a_one_way_neighbour_is_an_edge_under_union_only() {
    let desk = line(&[0.0, 1.0, 3.0], "AB.");
    desk.ok(ONE_NEIGHBOUR).reports("2 edges, 1 component.");
    let ran = desk.ok(&format!("{ONE_NEIGHBOUR} --set symmetry=mutual"));
    let ran = ran
        .reports("1 edge, 2 components (1 without a label, 1 isolated)")
        .reports("did not reach 1 row");
    assert_eq!(column(&ran.stdout, "label"), ["A", "B", "B"]);
}

#[test]
fn lgc_on_a_path_gives_the_shares_of_its_paper() {
    let desk = network("source,target\na,b\nb,c\nc,d\n", "a,A\nd,B\n");
    let ran = desk.ok("label data.csv --labels known.csv --method lgc --set alpha=0.5");
    let expected = [26.0 / 27.0, 7.0 / 9.0, 2.0 / 9.0, 1.0 / 27.0];
    for (found, expected) in numbers(&ran.stdout, "score_A").iter().zip(expected) {
        assert!((found - expected).abs() < 1e-6, "{}", ran.stdout);
    }
}

#[test]
fn twins_choose_each_other_and_not_themselves() {
    let ran = line(&[2.0, 2.0, 9.0], "A.B").ok(ONE_NEIGHBOUR);
    let ran = ran
        .reports("2 edges, 1 component.")
        .reports("1 row repeats");
    assert_eq!(column(&ran.stdout, "label")[1], "A");
    line(&[2.0, 2.0, 9.0], "AB.")
        .ok("label data.csv")
        .reports("identical rows, the given labels differ");
}

#[test]
fn the_lower_of_two_tied_neighbours_wins() {
    for (labels, winner) in [("A.B", "A"), ("B.A", "B")] {
        let desk = line(&[-1.0, 0.0, 1.0], labels);
        let mutual = format!("{ONE_NEIGHBOUR} --set symmetry=mutual");
        for command in [&mutual, "label data.csv --method nearest-neighbour"] {
            assert_eq!(column(&desk.ok(command).stdout, "label")[1], winner);
        }
    }
}

#[test]
fn a_bandwidth_of_zero_gives_finite_scores() {
    let desk = line(&[1.0, 1.0, 1.0, 1.0, 8.0, 8.5], "A....B");
    let csv = desk
        .ok("label data.csv --method label-propagation --set k=2")
        .stdout;
    assert_eq!(column(&csv, "label"), ["A", "A", "A", "A", "B", "B"]);
    assert!(
        numbers(&csv, "score_A")[..4]
            .iter()
            .all(|&score| score > 0.9)
    );
}

#[test]
fn a_singular_local_system_gives_finite_scores() {
    let desk = desk("x,y,label\n0,0,A\n1,2,\n1,2,\n6,12,\n7,14,B\n");
    let csv = desk.ok("label data.csv --method lnp --set k=3").stdout;
    assert_eq!(column(&csv, "label"), ["A", "A", "A", "B", "B"]);
    let scores = numbers(&csv, "score_A")
        .into_iter()
        .zip(numbers(&csv, "score_B"));
    assert!(scores.into_iter().all(|(a, b)| (a + b - 1.0).abs() < 1e-5));
}

#[test]
fn a_complete_graph_on_200_000_rows_is_refused() {
    let points: Vec<f64> = (0..200_000).map(|row| f64::from(row).sin()).collect();
    line(&points, &format!("AB{}", ".".repeat(199_998)))
        .exits(2, "label data.csv --method lgc --set graph.kind=rbf")
        .says("800.0 GB")
        .says("use a `knn` graph");
}

#[test]
fn nine_labels_against_one_do_not_take_every_row() {
    let point = |row: usize| {
        // Box and Muller's transform of an evenly spread sequence.
        let uniform = |step: f64| (0.5 + row as f64 * step).fract();
        let length = (-2.0 * uniform(0.754_877_666).ln()).sqrt();
        let (y, x) = (std::f64::consts::TAU * uniform(0.569_840_291)).sin_cos();
        let label = match row {
            0..9 => "A",
            100 => "B",
            _ => "",
        };
        format!(
            "{},{},{label}\n",
            length * x + 6.0 * (row / 100) as f64,
            length * y
        )
    };
    let desk = desk(&format!(
        "x,y,label\n{}",
        (0..200).map(point).collect::<String>()
    ));
    let csv = desk.ok("label data.csv").stdout;
    let labels = column(&csv, "label");
    let right = (0..200)
        .filter(|&row| labels[row] == ["A", "B"][row / 100])
        .count();
    assert!(right >= 10 + 181, "{right} of 200");

    let flat = "label data.csv --method lgc --set graph.kind=rbf --set sigma=100";
    desk.ok(flat).reports("Class \"B\" won no row");
}

#[test]
fn two_wrong_of_eight_hidden_labels_are_25_percent() {
    // The two labels at 3 are each other's nearest, and differ.
    let desk = line(
        &[0.0, 0.1, 0.2, 3.0, 3.1, 9.0, 9.1, 9.2, 0.3, 9.3],
        "AAAABBBB..",
    );
    desk.ok("label data.csv --method nearest-neighbour --folds 8")
        .reports("About 25% (95% interval 3% to 70%): 2 of 8 given labels")
        .reports("nearest labelled row gives 25%");
}

#[test]
fn hidden_labels_are_reached_through_the_unlabelled_rows() {
    // Two parallel chains: each label is nearest to one of the other class, and reaches its own along the chain.
    let row = |at: usize| {
        let label = if [0, 4, 9].contains(&(at % 10)) {
            ["A", "B"][at / 10]
        } else {
            ""
        };
        format!("{},{},{label}\n", at % 10, 2.5 * (at / 10) as f64)
    };
    desk(&format!("x,y,label\n{}", (0..20).map(row).collect::<String>()))
        .ok("label data.csv --method label-propagation --set k=2 --set connect=false --scaling none --folds 3")
        .reports("20 rows of 2 features")
        .reports("0 of 6 given labels came out wrong when hidden, in 3 folds");
}
