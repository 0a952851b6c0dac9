//! The first residual: the program, with nothing known yet.

use super::{Graph, Operation, Value, Values};
use crate::program::{Binary, Fold, Node, PerNode, Statistic};

impl Graph<'_> {
    /// The whole program: a state's bin, or -1 if it is not kept. `input` gives each card and digit.
    pub fn whole(&mut self, mut input: impl FnMut(&mut Self, &Node) -> Value) -> Value {
        let program = self.program;
        let mut values = PerNode::<Value>::new();
        for node in &program.nodes {
            let operands = Values::from_iter(node.operands().iter().map(|&operand| values[operand]));
            values.push(match *node {
                Node::Constant(value) => Value::constant(value),
                Node::Card { .. } | Node::Digit(_) => input(self, node),
                Node::Lookup { table, .. } => self.lookup(table, operands[0]),
                Node::Open { range, .. } => {
                    self.has_open_entries = true;
                    self.apply(Operation::Open((range.hi - range.lo) as u32), &operands).plus(range.lo)
                }
                Node::Not(_) => operands[0].not(),
                Node::Binary(Binary::Multiply, _) => self.apply(Operation::Multiply, &operands),
                Node::Binary(Binary::Divide, _) => self.apply(Operation::Divide, &operands),
                Node::Binary(Binary::Remainder, _) => self.apply(Operation::Remainder, &operands),
                Node::Binary(op @ (Binary::Equal | Binary::Less), _) => {
                    let gap = self.sum(&[operands[1], operands[0].times(-1)]);
                    if op == Binary::Equal { self.is(gap, 0) } else { self.at_least(gap, 1) }
                }
                Node::Select(_) => self.apply(Operation::Select, &operands),
                Node::Fold(Fold::Sum, _) => self.sum(&operands),
                Node::Fold(Fold::Max, _) => self.max(&operands),
                Node::Fold(Fold::Min, _) => self.min(&operands),
                Node::Statistic(Statistic::Distinct, _) => self.apply(Operation::Repeated(1), &operands),
                Node::Statistic(Statistic::Most(rank), _) => {
                    self.apply(Operation::Most(rank as u32), &operands)
                }
                Node::Statistic(Statistic::Highest(rank), _) => {
                    self.apply(Operation::Highest(rank as u32), &operands)
                }
                Node::Statistic(Statistic::Run, _) => self.apply(Operation::Run, &operands),
            });
        }
        let ending = self.select(values[program.kept], values[program.bin], Value::constant(-1));
        program
            .timeline
            .iter()
            .enumerate()
            .rfold(ending, |rest, (moment, &(.., happens))| self.after(moment as u32, values[happens], rest))
    }
}
