//! What the sweep of a recipe found.

use std::ops::RangeInclusive;

use super::tally::Tally;
use super::window::{OrderScale, Window};
use crate::base::Count;
use crate::shuffle::recipe::Recipe;

/// The orders of a recipe on many sizes of deck.
#[derive(Clone, Debug)]
pub struct RecipeSummary {
    pub(crate) recipe: Recipe,
    /// The first and the last.
    pub(crate) sizes: RangeInclusive<u64>,
    pub(crate) step: u64,
    pub(crate) decks: u64,
    pub(crate) order_sum: Count,
    /// The longest order, and the first size that has it.
    pub(crate) longest: (Count, u64),
    /// By column and row.
    pub(crate) density: Vec<Vec<u64>>,
    pub(crate) scale: OrderScale,
}

impl RecipeSummary {
    pub(crate) fn new(recipe: &Recipe, window: &Window, tally: &Tally) -> Self {
        Self {
            recipe: recipe.clone(),
            sizes: window.size(0)..=window.last(),
            step: window.step,
            decks: tally.decks,
            order_sum: tally.large_sum.clone().map_or(Count(tally.order_sum.into()), |sum| sum.0),
            longest: tally.longest.clone().map(|(order, cards)| (order.0, cards)).unwrap_or_default(),
            density: tally.grid(),
            scale: window.scale(),
        }
    }
}
