//! Maxima, comparisons and choices in their simplest form. `or` is a maximum, and `and` a minimum.

use super::{Graph, Operation, TermId, Value, Values};
use crate::methods::exact::reductions::Reduction;
use deckmath_base::Interval;

/// How far a comparison moves inside, which bounds the stack that this takes.
const MOST_DEPTH: usize = 300;

impl Graph<'_> {
    pub(super) fn max(&mut self, operands: &[Value]) -> Value {
        self.max_with_floor(i64::MIN, operands)
    }

    pub(super) fn min(&mut self, operands: &[Value]) -> Value {
        self.max(&Values::from_iter(operands.iter().map(|operand| operand.times(-1)))).times(-1)
    }

    /// However the highest so far came about, it ends up as the floor of one node.
    pub(super) fn max_with_floor(&mut self, floor: i64, operands: &[Value]) -> Value {
        let floor = operands.iter().map(|&operand| self.range(operand).lo).fold(floor, i64::max);
        let mut above = Values::new();
        for &operand in operands.iter().filter(|&&operand| self.range(operand).hi > floor) {
            let inner = || self.operands(operand.node);
            let has_floor = || inner().all(|inner| self.range(inner).lo < 0);
            if operand.scale > 0 && self.term(operand.node).operation() == Operation::Max && has_floor() {
                above.extend(
                    inner()
                        .map(|inner| operand.around(inner).plus(-floor))
                        .filter(|&inner| self.range(inner).hi > 0),
                );
            } else {
                above.push(operand.plus(-floor));
            }
        }
        above.sort_unstable_by_key(|operand| (operand.node, operand.scale, -operand.offset));
        above.dedup_by_key(|operand| (operand.node, operand.scale));
        let highest = above.iter().map(|&operand| self.range(operand).hi).max().unwrap_or(0);
        let simpler = match above[..] {
            [only] if self.range(only).lo == 0 => Some(only),
            [only] => self.tabulated(Operation::Max, only, 0, |value| value.max(0)),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.intern(Operation::Max, &above, Interval::new(0, highest))).plus(floor)
    }

    pub(super) fn at_least(&mut self, value: Value, least: i64) -> Value {
        let range = self.range(value);
        let gap = least - value.offset;
        match value.scale {
            _ if range.lo >= least || range.hi < least => Value::constant((range.lo >= least).into()),
            scale @ 1.. => self.compare(value.node, Operation::AtLeast(-(-gap).div_euclid(scale))),
            scale => self.compare(value.node, Operation::AtLeast((-gap).div_euclid(-scale) + 1)).not(),
        }
    }

    pub(super) fn is(&mut self, value: Value, sought: i64) -> Value {
        match self.range(value) {
            _ if !self.can_be(value, sought) => Value::constant(0),
            range if range.hi == sought => self.at_least(value, sought),
            range if range.lo == sought => self.at_least(value, sought + 1).not(),
            _ => self.compare(value.node, Operation::Is((sought - value.offset) / value.scale)),
        }
    }

    /// A `comparison` that can go either way.
    fn compare(&mut self, node: TermId, comparison: Operation) -> Value {
        let term = self.term(node);
        let value = Value::of(node);
        let holds = |value: i64| match comparison {
            Operation::AtLeast(least) => value >= least,
            _ => comparison == Operation::Is(value),
        };
        let can_move_inside = match term.operation() {
            _ if term.highest() == 1 => return value,
            Operation::Max | Operation::Most(_) => true,
            Operation::Select => self.operands(node).skip(1).any(Value::is_constant),
            // With too few terms it is 0, which no count of terms would show.
            Operation::Highest(_) => {
                matches!(comparison, Operation::AtLeast(least) if least + term.base() > 0)
            }
            _ => false,
        };
        if !can_move_inside || self.depth == MOST_DEPTH || !self.reductions.allow(Reduction::Comparisons) {
            let as_table = self.tabulated(comparison, value, 0, |value| holds(value).into());
            return as_table.unwrap_or_else(|| self.intern(comparison, &[value], Interval::BOOLEAN));
        }
        if let Some(&known) = self.compared.get(&(comparison, node)) {
            return known;
        }
        self.depth += 1;
        let inside = self.compare_inside(node, comparison);
        self.depth -= 1;
        self.compared.insert((comparison, node), inside);
        inside
    }

    fn compare_inside(&mut self, node: TermId, comparison: Operation) -> Value {
        let base = self.term(node).base();
        let mut operands = Values::from_iter(self.operands(node));
        match (self.term(node).operation(), comparison) {
            (Operation::Select, _) => {
                let [then, otherwise] =
                    [1, 2].map(|arm| self.apply(comparison, &[operands[arm].plus(-base)]));
                self.select(operands[0], then, otherwise)
            }
            (_, Operation::Is(sought)) => {
                let [reaches, passes] =
                    [sought, sought + 1].map(|least| self.at_least(Value::of(node), least));
                self.min(&[reaches, passes.not()])
            }
            (Operation::Most(rank), Operation::AtLeast(least)) => {
                let values = self.repeated((least + base) as usize, &operands);
                self.at_least(values, rank.into())
            }
            (Operation::Highest(rank), Operation::AtLeast(least)) => {
                let reach = Values::from_iter(operands.as_chunks().0.iter().map(|&[is_there, value]| {
                    let reaches = self.at_least(value, least + base);
                    self.min(&[is_there, reaches])
                }));
                let terms = self.sum(&reach);
                self.at_least(terms, rank.into())
            }
            _ => {
                operands.iter_mut().for_each(|operand| *operand = self.apply(comparison, &[*operand]));
                self.max(&operands)
            }
        }
    }

    pub(super) fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        let condition = self.at_least(condition, 1);
        if let Some(holds) = condition.as_constant() {
            return if holds == 1 { then } else { otherwise };
        }
        if condition.scale < 0 {
            return self.select(condition.not(), otherwise, then);
        }
        if (then.node, then.scale) == (otherwise.node, otherwise.scale) {
            return self.sum(&[otherwise, condition.times(then.offset - otherwise.offset)]);
        }
        let Interval { lo, hi } = self.range(then).hull(self.range(otherwise));
        let [then, otherwise] = [then, otherwise].map(|arm| arm.plus(-lo));
        let chosen = match (hi - lo, then.as_constant(), otherwise.as_constant()) {
            (1, Some(0), _) => self.min(&[condition.not(), otherwise]),
            (1, Some(_), _) => self.max(&[condition, otherwise]),
            (1, _, Some(0)) => self.min(&[condition, then]),
            (1, _, Some(_)) => self.max(&[condition.not(), then]),
            (highest, ..) => {
                self.intern(Operation::Select, &[condition, then, otherwise], Interval::new(0, highest))
            }
        };
        chosen.plus(lo)
    }
}
