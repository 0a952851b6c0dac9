//! Takes layers through the steps of one plan, and keeps the residuals that they share.

use super::budget::{Budget, Overrun};
use super::frontier::Frontier;
use super::limbs::Binomials;
use super::plan::{Plan, Step};
use super::reductions::Reductions;
use super::residual::{Graph, Partitions, Value};
use super::steps::{Layer, NextResiduals, Residual, Stepper};
use crate::program::Program;

/// Less garbage than this is not worth collecting.
const LEAST_GARBAGE: usize = if cfg!(test) { 1 << 14 } else { 2 << 20 };

pub struct Dealer<'a> {
    program: &'a Program,
    plan: &'a Plan,
    pub graph: Graph<'a>,
    reductions: &'a Reductions,
    binomials: Binomials,
    /// For each urn.
    partitions: Vec<Partitions<'a>>,
    /// What the graph took when its garbage was last collected.
    live_bytes: usize,
}

impl<'a> Dealer<'a> {
    /// With the layer in which nothing is dealt.
    pub fn new(program: &'a Program, reductions: &'a Reductions, plan: &'a Plan) -> (Self, Layer) {
        let mut graph = Graph::new(program, reductions);
        let rules = plan.urns.whole(program, &mut graph);
        let dealer = Self {
            program,
            plan,
            reductions,
            binomials: Binomials::up_to(plan.largest_hand()),
            partitions: plan.urns.all.iter().map(Partitions::new).collect(),
            live_bytes: graph.bytes(),
            graph,
        };
        (
            dealer,
            Layer {
                residuals: vec![Residual { rules, dealt: 0 }],
                frontier: Frontier::start(plan.undealt_len),
            },
        )
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.partitions.iter().map(Partitions::bytes).sum::<usize>()
    }

    /// The `budget` is for what it holds and for the new layer.
    pub fn take(&mut self, step: Step, from: &Layer, budget: Budget<'_>) -> Result<Layer, Overrun> {
        let Self { program, plan, reductions, .. } = *self;
        let budget = budget.less(0, self.bytes() - self.graph.bytes());
        let next = NextResiduals::new(budget, &self.graph, from.residuals.len());
        let stepper = Stepper { program, plan, binomials: &self.binomials, reductions, from, step, next };
        stepper.take(&mut self.graph, &mut self.partitions)
    }

    /// If there is enough of it. `roots` are all the residuals that are still in use.
    pub fn collect_garbage<'r>(&mut self, roots: impl Iterator<Item = &'r mut Value>, most_bytes: usize) {
        let garbage = self.graph.bytes().saturating_sub(self.live_bytes);
        if garbage > (2 * self.live_bytes).max(LEAST_GARBAGE).min(most_bytes / 8) {
            self.graph.collect_garbage(&mut Vec::from_iter(roots));
            self.live_bytes = self.graph.bytes();
            self.partitions = self.plan.urns.all.iter().map(Partitions::new).collect();
        }
    }
}
