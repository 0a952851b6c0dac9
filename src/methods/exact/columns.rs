//! Runs a program that reads only digits on many states at once, one operation at a time.

use crate::backend::cpu::vectorised;
use crate::program::{Binary, Fold, Id, Node, Program};

pub const ROWS: usize = 64;
type Column = [i64; ROWS];

pub struct Columns<'a> {
    program: &'a Program,
    /// Each node that reads a digit, with that digit.
    inputs: Vec<(Id, usize)>,
    values: Vec<Column>,
}

impl<'a> Columns<'a> {
    pub fn new(program: &'a Program) -> Self {
        let input =
            |(id, node): (Id, &Node)| if let Node::Digit(digit) = *node { Some((id, digit)) } else { None };
        let inputs = program.nodes.iter().enumerate().filter_map(input).collect();
        Self { program, inputs, values: vec![[0; ROWS]; program.nodes.len()] }
    }

    pub fn load(&mut self, row: usize, digits: &[i64]) {
        for &(id, digit) in &self.inputs {
            self.values[id][row] = digits[digit];
        }
    }

    /// The bin of each of the first `rows` states, unless it is rejected.
    pub fn run(&mut self, rows: usize) -> impl Iterator<Item = Option<usize>> {
        let Self { program, values, .. } = self;
        vectorised(
            #[inline(always)]
            || {
                for (id, node) in program.nodes.iter().enumerate() {
                    let (earlier, later) = values.split_at_mut(id);
                    compute(program, node, earlier, &mut later[0][..rows]);
                }
            },
        );
        (0..rows).map(|row| (values[program.kept][row] != 0).then_some(values[program.bin][row] as usize))
    }
}

/// The cheap, common operations have loops of their own, which vectorise.
#[inline(always)]
fn compute(program: &Program, node: &Node, values: &[Column], result: &mut [i64]) {
    #[inline(always)]
    fn fold(result: &mut [i64], values: &[Column], operands: &[Id], op: impl Fn(i64, i64) -> i64) {
        result.copy_from_slice(&values[operands[0]][..result.len()]);
        for &operand in &operands[1..] {
            result.iter_mut().zip(&values[operand]).for_each(|(own, &other)| *own = op(*own, other));
        }
    }
    match node {
        Node::Digit(_) => {}
        Node::Constant(value) => result.fill(*value),
        Node::Not(operand) => {
            result.iter_mut().zip(&values[*operand]).for_each(|(own, other)| *own = 1 - other)
        }
        Node::Select([condition, then, otherwise]) => {
            let arms = values[*condition].iter().zip(&values[*then]).zip(&values[*otherwise]);
            result
                .iter_mut()
                .zip(arms)
                .for_each(|(own, ((&holds, &a), &b))| *own = if holds != 0 { a } else { b });
        }
        Node::Fold(Fold::Sum, operands) => fold(result, values, operands, |a, b| a + b),
        Node::Fold(Fold::Min, operands) => fold(result, values, operands, i64::min),
        Node::Fold(Fold::Max, operands) => fold(result, values, operands, i64::max),
        Node::Binary(Binary::Multiply, operands) => fold(result, values, operands, |a, b| a * b),
        Node::Binary(Binary::Equal, operands) => fold(result, values, operands, |a, b| (a == b).into()),
        Node::Binary(Binary::Less, operands) => fold(result, values, operands, |a, b| (a < b).into()),
        _ => (0..)
            .zip(result)
            .for_each(|(row, own)| *own = node.apply(&program.tables, |operand| values[operand][row])),
    }
}
