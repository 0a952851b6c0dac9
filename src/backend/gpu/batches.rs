//! Feeds a kernel short batches, with the next always queued behind the one that is running.

use std::ops::Range;
use std::time::Instant;

use super::driver::{Kernel, Ticket};
use crate::backend::{Engine, Pace};
use crate::base::Result;

/// What one dispatch needs.
pub struct Batch {
    pub arguments: Vec<u32>,
    pub workgroups: u32,
    pub output_words: usize,
}

/// The host's half of a shader.
pub trait Shader {
    type Tally;

    /// How many items one workgroup takes.
    fn workgroup_items(&self) -> u64;

    fn batch(&self, items: Range<u64>) -> Batch;

    /// Checks a batch's output, and adds it to `tally` only if it passes. A watchdog can cut a
    /// batch short and report success, so the check must notice missing work.
    fn accept(&self, items: Range<u64>, output: &[u32], tally: &mut Self::Tally) -> Result;
}

pub struct Batches<S> {
    shader: S,
    kernel: Kernel,
    pace: Pace,
    queued: Option<(Range<u64>, Ticket)>,
}

impl<S: Shader> Batches<S> {
    pub fn new(shader: S, kernel: Kernel, pace: Pace) -> Self {
        Self { shader, kernel, pace, queued: None }
    }

    fn submit(&self, remaining: Range<u64>) -> Result<(Range<u64>, Ticket)> {
        let items = self.pace.next(&remaining);
        let Batch { arguments, workgroups, output_words } = self.shader.batch(items.clone());
        Ok((items, self.kernel.submit(&arguments, workgroups, output_words)?))
    }
}

impl<S: Shader> Engine<S::Tally> for Batches<S> {
    fn step(&mut self, remaining: Range<u64>, tally: &mut S::Tally) -> Result<u64> {
        let started = Instant::now();
        let is_next =
            |(items, _): &(Range<u64>, Ticket)| items.start == remaining.start && items.end <= remaining.end;
        let (items, ticket) = match self.queued.take().filter(is_next) {
            Some(queued) => queued,
            None => self.submit(remaining.clone())?,
        };
        if items.end < remaining.end {
            self.queued = Some(self.submit(items.end..remaining.end)?);
        }
        self.shader.accept(items.clone(), &self.kernel.collect(ticket)?, tally)?;
        self.pace.record(items.end - items.start, started.elapsed());
        Ok(items.end)
    }

    fn width(&self) -> u64 {
        self.shader.workgroup_items()
    }
}
