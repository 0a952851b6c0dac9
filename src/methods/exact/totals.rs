//! Splits a program into running totals over the cards, and the rest.
//!
//! A *term* is a value that depends on one position alone: on its card and its spin. The rules see
//! the deal only through terms, and see the terms of an aggregate only through their total. So a
//! hand is summed up by one total for each aggregate, and one for each term that is used loose.
//!
//! `sum(card) > 21 and card[1] == 5` has two: the sum, and whether the first card is a 5. The rest is
//! `slot 0 > 21 and slot 1`. Millions of deals have the same two slots, and run the rest once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::base::{Result, Watch};
use crate::program::{Fold, Id, Node, Program};

pub struct Totals {
    /// What each position adds to which total.
    pub terms: Vec<Vec<Term>>,
    /// The slots before any card is dealt.
    pub empty: Vec<i64>,
    /// How many values the slots can take together, at most.
    pub variety: f64,
    /// The program with each total read from a digit: slot `s` is digit `first_slot + s`.
    pub rest: Program,
    pub first_slot: usize,
}

pub struct Term {
    node: Id,
    total: Accumulator,
    slots: Range<usize>,
    /// Indexed by `2 * place + upright`.
    pub values: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Accumulator {
    Sum,
    Min,
    Max,
    /// The terms themselves in rising order, one to a slot, for `distinct` and `most`.
    Sorted,
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    Position(usize),
    Many,
}

impl Term {
    #[inline]
    pub fn add(&self, slots: &mut [i64], place: usize, upright: bool) {
        let (value, slots) = (self.values[2 * place + usize::from(upright)], &mut slots[self.slots.clone()]);
        match self.total {
            Accumulator::Sum => slots[0] += value,
            Accumulator::Min => slots[0] = slots[0].min(value),
            Accumulator::Max => slots[0] = slots[0].max(value),
            Accumulator::Sorted if slots.len() == 1 => slots[0] = value,
            Accumulator::Sorted => {
                let index = slots.partition_point(|&other| other <= value);
                slots[index..].rotate_right(1);
                slots[index] = value;
            }
        }
    }

    /// Whether this term has a total to itself.
    pub fn is_loose(&self) -> bool {
        self.total == Accumulator::Sorted && self.slots.len() == 1
    }
}

impl Totals {
    pub fn new(program: &Program, watch: &Watch) -> Result<Self> {
        let rest = Program { nodes: Vec::new(), ranges: Vec::new(), ..program.clone() };
        let terms = (0..program.space.positions()).map(|_| Vec::new()).collect();
        let totals =
            Self { terms, empty: Vec::new(), variety: 1.0, rest, first_slot: program.space.radixes.len() };
        let mut splitter = Splitter {
            program,
            owners: owners(program),
            totals,
            known: FxHashMap::default(),
            became: Vec::new(),
        };
        for id in 0..program.nodes.len() {
            let became = splitter.copy(id);
            splitter.became.push(became);
        }
        let (kept, bin) = (splitter.whole(program.kept), splitter.whole(program.bin));
        (splitter.totals.rest.kept, splitter.totals.rest.bin) = (kept, bin);
        for term in splitter.totals.terms.iter_mut().flatten() {
            term.values = values(program, term.node, watch)?;
        }
        Ok(splitter.totals)
    }
}

fn owners(program: &Program) -> Vec<Owner> {
    let mut owners: Vec<Owner> = Vec::new();
    for node in &program.nodes {
        owners.push(match *node {
            Node::Card { position, .. } => Owner::Position(position),
            Node::Digit(digit) => program.space.spun(digit).map_or(Owner::Many, Owner::Position),
            Node::Open { .. } => Owner::Many,
            _ => {
                node.operands().iter().fold(Owner::Nobody, |owner, &operand| match (owner, owners[operand]) {
                    (Owner::Nobody, other) | (other, Owner::Nobody) => other,
                    (a, b) if a == b => a,
                    _ => Owner::Many,
                })
            }
        });
    }
    owners
}

struct Splitter<'a> {
    program: &'a Program,
    owners: Vec<Owner>,
    totals: Totals,
    /// The nodes of the rest that read each total.
    known: FxHashMap<(Accumulator, Vec<Id>), Vec<Id>>,
    /// Each node's copy in the rest. A term has none.
    became: Vec<Option<Id>>,
}

impl Splitter<'_> {
    fn copy(&mut self, id: Id) -> Option<Id> {
        let node = match &self.program.nodes[id] {
            _ if matches!(self.owners[id], Owner::Position(_)) => return None,
            Node::Fold(op, operands) => {
                let terms: Vec<Id> =
                    operands.iter().copied().filter(|&operand| self.became[operand].is_none()).collect();
                let total = match op {
                    Fold::Sum if terms.len() > 1 => Accumulator::Sum,
                    Fold::Min if terms.len() > 1 => Accumulator::Min,
                    Fold::Max if terms.len() > 1 => Accumulator::Max,
                    Fold::Sum | Fold::Min | Fold::Max | Fold::Distinct | Fold::Most(_) => Accumulator::Sorted,
                };
                let read = self.total(total, terms);
                Node::Fold(
                    *op,
                    operands.iter().filter_map(|&operand| self.became[operand]).chain(read).collect(),
                )
            }
            node => {
                let copies: FxHashMap<Id, Id> =
                    node.operands().iter().map(|&operand| (operand, self.whole(operand))).collect();
                node.with_operands(|operand| copies[&operand])
            }
        };
        Some(self.push(node, id))
    }

    /// The node of the rest with the value of `id`.
    fn whole(&mut self, id: Id) -> Id {
        self.became[id].unwrap_or_else(|| self.total(Accumulator::Sorted, vec![id])[0])
    }

    /// `like` is a node of about the same range. Nothing relies on the ranges of the rest.
    fn push(&mut self, node: Node, like: Id) -> Id {
        self.totals.rest.nodes.push(node);
        self.totals.rest.ranges.push(self.program.ranges[like]);
        self.totals.rest.nodes.len() - 1
    }

    /// The nodes that read the `total` of `terms`.
    fn total(&mut self, total: Accumulator, terms: Vec<Id>) -> Vec<Id> {
        let key = (total, terms);
        if let Some(read) = self.known.get(&key) {
            return read.clone();
        }
        let (terms, start) = (&key.1, self.totals.empty.len());
        let slots = start..start + if total == Accumulator::Sorted { terms.len() } else { 1 };
        let empty = match total {
            Accumulator::Sum => 0,
            Accumulator::Max => i64::MIN,
            Accumulator::Min | Accumulator::Sorted => i64::MAX,
        };
        self.totals.empty.resize(slots.end, empty);
        self.totals.variety *= self.variety(total, terms);
        for &term in terms {
            let Owner::Position(position) = self.owners[term] else {
                unreachable!("only terms have no copy")
            };
            self.totals.terms[position].push(Term {
                total,
                slots: slots.clone(),
                node: term,
                values: Vec::new(),
            });
        }
        let first = self.totals.first_slot;
        let read: Vec<Id> = slots.map(|slot| self.push(Node::Digit(first + slot), terms[0])).collect();
        self.known.insert(key, read.clone());
        read
    }

    fn variety(&self, total: Accumulator, terms: &[Id]) -> f64 {
        let lengths = terms.iter().map(|&term| self.program.ranges[term].len() as f64);
        let widest = lengths.clone().fold(1.0, f64::max);
        match total {
            Accumulator::Sum => lengths.map(|length| length - 1.0).sum::<f64>() + 1.0,
            Accumulator::Min | Accumulator::Max => widest,
            Accumulator::Sorted => {
                (0..terms.len()).map(|chosen| (widest + chosen as f64) / (chosen + 1) as f64).product()
            }
        }
    }
}

/// The value of a term for each card and spin.
fn values(program: &Program, term: Id, watch: &Watch) -> Result<Vec<i64>> {
    let mut parts = std::collections::BTreeMap::from([(term, 0)]);
    let mut pending = vec![term];
    while let Some(id) = pending.pop() {
        pending.extend(
            program.nodes[id].operands().iter().filter(|&&operand| parts.insert(operand, 0).is_none()),
        );
    }
    let order: Vec<Id> = parts.keys().copied().collect();
    let value = |kind: usize| {
        if kind.is_multiple_of(16) {
            watch.check()?;
        }
        for &id in &order {
            let value = match program.nodes[id] {
                Node::Card { table, .. } => program.tables[table][kind / 2],
                Node::Digit(_) => kind as i64 % 2,
                ref node => node.apply(&program.tables, |operand| parts[&operand]),
            };
            parts.insert(id, value);
        }
        Ok(parts[&term])
    };
    (0..2 * program.space.deck).map(value).collect()
}
