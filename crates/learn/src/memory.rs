//! Refuses, before any work, a job that cannot fit in memory.

use std::sync::LazyLock;

use bytesize::ByteSize;
use semigraph_core::{Message, Shape};
use semigraph_graph::GraphSpec;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The bytes that this process may use.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MemoryLimit(pub f64);

/// A job that cannot fit in memory.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.message())]
pub struct TooLarge {
    /// What was to be computed.
    pub job: String,
    /// Its estimated peak, in bytes.
    pub needed: f64,
    /// The limit, in bytes.
    pub available: f64,
    /// What would fit.
    pub advice: Message,
}

impl MemoryLimit {
    /// The machine's memory or, if less, that of this process's control group, which is how
    /// containers and Slurm's `--mem` limit it.
    pub fn of_this_process() -> Self {
        // Asking the system takes longer than labelling a small table.
        static LIMIT: LazyLock<MemoryLimit> = LazyLock::new(MemoryLimit::measure);
        *LIMIT
    }

    fn measure() -> Self {
        let Ok(mut system) = System::new() else {
            return Self(f64::INFINITY);
        };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let own_group = sysinfo::get_current_pid().ok().and_then(|pid| {
            let nothing = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
            system.process(pid)?.cgroup_limits()
        });
        let groups = own_group.into_iter().chain(system.cgroup_limits());
        let limits = groups
            .map(|limits| limits.total_memory)
            .chain([system.total_memory()]);
        let least = limits.filter(|&bytes| bytes > 0).min();
        Self(least.map_or(f64::INFINITY, |bytes| bytes as f64))
    }

    /// Refuses a job that needs more; `describe` then names it and says what would fit.
    pub fn check(
        self,
        needed: f64,
        describe: impl FnOnce() -> (String, Message),
    ) -> Result<(), TooLarge> {
        if needed <= self.0 {
            return Ok(());
        }
        let (job, advice) = describe();
        Err(TooLarge {
            job,
            needed,
            available: self.0,
            advice,
        })
    }

    /// How many pieces of work to do at once beside what stays `resident`: one per thread, as far as
    /// half of the limit allows, and at least one.
    pub fn at_once(self, resident: f64, each: f64) -> usize {
        let room = ((self.0 / 2.0 - resident) / each.max(1.0)) as usize;
        room.clamp(1, rayon::current_num_threads())
    }
}

impl TooLarge {
    /// The sizes and the advice as one sentence.
    pub fn message(&self) -> Message {
        let [needed, available] =
            [self.needed, self.available].map(|bytes| ByteSize(bytes as u64).display().si());
        let sizes = format!(
            "{} needs about {needed} of memory and has {available}; ",
            self.job
        );
        Message::from(sizes) + self.advice.clone()
    }
}

/// The bytes of an input, of its graph and of the search behind that.
pub(crate) fn input_and_graph(shape: Shape, graph: Option<&GraphSpec>) -> f64 {
    let of_graph = |graph: &GraphSpec| {
        graph.cost(shape).bytes + GraphSpec::shared_cost(std::slice::from_ref(graph), shape).bytes
    };
    shape.bytes() + graph.map_or_default(of_graph)
}
