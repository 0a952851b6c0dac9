//! What a caller says about a long job, and what it hears back.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::backend::{Adapter, cpu};

/// Where to do the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Whichever should finish first. A short job never opens an adapter, and a software adapter
    /// is never used.
    #[default]
    Auto,
    /// The threads of the current rayon pool.
    Cpu,
    /// The best adapter there is, software included.
    Gpu,
}

/// Something that happens during a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// Another step is finished.
    Progress {
        /// Work done so far.
        done: u64,
        /// Work in all.
        total: u64,
    },
    /// Something a user should know, such as a change of back end.
    Note(String),
    /// A search has a new best candidate, with this value of its objective.
    Best(f64),
}

/// How to run a job. The default is [`Backend::Auto`], in silence.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) backend: Backend,
    pub(crate) adapter: Option<String>,
    pub(crate) force: bool,
    pub(crate) time_limit: Option<Duration>,
    stop: Option<Arc<AtomicBool>>,
    observer: Option<Arc<dyn Fn(Event) + Send + Sync>>,
}

impl Options {
    /// Chooses the back end.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Uses only an adapter whose [description](Adapter) contains `name`, in either case.
    pub fn adapter(self, name: impl Into<String>) -> Self {
        Self { adapter: Some(name.into()), ..self }
    }

    /// Whether to run a job that is estimated at more than a day.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Ends a search after this long, and refuses any other job that is estimated to take longer.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Stops soon after `flag` is set: a search with its best so far, any other job with
    /// [`Error::Stopped`](crate::Error::Stopped).
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: Some(flag), ..self }
    }

    /// Calls `observer` with each [`Event`].
    pub fn observer(self, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    pub(crate) fn only(self, processor: &Processor) -> Self {
        match processor {
            Processor::Cpu(_) => self.backend(Backend::Cpu),
            Processor::Gpu(adapter) => self.backend(Backend::Gpu).adapter(adapter.to_string()),
        }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    pub(crate) fn tell(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { backend, adapter, force, .. } = self;
        let mut options = f.debug_struct("Options");
        options
            .field("backend", backend)
            .field("adapter", adapter)
            .field("force", force)
            .finish_non_exhaustive()
    }
}

/// What did a part of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Processor {
    /// The CPU, on this many threads.
    Cpu(usize),
    /// A GPU, or software that stands in for one.
    Gpu(Adapter),
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu(1) => write!(f, "CPU ({}, 1 thread)", cpu::instruction_set()),
            Self::Cpu(threads) => write!(f, "CPU ({}, {threads} threads)", cpu::instruction_set()),
            Self::Gpu(adapter) => adapter.fmt(f),
        }
    }
}

/// The part of a job that one processor did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stint {
    /// What did it.
    pub processor: Processor,
    /// How many states, draws or deck sizes.
    pub items: u64,
    /// Time spent opening the device, compiling the kernel and checking a first batch.
    pub setup: Duration,
    /// Time spent on the items.
    pub work: Duration,
}

impl Stint {
    /// Items a second, set-up apart.
    pub fn rate(&self) -> f64 {
        self.items as f64 / self.work.as_secs_f64().max(1e-9)
    }
}
