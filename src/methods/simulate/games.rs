//! Simulation of a scenario with choices: each draw is played through its strategy.

use std::ops::Range;

use super::Shuffler;
use crate::backend::Engine;
use crate::backend::cpu::Threads;
use crate::base::Result;
use crate::language::Scenario;
use crate::methods::strategy::Strategy;

const FIRST_STEP: u64 = 1 << 10;

pub struct Games<'a> {
    scenario: &'a Scenario,
    strategy: &'a Strategy,
    shuffler: Shuffler<'a>,
    threads: Threads<Vec<u64>>,
}

impl<'a> Games<'a> {
    pub fn new(scenario: &'a Scenario, strategy: &'a Strategy, seed: u64) -> Self {
        Self {
            scenario,
            strategy,
            shuffler: Shuffler::new(scenario, seed),
            threads: Threads::new(FIRST_STEP, 1),
        }
    }
}

impl Engine<Vec<u64>> for Games<'_> {
    fn step(&mut self, remaining: Range<u64>, counts: &mut Vec<u64>) -> Result<u64> {
        let end = self.threads.step(
            remaining,
            || vec![0; counts.len()],
            |own, draws| {
                for state in draws.map(|draw| self.shuffler.state(draw)) {
                    self.strategy
                        .play(self.scenario, &state.chances, state.dealer())
                        .into_iter()
                        .for_each(|bin| own[bin] += 1);
                }
            },
        );
        for own in self.threads.workers() {
            counts.iter_mut().zip(own).for_each(|(count, own)| *count += std::mem::take(own));
        }
        Ok(end)
    }
}
