//! What differs from one table to the next.

use super::pile::{ACE, CardValue, Total};
use crate::base::Error;

/// Beyond this, the alternating sum that values a split would start to lose digits.
const MOST_HANDS: u8 = 8;
const HIGHEST_PAYOUT: f64 = 1000.0;

/// House rules. Start from [`Rules::default`] and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// Whether the dealer draws to a soft 17. Default: no.
    pub hit_soft_17: bool,
    /// Which two-card hands may double. Default: any.
    pub doubling: Doubling,
    /// Whether they may do so after a split. Default: yes.
    pub double_after_split: bool,
    /// The most hands that splitting may make, from 1 (no splitting) to 8. Default: 4.
    pub max_hands: u8,
    /// Whether aces may be split more than once. Default: no.
    pub resplit_aces: bool,
    /// Whether the first two cards may be given up for half the bet, after the peek. Default: no.
    pub surrender: bool,
    /// What a natural wins for each unit bet. Default: 1.5.
    pub natural_pays: f64,
}

/// Which two-card hands may double.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Doubling {
    /// Any total under 21.
    Any,
    /// Hard 9, 10 or 11.
    NineToEleven,
    /// Hard 10 or 11.
    TenToEleven,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            hit_soft_17: false,
            doubling: Doubling::Any,
            double_after_split: true,
            max_hands: 4,
            resplit_aces: false,
            surrender: false,
            natural_pays: 1.5,
        }
    }
}

impl Rules {
    pub(super) fn check(&self) -> Result<(), Error> {
        let Self { max_hands, natural_pays, .. } = self;
        if !(1..=MOST_HANDS).contains(max_hands) {
            return Err(Error::Input(format!("a player may have 1 to {MOST_HANDS} hands, not {max_hands}")));
        }
        if !(0.0..=HIGHEST_PAYOUT).contains(natural_pays) {
            let message = format!("a natural pays 0 to {HIGHEST_PAYOUT} times the bet, not {natural_pays}");
            return Err(Error::Input(message));
        }
        Ok(())
    }

    pub(super) fn dealer_draws(&self, Total { points, soft }: Total) -> bool {
        points < 17 || (points == 17 && soft && self.hit_soft_17)
    }

    pub(super) fn may_double(&self, Total { points, .. }: Total) -> bool {
        match self.doubling {
            Doubling::Any => points < 21,
            Doubling::NineToEleven => (9..=11).contains(&points),
            Doubling::TenToEleven => (10..=11).contains(&points),
        }
    }

    /// The most hands that a pair of this value may become.
    pub(super) fn hands_from(&self, pair: CardValue) -> u16 {
        if pair == ACE && !self.resplit_aces { self.max_hands.min(2) } else { self.max_hands }.into()
    }
}
