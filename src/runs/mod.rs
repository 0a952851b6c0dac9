//! Whole runs of any method: in parts that can be stored, or timed on every processor.

#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod part;
