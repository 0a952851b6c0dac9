//! The ways in which `exact` saves work. None changes a count, so tests switch each off and compare.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Reduction {
    /// Positions whose order no rule reads are dealt as one hand.
    Hands,
    /// Single cards from fresh decks of one size are dice from one urn.
    Dice,
    /// A position that the rest of the rules does not read is not dealt.
    Skipping,
    /// Class by class, such positions are only counted.
    Sparing,
    /// Classes that the rest of the rules cannot tell apart are pooled.
    Pooling,
    /// Of classes that may change places, only how many cards each has left is kept.
    Exchange,
    /// Of classes that are only compared by size, only the order of those that are left is kept.
    Order,
    /// A comparison moves inside a maximum, a choice or a statistic, which then remembers less.
    Comparisons,
    /// A statistic forgets the values that no card to come can affect.
    Forgetting,
}

#[derive(Debug, Default)]
pub struct Reductions {
    off: u16,
    /// Noted only in tests.
    fired: AtomicU16,
}

impl Reductions {
    /// To be asked only where it would apply.
    pub fn allow(&self, reduction: Reduction) -> bool {
        let bit = 1 << reduction as u8 & !self.off;
        if cfg!(test) {
            self.fired.fetch_or(bit, Relaxed);
        }
        bit != 0
    }

    pub fn without(reductions: &[Reduction]) -> Self {
        Self { off: reductions.iter().map(|&reduction| 1 << reduction as u8).sum(), ..Self::default() }
    }

    #[cfg(test)]
    pub fn has_fired(&self, reduction: Reduction) -> bool {
        self.fired.load(Relaxed) >> reduction as u8 & 1 == 1
    }
}
