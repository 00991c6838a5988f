use std::ops::Range;
use std::path::PathBuf;

/// A mistake in an experiment file, with its place and the likely fix.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}, line {}: {problem}; {advice}", path.display(), self.line())]
pub struct Mistake {
    /// The file.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
    /// The bytes of the text at fault.
    pub span: Range<usize>,
    /// What is wrong.
    pub problem: String,
    /// What to do.
    pub advice: String,
}

impl Mistake {
    /// The line at fault, counted from 1.
    pub fn line(&self) -> usize {
        let before = self.text.bytes().take(self.span.start);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}
