//! Chooses a processor for a job, and takes it through to the end.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Backend, Engine, Job, Options, Processor, WorkShare};
use crate::backend::gpu;
use crate::base::{ErrorKind, Result};

/// How long a processor works before its speed is believed. The work counts towards the job.
const TRIAL: Duration = Duration::from_millis(200);
/// Opening an adapter and compiling a shader take a good part of this.
const WORTH_A_GPU: Duration = Duration::from_secs(1);
const DAY: f64 = 86_400.0;
/// A GPU must get a sample right, by the CPU's account, before it is trusted: this many items and
/// more, so that whole workgroups lie inside it and both its ends are ragged.
const SAMPLE: u64 = 20_011;
const WORKGROUPS_IN_SAMPLE: u64 = 3;

/// Adds all of `range` to `tally`, and says which processors did how much. The one that finished
/// comes last. `after_step` sees the tally after each step, with the first index still to do; an
/// error from it ends the job.
pub fn run<J: Job>(
    job: &J,
    range: Range<u64>,
    tally: &mut J::Tally,
    options: &Options,
    after_step: &mut AfterStep<'_, J::Tally>,
) -> Result<Vec<WorkShare>> {
    let (options, software_too) = (&options.start(), options.backend == Backend::Gpu);
    let open = || gpu::open(&options.adapter, software_too, &options.watch);
    Driver { job, total: range.end - range.start, remaining: range, tally, options, after_step }.run(open)
}

pub type AfterStep<'a, Tally> = dyn FnMut(&mut Tally, u64) -> Result + 'a;

struct Driver<'a, J: Job> {
    job: &'a J,
    total: u64,
    remaining: Range<u64>,
    tally: &'a mut J::Tally,
    options: &'a Options,
    after_step: &'a mut AfterStep<'a, J::Tally>,
}

struct Participant<'a, Tally> {
    engine: Box<dyn Engine<Tally> + 'a>,
    share: WorkShare,
}

impl<'a, Tally> Participant<'a, Tally> {
    fn new(engine: Box<dyn Engine<Tally> + 'a>, processor: Processor, started: Instant) -> Self {
        Self {
            engine,
            share: WorkShare { processor, items: 0, setup: started.elapsed(), work: Duration::ZERO },
        }
    }
}

impl<'a, J: Job> Driver<'a, J> {
    fn run(mut self, open: impl Fn() -> Result<gpu::Device>) -> Result<Vec<WorkShare>> {
        let started = Instant::now();
        let mut cpu = Participant::new(
            self.job.cpu(&self.options.watch)?,
            Processor::Cpu(rayon::current_num_threads()),
            started,
        );
        let mut gpu = match self.options.backend {
            Backend::Cpu => None,
            Backend::Gpu => Some(self.start_gpu(open, &mut cpu)?),
            Backend::Auto => {
                self.work(&mut cpu, TRIAL)?;
                let worthwhile = self.seconds_left(&cpu) > WORTH_A_GPU.as_secs_f64();
                if worthwhile { self.try_gpu(open, &mut cpu)? } else { None }
            }
        };
        if let Some(gpu) = &mut gpu {
            match self.finish_unless_slower(gpu, cpu.share.rate()) {
                Err(error) if error.kind() == ErrorKind::Gpu => {
                    self.options.watch.note(format!("{error}; the CPU carries on from the last good batch"))
                }
                finished => finished?,
            }
        }
        let cpu_finishes = !self.remaining.is_empty();
        self.finish_unless_slower(&mut cpu, 0.0)?;

        let mut shares: Vec<WorkShare> = [cpu].into_iter().chain(gpu).map(|worker| worker.share).collect();
        shares.retain(|share| share.items > 0);
        if cpu_finishes {
            shares.reverse();
        }
        Ok(shares)
    }

    /// A GPU is optional here, so whatever is wrong with it is only worth a note.
    fn try_gpu(
        &self,
        open: impl Fn() -> Result<gpu::Device>,
        cpu: &mut Participant<'a, J::Tally>,
    ) -> Result<Option<Participant<'a, J::Tally>>> {
        let error = match self.start_gpu(open, cpu) {
            Ok(gpu) => return Ok(Some(gpu)),
            Err(error) => error,
        };
        match error.kind() {
            ErrorKind::NoAdapter => self.options.watch.note("no hardware GPU was found; using the CPU"),
            ErrorKind::Gpu | ErrorKind::Limit => self.options.watch.note(format!("{error}; using the CPU")),
            _ => return Err(error),
        }
        Ok(None)
    }

    fn start_gpu(
        &self,
        open: impl Fn() -> Result<gpu::Device>,
        cpu: &mut Participant<'a, J::Tally>,
    ) -> Result<Participant<'a, J::Tally>> {
        let started = Instant::now();
        let device = open()?;
        let processor = Processor::Gpu(device.adapter().clone());
        let mut engine = self.job.gpu(device, &self.options.watch)?;

        // The start of a range is full of zero digits, so take the sample from well inside it.
        let Range { start, end } = self.remaining;
        let items = SAMPLE + WORKGROUPS_IN_SAMPLE * engine.width();
        let first = start + (end - start).saturating_sub(items) / 13 * 8;
        let sample = first..end.min(first.saturating_add(items));
        if self.tally_of(&mut *engine, sample.clone())? != self.tally_of(&mut *cpu.engine, sample)? {
            return Err(ErrorKind::Gpu.says(format!("{processor} disagrees with the CPU on a first batch")));
        }
        Ok(Participant::new(engine, processor, started))
    }

    fn tally_of(&self, engine: &mut dyn Engine<J::Tally>, mut range: Range<u64>) -> Result<J::Tally> {
        let mut tally = self.job.empty_tally();
        while !range.is_empty() {
            self.options.watch.check()?;
            range.start = engine.step(range.clone(), &mut tally)?;
        }
        Ok(tally)
    }

    /// Has `worker` finish the job, unless its trial shows it to be below `rate_to_beat`.
    fn finish_unless_slower(&mut self, worker: &mut Participant<'a, J::Tally>, rate_to_beat: f64) -> Result {
        self.work(worker, TRIAL)?;
        if worker.share.rate() < rate_to_beat {
            return Ok(());
        }
        let (seconds, processor) = (self.seconds_left(worker), &worker.share.processor);
        let estimate = format!("this would take about {} on {processor}", roughly(seconds));
        if seconds > self.options.watch.time_left().as_secs_f64() && !self.options.resumable {
            return Err(ErrorKind::TimeLimit.says(format!("{estimate}, which is over the time limit")));
        }
        if seconds > DAY && !self.options.force {
            return Err(ErrorKind::NeedsForce.says(estimate).with_help(J::FASTER_ROUTE));
        }
        self.work(worker, Duration::MAX)
    }

    /// Takes steps until the job ends or `worker` has worked for `time` in all.
    fn work(&mut self, worker: &mut Participant<'a, J::Tally>, time: Duration) -> Result {
        while !self.remaining.is_empty() && worker.share.work < time {
            self.options.watch.check()?;
            let started = Instant::now();
            let reached = worker.engine.step(self.remaining.clone(), self.tally)?;
            worker.share.work += started.elapsed();
            worker.share.items += reached - self.remaining.start;
            self.remaining.start = reached;
            (self.after_step)(self.tally, reached)?;
            self.options.watch.progress(self.total - (self.remaining.end - reached), self.total);
        }
        Ok(())
    }

    fn seconds_left(&self, worker: &Participant<'a, J::Tally>) -> f64 {
        match self.remaining.end - self.remaining.start {
            0 => 0.0,
            items => items as f64 / worker.share.rate(),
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
