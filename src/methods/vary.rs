//! One answer for each setting of one or two params.

use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::Reckoning;
use crate::backend::Options;
use crate::base::{Diagnostic, ErrorKind, Result, typed};
use crate::language::{Scenario, Setting};

const MOST_POINTS: usize = 10_000;

/// The values to try for a param, as `--vary` takes them: `lands=20..28` or `turn=2,4,6`.
#[derive(Clone, Debug)]
pub struct Variation {
    /// Of the param.
    pub name: String,
    /// In the order typed.
    pub values: Vec<i32>,
}

pub struct VariedPoint {
    /// One for each variation.
    pub values: Vec<i32>,
    /// An error if the scenario cannot be dealt with them.
    pub result: Result<(Scenario, Reckoning)>,
}

impl FromStr for Variation {
    type Err = Diagnostic;

    fn from_str(typed: &str) -> Result<Self> {
        let fault =
            || ErrorKind::Input.says("write a param and its values, as in lands=20..28 or turn=2,4,6");
        let number = |typed: &str| match typed.trim() {
            "false" => Some(0),
            "true" => Some(1),
            typed => i32::try_from(typed::whole_number(typed)?).ok(),
        };
        let (narrow, mut values) = (typed::narrow(typed), Vec::new());
        let (name, items) = narrow.split_once('=').ok_or_else(fault)?;
        for item in items.trim().trim_matches(['[', ']']).split(',') {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            let (first, last) =
                number(first).zip(number(last)).filter(|(first, last)| first <= last).ok_or_else(fault)?;
            values.extend((first..=last).take(MOST_POINTS + 1 - values.len()));
        }
        Ok(Self { name: name.trim().into(), values })
    }
}

impl Scenario {
    /// [`Self::answer`] for each setting, on all threads, with the last variation changing fastest.
    #[doc(hidden)]
    pub fn vary(
        &self,
        variations: &[Variation],
        draws: u64,
        seed: u64,
        options: &Options,
    ) -> Result<Vec<VariedPoint>> {
        self.check_variations(variations)?;
        let settings = variations.iter().fold(vec![Vec::new()], |earlier: Vec<Vec<i32>>, variation| {
            earlier
                .iter()
                .flat_map(|start| variation.values.iter().map(move |&value| [start, &[value][..]].concat()))
                .collect()
        });
        let (total, done, at_once) =
            (settings.len() as u64, AtomicU64::new(0), rayon::current_num_threads().min(settings.len()));
        let each = Options {
            watch: options.watch.silent(),
            ..options.clone().memory_limit(options.most_bytes() / at_once)
        };
        let point = |values: Vec<i32>| {
            let varied = variations
                .iter()
                .zip(&values)
                .map(|(variation, &value)| Setting::new(&variation.name, [value.into()].into_iter()));
            let fixed = self
                .settings
                .iter()
                .filter(|setting| variations.iter().all(|variation| variation.name != setting.name));
            let result = match Self::new(self.source().clone(), &Vec::from_iter(fixed.cloned().chain(varied)))
            {
                Ok(scenario) => {
                    let answer = scenario.answer(draws, seed, &each)?;
                    Ok((scenario, answer))
                }
                Err(error) => Err(error.into()),
            };
            options.watch.progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
            Ok(VariedPoint { values, result })
        };
        let points: Vec<VariedPoint> =
            settings.into_par_iter().with_max_len(1).map(point).collect::<Result<_>>()?;
        match &points[0].result {
            Err(error) if points.iter().all(|point| point.result.is_err()) => Err(error.clone()),
            _ => Ok(points),
        }
    }

    fn check_variations(&self, variations: &[Variation]) -> Result {
        let fault = match variations {
            [] | [_, _, _, ..] => "one or two params can be varied at once".into(),
            [a, b] if a.name == b.name => format!("`{}` is varied twice", a.name),
            _ if let Some(empty) = variations.iter().find(|own| own.values.is_empty()) => {
                format!("`{}` has no values to try", empty.name)
            }
            _ if variations.iter().map(|own| own.values.len()).product::<usize>() > MOST_POINTS => {
                format!("at most {MOST_POINTS} settings can be tried at once")
            }
            _ => return Ok(()),
        };
        Err(ErrorKind::Input.says(fault))
    }
}
