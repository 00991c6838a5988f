//! The numbering of classes.

use itertools::Itertools;

use crate::table::Decimal;

/// Each row's class, and the classes' names.
pub struct Classes {
    pub labels: Vec<Option<u32>>,
    pub names: Vec<String>,
}

impl Classes {
    /// Renumbers `codes`, which index `names`, so that the names ascend: by value if all are
    /// numbers, else as text.
    pub fn sorted(names: &[String], codes: Vec<Option<u32>>) -> Self {
        let mut order = (0..names.len())
            .sorted_by_key(|&code| &names[code])
            .collect_vec();
        let numbers = names.iter().map(|name| Decimal::parse_either(name));
        if let Some(numbers) = numbers.collect::<Option<Vec<f64>>>() {
            order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        let mut classes = vec![0; order.len()];
        (0..)
            .zip(&order)
            .for_each(|(class, &code)| classes[code] = class);
        let renumbered = |code: Option<u32>| code.map(|code| classes[code as usize]);
        Self {
            labels: codes.into_iter().map(renumbered).collect(),
            names: order.iter().map(|&code| names[code].clone()).collect(),
        }
    }
}
