//! What an analysis shows, in sentences that can be quoted.

use itertools::Itertools;
use semigraph_core::text::{counted, listed};
use semigraph_stats::{Analysis, Omnibus, OmnibusTest, tied};

use crate::wording::{LISTED, direction, level, p_equals, post_hoc};

/// Past this many differing pairs, only the wins of the best-ranked winner are spelt out.
const SPELT_OUT: usize = 12;

/// The conclusion, calling a column a `unit`, such as "data set".
pub(crate) fn conclude(analysis: &Analysis, unit: &str) -> String {
    let Some(omnibus) = analysis.omnibus else {
        return why_untested(analysis, unit);
    };
    let pairs = match analysis.control {
        _ if !omnibus.rejects => {
            "No pair is therefore said to differ; that does not show that they perform alike."
                .into()
        }
        Some(control) => against_control(analysis, control, unit),
        None => among_pairs(analysis, unit),
    };
    let disagrees = |p: &f64| (*p <= analysis.alpha) != omnibus.rejects;
    let sampled = analysis.skillings_mack_permutation.map(|test| test.p);
    let borderline = sampled.filter(disagrees).map_or_default(|p| {
        let p = p_equals(p, analysis.alpha);
        format!(" The verdict is borderline: the permutation test gives {p}, on the other side of the level.")
    });
    format!("{} {pairs}{borderline}", verdict(analysis, omnibus, unit))
}

/// Which method ranks first, whether its lead is shown to be real, and where the control stands.
pub(super) fn leader(analysis: &Analysis) -> Option<String> {
    let rank = |method: usize| analysis.scaled_mean_ranks[method].unwrap_or_default();
    let name = |&method: &usize| analysis.methods[method].as_str();
    let order = &analysis.order;
    let best = rank(*order.first()?);
    let (first, rest) = order.split_at(order.partition_point(|&method| tied(rank(method), best)));
    let place = format!("first of {} (mean rank {best:.2})", order.len());
    let mut sentence = match (first, rest) {
        (&[first], &[second, ..]) => {
            let is_tested = analysis
                .control
                .is_none_or(|control| control == first || control == second);
            let lead = match analysis.differences.contains(&(first, second)) {
                true => "that lead is significant",
                false if is_tested && analysis.omnibus.is_some() => "that lead is not significant",
                false => "that lead was not tested",
            };
            format!(
                "{} ranks {place}, ahead of {} ({:.2}); {lead}.",
                name(&first),
                name(&second),
                rank(second)
            )
        }
        _ => format!(
            "{} tie for {place}.",
            listed(first.iter().map(name), LISTED)
        ),
    };
    let is_unnamed = |control: &usize| {
        rest.iter()
            .skip(usize::from(first.len() == 1))
            .contains(control)
    };
    if let Some(control) = analysis.control.filter(is_unnamed) {
        let place = 1 + order.partition_point(|&other| {
            rank(other) < rank(control) && !tied(rank(other), rank(control))
        });
        sentence += &format!(
            " The control, {}, is in place {place} ({:.2}).",
            name(&control),
            rank(control)
        );
    }
    Some(sentence)
}

pub(super) fn critical_difference(analysis: &Analysis) -> Option<String> {
    let cd = analysis.omnibus.and(analysis.critical_difference)?;
    let limit = match analysis.critical_difference_decides() {
        true => "",
        false => ", but here the tests decide otherwise than it would",
    };
    let nominal = if cd.nominal {
        ", nominal as cells are missing"
    } else {
        ""
    };
    Some(format!(
        "The critical difference is {:.2} ({}{nominal}){limit}.",
        cd.value,
        post_hoc(cd.test)
    ))
}

fn why_untested(analysis: &Analysis, unit: &str) -> String {
    let (k, direction) = (analysis.k, direction(analysis.direction));
    match analysis.blocks_used {
        _ if k < 2 => {
            format!("Nothing was tested: a comparison needs two methods, and the table has {k}.")
        }
        0 => format!("Nothing was tested: no {unit} has scores for two methods."),
        1 => format!(
            "No conclusion can be drawn: one {unit} ranks the methods ({direction}), but a test across {unit}s needs at least two."
        ),
        _ => format!(
            "No conclusion can be drawn: the methods are tied on every {unit}, so their ranks hold nothing to test."
        ),
    }
}

fn verdict(analysis: &Analysis, omnibus: Omnibus, unit: &str) -> String {
    let (test, symbol) = match omnibus.test {
        OmnibusTest::Friedman => ("Friedman test, tie-corrected", "χ²"),
        OmnibusTest::SkillingsMack => ("Skillings–Mack test", "SM"),
    };
    let source = match omnibus.df {
        Some(df) => format!(" on {df} df,"),
        None => ", exact".into(),
    };
    let methods = counted(analysis.order.len(), "method");
    let finding = match omnibus.rejects {
        true => format!("the {methods} differ in rank"),
        false => format!("no difference in rank was shown among the {methods}"),
    };
    format!(
        "Over {} ({}), {finding} at the {} level ({test}: {symbol} = {:.3}{source} {}).",
        counted(analysis.blocks_used, unit),
        direction(analysis.direction),
        level(analysis.alpha),
        omnibus.statistic,
        p_equals(omnibus.p, analysis.alpha),
    )
}

fn against_control(analysis: &Analysis, control: usize, unit: &str) -> String {
    let Analysis { methods, alpha, .. } = analysis;
    let name = &methods[control];
    let tests = analysis.versus_control.as_deref().unwrap_or_default();
    if tests.is_empty() {
        return format!(
            "{name}, the control, shares no {unit} with another method and was not compared."
        );
    }
    let claim = |(side, control_wins): (&str, bool)| {
        let rivals = tests
            .iter()
            .filter(|test| test.p_holm <= *alpha && (test.z > 0.0) == control_wins)
            .sorted_by(|a, b| a.p.total_cmp(&b.p))
            .map(|test| {
                format!(
                    "{} ({})",
                    methods[test.method],
                    p_equals(test.p_holm, *alpha)
                )
            });
        (rivals.len() > 0).then(|| format!("{side} than {}", listed(rivals, LISTED)))
    };
    let sides = [("better", true), ("worse", false)];
    let claims = sides.into_iter().filter_map(claim).join(", and ");
    let finding = match tests.len() - analysis.differences.len() {
        _ if claims.is_empty() => format!("no method was shown to differ from {name}"),
        0 => format!("{name} ranks {claims}"),
        rest => {
            let rest = counted(rest, "other method");
            format!("{name} ranks {claims}; no difference was shown between it and {rest}")
        }
    };
    let end = not_compared(analysis.k - 1 - tests.len(), "method", unit);
    format!("In rank tests with Holm's correction, {finding}{end}")
}

fn among_pairs(analysis: &Analysis, unit: &str) -> String {
    let (methods, k) = (&analysis.methods, analysis.k);
    let pairs = analysis.pairs.as_ref().map_or(0, Vec::len);
    let beaten = analysis.differences.iter().copied().into_group_map();
    let mut claims = analysis.order.iter().filter_map(|winner| {
        let losers = listed(
            beaten.get(winner)?.iter().map(|&worse| &methods[worse]),
            LISTED,
        );
        Some(format!("{} ranks better than {losers}", methods[*winner]))
    });
    let separated = analysis.differences.len();
    let lead = format!("separates {separated} of {}", counted(pairs, "pair"));
    let finding = match separated {
        0 => "shows no single pair to differ".into(),
        1..=SPELT_OUT => format!("{lead}: {}", claims.join("; ")),
        _ => format!("{lead}: for example, {}", claims.take(1).join("")),
    };
    let end = not_compared(k * (k - 1) / 2 - pairs, "pair", unit);
    format!("Nemenyi's test {finding}{end}")
}

/// The end of the sentence about pairs.
fn not_compared(count: usize, noun: &str, unit: &str) -> String {
    match count {
        0 => ".".into(),
        _ => format!(
            "; {} could not be compared, for lack of a shared {unit}.",
            counted(count, noun)
        ),
    }
}
