//! What a term does.

use crate::program::TableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Only term 0, which every constant has.
    Zero,
    /// The card at that position. Its one operand is its `Faces`.
    Card(u32),
    /// A table with so many entries.
    Faces(u32),
    /// Stands for an operand whose scale and offset do not fit in a word.
    Scaled,
    Roll(u32),
    /// An open entry with so many values above its lowest.
    Open(u32),
    Sum,
    /// Of the operands and 0.
    Max,
    AtLeast(i64),
    Is(i64),
    Select,
    Multiply,
    Divide,
    Remainder,
    Lookup(TableId),
    /// The second operand, once that moment of a game is past. The first says whether it happens.
    After(u32),
    /// How many values occur at least so often. This and the rest have the terms of a statistic.
    Repeated(u32),
    Most(u32),
    Highest(u32),
    Run,
}

impl Operation {
    /// Its kind and its argument.
    #[inline]
    pub fn encode(self) -> (u8, i64) {
        match self {
            Self::Zero => (0, 0),
            Self::Card(position) => (1, position.into()),
            Self::Faces(faces) => (2, faces.into()),
            Self::Scaled => (3, 0),
            Self::Roll(digit) => (4, digit.into()),
            Self::Open(highest) => (5, highest.into()),
            Self::Sum => (6, 0),
            Self::Max => (7, 0),
            Self::AtLeast(least) => (8, least),
            Self::Is(sought) => (9, sought),
            Self::Select => (10, 0),
            Self::Multiply => (11, 0),
            Self::Divide => (12, 0),
            Self::Remainder => (13, 0),
            Self::Lookup(table) => (14, table.raw().into()),
            Self::After(moment) => (15, moment.into()),
            Self::Repeated(times) => (16, times.into()),
            Self::Most(rank) => (17, rank.into()),
            Self::Highest(rank) => (18, rank.into()),
            Self::Run => (19, 0),
        }
    }

    #[inline]
    pub fn decode(kind: u8, argument: i64) -> Self {
        let small = argument as u32;
        match kind {
            0 => Self::Zero,
            1 => Self::Card(small),
            2 => Self::Faces(small),
            3 => Self::Scaled,
            4 => Self::Roll(small),
            5 => Self::Open(small),
            6 => Self::Sum,
            7 => Self::Max,
            8 => Self::AtLeast(argument),
            9 => Self::Is(argument),
            10 => Self::Select,
            11 => Self::Multiply,
            12 => Self::Divide,
            13 => Self::Remainder,
            14 => Self::Lookup(TableId::from_raw_unchecked(small)),
            15 => Self::After(small),
            16 => Self::Repeated(small),
            17 => Self::Most(small),
            18 => Self::Highest(small),
            _ => Self::Run,
        }
    }
}

#[test]
fn each_kind_has_one_code() {
    for kind in 0..=Operation::Run.encode().0 {
        let operation = Operation::decode(kind, 7);
        assert!(matches!(operation.encode(), (own, 0 | 7) if own == kind), "{operation:?}");
    }
}
