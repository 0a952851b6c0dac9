//! Exact card probabilities from a small rules file.
//!
//! A [`Scenario`] says what is dealt, what the rules do and what is counted. [`enumerate()`] visits
//! every one of its states, on the CPU's vector lanes or on a GPU, and returns a [`Distribution`].
//!
//! ```
//! use deckmath::{Options, Scenario, enumerate};
//!
//! let open = Scenario::open("open")?;
//! let distribution = enumerate(&open, &Options::default())?.distribution;
//! assert_eq!(distribution.total().to_u64(), Some(55_814_400));
//! assert_eq!(distribution.fairness().unwrap().total_variation.to_string(), "1983/51680");
//! # Ok::<(), deckmath::Error>(())
//! ```
//!
//! [`exact()`] gives the same counts by combinatorics, [`simulate()`] estimates them, and [`verify()`]
//! holds all three against each other. [`cast()`] plays one deal, and [`search()`] tunes params.
//! [`faro`] and [`blackjack`] need no scenario. Hidden modules serve the program, and may change.
//!
//! The library prints nothing: [`Options::observer`] hears of progress. CPU work runs on the
//! current rayon pool, so `ThreadPool::install` sets the number of threads.

// In the order of the flow. Each folder uses only those above it.

mod base;

mod language;

mod program;

mod backend;

mod methods;

mod shuffle;

pub mod blackjack;

mod runs;

pub mod report;

#[cfg(test)]
mod testing;

pub use backend::{Adapter, Backend, Options, Processor, WorkShare, WorkShare as Stint, adapters};
pub use base::{Count, Diagnostic, Error, ErrorKind, Event, Fraction, Hexagram};
#[doc(hidden)]
pub use base::{text, typed};
pub use language::{Outcome, ParamValue, Scenario, Setting, Source};
pub use methods::functions::{enumerate, enumerate_wgsl, exact, search, simulate, verify};
pub use methods::{
    Applied, Card, Cast, Check, Distribution, Fairness, Found, Objective, Row, Run, SIGNIFICANCE, Verdict,
    cast,
};
#[doc(hidden)]
pub use runs::{bench, part};
pub use shuffle::faro;
