//! The whole words by which columns, arrays and cells are recognised.

/// Names in lower case and without punctuation, with spaces between them.
pub struct Names(pub &'static str);

/// Almost always the labels.
pub const LABEL: Names = Names("label labels class classes classlabel classid labelid target");
/// The labels, if nothing has a name from [`LABEL`] and the values look like classes.
pub const LIKELY_LABEL: Names =
    Names("y gnd gt category species outcome diagnosis community club classe clase klasse");
/// The answer in some form, so never a feature.
pub const ANSWER: Names = Names(
    "label labels classlabel labelname classname target targetname truelabel trueclass truth \
     groundtruth ytrue",
);
/// Always an identifier.
pub const ID: Names = Names("id rowid uuid guid rownumber rownum rownames unnamed0 indexlevel0");
/// An identifier if no value repeats.
pub const LIKELY_ID: Names =
    Names("index idx row nr number key name node vertex sample subject patient");
/// The heading of vertices in a file of labels.
pub const NODE: Names = Names("node nodes nodeid vertex vertexid");
/// The heading of row numbers in a file of labels.
pub const ROW: Names = Names("row rows rownumber rownum");
/// The first end of an edge.
pub const SOURCE: Names =
    Names("source from src node1 nodea vertex1 id1 sourceid fromid fromnode fromnodeid sourcenode");
/// The second end of an edge.
pub const TARGET: Names = Names(
    "target to dst dest destination node2 nodeb vertex2 id2 targetid toid tonode tonodeid \
     targetnode",
);
/// Who is on one side of a two-mode network.
pub const PERSON: Names = Names(
    "user customer client person member author actor student patient subject respondent \
     employee reader reviewer buyer account",
);
/// What is on the other side.
pub const THING: Names = Names(
    "item product movie film book song track artist paper article course event group tag page \
     business order sample case record",
);
/// The weight of an edge.
pub const WEIGHT: Names = Names("weight weights value w strength count similarity");
/// What grows as two things get less alike.
pub const DISTANCE: Names =
    Names("distance distances dist dissimilarity length cost km miles metres meters");
/// An array of features.
pub const FEATURES: Names = Names("x data features fea embeddings images");
/// An array of features beside a network.
pub const ATTRIBUTES: Names = Names("attr attrmatrix attributes nodefeat nodefeatures");
/// An array with the two ends of each edge.
pub const EDGES: Names = Names("edges edgeindex");
/// An adjacency matrix.
pub const ADJACENCY: Names = Names("a w adj adjacency network graph");
/// The first cell of a row of sums.
pub const TOTAL: Names = Names("total totals grandtotal sum");
/// The first cell of a row of other figures about each column.
pub const SUMMARY: Names = Names(
    "mean means average averages avg median sd std stdev stddev standarddeviation min minimum \
     max maximum count n",
);
/// The ways in which programs write that a value is unknown.
pub const UNKNOWN: [&str; 13] = [
    "", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "?", "<NA>", "#N/A", "\\N",
];

impl Names {
    /// Whether `name` is one of these, whatever its case and punctuation.
    pub fn hold(&self, name: &str) -> bool {
        let letters = name.chars().filter(|letter| letter.is_alphanumeric());
        let name: String = letters.flat_map(char::to_lowercase).collect();
        self.0.split(' ').any(|known| known == name)
    }

    /// Whether any word of `name` is one of these.
    pub fn hold_word_of(&self, name: &str) -> bool {
        words(name).iter().any(|word| self.hold(word))
    }
}

/// The words of a name such as `zip_code` or `PassengerId`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if !letter.is_alphanumeric() || (letter.is_uppercase() && previous.is_lowercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|own| own.is_alphanumeric()));
        previous = letter;
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// Whether a name is that of labels, if the values agree.
pub fn may_name_labels(name: &str) -> bool {
    // On its own, `y` is as likely a coordinate or a value.
    LABEL.hold(name) || (name.len() > 1 && LIKELY_LABEL.hold(name))
}

/// Whether a name marks an identifier, as `id`, `user_id` and `PassengerId` do and `humid` does not.
pub fn names_an_id(name: &str) -> bool {
    let words = words(name);
    ID.hold(name)
        || [words.first(), words.last()]
            .into_iter()
            .flatten()
            .any(|word| word == "id")
}

/// Whether a name is like `userid`, `SampleNo` or `zip_code`. The values must agree.
pub fn may_name_an_id(name: &str) -> bool {
    let is_compound = |stem| PERSON.hold(stem) || THING.hold(stem);
    match &words(name)[..] {
        [_, .., last] => Names("no nr number code").hold(last),
        [only] => {
            let mut stems = ["id", "no", "nr", "number", "code"].into_iter();
            Names("code barcode zipcode postcode").hold(only)
                || stems.any(|ending| only.strip_suffix(ending).is_some_and(is_compound))
        }
        [] => false,
    }
}

/// Whether a name is blank, or is what pandas calls a column or an index whose name was blank.
pub fn is_unnamed(name: &str) -> bool {
    name.is_empty() || name.starts_with("Unnamed: ") || name.starts_with("__index_level_")
}

/// Whether two names differ only in a number at their end, as `p7` and `p12` do.
pub fn are_of_one_series(name: &str, other: &str) -> bool {
    let [stem, other_stem] =
        [name, other].map(|name| name.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    stem == other_stem && stem.len() < name.len()
}

/// Whether a name marks a date, which a spreadsheet or a log may have written as a plain number.
pub fn names_a_date(name: &str) -> bool {
    match &words(name)[..] {
        // `spend_to_date` is an amount.
        [_, .., to, _] if to == "to" => false,
        [.., last] => Names("date datetime timestamp").hold(last),
        [] => false,
    }
}

/// Whether trimmed text is one of [`UNKNOWN`], in any case. `-` and `none` can be classes.
pub fn may_mean_unknown(text: &str) -> bool {
    UNKNOWN.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether trimmed text stands in for a missing value.
#[inline]
pub fn means_missing(text: &str) -> bool {
    const WORDS: [&str; 14] = [
        "-", "--", "–", "—", ".", "none", "n.a.", "missing", "-nan", "#div/0!", "#value!", "#ref!",
        "#num!", "#name?",
    ];
    let is_listed =
        |text| may_mean_unknown(text) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_ordinary = |first: &u8| first.is_ascii_alphanumeric() && !b"mMnN".contains(first);
    (text.as_bytes().first()).is_none_or(|first| !is_ordinary(first) && is_listed(text))
}
