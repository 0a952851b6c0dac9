//! Powers of two modulo 32-bit numbers, a different modulus in each vector lane.
//!
//! The base is 2, so a step of square-and-multiply is a squaring and a shift by 0 or 1, with no branch
//! and no division. For 2^5 modulo 31 the bits 1, 0, 1 take 1 to 2, then 4, then 32, which is 1.

use crate::backend::cpu::vectorised;
use crate::shuffle::faro::modular::inverse;

/// Several vectors' worth, so that no multiplication waits for the one before.
const LANES: usize = 64;

/// Is 2^`exponent` one, modulo `modulus`? If so the prime of this `rank` can spare `factor`.
#[derive(Clone, Copy, Default)]
pub struct PowerQuestion {
    pub modulus: u32,
    pub exponent: u32,
    pub factor: u32,
    pub rank: u32,
}

/// Keeps the questions whose answer is yes.
pub fn keep_ones(questions: &mut Vec<PowerQuestion>) {
    let mut kept = 0;
    vectorised(
        #[inline(always)]
        || {
            for start in (0..questions.len()).step_by(LANES) {
                let lanes = start..questions.len().min(start + LANES);
                for (at, is_one) in lanes.clone().zip(answer(&questions[lanes])) {
                    questions[kept] = questions[at];
                    kept += usize::from(is_one);
                }
            }
        },
    );
    questions.truncate(kept);
}

/// Montgomery's method with a radix of 2^32, in lanes wide enough for the products.
#[inline(always)]
fn answer(questions: &[PowerQuestion]) -> [bool; LANES] {
    let low = |number: u64| number & 0xffff_ffff;
    let [mut moduli, mut exponents, mut ones, mut inverses] = [[1_u64; LANES]; 4];
    let mut all_exponents = 1;
    for (lane, &PowerQuestion { modulus, exponent, .. }) in questions.iter().enumerate() {
        (moduli[lane], exponents[lane]) = (modulus.into(), exponent.into());
        ones[lane] = (modulus.wrapping_neg() % modulus).into();
        all_exponents |= exponent;
    }
    for lane in 0..LANES {
        inverses[lane] = inverse(moduli[lane]);
    }
    let mut powers = ones;
    for bit in (0..=all_exponents.ilog2()).rev() {
        for lane in 0..LANES {
            let (modulus, power) = (moduli[lane], low(powers[lane]));
            let square = power.wrapping_mul(power);
            let multiple = low(low(square).wrapping_mul(low(inverses[lane]))).wrapping_mul(low(modulus));
            // Whichever has wrapped round is the larger.
            let reduced = (square >> 32).wrapping_sub(multiple >> 32);
            let raised = reduced.min(reduced.wrapping_add(modulus)) << ((exponents[lane] >> bit) & 1);
            powers[lane] = raised.min(raised.wrapping_sub(modulus));
        }
    }
    std::array::from_fn(|lane| powers[lane] == ones[lane])
}
