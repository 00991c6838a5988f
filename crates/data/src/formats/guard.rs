//! Turns a panic inside another crate's reader into an error. Those readers trust their input.

use std::panic::{
    AssertUnwindSafe, {self},
};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::DataError;
use crate::error::Result;

/// Not thread-local, because polars may panic on its own threads.
static READERS_RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Runs `read`. The panic hook stays silent meanwhile, so the user sees only the error.
pub fn contain<T>(format: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if READERS_RUNNING.load(Ordering::SeqCst) == 0 {
                previous(panic);
            }
        }));
    });
    READERS_RUNNING.fetch_add(1, Ordering::SeqCst);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    READERS_RUNNING.fetch_sub(1, Ordering::SeqCst);
    outcome.unwrap_or_else(|_| Err(DataError::damaged(format, "its parts do not fit together")))
}
