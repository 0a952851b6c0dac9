//! Devices and batches. Nothing here knows about cards.

mod adapter;
mod batches;
mod device;
mod kernel;

pub use adapter::{Adapter, adapters, matching};
pub use batches::{Batch, Batches, Shader};
pub use device::Device;
pub use kernel::Kernel;
