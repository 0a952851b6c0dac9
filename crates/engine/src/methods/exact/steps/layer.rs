//! The residuals of a layer, by number.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::methods::exact::budget::{Budget, Overrun, WORK_BETWEEN_LOOKS};
use crate::methods::exact::frontier::{Frontier, Transition};
use crate::methods::exact::residual::{Change, Graph, Value};

/// What a partial deal leaves to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Residual {
    pub rules: Value,
    /// How many cards each unfinished hand has, as the digits of one number.
    pub dealt: u64,
}

/// All partial deals after some step.
#[derive(Clone)]
pub struct Layer {
    pub residuals: Vec<Residual>,
    pub frontier: Frontier,
}

impl Layer {
    pub fn bytes(&self) -> usize {
        self.frontier.bytes() + self.residuals.len() * size_of::<Residual>()
    }

    /// A measure of what a step from it costs. To rewrite a residual is a few times the work of moving a partial deal.
    pub fn size(&self) -> f64 {
        (1 + self.frontier.len() + 4 * self.residuals.len()) as f64
    }

    pub fn breadth(&self) -> Breadth {
        Breadth { deals: self.frontier.len(), residuals: self.residuals.len() }
    }

    /// Takes out about half of the partial deals, unless there is just one.
    pub fn split(&mut self) -> Option<Self> {
        let deals = Some(self.frontier.len()).filter(|&deals| deals > 1)?;
        let mut by_residual = vec![0; self.residuals.len()];
        self.frontier.iter().for_each(|(residual, ..)| by_residual[residual] += 1);
        let mut so_far = 0;
        let middle = by_residual.iter().position(|own| {
            so_far += own;
            2 * so_far >= deals
        })?;
        // Deals of one residual share its rewriting, and are the likeliest to merge, so they stay together if they can.
        let is_even = 4 * so_far <= 3 * deals;
        let frontier = self
            .frontier
            .split_off(|place, residual| if is_even { residual > middle } else { 2 * place >= deals });
        Some(Self { residuals: self.residuals.clone(), frontier })
    }
}

/// How many partial deals a layer has, and how many different residuals those have.
#[derive(Clone, Copy, Default)]
pub struct Breadth {
    pub deals: usize,
    pub residuals: usize,
}

/// Numbers the residuals of the next layer, and minds the budget while they are made.
pub struct NextResiduals<'a> {
    pub(super) residuals: Vec<Residual>,
    index: HashTable<u32>,
    pub(super) budget: Budget<'a>,
    /// The graph's work when the step began, and when to look next.
    pub(super) start: u64,
    next_look: u64,
    pub(super) table_bytes: usize,
}

impl<'a> NextResiduals<'a> {
    pub fn new(budget: Budget<'a>, graph: &Graph<'_>, expected: usize) -> Self {
        Self {
            residuals: Vec::new(),
            index: HashTable::with_capacity(expected),
            budget,
            start: graph.work,
            next_look: 0,
            table_bytes: 0,
        }
    }

    pub(super) fn rewrite(
        &mut self,
        graph: &mut Graph<'_>,
        change: Change<'_>,
        rules: &mut [Value],
    ) -> Result<(), Overrun> {
        graph.rewrite(change, rules, self.budget.less(graph.work - self.start, self.own_bytes()))?;
        self.look(graph)
    }

    pub(super) fn number(
        &mut self,
        graph: &mut Graph<'_>,
        residual: Residual,
    ) -> Result<Transition, Overrun> {
        let (rules, adds) = residual.rules.without_offset();
        let residual = Residual { rules, ..residual };
        graph.work += 25;
        self.look(graph)?;
        let residuals = &mut self.residuals;
        let hash = FxBuildHasher.hash_one(residual);
        let entry = self.index.entry(
            hash,
            |&own| residuals[own as usize] == residual,
            |&own| FxBuildHasher.hash_one(residuals[own as usize]),
        );
        let number = *entry.or_insert(residuals.len() as u32).get();
        residuals.extend((number as usize == residuals.len()).then_some(residual));
        Ok(Transition { residual: number, adds: adds as i32 })
    }

    /// Those numbered so far. They still count as memory in use.
    pub(super) fn take(&mut self) -> Vec<Residual> {
        self.table_bytes += self.residuals.len() * size_of::<Residual>();
        std::mem::take(&mut self.residuals)
    }

    pub(super) fn look(&mut self, graph: &Graph<'_>) -> Result<(), Overrun> {
        if graph.work < self.next_look {
            return Ok(());
        }
        self.next_look = graph.work + WORK_BETWEEN_LOOKS;
        self.budget.check(graph.work - self.start, self.bytes(graph))
    }

    /// Says that a table will take so many bytes.
    pub(super) fn reserve(&mut self, graph: &Graph<'_>, bytes: usize) -> Result<(), Overrun> {
        self.table_bytes = self.table_bytes.saturating_add(bytes);
        self.budget.check(0, self.bytes(graph))
    }

    pub(super) fn bytes(&self, graph: &Graph<'_>) -> usize {
        graph.bytes().saturating_add(self.own_bytes())
    }

    fn own_bytes(&self) -> usize {
        (self.residuals.len() * (size_of::<Residual>() + 14)).saturating_add(self.table_bytes)
    }
}
