//! The two columns of a table that may be the ends of edges, with their names numbered.

use std::borrow::Cow;

use itertools::Itertools;
use rayon::prelude::*;
use semigraph_core::memory::{with_room, zeros};

use crate::numbering::Numbering;
use crate::spelling::plain_name;
use crate::table::Table;
use crate::vocabulary::{ID, PERSON, SOURCE, TARGET, THING, is_unnamed};
use crate::{Reason, Role};

/// The names in the columns of source and target.
pub struct Ends {
    /// Each row's source and target, as positions in [`Self::names`].
    pub pairs: Vec<[u32; 2]>,
    /// The different names; one may be blank.
    pub names: Vec<String>,
}

impl Ends {
    /// Numbers the names in two columns.
    pub fn of(table: &Table, columns: [usize; 2]) -> Self {
        let (profiles, count) = (columns.map(|column| table.profile(column)), 2 * table.rows);
        let most = profiles[0].most.max(profiles[1].most);
        // Such numbers can stand for their spelling, and a slot for each takes little memory.
        if profiles
            .iter()
            .all(|it| it.is_whole(table.rows) && it.least >= 0.0)
            && columns
                .iter()
                .all(|&column| !table.columns[column].is_spelled)
            && most < (8.0 * count as f64).min(u32::MAX.into())
        {
            return Self::of_indices(table, columns, most as usize);
        }
        // Among numbers `NA` is a gap, and among whole ones `7.0` is 7. Other names are as written.
        let are_numbers = profiles.iter().all(|it| it.texts == 0);
        let are_whole = are_numbers && profiles.iter().all(|it| !it.fractional);
        let texts = columns.map(|column| table.written(column));
        let name = |at: usize| match texts[at % 2].get(at / 2) {
            _ if are_numbers && table.number(at / 2, columns[at % 2]).is_nan() => "".into(),
            name if are_whole => plain_name(name),
            name => Cow::from(name),
        };
        let Numbering { codes, firsts } = Numbering::of(count, &name);
        let firsts = firsts.into_par_iter().with_min_len(1 << 12);
        Self {
            pairs: bytemuck::cast_vec(codes),
            names: firsts.map(name).map(Cow::into_owned).collect(),
        }
    }

    fn of_indices(table: &Table, columns: [usize; 2], most: usize) -> Self {
        let ends = |row: usize| columns.map(|column| table.number(row, column) as u32);
        let mut pairs = with_room(table.rows);
        let rows = (0..table.rows).into_par_iter().with_min_len(1 << 14);
        pairs.par_extend(rows.map(ends));
        let mut is_present = vec![false; most + 1];
        (pairs.as_flattened().iter()).for_each(|&end| is_present[end as usize] = true);
        let numbers = is_present.into_iter().positions(|it| it).collect_vec();
        if numbers.len() <= most {
            let mut ranks = zeros(most + 1);
            (numbers.iter().zip(0..)).for_each(|(&number, rank)| ranks[number] = rank);
            let ends = pairs.as_flattened_mut().par_chunks_mut(1 << 14);
            ends.for_each(|ends| ends.iter_mut().for_each(|end| *end = ranks[*end as usize]));
        }
        let numbers = numbers.par_iter().with_min_len(1 << 12);
        let names = numbers.map(usize::to_string).collect();
        Self { pairs, names }
    }

    /// Gives each side vertices of its own, with any prefix before their names. Returns their sides.
    pub fn separate(&mut self, prefixes: &[String]) -> Vec<bool> {
        let names = std::mem::take(&mut self.names);
        let (mut vertices, mut sides) = (vec![[None; 2]; names.len()], Vec::new());
        for (code, side) in self
            .pairs
            .iter_mut()
            .flat_map(|pair| pair.iter_mut().zip(0..))
        {
            *code = *vertices[*code as usize][side].get_or_insert_with(|| {
                self.names
                    .push(match (prefixes.get(side), &names[*code as usize]) {
                        (Some(prefix), name) if !name.is_empty() => format!("{prefix}:{name}"),
                        (_, name) => name.clone(),
                    });
                sides.push(side == 1);
                sides.len() as u32 - 1
            });
        }
        sides
    }

    /// Whether a name of one row stands in no other.
    pub fn is_lone(&self, code: u32) -> bool {
        self.pairs
            .iter()
            .filter(|pair| pair.contains(&code))
            .nth(1)
            .is_none()
    }

    /// Whether a name is both a source and a target.
    pub fn meet(&self) -> bool {
        let mut seen = vec![[false; 2]; self.names.len()];
        (0..).zip(self.pairs.as_flattened()).any(|(at, &code)| {
            seen[code as usize][at % 2] = true;
            seen[code as usize] == [true; 2]
        })
    }

    /// Whether two rows have the same source.
    pub fn sources_repeat(&self) -> bool {
        !self.pairs.iter().map(|pair| pair[0]).all_unique()
    }
}

/// The columns that are neither ignored nor the index that pandas or R put before the edges.
pub fn candidates(table: &Table) -> Vec<usize> {
    let has_index =
        table.width() > 2 && table.is_named(0, |name| is_unnamed(name) || ID.hold(name));
    let is_aside = |column| matches!(table.role(column), Some(Role::Unused | Role::Identifier));
    table.select(|column| !is_aside(column) && !(column == 0 && has_index))
}

/// The columns of source and target: declared or named ones, or else the first two candidates.
pub fn columns(table: &Table) -> Option<([usize; 2], Reason)> {
    let candidates = candidates(table);
    let named = [SOURCE, TARGET].map(|names| {
        candidates
            .iter()
            .find(|&&it| table.is_named(it, |name| names.hold(name)))
    });
    match (named, *candidates.first_chunk()?) {
        (_, first) if table.role(first[0]) == Some(Role::End) => Some((first, Reason::File)),
        ([Some(&source), Some(&target)], _) => Some(([source, target], Reason::Name)),
        (_, first) => Some((first, Reason::Position)),
    }
}

/// Whether the file or the columns' names, such as `user_id` and `item_id`, show two kinds of vertex.
pub fn are_bipartite(table: &Table, columns: [usize; 2]) -> bool {
    let kinds = columns.map(|column| {
        [PERSON, THING].map(|kind| table.is_named(column, |name| kind.hold_word_of(name)))
    });
    table.is_bipartite
        || matches!(
            kinds,
            [[true, false], [false, true]] | [[false, true], [true, false]]
        )
}

/// For a square table too wide to be an edge list: whether its first column names the vertices.
pub fn square(table: &Table) -> Option<bool> {
    let (_, Reason::Position) = columns(table)? else {
        return None;
    };
    let extra = table.width().checked_sub(table.rows)?;
    (extra <= 1 && table.rows > 3).then_some(extra == 1)
}
