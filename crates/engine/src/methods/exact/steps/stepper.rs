//! What all steps share, and the steps that deal no card.

use super::layer::{Layer, NextResiduals, Residual};
use crate::methods::exact::budget::Overrun;
use crate::methods::exact::frontier::{Outlet, Transition};
use crate::methods::exact::limbs::{self, Binomials};
use crate::methods::exact::plan::{Plan, Step};
use crate::methods::exact::reductions::Reductions;
use crate::methods::exact::residual::{Change, Graph, PartitionId, Partitions};
use crate::program::Program;

pub struct Stepper<'a> {
    pub program: &'a Program,
    pub plan: &'a Plan,
    pub binomials: &'a Binomials,
    pub reductions: &'a Reductions,
    pub from: &'a Layer,
    pub step: Step,
    pub next: NextResiduals<'a>,
}

impl Stepper<'_> {
    /// Each residual that some partial deal has, with its number.
    pub(super) fn live_residuals(&self) -> Vec<(usize, Residual)> {
        let mut is_live = vec![false; self.from.residuals.len()];
        self.from.frontier.iter().for_each(|(residual, ..)| is_live[residual] = true);
        self.from.residuals.iter().copied().enumerate().filter(|&(residual, _)| is_live[residual]).collect()
    }

    /// Where the urn's skipped positions are counted in a partial deal, and its undealt cards.
    pub(super) fn slots(&self, urn: usize) -> (usize, std::ops::Range<usize>) {
        let start = self.plan.starts[urn];
        (start, start + 1..start + 1 + self.plan.urn(urn).classes.len())
    }

    /// That of each of `residuals`.
    pub(super) fn partitions(
        graph: &mut Graph<'_>,
        next: &mut NextResiduals<'_>,
        known: &mut Partitions<'_>,
        residuals: &[Residual],
    ) -> Result<Vec<PartitionId>, Overrun> {
        residuals
            .iter()
            .map(|residual| {
                let partition = known.of(graph, residual.rules);
                graph.work += std::mem::take(&mut known.work);
                next.look(graph).map(|()| partition)
            })
            .collect()
    }

    /// The next layer. No partial deal's ways grow by more than so many `bits`.
    pub(super) fn expand(
        self,
        graph: &mut Graph<'_>,
        bits: f64,
        go_on: impl Fn(usize, &mut [u16], &mut [u16], &mut Outlet<'_>) + Sync,
    ) -> Result<Layer, Overrun> {
        let all_bits: f64 = self.program.space.radixes.iter().map(|&radix| (radix as f64).log2()).sum();
        let limbs = ((self.from.frontier.bits() + bits).min(all_bits) + 0.01) as usize / 64 + 1;
        let limbs = self.plan.wrapping_limbs(self.program).unwrap_or(limbs);
        let budget = self.next.budget.less(graph.work - self.next.start, self.next.bytes(graph));
        let expanded =
            self.from.frontier.expand(limbs, self.plan.branches(self.step, self.program), &budget, go_on);
        graph.work += match expanded {
            Ok((_, work)) => work,
            Err(Overrun::Work) => budget.work,
            Err(_) => 2 * budget.bytes as u64,
        };
        Ok(Layer { frontier: expanded?.0, residuals: self.next.residuals })
    }

    pub(super) fn open(
        mut self,
        graph: &mut Graph<'_>,
        known: &mut Partitions<'_>,
        number: usize,
    ) -> Result<Layer, Overrun> {
        let urn = self.plan.urn(number);
        let (_, cards) = self.slots(number);

        let partitions = Self::partitions(graph, &mut self.next, known, &self.from.residuals)?;
        self.next.residuals.clone_from(&self.from.residuals);
        self.expand(graph, 0.0, |residual, undealt, _, outlet| {
            undealt[cards.clone()].iter_mut().zip(&urn.classes).for_each(|(left, class)| *left = class.cards);
            known[partitions[residual]].canonicalise(&mut undealt[cards.clone()]);
            outlet.add(Transition::to(residual), undealt, &[1]);
        })
    }

    pub(super) fn close(mut self, graph: &mut Graph<'_>, number: usize) -> Result<Layer, Overrun> {
        let urn = self.plan.urn(number);
        let (skipped, cards) = self.slots(number);
        let most_skipped =
            self.from.frontier.iter().map(|(_, undealt, ..)| undealt[skipped]).max().unwrap_or(0);
        self.next.residuals.clone_from(&self.from.residuals);
        self.expand(
            graph,
            f64::from(most_skipped) * ((urn.cards() * urn.sides) as f64).log2(),
            |residual, undealt, _, outlet| {
                let left: u16 = undealt[cards.clone()].iter().sum();
                (0..undealt[skipped]).for_each(|dealt| {
                    limbs::scale(&mut outlet.ways, u64::from(left - dealt) * urn.sides as u64)
                });
                undealt[skipped..cards.end].fill(0);
                outlet.add(Transition::to(residual), undealt, &[1]);
            },
        )
    }

    pub(super) fn roll(mut self, graph: &mut Graph<'_>, digit: usize) -> Result<Layer, Overrun> {
        let sides = self.program.space.radixes[digit];
        let mut reading = self.live_residuals();
        // For each residual, where it goes, and on how many sides.
        let mut transitions = vec![Vec::<(Transition, u64)>::new(); self.from.residuals.len()];
        for value in 0..sides {
            let mut rolled = Vec::from_iter(reading.iter().map(|(_, residual)| residual.rules));
            self.next.rewrite(graph, Change::Rolls { digit, value }, &mut rolled)?;
            let mut still_reading = Vec::with_capacity(reading.len());
            for ((number, residual), rules) in reading.into_iter().zip(rolled) {
                let target = self.next.number(graph, Residual { rules, ..residual })?;
                let is_read = rules != residual.rules;
                match transitions[number].last_mut() {
                    Some((last, ways)) if *last == target => *ways += 1,
                    _ => {
                        transitions[number].push((target, if is_read { 1 } else { sides }));
                        self.next.table_bytes += 24;
                    }
                }
                still_reading.extend(is_read.then_some((number, residual)));
            }
            reading = still_reading;
            if reading.is_empty() {
                break;
            }
        }
        self.expand(graph, (sides as f64).log2(), |residual, undealt, _, outlet| {
            transitions[residual].iter().for_each(|&(target, ways)| outlet.add(target, undealt, &[ways]));
        })
    }
}
