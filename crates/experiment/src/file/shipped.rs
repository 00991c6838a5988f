use super::ExperimentFile;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$((concat!($name, ".toml"), include_str!(concat!("../../", env!("SHIPPED_EXPERIMENTS"), "/", $name, ".toml")))),*]
    };
}

const SHIPPED: &[(&str, &str)] = embed![
    "quick",
    "chapelle10",
    "chapelle100",
    "chapelle10-full",
    "chapelle100-full",
    "chapelle-honest",
    "letter",
    "time-by-size",
    "exact-distribution",
    "lambda",
    "delta",
    "territories",
    "shapes",
    "clustered-accuracy",
    "clustered-communities",
    "communities",
    "karate-overlap",
    "wrong-labels",
    "karate-soft-labels",
    "annealing",
    "annealing-networks",
];

impl ExperimentFile {
    /// A commented experiment to start from.
    pub const TEMPLATE: &str = include_str!("template.toml");

    /// The experiments inside the binary.
    pub fn shipped() -> impl Iterator<Item = Self> {
        SHIPPED.iter().map(|&(path, text)| Self {
            path: path.into(),
            text: text.into(),
        })
    }

    /// Its `title`, read without loading any data.
    pub fn title(&self) -> Option<String> {
        let document = toml::de::DeTable::parse(&self.text).ok()?;
        Some(
            document
                .get_ref()
                .get("title")?
                .get_ref()
                .as_str()?
                .to_owned(),
        )
    }
}
