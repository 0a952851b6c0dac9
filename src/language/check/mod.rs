//! Statements to a [`Scenario`]: what is dealt, and rules that cannot fail.

mod checker;
mod choices;
mod constants;
mod deals;
mod deck;
mod params;
mod questions;
mod statements;

use self::checker::Checker;
use super::Scenario;
use super::syntax::Statement;
use crate::base::{Result, Span};

/// Fills in the empty `scenario` from its statements.
pub fn check<'a>(scenario: Scenario, text: &'a str, statements: &'a [Statement<'a>]) -> Result<Scenario> {
    let mut checker = Checker::new(scenario, text, statements);
    statements.iter().try_for_each(|statement| checker.statement(statement))?;
    checker.finish(statements.last().map_or(Span::default(), |last| last.span))
}
