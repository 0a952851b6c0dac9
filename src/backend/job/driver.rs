//! Chooses a processor for a job, and takes it through to the end.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Backend, Engine, Event, Job, Options, Processor, Stint};
use crate::backend::gpu;
use crate::base::Error;

/// How long a processor works before its speed is believed. The work counts towards the job.
const TRIAL: Duration = Duration::from_millis(200);
/// Opening an adapter and compiling a shader take a good part of this.
const WORTH_A_GPU: Duration = Duration::from_secs(1);
const DAY: f64 = 86_400.0;
/// Items that a GPU must get right, by the CPU's account, before it is trusted.
const SAMPLE: u64 = 20_011;

/// Adds all of `range` to `tally`, and says which processors did how much. The one that finished
/// comes last. `after_step` sees the tally after each step, with the first index still to do; an
/// error from it ends the job.
pub fn run<J: Job>(
    job: &J,
    range: Range<u64>,
    tally: &mut J::Tally,
    options: &Options,
    after_step: &mut AfterStep<'_, J::Tally>,
) -> Result<Vec<Stint>, Error> {
    let software_too = options.backend == Backend::Gpu;
    let open = || gpu::Device::open(options.adapter.as_deref(), software_too);
    Driver { job, total: range.end - range.start, remaining: range, tally, options, after_step }.run(open)
}

pub type AfterStep<'a, Tally> = dyn FnMut(&mut Tally, u64) -> Result<(), Error> + 'a;

struct Driver<'a, J: Job> {
    job: &'a J,
    total: u64,
    remaining: Range<u64>,
    tally: &'a mut J::Tally,
    options: &'a Options,
    after_step: &'a mut AfterStep<'a, J::Tally>,
}

struct Worker<'a, Tally> {
    engine: Box<dyn Engine<Tally> + 'a>,
    stint: Stint,
}

impl<'a, Tally> Worker<'a, Tally> {
    fn new(engine: Box<dyn Engine<Tally> + 'a>, processor: Processor, started: Instant) -> Self {
        Self { engine, stint: Stint { processor, items: 0, setup: started.elapsed(), work: Duration::ZERO } }
    }
}

impl<'a, J: Job> Driver<'a, J> {
    fn run(mut self, open: impl Fn() -> Result<gpu::Device, Error>) -> Result<Vec<Stint>, Error> {
        let started = Instant::now();
        let mut cpu = Worker::new(self.job.cpu()?, Processor::Cpu(rayon::current_num_threads()), started);
        let mut gpu = match self.options.backend {
            Backend::Cpu => None,
            Backend::Gpu => Some(self.start_gpu(open, &mut cpu)?),
            Backend::Auto => {
                self.work(&mut cpu, TRIAL)?;
                let worthwhile = self.seconds_left(&cpu) > WORTH_A_GPU.as_secs_f64();
                match worthwhile.then(|| self.start_gpu(open, &mut cpu)).transpose() {
                    Err(Error::NoAdapter) => self.note("no hardware GPU was found; using the CPU".into()),
                    Err(error @ (Error::Gpu(_) | Error::Limit(_))) => {
                        self.note(format!("{error}; using the CPU"))
                    }
                    gpu => gpu?,
                }
            }
        };
        if let Some(gpu) = &mut gpu {
            match self.finish_unless_slower(gpu, cpu.stint.rate()) {
                Err(error @ Error::Gpu(_)) => {
                    _ = self.note(format!("{error}; the CPU carries on from the last good batch"))
                }
                finished => finished?,
            }
        }
        let cpu_finishes = !self.remaining.is_empty();
        self.finish_unless_slower(&mut cpu, 0.0)?;

        let mut stints: Vec<Stint> = [cpu].into_iter().chain(gpu).map(|worker| worker.stint).collect();
        stints.retain(|stint| stint.items > 0);
        if cpu_finishes {
            stints.reverse();
        }
        Ok(stints)
    }

    fn note(&self, note: String) -> Option<Worker<'a, J::Tally>> {
        self.options.tell(Event::Note(note));
        None
    }

    fn start_gpu(
        &self,
        open: impl Fn() -> Result<gpu::Device, Error>,
        cpu: &mut Worker<'a, J::Tally>,
    ) -> Result<Worker<'a, J::Tally>, Error> {
        let started = Instant::now();
        let device = open()?;
        let processor = Processor::Gpu(device.adapter().clone());
        let mut engine = self.job.gpu(device)?;

        // The start of a range is full of zero digits, so take the sample from well inside it.
        let Range { start, end } = self.remaining;
        let first = start + (end - start).saturating_sub(SAMPLE) / 13 * 8;
        let sample = first..end.min(first.saturating_add(SAMPLE));
        if self.tally_of(&mut *engine, sample.clone())? != self.tally_of(&mut *cpu.engine, sample)? {
            return Err(Error::Gpu(format!("{processor} disagrees with the CPU on a first batch")));
        }
        Ok(Worker::new(engine, processor, started))
    }

    fn tally_of(&self, engine: &mut dyn Engine<J::Tally>, mut range: Range<u64>) -> Result<J::Tally, Error> {
        let mut tally = self.job.empty_tally();
        while !range.is_empty() {
            range.start = engine.step(range.clone(), &mut tally)?;
        }
        Ok(tally)
    }

    /// Has `worker` finish the job, unless its trial shows it to be below `rate_to_beat`.
    fn finish_unless_slower(
        &mut self,
        worker: &mut Worker<'a, J::Tally>,
        rate_to_beat: f64,
    ) -> Result<(), Error> {
        self.work(worker, TRIAL)?;
        if worker.stint.rate() < rate_to_beat {
            return Ok(());
        }
        let (seconds, processor) = (self.seconds_left(worker), &worker.stint.processor);
        let refusal = |advice: String| {
            Err(Error::Limit(format!("this would take about {} on {processor}. {advice}", roughly(seconds))))
        };
        if self.options.time_limit.is_some_and(|limit| seconds > limit.as_secs_f64()) {
            return refusal("That is over the time limit".into());
        }
        if seconds > DAY && !self.options.force {
            return refusal(format!("{} To run it anyway, add `--force`", J::FASTER_ROUTE));
        }
        self.work(worker, Duration::MAX)
    }

    /// Takes steps until the job ends or `worker` has worked for `time` in all.
    fn work(&mut self, worker: &mut Worker<'a, J::Tally>, time: Duration) -> Result<(), Error> {
        while !self.remaining.is_empty() && worker.stint.work < time {
            if self.options.is_stopped() {
                return Err(Error::Stopped);
            }
            let started = Instant::now();
            let reached = worker.engine.step(self.remaining.clone(), self.tally)?;
            worker.stint.work += started.elapsed();
            worker.stint.items += reached - self.remaining.start;
            self.remaining.start = reached;
            (self.after_step)(self.tally, reached)?;
            self.options.tell(Event::Progress {
                done: self.total - (self.remaining.end - reached),
                total: self.total,
            });
        }
        Ok(())
    }

    fn seconds_left(&self, worker: &Worker<'a, J::Tally>) -> f64 {
        match self.remaining.end - self.remaining.start {
            0 => 0.0,
            items => items as f64 / worker.stint.rate(),
        }
    }
}

fn roughly(seconds: f64) -> String {
    let units = [(365.25 * DAY, "years"), (DAY, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| seconds >= 2.0 * unit).unwrap_or((1.0, "seconds"));
    format!("{:.0} {name}", seconds / unit)
}

#[cfg(test)]
mod tests;
