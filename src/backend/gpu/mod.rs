//! Adapters, devices and checked batches, and a program as a shader.

mod adapter;
mod batches;
mod device;
mod kernel;
pub mod wgsl;

pub use adapter::{Adapter, adapters, matching};
pub use batches::{Batch, Batches, Shader};
pub use device::Device;
pub use kernel::Kernel;
