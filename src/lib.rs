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

pub mod blackjack;
mod cast;
mod cpu;
mod distribution;
mod enumerate;
mod error;
mod exact;
mod fairness;
pub mod faro;
mod gpu;
mod hexagram;
mod interval;
mod job;
mod limits;
mod number;
#[doc(hidden)]
pub mod part;
mod program;
mod scenario;
mod search;
mod simulate;
mod space;
#[cfg(test)]
mod testing;
#[doc(hidden)]
pub mod text;
mod verify;
mod wgsl;

pub use cast::{Applied, Card, Cast, cast};
pub use distribution::{Distribution, Outcome, Row, Run};
pub use enumerate::{enumerate, enumerate_wgsl};
pub use error::Error;
pub use exact::exact;
pub use fairness::Fairness;
pub use gpu::{Adapter, adapters};
pub use hexagram::Hexagram;
pub use job::{Backend, Event, Options, Processor, Stint};
pub use number::{Count, Fraction};
pub use scenario::{Diagnostic, ParamValue, Scenario, Setting, Source};
pub use search::{Found, Objective, search};
pub use simulate::simulate;
pub use verify::{Check, SIGNIFICANCE, Verdict, verify};
