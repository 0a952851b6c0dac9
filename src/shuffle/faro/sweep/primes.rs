//! The primes in a run of odd numbers below 2^32, and the order of 2 modulo each.
//!
//! One sieve finds the primes, and a second the factors of each `p - 1`. Whether an order can spare
//! a factor does not depend on the other factors, so all those questions are asked at once.
//!
//! Lists are filtered by always writing and only sometimes moving on, as no branch on a prime can
//! be predicted.
//!
//! For 31, `p - 1` is 2 · 3 · 5. Modulo 31, 2^15 and 2^10 are 1 and 2^6 is not, so the order can spare
//! the 2 and the 3, and is 5.

use super::powers::{PowerQuestion, keep_ones};
use crate::shuffle::faro::factor::sieving_primes;

#[derive(Clone, Copy, Default)]
pub struct Prime {
    /// Its place in the run.
    pub offset: u32,
    pub order: u32,
}

/// The primes among `count` odd numbers from `first` on.
pub fn orders(first: u32, count: usize) -> Vec<Prime> {
    let (offsets, ranks) = sift(first, count);
    let values: Vec<u32> = offsets.iter().map(|offset| first + 2 * offset).collect();
    let mut primes: Vec<Prime> =
        offsets.into_iter().zip(&values).map(|(offset, value)| Prime { offset, order: value - 1 }).collect();
    let mut questions = first_questions(first, &values, &ranks);
    while !questions.is_empty() {
        keep_ones(&mut questions);
        let mut asked = 0;
        for at in 0..questions.len() {
            let question @ PowerQuestion { rank, factor, exponent, .. } = questions[at];
            primes[rank as usize].order /= factor;
            questions[asked] = PowerQuestion { exponent: exponent / factor, ..question };
            asked += usize::from(exponent.is_multiple_of(factor));
        }
        questions.truncate(asked);
    }
    primes
}

/// How many odd numbers lie from `first` up to its next odd multiple of `odd`.
pub fn first_multiple(first: u64, odd: u64) -> u64 {
    match first % odd {
        0 => 0,
        past => (odd - past) / 2 + (1 - past % 2) * odd.div_ceil(2),
    }
}

/// The offsets of the primes, and at each offset its prime's rank from 1, or 0.
fn sift(first: u32, count: usize) -> (Vec<u32>, Vec<u16>) {
    let first = u64::from(first);
    let mut ranks = vec![1_u16; count];
    ranks[0] = u16::from(first > 1);
    for prime in sieving_primes(first + 2 * (count as u64 - 1)).iter().map(|prime| prime.value) {
        let mut offset = first_multiple(first, prime).max((prime * prime).saturating_sub(first) / 2) as usize;
        while let Some(rank) = ranks.get_mut(offset) {
            *rank = 0;
            offset += prime as usize;
        }
    }
    let (mut offsets, mut found) = (vec![0; count + 1], 0);
    for (offset, &flag) in (0..).zip(&ranks) {
        offsets[found] = offset;
        found += usize::from(flag);
    }
    offsets.truncate(found);
    offsets.iter().zip(1..).for_each(|(&offset, rank)| ranks[offset as usize] = rank);
    (offsets, ranks)
}

/// For each prime `p` and each prime `factor` of `p - 1`: is 2^((p - 1) / factor) one?
fn first_questions(first: u32, primes: &[u32], ranks: &[u16]) -> Vec<PowerQuestion> {
    // The halves of `p - 1` are consecutive numbers.
    let first_half = first / 2;
    let factors = sieving_primes(u64::from(first_half) + ranks.len() as u64);
    let mut questions = Vec::with_capacity(5 * primes.len());
    let question = |rank: usize, factor: u64, exponent: u64| PowerQuestion {
        modulus: primes[rank],
        exponent: exponent as u32,
        factor: factor as u32,
        rank: rank as u32,
    };
    let mut rests: Vec<u64> = primes.iter().map(|p| ((p - 1) >> (p - 1).trailing_zeros()).into()).collect();
    let mut hits = vec![0; primes.len() + 1];
    for factor in factors {
        let (mut offset, mut found) =
            ((first_half.next_multiple_of(factor.value as u32) - first_half) as usize, 0);
        while let Some(&rank) = ranks.get(offset) {
            hits[found] = rank;
            found += usize::from(rank.min(1));
            offset += factor.value as usize;
        }
        questions.extend(hits[..found].iter().map(|&rank| {
            let rank = usize::from(rank - 1);
            rests[rank] = factor.quotient(rests[rank]);
            while factor.divides(rests[rank]) {
                rests[rank] = factor.quotient(rests[rank]);
            }
            question(rank, factor.value, factor.quotient(u64::from(primes[rank] - 1)))
        }));
    }
    let mut asked = questions.len();
    questions.resize(asked + 2 * primes.len(), PowerQuestion::default());
    for (rank, (&prime, rest)) in primes.iter().zip(rests).enumerate() {
        // 2 is a square only modulo the primes that are next to a multiple of 8.
        questions[asked] = question(rank, 2, (prime / 2).into());
        asked += usize::from(prime.wrapping_add(1) % 8 < 4);
        questions[asked] = question(rank, rest, ((prime - 1) / rest as u32).into());
        asked += usize::from(rest > 1);
    }
    questions.truncate(asked);
    questions
}
