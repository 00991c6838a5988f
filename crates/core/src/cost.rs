//! The cost model: work is counted in a few units, whose rates are stated here alone.
//!
//! ```
//! use semigraph_core::cost::{BYTE, FLOP};
//!
//! let order: f64 = 1000.0;
//! let cholesky = 8.0 * order.powi(2) * BYTE + order.powi(3) / 3.0 * FLOP;
//! assert!(cholesky.bytes == 8e6 && cholesky.seconds < 1.0);
//! ```

use std::ops::{Add, Mul};

/// An estimate of what one step needs. Floats, so that absurd sizes cannot overflow.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Cost {
    /// Peak memory.
    pub bytes: f64,
    /// Time on one core of a current machine; it only weighs steps against each other.
    pub seconds: f64,
}

/// One byte that is held.
pub const BYTE: Cost = Cost::new(1.0, 0.0);
/// One operation of a dense matrix product. With [`STREAMED`], [`LOOKUP`] and [`SCATTERED`] it
/// chooses a solver's route, so a change to these four changes the last bits of results.
pub const FLOP: Cost = Cost::new(0.0, 1.3e-11);
/// One value that is read or written in order.
pub const STREAMED: Cost = Cost::new(0.0, 5e-10);
/// One value that is read by its index, from the cache.
pub const LOOKUP: Cost = Cost::new(0.0, 1e-9);
/// One exponential or logarithm.
pub const EXPONENTIAL: Cost = Cost::new(0.0, 6e-9);
/// One access that misses the cache, or one step of a sort or a queue.
pub const SCATTERED: Cost = Cost::new(0.0, 2e-8);

impl Cost {
    const fn new(bytes: f64, seconds: f64) -> Self {
        Self { bytes, seconds }
    }

    /// The same work done `times` over, in the same memory.
    pub fn repeated(self, times: f64) -> Self {
        Self::new(self.bytes, times * self.seconds)
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.bytes + other.bytes, self.seconds + other.seconds)
    }
}

impl Mul<Cost> for f64 {
    type Output = Cost;

    fn mul(self, unit: Cost) -> Cost {
        Cost::new(self * unit.bytes, self * unit.seconds)
    }
}
