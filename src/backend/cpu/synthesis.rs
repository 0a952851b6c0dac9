//! A program to a circuit.

use std::sync::Arc;

use super::gates::{Circuit, Input, Wire};
use super::words::{Word, width};
use crate::base::{ErrorKind, Interval, Result, Watch, limits};
use crate::program::{Binary, Fold, Id, Node, Program};

/// The circuit of `program`, and its outputs: whether the state is kept, then its bin, lowest bit
/// first. `varies` says which inputs differ between lanes.
pub fn synthesise(
    program: &Program,
    varies: &dyn Fn(&Input) -> bool,
    watch: &Watch,
) -> Result<(Circuit, Vec<Wire>)> {
    let program = &program.with_pairwise_comparisons();
    let last_digits = program.stages(&|digit| digit);
    let mut synthesis =
        Synthesis { program, varies, last_digits, circuit: Circuit::new(), words: Vec::new(), marks: 0 };
    for (node, &range) in program.nodes.iter().zip(&program.ranges) {
        watch.check()?;
        let word = synthesis.word(node, range);
        synthesis.words.push(word);
        if synthesis.circuit.gates.len() + synthesis.marks / 64 > limits::CPU_GATES {
            return Err(ErrorKind::Limit
                .says(format!("the rules need more than the limit of {} logic gates", limits::CPU_GATES))
                .with_help("wide products, quotients and tables cost most"));
        }
    }
    let Synthesis { circuit, words, .. } = synthesis;
    let bin = (0..width(Interval::new(0, program.bins as i64 - 1))).map(|bit| words[program.bin].bit(bit));
    Ok((circuit, [words[program.kept].bit(0)].into_iter().chain(bin).collect()))
}

struct Synthesis<'a> {
    program: &'a Program,
    varies: &'a dyn Fn(&Input) -> bool,
    last_digits: Vec<usize>,
    circuit: Circuit,
    words: Vec<Word>,
    /// Entries in the card inputs so far, which take memory as gates do.
    marks: usize,
}

impl Synthesis<'_> {
    fn word(&mut self, node: &Node, range: Interval) -> Word {
        let Self { program, circuit, words, .. } = self;
        match *node {
            Node::Constant(value) => Word::constant(value),
            Node::Card { position, table, .. } => Word::new(range, |bit| self.card_bit(position, table, bit)),
            Node::Digit(digit) => Word::new(range, |bit| self.input(Input::Digit { digit, bit: bit as u32 })),
            Node::Lookup { table, index } => circuit.lookup(&program.tables[table], &words[index], range),
            Node::Not(operand) => Word::boolean(!words[operand].bit(0)),
            Node::Binary(op, [a, b]) => {
                let (largest, a, b) = (program.ranges[b].hi, &words[a], &words[b]);
                match op {
                    Binary::Multiply => circuit.product(a, b, range),
                    Binary::Equal => Word::boolean(circuit.equal(a, b)),
                    Binary::Less => Word::boolean(circuit.less(a, b)),
                    Binary::Divide | Binary::Remainder => {
                        let (quotient, remainder) = circuit.division(a, b, largest);
                        let result = if op == Binary::Divide { quotient } else { remainder };
                        Word::new(range, |bit| result.bit(bit))
                    }
                }
            }
            Node::Select([condition, then, otherwise]) => {
                circuit.choice(words[condition].bit(0), &words[then], &words[otherwise], range)
            }
            Node::Fold(Fold::Sum, ref terms) => {
                circuit.sum(&Vec::from_iter(terms.iter().map(|&term| words[term].clone())), range)
            }
            Node::Fold(op @ (Fold::Min | Fold::Max), ref operands) => self.extreme(op, operands),
            Node::Open { .. } => unreachable!("only `search` leaves params open"),
            Node::Fold(Fold::Distinct | Fold::Most(_), _) => {
                unreachable!("rewritten as pairwise comparisons")
            }
        }
    }

    fn extreme(&mut self, op: Fold, operands: &[Id]) -> Word {
        let Self { program, circuit, words, .. } = self;
        // Early digits change least, so their part is more often the same in all lanes.
        let mut operands = operands.to_vec();
        operands.sort_by_key(|&operand| self.last_digits[operand]);
        let (mut best, mut range) = (words[operands[0]].clone(), program.ranges[operands[0]]);
        for &operand in &operands[1..] {
            let (word, other) = (&words[operand], program.ranges[operand]);
            let booleans = range.hull(other).within(Interval::BOOLEAN);
            range = if op == Fold::Min { range.min(other) } else { range.max(other) };
            best = match op {
                Fold::Min if booleans => Word::boolean(circuit.and(best.bit(0), word.bit(0))),
                _ if booleans => Word::boolean(circuit.or(best.bit(0), word.bit(0))),
                _ => {
                    let better =
                        if op == Fold::Min { circuit.less(word, &best) } else { circuit.less(&best, word) };
                    circuit.choice(better, word, &best, range)
                }
            };
        }
        best
    }

    fn card_bit(&mut self, position: usize, table: usize, bit: usize) -> Wire {
        // A set of cards and its complement share one input.
        let entries = &self.program.tables[table];
        let marks: Arc<[bool]> = entries.iter().map(|entry| (entry ^ entries[0]) >> bit & 1 == 1).collect();
        let first = Wire::constant(entries[0] >> bit & 1 == 1);
        if !marks.contains(&true) {
            return first;
        }
        self.marks += marks.len();
        let differs = self.input(Input::Card { position, marks });
        self.circuit.xor(first, differs)
    }

    fn input(&mut self, input: Input) -> Wire {
        let varies = (self.varies)(&input);
        self.circuit.input(input, varies)
    }
}
