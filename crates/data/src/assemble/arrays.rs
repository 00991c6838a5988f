//! Files of named arrays: which is the data, which the labels, and whether the data is a network.

use itertools::Itertools;
use semigraph_core::text::{counted, quoted};
use semigraph_core::{Features, Input};

use super::labels_file::Rows;
use super::{Job, networks, tables};
use crate::error::{Result, message, refuse};
use crate::formats::{Array, Values, edge_weight};
use crate::limits::{self, MAGNITUDE};
use crate::options::Scope;
use crate::table::{Column, Table, Texts};
use crate::vocabulary::{ADJACENCY, DISTANCE, FEATURES, LABEL, LIKELY_LABEL};
use crate::{DataError, DataSet, Encoder, Format, Note, Place, ReadOptions, Reason, Role};

/// Builds a data set from the main array and those that label and name its rows.
pub fn assemble(mut arrays: Vec<Array>, mut job: Job) -> Result<DataSet> {
    // An option that is a number means a column of the matrix itself.
    let is_array = |name: &mut String| name.parse::<usize>().is_err();
    for name in job.options.ignore.extract_if(.., is_array).collect_vec() {
        let at = Array::find(&arrays, "ignore", &name)?;
        take(&mut arrays, at, Role::Unused, Reason::Option, &mut job);
    }
    let ids = match job
        .options
        .id
        .take_if(is_array)
        .map(|name| Array::find(&arrays, "id", &name))
    {
        Some(Ok(at)) => Some(take(&mut arrays, at, Role::Id, Reason::Option, &mut job).texts()?),
        // The name may be meant for a file of labels.
        Some(Err(error)) if job.files.is_empty() => return Err(error),
        _ => None,
    };
    let (at, reason) = main_array(&arrays, &job.options)?;
    let mut matrix = take(&mut arrays, at, Role::Matrix, reason, &mut job);
    matrix.require_readable()?;
    if matrix.rows == 0 || matrix.columns == 0 {
        refuse!("{} is empty", quoted(&matrix.name));
    }
    let labels = label_array(&mut arrays, &matrix, &mut job)?;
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
    if let Some(count) = labels
        .as_ref()
        .map(Texts::rows)
        .filter(|&count| count != matrix.rows)
    {
        refuse!("there are " {counted(count, "label")} " for {rows}; set " variable " and " label " to arrays that match");
    }
    if let Some(count) = ids
        .as_ref()
        .map(Vec::len)
        .filter(|&count| count != matrix.rows)
    {
        refuse!("there are " {counted(count, "id")} " for {rows}; set " id " to an array with one for each row");
    }

    // The benchmarks of graph neural networks have their features beside the network.
    let is_network = is_network(&matrix, &job.options)?;
    let is_features = |it: &Array| {
        is_network && ["attr", "attr_matrix"].contains(&&*it.name) && it.rows == matrix.rows
    };
    let features = arrays
        .iter()
        .position(is_features)
        .map(|at| take(&mut arrays, at, Role::Matrix, Reason::File, &mut job));
    for array in &arrays {
        job.account
            .add(Place::Array, &array.name, Role::Unused, Reason::Name);
    }
    let Some(features) = features else {
        return if is_network {
            network(&matrix, labels, ids, job)
        } else {
            examples(matrix, labels, ids, job)
        };
    };
    let options = ReadOptions {
        scaling: std::mem::take(&mut job.options.scaling),
        ..ReadOptions::default()
    };
    let own_job = Job {
        options,
        needs_labels: false,
        files: &[],
        account: Default::default(),
    };
    let examples = examples(features, Some(Texts::default()), None, own_job)?;
    job.account.notes.extend(examples.account.notes);
    let mut set = network(&matrix, labels, ids, job)?;
    if let Some((features, graph)) = examples.input.features().zip(set.input.network()) {
        (set.input, set.encoder) = (
            Input::both(features.clone(), graph.clone())?,
            examples.encoder,
        );
    }
    Ok(set)
}

fn take(arrays: &mut Vec<Array>, at: usize, role: Role, reason: Reason, job: &mut Job) -> Array {
    job.account
        .add(Place::Array, &arrays[at].name, role, reason);
    arrays.remove(at)
}

fn network(
    matrix: &Array,
    labels: Option<Texts>,
    ids: Option<Vec<String>>,
    job: Job,
) -> Result<DataSet> {
    forbid_columns(&job.options, "an adjacency matrix")?;
    job.options.forbid(&[Scope::Features], "a network")?;
    let entries = matrix.entries();
    for &(row, column, weight) in &entries {
        edge_weight(weight).map_err(|error| {
            let problem = message!("row {}, column {}: ", row + 1, column + 1) + error.problem;
            DataError::new(problem).at(matrix.negative_line.filter(|_| weight < 0.0))
        })?;
    }
    networks::from_adjacency(matrix.rows, entries, ids, labels, job)
}

fn examples(
    matrix: Array,
    labels: Option<Texts>,
    ids: Option<Vec<String>>,
    mut job: Job,
) -> Result<DataSet> {
    let mut entries = match matrix.values {
        Values::Dense(values) => {
            limits::check_table(matrix.rows, matrix.columns)?;
            let mut table = Table::from_rows(vec![Column::default(); matrix.columns], values);
            table.obey(&job.options)?;
            return tables::assemble(table, labels, ids, job);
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
    let classes = job.classes(&Rows::new(matrix.rows, ids.as_deref()), labels, false)?;
    let encoder = Encoder::fit_sparse(&given, job.options.scaling, &mut job.account.notes);
    let features = encoder.transform_sparse(&given)?;
    Ok(job.finish(features.into(), classes, ids, Some(encoder)))
}

fn forbid_columns(options: &ReadOptions, what: &str) -> Result<()> {
    if !options.ignore.is_empty() || options.id.is_some() {
        refuse!(ignore " and " id " cannot name a column of {what}; leave them out");
    }
    options.forbid(&[Scope::Columns, Scope::Edges, Scope::EdgeList], what)
}

fn main_array(arrays: &[Array], options: &ReadOptions) -> Result<(usize, Reason)> {
    if let Some(name) = &options.variable {
        return Ok((Array::find(arrays, "variable", name)?, Reason::Option));
    }
    let is_label = |it: &Array| is_called_label(it) || options.label.as_ref() == Some(&it.name);
    let names = if options.format == Some(Format::Network) {
        ADJACENCY
    } else {
        FEATURES
    };
    type Test<'a> = &'a dyn Fn(&Array) -> bool;
    let tests: [(Test, _); 4] = [
        (&|_| arrays.len() == 1, Reason::Position),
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
    let (named, fitting) = (only(&is_called_label), only(&fits));
    let both = only(&|it| is_called_label(it) && fits(it));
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
        (_, _, [], &[at]) if job.files.is_empty() => (Some(at), Reason::Values),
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
            let is_hollow =
                entries.iter().all(|it| it.0 != it.1) && networks::is_symmetric(&entries);
            if !is_hollow && matches!(values, Values::Dense(_)) {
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

fn is_called_label(array: &Array) -> bool {
    LABEL.hold(array.short_name()) || LIKELY_LABEL.hold(array.short_name())
}
