//! A scenario as written: no name is looked up and no type is known yet.

use super::operators::Operator;
use crate::base::{Diagnostic, Span, limits};

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Title(&'a str),
    Param(Param<'a>),
    Deck(Vec<Item<'a>>),
    Draw(Vec<Item<'a>>),
    Spins,
    Coin { name: Name<'a>, cards: Vec<Item<'a>> },
    Roll { name: Name<'a>, range: Range<'a> },
    Target(Vec<Item<'a>>),
    Let(Name<'a>, Expr<'a>),
    Def(Name<'a>, Expr<'a>),
    Swap { cards: [Expr<'a>; 2], guard: Guard<'a> },
    Require(Expr<'a>),
    Outcome { value: Expr<'a>, guard: Guard<'a> },
}

#[derive(Debug)]
pub struct Param<'a> {
    pub name: Name<'a>,
    /// Present for a table.
    pub indexes: Option<Range<'a>>,
    pub values: Vec<Item<'a>>,
    pub values_span: Span,
    pub search_range: Option<Range<'a>>,
}

/// `[if COND] [as "note"]`
#[derive(Debug)]
pub struct Guard<'a> {
    pub condition: Option<Expr<'a>>,
    pub note: Option<&'a str>,
}

pub type Range<'a> = [Expr<'a>; 2];

/// `A [..B] [times N]`
#[derive(Debug)]
pub struct Item<'a> {
    pub first: Expr<'a>,
    pub last: Option<Expr<'a>>,
    pub times: Option<Expr<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub kind: Box<ExprKind<'a>>,
    pub span: Span,
    /// Levels below and including this one. The parser bounds it, so walks may recurse.
    pub height: usize,
}

#[derive(Debug)]
pub enum ExprKind<'a> {
    Number(i64),
    Boolean(bool),
    Label(&'a str),
    Name(Name<'a>),
    Index(Name<'a>, Expr<'a>),
    Call { name: Name<'a>, arguments: Vec<Expr<'a>>, over: Option<Range<'a>> },
    Negate(Expr<'a>),
    Not(Expr<'a>),
    Binary(Operator, Expr<'a>, Expr<'a>),
    In(Expr<'a>, Vec<Item<'a>>),
    If([Expr<'a>; 3]),
}

impl<'a> Item<'a> {
    fn parts(&self) -> impl Iterator<Item = &Expr<'a>> {
        [&self.first].into_iter().chain(&self.last).chain(&self.times)
    }
}

impl<'a> ExprKind<'a> {
    pub fn operands(&self) -> Vec<&Expr<'a>> {
        match self {
            Self::Number(_) | Self::Boolean(_) | Self::Label(_) | Self::Name(_) => vec![],
            Self::Index(_, operand) | Self::Negate(operand) | Self::Not(operand) => vec![operand],
            Self::Call { arguments, over, .. } => arguments.iter().chain(over.iter().flatten()).collect(),
            Self::Binary(_, left, right) => vec![left, right],
            Self::In(value, items) => items.iter().flat_map(Item::parts).chain([value]).collect(),
            Self::If(parts) => parts.iter().collect(),
        }
    }
}

pub fn too_deep(span: Span) -> Diagnostic {
    span.error(format!("this nests deeper than the limit of {}", limits::NESTING))
        .with_help("name a part of it with `let`; each operator of a chain is one level")
}
