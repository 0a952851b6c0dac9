//! What a residual waits for: the next moment of a game, or an open entry.

use super::{Change, Graph, Operation, Value};
use deckmath_base::Interval;

pub enum Next {
    /// Its number, and the rules after it.
    Moment(usize, Value),
    /// The rules still name something that never happened. Any value will do for it, such as this.
    Leftover(Change<'static>),
}

impl Graph<'_> {
    pub(super) fn after(&mut self, moment: u32, happens: Value, rest: Value) -> Value {
        match self.range(rest) {
            _ if happens == Value::constant(0) => rest,
            Interval { lo, hi } => self
                .intern(Operation::After(moment), &[happens, rest.plus(-lo)], Interval::new(0, hi - lo))
                .plus(lo),
        }
    }

    /// What a game comes to next, unless `rules` is a constant.
    pub fn next_in_game(&self, mut rules: Value) -> Next {
        loop {
            rules = match self.term(rules.node).operation() {
                Operation::After(moment) if self.operand(rules.node, 0).is_constant() => {
                    return Next::Moment(moment as usize, rules.around(self.operand(rules.node, 1)));
                }
                Operation::Card(position) => {
                    return Next::Leftover(Change::Shows { position: position as usize, face: 0 });
                }
                Operation::Roll(digit) => {
                    return Next::Leftover(Change::Rolls { digit: digit as usize, value: 0 });
                }
                _ => self.first_unknown(rules),
            };
        }
    }

    /// The open entry that `value` would read first, and how many values that has.
    pub fn next_open_entry(&self, mut value: Value) -> (usize, u64) {
        loop {
            if let Operation::Open(highest) = self.term(value.node).operation()
                && let Some(entry) = self.operand(value.node, 0).as_constant()
            {
                return (entry as usize, u64::from(highest) + 1);
            }
            value = self.first_unknown(value);
        }
    }

    fn first_unknown(&self, value: Value) -> Value {
        self.operands(value.node).find(|operand| !operand.is_constant()).expect("it is no constant")
    }
}
