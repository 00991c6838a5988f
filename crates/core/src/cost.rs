/// An estimate of what one step needs. Floats, so that absurd sizes cannot overflow.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cost {
    /// Peak memory.
    pub bytes: f64,
    /// Time on one core of a current machine; it only weighs steps against each other.
    pub seconds: f64,
}
