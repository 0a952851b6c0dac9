//! What is left of the rules once some cards are known: a *residual*.
//!
//! Known cards are put into the program as constants, and everything that then follows is worked out. Nodes
//! are shared and kept in one form, so two partial deals have the same future exactly when they leave the
//! same [`Value`]. For `sum(card) >= 10` with three cards:
//!
//! ```text
//! dealt   nothing          2, 3     4, 1     6, 5
//! left    a + b + c >= 10  c >= 5   c >= 5   true
//! ```
//! No running total is ever named, and none is kept once it stops mattering.

mod arithmetic;
mod logic;
mod next;
mod operation;
mod partition;
mod partitions;
mod print;
mod rewrite;
mod statistics;
mod store;
mod tables;
mod value;
mod whole;

use rustc_hash::FxHashMap;

pub use self::next::Next;
use self::operation::Operation;
pub use self::partition::{Partition, PartitionId, Symmetry};
pub use self::partitions::Partitions;
pub use self::rewrite::Change;
use self::store::{Facts, Store, Term};
use self::tables::{Derivation, FaceTable};
pub use self::value::Value;
use self::value::{TermId, Values};
use super::crew;
use super::reductions::Reductions;
use crate::program::Program;
use deckmath_base::Interval;

const READS_OPEN: u64 = 1 << 63;

fn input_bit(digit: usize) -> u64 {
    1 << (digit % 63)
}

/// One thread's hold on the residuals.
pub struct Graph<'a> {
    program: &'a Program,
    reductions: &'a Reductions,
    store: Store,
    /// What each table gives under an operation.
    derived: FxHashMap<Derivation, FaceTable>,
    /// Comparisons that were moved inside a node.
    compared: FxHashMap<(Operation, TermId), Value>,
    depth: usize,
    passes: u64,
    /// The work of the last pass over many residuals, for each.
    pace: u64,
    has_open_entries: bool,
    /// In the units of a budget.
    pub work: u64,
}

impl<'a> Graph<'a> {
    pub fn new(program: &'a Program, reductions: &'a Reductions) -> Self {
        Self::on(Store::with_room_for(0), program, reductions)
    }

    fn on(store: Store, program: &'a Program, reductions: &'a Reductions) -> Self {
        Self {
            program,
            reductions,
            store,
            derived: FxHashMap::default(),
            compared: FxHashMap::default(),
            depth: 0,
            passes: 0,
            pace: 0,
            has_open_entries: false,
            work: 0,
        }
    }

    /// For another thread, in the pass that is under way.
    fn share(&self) -> Self {
        Self { passes: self.passes, ..Self::on(self.store.share(), self.program, self.reductions) }
    }

    /// The order of nodes decides which open entry a search tries first, and on one thread it is always the same.
    fn threads(&self) -> usize {
        if self.has_open_entries { 1 } else { crew::threads() }
    }

    pub fn roll(&mut self, digit: usize) -> Value {
        self.intern(
            Operation::Roll(digit as u32),
            &[],
            Interval::new(0, self.program.space.radixes[digit] as i64 - 1),
        )
    }

    /// The simplest form of an operation that has operands.
    fn apply(&mut self, operation: Operation, operands: &[Value]) -> Value {
        match operation {
            Operation::Zero
            | Operation::Card(_)
            | Operation::Faces(_)
            | Operation::Scaled
            | Operation::Roll(_) => {
                unreachable!("it has no operand that could change")
            }
            Operation::Open(highest) => self.intern(operation, operands, Interval::new(0, highest.into())),
            Operation::Sum => self.sum(operands),
            Operation::Max => self.max_with_floor(0, operands),
            Operation::AtLeast(least) => self.at_least(operands[0], least),
            Operation::Is(sought) => self.is(operands[0], sought),
            Operation::Select => self.select(operands[0], operands[1], operands[2]),
            Operation::Multiply => self.multiply(operands[0], operands[1]),
            Operation::Divide => self.divide(operands[0], operands[1]),
            Operation::Remainder => self.remainder(operands[0], operands[1]),
            Operation::Lookup(table) => self.lookup(table, operands[0]),
            Operation::After(moment) => self.after(moment, operands[0], operands[1]),
            Operation::Repeated(times) => self.repeated(times as usize, operands),
            Operation::Most(rank) => self.most(rank as usize, operands),
            Operation::Highest(rank) => self.highest(rank as usize, operands),
            Operation::Run => self.run(operands),
        }
    }

    /// The one node for an operation, whose result lies in `range`.
    fn intern(&mut self, operation: Operation, operands: &[Value], range: Interval) -> Value {
        if let Some(value) = range.as_point() {
            return Value::constant(value);
        }
        self.work += 40 + 4 * operands.len() as u64;
        let facts = |store: &Store| {
            let own = match operation {
                Operation::Card(digit) | Operation::Roll(digit) => input_bit(digit as usize),
                Operation::Open(_) => READS_OPEN,
                _ => 0,
            };
            let reads = operands.iter().fold(own, |reads, operand| reads | store.term(operand.node).reads());
            Facts { base: range.lo, highest: range.hi.saturating_sub(range.lo), reads }
        };
        let (node, is_new) = self.store.intern(operation, operands, &[], facts);
        if is_new {
            self.work += 60 + 8 * operands.len() as u64;
        }
        Value::of(node).plus(self.term(node).base())
    }

    #[inline]
    fn term(&self, node: TermId) -> Term<'_> {
        self.store.term(node)
    }

    #[inline]
    fn operands(&self, node: TermId) -> impl Iterator<Item = Value> + Clone {
        self.term(node).links().map(|link| self.store.value(link))
    }

    #[inline]
    fn operand(&self, node: TermId, place: usize) -> Value {
        self.store.value(self.term(node).link(place))
    }

    #[inline]
    fn range(&self, value: Value) -> Interval {
        let reach = value.scale.saturating_mul(self.term(value.node).highest());
        Interval::new(value.offset.saturating_add(reach.min(0)), value.offset.saturating_add(reach.max(0)))
    }

    /// False only if `value` reads none of these `positions`.
    pub fn may_read(&self, value: Value, positions: &[usize]) -> bool {
        positions.iter().any(|&position| self.term(value.node).reads() & input_bit(position) != 0)
    }

    pub fn bytes(&self) -> usize {
        self.store.bytes() + self.compared.capacity() * 56 + self.derived.capacity() * 72
    }

    /// Drops every node that `roots` do not need, and renumbers those.
    pub fn collect_garbage(&mut self, roots: &mut [&mut Value]) {
        self.derived = FxHashMap::default();
        self.compared = FxHashMap::default();
        self.work += 120 * self.store.collect_garbage(roots, self.threads()) as u64;
    }
}
