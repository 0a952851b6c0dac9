//! A residual as text, with a line for each node that it needs.

use std::collections::BTreeSet;
use std::fmt;

use super::{Graph, Operation, TermId, Value};
use deckmath_base::listed;

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scale {
            _ if self.is_constant() => return write!(f, "{}", self.offset),
            1 => write!(f, "{}", self.node)?,
            scale => write!(f, "{scale} * {}", self.node)?,
        }
        match self.offset {
            0 => Ok(()),
            1.. => write!(f, " + {}", self.offset),
            _ => write!(f, " - {}", -self.offset),
        }
    }
}

impl Graph<'_> {
    pub fn print(&self, root: Value) -> String {
        let mut needed = BTreeSet::new();
        let mut pending = vec![root];
        while let Some(value) = pending.pop() {
            if !value.is_constant() && needed.insert(value.node) && self.as_card(value.node).is_none() {
                pending.extend(self.operands(value.node));
            }
        }
        let needed = Vec::from_iter(needed);
        let by_line = |value: Value| match needed.binary_search(&value.node) {
            Ok(line) => Value { node: TermId::new(line + 1), ..value },
            Err(_) => value,
        };
        let lines = needed.iter().map(|&node| {
            let term = self.term(node);
            let operands = listed(self.operands(node).map(by_line));
            let operation = match term.operation() {
                Operation::Card(position) => {
                    format!("[{}][card {}]", listed(self.entries(term.link(0).node()).iter()), position + 1)
                }
                Operation::Roll(digit) => format!("digit {}", digit + 1),
                Operation::Lookup(table) => format!("{table}[{operands}]"),
                other => format!("{}({operands})", format!("{other:?}").to_lowercase()),
            };
            let less = if term.base() == 0 { String::new() } else { format!(" - {}", term.base()) };
            format!("  {} = {operation}{less}  # 0..{}\n", by_line(Value::of(node)), term.highest())
        });
        format!("{}  bin {}", String::from_iter(lines), by_line(root))
    }
}
