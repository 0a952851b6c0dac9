use std::sync::{Arc, Mutex};

use super::*;
use crate::base::{ErrorKind, Event, Watch};
use crate::testing::gpu_or_skip;

/// Records the stretches it is given. A step sleeps, so that the driver sees the intended speeds.
struct Stretches {
    cpu: Script,
    gpu: Script,
}

#[derive(Clone, Copy)]
struct Script {
    items_a_step: u64,
    steps_until_failure: u32,
    miscounts: bool,
}

fn steady(items_a_step: u64) -> Script {
    Script { items_a_step, steps_until_failure: u32::MAX, miscounts: false }
}

impl Job for Stretches {
    /// Adjacent stretches are joined.
    type Tally = Vec<Range<u64>>;
    const FASTER_ROUTE: &str = "Walk.";

    fn empty_tally(&self) -> Self::Tally {
        Vec::new()
    }

    fn cpu(&self, _: &Watch) -> Result<Box<dyn Engine<Self::Tally>>> {
        Ok(Box::new(self.cpu))
    }

    fn gpu(&self, _: gpu::Device, _: &Watch) -> Result<Box<dyn Engine<Self::Tally>>> {
        Ok(Box::new(self.gpu))
    }
}

impl Engine<Vec<Range<u64>>> for Script {
    fn step(&mut self, remaining: Range<u64>, tally: &mut Vec<Range<u64>>) -> Result<u64> {
        std::thread::sleep(TRIAL / 4);
        self.steps_until_failure =
            self.steps_until_failure.checked_sub(1).ok_or(ErrorKind::Gpu.says("unplugged"))?;
        let end = remaining.end.min(remaining.start + self.items_a_step);
        match tally.last_mut() {
            Some(last) if last.end == remaining.start => last.end = end,
            _ => tally.push(remaining.start + u64::from(self.miscounts)..end),
        }
        Ok(end)
    }
}

/// Whether each share was a GPU's, and the notes.
fn drive(backend: Backend, job: Stretches, total: u64) -> Result<(Vec<bool>, String)> {
    let notes = Arc::new(Mutex::new(String::new()));
    let heard = notes.clone();
    let options = Options::default().backend(backend).observer(move |event| {
        if let Event::Note(note) = event {
            *heard.lock().unwrap() += &note;
        }
    });
    let mut tally = Vec::new();
    let driver = Driver {
        job: &job,
        total,
        remaining: 0..total,
        tally: &mut tally,
        options: &options,
        after_step: &mut |_, _| Ok(()),
    };
    let shares = driver.run(crate::testing::open_gpu)?;
    assert_eq!((tally.len(), &tally[0]), (1, &(0..total)), "every item once");
    assert_eq!(shares.iter().map(|share| share.items).sum::<u64>(), total);
    let on_gpu = shares.iter().map(|share| matches!(share.processor, Processor::Gpu(_)));
    Ok((on_gpu.collect(), notes.lock().unwrap().clone()))
}

#[test]
fn auto_moves_a_long_job_to_a_faster_gpu() {
    gpu_or_skip!();
    let job = Stretches { cpu: steady(SAMPLE), gpu: steady(100 * SAMPLE) };
    assert_eq!(drive(Backend::Auto, job, 1000 * SAMPLE).unwrap(), (vec![false, true], String::new()));
}

#[test]
fn auto_leaves_a_slower_gpu() {
    gpu_or_skip!();
    let job = Stretches { cpu: steady(100 * SAMPLE), gpu: steady(SAMPLE) };
    assert_eq!(drive(Backend::Auto, job, 3000 * SAMPLE).unwrap().0, [true, false]);
}

#[test]
fn the_cpu_finishes_what_a_failed_gpu_began() {
    gpu_or_skip!();
    let job = Stretches { cpu: steady(SAMPLE), gpu: Script { steps_until_failure: 3, ..steady(SAMPLE) } };
    let (shares, notes) = drive(Backend::Gpu, job, 5 * SAMPLE).unwrap();
    assert_eq!(shares, [true, false]);
    assert!(notes.contains("unplugged"), "{notes}");
}

#[test]
fn a_gpu_that_miscounts_is_not_used() {
    gpu_or_skip!();
    let job = || Stretches { cpu: steady(SAMPLE), gpu: Script { miscounts: true, ..steady(SAMPLE) } };
    assert_eq!(drive(Backend::Gpu, job(), SAMPLE).unwrap_err().kind(), ErrorKind::Gpu);
    let (shares, notes) = drive(Backend::Auto, job(), 30 * SAMPLE).unwrap();
    assert_eq!(shares, [false]);
    assert!(notes.contains("disagrees with the CPU"), "{notes}");
}

#[test]
fn more_than_a_day_needs_force() {
    let job = Stretches { cpu: steady(1), gpu: steady(1) };
    let error = drive(Backend::Cpu, job, 1 << 40).unwrap_err();
    assert!(error.kind() == ErrorKind::NeedsForce && error.message().contains("years"), "{error}");
    assert_eq!(error.help(), ["Walk."]);
}
