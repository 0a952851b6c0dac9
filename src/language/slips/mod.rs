//! What is legal, and keeps its meaning, but is probably not what was meant. Each warning says how
//! the text was read and what to write instead.

mod lists;
mod never;

pub use lists::in_lists;
pub use never::never_true;
