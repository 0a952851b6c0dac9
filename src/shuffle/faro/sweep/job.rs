//! A sweep as a [`Job`]: index `i` is the window's `i`-th size.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::tally::{Stretch, Tally};
use super::window::Window;
use super::{cpu, gpu};
use crate::backend::{Backend, Engine, Event, Job, Options, Processor, Stint, job};
use crate::base::Error;

/// Fewer sizes than this never take a day.
const SURELY_FEASIBLE: u64 = 1 << 30;
/// Long enough for the driver to have made its estimate.
const REHEARSAL: Duration = Duration::from_millis(500);

pub struct Sweep {
    pub window: Window,
    /// The latest step's rows, if anyone wants them.
    rows: Option<RefCell<Rows>>,
}

#[derive(Default)]
struct Rows {
    start: u64,
    orders: Vec<Vec<u64>>,
}

impl Sweep {
    pub fn new(window: Window) -> Self {
        Self { window, rows: None }
    }

    pub fn keeping_rows(self) -> Self {
        Self { rows: Some(RefCell::default()), ..self }
    }

    /// Calls `row` with each size and order of the step that has just ended.
    pub fn hand_over_rows(&self, row: &mut impl FnMut(u64, u64) -> ControlFlow<()>) -> Result<(), Error> {
        let Rows { start, orders } = self.rows.as_ref().map(RefCell::take).unwrap_or_default();
        let mut rows = orders.iter().flatten().zip(start..);
        let flow = rows.try_for_each(|(&order, index)| row(self.window.size(index), order));
        flow.continue_value().ok_or(Error::Stopped)
    }

    /// [`job::run`], but with every size that is too large for a GPU left to the CPU.
    pub fn run(
        &self,
        range: Range<u64>,
        tally: &mut Tally,
        options: &Options,
        after_step: &mut dyn FnMut(&mut Tally, u64) -> Result<(), Error>,
    ) -> Result<Vec<Stint>, Error> {
        let border = self.window.index(gpu::SIZE_LIMIT).clamp(range.start, range.end);
        let (low, high) = (range.start..border, border..range.end);
        if high.is_empty() {
            return job::run(self, low, tally, options, after_step);
        }
        self.rehearse(high.clone(), options)?;

        let total = range.end - range.start;
        let mut stints = job::run(self, low, tally, &part_of(options, 0, total), after_step)?;
        let on_gpu = |stint: &Stint| matches!(stint.processor, Processor::Gpu(_));
        if options.backend == Backend::Gpu || stints.last().is_some_and(on_gpu) {
            options
                .tell(Event::Note("the GPU takes only sizes below 2^32; using the CPU from there on".into()));
        }
        let on_cpu = part_of(options, border - range.start, total).backend(Backend::Cpu);
        for mut stint in job::run(self, high, tally, &on_cpu, after_step)? {
            if let Some(earlier) = stints.extract_if(.., |earlier| !on_gpu(earlier)).next() {
                stint.items += earlier.items;
                stint.setup += earlier.setup;
                stint.work += earlier.work;
            }
            stints.push(stint);
        }
        Ok(stints)
    }

    /// Lets the driver refuse a hopeless `range` now, not after minutes of smaller sizes and their rows.
    fn rehearse(&self, range: Range<u64>, options: &Options) -> Result<(), Error> {
        if options.force || range.end - range.start < SURELY_FEASIBLE {
            return Ok(());
        }
        let started = Instant::now();
        let mut stop =
            |_: &mut Tally, _| if started.elapsed() < REHEARSAL { Ok(()) } else { Err(Error::Stopped) };
        match job::run(
            self,
            range,
            &mut Tally::default(),
            &Options::default().backend(Backend::Cpu),
            &mut stop,
        ) {
            Ok(_) | Err(Error::Stopped) => Ok(()),
            Err(refusal) => Err(refusal),
        }
    }

    /// Ends an engine's step: has the threads get `indexes` from `stretch`, and tallies them.
    pub(super) fn record(
        &self,
        indexes: Range<u64>,
        tally: &mut Tally,
        stretch: impl Fn(Range<u64>) -> Stretch + Sync,
    ) {
        let (window, keeping_rows) = (self.window, self.rows.is_some());
        let tallied = |piece: Range<u64>| {
            let (mut part, stretch) = (Tally::default(), stretch(piece.clone()));
            part.add(window, piece.start, &stretch);
            (part, keeping_rows.then_some(stretch.orders))
        };
        let (parts, orders): (Vec<Tally>, Vec<_>) = cpu::segments(indexes.clone()).map(tallied).unzip();
        parts.iter().for_each(|part| tally.merge(part));
        if let Some(rows) = &self.rows {
            rows.replace(Rows { start: indexes.start, orders: orders.into_iter().flatten().collect() });
        }
    }
}

/// `options` for a run that comes after `before` of `total` items, so that progress is of the whole.
fn part_of(options: &Options, before: u64, total: u64) -> Options {
    let whole = options.clone();
    options.clone().observer(move |event| match event {
        Event::Progress { done, .. } => whole.tell(Event::Progress { done: before + done, total }),
        event => whole.tell(event),
    })
}

impl Job for Sweep {
    type Tally = Tally;
    const FASTER_ROUTE: &str = "A narrower window of large sizes shows the same lines.";

    fn empty_tally(&self) -> Tally {
        Tally::default()
    }

    fn cpu(&self) -> Result<Box<dyn Engine<Tally> + '_>, Error> {
        Ok(Box::new(cpu::Segments::new(self)))
    }

    fn gpu(&self, device: crate::backend::gpu::Device) -> Result<Box<dyn Engine<Tally> + '_>, Error> {
        Ok(Box::new(gpu::engine(self, device)?))
    }
}
