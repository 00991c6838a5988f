//! The tests, as tables.

use itertools::Itertools;
use semigraph_core::text::counted;
use semigraph_stats::{
    Analysis, ChiSquaredTest, FTest, FriedmanTests, OmnibusTest, Variants, tied,
};

use super::fixed_point;
use crate::document::{Block, Entry, MISSING, ReportTable, RowKind};
use crate::wording::{level, p_value};

/// Differing pairs that are listed; `stats.json` has them all.
const LISTED_PAIRS: usize = 40;

/// `names` are the methods' names with their marks, which `marks` explains.
pub(super) fn blocks(analysis: &Analysis, names: &[Entry], marks: &[String]) -> Vec<Block> {
    if analysis.omnibus.is_none() {
        return Vec::new();
    }
    let mut ranking = match analysis.control {
        Some(control) => against_control(analysis, names, control),
        None => among_pairs(analysis, names),
    };
    explain_ranking(&mut ranking, analysis, marks);
    let mut blocks = vec![
        Block::Heading("Do the methods differ?"),
        Block::Table(overall(analysis)),
        Block::Heading("Which methods differ?"),
        Block::Table(ranking),
    ];
    if analysis.control.is_none() && !analysis.differences.is_empty() {
        blocks.push(Block::Table(differing_pairs(analysis)));
    }
    blocks
}

/// The Bayesian signed-rank tests, by rank.
pub(super) fn bayesian(analysis: &Analysis, names: &[Entry]) -> Option<Block> {
    let found = analysis
        .bayesian
        .as_ref()
        .filter(|found| !found.tests.is_empty())?;
    let caption = format!(
        "Bayesian signed-rank test: the probability that each method is better than {}, within {} of it, or worse.",
        analysis.methods[found.reference], found.rope
    );
    let mut table = ReportTable::new(caption, ["Method", "Better", "Equivalent", "Worse"]);
    let of_method = |&method: &usize| found.tests.iter().find(|test| test.method == method);
    for test in analysis.order.iter().filter_map(of_method) {
        let chances =
            [test.better, test.equivalent, test.worse].map(|chance| format!("{chance:.3}"));
        table.push(RowKind::Plain, names[test.method].clone(), chances);
    }
    Some(Block::Table(table))
}

fn overall(analysis: &Analysis) -> ReportTable {
    let mut table = ReportTable::new("", ["Test", "Statistic", "df", "p"]);
    if analysis.complete {
        push_friedman(&mut table, RowKind::Plain, &analysis.complete_tests);
    }
    if let Some(cells) = chi_squared(analysis.skillings_mack) {
        table.push(RowKind::Plain, "Skillings–Mack", cells);
    }
    if let Some(test) = analysis.skillings_mack_permutation {
        let name = match test.permutations {
            Some(count) => format!("Permutation, {count} shuffles"),
            None => "Permutation, exact".into(),
        };
        table.push(RowKind::Plain, name, ["", "", &p_value(test.p)]);
    }
    if let Some(omnibus) = analysis.omnibus {
        let decides = match (omnibus.df, omnibus.test) {
            (None, _) => "The exact permutation test decides, as the table is small enough for it.",
            (_, OmnibusTest::Friedman) => "The tie-corrected Friedman test decides.",
            (_, OmnibusTest::SkillingsMack) => {
                "The Skillings–Mack test decides, as cells are missing."
            }
        };
        table.note(None, decides);
    }
    if let Some(variants) = &analysis.variants {
        push_variants(&mut table, variants);
    }
    table
}

fn push_variants(table: &mut ReportTable, variants: &Variants) {
    let named = [
        ("Missing ranked last", variants.missing_ranked_last),
        ("Complete columns only", variants.complete_datasets_only),
        ("Complete methods only", variants.complete_methods_only),
    ];
    for (name, variant) in named {
        let Some(variant) = variant else { continue };
        let name = format!(
            "{name} ({}, {})",
            counted(variant.k, "method"),
            counted(variant.blocks_used, "column")
        );
        table.push(RowKind::AfterRule, name, None::<String>);
        push_friedman(table, RowKind::Detail, &variant.tests);
    }
    table.note(
        None,
        "The deciding test assumes that whether a cell is missing has nothing to do with its score. The indented tests \
         show how much other treatments of the missing cells would matter.",
    );
}

/// Without ties the two forms are equal, and one line serves for both.
fn push_friedman(table: &mut ReportTable, kind: RowKind, tests: &FriedmanTests) {
    let forms = [tests.friedman, tests.friedman_tie_corrected];
    let [plain, corrected] = forms.map(chi_squared);
    let [f, f_corrected] = [tests.iman_davenport, tests.iman_davenport_tie_corrected].map(f_test);
    let lines = match forms {
        [Some(a), Some(b)] if a.statistic > 0.0 && tied(a.statistic, b.statistic) => {
            vec![
                ("Friedman (no ties to correct)", plain),
                ("Iman–Davenport", f),
            ]
        }
        _ => vec![
            ("Friedman, plain", plain),
            ("Friedman, tie-corrected", corrected),
            ("Iman–Davenport, plain", f),
            ("Iman–Davenport, tie-corrected", f_corrected),
        ],
    };
    for (name, cells) in lines {
        if let Some(cells) = cells {
            table.push(kind, name, cells);
        }
    }
}

fn chi_squared(test: Option<ChiSquaredTest>) -> Option<[String; 3]> {
    let ChiSquaredTest { statistic, df, p } = test?;
    Some([format!("{statistic:.3}"), df.to_string(), p_value(p)])
}

fn f_test(test: Option<FTest>) -> Option<[String; 3]> {
    let test = test?;
    let p = match test.statistic.is_finite() {
        true => p_value(test.p),
        false => "0".into(),
    };
    let df = format!("{}, {}", test.df1, test.df2);
    Some([format!("{:.3}", test.statistic), df, p])
}

/// The methods by rank, each followed by `cells(method)` under `headers`.
fn ranking(
    analysis: &Analysis,
    names: &[Entry],
    caption: String,
    headers: &[&str],
    cells: impl Fn(usize) -> Vec<String>,
) -> ReportTable {
    let mut table = ReportTable::new(caption, [&["Method", "Mean rank"], headers].concat());
    for &method in &analysis.order {
        let rank = fixed_point(analysis.scaled_mean_ranks[method], 2);
        table.push(
            RowKind::Plain,
            names[method].clone(),
            [rank].into_iter().chain(cells(method)),
        );
    }
    table
}

fn against_control(analysis: &Analysis, names: &[Entry], control: usize) -> ReportTable {
    let tests = analysis
        .versus_control
        .iter()
        .flatten()
        .zip(analysis.wilcoxon.iter().flatten());
    let cells = |method| {
        let Some((ranks, signed)) = tests.clone().find(|(test, _)| test.method == method) else {
            let (filler, role) = if method == control {
                ("", "control")
            } else {
                (MISSING, "not compared")
            };
            return [filler; 5]
                .into_iter()
                .chain([role])
                .map(String::from)
                .collect();
        };
        let verdict = match (
            analysis.differences.contains(&(control, method)),
            analysis.differences.contains(&(method, control)),
        ) {
            (true, _) => "worse",
            (_, true) => "better",
            _ => "none shown",
        };
        let p_values = [ranks.p, ranks.p_holm, signed.p, signed.p_holm].map(p_value);
        [format!("{:+.2}", ranks.z)]
            .into_iter()
            .chain(p_values)
            .chain([verdict.into()])
            .collect()
    };
    let caption = format!(
        "Each method against the control, {}, at the {} level.",
        analysis.methods[control],
        level(analysis.alpha)
    );
    let headers = [
        "z",
        "p",
        "Holm p",
        "Wilcoxon p",
        "Wilcoxon Holm p",
        "Difference",
    ];
    let mut table = ranking(analysis, names, caption, &headers, cells);
    table.end_with_words();
    table.note(None, "A positive z favours the control. Its Holm p decides; Wilcoxon's signed-rank test is a second opinion.");
    if tests.clone().any(|(_, signed)| !signed.exact) {
        table.note(
            None,
            "With this many columns, Wilcoxon's p-values may come from the normal approximation.",
        );
    }
    table
}

fn among_pairs(analysis: &Analysis, names: &[Entry]) -> ReportTable {
    let wins = analysis.differences.iter().counts_by(|&(better, _)| better);
    let losses = analysis.differences.iter().counts_by(|&(_, worse)| worse);
    let cells = |method| {
        [&wins, &losses]
            .map(|counts| counts.get(&method).unwrap_or(&0).to_string())
            .into()
    };
    let caption = format!(
        "How many others each method is shown to differ from, by Nemenyi's test at the {} level.",
        level(analysis.alpha)
    );
    let headers = ["Better than", "Worse than"];
    ranking(analysis, names, caption, &headers, cells)
}

fn explain_ranking(table: &mut ReportTable, analysis: &Analysis, marks: &[String]) {
    if analysis.omnibus.is_some_and(|omnibus| !omnibus.rejects) {
        table.note(None, "The methods were not shown to differ overall, so no pair is said to differ, whatever its own p.");
    }
    if !marks.is_empty() {
        table.note(None, marks.join(" "));
    }
}

fn differing_pairs(analysis: &Analysis) -> ReportTable {
    let mut table = ReportTable::new("The pairs that differ.", ["Pair", "z", "Nemenyi p"]);
    let differing = analysis
        .pairs
        .iter()
        .flatten()
        .filter(|pair| pair.p_nemenyi <= analysis.alpha);
    for pair in differing
        .sorted_by(|a, b| b.z.abs().total_cmp(&a.z.abs()))
        .take(LISTED_PAIRS)
    {
        let (better, worse) = if pair.z > 0.0 {
            (pair.first, pair.second)
        } else {
            (pair.second, pair.first)
        };
        let name = format!(
            "{} better than {}",
            analysis.methods[better], analysis.methods[worse]
        );
        table.push(
            RowKind::Plain,
            name,
            [format!("{:.2}", pair.z.abs()), p_value(pair.p_nemenyi)],
        );
    }
    if analysis.differences.len() > LISTED_PAIRS {
        table.note(
            None,
            format!(
                "These are the clearest {LISTED_PAIRS} of {}; the JSON output has them all.",
                analysis.differences.len()
            ),
        );
    }
    table
}
