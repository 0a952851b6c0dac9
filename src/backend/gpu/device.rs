//! An open adapter whose every way of failing becomes an [`Error`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use super::adapter::{Adapter, discover, hardware_is_possible, named};
use crate::base::Error;

#[derive(Clone)]
pub struct Device {
    adapter: Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first thing that wgpu reported through a callback.
    failure: Arc<OnceLock<String>>,
}

impl Device {
    /// Opens the best adapter whose description contains `name`, with default limits and no
    /// optional features, so that a shader that runs on one runs on all.
    pub fn open(name: Option<&str>, software_too: bool) -> Result<Self, Error> {
        if !software_too && name.is_none() && !hardware_is_possible() {
            return Err(Error::NoAdapter);
        }
        let (adapter, handle) = choose(discover(), name, software_too)?;
        let opened = pollster::block_on(handle.request_device(&wgpu::DeviceDescriptor::default()));
        let (device, queue) =
            opened.map_err(|error| Error::Gpu(format!("cannot open {adapter}: {error}")))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, cause| {
            _ = on_loss.set(format!("the device was lost {cause}").trim_end().into())
        });
        Ok(Self { adapter, device, queue, failure })
    }

    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// Runs `calls` into wgpu, which reports some failures by callback and some by panic.
    pub(super) fn attempt<T>(&self, calls: impl FnOnce() -> Result<T, String>) -> Result<T, Error> {
        let result = catch_unwind(AssertUnwindSafe(calls));
        match (self.failure.get(), result) {
            (Some(failure), _) => Err(Error::Gpu(failure.clone())),
            (None, Ok(result)) => result.map_err(Error::Gpu),
            (None, Err(panic)) => {
                let cause =
                    panic.downcast::<String>().map_or_else(|_| "the driver gave up".into(), |cause| *cause);
                Err(Error::Gpu(cause))
            }
        }
    }

    #[cfg(test)]
    pub fn unplug(&self) {
        self.device.destroy();
    }
}

fn choose<T>(
    found: Vec<(Adapter, T)>,
    name: Option<&str>,
    software_too: bool,
) -> Result<(Adapter, T), Error> {
    named(found, name)?
        .into_iter()
        .find(|(adapter, _)| software_too || !adapter.is_software())
        .ok_or(Error::NoAdapter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_in_either_case_and_software_is_opt_in() {
        let adapter = |name: &str, kind| Adapter {
            name: name.into(),
            api: "Vulkan".into(),
            kind,
            driver: String::new(),
        };
        let found = || vec![(adapter("Card", "discrete"), 0), (adapter("Pipe", "software"), 1)];
        let chosen = |name, software_too| choose(found(), name, software_too).map(|(_, number)| number);
        assert!(matches!(chosen(None, true), Ok(0)));
        assert!(matches!(chosen(Some("pIPE"), true), Ok(1)));
        assert!(matches!(chosen(Some("pipe"), false), Err(Error::NoAdapter)));
        assert!(matches!(chosen(Some("other"), true), Err(Error::Input(_))));
    }
}
