use std::collections::HashSet;

use itertools::Itertools;

/// Turns users' names into parts of file names that are distinct and safe on every system, those that
/// ignore case included.
#[derive(Debug, Default)]
pub struct FileStems(HashSet<String>);

impl FileStems {
    /// The ASCII letters and digits of `names`, joined by hyphens; a number is added if that is taken.
    pub fn next(&mut self, names: &[&str]) -> String {
        let slugs = names.iter().map(|name| slug(name));
        let stem = slugs.filter(|slug| !slug.is_empty()).join("-");
        let stem = if stem.is_empty() {
            "unnamed".into()
        } else {
            stem
        };
        let numbered = (2..).map(|number: u64| format!("{stem}-{number}"));
        let mut stems = [stem.clone()].into_iter().chain(numbered);
        stems
            .find(|stem| self.0.insert(stem.clone()))
            .expect("the stems never end")
    }
}

fn slug(name: &str) -> String {
    let words = name.split(|character: char| !character.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).join("-");
    slug.truncate(40);
    slug.trim_end_matches('-').to_ascii_lowercase()
}
