//! Files of named arrays: which is the data, which the labels, and whether the data is a network.

use itertools::Itertools;
use semigraph_core::Features;
use semigraph_core::text::{counted, quoted};

use super::draft::{self, Draft};
use super::examples::{self, Examples};
use super::{Job, Subject};
use crate::error::{Result, message, refuse};
use crate::formats::{Array, Values, edge_weight};
use crate::limits::{self, MAGNITUDE};
use crate::options::Scope;
use crate::table::{Column, Table, Texts};
use crate::vocabulary::{ADJACENCY, ATTRIBUTES, DISTANCE, EDGES, FEATURES};
use crate::{DataError, Format, Note, Place, ReadOptions, Reason, Role};

/// The main array, with those that label, name and describe its rows.
pub fn subject(mut arrays: Vec<Array>, job: &mut Job) -> Result<Subject> {
    // An option that is a number means a column of the matrix itself.
    let is_array = |name: &mut String| name.parse::<usize>().is_err();
    for name in job.options.ignore.extract_if(.., is_array).collect_vec() {
        let at = Array::find(&arrays, "ignore", &name)?;
        take(&mut arrays, at, Role::Unused, Reason::Option, job);
    }
    let ids = match job
        .options
        .id
        .take_if(is_array)
        .map(|name| Array::find(&arrays, "id", &name))
    {
        Some(Ok(at)) => Some(take(&mut arrays, at, Role::Id, Reason::Option, job).texts()?),
        // The name may be meant for a file of labels.
        Some(Err(error)) if job.files.is_empty() => return Err(error),
        _ => None,
    };
    let (at, reason) = main_array(&arrays, &job.options)?;
    let mut matrix = take(&mut arrays, at, Role::Matrix, reason, job);
    matrix.require_readable()?;
    if matrix.rows == 0 || matrix.columns == 0 {
        refuse!("{} is empty", quoted(&matrix.name));
    }
    let lists_edges = (job.options.implies_network() || EDGES.hold(matrix.short_name()))
        && job.options.format != Some(Format::Table)
        && matrix.may_list_edges();
    let is_features = |it: &Array| {
        let name = it.short_name();
        let fits = lists_edges || (it.rows == matrix.rows && it.rows == matrix.columns);
        job.options.features.is_none() && (ATTRIBUTES.hold(name) || (fits && FEATURES.hold(name)))
    };
    let features = arrays
        .iter()
        .find(|it| is_features(it))
        .map(|it| it.name.clone());
    if lists_edges {
        let describes = |it: &&Array| is_features(it) || it.is_called_label();
        let vertices = arrays.iter().filter(describes).map(|it| it.rows).max();
        matrix = matrix.into_adjacency(vertices)?;
    }
    let labels = match job.seeks_labels {
        true => label_array(&mut arrays, &matrix, job)?,
        false => None,
    };
    let list = job.files.iter().find(|file| file.names.is_none());
    let listed = labels
        .as_ref()
        .map(Texts::rows)
        .or(list.map(|file| file.labels.len()));
    if listed == Some(matrix.columns) && matrix.rows != matrix.columns {
        job.note(Note::Transposed);
        matrix = matrix.transposed()?;
    }
    let rows = counted(matrix.rows, "row");
    let counts = [
        (labels.as_ref().map(Texts::rows), "label"),
        (ids.as_ref().map(Vec::len), "id"),
    ];
    for (count, option) in counts {
        if let Some(count) = count.filter(|&count| count != matrix.rows) {
            refuse!("there are " {counted(count, option)} " for {rows}; set " variable " and "
                {semigraph_core::Mention::Option(option)} " to arrays that match");
        }
    }

    // The benchmarks of graph neural networks have their features beside the network.
    let is_network = lists_edges || is_network(&matrix, &job.options)?;
    let features = (arrays
        .iter()
        .position(|it| is_network && features.as_ref() == Some(&it.name)))
    .map(|at| take(&mut arrays, at, Role::Matrix, Reason::File, job));
    for array in &arrays {
        (job.account).add(Place::Array, &array.name, Role::Unused, Reason::Name);
    }
    if !is_network {
        return rows_of(matrix, labels, ids, job).map(Subject::from);
    }
    if let Some(features) = &features {
        features.require_readable()?;
        if features.rows != matrix.rows || features.columns == 0 {
            refuse!({Array::titles(std::slice::from_ref(features))} " does not describe the {rows} of the network; \
                correct it, or name it in " ignore);
        }
    } else {
        forbid_columns(&job.options, "an adjacency matrix")?;
    }
    job.options
        .forbid(&[Scope::Edges, Scope::EdgeList], "a matrix")?;
    let edges = matrix.entries();
    for &(row, column, weight) in &edges {
        edge_weight(weight).map_err(|error| {
            let problem = message!("row {}, column {}: ", row + 1, column + 1) + error.problem;
            DataError::new(problem).at(matrix.negative_line.filter(|_| weight < 0.0))
        })?;
    }
    let (vertices, is_open) = (
        matrix.rows,
        labels.is_none() && ids.is_none() && features.is_none(),
    );
    let network = match lists_edges {
        true => Draft {
            vertices,
            edges,
            names: Some((0..vertices).map(|it| it.to_string()).collect()),
            is_open,
            ..Draft::default()
        },
        false => Draft::of_adjacency(vertices, edges, job),
    };
    job.seeks_labels = false;
    Ok(Subject::from(Draft {
        features: features
            .map(|it| rows_of(it, None, None, job))
            .transpose()?,
        names: ids.or(network.names),
        labels,
        counts_from_zero: matrix.counts_from_zero,
        ..network
    }))
}

fn take(arrays: &mut Vec<Array>, at: usize, role: Role, reason: Reason, job: &mut Job) -> Array {
    job.account
        .add(Place::Array, &arrays[at].name, role, reason);
    arrays.remove(at)
}

fn rows_of(
    matrix: Array,
    labels: Option<Texts>,
    ids: Option<Vec<String>>,
    job: &mut Job,
) -> Result<Examples> {
    let mut entries = match matrix.values {
        Values::Dense(values) => {
            limits::check_table(matrix.rows, matrix.columns)?;
            let mut table = Table::from_rows(vec![Column::default(); matrix.columns], values);
            table.obey(&job.options)?;
            return examples::of_table(table, labels, ids, job);
        }
        Values::Sparse(entries) => entries,
        _ => {
            refuse!({quoted(&matrix.name)} " holds text, not numbers; set " variable " to a matrix, or save the table as CSV")
        }
    };
    forbid_columns(&job.options, "a sparse matrix")?;
    entries.retain(|entry| entry.2 != 0.0);
    if let Some(&(row, column, value)) = entries
        .iter()
        .find(|it| it.2.is_nan() || it.2.abs() > MAGNITUDE)
    {
        let (row, column) = (row + 1, u64::from(column) + 1);
        refuse!(
            "row {row}, column {column} is {value:?}; a sparse matrix must hold numbers of at most {MAGNITUDE:e}"
        );
    }
    let offsets = (0..=matrix.rows)
        .map(|row| entries.partition_point(|it| (it.0 as usize) < row))
        .collect();
    let (indices, values) = entries.into_iter().map(|it| (it.1, it.2)).unzip();
    let given = Features::sparse(matrix.columns, offsets, indices, values)?;
    Ok(Examples {
        values: examples::Values::Sparse(given),
        id_array: ids,
        labels,
        are_classes: false,
    })
}

pub fn forbid_columns(options: &ReadOptions, what: &str) -> Result<()> {
    if !options.ignore.is_empty() || options.id.is_some() {
        refuse!(ignore " and " id " cannot name a column of {what}; leave them out");
    }
    options.forbid(&[Scope::Columns], what)
}

fn main_array(arrays: &[Array], options: &ReadOptions) -> Result<(usize, Reason)> {
    if let Some(name) = &options.variable {
        return Ok((Array::find(arrays, "variable", name)?, Reason::Option));
    }
    let is_label = |it: &Array| it.is_called_label() || options.label.as_ref() == Some(&it.name);
    let is_table = options.format == Some(Format::Table);
    let names = if options.implies_network() && !is_table {
        ADJACENCY
    } else {
        FEATURES
    };
    let joins_rows = |it: &Array| {
        let is_described =
            |other: &Array| FEATURES.hold(other.short_name()) && other.rows == it.rows;
        ADJACENCY.hold(it.short_name()) && it.rows == it.columns && arrays.iter().any(is_described)
    };
    let is_preferred = |it: &Array| match is_table {
        true => ATTRIBUTES.hold(it.short_name()),
        false => (EDGES.hold(it.short_name()) && it.may_list_edges()) || joins_rows(it),
    };
    type Test<'a> = &'a dyn Fn(&Array) -> bool;
    let tests: [(Test, _); 5] = [
        (&|_| arrays.len() == 1, Reason::Position),
        (&is_preferred, Reason::Name),
        (&|it| names.hold(it.short_name()), Reason::Name),
        (&|it| !it.is_vector() && !is_label(it), Reason::Values),
        (&|it| ADJACENCY.hold(it.short_name()), Reason::Name),
    ];
    let only = |(test, reason)| Some((arrays.iter().positions(test).exactly_one().ok()?, reason));
    match tests.into_iter().find_map(only) {
        Some(found) => Ok(found),
        None if arrays.is_empty() => refuse!("the file holds no arrays"),
        None => {
            refuse!("it is unclear which array holds the data; set " variable " to one of " {Array::titles(arrays)})
        }
    }
}

fn label_array(others: &mut Vec<Array>, matrix: &Array, job: &mut Job) -> Result<Option<Texts>> {
    let is_dense = matches!(matrix.values, Values::Dense(_));
    let fits = |it: &Array| it.is_vector() && it.rows * it.columns == matrix.rows;
    let only = |test: &dyn Fn(&Array) -> bool| others.iter().positions(test).collect_vec();
    let (named, fitting) = (only(&Array::is_called_label), only(&fits));
    let both = only(&|it| it.is_called_label() && fits(it));
    let stated = job
        .options
        .label
        .take_if(|name| !is_dense || name.parse::<usize>().is_err());
    let (found, reason) = match (stated, &both[..], &named[..], &fitting[..]) {
        (Some(name), ..) if others.is_empty() && job.files.is_empty() => {
            refuse!(label " is " {quoted(&name)} ", but the file holds one matrix; name a file of labels in " labels)
        }
        (Some(name), ..) => (
            job.stated_label(Array::find(others, "label", &name))?,
            Reason::Option,
        ),
        _ if job.options.label.is_some() => return Ok(None),
        (_, &[at], ..) | (_, _, &[at], _) => (Some(at), Reason::Name),
        (_, _, [], &[at]) if job.files.is_empty() && job.options.features.is_none() => {
            (Some(at), Reason::Values)
        }
        _ if (named.is_empty() && fitting.is_empty()) || !job.needs_own_labels() => {
            return Ok(None);
        }
        _ => {
            refuse!("it is unclear which array holds the labels; set " label " to one of " {Array::titles(others)})
        }
    };
    let Some(at) = found else { return Ok(None) };
    let labels = others[at].texts().map(Texts::from_iter);
    // Files of labels add to an array with gaps, and take the place of a full one.
    let has_gaps = labels
        .as_ref()
        .is_ok_and(|labels| job.has_gaps(labels, labels.rows()));
    if reason != Reason::Option && !job.files.is_empty() && !has_gaps {
        return Ok(None);
    }
    take(others, at, Role::Label, reason, job);
    labels.map(Some)
}

/// A square matrix is a network if it is sparse, has a network's name, or is symmetric with an empty
/// diagonal. One that may hold distances is an error.
fn is_network(matrix: &Array, options: &ReadOptions) -> Result<bool> {
    let (name, side) = (matrix.short_name(), matrix.rows);
    let may_be_distances = match (options.format, &matrix.values) {
        (Some(Format::Network), _) if side != matrix.columns => {
            refuse!(
                "an adjacency matrix is square, but {} has {side} rows and {} columns",
                quoted(name),
                matrix.columns
            )
        }
        (_, Values::Text(_)) => return Ok(false),
        (Some(format), _) => return Ok(format == Format::Network),
        _ if side != matrix.columns || FEATURES.hold(name) => return Ok(false),
        _ if ADJACENCY.hold(name) => false,
        _ if DISTANCE.hold_word_of(name) => true,
        (_, values) => {
            let entries = matrix.entries();
            let is_hollow = entries.iter().all(|it| it.0 != it.1) && draft::is_symmetric(&entries);
            if !is_hollow && matches!(values, Values::Dense(_)) && !options.implies_network() {
                return Ok(false);
            }
            // Only equal points are at distance 0, whereas most vertices are not joined.
            is_hollow
                && 4 * entries.len() > 3 * side * (side - 1)
                && !entries.iter().map(|it| it.2).all_equal()
        }
    };
    if may_be_distances {
        refuse!({quoted(name)} " may hold distances, whereas a network's weights grow with likeness; set "
            (format = "network") " if it holds similarities, or " (format = "table") " to describe each row by its distances");
    }
    Ok(true)
}
