//! Every method and processor on one scenario, each checked against the others.

mod statistics;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::backend::{Backend, Options, Processor};
use crate::base::Error;
use crate::language::{Scenario, reference};
use crate::methods::{Distribution, Run};

/// The chance, at most, that [`verify`] calls a correct simulation wrong.
pub const SIGNIFICANCE: f64 = 1e-6;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
/// Operations that the reference evaluator gets through in a second or two.
const REFERENCE_OPERATIONS: u64 = 200_000_000;
const MOST_REFERENCE_DRAWS: u64 = 50_000;

/// How one method on one processor fared.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// `exact`, `reference`, `enumerate` or `simulate`.
    pub method: &'static str,
    /// Where it ran.
    pub processor: Processor,
    /// How long it took.
    pub time: Duration,
    /// What came of it.
    pub verdict: Verdict,
    /// What it was compared with, how it differs, or why it was skipped.
    pub detail: String,
}

/// What came of a [`Check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is the first result of its kind, which the others are compared with.
    Baseline,
    /// It matches what it was compared with.
    Agrees,
    /// It does not match, or its device failed.
    Differs,
    /// It is past a limit, or would take too long.
    Skipped,
}

/// Runs every method on the CPU and on every adapter that `options` allow. Exact methods must give
/// equal counts. Simulations of `draws` draws must be equal to each other, and fit the exact counts
/// at [`SIGNIFICANCE`]. A run estimated at more than [`Options::time_limit`], a minute by default,
/// is skipped.
pub fn verify(scenario: &Scenario, draws: u64, seed: u64, options: &Options) -> Result<Vec<Check>, Error> {
    let mut processors = vec![Processor::Cpu(rayon::current_num_threads())];
    if options.backend != Backend::Cpu {
        let adapters = crate::backend::gpu::matching(options.adapter.as_deref())?;
        if adapters.is_empty() && options.backend == Backend::Gpu {
            return Err(Error::NoAdapter);
        }
        processors.extend(adapters.into_iter().map(Processor::Gpu));
    }
    let options = options.clone().time_limit(options.time_limit.unwrap_or(DEFAULT_TIME_LIMIT));
    let mut panel = Panel { scenario, exact: None, sample: None, checks: Vec::new() };
    panel.hear_exact("exact", Processor::Cpu(1), || crate::methods::exact(scenario));
    panel.hear_reference(seed, &options);
    for processor in &processors {
        panel.hear_exact("enumerate", processor.clone(), || {
            on(processor, &options, |options| crate::methods::enumerate(scenario, options))
        });
    }
    for processor in &processors {
        panel.hear_sample(processor, draws, || {
            on(processor, &options, |options| crate::methods::simulate(scenario, draws, seed, options))
        });
    }
    Ok(panel.checks)
}

/// Runs `job` on that processor alone: a fall back to the CPU would hide a faulty GPU.
fn on(
    processor: &Processor,
    options: &Options,
    job: impl Fn(&Options) -> Result<Run, Error>,
) -> Result<Distribution, Error> {
    let run = job(&options.clone().only(processor))?;
    match run.stints.iter().all(|stint| stint.processor == *processor) {
        true => Ok(run.distribution),
        false => Err(Error::Gpu("it did not finish".into())),
    }
}

/// The results so far.
struct Panel<'a> {
    scenario: &'a Scenario,
    /// The first exact result, and its method.
    exact: Option<(&'static str, Distribution)>,
    sample: Option<Distribution>,
    checks: Vec<Check>,
}

type Finding = (Verdict, String);

impl Panel<'_> {
    fn hear(
        &mut self,
        method: &'static str,
        processor: Processor,
        judge: impl FnOnce(&mut Self) -> Result<Finding, Error>,
    ) {
        let started = Instant::now();
        let (verdict, detail) = judge(self).unwrap_or_else(|error| match error {
            // The first sentence has the cause; the rest is advice for running it alone.
            Error::Limit(cause) => (Verdict::Skipped, cause.split(". ").next().unwrap_or_default().into()),
            error => (Verdict::Differs, error.to_string()),
        });
        self.checks.push(Check { method, processor, time: started.elapsed(), verdict, detail });
    }

    fn hear_exact(
        &mut self,
        method: &'static str,
        processor: Processor,
        count: impl FnOnce() -> Result<Distribution, Error>,
    ) {
        self.hear(method, processor, |panel| {
            let found = count()?;
            Ok(match &panel.exact {
                Some((baseline, expected)) => equal(&found, expected, &format!("`{baseline}`")),
                None => {
                    let finding = (
                        Verdict::Baseline,
                        format!("{} outcomes, total {}", found.rows().len(), found.total()),
                    );
                    panel.exact = Some((method, found));
                    finding
                }
            })
        });
    }

    /// The reference evaluator on every state if there are few, or else on a short simulation.
    fn hear_reference(&mut self, seed: u64, options: &Options) {
        let scenario = self.scenario;
        let affordable = REFERENCE_OPERATIONS / (scenario.size + 10 * scenario.positions() as u64);
        if scenario.states() <= affordable.into() {
            return self.hear_exact("reference", Processor::Cpu(1), || {
                Ok(Distribution::new(scenario, reference::count(scenario)))
            });
        }
        self.hear("reference", Processor::Cpu(1), |_| {
            let draws = affordable.min(MOST_REFERENCE_DRAWS);
            let expected =
                crate::methods::simulate(scenario, draws, seed, &options.clone().backend(Backend::Cpu))?
                    .distribution;
            let found = Distribution::new(scenario, played(scenario, seed, 0..draws));
            Ok(equal(
                &found,
                &expected,
                &format!("`simulate` on its first {draws} draws; all states would take too long"),
            ))
        });
    }

    fn hear_sample(
        &mut self,
        processor: &Processor,
        draws: u64,
        simulate: impl FnOnce() -> Result<Distribution, Error>,
    ) {
        self.hear("simulate", processor.clone(), |panel| {
            let found = simulate()?;
            if let Some(expected) = &panel.sample {
                return Ok(equal(&found, expected, "the first simulation"));
            }
            let finding = match &panel.exact {
                Some((method, exact)) => {
                    match statistics::misfit(&found, draws, exact, &panel.scenario.states()) {
                        Some(misfit) => (Verdict::Differs, format!("{misfit} by `{method}`")),
                        None => (
                            Verdict::Agrees,
                            format!("{draws} draws fit `{method}` at significance {SIGNIFICANCE:e}"),
                        ),
                    }
                }
                None => (Verdict::Baseline, format!("{draws} draws, with no exact result to fit")),
            };
            panel.sample = Some(found);
            Ok(finding)
        });
    }
}

/// The reference evaluator's counts on some draws of a simulation.
pub fn played(scenario: &Scenario, seed: u64, draws: std::ops::Range<u64>) -> BTreeMap<i64, u64> {
    let mut counts = BTreeMap::new();
    for outcome in draws.filter_map(|draw| {
        reference::play(scenario, &crate::methods::simulate::state(scenario, seed, draw), |_, _| {})
    }) {
        *counts.entry(outcome).or_default() += 1;
    }
    counts
}

fn equal(found: &Distribution, expected: &Distribution, baseline: &str) -> Finding {
    match found.beside(expected).find(|(_, found, expected)| found != expected) {
        Some((outcome, found, expected)) => (
            Verdict::Differs,
            format!("outcome {outcome} has count {found}, against {expected} by {baseline}"),
        ),
        None => (Verdict::Agrees, format!("every count equals {baseline}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdicts when one of three methods counts slightly different rules.
    fn verdicts(wrong: usize) -> Vec<Verdict> {
        let rules = |limit| {
            format!("deck 1..100\ndraw 1\nrequire card[1] > 10\noutcome card[1] > {limit}")
                .parse::<Scenario>()
                .unwrap()
        };
        let scenarios = [0, 1, 2].map(|method| rules(if method == wrong { 51 } else { 50 }));
        let (cpu, options) = (Processor::Cpu(1), Options::default());
        let mut panel = Panel { scenario: &scenarios[0], exact: None, sample: None, checks: Vec::new() };
        panel.hear_exact("exact", cpu.clone(), || crate::methods::exact(&scenarios[0]));
        panel.hear_exact("enumerate", cpu.clone(), || {
            Ok(crate::methods::enumerate(&scenarios[1], &options)?.distribution)
        });
        panel.hear_sample(&cpu, 1_000_000, || {
            Ok(crate::methods::simulate(&scenarios[2], 1_000_000, 1, &options)?.distribution)
        });
        panel.checks.iter().map(|check| check.verdict).collect()
    }

    #[test]
    fn any_one_wrong_method_is_noticed() {
        use Verdict::*;
        assert_eq!(verdicts(usize::MAX), [Baseline, Agrees, Agrees]);
        assert_eq!(verdicts(0), [Baseline, Differs, Differs]);
        assert_eq!(verdicts(1), [Baseline, Differs, Agrees]);
        assert_eq!(verdicts(2), [Baseline, Agrees, Differs]);
    }
}
