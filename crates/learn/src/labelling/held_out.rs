/// What became of a label while it was hidden.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct HeldOut {
    pub row: usize,
    pub given: u32,
    pub predicted: u32,
    pub baseline: Option<u32>,
    /// The method's shares for the given and the predicted class.
    pub given_share: f64,
    pub predicted_share: f64,
    pub standing: f64,
}

impl HeldOut {
    pub fn is_right(&self) -> bool {
        self.predicted == self.given
    }
}
