//! The figures that are followed from one setting to the next.

use crate::language::Outcome;
use crate::language::rules::Type;
use crate::methods::Row;
use crate::report::counts::{Counts, Figures};
use crate::report::picture::MOST_SERIES;

/// One figure to follow: a mean, or the chance of one outcome.
pub struct Measure {
    pub name: String,
    pub is_chance: bool,
    /// At each point, with its interval if it is an estimate.
    pub values: Vec<Option<(f64, Option<[f64; 2]>)>>,
}

/// The first [`MOST_SERIES`] that `points` have, and whether they have more.
pub fn measures(points: &[Option<Counts<'_>>]) -> (Vec<Measure>, bool) {
    let counted =
        || points.iter().map(|counts| counts.filter(|counts| !counts.distribution.rows().is_empty()));
    let (mut measures, mut has_more) = (Vec::<Measure>::new(), false);
    for (point, counts) in counted().enumerate() {
        for (name, is_chance, value, interval) in
            counts.iter().flat_map(Counts::questions).flat_map(figures_of)
        {
            let known = measures.iter().position(|measure| measure.name == name).unwrap_or(measures.len());
            if known == MOST_SERIES {
                has_more = true;
                continue;
            }
            if known == measures.len() {
                // An outcome that a point lacks has no chance there.
                let values =
                    counted().map(|counts| counts.filter(|_| is_chance).map(|_| (0.0, None))).collect();
                measures.push(Measure { name, is_chance, values });
            }
            measures[known].values[point] = Some((value, interval));
        }
    }
    (measures, has_more)
}

/// The name of each figure of a question, whether it is a chance, and its value and interval.
fn figures_of(figures: Figures<'_>) -> Vec<(String, bool, f64, Option<[f64; 2]>)> {
    let (distribution, rows) = (figures.distribution, figures.distribution.rows());
    let named = |what: &str| distribution.name().map_or(what.into(), |name| format!("{what} of {name}"));
    if let Some(mean) = distribution.mean() {
        let is_chance = figures.is_of(Type::Boolean);
        return vec![(
            named(if is_chance { "chance" } else { "mean" }),
            is_chance,
            mean.to_f64(),
            figures.mean_interval(),
        )];
    }
    let part_mean = |part: usize| {
        let term = |row: &Row| match &row.outcome {
            Outcome::Joint(parts) => Some(f64::from(parts[part].number()?) * figures.probability(&row.count)),
            _ => None,
        };
        Some((
            format!("mean of {}", figures.heading(part)),
            false,
            rows.iter().map(term).sum::<Option<f64>>()?,
            None,
        ))
    };
    let chance = |row: &Row| {
        let name =
            distribution.name().map_or(row.outcome.to_string(), |name| format!("{name}: {}", row.outcome));
        (name, true, figures.probability(&row.count), figures.interval(&row.count))
    };
    match (distribution.fairness().filter(|_| figures.is_of(Type::Hexagram)), rows.is_empty()) {
        (Some(fairness), _) => {
            vec![(named("total variation"), false, fairness.total_variation.to_f64(), None)]
        }
        (_, true) => Vec::new(),
        _ => {
            (0..2).map(part_mean).collect::<Option<_>>().unwrap_or_else(|| rows.iter().map(chance).collect())
        }
    }
}
