//! Every aggregate: its name, what it takes and gives, and the range of its result.
//!
//! To add one, add a variant, and the compiler names the rest: its meaning in `reference`, its nodes
//! in `program::lower`, and its worked example in the conformance suite.

use strum::VariantArray;

use super::types::Type;
use crate::base::{Interval, Result, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Aggregate {
    Count,
    Any,
    All,
    First,
    Sum,
    Min,
    Max,
    Distinct,
    Most,
    Bits,
    Hexagram,
}

pub struct AggregateForm {
    pub name: &'static str,
    /// The type of its terms, or `None` if any will do.
    pub takes: Option<Type>,
    pub gives: Type,
    /// Whether a second argument may ask for the N-th, not the first.
    pub is_ranked: bool,
    /// Whether kernels compare every term with every other, which counts towards the program size.
    pub is_quadratic: bool,
}

impl Aggregate {
    pub fn form(self) -> AggregateForm {
        use Type::{Boolean, Integer};
        let form =
            |name, takes, gives| AggregateForm { name, takes, gives, is_ranked: false, is_quadratic: false };
        match self {
            Self::Count => form("count", Some(Boolean), Integer),
            Self::Any => form("any", Some(Boolean), Boolean),
            Self::All => form("all", Some(Boolean), Boolean),
            Self::First => form("first", Some(Boolean), Integer),
            Self::Sum => form("sum", Some(Integer), Integer),
            Self::Min => form("min", Some(Integer), Integer),
            Self::Max => form("max", Some(Integer), Integer),
            Self::Distinct => AggregateForm { is_quadratic: true, ..form("distinct", None, Integer) },
            Self::Most => {
                AggregateForm { is_quadratic: true, is_ranked: true, ..form("most", None, Integer) }
            }
            Self::Bits => form("bits", Some(Boolean), Integer),
            Self::Hexagram => form("hexagram", Some(Boolean), Type::Hexagram),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|aggregate| aggregate.form().name == name)
    }

    /// From the ranges of its `terms`, the last of which is at position `last`. An error is put at `span`.
    pub fn range(self, terms: &[Interval], last: i64, rank: i64, span: Span) -> Result<Interval> {
        let covered = terms.len() as i64;
        let fold = |op: fn(Interval, Interval) -> Interval| terms[1..].iter().copied().fold(terms[0], op);
        Ok(match self {
            Self::Count | Self::Sum => fold(Interval::add),
            Self::All | Self::Min => fold(Interval::min),
            Self::Any | Self::Max => fold(Interval::max),
            Self::First => Interval::new(0, last),
            Self::Distinct => Interval::new(1, covered),
            Self::Most => Interval::new((rank == 1).into(), covered / rank),
            Self::Hexagram if covered != 6 => {
                let error =
                    span.error(format!("a hexagram has six lines, and this covers {covered} positions"));
                return Err(error.with_help("pick six with `over 1..6`, or use `bits` for any number"));
            }
            Self::Bits if covered > 31 => {
                let error = span.error(format!("`bits` over {covered} positions does not fit in 32 bits"));
                return Err(error.with_help("cover at most 31 with `over`"));
            }
            Self::Bits | Self::Hexagram => Interval::new(0, (1 << covered) - 1),
        })
    }
}
