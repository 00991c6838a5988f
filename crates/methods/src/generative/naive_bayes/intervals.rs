//! Cuts columns into intervals by minimum description length.
//!
//! Each cut takes log₂N bits, and the classes under each of a group's values take the code of Krichevsky
//! and Trofimov. Its usual approximation, ½log₂N bits per parameter, would overcharge an interval of few
//! labels so much that five clear classes could not be parted.
//!
//! Lengths are whole multiples of a small unit, so that running sums do not drift and the search must end.

use semigraph_core::Progress;

use crate::Labels;

/// The units in a bit.
const BIT: f64 = (1u64 << 30) as f64;
/// A smaller gain may be rounding.
const LEAST_GAIN: i64 = 1 << 10;

/// One column on the labelled rows.
#[derive(Debug, Clone)]
pub(super) struct Attribute {
    pub(super) column: usize,
    values: Vec<f64>,
    /// The labels by ascending value.
    order: Vec<usize>,
    /// Ascending; never empty. A value's interval is the number of cuts below it.
    cuts: Vec<f64>,
}

/// Columns that are treated as one, whose value is the combination of their intervals.
#[derive(Debug, Clone)]
pub(super) struct Group(pub(super) Vec<Attribute>);

/// Measures description lengths for one set of labels.
pub(super) struct Coder<'a> {
    labels: &'a Labels,
    progress: &'a dyn Progress,
    /// The code gives the next label the chance (its class's count + ½) / (the total + classes/2). For each
    /// count, these hold the logarithms of the numerators so far, and of the denominators.
    numerators: Vec<i64>,
    denominators: Vec<i64>,
}

/// The classes counted under each value of some columns, and the length of describing them so.
struct ClassCounts<'a> {
    coder: &'a Coder<'a>,
    /// Per value, a count for each class and then their total.
    counts: Vec<usize>,
    length: i64,
}

impl Attribute {
    /// With two intervals of equal width; `None` if the column is constant.
    pub(super) fn new(column: usize, values: Vec<f64>) -> Option<Self> {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let (low, high) = (values[order[0]], values[order[order.len() - 1]]);
        (low < high).then(|| Self {
            column,
            cuts: vec![between(low, high)],
            values,
            order,
        })
    }
}

impl Group {
    pub(super) fn arity(&self) -> usize {
        self.0.iter().map(|member| member.cuts.len() + 1).product()
    }

    /// The group's value in a row where each member has this `value`.
    pub(super) fn code(&self, value: impl Fn(&Attribute) -> f64) -> usize {
        self.0.iter().fold(0, |code, member| {
            code * (member.cuts.len() + 1) + interval(&member.cuts, value(member))
        })
    }

    /// Its value at each label.
    pub(super) fn codes(&self) -> Vec<usize> {
        let labels = 0..self.0[0].values.len();
        labels
            .map(|label| self.code(|member| member.values[label]))
            .collect()
    }

    fn cut_count(&self) -> usize {
        self.0.iter().map(|member| member.cuts.len()).sum()
    }
}

impl<'a> Coder<'a> {
    pub(super) fn new(labels: &'a Labels, progress: &'a dyn Progress) -> Self {
        let logarithms = |prior: f64| {
            let add = |sum: &mut i64, count: usize| {
                let next = *sum + (BIT * libm::log2(count as f64 + prior)).round() as i64;
                Some(std::mem::replace(sum, next))
            };
            (0..=labels.count()).scan(0, add).collect()
        };
        Self {
            labels,
            progress,
            numerators: logarithms(0.5),
            denominators: logarithms(labels.class_count() as f64 / 2.0),
        }
    }

    pub(super) fn length(&self, group: &Group) -> i64 {
        let mut counts = ClassCounts::new(self, group.arity());
        for (label, code) in group.codes().into_iter().enumerate() {
            counts.change(code, label, 1);
        }
        counts.length + self.model_length(group.cut_count())
    }

    /// For each member in turn, adds, removes or moves the cut that gains most, while any gains.
    pub(super) fn discretise(&self, group: &mut Group) {
        for at in 0..group.0.len() {
            let mut member = group.0.remove(at);
            let others = |label| group.code(|other| other.values[label]);
            let others: Vec<usize> = (0..self.labels.count()).map(others).collect();
            let model = |cuts: usize| self.model_length(group.cut_count() + cuts);
            let mut length = i64::MAX;
            loop {
                self.progress.stop_if_cancelled();
                let mut options: Vec<(i64, Vec<f64>)> = Vec::new();
                for removed in [None].into_iter().chain((0..member.cuts.len()).map(Some)) {
                    let mut cuts = member.cuts.clone();
                    removed.map(|at| cuts.remove(at));
                    let (as_is, addition) = self.scan(&member, &cuts, &others, group.arity());
                    match removed {
                        None => length = as_is + model(cuts.len()),
                        Some(_) if cuts.is_empty() => {}
                        Some(_) => options.push((as_is + model(cuts.len()), cuts.clone())),
                    }
                    if let Some((change, cut)) = addition {
                        cuts.insert(interval(&cuts, cut), cut);
                        options.push((as_is + change + model(cuts.len()), cuts));
                    }
                }
                match options.into_iter().min_by_key(|option| option.0) {
                    Some((shorter, cuts)) if shorter < length - LEAST_GAIN => member.cuts = cuts,
                    _ => break,
                }
            }
            group.0.insert(at, member);
        }
    }

    /// The length of the classes given these cuts and the `others`' values, and the best further cut
    /// with the change that it makes.
    fn scan(
        &self,
        member: &Attribute,
        cuts: &[f64],
        others: &[usize],
        arity: usize,
    ) -> (i64, Option<(i64, f64)>) {
        let (mut length, mut best) = (0, None::<(i64, f64)>);
        let value = |label: usize| member.values[label];
        let mut rest = &member.order[..];
        for &end in cuts.iter().chain(&[f64::INFINITY]) {
            let within;
            (within, rest) = rest.split_at(rest.partition_point(|&label| value(label) <= end));
            let (mut below, mut above) =
                (ClassCounts::new(self, arity), ClassCounts::new(self, arity));
            within
                .iter()
                .for_each(|&label| above.change(others[label], label, 1));
            let whole = above.length;
            length += whole;
            for pair in within.windows(2) {
                above.change(others[pair[0]], pair[0], -1);
                below.change(others[pair[0]], pair[0], 1);
                let change = below.length + above.length - whole;
                if value(pair[0]) < value(pair[1]) && best.is_none_or(|best| change < best.0) {
                    best = Some((change, between(value(pair[0]), value(pair[1]))));
                }
            }
        }
        (length, best)
    }

    fn model_length(&self, cuts: usize) -> i64 {
        (BIT * cuts as f64 * libm::log2(self.labels.count() as f64)).round() as i64
    }
}

impl<'a> ClassCounts<'a> {
    fn new(coder: &'a Coder<'a>, arity: usize) -> Self {
        Self {
            coder,
            counts: vec![0; arity * (coder.labels.class_count() + 1)],
            length: 0,
        }
    }

    /// Counts `label` in or out under the value `code`.
    fn change(&mut self, code: usize, label: usize, by: isize) {
        let Coder {
            labels,
            numerators,
            denominators,
            ..
        } = self.coder;
        let (classes, class) = (labels.class_count(), labels.classes()[label] as usize);
        for (slot, sign, logarithms) in [(classes, 1, denominators), (class, -1, numerators)] {
            let count = &mut self.counts[code * (classes + 1) + slot];
            let before = logarithms[*count];
            *count = count.wrapping_add_signed(by);
            self.length += sign * (logarithms[*count] - before);
        }
    }
}

fn interval(cuts: &[f64], value: f64) -> usize {
    cuts.partition_point(|&cut| cut < value)
}

/// A cut that parts two values, even if no number lies between them.
fn between(low: f64, high: f64) -> f64 {
    low.midpoint(high).min(high.next_down())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_cut_moves_to_the_class_boundary() {
        let labels = Labels::new(100, 2, (0..100).map(|row| (row, u32::from(row >= 30)))).unwrap();
        let mut group = Group(vec![
            Attribute::new(0, (1..=100).map(f64::from).collect()).unwrap(),
        ]);
        assert_eq!(group.0[0].cuts, [50.5]);
        let coder = Coder::new(&labels, &());
        coder.discretise(&mut group);
        assert_eq!(group.0[0].cuts, [30.5]);
        assert!((coder.length(&group) as f64 / BIT - 13.822026).abs() < 1e-6);
    }
}
