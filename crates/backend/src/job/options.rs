//! What a caller says about a job.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Processor;
use crate::gpu::AdapterChoice;
use deckmath_base::{Detail, Event, Watch};

/// Where to do the work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU and every hardware adapter at once, each by its measured speed. A short job never opens
    /// an adapter.
    #[default]
    Auto,
    /// The threads of the current rayon pool.
    Cpu,
    /// The best adapter there is, software included.
    Gpu,
}

/// How to run a job. The default is [`Backend::Auto`], in silence.
#[derive(Clone, Default)]
pub struct Options {
    backend: Backend,
    adapter: AdapterChoice,
    force: bool,
    ordered: bool,
    top: usize,
    fractions: bool,
    distribution: Option<bool>,
    memory_limit: Option<usize>,
    /// Whether the job's progress is saved, so that it is worth beginning even if it cannot end in time.
    resumable: bool,
    /// Whether another method will answer if this one gives up, so that it need not be sure before it does.
    has_fallback: bool,
    watch: Watch,
}

impl Options {
    /// Chooses the back end.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Uses only the adapter of that [number](crate::Adapter::number), or else one whose description or
    /// driver contains `name`, in either case. `all` shares the job among every adapter.
    pub fn adapter(mut self, name: impl Into<String>) -> Self {
        self.adapter.name = Some(name.into());
        self
    }

    /// Of several equally good cards, takes this one, counted from 0 in the order of the PCI bus and
    /// round again past the last. Processes that share a machine should each take another.
    pub fn card(mut self, turn: u64) -> Self {
        self.adapter.turn = Some(turn);
        self
    }

    /// Whether to enumerate every ordering, even where the rules ignore order.
    pub fn ordered(self, ordered: bool) -> Self {
        Self { ordered, ..self }
    }

    /// Whether a game's answers must be fractions, whatever that costs. Otherwise they are decimals with a bound where
    /// fractions would cost several times all the rest.
    pub fn fractions(self, fractions: bool) -> Self {
        Self { fractions, ..self }
    }

    /// Whether to work out the chance of each number that a game can come to, besides their mean. By default that is
    /// done if it is cheap.
    pub fn distribution(self, is_wanted: bool) -> Self {
        Self { distribution: Some(is_wanted), ..self }
    }

    /// How many of the best candidates a search lists. The default is none.
    pub fn top(self, candidates: usize) -> Self {
        Self { top: candidates, ..self }
    }

    /// How many bytes `exact` may fill with partial deals or the states of a game. The default is 1 GiB.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Whether to run a job that is estimated at more than a day, or for `exact` at more than a minute.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Ends a job after this long: a search with its best so far, any other with a
    /// [`TimeLimit`](deckmath_base::ErrorKind::TimeLimit) error, which comes at once if it is estimated to take longer.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { watch: self.watch.limited_to(limit), ..self }
    }

    /// Stops within half a second once `flag` is set: a search with its best so far, any other job with
    /// [`ErrorKind::Stopped`](deckmath_base::ErrorKind::Stopped).
    pub fn stop_when(mut self, flag: Arc<AtomicBool>) -> Self {
        self.watch.stop = Some(flag);
        self
    }

    /// Calls `observer` with each [`Event`].
    pub fn observer(mut self, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.watch.observer = Some(Arc::new(observer));
        self
    }

    /// Has `exact` and `enumerate` tell the [observer](Self::observer) how they go about their work.
    pub fn explain(mut self, detail: Detail) -> Self {
        self.watch.detail = detail;
        self
    }

    /// With the time limit running, so that several jobs share it.
    pub fn start(&self) -> Self {
        Self { watch: self.watch.start(), ..self.clone() }
    }
}

/// [`Options`] as a method reads them. Callers only set them, so `deckmath` does not export this.
pub trait Terms {
    fn watch(&self) -> &Watch;
    fn chosen_backend(&self) -> Backend;
    fn adapter_choice(&self) -> &AdapterChoice;
    fn is_forced(&self) -> bool;
    fn is_ordered(&self) -> bool;
    fn is_resumable(&self) -> bool;
    fn has_fallback(&self) -> bool;
    fn needs_fractions(&self) -> bool;
    fn wants_distribution(&self) -> Option<bool>;
    /// How many candidates a search lists.
    fn places(&self) -> usize;
    fn most_bytes(&self) -> usize;

    fn with_watch(&self, watch: Watch) -> Self;
    fn resumable(&self, resumable: bool) -> Self;
    fn with_fallback(&self) -> Self;
    /// With that `share` of the time that is left.
    fn share(&self, share: f64) -> Self;
    fn only(&self, processor: &Processor) -> Self;
}

impl Terms for Options {
    fn watch(&self) -> &Watch {
        &self.watch
    }

    fn chosen_backend(&self) -> Backend {
        self.backend
    }

    fn adapter_choice(&self) -> &AdapterChoice {
        &self.adapter
    }

    fn is_forced(&self) -> bool {
        self.force
    }

    fn is_ordered(&self) -> bool {
        self.ordered
    }

    fn has_fallback(&self) -> bool {
        self.has_fallback
    }

    fn is_resumable(&self) -> bool {
        self.resumable
    }

    fn needs_fractions(&self) -> bool {
        self.fractions
    }

    fn wants_distribution(&self) -> Option<bool> {
        self.distribution
    }

    fn places(&self) -> usize {
        self.top
    }

    fn most_bytes(&self) -> usize {
        self.memory_limit.unwrap_or(1 << 30)
    }

    fn with_watch(&self, watch: Watch) -> Self {
        Self { watch, ..self.clone() }
    }

    fn with_fallback(&self) -> Self {
        Self { has_fallback: true, ..self.clone() }
    }

    fn resumable(&self, resumable: bool) -> Self {
        Self { resumable, ..self.clone() }
    }

    fn share(&self, share: f64) -> Self {
        self.with_watch(self.watch.share(share))
    }

    fn only(&self, processor: &Processor) -> Self {
        match processor {
            Processor::Cpu(_) => self.clone().backend(Backend::Cpu),
            Processor::Gpu(adapter) => {
                self.clone().backend(Backend::Gpu).adapter(adapter.number().to_string())
            }
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { backend, adapter, force, .. } = self;
        let mut options = f.debug_struct("Options");
        options
            .field("backend", backend)
            .field("adapter", &adapter.name)
            .field("force", force)
            .finish_non_exhaustive()
    }
}
