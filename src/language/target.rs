//! The distribution that a scenario's outcomes are compared with.

use std::collections::{BTreeMap, BTreeSet};

use super::Scenario;
use super::outcomes::Outcomes;
use super::rules::{Aggregate, Expr, ExprKind, Rule, Type};
use crate::base::{Interval, Result, Span, limits};

/// A list item with its constants worked out: each of `values`, `times` times.
#[derive(Clone, Copy, Debug)]
pub struct Repeated {
    pub values: Interval,
    pub times: u64,
}

pub fn describe(
    scenario: &Scenario,
    ty: Type,
    range: Interval,
    labels: Vec<String>,
    target: Option<(Vec<Repeated>, Span)>,
) -> Result<Outcomes> {
    let equal_shares = |values: std::ops::Range<i64>| values.map(|value| (value, 1)).collect();
    let target = match (target, ty) {
        (Some((runs, span)), Type::Integer) => weights(&runs, span)?,
        (Some((_, span)), _) => {
            let error = span.error(format!("`target` is for integer outcomes, and the outcome is {ty}"));
            return Err(error.with_help("remove it: other outcomes are compared with equal shares"));
        }
        (None, Type::Boolean) => equal_shares(0..2),
        (None, Type::Hexagram) => equal_shares(0..64),
        (None, Type::Label) => {
            let labels = origins(scenario).into_iter().filter_map(|origin| match *origin.kind {
                ExprKind::Literal(label) => Some((label, 1)),
                _ => None,
            });
            Vec::from_iter(BTreeSet::from_iter(labels))
        }
        (None, Type::Integer) if origins(scenario).into_iter().all(is_bits) => equal_shares(0..range.hi + 1),
        (None, Type::Integer) => Vec::new(),
    };
    Ok(Outcomes { ty, range, labels, target })
}

fn is_bits(expr: &Expr) -> bool {
    matches!(*expr.kind, ExprKind::Aggregate { aggregate: Aggregate::Bits, .. })
}

/// The expressions whose value can become the outcome unchanged: through names and `if`s.
fn origins(scenario: &Scenario) -> Vec<&Expr> {
    let (mut lets, mut pending, mut origins) = (Vec::new(), Vec::new(), Vec::new());
    for rule in &scenario.rules {
        match rule {
            Rule::Let(value) => lets.push(Some(value)),
            Rule::Outcome { value, .. } => pending.push(value),
            Rule::Swap { .. } | Rule::Require(_) => {}
        }
    }
    while let Some(expr) = pending.pop() {
        match &*expr.kind {
            ExprKind::Let(binding) => pending.extend(lets[*binding].take()),
            ExprKind::Def(def) => pending.push(&scenario.defs[*def]),
            ExprKind::At { value, .. } => pending.push(value),
            ExprKind::If([_, then, otherwise]) => pending.extend([then, otherwise]),
            _ => origins.push(expr),
        }
    }
    origins
}

/// Adds up the runs of a `target` line, which may overlap.
fn weights(runs: &[Repeated], span: Span) -> Result<Vec<(i64, u64)>> {
    let Some(all) = runs.iter().map(|run| run.values).reduce(Interval::hull) else {
        return Err(span.error("this target gives no outcome any weight"));
    };
    if all.len() > limits::OUTCOME_RANGE {
        return Err(span.error(format!("this target spans {all}, more than the limit of 2^20 values")));
    }
    let mut steps = BTreeMap::<i64, i64>::new();
    for run in runs {
        *steps.entry(run.values.lo).or_default() += run.times as i64;
        *steps.entry(run.values.hi + 1).or_default() -= run.times as i64;
    }
    let mut weight = 0;
    let weights = (all.lo..=all.hi).filter_map(|value| {
        weight += steps.get(&value).unwrap_or(&0);
        (weight > 0).then_some((value, weight as u64))
    });
    Ok(weights.collect())
}
