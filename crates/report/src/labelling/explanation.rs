//! What a method decided, in words.

use itertools::Itertools;
use semigraph_methods::Explanation;

/// A method's own estimate of its error is left out unless `with_estimate` asks for it.
pub(super) fn sentences(explanation: &Explanation, with_estimate: bool) -> String {
    match *explanation {
        Explanation::Views {
            ref weights,
            wrong,
            tested,
        } => {
            let describe =
                |(name, weight): &(String, f64)| format!("{name} ({:.0}%)", 100.0 * weight);
            let views = weights.iter().take(3).map(describe).join(", ");
            match with_estimate {
                true => format!(
                    "Heaviest views: {views}. Estimated error: {}.",
                    error(wrong, tested)
                ),
                false => format!("Heaviest views: {views}."),
            }
        }
        Explanation::OneClass => "Only one class has labels.".into(),
        Explanation::EqualRows => "No column tells the rows apart.".into(),
        Explanation::Mixture {
            dimensions,
            log_likelihood,
        } => format!(
            "The mixture's log-likelihood in {dimensions} principal components is {log_likelihood:.6}."
        ),
        Explanation::Unfolding { rods, variance } => {
            format!("Held by {rods} rods, the rows unfolded to a variance of {variance:.3e}.")
        }
        Explanation::Columns {
            ref kept,
            correct,
            labels,
            reliable,
        } => {
            let numbers = |group: &Vec<usize>| group.iter().map(|column| column + 1).join("+");
            let kept = match kept.is_empty() {
                true => "none".into(),
                false => kept.iter().map(numbers).join(", "),
            };
            let caution = match reliable {
                true => "",
                false => " The tests of independence had too few labels to be reliable.",
            };
            format!(
                "Features kept: {kept}. Leave-one-out gets {correct} of {labels} labels right, which flatters.{caution}"
            )
        }
        Explanation::Note(ref text) => text.lines().join(" "),
    }
}

fn error(wrong: usize, tested: usize) -> String {
    if tested == 0 {
        return "unknown, since no class has a second label".into();
    }
    let percent = 100.0 * wrong as f64 / tested as f64;
    format!("{percent:.0}% ({wrong} of {tested} labels, when hidden)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_own_estimate_appears_only_when_asked_for() {
        let explanation = Explanation::Views {
            weights: vec![("a".into(), 0.75), ("b".into(), 0.25)],
            wrong: 1,
            tested: 8,
        };
        let views = "Heaviest views: a (75%), b (25%).";
        assert_eq!(sentences(&explanation, false), views);
        let both = format!("{views} Estimated error: 12% (1 of 8 labels, when hidden).");
        assert_eq!(sentences(&explanation, true), both);
    }
}
