//! Finding the params that make a scenario fairest.
//!
//! A candidate is a value for each open entry: each param with a range, or each entry of such a
//! table. A [`Judge`] scores candidates, and the search is the same for either kind: a short local
//! search for a good score to beat, then the whole space in slices if that will fit the time, and
//! otherwise local search to the end.

mod bound;
mod contest;
mod local;
mod model;
mod reads;
mod recount;
mod score;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use dashu_int::UBig;

use self::contest::Contest;
use self::model::Model;
use self::recount::Recount;
use crate::backend::{Event, Options};
use crate::base::{Count, Error};
use crate::language::Scenario;
use crate::methods::{Distribution, exact};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);
/// Enough slices for threads to share, and to tell early how long all of them will take.
const SLICES: u64 = 2048;
const WARM_UP_CANDIDATES: u64 = 20_000;
/// Covering recurses once for each entry, and could not finish with more anyway.
const MOST_ENTRIES_TO_COVER: usize = 256;

/// What a search makes as small as it can. Ties go to the smaller figure of the other kind, then
/// to the lowest params in the order written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// Half the sum of |p − target|.
    #[default]
    TotalVariation,
    /// The largest |p / target − 1|.
    MaxError,
}

/// The result of a [`search`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The scenario with the best params found. Its source is the original with those written in.
    pub scenario: Scenario,
    /// Whether every other candidate was shown to be no better.
    pub optimal: bool,
    /// How many candidates there are.
    pub candidates: Count,
    /// The distribution under the params as they were.
    pub before: Distribution,
    /// The distribution under the best params, counted afresh by [`exact`].
    pub after: Distribution,
}

/// Varies every param that has a range, to bring the outcomes closest to the scenario's target.
///
/// It takes at most about [`Options::time_limit`], a minute by default, and returns the best so
/// far on [`Options::stop_when`]. `seed` steers the local search; an optimal result does not
/// depend on it.
///
/// ```
/// use deckmath::{Objective, Options, Scenario, search};
///
/// let bet: Scenario = "param k = 1 in 1..9\n deck 1..10\n draw 1\n outcome card[1] > k".parse()?;
/// let found = search(&bet, Objective::MaxError, 0, &Options::default())?;
/// assert!(found.optimal && found.scenario.source().text().starts_with("param k = 5 in"));
/// # Ok::<(), deckmath::Error>(())
/// ```
pub fn search(
    scenario: &Scenario,
    objective: Objective,
    seed: u64,
    options: &Options,
) -> Result<Found, Error> {
    let name = scenario.source().name();
    let entries = Entries::of(scenario);
    if entries.sizes.is_empty() {
        return Err(Error::Input(format!(
            "{name} has no open param to search; give one a range, as in `param k = 1 in 0..5`"
        )));
    }
    if let Some(param) = scenario.params.iter().find(|param| param.range_is_open) {
        return Err(Error::Input(format!(
            "in {name}, a range of `{}` depends on another open param, so the candidates have no fixed shape; \
             give it its widest range, and rule out the rest with `require`",
            param.name
        )));
    }
    if scenario.outcomes.target.is_empty() {
        return Err(Error::Input(format!(
            "{name} has no target to be fair to; add a line such as `target 1..6`"
        )));
    }
    let clock = contest::Clock::start(options, options.time_limit.unwrap_or(DEFAULT_TIME_LIMIT));
    let before = exact(scenario)?;
    let (best, optimal) = match Model::new(scenario, &entries, objective, &clock) {
        Some(model) => explore(&model, &entries, seed, clock),
        None => {
            if !clock.is_up() {
                options.tell(Event::Note("each candidate must be counted afresh, which is slower".into()));
            }
            explore(&Recount::new(scenario, &entries, objective), &entries, seed, clock)
        }
    };
    let Some(best) = best else {
        let tried = if optimal { "candidate" } else { "candidate tried so far" };
        return Err(Error::Input(format!("no {tried} of {name} can be dealt with a total above 0")));
    };
    let scenario = entries.apply(scenario, &best)?.written_out()?;
    Ok(Found { after: exact(&scenario)?, scenario, optimal, candidates: entries.candidates(), before })
}

/// A value for each open entry, counted from the lowest in its range.
type Candidate = Vec<u64>;

/// The open entries of a scenario, in the order written.
struct Entries {
    /// How many values each can take.
    sizes: Vec<u64>,
    /// The scenario as it stands.
    start: Candidate,
}

impl Entries {
    fn of(scenario: &Scenario) -> Self {
        let open = scenario.params.iter().filter_map(|param| Some((&param.values, param.search_range?)));
        let entries = open.flat_map(|(values, range)| {
            values.iter().map(move |value| (range.len(), value.abs_diff(range.lo)))
        });
        let (sizes, start) = entries.unzip();
        Self { sizes, start }
    }

    fn candidates(&self) -> Count {
        Count(self.sizes.iter().map(|&size| UBig::from(size)).product())
    }

    fn apply(&self, scenario: &Scenario, candidate: &[u64]) -> Result<Scenario, Error> {
        let mut offsets = candidate.iter();
        let mut settings = scenario.settings.clone();
        for param in &scenario.params {
            if let Some(range) = param.search_range {
                let values =
                    offsets.by_ref().take(param.values.len()).map(|&offset| range.lo + offset as i64);
                settings.push(crate::language::Setting::new(&param.name, values));
            }
        }
        Scenario::new(scenario.source().clone(), &settings)
    }
}

trait Judge: Sync {
    /// Lower is fairer.
    type Score: Ord + Clone + Send;

    /// `None` for a candidate that cannot be dealt or whose total is 0.
    fn score(&self, candidate: &[u64]) -> Option<Self::Score>;

    /// The objective's value, to show.
    fn figure(score: &Self::Score) -> f64;

    /// Enters every candidate that starts with `prefix` and could win. False if it had to stop.
    fn cover(&self, prefix: &[u64], contest: &Contest<'_, Self>) -> bool;
}

/// The best candidate, and whether it is proved so.
fn explore<J: Judge>(
    judge: &J,
    entries: &Entries,
    seed: u64,
    clock: contest::Clock<'_>,
) -> (Option<Candidate>, bool) {
    let contest = Contest::new(clock);
    contest.try_out(judge, &entries.start);
    let candidates = entries.candidates().to_u64().unwrap_or(u64::MAX);
    let warm_up = (candidates / 16).min(WARM_UP_CANDIDATES);
    local::improve(judge, entries, seed, &contest, |tried| tried >= warm_up || contest.clock.used() > 0.1);

    let optimal = entries.sizes.len() <= MOST_ENTRIES_TO_COVER && cover(judge, &entries.sizes, &contest);
    if !optimal {
        local::improve(judge, entries, !seed, &contest, |_| false);
    }
    (contest.winner(), optimal)
}

/// Covers the space in slices, which share their first entries, unless that will take too long.
fn cover<J: Judge>(judge: &J, sizes: &[u64], contest: &Contest<'_, J>) -> bool {
    let (mut slices, mut depth) = (1, 0);
    while depth < sizes.len() && slices < SLICES {
        slices *= sizes[depth];
        depth += 1;
    }
    contest.begin_covering(slices);
    let next = AtomicU64::new(0);
    rayon::broadcast(|_| {
        let mut prefix = vec![0; depth];
        while let mut slice = next.fetch_add(1, Ordering::Relaxed)
            && slice < slices
            && !contest.should_stop_covering()
        {
            for (value, size) in prefix.iter_mut().zip(sizes).rev() {
                (slice, *value) = (slice / size, slice % size);
            }
            if judge.cover(&prefix, contest) {
                contest.slice_covered();
            }
        }
    });
    contest.is_covered()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_scenario;

    #[test]
    fn the_search_finds_what_exact_finds_on_every_candidate() {
        let mut modelled = 0;
        let scenarios = (0..).map(|seed| random_scenario(seed, 3_000));
        let reads_params = |scenario: &Scenario| {
            scenario.source().text().contains("t[clamp") && !scenario.outcomes.target.is_empty()
        };
        for (scenario, seed) in scenarios.filter(reads_params).zip(0..16) {
            let entries = Entries::of(&scenario);
            let mut all = vec![Vec::new()];
            for &size in &entries.sizes {
                all = all
                    .iter()
                    .flat_map(|start| (0..size).map(move |value| [start, &[value][..]].concat()))
                    .collect();
            }
            let fairness =
                |candidate: &Candidate| exact(&entries.apply(&scenario, candidate).ok()?).unwrap().fairness();
            let scored: Vec<_> =
                all.iter().filter_map(|candidate| Some((fairness(candidate)?, candidate))).collect();

            let options = Options::default();
            let clock = contest::Clock::start(&options, Duration::MAX);
            modelled += Model::new(&scenario, &entries, Objective::MaxError, &clock).iter().count();
            for objective in [Objective::TotalVariation, Objective::MaxError] {
                let expected = scored.iter().min_by_key(|(fairness, _)| {
                    let (variation, error) = (Some(&fairness.total_variation), fairness.max_error.as_ref());
                    let figures = if objective == Objective::MaxError {
                        [error, variation]
                    } else {
                        [variation, error]
                    };
                    figures.map(|figure| (figure.is_none(), figure))
                });
                let found = search(&scenario, objective, seed, &options).ok();
                assert!(found.as_ref().is_none_or(|found| found.optimal));
                let found = found.map(|found| Entries::of(&found.scenario).start);
                assert_eq!(
                    found.as_ref(),
                    expected.map(|&(_, candidate)| candidate),
                    "{}",
                    scenario.source().text()
                );
            }
        }
        assert!(modelled >= 8, "the fast route was taken {modelled} times");
    }
}
