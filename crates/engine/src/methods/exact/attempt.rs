//! One plan under way, within a budget of memory.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::budget::{Budget, Overrun};
use super::forecast::Forecast;
use super::frontier::Frontier;
use super::limbs::{self, Binomials};
use super::plan::{Plan, Step};
use super::reductions::Reductions;
use super::residual::{Graph, Partitions, Value};
use super::steps::{Breadth, Layer, NextResiduals, Residual, Stepper};
use crate::program::Program;

/// Less garbage than this is not worth collecting.
const LEAST_GARBAGE: usize = if cfg!(test) { 1 << 14 } else { 2 << 20 };

pub struct Attempt<'a> {
    program: &'a Program,
    reductions: &'a Reductions,
    plan: &'a Plan,
    binomials: Binomials,
    graph: Graph<'a>,
    /// For each urn.
    partitions: Vec<Partitions<'a>>,
    /// What the graph took when its garbage was last collected.
    live_bytes: usize,
    layer: Layer,
    step: usize,
    postponed: Vec<Postponed>,
    finished: Vec<(Value, UBig)>,
    forecast: Forecast,
    breadths: Vec<Breadth>,
}

/// Half of a layer that did not fit in memory. Partial deals of different halves cannot merge, so this trades
/// time for room.
struct Postponed {
    layer: Layer,
    step: usize,
    work_before: u64,
}

/// What the rules come to, and in how many states. Only open entries can keep a residual from being a bin.
pub struct Endings<'a> {
    pub graph: Graph<'a>,
    pub counts: Vec<(Value, UBig)>,
    pub(super) plan: &'a Plan,
    /// What each of its steps left.
    pub(super) breadths: Vec<Breadth>,
}

impl<'a> Attempt<'a> {
    pub fn new(program: &'a Program, reductions: &'a Reductions, plan: &'a Plan) -> Self {
        let mut graph = Graph::new(program, reductions);
        let rules = plan.urns.whole(program, &mut graph);
        let largest_hand = plan.urns.all.iter().flat_map(|urn| &urn.hands).map(Vec::len).max();
        Self {
            program,
            reductions,
            plan,
            binomials: Binomials::up_to(largest_hand.unwrap_or(0)),
            partitions: plan.urns.all.iter().map(Partitions::new).collect(),
            live_bytes: graph.bytes(),
            forecast: Forecast::new(program, plan, graph.work),
            graph,
            layer: Layer {
                residuals: vec![Residual { rules, dealt: 0 }],
                frontier: Frontier::start(plan.undealt_len),
            },
            step: 0,
            postponed: Vec::new(),
            finished: Vec::new(),
            breadths: vec![Breadth::default(); plan.steps.len()],
        }
    }

    pub fn work(&self) -> u64 {
        self.graph.work
    }

    pub fn bytes(&self) -> usize {
        let layers = self.postponed.iter().map(|half| &half.layer).chain([&self.layer]);
        self.graph.bytes()
            + self.partitions.iter().map(Partitions::bytes).chain(layers.map(Layer::bytes)).sum::<usize>()
    }

    pub fn breadth(&self) -> Breadth {
        self.layer.breadth()
    }

    /// All its work, done and to come.
    pub fn forecast(&self) -> f64 {
        // A half that was put off will cost what its twin did.
        let with_twin =
            |to_come: f64, half: &Postponed| 2.0 * to_come + (self.work() - half.work_before) as f64;
        self.work() as f64 + self.postponed.iter().rfold(self.forecast.work_from(self.step), with_twin)
    }

    pub fn has_halved(&self) -> bool {
        !self.postponed.is_empty()
    }

    pub fn is_finished(&self) -> bool {
        self.step == self.plan.steps.len() && self.postponed.is_empty()
    }

    /// Takes a step, or makes the next one smaller. On an error nothing is lost but the work.
    pub fn advance(&mut self, budget: Budget<'_>) -> Result<(), Overrun> {
        let Some(&step) = self.plan.steps.get(self.step) else {
            self.bank();
            Postponed { layer: self.layer, step: self.step, .. } =
                self.postponed.pop().expect("it is not finished");
            return Ok(());
        };
        if self.would_outgrow(step, budget.bytes) && self.halve() {
            return Ok(());
        }
        let taken = self.take(step, budget);
        let garbage = self.graph.bytes().saturating_sub(self.live_bytes);
        if garbage > (2 * self.live_bytes).max(LEAST_GARBAGE).min(budget.bytes / 8)
            && taken != Err(Overrun::Watch)
        {
            self.collect_garbage();
        }
        match taken {
            Err(Overrun::Memory) if self.bytes() < budget.bytes / 4 * 3 && self.halve() => Ok(()),
            taken => taken,
        }
    }

    /// Whether the layer after `step` is not expected to fit, though half of it might.
    fn would_outgrow(&self, step: Step, most_bytes: usize) -> bool {
        let growth = self.forecast.growth.min(self.plan.branches(step, self.program));
        // Once halves pile up, each later step may leave one behind, and must keep to its share of the room.
        let steps_to_come = (self.plan.steps.len() - self.step).min(16) as f64;
        let shares = if self.postponed.is_empty() { 0.7 } else { 1.0 + steps_to_come / 2.0 };
        let room = most_bytes.saturating_sub(self.bytes());
        room > 0 && self.layer.frontier.bytes() as f64 * growth * shares > room as f64
    }

    fn take(&mut self, step: Step, budget: Budget<'_>) -> Result<(), Overrun> {
        let Self { program, plan, reductions, .. } = *self;
        let work_before = self.work();
        let held = self.bytes() - self.graph.bytes();
        let next = NextResiduals::new(budget.less(0, held), &self.graph, self.layer.residuals.len());
        let stepper =
            Stepper { program, plan, binomials: &self.binomials, reductions, from: &self.layer, step, next };
        let taken = stepper.take(&mut self.graph, &mut self.partitions);

        let work = self.work() - work_before;
        let branches = plan.branches(step, program);
        let layer = taken.inspect_err(|_| self.forecast.note_overrun(work, branches))?;
        self.forecast.note_step(work, branches, layer.size() / self.layer.size());
        self.breadths[self.step].deals += layer.breadth().deals;
        self.breadths[self.step].residuals += layer.breadth().residuals;
        self.layer = layer;
        self.step += 1;
        Ok(())
    }

    /// False if there is just one partial deal.
    fn halve(&mut self) -> bool {
        let Some(layer) = self.layer.split() else { return false };
        self.postponed.push(Postponed { layer, step: self.step, work_before: self.work() });
        self.forecast.note_halving();
        true
    }

    fn collect_garbage(&mut self) {
        let layers = self.postponed.iter_mut().map(|half| &mut half.layer).chain([&mut self.layer]);
        let roots = layers.flat_map(|layer| &mut layer.residuals).map(|residual| &mut residual.rules);
        let finished = self.finished.iter_mut().map(|(rules, _)| rules);
        self.graph.collect_garbage(&mut Vec::from_iter(roots.chain(finished)));
        self.live_bytes = self.graph.bytes();
        self.partitions = self.plan.urns.all.iter().map(Partitions::new).collect();
    }

    /// Adds the last layer to what is finished.
    fn bank(&mut self) {
        let mut counts = FxHashMap::from_iter(self.finished.drain(..));
        for (residual, _, constant, count) in self.layer.frontier.iter() {
            *counts.entry(self.layer.residuals[residual].rules.plus(constant.into())).or_default() +=
                limbs::whole(count);
        }
        self.finished.extend(counts);
    }

    pub fn finish(mut self) -> Endings<'a> {
        self.bank();
        let wrap = self.plan.wrapping_limbs(self.program);
        for (_, count) in &mut self.finished {
            wrap.inspect(|limbs| count.clear_high_bits(64 * limbs));
            *count *= &self.plan.urns.unread;
        }
        self.finished.retain(|(_, count)| !count.is_zero());
        debug_assert_eq!(
            self.finished.iter().map(|(_, count)| count).sum::<UBig>(),
            self.program.space.size(),
            "every state is counted once"
        );
        Endings { graph: self.graph, counts: self.finished, plan: self.plan, breadths: self.breadths }
    }
}
