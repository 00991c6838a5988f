//! How the terms and figures of a test read in a sentence.

use semigraph_stats::{Direction, PostHocTest};

/// Names that a list spells out before it counts the rest.
pub(crate) const LISTED: usize = 12;

/// A p-value to three decimals, or to two significant digits below 0.01.
pub(crate) fn p_value(p: f64) -> String {
    match p {
        ..1e-300 => "<1e-300".into(),
        ..0.0001 => format!("{p:.1e}"),
        ..0.001 => format!("{p:.5}"),
        ..0.01 => format!("{p:.4}"),
        _ => format!("{p:.3}"),
    }
}

/// `p = 0.057`, with more digits where three would hide on which side of `alpha` it lies.
pub(crate) fn p_equals(p: f64, alpha: f64) -> String {
    let short = p_value(p);
    match short.parse::<f64>() {
        Err(_) => format!("p {}", short.replace('<', "< ")),
        Ok(shown) if (shown <= alpha) != (p <= alpha) => format!("p = {p:.7}"),
        Ok(_) => format!("p = {short}"),
    }
}

/// A level in percent: `5%`, `2.5%`.
pub(crate) fn level(alpha: f64) -> String {
    let percent = format!("{:.9e}", 100.0 * alpha);
    format!("{}%", percent.parse().unwrap_or(100.0 * alpha))
}

pub(crate) fn direction(direction: Direction) -> &'static str {
    match direction {
        Direction::LowerIsBetter => "lower is better",
        Direction::HigherIsBetter => "higher is better",
    }
}

pub(crate) fn post_hoc(test: PostHocTest) -> &'static str {
    match test {
        PostHocTest::BonferroniDunn => "Bonferroni–Dunn",
        PostHocTest::Nemenyi => "Nemenyi",
    }
}

#[test]
fn a_rounded_p_value_stays_on_its_side_of_the_level() {
    assert_eq!(p_equals(0.05004, 0.05), "p = 0.0500400");
    assert_eq!(p_equals(0.0569, 0.05), "p = 0.057");
    assert_eq!(level(0.07), "7%");
}
