//! Adapters, devices and checked batches, and a program as a shader.

mod adapter;
mod batches;
mod choice;
#[cfg_attr(feature = "gpu", path = "present/mod.rs")]
#[cfg_attr(not(feature = "gpu"), path = "absent.rs")]
mod driver;
pub mod wgsl;

pub use adapter::Adapter;
pub use batches::{Batch, Batches, Shader};
pub use choice::{AdapterChoice, adapters, open};
pub use driver::{Device, Kernel};
