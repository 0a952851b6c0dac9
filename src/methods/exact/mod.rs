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

mod columns;
mod dealer;
pub mod hands;
mod partial;
mod sequence;
mod symmetry;
mod totals;

use dashu_int::UBig;

use self::hands::Hands;
pub use self::partial::{Budget, OverBudget};
use self::sequence::Sequence;
use crate::base::{Count, Error, limits};
use crate::language::Scenario;
use crate::methods::Distribution;
use crate::program::Program;

/// Steps that take about a minute. A method whose estimate is below this may run to its end.
const MOST_STEPS: f64 = 2e10;

/// The counts that [`enumerate`](crate::enumerate) would give, by combinatorics and with integers
/// of any size. Fails with [`Error::Limit`] if the rules tell too many deals apart.
///
/// ```
/// use deckmath::{Outcome, Scenario, exact};
///
/// let void: Scenario = "deck 1..4 times 13\n draw 13\n outcome distinct(card) < 4".parse()?;
/// let chance = exact(&void)?.probability(&Outcome::Boolean(true)).unwrap();
/// assert_eq!(format!("{:.4}", chance.to_f64()), "0.0511");
/// # Ok::<(), deckmath::Error>(())
/// ```
pub fn exact(scenario: &Scenario) -> Result<Distribution, Error> {
    let program = Program::new(scenario);
    let (hands, sequence) = (Hands::new(&program), Sequence::new(&program));
    let mut methods: [&dyn Method; 2] = [&sequence, &hands];
    methods.sort_by(|a, b| a.steps().total_cmp(&b.steps()));
    for method in methods {
        let mut budget = if method.steps() <= MOST_STEPS { Budget::new(MOST_STEPS) } else { Budget::TRIAL };
        if let Ok(bins) = method.count(&mut budget) {
            return Ok(Distribution::new(
                scenario,
                (scenario.outcomes.range.lo..).zip(bins.into_iter().map(Count)),
            ));
        }
    }
    Err(too_large(scenario, methods[0].steps()))
}

trait Method {
    /// An upper bound on the work, in steps of a few nanoseconds.
    fn steps(&self) -> f64;

    /// The count in each bin.
    fn count(&self, budget: &mut Budget) -> Result<Vec<UBig>, OverBudget>;
}

fn too_large(scenario: &Scenario, steps: f64) -> Error {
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
    Error::Limit(format!("these rules tell too many deals apart for `exact`: {limit}. {instead}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::reference;
    use crate::testing::random_scenario;

    /// `exact` would use only the cheaper method.
    #[test]
    fn each_method_matches_the_reference() {
        for scenario in (0..600).map(|seed| random_scenario(seed, 20_000)) {
            let program = Program::new(&scenario);
            let expected = Distribution::new(&scenario, reference::count(&scenario));
            let mut merging = Hands::new(&program);
            merging.may_stream = false;
            for method in [&Hands::new(&program) as &dyn Method, &merging, &Sequence::new(&program)] {
                let bins = method.count(&mut Budget::new(MOST_STEPS)).unwrap().into_iter().map(Count);
                let found = Distribution::new(&scenario, (scenario.outcomes.range.lo..).zip(bins));
                assert!(found == expected, "{}", scenario.source().text());
            }
        }
    }
}
