//! The sizes of a sweep, numbered from 0, and the grid that their orders are counted on.

use std::ops::RangeInclusive;

use crate::base::Error;
use crate::shuffle::faro::deck::{Shuffle, check_size};

pub const COLUMNS: usize = 800;
pub const ROWS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub shuffle: Shuffle,
    first: u64,
    pub decks: u64,
}

impl Window {
    pub fn new(sizes: RangeInclusive<u64>, shuffle: Shuffle) -> Result<Self, Error> {
        let (from, to) = sizes.into_inner();
        check_size(from)?;
        check_size(to)?;
        if from > to {
            return Err(Error::Input(format!(
                "the range from {from} to {to} is reversed; its start must be at most its end"
            )));
        }
        let first = from.next_multiple_of(2);
        if first > to {
            return Err(Error::Input(format!(
                "a sweep takes even sizes, and there is none from {from} to {to}"
            )));
        }
        Ok(Self { shuffle, first, decks: (to - first) / 2 + 1 })
    }

    pub fn size(self, index: u64) -> u64 {
        self.first + 2 * index
    }

    pub fn last(self) -> u64 {
        self.size(self.decks - 1)
    }

    pub fn modulus(self, index: u64) -> u64 {
        self.shuffle.modulus(self.size(index))
    }

    /// The first index whose size is at least `size`. It may be past the end.
    pub fn index(self, size: u64) -> u64 {
        size.saturating_sub(self.first).div_ceil(2)
    }

    /// The column that `index` falls in, and the first index of a later one.
    pub fn column(self, index: u64) -> (u32, u64) {
        let (columns, decks) = (COLUMNS as u128, u128::from(self.decks));
        let column = u128::from(index) * columns / decks;
        (column as u32, ((column + 1) * decks).div_ceil(columns) as u64)
    }

    /// Maps an order to its row, in fixed point. No order exceeds the last size.
    pub fn row(self) -> impl Fn(u64) -> usize {
        let scale = (((ROWS as u128) << 64) - 1) / u128::from(self.last());
        move |order| ((u128::from(order) * scale) >> 64) as usize
    }
}
