//! Counting by combinatorics: the counts of `enumerate` without visiting each state.
//!
//! A deal is unfolded step by step. Partial deals that leave the same rest of the rules, and the same
//! cards to deal it from, are merged, and only the number of ways to reach them is kept.
//!
//! ```text
//! program → urns (classes and hands) → plans → race: attempts, each a series of steps → counts
//!                                                     steps rewrite residuals, and expand a frontier
//! ```
//! Where that merges too little, there are other `routes`. `docs/architecture.md` has an example.

mod attempt;
mod budget;
mod choices;
mod crew;
mod dealer;
mod explain;
mod forecast;
mod formulas;
mod frontier;
mod hash;
mod kernel;
mod limbs;
mod parts;
mod pinning;
mod plan;
mod race;
mod reductions;
mod refusal;
mod residual;
mod respelling;
mod routes;
mod steps;
mod survey;
mod table;
#[cfg(test)]
pub mod tests;
mod urn;
mod urns;

use dashu_int::UBig;
use deckmath_backend::Terms;

pub use self::attempt::Endings;
use self::budget::{MOST_WORK, Overrun, most_work};
use self::plan::Plan;
use self::race::Race;
use self::reductions::Reductions;
pub use self::refusal::past_limits;
pub use self::residual::{Change, Graph, Value};
use self::routes::{Route, with_route};
use self::urns::Urns;
use crate::methods::Distribution;
use crate::methods::strategy::Strategy;
use crate::program::Program;
use deckmath_backend::Options;
use deckmath_base::{Count, Detail, Result};
use deckmath_language::Ruleset;
use deckmath_solver::Meter;

/// The counts of the first so many `questions` of a single deal.
pub fn distribution(scenario: &Ruleset, questions: usize, options: &Options) -> Result<Distribution> {
    if let Some(strategy) = best_play(scenario, false, options)? {
        return Ok(Distribution::new(
            scenario,
            [strategy
                .counts(scenario, &mut meter(options))
                .map_err(|unsolved| refusal::too_many_situations(unsolved, strategy.len(), options))?],
        ));
    }
    let programs = Program::each(scenario).take(questions).enumerate();
    let counts = programs.map(|(question, program)| count(scenario, question, &program, options));
    Ok(Distribution::new(scenario, counts.collect::<Result<Vec<_>>>()?))
}

/// For a single deal; `None` if it has no choices. The means of options that are not the best are known only if it
/// `is_for_every_option`.
pub fn best_play(
    scenario: &Ruleset,
    is_for_every_option: bool,
    options: &Options,
) -> Result<Option<Strategy>> {
    let options = &options.start();
    let solve =
        || choices::solve(scenario, &Program::first(scenario), is_for_every_option, &mut meter(options));
    let solved = scenario.has_choices().then(solve).transpose();
    solved.map_err(|(unsolved, situations)| refusal::too_many_situations(unsolved, situations, options))
}

/// What the solver may use.
pub fn meter(options: &Options) -> Meter<'_> {
    Meter::new(most_work(options) as u64, options.most_bytes(), options.watch())
}

/// By the value of each outcome.
fn count(
    scenario: &Ruleset,
    question: usize,
    program: &Program,
    options: &Options,
) -> Result<Vec<(i64, Count)>> {
    let reductions = Reductions::default();
    let watch = options.watch();
    let lowest = scenario.questions[question].range().lo;
    let urns = Urns::new(program, &reductions, watch)?;
    if let Some(name) = &scenario.questions[question].name {
        watch.explain(Detail::Plan, || format!("ask {name}"));
    }
    watch.explain(Detail::Forms, || {
        format!("program:\n{program}\n{}", explain::first_residual(program, &urns))
    });
    watch.explain(Detail::Plan, || explain::classes(scenario, program, &urns));

    let bins = with_route(program, &urns, options, |route| {
        match &route {
            Route::Merged(endings) => {
                watch.explain(Detail::Plan, || explain::plan(scenario, program, endings))
            }
            Route::Other(how, _) => watch.explain(Detail::Plan, || format!("plan: {how}")),
            Route::Refused(_) => {}
        }
        route.bins()
    })?;
    let bins = bins.map_err(|obstacle| refusal::too_large(scenario, question, obstacle, options))?;
    Ok(bins.into_iter().map(|(bin, count)| (lowest + bin, Count(count))).collect())
}

/// The count in each bin of a program, unless that is past the limits.
pub fn count_bins(program: &Program, options: &Options) -> Result<Option<Vec<(i64, UBig)>>> {
    let urns = Urns::new(program, &Reductions::default(), options.watch())?;
    with_route(program, &urns, options, |route| route.bins().ok())
}

/// Whether a program of two bins can come to the second, if a second or two are enough to tell. It is asked as a
/// scenario is read, which starts no thread.
pub fn can_hold(program: &Program) -> Option<bool> {
    let reductions = Reductions::default();
    let options = Options::default();
    let plans = Plan::all(program, &Urns::new(program, &reductions, options.watch()).ok()?);
    let mut race = Race::new(program, &reductions, &plans, options.most_bytes(), options.watch());
    let endings = crew::alone(|| race.run(MOST_WORK / 30.0));
    Some(endings.ok()?.bins().any(|(bin, count)| bin == 1 && !count.is_zero()))
}

/// Gives `read` what the states of a program with open entries come to.
pub fn with_endings<T>(
    program: &Program,
    options: &Options,
    read: impl FnOnce(Endings<'_>) -> Option<T>,
) -> Option<T> {
    let reductions = Reductions::default();
    let plans = Plan::all(program, &Urns::new(program, &reductions, options.watch()).ok()?);
    let endings: Result<_, Overrun> =
        Race::new(program, &reductions, &plans, options.most_bytes(), options.watch())
            .run(most_work(options));
    read(endings.ok()?)
}

impl Endings<'_> {
    fn bins(self) -> impl Iterator<Item = (i64, UBig)> {
        let bins = self
            .counts
            .into_iter()
            .map(|(rules, count)| (rules.as_bin().expect("every card is dealt"), count));
        bins.filter(|&(bin, _)| bin >= 0)
    }
}
