//! The ways to answer a question about a scenario.

mod cast;
mod distribution;
pub(crate) mod enumerate;
pub(crate) mod exact;
mod fairness;
mod search;
pub(crate) mod simulate;
pub(crate) mod verify;

pub use cast::{Applied, Card, Cast, cast};
pub use distribution::{Distribution, Row, Run};
pub use enumerate::{enumerate, enumerate_wgsl};
pub use exact::exact;
pub use fairness::Fairness;
pub use search::{Found, Objective, search};
pub use simulate::simulate;
pub use verify::{Check, SIGNIFICANCE, Verdict, verify};
