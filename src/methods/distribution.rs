//! The result of counting a scenario.

use std::collections::{BTreeMap, HashMap};

use crate::backend::WorkShare;
use crate::base::{Count, Fraction};
use crate::language::{Outcome, Scenario};

/// One outcome of a [`Distribution`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The outcome.
    pub outcome: Outcome,
    /// How many states come to it.
    pub count: Count,
    /// Its weight in the target, or 0.
    pub(crate) weight: u64,
}

/// How many states come to each outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    rows: Vec<Row>,
    total: Count,
    /// The sum of the rows' weights: 0 if there is no target.
    pub(crate) total_weight: Count,
}

impl Distribution {
    /// From counts keyed by the outcome's value in the rules.
    pub(crate) fn new<C: Into<Count>>(
        scenario: &Scenario,
        counts: impl IntoIterator<Item = (i64, C)>,
    ) -> Self {
        let counts = counts.into_iter().map(|(value, count)| (value, (count.into(), 0)));
        let mut rows: BTreeMap<i64, (Count, u64)> =
            counts.filter(|(_, (count, _))| !count.0.is_zero()).collect();
        if !rows.is_empty() {
            for &(value, weight) in &scenario.outcomes.target {
                rows.entry(value).or_default().1 = weight;
            }
        }
        let row = |(value, (count, weight))| Row { outcome: scenario.outcomes.outcome(value), count, weight };
        let rows: Vec<Row> = rows.into_iter().map(row).collect();
        let total_weight = Count(rows.iter().map(|row| dashu_int::UBig::from(row.weight)).sum());
        Self { total: rows.iter().map(|row| &row.count).sum(), total_weight, rows }
    }

    pub(crate) fn from_bins(scenario: &Scenario, bins: &[u64]) -> Self {
        Self::new(scenario, (scenario.outcomes.range.lo..).zip(bins.iter().copied()))
    }

    /// The states that `require` kept.
    pub fn total(&self) -> &Count {
        &self.total
    }

    /// The outcomes that occur or are in the target: numbers in ascending order, labels in the
    /// order written. There are none if the total is 0.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The probability of `outcome`, unless the total is 0.
    pub fn probability(&self, outcome: &Outcome) -> Option<Fraction> {
        let row = self.rows.iter().find(|row| row.outcome == *outcome);
        row.map_or(&Count::default(), |row| &row.count).share_of(&self.total)
    }

    /// The probability that the target wants for `row`, if there is a target.
    pub fn target(&self, row: &Row) -> Option<Fraction> {
        Count::from(row.weight).share_of(&self.total_weight)
    }

    /// Each outcome of either, with its count here and its count in `other`.
    pub(crate) fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Outcome, Count, Count)> {
        let mut others: HashMap<&Outcome, &Count> =
            other.rows.iter().map(|row| (&row.outcome, &row.count)).collect();
        let own = |row: &'a Row| {
            (&row.outcome, row.count.clone(), others.remove(&row.outcome).cloned().unwrap_or_default())
        };
        let own: Vec<_> = self.rows.iter().map(own).collect();
        let missing = other.rows.iter().filter(move |row| others.contains_key(&row.outcome));
        own.into_iter().chain(missing.map(|row| (&row.outcome, Count::default(), row.count.clone())))
    }
}

/// A distribution, and how it was counted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The result.
    pub distribution: Distribution,
    /// The processors that took part. The one that finished, or did most, comes last.
    pub stints: Vec<WorkShare>,
}

impl Run {
    /// How many states, hands or draws were really visited.
    pub fn visited(&self) -> u64 {
        self.stints.iter().map(|share| share.items).sum()
    }
}
