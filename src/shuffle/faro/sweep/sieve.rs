//! The orders of 2 modulo a run of odd numbers, with no gcd and hardly a division.
//!
//! An order is the lcm of the orders modulo each prime power. Sieving out the small primes leaves
//! one large prime, whose order is in the table. The small primes' orders are known beforehand
//! with their factors, so a second pass takes each lcm by supplying the factors that are missing.
//!
//! For 1,635 = 3 · 5 · 109, sieving leaves 109, whose order is 36. The order modulo 3 is 2 and modulo 5
//! is 4, and 36 is a multiple of both already. For 7 · 109 too, as 7 needs a 3; but 11 · 109 needs a 2
//! and a 5, and the missing 5 makes 180.

use std::hint::select_unpredictable;

use super::primes::{self, first_multiple};
use super::table::PrimeTable;
use super::tally::Stretch;
use crate::backend::cpu::vectorised;
use crate::shuffle::faro::factor::{factorise, is_prime, sieving_primes};
use crate::shuffle::faro::modular::Divisor;
use crate::shuffle::faro::order::{lift, order_modulo, order_modulo_prime};

pub struct Sieve {
    /// Each small prime, with its powers from the first up.
    primes: Vec<(Divisor, Vec<Power>)>,
}

struct Power {
    value: u64,
    /// What this power asks of an order, beyond what the power below does.
    needs: Vec<Need>,
}

/// An order must be a multiple of `power`. Needs come in ascending powers, so one that is not
/// lacks a single `prime`.
#[derive(Clone, Copy)]
struct Need {
    prime: u64,
    power: Divisor,
}

impl Sieve {
    /// For numbers up to `largest`.
    pub fn new(largest: u64) -> Self {
        let with_powers = |&prime: &Divisor| (prime, powers(prime.value, largest));
        Self { primes: sieving_primes(largest).iter().map(with_powers).collect() }
    }

    /// For `count` odd numbers, from `first` on.
    pub fn orders(&self, first: u64, count: usize, table: &PrimeTable) -> Stretch {
        let number = |offset: usize| first + 2 * offset as u64;
        let last = number(count - 1);

        // A prime is beyond the table, but has neighbours to be worked out with.
        let primes = u32::try_from(last).ok().map(|_| primes::orders(first as u32, count));

        // Each place holds in turn its number, its large factor, that factor's order, and its own.
        let mut places: Vec<u64> = (0..count).map(number).collect();
        let mut strikes = Vec::with_capacity(2 * self.primes.len());
        for (prime, powers) in self.primes.iter().take(sieving_primes(last).len()) {
            for power in powers {
                let start = first_multiple(first, power.value);
                if start >= count as u64 {
                    break;
                }
                stride(&mut places, start, power.value, |place| prime.quotient(place));
                strikes.push((start, power));
            }
        }

        primes.iter().flatten().for_each(|prime| places[prime.offset as usize] = 1);
        vectorised(
            #[inline(always)]
            || {
                for place in &mut places {
                    *place = table.order(*place).unwrap_or_else(|| order_by_factoring(*place));
                }
            },
        );
        primes.iter().flatten().for_each(|prime| places[prime.offset as usize] = prime.order.into());

        for (start, Power { value, needs }) in strikes {
            // Most strikes are by the smallest primes, whose few needs can stay in registers.
            match needs[..] {
                [a] => stride(&mut places, start, *value, |order| a.supply(order)),
                [a, b] => stride(&mut places, start, *value, |order| b.supply(a.supply(order))),
                [a, b, c] => stride(&mut places, start, *value, |order| c.supply(b.supply(a.supply(order)))),
                _ => stride(&mut places, start, *value, |order| {
                    needs.iter().fold(order, |order, need| need.supply(order))
                }),
            }
        }

        let is_prime_at = |&offset: &u32| {
            let number = number(offset as usize);
            (number - 1).is_multiple_of(places[offset as usize]) && is_prime(number)
        };
        let primes = match primes {
            Some(primes) => primes.iter().map(|prime| prime.offset).collect(),
            None => (0..count as u32).filter(is_prime_at).collect(),
        };
        Stretch { orders: places, primes }
    }
}

impl Need {
    fn new(prime: u64, exponent: u32) -> Self {
        Self { prime, power: Divisor::new(prime.pow(exponent)) }
    }

    fn supply(self, order: u64) -> u64 {
        select_unpredictable(self.power.divides(order), order, order.wrapping_mul(self.prime))
    }
}

fn powers(prime: u64, largest: u64) -> Vec<Power> {
    let first_order = order_modulo_prime(prime);
    let ascending = |(factor, exponent)| (1..=exponent).map(move |exponent| Need::new(factor, exponent));
    let needs = factorise(first_order).into_iter().flat_map(ascending).collect();
    let (mut powers, mut order) = (vec![Power { value: prime, needs }], first_order);
    for value in (2..=largest.ilog(prime)).map(|exponent| prime.pow(exponent)) {
        order = lift(order, prime, value);
        let need = (order > first_order).then(|| Need::new(prime, (order / first_order).ilog(prime)));
        powers.push(Power { value, needs: Vec::from_iter(need) });
    }
    powers
}

#[inline(always)]
fn stride(places: &mut [u64], start: u64, step: u64, change: impl Fn(u64) -> u64) {
    let (mut offset, step) = (start as usize, step.min(places.len() as u64) as usize);
    while let Some(place) = places.get_mut(offset) {
        *place = change(*place);
        offset += step;
    }
}

/// For what the sieve leaves and the table lacks. Below 2^32 that can only be a prime.
#[inline(never)]
fn order_by_factoring(rest: u64) -> u64 {
    if u32::try_from(rest).is_ok() { order_modulo_prime(rest) } else { order_modulo(rest) }
}
