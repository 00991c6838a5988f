//! Files of named arrays: which is the data, which the labels, and whether the data is a network.

use std::borrow::Cow;

use itertools::Itertools;
use semigraph_core::Input;

use super::labels_file::LabelsFile;
use super::{Job, networks, sparse, tables};
use crate::error::{Result, refuse};
use crate::formats::{Array, Values, edge_weight};
use crate::table::Table;
use crate::vocabulary::{ADJACENCY, FEATURES, LABEL, LIKELY_LABEL};
use crate::wording::{counted, listed, quoted};
use crate::{DataError, DataSet, Format, ReadOptions, limits};

/// Builds a data set from the main array and the one that labels it.
pub fn assemble(mut arrays: Vec<Array>, mut job: Job) -> Result<DataSet> {
    // A number is a column of the matrix itself, and beside `labels` the name may be meant for that file.
    if let Some(name) = job
        .options
        .id
        .as_ref()
        .filter(|name| name.parse::<usize>().is_err())
    {
        match find(&arrays, "id", name) {
            Ok(position) => job.array_ids = Some(arrays.remove(position).texts()?),
            Err(error) if job.labels_file.is_none() => return Err(error),
            Err(_) => {}
        }
    }
    let mut matrix = arrays.remove(main_array(&arrays, job.options)?);
    matrix.require_readable()?;
    if matrix.rows == 0 || matrix.columns == 0 {
        refuse!("{} is empty", quoted(&matrix.name));
    }
    let label_array = if job.labels_file.is_some() {
        None
    } else {
        label_array(&arrays, &matrix, &job)?
    };
    if let Some(labels) = label_array {
        job.notes.push(format!(
            "The data are in {} and the labels in {}.",
            quoted(&matrix.name),
            quoted(&labels.name)
        ));
    }
    let labels = label_array.map(Array::texts).transpose()?;
    let listed = labels
        .as_ref()
        .map(Vec::len)
        .or(job.labels_file.and_then(LabelsFile::list_length));
    if listed == Some(matrix.columns) && matrix.rows != matrix.columns {
        job.notes
            .push("There is a label for each column, so the columns are the examples.".into());
        matrix = matrix.transposed()?;
    }
    if let Some(labels) = labels.as_ref().filter(|labels| labels.len() != matrix.rows) {
        refuse!(
            "there are {} for {}; set `variable` and `label` to arrays that match",
            counted(labels.len(), "label"),
            counted(matrix.rows, "row")
        );
    }
    if let Some(ids) = job
        .array_ids
        .as_ref()
        .filter(|ids| ids.len() != matrix.rows)
    {
        refuse!(
            "there are {} for {}; set `id` to an array with one for each row",
            counted(ids.len(), "id"),
            counted(matrix.rows, "row")
        );
    }
    let own_labels = labels
        .as_ref()
        .map(|labels| labels.iter().map(Cow::from).collect_vec());

    if is_network(&matrix, job.options)? {
        let entries = matrix.entries();
        for &(row, column, weight) in &entries {
            let place = |error: DataError| {
                DataError::new(format!(
                    "row {}, column {}: {}",
                    row + 1,
                    column + 1,
                    error.problem
                ))
            };
            edge_weight(weight)
                .map_err(|error| place(error).at(matrix.negative_line.filter(|_| weight < 0.0)))?;
        }
        return networks::from_adjacency(
            matrix.rows,
            entries,
            job.array_ids.take(),
            own_labels,
            job,
        );
    }
    match matrix.values {
        Values::Dense(values) => {
            limits::check_table(matrix.rows, matrix.columns)?;
            tables::assemble_matrix(Table::from_numbers(matrix.columns, values), own_labels, job)
        }
        Values::Sparse(entries) => {
            let ids = job.array_ids.take();
            let classes = job.classes_of_rows(matrix.rows, ids.as_deref(), own_labels)?;
            let features = sparse::features(matrix.rows, matrix.columns, entries, &mut job)?;
            Ok(job.finish(Input::from(features), classes, ids))
        }
        _ => refuse!(
            "{} holds text, not numbers; set `variable` to a matrix, or save the table as CSV",
            quoted(&matrix.name)
        ),
    }
}

/// The labels in a file that holds nothing else of interest.
pub fn labels_in(arrays: &[Array], options: &ReadOptions) -> Result<Vec<String>> {
    let named = arrays
        .iter()
        .filter(|array| is_called_label(array))
        .collect_vec();
    match (arrays, &options.label, &named[..]) {
        ([only], ..) => only.texts(),
        (_, Some(name), _) => arrays[find(arrays, "label", name)?].texts(),
        (_, None, [only]) => only.texts(),
        _ => refuse!(
            "it is unclear which array holds the labels; set `label` to one of {}",
            titles(arrays)
        ),
    }
}

fn main_array(arrays: &[Array], options: &ReadOptions) -> Result<usize> {
    if let Some(name) = &options.variable {
        return find(arrays, "variable", name);
    }
    let is_label =
        |array: &Array| is_called_label(array) || options.label.as_ref() == Some(&array.name);
    let names = if options.format == Some(Format::Network) {
        [ADJACENCY, ADJACENCY]
    } else {
        [FEATURES, ADJACENCY]
    };
    let tests: [&dyn Fn(&Array) -> bool; 4] = [
        &|_| arrays.len() == 1,
        &|array| names[0].hold(short_name(array)),
        &|array| !array.is_vector() && !is_label(array),
        &|array| names[1].hold(short_name(array)),
    ];
    match tests
        .iter()
        .find_map(|test| arrays.iter().positions(test).exactly_one().ok())
    {
        Some(position) => Ok(position),
        None if arrays.is_empty() => refuse!("the file holds no arrays"),
        None => refuse!(
            "it is unclear which array holds the data; set `variable` to one of {}",
            titles(arrays)
        ),
    }
}

fn label_array<'a>(others: &'a [Array], matrix: &Array, job: &Job) -> Result<Option<&'a Array>> {
    match &job.options.label {
        // A number is a column of the matrix itself.
        Some(name)
            if name.parse::<usize>().is_ok() && matches!(matrix.values, Values::Dense(_)) =>
        {
            return Ok(None);
        }
        Some(name) if others.is_empty() => refuse!(
            "`label` is {}, but the file holds one matrix; name a file of labels in `labels`",
            quoted(name)
        ),
        Some(name) => return Ok(Some(&others[find(others, "label", name)?])),
        None => {}
    }
    let fits = |array: &&Array| array.is_vector() && array.rows * array.columns == matrix.rows;
    let named = others
        .iter()
        .filter(|array| is_called_label(array))
        .collect_vec();
    let fitting = others.iter().filter(fits).collect_vec();
    let both = named.iter().copied().filter(fits).collect_vec();
    match (&both[..], &named[..], &fitting[..]) {
        (&[array], ..) | (_, &[array], _) | (_, [], &[array]) => Ok(Some(array)),
        (_, [], []) => Ok(None),
        _ if !job.needs_own_labels() => Ok(None),
        _ => refuse!(
            "it is unclear which array holds the labels; set `label` to one of {}",
            titles(others)
        ),
    }
}

/// A square matrix is a network if it is sparse, has a network's name, or is symmetric with an empty diagonal.
fn is_network(matrix: &Array, options: &ReadOptions) -> Result<bool> {
    let is_square = matrix.rows == matrix.columns;
    Ok(match (options.format, &matrix.values) {
        (Some(Format::Network), _) if !is_square => {
            refuse!(
                "an adjacency matrix is square, but {} has {} rows and {} columns",
                quoted(&matrix.name),
                matrix.rows,
                matrix.columns
            )
        }
        (_, Values::Text(_)) => false,
        (Some(format), _) => format == Format::Network,
        _ if !is_square || FEATURES.hold(short_name(matrix)) => false,
        (_, Values::Dense(values)) => {
            let is_hollow = values
                .iter()
                .step_by(matrix.rows + 1)
                .all(|&value| value == 0.0);
            ADJACENCY.hold(short_name(matrix))
                || (is_hollow && networks::is_symmetric(&matrix.entries()))
        }
        _ => true,
    })
}

/// A structure's field goes by its own name.
fn short_name(array: &Array) -> &str {
    array.name.rsplit('.').next().unwrap_or_default()
}

fn is_called_label(array: &Array) -> bool {
    LABEL.hold(short_name(array)) || LIKELY_LABEL.hold(short_name(array))
}

fn find(arrays: &[Array], option: &str, wanted: &str) -> Result<usize> {
    let by_field = || {
        arrays
            .iter()
            .positions(|array| short_name(array).eq_ignore_ascii_case(wanted))
            .exactly_one()
            .ok()
    };
    match arrays
        .iter()
        .position(|array| array.name == wanted)
        .or_else(by_field)
    {
        Some(position) => Ok(position),
        None => refuse!(
            "`{option}` is {}, but the arrays are {}",
            quoted(wanted),
            titles(arrays)
        ),
    }
}

fn titles(arrays: &[Array]) -> String {
    listed(arrays.iter().map(|array| match array.values {
        Values::Unreadable(_) => format!("{} (unreadable)", quoted(&array.name)),
        _ => format!(
            "{} ({} by {})",
            quoted(&array.name),
            array.rows,
            array.columns
        ),
    }))
}
