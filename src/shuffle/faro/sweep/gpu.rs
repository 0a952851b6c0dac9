//! The sweep on the GPU: feeds `shaders/faro.wgsl`, which gives each size a thread.

use std::ops::Range;

use super::recorder::Sweep;
use super::tally::{Stretch, Tally};
use crate::backend::Pace;
use crate::backend::gpu::{Batch, Batches, Device, Kernel, Shader};
use crate::base::{ErrorKind, Result, Watch};
use crate::shuffle::faro::factor::sieving_primes;
use crate::shuffle::faro::modular::inverse;
use crate::shuffle::faro::order::order_modulo_prime;

pub const WGSL: &str = include_str!("../../../../shaders/faro.wgsl");
/// Sizes must be below this, as core WGSL has no 64-bit integers.
pub const SIZE_LIMIT: u64 = 1 << 32;

/// The shader's workgroup size.
const THREADS: u64 = 64;
const FIRST_BATCH: u64 = 1 << 12;
/// Keeps the workgroups under 65,535.
const LONGEST_BATCH: u64 = 1 << 21;
/// The shader's `Answer`: an order, and 1 if the modulus is prime.
type ShaderAnswer = [u32; 2];

pub struct SweepShader<'a>(pub &'a Sweep);

pub fn engine<'a>(sweep: &'a Sweep, device: Device, watch: &Watch) -> Result<Batches<SweepShader<'a>>> {
    let small_prime =
        |prime: u64| [prime, inverse(prime), u64::from(u32::MAX) / prime, order_modulo_prime(prime)];
    let words = sieving_primes(SIZE_LIMIT).iter().flat_map(|prime| small_prime(prime.value));
    let table: Vec<u32> = words.map(|word| word as u32).collect();
    let kernel = Kernel::new(device, WGSL.into(), table, 2 * LONGEST_BATCH as usize, watch)?;
    Ok(Batches::new(SweepShader(sweep), kernel, Pace::new(FIRST_BATCH, LONGEST_BATCH)))
}

impl Shader for SweepShader<'_> {
    type Tally = Tally;

    fn workgroup_items(&self) -> u64 {
        THREADS
    }

    fn batch(&self, indexes: Range<u64>) -> Batch {
        let sizes = indexes.end - indexes.start;
        Batch {
            arguments: vec![self.0.window.modulus(indexes.start) as u32, sizes as u32],
            workgroups: sizes.div_ceil(THREADS) as u32,
            output_words: 2 * sizes as usize,
        }
    }

    fn accept(&self, indexes: Range<u64>, output: &[u32], tally: &mut Tally) -> Result {
        let (window, start) = (self.0.window, indexes.start);
        let answers: &[ShaderAnswer] = output.as_chunks().0;
        let is_possible =
            |&(&[order, _], index): &(&ShaderAnswer, u64)| (1..=window.size(index)).contains(&order.into());
        let (good, asked) =
            (answers.iter().zip(start..).filter(is_possible).count() as u64, indexes.end - start);
        if good != asked {
            return Err(ErrorKind::Gpu.says(format!("a batch came back with {good} of its {asked} orders")));
        }
        self.0.record(indexes, tally, |piece| {
            let answers = &answers[(piece.start - start) as usize..(piece.end - start) as usize];
            Stretch {
                orders: answers.iter().map(|&[order, _]| order.into()).collect(),
                primes: (0..answers.len() as u32)
                    .filter(|&offset| answers[offset as usize][1] == 1)
                    .collect(),
            }
        });
        Ok(())
    }
}
