//! The methods as free functions, which fail with an [`Error`].

use super::{Check, Distribution, Found, Objective, Run};
use crate::backend::Options;
use crate::base::Error;
use crate::language::Scenario;

/// [`Scenario::enumerate`].
pub fn enumerate(scenario: &Scenario, options: &Options) -> Result<Run, Error> {
    Ok(scenario.enumerate(options)?)
}

/// The WGSL that [`Scenario::enumerate`] runs on a GPU. Its text is for reading, and may change in any release.
pub fn enumerate_wgsl(scenario: &Scenario) -> Result<String, Error> {
    Ok(scenario.wgsl(&Options::default())?)
}

/// [`Scenario::exact`], with no way to stop it.
pub fn exact(scenario: &Scenario) -> Result<Distribution, Error> {
    Ok(scenario.exact(&Options::default())?)
}

/// [`Scenario::simulate`].
pub fn simulate(scenario: &Scenario, draws: u64, seed: u64, options: &Options) -> Result<Run, Error> {
    Ok(scenario.simulate(draws, seed, options)?)
}

/// [`Scenario::search`].
pub fn search(
    scenario: &Scenario,
    objective: Objective,
    seed: u64,
    options: &Options,
) -> Result<Found, Error> {
    Ok(scenario.search(objective, seed, options)?)
}

/// [`Scenario::verify`].
pub fn verify(scenario: &Scenario, draws: u64, seed: u64, options: &Options) -> Result<Vec<Check>, Error> {
    Ok(scenario.verify(draws, seed, options)?)
}
