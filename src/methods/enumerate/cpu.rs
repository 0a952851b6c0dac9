//! Enumeration on the CPU, a block of states at a time.
//!
//! The rules read planes such as "the fifth card is odd". From one block to the next, the pool of
//! cards that the lanes draw from usually changes in a single slot, so each such plane is kept
//! up to date with at most one XOR and no state is ever decoded on its own.
//!
//! With the cards 1 to 5, a first card of 1 leaves the pool 2 3 4 5, and a first card of 2 leaves
//! 1 3 4 5. Only slot 0 has changed, from even to odd, so "the last card is odd" flips in just the
//! lanes that take slot 0.

use std::ops::Range;

use super::layout::Layout;
use crate::backend::Engine;
use crate::backend::cpu::{Input, LANES, Machine, Plane, Registers, Threads, vectorised};
use crate::base::{Result, Watch};
use crate::program::{Program, Space};

/// Lanes times instructions that take about a millisecond.
const FIRST_STEP: u64 = 1 << 29;

pub struct Blocks<'a> {
    kernel: BlockKernel<'a>,
    threads: Threads<BlockWorker>,
}

/// What all threads share.
struct BlockKernel<'a> {
    space: &'a Space,
    layout: Layout,
    patterns: Vec<Vec<Vec<Plane>>>,
    machine: Machine,
}

struct BlockWorker {
    registers: Registers,
    /// The machine's lane inputs for each pass of the block.
    inputs: Vec<Vec<Plane>>,
    digits: Vec<u64>,
    /// The place in the deck of each card that all lanes share.
    places: Vec<usize>,
    /// For each deal, the pool that `inputs` stand for. Empty until the first block.
    pools: Vec<Vec<usize>>,
    next_pool: Vec<usize>,
}

impl<'a> Blocks<'a> {
    pub fn new(program: &'a Program, watch: &Watch) -> Result<Self> {
        let (space, layout) = (&program.space, Layout::choose(program));
        let machine = Machine::new(program, &|input| layout.varies(input), watch)?;
        let kernel = BlockKernel { space, layout, patterns: layout.patterns(space), machine };
        let first_step = FIRST_STEP / (kernel.machine.len() + space.deck) as u64
            * layout.lanes().min(LANES as u64)
            / LANES as u64;
        let threads = Threads::new(first_step, layout.lanes());
        Ok(Self { kernel, threads })
    }
}

impl Engine<Vec<u64>> for Blocks<'_> {
    fn step(&mut self, remaining: Range<u64>, counts: &mut Vec<u64>) -> Result<u64> {
        let new_worker = || self.kernel.worker();
        let end = self.threads.step(remaining, new_worker, |worker, states| {
            vectorised(
                #[inline(always)]
                || self.kernel.count(worker, states),
            )
        });
        for worker in self.threads.workers() {
            worker.registers.histogram.drain_into(counts);
        }
        Ok(end)
    }
}

impl BlockKernel<'_> {
    #[inline(always)]
    fn count(&self, worker: &mut BlockWorker, states: Range<u64>) {
        let mut next = states.start;
        while next < states.end {
            let Range { start, end } = self.enter_block(worker, next);
            let end = end.min(states.end);
            let wanted = (next - start) as usize..(end - start) as usize;
            for pass in wanted.start / LANES..wanted.end.div_ceil(LANES) {
                let lanes = Plane::of(wanted.start.saturating_sub(pass * LANES)..wanted.end - pass * LANES);
                self.machine.pass(&mut worker.registers, &worker.inputs[pass], &lanes);
            }
            next = end;
        }
    }

    fn worker(&self) -> BlockWorker {
        let plane = |input: &Input, pass: usize| match *input {
            Input::Card { .. } => Plane::EMPTY,
            Input::Digit { digit, bit } => self.patterns[digit - self.layout.split][bit as usize][pass],
        };
        let inputs = |pass: usize| self.machine.lane_inputs.iter().map(|input| plane(input, pass)).collect();
        BlockWorker {
            registers: self.machine.registers(),
            inputs: (0..self.layout.passes()).map(inputs).collect(),
            digits: vec![0; self.layout.split + 1],
            places: Vec::new(),
            pools: vec![Vec::new(); self.space.deals.len()],
            next_pool: Vec::new(),
        }
    }

    /// Readies `worker` for the block that holds `state`, and returns the block's states.
    #[inline(always)]
    fn enter_block(&self, worker: &mut BlockWorker, state: u64) -> Range<u64> {
        let Layout { split, values, stride } = self.layout;
        self.space.decode(state / stride, &mut worker.digits);
        worker.places.clear();
        for (deal, positions) in self.space.deals.iter().enumerate() {
            let pool = &mut worker.next_pool;
            pool.clear();
            pool.extend(0..self.space.deck);
            let shared = positions.start..positions.end.min(split);
            worker.places.extend(shared.map(|position| pool.remove(worker.digits[position] as usize)));
            if positions.end > split {
                self.change_pool(worker, deal);
            }
        }
        self.machine.share(&mut worker.registers, |input| match *input {
            Input::Card { position, ref marks } => marks[worker.places[position]],
            Input::Digit { digit, bit } => worker.digits[digit] >> bit & 1 == 1,
        });

        let into_block = worker.digits[split] % values;
        let start = (state / stride - into_block) * stride;
        let values_left = self.space.radixes[split] - (worker.digits[split] - into_block);
        start..start + values.min(values_left) * stride
    }

    /// Makes the inputs of a deal's positions stand for `next_pool`.
    #[inline(always)]
    fn change_pool(&self, BlockWorker { inputs, pools, next_pool, .. }: &mut BlockWorker, deal: usize) {
        for (slot, &new) in next_pool.iter().enumerate() {
            let old = pools[deal].get(slot);
            if old == Some(&new) {
                continue;
            }
            for (index, input) in self.machine.lane_inputs.iter().enumerate() {
                if let Input::Card { position, marks } = input
                    && self.space.deals[deal].contains(position)
                    && marks[new] != old.is_some_and(|&old| marks[old])
                {
                    for (inputs, lanes) in
                        inputs.iter_mut().zip(&self.patterns[position - self.layout.split][slot])
                    {
                        inputs[index].toggle(lanes);
                    }
                }
            }
        }
        std::mem::swap(&mut pools[deal], next_pool);
    }
}
