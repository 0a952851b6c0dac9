//! What every folder below needs and no card game is about: errors, limits, numbers and text.

mod browser;
mod diagnostic;
mod error;
mod hexagram;
mod interval;
pub(crate) mod limits;
mod number;
pub(crate) mod sheet;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod typed;
mod watch;

pub(crate) use browser::{Awaited, IN_BROWSER, at_once};
pub use diagnostic::{Diagnostic, ErrorKind, Result, Span};
pub use error::Error;
pub use hexagram::Hexagram;
pub(crate) use interval::Interval;
pub use number::{Count, Fraction};
pub use watch::Event;
pub(crate) use watch::Watch;
