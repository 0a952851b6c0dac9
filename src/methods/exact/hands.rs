//! Counts hands by their running totals, then runs the rest of the rules on each.

use dashu_int::UBig;

use super::Counter;
use super::budget::{Budget, MOST_STEPS, OverBudget};
use super::columns::{Columns, ROWS};
use super::dealer::{Deal, PositionGroup};
use super::partial::{self, Partials};
use super::totals::{Term, Totals};
use crate::base::{Result, Watch};
use crate::program::{Node, Program, symmetry};

pub struct Hands {
    totals: Totals,
    deals: Vec<Deal>,
    /// The digit and the sides of each coin and roll that the rules read.
    chances: Vec<(usize, u64)>,
    /// The states that one combination of those stands for.
    unread: UBig,
    /// Tests turn this off, to reach merging with small decks.
    pub(super) may_stream: bool,
}

struct Strategy {
    steps: f64,
    /// Whether hands are played as they are dealt, because few would merge.
    streams: bool,
}

impl Hands {
    pub fn new(program: &Program, watch: &Watch) -> Result<Self> {
        let (space, totals) = (&program.space, Totals::new(program, watch)?);
        let mut read = vec![false; space.radixes.len()];
        for node in &program.nodes {
            if let Node::Digit(digit) = *node {
                read[digit] = true;
            }
        }
        let deal = |positions: &std::ops::Range<usize>| {
            // With loose terms first, hands that are equal in those lie in the same order, and merge.
            let mut terms: Vec<&Term> = totals.terms[positions.clone()].iter().flatten().collect();
            terms.sort_by_key(|term| !term.is_loose());
            let look = |place: usize| {
                terms.iter().flat_map(|term| &term.values[2 * place..][..2]).copied().collect()
            };
            let group = |positions: Vec<usize>| PositionGroup {
                spins: if space.spins && read[space.spin(positions[0])] { 2 } else { 1 },
                positions,
            };
            let groups =
                symmetry::groups(program, positions.clone(), watch)?.into_iter().map(group).collect();
            Ok(Deal { groups, classes: partial::classes(space.deck, look) })
        };
        let deals = space.deals.iter().map(deal).collect::<Result<_>>()?;
        let chances = space.chances.iter().flatten().filter(|&&digit| read[digit]);
        let chances = chances.map(|&digit| (digit, space.radixes[digit])).collect();
        let unread = (space.positions()..read.len()).filter(|&digit| !read[digit]);
        Ok(Self {
            totals,
            deals,
            chances,
            may_stream: true,
            unread: unread.map(|digit| UBig::from(space.radixes[digit])).product(),
        })
    }

    /// The program that is left to run on each of [`Self::visit`]'s states. It reads only digits.
    pub fn rest(&self) -> &Program {
        &self.totals.rest
    }

    /// Calls `visit` with the digits of each state that the rules can tell from the others, and
    /// how many states it stands for. It is charged `steps` for each.
    pub fn visit(
        &self,
        budget: &mut Budget,
        steps: f64,
        mut visit: impl FnMut(&[i64], &UBig) -> Result<(), OverBudget>,
    ) -> Result<(), OverBudget> {
        let mut digits = vec![0; self.totals.first_slot + self.totals.empty.len()];
        let all_steps = self.combinations() * steps;
        let mut play = |slots: &[i64], ways: UBig, budget: &mut Budget| {
            budget.afford(all_steps)?;
            digits[self.totals.first_slot..].copy_from_slice(slots);
            let ways = ways * &self.unread;
            loop {
                budget.spend(steps)?;
                visit(&digits, &ways)?;
                let carries = |&(digit, sides): &(usize, u64)| {
                    digits[digit] = if digits[digit] + 1 < sides as i64 { digits[digit] + 1 } else { 0 };
                    digits[digit] == 0
                };
                if self.chances.iter().all(carries) {
                    return Ok(());
                }
            }
        };

        let mut hands = Partials::start(self.totals.empty.clone());
        for (index, deal) in self.deals.iter().enumerate() {
            if index + 1 == self.deals.len() && self.strategy().streams {
                return deal.stream(&self.totals, &hands, budget, &mut play);
            }
            hands = deal.merge(&self.totals, &hands, budget)?;
        }
        hands.iter().try_for_each(|(slots, ways)| play(slots, ways.clone(), budget))
    }

    fn strategy(&self) -> Strategy {
        let evaluate = self.combinations() * self.steps_to_evaluate();
        let (mut hands, mut steps, mut streaming) = (1.0, 0.0, f64::INFINITY);
        for deal in &self.deals {
            let unmerged = hands * deal.arrangements();
            streaming = if deal.can_stream() {
                steps + unmerged * (Deal::STEPS_TO_STREAM + evaluate)
            } else {
                f64::INFINITY
            };
            steps += deal.merges(unmerged, self.totals.variety) * Partials::steps(self.totals.empty.len());
            hands = unmerged.min(self.totals.variety);
        }
        let merging = steps + hands * evaluate;
        // The bound on merging can be far too high, so it is the better bet for a long job.
        let streams = self.may_stream && streaming <= merging.min(MOST_STEPS);
        Strategy { steps: if streams { streaming } else { merging }, streams }
    }

    fn combinations(&self) -> f64 {
        self.chances.iter().map(|&(_, sides)| sides as f64).product()
    }

    fn steps_to_evaluate(&self) -> f64 {
        10.0 + self.rest().nodes.len() as f64 / 4.0
    }
}

impl Counter for Hands {
    fn steps(&self) -> f64 {
        self.strategy().steps
    }

    fn count(&self, budget: &mut Budget) -> Result<Vec<UBig>, OverBudget> {
        let mut bins = vec![UBig::ZERO; self.rest().bins];
        let (mut columns, mut waiting) = (Columns::new(self.rest()), Vec::new());
        let mut settle = |columns: &mut Columns<'_>, waiting: &mut Vec<UBig>| {
            for (bin, ways) in columns.run(waiting.len()).zip(waiting.drain(..)) {
                if let Some(bin) = bin {
                    bins[bin] += ways;
                }
            }
        };
        self.visit(budget, self.steps_to_evaluate(), |digits, ways| {
            columns.load(waiting.len(), digits);
            waiting.push(ways.clone());
            if waiting.len() == ROWS {
                settle(&mut columns, &mut waiting);
            }
            Ok(())
        })?;
        settle(&mut columns, &mut waiting);
        Ok(bins)
    }
}
