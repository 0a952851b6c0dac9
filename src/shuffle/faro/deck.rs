//! Where a shuffle takes each card.

use std::{fmt, iter};

use crate::base::Error;

/// One more would make the in-shuffle's modulus pass 64 bits.
pub const MOST_CARDS: u64 = u64::MAX - 1;
/// Numbers in a trace or a list of cycles.
const MOST_LISTED: u64 = 10_000_000;

/// The two ways to interleave. It displays as `in` or `out`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shuffle {
    /// The top card goes second: 1 2 3 4 5 6 becomes 4 1 5 2 6 3, and 1 2 3 4 5 becomes 3 1 4 2 5.
    In,
    /// The top card stays: 1 2 3 4 5 6 becomes 1 4 2 5 3 6, and 1 2 3 4 5 becomes 1 4 2 5 3.
    Out,
}

impl Shuffle {
    /// The odd number modulo which this shuffle doubles positions.
    pub(super) fn modulus(self, cards: u64) -> u64 {
        match self {
            Self::In => cards | 1,
            Self::Out => (cards - 1) | 1,
        }
    }

    /// Where the card at `position` goes.
    fn destination(self, cards: u64, position: u64) -> u64 {
        match self {
            Self::In if position <= cards / 2 => 2 * position,
            Self::In => 2 * (position - cards / 2) - 1,
            Self::Out if position <= cards.div_ceil(2) => 2 * position - 1,
            Self::Out => 2 * (position - cards.div_ceil(2)),
        }
    }
}

impl fmt::Display for Shuffle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::In => "in",
            Self::Out => "out",
        })
    }
}

pub fn check_size(cards: u64) -> Result<(), Error> {
    match cards {
        2..=MOST_CARDS => Ok(()),
        _ => Err(Error::Input(format!("a deck has from 2 to {MOST_CARDS} (2^64 - 2) cards, not {cards}"))),
    }
}

/// The deck before any shuffle and after each, top card first: ten million numbers at most.
pub fn trace(
    cards: u64,
    shuffles: impl IntoIterator<Item = Shuffle, IntoIter: ExactSizeIterator>,
) -> Result<Vec<Vec<u64>>, Error> {
    check_size(cards)?;
    let shuffles = shuffles.into_iter();
    let rows = shuffles.len() as u128 + 1;
    if rows * u128::from(cards) > u128::from(MOST_LISTED) {
        return Err(Error::Limit(format!(
            "this trace has {rows} rows of {cards} cards, and the limit is {MOST_LISTED} numbers in all"
        )));
    }
    let mut decks = vec![Vec::from_iter(1..=cards)];
    for (before, shuffle) in shuffles.enumerate() {
        let mut deck = vec![0; cards as usize];
        for (position, &card) in (1..).zip(&decks[before]) {
            deck[shuffle.destination(cards, position) as usize - 1] = card;
        }
        decks.push(deck);
    }
    Ok(decks)
}

/// The rounds of positions that cards travel, each from its lowest, for up to ten million cards.
pub fn cycles(cards: u64, shuffle: Shuffle) -> Result<Vec<Vec<u64>>, Error> {
    check_size(cards)?;
    if cards > MOST_LISTED {
        return Err(Error::Limit(format!(
            "the cycles list all {cards} positions, and the limit is {MOST_LISTED}"
        )));
    }
    let mut seen = vec![false; cards as usize + 1];
    let mut cycles = Vec::new();
    for start in 1..=cards {
        if !seen[start as usize] {
            let next = |&position: &u64| Some(shuffle.destination(cards, position)).filter(|&to| to != start);
            let cycle: Vec<u64> = iter::successors(Some(start), next).collect();
            cycle.iter().for_each(|&position| seen[position as usize] = true);
            cycles.push(cycle);
        }
    }
    Ok(cycles)
}

/// A shortest sequence of shuffles that takes the card at position `from` to position `to`.
pub fn route(cards: u64, from: u64, to: u64) -> Result<Vec<Shuffle>, Error> {
    check_size(cards)?;
    if let Some(outside) = [from, to].into_iter().find(|position| !(1..=cards).contains(position)) {
        return Err(Error::Input(format!(
            "position {outside} is outside the deck, whose positions run from 1 to {cards}"
        )));
    }
    // Counting from 0, one shuffle takes x to 2x and the other to 2x + 1, modulo the deck. So k of
    // them reach just the 2^k places from 2^k x on, and the distance from there spells the way.
    let (size, start, goal) = (u128::from(cards), u128::from(from - 1), u128::from(to - 1));
    let distance = |length: u32| (goal + size - (start << length) % size) % size;
    let length = (0..u64::BITS).find(|&length| distance(length) >> length == 0).unwrap_or(u64::BITS);
    let after = |done: u32| (((start << done) + (distance(length) >> (length - done))) % size) as u64 + 1;
    let shuffle = |done: u32| {
        if Shuffle::In.destination(cards, after(done)) == after(done + 1) {
            Shuffle::In
        } else {
            Shuffle::Out
        }
    };
    Ok((0..length).map(shuffle).collect())
}
