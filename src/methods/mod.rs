//! The ways to answer a question about a scenario.

mod cast;
mod distribution;
pub(crate) mod enumerate;
pub(crate) mod exact;
mod exactly;
mod fairness;
pub(crate) mod functions;
pub(crate) mod search;
pub(crate) mod simulate;
pub(crate) mod verify;

pub use cast::{Applied, Card, Cast, cast};
pub use distribution::{Distribution, Row, Run};
pub use fairness::Fairness;
pub use search::{Found, Objective};
pub use verify::{Check, SIGNIFICANCE, Verdict};
