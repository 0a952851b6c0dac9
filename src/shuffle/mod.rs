//! Shuffles as permutations. They need no scenario.

pub mod faro;
