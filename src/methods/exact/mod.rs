//! Counting by combinatorics: the counts of `enumerate` without visiting each state.
//!
//! Cards that no rule tells apart form a *class*, and choosing among them is a factor, not a
//! branch. Both methods here grow partial deals step by step and merge those that the rest of the
//! rules cannot tell apart:
//!
//! - [`hands`] deals one class at a time and keeps only running totals. It is the one for sums,
//!   counts and patterns, however many classes there are.
//! - [`sequence`] deals one position at a time and drops a deal once its outcome is settled. It
//!   is the one for rules that read the cards in order.

mod budget;
mod columns;
mod dealer;
pub mod hands;
mod partial;
mod sequence;

mod totals;

use dashu_int::UBig;

use self::budget::MOST_STEPS;
pub use self::budget::{Budget, OverBudget};
use self::hands::Hands;
use self::sequence::Sequence;
use crate::backend::Options;
use crate::base::{Count, Diagnostic, ErrorKind, Result, Watch, limits};
use crate::language::Scenario;
use crate::methods::Distribution;
use crate::program::Program;

impl Scenario {
    /// The counts that [`Self::enumerate`] would give, by combinatorics and with integers
    /// of any size. Fails with a [`Limit`](ErrorKind::Limit) if the rules tell too many deals apart.
    ///
    /// ```
    /// use deckmath::{Options, Outcome, Scenario};
    ///
    /// let void: Scenario = "deck 1..4 times 13\n draw 13\n outcome distinct(card) < 4".parse()?;
    /// let chance = void.exact(&Options::default())?.probability(&Outcome::Boolean(true)).unwrap();
    /// assert_eq!(format!("{:.4}", chance.to_f64()), "0.0511");
    /// # Ok::<(), deckmath::Diagnostic>(())
    /// ```
    pub fn exact(&self, options: &Options) -> Result<Distribution> {
        count(self, &options.watch.start())
    }
}

pub fn count(scenario: &Scenario, watch: &Watch) -> Result<Distribution> {
    let program = Program::new(scenario);
    let (hands, sequence) = (Hands::new(&program, watch)?, Sequence::new(&program));
    let mut methods = [&sequence as &dyn Counter, &hands].map(|method| (method.steps(), method));
    methods.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (steps, method) in methods {
        match method.count(&mut Budget::for_estimate(steps, watch)) {
            Ok(bins) => return Ok(distribution(scenario, bins)),
            Err(OverBudget) => watch.check()?,
        }
    }
    Err(too_large(scenario, methods[0].0))
}

fn distribution(scenario: &Scenario, bins: Vec<UBig>) -> Distribution {
    Distribution::new(scenario, (scenario.outcomes.range.lo..).zip(bins.into_iter().map(Count)))
}

/// The counts by each method in each of its modes, of which [`count`] would use only the cheapest.
#[cfg(test)]
pub fn by_every_method(scenario: &Scenario) -> [(&'static str, Distribution); 3] {
    let (program, watch) = (Program::new(scenario), &Watch::default());
    let [hands, mut merging] = [(); 2].map(|()| Hands::new(&program, watch).unwrap());
    merging.may_stream = false;
    [("hands", &hands as &dyn Counter), ("merged hands", &merging), ("sequence", &Sequence::new(&program))]
        .map(|(name, method)| {
            (name, distribution(scenario, method.count(&mut Budget::new(MOST_STEPS, watch)).unwrap()))
        })
}

trait Counter {
    /// An upper bound on the work, in steps of a few nanoseconds.
    fn steps(&self) -> f64;

    /// The count in each bin.
    fn count(&self, budget: &mut Budget) -> Result<Vec<UBig>, OverBudget>;
}

fn too_large(scenario: &Scenario, steps: f64) -> Diagnostic {
    /// Some minutes on a desktop.
    const WORTH_ENUMERATING: u64 = 1 << 42;
    let states = scenario.states();
    let instead = match states <= WORTH_ENUMERATING.into() && scenario.deck.len() <= limits::ENUMERATE_DECK {
        true => format!("`enumerate` can visit its {} states", states.roughly()),
        false => "`simulate` can estimate it".into(),
    };
    let limit = match steps > MOST_STEPS {
        true => format!("it estimates {steps:.1e} steps, and its limit is {MOST_STEPS:.0e}"),
        false => "its partial deals outgrew their limit of 1 GiB".into(),
    };
    ErrorKind::Limit
        .says(format!("these rules tell too many deals apart for `exact`: {limit}"))
        .with_help(instead)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_scenario;

    #[test]
    fn each_method_matches_the_reference() {
        for scenario in (0..600).map(|seed| random_scenario(seed, 20_000)) {
            let expected = crate::testing::reference_counts(&scenario);
            for (method, found) in by_every_method(&scenario) {
                assert!(found == expected, "{method}: {}", scenario.source().text());
            }
        }
    }
}
