//! The rules of a checked scenario: the syntax tree with every name resolved.
//!
//! All values are integers here. A boolean is 0 or 1, a label its number in order of appearance,
//! and a hexagram its six bits.

use std::fmt;

pub use super::syntax::Operator;
use crate::base::Span;

#[derive(Clone, Debug)]
pub enum Rule {
    /// Lets are numbered in the order they run.
    Let(Expr),
    Swap {
        cards: [i64; 2],
        guard: Guard,
    },
    Require(Expr),
    Outcome {
        value: Expr,
        guard: Guard,
    },
}

#[derive(Clone, Debug)]
pub struct Guard {
    /// `true` where none was written.
    pub condition: Expr,

    pub note: Option<String>,
    /// The whole statement.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(i64),
    Param(usize),
    /// An entry of a param table.
    Entry(usize, Expr),
    /// A coin or a roll.
    Chance(usize),
    Let(usize),
    Def(usize),
    Card,
    Pos,
    Upright,
    /// A per-card value, read at a constant position.
    At {
        position: Expr,
        value: Expr,
    },
    Negate(Expr),
    Not(Expr),
    Abs(Expr),
    Has(Expr),
    Binary(Operator, Expr, Expr),
    In(Expr, Vec<Member>),
    If([Expr; 3]),
    Aggregate {
        aggregate: Aggregate,
        body: Expr,
        over: Option<[Expr; 2]>,
    },
}

/// One item of the list after `in`.
#[derive(Clone, Debug)]
pub struct Member {
    pub first: Expr,
    pub last: Option<Expr>,
    pub times: Option<Expr>,
}

/// `count` is the `Sum` of booleans, `any` their `Max` and `all` their `Min`.
#[derive(Clone, Debug)]
pub enum Aggregate {
    Sum,
    Min,
    Max,
    First,
    Distinct,
    /// How often the N-th commonest value occurs.
    Most(Expr),
    Bits,
    Hexagram,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Integer,
    Boolean,
    Label,
    Hexagram,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind: Box::new(kind), span }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Integer => "an integer",
            Self::Boolean => "a boolean",
            Self::Label => "a label",
            Self::Hexagram => "a hexagram",
        })
    }
}
