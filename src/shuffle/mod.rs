//! Shuffles as permutations. They need no scenario.
//!
//! ```text
//! moves → recipe → permutation → its order and cycles, or the group of several
//!            └→ multiplication → sweep, which needs only arithmetic
//! ```

mod arithmetic;
pub mod faro;
mod group;
mod moves;
mod multiplication;
mod permutation;
mod recipe;
mod riffle;
mod stacks;
pub(crate) mod sweep;

pub use self::group::group_order;
pub use self::permutation::Permutation;
pub use self::recipe::Recipe;
pub use self::riffle::{Distance, riffle_distances};
pub use self::stacks::named_cards;
pub use self::sweep::Order;
