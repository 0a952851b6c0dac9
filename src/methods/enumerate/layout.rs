//! Which states lie side by side in the CPU's lanes.
//!
//! A *block* is the states that differ only in their last few digits. Its lanes have the same
//! pattern of digits in every block, so the planes of that pattern are built once.
//!
//! Take five cards, three dealt, with the last two positions in the lanes. The first card leaves a
//! *pool* of four, so a block has 4 · 3 lanes, and a plane for each position and slot of the pool:
//!
//! ```text
//! lane                  0 1 2 3 4 5 6 7 8 9 10 11
//! position 2 takes slot 0 0 0 1 1 1 2 2 2 3  3  3
//! position 3 takes slot 1 2 3 0 2 3 0 1 3 0  1  2
//! position 3, slot 0    . . . 1 . . 1 . . 1  .  .
//! ```
//! "The third card is odd" is then the XOR of the planes of the slots that hold odd cards, whichever
//! cards those are. [`Layout::choose`] takes the fewest digits that fill the planes well.

use crate::backend::cpu::{Input, LANES, Plane, width};
use crate::program::space::{self, Space};
use crate::program::{Node, Program};

/// A block no fuller than this leaves too many lanes idle, and a larger one is tried.
const FULL_ENOUGH: f64 = 0.9;
const MOST_LANES: u64 = 1 << 18;
/// 8 MiB of planes.
const MOST_PLANES: u64 = 1 << 14;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The first digit that differs between lanes.
    pub split: usize,
    /// How many of that digit's values a block holds: all, or a power of two for a large roll.
    pub values: u64,
    /// States for each of those values.
    pub stride: u64,
}

impl Layout {
    pub fn choose(program: &Program) -> Self {
        let space = &program.space;
        let mut planes_of_digit: Vec<u64> =
            (0..space.radixes.len()).map(|digit| pattern_width(space, digit) as u64).collect();
        for (node, &range) in program.nodes.iter().zip(&program.ranges) {
            if let Node::Card { position, .. } = *node {
                planes_of_digit[position] += width(range) as u64 + 1;
            }
        }
        let mut best = (0.0, Self { split: space.radixes.len() - 1, values: 1, stride: 1 });
        let (mut stride, mut planes) = (1, 0);
        for (split, &radix) in space.radixes.iter().enumerate().rev() {
            planes += planes_of_digit[split];
            let parts =
                (1..).map(|bits| 1 << bits).take_while(|&part| part < radix && split >= space.positions());
            for values in parts.chain([radix]) {
                let layout = Self { split, values, stride };
                let passes = layout.passes() as u64;
                if best.0 >= FULL_ENOUGH
                    || layout.lanes() > MOST_LANES
                    || passes > 1 && passes * planes > MOST_PLANES
                {
                    return best.1;
                }
                let fullness =
                    (radix * stride) as f64 / (radix.div_ceil(values) * passes * LANES as u64) as f64;
                if fullness > best.0 {
                    best = (fullness, layout);
                }
            }
            stride *= radix;
        }
        best.1
    }

    pub fn lanes(self) -> u64 {
        self.values * self.stride
    }

    /// Planes that one bit of a block fills.
    pub fn passes(self) -> usize {
        self.lanes().div_ceil(LANES as u64) as usize
    }

    pub fn varies(self, input: &Input) -> bool {
        match *input {
            Input::Card { position, .. } => position >= self.split,
            Input::Digit { digit, bit } => {
                digit > self.split || digit == self.split && 1 << bit < self.values
            }
        }
    }

    /// The first position of `position`'s deal that differs between lanes.
    pub fn first_in_lanes(self, space: &Space, position: usize) -> usize {
        space.dealt_before(position).start.max(self.split)
    }

    /// The planes of each digit from `split` on, indexed `[digit - split][which][pass]`.
    ///
    /// For a spin, coin or roll, `which` is a bit. For a position it is a slot of the *pool*, the
    /// cards left by the positions that all lanes share, and marks the lanes that take that card.
    pub fn patterns(self, space: &Space) -> Vec<Vec<Vec<Plane>>> {
        let digits_in_lanes = self.split..space.radixes.len();
        let blank = |digit: usize| vec![vec![Plane::EMPTY; self.passes()]; pattern_width(space, digit)];
        let mut patterns: Vec<_> = digits_in_lanes.clone().map(blank).collect();
        let mut digits = vec![0; space.radixes.len()];
        for lane in 0..self.lanes() as usize {
            for (digit, pattern) in digits_in_lanes.clone().zip(&mut patterns) {
                let mut mark =
                    |which: usize| pattern[which][lane / LANES].0[lane % LANES / 64] |= 1 << (lane % 64);
                if digit < space.positions() {
                    mark(space::place(&digits[self.first_in_lanes(space, digit)..=digit]));
                } else {
                    (0..pattern_width(space, digit))
                        .filter(|bit| digits[digit] >> bit & 1 == 1)
                        .for_each(mark);
                }
            }
            space.increment(&mut digits);
        }
        patterns
    }
}

fn pattern_width(space: &Space, digit: usize) -> usize {
    if digit < space.positions() {
        space.deck
    } else {
        space.radixes[digit].next_power_of_two().ilog2() as usize
    }
}
