//! Instructions for each state on a real card, with no card present: Mesa's RADV compiles the shader for
//! an AMD RDNA2, and prints the machine code. The figure is that of the innermost loop that counts states.

use std::ops::RangeInclusive;
use std::process::Command;

use crate::race::{Peers, deckmath, timed};

const NULL_CARD: [(&str, &str); 3] =
    [("RADV_FORCE_FAMILY", "navi21"), ("RADV_PERFTEST", "cswave32"), ("RADV_DEBUG", "shaders,nocache")];

pub fn run(peers: &Peers) {
    let compiler = peers.scratch("isa", "");
    timed(Command::new("cc").arg(peers.file("isa.c")).arg("-o").arg(&compiler).arg("-lvulkan"));
    let drivers = std::fs::read_dir("/usr/share/vulkan/icd.d").expect("Mesa's drivers").flatten();
    let radv = drivers
        .map(|driver| driver.path())
        .find(|path| path.to_string_lossy().contains("radeon"))
        .expect("RADV");
    for (label, scenario) in crate::scenarios::for_kernels(peers) {
        let wgsl = timed(deckmath("enumerate --ordered --emit-wgsl").arg(scenario)).1;
        let spirv = peers.scratch("shader.spv", "");
        std::fs::write(&spirv, bytemuck::cast_slice(&translated(&wgsl))).expect("a scratch file");
        let compiled = Command::new(&compiler)
            .arg(spirv)
            .env("VK_ICD_FILENAMES", &radv)
            .envs(NULL_CARD)
            .output()
            .expect("a run");
        let instructions = innermost_loop(&String::from_utf8_lossy(&compiled.stderr));
        let states =
            wgsl.lines().find_map(|line| line.strip_prefix("const STATES_PER_TURN = ")?.strip_suffix("u;"));
        let states: f64 = states.and_then(|states| states.parse().ok()).expect("a count of states");
        println!("  {label:<56}{instructions:>12}{states:>12}{:>9.2}", instructions as f64 / states);
    }
}

/// With naga's bounds on loops, as wgpu runs it.
fn translated(wgsl: &str) -> Vec<u32> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(wgsl).expect("WGSL");
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .expect("a valid shader");
    naga::back::spv::write_vec(&module, &info, &Default::default(), None).expect("SPIR-V")
}

fn innermost_loop(log: &str) -> usize {
    let listing = log.split_once("\ndisasm").expect("machine code").1;
    let lines = Vec::from_iter(listing.lines().map(|line| line.split(';').next().unwrap_or_default().trim()));
    let jump_back = |(end, line): (usize, &&str)| {
        let (operation, label) = line.split_once(' ')?;
        let is_jump = operation.starts_with("s_branch") || operation.starts_with("s_cbranch");
        lines[..end]
            .iter()
            .position(|line| is_jump && line.strip_suffix(':') == Some(label))
            .map(|start| start..=end)
    };
    let loops = Vec::from_iter(lines.iter().enumerate().filter_map(jump_back));
    let is_innermost = |own: &&RangeInclusive<usize>| {
        !loops.iter().any(|other| other.start() > own.start() && other.end() <= own.end())
    };
    let is_instruction =
        |line: &&&str| ["v_", "s_", "ds_", "buffer"].iter().any(|kind| line.starts_with(kind));
    let counts_states =
        |body: &&RangeInclusive<usize>| lines[(*body).clone()].iter().any(|line| line.contains("_bcnt"));
    loops
        .iter()
        .filter(is_innermost)
        .filter(counts_states)
        .map(|body| lines[body.clone()].iter().filter(is_instruction).count())
        .max()
        .expect("a loop")
}
