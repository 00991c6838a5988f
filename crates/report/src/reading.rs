//! How a file was read, in words.

use itertools::Itertools;
use semigraph_core::text::{counted, counted_as, listed, number, quoted};
use semigraph_core::{Mention, Message};
use semigraph_data::{
    Account, DataSet, Line, Matching, Methods, Note, Part, Place, Reason, Role, Scaling,
};
use semigraph_experiment::Experiment;
use unicode_width::UnicodeWidthStr;

use crate::Audience;

/// The items that a sentence lists before it counts the rest.
const MOST: usize = 8;

/// What `semigraph inspect` prints: every column with its role and the reason, every line that is
/// not data, and the other decisions. `spell` words those that name an option, as [`with_flags`] does.
pub fn inspection(set: &DataSet, spell: &dyn Fn(&Message) -> String) -> String {
    let shape = set.input.shape();
    let mut sizes = vec![counted(shape.rows, "row")];
    if shape.has_network() {
        sizes = vec![
            counted_as(shape.rows, "vertex", "vertices"),
            match set.input.arcs() {
                Some(arcs) => counted(arcs.arcs(), "directed edge"),
                None => counted(shape.arcs() / 2, "edge"),
            },
        ];
    }
    sizes.extend(
        shape
            .has_features()
            .then(|| counted(shape.columns(), "feature")),
    );
    let mut given = vec![0; set.classes.len()];
    for &class in set.labels.iter().flatten() {
        given[class as usize] += 1;
    }
    let classes = set.classes.iter().zip(&given);
    let classes = classes.map(|(name, &count)| format!("{} ({})", quoted(name), number(count)));
    let mut text = format!(
        "{}, {} labelled",
        sizes.join(", "),
        number(given.iter().sum())
    );
    if !set.classes.is_empty() {
        text += &format!(": {}", listed(classes, 20));
    }
    text += ".\n\n";
    text += &account_in_full(&set.account, spell);
    if let Some(features) = &set.account.features {
        text += "\nIn the file of features:\n\n";
        text += &account_in_full(features, spell);
    }
    text
}

fn account_in_full(account: &Account, spell: &dyn Fn(&Message) -> String) -> String {
    let mut text = String::new();
    let heading = ["Column", "Name", "Role", "Decided by", "Missing"].map(String::from);
    let rows = [heading]
        .into_iter()
        .chain(account.parts.iter().map(cells))
        .collect_vec();
    let widths =
        [0, 1, 2, 3, 4].map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    for row in &rows {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width - cell.width()));
        text += &format!("{}\n", { padded }.join("  ").trim_end());
    }
    let lines = lines(account).map(|(role, lines)| {
        format!(
            "Not data: {} on {}.",
            line_role(role),
            spans(&lines, usize::MAX)
        )
    });
    for sentences in [
        lines.collect_vec(),
        account.notes.iter().map(|it| spell(&note(it))).collect(),
    ] {
        if !sentences.is_empty() {
            text += &format!("\n{}\n", textwrap::fill(&sentences.join("\n"), 100));
        }
    }
    text
}

/// The [`decisions`], as a command tells them.
pub fn notes(account: &Account) -> Vec<String> {
    notes_for(account, Audience::Command)
}

/// The [`decisions`], for any reader.
pub fn notes_for(account: &Account, audience: Audience) -> Vec<String> {
    decisions(account)
        .iter()
        .map(|it| audience.spell(it))
        .collect()
}

/// What a user should hear of an experiment before it runs. Options are spelled as in its file.
pub fn remarks(experiment: &Experiment) -> Vec<String> {
    let reading = experiment.accounts().flat_map(|(name, account)| {
        decisions(account)
            .into_iter()
            .map(move |note| format!("{name}: {note}"))
    });
    reading.chain(experiment.notes()).collect()
}

/// A sentence for each decision that the user did not make, and that is not plain.
pub fn decisions(account: &Account) -> Vec<Message> {
    let is_skipped = |role: &Line| !matches!(role, Line::Header | Line::Continued);
    let skipped = lines(account).filter(|(role, _)| is_skipped(role));
    let mut notes = skipped
        .map(|(role, lines)| format!("Skipped {} on {}.", line_role(role), spans(&lines, 3)))
        .collect_vec();
    let kind = |part: &&Part| match part.role {
        Role::Categories(_) => Role::Categories(0),
        role => role,
    };
    let decided = account
        .parts
        .iter()
        .filter(|part| part.reason != Reason::Option);
    for (role, parts) in decided
        .into_group_map_by(kind)
        .into_iter()
        .sorted_by_key(|it| it.0)
    {
        let names = listed(parts.iter().map(|part| title(part)), MOST);
        notes.push(match role {
            Role::Numbers if parts[0].place == Place::Vertices => {
                format!("Used as features: {names}.")
            }
            Role::Matrix | Role::Numbers => continue,
            Role::Label => format!("The labels are in {names}."),
            Role::Id => format!("The names are in {names}."),
            Role::End => format!("Read as a list of edges between {names}."),
            Role::Weight => format!("The weights are in {names}."),
            Role::Side => format!("The sides are in {names}."),
            Role::Categories(_) => format!("Encoded as categories: {names}."),
            Role::Text => format!("Encoded as text: {names}."),
            role => format!("Left out {names}: {}.", role_of(role)),
        });
    }
    let gappy = account
        .parts
        .iter()
        .filter(|part| part.role == Role::Numbers && part.missing > 0);
    let gaps = listed(
        gappy.map(|part| format!("{} in {}", number(part.missing), title(part))),
        3,
    );
    notes.extend(
        (!gaps.is_empty())
            .then(|| format!("Filled missing numbers with their column's mean: {gaps}.")),
    );
    let mut of_features = account.features.as_deref().map_or_default(decisions);
    if let Some(first) = of_features.first_mut() {
        *first = Message::from("In the file of features: ") + first.clone();
    }
    let others = account.notes.iter().map(note).chain(of_features);
    notes.into_iter().map(Message::from).chain(others).collect()
}

fn title(part: &Part) -> String {
    match (part.place, &*part.name) {
        (Place::Column(position), "") => format!("column {position}"),
        (Place::Vertices, name) => format!("the vertex attribute {}", quoted(name)),
        (Place::Edges, name) => format!("the edge attribute {}", quoted(name)),
        (_, name) => quoted(name),
    }
}

fn cells(part: &Part) -> [String; 5] {
    let place = match part.place {
        Place::Column(position) => position.to_string(),
        Place::Vertices => "vertices".into(),
        Place::Edges => "edges".into(),
        Place::Array => "array".into(),
    };
    let role = match part.role {
        Role::Categories(count) => format!("feature: {count} categories"),
        role if role >= Role::Identifier => format!("left out: {}", role_of(role)),
        role => role_of(role).into(),
    };
    let reason = match part.reason {
        Reason::Option => "an option",
        Reason::File => "the file",
        Reason::Name => "its name",
        Reason::Values => "its values",
        Reason::Position => "its position",
    };
    let missing = Some(part.missing).filter(|&count| count > 0);
    [
        place,
        quoted(&part.name),
        role,
        reason.into(),
        missing.map_or_default(number),
    ]
}

fn role_of(role: Role) -> &'static str {
    match role {
        Role::Matrix => "the data",
        Role::Label => "the labels",
        Role::Id => "the names of the rows",
        Role::End => "an end of each edge",
        Role::Weight => "the weight of each edge",
        Role::Side => "the side of each vertex",
        Role::Numbers => "feature: numbers",
        Role::Categories(_) => "feature: categories",
        Role::Identifier => "an identifier",
        Role::Answer => "may hold the answer",
        Role::Output => "added by an earlier run",
        Role::Leak => "filled only in labelled rows",
        Role::Constant => "constant or empty",
        Role::Time => "dates or times",
        Role::Text => "feature: text",
        Role::Codes => "names or codes that hardly repeat",
        Role::Unreadable => "neither numbers nor text",
        Role::Unused => "not used",
    }
}

fn lines(account: &Account) -> impl Iterator<Item = (Line, Vec<usize>)> {
    let by_role = account
        .lines
        .iter()
        .map(|&(line, role)| (role, line))
        .into_group_map();
    by_role.into_iter().sorted()
}

fn line_role(line: Line) -> &'static str {
    match line {
        Line::Header => "the header",
        Line::Continued => "the rest of a quoted value",
        Line::Blank => "blank space",
        Line::Empty => "empty cells",
        Line::Comment => "comments",
        Line::Title => "titles",
        Line::Units => "units",
        Line::Summary => "totals or averages",
    }
}

/// `line 3`, or `lines 1-4 and 9`.
fn spans(lines: &[usize], most: usize) -> String {
    let spans = lines
        .chunk_by(|line, next| line + 1 == *next)
        .map(|span| match span {
            [first, .., last] => format!("{first}-{last}"),
            _ => span[0].to_string(),
        });
    format!(
        "{} {}",
        if lines.len() == 1 { "line" } else { "lines" },
        listed(spans, most)
    )
}

fn note(note: &Note) -> Message {
    let names = |names: &[String]| listed(names.iter().map(|name| quoted(name)), MOST);
    let pairs = |pairs: &[(String, String)], word| {
        listed(
            pairs
                .iter()
                .map(|(a, b)| format!("{} {word} {}", quoted(a), quoted(b))),
            MOST,
        )
    };
    let matched = |count, what, file, matching| {
        let how = match matching {
            Matching::Name => "by name".into(),
            Matching::Number(first) => format!("by row number, counted from {first}"),
            Matching::Order => "in order".into(),
        };
        format!("Matched {} of {file:?} {how}", counted(count, what))
    };
    let vertices = |count| counted_as(count, "vertex", "vertices");
    let decision = match note {
        Note::Sheet(name) => format!("Read the largest sheet, {}", quoted(name)),
        Note::DecimalComma => "Read commas in numbers as decimal marks".into(),
        Note::NumbersAsNames => "Read the first row's numbers as column names".into(),
        Note::NumbersAsEdge => "Read the first row as an edge".into(),
        Note::Transposed => "There is a label for each column, so the columns are the examples".into(),
        Note::Labels(file, 0, _) => format!("{} holds no label yet, so it changes nothing", quoted(file)),
        Note::Labels(file, count, matching) => matched(*count, "label", file, *matching),
        Note::Features(file, count, matching) => matched(*count, "row", file, *matching),
        Note::Featureless(count) => format!("Found no features for {}", vertices(*count)),
        Note::Predictions(count) => format!("Passed over {} whose status is not \"given\"", counted(*count, "row")),
        Note::Unlabelled(words) => format!("Read as unlabelled: {}", names(words)),
        Note::NeverUnlabelled(words) => format!("No label is {}", names(words)),
        Note::MergedLabels(all) => format!("Merged labels that differ only in spelling: {}", pairs(all, "into")),
        Note::MergedCategories(all) => format!("Merged values that differ only in spelling: {}", pairs(all, "into")),
        Note::UnseenCategories(all) => format!("Categories that the model has not seen count as none of the others: {}", pairs(all, "in")),
        Note::Units(all) => format!("Read as numbers with a unit: {}", pairs(all, "in")),
        Note::MatchLabels(all) => format!("Kept as features, though they match the given labels one to one: {}", names(all)),
        Note::NeverRepeats(name) => format!("Column {} is a feature, though its whole numbers never repeat", quoted(name)),
        Note::Standardised(Scaling::Auto) => "Standardised the numeric columns, whose scales differ".into(),
        Note::Standardised(_) => "Standardised the numeric columns".into(),
        Note::EmptyColumns(count) => format!("Left out {}", counted(*count, "empty column")),
        Note::Adjacency => "Read as an adjacency matrix".into(),
        Note::Triangular => "Only one half of it is filled, so the edges have no direction".into(),
        Note::Directed => "The edges have a direction".into(),
        Note::Bipartite => "The two ends of each edge are different kinds of thing".into(),
        Note::Prefixed => "Both ends use the same names, so each name follows its column's".into(),
        Note::Loops(count) => format!("Left out {}", counted(*count, "self-loop")),
        Note::Weightless(count) => format!("Left out {}", counted(*count, "zero-weight edge")),
        Note::MergedEdges(count) => format!("Merged {}: repeats add up, and of two directions the larger counts", counted(*count, "repeated or reversed edge")),
        Note::MergedArcs(count) => format!("Added up {}", counted(*count, "repeated edge")),
        Note::AddedVertices(all) => format!("Added {} that no edge names: {}", vertices(all.len()), names(all)),
        Note::AlikeNames(all) => format!("Kept apart vertices whose names differ only in spelling: {}", pairs(all, "from")),
        Note::ScoresAsNames => "The first row was read as the header, but it looks like scores; if it is, add a header above it".into(),
        Note::Methods(Methods::Rows) => "Took each row for a method".into(),
        Note::Methods(Methods::Columns) => "Took each column for a method".into(),
        Note::Averaged => "Averaged the lines that have the same method and data set".into(),
        Note::Summaries(all) => format!("Left out as summaries of the other scores: {}", names(all)),
    };
    match alternative(note) {
        Some((option, effect)) => Message::from(decision + "; ") + option + format!(" {effect}."),
        None => (decision + ".").into(),
    }
}

/// The option that changes a decision, and what it does.
fn alternative(note: &Note) -> Option<(Mention, &'static str)> {
    let set = |name, value: &str| Mention::OptionValue(name, value.into());
    Some(match note {
        Note::Sheet(_) => (Mention::Option("sheet"), "picks another"),
        Note::NumbersAsNames => (set("header", "false"), "makes them data"),
        Note::NumbersAsEdge => (set("header", "true"), "makes it pandas's column names"),
        Note::NeverUnlabelled(_) => (Mention::Option("unlabelled"), "may have a slip"),
        Note::MatchLabels(_) => (Mention::Option("ignore"), "leaves out a copy"),
        Note::NeverRepeats(_) => (Mention::Option("id"), "makes it name the rows"),
        Note::Standardised(Scaling::Auto) => (set("scaling", "none"), "keeps them as they are"),
        Note::Triangular => (set("directed", "true"), "gives them one"),
        Note::Directed => (set("directed", "false"), "drops it"),
        Note::Bipartite => (set("bipartite", "false"), "makes them one"),
        Note::Methods(Methods::Rows) => (set("methods", "columns"), "turns the table"),
        Note::Methods(Methods::Columns) => (set("methods", "rows"), "turns the table"),
        _ => return None,
    })
}
