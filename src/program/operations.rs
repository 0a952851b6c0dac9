//! The few operations that every evaluator must know. All of the language is lowered to these.
//!
//! Nothing here has a default. A new variant is an error at each place that must learn it: this file,
//! the CPU's `synthesis`, the GPU's `wgsl` and `exact`'s totals.

use crate::base::Interval;
use crate::base::limits::POSITIONS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    Equal,
    Less,
}

/// An operation on any number of operands, in any order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Sum,
    Min,
    Max,
    Distinct,
    /// How often the N-th commonest value occurs.
    Most(usize),
}

impl Binary {
    pub fn commutes(self) -> bool {
        match self {
            Self::Multiply | Self::Equal => true,
            Self::Divide | Self::Remainder | Self::Less => false,
        }
    }

    /// Whether its result is always 0 or 1.
    pub fn compares(self) -> bool {
        match self {
            Self::Equal | Self::Less => true,
            Self::Multiply | Self::Divide | Self::Remainder => false,
        }
    }

    pub fn range(self, a: Interval, b: Interval) -> Interval {
        let divisor = b.narrowed(Interval::new(1, i64::MAX));
        match self {
            Self::Multiply => a.mul(b),
            Self::Divide => a.div(divisor),
            Self::Remainder => a.rem(divisor),
            Self::Equal => a.equal(b),
            Self::Less => a.less(b),
        }
    }

    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Multiply => a * b,
            Self::Divide => a.div_euclid(b),
            Self::Remainder => a.rem_euclid(b),
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
        }
    }
}

impl Fold {
    /// Whether it can be taken in parts, and then over those.
    pub fn associates(self) -> bool {
        match self {
            Self::Sum | Self::Min | Self::Max => true,
            Self::Distinct | Self::Most(_) => false,
        }
    }

    /// Whether its result is always one of its operands.
    pub fn selects(self) -> bool {
        match self {
            Self::Min | Self::Max => true,
            Self::Sum | Self::Distinct | Self::Most(_) => false,
        }
    }

    pub fn range(self, operands: impl ExactSizeIterator<Item = Interval>) -> Interval {
        let range = match self {
            Self::Sum => operands.reduce(Interval::add),
            Self::Min => operands.reduce(Interval::min),
            Self::Max => operands.reduce(Interval::max),
            Self::Distinct | Self::Most(1) => Some(Interval::new(1, operands.len() as i64)),
            Self::Most(rank) => Some(Interval::new(0, (operands.len() / rank) as i64)),
        };
        range.expect("a fold has operands")
    }

    #[inline(always)]
    pub fn apply(self, values: impl Iterator<Item = i64>) -> i64 {
        match self {
            Self::Sum => values.sum(),
            Self::Min => values.fold(i64::MAX, i64::min),
            Self::Max => values.fold(i64::MIN, i64::max),
            Self::Distinct => at_least(values)[0].into(),
            Self::Most(rank) => {
                at_least(values).partition_point(|&values| usize::from(values) >= rank) as i64
            }
        }
    }
}

/// Entry `r` is the number of different values that occur more than `r` times.
fn at_least(values: impl Iterator<Item = i64>) -> [u8; POSITIONS] {
    let (mut seen, mut counts) = ([0; POSITIONS], [0; POSITIONS]);
    for (earlier, value) in values.enumerate() {
        counts[seen[..earlier].iter().filter(|&&other| other == value).count()] += 1;
        seen[earlier] = value;
    }
    counts
}
