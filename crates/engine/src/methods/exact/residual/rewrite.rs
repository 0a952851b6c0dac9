//! Puts what has become known into many residuals at once. Each node that they share is rewritten once.
//!
//! That holds for all threads together: each takes other residuals, and leaves a note on every node that it has rewritten.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::CachePadded;

use super::{Graph, Operation, READS_OPEN, TermId, Value, input_bit};
use crate::methods::exact::budget::{Budget, Overrun, WORK_BETWEEN_LOOKS};
use crate::methods::exact::crew::{self, Portions};

/// A pass wakes one more thread for each time that it expects this much work.
const WORK_FOR_A_THREAD: u64 = if cfg!(test) { 200 } else { 25_000 };

#[derive(Clone, Copy)]
pub enum Change<'a> {
    Shows {
        position: usize,
        face: usize,
    },
    /// None of these positions, which are in rising order, shows that face.
    Excludes {
        positions: &'a [usize],
        face: usize,
    },
    /// The card at each of these positions, which are in rising order, goes to the next. The last is no longer read.
    MovesUp(&'a [usize]),
    Rolls {
        digit: usize,
        value: u64,
    },
    /// Each of these open entries is so far above its lowest value.
    Sets(&'a [(usize, u64)]),
}

pub struct Pass<'a, 'b> {
    graph: &'a mut Graph<'b>,
    change: Change<'a>,
    /// The bits of the inputs that change.
    inputs: u64,
    /// Chains are too long to recurse on.
    pending: Vec<Unfinished>,
    operands: Vec<Value>,
}

/// A node that is being rewritten.
struct Unfinished {
    node: TermId,
    /// Where its new operands start.
    start: usize,
    has_changed: bool,
}

impl<'b> Graph<'b> {
    /// For residuals that exist by now.
    pub fn pass<'a>(&'a mut self, change: Change<'a>) -> Pass<'a, 'b> {
        self.passes += 1;
        self.work += 100;
        Pass::new(self, change)
    }

    /// Makes a `change` to each of `residuals`, on as many threads as that is work for.
    pub fn rewrite(
        &mut self,
        change: Change<'_>,
        mut residuals: &mut [Value],
        budget: Budget<'_>,
    ) -> Result<(), Overrun> {
        let start = self.work;
        let all = residuals.len() as u64;
        let most_threads = self.threads();
        let threads_for =
            |work: u64, left: usize| ((work / WORK_FOR_A_THREAD) as usize).min(left).min(most_threads);
        let mut threads = threads_for(self.pace * all, residuals.len());
        let mut pass = self.pass(change);
        let mut next_look = WORK_FOR_A_THREAD;
        while threads < 2
            && let Some(residual) = residuals.split_off_first_mut()
        {
            *residual = pass.apply(*residual);
            let work = pass.graph.work - start;
            if work >= next_look {
                budget.check(work, pass.graph.bytes())?;
                next_look = work + work.min(WORK_BETWEEN_LOOKS);
                let left = residuals.len() as u64;
                threads = threads_for(work * left / (all - left), residuals.len());
            }
        }
        if !residuals.is_empty() {
            self.finish_together(change, residuals, threads, budget.less(self.work - start, 0))?;
        }
        self.pace = (self.work - start) / all.max(1);
        Ok(())
    }

    /// The rest of the pass that is under way.
    fn finish_together(
        &mut self,
        change: Change<'_>,
        residuals: &mut [Value],
        threads: usize,
        budget: Budget<'_>,
    ) -> Result<(), Overrun> {
        let portions = Portions::new(residuals, threads);
        let work = AtomicU64::new(0);
        let before = std::mem::take(&mut self.work);
        let mut finished = Ok(());
        while finished.is_ok() && !portions.is_empty() {
            self.store.make_room();
            let mut others = Vec::from_iter((1..threads).map(|_| CachePadded::new(self.share())));
            let graphs = [&mut *self].into_iter().chain(others.iter_mut().map(|other| &mut **other));
            finished = crew::each(graphs, |thread, graph| {
                let mut pass = Pass::new(graph, change);
                let look = |graph: &mut Graph<'_>| {
                    let own = std::mem::take(&mut graph.work);
                    budget.check(work.fetch_add(own, Relaxed) + own, graph.bytes())
                };
                while !pass.graph.store.is_crowded()
                    && let Some(piece) = portions.next(thread)
                {
                    for residual in piece {
                        *residual = pass.apply(*residual);
                        if pass.graph.work >= WORK_BETWEEN_LOOKS {
                            look(pass.graph)?;
                        }
                    }
                }
                look(pass.graph)
            });
        }
        self.work = before + work.into_inner();
        finished
    }
}

impl<'a, 'b> Pass<'a, 'b> {
    fn new(graph: &'a mut Graph<'b>, change: Change<'a>) -> Self {
        let inputs = match change {
            Change::Shows { position: digit, .. } | Change::Rolls { digit, .. } => input_bit(digit),
            Change::Excludes { positions, .. } | Change::MovesUp(positions) => {
                positions.iter().fold(0, |bits, &position| bits | input_bit(position))
            }
            Change::Sets(_) => READS_OPEN,
        };
        Self { graph, change, inputs, pending: Vec::new(), operands: Vec::new() }
    }

    pub fn apply(&mut self, value: Value) -> Value {
        self.graph.work += 10;
        if let Some(known) = self.known(value) {
            return known;
        }
        let mut top = Unfinished { node: value.node, start: 0, has_changed: false };
        loop {
            match self.advance(&mut top) {
                Ok(new) => {
                    let new = new.plus(-self.graph.term(top.node).base());
                    let link = self.graph.store.link(new);
                    self.graph.term(top.node).note(self.graph.passes, link);
                    self.operands.truncate(top.start);
                    let Some(below) = self.pending.pop() else { return value.around(new) };
                    top = below;
                }
                Err(node) => {
                    let operand = Unfinished { node, start: self.operands.len(), has_changed: false };
                    self.pending.push(std::mem::replace(&mut top, operand));
                }
            }
        }
    }

    #[inline]
    fn known(&self, value: Value) -> Option<Value> {
        let term = self.graph.term(value.node);
        match term.reads() & self.inputs {
            0 => Some(value),
            _ => term.became(self.graph.passes).map(|new| value.around(self.graph.store.value(new))),
        }
    }

    /// The new value of the operation of a node, or else an operand to rewrite first.
    #[inline]
    fn advance(&mut self, Unfinished { node, start, has_changed }: &mut Unfinished) -> Result<Value, TermId> {
        let (node, start) = (*node, *start);
        let store = &self.graph.store;
        let term = store.term(node);
        let operation = term.operation();
        loop {
            let new = &self.operands[start..];
            match (operation, new) {
                (Operation::Select, &[Value { node: TermId::ZERO, offset, .. }]) => {
                    let arm = store.value(term.link(if offset == 1 { 1 } else { 2 }));
                    return self.known(arm).ok_or(arm.node);
                }
                (Operation::Max, &[.., last]) if last == Value::constant(term.highest()) => return Ok(last),
                _ if new.len() == term.operands() => break,
                _ => {}
            }
            let old = store.value(term.link(new.len()));
            let new = self.known(old).ok_or(old.node)?;
            *has_changed |= new != old;
            self.operands.push(new);
        }
        let base = term.base();
        self.graph.work += 20 + 4 * term.operands() as u64;
        Ok(match (operation, self.change, &self.operands[start..]) {
            (Operation::Card(own), Change::Shows { position, face }, &[table])
                if own as usize == position =>
            {
                Value::constant(self.graph.entries(table.node).get(face))
            }
            (Operation::Card(position), Change::Excludes { positions, face }, _)
                if positions.binary_search(&(position as usize)).is_ok() =>
            {
                self.graph.without_face(node, face)
            }
            (Operation::Card(position), Change::MovesUp(positions), &[table])
                if let Ok(place) = positions.binary_search(&(position as usize)) =>
            {
                self.graph.card_at(positions[place + 1] as u32, table.node)
            }
            (Operation::Roll(own), Change::Rolls { digit, value }, _) if own as usize == digit => {
                Value::constant(value as i64)
            }
            (Operation::Open(_), Change::Sets(entries), &[Value { node: TermId::ZERO, offset, .. }])
                if let Some(&(_, value)) = entries.iter().find(|&&(entry, _)| entry as i64 == offset) =>
            {
                Value::constant(value as i64)
            }
            _ if !*has_changed => Value::of(node).plus(base),
            (operation, _, new) => self.graph.apply(operation, new),
        })
    }
}
