//! Enumeration on the GPU: generates `visit_row` for `shaders/enumerate.wgsl`, and feeds it.
//!
//! Each of a row's digits is a loop, and each operation of the rules sits in the outermost loop
//! that knows its operands. The innermost does little more than look at the last card.

use std::ops::Range;

use crate::backend::Pace;
use crate::backend::gpu::wgsl::{self, Code, Module, THREADS};
use crate::backend::gpu::{Batch, Batches, Device, Kernel, Shader};
use crate::base::{Result, Watch};
use crate::program::{Program, Space};

/// Enough to repay the decoding, and far inside lavapipe's 65,535 loop turns for a thread.
const STATES_PER_THREAD: u64 = 1024;
/// Keeps counters and offsets inside 32 bits, and workgroups under 65,535.
const MOST_BATCH_STATES: u64 = 1 << 30;

pub struct Rows {
    space: Space,
    bins: usize,
    /// The first digit that changes within a row.
    split: usize,
    row_states: u64,
}

impl Rows {
    pub fn generate(program: &Program) -> Result<(Self, Module)> {
        let space = program.space.clone();
        let (mut split, mut row_states) = (space.radixes.len(), 1);
        while split > 0
            && row_states * space.radixes[split - 1] <= STATES_PER_THREAD
            && space.radixes.len() - split < 8
        {
            split -= 1;
            row_states *= space.radixes[split];
        }
        let rows = Self { space, bins: program.bins, split, row_states };
        let mut code = Code::new(program)?;
        code.constant("ROW_STATES", row_states);
        code.constant("ROWS_PER_THREAD", rows.per_thread());
        rows.visit_row(&mut code);
        let module = code.finish(&[
            include_str!("../../../shaders/enumerate.wgsl"),
            include_str!("../../../shaders/decode.wgsl"),
        ]);
        Ok((rows, module))
    }

    pub fn engine(self, module: Module, device: Device, watch: &Watch) -> Result<Batches<Self>> {
        let kernel = Kernel::new(device, module.wgsl, module.tables, self.bins + 1, watch)?;
        Ok(Batches::new(self, kernel, Pace::new(THREADS * STATES_PER_THREAD, MOST_BATCH_STATES)))
    }

    fn per_thread(&self) -> u64 {
        STATES_PER_THREAD / self.row_states
    }

    fn visit_row(&self, code: &mut Code) {
        let radixes = &self.space.radixes;
        code.open("fn visit_row(row: u32, first_state: u32, states: u32)");
        code.line("var offset = row;");
        code.line("var state = first_state;");
        for digit in (0..self.split).rev() {
            let last = radixes[digit] - 1;
            code.line(format!("let digit_{digit} = next_digit(&offset, batch.first_row[{digit}], {last}u);"));
        }
        for (digit, radix) in radixes.iter().enumerate() {
            if digit >= self.split {
                code.open(format!("for (var digit_{digit} = 0u; digit_{digit} < {radix}u; digit_{digit}++)"));
            }
            code.apply_rules_up_to(digit);
        }
        code.line(format!("tally(select(NO_BIN, {}, state < states));", code.bin()));
        code.line("state++;");
        for _ in self.split..=radixes.len() {
            code.close();
        }
    }
}

impl Shader for Rows {
    type Tally = Vec<u64>;

    fn workgroup_items(&self) -> u64 {
        THREADS * self.per_thread() * self.row_states
    }

    fn batch(&self, states: Range<u64>) -> Batch {
        let first_row = states.start / self.row_states;
        let rows = states.end.div_ceil(self.row_states) - first_row;
        let mut digits = vec![0; self.split];
        self.space.decode(first_row, &mut digits);
        let header = [rows, states.start % self.row_states, states.end - states.start];
        Batch {
            arguments: header.into_iter().chain(digits).map(|word| word as u32).collect(),
            workgroups: rows.div_ceil(THREADS * self.per_thread()) as u32,
            output_words: self.bins + 1,
        }
    }

    fn accept(&self, states: Range<u64>, output: &[u32], counts: &mut Vec<u64>) -> Result {
        wgsl::accept_histogram(states, output, counts)
    }
}
