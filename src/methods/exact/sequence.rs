//! Deals one position at a time, keeping only the values that later operations will read.
//!
//! A partial deal is those values and the classes taken from the deck so far. As soon as interval
//! arithmetic shows that the rest of the deal cannot change its outcome, it is counted and dropped.
//!
//! It is fast where an early card decides. For `first(card == 1)`, every deal that begins with a 1 is
//! counted after one position, as the ways so far times the ways to deal the rest. Only "no 1 yet"
//! goes on, so each position has a single partial deal.

use dashu_int::UBig;

use super::Counter;
use super::budget::{Budget, OverBudget};
use super::partial::{self, Class, Partials};
use crate::base::Interval;
use crate::program::{Id, Node, Program};

pub struct Sequence {
    program: Program,
    /// The classes of each deal.
    classes: Vec<Vec<Class>>,
    stages: Vec<Stage>,
}

/// The arrival of one digit of the state.
struct Stage {
    digit: usize,
    /// The nodes that it settles.
    nodes: Vec<Id>,
    /// The settled nodes that are still needed after it.
    carried: Vec<Id>,
    /// In how many ways the later digits can fall.
    ways_after: UBig,
}

impl Sequence {
    pub fn new(program: &Program) -> Self {
        let space = &program.space;
        // Coins and rolls go first: a threshold must be known for a deal to be settled early.
        let with_spin =
            |position: usize| [position].into_iter().chain(space.spins.then(|| space.spin(position)));
        let digits: Vec<usize> = space
            .chances
            .iter()
            .flatten()
            .copied()
            .chain((0..space.positions()).flat_map(with_spin))
            .collect();
        let mut stage_of_digit = vec![0; digits.len()];
        for (stage, &digit) in digits.iter().enumerate() {
            stage_of_digit[digit] = stage;
        }
        let program = program.in_stages(&|digit| stage_of_digit[digit]);

        let settled = program.stages(&|digit| stage_of_digit[digit]);
        let mut last_read = settled.clone();
        for (node, &stage) in program.nodes.iter().zip(&settled) {
            node.operands().iter().for_each(|&operand| last_read[operand] = last_read[operand].max(stage));
        }
        (last_read[program.kept], last_read[program.bin]) = (usize::MAX, usize::MAX);

        let mut settled_at = vec![Vec::new(); digits.len()];
        let varying = (0..settled.len()).filter(|&id| !matches!(program.nodes[id], Node::Constant(_)));
        varying.for_each(|id| settled_at[settled[id]].push(id));
        let (mut ways_after, mut carried) = (space.size(), Vec::new());
        let stage = |(stage, (digit, nodes)): (usize, (usize, Vec<Id>))| {
            ways_after /= space.radixes[digit];
            carried.extend(&nodes);
            carried.retain(|&id| last_read[id] > stage);
            Stage { digit, nodes, carried: carried.clone(), ways_after: ways_after.clone() }
        };
        let stages = digits.into_iter().zip(settled_at).enumerate().map(stage).collect();
        let classes = space.deals.iter().map(|deal| classes(&program, deal)).collect();
        Self { program, classes, stages }
    }

    /// For a position, the classes of its deal and whether it is the deal's last.
    fn deal_of(&self, digit: usize) -> Option<(&[Class], bool)> {
        let deals = &self.program.space.deals;
        let deal = deals.iter().position(|deal| deal.contains(&digit))?;
        Some((&self.classes[deal], deals[deal].end == digit + 1))
    }

    /// Every way to add the digit of `stage` to `partials`, whose keys are the values of `before`
    /// and then the classes taken, in rising order.
    fn extend(
        &self,
        partials: &Partials,
        before: &[Id],
        stage: &Stage,
        budget: &mut Budget,
    ) -> Result<Partials, OverBudget> {
        let Program { nodes, tables, ranges, space, .. } = &self.program;
        let mut values: Vec<i64> = ranges.iter().map(|range| range.lo).collect();
        let (mut next, mut new_key) = (Partials::default(), Vec::new());
        let deal = self.deal_of(stage.digit);
        let choices = deal.map_or(space.radixes[stage.digit] as usize, |(classes, _)| classes.len());
        budget.afford(partials.iter().len() as f64 * choices as f64 * stage.nodes.len() as f64)?;
        for (key, ways) in partials.iter() {
            let (carried, taken) = key.split_at(before.len());
            before.iter().zip(carried).for_each(|(&id, &value)| values[id] = value);
            for choice in 0..choices {
                budget.spend(stage.nodes.len() as f64)?;
                let (input, copies) = deal.map_or((choice, 1), |(classes, _)| {
                    (
                        classes[choice].place,
                        classes[choice].cards - taken.iter().filter(|&&class| class == choice as i64).count(),
                    )
                });
                if copies == 0 {
                    continue;
                }
                for &id in &stage.nodes {
                    values[id] = match nodes[id] {
                        Node::Card { table, .. } => tables[table][input],
                        Node::Digit(_) => input as i64,
                        ref node => node.apply(tables, |operand| values[operand]),
                    };
                }
                new_key.clear();
                new_key.extend(stage.carried.iter().map(|&id| values[id]));
                match deal {
                    None => new_key.extend(taken),
                    Some((_, true)) => {}
                    Some((_, false)) => {
                        let (lower, higher) =
                            taken.split_at(taken.partition_point(|&class| class < choice as i64));
                        new_key.extend(lower.iter().chain([&(choice as i64)]).chain(higher));
                    }
                }
                next.add(&new_key, ways * copies, budget)?;
            }
        }
        Ok(next)
    }

    /// Counts the partial deals whose outcome is settled after `stage`, and returns the others.
    fn settle(
        &self,
        partials: Partials,
        stage: usize,
        bins: &mut [UBig],
        budget: &mut Budget,
    ) -> Result<Partials, OverBudget> {
        let Program { nodes, tables, kept, bin, .. } = &self.program;
        let Stage { carried, ways_after, .. } = &self.stages[stage];
        let later = self.stages[stage + 1..].iter().flat_map(|stage| &stage.nodes);
        let later: Vec<Id> = later.copied().filter(|&id| !nodes[id].operands().is_empty()).collect();
        budget.spend(nodes.len() as f64)?;
        let mut ranges = self.program.ranges.clone();
        partials.retain(budget, 2.0 * later.len() as f64, |key, ways| {
            carried.iter().zip(key).for_each(|(&id, &value)| ranges[id] = Interval::point(value));
            for &id in &later {
                ranges[id] = nodes[id].range(tables, &ranges).narrowed(self.program.ranges[id]);
            }
            match (ranges[*kept].as_point(), ranges[*bin].as_point()) {
                (Some(0), _) => {}
                (Some(_), Some(bin)) => bins[bin as usize] += ways * ways_after,
                _ => return true,
            }
            false
        })
    }
}

impl Counter for Sequence {
    fn steps(&self) -> f64 {
        let Program { nodes, ranges, space, .. } = &self.program;
        let (mut partials, mut hands, mut steps) = (1.0, 1.0, 0.0);
        for Stage { digit, carried, .. } in &self.stages {
            let deal = self.deal_of(*digit);
            partials *= deal.map_or(space.radixes[*digit] as f64, |(classes, _)| classes.len() as f64);
            steps += partials * (Partials::steps(carried.len()) + nodes.len() as f64);
            hands = match deal {
                None => hands,
                Some((_, true)) => 1.0,
                Some((classes, false)) => partial::hands(classes, 1, space.dealt_before(*digit).len() + 1),
            };
            partials =
                partials.min(hands * carried.iter().map(|&id| ranges[id].len() as f64).product::<f64>());
        }
        steps
    }

    fn count(&self, budget: &mut Budget) -> Result<Vec<UBig>, OverBudget> {
        let mut bins = vec![UBig::ZERO; self.program.bins];
        let (mut partials, mut before) = (Partials::start(Vec::new()), &[][..]);
        for (index, stage) in self.stages.iter().enumerate() {
            partials = self.extend(&partials, before, stage, budget)?;
            partials = self.settle(partials, index, &mut bins, budget)?;
            before = &stage.carried;
        }
        Ok(bins)
    }
}

fn classes(program: &Program, deal: &std::ops::Range<usize>) -> Vec<Class> {
    let table = |node: &Node| match *node {
        Node::Card { position, table, .. } if deal.contains(&position) => Some(table),
        _ => None,
    };
    let tables: std::collections::BTreeSet<usize> = program.nodes.iter().filter_map(table).collect();
    partial::classes(program.space.deck, |place| {
        tables.iter().map(|&table| program.tables[table][place]).collect()
    })
}
