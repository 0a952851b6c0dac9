//! Finds the least that a plan will take, without following it.
//!
//! A forecast can be far too high, so it is poor ground to refuse on. This counts partial deals as one counts fish in a lake. Two
//! samples go through the steps, each thinned out at random as it grows. If they have `a` and `b` partial deals, of which `c` are in both,
//! the whole layer has about `a · b / c`. That some deals are likelier to be caught than others only makes `c` larger (by
//! Cauchy and Schwarz), so the figure errs on the low side. Ten thousand in each sample can so vouch for tens of millions.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::budget::{Budget, Overrun};
use super::dealer::Dealer;
use super::hash;
use super::plan::{Plan, Step};
use super::reductions::Reductions;
use super::steps::{Layer, Residual};
use crate::program::Program;

/// A survey takes at most one part in so many of the work that it looks for.
const THRIFT: f64 = 40.0;
/// Once it has found that work, it goes on to one part in so many, for a figure that says more.
const THRIFT_ONCE_SURE: f64 = 400.0;
/// A sample has at least so many ways to go on, and so many partial deals.
const LEAST_WAYS: f64 = 400.0;
const LEAST_DEALS: f64 = 6.0;
/// The least that one way to go on takes from a residual: to rewrite one node, and to number the result.
const LEAST_REWRITING: f64 = 100.0;
/// More residuals share more of their nodes. In a whole layer, one more is taken to cost this share of what it does in a sample.
const UNSHARED: f64 = 1.0 / 3.0;

/// What a step took for one sample.
#[derive(Clone, Copy, Default)]
struct Toll {
    deals: f64,
    residuals: f64,
    ways: f64,
    rewriting: f64,
}

/// A low estimate of the work of `plan`. It may be far too low, most of all where that is well over what is `sought`.
pub fn least_work(
    program: &Program,
    reductions: &Reductions,
    plan: &Plan,
    sought: f64,
    budget: Budget<'_>,
) -> Result<f64, Overrun> {
    let mut branches_left: f64 = plan.steps.iter().map(|&step| plan.branches(step, program)).sum();
    // Samples of this size with nothing in common vouch for many times what is sought.
    let size = 2.0 * (sought / branches_left).sqrt();
    let (mut dealer, start) = Dealer::new(program, reductions, plan);
    let mut samples = [start.clone(), start];
    let mut least = 0.0;
    // For each partial deal and each branch.
    let mut pace = 1.0_f64;
    for (number, &step) in (0..).zip(&plan.steps) {
        let whole =
            [Layer::deal_marks, Layer::residual_marks].map(|marks| at_least(samples.each_ref().map(marks)));
        let allowed = sought / if least < sought { THRIFT } else { THRIFT_ONCE_SURE };
        let branches = plan.branches(step, program);
        let affordable = (allowed - dealer.graph.work as f64) / (pace * branches_left);
        let kept = (size / (branches / 4.0).max(branches.clamp(1.0, 8.0)))
            .min(affordable)
            .max(LEAST_WAYS / branches)
            .max(LEAST_DEALS);
        let start = dealer.graph.work;
        let mut tolls = [Toll::default(); 2];
        for (own, toll) in tolls.iter_mut().enumerate() {
            let held = samples.iter().map(Layer::bytes).sum();
            let budget = Budget { work: allowed as u64, ..budget }.less(dealer.graph.work, held);
            // One is half the other, which tells what all residuals share from what each adds.
            samples[own].thin_out(kept * (1 + own) as f64 / 1.5, [number, own as u64]);
            *toll = match Toll::of(&mut dealer, step, &mut samples[own], budget) {
                Err(Overrun::Work | Overrun::Memory) => return Ok(least),
                toll => toll?,
            };
        }
        least += least_for(whole, tolls, &samples[1]);
        if branches > 1.0 {
            pace = (dealer.graph.work - start) as f64 / (branches * tolls[1].deals);
        }
        branches_left -= branches;
        let roots = samples.iter_mut().flat_map(|sample| &mut sample.residuals);
        dealer.collect_garbage(roots.map(|residual| &mut residual.rules), budget.bytes);
    }
    Ok(least)
}

impl Toll {
    /// Takes the `sample` through a step.
    fn of(
        dealer: &mut Dealer<'_>,
        step: Step,
        sample: &mut Layer,
        budget: Budget<'_>,
    ) -> Result<Self, Overrun> {
        let start = dealer.graph.work;
        let next = dealer.take(step, sample, budget)?;
        let from = std::mem::replace(sample, next);
        let ways = sample.frontier.ways_to_it();
        let moving = ways * from.frontier.cost_of_a_way(from.frontier.len());
        Ok(Self {
            deals: from.frontier.len().max(1) as f64,
            residuals: from.residual_marks().len() as f64,
            ways: ways as f64,
            rewriting: (dealer.graph.work - start - moving) as f64,
        })
    }
}

/// Of a step from a layer with so many partial deals and residuals.
fn least_for([deals, residuals]: [f64; 2], [small, large]: [Toll; 2], sample: &Layer) -> f64 {
    let ways = (small.ways / small.deals).min(large.ways / large.deals);
    let one_more = match large.residuals > 1.5 * small.residuals {
        true => (large.rewriting - small.rewriting) / (large.residuals - small.residuals),
        false => 0.0,
    };
    let moving = ways * sample.frontier.cost_of_a_way(deals as usize) as f64;
    deals * moving + residuals * (ways * LEAST_REWRITING).max(UNSHARED * one_more)
}

/// How many there are of what two samples were taken from.
fn at_least([a, b]: [FxHashSet<u64>; 2]) -> f64 {
    let both = a.intersection(&b).count() as f64;
    // So many in both might have been expected, and missed by bad luck.
    let expected = both + 2.0 * both.sqrt() + 4.0;
    (a.len() as f64 * b.len() as f64 / expected).max((a.len() + b.len()) as f64 - both)
}

impl Layer {
    /// The same in any layer of one graph.
    fn deal_marks(&self) -> FxHashSet<u64> {
        let mark = |(residual, undealt, constant, _): (usize, &[u16], i32, _)| {
            FxBuildHasher.hash_one((self.residuals[residual], undealt, constant))
        };
        self.frontier.iter().map(mark).collect()
    }

    fn residual_marks(&self) -> FxHashSet<u64> {
        self.frontier
            .iter()
            .map(|(residual, ..)| FxBuildHasher.hash_one::<Residual>(self.residuals[residual]))
            .collect()
    }

    /// To about so many partial `deals`.
    fn thin_out(&mut self, deals: f64, [step, sample]: [u64; 2]) {
        let kept = (deals / self.frontier.len() as f64 * u64::MAX as f64) as u64;
        self.frontier.split_off(|place, _| hash::of_words(&[step, sample, place as u64]) > kept);
    }
}
