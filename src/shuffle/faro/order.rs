//! The order of one deck, and the decks of one order.

use super::deck::{MOST_CARDS, Shuffle, check_size};
use super::factor::factorise;
use super::modular::{Montgomery, lcm};
use crate::base::Error;

/// How many shuffles restore a deck.
pub fn order(cards: u64, shuffle: Shuffle) -> Result<u64, Error> {
    check_size(cards)?;
    Ok(order_modulo(shuffle.modulus(cards)))
}

/// Every even size of deck that just `order` shuffles restore, ascending. `order` is from 1 to 64.
pub fn find(order: u32, shuffle: Shuffle) -> Result<Vec<u64>, Error> {
    if !(1..=u64::BITS).contains(&order) {
        return Err(Error::Input(format!("the order to find must be from 1 to 64, not {order}")));
    }
    // The modulus must divide 2^order - 1.
    let mut moduli = vec![1];
    for (prime, exponent) in factorise(u64::MAX >> (u64::BITS - order)) {
        let multiples = |&modulus: &u64| (0..=exponent).map(move |power| modulus * prime.pow(power));
        moduli = moduli.iter().flat_map(multiples).collect();
    }
    moduli.retain(|&modulus| order_modulo(modulus) == u64::from(order));
    moduli.sort_unstable();
    let size = |modulus: u64| match shuffle {
        Shuffle::In => modulus - 1,
        Shuffle::Out => modulus.saturating_add(1),
    };
    Ok(moduli.into_iter().map(size).filter(|cards| (2..=MOST_CARDS).contains(cards)).collect())
}

/// The least positive power of 2 that is 1 modulo `odd`.
pub fn order_modulo(odd: u64) -> u64 {
    let modulo_power = |(prime, exponent): (u64, u32)| {
        (2..=exponent).fold(order_modulo_prime(prime), |order, power| lift(order, prime, prime.pow(power)))
    };
    factorise(odd).into_iter().map(modulo_power).reduce(lcm).unwrap_or(1)
}

/// The order divides `prime - 1`, so take from that every factor that is not needed.
pub fn order_modulo_prime(prime: u64) -> u64 {
    let ring = Montgomery::new(prime);
    let mut order = prime - 1;
    for (factor, exponent) in factorise(prime - 1) {
        for _ in 0..exponent {
            if !ring.is_multiple_of_order(order / factor) {
                break;
            }
            order /= factor;
        }
    }
    order
}

/// The order modulo `power` of `prime`, from that modulo the power below. It nearly always gains a
/// factor; the squares of the Wieferich primes, 1093 and 3511, are the known exceptions.
pub fn lift(order: u64, prime: u64, power: u64) -> u64 {
    if Montgomery::new(power).is_multiple_of_order(order) { order } else { order * prime }
}
