//! What a state can come to.

use std::fmt;

use super::rules::Type;
use crate::base::{Hexagram, Interval};

/// What a state comes to. All outcomes of one scenario are of the same variant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A number.
    Integer(i32),
    /// A condition.
    Boolean(bool),
    /// A `"label"`.
    Label(String),
    /// From `hexagram(…)`. It displays as its bits.
    Hexagram(Hexagram),
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Boolean(value) => value.fmt(f),
            Self::Label(label) => label.fmt(f),
            Self::Hexagram(hexagram) => hexagram.bits().fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Outcomes {
    pub ty: Type,
    /// Holds the outcome of every state. A histogram has one bin for each of its values.
    pub range: Interval,
    pub(super) labels: Vec<String>,
    /// Each wanted value with its weight, in ascending order. Empty if there is no target.
    pub target: Vec<(i64, u64)>,
}

impl Default for Outcomes {
    fn default() -> Self {
        Self { ty: Type::Integer, range: Interval::point(0), labels: Vec::new(), target: Vec::new() }
    }
}

impl Outcomes {
    /// The outcome that the rules know as `value`.
    pub fn outcome(&self, value: i64) -> Outcome {
        match self.ty {
            Type::Integer => Outcome::Integer(value as i32),
            Type::Boolean => Outcome::Boolean(value != 0),
            Type::Label => Outcome::Label(self.labels[value as usize].clone()),
            Type::Hexagram => Outcome::Hexagram(Hexagram::from_bits(value as u8)),
        }
    }
}
