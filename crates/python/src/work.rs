//! Long work on threads of its own, while the caller's thread listens for Ctrl-C and shows progress.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use semigraph::{Progress, Step};
use semigraph_report::StepLine;

use crate::failure::Outcome;

const PERIOD: Duration = Duration::from_millis(50);
/// Cancelled work gets this long to end. After that it is left to reach its next check alone.
const GRACE: Duration = Duration::from_millis(300);
/// That of a program's main thread, on which the command does the same work.
const STACK: usize = 8 << 20;

/// `semigraph._work.Watch`.
#[derive(FromPyObject)]
pub struct Watch<'py> {
    /// 0 for one per core.
    threads: usize,
    show: Bound<'py, PyAny>,
}

#[derive(Default)]
struct State {
    line: StepLine,
    is_cancelled: AtomicBool,
}

impl Watch<'_> {
    /// Does `job` without the GIL. All use of rayon must happen in here, as its global pool would
    /// hang a forked process.
    pub fn over<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn Progress) -> Outcome<T> + Send + 'static,
    ) -> PyResult<T> {
        let (py, state, start) = (self.show.py(), Arc::new(State::default()), Instant::now());
        let ((sender, mut receiver), progress) = (mpsc::channel(), state.clone());
        pool(py, self.threads)?.spawn(move || {
            let _ = sender.send(catch_unwind(AssertUnwindSafe(|| job(&*progress))));
        });
        let mut wait = |time| {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(time).ok())
        };
        loop {
            match wait(PERIOD) {
                Some(Ok(outcome)) => return Ok(outcome?),
                Some(Err(_)) => {
                    let text = "semigraph has a bug, which it describes on standard error; please report it";
                    return Err(PyRuntimeError::new_err(text));
                }
                None => {}
            }
            let show = |()| self.show.call1((state.line.after(start.elapsed()),));
            if let Err(error) = py.check_signals().and_then(show) {
                state.is_cancelled.store(true, Ordering::Relaxed);
                wait(GRACE);
                return Err(error);
            }
        }
    }
}

impl Progress for State {
    fn begin(&self, step: Step<'_>) {
        self.line.begin(step);
    }

    fn advance(&self, share: f64) {
        self.line.advance(share);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// A forked child has its parent's pools but not their threads, so it can neither use nor drop them.
/// The GIL keeps a fork from happening while the list is locked.
fn pool(_: Python<'_>, threads: usize) -> PyResult<&'static ThreadPool> {
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let (key, mut pools) = (
        (std::process::id(), threads),
        POOLS.lock().unwrap_or_else(PoisonError::into_inner),
    );
    if let Some(&(_, pool)) = pools.iter().find(|pool| pool.0 == key) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK)
        .build();
    let pool =
        pool.map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?;
    let pool = Box::leak(Box::new(pool));
    pools.push((key, pool));
    Ok(pool)
}
