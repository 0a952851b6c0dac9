//! Finding the GPUs of this machine.

use std::fmt;

use wgpu::DeviceType;

use crate::base::Error;

/// A GPU, or software that stands in for one. It displays as `NAME (API, KIND)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// The name its driver gives.
    pub name: String,
    /// `Vulkan`, `Metal` or `Dx12`.
    pub api: String,
    /// `discrete`, `integrated`, `virtual`, `other` or `software`.
    pub kind: &'static str,
    /// The driver's name and version.
    pub driver: String,
}

/// Likely fastest first.
const KINDS: [(DeviceType, &str); 5] = [
    (DeviceType::DiscreteGpu, "discrete"),
    (DeviceType::IntegratedGpu, "integrated"),
    (DeviceType::VirtualGpu, "virtual"),
    (DeviceType::Other, "other"),
    (DeviceType::Cpu, "software"),
];

impl Adapter {
    /// Whether it runs on the CPU, so that its speed says nothing about a real card.
    pub fn is_software(&self) -> bool {
        self.kind == "software"
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}, {})", self.name, self.api, self.kind)
    }
}

/// The adapters of this machine, likely fastest first.
pub fn adapters() -> Vec<Adapter> {
    discover().into_iter().map(|(adapter, _)| adapter).collect()
}

/// The adapters whose description contains `name`.
pub fn matching(name: Option<&str>) -> Result<Vec<Adapter>, Error> {
    Ok(named(discover(), name)?.into_iter().map(|(adapter, _)| adapter).collect())
}

/// It is an error if there are adapters and none has that name.
pub(super) fn named<T>(mut found: Vec<(Adapter, T)>, name: Option<&str>) -> Result<Vec<(Adapter, T)>, Error> {
    if let Some(name) = name.filter(|_| !found.is_empty()) {
        let all: Vec<String> = found.iter().map(|(adapter, _)| adapter.to_string()).collect();
        found.retain(|(adapter, _)| adapter.to_string().to_lowercase().contains(&name.to_lowercase()));
        if found.is_empty() {
            return Err(Error::Input(format!(
                "no adapter matches `{name}`; this machine has: {}",
                all.join("; ")
            )));
        }
    }
    Ok(found)
}

pub(super) fn discover() -> Vec<(Adapter, wgpu::Adapter)> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Debug builds would otherwise load validation layers, and run other code than users do.
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let handles = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let mut found = Vec::new();
    for (device_type, kind) in KINDS {
        for handle in &handles {
            let info = handle.get_info();
            if info.device_type == device_type {
                let driver = format!("{} {}", info.driver, info.driver_info).trim().into();
                found.push((
                    Adapter { name: info.name, api: format!("{:?}", info.backend), kind, driver },
                    handle.clone(),
                ));
            }
        }
    }
    found
}

/// On Linux a card has a device file. Without one, looking for adapters would only load the
/// software driver, which takes ten times the memory of a job on the CPU.
pub(super) fn hardware_is_possible() -> bool {
    let files = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0", "/dev/nvmap"];
    !cfg!(target_os = "linux") || files.iter().any(|file| std::path::Path::new(file).exists())
}
