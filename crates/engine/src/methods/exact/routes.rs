//! Takes the cheapest of the routes to the counts of a program.
//!
//! Most are done after a short [`Race`] of plans. For the others it pays to look for a simpler program, and then to let a
//! kernel join the race, whose cost is known from the start.

use dashu_int::UBig;

use super::attempt::Endings;
use super::budget::{DOUBT, MOST_WORK, most_work};
use super::formulas::Formula;
use super::kernel::{self, Visit};
use super::plan::Plan;
use super::race::{Race, Setback};
use super::reductions::Reductions;
use super::table::CardTable;
use super::urns::Urns;
use super::{parts, pinning, respelling};
use crate::methods::enumerate::HandGroups;
use crate::program::Program;
use deckmath_backend::{Options, Terms};
use deckmath_base::{Count, Result};

/// A smaller hand is no work for any plan.
const WORTH_A_FORMULA: usize = 8;
/// A kernel is through so many hands in a moment.
const FEW_HANDS: f64 = 5e6;
/// The least that a plan takes, for each node and each class.
const REWRITING: f64 = 200.0;

pub enum Route<'a> {
    Merged(Box<Endings<'a>>),
    /// How, and the count in each bin.
    Other(String, Vec<(i64, UBig)>),
    Refused(Obstacle),
}

/// What a refusal reports.
pub struct Obstacle {
    pub setback: Setback,
    /// How many hands `enumerate` would visit, and the work of that.
    pub visit: Option<(u64, f64)>,
}

impl Route<'_> {
    pub fn bins(self) -> Result<Vec<(i64, UBig)>, Obstacle> {
        match self {
            Self::Merged(endings) => Ok(endings.bins().collect()),
            Self::Other(_, bins) => Ok(bins),
            Self::Refused(obstacle) => Err(obstacle),
        }
    }
}

/// Gives `read` the route that was taken.
pub fn with_route<T>(
    program: &Program,
    urns: &Urns,
    options: &Options,
    read: impl FnOnce(Route<'_>) -> T,
) -> Result<T> {
    take(program, urns, true, options, read)
}

fn take<T>(
    program: &Program,
    urns: &Urns,
    may_simplify: bool,
    options: &Options,
    read: impl FnOnce(Route<'_>) -> T,
) -> Result<T> {
    if let Some(formula) = Formula::of(program).filter(|formula| formula.dealt >= WORTH_A_FORMULA) {
        return Ok(read(Route::Other(
            "one statistic of one hand, which has a formula".into(),
            formula.count(),
        )));
    }
    let reductions = Reductions::default();
    let plans = Plan::all(program, urns);
    let mut race = Race::new(program, &reductions, &plans, options.most_bytes(), options.watch());
    let classes = urns.all.iter().map(|urn| urn.classes.len()).max().unwrap_or(0);
    let least_race = REWRITING * (program.nodes.len() * classes) as f64;
    let rolls = program.space.chances.iter().flatten().map(|&digit| program.space.radixes[digit] as f64);
    let has_few_hands = urns.hands() * rolls.product::<f64>() < FEW_HANDS;
    let may_simplify = may_simplify && !has_few_hands;
    if has_few_hands && least_race > 4.0 * kernel::LEAST_WORK {
        return beside_kernels(program, &mut race, least_race, options).map(read);
    }
    // Dice that are separate rolls are never a hand, however short the race.
    let has_dice = program.space.chances.len() >= WORTH_A_FORMULA;
    if !(may_simplify && has_dice)
        && let Ok(endings) = race.run(kernel::LEAST_WORK)
    {
        return Ok(read(Route::Merged(endings.into())));
    }
    let Some((how, simpler)) = may_simplify.then(|| simpler(program)).flatten() else {
        return beside_kernels(program, &mut race, 0.0, options).map(read);
    };
    drop(race);
    let in_states = |(bin, count): (i64, UBig)| (bin, count * program.space.size() / simpler.space.size());
    let urns = Urns::new(&simpler, &reductions, options.watch())?;
    let (then, bins) = take(&simpler, &urns, false, options, in_words)?;
    Ok(read(bins.map_or_else(Route::Refused, |bins| {
        Route::Other(format!("{how}; then {then}"), bins.into_iter().map(in_states).collect())
    })))
}

/// As a function, so that [`take`] has a finite number of instances.
fn in_words(route: Route<'_>) -> (String, Result<Vec<(i64, UBig)>, Obstacle>) {
    let how = match &route {
        Route::Merged(endings) => endings.plan.unfolding.to_string(),
        Route::Other(how, _) => how.clone(),
        Route::Refused(_) => String::new(),
    };
    (how, route.bins())
}

/// With the same chances, and how it came about.
pub fn simpler(program: &Program) -> Option<(&'static str, Program)> {
    let smaller = || match parts::as_dice(program) {
        Some(dice) => Some(("a repeated part was solved once", dice)),
        None => Some(("one deck was left unshuffled", pinning::pinned(program)?)),
    };
    match smaller() {
        Some((how, smaller)) => Some((how, respelling::respelt(&smaller).unwrap_or(smaller))),
        None => Some(("some tests were respelt", respelling::respelt(program)?)),
    }
}

/// The `race` is not run against a kernel that takes less than it surely would.
fn beside_kernels<'a>(
    program: &Program,
    race: &mut Race<'a>,
    least_race: f64,
    options: &Options,
) -> Result<Route<'a>> {
    let watch = options.watch();
    let most_work = most_work(options);
    let groups = HandGroups::within_deals(std::slice::from_ref(program), watch)?;
    let plain = program.without_statistics();
    let table = CardTable::new(program, &plain, &groups, watch)?;
    let visit = Visit::new(program, &plain, &groups);
    let mut kernels = Vec::from_iter(table.iter().map(Kernel::Table).chain(visit.iter().map(Kernel::Visit)));
    kernels.sort_by(|a, b| a.work().total_cmp(&b.work()));
    let (within_reach, beyond) =
        kernels.split_at(kernels.partition_point(|kernel| kernel.work() <= DOUBT * most_work));
    for kernel in within_reach {
        if kernel.work() > least_race
            && let Ok(endings) = race.run(kernel.work().min(most_work))
        {
            return Ok(Route::Merged(endings.into()));
        }
        if kernel.work() > MOST_WORK / 10.0 {
            watch.note(format!(
                "visiting {}, which takes a while; `simulate` gives an estimate at once",
                kernel.hands()
            ));
        }
        if let Some(route) = kernel.count(options)? {
            return Ok(route);
        }
    }
    match race.run_to_the_limit(most_work, options.has_fallback()) {
        Ok(endings) => Ok(Route::Merged(endings.into())),
        Err(_) => watch.check().map(|()| {
            let forecasts =
                race.setback.forecast.into_iter().chain(beyond.first().map(|kernel| kernel.work()));
            Route::Refused(Obstacle {
                setback: Setback { forecast: forecasts.reduce(f64::min), ..race.setback },
                visit: visit.as_ref().map(|visit| (visit.hands(), visit.work)),
            })
        }),
    }
}

#[derive(Clone, Copy)]
enum Kernel<'a> {
    Table(&'a CardTable),
    Visit(&'a Visit),
}

impl Kernel<'_> {
    fn work(self) -> f64 {
        match self {
            Self::Table(table) => table.work,
            Self::Visit(visit) => visit.work,
        }
    }

    fn hands(self) -> String {
        match self {
            Self::Table(_) => "every hand".into(),
            Self::Visit(visit) => format!("{} hands", Count::from(visit.hands()).roughly()),
        }
    }

    /// `None` if the rules are too long for it.
    fn count(self, options: &Options) -> Result<Option<Route<'static>>> {
        let (how, bins) = match self {
            Self::Table(table) => (table.plan(), table.count(options.watch())?),
            Self::Visit(visit) => (
                format!("too little merges, so each of {} hands was visited", visit.hands()),
                visit.count(options)?,
            ),
        };
        Ok(bins.map(|bins| Route::Other(how, (0..).zip(bins).collect())))
    }
}
