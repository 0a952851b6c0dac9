//! Perfect shuffles.

mod density;
mod lookup;
mod names;
mod scarf;
mod sweep;
mod trace;

pub use lookup::{Cycles, Orders, Route, Sizes};
pub use scarf::Colouring;
pub use sweep::{ROWS_HEADER, Swept, write_row};
pub use trace::Trace;
