//! `run`

use clap::Args;
use deckmath::Variation;
use deckmath::report::Counts;
use deckmath::report::variation::Varied;

use crate::cli::failure::{self, Result, tell};
use crate::cli::flags::{JobFlags, MemoryLimitFlag, ScenarioFlags, SeedFlag, TimeLimitFlag, positive};
use crate::cli::output::PlotFlags;
use crate::cli::progress::watched;
use crate::cli::strategy::StrategyFlag;

#[derive(Args)]
#[command(mut_arg("time_limit", |limit| limit.help("Give each method this long before the next is tried")))]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioFlags,
    /// Answer for each value of a param: lands=20..28, or turn=2,4,6. Give it twice for a grid
    #[arg(long, value_name = "NAME=VALUES", conflicts_with = "strategy")]
    vary: Vec<Variation>,
    #[command(flatten)]
    strategy: StrategyFlag,
    /// How many random deals to play, if no exact method can finish
    #[arg(long, value_name = "N", default_value = "1e7", value_parser = positive)]
    draws: u64,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    job: JobFlags,
    #[command(flatten)]
    time_limit: TimeLimitFlag,
    #[command(flatten)]
    memory_limit: MemoryLimitFlag,
    #[command(flatten)]
    output: PlotFlags,
}

impl Arguments {
    pub fn run(self) -> Result {
        let (scenario, output, seed) = (self.scenario.load()?, self.output.open()?, self.seed.or_random());
        let (strategy, limits) =
            (self.strategy.open(&scenario)?, self.memory_limit.apply(self.job.options()?));
        let options = self.time_limit.apply(limits.clone());
        if self.vary.is_empty() {
            let answer = watched(options, "", |options| scenario.answer(self.draws, seed, options))
                .map_err(failure::with_limit_flags)?;
            return failure::all([
                output.counts(Counts::of(&scenario, &answer)),
                strategy.write(&scenario, &limits),
            ]);
        }
        for variation in
            self.vary.iter().filter(|own| self.scenario.settings.iter().any(|set| set.name() == own.name))
        {
            tell(&format!("note: --vary {0} takes the place of --set {0}", variation.name));
        }
        let points =
            watched(options, "settings", |options| scenario.vary(&self.vary, self.draws, seed, options))?;
        let varied = Varied::new(&scenario, &self.vary, &points);
        varied.notes().iter().for_each(|note| tell(&format!("note: {note}")));
        output.report(&varied)
    }
}
