//! What the unit tests share.

mod conformance;
mod fuzz;
mod random;
mod survey;

pub use fuzz::{fuzz, mutated};
pub use random::{random_game, random_scenario};

use crate::base::{ErrorKind, Result, Watch, at_once};
use crate::language::Scenario;
use crate::methods::Distribution;

/// Opens the best adapter, or ends the test with a word of why.
macro_rules! gpu_or_skip {
    () => {{
        let Some(device) = $crate::testing::gpu() else { return };
        device
    }};
}
pub(crate) use gpu_or_skip;

pub fn open_gpu() -> Result<crate::backend::gpu::Device> {
    at_once(crate::backend::gpu::open(&Default::default(), false, &Watch::default()))?.remove(0)
}

pub fn gpu() -> Option<crate::backend::gpu::Device> {
    use std::io::Write;
    match open_gpu() {
        Err(error)
            if error.kind() == ErrorKind::NoAdapter && std::env::var_os("DECKMATH_REQUIRE_GPU").is_none() =>
        {
            // The test harness would swallow `eprintln!`.
            _ = writeln!(std::io::stderr(), "skipped: this test needs a GPU adapter");
            None
        }
        device => Some(device.unwrap()),
    }
}

/// Checks that `wgsl` is valid without optional features, and translates for Vulkan, Metal and DX12.
pub fn assert_portable(wgsl: &str) {
    use naga::back::{hlsl, msl, spv};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module =
        naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    spv::write_vec(&module, &info, &Default::default(), None).unwrap();
    msl::write_string(&module, &info, &Default::default(), &Default::default()).unwrap();
    hlsl::Writer::new(&mut String::new(), &Default::default(), &Default::default())
        .write(&module, &info, None)
        .unwrap();
}

pub fn reference_counts(scenario: &Scenario) -> Distribution {
    Distribution::new(
        scenario,
        crate::language::reference::count(
            scenario,
            &mut crate::methods::strategy::player(scenario, None),
            &Watch::default(),
        )
        .unwrap(),
    )
}
