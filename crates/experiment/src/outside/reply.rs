//! What a worker answers.

use semigraph_methods::{Labels, Outcome};
use serde::Deserialize;

use crate::scoring::Prediction;

#[derive(Deserialize)]
pub(super) struct Reply {
    id: u64,
    error: Option<String>,
    scores: Option<Vec<Vec<f64>>>,
    /// In place of `scores`. Printing decimals would take longer than many methods do.
    hex_scores: Option<String>,
    classes: Option<Vec<i64>>,
    seconds: Option<f64>,
}

impl Reply {
    /// The answer to the request of this `id`.
    pub fn parse(answer: &[u8], id: u64) -> Result<Self, String> {
        match serde_json::from_slice::<Self>(answer).map_err(malformed)? {
            reply if reply.id == id => Ok(reply),
            _ => Err(malformed("its `id` is not that of the request")),
        }
    }

    /// What it predicts, or why the trial failed.
    pub fn prediction(self, labels: &Labels) -> Result<Prediction, String> {
        match self.error {
            Some(message) => Err(message),
            None => self.checked(labels).map_err(malformed),
        }
    }

    fn checked(mut self, labels: &Labels) -> Result<Prediction, String> {
        let (rows, count) = (labels.row_count(), labels.class_count());
        if let Some(digits) = &self.hex_scores {
            let scores = from_hex(digits).ok_or("`hex_scores` needs 16 hex digits per score")?;
            self.scores = Some(scores.chunks(count).map(Vec::from).collect());
        }
        let lengths = [
            ("scores", self.scores.as_ref().map(Vec::len)),
            ("classes", self.classes.as_ref().map(Vec::len)),
        ];
        for (key, length) in lengths {
            if let Some(length) = length.filter(|&length| length != rows) {
                return Err(format!(
                    "`{key}` has {length} rows, and the data has {rows}"
                ));
            }
        }
        if let Some(row) = self.scores.iter().flatten().find(|row| row.len() != count) {
            return Err(format!(
                "a row has {} scores for {count} classes",
                row.len()
            ));
        }
        let is_foreign = |class: &&i64| !(-1..count as i64).contains(class);
        if let Some(class) = self.classes.iter().flatten().find(is_foreign) {
            return Err(format!(
                "there is no class {class}; they run from 0 to {}, and -1 is none",
                count - 1
            ));
        }
        let indicators =
            |&class: &i64| (0..count as i64).map(move |other| f64::from(other == class));
        let scores = match (self.scores, &self.classes) {
            (Some(scores), _) => scores.concat(),
            (None, Some(classes)) => classes.iter().flat_map(indicators).collect(),
            (None, None) => return Err("it has neither `scores`, `classes` nor `error`".into()),
        };
        let outcome = Outcome::new(scores, labels).map_err(|error| error.to_string())?;
        let mut prediction = Prediction::from(outcome);
        prediction.seconds = self.seconds.filter(|&seconds| seconds >= 0.0);
        if let Some(classes) = self.classes {
            prediction.classes = classes
                .into_iter()
                .map(|class| class.try_into().ok())
                .collect();
            for (row, class) in labels.iter() {
                prediction.classes[row] = Some(class as u32);
            }
        }
        Ok(prediction)
    }
}

fn from_hex(digits: &str) -> Option<Vec<f64>> {
    let bits = |at| u64::from_str_radix(digits.get(at..at + 16)?, 16).ok();
    let starts = (0..digits.len()).step_by(16);
    starts.map(|at| bits(at).map(f64::from_bits)).collect()
}

fn malformed(cause: impl std::fmt::Display) -> String {
    format!("the program's answer is malformed: {cause}")
}
