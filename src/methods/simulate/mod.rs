//! Estimating by Monte Carlo: the kernels of `enumerate`, fed random states.

mod cpu;
mod gpu;
mod random;

use crate::backend::{Engine, Job, Options, job};
use crate::base::Error;
use crate::language::Scenario;
use crate::language::reference::State;
use crate::methods::{Distribution, Run};
use crate::program::Program;
use crate::program::space::{self, Space};

/// Counts the outcomes of `draws` random states. One seed gives the same counts on any back end,
/// with any number of threads, and in every release.
///
/// ```
/// use deckmath::{Options, Outcome, Scenario, simulate};
///
/// let pair: Scenario = "deck 1..13 times 4\n draw 2\n outcome card[1] == card[2]".parse()?;
/// let sample = simulate(&pair, 1_000_000, 7, &Options::default())?.distribution;
/// assert!((sample.probability(&Outcome::Boolean(true)).unwrap().to_f64() - 1.0 / 17.0).abs() < 1e-3);
/// # Ok::<(), deckmath::Error>(())
/// ```
pub fn simulate(scenario: &Scenario, draws: u64, seed: u64, options: &Options) -> Result<Run, Error> {
    let job = Simulation::new(scenario, seed);
    let mut counts = job.empty_tally();
    let stints = job::run(&job, 0..draws, &mut counts, options, &mut |_, _| Ok(()))?;
    Ok(Run { distribution: Distribution::from_bins(scenario, &counts), stints })
}

/// The state that a simulation plays as draw number `draw`.
pub fn state(scenario: &Scenario, seed: u64, draw: u64) -> State {
    let space = Space::of(scenario);
    let digits = random::digits(&space, seed, draw);
    let positions = 0..space.positions();
    let card =
        |position: usize| scenario.deck[space::place(&digits[space.dealt_before(position).start..=position])];
    let chances = scenario.chances.iter().zip(&space.chances);
    State {
        cards: positions.clone().map(card).collect(),
        upright: positions
            .filter(|_| space.spins)
            .map(|position| digits[space.spin(position)] == 1)
            .collect(),
        chances: chances
            .map(|(chance, digit)| chance.range.lo + digit.map_or(0, |digit| digits[digit] as i64))
            .collect(),
    }
}

pub struct Simulation {
    program: Program,
    seed: u64,
}

impl Simulation {
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self { program: Program::new(scenario), seed }
    }
}

impl Job for Simulation {
    /// The count in each bin.
    type Tally = Vec<u64>;
    const FASTER_ROUTE: &str = "A hundredth of the draws costs one decimal place, and `exact` may need none.";

    fn empty_tally(&self) -> Vec<u64> {
        vec![0; self.program.bins]
    }

    fn cpu(&self) -> Result<Box<dyn Engine<Vec<u64>> + '_>, Error> {
        Ok(Box::new(cpu::Passes::new(&self.program, self.seed)?))
    }

    fn gpu(&self, device: crate::backend::gpu::Device) -> Result<Box<dyn Engine<Vec<u64>> + '_>, Error> {
        Ok(Box::new(gpu::engine(&self.program, self.seed, device)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_portable, gpu_or_skip, random_scenario};

    fn scenarios(random: u64) -> impl Iterator<Item = Scenario> {
        let texts = [
            "deck 1..4096\ndraw 24\nspins\noutcome sum(card % 7) + count(upright)",
            "deck 1\ndraw 1\nroll a in -2147483648..2147483647\nroll b in -9..2147483647\noutcome a % 9 + b / 9999999",
        ];
        (0..random).map(|seed| random_scenario(seed, u64::MAX)).chain(texts.map(|text| text.parse().unwrap()))
    }

    /// On draws whose numbers carry into the upper 32 bits.
    fn assert_matches_reference(scenario: &Scenario, device: Option<&crate::backend::gpu::Device>) {
        let (seed, mut draws) = (0xfeed_0000_0000_beef, (1 << 32) - 300..(1 << 32) + 401);
        let expected = crate::methods::verify::played(scenario, seed, draws.clone());

        let job = Simulation::new(scenario, seed);
        let mut engine = match device.map_or_else(|| job.cpu(), |device| job.gpu(device.clone())) {
            Err(Error::Limit(_)) => return,
            engine => engine.unwrap(),
        };
        let mut counts = job.empty_tally();
        while !draws.is_empty() {
            draws.start = engine.step(draws.clone(), &mut counts).unwrap();
        }
        assert!(
            Distribution::from_bins(scenario, &counts) == Distribution::new(scenario, expected),
            "{}",
            scenario.source().text()
        );
    }

    #[test]
    fn the_cpu_matches_the_reference() {
        scenarios(200).for_each(|scenario| assert_matches_reference(&scenario, None));
    }

    #[test]
    fn the_gpu_matches_the_reference() {
        let device = gpu_or_skip!();
        scenarios(20).for_each(|scenario| assert_matches_reference(&scenario, Some(&device)));
    }

    #[test]
    fn shaders_are_portable() {
        scenarios(20)
            .for_each(|scenario| assert_portable(&gpu::generate(&Program::new(&scenario)).unwrap().wgsl));
    }
}
