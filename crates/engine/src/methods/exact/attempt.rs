//! One plan under way, within a budget of memory.

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::budget::{Budget, Overrun};
use super::dealer::Dealer;
use super::forecast::Forecast;
use super::limbs;
use super::plan::{Plan, Step};
use super::reductions::Reductions;
use super::residual::{Graph, Value};
use super::steps::{Breadth, Layer};
use crate::program::Program;

pub struct Attempt<'a> {
    program: &'a Program,
    plan: &'a Plan,
    dealer: Dealer<'a>,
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
        let (dealer, layer) = Dealer::new(program, reductions, plan);
        Self {
            program,
            plan,
            forecast: Forecast::new(program, plan, dealer.graph.work),
            dealer,
            layer,
            step: 0,
            postponed: Vec::new(),
            finished: Vec::new(),
            breadths: vec![Breadth::default(); plan.steps.len()],
        }
    }

    pub fn work(&self) -> u64 {
        self.dealer.graph.work
    }

    pub fn bytes(&self) -> usize {
        let layers = self.postponed.iter().map(|half| &half.layer).chain([&self.layer]);
        self.dealer.bytes() + layers.map(Layer::bytes).sum::<usize>()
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
        if taken != Err(Overrun::Watch) {
            self.collect_garbage(budget.bytes);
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
        let Self { program, plan, .. } = *self;
        let work_before = self.work();
        let held = self.bytes() - self.dealer.bytes();
        let taken = self.dealer.take(step, &self.layer, budget.less(0, held));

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

    fn collect_garbage(&mut self, most_bytes: usize) {
        let layers = self.postponed.iter_mut().map(|half| &mut half.layer).chain([&mut self.layer]);
        let roots = layers.flat_map(|layer| &mut layer.residuals).map(|residual| &mut residual.rules);
        let finished = self.finished.iter_mut().map(|(rules, _)| rules);
        self.dealer.collect_garbage(roots.chain(finished), most_bytes);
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
        Endings { graph: self.dealer.graph, counts: self.finished, plan: self.plan, breadths: self.breadths }
    }
}
