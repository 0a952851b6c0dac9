//! Where the work is done: a program compiled for each processor, and the driver that runs a job on them.

pub(crate) mod circuit;
pub(crate) mod cpu;
pub(crate) mod gpu;
pub(crate) mod job;
mod step;

pub use gpu::{Adapter, adapters};
pub(crate) use job::Job;
pub use job::{Backend, Options, Processor, WorkShare};
pub(crate) use step::{Engine, Merge, Pace};
