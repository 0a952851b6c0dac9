//! The rules of a checked scenario: the syntax tree with every name resolved.
//!
//! All values are integers here. A boolean is 0 or 1, a label its number in order of appearance,
//! and a hexagram its six bits.

pub use super::aggregates::Aggregate;
pub use super::operators::Operator;
pub use super::types::Type;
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
        /// The N of `most(x, N)`.
        rank: Option<Expr>,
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

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind: Box::new(kind), span }
    }
}

impl ExprKind {
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match self {
            Literal(_) | Param(_) | Chance(_) | Let(_) | Def(_) | Card | Pos | Upright => vec![],
            Entry(_, operand) | Negate(operand) | Not(operand) | Abs(operand) | Has(operand) => vec![operand],
            At { position: a, value: b } | Binary(_, a, b) => vec![a, b],
            In(value, members) => {
                let parts = members
                    .iter()
                    .flat_map(|Member { first, last, times }| [first].into_iter().chain(last).chain(times));
                parts.chain([value]).collect()
            }
            If(parts) => parts.iter().collect(),
            Aggregate { body, rank, over, .. } => {
                [body].into_iter().chain(rank).chain(over.iter().flatten()).collect()
            }
        }
    }
}
