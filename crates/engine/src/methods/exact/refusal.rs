//! Why `exact` gives up on a question, and what to run instead.

use super::budget::seconds_of;
use super::race::Setback;
use super::routes::Obstacle;
use super::steps::Breadth;
use deckmath_backend::Options;
use deckmath_backend::Terms;
use deckmath_base::{Count, Diagnostic, ErrorKind, rough_time};
use deckmath_language::Ruleset;
use deckmath_solver::Unsolved;

/// Some hours on a desktop, and less on a graphics card.
const WORTH_ENUMERATING: f64 = 1e14;

pub fn too_large(
    scenario: &Ruleset,
    question: usize,
    Obstacle { setback, visit }: Obstacle,
    options: &Options,
) -> Diagnostic {
    let Setback { breadth: Breadth { deals, residuals }, lacks_memory, forecast } = setback;
    let subject = scenario.questions[question]
        .name
        .as_ref()
        .map_or("these rules tell".into(), |name| format!("`{name}` tells"));
    let memory = format!("its memory limit of {} MB", options.most_bytes() >> 20);
    let limit = match forecast {
        Some(work) => {
            let within = if lacks_memory { format!(" within {memory}") } else { String::new() };
            format!(
                "it forecasts {} on one thread{within}, and is allowed {}",
                time_of(work),
                allowance(options)
            )
        }
        None => format!("they outgrow {memory}"),
    };
    let cause = match deals > 8 * residuals {
        true => {
            "most differ only in which cards are left, so fewer kinds of card or fewer positions would help"
        }
        false => {
            "the rules still need to know too much about each, so fewer positions or a coarser outcome would help"
        }
    };
    let instead = match visit.filter(|&(_, work)| work <= WORTH_ENUMERATING) {
        Some((hands, _)) => format!(
            "`enumerate` can visit its {} hands, and `simulate` can estimate it",
            Count::from(hands).roughly()
        ),
        None => "`simulate` can estimate it".into(),
    };
    ErrorKind::Limit
        .says(format!("`exact` gave up, as {subject} many deals apart: {limit}"))
        .with_help(format!("part of the way through there were {deals} partial deals; {cause}"))
        .with_help(instead)
}

pub fn too_many_situations(unsolved: Unsolved, situations: usize, options: &Options) -> Diagnostic {
    options.watch().check().err().unwrap_or_else(|| {
        let cause = past_limits(unsolved, situations, options);
        ErrorKind::Limit.says(format!("best play was not found within the limits: {cause}"))
            .with_help("use fewer kinds of card or shorter deals; or write a rule of thumb in place of the choice, which can be simulated and tuned")
    })
}

/// Which limit the solver met, with so many `states` found.
pub fn past_limits(unsolved: Unsolved, states: usize, options: &Options) -> String {
    match unsolved {
        Unsolved::Memory => {
            format!("{states} states fill the memory limit of {} MB", options.most_bytes() >> 20)
        }
        _ => format!(
            "it needs more work than is allowed for {}, with {states} states found",
            allowance(options)
        ),
    }
}

fn time_of(work: f64) -> String {
    match seconds_of(work) {
        seconds @ ..1e11 => format!("{} or more", rough_time(seconds)),
        _ => "thousands of years".into(),
    }
}

fn allowance(options: &Options) -> String {
    match options.watch().limit().map(|limit| limit.as_secs()) {
        Some(seconds @ 61..) => format!("{seconds} s"),
        _ => "a minute".into(),
    }
}
